"""Rules for functions that describe a value."""

from math import inf

from octport.builtins.rules.base import CallSite, Outputs, TypeRule, Use, returns, type_rule
from octport.types import value_type as t
from octport.types.value_type import Extent, ValueType

class_test = returns(t.BOOLEAN, use=Use.CLASS)
shape_test = returns(t.BOOLEAN, use=Use.SHAPE)


@type_rule(Use.SHAPE)
def array_size(site: CallSite) -> Outputs:
    """`size`."""
    if not site.arguments:
        return None
    array, *selected = site.arguments
    rows, columns = t.make_length(array.rows), t.make_length(array.columns)
    if len(selected) == 1 and selected[0].is_scalar:
        return {1: rows, 2: columns}.get(selected[0].constant or 0, t.COUNT)
    if site.nargout > 1:
        is_exact = not selected and (array.is_2d or site.nargout > 2)
        return [
            t.COUNT if selected else rows,
            columns if is_exact else t.COUNT,
            *[t.COUNT] * site.nargout,
        ]
    if selected or not array.is_2d:
        return t.COUNT.with_shape(t.ONE, t.ANY_EXTENT if selected else Extent(2, inf))
    elements = t.make_integers(min(rows.low, columns.low), max(rows.high, columns.high))
    return elements.with_shape(t.ONE, t.make_extent(2))._replace(items=(rows, columns))


def measurement(axis: int | None) -> TypeRule:
    """The length along `axis`, or with None the number of elements."""

    def infer(site: CallSite) -> ValueType:
        if len(site.arguments) != 1:
            return t.COUNT
        array = site.arguments[0]
        if axis is None:
            return t.make_length(array.numel)
        return t.make_length(array.columns if axis else array.rows)

    return TypeRule(infer, Use.SHAPE)


@type_rule(Use.SHAPE)
def longest_dimension(site: CallSite) -> Outputs:
    if len(site.arguments) != 1:
        return None
    array = site.arguments[0]
    if array.is_vector:
        return t.make_length(array.numel)
    low = 0 if array.may_be_empty else max(array.rows.low, array.columns.low)
    return t.make_length(
        Extent(low, max(array.rows.high, array.columns.high) if array.is_2d else inf)
    )


@type_rule(Use.CLASS)
def text_comparison(site: CallSite) -> Outputs:
    may_be_many = any(argument.classes & t.CELL for argument in site.arguments[:2])
    return t.LOGICALS if may_be_many else t.BOOLEAN


def _infer_name_test(site: CallSite) -> Outputs:
    """The second argument is a name, or a cell array of names."""
    may_be_many = any(name.classes & t.CELL for name in site.arguments[1:])
    return t.LOGICALS if may_be_many else t.BOOLEAN


field_test = TypeRule(_infer_name_test)
class_name_test = TypeRule(_infer_name_test, Use.CLASS)
