"""Wrong answers, each with the hint that a student who behaves like it is shown."""
