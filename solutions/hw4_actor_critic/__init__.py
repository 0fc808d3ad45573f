"""Homework 4: policy gradients and actor-critic."""
