"""Colour maps and colour bars."""

import numpy as np

from octport.builtins.effects import Effect
from octport.builtins.plotting import arguments
from octport.builtins.registry import builtin
from octport.builtins.rules.base import returns, setting, statement
from octport.runtime import builtin_index
from octport.runtime.errors import OctaveError
from octport.runtime.figures import colormaps, model, properties, state
from octport.runtime.figures.schema import COLOR_ORDER, SCHEMA
from octport.runtime.values import Array, Value, to_float
from octport.types import value_type as t


@builtin(type_rule=setting, effects=Effect.GRAPHICS)
def colormap(*args: Value, nargout: int = 0) -> Value:
    """Set or return the colour map of a figure or axes."""
    node, rest = arguments.split_axes(args, ("axes", "figure"))
    node = node or state.current_figure()
    if len(rest) > 1:
        raise arguments.invalid_call("colormap")
    if rest:
        table = rest[0]
        if isinstance(table, str):
            name = table.lower()
            maker = builtin_index.get_implementation("viridis" if name == "default" else name)
            if maker is None or maker.__module__ != __name__ or name.startswith("color"):
                raise OctaveError(f"colormap: failed to load map '{table}'")
            table = maker(colormaps.DEFAULT_SIZE) if name == "default" else maker()
        properties.assign(node, [("colormap", table)])
    return colormaps.of(node).copy() if nargout or not rest else None


@builtin(type_rule=statement, effects=Effect.GRAPHICS)
def colorbar(*args: Value, nargout: int = 0) -> Value:
    """Show which values the colours stand for."""
    if len(args) > 1 and isinstance(args[0], str) and args[0].lower() == "peer":
        args = args[1:]
    axes, rest = arguments.target(args, ("axes", "colorbar"))
    axes = axes.parent if axes.kind == "colorbar" else axes
    first = rest[0].lower() if rest and isinstance(rest[0], str) else ""
    is_off = first in ("off", "delete", "hide")
    if len(rest) % 2 and first not in SCHEMA["colorbar"]:
        rest = ("location", *rest)
    props = {} if is_off else arguments.settings(rest, "colorbar", "colorbar")
    if old := axes.parts.get("colorbar"):
        model.remove(old)
    return arguments.result(
        [] if is_off else [model.add("colorbar", axes, props, "colorbar")], nargout
    )


def _size(count: Value) -> int:
    """The length asked for, or else that of the current figure's map."""
    if count is not None:
        return max(int(to_float(count, "colormap")), 0)
    table = colormaps.chosen(model.root.children[-1]) if model.root.children else None
    return colormaps.DEFAULT_SIZE if table is None else len(table)


def _ramp(count: Value) -> Array:
    """A column that rises from 0 to 1."""
    size = _size(count)
    return np.arange(size)[:, None] / max(size - 1, 1)


def _blend(count: Value, start: tuple[float, ...], end: tuple[float, ...]) -> Array:
    return start + _ramp(count) * np.subtract(end, start)


def _rises(size: int, *spans: tuple[int, int]) -> Array:
    """A channel for each span, which rises from 0 to 1 over `length` rows after row `start`."""
    rows = np.arange(1, size + 1)
    return np.column_stack([((rows - start) / (length or 1)).clip(0, 1) for start, length in spans])


def _cycle(count: Value, table: Value) -> Array:
    return np.array(table, float)[np.arange(_size(count)) % len(table)]


def hue_to_rgb(hue: Array) -> Array:
    """Fully saturated colours, along a new last axis."""
    sixths = (6 * hue[..., None] + np.array([0, 4, 2], hue.dtype)) % 6
    return (np.abs(sixths - 3) - 1).clip(0, 1)


@builtin(
    type_rule=returns(t.MATRIX.with_shape(t.ANY_EXTENT, t.make_extent(3))), effects=Effect.GRAPHICS
)
def gray(count: Value = None) -> Array:
    """A colour map: black to white."""
    return _blend(count, (0, 0, 0), (1, 1, 1))


@builtin(
    type_rule=returns(t.MATRIX.with_shape(t.ANY_EXTENT, t.make_extent(3))), effects=Effect.GRAPHICS
)
def viridis(count: Value = None) -> Array:
    """A colour map: purple through green to yellow (the default)."""
    return colormaps.resampled("viridis", _size(count))


@builtin(
    type_rule=returns(t.MATRIX.with_shape(t.ANY_EXTENT, t.make_extent(3))), effects=Effect.GRAPHICS
)
def turbo(count: Value = None) -> Array:
    """A colour map: a smooth rainbow from dark blue to dark red."""
    return colormaps.resampled("turbo", _size(count))


@builtin(
    type_rule=returns(t.MATRIX.with_shape(t.ANY_EXTENT, t.make_extent(3))), effects=Effect.GRAPHICS
)
def hsv(count: Value = None) -> Array:
    """A colour map: once round the circle of hues, from red."""
    size = _size(count)
    return hue_to_rgb(np.arange(size) / max(size, 1))


@builtin(
    type_rule=returns(t.MATRIX.with_shape(t.ANY_EXTENT, t.make_extent(3))), effects=Effect.GRAPHICS
)
def jet(count: Value = None) -> Array:
    """A colour map: blue through cyan, yellow and red."""
    size = _size(count)
    step = -(-size // 4)
    green = -(-step // 2) - (size % 4 == 1)
    starts = green + step, green, green - step
    falls = _rises(size, *((start + 2 * step, step) for start in starts))
    return _rises(size, *((start, step) for start in starts)) - falls


@builtin(
    type_rule=returns(t.MATRIX.with_shape(t.ANY_EXTENT, t.make_extent(3))), effects=Effect.GRAPHICS
)
def hot(count: Value = None) -> Array:
    """A colour map: black through red and yellow to white."""
    size = _size(count)
    step = 3 * size // 8
    return _rises(size, (0, step), (step, step), (2 * step, size - 2 * step))


@builtin(
    type_rule=returns(t.MATRIX.with_shape(t.ANY_EXTENT, t.make_extent(3))), effects=Effect.GRAPHICS
)
def bone(count: Value = None) -> Array:
    """A colour map: grey with a tinge of blue."""
    return (7 * gray(count) + hot(count)[:, ::-1]) / 8


@builtin(
    type_rule=returns(t.MATRIX.with_shape(t.ANY_EXTENT, t.make_extent(3))), effects=Effect.GRAPHICS
)
def pink(count: Value = None) -> Array:
    """A colour map: sepia tones."""
    return np.sqrt((2 * gray(count) + hot(count)) / 3)


@builtin(
    type_rule=returns(t.MATRIX.with_shape(t.ANY_EXTENT, t.make_extent(3))), effects=Effect.GRAPHICS
)
def copper(count: Value = None) -> Array:
    """A colour map: black to copper."""
    return _blend(count, (0, 0, 0), (1.25, 0.7812, 0.4975)).clip(max=1)


@builtin(
    type_rule=returns(t.MATRIX.with_shape(t.ANY_EXTENT, t.make_extent(3))), effects=Effect.GRAPHICS
)
def cool(count: Value = None) -> Array:
    """A colour map: cyan to magenta."""
    return _blend(count, (0, 1, 1), (1, 0, 1))


@builtin(
    type_rule=returns(t.MATRIX.with_shape(t.ANY_EXTENT, t.make_extent(3))), effects=Effect.GRAPHICS
)
def spring(count: Value = None) -> Array:
    """A colour map: magenta to yellow."""
    return _blend(count, (1, 0, 1), (1, 1, 0))


@builtin(
    type_rule=returns(t.MATRIX.with_shape(t.ANY_EXTENT, t.make_extent(3))), effects=Effect.GRAPHICS
)
def summer(count: Value = None) -> Array:
    """A colour map: green to yellow."""
    return _blend(count, (0, 0.5, 0.4), (1, 1, 0.4))


@builtin(
    type_rule=returns(t.MATRIX.with_shape(t.ANY_EXTENT, t.make_extent(3))), effects=Effect.GRAPHICS
)
def autumn(count: Value = None) -> Array:
    """A colour map: red to yellow."""
    return _blend(count, (1, 0, 0), (1, 1, 0))


@builtin(
    type_rule=returns(t.MATRIX.with_shape(t.ANY_EXTENT, t.make_extent(3))), effects=Effect.GRAPHICS
)
def winter(count: Value = None) -> Array:
    """A colour map: blue to green."""
    return _blend(count, (0, 0, 1), (0, 1, 0.5))


@builtin(
    type_rule=returns(t.MATRIX.with_shape(t.ANY_EXTENT, t.make_extent(3))), effects=Effect.GRAPHICS
)
def ocean(count: Value = None) -> Array:
    """A colour map: black through blue to white."""
    size = _size(count)
    step = size // 3
    return _rises(size, (size - step, step), (size - 2 * step, 2 * step), (1, size - 1))


@builtin(
    type_rule=returns(t.MATRIX.with_shape(t.ANY_EXTENT, t.make_extent(3))), effects=Effect.GRAPHICS
)
def rainbow(count: Value = None) -> Array:
    """A colour map: red through yellow, green and blue to violet."""
    places, ramp = (0, 0.4, 0.6, 0.8, 1), _ramp(count)
    channels = (1, 1, 0, 0, 2 / 3), (0, 1, 1, 0, 0), (0, 0, 0, 1, 1)
    return np.hstack([np.interp(ramp, places, channel) for channel in channels])


@builtin(
    type_rule=returns(t.MATRIX.with_shape(t.ANY_EXTENT, t.make_extent(3))), effects=Effect.GRAPHICS
)
def cubehelix(count: Value = None) -> Array:
    """A colour map: black to white in a spiral of hues."""
    ramp = _ramp(count)
    angle = 2 * np.pi * (0.5 / 3 - 1.5 * ramp)
    tint = np.cos(angle) * (-0.14861, -0.29227, 1.97294) + np.sin(angle) * (1.78277, -0.90649, 0)
    return (ramp + ramp * (1 - ramp) / 2 * tint).clip(0, 1)


@builtin(
    type_rule=returns(t.MATRIX.with_shape(t.ANY_EXTENT, t.make_extent(3))), effects=Effect.GRAPHICS
)
def flag(count: Value = None) -> Array:
    """A colour map: red, white, blue and black, over and over."""
    return _cycle(count, [(1, 0, 0), (1, 1, 1), (0, 0, 1), (0, 0, 0)])


@builtin(
    type_rule=returns(t.MATRIX.with_shape(t.ANY_EXTENT, t.make_extent(3))), effects=Effect.GRAPHICS
)
def prism(count: Value = None) -> Array:
    """A colour map: the colours of the spectrum, over and over."""
    return _cycle(count, [(1, 0, 0), (1, 0.5, 0), (1, 1, 0), (0, 1, 0), (0, 0, 1), (2 / 3, 0, 1)])


@builtin(
    type_rule=returns(t.MATRIX.with_shape(t.ANY_EXTENT, t.make_extent(3))), effects=Effect.GRAPHICS
)
def lines(count: Value = None) -> Array:
    """A colour map: the colours of successive lines, over and over."""
    return _cycle(count, [(0, 0, 1)] if _size(count) == 1 else COLOR_ORDER)


@builtin(
    type_rule=returns(t.MATRIX.with_shape(t.ANY_EXTENT, t.make_extent(3))), effects=Effect.GRAPHICS
)
def white(count: Value = None) -> Array:
    """A colour map: all white."""
    return np.ones((_size(count), 3))
