"""The builtins that reach variables by name, or need the translator."""
