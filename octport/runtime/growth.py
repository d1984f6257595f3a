"""Enlarging arrays, with room to spare so that appending in a loop takes linear time."""

import math
import weakref
from typing import Any

import numpy as np

from octport.runtime.dimensions import Shape, checked, padded
from octport.runtime.values import Array

_SMALL_BYTES = 1 << 16

# For each buffer with spare room, by id, the one view that may grow into that room.
_newest: dict[int, weakref.ref[Array]] = {}


def blank(shape: Shape, dtype: np.dtype[Any], order: Any = "C") -> Array:
    """An array of what Octave fills gaps with: zeros, or `[]` in cells and fields."""
    array = np.zeros(shape, dtype, order)
    if dtype.hasobject:
        nothing = np.empty((0, 0))
        for part in [array] if dtype.names is None else [array[name] for name in dtype.names]:
            part.fill(nothing)
    return array


def resized(array: Array, shape: Shape) -> Array:
    """A fresh array of `shape` that keeps what fits of `array`."""
    ndim = max(array.ndim, len(shape))
    result = blank(shape, array.dtype)
    source, target = padded(array, ndim), padded(result, ndim)
    common = tuple(map(slice, map(min, source.shape, target.shape, strict=False)))
    target[common] = source[common]
    return result


def enlarged(array: Array, shape: Shape) -> Array:
    """`array` grown to `shape`, with blanks. The two may share memory."""
    checked(shape)
    array = array if array.ndim == len(shape) else padded(array, len(shape))
    axes = [axis for axis, length in enumerate(shape) if length != array.shape[axis]]
    if len(axes) == 1 and axes[0] in (0, len(shape) - 1):
        return lengthened(array, axes[0], shape[axes[0]])
    return resized(array, shape)


def lengthened(array: Array, axis: int, length: int) -> Array:
    """`array` grown along its first or last axis, with blanks. The two may share memory."""
    buffer: Any = array.base
    newest = _newest.get(id(buffer))
    if newest is not None and newest() is array and length <= buffer.shape[axis]:
        forget = newest.__callback__
    else:
        buffer = _buffer(array, axis, length)
        key, table = id(buffer), _newest

        def forget(_: Any, /) -> None:
            table.pop(key, None)

    view = buffer[..., :length] if axis else buffer[:length]
    _newest[id(buffer)] = weakref.ref(view, forget)
    return view


def _buffer(array: Array, axis: int, length: int) -> Array:
    shape = list(array.shape)
    shape[axis] = length
    small = math.prod(shape) * array.itemsize < _SMALL_BYTES
    shape[axis] += length + 4 if small else length // 4
    # The growing axis varies slowest, so that every view is contiguous.
    buffer = blank(tuple(shape), array.dtype, "F" if axis else "C")
    buffer[tuple(map(slice, array.shape))] = array
    return buffer
