"""Agents that reuse their data. Every function that decides what is learned is handed in."""
