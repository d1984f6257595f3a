"""The assignments that sit in loops, done without the general machinery."""

import math
from typing import Any

import numpy as np
from numpy import ndarray

from octport.runtime.growth import lengthened
from octport.runtime.indexing import CELL
from octport.runtime.operators import BOOL, FLAGS, REALS, SMALL_INTEGERS, saturated
from octport.runtime.subscripts import element, grid, is_colon, offset, resolve, run_of
from octport.runtime.values import (
    DOUBLE,
    Array,
    Value,
    form_of,
)


def holds_values(value: Value) -> bool:
    return type(value) is ndarray and value.dtype.hasobject


def assign_quickly(target: Array, step: Any, value: Value) -> Array | None:
    """The usual assignments to an array, with no change of class; None for all else."""
    dtype = target.dtype
    if type(step) is tuple:
        if dtype is not DOUBLE or type(value) not in REALS:
            if type(value) is ndarray:
                return _assign_line(target, step, value) if dtype is DOUBLE else None
            if (value := _as_element(value, dtype)) is None:
                return None
    elif type(step) is not list or dtype is not CELL or value is None or holds_values(value):
        return None
    if target.ndim != 2:
        if not (key := element(target, step)):
            return None
        target[key] = value
        return target
    rows, columns = target.shape
    if len(step) == 1:
        place = offset(step[0])
        if 0 <= place < rows * columns:
            row, column = place % rows, place // rows
        elif place == columns and rows == 1:
            target, row, column = lengthened(target, 1, place + 1), 0, place
        elif place == rows > 1 and columns == 1:
            target, row, column = lengthened(target, 0, place + 1), place, 0
        else:
            return _fill(target, step, value)
    elif len(step) == 2:
        row, column = offset(step[0]), offset(step[1])
        if not (0 <= row < rows and 0 <= column < columns):
            return _fill(target, step, value)
    else:
        return None
    target[row, column] = value
    return target


def _as_element(value: Value, dtype: np.dtype[Any]) -> Value:
    """A scalar that an array of `dtype` can take as it is; otherwise None."""
    kind = type(value)
    if dtype is DOUBLE:
        return value if kind in FLAGS else None
    if dtype is BOOL:
        return value if kind in FLAGS or (kind in REALS and value in (0, 1)) else None
    if dtype.type in SMALL_INTEGERS:
        if kind in REALS and math.isfinite(value):
            return saturated(float(value), dtype.type)
        return value if kind is dtype.type else None
    # A real value could leave a complex array with nothing imaginary.
    return value if dtype.kind == "c" and kind in (complex, np.complex128) and value.imag else None


def _fill(target: Array, step: Any, scalar: Value) -> Array | None:
    """One scalar into many places that exist."""
    if type(step) is not tuple or form_of(target):
        return None
    if len(step) == 2:
        rows, columns = picks = resolve(step, target.shape)
        if rows.extent > len(target) or columns.extent > target.shape[1] or not target.size:
            return None
        target[grid(picks)] = scalar
        return target
    mask = step[0]
    if type(mask) is not ndarray or mask.dtype is not BOOL or mask.shape != target.shape:
        return None
    # A logical target may be its own mask.
    np.copyto(
        target, target.dtype.type(scalar), where=mask.copy() if target.dtype is BOOL else mask
    )
    return target


def _fits(line: Array, run: slice | None) -> bool:
    return (
        run is not None
        and line.shape in ((1, line.size), (line.size, 1))
        and line.size == run.stop - run.start
    )


def _assign_line(target: Array, step: tuple[Value, ...], line: Value) -> Array | None:
    if len(step) != 2 or target.ndim != 2 or line.dtype is not DOUBLE:
        return None
    rows, columns = target.shape
    row, column = offset(step[0]), offset(step[1])
    if 0 <= row <= rows and is_colon(step[1]) and line.shape in ((1, columns), (columns, 1)):
        target = target if row < rows else lengthened(target, 0, rows + 1)
        target[row] = line.flatten()
    elif 0 <= column <= columns and is_colon(step[0]) and line.shape in ((rows, 1), (1, rows)):
        target = target if column < columns else lengthened(target, 1, columns + 1)
        target[:, column] = line.flatten()
    elif 0 <= row < rows and _fits(line, run := run_of(step[1], columns)):
        target[row, run] = line.flatten()
    elif 0 <= column < columns and _fits(line, run := run_of(step[0], rows)):
        target[run, column] = line.flatten()
    else:
        return None
    return target
