"""Rounding and remainders."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from octport.builtins.effects import ALLOCATES, PURE
from octport.builtins.registry import builtin
from octport.builtins.rules.elementwise import (
    remainder,
    rounding,
)
from octport.runtime import operators
from octport.runtime.argument_kinds import (
    LOGICAL,
    TEXT,
    reject_arguments,
)
from octport.runtime.errors import OctaveError
from octport.runtime.numeric import (
    is_plain,
    same_precision,
)
from octport.runtime.operators import REALS
from octport.runtime.values import (
    Array,
    Value,
    cast,
    class_of,
    from_array,
    round_half_away,
    to_numeric,
)
from octport.runtime.wide_integers import unpack_scalars

_float64 = np.float64
_REALS = (float, int)


def _rounded(x: Value, rounding: Callable[[Any], Any]) -> Value:
    array = to_numeric(x)
    if array.dtype.kind == "f":
        return from_array(rounding(array))
    result = array.copy()
    if array.dtype.kind == "c":
        result.real, result.imag = rounding(array.real), rounding(array.imag)
    return from_array(result)


@builtin(type_rule=rounding(math.floor), effects=PURE, ufunc="floor")
def floor(x: Value) -> Value:
    """Round down."""
    if isinstance(x, _REALS) and 0 < abs(x) < 1e15:
        return _float64(math.floor(x))
    return _rounded(x, np.floor)


@builtin(type_rule=rounding(math.ceil), effects=PURE, ufunc="ceil")
def ceil(x: Value) -> Value:
    """Round up."""
    if isinstance(x, _REALS) and abs(x) < 1e15:
        return _float64(math.ceil(x) or x * 0.0)
    return _rounded(x, np.ceil)


@builtin(type_rule=rounding(math.trunc), effects=PURE, ufunc="trunc")
def fix(x: Value) -> Value:
    """Round towards zero."""
    if isinstance(x, _REALS):
        return _float64(math.modf(x)[1])
    return _rounded(x, np.trunc)


@builtin(
    type_rule=rounding(lambda x: math.trunc(x) + math.trunc(2 * (x - math.trunc(x)))), effects=PURE
)
def round_(x: Value) -> Value:
    """Round to the nearest whole number, halves away from zero."""
    if isinstance(x, _REALS):
        fraction, whole = math.modf(x)
        return _float64(whole + 1 if fraction >= 0.5 else whole - 1 if fraction <= -0.5 else whole)
    return _rounded(x, round_half_away)


@builtin(type_rule=remainder, effects=ALLOCATES)
def mod(x: Value, y: Value) -> Value:
    """Remainder after division, with the sign of y."""
    if type(x) in REALS and type(y) in REALS:
        x, y = float(x), float(y)
        if y > 0 and y.is_integer() and -1e15 < x < 1e15:
            return _float64(abs(x - y * math.floor(x / y)))
    return _remainder(x, y, "mod")


@builtin(type_rule=remainder, effects=ALLOCATES)
def rem(x: Value, y: Value) -> Value:
    """Remainder after division, with the sign of x."""
    if type(x) in REALS and type(y) in REALS:
        x, y = float(x), float(y)
        if y > 0 and y.is_integer() and 0 < x < 1e15:
            return _float64(abs(x - y * math.floor(x / y)))
    return _remainder(x, y, "rem")


def _remainder(x: Value, y: Value, who: str) -> Value:
    reject_arguments(who, LOGICAL, x, y)
    if is_plain(x) and isinstance(y, _REALS) and y > 0 and y % 1 == 0:
        if who == "mod":
            return from_array(np.abs(x - y * np.floor(x / y)))
        return from_array(np.copysign(x - y * np.trunc(x / y), x))
    reject_arguments(who, TEXT, x, y)
    if scalars := unpack_scalars(x, y):
        wide, dividend, divisor = scalars[0], *map(scalars[0].convert, scalars[1:])
        if dividend >= 0 and divisor > 0:
            return wide.to_value(dividend % divisor)
    x, y = operators.broadcast(to_numeric(x), to_numeric(y), who)
    if "c" in (x.dtype.kind, y.dtype.kind):
        raise OctaveError(f"{who}: not defined for complex numbers")
    if x.dtype.kind != "f" or y.dtype.kind != "f":
        return from_array(_integer_remainder(x, y, who))
    x, y = same_precision(x, y)
    with np.errstate(all="ignore"):
        quotient = x / y
        result = x - y * (np.floor(quotient) if who == "mod" else np.trunc(quotient))
        if np.count_nonzero(fractional := y != np.rint(y)):
            # 0.3 is a multiple of 0.1, although the quotient misses 3 by a rounding error.
            nearest = np.rint(quotient)
            is_multiple = np.abs((quotient - nearest) / nearest) < np.finfo(x.dtype).eps
            result[fractional & is_multiple] = 0
    np.copysign(result, y if who == "mod" else x, out=result, where=x != y)
    if who == "mod" and np.count_nonzero(y) < y.size:
        np.copyto(result, x, where=y == 0)
    return from_array(result)


def _integer_remainder(x: Array, y: Array, who: str) -> Array:
    names = [class_of(array) for array in (x, y) if array.dtype.kind != "f"]
    if names[0] != names[-1]:
        raise OctaveError(f"{who}: cannot combine {names[0]} and {names[1]}")
    x, y = cast(x, names[0]), cast(y, names[0])
    with np.errstate(all="ignore"):
        result = np.where(y == 0, x, np.mod(x, y)) if who == "mod" else np.fmod(x, y)
    return result.view(x.dtype)
