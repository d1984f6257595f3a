"""Rules for functions of each element."""

from collections.abc import Callable
from math import inf

from octport.builtins.rules.base import CallSite, Outputs, TypeRule, Use, type_rule
from octport.types import arithmetic
from octport.types import value_type as t
from octport.types.arithmetic import Interval
from octport.types.lattice import join
from octport.types.value_type import ValueType

_ALL_REALS = (-inf, inf)


def _get_operand(site: CallSite) -> ValueType | None:
    return site.get_numeric_argument() if len(site.arguments) == 1 >= site.nargout else None


def _map_bounds(
    function: Callable[[float], float], operand: ValueType, limits: Interval
) -> Interval:
    def map_bound(bound: float, default: float) -> float:
        try:
            return float(function(bound))
        except ValueError, OverflowError:
            return default

    return map_bound(operand.low, limits[0]), map_bound(operand.high, limits[1])


def real_function(
    values: Interval = _ALL_REALS,
    domain: Interval = _ALL_REALS,
    increasing: Callable[[float], float] | None = None,
    keeps_storage: bool = False,
) -> TypeRule:
    """A function that is complex outside `domain`. `increasing` computes it, if it is monotonic."""

    def infer(site: CallSite) -> Outputs:
        if (operand := _get_operand(site)) is None:
            return None
        classes = arithmetic.promote_classes(operand)
        classes |= t.DOUBLE if classes & t.INTEGER else 0
        is_real = operand.complexity == t.REAL
        if not is_real or operand.low < domain[0] or operand.high > domain[1]:
            is_outside = operand.high < domain[0] or operand.low > domain[1]
            is_likely = is_outside or (is_real and not operand.is_scalar)
            complexity = t.COMPLEX if is_likely else max(operand.complexity, t.RARELY_COMPLEX)
            elements = t.make_elements(classes, complexity)
        elif classes != t.DOUBLE:
            elements = t.make_elements(classes)
        elif increasing:
            low, high = arithmetic.add_rounding_margin(*_map_bounds(increasing, operand, values))
            elements = t.make_doubles(low, high, may_be_nan=operand.may_be_nan)
        else:
            elements = t.make_doubles(*values)
        result = elements.with_shape_of(operand)
        return site.inherit_storage(result) if keeps_storage else result

    return TypeRule(infer, Use.NUMBERS)


def rounding(function: Callable[[float], float], values: Interval = _ALL_REALS) -> TypeRule:
    def infer(site: CallSite) -> Outputs:
        if (operand := _get_operand(site)) is None:
            return None
        elements = arithmetic.promote_elements(operand)
        if elements.is_real:
            low, high = _map_bounds(function, operand, values)
            low = arithmetic.allow_negative_zero(low, operand)
            elements = t.make_doubles(low, high, True, operand.may_be_nan)
            elements = elements._replace(upper_symbol=operand.upper_symbol)
        return elements.with_shape_of(operand)

    return TypeRule(infer, Use.NUMBERS)


@type_rule(Use.NUMBERS)
def absolute_value(site: CallSite) -> Outputs:
    if (operand := _get_operand(site)) is None:
        return None
    elements = t.make_elements(arithmetic.promote_classes(operand))._replace(low=0)
    if elements.classes == t.DOUBLE and operand.complexity == t.REAL:
        low = max(operand.low, -operand.high, 0)
        elements = t.make_doubles(
            low, operand.magnitude, operand.is_integer_valued, operand.may_be_nan
        )
    return site.inherit_storage(elements.with_shape_of(operand))


@type_rule()
def element_test(site: CallSite) -> Outputs:
    return t.LOGICALS.with_shape_of(site.arguments[0]) if site.arguments else None


def complex_part(is_real: bool) -> TypeRule:
    def infer(site: CallSite) -> Outputs:
        if (operand := _get_operand(site)) is None:
            return None
        classes = arithmetic.promote_classes(operand)
        classes |= t.DOUBLE if classes & t.INTEGER else 0
        elements = t.make_elements(classes, t.REAL if is_real else operand.complexity)
        return site.inherit_storage(elements.with_shape_of(operand))

    return TypeRule(infer, Use.COMPLEX_NUMBERS)


def conversion(class_name: str) -> TypeRule:
    classes = t.CLASSES[class_name]

    def infer(site: CallSite) -> Outputs:
        if len(site.arguments) != 1:
            return None
        operand = site.arguments[0]
        if classes == t.DOUBLE and operand.is_a(t.NUMERIC & ~t.SINGLE):
            return site.inherit_storage(operand.with_shape_of(operand)._replace(classes=t.DOUBLE))
        complexity = operand.complexity if operand.is_a(t.NUMERIC) else t.RARELY_COMPLEX
        return site.inherit_storage(t.make_elements(classes, complexity).with_shape_of(operand))

    return TypeRule(infer)


@type_rule(Use.NUMBERS)
def remainder(site: CallSite) -> Outputs:
    if not site.has_arguments(t.NUMERIC, 2):
        return None
    dividend, divisor = site.arguments
    elements = t.make_elements(arithmetic.promote_classes(dividend, divisor))
    if elements.classes == t.DOUBLE:
        is_integer_valued = dividend.is_integer_valued and divisor.is_integer_valued
        is_positive = divisor.low > 0 and (site.name == "mod" or dividend.low >= 0)
        low, high = (0, divisor.high - is_integer_valued) if is_positive else _ALL_REALS
        high = high if dividend.magnitude <= t.FLINTMAX else inf  # the quotient is then rounded
        may_be_nan = not is_positive or any(
            operand.may_be_nan or operand.magnitude == inf for operand in site.arguments
        )
        elements = t.make_doubles(low, high, is_integer_valued, may_be_nan)
    return arithmetic.broadcast(elements, dividend, divisor)


def infer_pairwise_extreme(name: str, left: ValueType, right: ValueType) -> ValueType:
    """`max(left, right)` or `min(left, right)`."""
    if not (left.is_real and right.is_real) or t.DOUBLE not in (left.classes, right.classes):
        elements = arithmetic.promote_elements(left, right)
        elements = (
            join(elements, t.LOGICALS) if left.classes & right.classes & t.LOGICAL else elements
        )
        return arithmetic.broadcast(elements, left, right)
    # A NaN gives way to the other side, so only a side without NaN bounds the result.
    bounding = [side for side in (left, right) if not side.may_be_nan] or [join(left, right)]
    low = max(side.low for side in bounding) if name == "max" else min(left.low, right.low)
    high = min(side.high for side in bounding) if name == "min" else max(left.high, right.high)
    is_integer_valued = left.is_integer_valued and right.is_integer_valued
    elements = t.make_doubles(low, high, is_integer_valued, left.may_be_nan and right.may_be_nan)
    if name == "min":
        symbols = (side.symbol or side.upper_symbol for side in (right, left))
        elements = elements._replace(upper_symbol=next(filter(None, symbols), None))
    return arithmetic.broadcast(elements, left, right)


@type_rule()
def named_conversion(site: CallSite) -> Outputs:
    """`cast`."""
    if len(site.arguments) != 2 or not t.CLASSES.get(site.arguments[1].text or "", 0) & t.NUMERIC:
        return None
    return conversion(str(site.arguments[1].text)).infer(
        site._replace(arguments=site.arguments[:1])
    )


@type_rule(Use.NUMBERS)
def complex_from_parts(site: CallSite) -> Outputs:
    if not site.has_arguments(t.DOUBLE_OR_LOGICAL, 1, 2):
        return None
    result = arithmetic.broadcast(t.COMPLEX_NUMBER, site.arguments[0], site.arguments[-1])
    imaginary = site.arguments[1] if len(site.arguments) == 2 else None
    if result.is_scalar and (imaginary is None or imaginary.low <= 0 <= imaginary.high):
        return None  # only an array can be marked as complex without an imaginary part
    return site.mark_compact(result)  # its storage says that it is complex


@type_rule(element_test.use)
def primality_test(site: CallSite) -> Outputs:
    """`isprime` returns an empty argument unchanged."""
    return None if any(x.may_be_empty for x in site.arguments) else element_test.infer(site)


def mapped_to(elements: ValueType, operand_count: int = 1) -> TypeRule:
    """Real doubles, which are broadcast if there are two, give `elements`."""

    def infer(site: CallSite) -> Outputs:
        operands = site.arguments
        if not site.has_arguments(t.DOUBLE, operand_count) or not all(x.is_real for x in operands):
            return None
        return arithmetic.broadcast(elements, operands[0], operands[-1])

    return TypeRule(infer, Use.NUMBERS)
