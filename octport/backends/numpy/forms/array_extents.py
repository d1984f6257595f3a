"""Reductions of `size(x)`. Forms are tried by module name, so these precede the general ones."""

from octport.backends.common import code as py
from octport.backends.numpy import representation as r
from octport.backends.numpy.forms import edges
from octport.backends.numpy.forms.registry import Call, form
from octport.backends.numpy.forms.sizes import get_measured
from octport.backends.numpy.representation import Kind, Shape
from octport.backends.numpy.subscripts import emit_length
from octport.backends.numpy.templates import fill
from octport.backends.numpy.values import TypedExpression


@form("max", "min", "prod")
def emit_size_reduction(call: Call) -> TypedExpression | None:
    if len(call.arguments) != 1 or call.nargout > 1:
        return None
    array = get_measured(call, call.arguments[0])
    if not array or array.kind in (Kind.MIXED, Kind.MAP):
        return None
    if call.name == "prod":
        return TypedExpression(emit_length(array, 0, 1), r.INT)
    if array.is_numeric and array.shape in (Shape.MATRIX, Shape.ND):
        return TypedExpression(fill(f"{call.name}({{x}}.shape)", x=array), r.INT)
    may_be_empty = edges.must_handle(call.context, array, lambda known: known.may_be_empty)
    if array.shape is Shape.SCALAR:
        may_be_empty = bool(array.observed.classes) and array.observed.may_be_empty
    if may_be_empty or array.shape in (Shape.MATRIX, Shape.ND):
        return None
    return TypedExpression(emit_length(array, 0, 1) if call.name == "max" else py.integer(1), r.INT)
