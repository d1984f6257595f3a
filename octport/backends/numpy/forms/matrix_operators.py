"""Matrix products, divisions and powers."""

from octport.backends.common import code as py
from octport.backends.numpy import conversions
from octport.backends.numpy import representation as r
from octport.backends.numpy.context import Style
from octport.backends.numpy.errors import NoStandaloneForm
from octport.backends.numpy.forms import edges
from octport.backends.numpy.forms.operators import (
    emit_elementwise,
    may_overflow,
    narrow_fixed,
    narrow_to_scalar,
    to_float,
    to_operand,
)
from octport.backends.numpy.forms.registry import Call, form
from octport.backends.numpy.representation import Shape
from octport.backends.numpy.templates import fill
from octport.backends.numpy.values import TypedExpression
from octport.ir import nodes as ir

_PRODUCT_SHAPES = {
    (Shape.ROW, Shape.COLUMN): Shape.SCALAR,
    (Shape.ROW, Shape.MATRIX): Shape.ROW,
    (Shape.MATRIX, Shape.COLUMN): Shape.COLUMN,
    (Shape.MATRIX, Shape.MATRIX): Shape.MATRIX,
}


def _get_operands(call: Call) -> tuple[TypedExpression, TypedExpression]:
    left, right = map(to_operand, call.arguments)
    is_product = call.name == "mtimes" and (left.shape, right.shape) in _PRODUCT_SHAPES
    is_product = is_product and left.observed.columns[:2] == right.observed.rows[:2]
    if left.is_scalar or right.is_scalar or is_product:
        return left, right
    if (left.shape, right.shape) == (Shape.COLUMN, Shape.ROW):  # these fit at any length
        return narrow_fixed(call, left), narrow_fixed(call, right)
    return narrow_to_scalar(left), narrow_to_scalar(right)


def _join_dtypes(left: TypedExpression, right: TypedExpression) -> str:
    if left.representation.is_saturating or right.representation.is_saturating:
        raise NoStandaloneForm("matrix arithmetic in an integer class")
    return r.join_dtypes(left.dtype, right.dtype) or "float32"


def _is_sometimes_scalar(call: Call, operand: TypedExpression) -> bool:
    """As the `M` of `M = 1; for ..., M = M * A; end` is."""
    shapes = edges.get_observed_shapes(call.context, operand)
    return isinstance(operand.node, ir.Variable) and {Shape.SCALAR, Shape.MATRIX} <= shapes


@form("mtimes")
def emit_product(call: Call) -> TypedExpression | None:
    if len(call.arguments) != 2:
        return None
    left, right = _get_operands(call)
    if left.is_scalar or right.is_scalar or Shape.EMPTY in (left.shape, right.shape):
        return emit_elementwise(call, "*", left, right)
    if left.is_vector and left.shape is right.shape:  # one of them has one element
        return emit_elementwise(call, "*", left, right)
    dtype = _join_dtypes(left, right)
    if dtype == "bool" or (dtype == "int" and may_overflow(call, Shape.MATRIX)):
        left, dtype = to_float(conversions.to_number(left)), "float"
    if (left.shape, right.shape) == (Shape.COLUMN, Shape.ROW):
        return TypedExpression(
            fill("np.outer({a}, {b})", a=left, b=right), r.MATRIX.with_dtype(dtype)
        )
    if (left.shape, right.shape) not in _PRODUCT_SHAPES:
        left, right = conversions.to_2d(left), conversions.to_2d(right)
    if (shape := _PRODUCT_SHAPES.get((left.shape, right.shape))) is None:
        raise NoStandaloneForm("a matrix product of an N-D array")
    if _is_sometimes_scalar(call, left) or _is_sometimes_scalar(call, right):
        code = fill("np.dot({a}, {b})", a=left, b=right)
        return TypedExpression(code, r.make_numeric(shape, dtype))
    return TypedExpression(py.binary("@", left.code, right.code), r.make_numeric(shape, dtype))


def _solve(call: Call, matrix: TypedExpression, known: TypedExpression) -> TypedExpression:
    """`matrix \\ known`. Of many least-squares solutions, Octave gives that of least norm."""
    dtype = r.join_dtypes(_join_dtypes(matrix, known), "float") or "float32"
    observed = matrix.observed
    is_square = matrix.is_matrix and (
        not observed.classes or observed.rows[:2] == observed.columns[:2]
    )
    if known.shape is Shape.ROW:
        known = conversions.to_2d(known)
    elif known.is_scalar:
        known = conversions.to_1d(known)
    template = (
        "np.linalg.solve({a}, {b})"
        if is_square and call.context.style is Style.IDIOMATIC
        else "np.linalg.lstsq({a}, {b})[0]"
    )
    result = TypedExpression(
        fill(template, a=conversions.to_2d(matrix), b=known), r.make_numeric(known.shape, dtype)
    )
    if matrix.shape is Shape.COLUMN:  # one unknown for each column
        return conversions.replace(
            result, fill("{x}[0]", x=result), shape=Shape.ROW if known.is_matrix else Shape.SCALAR
        )
    return result


def _transpose(value: TypedExpression) -> TypedExpression:
    observed = value.observed._replace(rows=value.observed.columns, columns=value.observed.rows)
    shape = {Shape.ROW: Shape.COLUMN, Shape.COLUMN: Shape.ROW}.get(value.shape, value.shape)
    code = conversions.transpose(value.code) if value.is_matrix else value.code
    return conversions.replace(value._replace(observed=observed), code, shape=shape)


@form("mldivide")
def emit_left_division(call: Call) -> TypedExpression:
    matrix, known = map(to_operand, call.arguments)
    if matrix.is_scalar:
        return emit_elementwise(call, "/", known, matrix)
    return _solve(call, matrix, known)


@form("mrdivide")
def emit_right_division(call: Call) -> TypedExpression:
    known, matrix = map(to_operand, call.arguments)
    if (matrix := narrow_to_scalar(matrix)).is_scalar:
        return emit_elementwise(call, "/", known, matrix)
    return _transpose(_solve(call, _transpose(matrix), _transpose(known)))


@form("mpower")
def emit_matrix_power(call: Call) -> TypedExpression:
    base, exponent = map(to_operand, call.arguments)
    # A vector has a power only if it has one element.
    base, exponent = (
        conversions.to_scalar(value) if value.is_vector else narrow_to_scalar(value)
        for value in (base, exponent)
    )
    if base.is_scalar and exponent.is_scalar:
        return emit_elementwise(call, "**", base, exponent)
    result = call.expected[0] or r.MATRIX
    if base.is_scalar:
        return TypedExpression(
            fill("scipy.linalg.expm(np.emath.log({a}) * {b})", a=base, b=exponent), result
        )
    if exponent.dtype == "int" or exponent.observed.is_integer_valued:
        base = to_float(conversions.to_number(base)) if base.dtype in ("int", "bool") else base
        return TypedExpression(
            fill("np.linalg.matrix_power({a}, {n})", a=base, n=conversions.to_int(exponent)),
            base.representation,
        )
    return TypedExpression(
        fill("scipy.linalg.fractional_matrix_power({a}, {b})", a=base, b=exponent), result
    )
