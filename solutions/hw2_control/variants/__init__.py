"""Right answers in other styles. Each must get full marks."""
