"""Cells, structs and maps."""
