"""Loops. A body is emitted again until the representations at its head stop changing.

for i = 1:m, J(i) = ...      for i in range(m): J[i, 0] = ...     if i only counts and indexes
"""

from collections.abc import Callable

from octport.analysis.dataflow import Snapshot
from octport.analysis.liveness import READ_BY_NAME
from octport.analysis.statement_types import is_always_true
from octport.backends.common import code as py
from octport.backends.common.code import Code, Line
from octport.backends.python import conditions, subscripts
from octport.backends.python import representation as r
from octport.backends.python.consumers import counts_without_sign
from octport.backends.python.context import Context
from octport.backends.python.representation import Representation
from octport.backends.python.values import TypedExpression, oc, to_int
from octport.ir import nodes as ir
from octport.ir.queries import find_assigned, is_builtin_call
from octport.types import value_type as t
from octport.types.arithmetic import may_be_zero


def emit_to_fixed_point(
    context: Context, node: ir.Loop, emit_iteration: Callable[[], list[Line]]
) -> tuple[list[Line], Snapshot[Representation], Snapshot[Representation]]:
    """The body's lines, and the environments after any iteration and any `break`."""
    result = context.find_fixed_point(node, emit_iteration)
    context.source_line = node.line
    return result


def emit_while(context: Context, node: ir.While) -> None:
    test = py.NONE

    def emit_iteration() -> list[Line]:
        nonlocal test
        test = conditions.emit_condition(context, node.test)
        if not is_always_true(node.test):
            context.record_jump("break")
        return context.emit_block(node.body)

    body, _, exited = emit_to_fixed_point(context, node, emit_iteration)
    context.add_line(test, "while ", body)
    context.restore(exited)


def emit_exit_test(context: Context, test: ir.Expression) -> None:
    code = conditions.emit_condition(context, test)
    context.record_jump("break")
    context.add_line(code, "if ", [Line("break", source_line=context.source_line)])


def emit_do_until(context: Context, node: ir.DoUntil) -> None:
    def emit_iteration() -> list[Line]:
        outer, context.lines = context.lines, context.emit_block(node.body)
        emit_exit_test(context, node.test)
        lines, context.lines = context.lines, outer
        return lines

    body, _, exited = emit_to_fixed_point(context, node, emit_iteration)
    context.add_line(py.atom("True"), "while ", body)
    context.restore(exited)


def emit_for(context: Context, node: ir.For) -> None:
    name, lvalue = node.target.name, context.get_lvalue(node.target)
    is_read_later = context.liveness.is_read_after(node, name)
    context.move_to(node.values)
    values = context.table[node.values]
    may_be_skipped = not (values.is_2d and values.rows.low and values.columns.low)
    is_zero_based, empty = False, py.call("np.zeros", py.tuple_of([py.integer(1), py.integer(0)]))
    if node.key:
        iterable, element = oc("each_field", context.emit_value(node.values)), Representation()
        lvalue = py.bare_tuple([lvalue, context.get_lvalue(node.key)])
        context.define(node.key.name, Representation(r.TEXT))
    elif range_node := _get_range(node.values):
        is_zero_based = not is_read_later and _only_indexes(context, node)
        iterable, element, is_zero_based = _iterate_range(context, range_node, is_zero_based)
    else:
        array = context.emit_value(node.values)
        if may_be_skipped and is_read_later and node not in context.table.guards:
            context.add_line(py.assign(py.atom("_values"), array.code))
            array = array._replace(code=py.atom("_values"))
            empty = oc("copy", array)
        iterable, element = _iterate_columns(array)
    if may_be_skipped and is_read_later and not node.key:
        # A loop that never runs assigns its empty array to the variable.
        if node not in context.table.guards:
            context.add_line(py.assign(lvalue, empty))
            context.define(name, Representation(r.ARRAY | r.TEXT))
        elif context.table.values[node.target].classes:
            context.add_line(py.assign(lvalue, py.NONE))
    if not may_be_skipped or node in context.table.guards or not is_read_later:
        context.environment.pop(name, None)
    skipped = context.take_snapshot() if may_be_skipped else None

    def emit_iteration() -> list[Line]:
        context.define(name, element)
        return context.emit_block(node.body)

    context.zero_based |= {name} if is_zero_based else set()
    body, finished, exited = emit_to_fixed_point(context, node, emit_iteration)
    context.zero_based -= {name} if is_zero_based else set()
    context.add_line(py.binary("for in", lvalue, iterable), "for ", body)
    context.restore(context.merge(skipped, finished, exited))


def _get_range(values: ir.Expression) -> ir.CallBuiltin | None:
    """The range that a loop runs over, with or without brackets."""
    match values:
        case ir.CallBuiltin([ir.CallBuiltin(_, _, "colon", True) as inner], _, "horzcat", True):
            return inner
        case ir.CallBuiltin(_, _, "colon", True):
            return values
    return None


def _only_indexes(context: Context, node: ir.For) -> bool:
    """Whether the counter can start from 0 unseen, and reads better that way."""
    name, nodes = node.target.name, list(ir.walk(*node.body))
    if not context.policy.counts_from_zero:
        return False
    if context.function.is_script or READ_BY_NAME in context.liveness.after[node.target]:
        return False
    if name in find_assigned(nodes) or any(
        isinstance(inner, ir.DynamicCall) and inner.name == name for inner in nodes
    ):
        return False
    uses = [inner for inner in nodes if isinstance(inner, ir.Variable) and inner.name == name]
    consumers = (context.index.get_consumer(use)[0] for use in uses)
    subscript_count = sum(
        isinstance(consumer, ir.Index | ir.Content)
        and context.table.values.get(consumer.base, t.UNKNOWN).classes != t.HANDLE
        for consumer in consumers
    )
    return 2 * subscript_count > len(uses) or not uses


def _iterate_columns(array: TypedExpression) -> tuple[Code, Representation]:
    if array.is_matrix and array.type.is_row and array.type.is_real:
        return py.method(array.code, "flatten"), Representation(r.NUMPY)
    column = array.type.with_shape(array.type.rows, t.ONE)
    return oc("each_column", array), Representation(r.get_runtime_forms(column))


def _iterate_range(
    context: Context, node: ir.CallBuiltin, is_zero_based: bool
) -> tuple[Code, Representation, bool]:
    """What Python loops over, the representation of one element, and whether it counts from 0."""
    start, step, stop = bounds = subscripts.emit_range_bounds(context, node)
    stride, ends = step.type.constant, (start.type, stop.type)
    is_huge = any(end.low > t.MAX_LENGTH or end.high < -t.MAX_LENGTH for end in ends)
    is_counting = stride and all(end.is_integer_scalar for end in ends) and not is_huge
    # `int` raises for NaN and Inf.
    are_finite = all(
        bound.forms == r.INT or (not bound.type.may_be_nan and bound.type.magnitude < float("inf"))
        for bound in (start, stop)
    )
    loop = context.index.parents[node]
    if (
        start.forms != r.INT
        and is_builtin_call(node.arguments[0], "uminus")
        and may_be_zero(start.type)
    ):
        is_counting = is_counting and counts_without_sign(context.table, loop)
    if (
        not stride
        or not is_counting
        or not (are_finite or context.speculates(node, lambda _: True))
    ):
        element = context.table[node].as_scalar()
        return (
            subscripts.make_range_call(bounds, "steps"),
            Representation(r.get_runtime_forms(element)),
            False,
        )
    shift = -1 if is_zero_based else 0
    first = py.add_offset(to_int(start), shift)
    arguments = [first, py.add_offset(to_int(stop), shift + (1 if stride > 0 else -1))]
    if stride != 1:
        arguments.append(py.integer(stride))
    elif py.get_integer_value(first) == 0:
        del arguments[0]
    first_limit, last_limit = (
        min(
            bound.type.magnitude,
            bound.representation.magnitude if bound.forms == r.INT else r.COUNTER,
        )
        for bound in (start, stop)
    )
    # A port that counts up from a small number is too slow to get far.
    is_slow = (
        stride == 1
        and first_limit <= 2 * r.SIZE
        and context.policy.expects(context.table, node, lambda _: True)
    )
    magnitude = max(first_limit, min(last_limit, r.SIZE) if is_slow else last_limit)
    return py.call("range", *arguments), Representation(r.INT, magnitude), is_zero_based
