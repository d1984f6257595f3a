"""Bar charts, histograms and pie charts."""

import math

import numpy as np

from octport.builtins.effects import Effect
from octport.builtins.plotting import arguments
from octport.builtins.plotting.arguments import Args, is_vector, result, upright
from octport.builtins.registry import builtin
from octport.builtins.rules.base import setting
from octport.runtime import output
from octport.runtime.errors import NotSupported, OctaveError
from octport.runtime.figures import converters, limits, model, properties, shapes, state
from octport.runtime.figures.model import Node
from octport.runtime.values import Array, Value, class_of, from_array, to_array

_LAYOUTS = ("grouped", "stacked", "hist", "histc")
_MOST_TICKS = 15


def _bars(args: Args, who: str, nargout: int) -> Value:
    given, args = arguments.split_axes(args)
    data, args = arguments.split_data(args, who, 1, 2, 3)
    has_width = len(data) == 3 or (len(data) == 2 and data[1].size == 1 and data[0].size != 1)
    width = converters.positive(data.pop(), "barwidth") if has_width else None
    y = data[-1] if len(data) == 2 and data[0].size == len(data[-1]) else upright(data[-1])
    x = data[0].ravel() if len(data) == 2 else arguments.counting(len(y)).ravel()
    if x.size != len(y):
        raise OctaveError(f"{who}: length of X and Y must be equal")
    if np.unique(x).size < x.size:
        raise OctaveError(f"{who}: X vector values must be unique")
    format, props, words = arguments.split_style(args, "bar", who, *_LAYOUTS)
    props = ({"facecolor": format["color"]} if "color" in format else {}) | props
    count, is_histogram = y.shape[1], bool(words & {"hist", "histc"})
    if "histc" in words:
        raise NotSupported(f'the "histc" style of {who}')
    if is_histogram:
        spacing = (width or 1.0) if count == 1 else (width or 0.8) ** 2, 1.0
    else:
        spacing = shapes.bar_spacing(width or 0.8, count)
    corners = [shapes.bar_corners(x, y[:, at], 0, at, count, *spacing) for at in range(count)]
    if nargout > 1:
        if "stacked" in words:
            raise NotSupported(f"the corners of stacked bars as outputs of {who}")
        return tuple(from_array(np.dstack(part)) for part in zip(*corners, strict=True))
    axes, nodes = state.new_plot(given, box="on"), []
    along, group = "y" if who == "barh" else "x", object()
    for at in range(count if y.size else 0):
        own: arguments.Props
        if is_histogram:
            own = dict(
                zip(("xdata", "ydata"), corners[at][:: -1 if along == "y" else 1], strict=True)
            )
            own |= {"facecolor": "flat", "cdata": np.full((x.size, 1), at + 1.0)}
        else:
            own = {"xdata": x[:, None], "ydata": y[:, at, None], "_group": group, "_slots": count}
            own |= {"facecolor": state.next_color(axes), "barwidth": width or 0.8}
            own |= {"horizontal": "on"} if along == "y" else {}
            own |= {"_extended_axes": "y"} if along == "y" and count == 1 else {}
            own |= {"barlayout": "stacked"} if "stacked" in words else {}
        nodes.append(model.add("patch" if is_histogram else "bar", axes, own | props))
    if not state.is_held(axes):
        _rule(axes, along, x, freeze=not is_histogram)
    return result(nodes, nargout)


def _rule(axes: Node, letter: str, places: Array, freeze: bool) -> None:
    """Put a tick at each of a few bars that stand at whole numbers."""
    if 0 < places.size <= _MOST_TICKS and (places == places.round()).all():
        properties.assign(axes, [(letter + "tick", np.sort(places))])
    if freeze:
        properties.assign(axes, [(letter + "lim", limits.limits(axes, letter))])


@builtin(type_rule=setting, effects=Effect.GRAPHICS)
def bar(*args: Value, nargout: int = 0) -> Value:
    """Draw a bar chart."""
    return _bars(args, "bar", nargout)


@builtin(type_rule=setting, effects=Effect.GRAPHICS)
def barh(*args: Value, nargout: int = 0) -> Value:
    """Draw a bar chart with horizontal bars."""
    return _bars(args, "barh", nargout)


def _centers(values: Array, bins: Array | None) -> Array:
    if bins is not None and bins.size != 1:
        if not is_vector(bins):
            raise OctaveError("hist: bin specification must be a scalar or vector")
        if (np.diff(bins.ravel()) < 0).any():
            output.warn("hist: bin values X not sorted on input")
        return np.sort(bins.ravel())
    count = 10 if bins is None else bins.item()
    if not count > 0:
        raise OctaveError("hist: number of bins NBINS must be positive")
    finite = values[np.isfinite(values)]
    if not finite.size:
        raise OctaveError("hist: Y must have a finite value when the bins are not given")
    low, high = finite.min(), finite.max()
    if low == high:
        return low + np.arange(-((count - 1) // 2), math.ceil((count - 1) / 2) + 1)
    # In this order, whole numbers that lie on the edge between two bins lie on it exactly.
    return ((high - low) * np.arange(1, 2 * count + 0.5, 2)[: int(count)] + 2 * count * low) / (
        2 * count
    )


@builtin(type_rule=setting, effects=Effect.GRAPHICS)
def hist(*args: Value, nargout: int = 0) -> Value:
    """Draw a histogram, or return its counts and the centres of its bins."""
    given, rest = arguments.split_axes(args)
    if rest and (isinstance(rest[0], str) or to_array(rest[0]).dtype.kind == "c"):
        raise OctaveError("hist: Y must be real-valued")
    (values, *more), rest = arguments.split_data(rest, "hist", 1, 2, 3)
    columns, centers = upright(values), _centers(values, more[0] if more else None)
    edges = (centers[:-1] + centers[1:]) / 2
    counts = np.zeros((centers.size, columns.shape[1]))
    for at, column in enumerate(columns.T):
        bins = np.searchsorted(edges, column[~np.isnan(column)])
        counts[:, at] = np.bincount(bins, minlength=centers.size)
    if len(more) == 2:
        if more[1].size not in (1, columns.shape[1]) or not (more[1] > 0).all():
            raise OctaveError("hist: NORM must be positive, with one value or one for each column")
        counts = counts * more[1].ravel() / counts.sum(axis=0)
    if nargout:
        pair = (counts.T, centers[None]) if is_vector(values) else (counts, centers[:, None])
        return arguments.outputs(nargout, *map(from_array, pair))
    return _bars((*arguments.leading(given), centers, counts, "hist", *rest), "hist", 0)


@builtin(type_rule=setting, effects=Effect.GRAPHICS)
def pie(*args: Value, nargout: int = 0) -> Value:
    """Draw a pie chart."""
    given, rest = arguments.split_axes(args)
    if not 1 <= len(rest) <= 3:
        raise arguments.invalid_call("pie")
    shares = arguments.data(rest[0], "pie").ravel("F")
    if not (np.isfinite(shares) & (shares >= 0)).all():
        raise OctaveError("pie: all data in X must be finite and not negative")
    shares = shares / max(shares.sum(), 1)
    labels, offsets = [f"{math.floor(100 * s + 0.5)}%" for s in shares], np.zeros(shares.size)
    for arg in rest[1:]:
        if class_of(arg) == "cell":
            labels = converters.strings(arg)
        else:
            offsets = 0.1 * (arguments.data(arg, "pie").ravel("F") != 0)
    if not len(labels) == offsets.size == shares.size:
        raise OctaveError("pie: mismatch in number of elements in X, EXPLODE and LABELS")
    axes, nodes = state.new_plot(given, visible="off"), []
    ends = 360 * np.r_[0, shares.cumsum()]
    for at, (start, end) in enumerate(zip(ends[:-1], ends[1:], strict=True)):
        arc = np.radians(np.r_[np.arange(start, end - 1e-9, 4), end])
        middle = np.radians((start + end) / 2)
        outward = np.array([[-np.sin(middle)], [np.cos(middle)]])
        x, y = offsets[at] * outward + np.c_[[0, 0], [-np.sin(arc), np.cos(arc)]]
        wedge = {"xdata": x[:, None], "ydata": y[:, None], "cdata": np.full((1, 1), at + 1.0)}
        nodes.append(model.add("patch", axes, wedge | {"facecolor": "flat"}))
        label = {"string": labels[at], "position": (*(1.2 * outward.ravel()).tolist(), 0.0)}
        side = "left" if outward[0, 0] > 0 else "right"
        nodes.append(model.add("text", axes, label | {"horizontalalignment": side}))
    frame = [("xlim", [-1.5, 1.5]), ("ylim", [-1.5, 1.5]), ("plotboxaspectratio", [1, 1, 1])]
    properties.assign(axes, frame)
    return result(nodes, nargout)
