"""A first tour of Octave, in Python."""
