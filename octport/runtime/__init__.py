"""Octave's semantics on plain NumPy values."""
