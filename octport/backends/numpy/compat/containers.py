"""Cells, structs and Maps."""

from types import SimpleNamespace

import numpy as np


def isequal(x: object, y: object) -> bool:
    """`x == y` for containers that may hold arrays."""
    if isinstance(x, SimpleNamespace) and isinstance(y, SimpleNamespace):
        return isequal(vars(x), vars(y))
    if isinstance(x, dict) and isinstance(y, dict):
        return x.keys() == y.keys() and all(isequal(x[key], y[key]) for key in x)
    if isinstance(x, list) and isinstance(y, list):
        return len(x) == len(y) and all(map(isequal, x, y, strict=True))
    if isinstance(x, list) or isinstance(y, list):
        return False
    return np.array_equal(np.asarray(x), np.asarray(y))
