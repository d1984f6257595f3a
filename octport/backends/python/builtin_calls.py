"""Calls to builtins: an operator, a NumPy form, or else a call to the runtime's function."""

from functools import reduce
from operator import or_

from octport.backends.common import code as py
from octport.backends.python import (
    builtin_forms,
    calls,
    conditions,
    literals,
    operators,
    subscripts,
    templates,
)
from octport.backends.python import representation as r
from octport.backends.python.context import Context
from octport.backends.python.representation import Representation
from octport.backends.python.values import (
    TypedExpression,
    make_nargout_keyword,
    make_runtime_value,
    oc,
)
from octport.builtins.effects import Effect
from octport.builtins.registry import Builtin, get_builtin, get_python_name
from octport.builtins.rules.base import Use
from octport.builtins.rules.callbacks import get_broadcast_operator
from octport.ir import nodes as ir
from octport.types import value_type as t
from octport.types.value_type import ValueType

_UNARY = {
    "not": conditions.emit_negation,
    "uminus": operators.emit_sign,
    "uplus": operators.emit_sign,
    "transpose": operators.emit_transpose,
    "ctranspose": operators.emit_transpose,
}


def emit_builtin_call(context: Context, node: ir.CallBuiltin) -> TypedExpression:
    builtin = get_builtin(node.name)
    assert builtin is not None
    types = context.table.get_types(node.arguments)
    if value := _emit_syntax(context, node, types):
        return value
    arguments = context.emit_values(node.arguments)
    if node.name in templates.FORMATTERS:
        arguments = templates.rewrite_template(node.name, arguments)
    nargout = calls.get_nargout(context, node)
    is_counted = nargout != ir.FORWARDED or builtin.default_nargout is None
    form = builtin_forms.FORMS.get(node.name) or (
        builtin_forms.emit_ufunc if builtin.ufunc else None
    )
    if form and types is not None and is_counted and (nargout <= 1 or node.name == "size"):
        call = builtin_forms.BuiltinCall(context, node, builtin, arguments, context.table[node])
        if value := form(call):
            return value
    return _emit_runtime_call(context, node, builtin, arguments)


def _emit_syntax(
    context: Context, node: ir.CallBuiltin, types: list[ValueType] | None
) -> TypedExpression | None:
    """The calls that emit their own operands, since they depend on how those are written."""
    name, operands, result = node.name, node.arguments, context.table[node]
    if name in ("horzcat", "vertcat"):
        return literals.emit_concatenation(context, node)
    if name == "full" and node.is_syntax:
        return make_runtime_value(oc("from_triplets", *context.emit_values(operands)), result)
    if name == "load" and node.nargout == 0:
        return TypedExpression(oc("load_variables", *context.emit_values(operands)), result)
    if types is None:
        return None
    if name in operators.BINARY and len(operands) == 2:
        return operators.emit_binary(context, node, name, operands)
    if name in _UNARY and len(operands) == 1:
        return _UNARY[name](context, node)
    if name == "colon" and node.is_syntax:
        return make_runtime_value(
            subscripts.make_range_call(subscripts.emit_range_bounds(context, node)), result
        )
    if name == "feval" and types and types[0].classes == t.HANDLE:
        return calls.emit_handle_call(context, node, context.emit_value(operands[0]), operands[1:])
    # Unlike the operator, `bsxfun` does not multiply out a cube.
    is_literal_handle = name == "bsxfun" and isinstance(operands[0], ir.NamedHandle)
    if is_literal_handle and (operator := get_broadcast_operator(types)) and operator != "power":
        return operators.emit_binary(context, node, operator, operands[1:])
    if name in ("display", "celldisp") and len(operands) == 1:
        label = py.text(operands[0].name if isinstance(operands[0], ir.Variable) else "")
        value = context.emit_value(operands[0])
        if name == "celldisp" or label.text:
            code = oc("celldisp", value, label) if name == "celldisp" else oc("show", label, value)
            return TypedExpression(code, result)
    return None


def _emit_runtime_call(
    context: Context, node: ir.CallBuiltin, builtin: Builtin, arguments: list[TypedExpression]
) -> TypedExpression:
    nargout = calls.get_nargout(context, node)
    # As a statement most builtins act as they do by default, unless they pass their nargout on.
    reads_zero = builtin.effects & (Effect.CALLS_FUNCTION | Effect.DISTINGUISHES_STATEMENT)
    is_implied = builtin.default_nargout is None or (nargout == 0 and not reads_zero)
    keywords = {} if is_implied else make_nargout_keyword(nargout, builtin.default_nargout)
    code = oc(get_python_name(node.name), *arguments, **keywords)
    types = context.table.outputs.get(node) or [context.table[node]]
    forms = reduce(or_, (argument.forms for argument in arguments), 0)
    outputs = tuple(get_output_representation(builtin, output, forms) for output in types)
    if builtin.effects & Effect.PRESERVES_ARRAY and arguments and arguments[0].is_matrix:
        outputs = (Representation(r.ARRAY), *outputs[1:])
    return TypedExpression(code, context.table[node], outputs[0], outputs=outputs)


def get_output_representation(
    builtin: Builtin, value_type: ValueType, argument_forms: int
) -> Representation:
    is_length = value_type.classes == t.DOUBLE and builtin.type_rule.use == Use.SHAPE
    if is_length and value_type.is_scalar:
        return Representation(r.INT, r.SIZE)
    forms, possible = r.get_runtime_forms(value_type), r.get_possible_forms(value_type)
    if value_type.as_defined() == t.COUNT or (is_length and value_type.may_be_scalar):
        return Representation(forms | r.INT, r.SIZE)
    if value_type.storage_origins and value_type.complexity == t.COMPLEX:
        forms |= r.ARRAY  # `complex(1, 0)` is a marked 1x1 array
    if builtin.effects & Effect.FORWARDS_ARGUMENTS:
        is_unrestricted = builtin.effects & Effect.CALLS_FUNCTION  # what the callee returned
        forms |= possible if is_unrestricted else possible & argument_forms
    return Representation(forms)
