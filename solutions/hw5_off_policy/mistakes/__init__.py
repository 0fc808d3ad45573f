"""Homework 5's misconceptions, each as a change to the reference."""
