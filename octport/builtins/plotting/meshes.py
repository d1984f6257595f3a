"""Meshes with curtains, meshes of triangles, and turning objects in space."""

import numpy as np

from octport.builtins.effects import Effect
from octport.builtins.plotting import arguments
from octport.builtins.plotting.arguments import Args, Props, is_vector, result
from octport.builtins.plotting.lines import plot
from octport.builtins.plotting.patches import from_vertices
from octport.builtins.plotting.series import GRIDDED
from octport.builtins.plotting.surfaces import MESH, surface_props
from octport.builtins.registry import builtin
from octport.builtins.rules.base import no_value, setting
from octport.runtime.errors import NotSupported, OctaveError
from octport.runtime.figures import contours, handles, limits, model, shapes, state
from octport.runtime.values import Array, Value, to_float


def _curtained(args: Args, who: str, style: Props, nargout: int) -> Value:
    given, args = arguments.split_axes(args)
    props = surface_props(args, who, MESH | style)
    z, colors = props["zdata"], props["cdata"]
    if colors.ndim > 2:
        raise NotSupported(f"{who} with RGB colours")
    # Two more rows and columns on each side: the top of the curtain, then its foot.
    for name in ("xdata", "ydata"):
        props[name] = np.pad(props[name], [(2 * (n > 1),) * 2 for n in props[name].shape], "edge")
    floor, rim = np.nanmin(z[np.isfinite(z)]), np.pad(z, 1, "edge")
    rim[:: len(rim) - 1, :: rim.shape[1] - 1] = floor
    props["zdata"] = np.pad(rim, 1, constant_values=floor)
    props["cdata"] = np.pad(colors, 2, constant_values=(np.nanmin(colors) + np.nanmax(colors)) / 2)
    return result([model.add("surface", state.new_plot(given, **GRIDDED), props)], nargout)


@builtin(type_rule=setting, effects=Effect.GRAPHICS)
def meshz(*args: Value, nargout: int = 0) -> Value:
    """Draw a wire mesh with a curtain around it."""
    return _curtained(args, "meshz", {}, nargout)


@builtin(type_rule=setting, effects=Effect.GRAPHICS)
def waterfall(*args: Value, nargout: int = 0) -> Value:
    """Draw each row of a surface as a curve with a curtain."""
    return _curtained(args, "waterfall", {"meshstyle": "row"}, nargout)


def _triangles(args: Args, who: str, style: Props, nargout: int) -> Value:
    (faces, *data), rest = arguments.split_data(args, who, 4, 5)
    if len({array.size for array in data[:3]}) > 1:
        raise OctaveError(f"{who}: X, Y, and Z must have the same number of elements")
    columns = [array.reshape(-1, 1, order="F") for array in data]
    corners = [("faces", faces), ("vertices", np.hstack(columns[:3]))]
    props = from_vertices([*corners, ("facevertexcdata", columns[-1])])
    props |= style | arguments.settings(rest, "patch", who)
    return result([model.add("patch", state.new_plot(None, **GRIDDED), props)], nargout)


@builtin(type_rule=setting, effects=Effect.GRAPHICS)
def trisurf(*args: Value, nargout: int = 0) -> Value:
    """Draw a surface made of triangles."""
    return _triangles(args, "trisurf", {"facecolor": "flat"}, nargout)


@builtin(type_rule=setting, effects=Effect.GRAPHICS)
def trimesh(*args: Value, nargout: int = 0) -> Value:
    """Draw a wire mesh made of triangles."""
    if len(args) == 3 or (len(args) > 3 and isinstance(args[3], str)):
        return triplot(*args, nargout=nargout)
    return _triangles(args, "trimesh", MESH, nargout)


@builtin(type_rule=setting, effects=Effect.GRAPHICS)
def triplot(*args: Value, nargout: int = 0) -> Value:
    """Draw triangles in the plane."""
    (faces, x, y), rest = arguments.split_data(args, "triplot", 3)
    if faces.shape[1] != 3 or ((faces < 1) | (faces > min(x.size, y.size))).any():
        raise OctaveError("triplot: TRI must have three columns of indices into X and Y")
    around = faces[:, [0, 1, 2, 0]].T.astype(int) - 1
    paths = (shapes.strokes(*values.ravel("F")[around]) for values in (x, y))
    return plot(*paths, *rest, nargout=nargout)


def _turned(points: Array, axis: Array, degrees: float) -> Array:
    """Rodrigues' rotation of points, whose coordinates are last, about a unit vector."""
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    along = (points @ axis)[..., None] * axis
    return along + cos * (points - along) + sin * np.cross(axis, points)


@builtin(type_rule=no_value, effects=Effect.GRAPHICS)
def rotate(handle: Value, direction: Value, degrees: Value, origin: Value = None) -> None:
    """Turn lines, patches or surfaces about an axis."""
    nodes, axis = handles.nodes_of(handle, "rotate"), arguments.data(direction, "rotate").ravel()
    if axis.size != 3 or not axis.any():
        raise OctaveError("rotate: invalid DIRECTION")
    if others := [node.kind for node in nodes if node.kind not in ("line", "patch", "surface")]:
        raise NotSupported(f"rotate of {others[0]} objects")
    if origin is not None:
        center = arguments.data(origin, "rotate").ravel()
    else:
        center = np.array([np.mean(limits.limits(nodes[0].parent, letter)) for letter in "xyz"])
        center[2] *= model.is_3d(nodes[0].parent)
    if center.size != 3:
        raise OctaveError("rotate: invalid ORIGIN")
    for node in nodes:
        x, y, z = (node[letter + "data"] for letter in "xyz")
        if node.kind == "surface" and is_vector(x):
            x, y = contours.grid(x, y, z.shape)
        points = np.dstack([x, y, z if z.size else np.zeros(x.shape)]) - center
        points = _turned(points, axis / np.linalg.norm(axis), to_float(degrees, "rotate")) + center
        node.update(**{letter + "data": points[..., at] for at, letter in enumerate("xyz")})
