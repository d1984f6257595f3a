"""NumPy's forms of builtins, where the arguments' types make them give Octave's bits.

A form returns None to leave the call to the runtime.
"""

from collections.abc import Callable
from typing import NamedTuple

from octport.analysis.type_table import TypeTable
from octport.backends.common import code as py
from octport.backends.common.code import Code
from octport.backends.python import representation as r
from octport.backends.python.context import Context
from octport.backends.python.policy import EmissionPolicy
from octport.backends.python.values import (
    TypedExpression,
    access_length,
    make_value,
    oc,
    to_double,
    to_int,
)
from octport.builtins.registry import Builtin
from octport.builtins.rules.reductions import ALL_AXES, get_axis
from octport.ir import nodes as ir
from octport.ir.queries import is_builtin_call
from octport.types import value_type as t
from octport.types.value_type import ValueType

_CONSTANTS = {"pi": "np.pi", "e": "np.e", "true": "True", "false": "False"}
_CONSTANTS |= dict.fromkeys(("Inf", "inf"), "np.inf") | dict.fromkeys(("NaN", "nan"), "np.nan")
_CONSTANTS |= dict.fromkeys("ijIJ", "1j")
_MAX_NUMEL = 2.0**32


class BuiltinCall(NamedTuple):
    context: Context
    node: ir.CallBuiltin
    builtin: Builtin
    arguments: list[TypedExpression]
    result: ValueType

    def make_result(self, code: Code, forms: int, magnitude: float = r.SIZE) -> TypedExpression:
        return make_value(code, self.result, forms, magnitude)


type Form = Callable[[BuiltinCall], TypedExpression | None]
FORMS: dict[str, Form] = {}


def _form_of(*names: str) -> Callable[[Form], Form]:
    def register(form: Form) -> Form:
        FORMS.update(dict.fromkeys(names, form))
        return form

    return register


@_form_of(*_CONSTANTS)
def _emit_constant(call: BuiltinCall) -> TypedExpression | None:
    return (
        None if call.arguments else call.make_result(py.atom(_CONSTANTS[call.node.name]), r.PYTHON)
    )


def _emit_shape(call: BuiltinCall, first: int) -> Code | None:
    """NumPy's shape for the size arguments from `first` on. It raises for a negative size."""
    nodes, sizes = call.node.arguments[first:], call.arguments[first:]
    if len(nodes) == 1 and is_builtin_call(nodes[0], "size") and sizes[0].type.items:
        array = call.context.emit_value(nodes[0].arguments[0])  # type: ignore[attr-defined]
        return py.attribute(array.code, "shape") if array.is_matrix else None
    if len(sizes) == 1 and sizes[0].code.kind == "atom":
        sizes = sizes * 2
    if len(sizes) != 2 or not all(size.type.is_integer_scalar for size in sizes):
        return None
    is_valid = all(size.type.low >= 0 and not size.type.may_be_nan for size in sizes)
    if is_valid or call.context.speculates(
        call.node, lambda types: all(types[node].low >= 0 for node in nodes)
    ):
        return py.tuple_of(py.ungroup(to_int(size)) for size in sizes)
    return None


@_form_of("zeros", "ones")
def _emit_filled(call: BuiltinCall) -> TypedExpression | None:
    shape = _emit_shape(call, 0)
    return shape and call.make_result(py.call(f"np.{call.node.name}", shape), r.ARRAY)


@_form_of("reshape")
def _emit_reshape(call: BuiltinCall) -> TypedExpression | None:
    if (
        not call.arguments
        or call.arguments[0].forms != r.ARRAY
        or not call.result.is_a(t.DOUBLE_OR_LOGICAL)
    ):
        return None
    is_square_shorthand = len(call.arguments) == 2 and call.arguments[1].type.is_scalar
    # NumPy would take -1 for "the rest", where Octave raises.
    if (
        is_square_shorthand
        or not (shape := _emit_shape(call, 1))
        or not call.context.speculates(call.node)
    ):
        return None
    sizes = shape.parts if shape.kind == "sequence" else (shape,)
    return call.make_result(
        py.method(call.arguments[0].code, "reshape", *sizes, order=py.text("F")), r.ARRAY
    )


@_form_of("size", "rows", "columns")
def _emit_size(call: BuiltinCall) -> TypedExpression | None:
    if not call.arguments or not (array := call.arguments[0]).is_matrix:
        return None
    if call.node.nargout == 2 and len(call.arguments) == 1:
        length = r.Representation(r.INT, r.SIZE)
        return TypedExpression(
            py.attribute(array.code, "shape"), call.result, length, outputs=(length, length)
        )
    dimension = {"rows": 1, "columns": 2}.get(call.node.name)
    if len(call.arguments) == 2 and call.node.name == "size" and call.node.nargout <= 1:
        dimension = py.get_integer_value(call.arguments[1].code)
    return (
        call.make_result(access_length(array.code, dimension - 1), r.INT)
        if dimension in (1, 2)
        else None
    )


@_form_of("numel", "length")
def _emit_count(call: BuiltinCall) -> TypedExpression | None:
    if len(call.arguments) != 1 or (array := call.arguments[0]).forms != r.ARRAY:
        return None
    if array.type.is_column:
        return call.make_result(py.call("len", py.ungroup(array.code)), r.INT)
    is_count = call.node.name == "numel" or array.type.is_vector
    return call.make_result(py.attribute(array.code, "size"), r.INT) if is_count else None


@_form_of("isempty")
def _emit_is_empty(call: BuiltinCall) -> TypedExpression | None:
    match call.arguments:
        case [text] if text.forms == r.TEXT:
            return call.make_result(py.binary("==", text.code, py.text("")), r.PYTHON)
        case [array] if array.forms == r.ARRAY:
            return call.make_result(
                py.binary("==", py.attribute(array.code, "size"), py.integer(0)), r.PYTHON
            )
    return None


@_form_of("strcmp")
def _emit_text_equality(call: BuiltinCall) -> TypedExpression | None:
    # Two empty strings may differ in shape.
    match call.arguments:
        case [left, right] if left.forms == right.forms == r.TEXT and (
            left.type.text or right.type.text
        ):
            return call.make_result(py.binary("==", left.code, right.code), r.PYTHON)
    return None


def emit_ufunc(call: BuiltinCall) -> TypedExpression | None:
    """`np.log(x)` only if x is not negative, since Octave's result would then be complex."""
    if len(call.arguments) != 1 or (operand := call.arguments[0]).type.classes != t.DOUBLE:
        return None
    policy, node = call.context.policy, call.node
    if policy.shows_storage(node, call.result):
        return None
    if operand.type.complexity != t.REAL:
        is_entire = node.name in ("exp", "sin", "cos", "sinh", "cosh", "isnan", "isinf", "isfinite")
        if not is_entire or not policy.expects(
            call.context.table, node, lambda types: types[node.arguments[0]].is_real
        ):
            return None
    elif call.result.complexity != t.REAL:
        return None
    if operand.forms & r.INT and call.result.is_integer_valued and call.result.classes == t.DOUBLE:
        return None  # NumPy would give an integer
    forms = operand.forms & r.ARRAY | (r.NUMPY if operand.forms & r.SCALAR else 0)
    return call.make_result(py.call(f"np.{call.builtin.ufunc}", py.ungroup(operand.code)), forms)


@_form_of("abs")
def _emit_abs(call: BuiltinCall) -> TypedExpression | None:
    if len(call.arguments) != 1 or (operand := call.arguments[0]).type.classes != t.DOUBLE:
        return None
    policy, node = call.context.policy, call.node
    # NumPy's `abs` of a complex array is less accurate than `hypot`, and Python's can overflow.
    is_exact = operand.type.is_real or operand.forms == r.NUMPY
    if not (
        is_exact
        or policy.expects(call.context.table, node, lambda types: types[node.arguments[0]].is_real)
    ):
        return None
    if policy.shows_storage(node, call.result):
        return None
    name = "np.abs" if operand.is_in(r.IEEE) and operand.forms & r.ARRAY else "abs"
    return TypedExpression(
        py.call(name, py.ungroup(operand.code)), call.result, operand.representation
    )


@_form_of("double")
def _emit_double(call: BuiltinCall) -> TypedExpression | None:
    is_plain = len(call.arguments) == 1 and call.arguments[0].type.is_a(t.DOUBLE_OR_LOGICAL)
    return to_double(call.arguments[0]) if is_plain else None


@_form_of("int64", "uint64")
def _emit_long_literal(call: BuiltinCall) -> TypedExpression | None:
    """An integer literal keeps all its digits, even beyond 2^53, as the direct argument."""
    literal, sign = call.node.arguments[0] if len(call.arguments) == 1 else call.node, 1
    while (
        isinstance(literal, ir.CallBuiltin)
        and literal.name in ("uminus", "uplus")
        and literal.is_syntax
    ):
        sign = -sign if literal.name == "uminus" else sign
        literal = literal.arguments[0]
    if not isinstance(literal, ir.Constant) or literal.value.real < t.FLINTMAX:
        return None
    digits = literal.text.replace("_", "")
    base = 0 if digits[:2].lower() in ("0x", "0b") else 10
    if base and not digits.isdigit():
        return None
    return call.make_result(oc(call.node.name, py.integer(sign * int(digits, base))), r.ANY_FORM)


@_form_of("mod", "rem")
def _emit_remainder(call: BuiltinCall) -> TypedExpression | None:
    if len(call.arguments) != 2 or not call.result.is_integer_valued or call.result.low != 0:
        return None
    (dividend, divisor), node = call.arguments, call.node
    if dividend.type.classes != t.DOUBLE or not dividend.type.is_real or divisor.forms != r.INT:
        return None
    # Octave takes a quotient that is nearly an integer to be one, which beyond 2^53 they all are.
    is_small = dividend.forms == r.INT or dividend.type.magnitude < t.FLINTMAX
    if not (
        is_small
        or call.context.policy.expects(
            call.context.table, node, lambda types: types[node.arguments[0]].magnitude < t.FLINTMAX
        )
    ):
        return None
    return call.make_result(
        py.binary("%", dividend.code, divisor.code),
        dividend.forms,
        divisor.representation.magnitude,
    )


def _get_flattened(call: BuiltinCall) -> TypedExpression:
    """The A of a first argument `A(:)`, for a reduction in which order does not matter."""
    match call.node.arguments[0]:
        case ir.Index(base, [ir.Colon()]) if len(call.arguments) == 1:
            array = call.context.emit_value(base)
            return array if array.is_matrix else call.arguments[0]
    return call.arguments[0]


@_form_of("sum", "prod", "mean", "any", "all")
def _emit_reduction(call: BuiltinCall) -> TypedExpression | None:
    """NumPy multiplies in order, but adds in pairs, which rounds differently."""
    if not 1 <= len(call.arguments) <= 2 or not (source := call.arguments[0]).is_matrix:
        return None
    name, array = call.node.name, source.type
    axis = get_axis(array, call.arguments[1].type if call.arguments[1:] else None)
    adds_exactly = (
        array.is_integer_valued and array.magnitude * min(array.numel.high, _MAX_NUMEL) < t.FLINTMAX
    )
    is_exact = (
        array.classes == t.LOGICAL if name in ("any", "all") else name == "prod" or adds_exactly
    )
    if axis is None or not (array.is_real and is_exact):
        return None
    # Octave reduces a 0x0 matrix downwards to 1x1, and its mean of an empty row is empty.
    if (axis == 0 and array.rows.low == array.columns.low == 0) or (
        name == "mean" and array.rows.allows(1) and not array.columns.low
    ):
        return None
    source = source if name == "prod" else _get_flattened(call)
    keywords = {} if axis == ALL_AXES else {"axis": py.integer(axis), "keepdims": py.atom("True")}
    if array.classes != t.DOUBLE and name in ("sum", "prod"):
        keywords["dtype"] = py.atom("float")
    return call.make_result(
        py.method(source.code, name, **keywords), r.NUMPY if axis == ALL_AXES else r.ARRAY
    )


def is_native_extreme(policy: EmissionPolicy, table: TypeTable, node: ir.CallBuiltin) -> bool:
    """Whether to write `max(v)` as `np.nanmax(v)`, which raises for an empty vector."""
    array = table[node.arguments[0]]
    if len(node.arguments) != 1 or node.nargout not in (0, 1) or array.is_scalar:
        return False
    is_real_vector = array.is_vector and array.is_real and array.classes == t.DOUBLE
    return is_real_vector and policy.speculates(
        table, node, lambda types: not types[node.arguments[0]].may_be_empty
    )


@_form_of("max", "min")
def _emit_extreme(call: BuiltinCall) -> TypedExpression | None:
    name, arguments = call.node.name, call.arguments
    if len(arguments) == 2 and all(value.forms == r.INT for value in arguments):
        magnitude = max(value.representation.magnitude for value in arguments)
        return call.make_result(
            py.call(name, *(py.ungroup(value.code) for value in arguments)), r.INT, magnitude
        )
    if not arguments or not is_native_extreme(call.context.policy, call.context.table, call.node):
        return None
    source = _get_flattened(call)
    source = (
        to_double(source)
        if source.is_in(r.IEEE)
        else make_value(oc("double", source), source.type, r.IEEE)
    )
    return make_value(
        py.call(f"np.nan{name}", py.ungroup(source.code)), call.result.as_scalar(), r.NUMPY
    )
