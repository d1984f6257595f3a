"""The static types of Octave values, and the type of each operation's result."""
