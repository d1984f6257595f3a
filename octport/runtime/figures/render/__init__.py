"""Drawing the model with matplotlib. Only imported when a figure must be seen or saved."""
