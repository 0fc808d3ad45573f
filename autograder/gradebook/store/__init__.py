"""What the output folder keeps between runs."""
