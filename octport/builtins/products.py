"""Dot, cross and Kronecker products."""

from functools import reduce

import numpy as np

from octport.builtins.effects import ALLOCATES
from octport.builtins.patterns import Pattern
from octport.builtins.registry import builtin
from octport.builtins.rules.algebra import computed, inner_product, kronecker_product
from octport.runtime import output
from octport.runtime.argument_kinds import (
    EMPTY,
    INTEGER,
    NON_FLOAT,
    NON_NUMERIC,
    decline_arguments,
    reject_arguments,
)
from octport.runtime.complex_numbers import multiply
from octport.runtime.errors import OctaveError
from octport.runtime.numeric import (
    add_along,
    along,
    is_diagonal,
    is_stored_diagonal,
    is_vector,
    keep_diagonal,
    same_precision,
    to_floating,
    to_matrix,
)
from octport.runtime.values import (
    Array,
    Value,
    from_array,
)


@builtin(
    type_rule=inner_product,
    effects=ALLOCATES,
    numpy=[
        Pattern("x: scalar real, y: scalar", "{x} * {y}", "scalar"),
        Pattern("x: vector real, y: vector", "{x} @ {y}", "scalar"),
        Pattern("x: vector, y: vector", "np.vdot({x}, {y})", "scalar"),
        Pattern("x: matrix, y: matrix", "np.vecdot({x}, {y}, axis=0)", "row"),
        Pattern("x: 2d, y: 2d, 1", "np.vecdot({x}, {y}, axis=0)", "row"),
        Pattern("x: 2d, y: 2d, 2", "np.vecdot({x}, {y})", "column"),
    ],
)
def dot(x: Value, y: Value, dim: Value = None) -> Value:
    """Dot product of two vectors, or of matrices along a dimension."""
    decline_arguments("dot", NON_FLOAT & EMPTY, x)
    reject_arguments("dot", NON_NUMERIC, x, y)
    a, b = to_floating(x), to_floating(y)
    if a.dtype is not b.dtype:
        a, b = same_precision(a, b)
    if dim is None and is_vector(a) and is_vector(b) and a.size == b.size:
        return from_array(np.vdot(a, b))
    if a.shape != b.shape:
        raise OctaveError("dot: sizes of X and Y must match")
    return from_array(add_along(*along(multiply(a.conj(), b), dim, "dot")))


@builtin(
    type_rule=computed(),
    effects=ALLOCATES,
    numpy=[
        Pattern("x: row, y: row", "np.cross({x}, {y})", "row"),
        Pattern("x: vector, y: vector", "np.cross({x}, {y})", "column"),
        Pattern(
            "x: matrix, y: matrix, axis: int",
            "np.cross({x}, {y}, axis={axis})",
            "matrix number",
            example="magic(3), magic(3)', 2",
        ),
        Pattern(
            "x: matrix, y: matrix",
            "np.cross({x}, {y}, axis=0 if len({x}) == 3 else 1)",
            "matrix number",
        ),
    ],
)
def cross(x: Value, y: Value, dim: Value = None) -> Value:
    """Cross product of vectors with three elements."""
    decline_arguments("cross", INTEGER, x, y)
    a, b = same_precision(to_floating(x), to_floating(y))
    if dim is None and is_vector(a) and a.shape != b.shape == a.shape[::-1]:
        output.warn("cross: taking cross product of row by column")
        a, b = a.reshape(-1, 1), b.reshape(-1, 1)
    if dim is None and 3 not in a.shape:
        raise OctaveError("cross: must have at least one dimension with 3 elements")
    a, axis = along(a, a.shape.index(3) + 1 if dim is None else dim, "cross")
    if a.shape[axis] != 3:
        raise OctaveError("cross: dimension DIM must have 3 elements")
    if a.shape != b.shape:
        raise OctaveError("cross: X and Y must have the same dimensions")
    ahead, behind = (1, 2, 0), (2, 0, 1)
    forward = multiply(a.take(ahead, axis), b.take(behind, axis))
    return from_array(forward - multiply(a.take(behind, axis), b.take(ahead, axis)))


def _multiply_blocks(a: Array, b: Array) -> Array:
    blocks = multiply(a[:, None, :, None], b[None, :, None, :])
    return blocks.reshape(len(a) * len(b), a.shape[1] * b.shape[1])


@builtin(
    type_rule=kronecker_product,
    effects=ALLOCATES,
    numpy=[
        Pattern("x: row, y: row", "np.kron({x}, {y})", "row"),
        Pattern("x: column, y: column", "np.kron({x}, {y})", "column"),
        Pattern("x: 2d, y: 2d", "np.kron({x}, {y})", "matrix"),
    ],
)
def kron(x: Value, y: Value, *more: Value) -> Value:
    """Kronecker product."""
    factors = same_precision(*(to_matrix(factor, "kron") for factor in (x, y, *more)))
    result = from_array(reduce(_multiply_blocks, factors))
    if all(is_stored_diagonal(factor) for factor in (y, *more)) and is_diagonal(result):
        return keep_diagonal(result, x)
    return result
