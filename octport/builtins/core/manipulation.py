"""Joining, repeating and reordering the elements of arrays of any class."""

import math

import numpy as np

from octport.builtins.effects import PURE, Effect
from octport.builtins.patterns import Pattern, map_axis
from octport.builtins.registry import builtin
from octport.builtins.rules.base import dynamic
from octport.builtins.rules.manipulation import (
    concatenation_along,
    rearranged,
    reordered,
    reshaped,
    tiled,
)
from octport.builtins.rules.operators import concatenation
from octport.runtime import dimensions
from octport.runtime.argument_kinds import (
    EMPTY,
    MATRIX,
    NON_NUMERIC,
    TEXT,
    decline_arguments,
    reject_arguments,
)
from octport.runtime.concatenation import join, to_common_class
from octport.runtime.dimensions import Shape, describe, first_long_axis, folded, padded, to_axis
from octport.runtime.errors import OctaveError
from octport.runtime.growth import resized
from octport.runtime.indexing import select
from octport.runtime.literals import plain_matrix
from octport.runtime.storage import matrix_form
from octport.runtime.values import (
    Array,
    Value,
    class_of,
    copy,
    from_array,
    inherit_quotes,
    shape_of,
    to_array,
    to_int,
    to_numeric,
    with_form,
)
from octport.types import value_type as t


def _whole_numbers(value: Value, who: str) -> list[int]:
    if isinstance(value, float | int):
        return [to_int(value, who)]
    return [to_int(number, who) for number in to_numeric(value).ravel("F").tolist()]


def _mismatch(axis: int, first: Shape, second: Shape) -> OctaveError:
    return OctaveError("cat: dimension mismatch")


def _joined(values: tuple[Value, ...], axis: int, lenient: bool) -> Value:
    if not values:
        return np.empty((0, 0))
    if len(values) == 1:
        return copy(values[0])
    if axis < 2:
        rows = (list(values),) if axis else tuple([value] for value in values)
        if (result := plain_matrix(rows, list(values))) is not None:
            return result
    return from_array(join(to_common_class(values), axis, _mismatch, lenient))


@builtin(
    type_rule=concatenation(is_horizontal=True),
    effects=Effect.RETAINS_ARGUMENTS | Effect.FORWARDS_ARGUMENTS,
)
def horzcat(*values: Value) -> Value:
    """Join arrays side by side."""
    return inherit_quotes(_joined(values, 1, True), *values)


@builtin(
    type_rule=concatenation(is_horizontal=False),
    effects=Effect.RETAINS_ARGUMENTS | Effect.FORWARDS_ARGUMENTS,
)
def vertcat(*values: Value) -> Value:
    """Stack arrays one below another."""
    return inherit_quotes(_joined(values, 0, True), *values)


@builtin(
    type_rule=concatenation_along, effects=Effect.RETAINS_ARGUMENTS | Effect.FORWARDS_ARGUMENTS
)
def cat(dim: Value, *values: Value) -> Value:
    """Join arrays along a dimension."""
    reject_arguments("cat", TEXT, dim)
    axis = to_axis(dim, "cat")
    sized = [k for k, value in enumerate(values) if shape_of(value) != (0, 0)]
    if axis > 1 and sized and sized[0] > 1:
        values = values[sized[0] - 1 :]  # several leading [] must not add up to 0x0xN
    return inherit_quotes(_joined(values, axis, False), *values)


@builtin(type_rule=tiled, effects=PURE)
def repmat(value: Value, first: Value, *others: Value) -> Value:
    """Repeat an array as the blocks of a larger one."""
    decline_arguments("repmat", MATRIX | (EMPTY if others else 0) | TEXT, first, *others)
    counts = [n for arg in (first, *others) for n in _whole_numbers(arg, "repmat") or [1]]
    array = to_array(value)
    ndim = max(array.ndim, len(counts))
    repeats = folded(tuple([max(n, 0) for n in (counts * 2 if len(counts) == 1 else counts)]), ndim)
    array = padded(array, ndim)
    dimensions.checked([n * length for n, length in zip(repeats, array.shape, strict=True)])
    for axis, count in enumerate(repeats):
        if count != 1:
            shape = (*array.shape[:axis], count * array.shape[axis], *array.shape[axis + 1 :])
            array = array[(slice(None),) * axis + (None,)].repeat(count, axis).reshape(shape)
    return from_array(array.copy() if max(repeats) == min(repeats) == 1 else array)


@builtin(
    type_rule=rearranged(t.UNKNOWN),
    effects=PURE,
    numpy=[
        Pattern("x: vector stored, n: int", "np.repeat({x}, {n})", "x same"),
        Pattern("x: vector stored, n: vector as_int", "np.repeat({x}, {n})", "x same"),
        Pattern(
            "x: 2d stored, m: int, n: int",
            "np.repeat(np.repeat({x}, {m}, axis=0), {n}, axis=1)",
            "matrix same",
        ),
    ],
)
def repelem(value: Value, first: Value, *others: Value) -> Value:
    """Repeat each element of an array."""
    reject_arguments("repelem", TEXT | EMPTY, first)
    array = to_array(value)
    counts = [_whole_numbers(arg, "repelem") for arg in (first, *others)]
    if not others:
        if array.ndim > 2 or 1 not in array.shape:
            raise OctaveError("repelem: when called with only two inputs, X must be a vector")
        counts = [[1], *counts] if len(array) == 1 else counts
    array = padded(array, len(counts))
    for axis, repeats in enumerate(counts):
        if len(repeats) not in (1, array.shape[axis]):
            raise OctaveError("repelem: R_j must be a scalar or have as many elements as X has")
        array = array.repeat(np.array(repeats, np.intp).clip(0), axis)
    return inherit_quotes(from_array(array), value)


@builtin(
    type_rule=rearranged(),
    effects=PURE,
    numpy=[
        Pattern(
            "x: vector, r: matrix as_int",
            "np.repeat({x}[{r}[0] - 1], {r}[1])",
            "row",
            example="[5 6 7], [1 3; 2 3]",
        )
    ],
)
def repelems(value: Value, plan: Value) -> Value:
    """A row in which element `r(1, k)` of `x` appears `r(2, k)` times."""
    table = to_numeric(plan)
    if table.ndim != 2 or len(table) != 2:
        raise OctaveError("repelems: R must be a matrix with two rows")
    counts = np.array(_whole_numbers(table[1:], "repelems"), np.intp)
    if (counts < 0).any():
        raise OctaveError("repelems: second row must contain non-negative numbers")
    return from_array(select(to_array(value), (table[:1],)).ravel().repeat(counts)[None])


@builtin(type_rule=reshaped, effects=PURE)
def reshape(value: Value, first: Value, *others: Value) -> Value:
    """The same elements, column by column, in another shape. One size may be `[]`."""
    array = to_array(value)
    if others:
        lengths = [_reshape_length(arg) for arg in (first, *others)]
    else:
        lengths = [_reshape_length(number) for number in to_numeric(first).ravel().tolist()]
        if len(lengths) < 2:
            raise OctaveError("reshape: SIZE must have 2 or more dimensions")
    if -1 in lengths:
        if lengths.count(-1) > 1:
            raise OctaveError("reshape: only a single dimension can be unknown")
        known = -math.prod(lengths)
        if known and array.size % known:
            raise OctaveError(
                f"reshape: SIZE is not divisible by the product of known dimensions (= {known})"
            )
        lengths[lengths.index(-1)] = array.size // known if known else 0
    if math.prod(lengths) != array.size:
        shapes = f"{describe(array.shape)} array to {describe(tuple(lengths))}"
        raise OctaveError(f"reshape: can't reshape {shapes} array")
    return from_array(array.reshape(lengths, order="F"))


def _reshape_length(value: Value) -> int:
    """One size, or -1 for `[]`. Octave drops a fraction, and all but a vector's first entry."""
    if not isinstance(value, float | int):
        array = to_numeric(value)
        if array.size == 0:
            return -1
        value = array.real.item(0)
    if value <= -1:
        raise OctaveError("reshape: SIZE must be non-negative")
    return int(value) if math.isfinite(value) else to_int(value, "reshape")


@builtin(type_rule=dynamic, effects=PURE)
def resize(value: Value, first: Value, *others: Value) -> Value:
    """Cut an array, or extend it with zeros, to a given size."""
    reject_arguments("resize", TEXT | EMPTY, first)
    array = to_array(value)
    lengths = [n for arg in (first, *others) for n in _whole_numbers(arg, "resize")]
    if min(lengths, default=-1) < 0 or max(len(lengths), 2) < array.ndim:
        raise OctaveError("resize: invalid dimensions", "Octave:invalid-resize")
    return inherit_quotes(from_array(resized(array, dimensions.parse(lengths, "resize"))), value)


def _pad(value: Value, length: Value, filler: Value, dim: Value, who: str) -> Value:
    array = to_array(value)
    longer = [axis for axis, n in enumerate(array.shape) if n > 1] or [0]
    axis = longer[0] if dim is None else to_axis(dim, who)
    array, wanted = padded(array, axis + 1), to_int(length, who)
    if wanted < 0:
        raise OctaveError(f"{who}: L must be a non-negative scalar")
    missing = wanted - array.shape[axis]
    if missing <= 0:
        kept = slice(wanted) if who == "postpad" else slice(-missing, None)
        return from_array(array[(slice(None),) * axis + (kept,)])
    shape = (*array.shape[:axis], missing, *array.shape[axis + 1 :])
    if filler is None or 0 in shape_of(filler):
        filler = 0
    elif shape_of(filler) != (1, 1):
        raise OctaveError(f"{who}: C must be a scalar")
    extra = np.broadcast_to(to_array(filler), shape)
    return _joined((array, extra) if who == "postpad" else (extra, array), axis, False)


@builtin(
    type_rule=dynamic,
    effects=PURE,
    numpy=[Pattern("x: vector, n: int", "np.pad({x}, (0, {n}))[:{n}]", "x number")],
)
def postpad(value: Value, length: Value, filler: Value = None, dim: Value = None) -> Value:
    """Extend or cut an array at its end."""
    return inherit_quotes(_pad(value, length, filler, dim, "postpad"), value)


@builtin(
    type_rule=dynamic,
    effects=PURE,
    numpy=[Pattern("x: vector, n: int", "np.pad({x}, ({n}, 0))[len({x}):]", "x number")],
)
def prepad(value: Value, length: Value, filler: Value = None, dim: Value = None) -> Value:
    """Extend or cut an array at its start."""
    return inherit_quotes(_pad(value, length, filler, dim, "prepad"), value)


def _permutation(array: Array, order: Value, who: str) -> list[int]:
    axes = [dim - 1 for dim in _whole_numbers(order, who)]
    if len(axes) < array.ndim:
        raise OctaveError(f"{who}: invalid permutation vector")
    if not all(0 <= axis < len(axes) for axis in axes):
        raise OctaveError(f"{who}: permutation vector contains an invalid element")
    if len(set(axes)) < len(axes):
        raise OctaveError(f"{who}: permutation vector cannot contain identical elements")
    return axes


@builtin(type_rule=rearranged(t.UNKNOWN), effects=PURE)
def permute(value: Value, order: Value) -> Value:
    """Reorder the dimensions of an array."""
    array = to_array(value)
    axes = _permutation(array, order, "permute")
    return from_array(padded(array, len(axes)).transpose(axes))


@builtin(type_rule=rearranged(t.UNKNOWN), effects=PURE)
def ipermute(value: Value, order: Value) -> Value:
    """Undo `permute`."""
    array = to_array(value)
    axes = _permutation(array, order, "ipermute")
    return from_array(padded(array, len(axes)).transpose(np.argsort(axes).tolist()))


@builtin(type_rule=rearranged(t.UNKNOWN), effects=PURE)
def shiftdim(value: Value, count: Value = None, *, nargout: int = 1) -> Value:
    """Rotate the dimensions of an array; by default, drop its leading ones of length 1."""
    reject_arguments("shiftdim", NON_NUMERIC, count)
    array = to_array(value)
    n = first_long_axis(array.shape) if count is None else to_int(count, "shiftdim")
    if n < 0:
        array = array.reshape((1,) * -n + array.shape)
    else:
        n %= array.ndim
        array = array.transpose(np.roll(np.arange(array.ndim), -n).tolist())
    result = inherit_quotes(from_array(array), value)
    return (result, np.float64(n)) if nargout > 1 else result


@builtin(type_rule=rearranged(), effects=PURE)
def squeeze(value: Value) -> Value:
    """Drop the dimensions of length 1 from an N-D array."""
    array = to_array(value)
    return from_array(array.squeeze() if array.ndim > 2 else array)


@builtin(
    type_rule=rearranged(t.UNKNOWN),
    effects=PURE,
    numpy=[Pattern("x: 1d stored", "{x}", "column same")],
)
def vec(value: Value, dim: Value = 1) -> Value:
    """All the elements, as one column or along the given dimension."""
    array = to_array(value)
    return inherit_quotes(
        from_array(array.reshape((1,) * to_axis(dim, "vec") + (array.size, 1), order="F")), value
    )


def _reordered(result: Array, original: Value) -> Value:
    """An identity matrix in another order is a permutation matrix."""
    if matrix_form(original) and class_of(original) == "double":
        square = len(result) == result.shape[1]
        if square and matrix_form(with_form(result, "permutation")):
            return result
        with_form(result, None)
    return from_array(result)


@builtin(
    "flipdim",
    type_rule=reordered,
    effects=PURE,
    numpy=[
        Pattern("x: vector stored", "{x}[::-1]", "x same"),
        *map_axis("np.flip({x}, axis={axis})", "same", "stored"),
    ],
)
def flip(value: Value, dim: Value = None) -> Value:
    """Reverse the order of elements along a dimension."""
    array = to_array(value)
    axis = first_long_axis(array.shape) if dim is None else to_axis(dim, "flip")
    return inherit_quotes(
        _reordered(np.flip(padded(array, axis + 1), axis).copy(order="K"), value), value
    )


@builtin(
    type_rule=reordered,
    effects=PURE,
    numpy=[
        Pattern("x: row stored", "{x}[::-1]", "row same"),
        Pattern("x: column|scalar stored", "{x}", "x same"),
        Pattern("x: 2d|nd stored", "np.fliplr({x})", "x same"),
    ],
)
def fliplr(value: Value) -> Value:
    """Reverse the order of the columns."""
    return flip(value, 2)


@builtin(
    type_rule=reordered,
    effects=PURE,
    numpy=[
        Pattern("x: column stored", "{x}[::-1]", "column same"),
        Pattern("x: row|scalar stored", "{x}", "x same"),
        Pattern("x: 2d|nd stored", "np.flipud({x})", "x same"),
    ],
)
def flipud(value: Value) -> Value:
    """Reverse the order of the rows."""
    return flip(value, 1)


@builtin(
    type_rule=rearranged(),
    effects=PURE,
    numpy=[
        Pattern("x: 2d stored", "np.rot90({x})", "matrix same"),
        Pattern("x: 2d stored, k: int", "np.rot90({x}, {k})", "matrix same"),
    ],
)
def rot90(value: Value, turns: Value = 1) -> Value:
    """Rotate a matrix anticlockwise by quarter turns."""
    reject_arguments("rot90", NON_NUMERIC, turns)
    return inherit_quotes(
        _reordered(np.rot90(to_array(value), to_int(turns, "rot90")).copy(), value), value
    )


@builtin(type_rule=dynamic, effects=PURE)
def rotdim(value: Value, turns: Value = 1, plane: Value = None) -> Value:
    """Rotate an array by quarter turns in the plane of two dimensions."""
    reject_arguments("rotdim", NON_NUMERIC, turns)
    array = to_array(value)
    if plane is None or 0 in shape_of(plane):
        axes = [axis for axis, length in enumerate(array.shape) if length != 1][:2]
        axes = axes if len(axes) == 2 else [0, max(axes + [1])]
    else:
        axes = [dim - 1 for dim in _whole_numbers(plane, "rotdim")]
    if len(axes) != 2 or axes[0] == axes[1] or not all(0 <= axis < array.ndim for axis in axes):
        raise OctaveError("rotdim: PLANE must be a 2-element integer vector defining a valid PLANE")
    return inherit_quotes(
        from_array(np.rot90(array, to_int(turns, "rotdim"), (min(axes), max(axes))).copy()), value
    )


@builtin(
    "shift",
    type_rule=reordered,
    effects=PURE,
    numpy=[
        Pattern("x: array stored, k: int", "np.roll({x}, {k}, axis={axis})", "x same"),
        Pattern("x: array stored, k: int, axis: int", "np.roll({x}, {k}, axis={axis})", "x same"),
        Pattern(
            "x: row stored, k: vector as_int",
            "np.roll({x}, {k}[1])",
            "row same",
            example="1:4, [0 1]",
        ),
        Pattern(
            "x: column stored, k: vector as_int",
            "np.roll({x}, {k}[0])",
            "column same",
            example="[1; 2; 3], [1 0]",
        ),
        Pattern(
            "x: matrix stored, k: vector as_int",
            "np.roll({x}, {k}, axis=(0, 1))",
            "matrix same",
            example="magic(3), [1 2]",
        ),
    ],
)
def circshift(value: Value, places: Value, dim: Value = None) -> Value:
    """Move elements along a dimension, wrapping around at the end."""
    array, shifts = to_array(value), to_numeric(places).ravel()
    if array.size == 0:
        return value
    if (shifts % 1 != 0).any():
        raise OctaveError("circshift: all values of N must be integers")
    if dim is not None and shifts.size != 1:
        raise OctaveError("circshift: N must be a scalar when DIM is given")
    if shifts.size == 1:
        axes = [first_long_axis(array.shape) if dim is None else to_axis(dim, "circshift")]
    else:
        axes = list(range(shifts.size))
    if not axes or axes[-1] >= array.ndim:
        raise OctaveError(
            "circshift: N must be a vector, no longer than the number of dimensions in X"
        )
    return inherit_quotes(
        _reordered(np.roll(array, shifts.astype(np.intp).tolist(), axes), value), value
    )
