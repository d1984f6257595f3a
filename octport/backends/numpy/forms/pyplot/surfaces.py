"""Surfaces and contours of heights on a grid."""

from octport.backends.common import code as py
from octport.backends.common.code import Code
from octport.backends.numpy import conversions
from octport.backends.numpy import representation as r
from octport.backends.numpy.context import Context
from octport.backends.numpy.forms.pyplot import arguments as a
from octport.backends.numpy.forms.pyplot.axes import Target, finish, is_handle_used, make_handle
from octport.backends.numpy.forms.pyplot.colors import emit_colormap_keyword
from octport.backends.numpy.forms.pyplot.legends import is_in_legend
from octport.backends.numpy.forms.registry import Call, form
from octport.backends.numpy.representation import Shape
from octport.backends.numpy.templates import fill
from octport.backends.numpy.values import Result, TypedExpression
from octport.ir import nodes as ir
from octport.ir.queries import is_builtin_call

_SURFACE_PROPERTIES = a.make_table(
    "edgecolor linewidth linestyle visible",
    "facelighting edgelighting edgealpha meshstyle",
    facecolor="color",
    facealpha="alpha",
)
_CONTOUR_PROPERTIES = a.make_table(
    "",
    "labelspacing",
    linewidth="linewidths",
    linestyle="linestyles",
    linecolor="colors",
    edgecolor="colors",
    color="colors",
)
_DEFAULT_LEVEL_COUNT = 10


def emit_grid(call: Call, data: list[TypedExpression]) -> list[TypedExpression]:
    """X, Y and Z. The first two may be vectors."""
    if not data[-1].is_matrix:
        raise a.refuse(call, "heights that are not a matrix")
    if len(data) == 3:
        return data
    z = call.context.bind(data[0], "heights")
    template = "np.arange(1, {z}.shape[{axis}] + 1)"
    return [*(TypedExpression(fill(template, z=z, axis=axis), r.ROW) for axis in (1, 0)), z]


def emit_surface_statements(
    target: Target,
    grid: list[TypedExpression],
    pairs: a.Pairs,
    colors: TypedExpression | None = None,
) -> list[Code]:
    call, (x, y, z) = target.call, grid
    if call.name.endswith("c"):
        x, y, z = map(call.context.bind, grid, ("x", "y", "heights"), strict=True)
    coordinates = [x.code, y.code]
    if x.is_vector and y.is_vector:
        coordinates = [py.prefix("*", py.call("np.meshgrid", *coordinates))]
    pairs = [pair for pair in pairs if pair[1] not in ("flat", "interp")]
    keywords = a.emit_properties(call, pairs, _SURFACE_PROPERTIES)
    if colors and (colors.shape is Shape.ND or _has_colorbar(target)):
        raise a.refuse(call, "colours of its own and a colour bar, or RGB colours")
    if "mesh" in call.name and not colors and not _has_colorbar(target):
        keywords.pop("color", None)
        surface = target.emit_method(
            "plot_wireframe", *coordinates, z.code, **{"linewidth": py.atom("0.5")} | keywords
        )
    else:
        if "color" not in keywords:
            keywords = (emit_colormap_keyword(target) or {"cmap": py.text("viridis")}) | keywords
        if colors and "cmap" in keywords:
            template = "plt.get_cmap({name})(plt.Normalize()({c}))"
            keywords["facecolors"] = fill(template, name=keywords.pop("cmap"), c=colors)
        surface = target.emit_method("plot_surface", *coordinates, z.code, **keywords)
    if not call.name.endswith("c"):
        return [surface]
    floor = fill("np.nanmin({z})", z=z)
    return [surface, target.emit_method("contour", x.code, y.code, z.code, offset=floor)]


def _has_colorbar(target: Target) -> bool:
    """A wire frame has one colour, so a mesh with a colour bar is drawn as a surface."""
    colorbars = target.figure_analysis.find_calls("colorbar")
    return any(
        target.node in axes.drawn
        for call in colorbars
        for axes in target.figure_analysis.get_axes_before(call)
    )


@form("surf", "surfc", "mesh", "meshc")
def emit_surface(call: Call) -> Result:
    target = Target(call).prepare()
    data, words = a.split_data(call, target.arguments, 1, 2, 3, 4)
    colors = data.pop() if len(data) % 2 == 0 else None
    colors = None if colors and colors.code == data[-1].code else colors
    grid, pairs = emit_grid(call, data), a.split_pairs(call, words)
    return finish(call, emit_surface_statements(target, grid, pairs, colors), "surface", 0)


@form("pcolor")
def emit_pcolor(call: Call) -> Result:
    target = Target(call).prepare().require_flat()
    data, _ = a.split_data(call, target.arguments, 1, 3)
    grid = [value.code for value in emit_grid(call, data)]
    return finish(
        call, [target.emit("pcolormesh", *grid, **emit_colormap_keyword(target))], "surface"
    )


@form(*"shading hidden light lightangle lighting camlight material rotate3d zoom pan".split())
def emit_appearance(call: Call) -> Result:
    """matplotlib shades each face flat, with no edges, and its windows rotate and zoom anyway."""
    return finish(call, [])


def _is_increasing(context: Context, node: ir.Expression | None) -> bool:
    """Whether the levels are evidently in the order that matplotlib requires."""
    node = node and context.get_definition(node)
    if not isinstance(node, ir.CallBuiltin):
        return False
    types = [context.table[argument] for argument in node.arguments]
    match node.name:
        case "transpose" | "ctranspose":
            return _is_increasing(context, node.arguments[0])
        case "colon":
            return len(types) == 2 or types[1].low > 0
        case "linspace" | "logspace":
            return types[0].high < types[1].low
        case "power":
            return (
                types[0].is_scalar
                and types[0].low > 1
                and _is_increasing(context, node.arguments[1])
            )
    is_list = is_builtin_call(node, "horzcat", "vertcat") and all(
        type_.is_scalar for type_ in types
    )
    return is_list and all(low.high < high.low for low, high in zip(types, types[1:], strict=False))


def _emit_levels(context: Context, levels: TypedExpression) -> Code:
    if levels.is_scalar:
        return conversions.to_int(levels).code
    items = a.get_items(levels)
    if items and len(set(items)) == 1:  # Octave's `[v, v]` is the one level `v`
        return py.list_of(items[:1])
    code = conversions.to_sequence(levels)
    return code if _is_increasing(context, levels.node) else py.call("np.unique", code)


@form("contour", "contourf", "contour3")
def emit_contour(call: Call) -> Result:
    target = Target(call).prepare()
    data, words = a.split_data(call, target.arguments, 1, 2, 3, 4)
    levels = _emit_levels(call.context, data.pop()) if len(data) % 2 == 0 else None
    keywords = {"levels": levels or py.integer(_DEFAULT_LEVEL_COUNT)}
    formats, pairs, _ = a.split_options(call, words)
    show_text = a.pop_property(pairs, "showtext")
    if color := a.emit_format_color(call, formats):
        keywords["colors"] = color
    if (style := a.get_format_parts(formats).get("linestyle", "none")) != "none":
        keywords["linestyles"] = py.text(style)
    keywords |= a.emit_properties(call, pairs, _CONTOUR_PROPERTIES)
    if call.name == "contourf":  # Octave's options are of the lines between the bands
        keywords = {"levels": keywords["levels"]}
        if keywords["levels"].kind not in ("atom", "call") or (levels and levels.kind == "call"):
            keywords["extend"] = py.text("max")
    if "colors" not in keywords:
        keywords |= emit_colormap_keyword(target)
    elif keywords["colors"].kind == "sequence":
        keywords["colors"] = py.list_of([keywords["colors"]])
    if target.is_spatial and call.name != "contour3":
        keywords["offset"] = py.integer(0)
    grid = [value.code for value in emit_grid(call, data)]
    code = target.emit(call.name.removesuffix("3"), *grid, **keywords)
    is_labelled = show_text is not None and a.get_word(show_text) == "on"
    if not (is_handle_used(call) or is_labelled or is_in_legend(target)):
        return (
            [make_handle(code, "contour"), make_handle(py.NONE, "contour")]
            if call.nargout == 2
            else finish(call, [code])
        )
    contours = call.context.create_variable("contours")
    call.context.add_line(py.assign(contours, code))
    if is_labelled:
        call.context.add_line(py.method(contours, "clabel"))
    if is_in_legend(target):
        call.context.add_line(_emit_legend_proxy(target, contours, call.name == "contourf"))
    handles = [make_handle(contours, tag) for tag in ("contour matrix", "contour")]
    return handles[: call.nargout] if call.nargout > 1 else handles[0] if call.nargout else ()


def _emit_legend_proxy(target: Target, contours: Code, is_filled: bool) -> Code:
    """A legend skips contours, so an empty line takes their entry."""
    color = py.subscript(
        py.method(contours, "get_facecolor" if is_filled else "get_edgecolor"), py.integer(0)
    )
    return target.emit("plot", py.list_of([]), py.list_of([]), color=color)


@form("clabel")
def emit_clabel(call: Call) -> Result:
    if not call.arguments or call.arguments[0].dtype != "contour matrix":
        raise a.refuse(call)
    return finish(call, [py.method(call.arguments[0].code, "clabel")])
