"""Checks of property values. Each takes a value and the property's name, and returns what to store.

Stored values are never written to: colours are tuples, and arrays are private copies.
"""

import re
from collections.abc import Callable
from typing import Any

import numpy as np

from octport.runtime.errors import OctaveError
from octport.runtime.values import Array, Value, class_of, decode, to_array, to_numeric, to_text

Converter = Callable[[Value, str], Any]
Color = tuple[float, ...]

COLORS: dict[str, Color] = {
    "red": (1.0, 0.0, 0.0),
    "green": (0.0, 1.0, 0.0),
    "blue": (0.0, 0.0, 1.0),
    "cyan": (0.0, 1.0, 1.0),
    "magenta": (1.0, 0.0, 1.0),
    "yellow": (1.0, 1.0, 0.0),
    "white": (1.0, 1.0, 1.0),
    "black": (0.0, 0.0, 0.0),
}
COLORS |= {"k" if name == "black" else name[0]: rgb for name, rgb in COLORS.items()}


def choice(words: str) -> Converter:
    """One of `words`, in any case, or the start of just one."""
    options = words.split()

    def convert(value: Value, name: str) -> str:
        if options == ["on", "off"] and class_of(value) in ("logical", "double"):
            return "on" if number(value, name) else "off"
        if isinstance(value, str):
            word = value.lower()
            matches = [word] if word in options else [o for o in options if o.startswith(word)]
            if len(matches) == 1:
                return matches[0]
        raise OctaveError(f'set: invalid value for radio property "{name}" (value = {value})')

    return convert


def color(words: str = "none") -> Converter:
    """An RGB triple, a colour's name, `#rrggbb`, or one of `words`."""
    options = words.split()

    def convert(value: Value, name: str) -> Color | str:
        if not isinstance(value, str):
            rgb = tuple(real_array(value, name).ravel().tolist())
            if len(rgb) != 3 or not all(0 <= part <= 1 for part in rgb):
                raise OctaveError(f'invalid RGB color specification for property "{name}"')
            return rgb
        word = value.lower()
        if word in options:
            return word
        if word and (known := [color for color in COLORS if color.startswith(word)]):
            return COLORS[known[0]]
        if re.fullmatch("#([0-9a-f]{3}){1,2}", word):
            digits = word[1:] if len(word) == 7 else "".join(digit * 2 for digit in word[1:])
            return tuple(byte / 255 for byte in bytes.fromhex(digits))
        raise OctaveError(f'invalid value for color property "{name}" (value = {value})')

    return convert


def number(value: Value, name: str) -> float:
    if isinstance(value, float | int):
        return float(value)
    if class_of(value) in ("char", "cell") or (array := real_array(value, name)).size != 1:
        raise OctaveError(f'invalid value for double property "{name}"')
    return float(array.item())


def positive(value: Value, name: str) -> float:
    if not (amount := number(value, name)) > 0:
        raise OctaveError(f'set: "{name}" must be greater than 0')
    return amount


def fraction(value: Value, name: str) -> float:
    if not 0 <= (amount := number(value, name)) <= 1:
        raise OctaveError(f'set: "{name}" must be between 0 and 1')
    return amount


def real_array(value: Value, name: str) -> Array:
    """A double copy, without any imaginary part."""
    array = to_array(value)
    if array.dtype.kind in "OVS":
        raise OctaveError(f'invalid value for array property "{name}"')
    return np.array(array.real, np.float64)


def row(value: Value, name: str) -> Array:
    array = real_array(value, name)
    return array.reshape(1, -1, order="F") if array.size else np.empty((0, 0))


def column(value: Value, name: str) -> Array:
    return row(value, name).T


def pixels(value: Value, name: str) -> Array:
    """Colour data keeps its class, which says what range it has."""
    array = to_array(value)
    if array.dtype.kind not in "fiub" or array.shape[2:] not in ((), (3,)):
        raise OctaveError(f'invalid value for array property "{name}"')
    return array.copy()


def numbers(*counts: int) -> Converter:
    def convert(value: Value, name: str) -> tuple[float, ...]:
        if (array := real_array(value, name)).size not in counts:
            raise OctaveError(f'invalid value for array property "{name}"')
        return tuple(array.ravel().tolist())

    return convert


def interval(value: Value, name: str) -> tuple[float, ...]:
    low, high = numbers(2)(value, name)
    if not low <= high:
        raise OctaveError(f"{name}: axis limits must be increasing")
    return low, high


def ratios(value: Value, name: str) -> tuple[float, ...]:
    return tuple(positive(part, name) for part in numbers(3)(value, name))


def point(value: Value, name: str) -> tuple[float, ...]:
    return (*numbers(2, 3)(value, name), 0.0)[:3]


def color_table(value: Value, name: str) -> Array:
    table = real_array(value, name)
    if table.ndim != 2 or table.shape[1] != 3 or not ((table >= 0) & (table <= 1)).all():
        raise OctaveError(f"{name}: MAP must be an N x 3 array of values in the range [0,1]")
    return table


def string(value: Value, name: str) -> str:
    return to_text(value, f"set: {name}")


def strings(value: Value) -> list[str]:
    """The lines that a string, char matrix, cell array or list of numbers stands for."""
    if isinstance(value, str):
        return [value]
    array = to_array(value)
    if array.dtype.kind == "O":
        return [line for item in array.ravel("F") for line in strings(item) or [""]]
    if array.dtype.kind == "S":
        return [decode(line.tobytes()).rstrip(" ") for line in array]
    return [f"{item:.5g}" for item in to_numeric(array).ravel("F")]


def label(value: Value, name: str) -> str | list[str]:
    lines = strings(value)
    return lines if len(lines) > 1 or class_of(value) == "cell" else "".join(lines)


def tick_labels(value: Value, name: str) -> list[str]:
    if isinstance(value, str):
        return value.split("|") if value else []
    return strings(value)
