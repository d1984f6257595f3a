"""Line plots."""

from octport.backends.common import code as py
from octport.backends.common.code import Code
from octport.backends.numpy import conversions
from octport.backends.numpy import representation as r
from octport.backends.numpy.context import Context
from octport.backends.numpy.forms.pyplot import arguments as a
from octport.backends.numpy.forms.pyplot.axes import (
    AXES,
    Target,
    finish,
    is_handle_used,
    make_handle,
)
from octport.backends.numpy.forms.pyplot.mathtext import emit_text
from octport.backends.numpy.forms.registry import Call, form
from octport.backends.numpy.representation import Shape
from octport.backends.numpy.templates import fill
from octport.backends.numpy.values import Result, TypedExpression
from octport.builtins.plotting.lines import Series, split_series
from octport.ir import nodes as ir
from octport.ir.queries import get_index
from octport.runtime.errors import OctaveError

_CLOSED_MARKERS = set("osd^v<>ph")


def _to_columns(value: TypedExpression) -> TypedExpression:
    """A 2-D array that may have one row is a vector then, and not a series in each column."""
    rows = (value.observed if value.observed.classes else value.type).rows
    if value.is_matrix and rows.low <= 1:
        return value._replace(code=fill("np.squeeze({x})", x=value))
    return value


def _orient(
    context: Context, vector: TypedExpression, matrix: TypedExpression
) -> tuple[TypedExpression, TypedExpression]:
    """Octave plots the rows of a matrix whose columns do not have the length of the vector."""
    length = vector.observed.rows.multiply(vector.observed.columns)
    rows, columns = matrix.observed.rows, matrix.observed.columns
    if matrix.observed.classes and length.low == length.high and rows.low == rows.high:
        if rows.low == length.low:
            return vector, matrix
        if context.is_closed and columns.equals(int(length.low)):
            return vector, matrix._replace(code=fill("{m}.T", m=matrix))
    vector, matrix = context.bind(vector, "points"), context.bind(matrix, "curves")
    code = fill("{m} if len({m}) == len({v}) else {m}.T", m=matrix, v=vector)
    return vector, matrix._replace(code=code)


def emit_xy(context: Context, data: list[TypedExpression]) -> list[Code]:
    """The x and y of `plot`, with a series in each column."""
    if len(data) == 1 and data[0].dtype == "complex":
        z = context.bind(_to_columns(data[0]), "points")
        return [fill("{z}.real", z=z), fill("{z}.imag", z=z)]
    data = [a.to_real(value) for value in data]
    if len(data) == 1:
        return [*map(conversions.to_sequence, a.emit_counting(context, _to_columns(data[0])))]
    x, y = data
    if x.is_scalar != y.is_scalar and a.get_length(context, y if x.is_scalar else x) != 1:
        x, y = (
            v if v.is_scalar else v._replace(code=fill("[{v}]", v=a.to_points(v))) for v in data
        )
    elif x.is_vector and y.is_matrix:
        x, y = _orient(context, x, y)
    elif x.is_matrix and y.is_vector:
        y, x = _orient(context, y, x)
    else:
        x, y = _to_columns(x), _to_columns(y)
    return [conversions.to_sequence(x), conversions.to_sequence(y)]


def emit_line_style(
    call: Call, formats: list[a.Word], pairs: a.Pairs
) -> tuple[list[Code], a.Keywords]:
    """The format argument and the keywords. Octave's markers are hollow, with the line's width."""
    parts = a.get_format_parts(formats)
    keywords = a.emit_properties(call, pairs, a.LINE_PROPERTIES)
    if label := parts.get("displayname"):
        keywords["label"] = emit_text(call.context, py.text(label))
    marker = keywords["marker"].text if "marker" in keywords else parts.get("marker")
    if parts.get("linestyle") == "none" and "linestyle" not in keywords:
        keywords = {("markeredgewidth" if k == "linewidth" else k): v for k, v in keywords.items()}
    if marker in _CLOSED_MARKERS and "markerfacecolor" not in keywords:
        keywords["fillstyle"] = py.text("none")
    return a.emit_format(call, formats), keywords


def _emit_series(target: Target, series: Series, size: int) -> tuple[list[Code], a.Keywords]:
    call, data = target.call, series.data
    if any(value.shape is Shape.ND for value in data) or (size == 3 and len(data) != 3):
        raise a.refuse(call)
    if size == 3:
        if any(_to_columns(value) is value and value.is_matrix for value in data):
            raise a.refuse(call, "matrices")
        points = [a.to_points(a.to_real(value)) for value in data]
    else:
        points = emit_xy(call.context, data)
    formats: list[a.Word] = series.formats  # type: ignore[assignment]
    line_format, keywords = emit_line_style(call, formats, series.settings)
    is_lone = size == 2 and any(value.is_scalar for value in data)
    parts = a.get_format_parts(formats)
    if is_lone and all(formats) and "linestyle" not in parts and "marker" not in keywords:
        line_format = [py.text(parts.get("color", "") + ".")]
    return [*points, *line_format], keywords


def _emit_forwarded_style(call: Call, varargin: TypedExpression) -> list[Code]:
    """`varargin{:}`, where each caller passes at most one format and then line properties."""
    function, program = call.context.function, call.context.program
    is_varargin = isinstance(varargin.node, ir.Content) and any(
        isinstance(node, ir.Variable) and node.name == "varargin"
        for node in ir.walk(varargin.node.base)
    )
    tails = [
        node.arguments[len(function.parameters) :]
        for caller in (*program.functions, *program.closures)
        for node in get_index(caller).nodes
        if isinstance(node, ir.CallFunction) and node.function is function
    ]
    format_counts = {len(tail) % 2 for tail in tails if tail}
    names = [node for tail in tails for node in tail[len(tail) % 2 :: 2]]
    formats = [tail[0] for tail in tails if len(tail) % 2]
    if not (
        is_varargin
        and len(format_counts) < 2
        and all(
            isinstance(node, ir.String) and a.is_matplotlib_format(node.value) for node in formats
        )
        and all(
            isinstance(node, ir.String)
            and a.LINE_PROPERTIES.get(node.value.lower()) == node.value.lower()
            for node in names
        )
    ):
        raise a.refuse(call, "arguments from a cell array")
    options, start = varargin.code.parts[0], max(format_counts, default=1)
    style = call.context.create_variable("style")
    template = "{name.lower(): value for name, value in zip(%s[%d::2], %s[%d::2])}"
    call.context.add_line(
        py.assign(style, py.atom(template % (options.text, start, options.text, start + 1)))
    )
    return [*[fill("[*{x}[:1]]", x=options).parts[0]] * start, py.prefix("**", style)]


def emit_legend_update(target: Target) -> Code:
    """One call after consecutive labelled plots is enough."""
    code, lines = target.emit("legend"), target.context.lines
    if lines and lines[-1].code == code and not lines[-1].comment:
        lines.pop()
    return code


def _split_series(call: Call, arguments: list[TypedExpression], size: int) -> list[Series]:
    try:
        return list(split_series(a.to_words(arguments), call.name, size))
    except OctaveError:
        raise a.refuse(call) from None


def _has_columns(series: Series) -> bool:
    return all(value.is_matrix and _to_columns(value) is value for value in series.data)


def _emit_spatial_columns(target: Target, series: Series) -> Result:
    """matplotlib draws one line for each call in three dimensions."""
    context = target.context
    names = [context.create_variable(f"{letter}_line") for letter in "xyz"]
    columns = [TypedExpression(name, r.COLUMN) for name in names]
    arguments, keywords = _emit_series(target, series._replace(data=columns), 3)
    transposes = (fill("{x}.T", x=a.to_real(value)) for value in series.data)
    lines = py.call("zip", *transposes, strict=py.atom("True"))
    body = [py.Line("", target.emit("plot", *arguments, **keywords))]
    context.add_line(py.binary("for in", py.bare_tuple(names), lines), "for ", body)
    return ()


@form("plot", "semilogx", "semilogy", "loglog", "polar", "plot3")
def emit_plot(call: Call) -> Result:
    target, size = Target(call).prepare(), 3 if call.name == "plot3" else 2
    arguments, forwarded = target.arguments, []
    if arguments and conversions.is_starred(arguments[-1]):
        forwarded = _emit_forwarded_style(call, arguments.pop())
    all_series = _split_series(call, arguments, size)
    if size == 3 and len(all_series) == 1 and _has_columns(all_series[0]) and not call.nargout:
        return _emit_spatial_columns(target, all_series[0])
    if not all_series or (target.projection == "polar" and call.name != "polar"):
        raise a.refuse(call)
    name = "plot" if call.name in ("plot3", "polar") else call.name
    plots = [_emit_series(target, series, size) for series in all_series]
    plots[-1][0].extend(forwarded)
    statements = [target.emit(name, *points, **keywords) for points, keywords in plots]
    tag = "lines"
    if is_handle_used(call):
        lines = statements[0]
        for code in statements[1:]:
            lines = py.binary("+", lines, code)
        is_single = len(plots) == 1 and not any(v.is_matrix for v in all_series[0].data)
        statements, tag = (
            [fill("{x}[0]", x=lines) if is_single else lines],
            "line" if is_single else tag,
        )
    if any("displayname" in a.get_format_parts(series.formats) for series in all_series):
        statements.append(emit_legend_update(target))
    return finish(call, statements, tag, 0)


@form("line")
def emit_line(call: Call) -> Result:
    target = Target(call).prepare()
    data, words = a.split_data(call, target.arguments, 0, 2, 3)
    pairs = a.split_pairs(call, words)
    data += filter(None, (a.pop_property(pairs, f"{letter}data") for letter in "xyz"))
    if len(data) not in (2, 2 + target.is_spatial):
        raise a.refuse(call)
    points, keywords = _emit_series(target, Series(data, [], pairs), len(data))
    code = target.emit("plot", *points, **keywords)
    if any(value.is_matrix for value in data):
        return finish(call, [code], "lines")
    return finish(call, [fill("{x}[0]", x=code) if is_handle_used(call) else code], "line")


@form("plotyy")
def emit_plotyy(call: Call) -> Result:
    target, context = Target(call).prepare().require_flat(), call.context
    data, _ = a.split_data(call, target.arguments, 4)
    if len(target.arguments) > 4 or any(value.is_matrix for value in data):
        raise a.refuse(call)
    left, right = (context.create_variable(f"{side}_axes") for side in ("left", "right"))
    context.add_line(py.assign(left, target.code))
    context.add_line(py.assign(right, py.method(left, "twinx")))
    context.add_line(py.call("plt.sca", left))
    results = [TypedExpression(py.list_of([left, right]), AXES.with_shape(Shape.COLUMN))]
    plots = [
        py.method(left, "plot", *emit_xy(context, data[:2])),
        py.method(right, "plot", *emit_xy(context, data[2:]), py.text("C1")),
    ]
    for output, plot in enumerate(plots, 1):
        results.append(make_handle(fill("{lines}[0]", lines=plot), "line"))
        if not any(call.is_used[output : output + 1]):
            context.add_line(plot)
    return results[: call.nargout] or ()


@form("spy")
def emit_spy(call: Call) -> Result:
    """Unlike `plt.spy`, this numbers rows and columns from 1."""
    target, context = Target(call).prepare().require_flat(), call.context
    (matrix,), words = a.split_data(call, target.arguments, 1)
    line_format = a.emit_format(call, a.split_options(call, words)[0]) or [py.text("*")]
    matrix = context.bind(conversions.to_2d(matrix), "matrix")
    columns, rows = (context.create_variable(name) for name in ("columns", "rows"))
    context.add_line(py.assign(py.bare_tuple([columns, rows]), fill("np.nonzero({x}.T)", x=matrix)))
    statements = [
        target.emit("plot", py.add_offset(columns, 1), py.add_offset(rows, 1), *line_format),
        target.emit("axis", fill("[0, {x}.shape[1] + 1, {x}.shape[0] + 1, 0]", x=matrix)),
        target.emit("xlabel", py.fstring(["nnz = ", py.field(py.call("len", rows))])),
    ]
    return finish(call, statements)


@form("comet")
def emit_comet(call: Call) -> Result:
    """The last frame of the animation: the tail, and the body and the head at its end."""
    target, context = Target(call).prepare().require_flat(), call.context
    data, _ = a.split_data(call, target.arguments, 1, 2, 3)
    if not all(value.is_vector for value in data[:2]):
        raise a.refuse(call)
    points = data[:2] if data[1:] else a.emit_counting(context, data[0])
    x, y = (context.bind(value, name) for value, name in zip(points, "xy", strict=True))
    parts = fill('({x}, {y}, "r", {x}[-1], {y}[-1], "g", {x}[-1], {y}[-1], "bo")', x=x, y=y).parts
    return finish(call, [target.emit("plot", *parts)])
