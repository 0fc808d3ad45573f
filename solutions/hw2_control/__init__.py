"""Homework 2: tabular control."""
