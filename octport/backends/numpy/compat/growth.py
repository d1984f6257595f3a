"""Arrays that an assignment past their end enlarges."""

from collections.abc import Callable

import numpy as np


def grow(array: np.ndarray, *lengths: int) -> np.ndarray:
    """Pad `array` with zeros, if needed, so that its axes have at least `lengths`."""
    array = array.reshape(array.shape + (1,) * (len(lengths) - array.ndim))
    shape = tuple(map(max, array.shape, lengths, strict=True))
    if shape == array.shape:
        return array
    grown = np.zeros(shape, array.dtype)
    grown[tuple(map(slice, array.shape))] = array
    return grown


def grow_table(rows: list[list], row_count: int, column_count: int, create: Callable) -> None:
    """Pad a list of rows in place with the results of `create()`, to at least that size."""
    column_count = max(column_count, len(rows[0]) if rows else 0)
    rows.extend([] for _ in range(row_count - len(rows)))
    for row in rows:
        row.extend(create() for _ in range(column_count - len(row)))
