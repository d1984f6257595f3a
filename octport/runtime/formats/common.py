"""What the readers and writers of data files share."""

import codecs
import math
from collections.abc import Callable, Sequence

import numpy as np

from octport.runtime.errors import OctaveError
from octport.runtime.templates import special_text
from octport.runtime.values import Array, Value, decode, from_array, struct_dtype

Description = tuple[str, tuple[int, ...], bool]  # class, shape, whether complex
Wanted = Callable[[str], bool]  # whether to read the variable of this name

MAX_NESTING = 100  # cells and structs within each other
MAX_DIMENSIONS = 32
MAX_ELEMENTS = 2**31  # in one array, and along one dimension of an empty one

UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


class Unreadable(OctaveError):
    """A file's contents are at fault. Whoever knows the file's name puts it before the message."""


def to_plain_text(data: bytes) -> str:
    """The text of a data file, without a byte-order mark and with line ends as LF."""
    text = data.decode("utf-16", "replace") if data.startswith(UTF16_MARKS) else decode(data)
    text = text.removeprefix("\ufeff")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def checked_shape(lengths: Sequence[int]) -> tuple[int, ...]:
    """A shape that a file claims."""
    if not 2 <= len(lengths) <= MAX_DIMENSIONS or min(lengths) < 0:
        raise Unreadable("an array has impossible dimensions")
    if math.prod(filter(None, lengths)) > MAX_ELEMENTS:
        raise Unreadable(f"an array is above the limit of {MAX_ELEMENTS:,} elements")
    return tuple(lengths)


def struct_of(fields: dict[str, Array], shape: tuple[int, ...]) -> Value:
    """A struct array from a cell array of values for each field."""
    if "" in fields:
        raise Unreadable("a struct has a field without a name")
    if any(values.size != math.prod(shape) for values in fields.values()):
        raise Unreadable("a field does not have the size of its struct array")
    array = np.empty(shape, struct_dtype(fields))
    for name, values in fields.items():
        array[name] = values.reshape(shape, order="F")
    return from_array(array)


def format_rows(array: Array, template: str, separator: str, start: str = "") -> str:
    """The rows of a real matrix as lines, with Octave's spellings of what is not finite."""
    line = start + separator.join([template] * array.shape[1]) + "\n"
    if array.dtype.kind != "f" or np.isfinite(array).all():
        return (line * len(array)) % tuple(array.ravel().tolist())
    texts = [format_number(number, template) for number in array.ravel()]
    return ((start + separator.join(["%s"] * array.shape[1]) + "\n") * len(array)) % tuple(texts)


def format_number(number: np.floating, template: str) -> str:
    return template % number if math.isfinite(number) else special_text(float(number))
