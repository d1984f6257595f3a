"""Printing, strings and regular expressions."""
