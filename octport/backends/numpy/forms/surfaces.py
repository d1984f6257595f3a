"""`peaks`, the sample surface of plotting exercises."""

from octport.backends.numpy import conversions
from octport.backends.numpy import representation as r
from octport.backends.numpy.forms.operands import make_value, unpack_outputs
from octport.backends.numpy.forms.registry import Call, form
from octport.backends.numpy.templates import fill
from octport.backends.numpy.values import Result, TypedExpression


@form("peaks")
def emit_peaks(call: Call) -> Result | None:
    arguments = list(call.arguments) or [make_value("49", r.INT)]
    if not call.nargout or not all(x.is_numeric for x in arguments):
        return None
    if len(arguments) == 1 and arguments[0].is_scalar:
        arguments = [
            make_value("np.linspace(-3, 3, {n})", r.ROW, n=conversions.to_int(arguments[0]))
        ]
    if all(x.is_vector for x in arguments):
        x = call.context.bind(arguments[0], "points")
        grid = fill("np.meshgrid({x}, {y})", x=x, y=arguments[1] if arguments[1:] else x)
        if call.nargout == 1:
            return make_value("octave_compat.peaks(*{grid})", r.MATRIX, grid=grid)
        arguments = [TypedExpression(code, r.MATRIX) for code in unpack_outputs(call, grid, "X Y")]
    if len(arguments) != 2 or arguments[0].shape is not arguments[1].shape:
        return None
    x, y = arguments
    z = make_value("octave_compat.peaks({x}, {y})", r.make_numeric(x.shape), x=x, y=y)
    return z if call.nargout == 1 else [x, y, z]
