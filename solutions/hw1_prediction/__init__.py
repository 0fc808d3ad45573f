"""Homework 1: the values of a fixed policy, by dynamic programming, Monte Carlo and TD."""
