"""Harnesses for answers that a plain call cannot show. See `bellmark.judging.probe`."""
