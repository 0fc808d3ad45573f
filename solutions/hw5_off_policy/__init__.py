"""Homework 5: off-policy actor-critic, PPO and SAC."""
