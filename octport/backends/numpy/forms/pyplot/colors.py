"""Colour maps and colour bars.

Octave's map belongs to a figure, and matplotlib's to a plot. Where one `colormap` call decides a
plot's map, the plot gets `cmap=` and the call needs no statement.
"""

from octport.backends.common import code as py
from octport.backends.common.code import Code
from octport.backends.numpy import conversions
from octport.backends.numpy import representation as r
from octport.backends.numpy.forms.pyplot import arguments as a
from octport.backends.numpy.forms.pyplot.axes import Target, finish, get_tag
from octport.backends.numpy.forms.pyplot.commands import CONTOURS, IMAGES, SURFACES, FigureAnalysis
from octport.backends.numpy.forms.registry import Call, form
from octport.backends.numpy.templates import fill
from octport.backends.numpy.values import Result, TypedExpression
from octport.ir import nodes as ir
from octport.ir.queries import get_index, is_builtin_call

_MAP_NAMES = (
    "gray viridis turbo hsv jet hot bone pink copper cool spring summer autumn winter ocean "
    "rainbow cubehelix flag prism"
).split()
_MAPPED_PLOTS = {*IMAGES, *CONTOURS, *SURFACES, "pcolor", "scatter", "scatter3"}
# The maps whose values have a closed form, with `n` rows.
_TABLES = {
    "hsv": "matplotlib.colors.hsv_to_rgb([(hue, 1, 1) for hue in np.arange({n}) / {n}])",
    "gray": "np.linspace([0, 0, 0], [1, 1, 1], {n})",
    "cool": "np.linspace([0, 1, 1], [1, 0, 1], {n})",
    "spring": "np.linspace([1, 0, 1], [1, 1, 0], {n})",
    "summer": "np.linspace([0, 0.5, 0.4], [1, 1, 0.4], {n})",
    "autumn": "np.linspace([1, 0, 0], [1, 1, 0], {n})",
    "winter": "np.linspace([0, 0, 1], [0, 1, 0.5], {n})",
    "white": "np.ones(({n}, 3))",
    "jet": "octave_compat.jet({n})",
    "hot": "octave_compat.hot({n})",
    "lines": "octave_compat.line_colors({n})",
}
_SIDES = {"north": "top", "south": "bottom", "west": "left", "east": "right"}


def _get_map_name(node: ir.Node | None) -> str | None:
    """matplotlib's name of the map that an argument of `colormap` evidently is."""
    if isinstance(node, ir.DynamicCall):
        node = node.as_function
    match node:
        case ir.String(text):
            name = "viridis" if text.lower() == "default" else text.lower()
            return name if name in _MAP_NAMES else None
        case ir.CallBuiltin(name=name) if name in _MAP_NAMES:
            return name
        case ir.CallBuiltin([inner], _, "flipud") if inner_name := _get_map_name(inner):
            return f"{inner_name}_r"
    return None


def _get_set_name(call: ir.Node | None) -> str | None:
    return _get_map_name(call.arguments[-1]) if is_builtin_call(call, "colormap") else "viridis"


def _find_colormap_calls(figure_analysis: FigureAnalysis, plot: ir.Node) -> set[ir.Node | None]:
    """Those that follow the plot, or else those that are in force when it is drawn."""
    later: set[ir.Node | None] = set()
    for call in figure_analysis.find_calls("colormap"):
        for state in figure_analysis.before[call] if call.arguments else ():
            all_axes = state.figure.all_axes if state.figure else []
            is_for_axes = call in figure_analysis.targeted_calls
            if any(plot in axes.drawn for axes in (all_axes[:1] if is_for_axes else all_axes)):
                later.add(call)
    earlier = {state.figure.colormap for state in figure_analysis.after[plot] if state.figure}
    is_imshow = is_builtin_call(plot, "imshow")
    return (
        later | earlier - {None}
        if later and not is_imshow
        else later or (set() if is_imshow else earlier)
    )


def _get_static_name(figure_analysis: FigureAnalysis, plot: ir.Node) -> str | None:
    names = set(map(_get_set_name, _find_colormap_calls(figure_analysis, plot)))
    return names.pop() if len(names) == 1 else None


def emit_colormap_keyword(target: Target, default: str = "") -> a.Keywords:
    name = _get_static_name(target.figure_analysis, target.node) or default
    is_default_changed = any(
        _is_needed(target.figure_analysis, c) for c in target.figure_analysis.find_calls("colormap")
    )
    return {"cmap": py.text(name)} if name and (name != "viridis" or is_default_changed) else {}


def _is_needed(figure_analysis: FigureAnalysis, call: ir.Node) -> bool:
    """Whether a plot's map depends on the order in which the calls run."""
    return any(
        call in _find_colormap_calls(figure_analysis, plot)
        and not _get_static_name(figure_analysis, plot)
        for plot in figure_analysis.find_calls(*_MAPPED_PLOTS)
    )


@form("colormap")
def emit_colormap(call: Call) -> Result:
    target = Target(call)
    tables = [value for value in target.arguments if not get_tag(value)]
    if len(tables) != 1 or call.nargout:
        raise a.refuse(call, "an output")
    if not _is_needed(target.figure_analysis, target.node):
        return ()
    if name := _get_map_name(tables[0].node):
        return finish(call, [py.call("plt.set_cmap", py.text(name))])
    if tables[0].is_text:
        return finish(call, [py.call("plt.set_cmap", tables[0].code)])
    return finish(call, [py.call("octave_compat.set_colormap", tables[0].code)])


@form(*{*_MAP_NAMES, *_TABLES})
def emit_color_table(call: Call) -> Result | None:
    parents = list(get_index(call.context.function).get_ancestors(call.node))
    if any(is_builtin_call(p, "colormap") and _get_set_name(p) for p in parents[:2]):
        return TypedExpression(py.NONE, r.MATRIX)  # `colormap` takes the map by its name
    if call.name not in _TABLES or len(call.arguments) > 1:
        return None
    count = TypedExpression(py.integer(64), r.INT)
    if call.arguments:
        count = conversions.to_int(call.arguments[0])
        if _TABLES[call.name].count("{n}") > 1:
            count = call.context.bind(count, "color_count")
    return TypedExpression(fill(_TABLES[call.name], n=count), r.MATRIX)


def emit_mappable(target: Target) -> Code | None:
    """The plot whose colours the axes maps, unless it is pyplot's current image."""
    names = {call.name for axes in target.before for call in axes.drawn} & _MAPPED_PLOTS
    if target.before and not names:
        raise a.refuse(target.call, "no plot that uses a colour map")
    if names & IMAGES:
        return fill("{axes}.images[-1]", axes=target.code) if target.handle else None
    is_current = not (target.is_spatial or target.handle)
    return None if is_current else fill("{axes}.collections[0]", axes=target.code)


@form("colorbar")
def emit_colorbar(call: Call) -> Result:
    target = Target(call).prepare()
    words = a.to_words(target.arguments)
    location = a.from_word(words.pop(0)) if len(words) % 2 else None
    pairs = a.split_pairs(call, words)
    location, keywords = a.pop_property(pairs, "location") or location, {}
    if location and (side := a.get_word(location).removesuffix("outside")) not in (
        "east",
        "on",
        "vert",
    ):
        if side not in _SIDES:
            raise a.refuse(call, f'the option "{side}"')
        keywords["location"] = py.text(_SIDES[side])
    keywords |= a.emit_properties(call, pairs, a.make_table("", "fontsize", ytick="ticks"))
    if target.before and all(axes.has_colorbar for axes in target.before):
        return finish(call, [])
    subplots = map(
        target.figure_analysis.get_axes_after, target.figure_analysis.find_calls("subplot")
    )
    if any(axes.has_colorbar for selected in subplots for axes in selected):
        keywords["use_gridspec"] = py.atom("False")  # or else `plt.subplot` cannot find the axes
    mappable = emit_mappable(target)
    return finish(
        call, [py.call("plt.colorbar", *filter(None, [mappable]), **keywords)], "colorbar"
    )


@form("caxis", "clim")
def emit_color_limits(call: Call) -> Result:
    target = Target(call).prepare()
    (limits,), _ = a.split_data(call, target.arguments, 1)
    ends = a.get_items(limits) or [py.prefix("*", limits.code)]
    mappable = emit_mappable(target)
    return finish(
        call, [py.method(mappable, "set_clim", *ends) if mappable else py.call("plt.clim", *ends)]
    )
