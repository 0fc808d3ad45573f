"""What a course gives the grader: its rules, its downloads and its sheets."""
