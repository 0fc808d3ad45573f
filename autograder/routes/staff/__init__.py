"""What the staff builds of all routes share."""
