"""Line plots."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from octport.builtins.effects import Effect
from octport.builtins.plotting import arguments
from octport.builtins.plotting.arguments import Args, Props, is_vector, result, upright
from octport.builtins.plotting.axis_properties import tighten
from octport.builtins.plotting.legends import show_named
from octport.builtins.registry import builtin
from octport.builtins.rules.base import no_value, setting, statement
from octport.runtime import calls
from octport.runtime.errors import OctaveError
from octport.runtime.figures import limits, model, properties, state, viewer
from octport.runtime.figures.model import Node
from octport.runtime.values import Array, Value, to_array

SPATIAL = {"view": (-37.5, 30.0), "tickdir": "out"}


class Series(NamedTuple):
    data: list[Value]
    formats: list[str]
    settings: list[tuple[str, Value]]


def split_series(args: Args, who: str, size: int) -> Iterator[Series]:
    """Split arguments into runs of up to `size` arrays, each with its formats and properties."""
    series, position = Series([], [], []), 0
    while position < len(args):
        arg = args[position]
        if not isinstance(arg, str):
            if len(series.data) == size or series.formats:
                yield series
                series = Series([], [], [])
            series.data.append(arg)
        elif not series.data:
            raise OctaveError(f"{who}: no data to plot")
        elif arguments.line_format(arg) is None:
            series.settings.extend(properties.pairs(args[position : position + 2], who))
            position += 1
        else:
            series.formats.append(arg)
        position += 1
    if series.data:
        yield series


def paired(values: list[Value], who: str) -> tuple[Array, Array]:
    """The x and y of `plot`, as matrices of one shape with a line in each column."""
    x, y = arguments.data(values[0], who), None
    if x.ndim > 2 or (len(values) > 1 and (y := arguments.data(values[1], who)).ndim > 2):
        raise OctaveError(f"{who}: plot arrays must have less than 2 dimensions")
    if y is None:
        x, whole = upright(x), upright(to_array(values[0]))
        if whole.dtype.kind == "c":
            return x, whole.imag.astype(float)
        return np.broadcast_to(arguments.counting(len(x)), x.shape), x
    if not x.size and not y.size:
        return x.reshape(0, 0), y.reshape(0, 0)
    if is_vector(x) and is_vector(y):
        if x.size == y.size:
            return x.reshape(-1, 1), y.reshape(-1, 1)
        if x.size != 1 and y.size != 1:
            raise OctaveError("__plt2vv__: vector lengths must match")
        x, y = x.reshape(1, -1), y.reshape(1, -1)
    elif is_vector(x) or is_vector(y):
        vector, matrix = (x, y) if is_vector(x) else (y, x)
        if vector.size not in matrix.shape:
            raise OctaveError("__plt2vm__: matrix dimensions must match")
        pair = vector.reshape(-1, 1), matrix if len(matrix) == vector.size else matrix.T
        x, y = pair if is_vector(x) else pair[::-1]
    elif x.shape != y.shape:
        raise OctaveError("__plt2mm__: matrix dimensions must match")
    x, y = np.broadcast_arrays(x, y)
    return x, y


def _spatial(values: list[Value], who: str) -> tuple[Array, ...]:
    arrays = [arguments.data(value, who) for value in values]
    if len(values) < 3:
        last = to_array(values[-1])
        first = arrays[0] if len(values) == 2 else arguments.counting(len(upright(last)))
        arrays = [first, arrays[-1], last.imag.astype(float)]
    elif is_vector(arrays[0]) and is_vector(arrays[1]) and not is_vector(arrays[2]):
        arrays[:2] = np.meshgrid(*arrays[:2])
    arrays = [upright(array) for array in arrays]
    if len({len(array) for array in arrays}) > 1 or len({a.shape[1] for a in arrays} - {1}) > 1:
        raise OctaveError(f"{who}: x, y, and z must have the same shape")
    return tuple(np.broadcast_arrays(*arrays))


def _polar(values: list[Value], who: str) -> tuple[Array, ...]:
    angle, radius = paired(values, who)
    if len(values) == 1 and to_array(values[0]).dtype.kind == "c":
        return angle, radius
    return radius * np.cos(angle), radius * np.sin(angle)


def draw(
    args: Args,
    who: str,
    fresh: Props,
    arrange: Callable[[list[Value], str], tuple[Array, ...]] = paired,
) -> tuple[Node, list[Node]]:
    """Plot lines as `plot` does. Returns the axes and the lines."""
    given, args = arguments.split_axes(args)
    if not args:
        raise arguments.invalid_call(who)
    size = 3 if arrange is _spatial else 2
    series = [
        (arrange(data, who), arguments.merge_formats(formats), properties.checked("line", settings))
        for data, formats, settings in split_series(args, who, size)
    ]
    axes = state.new_plot(given, **fresh)
    lines, named = [], []
    for coordinates, format, props in series:
        points, count = coordinates[0].shape
        is_lone = points == 1 and size == 2 and "linestyle" not in format
        for at in range(count if points else 0):
            own: Props = {"marker": "."} if is_lone else {}
            if "color" not in format:
                own["color"] = state.next_color(axes)
            for name, matrix in zip(("xdata", "ydata", "zdata"), coordinates, strict=False):
                own[name] = matrix[None, :, at]
            lines.append(model.add("line", axes, own | format | props))
            if format.get("displayname"):
                named.append(lines[-1])
    if named:
        show_named(axes, named)
    return axes, lines


@builtin(type_rule=setting, effects=Effect.GRAPHICS)
def plot(*args: Value, nargout: int = 0) -> Value:
    """Plot y against x as lines or markers."""
    return result(draw(args, "plot", {"box": "on"})[1], nargout)


@builtin(type_rule=no_value, effects=Effect.GRAPHICS)
def comet(*args: Value) -> None:
    """Trace a curve point by point; without a window, only its last frame is drawn."""
    given, rest = arguments.split_axes(args)
    data, _ = arguments.split_data(rest, "comet", 1, 2, 3)
    delay = data.pop().item() if len(data) == 3 else None
    y = data[-1].reshape(1, -1)
    x = data[0].reshape(1, -1) if len(data) == 2 else arguments.counting(y.size).reshape(1, -1)
    parts = (x, y, "-r", x[:, -1:], y[:, -1:], "-g", x[:, -1:], y[:, -1:], "ob")
    axes, (tail, *heads) = draw((*arguments.leading(given), *parts), "comet", {"box": "on"})
    tighten(axes, "xy")
    for count in range(1, x.size + 1) if viewer.has_windows() else ():
        tail.update(xdata=x[:, :count], ydata=y[:, :count])
        for head in heads:
            head.update(xdata=x[:, count - 1 : count], ydata=y[:, count - 1 : count])
        viewer.wait(min(5 / x.size if delay is None else delay, viewer.LOOKING_SECONDS / 2))


@builtin(type_rule=setting, effects=Effect.GRAPHICS)
def plot3(*args: Value, nargout: int = 0) -> Value:
    """Plot lines or markers in three dimensions."""
    return result(draw(args, "plot3", SPATIAL, _spatial)[1], nargout)


def _logarithmic(args: Args, who: str, letters: str, nargout: int) -> Value:
    axes, lines = draw(args, who, {"box": "on"} | {x + "minortick": "on" for x in letters})
    axes.update(**{letter + "scale": "log" for letter in letters})
    return result(lines, nargout)


@builtin(type_rule=setting, effects=Effect.GRAPHICS)
def semilogx(*args: Value, nargout: int = 0) -> Value:
    """Plot with a logarithmic x axis."""
    return _logarithmic(args, "semilogx", "x", nargout)


@builtin(type_rule=setting, effects=Effect.GRAPHICS)
def semilogy(*args: Value, nargout: int = 0) -> Value:
    """Plot with a logarithmic y axis."""
    return _logarithmic(args, "semilogy", "y", nargout)


@builtin(type_rule=setting, effects=Effect.GRAPHICS)
def loglog(*args: Value, nargout: int = 0) -> Value:
    """Plot with both axes logarithmic."""
    return _logarithmic(args, "loglog", "xy", nargout)


@builtin(type_rule=setting, effects=Effect.GRAPHICS)
def polar(*args: Value, nargout: int = 0) -> Value:
    """Plot radius against angle."""
    axes, lines = draw(args, "polar", {}, _polar)
    sizes = [np.hypot(line["xdata"], line["ydata"]) for line in lines]
    reach = max([size[np.isfinite(size)].max(initial=0) for size in sizes], default=0) or 1.0
    reach = max([reach, *axes.props.get("_polar", ())])
    step = limits.tick_step(-reach, reach)
    radii = (step * np.arange(1, np.ceil(reach / step - 1e-9) + 1)).tolist()
    bounds = [-1.1 * radii[-1], 1.1 * radii[-1]]
    properties.assign(axes, [("xlim", bounds), ("ylim", bounds), ("dataaspectratio", [1, 1, 1])])
    axes.update(_polar=radii)
    return result(lines, nargout)


@builtin(type_rule=setting, effects=Effect.GRAPHICS)
def line(*args: Value, nargout: int = 0) -> Value:
    """Add lines to an axes without clearing it."""
    axes, rest = arguments.target(args)
    data, rest = arguments.split_data(rest, "line", 0, 2, 3)
    props = arguments.settings(rest, "line", "line")
    if not data:
        ends = {name: np.array([[0.0, 1.0]]) for name in ("xdata", "ydata")}
        return result([model.add("line", axes, ends | props)], nargout)
    if all(map(is_vector, data)) and len({array.size for array in data}) > 1:
        raise OctaveError("line: number of X, Y, and Z points must be equal")
    columns = paired(data, "line") if len(data) == 2 else _spatial(data, "line")
    start, lines = axes["colororderindex"], []
    for at in range(columns[0].shape[1]):
        own = {name + "data": grid[None, :, at] for name, grid in zip("xyz", columns, strict=False)}
        if len(columns[0]) == 1:
            props = {"marker": "."} | props
        lines.append(model.add("line", axes, {"color": state.next_color(axes)} | own | props))
    axes.props["colororderindex"] = start
    return result(lines, nargout)


@builtin(type_rule=statement, effects=Effect.GRAPHICS | Effect.CALLS_FUNCTION)
def plotyy(*args: Value, nargout: int = 0) -> Value:
    """Plot two sets of data, one against a y axis on the left and one on the right."""
    left, rest = arguments.target(args)
    if not 4 <= len(rest) <= 6:
        raise arguments.invalid_call("plotyy")
    painters = [calls.to_function(painter, "plotyy") for painter in rest[4:]] or [plot]
    first = calls.call(painters[0], left.handle, *rest[:2])
    placement = {name: left.props[name] for name in ("position", "_cell") if name in left.props}
    right = model.add("axes", left.figure, placement | {"_twin": left.handle})
    right.update(nextplot="add", colororderindex=left["colororderindex"])
    second = calls.call(painters[-1], right.handle, *rest[2:4])
    right.update(nextplot="replace", color="none", yaxislocation="right", box="off")
    spans = limits.limits(left, "x") + limits.limits(right, "x")
    for axes in (left, right):
        axes.update(xlim=(min(spans), max(spans)), xlimmode="manual", box="off")
        if axes.children and "color" in axes.children[0].props:
            axes.update(ycolor=axes.children[0]["color"])
    state.select(left)
    both = np.array([[left.handle], [right.handle]])
    return arguments.outputs(nargout, both, first, second) if nargout else None


@builtin(type_rule=no_value, effects=Effect.GRAPHICS)
def spy(matrix: Value, *args: Value) -> None:
    """Mark the nonzero entries of a matrix."""
    array = to_array(matrix)
    columns, rows = np.nonzero(array.T)
    formats = [arg for arg in args if isinstance(arg, str)] or ["*" if rows.size < 1000 else "."]
    sizes = [part for arg in args if not isinstance(arg, str) for part in ("markersize", arg)]
    axes, _ = draw((columns + 1.0, rows + 1.0, *formats, *sizes), "spy", {"box": "on"})
    bounds = [("xlim", [0, array.shape[1] + 1]), ("ylim", [0, len(array) + 1])]
    properties.assign(axes, [*bounds, ("ydir", "reverse"), ("xlabel", f"nnz = {rows.size}")])
