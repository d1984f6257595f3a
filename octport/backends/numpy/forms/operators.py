"""Arithmetic, comparison and logical operators."""

from math import inf

from octport.backends.common import code as py
from octport.backends.common.code import COMPARISON_OPERATORS, Code
from octport.backends.numpy import conditions, conversions, integers, variables
from octport.backends.numpy import representation as r
from octport.backends.numpy.context import Style
from octport.backends.numpy.errors import NoStandaloneForm
from octport.backends.numpy.forms import edges
from octport.backends.numpy.forms.operands import DOUBLE_DTYPES, broadcast
from octport.backends.numpy.forms.registry import Call, form
from octport.backends.numpy.forms.saturation import emit_saturation
from octport.backends.numpy.forms.text_arguments import get_trusted_type
from octport.backends.numpy.representation import Kind, Shape
from octport.backends.numpy.templates import fill
from octport.backends.numpy.values import TypedExpression
from octport.ir import nodes as ir
from octport.ir.queries import get_index
from octport.types import value_type as t
from octport.types.arithmetic import infer_elementwise

_ARITHMETIC = {"plus": "+", "minus": "-", "times": "*", "rdivide": "/", "power": "**"}
_NUMPY_NUMBERS = [f"np.{name}" for name in "sum mean sqrt exp log dot linalg.norm".split()]


def to_operand(value: TypedExpression) -> TypedExpression:
    if conversions.is_starred(value):
        raise NoStandaloneForm("a comma-separated list is an operand")
    if value.kind is Kind.MIXED and not value.observed.classes:
        return value._replace(representation=r.FLOAT)
    return conversions.to_numeric(value)


def narrow_to_scalar(value: TypedExpression) -> TypedExpression:
    """An array that had one element in every run is a scalar; the code raises if it is not."""
    return conversions.to_scalar(value) if value.observed.is_scalar else value


def narrow_fixed(call: Call, value: TypedExpression) -> TypedExpression:
    """Like `narrow_to_scalar`, but a selection may be longer for other data, and stays."""
    is_selection = isinstance(value.node, ir.Index | ir.CallBuiltin)
    return value if is_selection and not call.context.is_closed else narrow_to_scalar(value)


def align(
    call: Call, left: TypedExpression, right: TypedExpression
) -> tuple[TypedExpression, TypedExpression, Shape]:
    if left.shape is not right.shape and not (left.is_scalar or right.is_scalar):
        left, right = narrow_fixed(call, left), narrow_fixed(call, right)
    if Shape.EMPTY in (left.shape, right.shape):
        shape = r.join_shapes(left.shape, right.shape)
        return left, right, Shape.ROW if shape is Shape.SCALAR else shape
    (left, right), shape = broadcast([left, right])
    return left, right, shape


def _is_within_subscript(call: Call) -> bool:
    ancestors = get_index(call.context.function).get_ancestors(call.node)
    return any(isinstance(node, ir.Index | ir.Content) for node in ancestors)


def may_overflow(call: Call, shape: Shape) -> bool:
    """Whether integers may pass 2^53, where doubles round and NumPy's arrays later wrap around."""
    observed, context = call.observed[0], call.context
    if observed.classes and observed.magnitude > t.FLINTMAX and observed.low <= observed.high:
        return True
    proved = context.table.values.get(call.node, t.UNKNOWN)
    if proved.magnitude <= t.FLINTMAX or _is_within_subscript(call):
        return False
    if context.is_closed and observed.classes:
        return False
    return shape is not Shape.SCALAR or (
        context.style > Style.IDIOMATIC and call.name not in ("plus", "minus")
    )


def to_float(value: TypedExpression) -> TypedExpression:
    """Code whose value has a floating-point type."""
    code = py.ungroup(value.code)
    if value.dtype == "complex" or not variables.may_hold_ints(code):
        return value
    if not value.is_scalar:
        return conversions.replace(value, conversions.cast_array(code, "float"), dtype="float")
    literal = py.get_integer_value(code)
    return conversions.replace(
        value, py.call("float", code) if literal is None else fill(f"{literal}.0"), dtype="float"
    )


def _force_float(
    left: TypedExpression, right: TypedExpression
) -> tuple[TypedExpression, TypedExpression]:
    if not (variables.may_hold_ints(left.code) and variables.may_hold_ints(right.code)):
        return left, right
    is_right = py.get_integer_value(right.code) is not None or (
        right.is_scalar and not left.is_scalar
    )
    return (left, to_float(right)) if is_right else (to_float(left), right)


def _is_numpy_number(code: Code) -> bool:
    """Whether `code` is evidently a NumPy scalar, which divides as Octave does."""
    code = py.ungroup(code)
    if code.kind in ("binary", "prefix") and code.text in ("+", "-", "*", "/", "**"):
        return any(map(_is_numpy_number, code.parts))
    if code[:2] == ("call", "[]"):  # of a matrix: a vector may be a list
        return len(code.parts) > 2
    return code[:2] == ("binary", "@") or conversions.get_callee_name(code) in _NUMPY_NUMBERS


def _may_raise(call: Call, left: TypedExpression, right: TypedExpression) -> bool:
    """Python's numbers raise on a zero divisor, where Octave has Inf or NaN."""
    if _is_numpy_number(left.code) or _is_numpy_number(right.code):
        return False
    is_complex = right.dtype == "complex"
    if not (is_complex or edges.may_equal(call.context, right, 0)):
        return False
    is_evident = edges.has_nonfinite_result(call) or edges.has_complex_result(call)
    return is_evident or call.context.style > Style.IDIOMATIC


def emit_elementwise(
    call: Call, operator: str, left: TypedExpression, right: TypedExpression
) -> TypedExpression:
    left, right, shape = align(call, to_operand(left), to_operand(right))
    narrow = [value.dtype for value in (left, right) if value.representation.is_saturating]
    if narrow or "float32" in (left.dtype, right.dtype):
        result = r.make_numeric(shape, narrow[0] if narrow else "float32")
        return _emit_narrow(call, operator, left, right, result)
    if left.dtype == "bool" and (right.dtype == "bool" or operator == "**"):
        left = conversions.to_number(left)
    dtype = max(left.dtype, right.dtype, "int", key=DOUBLE_DTYPES.index)
    if operator == "/":
        return _emit_quotient(call, left, right, r.make_numeric(shape, dtype))
    if operator == "**":
        return _emit_power(call, left, right, r.make_numeric(shape, dtype))
    observed = call.observed[0]
    is_large = (
        observed.classes and observed.complexity == t.REAL and observed.magnitude > t.FLINTMAX
    )
    is_integral = left.observed.is_integer_valued and right.observed.is_integer_valued
    is_large_product = is_large and is_integral and dtype == "float" and operator == "*"
    if is_large_product or (dtype == "int" and may_overflow(call, shape)):
        (left, right), dtype = _force_float(left, right), "float"
    code = py.binary(operator, left.code, right.code)
    if dtype == "int" and operator in "+-" and "bool" not in (left.dtype, right.dtype):
        left_constant, right_constant = (integers.split_sum(part)[1] for part in code.parts)
        is_literal = py.get_integer_value(left.code) is not None
        is_as_written = all(map(_is_constant_expression, (left, right)))
        if not is_as_written and (right_constant or (left_constant and not is_literal)):
            code = _simplify(code, shape)
    return TypedExpression(code, r.make_numeric(shape, dtype))


def _is_constant_expression(value: TypedExpression) -> bool:
    return value.node is not None and all(
        isinstance(node, ir.Constant)
        or (isinstance(node, ir.CallBuiltin) and node.name in (*_ARITHMETIC, "uminus"))
        for node in ir.walk(value.node)
    )


def _emit_quotient(
    call: Call, left: TypedExpression, right: TypedExpression, operands: r.Representation
) -> TypedExpression:
    result = operands if operands.dtype == "complex" else operands.with_dtype("float")
    if operands.shape is Shape.SCALAR and _may_raise(call, left, right):
        return TypedExpression(fill("np.divide({a}, {b})", a=left, b=right), result)
    code = py.binary("/", left.code, right.code)
    return TypedExpression(code._replace(function="int") if operands == r.INT else code, result)


def _simplify(code: Code, shape: Shape) -> Code:
    """An array keeps its terms, since one that cancels may give the result its shape."""
    simplified = integers.simplify_sum(code)
    term_count = sum(len(integers.split_sum(part)[0]) for part in code.parts)
    return (
        simplified
        if shape is Shape.SCALAR or len(integers.split_sum(simplified)[0]) == term_count
        else code
    )


def _get_double_type(call: Call, operand: TypedExpression) -> t.ValueType:
    """What is known of the elements of `operand`, once they are doubles."""
    known = get_trusted_type(call.context, operand)
    if operand.representation.is_saturating:
        limits = t.make_elements(t.CLASSES[operand.dtype])
        return t.make_integers(max(known.low, limits.low), min(known.high, limits.high))
    may_be_nan = edges.may_occur(call.context, operand, lambda type_: type_.may_be_nan)
    return t.make_doubles(known.low, known.high, known.is_integer_valued, may_be_nan)


def _emit_narrow(
    call: Call,
    operator: str,
    left: TypedExpression,
    right: TypedExpression,
    result: r.Representation,
) -> TypedExpression:
    """Octave computes in double, and converts to the integer class or to single."""
    if not result.is_saturating:
        return TypedExpression(
            py.call("np.float32", py.binary(operator, left.code, right.code)), result
        )
    name = next(name for name, symbol in _ARITHMETIC.items() if symbol == operator)
    known = infer_elementwise(name, _get_double_type(call, left), _get_double_type(call, right))
    if operator != "/":  # NumPy divides integers in double precision itself
        left, right = (
            conversions.to_dtype(value, "float") if value.representation.is_saturating else value
            for value in (left, right)
        )
    code = py.binary(operator, left.code, right.code)
    return emit_saturation(call.context, TypedExpression(code, result), known, result.dtype)


def _emit_power(
    call: Call, base: TypedExpression, exponent: TypedExpression, result: r.Representation
) -> TypedExpression:
    context, observed = call.context, call.observed[0]
    is_integer = exponent.dtype in ("int", "bool") or exponent.type.is_integer_valued
    is_root = not is_integer and base.type.low < 0 and result.dtype != "complex"
    if is_root and edges.may_be_complex(call) and (observed.classes or context.style):
        code = fill("np.emath.power({a}, {b})", a=base, b=exponent)
        return TypedExpression(code, result.with_dtype("complex"))
    is_scalar, is_closed = result.shape is Shape.SCALAR, context.is_closed
    literal = py.get_integer_value(py.ungroup(exponent.code))
    known = exponent.observed if is_closed and exponent.observed.classes else exponent.type
    # NumPy's integers overflow, and have no negative powers.
    if result.dtype == "int" and (known.low < 0 or may_overflow(call, result.shape)):
        result = result.with_dtype("float")
        if not (is_scalar and literal is not None and literal <= 0):
            base = to_float(base)
        elif literal and not base.code.text.isdigit():
            exponent = to_float(exponent)
    elif result.dtype == "float" and not is_scalar and literal not in (0, 1, 2, 3):
        is_negative = literal is not None and literal < 0
        if base.dtype == "int" or (is_negative and not is_closed):
            base, exponent = _force_float(base, exponent)
    overflows = observed.classes and observed.complexity == t.REAL and observed.magnitude == inf
    if result == r.FLOAT and (overflows or (context.style > Style.IDIOMATIC and literal != 2)):
        return TypedExpression(fill("np.float_power({a}, {b})", a=base, b=exponent), result)
    return TypedExpression(py.binary("**", base.code, exponent.code), result)


@form(*_ARITHMETIC, "ldivide")
def emit_arithmetic(call: Call) -> TypedExpression | None:
    if len(call.arguments) < 2:
        return None
    if call.name == "ldivide":
        return emit_elementwise(call, "/", *reversed(call.arguments))
    result, *others = call.arguments
    for other in others:
        result = emit_elementwise(call, _ARITHMETIC[call.name], result, other)
    return result


@form("uminus", "uplus")
def emit_sign(call: Call) -> TypedExpression:
    value = conversions.to_number(to_operand(call.arguments[0]))
    if call.name == "uplus":
        return value
    if value.representation.is_saturating:
        zero = TypedExpression(py.integer(0), r.INT, t.make_constant(0))
        return _emit_narrow(call, "-", zero, value, value.representation)
    return TypedExpression(py.prefix("-", value.code), value.representation)


def _to_characters(value: TypedExpression) -> TypedExpression:
    if value.type.is_scalar or value.observed.is_scalar:
        return value._replace(representation=r.FLOAT)
    return TypedExpression(fill("np.array(list({x}))", x=value), r.ROW)


def _to_ordered(value: TypedExpression) -> TypedExpression:
    if value.dtype != "complex":
        return value
    is_real = not value.observed.classes or value.observed.complexity == t.REAL
    if not is_real:
        raise NoStandaloneForm("complex numbers are compared by size")
    return conversions.replace(value, py.attribute(value.code, "real"), dtype="float")


@form(*COMPARISON_OPERATORS)
def emit_comparison(call: Call) -> TypedExpression | None:
    (left, right), operator = call.arguments, COMPARISON_OPERATORS[call.name]
    if Kind.OPAQUE in (left.kind, right.kind):
        return None
    if left.is_text and right.is_text:
        left, right = _to_characters(left), _to_characters(right)
    elif Kind.MIXED in (left.kind, right.kind):
        return TypedExpression(py.binary(operator, left.code, right.code), r.BOOL)
    left, right, shape = align(call, to_operand(left), to_operand(right))
    if operator not in ("==", "!="):
        left, right = _to_ordered(left), _to_ordered(right)
    literals = [py.get_integer_value(py.ungroup(value.code)) for value in (left, right)]
    if None not in literals:
        return conditions.emit_bool(getattr(int, f"__{call.name}__")(*literals))
    right_truth = {conditions.TRUE: 1, conditions.FALSE: 0}.get(right.code, literals[1])
    if left.representation == r.BOOL and operator in ("==", "!=") and right_truth in (0, 1):
        is_same = (operator == "==") == bool(right_truth)
        return TypedExpression(left.code, r.BOOL) if is_same else conditions.negate_value(left.code)
    if left.dtype == right.dtype == "int":
        code = integers.compare_integers(operator, left.code, right.code)
    else:
        code = py.binary(operator, left.code, right.code)
    return TypedExpression(code, r.make_numeric(shape, "bool"))


def _to_logical(value: TypedExpression) -> Code:
    if value.dtype == "bool":
        return value.code
    return py.binary("!=", value.code, py.integer(0))


@form("and", "or")
def emit_logical(call: Call) -> TypedExpression | None:
    if len(call.arguments) != 2:
        return None
    left, right, shape = align(call, *map(to_operand, call.arguments))
    if shape is Shape.SCALAR and not call.context.is_polymorphic and integers.is_pure(right.code):
        return TypedExpression(
            conditions.combine(call.name, _to_logical(left), _to_logical(right)), r.BOOL
        )
    code = py.binary("&" if call.name == "and" else "|", _to_logical(left), _to_logical(right))
    return TypedExpression(code, r.make_numeric(shape, "bool"))


@form("not")
def emit_negation(call: Call) -> TypedExpression:
    (value,) = call.arguments
    if value.kind in (Kind.OPAQUE, Kind.MIXED) or (
        value.is_scalar and not call.context.is_polymorphic
    ):
        return conditions.negate_value(conditions.to_test(value))
    value = to_operand(value)
    if value.dtype != "bool":
        code = py.binary("==", value.code, py.integer(0))
    elif call.context.is_polymorphic:
        code = py.call("np.logical_not", value.code)
    else:
        code = py.prefix("~", value.code)
    return TypedExpression(code, value.representation.with_dtype("bool"))


@form("transpose", "ctranspose")
def emit_transpose(call: Call) -> TypedExpression:
    (value,) = call.arguments
    code, flipped = value.code, {Shape.ROW: Shape.COLUMN, Shape.COLUMN: Shape.ROW}
    if value.kind is Kind.TEXT:
        if value.is_text:
            return TypedExpression(py.call("list", code), r.TEXT.with_shape(Shape.MATRIX))
        if value.observed.is_column:
            return TypedExpression(fill('"".join({x})', x=code), r.TEXT)
        return conversions.replace(value, fill('["".join(column) for column in zip(*{x})]', x=code))
    is_complex = value.dtype == "complex" or (
        value.observed.classes and value.observed.complexity != t.REAL
    )
    if call.name == "ctranspose" and value.is_numeric and is_complex:
        code = py.call("np.conj", py.ungroup(code))
    if value.shape is Shape.MATRIX and value.is_numeric:
        code = conversions.transpose(code)
    elif value.shape is Shape.MATRIX:
        code = fill("[list(column) for column in zip(*{x})]", x=code)
    return TypedExpression(
        code, value.representation.with_shape(flipped.get(value.shape, value.shape))
    )
