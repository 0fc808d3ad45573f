"""What `check` shares with the grader: running one function on one case, and comparing."""
