"""Solvers that call a function of the user's, and their options."""
