"""What grading leaves behind for people to read."""
