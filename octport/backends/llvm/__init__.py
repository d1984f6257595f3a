"""Tier 2: a hot loop of the typed IR, compiled to machine code. `interface` is the entry point."""
