"""A homework as its author declares it: the questions and the lesson."""
