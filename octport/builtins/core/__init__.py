"""Operators, constructors, and functions of shape and class."""
