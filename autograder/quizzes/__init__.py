"""Pencil-and-paper quizzes, drawn from the problems that a homework declares in `quiz.py`."""
