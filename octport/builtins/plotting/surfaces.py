"""Surfaces and contours of heights on a grid."""

import numpy as np

from octport.builtins.effects import PURE, Effect
from octport.builtins.patterns import Pattern
from octport.builtins.plotting import arguments
from octport.builtins.plotting.arguments import Args, Props, is_vector, result
from octport.builtins.plotting.axis_properties import tighten
from octport.builtins.plotting.series import GRIDDED
from octport.builtins.registry import builtin
from octport.builtins.rules.base import dynamic, no_value, setting
from octport.runtime.errors import NotSupported, OctaveError
from octport.runtime.figures import contours, handles, limits, model, properties, state
from octport.runtime.figures.model import Node
from octport.runtime.figures.schema import BLACK, WHITE
from octport.runtime.values import Array, Value, from_array, to_array, to_float, to_int

MESH: Props = {
    "facecolor": WHITE,
    "edgecolor": "flat",
    "facelighting": "none",
    "edgelighting": "flat",
}
_FLAT: Props = {"box": "on", "layer": "top"}
_CONTOUR_STYLES: dict[str, Props] = {
    "contourf": {"fill": "on", "linecolor": BLACK},
    "contour3": {"zlevelmode": "auto"},
}


def _grid(data: list[Array], who: str) -> Props:
    """The xdata, ydata and zdata for Z alone, or for X, Y and Z."""
    z = data[-1]
    if z.ndim > 2:
        raise OctaveError(f"{who}: Z must be a matrix")
    rows, columns = z.shape
    x, y = data[:2] if len(data) == 3 else (arguments.counting(columns), arguments.counting(rows))
    if is_vector(x) and is_vector(y):
        if (y.size, x.size) != z.shape:
            raise OctaveError(
                f"{who}: rows (Z) must be the same as length (Y) "
                "and columns (Z) must be the same as length (X)"
            )
        x, y = x.reshape(1, -1), y.reshape(-1, 1)
    elif not x.shape == y.shape == z.shape:
        raise OctaveError(f"{who}: X, Y, and Z must have the same dimensions")
    return {"xdata": x, "ydata": y, "zdata": z}


def surface_props(args: Args, who: str, style: Props) -> Props:
    data, rest = arguments.split_data(args, who, 1, 2, 3, 4)
    if any(to_array(arg).dtype.kind == "c" for arg in args[: len(data)]):
        raise OctaveError(f"{who}: X, Y, Z, C arguments must be real")
    colors = data.pop() if len(data) % 2 == 0 else data[-1]
    if colors.shape[:2] != data[-1].shape:
        raise OctaveError(f"{who}: Z and C must have the same size")
    return (
        _grid(data, "surface")
        | {"cdata": colors}
        | style
        | arguments.settings(rest, "surface", who)
    )


def add_surface(args: Args, who: str, is_mesh: bool, with_contours: bool = False) -> list[Node]:
    given, args = arguments.split_axes(args)
    props = surface_props(args, who, MESH if is_mesh else {})
    axes = state.new_plot(given, **GRIDDED)
    nodes = [model.add("surface", axes, props)]
    if with_contours:
        floor = {"zlevel": limits.limits(axes, "z")[0], "zlevelmode": "manual"}
        x, y, z = (props[letter + "data"] for letter in "xyz")
        data = [x, y.T if is_vector(y) else y, z]
        nodes.append(model.add("contour", axes, _contour_props(data, who) | floor))
        tighten(axes, "xy")
    return nodes


@builtin(type_rule=setting, effects=Effect.GRAPHICS)
def surf(*args: Value, nargout: int = 0) -> Value:
    """Draw a surface coloured by height."""
    return result(add_surface(args, "surf", is_mesh=False), nargout)


@builtin(type_rule=setting, effects=Effect.GRAPHICS)
def mesh(*args: Value, nargout: int = 0) -> Value:
    """Draw a surface as a wire mesh."""
    return result(add_surface(args, "mesh", is_mesh=True), nargout)


@builtin(type_rule=setting, effects=Effect.GRAPHICS)
def surfc(*args: Value, nargout: int = 0) -> Value:
    """Draw a surface with its contours below it."""
    return result(add_surface(args, "surfc", is_mesh=False, with_contours=True), nargout)


@builtin(type_rule=setting, effects=Effect.GRAPHICS)
def meshc(*args: Value, nargout: int = 0) -> Value:
    """Draw a wire mesh with its contours below it."""
    return result(add_surface(args, "meshc", is_mesh=True, with_contours=True), nargout)


@builtin(type_rule=setting, effects=Effect.GRAPHICS)
def surface(*args: Value, nargout: int = 0) -> Value:
    """Add a surface to an axes without clearing it."""
    axes, rest = arguments.target(args)
    return result([model.add("surface", axes, surface_props(rest, "surface", {}))], nargout)


@builtin(type_rule=setting, effects=Effect.GRAPHICS)
def pcolor(*args: Value, nargout: int = 0) -> Value:
    """Draw a matrix as a grid of coloured cells."""
    given, rest = arguments.split_axes(args)
    data, rest = arguments.split_data(rest, "pcolor", 1, 3)
    props = surface_props((*data[:-1], np.zeros(data[-1].shape[:2]), data[-1], *rest), "pcolor", {})
    axes = state.new_plot(given, **_FLAT)
    node = model.add("surface", axes, props)
    if not state.is_held(axes):
        tighten(axes, "xy")
    return result([node], nargout)


@builtin(type_rule=no_value, effects=Effect.GRAPHICS)
def shading(*args: Value) -> None:
    """Colour surfaces and patches "flat", "interp" or "faceted"."""
    axes, rest = arguments.target(args)
    if len(rest) != 1:
        raise arguments.invalid_call("shading")
    if (mode := arguments.word(rest[0], "shading")) not in ("flat", "interp", "faceted"):
        raise OctaveError(f'shading: Invalid MODE "{mode}"')
    paint = "interp" if mode == "interp" else "flat"
    for node in axes.children:
        if node.kind in ("surface", "patch") and node["cdata"].size:
            if node["facecolor"] in (WHITE, "none"):
                node.update(edgecolor=paint)
            else:
                node.update(facecolor=paint, edgecolor=BLACK if mode == "faceted" else "none")


@builtin(type_rule=no_value, effects=Effect.GRAPHICS)
def hidden(mode: Value = None) -> None:
    """Choose whether a wire mesh hides what is behind it."""
    word = None if mode is None else arguments.word(mode, "hidden")
    if word not in (None, "on", "off"):
        raise OctaveError('hidden: MODE must be "on" or "off"')
    for node in state.current_axes().children:
        if node.kind == "surface" and node["facecolor"] in (WHITE, "none"):
            is_on = word == "on" if word else node["facecolor"] == "none"
            node.update(facecolor=WHITE if is_on else "none")


def _contour_props(data: list[Array], who: str) -> Props:
    wanted = data.pop() if len(data) % 2 == 0 else None
    if min(data[-1].shape) < 2:
        raise OctaveError(f"{who}: Z must be a matrix with at least two rows and columns")
    props = _grid(data, who)
    z, heights = props["zdata"], contours.levels(props["zdata"], wanted)
    if heights.size and (wanted is None or wanted.size == 1):
        heights = np.unique(np.r_[z[np.isfinite(z)].min(), heights])
    props |= {"xdata": data[0], "ydata": data[1]} if len(data) == 3 else {"ydata": props["ydata"].T}
    return props | {"levellist": heights[None]}


def add_contour(args: Args, who: str) -> Node:
    given, args = arguments.split_axes(args)
    data, args = arguments.split_data(args, who, 1, 2, 3, 4)
    props = _contour_props(data, who) | _CONTOUR_STYLES.get(who, {})
    if who == "contourf":
        grids = contours.grid(props["xdata"], props["ydata"], props["zdata"].shape)
        props["xdata"], props["ydata"] = grids
    args = ["linecolor" if isinstance(a, str) and a.lower() == "edgecolor" else a for a in args]
    format, settings, _ = arguments.split_style(args, "contour", who)
    if "color" in format:
        props["linecolor"] = format["color"]
    if format.get("linestyle", "none") != "none":
        props["linestyle"] = format["linestyle"]
    axes = state.new_plot(given, **(GRIDDED if who == "contour3" else _FLAT))
    node = model.add("contour", axes, props | settings)
    for letter in "xy":
        span = props[letter + "data"].min(), props[letter + "data"].max()
        properties.assign(axes, [(letter + "lim", limits.widened(*span))])
    return node


def _contour_outputs(node: Node, nargout: int) -> Value:
    if not nargout:
        return None
    return arguments.outputs(nargout, properties.get(node, "contourmatrix"), result([node], 1))


@builtin(type_rule=setting, effects=Effect.GRAPHICS)
def contour(*args: Value, nargout: int = 0) -> Value:
    """Draw lines of equal height."""
    return _contour_outputs(add_contour(args, "contour"), nargout)


@builtin(type_rule=setting, effects=Effect.GRAPHICS)
def contourf(*args: Value, nargout: int = 0) -> Value:
    """Draw lines of equal height, and fill the bands between them."""
    return _contour_outputs(add_contour(args, "contourf"), nargout)


@builtin(type_rule=setting, effects=Effect.GRAPHICS)
def contour3(*args: Value, nargout: int = 0) -> Value:
    """Draw lines of equal height, each at its height."""
    return _contour_outputs(add_contour(args, "contour3"), nargout)


@builtin(type_rule=dynamic, effects=PURE)
def contourc(*args: Value, nargout: int = 1) -> Value:
    """The contour matrix and the levels, without drawing."""
    data, rest = arguments.split_data(args, "contourc", 1, 2, 3, 4)
    if rest:
        raise arguments.invalid_call("contourc")
    heights = contours.levels(data[-1 - (len(data) + 1) % 2], None if len(data) % 2 else data[-1])
    props = _contour_props(data, "contourc")
    matrix = contours.matrix(props["xdata"], props["ydata"], props["zdata"], heights)
    return arguments.outputs(nargout, matrix, from_array(heights[None]))


@builtin(type_rule=no_value, effects=Effect.GRAPHICS)
def clabel(matrix: Value, *args: Value, nargout: int = 0) -> None:
    """Write the heights on contour lines."""
    if nargout or any(isinstance(arg, str) and arg == "manual" for arg in args):
        raise NotSupported('clabel with "manual" or an output')
    node = handles.node_of(args[0]) if args else None
    if node and node.kind == "contour":
        args = args[1:]
    else:
        drawn = [child for child in state.current_axes().children if child.kind == "contour"]
        if not drawn:
            raise NotSupported("clabel without a contour plot in the current axes")
        node = drawn[-1]
    heights, rest = arguments.split_data(args, "clabel", 0, 1)
    settings = [p for p in properties.pairs(rest, "clabel") if p[0].lower() != "labelspacing"]
    node.update(showtext="on", _labels=properties.checked("text", settings))
    properties.assign(node, [("textlist", wanted) for wanted in heights])


def _shape_outputs(x: Array, y: Array, z: Array, who: str, nargout: int) -> Value:
    if nargout:
        return arguments.outputs(nargout, *map(from_array, (x, y, z)))
    add_surface((x, y, z), who, is_mesh=False)
    return None


@builtin(type_rule=setting, effects=Effect.GRAPHICS)
def peaks(*args: Value, nargout: int = 0) -> Value:
    """A sample surface with several peaks and pits."""
    data, _ = arguments.split_data(args, "peaks", 0, 1, 2)
    if not data or (len(data) == 1 and data[0].size == 1):
        data = [np.linspace(-3, 3, to_int(data[0], "peaks") if data else 49)[None]]
    x, y = np.meshgrid(data[0], data[-1]) if is_vector(data[0]) else (data[0], data[-1])
    z = (
        3 * (1 - x) ** 2 * np.exp(-(x**2) - (y + 1) ** 2)
        - 10 * (x / 5 - x**3 - y**5) * np.exp(-(x**2) - y**2)
        - np.exp(-((x + 1) ** 2) - y**2) / 3
    )
    return from_array(z) if nargout == 1 else _shape_outputs(x, y, z, "peaks", nargout)


@builtin(type_rule=setting, effects=Effect.GRAPHICS)
def sombrero(count: Value = 41, *, nargout: int = 0) -> Value:
    """A sample surface, sin(r) / r."""
    x, y = np.meshgrid(*[np.linspace(-8, 8, to_int(count, "sombrero"))] * 2)
    z = np.sinc(np.hypot(x, y) / np.pi)
    return from_array(z) if nargout == 1 else _shape_outputs(x, y, z, "sombrero", nargout)


@builtin(
    type_rule=setting,
    effects=Effect.GRAPHICS,
    numpy=[
        Pattern("", "octave_compat.sphere(20)", "matrix, matrix, matrix", example=" "),
        Pattern("n: int", "octave_compat.sphere({n})", "matrix, matrix, matrix"),
    ],
)
def sphere(count: Value = 20, *, nargout: int = 0) -> Value:
    """Draw the unit sphere, or return its points."""
    size = to_int(count, "sphere") + 1
    around, up = np.meshgrid(np.linspace(0, 2 * np.pi, size), np.linspace(-np.pi, np.pi, size) / 2)
    x, y = np.cos(up) * np.cos(around), np.cos(up) * np.sin(around)
    return _shape_outputs(x, y, np.sin(up), "sphere", nargout)


@builtin(type_rule=setting, effects=Effect.GRAPHICS)
def ellipsoid(*args: Value, nargout: int = 0) -> Value:
    """Draw an ellipsoid from its centre and radii, or return its points."""
    if len(args) not in (6, 7):
        raise arguments.invalid_call("ellipsoid")
    sizes = [to_float(arg, "ellipsoid") for arg in args[:6]]
    unit = sphere(*args[6:], nargout=3)
    x, y, z = (sizes[at] + sizes[at + 3] * unit[at] for at in range(3))
    return _shape_outputs(x, y, z, "ellipsoid", nargout)


@builtin(
    type_rule=setting,
    effects=Effect.GRAPHICS,
    numpy=[
        Pattern(
            "", "octave_compat.cylinder(np.ones(2), 20)", "matrix, matrix, matrix", example=" "
        ),
        Pattern("r: vector real", "octave_compat.cylinder({r}, 20)", "matrix, matrix, matrix"),
        Pattern(
            "r: vector real, n: int", "octave_compat.cylinder({r}, {n})", "matrix, matrix, matrix"
        ),
    ],
)
def cylinder(radii: Value = (1, 1), count: Value = 20, *, nargout: int = 0) -> Value:
    """Draw a surface of revolution, or return its points."""
    radius = arguments.data(radii, "cylinder").reshape(-1, 1)
    if radius.size < 2:
        raise OctaveError("cylinder: length (R) must be larger than 2")
    angles = np.linspace(0, 2 * np.pi, to_int(count, "cylinder") + 1)
    around, z = np.meshgrid(angles, np.linspace(0, 1, radius.size))
    return _shape_outputs(radius * np.cos(around), radius * np.sin(around), z, "cylinder", nargout)
