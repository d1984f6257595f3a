"""Filled polygons and rectangles."""

import numpy as np

from octport.builtins.effects import Effect
from octport.builtins.plotting import arguments
from octport.builtins.plotting.arguments import Args, Props, result, upright
from octport.builtins.plotting.lines import SPATIAL
from octport.builtins.registry import builtin
from octport.builtins.rules.base import setting
from octport.runtime.errors import OctaveError
from octport.runtime.figures import converters, model, properties, state
from octport.runtime.values import Struct, Value


def _is_color(value: Value) -> bool:
    return isinstance(value, str) and value.lower() in converters.COLORS


def _polygons(coordinates: Args, color: Value, who: str) -> Props:
    """The properties of a patch with a polygon in each column."""
    data = [upright(arguments.data(value, who)) for value in coordinates]
    if len({len(a) for a in data}) > 1 or len({a.shape[1] for a in data} - {1}) > 1:
        raise OctaveError(f"{who}: X and Y must have the same number of vertices")
    props: Props = dict(zip(("xdata", "ydata", "zdata"), np.broadcast_arrays(*data), strict=False))
    corners, faces = props["xdata"].shape
    if isinstance(color, str):
        return props | properties.checked("patch", [("facecolor", color)])
    values = arguments.data(color, who)
    if values.shape == (1, 3) and ((values >= 0) & (values <= 1)).all():
        return props | {"facecolor": tuple(values.ravel().tolist())}
    count = values.shape[0] * values.shape[1]
    if count not in (1, faces, corners * faces):
        raise OctaveError(f"{who}: size of X, Y, and C must be equal")
    is_flat = count in (1, faces)
    return props | {"cdata": upright(values), "facecolor": "flat" if is_flat else "interp"}


def from_vertices(settings: list[tuple[str, Value]]) -> Props:
    """Patch properties, with any faces and vertices turned into coordinates."""
    named = {name.lower(): value for name, value in settings}
    props: Props = {}
    if "faces" in named and "vertices" in named:
        faces = arguments.data(named.pop("faces"), "patch").T
        faces = np.where(np.isnan(faces), faces[:1], faces).astype(int) - 1
        vertices = arguments.data(named.pop("vertices"), "patch")
        if faces.min(initial=0) < 0 or faces.max(initial=0) >= len(vertices):
            raise OctaveError('patch: some vertices in "faces" property are undefined')
        props = {x + "data": values[faces] for x, values in zip("xyz", vertices.T, strict=False)}
        if "facevertexcdata" in named:
            colors = arguments.data(named.pop("facevertexcdata"), "patch")
            colors = colors[faces] if len(colors) == len(vertices) else colors[None]
            props["cdata"] = colors if colors.shape[2] == 3 else colors[..., 0]
    props |= properties.checked("patch", named.items())
    return props | {n: upright(props[n]) for n in ("xdata", "ydata", "zdata") if n in props}


@builtin(type_rule=setting, effects=Effect.GRAPHICS)
def patch(*args: Value, nargout: int = 0) -> Value:
    """Add filled polygons to an axes without clearing it."""
    axes, rest = arguments.target(args)
    count = 0
    while count < len(rest) and (
        not isinstance(rest[count], str | Struct) or _is_color(rest[count])
    ):
        count += 1
    if count == 1 or count > 4:
        raise arguments.invalid_call("patch")
    props = from_vertices(properties.pairs(rest[count:], "patch"))
    if count:
        *coordinates, color = rest[:count] if count > 2 else (*rest[:2], "k")
        props = _polygons(coordinates, color, "patch") | props
    return result([model.add("patch", axes, props)], nargout)


def _fill(args: Args, who: str, size: int, fresh: Props, nargout: int) -> Value:
    given, args = arguments.split_axes(args)
    shapes = []
    while len(args) > size and not isinstance(args[0], str):
        shapes.append(_polygons(args[:size], args[size], who))
        args = args[size + 1 :]
    if not shapes:
        raise arguments.invalid_call(who)
    props = arguments.settings(args, "patch", who)
    axes, nodes = state.new_plot(given, **fresh), []
    for shape in shapes:
        faces = shape["xdata"].shape[1]
        if "cdata" in shape and shape["cdata"].shape[:2] == (faces, 1):
            shape["cdata"] = shape["cdata"].swapaxes(0, 1)
        for at in range(faces):
            own = {
                name: value[:, at % value.shape[1], None] if name.endswith("data") else value
                for name, value in shape.items()
            }
            nodes.append(model.add("patch", axes, own | props))
    return result(nodes, nargout)


@builtin(type_rule=setting, effects=Effect.GRAPHICS)
def fill(*args: Value, nargout: int = 0) -> Value:
    """Draw filled polygons."""
    return _fill(args, "fill", 2, {"box": "on"}, nargout)


@builtin(type_rule=setting, effects=Effect.GRAPHICS)
def fill3(*args: Value, nargout: int = 0) -> Value:
    """Draw filled polygons in three dimensions."""
    return _fill(args, "fill3", 3, SPATIAL, nargout)


@builtin(type_rule=setting, effects=Effect.GRAPHICS)
def rectangle(*args: Value, nargout: int = 0) -> Value:
    """Add a rectangle, with rounded corners if wanted, to an axes."""
    axes, rest = arguments.target(args)
    props = arguments.settings(rest, "rectangle", "rectangle")
    return result([model.add("rectangle", axes, props | {"_extended_axes": "xy"})], nargout)
