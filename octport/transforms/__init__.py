"""Passes that make implicit operations of Octave explicit."""
