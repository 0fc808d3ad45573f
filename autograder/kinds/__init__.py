"""The ways in which an answer is judged."""
