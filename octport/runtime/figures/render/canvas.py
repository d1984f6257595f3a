"""Drawing a figure: where its axes go, and their rulers, legends and colour bars."""

import logging
import math
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib
import numpy as np
from matplotlib import font_manager, ticker

from octport.runtime.figures import limits, model, shapes
from octport.runtime.figures.model import Node
from octport.runtime.figures.render import annotations, children, text
from octport.runtime.figures.render.children import Scene

_STYLE: Any = {
    "text.usetex": False,
    "text.parse_math": True,
    "axes.formatter.useoffset": False,
    "axes.formatter.limits": (-5, 7),
    "savefig.bbox": "standard",
    "savefig.facecolor": "auto",
    "figure.constrained_layout.w_pad": 0.08,
    "figure.constrained_layout.h_pad": 0.08,
    "svg.hashsalt": "octport",
    "agg.path.chunksize": 20000,
}
# For each side: matplotlib's name inside the axes; outside, the legend's corner and its anchor.
_PLACES = {
    "north": ("upper center", "lower center", (0.5, 1.08)),
    "south": ("lower center", "upper center", (0.5, -0.14)),
    "east": ("center right", "center left", (1.02, 0.5)),
    "west": ("center left", "center right", (-0.14, 0.5)),
    "northeast": ("upper right", "upper left", (1.02, 1)),
    "northwest": ("upper left", "upper right", (-0.14, 1)),
    "southeast": ("lower right", "lower left", (1.02, 0)),
    "southwest": ("lower left", "lower right", (-0.14, 0)),
    "best": ("best", "upper left", (1.02, 1)),
}
# Making room for labels takes seconds on a finer grid, so Octave's own positions are used there.
_MOST_CELLS = 64
# A diverging descent reaches the largest doubles, at which matplotlib's arithmetic overflows.
_LARGEST = 1e305
_EDGES = {"east": "right", "west": "left", "north": "top", "south": "bottom"}
_INSETS = {
    "east": (0.92, 0.05, 0.04, 0.9),
    "west": (0.04, 0.05, 0.04, 0.9),
    "north": (0.05, 0.91, 0.9, 0.05),
    "south": (0.05, 0.04, 0.9, 0.05),
}


@contextmanager
def style() -> Iterator[None]:
    """Our settings, without matplotlib's remarks, which are about calls that users never made."""
    log = logging.getLogger("matplotlib")
    level = log.level
    log.setLevel(logging.ERROR)
    try:
        with matplotlib.rc_context(_STYLE), warnings.catch_warnings(), np.errstate(all="ignore"):
            warnings.simplefilter("ignore")
            yield
    finally:
        log.setLevel(level)


def draw(figure: Node, picture: Any) -> None:
    """Draw `figure` on an empty matplotlib figure."""
    figure = figure.clone(figure.parent)
    for axes in figure.children:
        limits.mark_recomputed(axes)  # the picture fits the present data
    picture.set_facecolor(figure["color"])
    cells = {axes.handle: _cell(axes) for axes in figure.children}
    grids = [cell[:2] for cell in cells.values() if cell]
    # Subplots of different grids share the finest one, so that their labels make room for all.
    rows, columns = (math.lcm(*(shape[side] for shape in grids)) for side in (0, 1))
    is_laid_out = bool(grids) and rows * columns <= _MOST_CELLS
    picture.set_layout_engine("constrained" if is_laid_out else "none")
    grid = picture.add_gridspec(rows, columns) if is_laid_out else None
    for axes in figure.children:
        options = {"projection": "3d", "computed_zorder": False} if model.is_3d(axes) else {}
        if grid and (cell := cells[axes.handle]):
            down, across, top, bottom, left, right = cell
            down, across = rows // down, columns // across
            place = grid[top * down : bottom * down, left * across : right * across]
            plot = picture.add_subplot(place, **options)
        else:
            plot = picture.add_axes(axes["position"], **options)
        if axes.props.get("_twin"):
            plot.set_zorder(-1)  # under the other half of the plotyy, which has the legend
        _axes(Scene(axes, plot))
    for note in figure.parts.values():
        if note["visible"] == "on":
            annotations.draw(note, picture)


def _cell(axes: Node) -> tuple[int, ...] | None:
    """The grid that an axes is in and the rows and columns that it spans, unless placed by hand."""
    return axes.props.get("_cell", None if "position" in axes.props else (1, 1, 0, 1, 0, 1))


def _axes(scene: Scene) -> None:
    axes, plot = scene.axes, scene.plot
    plot.set_autoscale_on(False)
    ends = {letter: _ends(axes, letter) for letter in "xyz"[: 2 + scene.is_3d]}
    for letter in ends:
        if axes[letter + "scale"] == "log" and min(ends[letter]) > 0:
            getattr(plot, f"set_{letter}scale")("log", nonpositive="mask")
    # Contour labels need the limits first; images and fixed ticks then move them.
    bounds = {letter + "lim": pair for letter, pair in ends.items()}
    plot.set(**bounds)
    children.draw(scene)
    for letter in ends:
        _ruler(scene, letter, is_vast=max(map(abs, ends[letter])) > 1e200)
    plot.set(**bounds)
    (_frame_3d if scene.is_3d else _frame_2d)(axes, plot)
    text.draw_labels(axes, plot)
    if axes["visible"] == "off":
        plot.set_axis_off()
    if (legend := axes.parts.get("legend")) and legend["visible"] == "on":
        _legend(legend, scene)
    if (bar := axes.parts.get("colorbar")) and bar["visible"] == "on":
        _colorbar(bar, scene)


def _ends(axes: Node, letter: str) -> tuple[float, float]:
    low, high = limits.widened(*np.clip(sorted(limits.limits(axes, letter)), -_LARGEST, _LARGEST))
    if low <= 0 < high and axes[letter + "scale"] == "log":
        smallest = (limits.data_span(axes, letter) or (0, 0))[0]
        low = smallest if 0 < smallest < high else high / 10
    return (high, low) if axes[letter + "dir"] == "reverse" else (low, high)


def _ruler(scene: Scene, letter: str, is_vast: bool) -> None:
    axes, ruler = scene.axes, getattr(scene.plot, letter + "axis")
    has_labels = axes[letter + "ticklabelmode"] == "manual"
    overflows = is_vast and axes[letter + "scale"] == "log"  # in matplotlib's own ticks
    if overflows:
        ruler.set_minor_locator(ticker.NullLocator())
    if has_labels or overflows or axes[letter + "tickmode"] == "manual":
        labels = limits.tick_labels(axes, letter) or [""]
        _fix_ticks(ruler, limits.ticks(axes, letter).ravel(), labels, axes)
    elif axes[letter + "scale"] == "linear":
        ruler.set_major_locator(ticker.MaxNLocator("auto", steps=[1, 2, 5, 10]))
    has_minor_grid = axes[letter + "minorgrid"] == "on"
    if axes[letter + "scale"] == "linear" and (
        has_minor_grid or axes[letter + "minortick"] == "on"
    ):
        ruler.set_minor_locator(ticker.AutoMinorLocator())
    color = axes[letter + "color"]
    ruler.set_tick_params(labelsize=axes["fontsize"] * (0.8 if scene.is_3d else 1), colors=color)
    if scene.is_3d:
        return
    direction = axes["tickdir"].replace("both", "inout")
    ruler.set_tick_params(which="both", direction=direction, width=axes["linewidth"])
    ruler.set_tick_params(labelrotation=axes[letter + "ticklabelrotation"])
    grid = {"color": axes["gridcolor"], "linewidth": max(axes["linewidth"], 0.7)}
    ruler.grid(False, which="both")
    if axes[letter + "grid"] == "on":
        ruler.grid(True, linestyle=axes["gridlinestyle"], alpha=axes["gridalpha"], **grid)
    if has_minor_grid:
        grid |= {name: axes["minorgrid" + name] for name in ("color", "linestyle", "alpha")}
        ruler.grid(True, which="minor", **grid)


def _fix_ticks(ruler: Any, places: Any, labels: list[str], owner: Node) -> None:
    """Put ticks at `places`. Too few labels are used again from the start, as in Octave."""
    interpreter = owner.props.get("ticklabelinterpreter", "tex")
    strings = [text.styled(label, owner, interpreter)[0] for label in labels]
    font = text.styled("".join(labels), owner, "none")[1]
    ruler.set_ticks(places, [strings[at % len(strings)] for at in range(len(places))], **font)
    ruler.set_minor_formatter(ticker.NullFormatter())


def _frame_2d(axes: Node, plot: Any) -> None:
    has_twin = any(other.props.get("_twin") == axes.handle for other in axes.parent.children)
    plot.set_facecolor("none" if has_twin else axes["color"])
    plot.set_axisbelow(axes["layer"] == "bottom")
    for letter, sides in (("x", ("bottom", "top")), ("y", ("left", "right"))):
        location, ruler = axes[letter + "axislocation"], getattr(plot, letter + "axis")
        main = location if location in sides else sides[0]
        ruler.set_label_position(main)
        for side in sides:
            is_drawn = side == main or (axes["box"] == "on" and location != "origin")
            plot.spines[side].set(
                visible=is_drawn,
                color=axes[letter + "color"],
                linewidth=max(axes["linewidth"], 0.7),
            )
            ruler.set_tick_params(which="both", **{side: is_drawn, "label" + side: side == main})
        if location == "origin":
            plot.spines[main].set_position("zero")
    if axes["dataaspectratiomode"] == "manual":
        plot.set_aspect(axes["dataaspectratio"][0] / axes["dataaspectratio"][1])
    elif axes["plotboxaspectratiomode"] == "manual":
        plot.set_box_aspect(axes["plotboxaspectratio"][1] / axes["plotboxaspectratio"][0])
    if radii := axes.props.get("_polar"):
        _polar_grid(axes, plot, radii)


def _polar_grid(axes: Node, plot: Any, radii: list[float]) -> None:
    plot.set_axis_off()
    style = {"color": axes["gridcolor"], "alpha": 0.3, "linewidth": 0.6, "zorder": 0}
    font = {"size": axes["fontsize"], "ha": "center", "va": "center"}
    turn = np.linspace(0, 2 * np.pi, 181)
    for radius in radii:
        plot.plot(radius * np.cos(turn), radius * np.sin(turn), **style)
        plot.text(0.26 * radius, 0.97 * radius, f"{radius:g}", **font)
    for degrees in range(0, 360, 30):
        x, y = radii[-1] * np.cos(np.radians(degrees)), radii[-1] * np.sin(np.radians(degrees))
        plot.plot([0, x], [0, y], **style)
        plot.text(1.1 * x, 1.08 * y, str(degrees), **font)


def _frame_3d(axes: Node, plot: Any) -> None:
    azimuth, elevation = axes["view"]
    plot.view_init(elevation, azimuth - 90)
    plot.set_proj_type("ortho" if axes["projection"] == "orthographic" else "persp")
    plot.grid(any(axes[letter + "grid"] == "on" for letter in "xyz"))
    plot.set_facecolor("none")
    for ruler in (plot.xaxis, plot.yaxis, plot.zaxis):
        ruler.set_pane_color(axes["color"])
    box: Any = axes["plotboxaspectratio"] if axes["plotboxaspectratiomode"] == "manual" else None
    if axes["dataaspectratiomode"] == "manual":
        box = np.array([np.ptp(limits.limits(axes, x)) for x in "xyz"]) / axes["dataaspectratio"]
    plot.set_box_aspect(box, zoom=0.92)


def _legend(legend: Node, scene: Scene) -> None:
    labels = dict(zip(legend.props["_items"], legend["string"], strict=False))
    if legend["autoupdate"] == "on":
        later = (child for child in scene.axes.children if child.handle < legend.handle)
        labels |= {c.handle: c["displayname"] for c in later if c.props.get("displayname")}
    drawn = {child.handle: child for axes in legend.figure.children for child in axes.children}
    labels = {h: s for h, s in labels.items() if h in drawn and shapes.is_consistent(drawn[h])}
    entries = [(drawn[handle], label) for handle, label in labels.items()]
    if not entries:
        return
    location = legend["location"]
    if location == "none":
        place = {"loc": "center", "bbox_to_anchor": legend["position"]}
        place["bbox_transform"] = scene.plot.figure.transFigure
    else:
        inside, corner, anchor = _PLACES[location.removesuffix("outside")]
        outside = {"loc": corner, "bbox_to_anchor": anchor, "borderaxespad": 0}
        place = outside if location.endswith("outside") else {"loc": inside}
    box = scene.plot.legend(
        [children.legend_key(child, scene) for child, _ in entries],
        ["label"] * len(entries),
        prop=font_manager.FontProperties(size=legend["fontsize"]),
        ncols=len(entries) if legend["orientation"] == "horizontal" else int(legend["numcolumns"]),
        markerfirst=legend["textposition"] == "right",
        frameon=legend["box"] == "on",
        facecolor=legend["color"],
        edgecolor=legend["edgecolor"],
        framealpha=None if legend["color"] == "none" else 1,
        fancybox=False,
        **place,
    )
    box.get_frame().set_linewidth(max(legend["linewidth"], 0.6))
    box.set_in_layout(location.endswith("outside"))
    for shown, (_, label) in zip(box.get_texts(), entries, strict=True):
        string, options = text.styled(label, legend, legend["interpreter"])
        shown.set(text=string, **{"color": legend["textcolor"]} | options)


def _colorbar(bar: Node, scene: Scene) -> None:
    side = bar["location"].removesuffix("outside")
    is_upright = side in ("east", "west")
    if "position" in bar.props:
        place = {"cax": scene.plot.figure.add_axes(bar["position"]), "location": _EDGES[side]}
    elif side == bar["location"]:
        inward = {"east": "left", "west": "right", "north": "bottom", "south": "top"}[side]
        place = {"cax": scene.plot.inset_axes(_INSETS[side]), "location": inward}
    else:
        place = {"ax": scene.plot, "location": _EDGES[side]}
    plot = scene.plot.figure.colorbar(scene.colors, **place).ax
    plot.tick_params(labelsize=bar["fontsize"])
    letter, ruler = ("y", plot.yaxis) if is_upright else ("x", plot.xaxis)
    if letter + "tick" in bar.props or bar[letter + "ticklabel"]:
        places = bar.props.get(letter + "tick", np.array(ruler.get_ticklocs())).ravel()
        _fix_ticks(ruler, places, bar[letter + "ticklabel"] or [f"{p:g}" for p in places], bar)
    text.draw_labels(bar, plot)
