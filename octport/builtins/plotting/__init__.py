"""The plotting builtins. They record into the model in `octport.runtime.figures`."""
