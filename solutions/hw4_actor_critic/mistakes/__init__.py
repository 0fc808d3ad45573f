"""Wrong answers to homework 4, each with its hint."""
