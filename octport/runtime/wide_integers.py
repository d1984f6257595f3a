"""Arithmetic on int64 and uint64, whose values a double cannot hold.

Octave 7 converts a double operand before the operation where it can, so `int64(5) + NaN` is 5 and
`int64(5) - 0.5` is 4. An integer operand is a Python `int` here, and a double one a `float`.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from octport.runtime.values import DTYPES, Array, Value, class_of, from_array

_NUMPY_VALUES = (np.ndarray, np.generic)
_LIMB_BITS = 32
_FRACTION_BITS = 52


class WideInteger:
    """The saturating operations of one 64-bit class."""

    def __init__(self, class_name: str) -> None:
        self.dtype = DTYPES[class_name]
        self.lowest, self.highest = np.iinfo(self.dtype).min, np.iinfo(self.dtype).max
        self.operations: dict[Any, Callable[[Any, Any], int]] = {
            operator.add: self.add,
            operator.sub: self.subtract,
            operator.mul: self.multiply,
            operator.truediv: self.divide,
        }

    def apply(self, operation: Any, left: Array, right: Array) -> Array:
        """`operation` on each pair of elements of two arrays that broadcast."""
        return np.frompyfunc(self.operations[operation], 2, 1)(left, right).astype(self.dtype)

    def to_value(self, integer: int) -> Value:
        return from_array(np.array(integer, self.dtype, ndmin=2))

    def compare(self, operation: Any, left: Array, right: Array) -> Array:
        """A comparison of an array of this class with a floating-point one, in either order."""
        exact = operation(left.astype(object), right.astype(object))
        # Octave 7 takes an integer that rounds to a limit of its class to lie beyond that limit.
        is_left_integer = left.dtype.kind != "f"
        double = right if is_left_integer else left
        is_limit = (left == right) & (abs(double) == float(self.highest))
        excess = np.sign(double) if is_left_integer else -np.sign(double)
        return np.where(is_limit, operation(excess, 0), exact)

    def convert(self, number: float) -> int:
        """Round half away from zero and saturate. NaN is 0."""
        if not self.lowest < number < self.highest:
            return self.lowest if number <= self.lowest else self.highest if number > 0 else 0
        integer = int(number)
        return integer + int(2 * (number - integer))

    def add(self, x: float, y: float) -> int:
        return self.convert(_round_addend(x) + _round_addend(y))

    def subtract(self, x: float, y: float) -> int:
        if x != x and not self.lowest:
            x = 2**64
        return self.add(x, -y)

    def multiply(self, x: float, y: float) -> int:
        integer, factor = (y, x) if type(x) is float else (x, y)
        if not math.isfinite(factor):
            return self.convert(integer * factor)
        if factor == int(factor):
            return self.convert(int(integer) * int(factor))
        if factor == -0.5 and self.lowest:  # Octave 7 divides by a -2 that saturated as unsigned
            return self.divide(integer, self.highest)
        # The factor loses its last bit, and each limb of the product is rounded by itself.
        fraction, exponent = math.frexp(abs(factor))
        product = abs(int(integer)) * int(math.ldexp(fraction, _FRACTION_BITS))
        limbs = (
            math.ldexp((product >> shift) % 2**_LIMB_BITS, exponent - _FRACTION_BITS + shift)
            for shift in range(0, 128, _LIMB_BITS)
        )
        magnitude = sum(map(_round_addend, limbs))
        return self.convert(magnitude if (integer < 0) == (factor < 0) else -magnitude)

    def divide(self, x: float, y: float) -> int:
        if y == 0:
            return self.convert(x * math.copysign(math.inf, y if type(x) is float else 1))
        if type(x) is float:
            return self.convert(x / y)
        if type(y) is float and not (y.is_integer() and self.lowest <= y <= self.highest):
            return self.multiply(x, 1 / y)
        magnitude = (2 * abs(x) + abs(int(y))) // (2 * abs(int(y)))
        return self.convert(magnitude if (x < 0) == (y < 0) else -magnitude)


def _round_addend(number: float) -> int:
    """An addend as an integer: NaN is 0, and an infinity saturates any sum."""
    if not math.isfinite(number):
        return 0 if number != number else 2**66 if number > 0 else -(2**66)
    integer = int(number)
    return integer + int(2 * (number - integer))


WIDE_INTEGERS = {class_name: WideInteger(class_name) for class_name in ("int64", "uint64")}


def unpack_scalars(a: Value, b: Value) -> tuple[WideInteger, float, float] | None:
    """The class and the numbers of two scalars, one 64-bit and the other alike or double."""
    wide, numbers = None, []
    for operand in (a, b):
        if isinstance(operand, float | int):
            numbers.append(float(operand))
            continue
        kind = WIDE_INTEGERS.get(class_of(operand)) if isinstance(operand, _NUMPY_VALUES) else None
        if kind is None or operand.size != 1 or wide not in (None, kind):
            return None
        wide = kind
        numbers.append(operand.item())
    return (wide, numbers[0], numbers[1]) if wide else None
