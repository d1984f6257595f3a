"""Choosing, for each file of a directory, the most idiomatic text that passes its check."""
