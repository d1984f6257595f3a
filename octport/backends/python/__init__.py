"""Exact Python on the runtime: ports, and the code that `run` executes."""
