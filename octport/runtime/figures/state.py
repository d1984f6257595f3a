"""Octave's plotting state: the current figure and axes, `hold`, and what a new plot replaces."""

from itertools import count
from typing import Any

from octport.runtime.errors import NotSupported
from octport.runtime.figures import limits, model, viewer
from octport.runtime.figures.converters import Color
from octport.runtime.figures.model import Node, root

# What places an axes in its figure, and so outlives a new plot.
_PLACEMENT = ("position", "_cell", "_twin")


def open_figure(number: int = 0) -> Node:
    """Make figure `number` current, opening it if need be; 0 opens the first free number."""
    number = number or next(free for free in count(1) if free not in model.nodes)
    if number not in model.nodes:
        viewer.watch()
        model.add("figure", root, {}, number=number)
    select(model.nodes[number])
    return model.nodes[number]


def select(node: Node) -> None:
    """Make a figure or an axes current. The root's children are kept in order of last use."""
    figure = node.figure
    if figure in root.parts.values():
        raise NotSupported("drawing in a wait bar")
    if root.children[-1] is not figure:
        root.children.remove(figure)
        root.children.append(figure)
    if node.kind == "axes":
        figure.props["_current"] = node.handle


def current_figure() -> Node:
    return root.children[-1] if root.children else open_figure()


def axes_in_use(figure: Node) -> Node | None:
    return model.nodes.get(figure.props.get("_current", -1.0)) or (
        figure.children[-1] if figure.children else None
    )


def current_axes() -> Node:
    figure = current_figure()
    return axes_in_use(figure) or add_axes(figure, {})


def add_axes(figure: Node, props: dict[str, Any]) -> Node:
    axes = model.add("axes", figure, props)
    select(axes)
    return axes


def is_held(axes: Node) -> bool:
    return bool(axes["nextplot"] == "add")


def new_plot(axes: Node | None = None, **fresh: Any) -> Node:
    """The axes to plot into. Unless held, it is emptied and given the properties `fresh`."""
    axes = axes or current_axes()
    mode = axes["nextplot"]
    if mode != "add":
        clear_axes(axes, reset=mode == "replace")
        axes.props.update(fresh)
    return axes


def clear_axes(axes: Node, reset: bool) -> None:
    viewer.before_erasing(axes)
    limits.mark_removed(axes, axes.children)
    model.remove_children(axes)
    axes.props.pop("colororderindex", None)
    if reset:
        for part in list(axes.parts.values()):
            model.remove(part)
        for twin in [other for other in axes.parent.children if other.props.get("_twin")]:
            if twin.props["_twin"] == axes.handle:
                model.remove(twin)
        placement = {name: axes.props[name] for name in _PLACEMENT if name in axes.props}
        axes.props = model.defaults.get("axes", {}) | placement
    axes.touch()


def delete(node: Node) -> None:
    if node.kind == "figure":
        viewer.before_closing(node)
    elif node.kind == "axes":
        viewer.before_erasing(node)
    elif node in node.parent.children and node.kind != "bar":  # bars are laid out again
        limits.mark_removed(node.parent, [node])
    model.remove(node)


def next_color(axes: Node, advance: bool = True) -> Color:
    order, position = axes["colororder"], int(axes["colororderindex"]) - 1
    if advance:
        axes.props["colororderindex"] = (position + 1) % len(order) + 1.0
    return tuple(order[position % len(order)].tolist())
