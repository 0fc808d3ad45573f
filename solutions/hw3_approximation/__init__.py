"""Homework 3: from linear value functions to DQN."""
