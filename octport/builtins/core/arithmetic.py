"""The elementwise arithmetic operators, and the colon."""

import operator
from functools import reduce
from typing import Any

import numpy as np
from numpy import ndarray

from octport.builtins.effects import ALLOCATES, PURE, Effect
from octport.builtins.registry import builtin
from octport.builtins.rules.callbacks import broadcast_call
from octport.builtins.rules.operators import binary_arithmetic, numeric_range, unary_sign
from octport.runtime import builtin_index, calls, complex_numbers, libm, ranges
from octport.runtime.dimensions import describe
from octport.runtime.errors import OctaveError, nonconformant
from octport.runtime.operators import (
    NUMBERS,
    ONE,
    REALS,
    arithmetic,
    broadcast,
    from_complex,
    on_complex_scalars,
    on_doubles,
    result_class,
    unary_operand,
)
from octport.runtime.storage import keep_form, matrix_form
from octport.runtime.values import (
    DOUBLE,
    INTEGER_CLASSES,
    Array,
    Value,
    cast,
    class_of,
    form_of,
    from_array,
    shape_of,
    to_array,
    to_numeric,
)

_LARGEST_INT_EXPONENT = 2**31 - 1
_BROADCASTING = (
    "plus minus times rdivide power max min rem mod atan2 hypot eq ne lt le gt ge and or"
)


@builtin(type_rule=binary_arithmetic, effects=ALLOCATES)
def plus(a: Value, b: Value, *more: Value) -> Value:
    """The sum `a + b`."""
    if more:
        return reduce(plus, more, plus(a, b))
    if type(a) in REALS and type(b) in REALS:
        return ONE * a + b
    return _add_or_subtract(operator.add, a, b, "+")


@builtin(type_rule=binary_arithmetic, effects=ALLOCATES)
def minus(a: Value, b: Value) -> Value:
    """The difference `a - b`."""
    if type(a) in REALS and type(b) in REALS:
        return ONE * a - b
    return _add_or_subtract(operator.sub, a, b, "-")


def _add_or_subtract(operation: Any, a: Value, b: Value, symbol: str) -> Value:
    if type(a) in NUMBERS and type(b) in NUMBERS:
        return on_complex_scalars(operation, a, b, symbol)
    if form_of(a) != "diagonal" != form_of(b):
        result = on_doubles(operation, a, b)
        return arithmetic(operation, a, b, symbol) if result is None else result
    forms, shapes = (matrix_form(a), matrix_form(b)), (shape_of(a), shape_of(b))
    same_class = result_class(a, b, symbol) == "double" or class_of(a) == class_of(b)
    if "diagonal" in forms and same_class and (1, 1) not in shapes and shapes[0] != shapes[1]:
        raise nonconformant(f"operator {symbol}", *shapes)  # these do not broadcast
    stays_diagonal = same_class and forms == ("diagonal", "diagonal")
    return keep_form(arithmetic(operation, a, b, symbol), "diagonal" if stays_diagonal else None)


@builtin(type_rule=binary_arithmetic, effects=ALLOCATES)
def times(a: Value, b: Value, *more: Value) -> Value:
    """The elementwise product `a .* b`."""
    if more:
        return reduce(times, more, times(a, b))
    result = on_doubles(operator.mul, a, b)
    return _apply_to_any(operator.mul, a, b, ".*") if result is None else result


@builtin(type_rule=binary_arithmetic, effects=ALLOCATES)
def rdivide(a: Value, b: Value) -> Value:
    """The elementwise quotient `a ./ b`."""
    result = on_doubles(operator.truediv, a, b)
    return _apply_to_any(operator.truediv, a, b, "./") if result is None else result


def _apply_to_any(operation: Any, a: Value, b: Value, symbol: str) -> Value:
    are_scalars = type(a) in NUMBERS and type(b) in NUMBERS
    return (on_complex_scalars if are_scalars else arithmetic)(operation, a, b, symbol)


@builtin(type_rule=binary_arithmetic, effects=ALLOCATES)
def ldivide(a: Value, b: Value) -> Value:
    """The elementwise quotient `b ./ a`."""
    result_class(a, b, ".\\")
    return rdivide(b, a)


@builtin(type_rule=binary_arithmetic, effects=ALLOCATES)
def power(a: Value, b: Value) -> Value:
    """The elementwise power `a .^ b`."""
    if type(a) in REALS:
        if type(b) in REALS and (not a < 0 or _is_int(b)):
            return (ONE * a) ** b
        if a > 0 and (result := on_doubles(libm.raise_to_power, a, b)) is not None:
            return result
    elif type(b) in REALS and type(a) in NUMBERS:
        if not a.imag:
            return power(a.real, b)
        if _is_int(b) and b > 0:
            return from_complex(complex_numbers.raise_scalar_to_integer(complex(a), int(b)))
    elif type(b) in REALS and type(a) is ndarray and a.dtype is DOUBLE and a.ndim == 2:
        if a.size > 1 and _is_int(b):
            return _raise_array_to_integer(a, int(b))
        if a.size > 1 and a.item(a.argmin()) >= 0:
            return libm.raise_to_power(a, float(b))
    return elementwise_power(a, b, ".^")


def elementwise_power(a: Value, b: Value, symbol: str) -> Value:
    class_name = result_class(a, b, symbol)
    base, exponent = broadcast(a, b, symbol)
    with np.errstate(all="ignore"):
        if class_name in INTEGER_CLASSES:
            return from_array(_integer_power(to_numeric(base), to_numeric(exponent), class_name))
        return from_array(_float_power(cast(base, class_name), cast(exponent, class_name)))


def _is_int(exponent: Any) -> Any:
    return (exponent % 1 == 0) & (abs(exponent) <= _LARGEST_INT_EXPONENT)


def _float_power(base: Array, exponent: Array) -> Array:
    if exponent.dtype.kind == "c":
        return complex_numbers.raise_to_complex(base, exponent)
    if exponent.size == 1 and _is_int(exponent.item()):
        if base.dtype.kind == "c":
            return complex_numbers.raise_to_integer(base, int(exponent.item()))
        if base.size > 1:
            return _raise_array_to_integer(base, int(exponent.item()))
    if base.dtype.kind == "c":
        result = complex_numbers.raise_to_real(base, exponent)
        if base.shape != exponent.shape and 1 not in (base.size, exponent.size):
            return result  # broadcasting has no shortcut for integer exponents
        base, exponent = np.broadcast_arrays(base, exponent)
        for count in np.unique(exponent[_is_int(exponent)]):
            mask = exponent == count
            result[mask] = complex_numbers.raise_to_integer(base[mask], int(count))
        return result
    negative = base < 0
    if negative.any() and (negative & ~_is_int(exponent)).any():
        return complex_numbers.raise_to_real(base, exponent)
    return libm.raise_to_power(base, exponent)


def _raise_array_to_integer(base: Array, exponent: int) -> Array:
    """Octave multiplies out the commonest powers of an array, but not of a scalar."""
    if exponent == 2:
        return base * base
    if exponent == 3:
        return base * base * base
    return 1 / base if exponent == -1 else libm.raise_to_power(base, float(exponent))


def _integer_power(base: Array, exponent: Array, class_name: str) -> Array:
    estimate = np.power(base.astype(DOUBLE), exponent.astype(DOUBLE))
    if base.dtype.kind != "f" and exponent.dtype.kind != "f":
        estimate[(exponent < 0) & (abs(estimate) != 1)] = 0
    result = cast(estimate, class_name)
    if result.itemsize == 8 and base.dtype.kind != "f":
        large = (abs(estimate) >= 2.0**53) & (abs(estimate) < 2.0**65) & (exponent % 1 == 0)
        pairs = (np.broadcast_to(side, large.shape)[large].tolist() for side in (base, exponent))
        limits = np.iinfo(result.dtype)
        result[large] = [
            min(max(p ** int(q), limits.min), limits.max) for p, q in zip(*pairs, strict=True)
        ]
    return result


@builtin(type_rule=unary_sign, effects=ALLOCATES)
def uminus(a: Value) -> Value:
    """The negation `-a`."""
    if type(a) in REALS:
        return -(ONE * a)
    if type(a) is ndarray and a.dtype is DOUBLE and a.ndim == 2 and not form_of(a):
        return -a if a.size != 1 else -a[0, 0]
    array = to_numeric(unary_operand(a, "-"))
    if array.dtype.kind in "iu":
        return minus(0, array)
    if matrix_form(a) == "diagonal":
        return keep_form(from_array(0 - array), "diagonal")
    return from_array(-array)


@builtin(type_rule=unary_sign, effects=PURE)
def uplus(a: Value) -> Value:
    """`+a`, which turns logical and char into double."""
    array = to_numeric(unary_operand(a, "+"))
    result = from_array(array.copy(order="K"))
    form = form_of(a)
    return keep_form(result, None if form == "permutation" else form)


@builtin(type_rule=numeric_range, effects=ALLOCATES)
def colon(start: Value, second: Value, third: Value = None) -> Value:
    """The range `a:b` or `a:step:b`."""
    return ranges.build(start, 1, second) if third is None else ranges.build(start, second, third)


@builtin(type_rule=broadcast_call, effects=Effect.CALLS_FUNCTION | ALLOCATES)
def bsxfun(function: Value, a: Value, b: Value) -> Value:
    """Apply an elementwise function of two arguments, with broadcasting."""
    function = calls.to_function(function, "bsxfun")
    try:
        left, right = broadcast(a, b, "bsxfun")
    except OctaveError:
        shapes = f"{describe(shape_of(a))} and {describe(shape_of(b))}"
        raise OctaveError(f"bsxfun: nonconformant dimensions: {shapes}") from None
    shape = np.broadcast_shapes(left.shape, right.shape)
    if right.size == 1 and _unwrap_handle(function) is power:  # a cube is not multiplied out here
        b = from_array(np.broadcast_to(right, shape).copy())
    whole = left.shape == right.shape or 1 in (left.size, right.size) or 0 in shape
    if whole or _broadcasts(function):
        return calls.call(function, a, b)
    # The user's function is promised only columns and scalars.
    left, right = (np.broadcast_to(side, (len(side), *shape[1:])) for side in (left, right))
    columns = [
        to_array(calls.call(function, *(from_array(side[:, *at].copy()) for side in (left, right))))
        for at in (place[::-1] for place in np.ndindex(shape[:0:-1]))
    ]
    if any(column.size != shape[0] for column in columns):
        raise OctaveError("bsxfun: inconsistent output dimensions")
    entries = np.concatenate([column.ravel() for column in columns])
    return from_array(entries.reshape(shape, order="F"))


def _unwrap_handle(function: Any) -> Any:
    while isinstance(function, calls.Handle):
        function = function.function
    return function


def _broadcasts(function: Any) -> bool:
    function = _unwrap_handle(function)
    name = getattr(function, "__name__", "").removesuffix("_")
    return name in _BROADCASTING.split() and function is builtin_index.get_implementation(name)
