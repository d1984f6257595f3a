"""Operators: native where that is exact, or is exact unless it raises; otherwise a runtime call.

X' * (X * theta - y)     X.T @ (X @ theta - y)
tp / (tp + fp)           oc.mrdivide(tp, tp + fp)     two Python numbers may give 0 / 0
x .^ 3                   oc.power(x, 3)               Octave multiplies an array out
z .* w                   oc.times(z, w)               NumPy fuses a complex product
"""

from collections.abc import Sequence

from octport.analysis.type_table import TypeTable
from octport.backends.common import code as py
from octport.backends.common.code import Code
from octport.backends.python import representation as r
from octport.backends.python.consumers import ignores_zero_sign, is_position
from octport.backends.python.context import Context
from octport.backends.python.policy import Predicate
from octport.backends.python.subscript_plans import is_native_product, needs_compact_storage
from octport.backends.python.values import (
    TypedExpression,
    make_runtime_value,
    make_value,
    oc,
    to_double,
    to_float,
    to_matrix,
)
from octport.builtins.registry import get_python_name
from octport.ir import nodes as ir
from octport.ir.queries import is_builtin_call
from octport.types import arithmetic
from octport.types import value_type as t
from octport.types.value_type import ValueType

ARITHMETIC = {"plus": "+", "minus": "-", "times": "*", "rdivide": "/", "power": "**"}
LOGIC = {
    "eq": "==",
    "ne": "!=",
    "lt": "<",
    "le": "<=",
    "gt": ">",
    "ge": ">=",
    "and": "&",
    "or": "|",
}
BINARY = frozenset([*ARITHMETIC, *LOGIC, "ldivide", "mtimes", "mrdivide", "mldivide", "mpower"])
_MAX_FINITE = 1e300


class _Operation:
    """One binary operator on two operands."""

    def __init__(
        self, context: Context, node: ir.CallBuiltin, operands: Sequence[ir.Expression]
    ) -> None:
        self.context, self.node, self.result = context, node, context.table[node]
        self.left_node, self.right_node = operands

    def emit(self, name: str, left: TypedExpression, right: TypedExpression) -> TypedExpression:
        context, node = self.context, self.node
        value = None
        if name in LOGIC:
            value = self._emit_logic(name, left, right)
        elif elementwise := arithmetic.get_elementwise_form(name, left.type, right.type):
            if not needs_compact_storage(context.policy, context.table, node) and self._can_pair(
                left, right
            ):
                value = self._emit_arithmetic(elementwise, left, right)
        elif name == "mtimes" and is_native_product(context.policy, context.table, node):
            left = to_double(to_matrix(left)) if right.type.classes != t.DOUBLE else left
            product = arithmetic.infer_matrix_product(left.type, right.type)
            code = self._multiply_matrices(to_matrix(left), to_matrix(right))
            value = make_value(code, product, r.ARRAY)
        return value or make_runtime_value(oc(get_python_name(name), left, right), self.result)

    def _multiply_matrices(self, left: TypedExpression, right: TypedExpression) -> Code:
        """`@` is four times slower for an outer product, and gives 0 for -0 if both are 1x1."""

        def has_long_inner_length(types: TypeTable) -> bool:
            inner = types[self.left_node].columns
            return not inner.allows(1) or inner.high >= t.MAX_LENGTH

        is_outer = left.type.is_column and right.type.is_row
        may_be_1x1 = left.type.is_row and right.type.is_column and left.type.may_be_scalar
        if is_outer or (may_be_1x1 and not self._is_expected(has_long_inner_length)):
            return py.call("np.dot", py.ungroup(left.code), py.ungroup(right.code))
        return py.binary("@", left.code, right.code)

    def _can_pair(self, left: TypedExpression, right: TypedExpression) -> bool:
        """Whether NumPy pairs up the elements as Octave does, which it does not beyond 2-D."""
        if not all(
            side.type.is_a(t.DOUBLE_OR_LOGICAL) and side.is_in(r.NUMBERS) for side in (left, right)
        ):
            return False
        if left.type.is_scalar or right.type.is_scalar:
            return True
        return left.type.is_2d and right.type.is_2d and self.context.speculates(self.node)

    def _emit_logic(
        self, name: str, left: TypedExpression, right: TypedExpression
    ) -> TypedExpression | None:
        first, second = left.type, right.type
        is_equality = name in ("eq", "ne")
        code = py.binary(LOGIC[name], left.code, right.code)
        if (
            left.forms == right.forms == r.TEXT
            and first.is_scalar
            and second.is_scalar
            and is_equality
        ):
            return make_value(code, self.result, r.PYTHON)
        if name in ("and", "or"):
            is_exact = first.classes == second.classes == t.LOGICAL
        else:
            is_exact = is_equality or first.complexity == second.complexity == t.REAL
        if not (is_exact and self._can_pair(left, right)):
            return None
        forms = _combine_forms(left, right)
        return make_value(code, self.result, forms & ~r.INT | r.PYTHON if forms & r.INT else forms)

    def _is_expected(self, predicate: Predicate) -> bool:
        return self.context.policy.expects(self.context.table, self.node, predicate)

    def _rounds_alike(self, name: str, left: TypedExpression, right: TypedExpression) -> bool:
        """Whether the native operator gives Octave's bits."""

        def is_alike(types: TypeTable) -> bool:
            return _is_exact_if_complex(name, types[self.left_node], types[self.right_node])

        def is_likely_real(types: TypeTable) -> bool:
            operands = types[self.left_node], types[self.right_node]
            is_rare = all(
                side.complexity == t.REAL
                or (side.is_scalar and side.complexity == t.RARELY_COMPLEX)
                for side in operands
            )
            return is_rare or is_alike(types)

        if not (is_alike(self.context.table) or self._is_expected(is_likely_real)):
            return False
        if name != "power":
            return True
        # NumPy has shortcuts for some exponents of any array, even a 1x1. Octave has others.
        base, exponent = left.type, right.type
        array, array_node = (right, self.right_node) if base.is_scalar else (left, self.left_node)
        if (
            array.forms == r.ARRAY
            and array.type.may_be_scalar
            and not self._is_expected(lambda types: not types[array_node].is_scalar)
        ):
            return False
        is_literal = exponent.is_scalar and exponent.low == exponent.high
        return base.is_scalar or (is_literal and exponent.low not in (0.5, 3))

    def _emit_arithmetic(
        self, name: str, left: TypedExpression, right: TypedExpression
    ) -> TypedExpression | None:
        if not self._rounds_alike(name, left, right):
            return None
        if right.type.classes != t.DOUBLE or right.forms & r.INT or name == "power":
            left = to_double(left)
        if left.type.classes != t.DOUBLE or left.forms & r.INT or name == "power":
            right = to_double(right)
        if not self._is_total(name, left, right):
            return None
        forms, magnitude = _combine_forms(left, right), 0.0
        if forms & r.INT and name == "rdivide":
            forms = forms & ~r.INT | r.PYTHON
        elif forms & r.INT:
            magnitude = min(_estimate_magnitude(name, left, right), self.result.magnitude)
            if magnitude >= t.FLINTMAX and is_position(self.context.table, self.node):
                magnitude = r.COUNTER
            loses_sign = name == "times" and _may_give_negative_zero(left.type, right.type)
            if magnitude >= t.FLINTMAX or (
                loses_sign and not ignores_zero_sign(self.context.table, self.node)
            ):
                is_literal = py.get_integer_value(right.code) is not None
                left, right = (left, to_float(right)) if is_literal else (to_float(left), right)
                forms = _combine_forms(left, right)
            elif name == "power" and right.type.low < 0:
                forms |= r.PYTHON
        code = py.binary(ARITHMETIC[name], left.code, right.code)
        offset = py.get_integer_value(right.code)
        if (
            forms == r.INT
            and name in ("plus", "minus")
            and offset is not None
            and left.code.kind == "binary"
        ):
            code = py.add_offset(left.code, offset if name == "plus" else -offset)
        return make_value(code, self.result, forms, magnitude)

    def _is_total(self, name: str, left: TypedExpression, right: TypedExpression) -> bool:
        """Python's own numbers raise on division by zero and on an overflowing power."""
        is_ieee = not _combine_forms(left, right) & ~r.IEEE
        base, exponent = left.type, right.type
        if name == "rdivide" and not is_ieee and arithmetic.may_be_zero(exponent):
            divisor = self.right_node
            return self.context.speculates(
                self.node, lambda types: not arithmetic.may_be_zero(types[divisor])
            )
        if name != "power":
            return True
        is_real = (
            base.is_real and exponent.is_real and (base.low >= 0 or exponent.is_integer_valued)
        )
        is_finite = self.result.magnitude < _MAX_FINITE and (exponent.low >= 0 or base.low > 0)
        return (is_real or exponent.constant == 2) and (is_ieee or is_finite)


def _is_exact_if_complex(name: str, left: ValueType, right: ValueType) -> bool:
    levels = sorted((left.complexity, right.complexity))
    if name in ("plus", "minus"):
        # NumPy gives a real operand an imaginary part of 0, which loses the sign of -0 in an array.
        is_mixed = levels == [t.REAL, t.COMPLEX] and (name == "plus" or left.complexity == t.REAL)
        return not is_mixed or (left if left.complexity else right).is_scalar
    return levels == [t.REAL, t.REAL] or (name == "times" and levels == [t.REAL, t.RARELY_COMPLEX])


def _may_give_negative_zero(left: ValueType, right: ValueType) -> bool:
    return any(
        arithmetic.may_be_zero(zero) and other.low < 0
        for zero, other in ((left, right), (right, left))
    )


def _combine_forms(left: TypedExpression, right: TypedExpression) -> int:
    """The forms of the result: the operand that is further from `int` decides."""
    floor = max(left.forms & -left.forms, right.forms & -right.forms)
    # Python's `complex` takes NumPy's float64 for a `float`.
    is_python = left.type.complexity != t.REAL and left.forms & r.PYTHON and right.forms & r.NUMPY
    return (left.forms | right.forms) & ~(floor - 1) | (r.PYTHON if is_python else 0)


def _estimate_magnitude(name: str, left: TypedExpression, right: TypedExpression) -> float:
    """How large Python's exact result can be, where both operands are `int`."""
    first, second = (
        min(side.representation.magnitude, side.type.magnitude) for side in (left, right)
    )
    small, large = sorted((first, second))
    if name == "times":
        return small and small * large
    if name == "power":
        return arithmetic.raise_magnitude(first, max(0, min(right.type.high, second)))
    return large if large == r.COUNTER and small <= 2 * r.SIZE else small + large


def emit_binary(
    context: Context, node: ir.CallBuiltin, name: str, operands: Sequence[ir.Expression]
) -> TypedExpression:
    if name == "mtimes" and (scaled := _emit_diagonal_scaling(context, node)):
        return scaled
    return apply_binary(context, node, name, operands, context.emit_values(operands))


def apply_binary(
    context: Context,
    node: ir.CallBuiltin,
    name: str,
    operands: Sequence[ir.Expression],
    values: Sequence[TypedExpression],
) -> TypedExpression:
    return _Operation(context, node, operands).emit(name, *values)


def _emit_diagonal_scaling(context: Context, node: ir.CallBuiltin) -> TypedExpression | None:
    """`diag(v) * X` scales rows. Octave never builds that square matrix, which may be huge."""
    table = context.table
    match node.arguments:
        case [ir.CallBuiltin([vector], _, "diag"), matrix]:
            scales_rows = True
        case [matrix, ir.CallBuiltin([vector], _, "diag")]:
            scales_rows = False
        case _:
            return None

    def is_scaling(types: TypeTable) -> bool:
        side = types[matrix].rows if scales_rows else types[matrix].columns
        return (
            not types[matrix].may_be_scalar
            and not side.allows(1)
            and side.matches(types[vector].numel)
        )

    are_numbers = all(
        table[side].is_a(t.DOUBLE_OR_LOGICAL) and table[side].is_2d for side in (vector, matrix)
    )
    if (
        not (are_numbers and table[vector].is_vector and not table[matrix].storage_origins)
        or table[matrix].is_scalar
    ):
        return None
    is_likely = is_scaling(table) or context.policy.expects(
        table, node, lambda types: not types[matrix].may_be_scalar
    )
    if (
        not (table[vector].is_real or table[matrix].is_real)
        or not is_likely
        or not context.speculates(node, lambda _: True)
    ):
        return None
    values = context.emit_values([vector, matrix] if scales_rows else [matrix, vector])
    index = int(not scales_rows)
    factors = to_double(to_matrix(values[index]))
    if factors.type.is_column != scales_rows:
        factors = factors._replace(code=py.attribute(factors.code, "T"))
    values[index] = factors
    return make_value(py.binary("*", values[0].code, values[1].code), table[node], r.ARRAY)


def emit_transpose(context: Context, node: ir.CallBuiltin) -> TypedExpression:
    operand, result = context.emit_value(node.arguments[0]), context.table[node]
    array = operand.type
    conjugates = (
        node.name == "ctranspose" and array.complexity != t.REAL and array.classes != t.CELL
    )
    if array.is_scalar and array.is_a(t.DOUBLE_OR_LOGICAL) and not conjugates:
        return operand
    is_native = array.is_2d and operand.is_in(r.IEEE) and array.is_a(t.DOUBLE_OR_LOGICAL | t.CELL)
    if is_native and not context.policy.shows_storage(node, result):
        code = py.method(operand.code, "conj") if conjugates else operand.code
        return operand._replace(code=py.attribute(code, "T"), type=result)
    return make_runtime_value(oc(node.name, operand), result)


def emit_sign(context: Context, node: ir.CallBuiltin) -> TypedExpression:
    operand, result = context.emit_value(node.arguments[0]), context.table[node]
    if not operand.type.is_a(t.DOUBLE_OR_LOGICAL) or context.policy.shows_storage(node, result):
        return make_runtime_value(oc(node.name, operand), result)
    operand = to_double(operand)
    if node.name == "uplus":
        return operand
    if (
        operand.forms & r.INT
        and arithmetic.may_be_zero(operand.type)
        and not ignores_zero_sign(context.table, node)
    ):
        operand = to_float(operand)
    return TypedExpression(py.prefix("-", operand.code), result, operand.representation)


def is_arithmetic(node: ir.Node) -> bool:
    return is_builtin_call(node, *BINARY, "uminus", "uplus", "not", "transpose", "ctranspose")
