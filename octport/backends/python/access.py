"""Reading variables, and parts of them: `x`, `x(...)`, `c{...}`, `s.name`."""

from collections.abc import Callable

from octport.backends.common import code as py
from octport.backends.common.code import Code
from octport.backends.python import calls, subscripts
from octport.backends.python import representation as r
from octport.backends.python.context import Context
from octport.backends.python.representation import Representation
from octport.backends.python.subscript_plans import (
    Kind,
    classify_subscripts,
    infer_native_read,
    plan_read,
)
from octport.backends.python.values import (
    TypedExpression,
    access_field,
    make_list,
    make_runtime_value,
    make_value,
    oc,
    to_matrix,
)
from octport.ir import nodes as ir
from octport.types import value_type as t
from octport.types.indexing import infer_index


def emit_variable(context: Context, node: ir.Variable) -> TypedExpression:
    name, function = node.name, context.function
    value_type = context.table.values.get(node, t.UNKNOWN)
    is_shared = name in function.storage_classes
    representation = (
        Representation() if is_shared else context.environment.get(name, Representation())
    )
    possible = r.get_possible_forms(value_type)
    if value_type.is_a(t.DOUBLE_OR_LOGICAL):
        possible |= r.ARRAY
    representation = representation._replace(forms=representation.forms & possible or possible)
    code, is_optional = context.get_lvalue(node), value_type.may_be_undefined and not is_shared
    if name in context.zero_based:
        code = py.binary("+", code, py.integer(1))
    elif name == "varargin" and function.is_variadic and function.kind == "anonymous":
        code = oc("cell_row", code)
    elif is_optional and not context.speculates(node, lambda _: True):
        code = oc("resolve", py.text(name))
    return TypedExpression(code, value_type.as_defined(), representation)


def _emit_with_base(
    context: Context,
    node: ir.Index | ir.Content,
    base: TypedExpression,
    emit: Callable[[TypedExpression], TypedExpression],
) -> TypedExpression:
    """The base is computed once, even if `end` needs its size."""
    if all(part.kind in ("atom", "attribute") for part in py.walk(base.code)):
        context.indexed_values[node.base] = base
        value = emit(base)
    else:
        temporary = py.atom(f"_indexed{len(context.indexed_values) or ''}")
        context.indexed_values[node.base] = base._replace(code=temporary)
        value = emit(base._replace(code=temporary))
        is_reused = sum(part is temporary for part in py.walk(value.code)) > 1
        first = py.binary(":=", temporary, base.code) if is_reused else base.code
        value = value._replace(code=py.replace_first(value.code, temporary, first))
    del context.indexed_values[node.base]
    return value


def emit_index(context: Context, node: ir.Index) -> TypedExpression:
    table = context.table
    base = context.emit_value(node.base)
    if base.type.classes == t.HANDLE:
        return _emit_with_base(
            context,
            node,
            base,
            lambda handle: calls.emit_handle_call(context, node, handle, node.subscripts),
        )
    kinds = plan_read(context.policy, table, node) if node.nargout <= 1 else None

    # A value that may be a Python number would need converting, which the runtime does better.
    is_exact = kinds and infer_native_read(table, node, kinds) == infer_index(
        base.type, table.get_types(node.subscripts)
    )
    kinds = None if is_exact and not base.is_in(r.IEEE) else kinds

    def emit_native(array: TypedExpression) -> TypedExpression:
        assert kinds is not None
        code, is_copy = subscripts.emit_native(context, node, array, kinds)
        forms = r.NUMPY if set(kinds) == {Kind.ELEMENT} else r.ARRAY
        return make_value(code, infer_native_read(table, node, kinds), forms)._replace(
            is_fresh=is_copy
        )

    def emit_generic(indexed: TypedExpression) -> TypedExpression:
        arguments = context.emit_values(node.subscripts)
        may_be_call = indexed.type.classes & t.HANDLE
        if node.nargout > 1 or (node.nargout != 1 and may_be_call):
            return calls.make_call_value(
                context,
                node,
                oc("apply", indexed, *arguments, **calls.get_nargout_keyword(context, node, 1)),
            )
        if isinstance(node.base, ir.Variable) and not context.speculates(node):
            code = oc("index_variable", py.text(node.base.name), indexed, *arguments)
        else:
            code = oc("index", indexed, *arguments)
        if not node.subscripts or table.get_types(node.subscripts) is None:
            return make_value(code, table[node], r.get_possible_forms(table[node]))
        return make_runtime_value(code, table[node])

    if kinds:
        return _emit_with_base(context, node, to_matrix(base), emit_native)
    return _emit_with_base(context, node, base, emit_generic)


def emit_content(context: Context, node: ir.Content) -> TypedExpression:
    table = context.table

    def emit(cells: TypedExpression) -> TypedExpression:
        if node in table.lists:
            code = oc("expand", cells, make_list(context.emit_values(node.subscripts)))
            return TypedExpression(code, is_list=True)
        if kinds := plan_content(context, node, cells):
            code, _ = subscripts.emit_native(context, node, cells, kinds)
        else:
            code = oc("content", cells, *context.emit_values(node.subscripts))
        return TypedExpression(code, table[node], r.get_stored_representation(table[node]))

    return _emit_with_base(context, node, context.emit_value(node.base), emit)


def plan_content(context: Context, node: ir.Content, cells: TypedExpression) -> list[Kind] | None:
    if cells.type.classes != t.CELL or not cells.is_matrix:
        return None
    kinds = classify_subscripts(context.policy, context.table, node)
    is_element = kinds and set(kinds) == {Kind.ELEMENT}
    return kinds if is_element and context.speculates(node) else None


def emit_field(context: Context, node: ir.Field) -> TypedExpression:
    struct, value_type = context.emit_value(node.base), context.table[node]
    name = emit_field_name(context, node)
    if node in context.table.lists:
        return TypedExpression(oc("expand", struct, name), is_list=True)
    if struct.forms == r.RECORD and isinstance(node.name, str) and context.speculates(node):
        code = access_field(struct.code, node.name)
    else:
        code = oc("field", struct, name)
    return TypedExpression(code, value_type, r.get_stored_representation(value_type))


def emit_field_name(context: Context, node: ir.Field) -> Code:
    return py.text(node.name) if isinstance(node.name, str) else context.emit_value(node.name).code
