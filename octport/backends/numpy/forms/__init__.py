"""The standalone forms of builtins that are too irregular for a `Pattern`."""
