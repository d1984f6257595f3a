"""`interp1`, `interp2` and piecewise polynomials."""

from math import inf

from octport.backends.numpy import conversions
from octport.backends.numpy import representation as r
from octport.backends.numpy.forms import edges, operands
from octport.backends.numpy.forms.operands import make_value
from octport.backends.numpy.forms.registry import Call, form
from octport.backends.numpy.forms.text_arguments import get_constant_text, get_likely_type
from octport.backends.numpy.templates import fill
from octport.backends.numpy.values import Result, TypedExpression

_PIECEWISE = r.make_opaque("piecewise polynomial")
_PIECEWISE_FIELDS = {  # in the order of the outputs of `unmkpp`
    "breaks": ("{p}.x.copy()", r.ROW),
    "coefs": ("{p}.c.T.copy()", r.MATRIX),
    "pieces": ("{p}.c.shape[1]", r.INT),
    "order": ("len({p}.c)", r.INT),
    "dim": ("1", r.INT),
}
_CUBICS = {"spline": "CubicSpline", "pchip": "PchipInterpolator", "cubic": "PchipInterpolator"}
# Octave's "nearest" takes the right neighbour of a midpoint.
_KINDS = {"linear": "", "nearest": "nearest-up", "previous": "previous", "next": "next"}


def _evaluate(template: str, query: TypedExpression, **holes: TypedExpression) -> TypedExpression:
    """SciPy's interpolators give a 0-D array for a scalar."""
    template = f"float({template})" if query.is_scalar else template
    return make_value(template, query.representation.with_dtype("float"), query=query, **holes)


def _is_real(value: TypedExpression) -> bool:
    return value.is_numeric and value.dtype in ("int", "float")


@form("interp1")
def emit_interp1(call: Call) -> Result | None:
    if len(call.arguments) == 2 and call.arguments[0].is_vector:
        y = call.context.bind(call.arguments[0], "values")
        x = make_value("np.arange(1, len({y}) + 1)", r.ROW.with_dtype("int"), y=y)
        call = call._replace(arguments=[x, y, call.arguments[1]])
    if len(call.arguments) < 3 or not all(map(_is_real, call.arguments[:3])):
        return None
    x, y, query, *options = call.arguments
    if x.is_vector and y.is_matrix and not options and not query.is_matrix:
        template = "scipy.interpolate.interp1d({x}, {y}, axis=0, bounds_error=False)({query})"
        return make_value(template, r.ROW if query.is_scalar else r.MATRIX, x=x, y=y, query=query)
    if not (x.is_vector and y.is_vector):
        return None
    method: str | None = "linear"
    if options and options[0].is_text and get_constant_text(options[0]) != "extrap":
        if len(options) == 1 and get_constant_text(options[0]) is None:
            template = "octave_compat.interp1({x}, {y}, {query}, {method})"
            return _evaluate(template, query, x=x, y=y, method=options[0])
        method = get_constant_text(options.pop(0))
    is_extrapolated = bool(options) and get_constant_text(options[0]) == "extrap"
    if len(options) > 1 or (options and not is_extrapolated and not options[0].is_scalar):
        return None
    outside = options[0] if options else TypedExpression(fill("np.nan"), r.FLOAT)
    if method in _CUBICS and (is_extrapolated or not options):
        option = "" if is_extrapolated else ", extrapolate=False"
        template = f"scipy.interpolate.{_CUBICS[method]}({{x}}, {{y}}{option})({{query}})"
        return _evaluate(template, query, x=x, y=y)
    if method not in _KINDS:
        return None
    # `np.interp` gives wrong values for a decreasing `x`, which a run would show.
    if method == "linear" and not is_extrapolated and edges.is_decided_by_run(call):
        is_within = not options and not call.observed[0].may_be_nan
        limits = "" if is_within else ", left={outside}, right={outside}"
        result = query.representation.with_dtype("float")
        template = f"np.interp({{query}}, {{x}}, {{y}}{limits})"
        return make_value(template, result, query=query, x=x, y=y, outside=outside)
    keywords = f', kind="{_KINDS[method]}"' if _KINDS[method] else ""
    if is_extrapolated:
        keywords += ', fill_value="extrapolate"'
    else:
        keywords += ", bounds_error=False" + ", fill_value={outside}" * len(options)
    template = f"scipy.interpolate.interp1d({{x}}, {{y}}{keywords})({{query}})"
    return _evaluate(template, query, x=x, y=y, outside=outside)


@form("spline", "pchip")
def emit_piecewise_cubic(call: Call) -> Result | None:
    if len(call.arguments) not in (2, 3) or not all(map(_is_real, call.arguments)):
        return None
    x, y, *query = call.arguments
    if not (x.is_vector and y.is_vector):
        return None
    template = f"scipy.interpolate.{_CUBICS[call.name]}({{x}}, {{y}})"
    x_count, y_count = (get_likely_type(item).numel.high for item in (x, y))
    if call.name == "spline" and y_count == x_count + 2 < inf:  # the first and last are slopes
        y = call.context.bind(y, "values")
        slopes = "bc_type=((1, {y}[0]), (1, {y}[-1]))"
        template = f"scipy.interpolate.CubicSpline({{x}}, {{y}}[1:-1], {slopes})"
    if query:
        return _evaluate(template + "({query})", query[0], x=x, y=y)
    return make_value(template, _PIECEWISE, x=x, y=y)


@form("ppval")
def emit_piecewise_evaluation(call: Call) -> Result | None:
    polynomial, query = call.arguments
    if polynomial.representation != _PIECEWISE or not _is_real(query):
        return None
    return _evaluate("{p}({query})", query, p=polynomial)


@form("mkpp")
def emit_piecewise_polynomial(call: Call) -> Result | None:
    if len(call.arguments) != 2 or not all(map(_is_real, call.arguments)):
        return None
    breaks, coefficients = call.arguments
    if not breaks.is_vector or coefficients.shape not in (r.Shape.ROW, r.Shape.MATRIX):
        return None
    matrix = conversions.to_2d(coefficients)
    return make_value("scipy.interpolate.PPoly({c}.T, {x})", _PIECEWISE, c=matrix, x=breaks)


@form("ppder", "ppint")
def emit_piecewise_calculus(call: Call) -> Result | None:
    if [item.representation for item in call.arguments] != [_PIECEWISE]:
        return None
    method = "derivative" if call.name == "ppder" else "antiderivative"
    return make_value(f"{{p}}.{method}()", _PIECEWISE, p=call.arguments[0])


@form("unmkpp", "getfield")
def emit_piecewise_fields(call: Call) -> Result | None:
    polynomial, *names = call.arguments
    if polynomial.representation != _PIECEWISE:
        return None
    polynomial = call.context.bind(polynomial, "polynomial")
    fields = {name: make_value(*field, p=polynomial) for name, field in _PIECEWISE_FIELDS.items()}
    if call.name == "getfield":
        return fields.get(names[0].text or "")
    return list(fields.values())[: max(call.nargout, 1)]


@form("interp2")
def emit_interp2(call: Call) -> Result | None:
    numbers, options = call.arguments[:5], [*map(get_constant_text, call.arguments[5:])]
    if len(numbers) != 5 or not all(map(_is_real, numbers)) or options not in ([], ["linear"]):
        return None
    x, y, z, *queries = numbers
    (x_query, y_query), shape = operands.broadcast(queries)
    if call.observed[0].classes and shape is not r.Shape.MATRIX and not call.observed[0].is_vector:
        return None  # Octave made a grid of two vectors
    x = make_value("{x}[0]", r.ROW, x=x) if x.is_matrix else x
    y = make_value("{y}[:, 0]", r.COLUMN, y=y) if y.is_matrix else y
    template = "scipy.interpolate.interpn(({y}, {x}), {z}, ({v}, {u}), bounds_error=False)"
    template += ".item()" if shape is r.Shape.SCALAR else ""
    z = conversions.to_2d(z)
    return make_value(template, r.make_numeric(shape), x=x, y=y, z=z, u=x_query, v=y_query)
