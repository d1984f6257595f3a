"""Grading: find the submitted functions, call them on generated cases, and evaluate the results."""
