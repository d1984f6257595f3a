"""Octave's columns are contiguous, and loops written for it walk down them. NumPy's rows are.

Reading `K[:, i, None]` from a large matrix held by rows misses the cache at every element.
"""

import sys
from types import FrameType

import numpy as np

from octport.runtime.spelling import variable_name
from octport.runtime.values import Array, form_of

_MIN_BYTES = 1 << 20
_BLOCK_LENGTH = 128


def make_columns_contiguous(frame: FrameType, names: list[str]) -> None:
    """Store by columns each large matrix that only its variable in `names` refers to."""
    scope = frame.f_locals
    for name in map(variable_name, names):
        if _is_large_row_major(scope.get(name)) and sys.getrefcount(scope[name]) == 2:
            scope[name] = _to_column_major(scope[name])


def _is_large_row_major(value: object) -> bool:
    if type(value) is not np.ndarray or value.ndim != 2 or value.dtype != float or form_of(value):
        return False
    return value.nbytes >= _MIN_BYTES and value.flags.owndata and not value.flags.f_contiguous


def _to_column_major(matrix: Array) -> Array:
    """A square matrix is transposed in its own memory."""
    if len(matrix) != matrix.shape[1]:
        return np.asfortranarray(matrix)
    starts = range(0, len(matrix), _BLOCK_LENGTH)
    blocks = [slice(start, start + _BLOCK_LENGTH) for start in starts]
    for index, rows in enumerate(blocks):
        for columns in blocks[index:]:
            upper = matrix[rows, columns].T.copy()
            matrix[rows, columns] = matrix[columns, rows].T
            matrix[columns, rows] = upper
    return matrix.T
