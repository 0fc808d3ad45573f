"""One submission goes in, and its results come out. Start at `grader.py`."""
