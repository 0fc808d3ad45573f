"""What is handed out: the notebooks and public cases that are generated from a homework."""
