"""Every algorithm of the course, written once, to be read beside the textbook."""
