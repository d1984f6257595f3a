"""Standalone Python on NumPy, SciPy and matplotlib, for `migrate`."""
