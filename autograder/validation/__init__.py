"""Submissions whose right grades are known, for `bellmark verify` and `bellmark demo`."""
