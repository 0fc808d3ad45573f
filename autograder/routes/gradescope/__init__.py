"""Gradescope: the zip to upload, and what runs for each submission."""
