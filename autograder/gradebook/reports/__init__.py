"""Everything that a run writes for people to read."""
