"""Other right answers to homework 5, which must get full marks."""
