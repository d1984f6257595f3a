"""Bar charts, histograms and pie charts."""

from octport.backends.common import code as py
from octport.backends.common.code import Code
from octport.backends.numpy import conversions
from octport.backends.numpy import representation as r
from octport.backends.numpy.context import Context, Style
from octport.backends.numpy.forms import edges
from octport.backends.numpy.forms.pyplot import arguments as a
from octport.backends.numpy.forms.pyplot.axes import Target, finish
from octport.backends.numpy.forms.pyplot.mathtext import emit_texts
from octport.backends.numpy.forms.pyplot.series import emit_vectors
from octport.backends.numpy.forms.registry import Call, form
from octport.backends.numpy.forms.text_arguments import get_likely_type
from octport.backends.numpy.templates import fill
from octport.backends.numpy.values import Outputs, Result, TypedExpression
from octport.ir.queries import is_builtin_call


def _emit_bar_style(call: Call, words: list[a.Word], *flags: str) -> tuple[a.Keywords, set[str]]:
    formats, pairs, given_flags = a.split_options(call, words, *flags)
    color = a.emit_format_color(call, formats)
    keywords = {"facecolor": color} if color else {}
    return keywords | a.emit_properties(call, pairs, a.PATCH_PROPERTIES), given_flags


def _has_unit_spacing(context: Context, x: TypedExpression) -> bool:
    definition = context.get_definition(x.node) if x.node else None
    return x.is_scalar or (is_builtin_call(definition, "colon") and len(definition.arguments) == 2)


@form("bar", "barh")
def emit_bar(call: Call) -> Result:
    target, context = Target(call).prepare().require_flat(), call.context
    data, words = a.split_data(call, target.arguments, 1, 2, 3)
    has_width = len(data) == 3 or (len(data) == 2 and data[1].is_scalar and not data[0].is_scalar)
    width = data.pop().code if has_width else None
    keywords, flags = _emit_bar_style(call, words, "grouped", "stacked", "hist")
    width = py.integer(1) if "hist" in flags else width
    if len(data) == 2 and not _has_unit_spacing(context, data[0]):
        data[0] = context.bind(data[0], "positions")  # Octave's width is relative to the spacing
        spacing = fill("np.diff(np.sort({x})).min()", x=conversions.to_sequence(data[0]))
        if a.get_length(context, data[0]) != 1:
            fraction = width or py.atom("0.8")
            width = spacing if fraction == py.integer(1) else py.binary("*", fraction, spacing)
    name = "height" if call.name == "barh" else "width"
    if not data[-1].is_matrix:
        keywords = ({name: width} if width else {}) | keywords
        return finish(call, [target.emit(call.name, *emit_vectors(call, data), **keywords)], "bars")
    if get_likely_type(data[-1]).rows.low < 2:
        raise a.refuse(call, "this matrix")
    x, y = a.emit_counting(context, data[0]) if len(data) == 1 else data
    x, y = context.bind(x, "positions"), context.bind(y, "heights")
    column = context.create_variable("column")
    holes = {"x": x.code, "y": y.code, "k": column}
    if "stacked" in flags:
        base = fill("{y}[:, :{k}].sum(axis=1)", **holes)
        options = {"left" if call.name == "barh" else "bottom": base} | (
            {name: width} if width else {}
        )
        positions = x.code
    else:
        options = {name: context.create_variable(f"bar_{name}")}
        context.add_line(
            py.assign(options[name], fill("{w} / {y}.shape[1]", w=width or py.atom("0.8"), y=y))
        )
        positions = fill("{x} + ({k} - ({y}.shape[1] - 1) / 2) * {w}", w=options[name], **holes)
    bars = target.emit(call.name, positions, fill("{y}[:, {k}]", **holes), **options, **keywords)
    columns = fill("range({y}.shape[1])", y=y)
    if call.nargout:
        handles = py.list_of([py.generator(bars, column, columns)])
        return TypedExpression(handles, r.make_opaque("bars").with_shape(r.Shape.ROW))
    context.add_line(py.binary("for in", column, columns), "for ", [py.Line("", bars)])
    return ()


def _is_continuous(context: Context, values: TypedExpression) -> bool:
    """Whether no value should lie on an edge, which Octave counts in the bin below it."""
    observed = values.observed
    is_finite = not edges.may_be_nonfinite(context, values) and observed.low < observed.high
    return context.style is Style.IDIOMATIC and is_finite and not observed.is_integer_valued


def _emit_bins(call: Call, data: list[TypedExpression]) -> list[Code]:
    likely = get_likely_type(data[0])
    if data[0].is_matrix and min(likely.rows.high, likely.columns.high) > 1:
        raise a.refuse(call, "a matrix")
    return [a.to_points(value) for value in data]


@form("hist")
def emit_hist(call: Call) -> Result:
    target, context = Target(call), call.context
    data, words = a.split_data(call, target.arguments, 1, 2, 3)
    has_bin_count = len(data) == 1 or (len(data) == 2 and data[1].is_scalar)
    is_plain = has_bin_count and _is_continuous(context, data[0])
    if is_plain:
        data[1:] = map(conversions.to_int, data[1:])
    values, *bins = _emit_bins(call, data)
    histogram = py.call("octave_compat.hist", values, *bins)
    counts = r.ROW.with_dtype("float" if len(data) == 3 else "int")
    if call.nargout and not is_plain:
        if call.nargout == 1:
            return TypedExpression(fill("{x}[0]", x=histogram), counts)
        return Outputs(histogram, [counts, r.ROW])
    if call.nargout:
        code = py.call("np.histogram", values, *bins)
        if call.nargout == 1:
            return TypedExpression(fill("{x}[0]", x=code), counts)
        names = [context.create_variable(name) for name in ("bin_counts", "bin_edges")]
        context.add_line(py.assign(py.bare_tuple(names), code))
        centers = fill("({e}[:-1] + {e}[1:]) / 2", e=names[1])
        return [TypedExpression(names[0], counts), TypedExpression(centers, r.ROW)]
    target.prepare().require_flat()
    keywords = {"edgecolor": py.text("k")} | _emit_bar_style(call, words)[0]
    if is_plain:
        options = {"bins": bins[0]} if bins else {}
        return finish(call, [target.emit("hist", values, **options, **keywords)])
    names = [context.create_variable(name) for name in ("counts", "centers")]
    context.add_line(py.assign(py.bare_tuple(names), histogram))
    width = fill("np.diff({x}).min()", x=names[1])
    return finish(call, [target.emit("bar", *names[::-1], width=width, **keywords)])


@form("pie")
def emit_pie(call: Call) -> Result:
    target = Target(call).prepare().require_flat()
    shares, *options = target.arguments
    keywords = {"autopct": py.text("%.0f%%")}
    if call.context.style > Style.IDIOMATIC:  # Octave rounds a half upwards
        keywords["autopct"] = fill('lambda percent: str(int(percent + 0.5)) + "%"')
    for value in options:
        if value.is_numeric:
            keywords["explode"] = fill("0.1 * ({x} != 0)", x=value)
        else:
            del keywords["autopct"]
            keywords["labels"] = emit_texts(call.context, value)
    known = a.get_known_type(call.context, shares)
    if known.high < 1:  # Octave leaves a gap if the sum is below 1
        shares = call.context.bind(shares, "shares")
        keywords["normalize"] = fill("np.sum({x}) > 1", x=shares)
    code = target.emit("pie", a.to_points(shares), **keywords, startangle=py.integer(90))
    return finish(call, [code])
