"""Assignment to a variable, or to several."""

from octport.backends.common import code as py
from octport.backends.common.code import Code
from octport.backends.python import closures, operators, stores
from octport.backends.python import representation as r
from octport.backends.python.context import Context
from octport.backends.python.kinds import KINDS, apply_guard
from octport.backends.python.literals import get_rows
from octport.backends.python.representation import Representation
from octport.backends.python.values import (
    TypedExpression,
    copy_value,
    make_list,
    make_thunk,
    oc,
    to_matrix,
)
from octport.ir import nodes as ir
from octport.ir.queries import get_appended, get_root, get_targets, is_builtin_call
from octport.types import value_type as t

_IN_PLACE = {"plus": "+=", "minus": "-=", "times": ".*=", "rdivide": "./=", "and": "&=", "or": "|="}


def emit_assignment(context: Context, node: ir.Assign) -> None:
    target = node.target
    if not isinstance(target, ir.Variable):
        stores.emit_store(context, node, context.emit_value(node.value))
        return
    is_local = target.name not in context.function.storage_classes
    if (
        is_local
        and isinstance(node.value, ir.Closure)
        and closures.define_closure(context, target, node.value)
    ):
        return
    if is_local and context.loops and _emit_append(context, node):
        return
    value, lvalue = _emit_assigned_value(context, node), context.get_lvalue(target)
    if value.code == lvalue and isinstance(
        node.value, ir.Index
    ):  # `v = v(:)` would read as `v = v`
        value = value._replace(code=py.method(lvalue, "reshape", py.integer(-1), py.integer(1)))
    was_scalar = context.environment.get(target.name, Representation()).is_in(r.SCALAR)
    value = convert_assigned(context, target, value)
    code = py.ungroup(value.code)
    is_update = code.kind == "binary" and code.text in "+-*/" and code.parts[0] == lvalue
    if node.is_compound and is_update and was_scalar and value.is_in(r.SCALAR):
        context.add_line(py.binary(code.text + "=", lvalue, py.ungroup(code.parts[1])))
    elif code.kind == "binary" and code.text == ":=":
        context.add_line(py.assign(lvalue, py.assign(*code.parts)))
    else:
        context.add_line(py.assign(lvalue, code))


def _emit_assigned_value(context: Context, node: ir.Assign) -> TypedExpression:
    source = node.value
    if (
        node.is_compound
        and isinstance(source, ir.CallBuiltin)
        and _may_enlarge(context, node, source)
    ):
        old, operand = context.emit_values(source.arguments)
        checked = operand._replace(
            code=oc("check_conformant", old, py.text(_IN_PLACE[source.name]), operand)
        )
        return operators.apply_binary(
            context, source, source.name, source.arguments, [old, checked]
        )
    value = context.emit_value(source)
    if isinstance(source, ir.Variable) and _may_hold_none(context, source):
        resolved = value._replace(code=oc("resolve", py.text(source.name)), is_fresh=False)
        return copy_value(resolved) if source in context.copies.nodes else resolved
    return value


def _may_hold_none(context: Context, variable: ir.Variable) -> bool:
    """None stands for a missing argument or a cleared variable, which a copy would pass on."""
    function, nodes = context.function, context.index.nodes
    if not context.table.values[variable].may_be_undefined:
        return False
    if variable.name in function.parameters:
        return not (function.uses_nargin or any(isinstance(node, ir.IsDefined) for node in nodes))
    return any(
        isinstance(node, ir.Invalidate)
        and variable.name in node.removed + node.assigned * node.may_remove
        for node in nodes
    )


def _may_enlarge(context: Context, node: ir.Assign, update: ir.CallBuiltin) -> bool:
    """Octave updates an array in place for `x += y`, and so cannot broadcast x."""
    old, operand = (context.table[argument] for argument in update.arguments)
    if update.name not in _IN_PLACE or not isinstance(node.target, ir.Variable) or old.is_scalar:
        return False
    may_grow = not operand.is_2d or any(
        own.allows(1) and not other.equals(1) and not own.matches(other)
        for own, other in ((old.rows, operand.rows), (old.columns, operand.columns))
    )
    return may_grow and not _holds_constant(context, node, node.target.name)


def _holds_constant(context: Context, update: ir.Assign, name: str) -> bool:
    """Whether a variable can hold only an argument, a range or a literal matrix.

    Octave shares such a value, and so computes the update out of place, with broadcasting.
    """
    for node in context.index.nodes:
        if node is not update and any(
            getattr(get_root(target), "name", "") == name for target in get_targets(node)
        ):
            if not isinstance(node, ir.Assign) or not isinstance(node.target, ir.Variable):
                return False
            parts = ir.walk(node.value)
            is_literal = all(
                isinstance(part, ir.Constant) or is_builtin_call(part, "horzcat", "vertcat")
                for part in parts
            )
            if not (is_literal or is_builtin_call(node.value, "colon")):
                return False
    return True


def convert_assigned(
    context: Context, target: ir.Variable, value: TypedExpression
) -> TypedExpression:
    """Bring a variable's new value into the form that the code after it is written for."""
    assigned = context.table.assigned[target]
    if kind := context.table.guards.get(target):
        value = apply_guard(value, str(kind), assigned)
    elif value.forms == r.IEEE and context.policy.prefers_array(context.table, target):
        value = to_matrix(value)
    context.define(target.name, value.representation)
    return value


def _emit_append(context: Context, node: ir.Assign) -> bool:
    """`x = [x; v]` in a loop, which would copy all of `x` each time."""
    if not (appended := get_appended(node)):
        return False
    concatenation, target = node.value, node.target
    assert isinstance(concatenation, ir.CallBuiltin) and isinstance(target, ir.Variable)
    old = context.emit_value(concatenation.arguments[0])
    if old.forms == r.TEXT or target in context.table.guards:
        return False
    if appended[0] == "horzcat":
        code = oc("append_columns", old, *context.emit_values(appended[1]))
    else:
        rows = [context.emit_values(row) for row in get_rows(concatenation)[1:]]
        blocks = [
            row[0].code if len(row) == 1 and not row[0].is_list else oc("matrix", make_list(row))
            for row in rows
        ]
        code = oc("append_rows", old, *blocks)
    context.add_line(py.assign(context.get_lvalue(target), code))
    context.define(target.name, Representation(r.get_runtime_forms(context.table[concatenation])))
    return True


def _emit_outputs(context: Context, node: ir.MultiAssign) -> tuple[Code, list[TypedExpression]]:
    """The code of the tuple, and each output in its target."""
    table, count = context.table, len(node.targets)
    value = context.emit_value(node.value)
    code = oc("first", value.code, py.integer(count)) if value.is_list else value.code
    kinds = [table.guards.get(target) for target in node.targets]
    if any(kinds):
        code = oc("expect", code, *(py.atom(str(kind)) for kind in kinds))
    outputs = []
    for index, (target, kind) in enumerate(zip(node.targets, kinds, strict=True)):
        output_type = table.assigned.get(target, t.UNKNOWN)
        representation = (
            value.outputs[index]
            if value.outputs[index:]
            else Representation(r.get_possible_forms(output_type))
        )
        lvalue = context.get_lvalue(target) if isinstance(target, ir.Variable) else py.atom("_")
        outputs.append(
            TypedExpression(
                lvalue, output_type, KINDS[str(kind)].representation if kind else representation
            )
        )
    return code, outputs


def emit_multi_assignment(context: Context, node: ir.MultiAssign) -> None:
    code, outputs = _emit_outputs(context, node)
    if len(outputs) == 1:
        context.add_line(code)
        return
    context.add_line(py.assign(py.bare_tuple(output.code for output in outputs), code))
    for target, output in zip(node.targets, outputs, strict=True):
        if isinstance(target, ir.Variable):
            value = copy_value(output) if target in context.copies.nodes else output
            if value.forms == r.IEEE and context.policy.prefers_array(context.table, target):
                value = to_matrix(value)
            if value.code != output.code:
                context.add_line(py.assign(output.code, value.code))
            context.define(target.name, value.representation)


def emit_assign_each(context: Context, node: ir.AssignEach) -> None:
    value = context.emit_value(node.value)
    code = (
        oc("copy_each", value.code)
        if value.is_list or node.value in context.copies.nodes
        else value.code
    )
    stores.emit_update(context, "assign_each", node.target, make_thunk(code, "nargout"))


def _make_binding(context: Context, variable: ir.Variable, code: Code) -> Code:
    """An assignment that can stand inside an expression."""
    lvalue = context.get_lvalue(variable)
    if lvalue.parts:  # a field of the global or persistent holder
        return py.method(lvalue.parts[0], "__setitem__", py.text(variable.name), code)
    return py.binary(":=", lvalue, code)


def _take_first(steps: list[Code]) -> Code:
    return py.subscript(py.tuple_of(steps), py.integer(0))


def emit_inline_assignment(context: Context, node: ir.InlineAssign) -> TypedExpression:
    old = node.old and context.emit_value(node.old)
    assignment = node.assignment
    if isinstance(assignment, ir.MultiAssign):
        code, outputs = _emit_outputs(context, assignment)
        temporary = py.atom("_outputs")
        steps = [py.binary(":=", temporary, code if outputs[1:] else py.tuple_of([code]))]
        for index, (target, output) in enumerate(zip(assignment.targets, outputs, strict=True)):
            if isinstance(target, ir.Variable):
                output = output._replace(code=py.subscript(temporary, py.integer(index)))
                output = copy_value(output) if target in context.copies.nodes else output
                steps.append(_make_binding(context, target, output.code))
                context.define(target.name, output.representation)
        code = py.subscript(_take_first(steps), py.integer(0))
        return TypedExpression(code, context.table[node], outputs[0].representation)
    value, target = _emit_assigned_value(context, assignment), assignment.target
    if isinstance(target, ir.Variable):
        value = convert_assigned(context, target, value)
    if isinstance(target, ir.Variable) and not context.get_lvalue(target).parts:
        code = _make_binding(context, target, value.code)
    else:
        temporary = py.atom("_assigned")
        new = (
            temporary
            if isinstance(target, ir.Variable)
            else stores.make_update(context, "assign", target, temporary)
        )
        code = _take_first(
            [
                py.binary(":=", temporary, value.code),
                _make_binding(context, stores.get_variable(target), new),
            ]
        )  # type: ignore[arg-type]
    if old:
        return old._replace(code=_take_first([old.code, code]))
    return TypedExpression(code, context.table[node], value.representation)
