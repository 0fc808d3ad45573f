"""Inputs that are built to expose mistakes. Each generator takes a `RandomState`."""
