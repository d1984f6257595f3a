"""The lines and patches that make up bars, stems, stairs, areas, arrows and the like."""

from collections.abc import Callable
from typing import Any

import numpy as np

from octport.runtime.figures.model import Node
from octport.runtime.values import Array

_ALONGSIDE = ("zdata", "udata", "vdata", "wdata", "ldata", "xldata", "xudata")


def pieces(node: Node) -> list[Node]:
    """The simple objects that draw `node`. The first stands for it in a legend."""
    if node.kind == "light" or not is_consistent(node):
        return []
    build = _BUILDERS.get(node.kind)
    return build(node) if build else [node]


def is_consistent(node: Node) -> bool:
    """Whether the data fit together, which they may not between two calls of `set`."""
    if node.kind in ("text", "image", "rectangle", "light"):
        return True
    x, y = node["xdata"], node["ydata"]
    if node.kind in ("surface", "contour"):
        shape = node["zdata"].shape
        return all(a.shape == shape or a.size == shape[at] for a, at in ((x, 1), (y, 0)))
    others = (node.props.get(name, x) for name in _ALONGSIDE)
    return x.size == y.size and all(other.size in (0, x.size) for other in others)


def _piece(kind: str, group: Node, *coordinates: Array, **props: Any) -> Node:
    data = dict(zip(("xdata", "ydata", "zdata"), coordinates, strict=False))
    return Node(kind, group.parent, group.props | {"zdata": np.empty(0)} | data | props, 0.0)


def strokes(*points: Array) -> Array:
    """One coordinate of many short lines, each through `points`, with gaps between the lines."""
    return np.column_stack([*(p.ravel("F") for p in np.broadcast_arrays(*points, np.nan))]).ravel()


def direction(azimuth: float, elevation: float) -> Array:
    """The unit vector towards someone who looks from these angles, as `view` gives them."""
    around, up = np.radians([azimuth, elevation])
    return np.array([np.sin(around) * np.cos(up), -np.cos(around) * np.cos(up), np.sin(up)])


def vectors(node: Node, *names: str) -> list[Array]:
    return [node[name].ravel("F") for name in names]


def bar_corners(
    x: Array, y: Array, base: Array | float, slot: int, slots: int, width: float, gap: float
) -> tuple[Array, Array]:
    """The corners of one series of bars, a bar per column. Side by side there are `slots` series.

    Each bar fills the share `gap` of its slot.
    """
    room = (np.diff(np.sort(x)).min() if x.size > 1 else 2.0) * width / slots
    middle = x + (slot - (slots - 1) / 2) * room
    left, right, low = middle - room * gap / 2, middle + room * gap / 2, np.zeros_like(y) + base
    return np.array([left, left, right, right]), np.array([low, y, y, low])


def bar_spacing(width: float, slots: int) -> tuple[float, float]:
    """The `width` and `gap` of `bar_corners` for a "barwidth"."""
    if slots == 1:
        return width, 1.0
    return width * (1 + width) / 2, max((3 * width - 1) / (1 + width), 0.2)


def _below(node: Node) -> list[Node]:
    """The series that the same call made before this one."""
    group = [n for n in node.parent.children if n.props.get("_group") is node.props["_group"]]
    return [other for other in group if other.handle > node.handle]  # handles count down


def _stacked(node: Node, y: Array) -> tuple[Array | float, Array]:
    lower = [other["ydata"].ravel() for other in _below(node)]
    return (sum(lower), sum(lower) + y) if lower else (node["basevalue"], y)


def _bar(node: Node) -> list[Node]:
    (x, y), width = vectors(node, "xdata", "ydata"), node["barwidth"]
    base, slot, slots = node["basevalue"], len(_below(node)), node.props["_slots"]
    if node["barlayout"] == "stacked":
        (base, y), slot, slots = _stacked(node, y), 0, 1
    corners = bar_corners(x, y, base, slot, slots, *bar_spacing(width, slots))
    return [_piece("patch", node, *corners[:: -1 if node["horizontal"] == "on" else 1])]


def _area(node: Node) -> list[Node]:
    x, y = vectors(node, "xdata", "ydata")
    base, top = _stacked(node, y)
    outline = np.r_[x, x[::-1]], np.r_[top, (np.zeros_like(y) + base)[::-1]]
    return [_piece("patch", node, outline[0][:, None], outline[1][:, None])]


def _stem(node: Node) -> list[Node]:
    *floor, height = vectors(node, "xdata", "ydata", *["zdata"] * bool(node["zdata"].size))
    base = np.array(node["basevalue"])
    stalks = *(strokes(part, part) for part in floor), strokes(base, height)
    return [
        _piece("line", node, *floor, height, linestyle="none"),
        _piece("line", node, *stalks, marker="none"),
    ]


def stair_corners(x: Array, y: Array) -> tuple[Array, Array]:
    return np.repeat(x, 2, axis=0)[1:], np.repeat(y, 2, axis=0)[:-1]


def _stair(node: Node) -> list[Node]:
    x, y = vectors(node, "xdata", "ydata")
    return [
        _piece("line", node, *stair_corners(x, y), marker="none"),
        _piece("line", node, x, y, linestyle="none"),
    ]


def _errorbar(node: Node) -> list[Node]:
    x, y = vectors(node, "xdata", "ydata")
    found = [_piece("line", node, x, y)]
    for along, across, prefix in ((y, x, ""), (x, y, "x")):
        if node[prefix + "ldata"].size:
            below, above = vectors(node, prefix + "ldata", prefix + "udata")
            low, high = along - below, along + above
            cap = 0.01 * (np.fmax.reduce(across) - np.fmin.reduce(across))
            first, last = across - cap, across + cap
            bars = (
                strokes(first, last, across, across, first, last),
                strokes(low, low, low, high, high, high),
            )
            order = -1 if prefix else 1
            found.append(_piece("line", node, *bars[::order], linestyle="-", marker="none"))
    return found


def _quiver(node: Node) -> list[Node]:
    count = 3 if node["wdata"].size else 2
    data = vectors(node, *(name + "data" for name in "xyz"[:count] + "uvw"[:count]))
    tails, arrows = np.array(data[:count]), np.array(data[count:])
    longest = np.nanmax(np.linalg.norm(arrows, axis=0), initial=0)
    if node["autoscale"] == "on" and longest and tails.shape[1] > 1:
        rows, columns = node["xdata"].shape[:2]
        cells = [columns, rows, max(rows, columns)] if min(rows, columns) > 1 else None
        spacing = np.ptp(tails, axis=1) / (cells[:count] if cells else np.sqrt(tails.shape[1]))
        scale = np.linalg.norm(spacing) / longest
        arrows = arrows * node["autoscalefactor"] * (scale or 1)
    tips = tails + arrows
    found = [_piece("line", node, *map(strokes, tails, tips, strict=False), marker="none")]
    if node["showarrowhead"] == "on":
        back, side = arrows * node["maxheadsize"], np.zeros_like(arrows)
        side[:2] = back[1] / 3, -back[0] / 3
        heads = map(strokes, tips - back + side, tips, tips - back - side, strict=False)
        found.append(_piece("line", node, *heads, marker="none", linestyle="-"))
    return [*found, _piece("line", node, *tails, linestyle="none")]


def _rectangle(node: Node) -> list[Node]:
    left, bottom, width, height = node["position"]
    curvature = np.clip(node["curvature"], 0, 1)
    size = np.array([width, height])
    radius = curvature * (size if curvature.size == 2 else np.full(2, size.min())) / 2
    outline = []
    for quarter, (right, top) in enumerate(((1, 1), (0, 1), (0, 0), (1, 0))):
        angles = np.linspace(quarter, quarter + 1, 16 if radius.all() else 1) * np.pi / 2
        center = (left, bottom) + radius + (size - 2 * radius) * (right, top)
        outline.append(center + radius * np.c_[np.cos(angles), np.sin(angles)])
    x, y = np.concatenate(outline).T
    return [_piece("patch", node, x[:, None], y[:, None], facecolor=node["facecolor"])]


_BUILDERS: dict[str, Callable[[Node], list[Node]]] = {
    "area": _area,
    "bar": _bar,
    "errorbar": _errorbar,
    "quiver": _quiver,
    "rectangle": _rectangle,
    "stair": _stair,
    "stem": _stem,
}
