"""Code generators. Each reads the IR and its types, and is independent of the others."""
