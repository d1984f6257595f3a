"""Analyses of the IR. Each one emits nothing, and returns side tables."""
