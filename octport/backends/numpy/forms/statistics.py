"""`std` and `var`, which divide by n - 1 unless n is 1."""

from octport.backends.numpy.forms import operands
from octport.backends.numpy.forms.patterns import emit_first_match
from octport.backends.numpy.forms.registry import Call, form
from octport.backends.numpy.representation import Shape
from octport.backends.numpy.values import Result
from octport.builtins.patterns import map_axis


@form("std", "var")
def emit_deviation(call: Call) -> Result | None:
    x, *others = call.arguments
    has_weights = bool(others) and others[0].shape is not Shape.EMPTY
    weight = operands.get_constant(others[0]) if has_weights else 0
    start, result = f"np.{call.name}({{x}}, axis={{axis}}", "reduced float"
    if weight == 1:
        patterns = map_axis(f"{start})", result)
    elif weight == 0:
        guarded = f"{start}, ddof=int(np.size({{x}}, axis={{axis}}) > 1))"
        patterns = map_axis(guarded, result, edge="singleton")
        patterns += map_axis(f"{start}, ddof=1)", result)
    else:
        return None
    return emit_first_match(call._replace(arguments=[x, *others[1:]]), patterns)
