"""Converting doubles to one of Octave's integer classes, which rounds and saturates."""

import numpy as np

from octport.backends.common import code as py
from octport.backends.numpy import conversions
from octport.backends.numpy.context import Context, Style
from octport.backends.numpy.templates import fill
from octport.backends.numpy.values import TypedExpression
from octport.types.value_type import ValueType


def emit_saturation(
    context: Context, value: TypedExpression, known: ValueType, dtype: str
) -> TypedExpression:
    """`value` as `dtype`. `known` bounds its elements, so that only needed steps are written."""
    limits, code = np.iinfo(dtype), py.ungroup(value.code)
    # A cast truncates, which after adding a half rounds only what is not negative.
    can_round = known.is_integer_valued or max(limits.min, known.low) >= 0
    if context.style is Style.HELPERS or known.may_be_nan or limits.bits > 32 or not can_round:
        code = py.call("octave_compat.saturate", code, conversions.emit_dtype(dtype))
        return conversions.replace(value, code, dtype=dtype)
    if not known.is_integer_valued:
        code = fill("{x} + 0.5", x=code)
    is_below, is_above = known.low < limits.min, known.high > limits.max
    if value.is_scalar and not context.is_polymorphic:
        code = py.call("max", code, py.integer(limits.min)) if is_below else code
        code = py.call("min", code, py.integer(limits.max)) if is_above else code
        code = py.call(conversions.emit_dtype(dtype), code)
        return conversions.replace(value, code, dtype=dtype)
    if is_below or is_above:
        code = fill("np.clip({x}, {low}, {high})", x=code, low=limits.min, high=limits.max)
    if context.is_polymorphic:
        code = py.call(conversions.emit_dtype(dtype), code)
    else:
        code = py.method(code, "astype", conversions.emit_dtype(dtype))
    return conversions.replace(value, code, dtype=dtype)
