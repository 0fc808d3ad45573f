"""The grading engine and the `bellmark` command. It knows no homework by name."""
