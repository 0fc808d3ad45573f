"""Misconceptions, as edits to the reference, each with the hint that it earns."""
