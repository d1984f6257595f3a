"""Other ways to draw a series: scattered points, stems, stairs, areas, error bars and arrows."""

import re

import numpy as np

from octport.builtins.effects import Effect
from octport.builtins.plotting import arguments
from octport.builtins.plotting.arguments import Args, Props, is_vector, result, upright
from octport.builtins.plotting.lines import SPATIAL
from octport.builtins.registry import builtin
from octport.builtins.rules.base import setting
from octport.runtime.errors import NotSupported, OctaveError
from octport.runtime.figures import contours, model, shapes, state
from octport.runtime.figures.model import Node
from octport.runtime.values import Array, Value, from_array

GRIDDED = SPATIAL | {"xgrid": "on", "ygrid": "on", "zgrid": "on"}

_MAX_SEPARATE_POINTS = 100  # above it, Octave makes one patch of a scatter plot


def _scatter(args: Args, who: str, letters: str, nargout: int) -> Value:
    given, args = arguments.split_axes(args)
    size = len(letters)
    data, args = arguments.split_data(args, who, size, size + 1, size + 2)
    props: Props = {x + "data": data[at].reshape(-1, 1, order="F") for at, x in enumerate(letters)}
    count = data[0].size
    if any(array.size != count for array in data[:size]):
        raise OctaveError(
            f"{who}: {', '.join(letters.upper())} must have the same number of points"
        )
    if len(data) > size and data[size].size:
        if data[size].size not in (1, count):
            raise OctaveError(f"{who}: size of S must match the number of points")
        props["sizedata"] = data[size].reshape(-1, 1, order="F")
    if len(data) > size + 1 and (colors := data[-1]).size:
        if colors.shape[1] != 3 or (colors.shape == (1, 3) and count == 3 and colors.max() > 1):
            colors = colors.reshape(-1, 1, order="F")
        is_valid = colors.shape[1] == 1 or not ((colors < 0) | (colors > 1)).any()
        if len(colors) not in (1, count) or not is_valid:
            raise OctaveError(f"{who}: C must be a colour, or a colour or value for each point")
        props["cdata"] = colors
    format, settings, filled = arguments.split_style(args, "scatter", who, "filled", "fill")
    if filled:
        props |= {"markerfacecolor": "flat", "markeredgecolor": "none"}
    if "marker" in format:
        props["marker"] = format["marker"]
    axes = state.new_plot(given, **(GRIDDED if size == 3 else {}))
    if "cdata" not in props:
        props["cdata"] = np.array([format.get("color") or state.next_color(axes)])
    if not 2 < count <= _MAX_SEPARATE_POINTS:
        props["_extended_axes"] = "xy"
    return result([model.add("scatter", axes, props | settings)], nargout)


@builtin(type_rule=setting, effects=Effect.GRAPHICS)
def scatter(*args: Value, nargout: int = 0) -> Value:
    """Mark points, each with its own size and colour if wanted."""
    return _scatter(args, "scatter", "xy", nargout)


@builtin(type_rule=setting, effects=Effect.GRAPHICS)
def scatter3(*args: Value, nargout: int = 0) -> Value:
    """Mark points in three dimensions."""
    return _scatter(args, "scatter3", "xyz", nargout)


def _columns(data: list[Array], who: str) -> list[Array]:
    """Matrices of one shape, x first, with a series in each column. A lone y is counted."""
    data = [upright(array) for array in data]
    if len(data) == 1:
        data.insert(0, arguments.counting(len(data[0])))
    if len({len(a) for a in data}) > 1 or len({a.shape[1] for a in data} - {1}) > 1:
        raise OctaveError(f"{who}: inconsistent sizes for X and Y")
    return list(np.broadcast_arrays(*data))


def _add_series(kind: str, axes: Node, data: dict[str, Array], style: Props) -> list[Node]:
    """One object for each column of the matrices in `data`, in the next colour unless styled."""
    paint, nodes = "facecolor" if kind == "area" else "color", []
    for at in range(data["xdata"].shape[1]):
        own: Props = {name: matrix[:, at, None] for name, matrix in data.items()}
        if kind in ("area", "stair"):
            own = {name: column.T for name, column in own.items()} | {"_extended_axes": "xy"}
        if paint not in style:
            own[paint] = state.next_color(axes)
        nodes.append(model.add(kind, axes, own | style))
    return nodes


def _stems(args: Args, who: str, nargout: int, *counts: int) -> Value:
    given, args = arguments.split_axes(args)
    data, args = arguments.split_data(args, who, *counts)
    if who == "stem3":
        if len(data) == 1:
            data = [arguments.counting(data[0].shape[1]), arguments.counting(len(data[0])), data[0]]
        if data[0].size != data[2].size or data[1].size != data[2].size:
            data[:2] = contours.grid(data[0], data[1], data[2].shape)
        data = [array.reshape(-1, 1, order="F") for array in data]
    columns = dict(zip(("xdata", "ydata", "zdata"), _columns(data, who), strict=False))
    format, props, filled = arguments.split_style(args, "stem", who, "filled", "fill")
    style = {"marker": "o"} | format | ({"markerfacecolor": "auto"} if filled else {})
    if style.get("linestyle") == "none":  # a marker alone in the format keeps the stalks
        del style["linestyle"]
    axes = state.new_plot(given, **(GRIDDED if who == "stem3" else {"box": "on"}))
    return result(_add_series("stem", axes, columns, style | props), nargout)


@builtin(type_rule=setting, effects=Effect.GRAPHICS)
def stem(*args: Value, nargout: int = 0) -> Value:
    """Draw each value as a marker on a stalk."""
    return _stems(args, "stem", nargout, 1, 2)


@builtin(type_rule=setting, effects=Effect.GRAPHICS)
def stem3(*args: Value, nargout: int = 0) -> Value:
    """Draw each height as a marker on a stalk, in three dimensions."""
    return _stems(args, "stem3", nargout, 1, 3)


@builtin(type_rule=setting, effects=Effect.GRAPHICS)
def stairs(*args: Value, nargout: int = 0) -> Value:
    """Draw a staircase, or return its corners."""
    given, rest = arguments.split_axes(args)
    data, rest = arguments.split_data(rest, "stairs", 1, 2)
    x, y = _columns(data, "stairs")
    if nargout == 2:
        return tuple(map(from_array, shapes.stair_corners(x, y)))
    format, props, _ = arguments.split_style(rest, "stair", "stairs")
    axes = state.new_plot(given, box="on")
    return result(_add_series("stair", axes, {"xdata": x, "ydata": y}, format | props), nargout)


@builtin(type_rule=setting, effects=Effect.GRAPHICS)
def area(*args: Value, nargout: int = 0) -> Value:
    """Fill the area under curves, each stacked on the one before."""
    given, rest = arguments.split_axes(args)
    data, rest = arguments.split_data(rest, "area", 1, 2, 3)
    has_base = len(data) > 1 and data[-1].size == 1
    style: Props = {"_group": object(), "basevalue": data.pop().item() if has_base else 0.0}
    x, y = _columns(data[:2], "area")
    style |= arguments.settings(rest, "area", "area")
    axes = state.new_plot(given, box="on")
    return result(_add_series("area", axes, {"xdata": x, "ydata": y}, style), nargout)


@builtin(type_rule=setting, effects=Effect.GRAPHICS)
def errorbar(*args: Value, nargout: int = 0) -> Value:
    """Plot values with error bars."""
    given, rest = arguments.split_axes(args)
    data, options = arguments.split_data(rest, "errorbar", 2, 3, 4, 6)
    rest, direction = list(options), "~"
    if rest and (marks := re.match(r"#?(~>|~|>)|#", rest[0])):
        if marks[0].startswith("#"):
            raise NotSupported("errorbar with boxes")
        direction, rest[0] = marks[0], rest[0][marks.end() :]
    if len(data) == 2:
        data.insert(0, arguments.counting(len(upright(data[0]))))
    data[2:] = [np.full_like(data[1], e.item()) if e.size == 1 else e for e in data[2:]]
    x, y, *errors = _columns(data, "errorbar")
    names = {"~": ["l", "u"], ">": ["xl", "xu"], "~>": ["xl", "xu", "l", "u"]}[direction]
    if len(errors) * 2 == len(names):
        errors = [error for error in errors for _ in range(2)]
    if len(errors) != len(names):
        raise OctaveError("errorbar: the number of error arguments does not fit the format")
    columns = {n + "data": c for n, c in zip(["x", "y", *names], [x, y, *errors], strict=True)}
    format, props, _ = arguments.split_style(rest, "errorbar", "errorbar")
    axes = state.new_plot(given, box="on")
    return result(_add_series("errorbar", axes, columns, format | props), nargout)


def _arrows(args: Args, who: str, size: int, nargout: int) -> Value:
    given, args = arguments.split_axes(args)
    data, args = arguments.split_data(args, who, *((2, 3, 4, 5) if size == 2 else (4, 5, 6, 7)))
    style: Props = {}
    if len(data) % 2:
        scale = data.pop().item()
        style = {"autoscalefactor": scale} if scale else {"autoscale": "off"}
    shape = data[-1].shape
    if len(data) < 2 * size:
        data = [arguments.counting(shape[1]), arguments.counting(shape[0]), *data]
    if is_vector(data[0]) and (data[1].size, data[0].size) == shape:
        data[:2] = contours.grid(data[0], data[1], shape)
    if len({array.size for array in data}) > 1:
        raise OctaveError(f"{who}: positions and directions must have the same size")
    names = (letter + "data" for letter in "xyz"[:size] + "uvw"[:size])
    format, props, filled = arguments.split_style(args, "quiver", who, "filled")
    style |= dict(zip(names, data, strict=True)) | format
    if "marker" in format:
        style |= {"showarrowhead": "off", "markerfacecolor": "auto" if filled else "none"}
        style["linestyle"] = format["linestyle"].replace("none", "-")
    axes = state.new_plot(given, **({"box": "on"} if size == 2 else GRIDDED))
    style["color"] = style.get("color") or state.next_color(axes)
    return result([model.add("quiver", axes, style | props)], nargout)


@builtin(type_rule=setting, effects=Effect.GRAPHICS)
def quiver(*args: Value, nargout: int = 0) -> Value:
    """Draw arrows at points."""
    return _arrows(args, "quiver", 2, nargout)


@builtin(type_rule=setting, effects=Effect.GRAPHICS)
def quiver3(*args: Value, nargout: int = 0) -> Value:
    """Draw arrows at points in three dimensions."""
    return _arrows(args, "quiver3", 3, nargout)
