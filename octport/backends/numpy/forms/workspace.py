"""Builtins on variables and arguments."""

from octport.backends.numpy import arguments, conditions, integers
from octport.backends.numpy import representation as r
from octport.backends.numpy.errors import NoStandaloneForm
from octport.backends.numpy.forms.registry import Call, form
from octport.backends.numpy.scope import Scope
from octport.backends.numpy.templates import fill
from octport.backends.numpy.values import Result, TypedExpression
from octport.builtins.registry import is_builtin
from octport.ir import nodes as ir
from octport.ir.queries import get_index, is_builtin_call


@form("clear", "clearvars", "narginchk", "nargoutchk")
def emit_nothing(call: Call) -> Result:
    """A variable is assigned again before it is read, and Python counts arguments itself."""
    return ()


def _is_surely_assigned(function: ir.Function, name: str, use: ir.Node) -> bool:
    """By an unconditional assignment before `use`, after which nothing may clear it."""
    index, position = get_index(function), (use.line, use.column)
    starts = [
        (node.line, node.column)
        for node in function.body
        if isinstance(node, ir.Assign)
        and isinstance(node.target, ir.Variable)
        and node.target.name == name
        and node not in index.get_ancestors(use)
    ]
    start = max((item for item in starts if item < position), default=None)
    is_in_loop = any(isinstance(outer, ir.Loop) for outer in index.get_ancestors(use))
    return start is not None and not any(
        start < (node.line, node.column) and (is_in_loop or (node.line, node.column) < position)
        for node in index.nodes
        if isinstance(node, ir.Invalidate) or is_builtin_call(node, "clear", "clearvars")
    )


@form("exist")
def emit_exists(call: Call) -> TypedExpression | None:
    assert isinstance(scope := call.context, Scope)
    name, *kinds = (argument.text for argument in call.arguments)
    is_test = isinstance(
        parent := get_index(scope.function).parents.get(call.node), ir.Branch | ir.ShortCircuit
    ) or is_builtin_call(parent, "not")
    if name is None or kinds not in ([], ["var"], ["builtin"]):
        return None
    if name in scope.function.parameters:
        return TypedExpression(arguments.emit_is_passed(scope, name), r.BOOL)
    observed = call.observed[0]
    if name in scope.function.variables or kinds == ["var"]:
        if scope.is_closed and observed.constant is not None:
            return conditions.emit_bool(bool(observed.constant))
        if _is_surely_assigned(scope.function, name, call.node):
            return conditions.emit_bool(True)
        raise NoStandaloneForm(f"whether the variable {name} exists")
    if is_test and not kinds and "." in name:
        return TypedExpression(fill("os.path.exists({x})", x=call.arguments[0]), r.BOOL)
    return conditions.emit_bool(True) if is_builtin(name) and is_test else None


@form("deal")
def emit_deal(call: Call) -> Result | None:
    values = list(call.arguments)
    if any(value.code[:2] == ("prefix", "*") for value in values):
        return None
    if len(values) == 1 and call.nargout > 1 and not integers.is_pure(values[0].code):
        values = [call.context.bind(values[0], "value")]
    return values * max(call.nargout, 1) if len(values) == 1 else values
