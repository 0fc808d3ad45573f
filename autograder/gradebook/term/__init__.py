"""`bellmark term`: several graded homeworks in one table, with slip days."""
