"""Showing matrices as images, and converting between kinds of image."""

import numpy as np
lazy from matplotlib.colors import rgb_to_hsv

from octport.builtins.effects import PURE, Effect
from octport.builtins.plotting import arguments
from octport.builtins.plotting.arguments import Args, Props, result
from octport.builtins.plotting.colors import gray, hue_to_rgb
from octport.builtins.registry import builtin
from octport.builtins.rules.base import dynamic, returns_on_request, setting
from octport.runtime import builtin_index
from octport.runtime.errors import NotSupported, OctaveError
from octport.runtime.figures import converters, limits, model, properties, state
from octport.runtime.figures.model import Node
from octport.runtime.values import Array, Value, cast, class_of, from_array, to_array, to_numeric
from octport.types import value_type as t

_UPSIDE_DOWN: Props = {"ydir": "reverse", "layer": "top", "box": "on"}
_LUMINANCE = (0.298936, 0.587043, 0.114021)


def _add_image(given: Node | None, props: Props) -> Node:
    axes = state.new_plot(given, **_UPSIDE_DOWN)
    node = model.add("image", axes, props)
    if not state.is_held(axes) and node["cdata"].size:
        edges = [(letter + "lim", sorted(limits.pixel_edges(node, letter))) for letter in "xy"]
        properties.assign(axes, edges)
    return node


def _pixels(value: Value, who: str) -> Array:
    if to_array(value).dtype.kind == "c":
        raise OctaveError(f"{who}: data can not be complex")
    return converters.pixels(value, "cdata")


def _image(args: Args, who: str, style: Props, nargout: int) -> Value:
    given, args = arguments.split_axes(args)
    count = next((at for at, arg in enumerate(args) if isinstance(arg, str)), len(args))
    data, rest, bounds = list(args[:count]), list(args[count:]), None
    if style and count in (2, 4):
        bounds = data.pop()
    elif style and len(rest) % 2:
        bounds = rest.pop()
    if len(data) not in (0, 1, 3) or not args:
        raise arguments.invalid_call(who)
    props = style | arguments.settings(rest, "image", who)
    if bounds is not None and not (np.diff(converters.numbers(2)(bounds, "clim")) > 0).all():
        raise OctaveError("imagesc: CLIMITS must be in form [lo, hi]")
    if data:
        props["cdata"] = _pixels(data[-1], who)
        for name, places in zip(("xdata", "ydata"), data[:-1], strict=False):
            if (row := converters.row(places, name)).size:
                props[name] = row[:, [0, -1]] if row.size > 1 else row
        node = _add_image(given, props)
    else:
        node = model.add("image", given or state.current_axes(), props)
    if bounds is not None:
        properties.assign(node.parent, [("clim", bounds)])
    return result([node], nargout)


@builtin(type_rule=setting, effects=Effect.GRAPHICS)
def image(*args: Value, nargout: int = 0) -> Value:
    """Show a matrix of indices into the colour map, or of RGB values."""
    return _image(args, "image", {}, nargout)


@builtin(type_rule=setting, effects=Effect.GRAPHICS)
def imagesc(*args: Value, nargout: int = 0) -> Value:
    """Show a matrix with its values spread over the colour map."""
    return _image(args, "imagesc", {"cdatamapping": "scaled"}, nargout)


def _class_range(array: Array) -> tuple[float, float]:
    if array.dtype.kind in "iu":
        return np.iinfo(array.dtype).min, np.iinfo(array.dtype).max
    return 0.0, 1.0


@builtin(type_rule=returns_on_request(t.NUMBER), effects=Effect.GRAPHICS | Effect.READS_FILES)
def imshow(*args: Value, nargout: int = 0) -> Value:
    """Show a grey, indexed or RGB image with square pixels and no axes."""
    given, rest = arguments.split_axes(args)
    if not rest:
        raise arguments.invalid_call("imshow")
    if isinstance(rest[0], str):
        picture, colors = builtin_index.get_attribute("imread")(rest[0], nargout=2)
        rest = (picture, *[colors] * bool(colors.size), *rest[1:])
    pixels, rest = _pixels(rest[0], "imshow"), list(rest[1:])
    if rest and not isinstance(rest[0], str):
        rest.insert(0, "colormap" if to_array(rest[0]).shape[1] == 3 else "displayrange")
    options = {name.lower(): value for name, value in properties.pairs(rest, "imshow")}
    table = options.pop("colormap", None)
    bounds = arguments.data(options.pop("displayrange", _class_range(pixels)), "imshow")
    if not bounds.size:
        bounds = np.array(limits.widened(float(np.nanmin(pixels)), float(np.nanmax(pixels))))
    options.pop("initialmagnification", None)  # Octave accepts this and does nothing either
    props = properties.checked("image", options.items()) | {"cdata": pixels}
    is_scaled = table is None and pixels.ndim == 2
    node = _add_image(given, props | {"cdatamapping": "scaled" if is_scaled else "direct"})
    settings: list[tuple[str, Value]] = [("visible", "off"), ("dataaspectratio", [1, 1, 1])]
    if pixels.ndim == 2:
        settings.append(("colormap", gray() if table is None else table))
    properties.assign(node.parent, settings + [("clim", bounds)] * is_scaled)
    return result([node], nargout)


@builtin(type_rule=dynamic, effects=PURE)
def im2double(picture: Value) -> Value:
    """An image as doubles, with the range of an integer class scaled to 0 to 1."""
    array = to_array(picture)
    if class_of(array) not in ("double", "single", "logical", "uint8", "uint16", "int16"):
        raise OctaveError(f'im2double: IMG is of unsupported class "{class_of(array)}"')
    low, high = _class_range(array)
    return from_array((array.astype(np.float64) - low) / (high - low))


def _channels(picture: Value, who: str) -> Array:
    """An RGB image or a colour map as floating-point values, with its channels last."""
    array = to_numeric(picture)
    if array.shape[-1] != 3 or array.ndim > 3:
        raise OctaveError(f"{who}: input must be a colormap or an image with three channels")
    return array if array.dtype.kind == "f" else im2double(array)


@builtin(type_rule=dynamic, effects=PURE)
def rgb2gray(picture: Value) -> Value:
    """The luminance of an RGB image or colour map."""
    values = _channels(picture, "rgb2gray")
    shade = sum(values[..., at] * weight for at, weight in enumerate(_LUMINANCE))
    low, high = _class_range(to_numeric(picture))
    return from_array(cast(to_array(shade * (high - low) + low), class_of(to_numeric(picture))))


@builtin(type_rule=dynamic, effects=PURE)
def hsv2rgb(picture: Value) -> Value:
    """Convert an image or colour map from hue, saturation and value to RGB."""
    values = _channels(picture, "hsv2rgb")
    saturation, value = values[..., 1:2], values[..., 2:]
    return from_array(value * (1 - saturation + saturation * hue_to_rgb(values[..., 0])))


@builtin(type_rule=dynamic, effects=PURE)
def rgb2hsv(picture: Value) -> Value:
    """Convert an image or colour map from RGB to hue, saturation and value."""
    values = _channels(picture, "rgb2hsv")
    if not ((values >= 0) & (values <= 1)).all():
        raise NotSupported("rgb2hsv of values outside 0 to 1")
    return from_array(rgb_to_hsv(values))


@builtin(type_rule=dynamic, effects=PURE)
def ind2rgb(indices: Value, table: Value, *, nargout: int = 1) -> Value:
    """Convert an indexed image and its colour map to RGB."""
    array, colors = to_array(indices), converters.color_table(table, "ind2rgb")
    places = array.astype(np.float64) - (array.dtype.kind == "f")
    if array.ndim > 2 or (places != places.round()).any() or (places < 0).any():
        raise OctaveError("ind2rgb: X must be an indexed image")
    rgb = colors[places.clip(max=len(colors) - 1).astype(int)]
    return (
        rgb
        if nargout <= 1
        else arguments.outputs(nargout, *map(from_array, np.moveaxis(rgb, 2, 0)))
    )
