"""Anonymous functions.

f = @(x) a * x;  a = 5;      f = lambda x, *, a=a: ...     Octave captures values, not names
"""

from typing import NamedTuple

from octport.analysis.liveness import READ_BY_NAME, REBIND
from octport.analysis.type_table import Callee
from octport.backends.common import code as py
from octport.backends.common.code import Code, Line
from octport.backends.python import representation as r
from octport.backends.python.context import Context
from octport.backends.python.policy import Signature
from octport.backends.python.representation import Representation
from octport.backends.python.values import TypedExpression, find_resolved_names, oc
from octport.ir import nodes as ir
from octport.runtime.spelling import variable_name


class _Closure(NamedTuple):
    parameters: list[Code]
    body: Code
    representation: Representation
    is_annotated: bool


def get_parameter_names(function: ir.Function) -> list[str]:
    return [
        f"_unused{index}" if name == "~" else variable_name(name)
        for index, name in enumerate(function.parameters, 1)
    ]


def list_parameters(
    function: ir.Function, signature: Signature, keywords: list[Code]
) -> list[Code]:
    """The parameters as `def` or `lambda` lists them."""
    parameters = [
        py.parameter(name, annotation)
        if index < signature.required_count
        else py.parameter(name, annotation and f"{annotation} | None", "None")
        for index, (name, annotation) in enumerate(
            zip(get_parameter_names(function), signature.annotations, strict=True)
        )
    ]
    if function.is_variadic or keywords:
        parameters.append(py.atom("*varargin" if function.is_variadic else "*"))
    return parameters + keywords


def _build_closure(context: Context, node: ir.Closure) -> _Closure:
    (callee,) = context.table[node].targets
    assert isinstance(callee, Callee)
    table, signature = context.policy.get_typed_function(callee)
    nested = context.create_nested(table, signature)
    captured = context.emit_values(node.captures)
    for variable, value in zip(node.captures, captured, strict=True):
        # Unless it is bound below, the body sees the variable itself, where a 1x1 may be an array.
        unconverted = context.environment.get(variable.name, value.representation)
        nested.define(variable.name, r.join_representations(unconverted, value.representation))
    nested.source_line = context.source_line
    body = nested.emit_value(node.function.body[0].value)  # type: ignore[attr-defined]
    keywords = _bind_captures(context, node, captured, body.code)
    is_forwarding = context.policy.forwards_nargout(node.function)
    if py.atom("nargout") in py.walk(body.code) and "nargout" not in dict(callee.captured):
        keywords.append(py.keyword("nargout", py.integer(1)))
    representation = Representation(
        r.OPAQUE if is_forwarding else r.CALLABLE, result=body.representation._replace(result=None)
    )
    parameters = list_parameters(node.function, signature, keywords)
    return _Closure(parameters, body.code, representation, any(signature.annotations))


def _bind_captures(
    context: Context, node: ir.Closure, values: list[TypedExpression], body: Code
) -> list[Code]:
    """Keyword defaults, for the captured variables that Python's own closure would get wrong."""
    resolved = find_resolved_names(body)
    keywords = []
    for variable, value in zip(node.captures, values, strict=True):
        name = variable.name
        may_change = (REBIND, name) in context.later or READ_BY_NAME in context.later
        may_change = may_change or name in context.function.storage_classes or name in resolved
        may_change = may_change or variable in context.copies.nodes
        if may_change and context.table.values[variable].may_be_undefined:
            keywords.append(
                py.keyword(variable_name(name), oc("copy", oc("variables", py.text(name))))
            )
        elif may_change or name in context.zero_based or name in ("varargin", "nargout"):
            keywords.append(py.keyword(variable_name(name), value.code))
    return keywords


def emit_closure(context: Context, node: ir.Closure) -> TypedExpression:
    closure = _build_closure(context, node)
    code = py.lambda_of(closure.parameters, closure.body)
    if context.policy.shows_text(node.function):
        code = oc("Handle", code, py.text(node.text))
    return TypedExpression(code, context.table[node], closure.representation)


def define_closure(context: Context, target: ir.Variable, node: ir.Closure) -> bool:
    """Write `target = @(...) ...` as a `def`, if its parameters have annotations."""
    closure = _build_closure(context, node)
    if closure.is_annotated:
        shows_text = context.policy.shows_text(node.function)
        context.add_line(
            oc("anonymous", py.text(node.text)) if shows_text else py.atom("oc.anonymous"), "@"
        )
        body = [Line("return ", closure.body, source_line=context.source_line)]
        context.add_line(py.call(context.get_lvalue(target), *closure.parameters), "def ", body)
        context.define(target.name, closure.representation)
    return closure.is_annotated
