"""Scattered points, stems, stairs, areas, polygons, error bars and arrows."""

import re

from octport.backends.common import code as py
from octport.backends.common.code import Code
from octport.backends.numpy import conversions
from octport.backends.numpy.forms.patterns import narrow_shape
from octport.backends.numpy.forms.pyplot import arguments as a
from octport.backends.numpy.forms.pyplot.axes import Target, finish, is_handle_used
from octport.backends.numpy.forms.pyplot.colors import emit_colormap_keyword
from octport.backends.numpy.forms.pyplot.lines import emit_line_style, emit_xy
from octport.backends.numpy.forms.registry import Call, form
from octport.backends.numpy.representation import Shape
from octport.backends.numpy.templates import fill
from octport.backends.numpy.values import Result, TypedExpression

_SCATTER_PROPERTIES = a.make_table(
    "marker visible",
    linewidth="linewidths",
    markeredgecolor="edgecolors",
    markerfacecolor="color",
    markerfacealpha="alpha",
    sizedata="s",
    displayname="label",
)
_QUIVER_PROPERTIES = a.make_table(
    "color visible", "linewidth maxheadsize autoscalefactor linestyle", displayname="label"
)


def emit_vectors(call: Call, data: list[TypedExpression]) -> list[Code]:
    """The data of one series, with Octave's x from 1 if it is left out."""
    data = [narrow_shape(call, value) for value in data]
    if any(value.shape in (Shape.MATRIX, Shape.ND) for value in data):
        raise a.refuse(call, "a matrix")
    if len(data) == 1:
        data = list(a.emit_counting(call.context, data[0]))
    return [conversions.to_sequence(value) for value in data]


def _emit_point_colors(target: Target, colors: TypedExpression) -> a.Keywords:
    if colors.shape is Shape.ROW and a.get_length(target.context, colors) == 3:
        return {"color": a.emit_color(colors)}
    if colors.is_scalar:
        return {}
    return {"c": colors.code} | ({} if colors.is_matrix else emit_colormap_keyword(target))


@form("scatter", "scatter3")
def emit_scatter(call: Call) -> Result:
    target, size = Target(call).prepare(), 3 if call.name == "scatter3" else 2
    data, words = a.split_data(call, target.arguments, size, size + 1, size + 2)
    formats, pairs, _ = a.split_options(call, words, "filled", "fill")
    keywords = {}
    if len(data) > size and data[size].shape is not Shape.EMPTY:
        keywords["s"] = a.to_points(data[size])
    if len(data) > size + 1 and data[-1].shape is not Shape.EMPTY:
        keywords |= _emit_point_colors(target, data[-1])
    elif color := a.emit_format_color(call, formats):
        keywords["color"] = color
    if marker := a.get_format_parts(formats).get("marker"):
        keywords["marker"] = py.text(marker)
    keywords |= a.emit_properties(call, pairs, _SCATTER_PROPERTIES)
    if "color" in keywords:
        keywords = {name: code for name, code in keywords.items() if name not in ("c", "cmap")}
    emit = target.emit_method if size == 3 else target.emit
    return finish(call, [emit("scatter", *map(a.to_points, data[:size]), **keywords)], "scatter")


@form("stem", "stem3")
def emit_stem(call: Call) -> Result:
    target = Target(call).prepare()
    target = target if call.name == "stem3" else target.require_flat()
    data, words = a.split_data(call, target.arguments, *([3] if call.name == "stem3" else [1, 2]))
    formats, pairs, _ = a.split_options(call, words, "filled", "fill")
    parts, keywords = a.get_format_parts(formats), {}
    if not all(formats):
        keywords["linefmt"] = formats[-1].value.code
    elif line := parts.get("color", "") + parts.get("linestyle", "").removesuffix("none"):
        keywords["linefmt"] = py.text(line)
    if parts.get("marker", "o") != "o":
        keywords["markerfmt"] = py.text(parts["marker"])
    settings = a.emit_properties(call, pairs, a.LINE_PROPERTIES)
    if "label" in settings:
        keywords["label"] = settings.pop("label")
    keywords["basefmt"] = py.text(" " if target.is_spatial else "k")
    data = [narrow_shape(call, value) for value in data]
    if data[-1].is_matrix and not (settings or call.nargout or target.is_spatial):
        return _emit_stem_columns(target, data, keywords)
    emit = target.emit_method if target.is_spatial else target.emit
    code = emit("stem", *emit_vectors(call, data), **keywords)
    if not settings:
        return finish(call, [code], "stem")
    stems = call.context.create_variable("stems")
    call.context.add_line(py.assign(stems, code))
    statements = emit_stem_settings(stems, settings)
    return finish(call, [*statements, *[stems] * is_handle_used(call)], "stem")


def _emit_stem_columns(target: Target, data: list[TypedExpression], keywords: a.Keywords) -> Result:
    context = target.context
    if data[0].is_matrix and data[1:]:
        raise a.refuse(target.call, "a matrix of positions")
    x, y = emit_xy(context, data)
    index, column = (context.create_variable(name) for name in ("index", "column"))
    keywords = {"linefmt": py.fstring(["C", py.field(index)])} | keywords
    columns = fill("enumerate(np.atleast_2d({y}.T))", y=y)
    loop = py.binary("for in", py.bare_tuple([index, column]), columns)
    context.add_line(loop, "for ", [py.Line("", target.emit("stem", x, column, **keywords))])
    return ()


def emit_stem_settings(stems: Code, settings: a.Keywords) -> list[Code]:
    stalk_names = ("color", "linewidth", "linestyle", "visible")
    parts = {
        "stemlines": {name: code for name, code in settings.items() if name in stalk_names},
        "markerline": {
            name: code for name, code in settings.items() if not name.startswith("line")
        },
    }
    return [py.method(py.attribute(stems, part), "set", **kw) for part, kw in parts.items() if kw]


@form("stairs")
def emit_stairs(call: Call) -> Result:
    target = Target(call).prepare().require_flat()
    data, words = a.split_data(call, target.arguments, 1, 2)
    formats, pairs, _ = a.split_options(call, words)
    line_format, keywords = emit_line_style(call, formats, pairs)
    points = emit_xy(call.context, data)
    code = target.emit("step", *points, *line_format, where=py.text("post"), **keywords)
    if data[-1].is_matrix:
        return finish(call, [code], "lines")
    return finish(call, [fill("{x}[0]", x=code) if is_handle_used(call) else code], "line")


@form("area")
def emit_area(call: Call) -> Result:
    target = Target(call).prepare().require_flat()
    data, words = a.split_data(call, target.arguments, 1, 2, 3)
    base = [data.pop().code] if len(data) > 1 and data[-1].is_scalar else []
    keywords = a.emit_properties(call, a.split_pairs(call, words), a.PATCH_PROPERTIES)
    code = target.emit("fill_between", *emit_vectors(call, data), *base, **keywords)
    return finish(call, [code], "patch")


@form("fill", "patch")
def emit_fill(call: Call) -> Result:
    target = Target(call).prepare().require_flat()
    data, words = a.split_data(call, target.arguments, 2, 3)
    keywords = {"edgecolor": py.text("k")}
    if len(data) == 3 or len(words) % 2:
        color = data.pop() if len(data) == 3 else a.from_word(words.pop(0))
        if not color.is_text and a.get_length(call.context, color) != 3:
            raise a.refuse(call, "indexed colours")
        keywords = {"facecolor": a.emit_color(color)} | keywords
    keywords |= a.emit_properties(call, a.split_pairs(call, words), a.PATCH_PROPERTIES)
    code = target.emit("fill", *emit_vectors(call, data), **keywords)
    return finish(call, [fill("{x}[0]", x=code) if is_handle_used(call) else code], "patch")


@form("rectangle")
def emit_rectangle(call: Call) -> Result:
    target = Target(call).prepare().require_flat()
    pairs = a.split_pairs(call, a.to_words(target.arguments))
    box, curvature = a.pop_property(pairs, "position"), a.pop_property(pairs, "curvature")
    if box is None:
        raise a.refuse(call, "no position")
    if (items := a.get_items(box)) is None:
        box = call.context.bind(box, "box")
        items = [py.subscript(box.code, py.integer(index)) for index in range(4)]
    holes = dict(zip(("x", "y", "width", "height"), items, strict=True))
    rounding = set(a.get_items(curvature) or [py.NONE]) if curvature else {py.integer(0)}
    if rounding == {py.integer(0)}:
        shape = fill("matplotlib.patches.Rectangle(({x}, {y}), {width}, {height})", **holes)
    elif rounding == {py.integer(1)}:
        center = fill("({x} + {width} / 2, {y} + {height} / 2)", **holes)
        shape = py.call("matplotlib.patches.Ellipse", center, *items[2:])
    else:
        raise a.refuse(call, "rounded corners")
    keywords = {"facecolor": py.text("none"), "edgecolor": py.text("k")}
    keywords |= a.emit_properties(call, pairs, a.PATCH_PROPERTIES)
    patch = target.emit_method("add_patch", py.call(shape.parts[0], *shape.parts[1:], **keywords))
    return finish(call, [patch, target.emit_method("autoscale_view")], "patch", 0)


@form("errorbar")
def emit_errorbar(call: Call) -> Result:
    target = Target(call).prepare().require_flat()
    data, words = a.split_data(call, target.arguments, 2, 3, 4, 6)
    names = ["yerr"]
    if words and (marks := re.match("~>|~|>", words[0])):
        names = {"~": ["yerr"], ">": ["xerr"], "~>": ["xerr", "yerr"]}[marks[0]]
        text = words[0][marks.end() :]
        words[0] = a.Word(text, words[0].value._replace(code=py.text(text)))
    point_count = 1 if len(data) == 2 else 2
    points = emit_vectors(call, data[:point_count])
    errors = [a.to_points(value) for value in data[point_count:]]
    if len(errors) == 2 * len(names) and not any(value.is_scalar for value in data):
        errors = [py.list_of(errors[index : index + 2]) for index in range(0, len(errors), 2)]
    if len(errors) != len(names):
        raise a.refuse(call)
    line_format, keywords = emit_line_style(call, *a.split_options(call, words)[:2])
    keywords = dict(zip([*names, "fmt"], [*errors, *line_format], strict=False)) | keywords
    return finish(call, [target.emit("errorbar", *points, **keywords, capsize=py.integer(3))])


def _emit_sum(start: Code, length: Code) -> Code:
    return length if start == py.integer(0) else py.binary("+", start, length)


@form("quiver", "quiver3")
def emit_quiver(call: Call) -> Result:
    target, size = Target(call).prepare(), 3 if call.name == "quiver3" else 2
    if size == 2:
        target.require_flat()
    data, words = a.split_data(call, target.arguments, 2 * size, 2 * size + 1)
    formats, pairs, _ = a.split_options(call, words, "filled")
    scale, mode = data.pop() if len(data) % 2 else None, a.pop_property(pairs, "autoscale")
    keywords = {"angles": py.text("xy")} if size == 2 else {}
    is_unscaled = (scale and scale.code == py.integer(0)) or (mode and a.get_word(mode) == "off")
    if size == 2 and (is_unscaled or data[0].is_scalar):
        keywords |= {"scale_units": py.text("xy"), "scale": py.integer(1)}
    if color := a.emit_format_color(call, formats):
        keywords["color"] = color
    keywords |= a.emit_properties(call, pairs, _QUIVER_PROPERTIES)
    if size == 2 and "scale" in keywords:  # matplotlib fits the limits to the tails only
        data = [call.context.bind(value, name) for value, name in zip(data, "xyuv", strict=True)]
    statements = [target.emit("quiver", *map(conversions.to_sequence, data), **keywords)]
    if "scale" in keywords and len({value.shape for value in data}) == 1:
        tips = [_emit_sum(data[i].code, data[i + 2].code) for i in (0, 1)]
        statements.append(
            target.emit_method(
                "update_datalim",
                fill(
                    "np.column_stack([np.ravel({x}), np.ravel({y})])"
                    if not data[0].is_scalar
                    else "[({x}, {y})]",
                    x=tips[0],
                    y=tips[1],
                ),
            )
        )
    return finish(call, statements, "patch", 0)
