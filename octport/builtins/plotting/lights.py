"""Lights, and how surfaces and patches reflect them."""

import numpy as np

from octport.builtins.effects import Effect
from octport.builtins.plotting import arguments
from octport.builtins.plotting.arguments import invalid_call, result
from octport.builtins.registry import builtin
from octport.builtins.rules.base import no_value, setting
from octport.runtime.errors import NotSupported, OctaveError
from octport.runtime.figures import handles, model, properties, shapes
from octport.runtime.figures.model import Node
from octport.runtime.figures.schema import REFLECTANCE
from octport.runtime.values import Value, to_float

_FROM_CAMERA = {"right": (30, 30), "left": (-30, 30), "headlight": (0, 0)}
_MATERIALS = {
    "shiny": (0.3, 0.6, 0.9, 20, 1),
    "dull": (0.3, 0.8, 0, 10, 1),
    "metal": (0.3, 0.3, 1, 25, 0.5),
    "default": tuple(default for default, _ in REFLECTANCE.values()),
}


def _lit(axes: Node) -> list[Node]:
    return [node for node in axes.children if node.kind in ("surface", "patch")]


def _light_in(node: Node) -> Node:
    return node if node.kind == "light" else model.add("light", node, {})


@builtin(type_rule=setting, effects=Effect.GRAPHICS)
def light(*args: Value, nargout: int = 0) -> Value:
    """Add a light to an axes."""
    axes, rest = arguments.target(args)
    return result([model.add("light", axes, arguments.settings(rest, "light", "light"))], nargout)


@builtin(type_rule=setting, effects=Effect.GRAPHICS)
def camlight(*args: Value, nargout: int = 0) -> Value:
    """Add a light beside the camera: "right", "left", "headlight", or at two angles from it."""
    node, rest = arguments.target(args, ("axes", "light"))
    words = [arg.lower() for arg in rest if isinstance(arg, str)]
    style = words.pop() if words and words[-1] in ("local", "infinite") else "local"
    angles = [to_float(arg, "camlight") for arg in rest if not isinstance(arg, str)]
    if len(angles) + 2 * len(words) not in (0, 2):
        raise invalid_call("camlight")
    if not (offset := angles or _FROM_CAMERA.get(words[0] if words else "right")):
        raise OctaveError(f"camlight: invalid light position '{words[0]}'")
    node = _light_in(node)
    node.props.pop("position", None)
    node.update(style=style, _angles=tuple(np.add(node.parent["view"], offset)))
    return result([node], nargout)


@builtin(type_rule=setting, effects=Effect.GRAPHICS)
def lightangle(*args: Value, nargout: int = 0) -> Value:
    """Add or move a light, to an azimuth and an elevation."""
    if len(args) == 1:
        raise NotSupported("lightangle as a query")
    node, rest = arguments.target(args, ("axes", "light"))
    if len(rest) != 2:
        raise invalid_call("lightangle")
    angles = tuple(to_float(arg, "lightangle") for arg in rest)
    node = _light_in(node)
    if node["style"] == "local":
        node.props.pop("position", None)
        node.update(_angles=angles)
    else:
        place = np.linalg.norm(node["position"]) * shapes.direction(*angles)
        node.update(position=tuple(place.tolist()))
    return result([node], nargout)


@builtin(type_rule=no_value, effects=Effect.GRAPHICS)
def lighting(*args: Value) -> None:
    """Choose how lights shade surfaces and patches: "flat", "gouraud" or "none"."""
    axes, rest = arguments.target(args)
    if len(rest) != 1:
        raise invalid_call("lighting")
    if (mode := arguments.word(rest[0], "lighting")) not in ("flat", "gouraud", "none"):
        raise OctaveError(f'lighting: Invalid MODE "{mode}"')
    for node in _lit(axes):
        is_mesh = node["edgecolor"] in ("flat", "interp") and node["facecolor"] != "flat"
        face, edge = ("none", mode) if is_mesh else (mode, "none")
        node.update(facelighting=face, edgelighting=edge)


@builtin(type_rule=no_value, effects=Effect.GRAPHICS)
def material(*args: Value) -> None:
    """Make surfaces and patches "shiny", "dull" or "metal", or give their reflectances."""
    if len(args) == 2:
        nodes = handles.nodes_of(args[0], "material")
    elif len(args) == 1:
        nodes = _lit(arguments.target(())[0])
    else:
        raise NotSupported("material as a query")
    if isinstance(args[-1], str):
        if (values := _MATERIALS.get(args[-1].lower())) is None:
            raise OctaveError(f"material: unknown material type '{args[-1]}'")
    elif not 3 <= len(values := tuple(arguments.data(args[-1], "material").flat)) <= 5:
        raise OctaveError("material: incorrect number of elements in material vector")
    for node in nodes:
        for each in _lit(node) or [node] * (node.kind != "axes"):
            properties.assign(each, zip(REFLECTANCE, values, strict=False))
