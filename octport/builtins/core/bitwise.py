"""Bit operations and integer division."""

import operator

import numpy as np

from octport.builtins.effects import PURE
from octport.builtins.patterns import Pattern, map_elements
from octport.builtins.registry import builtin
from octport.builtins.rules.base import dynamic
from octport.builtins.rules.elementwise import mapped_to
from octport.runtime.argument_kinds import (
    EMPTY,
    FLOAT64,
    OTHER_EMPTY,
    TEXT,
    decline_arguments,
    reject_arguments,
)
from octport.runtime.errors import OctaveError
from octport.runtime.numeric import refuse_if
from octport.runtime.operators import REALS, Operation, arithmetic, broadcast, compare, result_class
from octport.runtime.values import (
    DOUBLE,
    DTYPES,
    INTEGER_CLASSES,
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

_FLOAT_BITS = {"double": 53, "single": 24}


def _width(class_name: str, who: str) -> int:
    """How many bits of a class hold an integer."""
    if class_name in INTEGER_CLASSES:
        return 8 * DTYPES[class_name].itemsize
    if class_name not in _FLOAT_BITS:
        raise OctaveError(f"{who}: invalid class {class_name}")
    return _FLOAT_BITS[class_name]


def _check_sizes(a: Value, b: Value, who: str) -> None:
    if len({shape_of(a), shape_of(b)} - {(1, 1)}) > 1:
        raise OctaveError(f"{who}: size of X and Y must match, or one operand must be a scalar")


def _as_class(bits: Array, class_name: str) -> Value:
    return from_array(bits.astype(DTYPES[class_name]))


def _bitwise(operation: Operation, a: Value, b: Value, who: str) -> Value:
    plain = type(a) in REALS and type(b) in REALS and 0 <= a < 2**53 and 0 <= b < 2**53
    if plain and a % 1 == 0 == b % 1:
        return np.float64(operation(int(a), int(b)))
    classes = {class_of(a), class_of(b)}
    if "char" in classes or not classes <= DTYPES.keys():
        raise OctaveError(f"{who}: invalid operand type")
    if len(classes.intersection(INTEGER_CLASSES)) > 1:
        raise OctaveError(f"{who}: must have matching operand types")
    _check_sizes(a, b, who)
    class_name = "logical" if classes == {"logical"} else result_class(a, b, who)
    working = "uint64" if class_name in _FLOAT_BITS else class_name
    return _as_class(operation(*(cast(x, working) for x in broadcast(a, b, who))), class_name)


@builtin(
    type_rule=mapped_to(t.make_doubles(is_integer_valued=True), 2),
    effects=PURE,
    numpy=[
        Pattern(
            "x: array logical, y: array logical",
            "{x} & {y}",
            "bool",
            "logical",
            example="[true false], true",
        ),
        *map_elements("{x} & {y}", "int", "as_int"),
    ],
)
def bitand(a: Value, b: Value) -> Value:
    """The bitwise AND of non-negative integers."""
    return _bitwise(operator.and_, a, b, "bitand")


@builtin(
    type_rule=mapped_to(t.make_doubles(is_integer_valued=True), 2),
    effects=PURE,
    numpy=[
        Pattern(
            "x: array logical, y: array logical",
            "{x} | {y}",
            "bool",
            "logical",
            example="[true false], true",
        ),
        *map_elements("{x} | {y}", "int", "as_int"),
    ],
)
def bitor(a: Value, b: Value) -> Value:
    """The bitwise OR of non-negative integers."""
    return _bitwise(operator.or_, a, b, "bitor")


@builtin(
    type_rule=mapped_to(t.make_doubles(is_integer_valued=True), 2),
    effects=PURE,
    numpy=[
        Pattern(
            "x: array logical, y: array logical",
            "{x} ^ {y}",
            "bool",
            "logical",
            example="[true false], true",
        ),
        *map_elements("{x} ^ {y}", "int", "as_int"),
    ],
)
def bitxor(a: Value, b: Value) -> Value:
    """The bitwise exclusive OR of non-negative integers."""
    return _bitwise(operator.xor, a, b, "bitxor")


@builtin(
    type_rule=mapped_to(t.make_doubles(is_integer_valued=True), 2),
    effects=PURE,
    numpy=[Pattern("x: array as_int, n: scalar", "np.floor({x} * 2.0**{n})", example="[5 12], -2")],
)
def bitshift(value: Value, places: Value, kept_bits: Value = 64) -> Value:
    """Shift bits to the left, or to the right for a negative count."""
    reject_arguments("bitshift", EMPTY | TEXT, places)
    class_name = class_of(value)
    width = _width(class_name, "bitshift")
    kept = min(to_int(kept_bits, "bitshift"), width)
    _check_sizes(value, places, "bitshift")
    numbers, counts = broadcast(value, to_numeric(places), "bitshift")
    refuse_if(np.iscomplexobj(numbers) or np.iscomplexobj(counts), "bitshift of complex numbers")
    counts = cast(np.trunc(counts), "int8").astype(int)
    left, right = counts.clip(0).astype(np.uint8), (-counts).clip(0).astype(np.uint8)
    if class_name in _FLOAT_BITS:
        sizes = cast(np.trunc(abs(numbers)), "uint64")
        shifted = (sizes << left >> right) & np.uint64(2 ** max(kept, 0) - 1)
        return _as_class(np.where(numbers < 0, -shifted.astype(DOUBLE), shifted), class_name)
    shifted = numbers << left.astype(numbers.dtype) >> right.clip(0, 127).astype(numbers.dtype)
    mask = np.array(2 ** max(kept, 0) - 1, np.uint64).astype(numbers.dtype)
    return _as_class(shifted & mask, class_name)


@builtin(type_rule=dynamic, effects=PURE)
def bitcmp(value: Value) -> Value:
    """The bitwise complement."""
    class_name = class_of(value)
    width = _width(class_name, "bitcmp")
    if class_name in _FLOAT_BITS:
        return bitxor(value, 2**width - 1)
    return _as_class(~to_array(value), class_name)


def _bits_and_masks(value: Value, position: Value, who: str) -> tuple[Array, Array]:
    class_name = class_of(value)
    width = _width(class_name, who)
    _check_sizes(value, position, who)
    numbers, positions = broadcast(value, to_numeric(position), who)
    if ((positions < 1) | (positions > width)).any():
        raise OctaveError(f"{who}: N must be in the range [1,{width}]")
    bits = cast(numbers, "uint64") if class_name in _FLOAT_BITS else numbers
    return bits, np.ones(1, bits.dtype) << (positions - 1).astype(bits.dtype)


@builtin(
    type_rule=dynamic,
    effects=PURE,
    numpy=map_elements("{x} >> ({y} - 1) & 1 == 1", "bool", "as_int"),
)
def bitget(value: Value, position: Value) -> Value:
    """Whether a bit is set, counting from 1 at the lowest."""
    reject_arguments("bitget", EMPTY, position)
    bits, masks = _bits_and_masks(value, position, "bitget")
    return from_array(bits & masks != 0)


@builtin(
    type_rule=dynamic,
    effects=PURE,
    numpy=[
        Pattern("x: array as_int, n: array as_int", "{x} | 1 << {n} - 1", "int"),
        Pattern(
            "x: array as_int, n: array as_int, v: array as_int",
            "{x} & ~(1 << {n} - 1) | {v} << {n} - 1",
            "int",
            example="[8 9], 1, [1 0]",
        ),
    ],
)
def bitset(value: Value, position: Value, state: Value = True) -> Value:
    """Set a bit, or clear it if `state` is 0."""
    decline_arguments("bitset", OTHER_EMPTY | EMPTY & ~FLOAT64, value)
    decline_arguments("bitset", OTHER_EMPTY, position)
    bits, masks = _bits_and_masks(value, position, "bitset")
    if (to_array(value) < 0).any():
        raise OctaveError("bitset: A must be >= 0")
    _check_sizes(bits & masks, state, "bitset")
    return _as_class(np.where(to_numeric(state) != 0, bits | masks, bits & ~masks), class_of(value))


@builtin(type_rule=dynamic, effects=PURE)
def idivide(a: Value, b: Value, rounding: Value = "fix") -> Value:
    """Integer division, rounded by "fix", "floor", "ceil" or "round"."""
    if class_of(a) not in INTEGER_CLASSES and class_of(b) not in INTEGER_CLASSES:
        raise OctaveError("idivide: at least one input (X or Y) must be an integer type")
    rule = to_text(rounding, "idivide").lower()
    if rule not in ("fix", "floor", "ceil", "round"):
        raise OctaveError(f'idivide: unrecognized rounding type "{rule}"')
    quotient = arithmetic(operator.truediv, a, b, "./")
    if rule == "round":
        return quotient
    product = arithmetic(operator.mul, quotient, b, ".*")
    is_above, is_below = (
        to_array(compare(relation, product, a, "<")) for relation in (operator.gt, operator.lt)
    )
    sign = np.where(cast(to_array(b), "double") > 0, 1, -1)
    # Octave 7's "fix" leaves a remainder that is never negative.
    rounds_down = {"fix": sign > 0, "floor": True, "ceil": False}[rule]
    excess = (1.0 * is_above - is_below) * sign
    correction = np.where(rounds_down, excess.clip(0, 1), excess.clip(-1, 0))
    return arithmetic(operator.sub, quotient, from_array(correction), "-")
