"""Diagonals and triangles, and the link between subscripts and linear indices."""

import math

import numpy as np

from octport.builtins.effects import PURE
from octport.builtins.patterns import Pattern
from octport.builtins.registry import builtin
from octport.builtins.rules.algebra import computed
from octport.builtins.rules.base import dynamic
from octport.builtins.rules.manipulation import diagonal_form, triangular_part
from octport.builtins.rules.reductions import linear_indices, subscript_arrays
from octport.runtime.argument_kinds import EMPTY, TEXT, decline_arguments, reject_arguments
from octport.runtime.dimensions import Shape, checked, folded
from octport.runtime.errors import OctaveError
from octport.runtime.growth import blank
from octport.runtime.storage import keep_form
from octport.runtime.subscripts import check_bounds, parse
from octport.runtime.values import (
    DOUBLE,
    DTYPES,
    Array,
    Value,
    cast,
    class_of,
    from_array,
    shape_of,
    to_array,
    to_int,
    to_numeric,
    to_text,
)
from octport.types import value_type as t


@builtin(
    type_rule=diagonal_form,
    effects=PURE,
    numpy=[
        Pattern("x: scalar stored", "{x}", "scalar same"),
        Pattern("x: vector stored", "np.diag({x})", "matrix same"),
        Pattern("x: matrix stored", "np.diag({x})", "column same"),
        Pattern("x: vector stored, k: int", "np.diag({x}, {k})", "matrix same"),
        Pattern("x: scalar stored, k: int", "np.diag([{x}], {k})", "matrix same"),
        Pattern("x: matrix stored, k: int", "np.diag({x}, {k})", "column same"),
    ],
)
def diag(value: Value, second: Value = 0, third: Value = None) -> Value:
    """A matrix with a vector on a diagonal, or a diagonal of a matrix as a column."""
    reject_arguments("diag", TEXT, second)
    array, k = to_array(value), to_int(second, "diag")
    if array.ndim > 2:
        raise OctaveError("Matrix must be 2-dimensional")
    if third is not None:
        if 1 not in array.shape:
            raise OctaveError("diag: V must be a vector")
        shape, k = checked((max(k, 0), max(to_int(third, "diag"), 0))), 0
    elif 1 in array.shape:
        shape = checked((array.size + abs(k),) * 2)
    else:
        return from_array(array if array.shape == (0, 0) else array.diagonal(k).copy())
    matrix = blank(shape, array.dtype)
    along = np.arange(min(array.size, *shape))
    matrix[along + max(-k, 0), along + max(k, 0)] = array.ravel()[: len(along)]
    special = k == 0 and array.dtype.kind in "fc"
    return keep_form(from_array(matrix), "diagonal" if special else None)


def _triangle(value: Value, k: Value, pack: Value, who: str) -> Value:
    if isinstance(k, str):
        k, pack = 0, k
    array, diagonal = to_array(value), to_int(k, who)
    if array.ndim > 2:
        raise OctaveError(f"{who}: need a 2-D matrix")
    rows, columns = array.shape
    inside = np.tri(rows, columns, diagonal - (who == "triu"), bool)
    inside = ~inside if who == "triu" else inside
    if pack is not None:
        if to_text(pack, who) != "pack":
            raise OctaveError(f'{who}: the only option is "pack"')
        return from_array(array.T[inside.T])
    result = blank(array.shape, array.dtype)
    np.copyto(result, array, where=inside)
    return from_array(result)


@builtin(
    type_rule=triangular_part,
    effects=PURE,
    numpy=[
        Pattern("A: 2d stored", "np.tril({A})", "matrix same"),
        Pattern("A: 2d stored, k: int", "np.tril({A}, {k})", "matrix same"),
    ],
)
def tril(value: Value, k: Value = 0, pack: Value = None) -> Value:
    """The entries on and below a diagonal, with zeros above."""
    return _triangle(value, k, pack, "tril")


@builtin(
    type_rule=triangular_part,
    effects=PURE,
    numpy=[
        Pattern("A: 2d stored", "np.triu({A})", "matrix same"),
        Pattern("A: 2d stored, k: int", "np.triu({A}, {k})", "matrix same"),
    ],
)
def triu(value: Value, k: Value = 0, pack: Value = None) -> Value:
    """The entries on and above a diagonal, with zeros below."""
    return _triangle(value, k, pack, "triu")


@builtin(type_rule=computed(t.MATRIX), effects=PURE)
def blkdiag(first: Value, *others: Value) -> Value:
    """A matrix with the given blocks down its diagonal."""
    values = (first, *others)
    if any(class_of(v) not in DTYPES or class_of(v) in ("char", "logical") for v in values):
        raise OctaveError("blkdiag: all arguments must be numeric")
    blocks = [cast(to_array(value), "double") for value in values]
    if any(block.ndim > 2 for block in blocks):
        raise OctaveError("blkdiag: all arguments must be two-dimensional matrices")
    result = np.zeros(np.sum([block.shape for block in blocks], 0), np.result_type(*blocks))
    row = column = 0
    for block in blocks:
        result[row : row + len(block), column : column + block.shape[1]] = block
        row, column = row + len(block), column + block.shape[1]
    return from_array(result)


def _lengths(dims: Value, count: int, who: str) -> Shape:
    sizes = to_numeric(dims).real.ravel("F").tolist()
    if not sizes or any(size < 0 or size % 1 != 0 for size in sizes):
        raise OctaveError(f"{who}: DIMS must contain integers")
    return folded(tuple(map(int, sizes)), count)


def _one_based(places: Array, shape: Shape) -> Value:
    return from_array((places + 1).astype(DOUBLE).reshape(shape, order="F"))


@builtin(
    type_rule=linear_indices,
    effects=PURE,
    numpy=[
        Pattern(
            "size: vector as_int, i: array as_int, j: array as_int",
            'np.ravel_multi_index(({i} - 1, {j} - 1), {size}, order="F") + 1',
            "int",
            example="[3 4], [1 2], [4 3]",
        )
    ],
)
def sub2ind(dims: Value, first: Value, *others: Value) -> Value:
    """The linear indices for subscripts into an array of size `dims`."""
    reject_arguments("sub2ind", TEXT, dims)
    subscripts = (first, *others)
    lengths = _lengths(dims, len(subscripts), "sub2ind")
    if any(class_of(subscript) in ("logical", "char") for subscript in subscripts):
        raise OctaveError("sub2ind: subscripts must be numeric")
    picks = [parse(subscript, axis, len(lengths)) for axis, subscript in enumerate(subscripts)]
    if any(pick.shape != picks[0].shape for pick in picks):
        raise OctaveError("sub2ind: all subscripts must be of the same size")
    check_bounds(picks, lengths, lengths)
    places = picks[-1].places()
    for pick, length in zip(picks[-2::-1], lengths[-2::-1], strict=True):
        places = places * length + pick.places()
    return _one_based(places, shape_of(first))


@builtin(
    type_rule=subscript_arrays,
    effects=PURE,
    numpy=[
        Pattern(
            "size: vector as_int, k: array as_int",
            ("({k} - 1) % {size}[0] + 1", "({k} - 1) // {size}[0] + 1"),
            "int, int",
            example="[3 4], [5 12]",
        )
    ],
)
def ind2sub(dims: Value, indices: Value, *, nargout: int = 1) -> Value:
    """The subscripts for linear indices into an array of size `dims`."""
    reject_arguments("ind2sub", TEXT, dims)
    lengths = _lengths(dims, max(nargout, 1), "ind2sub")
    try:
        pick = parse(indices)
    except OctaveError as error:
        raise OctaveError(f"ind2sub: invalid {error.message}") from None
    if pick.extent > math.prod(lengths):
        raise OctaveError("ind2sub: index out of range")
    rest, subscripts = pick.places(), []
    for length in lengths:
        rest, places = np.divmod(rest, length)
        subscripts.append(_one_based(places, pick.shape or ()))
    return tuple(subscripts) if nargout > 1 else subscripts[0]


@builtin(type_rule=dynamic, effects=PURE)
def vech(x: Value) -> Value:
    """The columns of a square matrix from the diagonal down, as one column."""
    decline_arguments("vech", EMPTY, x)
    array = to_array(x)
    if array.ndim != 2 or len(array) != array.shape[1]:
        raise OctaveError("vech: X must be square")
    return from_array(array.T[np.triu_indices(len(array))])
