"""Octave's ranges, as `range` and as arrays."""

from collections.abc import Sequence

import numpy as np

from octport.backends.common import code as py
from octport.backends.common.code import Code
from octport.backends.numpy import conversions, integers, variables
from octport.backends.numpy import representation as r
from octport.backends.numpy.context import Style
from octport.backends.numpy.scope import Scope
from octport.backends.numpy.templates import fill
from octport.backends.numpy.values import TypedExpression
from octport.ir import nodes as ir
from octport.ir.queries import is_builtin_call
from octport.types import value_type as t
from octport.types.value_type import ValueType

_MAX_COMPARED_LENGTH = 1_000_000
_TOLERANCE = py.atom("1e-9")  # of a step
_SUMS, _PRODUCTS = ("plus", "minus"), ("times", "mtimes", "rdivide", "mrdivide")


def _get_known_type(scope: Scope, value: TypedExpression) -> ValueType:
    return value.observed if scope.is_closed and value.observed.classes else value.type


def _is_declared_integer(scope: Scope, bound: TypedExpression) -> bool:
    """Whether `bound` is a sum of parameters, which `int(bound)` then annotates as `int`."""
    summands = variables.find_summands(bound.code)
    is_of_parameters = all(storage.web.is_parameter for storage in summands)
    return bool(summands) and is_of_parameters and scope.function.kind == "function"


def _is_integer(scope: Scope, bound: TypedExpression, is_subscript: bool) -> bool:
    if bound.dtype in ("int", "bool") or (bound.type.is_integer_valued and bound.type.is_real):
        return True
    if is_subscript:  # or Octave raises
        return True
    is_trusted = scope.is_closed or _is_declared_integer(scope, bound)
    return is_trusted and bound.observed.is_integer_scalar


def _has_rounding_error(scope: Scope, node: ir.Expression | None, depth: int = 3) -> bool:
    """Whether `node` may miss an integer by rounding, as `0.3 / 0.1` does."""
    node = node and scope.get_definition(node)
    if not depth or not is_builtin_call(node, *_SUMS, *_PRODUCTS):
        return False
    if node.name in _PRODUCTS:
        observed = map(scope.get_observed, node.arguments)
        return not all(item.is_integer_valued for item in observed)
    return any(_has_rounding_error(scope, item, depth - 1) for item in node.arguments)


def emit_last(scope: Scope, stop: TypedExpression, is_ascending: bool) -> Code:
    """The last integer of a range of integers that ends at `stop`, or within rounding error."""
    code, observed = py.ungroup(stop.code), stop.observed
    is_recorded = scope.is_closed and observed.classes
    is_exact = stop.dtype != "float" or stop.type.is_integer_valued
    if is_exact or (is_recorded and observed.is_integer_valued):
        return conversions.to_int(stop).code
    if is_ascending and conversions.is_integer_quotient(code):
        return code._replace(text="//")
    is_clear = is_recorded and observed.low == observed.high and 1e-9 < observed.low % 1 < 1 - 1e-9
    if not is_clear and _has_rounding_error(scope, stop.node):
        code = py.binary("+" if is_ascending else "-", code, _TOLERANCE)
    elif observed.is_integer_valued and _is_declared_integer(scope, stop):
        return py.call("int", code)
    if is_ascending and observed.classes and observed.low >= 0:
        return py.call("int", code)
    return py.call("math.floor" if is_ascending else "math.ceil", code)


def emit_integer_bounds(
    scope: Scope, bounds: Sequence[TypedExpression], is_subscript: bool
) -> list[Code] | None:
    """The start, stop and step of Python's `range`; None if the elements may not be integers."""
    start, *steps, stop = map(conversions.to_first_element, bounds)
    is_endless = stop.observed.classes and stop.observed.magnitude == np.inf
    if is_endless or not _is_integer(scope, start, is_subscript):
        return None
    step, sign = py.integer(1), 1
    if steps:
        if not _is_integer(scope, steps[0], is_subscript and steps[0].observed.is_integer_valued):
            return None
        step = conversions.to_int(steps[0]).code
        known = _get_known_type(scope, steps[0])
        if known.low < 0 < known.high or known.low == 0 == known.high:
            return None
        sign = 1 if known.high > 0 else -1
    last = emit_last(scope, stop, sign > 0)
    return [conversions.to_int(start).code, integers.shift(last, sign), step]


def emit_range_call(function: str, bounds: Sequence[Code], offset: int = 0) -> Code:
    start, stop = (integers.shift(bound, offset) for bound in bounds[:2])
    if bounds[2] != py.integer(1):
        return py.call(function, start, stop, bounds[2])
    return py.call(function, stop) if start == py.integer(0) else py.call(function, start, stop)


def _get_literal(value: TypedExpression) -> float | None:
    """The value of a constant expression, such as `2 * pi`."""
    is_constant = value.type.low == value.type.high and not value.type.may_be_nan
    has_variable = any(part.function for part in py.walk(value.code) if part.kind == "atom")
    return value.type.low if is_constant and not has_variable else None


def _count_as_linspace(bounds: Sequence[TypedExpression]) -> int | None:
    """The number of points, if `np.linspace` is as close to Octave's range as `np.arange` is."""
    start, step, stop = map(_get_literal, bounds)
    if start is None or stop is None or not step:
        return None
    intervals = (stop - start) / step
    if not 1 <= intervals < _MAX_COMPARED_LENGTH or abs(intervals - round(intervals)) > 1e-11:
        return None
    count = round(intervals) + 1
    points = start + step * np.arange(count)
    points[-1] = min(points[-1], stop) if step > 0 else max(points[-1], stop)
    is_exact = np.array_equal(points, np.linspace(start, stop, count))
    is_better = not np.array_equal(points, np.arange(start, stop + step / 2, step))
    return count if is_exact or is_better else None


def _emit_exact_range(scope: Scope, bounds: Sequence[TypedExpression]) -> Code:
    """In Octave's own arithmetic, which keeps the last point from passing the limit."""
    start, step, stop = (
        scope.bind(bound, name, bound.code.kind == "call" and scope.can_add_lines)
        for bound, name in zip(bounds, ("start", "step", "stop"), strict=True)
    )
    count = fill("math.floor(({b} - {a}) / {h} + 1e-10) + 1", a=start, b=stop, h=step)
    if step.type.low <= 0 <= step.type.high and not (scope.is_closed and step.observed.low > 0):
        count = py.conditional(count, py.ungroup(step.code), py.integer(0))  # as in Octave
    count = scope.bind(TypedExpression(count, r.INT), "count").code
    points = fill("{a} + {h} * np.arange({n})", a=start, h=step, n=count)
    if step.type.low >= 0:
        return fill("np.minimum({x}, {b})", x=points, b=stop)
    return fill("np.clip({x}, *sorted([{a}, {b}]))", x=points, a=start, b=stop)


def _get_overshoot(scope: Scope, *bounds: TypedExpression) -> float | None:
    """By what fraction of a step the limit is past the last point, if that is known."""
    known = [_get_known_type(scope, bound) for bound in bounds]
    if not all(item.low == item.high for item in known) or not known[1].low:
        return None
    start, step, stop = (item.low for item in known)
    return ((stop - start) / step + 1e-11) % 1


def _extend_limit(stop: TypedExpression, step: TypedExpression, is_on_step: bool) -> Code:
    """Half a step past a limit that is known to be a point, and else a rounding error past it."""
    is_negated = step.code[:2] == ("prefix", "-")
    size = py.ungroup(step.code.parts[0] if is_negated else step.code)
    if not is_on_step:
        margin = py.binary("*", size, _TOLERANCE) if size != py.integer(1) else _TOLERANCE
    elif size.text[:1].isdigit() and (literal := _get_literal(step)):
        margin = py.atom(repr(abs(literal) / 2))
    else:
        margin = fill("{h} / 2", h=size)
    limit, sign = py.ungroup(stop.code), "-" if is_negated else "+"
    if (
        is_on_step
        and sign == "+"
        and limit[:2] == ("binary", "-")
        and py.ungroup(limit.parts[1]) == size
    ):
        return py.binary("-", limit.parts[0], margin)  # half a step before `b` of `b - h`
    if limit == py.integer(0):
        return py.prefix("-", margin) if is_negated else margin
    return py.binary(sign, limit, margin)


def emit_real_range(
    scope: Scope, bounds: Sequence[TypedExpression], is_iterated: bool
) -> TypedExpression:
    """Octave includes a limit that is within rounding error, which `np.arange` must be told."""
    start, *steps, stop = map(conversions.to_first_element, bounds)
    step = steps[0] if steps else TypedExpression(py.integer(1), r.INT, t.make_constant(1))
    is_idiomatic = scope.style is Style.IDIOMATIC
    if steps and is_idiomatic and (count := _count_as_linspace([start, step, stop])):
        return TypedExpression(fill("np.linspace({a}, {b}, {n})", a=start, b=stop, n=count), r.ROW)
    overshoot = _get_overshoot(scope, start, step, stop)
    # A loop tends to compare its variable with the limit, so there the last bit matters.
    if not is_idiomatic or (is_iterated and steps and overshoot is None and not scope.is_closed):
        return TypedExpression(_emit_exact_range(scope, [start, step, stop]), r.ROW)
    step = scope.bind(step, "step")
    is_clear = overshoot is not None and overshoot > 1e-6
    limit = py.ungroup(stop.code) if is_clear else _extend_limit(stop, step, overshoot is not None)
    arguments = [py.ungroup(start.code), limit, *[py.ungroup(step.code)] * len(steps)]
    return TypedExpression(py.call("np.arange", *arguments), r.ROW)
