"""`math` for a scalar in a loop, where it takes a fraction of a ufunc's time."""

from octport.backends.numpy import representation as r
from octport.backends.numpy.context import Style
from octport.backends.numpy.forms import edges
from octport.backends.numpy.forms.operands import make_value
from octport.backends.numpy.forms.registry import Call, form
from octport.backends.numpy.forms.text_arguments import has_fixed_data
from octport.backends.numpy.values import Result

# `math` raises where NumPy gives Inf. Other arguments may well make these overflow.
_OVERFLOWING = ("exp", "log", "log10", "log2", "sinh", "cosh")


@form("sqrt", "sin", "cos", "tan", "atan", "tanh", "atan2", "hypot", *_OVERFLOWING)
def emit_scalar_function(call: Call) -> Result | None:
    context, arguments = call.context, call.arguments
    if not context.is_in_loop or context.is_polymorphic or context.style > Style.IDIOMATIC:
        return None
    if call.name in _OVERFLOWING and not has_fixed_data(context):
        return None
    # `np.sqrt` gives NaN for a negative argument, which rounding alone may produce.
    if call.name == "sqrt" and arguments[0].type.low < 0 and not has_fixed_data(context):
        return None
    is_finite = call.observed[0].classes and not edges.has_nonfinite_result(call)
    if not is_finite or edges.has_complex_result(call) or call.nargout > 1:
        return None
    if not all(x.representation in (r.INT, r.FLOAT) for x in arguments):
        return None
    if call.name not in ("atan2", "hypot"):
        return make_value(f"math.{call.name}({{x}})", r.FLOAT, x=arguments[0])
    if len(arguments) != 2:
        return None
    return make_value(f"math.{call.name}({{x}}, {{y}})", r.FLOAT, x=arguments[0], y=arguments[1])
