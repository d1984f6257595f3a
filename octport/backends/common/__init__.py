"""Python source text, for the back ends that write it."""
