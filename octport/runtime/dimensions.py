"""The size arguments of constructors, and small helpers for shapes."""

import math

import numpy as np

from octport.runtime.errors import OctaveError
from octport.runtime.values import Array, Value, class_of, to_int, to_numeric

Shape = tuple[int, ...]
_LARGEST_COUNT = 2**48
_PLAIN = (int, np.float64, float)


def parse(args: tuple[Value, ...] | list[Value], who: str) -> Shape:
    """The shape that `zeros(args...)` has: `(n)`, `(r, c, ...)` or `([r c ...])`."""
    sizes = args
    if len(args) == 1:
        is_pair = type(args[0]) is np.ndarray and args[0].shape == (1, 2)
        sizes = args[0].tolist()[0] if is_pair else args * 2
    if len(sizes) == 2 and type(sizes[0]) in _PLAIN and type(sizes[1]) in _PLAIN:
        rows, columns = sizes
        if 0 <= rows < 2**24 and 0 <= columns < 2**24 and not (rows % 1 or columns % 1):
            return (int(rows), int(columns))
    if len(args) != 1:
        return checked([_leading(arg, who) for arg in args] or [1, 1])
    vector = _sizes(args[0], who)
    if vector.ndim > 2 or 1 not in vector.shape:
        raise OctaveError(f"{who} (A): use {who} (size (A)) instead")
    lengths = [_length(size) for size in vector.ravel().tolist()]
    return checked(lengths * 2 if len(lengths) == 1 else lengths or [0, 0])


def _sizes(value: Value, who: str) -> Array:
    if class_of(value) in ("cell", "struct", "function_handle"):
        raise OctaveError(f"{who}: dimensions must be a scalar or array of integers")
    return to_numeric(value).real


def _leading(value: Value, who: str) -> int:
    """Of a vector among several sizes, as in `zeros(size(v), k)`, the first entry counts."""
    if not isinstance(value, float | int):
        sizes = _sizes(value, who)
        value = sizes.item(0) if sizes.size else 0
    return 0 if value == -math.inf else _length(float(value))  # only a sole size rejects -Inf


def _length(number: float) -> int:
    if number % 1 != 0:
        raise OctaveError(f"conversion of {number:g} to octave_idx_type value failed")
    return max(int(number), 0)


def checked(lengths: Shape | list[int]) -> Shape:
    """`lengths` without trailing ones, provided that an array so large could exist."""
    if math.prod(lengths) >= _LARGEST_COUNT or max(lengths) >= _LARGEST_COUNT:
        raise OctaveError(
            "out of memory or dimension too large for Octave's index type", "Octave:bad-alloc"
        )
    return trimmed(tuple(lengths))


def trimmed(shape: Shape) -> Shape:
    while len(shape) > 2 and shape[-1] == 1:
        shape = shape[:-1]
    return shape


def folded(shape: Shape, count: int) -> Shape:
    """`shape` as `count` subscripts see it: the last one spans all the remaining dimensions."""
    if count >= len(shape):
        return shape + (1,) * (count - len(shape))
    return (*shape[: count - 1], math.prod(shape[count - 1 :]))


def padded(array: Array, ndim: int) -> Array:
    """A view of `array` with at least `ndim` dimensions."""
    return array if array.ndim >= ndim else array.reshape(folded(array.shape, ndim))


def first_long_axis(shape: Shape) -> int:
    """The axis that Octave works along by default."""
    return next((axis for axis, length in enumerate(shape) if length != 1), 0)


def to_axis(dim: Value, who: str) -> int:
    """The 0-based axis for a DIM argument."""
    axis = to_int(dim, who) - 1
    if axis < 0:
        raise OctaveError(f"{who}: DIM must be a valid dimension")
    return axis


def describe(shape: Shape) -> str:
    return "x".join(map(str, shape))
