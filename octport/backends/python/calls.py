"""Calls to the user's functions, through handles, and to what only the run can find."""

from collections.abc import Sequence

from octport.backends.common import code as py
from octport.backends.common.code import Code
from octport.backends.python import representation as r
from octport.backends.python.context import Context, get_python_name
from octport.backends.python.representation import Representation
from octport.backends.python.values import TypedExpression, make_nargout_keyword, oc
from octport.builtins import registry
from octport.ir import nodes as ir
from octport.types import value_type as t


def get_nargout(context: Context, node: ir.Call | ir.Index) -> int:
    """An anonymous function that is only ever asked for one output forwards nothing."""
    is_closure = context.function.kind == "anonymous"
    if (
        node.nargout == ir.FORWARDED
        and is_closure
        and not context.policy.forwards_nargout(context.function)
    ):
        return 1
    return node.nargout


def get_nargout_keyword(
    context: Context, node: ir.Call | ir.Index, default: int | None
) -> dict[str, Code]:
    return make_nargout_keyword(get_nargout(context, node), default)


def make_call_value(
    context: Context, node: ir.Expression, code: Code, known: Sequence[Representation] = ()
) -> TypedExpression:
    """`known` holds the representations of the first outputs, for any call."""
    types = context.table.outputs.get(node) or [context.table[node]]
    outputs = []
    for value_type, representation in zip(
        types, [*known, *[Representation()] * len(types)], strict=False
    ):
        possible = r.get_possible_forms(value_type)
        outputs.append(representation._replace(forms=representation.forms & possible or possible))
    return TypedExpression(code, context.table[node], outputs[0], outputs=tuple(outputs))


def reference_function(context: Context, function: ir.Function) -> Code:
    return Code("atom", get_python_name(function, context.function.module), (), function)


def emit_function_call(context: Context, node: ir.CallFunction) -> TypedExpression:
    function, nargout = node.function, get_nargout(context, node)
    arguments = context.emit_values(node.arguments)
    declared = len(function.outputs)
    count = declared if nargout == ir.FORWARDED else max(nargout, min(declared, 1))
    # Without `nargout=` a port returns every output, and does not check that they were set.
    results = context.policy.get_result_types(function)
    is_plain = (
        not function.uses_nargout and count <= len(results) and "varargout" not in function.outputs
    )
    is_plain = is_plain and not any(result.may_be_undefined for result in results[:count])
    keywords = {} if is_plain else make_nargout_keyword(nargout, None)
    code = py.call(
        reference_function(context, function), *(value.argument for value in arguments), **keywords
    )
    if is_plain and count < declared:
        code = py.subscript(
            code, py.slice_of(None, py.integer(count)) if count > 1 else py.integer(0)
        )
    return make_call_value(context, node, code, context.policy.get_result_representations(function))


def emit_handle_call(
    context: Context,
    node: ir.Call | ir.Index,
    handle: TypedExpression,
    arguments: Sequence[ir.Expression],
) -> TypedExpression:
    values = context.emit_values(arguments)
    if handle.forms == r.CALLABLE and get_nargout(context, node) == 1:
        code = py.call(handle.code, *(value.argument for value in values))
    else:
        code = oc("feval", handle, *values, **get_nargout_keyword(context, node, 1))
    return make_call_value(context, node, code, list(filter(None, [handle.representation.result])))


def emit_dynamic_call(context: Context, node: ir.DynamicCall) -> TypedExpression:
    arguments = context.emit_values(node.arguments)
    code = oc("resolve", py.text(node.name), *arguments, **get_nargout_keyword(context, node, 1))
    return make_call_value(context, node, code)


def emit_named_handle(context: Context, node: ir.NamedHandle) -> TypedExpression:
    handle, function = context.table[node], node.function
    if function:
        is_plain = (
            len(function.outputs) == 1
            and not function.uses_nargout
            and function.outputs != ["varargout"]
        )
        forms = r.CALLABLE if is_plain else r.OPAQUE
        return TypedExpression(reference_function(context, function), handle, Representation(forms))
    code = oc("str2func", py.text(node.name))
    builtin = registry.get_builtin(node.name) if node.is_builtin else None
    # An alias keeps the name that it was taken by.
    if builtin and builtin.implementation.__name__.removesuffix("_") == node.name:
        code = py.atom(f"oc.{registry.get_python_name(node.name)}")
    return TypedExpression(code, handle if builtin else t.FUNCTION, Representation(r.OPAQUE))
