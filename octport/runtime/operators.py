"""What the elementwise operators share: broadcasting, result classes and saturation."""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy import ndarray  # quicker than np.ndarray, which Python cannot cache

from octport.runtime import complex_numbers
from octport.runtime.dimensions import padded
from octport.runtime.errors import OctaveError, nonconformant
from octport.runtime.storage import type_name
from octport.runtime.values import (
    DOUBLE,
    DTYPES,
    INTEGER_CLASSES,
    Array,
    Value,
    cast,
    class_of,
    from_array,
    to_array,
    to_numeric,
)
from octport.runtime.wide_integers import WIDE_INTEGERS, unpack_scalars

Operation = Callable[[Any, Any], Any]

# The types of a real double scalar. Multiplying by ONE is the quickest way to an np.float64.
REALS = frozenset({float, int, np.float64})
ONE = np.float64(1)
FLAGS = frozenset({bool, np.bool_})
BOOL, COMPLEX = np.dtype(bool), np.dtype(complex)
# The integer types that a double holds exactly, with their limits.
SMALL_INTEGERS: dict[Any, tuple[int, int]] = {
    kind: (np.iinfo(kind).min, np.iinfo(kind).max)
    for kind in (np.int8, np.int16, np.int32, np.uint8, np.uint16, np.uint32)
}
ANSWERS = (np.False_, np.True_)
NUMBERS = REALS | {complex, np.complex128}
# Adding this is the quickest way to an np.complex128, and keeps the sign of a zero.
_COMPLEX_ZERO = np.complex128(complex(-0.0, -0.0))
NUMERIC_CLASSES = frozenset(DTYPES)

_COMPLEX_OPERATIONS: dict[Operation, Operation] = {
    operator.add: complex_numbers.add,
    operator.sub: complex_numbers.subtract,
    operator.mul: complex_numbers.multiply,
    operator.truediv: complex_numbers.divide,
}
# How Octave names an operator when the sizes of its operands do not fit.
_SIZE_ERROR_NAMES = {
    ".*": "product",
    "./": "quotient",
    ".\\": "quotient",
    "==": "mx_el_eq",
    "!=": "mx_el_ne",
    "<": "mx_el_lt",
    "<=": "mx_el_le",
    ">": "mx_el_gt",
    ">=": "mx_el_ge",
    "&": "mx_el_and",
    "|": "mx_el_or",
}


def broadcast(a: Value, b: Value, name: str) -> tuple[Array, Array]:
    """`a` and `b` as arrays of their own classes that NumPy broadcasts as Octave would.

    They may be read-only views. `name` is an operator's symbol or a function's, for the error.
    """
    left, right = to_array(a), to_array(b)
    for m, n in zip(left.shape, right.shape, strict=False):
        if m != n and m != 1 and n != 1:
            who = name if name[0].isalpha() else _SIZE_ERROR_NAMES.get(name, f"operator {name}")
            raise nonconformant(who, left.shape, right.shape)
    if left.ndim == right.ndim:
        return left, right
    return _as_deep_as(left, right), _as_deep_as(right, left)


def _as_deep_as(array: Array, other: Array) -> Array:
    # Trailing dimensions of length 1 would not survive `to_array`, so they are expanded.
    if array.ndim >= other.ndim or array.size == 1:
        return array
    return np.broadcast_to(padded(array, other.ndim), array.shape + other.shape[array.ndim :])


def result_class(a: Value, b: Value, name: str) -> str:
    """The class of arithmetic on `a` and `b`: an integer class, else single, else double."""
    first, second = class_of(a), class_of(b)
    if first not in NUMERIC_CLASSES or second not in NUMERIC_CLASSES:
        raise not_implemented(name, a, b)
    if first in INTEGER_CLASSES:
        if (second in INTEGER_CLASSES and second != first) or is_complex(b):
            raise not_implemented(name, a, b)
        return first
    if second in INTEGER_CLASSES:
        if is_complex(a):
            raise not_implemented(name, a, b)
        return second
    return "single" if "single" in (first, second) else "double"


def is_complex(value: Value) -> bool:
    return np.iscomplexobj(value) and to_array(value).dtype.kind == "c"


def not_implemented(name: str, a: Value, b: Value) -> OctaveError:
    first, second = _operand_name(a), _operand_name(b)
    if name[0].isalpha():
        return OctaveError(f"{name}: cannot combine '{first}' and '{second}' arguments")
    return OctaveError(
        f"binary operator '{name}' not implemented for '{first}' by '{second}' operations"
    )


def _operand_name(value: Value) -> str:
    # Octave gives up only after converting these to plain doubles.
    plain = class_of(value) in ("char", "logical", "double")
    return type_name(to_numeric(value).view() if plain else value)


def unary_operand(value: Value, symbol: str) -> Array:
    if class_of(value) not in NUMERIC_CLASSES:
        raise OctaveError(
            f"unary operator '{symbol}' not implemented for '{type_name(value)}' operands"
        )
    return to_array(value)


def on_doubles(operation: Operation, a: Value, b: Value) -> Value:
    """`operation` on real scalars and matrices that count as double and fit; otherwise None."""
    left, right = type(a), type(b)
    if left in REALS:
        if right in REALS:
            return operation(ONE * a, b)
    elif left is not ndarray or a.dtype is not DOUBLE or a.ndim != 2:
        a = _as_double(a)
        return None if a is None else on_doubles(operation, a, b)
    if right not in REALS and (right is not ndarray or b.dtype is not DOUBLE or b.ndim != 2):
        b = _as_double(b)
        return None if b is None else on_doubles(operation, a, b)
    try:
        result = operation(a, b)
    except ValueError:
        return None
    return result if result.size != 1 else result[0, 0]


def _as_double(value: Value) -> Value:
    kind = type(value)
    if kind in FLAGS:
        return 1.0 if value else 0.0
    if kind is ndarray:
        return value.astype(DOUBLE) if value.dtype is BOOL and value.ndim == 2 else None
    if kind is str and value.isascii() and value:
        if len(value) == 1:
            return ord(value)
        return np.frombuffer(value.encode(), np.uint8).astype(DOUBLE)[None]
    return float(value) if isinstance(value, float) else None


def saturated(number: float, kind: Any) -> Value:
    """A finite number as a scalar of one of the `SMALL_INTEGERS`."""
    lowest, highest = SMALL_INTEGERS[kind]
    whole = int(number)
    whole += int(2 * (number - whole))
    return kind(lowest if whole < lowest else highest if whole > highest else whole)


def on_complex_scalars(operation: Operation, a: Value, b: Value, symbol: str) -> Value:
    """`+`, `-`, `*` or `/` of two `NUMBERS`. Python's complex type follows C's rules."""
    x, y = complex(a) if a.imag else float(a.real), complex(b) if b.imag else float(b.real)
    if operation is operator.truediv:
        if not (1e-150 < math.hypot(y.real, y.imag) < 1e150 > math.hypot(x.real, x.imag) > 1e-150):
            return arithmetic(operation, a, b, symbol)
        x = complex(x) if b.imag else x
    return from_complex(operation(x, y))


def from_complex(number: complex) -> Value:
    """A Python number as a NumPy scalar, which is real if its imaginary part is 0."""
    return _COMPLEX_ZERO + number if number.imag else ONE * number.real


def _on_small_integers(operation: Operation, a: Value, b: Value) -> Value:
    """`operation` on scalars whose result is one of the `SMALL_INTEGERS`; otherwise None."""
    left, right = type(a), type(b)
    kind = right if left in REALS else left if right in REALS or right is left else None
    if kind not in SMALL_INTEGERS or not b:
        return None
    number = operation(ONE * float(a), float(b))
    return saturated(float(number), kind) if math.isfinite(number) else None


def arithmetic(operation: Operation, a: Value, b: Value, name: str) -> Value:
    """An elementwise `operation` on floating-point arrays, for operands of any class."""
    if type(a) is not ndarray and (result := _on_small_integers(operation, a, b)) is not None:
        return result
    is_division = operation is operator.truediv
    if is_division and _is_complex_matrix(a) and _is_complex_matrix(b) and a.shape == b.shape:
        return from_array(complex_numbers.divide(a, b))
    class_name = result_class(a, b, name)
    if class_name in WIDE_INTEGERS and (scalars := unpack_scalars(a, b)):
        wide, x, y = scalars
        return wide.to_value(wide.operations[operation](x, y))
    left, right = broadcast(a, b, name)
    with np.errstate(all="ignore"):
        if class_name in INTEGER_CLASSES:
            return from_array(_saturating(operation, left, right, class_name))
        left, right = cast(left, class_name), cast(right, class_name)
        if "c" in (left.dtype.kind, right.dtype.kind):
            operation = _COMPLEX_OPERATIONS.get(operation, operation)
        return from_array(operation(left, right))


def _is_complex_matrix(value: Value) -> bool:
    """A quick, sufficient test: without an imaginary part, an array counts as real."""
    is_matrix = type(value) is ndarray and value.dtype is COMPLEX and value.ndim == 2
    return is_matrix and value.size > 0 and value.item(-1).imag != 0


def _saturating(operation: Operation, left: Array, right: Array, class_name: str) -> Array:
    wide = WIDE_INTEGERS.get(class_name)
    x, y = cast(left, "double"), cast(right, "double")
    estimate = operation(x, y)
    result = cast(estimate, class_name)
    if wide:
        # Doubles are exact for small integers, but for the sign of a zero divisor.
        is_exact = np.maximum(np.maximum(abs(x), abs(y)), abs(estimate)) < 2.0**52
        is_inexact = ~(is_exact & (x == np.rint(x)) & (y == np.rint(y)))
        operands = np.broadcast_arrays(to_numeric(left), to_numeric(right))
        result[is_inexact] = wide.apply(operation, *(side[is_inexact] for side in operands)).ravel()
    return result


def compare(operation: Operation, a: Value, b: Value, symbol: str) -> Value:
    """A comparison of operands of any class."""
    if type(a) in SMALL_INTEGERS and (type(b) in REALS or type(b) in SMALL_INTEGERS):
        return ANSWERS[bool(operation(float(a), float(b)))]
    integers = class_of(a) in INTEGER_CLASSES and class_of(b) in INTEGER_CLASSES
    single = not integers and result_class(a, b, symbol) == "single"
    left, right = map(to_numeric, broadcast(a, b, symbol))
    if single:
        left, right = cast(left, "single"), cast(right, "single")
    kinds = left.dtype.kind + right.dtype.kind
    if "c" in kinds and symbol not in ("==", "!="):
        sizes = complex_numbers.get_magnitude(left), complex_numbers.get_magnitude(right)
        by_angle = operation(_angle(left), _angle(right))
        return from_array(np.where(sizes[0] == sizes[1], by_angle, operation(*sizes)))
    if "f" in kinds and (wide := WIDE_INTEGERS.get(result_class(a, b, symbol))):
        return from_array(wide.compare(operation, left, right))
    return from_array(operation(left, right))


def _angle(array: Array) -> Any:
    if array.dtype.kind != "c":
        return 0
    angle = np.angle(array)
    return np.where(angle == -np.pi, -angle, angle)


def truth(array: Array) -> Array:
    """Which entries are not zero. NaN is neither true nor false."""
    kind = array.dtype.kind
    if kind == "b":
        return array
    if kind in "fc" and np.isnan(array).any():
        raise OctaveError("invalid conversion from NaN to logical")
    return (array.view(np.uint8) if kind == "S" else array) != 0


def logic(operation: Operation, a: Value, b: Value, name: str) -> Value:
    """`&`, `|` or xor of operands of any class."""
    if type(a) is ndarray is type(b) and a.dtype is BOOL is b.dtype:
        if a.shape == b.shape and a.ndim == 2 and a.size != 1:
            return operation(a, b)
    elif (type(a) in FLAGS or (type(a) in REALS and a == a)) and (
        type(b) in FLAGS or (type(b) in REALS and b == b)
    ):
        return ANSWERS[operation(bool(a), bool(b))]
    result_class(a, b, name)
    return from_array(operation(*map(truth, broadcast(a, b, name))))
