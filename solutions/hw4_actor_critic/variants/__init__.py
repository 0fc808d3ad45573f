"""Right answers to homework 4 in other styles."""
