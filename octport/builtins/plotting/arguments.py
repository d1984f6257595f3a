"""The arguments that plotting functions share: a leading axes, data, line formats, properties."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from octport.runtime.errors import NotSupported, OctaveError
from octport.runtime.figures import handles, properties, state
from octport.runtime.figures.converters import COLORS
from octport.runtime.figures.model import Node
from octport.runtime.values import Array, Struct, Value, class_of, to_array, to_text

Args = Sequence[Value]
Props = dict[str, Any]

_FORMAT_PART = re.compile(
    r";(?P<displayname>[^;]*);|(?P<linestyle>--|-\.|[-:])"
    r"|(?P<color>red|green|blue|cyan|magenta|yellow|white|black|[krgbcmyw0-6])"
    r"|(?P<marker>square|diamond|pentagram|hexagram|[+o*.xsd^v><ph|_])| "
)
_NUMBERED_COLORS = "krgbmcw"


def split_axes(args: Args, kinds: tuple[str, ...] = ("axes",)) -> tuple[Node | None, Args]:
    """The axes given as the first argument or as the "parent" property, and the other arguments."""
    if args and (node := handles.node_of(args[0])) and node.kind in kinds:
        return node, args[1:]
    for position, word in enumerate(args[:-1]):
        is_parent = type(word) is str and word.lower() == "parent"
        if is_parent and (node := handles.node_of(args[position + 1])) and node.kind in kinds:
            return node, (*args[:position], *args[position + 2 :])
    return None, args


def target(args: Args, kinds: tuple[str, ...] = ("axes",)) -> tuple[Node, Args]:
    """The same, with the current axes when none is given."""
    axes, args = split_axes(args, kinds)
    return axes or state.current_axes(), args


def leading(axes: Node | None) -> tuple[float, ...]:
    """The first argument that passes `axes` on to another plotting function."""
    return (axes.handle,) if axes else ()


def data(value: Value, who: str) -> Array:
    """A real double copy of something to plot."""
    array = to_array(value)
    if array.dtype.kind in "OV":
        raise OctaveError(f"{who}: data must be numeric, not a {class_of(value)}")
    return np.array((array.view(np.uint8) if array.dtype.kind == "S" else array).real, np.float64)


def split_data(args: Args, who: str, *counts: int) -> tuple[list[Array], Args]:
    """The leading numeric arguments, of which there must be one of `counts`, and the rest."""
    count = next((at for at, arg in enumerate(args) if isinstance(arg, str | Struct)), len(args))
    if count not in counts:
        raise invalid_call(who)
    return [data(arg, who) for arg in args[:count]], args[count:]


def invalid_call(who: str) -> OctaveError:
    return OctaveError(f"Invalid call to {who}", "Octave:invalid-fun-call")


def is_vector(array: Array) -> bool:
    return array.ndim == 2 and 1 in array.shape


def upright(array: Array) -> Array:
    """A vector as a column; a matrix as it is."""
    return array.reshape(-1, 1) if is_vector(array) else array


def counting(length: int) -> Array:
    """The column 1, 2, ... `length`."""
    return np.arange(1.0, length + 1)[:, None]


@lru_cache(maxsize=512)
def line_format(text: str) -> Props | None:
    """The properties that a format such as "r--o" stands for, or None. Do not change the result."""
    props: Props = {}
    position = 0
    while position < len(text):
        if not (part := _FORMAT_PART.match(text, position)):
            return None
        if name := part.lastgroup:
            props[name] = part[name]
        position = part.end()
    if color := props.get("color"):
        props["color"] = COLORS[_NUMBERED_COLORS[int(color)] if color.isdigit() else color]
    if "marker" in props:
        props.setdefault("linestyle", "none")
    return props


def merge_formats(formats: Sequence[str]) -> Props:
    return {name: value for text in formats for name, value in (line_format(text) or {}).items()}


def split_style(args: Args, kind: str, who: str, *words: str) -> tuple[Props, Props, set[str]]:
    """Trailing options as a line format, checked properties of `kind`, and those of `words`."""
    format: Props = {}
    settings: list[tuple[str, Value]] = []
    found = set()
    position = 0
    while position < len(args):
        option, step = args[position], 1
        if isinstance(option, str) and option.lower() in words:
            found.add(option.lower())
        elif isinstance(option, str) and (parsed := line_format(option)) is not None:
            format |= parsed
        else:
            step = 1 if isinstance(option, Struct) else 2
            settings += properties.pairs(args[position : position + step], who)
        position += step
    return format, properties.checked(kind, settings), found


def settings(args: Args, kind: str, who: str) -> Props:
    """Trailing names and values, as checked properties of `kind`."""
    return properties.checked(kind, properties.pairs(args, who))


def word(value: Value, who: str) -> str:
    return to_text(value, who).lower()


def result(nodes: Sequence[Node], nargout: int) -> Value:
    """The handles of `nodes`, if a value is wanted."""
    return properties.handles_of(nodes) if nargout else None


def outputs(nargout: int, *values: Value) -> Value:
    if nargout > len(values):
        raise NotSupported(f"output number {nargout} of this plotting function")
    return values[0] if nargout <= 1 else values[:nargout]
