"""Rounding and remainders."""

from octport.backends.common import code as py
from octport.backends.common.code import Code
from octport.backends.numpy import conversions
from octport.backends.numpy import representation as r
from octport.backends.numpy.context import Context, Style
from octport.backends.numpy.forms import edges, operands
from octport.backends.numpy.forms.operands import make_value
from octport.backends.numpy.forms.registry import Call, form
from octport.backends.numpy.forms.text_arguments import get_constant_text
from octport.backends.numpy.values import Result, TypedExpression
from octport.ir import nodes as ir

_DIRECTIONS = {"floor": "floor", "ceil": "ceil", "fix": "trunc"}
_IRRATIONAL_FACTORS = ("np.pi", "rng.random", "rng.standard_normal")


def _get_operand(call: Call) -> TypedExpression | None:
    x = call.arguments[0] if len(call.arguments) == 1 else None
    return conversions.to_number(x) if x and x.is_numeric and x.dtype != "complex" else None


def _gives_int(context: Context, x: TypedExpression) -> bool:
    """Python's functions give an `int`, and raise on Inf and NaN."""
    is_finite = not edges.may_be_nonfinite(context, x)
    return x.is_scalar and x.dtype == "float" and is_finite and not context.is_polymorphic


@form(*_DIRECTIONS)
def emit_directed_rounding(call: Call) -> Result | None:
    if (x := _get_operand(call)) is None or "int" in x.dtype:
        return x
    name, code = _DIRECTIONS[call.name], py.ungroup(x.code)
    if not _gives_int(call.context, x):
        return make_value(f"np.{name}({{x}})", x.representation, x=x)
    is_floor = name == "floor" or (name == "trunc" and x.type.low >= 0)
    if is_floor and code[:2] == ("binary", "/") and code.function == "int":
        return TypedExpression(code._replace(text="//"), r.INT)
    return make_value("int({x})" if name == "trunc" else f"math.{name}({{x}})", r.INT, x=x)


def _has_irrational_factor(code: Code) -> bool:
    code = py.ungroup(code)
    if code.kind == "binary" and code.text in ("*", "/"):
        return any(map(_has_irrational_factor, code.parts))
    return (conversions.get_callee_name(code) or code.text) in _IRRATIONAL_FACTORS


def _may_be_half(context: Context, x: TypedExpression) -> bool:
    if _has_irrational_factor(x.code):
        return False
    match x.node:
        case ir.CallBuiltin([radicand], _, "sqrt") if radicand in context.table.values:
            return not context.table[radicand].is_integer_valued
    return not x.type.is_integer_valued


@form("round")
def emit_round(call: Call) -> Result | None:
    if (x := _get_operand(call)) is None or "int" in x.dtype:
        return x
    return round_half_away(call.context, x, _gives_int(call.context, x))


def round_half_away(context: Context, x: TypedExpression, as_int: bool = False) -> TypedExpression:
    """Python and NumPy round a half to the even neighbour."""
    result = r.INT if as_int else x.representation
    if not _may_be_half(context, x):
        return make_value("round({x})" if as_int else "np.round({x})", result, x=x)
    if context.style is not Style.HELPERS:
        if not edges.must_handle(context, x, lambda type_: type_.low < 0):
            return make_value("int({x} + 0.5)" if as_int else "np.floor({x} + 0.5)", result, x=x)
        if context.can_add_lines or py.ungroup(x.code).kind == "atom":
            template = "int({x} + math.copysign(0.5, {x}))"
            template = template if as_int else "np.trunc({x} + np.copysign(0.5, {x}))"
            return make_value(template, result, x=context.bind(x, "unrounded"))
    template = "octave_compat.round_half_away({x})"
    return make_value(f"int({template})" if as_int else template, result, x=x)


@form("mod", "rem")
def emit_remainder(call: Call) -> Result | None:
    context, arguments = call.context, call.arguments
    if len(arguments) != 2 or not all(x.is_numeric or x.is_text for x in arguments):
        return None
    (x, y), shape = operands.broadcast([*map(conversions.to_number, arguments)])
    dtype = operands.get_common_dtype([x, y])
    result = r.make_numeric(shape, dtype)
    if dtype == "complex":
        return None
    if dtype not in operands.DOUBLE_DTYPES:
        has_integer_divisor = y.dtype == dtype or (y.type.constant or 0) > 0
        is_exact = result.is_saturating and x.dtype == dtype and has_integer_divisor
        is_exact = is_exact and not edges.may_equal(context, y, 0)
        template = "{x} % {y}" if call.name == "mod" else "np.fmod({x}, {y})"
        return make_value(template, result, x=x, y=y) if is_exact else None
    # Octave gives 0 where a fractional divisor nearly divides `x`, as in `mod(0.3, 0.1)`.
    is_fractional = y.dtype != "int" and not _has_irrational_factor(y.code)
    is_fractional &= edges.may_occur(context, y, lambda type_: not type_.is_integer_valued)
    if is_fractional or edges.may_equal(context, y, 0):
        template = f"octave_compat.{call.name}({{x}}, {{y}})"
        return make_value(template, result.with_dtype("float"), x=x, y=y)
    is_signed = any(edges.must_handle(context, v, lambda type_: type_.low < 0) for v in (x, y))
    is_truncated = call.name == "rem" and is_signed
    return make_value("np.fmod({x}, {y})" if is_truncated else "{x} % {y}", result, x=x, y=y)


@form(*_DIRECTIONS, "round")
def emit_complex_rounding(call: Call) -> Result | None:
    if len(call.arguments) != 1 or call.arguments[0].dtype != "complex":
        return None
    z = call.context.bind(call.arguments[0], "unrounded")
    name = (
        f"np.{_DIRECTIONS[call.name]}"
        if call.name in _DIRECTIONS
        else "octave_compat.round_half_away"
    )
    return make_value(f"{name}({{z}}.real) + 1j * {name}({{z}}.imag)", z.representation, z=z)


@form("idivide")
def emit_integer_division(call: Call) -> Result | None:
    values, options = call.arguments[:2], [*map(get_constant_text, call.arguments[2:])]
    if len(values) != 2 or not all(x.is_numeric for x in values):
        return None
    (x, y), shape = operands.broadcast(values)
    result = r.make_numeric(shape, dtype := operands.get_common_dtype(values))
    is_exact = all(v.dtype in (dtype, "int") or v.type.constant for v in values)
    is_zero = y.observed.classes and y.observed.low <= 0 <= y.observed.high
    if not (is_exact and result.is_saturating) or is_zero:
        return None
    rule = options[0] if options else "fix"
    # Octave 7's "fix" leaves a remainder that is never negative.
    if rule == "fix" and edges.must_handle(call.context, y, lambda type_: type_.low < 0):
        template, y = "{x} // abs({y}) * np.sign({y})", call.context.bind(y, "divisor")
    elif rule in ("fix", "floor"):
        template = "{x} // {y}"
    elif rule == "ceil":
        template = "{x} // {y} + ({x} % {y} != 0)"
        x, y = call.context.bind(x, "dividend"), call.context.bind(y, "divisor")
    else:
        return None
    return make_value(template, result, x=x, y=y)
