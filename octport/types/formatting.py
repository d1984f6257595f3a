"""The text form of a type, for `--dump-ir` and for failed type assertions.

double[m x 1] in 0..inf     cell[1 x 2]{char[0..1 x n]}     struct{rate: double = 0.1}
"""

from math import inf

from octport.types import value_type as t
from octport.types.value_type import Extent, ValueType


def format_type(value_type: ValueType) -> str:
    if not value_type.classes:
        return "undefined" if value_type.may_be_undefined else "never"
    names = [name for name, bit in t.CLASSES.items() if value_type.classes & bit]
    text = "any" if value_type.classes == t.ANY_CLASS else "|".join(names)
    if value_type.is_a(t.NUMERIC) and value_type.complexity != t.REAL:
        text = f"complex {text}"
    if not value_type.is_scalar and value_type.as_array() != value_type.with_shape_of(value_type):
        shape = " x ".join(map(_format_extent, (value_type.rows, value_type.columns)))
        text += f"[{shape}{'' if value_type.is_2d else ' x ...'}]"
    elif not value_type.is_scalar and value_type.classes != t.ANY_CLASS:
        text += "[...]"
    if value_type.content:
        text += f"{{{format_type(value_type.content)}}}"
    if value_type.fields:
        fields = [f"{name}: {format_type(field)}" for name, field in value_type.fields]
        text += f"{{{', '.join(fields + ['...'] * value_type.has_other_fields)}}}"
    return text + _format_values(value_type) + "?" * value_type.may_be_undefined


def _format_extent(extent: Extent) -> str:
    if extent.low == extent.high:
        return f"{extent.low:g}"
    if extent.high == inf:
        return f"{extent.low:g}+" if extent.low else "n"
    return f"{extent.low:g}..{extent.high:g}"


def _format_values(value_type: ValueType) -> str:
    if value_type.text is not None:
        return f" = {value_type.text!r}"
    if not value_type.is_a(t.DOUBLE) or value_type.low > value_type.high:
        return ""
    if value_type.low == value_type.high:
        return f" = {value_type.low:g}"
    kind = " integer" * value_type.is_integer_valued
    low, high = (
        f"{bound:g}" if abs(bound) < t.MAX_LENGTH else ""
        for bound in (value_type.low, value_type.high)
    )
    return kind + (f" {low}..{high}" if low or high else "")
