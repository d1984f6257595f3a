"""Whether a call may meet a case in which the plain NumPy function differs from Octave's."""

from collections.abc import Callable
from math import inf

from octport.backends.numpy import representation as r
from octport.backends.numpy.context import Context, Style
from octport.backends.numpy.forms.registry import Call
from octport.backends.numpy.forms.text_arguments import has_fixed_data
from octport.backends.numpy.representation import Shape
from octport.backends.numpy.values import TypedExpression
from octport.types import value_type as t
from octport.types.value_type import ValueType

type Predicate = Callable[[ValueType], bool]


def may_occur(context: Context, value: TypedExpression, is_allowed: Predicate) -> bool:
    """Whether a run met the case, or the style trusts only the proved type and that allows it."""
    if not is_allowed(value.type):
        return False
    if context.style > Style.IDIOMATIC or not value.observed.classes:
        return True
    return is_allowed(value.observed)


def must_handle(context: Context, value: TypedExpression, is_allowed: Predicate) -> bool:
    """Like `may_occur`, for a case that other arguments would meet with no error."""
    return may_occur(context, value, is_allowed) or (
        is_allowed(value.type) and not has_fixed_data(context)
    )


def may_be_nan(context: Context, value: TypedExpression) -> bool:
    is_inexact = value.dtype.startswith(("float", "complex"))
    return is_inexact and must_handle(context, value, lambda type_: type_.may_be_nan)


def may_be_nonfinite(context: Context, value: TypedExpression) -> bool:
    return may_occur(context, value, lambda type_: type_.may_be_nan or type_.magnitude == inf)


def may_be_empty(context: Context, value: TypedExpression) -> bool:
    return not value.is_scalar and may_occur(context, value, lambda type_: type_.may_be_empty)


def may_be_below(context: Context, value: TypedExpression, bound: float) -> bool:
    return may_occur(context, value, lambda type_: type_.low < bound)


def may_equal(context: Context, value: TypedExpression, number: float) -> bool:
    return may_occur(context, value, lambda type_: type_.low <= number <= type_.high)


def may_be_singleton(context: Context, value: TypedExpression, axis: int | None) -> bool:
    """Whether the length along `axis` may be 1. None is any axis of a 1-D array or a scalar."""
    if axis is None:
        return may_occur(context, value, lambda type_: type_.may_be_scalar)
    return may_occur(
        context, value, lambda type_: (type_.columns if axis else type_.rows).allows(1)
    )


def get_observed_shapes(context: Context, value: TypedExpression) -> set[Shape]:
    """The shapes that recorded runs saw, or else the one that is proved."""
    alternatives = context.observations.get_alternatives(value.node) if value.node else ()
    fallback = value.observed if value.observed.classes else value.type._replace(is_2d=True)
    return set(map(r.get_shape, alternatives or [fallback]))


def is_decided_by_run(call: Call) -> bool:
    """Whether verification sees the call on all the data that it can meet."""
    return bool(call.observed[0].classes) and has_fixed_data(call.context)


def has_nonfinite_result(call: Call) -> bool:
    observed = call.observed[0]
    is_real = bool(observed.classes) and observed.complexity == t.REAL
    return is_real and (observed.may_be_nan or observed.magnitude == inf)


def has_complex_result(call: Call) -> bool:
    return bool(call.observed[0].classes) and call.observed[0].complexity != t.REAL


def may_be_complex(call: Call) -> bool:
    """Whether real arguments may give a complex result."""
    if call.observed[0].classes and call.context.style is Style.IDIOMATIC:
        return has_complex_result(call)
    return call.context.table.values.get(call.node, t.UNKNOWN).complexity != t.REAL
