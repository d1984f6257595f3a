"""Result types of operators: class promotion, broadcasting and interval arithmetic.

Operators are named by their builtin functions: `plus`, `times`, `mtimes` and so on.
"""

from collections.abc import Callable
from math import inf, isnan, ulp

from octport.types import value_type as t
from octport.types.lattice import join, join_all, join_extents
from octport.types.symbols import shift_symbol
from octport.types.value_type import Extent, ValueType

type Interval = tuple[float, float]

_ROUNDING_MARGIN = 1e-12  # libraries disagree on the last bits of `pow` and `exp`


def promote_classes(*operands: ValueType) -> int:
    """The classes that arithmetic on `operands` may give. Cells and structs raise."""
    present = [operand.classes for operand in operands]
    if any(classes & t.OBJECT for classes in present):
        return t.ANY_CLASS
    result = t.DOUBLE if all(classes & t.DOUBLE_LIKE for classes in present) else 0
    allows_single = all(classes & (t.DOUBLE_LIKE | t.SINGLE) for classes in present)
    for classes in present:
        result |= classes & (t.INTEGER | t.SINGLE if allows_single else t.INTEGER)
    return result or t.ANY_CLASS


def promote_elements(*operands: ValueType) -> ValueType:
    """Any elements that arithmetic on `operands` may give."""
    complexity = max(operand.complexity for operand in operands)
    return t.make_elements(promote_classes(*operands), complexity)


def broadcast(elements: ValueType, left: ValueType, right: ValueType) -> ValueType:
    if left.is_scalar or right.is_scalar:
        return elements.with_shape_of(right if left.is_scalar else left)
    rows = _broadcast_extents(left.rows, right.rows)
    columns = _broadcast_extents(left.columns, right.columns)
    return elements.with_shape(rows, columns, left.is_2d and right.is_2d)


def _broadcast_extents(left: Extent, right: Extent) -> Extent:
    if right.equals(1) or not left.allows(1):
        return left
    if left.equals(1) or not right.allows(1):
        return right
    return join_extents(left, right)._replace(symbol=left.symbol or right.symbol)


def infer_elementwise(name: str, left: ValueType, right: ValueType) -> ValueType:
    """The type of `plus`, `minus`, `times`, `rdivide` or `power`."""
    elements = _infer_elements(name, left, right)
    if elements.classes & t.OBJECT:
        return t.UNKNOWN
    result = broadcast(elements, left, right)
    if name in ("plus", "minus") and left.symbol and left.is_scalar and right.constant is not None:
        offset = right.constant if name == "plus" else -right.constant
        return result._replace(symbol=shift_symbol(left.symbol, offset))
    return result


def _infer_elements(name: str, left: ValueType, right: ValueType) -> ValueType:
    complexity = max(left.complexity, right.complexity)
    if name == "power" and not (left.low >= 0 or _is_integer_exponent(right)):
        is_likely = (left.high < 0 or not left.is_scalar) and not right.is_integer_valued
        complexity = max(complexity, t.COMPLEX if is_likely else t.RARELY_COMPLEX)
    classes = promote_classes(left, right)
    if classes != t.DOUBLE or complexity != t.REAL:
        return t.make_elements(classes, complexity)
    low, high = _BOUNDS[name](left, right)
    if name in ("times", "rdivide") or (name == "power" and (right.constant or 1) % 2):
        low = allow_negative_zero(low, left, right)
    is_integer_valued = left.is_integer_valued and right.is_integer_valued
    if name == "rdivide":
        is_integer_valued = low == high and abs(low) < inf and low == int(low)
    elif name == "power":
        is_integer_valued = is_integer_valued and right.low >= 0
    may_be_nan = left.may_be_nan or right.may_be_nan or _may_create_nan(name, left, right)
    result = t.make_doubles(low, high, is_integer_valued, may_be_nan)
    if name in ("plus", "minus") and right.constant is not None:
        offset = right.constant if name == "plus" else -right.constant
        return result._replace(upper_symbol=shift_symbol(left.upper_symbol, offset))
    if name == "plus" and left.constant is not None:
        return result._replace(upper_symbol=shift_symbol(right.upper_symbol, left.constant))
    if name == "minus" and right.low >= 0:
        return result._replace(upper_symbol=left.upper_symbol or left.symbol)
    return result


def _is_integer_exponent(exponent: ValueType) -> bool:
    """Whether a negative base gives a real power, which it does not for NaN or Inf."""
    return exponent.is_integer_valued and not exponent.may_be_nan and exponent.magnitude < inf


def _may_create_nan(name: str, left: ValueType, right: ValueType) -> bool:
    if name == "times":
        return any(
            may_be_zero(first) and second.magnitude == inf
            for first, second in ((left, right), (right, left))
        )
    if name == "rdivide":
        are_infinite = left.magnitude == right.magnitude == inf
        return are_infinite or (may_be_zero(left) and may_be_zero(right))
    low, high = (right.low, right.high) if name == "plus" else (-right.high, -right.low)
    if name == "power":
        return left.low < 0 and right.magnitude == inf
    return (left.high == inf and low == -inf) or (left.low == -inf and high == inf)


def allow_negative_zero(low: float, *operands: ValueType) -> float:
    """A lower bound of 0 excludes -0, whose reciprocal is negative."""
    return -ulp(0) if low == 0 and any(operand.low < 0 for operand in operands) else low


def may_be_zero(value_type: ValueType) -> bool:
    return value_type.low <= 0 <= value_type.high


def _make_hull(*corners: float) -> Interval:
    return (-inf, inf) if any(map(isnan, corners)) else (min(corners), max(corners))


def _bound_product(left: ValueType, right: ValueType) -> Interval:
    corners = ((x, y) for x in (left.low, left.high) for y in (right.low, right.high))
    return _make_hull(*(x and y and x * y for x, y in corners))


def _bound_quotient(left: ValueType, right: ValueType) -> Interval:
    if 0 < right.low <= right.high or right.low <= right.high < 0:
        corners = [x / y for x in (left.low, left.high) for y in (right.low, right.high)]
        if not any(map(isnan, corners)):
            return min(corners), max(corners)
    return (0, inf) if left.low >= 0 and right.low >= 0 else (-inf, inf)


def _bound_power(base: ValueType, exponent: ValueType) -> Interval:
    if base.low > 0 or (base.low == 0 and exponent.low > 0):
        corners = ((x, y) for x in (base.low, base.high) for y in (exponent.low, exponent.high))
        low, high = _make_hull(*(raise_magnitude(x, y) for x, y in corners))
    elif exponent.constant is not None and exponent.constant >= 0:
        high = raise_magnitude(base.magnitude, exponent.constant)
        low = -high if exponent.constant % 2 else 0
    elif base.low == base.high == -1:
        return (-1, 1)
    else:
        return (0, inf) if base.low >= 0 else (-inf, inf)
    is_exact = base.is_integer_valued and exponent.is_integer_valued and exponent.low >= 0
    return (low, high) if is_exact and high <= t.FLINTMAX else add_rounding_margin(low, high)


def add_rounding_margin(low: float, high: float) -> Interval:
    shrunk, grown = 1 - _ROUNDING_MARGIN, 1 + _ROUNDING_MARGIN
    return low * (shrunk if low > 0 else grown), high * (grown if high > 0 else shrunk)


def raise_magnitude(base: float, exponent: float) -> float:
    try:
        return float(abs(base) ** float(exponent))
    except OverflowError, ZeroDivisionError:
        return inf


_BOUNDS: dict[str, Callable[[ValueType, ValueType], Interval]] = {
    "plus": lambda left, right: _make_hull(left.low + right.low, left.high + right.high),
    "minus": lambda left, right: _make_hull(left.low - right.high, left.high - right.low),
    "times": _bound_product,
    "rdivide": _bound_quotient,
    "power": _bound_power,
}


def infer_comparison(name: str, left: ValueType, right: ValueType) -> ValueType:
    """The type of `eq`, `ne`, `lt`, `le`, `gt` or `ge`, which is constant where bounds decide."""
    if not (left.is_a(t.NUMERIC) and right.is_a(t.NUMERIC)):
        return t.LOGICALS
    result = broadcast(t.LOGICALS, left, right)
    if not all(side.is_real_scalar and not side.may_be_nan for side in (left, right)):
        return result
    outcomes = {
        "lt": left.low < right.high,
        "eq": left.low <= right.high and right.low <= left.high,
        "gt": left.high > right.low,
    }
    accepted = {"le": ("lt", "eq"), "ge": ("gt", "eq"), "ne": ("lt", "gt")}.get(name, (name,))
    truths = [outcome in accepted for outcome, is_possible in outcomes.items() if is_possible]
    return result._replace(low=int(all(truths)), high=int(any(truths))) if truths else result


def get_elementwise_form(name: str, left: ValueType, right: ValueType) -> str | None:
    """The elementwise operator that `name` amounts to on these operands, if there is one."""
    match name:
        case "mtimes":
            return "times" if left.is_scalar or right.is_scalar else None
        case "mrdivide":
            return "rdivide" if right.is_scalar else None
        case "mpower":
            return "power" if left.is_scalar and right.is_scalar else None
    return name if name in _BOUNDS else None


def infer_matrix_product(left: ValueType, right: ValueType) -> ValueType:
    """The type of `left * right` where neither operand scales the other."""
    elements = promote_elements(left, right)
    if elements.is_real:
        elements = elements._replace(
            low=0 if left.low >= 0 and right.low >= 0 else -inf,
            is_integer_valued=left.is_integer_valued and right.is_integer_valued,
        )
    return elements.with_shape(left.rows, right.columns)


def infer_operator(name: str, left: ValueType, right: ValueType) -> ValueType:
    """The type of any arithmetic operator."""
    if name == "ldivide" or (name == "mldivide" and left.is_scalar):
        return infer_elementwise("rdivide", right, left)
    if elementwise := get_elementwise_form(name, left, right):
        return infer_elementwise(elementwise, left, right)
    elements = promote_elements(left, right)
    if elements.classes & t.OBJECT:
        return t.UNKNOWN
    if name == "mpower":
        if not (right.is_scalar and _is_integer_exponent(right)):
            elements = elements._replace(complexity=max(elements.complexity, t.RARELY_COMPLEX))
        if not right.is_scalar:
            return elements.as_matrix()
        result = elements.with_shape_of(left)
        return join(result, result.with_shape_of(t.EMPTY)) if left.may_be_empty else result
    if name == "mtimes":
        elements = infer_matrix_product(left, right)
    rows = left.columns if name == "mldivide" else left.rows
    columns = right.rows if name == "mrdivide" else right.columns
    is_2d = left.is_2d and right.is_2d  # Octave folds further dimensions into the columns
    shapes = [elements.with_shape(rows, columns) if is_2d else elements.as_matrix()]
    if left.may_be_scalar and name != "mrdivide":
        shapes.append(elements.with_shape_of(right))
    if right.may_be_scalar and name != "mldivide":
        shapes.append(elements.with_shape_of(left))
    return join_all(shapes)
