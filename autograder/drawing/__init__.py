"""Help for drawing cases, for any homework: readable numbers, and scripted episodes."""
