"""`max` and `min`, which ignore NaN."""

from octport.backends.numpy import conversions
from octport.backends.numpy import representation as r
from octport.backends.numpy.errors import NoStandaloneForm
from octport.backends.numpy.forms import edges, operands
from octport.backends.numpy.forms.operands import make_value
from octport.backends.numpy.forms.patterns import emit_first_match
from octport.backends.numpy.forms.registry import Call, form
from octport.backends.numpy.values import Result
from octport.builtins.patterns import Pattern, map_axis


def _list_patterns(name: str) -> list[Pattern]:
    plain = f"np.{name}({{x}}, axis={{axis}})", f"np.arg{name}({{x}}, axis={{axis}}) + 1"
    nan_aware = f"np.nan{name}({{x}}, axis={{axis}})", f"np.nanarg{name}({{x}}, axis={{axis}}) + 1"
    by_magnitude = f"np.arg{name}(np.abs({{x}}))"
    result = "reduced same, reduced int"
    return [
        Pattern("x: scalar stored", ("{x}", "1"), "scalar same, scalar int"),
        *map_axis(nan_aware, result, "real stored", "[]", edge="nan"),
        *map_axis(plain, result, "real stored", "[]"),
        Pattern(
            "x: vector", (f"{{x}}[{by_magnitude}]", f"{by_magnitude} + 1"), "scalar, scalar int"
        ),
    ]


@form("max", "min")
def emit_extremum(call: Call) -> Result | None:
    if len(call.arguments) == 2:
        return _emit_pairwise_extremum(call)
    x = call.arguments[0]
    if x.is_text:
        call = call._replace(arguments=[conversions.to_numeric(x), *call.arguments[1:]])
    if x.is_vector and x.observed.classes and x.observed.may_be_empty:
        if call.nargout > 1 or len(call.arguments) > 1:
            raise NoStandaloneForm(f"{call.name} of an empty array has no index")
        template = f"np.sort({{x}}, descending={call.name == 'max'})[:1]"
        return make_value(template, x.representation, x=x)
    sequence = conversions.to_sequence(x)
    is_shape = sequence[:2] == ("attribute", "shape") or sequence[:2] == ("sequence", "[]")
    if len(call.arguments) == 1 >= call.nargout and is_shape and x.dtype == "int":
        return make_value(f"{call.name}({{x}})", r.INT, x=sequence)
    return emit_first_match(call, _list_patterns(call.name))


def _emit_pairwise_extremum(call: Call) -> Result | None:
    if not all(x.is_numeric and x.dtype != "complex" for x in call.arguments):
        return None
    values, shape = operands.broadcast(call.arguments)
    dtype = operands.get_common_dtype(values)
    if not all(map(operands.is_double, values)):
        if not all(x.dtype == dtype or x.type.constant is not None for x in values):
            return None
    elif dtype != "bool":
        values = [*map(conversions.to_number, values)]
    x, y = values
    result = r.make_numeric(shape, dtype)
    nan_flags = [edges.may_be_nan(call.context, value) for value in values]
    is_plain = result.shape is r.Shape.SCALAR and dtype in operands.DOUBLE_DTYPES
    if is_plain and not call.context.is_polymorphic and not all(nan_flags):
        # Python keeps the first unless the second is better, which a NaN is not.
        if nan_flags[0]:
            x, y = y, x
        return make_value(f"{call.name}({{x}}, {{y}})", result, x=x, y=y)
    function = f"f{call.name}" if any(nan_flags) else f"{call.name}imum"
    return make_value(f"np.{function}({{x}}, {{y}})", result, x=x, y=y)
