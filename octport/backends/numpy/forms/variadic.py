"""Associative builtins with more than two arguments, as nested calls."""

from functools import reduce

from octport.backends.numpy.forms.registry import Call, form
from octport.backends.numpy.scope import Scope
from octport.backends.numpy.values import Result, TypedExpression, get_first


@form("gcd", "lcm", "xor")
def emit_nested_calls(call: Call) -> Result | None:
    assert isinstance(scope := call.context, Scope)
    if len(call.arguments) < 3 or call.nargout > 1:
        return None

    def combine(left: TypedExpression, right: TypedExpression) -> TypedExpression:
        return get_first(scope.call_form(call.name, [left, right], call.node, [True]))

    return reduce(combine, call.arguments)
