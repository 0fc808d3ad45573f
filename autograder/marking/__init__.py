"""The marking page: a local server on which TAs mark written answers and settle holds."""
