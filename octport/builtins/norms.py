"""Norms and condition numbers."""

import math

import numpy as np

from octport.builtins.core.arithmetic import power as raise_elements
from octport.builtins.effects import ALLOCATES, PURE
from octport.builtins.linear_algebra import inv, singular_values
from octport.builtins.patterns import Pattern
from octport.builtins.registry import builtin
from octport.builtins.rules.algebra import computed, matrix_norm
from octport.runtime.argument_kinds import (
    EMPTY,
    MATRIX,
    NON_FLOAT,
    decline_arguments,
    reject_arguments,
)
from octport.runtime.complex_numbers import get_magnitude
from octport.runtime.errors import NotSupported, OctaveError
from octport.runtime.numeric import (
    add_along,
    along,
    first_axis_above_one,
    is_omitted,
    is_plain,
    is_vector,
    squared_magnitude,
    to_floating,
    to_matrix,
    to_square,
)
from octport.runtime.scaled_norms import compute_scaled_norm, compute_scaled_norms
from octport.runtime.values import (
    Array,
    Value,
    class_of,
    from_array,
    to_array,
    to_float,
)


def _vector_norms(a: Array, p: float, axis: int) -> Array:
    sizes = get_magnitude(a)
    if p == 0:
        return add_along((sizes != 0).astype(sizes.dtype), axis)
    if p == 1:
        return add_along(sizes, axis)
    if p == -math.inf:
        return sizes.min(axis, keepdims=True)
    if p == math.inf or not a.size:
        return sizes.max(axis, keepdims=True, initial=0)
    if p < 0:
        raise NotSupported(f"norm with the negative order {p:g}", "Octave 7 gives Inf for it")
    return compute_scaled_norms(a, p, axis)


@builtin(
    type_rule=matrix_norm,
    effects=ALLOCATES,
    numpy=[
        Pattern("x: scalar", "abs({x})", "scalar float"),
        Pattern("x: scalar, p: scalar|text", "abs({x})", "scalar float", example="-3, 2"),
        Pattern("x: vector", "np.linalg.norm({x})", "scalar float"),
        Pattern("x: vector, 2", "np.linalg.norm({x})", "scalar float"),
        Pattern("x: vector|matrix, 'inf'", "np.linalg.norm({x}, np.inf)", "scalar float"),
        Pattern("x: array, 'fro'", "np.linalg.norm({x})", "scalar float"),
        Pattern("x: 2d", "np.linalg.norm({x}, 2)", "scalar float"),
        Pattern("x: 2d, 2", "np.linalg.norm({x}, 2)", "scalar float"),
        Pattern("x: 2d, 'rows'", "np.linalg.norm({x}, axis=1)", "column float"),
        Pattern("x: 2d, 'columns'", "np.linalg.norm({x}, axis=0)", "row float"),
        Pattern(
            "x: vector|matrix, p: scalar real",
            "np.linalg.norm({x}, {p})",
            "scalar float",
            example="[1 -2; 3 4], 1",
        ),
    ],
)
def norm(x: Value, p: Value = 2, option: Value = None) -> Value:
    """Norm of a vector or matrix: 2 by default, or 1, Inf, "fro" or another power."""
    if type(p) is int and p == 2 and option is None:
        if isinstance(x, float):
            return np.float64(abs(x))
        if is_plain(x) and 1 in x.shape:
            return compute_scaled_norm(x.ravel())
    if class_of(x) not in ("double", "single"):
        raise OctaveError("norm: X must be a numeric matrix or vector")
    a = to_floating(x)
    if a.ndim != 2:
        raise OctaveError("norm: only valid for 2-D objects")
    power, axis, is_frobenius = 2.0, None, False
    for argument in (p,) if option is None else (p, option):
        word = argument.lower() if isinstance(argument, str) else None
        if word in ("rows", "columns", "cols"):
            axis = int(word == "rows")
        elif word == "fro":
            is_frobenius = True
        elif word in (None, "inf", "-inf"):
            power = float(word) if word else to_float(argument, "norm")
        else:
            raise OctaveError(f"norm: unrecognized option: {argument}")
    if axis is not None:
        return from_array(_vector_norms(a, power, axis))
    if not a.size:
        return np.float64(0)
    if is_frobenius or is_vector(a):
        return _vector_norms(a.ravel(order="F"), power, 0)[0]
    if power in (1, math.inf):
        return add_along(get_magnitude(a), int(power != 1)).max()
    if power == 2:
        return singular_values(a)[0] if np.isfinite(a).all() else a.real.dtype.type(np.nan)
    if power > 1:
        raise NotSupported(f"the {power:g}-norm of a matrix")
    raise OctaveError("norm: P must be at least 1 for a matrix")


@builtin(
    type_rule=computed(),
    effects=PURE,
    numpy=[
        Pattern("x: vector|matrix", "np.linalg.norm({x}, axis={axis})", "reduced float"),
        Pattern(
            "x: vector|matrix, p: scalar, axis: int",
            "np.linalg.norm({x}, {p}, axis={axis})",
            "reduced float",
        ),
    ],
)
def vecnorm(x: Value, p: Value = None, dim: Value = None) -> Value:
    """Vector norms along a dimension."""
    decline_arguments("vecnorm", NON_FLOAT, p)
    reject_arguments("vecnorm", EMPTY, p)
    power = 2.0 if is_omitted(p) else to_float(p, "vecnorm")
    if not power > 0:
        raise OctaveError("vecnorm: P must be positive real scalar or Inf")
    if class_of(x) in ("char", "logical"):
        raise OctaveError("vecnorm: A must be numeric")
    array = to_floating(x)
    array, axis = (
        (array, first_axis_above_one(array)) if dim is None else along(array, dim, "vecnorm")
    )
    array = array.reshape(0, 1) if array.shape == (0, 0) else array
    if power == 2:
        return from_array(np.sqrt(add_along(squared_magnitude(array), axis)))
    if power in (1, math.inf):
        return from_array(_vector_norms(array, power, axis))
    powers = to_array(raise_elements(get_magnitude(array), power)).reshape(array.shape)
    return raise_elements(add_along(powers, axis), 1 / power)


@builtin(
    type_rule=matrix_norm,
    effects=ALLOCATES,
    numpy=[
        Pattern("A: 2d", "np.linalg.cond({A})", "scalar float"),
        Pattern("A: 2d, 'fro'", 'np.linalg.cond({A}, "fro")', "scalar float"),
        Pattern(
            "A: 2d, p: scalar",
            "np.linalg.cond({A}, {p})",
            "scalar float",
            example="[4 1; 2 3], Inf",
        ),
    ],
)
def cond(x: Value, p: Value = 2) -> Value:
    """Condition number, in the 2-norm by default."""
    reject_arguments("cond", MATRIX, p)
    a = to_matrix(x, "cond")
    if not a.size:
        return np.float64(0)
    if not isinstance(p, str) and to_float(p, "cond") == 2:
        s = singular_values(a)
        return s[0] / s[-1] if s[-1] else s.dtype.type(np.inf)
    return norm(a, p) * norm(inv(to_square(a, "cond")), p)
