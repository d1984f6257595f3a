"""Function handles."""

from collections.abc import Callable


def name_function(function: Callable, name: str) -> Callable:
    """`function`, with `name` as its `__name__`."""
    function.__name__ = name
    return function
