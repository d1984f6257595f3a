"""Migrating Octave coursework to a standalone, verified NumPy project."""
