"""Tests of a matrix's symmetry and pattern of zeros."""

import math

import numpy as np

from octport.builtins.effects import PURE
from octport.builtins.norms import norm
from octport.builtins.patterns import Pattern
from octport.builtins.registry import builtin
from octport.builtins.rules.base import returns
from octport.runtime.argument_kinds import (
    EMPTY,
    INTEGER,
    LOGICAL,
    MATRIX,
    NULL,
    OTHER_EMPTY,
    SCALAR,
    TEXT,
    decline_arguments,
    reject_arguments,
)
from octport.runtime.errors import OctaveError
from octport.runtime.numeric import (
    epsilon,
    to_floating,
    to_matrix,
)
from octport.runtime.values import (
    Value,
    class_of,
    to_array,
    to_float,
    to_text,
)
from octport.types import value_type as t


def _mirrors(x: Value, args: tuple[Value, ...], conjugate: bool, who: str) -> bool:
    """Whether a matrix equals its transpose, or its negated transpose, within a tolerance."""
    sign, tolerance = 1, 0.0
    for arg in args:
        if not isinstance(arg, str):
            tolerance = to_float(arg, who)
        elif to_text(arg, who) in ("skew", "nonskew"):
            sign = -1 if arg == "skew" else 1
        else:
            raise OctaveError(f'{who}: SKEW must be "skew" or "nonskew"')
    if class_of(x) in ("cell", "struct", "function_handle"):
        return False
    a = to_floating(x)
    if a.ndim != 2 or a.shape[0] != a.shape[1]:
        return False
    mirror = sign * (a.conj().T if conjugate else a.T)
    if np.array_equal(a, mirror):
        return True
    return tolerance > 0 and bool(norm(a - mirror, math.inf) / norm(a, math.inf) <= tolerance)


@builtin(
    type_rule=returns(t.BOOLEAN),
    effects=PURE,
    numpy=[Pattern("A: 2d", "np.array_equal({A}, {A}.T)", "scalar bool")],
)
def issymmetric(x: Value, *args: Value) -> Value:
    """Whether a matrix equals its transpose."""
    decline_arguments("issymmetric", INTEGER & SCALAR, x)
    reject_arguments("issymmetric", LOGICAL, *args[:1])
    return _mirrors(x, args, False, "issymmetric")


@builtin(
    type_rule=returns(t.BOOLEAN),
    effects=PURE,
    numpy=[Pattern("A: 2d", "np.array_equal({A}, {A}.conj().T)", "scalar bool")],
)
def ishermitian(x: Value, *args: Value) -> Value:
    """Whether a matrix equals its conjugate transpose."""
    decline_arguments("ishermitian", TEXT | INTEGER & SCALAR, x)
    reject_arguments("ishermitian", LOGICAL, *args[:1])
    return _mirrors(x, args, True, "ishermitian")


@builtin(type_rule=returns(t.BOOLEAN), effects=PURE)
def isdefinite(x: Value, tolerance: Value = None) -> Value:
    """Whether a matrix is symmetric and positive definite."""
    decline_arguments("isdefinite", LOGICAL, x)
    decline_arguments("isdefinite", NULL, x)
    decline_arguments("isdefinite", LOGICAL & ~EMPTY, tolerance)
    reject_arguments("isdefinite", OTHER_EMPTY | MATRIX, tolerance)
    a = to_matrix(x, "isdefinite")
    if tolerance is None:
        tolerance = 100 * epsilon(a) * norm(a, "fro")
    if not a.size or not ishermitian(a, tolerance):
        return False
    return bool(np.linalg.eigvalsh(a, "U")[0] > to_float(tolerance, "isdefinite"))


@builtin(type_rule=returns(t.BOOLEAN), effects=PURE)
def isbanded(x: Value, lower: Value, upper: Value) -> Value:
    """Whether all nonzero elements lie within the given numbers of diagonals."""
    if class_of(x) in ("char", "cell", "struct", "function_handle") or to_array(x).ndim != 2:
        return False
    rows, columns = to_array(x).nonzero()
    below, above = to_float(lower, "isbanded"), to_float(upper, "isbanded")
    return bool(((rows - columns <= below) & (columns - rows <= above)).all())


@builtin(
    type_rule=returns(t.BOOLEAN),
    effects=PURE,
    numpy=[Pattern("A: 2d", "np.array_equal({A}, np.tril(np.triu({A})))", "scalar bool")],
)
def isdiag(x: Value) -> Value:
    """Whether a matrix is diagonal."""
    return isbanded(x, 0, 0)


@builtin(
    type_rule=returns(t.BOOLEAN),
    effects=PURE,
    numpy=[Pattern("A: 2d", "np.array_equal({A}, np.tril({A}))", "scalar bool")],
)
def istril(x: Value) -> Value:
    """Whether a matrix is lower triangular."""
    return isbanded(x, math.inf, 0)


@builtin(
    type_rule=returns(t.BOOLEAN),
    effects=PURE,
    numpy=[Pattern("A: 2d", "np.array_equal({A}, np.triu({A}))", "scalar bool")],
)
def istriu(x: Value) -> Value:
    """Whether a matrix is upper triangular."""
    return isbanded(x, 0, math.inf)
