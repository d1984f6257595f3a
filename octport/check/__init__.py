"""Run a `.m` file in Octave and its port in Python, and give a verdict."""
