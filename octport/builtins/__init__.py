"""Octave's functions: each one's implementation, type rule and effects."""
