"""Each student's total: the score, then marks, lateness and holds."""
