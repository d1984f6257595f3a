"""Octave source text to a syntax tree."""
