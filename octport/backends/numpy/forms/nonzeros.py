"""`find` with row and column outputs, or with a limit on a matrix."""

from octport.backends.common import code as py
from octport.backends.numpy import conversions
from octport.backends.numpy import representation as r
from octport.backends.numpy.context import Style
from octport.backends.numpy.forms.operands import make_value
from octport.backends.numpy.forms.registry import Call, form
from octport.backends.numpy.forms.text_arguments import get_constant_text
from octport.backends.numpy.representation import Shape
from octport.backends.numpy.templates import fill
from octport.backends.numpy.values import Result, TypedExpression


@form("find")
def emit_nonzero_subscripts(call: Call) -> Result | None:
    x, *options = call.arguments
    if x.shape is Shape.EMPTY and x.is_numeric:
        return [make_value("np.array([])", r.EMPTY)] * max(call.nargout, 1)
    if not x.is_numeric or x.shape is Shape.ND or not (call.nargout > 1 or options and x.is_matrix):
        return None
    direction = get_constant_text(options[1]) if options[1:] else "first"
    if direction not in ("first", "last"):
        return None
    part = "" if not options else "[:{n}]" if direction == "first" else "[-{n}:]"
    limit = conversions.to_int(options[0]).code if options else py.NONE
    indices = r.make_numeric(
        Shape.ROW if x.shape in (Shape.ROW, Shape.SCALAR) else Shape.COLUMN, "int"
    )
    if call.nargout <= 1:
        return make_value(f"np.flatnonzero({{x}}.T){part} + 1", indices, x=x, n=limit)
    matrix = conversions.to_2d(call.context.bind(x, "matrix") if call.nargout > 2 else x)
    is_single = py.get_integer_value(limit) == 1 and call.observed[0].is_scalar
    is_single &= call.context.style is Style.IDIOMATIC
    if is_single:  # this raises if there is none
        part = "[0]" if direction == "first" else "[-1]"
    # Octave searches column by column. A row of `argwhere` has the column first.
    found = TypedExpression(fill(f"np.argwhere({{x}}.T){part}", x=matrix, n=limit), r.MATRIX)
    found = call.context.bind(found, "nonzero", True)
    if is_single:
        return [
            make_value("{k}[1] + 1", r.INT, k=found),
            make_value("{k}[0] + 1", r.INT, k=found),
            make_value(
                "{x}[{k}[1], {k}[0]]", x.representation.with_shape(Shape.SCALAR), x=matrix, k=found
            ),
        ][: call.nargout]
    elements = x.representation.with_shape(indices.shape)
    return [
        make_value("{k}[:, 1] + 1", indices, k=found),
        make_value("{k}[:, 0] + 1", indices, k=found),
        make_value("{x}[{k}[:, 1], {k}[:, 0]]", elements, x=matrix, k=found),
    ][: call.nargout]
