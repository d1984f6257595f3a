"""Tests of `if` and `while`, `&&`, `||` and negation."""

from octport.backends.common import code as py
from octport.backends.common.code import Code
from octport.backends.numpy import conversions, integers
from octport.backends.numpy import representation as r
from octport.backends.numpy.representation import Kind
from octport.backends.numpy.scope import Scope
from octport.backends.numpy.values import TypedExpression, get_first
from octport.ir import nodes as ir

TRUE, FALSE = py.atom("True"), py.atom("False")
_OPPOSITES = {"==": "!=", "is": "is not", "in": "not in"}
_OPPOSITES |= {opposite: operator for operator, opposite in _OPPOSITES.items()}


def emit_bool(value: bool) -> TypedExpression:
    return TypedExpression(TRUE if value else FALSE, r.BOOL)


def negate(test: Code) -> Code:
    """`not a < b` stays, since `a >= b` differs for NaN."""
    test = py.ungroup(test)
    if test in (TRUE, FALSE):
        return FALSE if test == TRUE else TRUE
    if test.kind == "binary" and test.text in _OPPOSITES:
        return test._replace(text=_OPPOSITES[test.text])
    if test[:2] == ("prefix", "not "):
        return test.parts[0]
    return py.prefix("not ", test)


def negate_value(test: Code) -> TypedExpression:
    """As a logical value: `~~5` is true, and not 5."""
    code = negate(test)
    is_comparison = code.kind == "binary" and code.text in (*_OPPOSITES, "<", "<=", ">", ">=")
    is_bool = is_comparison or code[:2] == ("prefix", "not ") or code in (TRUE, FALSE)
    return TypedExpression(code if is_bool else py.call("bool", code), r.BOOL)


def _list_operands(test: Code, operator: str) -> list[Code]:
    test = py.ungroup(test)
    if test[:2] != ("binary", operator):
        return [test]
    return [operand for part in test.parts for operand in _list_operands(part, operator)]


def combine(operator: str, *tests: Code) -> Code:
    """With `and` or `or`, less the operands that decide nothing."""
    neutral = TRUE if operator == "and" else FALSE
    operands: list[Code] = []
    for operand in (inner for test in tests for inner in _list_operands(test, operator)):
        if operand == negate(neutral) and all(map(integers.is_pure, operands)):
            return operand
        if operand != neutral and not (operand in operands and integers.is_pure(operand)):
            operands.append(operand)
    code = operands[0] if operands else neutral
    for operand in operands[1:]:
        code = py.binary(operator, code, operand)
    return code


def to_test(value: TypedExpression) -> Code:
    if value.kind in (Kind.OPAQUE, Kind.MIXED):
        return py.ungroup(value.code)
    if isinstance(value.node, ir.Constant):
        return TRUE if value.node.value else FALSE
    if conversions.get_callee_name(value.code) == "bool":
        return value.code.parts[1]
    if value.is_scalar and (literal := py.get_integer_value(value.code)) is not None:
        return TRUE if literal else FALSE
    return conversions.to_condition(value)


def emit_short_circuit(scope: Scope, node: ir.ShortCircuit) -> TypedExpression:
    left = scope.emit(node.left)
    with scope.forbid_lines():
        right = scope.emit(node.right)
    name = "and" if node.operator[0] == "&" else "or"
    if len(node.operator) == 1 and not left.is_scalar:
        return get_first(scope.call_form(name, [left, right], node, [True]))
    code = combine(name, to_test(left), to_test(right))
    is_bool = all(value.dtype == "bool" for value in (left, right)) or code in (TRUE, FALSE)
    return TypedExpression(code if is_bool else py.call("bool", code), r.BOOL)
