"""Wrong answers as people write them, and how the grader does on them."""
