"""Comparisons, the logical operators and equality of whole values."""

import operator
from functools import reduce
from typing import Any

import numpy as np
from numpy import ndarray

from octport.builtins.core.conversions import logical
from octport.builtins.effects import ALLOCATES
from octport.builtins.patterns import Pattern, map_elements
from octport.builtins.registry import builtin
from octport.builtins.rules.base import returns
from octport.builtins.rules.operators import binary_logic, comparison, negation
from octport.runtime.calls import handle_text
from octport.runtime.errors import OctaveError
from octport.runtime.operators import (
    ANSWERS,
    BOOL,
    FLAGS,
    NUMERIC_CLASSES,
    REALS,
    compare,
    logic,
    on_doubles,
    truth,
    unary_operand,
)
from octport.runtime.values import Object, Value, class_of, from_array, shape_of, to_array
from octport.types import value_type as t


def _relation(operation: Any, a: Value, b: Value, symbol: str) -> Value:
    if type(a) is str is type(b) and len(a) == len(b) == 1 and a.isascii() and b.isascii():
        return ANSWERS[operation(a, b)]
    result = on_doubles(operation, a, b)
    if result is not None:
        return result
    if symbol in ("==", "!=") and class_of(a) == class_of(b) == "function_handle":
        return np.bool_(operation(_equal(a, b, False), True))
    return compare(operation, a, b, symbol)


@builtin(type_rule=comparison, effects=ALLOCATES)
def eq(a: Value, b: Value) -> Value:
    """The comparison `a == b`."""
    return _relation(operator.eq, a, b, "==")


@builtin(type_rule=comparison, effects=ALLOCATES)
def ne(a: Value, b: Value) -> Value:
    """The comparison `a != b`."""
    return _relation(operator.ne, a, b, "!=")


@builtin(type_rule=comparison, effects=ALLOCATES)
def lt(a: Value, b: Value) -> Value:
    """The comparison `a < b`."""
    return _relation(operator.lt, a, b, "<")


@builtin(type_rule=comparison, effects=ALLOCATES)
def le(a: Value, b: Value) -> Value:
    """The comparison `a <= b`."""
    return _relation(operator.le, a, b, "<=")


@builtin(type_rule=comparison, effects=ALLOCATES)
def gt(a: Value, b: Value) -> Value:
    """The comparison `a > b`."""
    return _relation(operator.gt, a, b, ">")


@builtin(type_rule=comparison, effects=ALLOCATES)
def ge(a: Value, b: Value) -> Value:
    """The comparison `a >= b`."""
    return _relation(operator.ge, a, b, ">=")


@builtin(type_rule=negation, effects=ALLOCATES)
def not_(a: Value) -> Value:
    """The logical negation `!a`."""
    if type(a) in FLAGS or (type(a) in REALS and a == a):
        return ANSWERS[not a]
    if type(a) is ndarray and a.dtype is BOOL and a.ndim == 2 and a.size != 1:
        return ~a
    return from_array(~truth(unary_operand(a, "!")))


@builtin(type_rule=binary_logic, effects=ALLOCATES)
def and_(a: Value, b: Value, *more: Value) -> Value:
    """The elementwise `a & b`."""
    result = logic(operator.and_, a, b, "&")
    return reduce(and_, more, result) if more else result


@builtin(type_rule=binary_logic, effects=ALLOCATES)
def or_(a: Value, b: Value, *more: Value) -> Value:
    """The elementwise `a | b`."""
    result = logic(operator.or_, a, b, "|")
    return reduce(or_, more, result) if more else result


@builtin(
    type_rule=binary_logic,
    effects=ALLOCATES,
    numpy=map_elements("np.logical_xor({x}, {y})", "bool", "stored"),
)
def xor(a: Value, b: Value, *more: Value) -> Value:
    """Whether exactly one of two values is true, elementwise."""
    flags = logical(a), logical(b)
    try:
        result = logic(operator.xor, *flags, "xor")
    except OctaveError:
        raise OctaveError("xor: X and Y must be of compatible size or scalars") from None
    return reduce(xor, more, result) if more else result


@builtin(
    type_rule=returns(t.BOOLEAN),
    effects=ALLOCATES,
    numpy=[
        Pattern("x: text, y: text", "{x} == {y}", "scalar bool"),
        Pattern("x: scalar stored, y: scalar stored", "{x} == {y}", "scalar bool"),
        Pattern("x: row stored, y: row stored", "np.array_equal({x}, {y})", "scalar bool"),
        Pattern("x: column stored, y: column stored", "np.array_equal({x}, {y})", "scalar bool"),
        Pattern("x: 2d stored, y: 2d stored", "np.array_equal({x}, {y})", "scalar bool"),
        Pattern("x: nd stored, y: nd stored", "np.array_equal({x}, {y})", "scalar bool"),
    ],
)
def isequal(a: Value, b: Value, *more: Value) -> Value:
    """Whether all the arguments have the same size and entries."""
    return np.bool_(_equal(a, b, False) and all(_equal(a, other, False) for other in more))


@builtin(
    "isequalwithequalnans",
    type_rule=returns(t.BOOLEAN),
    effects=ALLOCATES,
    numpy=[Pattern("x: 2d, y: 2d", "np.array_equal({x}, {y}, equal_nan=True)", "scalar bool")],
)
def isequaln(a: Value, b: Value, *more: Value) -> Value:
    """Like `isequal`, with NaN equal to NaN."""
    return np.bool_(all(_equal(a, other, True) for other in (b, *more)))


def _equal(a: Value, b: Value, nans_match: bool) -> bool:
    if type(a) is str is type(b):
        return a == b
    if shape_of(a) != shape_of(b):
        return False
    if not nans_match and (same := on_doubles(operator.eq, a, b)) is not None:
        return np.count_nonzero(same) == same.size
    first, second = class_of(a), class_of(b)
    if first in NUMERIC_CLASSES and second in NUMERIC_CLASSES:
        x, y = to_array(a), to_array(b)
        if "c" in x.dtype.kind + y.dtype.kind and not {first, second} <= {"double", "single"}:
            return False
        same = compare(operator.eq, x, y, "==")
        return bool(np.all(same | ((x != x) & (y != y)) if nans_match else same))
    if first != second:
        return False
    if first == "cell":
        pairs = zip(to_array(a).flat, to_array(b).flat, strict=True)
        return all(_equal(p, q, nans_match) for p, q in pairs)
    if first == "struct":
        x, y = to_array(a), to_array(b)
        names = x.dtype.names or ()
        same_fields = set(names) == set(y.dtype.names or ())
        return same_fields and all(_equal(x[name], y[name], nans_match) for name in names)
    if first == "function_handle":
        return a is b or handle_text(a) == handle_text(b)
    if isinstance(a, Object) and first == "containers.Map":
        return all(_equal(a.get_field(n), b.get_field(n), nans_match) for n in ("keys", "values"))
    return a is b
