"""`set`, `get` and `delete` on graphics handles, which are matplotlib's objects."""

from octport.backends.common import code as py
from octport.backends.common.code import Code
from octport.backends.numpy import representation as r
from octport.backends.numpy.forms.pyplot import arguments as a
from octport.backends.numpy.forms.pyplot import limits
from octport.backends.numpy.forms.pyplot.axes import (
    Target,
    emit_settings,
    finish,
    get_tag,
    make_handle,
)
from octport.backends.numpy.forms.pyplot.legends import emit_legend_settings
from octport.backends.numpy.forms.pyplot.mathtext import emit_label
from octport.backends.numpy.forms.pyplot.series import emit_stem_settings
from octport.backends.numpy.forms.registry import Call, form
from octport.backends.numpy.templates import fill
from octport.backends.numpy.values import Result, TypedExpression

_PIXELS_PER_INCH = 100
_FIGURE_PROPERTIES = a.make_table(
    "",
    "numbertitle menubar toolbar visible renderer paperposition paperpositionmode papersize "
    "paperunits paperorientation papertype doublebuffer resize windowstyle inverthardcopy "
    "outerposition position units windowstate graphicssmoothing",
    color="facecolor",
)
_AXES_PROPERTIES = a.make_table(
    "xscale yscale zscale position",
    "fontname fontweight linewidth box tickdir ticklength layer gridlinestyle gridalpha gridcolor "
    "xcolor ycolor zcolor ticklabelinterpreter xminortick yminortick xminorgrid yminorgrid zgrid "
    "fontangle fontunits looseinset minorgridlinestyle minorgridalpha titlefontweight "
    "titlefontsizemultiplier labelfontsizemultiplier xlimmode ylimmode xtickmode ytickmode",
    color="facecolor",
)
_SEARCHED_TYPES = {"line": ("lines", "lines"), "patch": ("patches", "bars")}  # attribute, tag
_TABLES_BY_TAG = {
    "line": a.LINE_PROPERTIES | {"xdata": "xdata", "ydata": "ydata"},
    "lines": a.LINE_PROPERTIES,
    "stem": a.LINE_PROPERTIES,
    "text": a.TEXT_PROPERTIES,
    "image": a.make_table("visible", cdata="data", alphadata="alpha"),
    "contour": a.make_table("linewidth linestyle visible", linecolor="edgecolor"),
    "scatter": a.make_table(
        "linewidth visible", markerfacecolor="facecolor", markeredgecolor="edgecolor"
    ),
    "surface": a.PATCH_PROPERTIES | a.make_table("", "facecolor facelighting"),
    "colorbar": a.make_table("", "fontsize"),
    "patch": a.PATCH_PROPERTIES,
    "bars": a.PATCH_PROPERTIES,
}


def emit_figure_size(call: Call, pairs: a.Pairs) -> Code | None:
    """In inches, from a literal "position" in pixels. It is taken out of `pairs`."""
    if any(name.lower() == "units" for name, _ in pairs):
        return None
    position = a.pop_property(pairs, "position")
    pixels = [py.get_integer_value(item) for item in (position and a.get_items(position)) or ()]
    if len(pixels) != 4 or not all(pixels[2:]):
        return None
    return py.tuple_of(py.atom(f"{(length or 0) / _PIXELS_PER_INCH:g}") for length in pixels[2:])


def emit_figure_settings(call: Call, figure: Code, pairs: a.Pairs) -> list[Code]:
    statements = []
    if size := emit_figure_size(call, pairs):
        statements.append(py.method(figure, "set_size_inches", *size.parts))
    if name := a.pop_property(pairs, "name"):
        statements.append(fill("{f}.canvas.manager.set_window_title({name})", f=figure, name=name))
    if keywords := a.emit_properties(call, pairs, _FIGURE_PROPERTIES):
        statements.append(py.method(figure, "set", **keywords))
    return statements


def emit_axes_settings(target: Target, axes: Code, pairs: a.Pairs) -> list[Code]:
    call, keywords, statements = target.call, {}, []
    for letter in "xyz":
        if value := a.pop_property(pairs, f"{letter}lim"):
            ends = limits.emit_ends(value)
            keywords[f"{letter}lim"] = py.tuple_of(ends) if ends[1:] else ends[0]
        if value := a.pop_property(pairs, f"{letter}tick"):
            keywords[f"{letter}ticks"] = a.to_points(value)
        if value := a.pop_property(pairs, f"{letter}ticklabel"):
            labels = limits.emit_tick_labels(call.context, value)
            has_ticks = f"{letter}ticks" in keywords or limits.has_ticks(target, letter)
            if not has_ticks and labels != py.list_of([]):
                keywords[f"{letter}ticks"] = limits.emit_default_ticks(target, labels)
            keywords[f"{letter}ticklabels"] = labels
        axis = py.attribute(axes, f"{letter}axis")
        for name, method, word in (("dir", "set_inverted", "reverse"), ("grid", "grid", "on")):
            if value := a.pop_property(pairs, letter + name):
                statements.append(py.method(axis, method, py.atom(str(a.get_word(value) == word))))
        if value := a.pop_property(pairs, f"{letter}ticklabelrotation"):
            statements.append(py.method(axes, "tick_params", py.text(letter), rotation=value.code))
    if value := a.pop_property(pairs, "dataaspectratio"):
        statements.append(limits.emit_data_aspect(target, value))
    if value := a.pop_property(pairs, "fontsize"):
        statements.append(py.method(axes, "tick_params", labelsize=value.code))
    if value := a.pop_property(pairs, "visible"):
        statements.append(py.method(axes, "axis", py.text(a.get_word(value))))
    for letter, side in (("x", "bottom"), ("y", "left")):
        if value := a.pop_property(pairs, f"{letter}axislocation"):
            if a.get_word(value) not in ("origin", "zero"):
                raise a.refuse(call, "an axis on the other side")
            statements.append(
                fill('{axes}.spines[{side}].set_position("zero")', axes=axes, side=py.text(side))
            )
    keywords |= a.emit_properties(call, pairs, _AXES_PROPERTIES)
    return [*emit_settings(axes, keywords), *statements]


@form("set")
def emit_set(call: Call) -> Result:
    handle, *words = a.to_words(call.arguments)
    handle, pairs = a.from_word(handle), a.split_pairs(call, words)
    if handle.code == py.integer(0) and all(name.lower()[:7] == "default" for name, _ in pairs):
        for assignment in _emit_defaults(call, pairs):
            call.context.add_line(assignment)
        return ()
    match tag := get_tag(handle):
        case "figure" | "axes" | "legend" | "stem" if handle.representation.is_vector:
            raise a.refuse(call, "several handles")
        case "figure":
            return finish(call, emit_figure_settings(call, handle.code, pairs))
        case "axes":
            return finish(call, emit_axes_settings(Target(call), handle.code, pairs))
        case "legend":
            return finish(call, emit_legend_settings(call, handle.code, pairs))
    if tag not in _TABLES_BY_TAG:
        raise a.refuse(call, "this handle")
    text = a.pop_property(pairs, "string") if tag == "text" else None
    keywords = {"text": emit_label(call.context, text)} if text else {}
    for index, (name, value) in enumerate(pairs):
        if name.lower() in ("xdata", "ydata") and a.from_word(value).is_scalar:
            pairs[index] = name, value._replace(code=py.list_of([value.code]))
    keywords |= a.emit_properties(call, pairs, _TABLES_BY_TAG[tag])
    if tag == "stem":
        return finish(call, emit_stem_settings(handle.code, keywords))
    if tag in ("lines", "bars") or handle.representation.is_vector:
        return finish(call, [py.call("plt.setp", handle.code, **keywords)] * bool(keywords))
    statements = emit_settings(handle.code, keywords)
    if keywords.keys() & {"xdata", "ydata"}:  # Octave's automatic limits follow the data
        statements += [
            fill(f"{{h}}.axes.{name}()", h=handle) for name in ("relim", "autoscale_view")
        ]
    return finish(call, statements)


def _emit_defaults(call: Call, pairs: a.Pairs) -> list[Code]:
    table = a.make_table(
        "",
        "defaultfigurevisible defaultaxesfontname defaulttextfontname defaulttextfontsize "
        "defaultfigurewindowstyle defaultfigureposition defaultfigurecolor "
        "defaultaxesfontweight defaulttextfontweight defaultpatchlinewidth",
        defaultaxesfontsize="font.size",
        defaultlinelinewidth="lines.linewidth",
        defaultlinemarkersize="lines.markersize",
        defaultaxeslinewidth="axes.linewidth",
    )
    settings = a.emit_properties(call, pairs, table)
    return [
        py.assign(fill("plt.rcParams[{key}]", key=py.text(key)), code)
        for key, code in settings.items()
    ]


@form("get")
def emit_get(call: Call) -> Result:
    if len(call.arguments) != 2:
        raise a.refuse(call)
    handle, name = call.arguments[0], a.get_word(call.arguments[1])
    match get_tag(handle), name:
        case "line", "xdata" | "ydata":
            code = py.call(
                "np.array", py.method(handle.code, f"get_{name}"), dtype=py.atom("float")
            )
            return TypedExpression(code, r.ROW)
        case "axes", "xlim" | "ylim" | "zlim":
            return limits.emit_limit_query(handle.code, name[0])
        case "axes", "title":
            return make_handle(py.attribute(handle.code, name), "text")
        case "axes", "xlabel" | "ylabel" | "zlabel":
            return make_handle(fill(f"{{h}}.{name[0]}axis.label", h=handle), "text")
        case "figure", "number":
            return TypedExpression(py.attribute(handle.code, name), r.INT)
    raise a.refuse(call, f'the property "{name}"')


@form("groot")
def emit_root_handle(call: Call) -> Result:
    return TypedExpression(py.integer(0), r.INT)


@form("findobj", "findall")
def emit_object_search(call: Call) -> Result | None:
    """All the lines or patches of a figure or an axes, as one handle."""
    words = [(value.text or "").lower() for value in call.arguments[1:]]
    if len(words) != 2 or words[0] != "type" or words[1] not in _SEARCHED_TYPES:
        return None
    attribute, tag = _SEARCHED_TYPES[words[1]]
    templates = {
        "axes": f"list({{h}}.{attribute})",
        "figure": f"[list(axes.{attribute}) for axes in {{h}}.axes]",
    }
    template = templates.get(get_tag(call.arguments[0]))
    return make_handle(fill(template, h=call.arguments[0]), tag) if template else None


@form("delete")
def emit_delete(call: Call) -> Result | None:
    if len(call.arguments) != 1 or get_tag(call.arguments[0]) not in (
        "line",
        "text",
        "patch",
        "scatter",
        "image",
        "surface",
        "legend",
    ):
        return None
    return finish(call, [py.method(call.arguments[0].code, "remove")])
