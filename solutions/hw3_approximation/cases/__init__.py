"""The inputs on which answers are judged. Each generator starts with its smallest case."""
