"""Truth: the tests of `if` and `while`, `&&`, `||` and `!`."""

from octport.backends.common import code as py
from octport.backends.common.code import Code
from octport.backends.python import representation as r
from octport.backends.python.context import Context
from octport.backends.python.values import (
    TypedExpression,
    make_runtime_value,
    make_thunk,
    make_value,
    oc,
)
from octport.ir import nodes as ir
from octport.types import value_type as t

_OPPOSITES = {"is not": "is", "==": "!=", "!=": "=="}
_KEYWORDS = {"&": "and", "|": "or"}


def emit_condition(context: Context, node: ir.Expression) -> Code:
    context.move_to(node)
    if isinstance(node, ir.Constant) and context.table[node].constant is not None:
        return py.atom(str(bool(node.value)))
    return py.ungroup(_emit_truth(context, node, "is_true"))


def _has_native_truth(value: TypedExpression) -> bool:
    """Python's `bool` accepts NaN, for which Octave raises."""
    return value.type.is_real_scalar and (value.forms == r.INT or not value.type.may_be_nan)


def _emit_truth(
    context: Context, node: ir.Expression, function: str, as_value: bool = False
) -> Code:
    """`as_value`: the result must be a `bool`, not just something that Python takes for one."""
    if isinstance(node, ir.ShortCircuit) and len(node.operator) == 2:
        code = _emit_lazily(context, node, "as_bool", as_value)
        return py.group(code) if node.is_parenthesized else code
    value = context.emit_value(node)
    if _has_native_truth(value):
        is_number = as_value and value.type.classes != t.LOGICAL
        return py.binary("!=", value.code, py.integer(0)) if is_number else value.code
    # NumPy takes the truth of one element, and raises for any other number of them.
    is_mask = value.type.classes == t.LOGICAL and not as_value
    if is_mask and context.speculates(node, lambda types: types[node].is_scalar):
        return value.code
    return oc(function, value)


def _emit_lazily(context: Context, node: ir.ShortCircuit, function: str, as_value: bool) -> Code:
    left = _emit_truth(context, node.left, function, as_value)
    skipped = context.take_snapshot()
    right = _emit_truth(context, node.right, function, as_value)
    context.restore(context.merge(skipped, context.take_snapshot()))
    return py.binary(_KEYWORDS[node.operator[0]], left, right)


def emit_short_circuit(context: Context, node: ir.ShortCircuit) -> TypedExpression:
    table, scalar_forms = context.table, r.PYTHON | r.NUMPY
    if len(node.operator) == 2:
        return make_value(_emit_lazily(context, node, "as_bool", True), t.BOOLEAN, scalar_forms)
    sides = table[node.left], table[node.right]
    if sides[0].is_scalar:
        return make_value(_emit_lazily(context, node, "is_true", False), t.BOOLEAN, scalar_forms)
    left, skipped = context.emit_value(node.left), context.take_snapshot()
    right = context.emit_value(node.right)
    context.restore(context.merge(skipped, context.take_snapshot()))
    are_masks = all(side.classes == t.LOGICAL and side.is_2d for side in sides)
    if are_masks and context.speculates(
        node, lambda types: types[node.left].is_scalar and types[node.right].is_scalar
    ):
        return make_value(
            py.binary(_KEYWORDS[node.operator], left.code, right.code),
            table[node],
            r.NUMBERS & ~r.INT,
        )
    if not sides[0].may_be_scalar:
        is_native = are_masks and context.speculates(node)
        code = (
            py.binary(node.operator, left.code, right.code)
            if is_native
            else oc(f"{_KEYWORDS[node.operator]}_", left, right)
        )
        return make_runtime_value(code, table[node])
    code = oc("both" if node.operator == "&" else "either", left, make_thunk(right.code))
    return make_runtime_value(code, table[node])


def emit_negation(context: Context, node: ir.CallBuiltin) -> TypedExpression:
    operand, result = context.emit_value(node.arguments[0]), context.table[node]
    if _has_native_truth(operand):
        code = py.ungroup(operand.code)
        if code.kind == "binary" and code.text in _OPPOSITES:
            return make_runtime_value(py.binary(_OPPOSITES[code.text], *code.parts), result)
        return make_value(py.prefix("not ", code), result, r.PYTHON)
    if operand.forms == r.ARRAY and operand.type.classes == t.LOGICAL:
        return make_value(py.prefix("~", operand.code), result, r.ARRAY)
    return make_runtime_value(oc("not_", operand), result)
