"""Automatic axis limits, ticks and colour limits. Scripts read these, so they are Octave's."""

import math
from collections.abc import Iterable

import numpy as np

from octport.runtime.figures import model, shapes
from octport.runtime.figures.model import Node, nodes
from octport.runtime.figures.schema import GROUPS
from octport.runtime.values import Array

Interval = tuple[float, float]
_ROUNDING = 1e-13
_MIN_AUTOMATIC_LENGTH = 2.0**-26


def pixel_centers(image: Node, letter: str) -> Array:
    """Where the first and last pixels of an image lie along x or y."""
    given = image[letter + "data"]
    return given if given.size else np.array([[1.0, image["cdata"].shape[letter == "x"]]])


def pixel_edges(image: Node, letter: str) -> Interval:
    centers, count = pixel_centers(image, letter).ravel(), image["cdata"].shape[letter == "x"]
    first, last = centers[0], centers[-1] if centers.size > 1 else centers[0] + count - 1
    half = (last - first) / max(count - 1, 1) / 2 or 0.5
    return float(first - half), float(last + half)


def _coordinates(node: Node, letter: str) -> Array:
    if node.kind == "text" or node["visible"] == "off":
        return np.empty(0)
    if node.kind == "image":
        return np.array(pixel_edges(node, letter) if letter != "z" else [0.0])
    if letter == "z" and node.kind == "contour" and node["zlevelmode"] != "auto":
        return np.array([node["zlevel"]])
    data = node[letter + "data"]
    return data if data.size or letter != "z" else np.zeros(1)


def _span(arrays: Iterable[Array], positive: bool = False) -> Interval | None:
    values = np.concatenate([np.empty(0), *(array.ravel() for array in arrays)])
    values = values[np.isfinite(values)]
    if positive and (values > 0).any():
        values = values[values > 0]
    return (float(values.min()), float(values.max())) if values.size else None


def data_span(axes: Node, letter: str, children: list[Node] | None = None) -> Interval | None:
    """The range of coordinates along one axis of `children`, by default all those of `axes`."""
    children = axes.children if children is None else children
    pieces = [piece for child in children for piece in shapes.pieces(child)]
    if letter == "z" and any(piece.props.get("zdata", np.empty(0)).size for piece in pieces):
        pieces = [piece for piece in pieces if piece.props.get("zdata", np.empty(0)).size]
    return _span((_coordinates(piece, letter) for piece in pieces), axes[letter + "scale"] == "log")


def widened(low: float, high: float, min_length: float = 0) -> Interval:
    """Widen an interval that is a single point, or shorter than `min_length`."""
    if high - low > max(_ROUNDING * abs(high), min_length):
        return low, high
    return (low - 0.1 * abs(low), high + 0.1 * abs(high)) if low or high else (-1.0, 1.0)


def tight(axes: Node, letter: str) -> Interval:
    span = data_span(axes, letter)
    return widened(*span) if span else limits(axes, letter)


def tick_step(low: float, high: float) -> float:
    """1, 2 or 5 times a power of ten: whichever comes nearest to a fifth of the interval."""
    fifth = high / 5 - low / 5
    power = 10.0 ** math.floor(math.log10(fifth))
    bounds = ((1, 2), (2, 10), (5, 50), (10, math.inf))
    return power * next(step for step, square in bounds if fifth / power < math.sqrt(square))


def _get_automatic_span(axes: Node, letter: str) -> Interval | None:
    """The range that automatic limits cover. Octave does not recompute it after every change.

    Removed children still count, and some kinds of object extend the limits that they find.
    """
    removed = axes.props.get("_removed", {}).get(letter, {})
    span = data_span(axes, letter, [*axes.children, *removed.values()])
    newest = axes.children[-1] if axes.children else axes
    is_extended = letter in newest.props.get("_extended_axes", "")
    if not span or not is_extended or axes[letter + "scale"] == "log":
        return span
    previous_span = data_span(axes, letter, axes.children[:-1])
    if newest.kind == "scatter" and newest["xdata"].size == 2:  # points are added one by one
        previous_span = _span([np.array(previous_span or ()), newest[letter + "data"][:1]])
    # A bar's baseline is created at the origin.
    low, high = (0.0, 0.0) if newest.kind == "bar" else _round_to_ticks(previous_span)[:2]
    return min(span[0], low), max(span[1], high)


def mark_recomputed(axes: Node, letters: str = "xyz") -> None:
    """Make the automatic limits along `letters` depend on the present data alone."""
    if axes.children and (extended := axes.children[-1].props.get("_extended_axes")):
        axes.children[-1].props["_extended_axes"] = extended.strip(letters)
    if removed := axes.props.get("_removed"):
        axes.props["_removed"] = {key: removed[key] for key in removed if key not in letters}


def mark_removed(axes: Node, children: list[Node]) -> None:
    """Keep `children` within the automatic limits until those are recomputed."""
    removed = axes.props.setdefault("_removed", {})
    for letter in "xyz":
        by_handle = removed.setdefault(letter, {})
        for child in children:
            by_handle.setdefault(child.handle, child)


def _round_to_ticks(span: Interval | None) -> tuple[float, float, float]:
    """The limits of a linear axis, and the distance between its ticks."""
    low, high = widened(*span or (0.0, 1.0), _MIN_AUTOMATIC_LENGTH)
    # The second pass takes in the ticks of the limits that the first one found.
    for _ in range(2):
        step = tick_step(low, high)
        outer = step * math.floor(low / step), step * float(np.ceil(high / step))
        if math.isfinite(outer[1] - outer[0]):
            low, high = min(low, outer[0]), max(high, outer[1])
    return low, high, step


def _rounded(axes: Node, letter: str) -> Interval:
    span = _get_automatic_span(axes, letter)
    if axes[letter + "scale"] == "linear":
        return _round_to_ticks(span)[:2]
    if span is None or 0 in span:
        return 0.1, 1.0
    low, high = widened(*span)
    near, far = sorted((math.log10(abs(low)), math.log10(abs(high))))
    near, far = 10.0 ** math.floor(near), 10.0 ** min(math.ceil(far), 308)
    return (near, far) if low > 0 else (-far, -near)


def _filling(axes: Node, letter: str) -> Interval:
    """After `axis equal`: the data's own limits, widened until they fill the plot box."""
    box = dict(zip("xyz" if model.is_3d(axes) else "xy", axes["plotboxaspectratio"], strict=False))
    spans = {}
    for name in box:
        span = data_span(axes, name) if axes[name + "limmode"] == "auto" else limits(axes, name)
        spans[name] = widened(*span or (0.0, 1.0))
    scale = max((high - low) / box[name] for name, (low, high) in spans.items())
    low, high = spans.get(letter, (0.0, 0.0))
    extra = (scale * axes["plotboxaspectratio"]["xyz".index(letter)] - (high - low)) / 2
    return low - extra, high + extra


def limits(axes: Node, letter: str) -> Interval:
    if axes[letter + "limmode"] == "auto":
        if linked := axes.props.get("_links", {}).get(letter + "lim"):
            # A sibling comes first: in a kept picture, it is the copy made at the same time.
            siblings = {other.handle: other for other in axes.parent.children}
            axes = siblings.get(linked[0]) or nodes.get(linked[0], axes)
        is_equal = axes["dataaspectratiomode"] == axes["plotboxaspectratiomode"] == "manual"
        if is_equal and axes[letter + "scale"] == "linear":
            return _filling(axes, letter)
        return _rounded(axes, letter)
    low, high = axes[letter + "lim"]
    if math.isinf(low) or math.isinf(high):
        span = data_span(axes, letter)
        automatic = widened(*span) if span else _rounded(axes, letter)
        low = automatic[0] if math.isinf(low) else low
        high = automatic[1] if math.isinf(high) else high
    return low, high


def ticks(axes: Node, letter: str) -> Array:
    if axes[letter + "tickmode"] == "manual":
        return axes[letter + "tick"]
    low, high = widened(*sorted(limits(axes, letter)))
    if axes[letter + "scale"] == "log" and low > 0:
        first, last = math.ceil(math.log10(low) - 1e-10), math.floor(math.log10(high) + 1e-10)
        return 10.0 ** np.arange(first, last + 1, 1 + (last - first) // 10)[None]
    step = tick_step(low, high)
    if axes[letter + "limmode"] == "auto":
        automatic = _round_to_ticks(_get_automatic_span(axes, letter))
        step = automatic[2] if automatic[:2] == (low, high) else step
    return (
        step * np.arange(math.ceil(low / step - 1e-10), math.floor(high / step + 1e-10) + 1)[None]
    )


def tick_labels(axes: Node, letter: str) -> list[str]:
    if axes[letter + "ticklabelmode"] == "manual":
        return list(axes[letter + "ticklabel"])
    values = ticks(axes, letter).ravel()
    if axes[letter + "scale"] == "log" and axes[letter + "tickmode"] == "auto":
        return [f"10^{{{math.log10(value):g}}}" if value > 0 else f"{value:g}" for value in values]
    return [f"{value + 0.0:g}" for value in values]


def data_aspect(axes: Node) -> tuple[float, ...]:
    if axes["dataaspectratiomode"] == "manual":
        return tuple(axes["dataaspectratio"])
    lengths = np.array([np.ptp(limits(axes, letter)) for letter in "xyz"])
    lengths /= axes["plotboxaspectratio"]
    return tuple((lengths / lengths.min()).tolist())


def _color_values(node: Node) -> Array:
    if node.kind == "contour":
        levels, span = node["levellist"], _span([node["zdata"]]) or (0, 0)
        is_drawn = (levels >= span[0] if node["fill"] == "on" else levels > span[0]) & (
            levels <= span[1]
        )
        return levels[is_drawn]
    data = node.props.get("cdata", np.empty(0))
    is_rgb = data.ndim == 3 or (node.kind == "scatter" and data.shape[1:] == (3,))
    is_scaled = node.kind == "scatter" or (data.size and node["cdatamapping"] == "scaled")
    return data if is_scaled and not is_rgb else np.empty(0)


def is_uncolored_chart(axes: Node) -> bool:
    """Whether Octave's colour limits come only from the defaults of internal patches."""
    has_patches = any(child.kind in (*GROUPS, "patch") for child in axes.children)
    return has_patches and _span(map(_color_values, axes.children)) is None


def color_limits(axes: Node) -> Interval:
    if axes["climmode"] == "manual":
        return tuple(axes["clim"])
    low, high = _span(map(_color_values, axes.children)) or (0.0, 1.0)
    return (low, high) if low < high else (low - 1, high + 1)
