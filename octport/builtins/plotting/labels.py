"""Titles, axis labels and free text."""

from octport.builtins.effects import Effect
from octport.builtins.plotting import arguments
from octport.builtins.plotting.arguments import Args, result
from octport.builtins.registry import builtin
from octport.builtins.rules.base import setting
from octport.runtime.errors import OctaveError
from octport.runtime.figures import converters, model, properties, state
from octport.runtime.values import Value


def _label(args: Args, name: str, nargout: int) -> Value:
    axes, rest = arguments.target(args, ("axes", "colorbar"))
    if len(rest) % 2 != 1:
        raise arguments.invalid_call(name)
    node = model.label_of(axes, name)
    properties.assign(node, [("string", rest[0]), *properties.pairs(rest[1:], name)])
    return result([node], nargout)


@builtin(type_rule=setting, effects=Effect.GRAPHICS)
def title(*args: Value, nargout: int = 0) -> Value:
    """Put a title above the axes."""
    return _label(args, "title", nargout)


@builtin(type_rule=setting, effects=Effect.GRAPHICS)
def xlabel(*args: Value, nargout: int = 0) -> Value:
    """Label the x axis."""
    return _label(args, "xlabel", nargout)


@builtin(type_rule=setting, effects=Effect.GRAPHICS)
def ylabel(*args: Value, nargout: int = 0) -> Value:
    """Label the y axis."""
    return _label(args, "ylabel", nargout)


@builtin(type_rule=setting, effects=Effect.GRAPHICS)
def zlabel(*args: Value, nargout: int = 0) -> Value:
    """Label the z axis."""
    return _label(args, "zlabel", nargout)


@builtin(type_rule=setting, effects=Effect.GRAPHICS)
def text(*args: Value, nargout: int = 0) -> Value:
    """Write text at points of the axes."""
    given, rest = arguments.split_axes(args)
    axes = given or state.current_axes()
    if not rest or isinstance(rest[0], str):
        return result([model.add("text", axes, arguments.settings(rest, "text", "text"))], nargout)
    count = 3 if len(rest) % 2 == 0 and len(rest) > 3 else 2
    if len(rest) <= count:
        raise arguments.invalid_call("text")
    coordinates = [arguments.data(arg, "text").ravel("F").tolist() for arg in rest[:count]]
    if len(set(map(len, coordinates))) > 1:
        raise OctaveError("text: number of X, Y, and Z coordinates must match")
    props = arguments.settings(rest[count + 1 :], "text", "text")
    points = [(*point, 0.0)[:3] for point in zip(*coordinates, strict=True)]
    whole = converters.label(rest[count], "string")
    is_spread = isinstance(whole, list) and len(whole) == len(points)
    if isinstance(whole, list) and not is_spread and len(whole) > 1 and len(points) > 1:
        raise OctaveError("text: invalid combination of points and text strings")
    nodes = [
        model.add("text", axes, {"position": point, "string": string} | props)
        for point, string in zip(points, whole if is_spread else [whole] * len(points), strict=True)
    ]
    return result(nodes, nargout)
