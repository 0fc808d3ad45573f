"""From a bulk download to who submitted what, and when."""
