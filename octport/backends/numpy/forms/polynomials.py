"""Polynomials and filters, where a pattern cannot state the result."""

from octport.backends.numpy import conversions
from octport.backends.numpy import representation as r
from octport.backends.numpy.forms import operands
from octport.backends.numpy.forms.operands import make_value, unpack_outputs
from octport.backends.numpy.forms.patterns import emit_first_match
from octport.backends.numpy.forms.registry import Call, form
from octport.backends.numpy.forms.text_arguments import get_constant_text
from octport.backends.numpy.representation import Shape
from octport.backends.numpy.templates import fill
from octport.backends.numpy.values import Outputs, Result, TypedExpression
from octport.builtins.patterns import Pattern


@form("conv", "fftconv")
def emit_convolution(call: Call) -> Result | None:
    """The result is oriented as the longer operand, or on a tie as the second."""
    if len(call.arguments) != 2 or not all(map(operands.is_double, call.arguments)):
        return None
    shapes, expected = {x.shape for x in call.arguments}, call.expected[0]
    if call.name == "conv" and Shape.MATRIX not in shapes and shapes != {Shape.ROW, Shape.COLUMN}:
        return None
    if expected and expected.is_vector:
        pattern = Pattern("a: 1d float, b: 1d", "np.convolve({a}, {b})", expected.shape)
    else:
        layout = "(-1, 1) if len({a} if {a}.size > {b}.size else {b}) > 1 else (1, -1)"
        template = f"np.convolve({{a}}.ravel(), {{b}}.ravel()).reshape({layout})"
        pattern = Pattern("a: 2d float, b: 2d", template, "matrix")
    return emit_first_match(call, [pattern])


@form("polyfit")
def emit_fit_with_statistics(call: Call) -> Result | None:
    """The second output has the residual's norm and what `polyval` needs for error bounds."""
    if call.nargout != 2 or len(call.arguments) != 3:
        return None
    x, y, degree = call.arguments
    if not (x.is_vector and y.is_vector and degree.is_scalar):
        return None
    degree = conversions.to_int(degree)
    code = fill("octave_compat.polyfit({x}, {y}, {n})", x=x, y=y, n=degree)
    return Outputs(code, [r.ROW, r.STRUCT])


@form("freqz")
def emit_frequency_response(call: Call) -> Result | None:
    if not call.nargout or not all(
        operands.is_double(x) and not x.is_matrix for x in call.arguments[:3]
    ):
        return None
    b, *others = call.arguments
    is_whole = any(get_constant_text(x) == "whole" for x in others)
    numbers = [x for x in others if not x.is_text]
    if any(x.dtype == "complex" for x in (b, *numbers)):
        return None
    holes = dict(zip(("a", "n", "rate"), numbers, strict=False))
    shape = Shape.COLUMN
    if "n" in holes and holes["n"].is_scalar:
        holes["n"] = conversions.to_int(holes["n"])
    elif "n" in holes:
        shape = holes["n"].shape
    parts = {"a": ", {a}", "n": ", {n}", "rate": ", fs={rate}"}
    options = "".join(map(parts.__getitem__, holes)) + ", whole=True" * is_whole
    code = fill(f"scipy.signal.freqz({{b}}{options})", b=b, **holes)
    response = r.make_numeric(shape, "complex")
    if call.nargout == 1:
        return make_value("{x}[1]", response, x=code)
    frequencies, values = unpack_outputs(call, code, "frequencies response")
    return [TypedExpression(values, response), TypedExpression(frequencies, r.make_numeric(shape))]
