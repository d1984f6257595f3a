"""`for`, `while` and `do`."""

from octport.backends.common import code as py
from octport.backends.common.code import Code, Line
from octport.backends.numpy import (
    assignments,
    conditions,
    conversions,
    copies,
    integer_uses,
    integers,
    ranges,
    variables,
)
from octport.backends.numpy import representation as r
from octport.backends.numpy.errors import NoStandaloneForm
from octport.backends.numpy.representation import Kind, Shape
from octport.backends.numpy.scope import Scope, Storage
from octport.backends.numpy.templates import fill
from octport.backends.numpy.values import TypedExpression
from octport.ir import nodes as ir
from octport.ir.queries import find_assigned, is_builtin_call


def _emit_body(scope: Scope, node: ir.For | ir.While | ir.DoUntil) -> list[Line]:
    outer, scope.is_in_loop = scope.is_in_loop, True
    try:
        return scope.emit_block(node.body)
    finally:
        scope.is_in_loop = outer


def emit_test(scope: Scope, node: ir.Expression) -> Code:
    return conditions.to_test(scope.emit(node))


def _make_exit(test: Code) -> Line:
    return Line("if ", test, [Line("break")])


def emit_while(scope: Scope, node: ir.While) -> None:
    outer, scope.lines = scope.lines, []
    try:
        test, before = emit_test(scope, node.test), scope.lines
    finally:
        scope.lines = outer
    body = _emit_body(scope, node)
    if before:  # the test needs statements of its own
        test, body = conditions.TRUE, [*before, _make_exit(conditions.negate(test)), *body]
    scope.add_line(test, "while ", body)


def emit_exit_test(scope: Scope, node: ir.DoUntil) -> None:
    scope.add_line(emit_test(scope, node.test), "if ", [Line("break")])


def emit_do_until(scope: Scope, node: ir.DoUntil) -> None:
    body = _emit_body(scope, node)
    outer, scope.lines = scope.lines, body
    try:
        emit_exit_test(scope, node)
    finally:
        scope.lines = outer
    scope.add_line(conditions.TRUE, "while ", body)


def emit_for(scope: Scope, node: ir.For) -> None:
    if node.key:
        return _emit_field_loop(scope, node)
    storage = scope.get_storage(node.target)
    web = storage.web
    is_used = bool(web.reads or web.stores or web.is_output)
    source = node.values
    while is_builtin_call(source, "horzcat") and len(source.arguments) == 1:
        source = source.arguments[0]
    values = None
    if is_builtin_call(source, "colon"):
        arguments = list(map(scope.emit, source.arguments))
        if not any(argument.is_text for argument in arguments):
            values = _emit_counter(scope, node, storage, arguments, is_used)
    prologue: list[Line] = []
    target = variables.emit_name(storage, scope) if is_used else py.atom("_")
    if values is None:
        values, item = _iterate(scope, node, storage, scope.emit(node.values), target)
        outer, scope.lines = scope.lines, prologue
        try:
            if is_used and not storage.is_unboxed:
                assignments.define_variable(scope, storage, node.target, item)
            else:
                variables.contribute(scope, storage, node.target, item.representation)
        finally:
            scope.lines = outer
        if prologue and prologue[0].code == py.binary("-=", target, py.integer(1)):
            values, prologue = integers.shift(values, -1), []
        prologue = [
            line
            for line in prologue
            if line.code and line.code.parts[0].text != line.code.parts[1].text
        ]
    scope.add_line(py.binary("for in", target, values), "for ", prologue + _emit_body(scope, node))


def _emit_counter(
    scope: Scope, node: ir.For, storage: Storage, arguments: list[TypedExpression], is_used: bool
) -> Code | None:
    stop = arguments[-1]
    is_endless = stop.type.low == float("inf") and all(
        item.dtype == "int" for item in arguments[:-1]
    )
    is_subscript = any(integer_uses.is_subscript(scope, read) for read in storage.web.reads)
    bounds = None if is_endless else ranges.emit_integer_bounds(scope, arguments, is_subscript)
    if not bounds and not is_endless:
        return None
    variables.contribute(scope, storage, node.target, r.INT)
    if storage.representation.shape is not Shape.SCALAR:
        return None
    offset = -variables.is_shifted(storage)
    if not bounds:
        start, *step = (argument.code for argument in arguments[:-1])
        return py.call("itertools.count", integers.shift(start, offset), *step)
    if not is_used:
        offset = -(py.get_integer_value(bounds[0]) == 1)
    return ranges.emit_range_call("range", bounds, offset)


def _iterate(
    scope: Scope, node: ir.For, storage: Storage, values: TypedExpression, target: Code
) -> tuple[Code, TypedExpression]:
    """The iterable over the columns of `values`, and what `target` is in each iteration."""
    written = find_assigned(ir.walk(*node.body))
    if any(
        alias.storage and alias.storage.web.stores and alias.storage.web.name in written
        for alias in copies.find_aliases(values.code)
    ):
        values = copies.emit_copy(values, 3)
    code, representation = py.ungroup(values.code), values.representation
    item = Code("atom", target.text, function=code)
    if values.is_text:
        return code, TypedExpression(item, r.TEXT)
    if values.shape in (Shape.SCALAR, Shape.COLUMN):
        return py.list_of([code]), TypedExpression(item, representation)
    if values.is_matrix:
        return fill("{x}.T", x=code), TypedExpression(item, representation.with_shape(Shape.COLUMN))
    if values.is_vector:
        sequence = code if variables.is_shifted(storage) else conversions.to_sequence(values)
        return sequence, TypedExpression(item, representation.with_shape(Shape.SCALAR))
    if values.kind is Kind.STRUCT and values.shape is Shape.ROW:
        return code, TypedExpression(item, r.STRUCT)
    if values.kind is Kind.CELL and values.shape is Shape.ROW:
        owners = (alias.storage for alias in copies.find_aliases(code))
        is_stable = all(owner and copies.get_store_depth(owner) < 2 for owner in owners)
        storage.is_unboxed = (
            is_stable and len(storage.web.definitions) == 1 and not storage.web.stores
        )
        storage.aliases.add(None)
        return code, TypedExpression(py.list_of([item]), r.LIST)
    if values.kind is Kind.CELL:
        return fill("map(list, zip(*{x}))", x=code), TypedExpression(
            item, r.LIST.with_shape(Shape.COLUMN)
        )
    raise NoStandaloneForm(f"a loop over a {values.kind} {values.shape}")


def _emit_field_loop(scope: Scope, node: ir.For) -> None:
    assert node.key is not None
    struct = scope.emit(node.values)
    storages = [scope.get_storage(node.key), scope.get_storage(node.target)]
    variables.contribute(scope, storages[0], node.key, r.TEXT)
    variables.contribute(
        scope, storages[1], node.target, scope.get_expected(node.target) or r.MIXED
    )
    if struct.representation != r.STRUCT or storages[1].web.stores:
        raise NoStandaloneForm("this loop over fields")
    targets = py.bare_tuple(variables.emit_name(storage, scope) for storage in storages)
    loop = py.binary("for in", targets, fill("vars({x}).items()", x=struct))
    scope.add_line(loop, "for ", _emit_body(scope, node))
