"""Score one answer to one question, and name its mistakes. Nothing here knows of processes."""
