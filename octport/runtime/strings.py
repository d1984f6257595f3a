"""Octave's strings as Python text: bytes, rows of a char matrix, and backslash escapes."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np

from octport.runtime.errors import OctaveError
from octport.runtime.values import (
    CHAR,
    EMPTY_ROW,
    Array,
    DoubleQuoted,
    Value,
    cell_array,
    decode,
    encode,
    from_array,
    to_array,
    to_text,
)

WHITESPACE = " \t\n\v\f\r"
ESCAPES = dict(zip("abfnrtv\\'\"", "\a\b\f\n\r\t\v\\'\"", strict=True))
_ESCAPE = re.compile(r"\\(?:([0-7]{1,3})|x([0-9a-fA-F]{1,2})|(.))", re.DOTALL)


def split_bytes(text: str) -> str:
    """The same string with one Python character per byte, so that lengths and positions agree."""
    return text if text.isascii() else encode(text).decode("ascii", "surrogateescape")


def join_bytes(text: str) -> str:
    """The usual form of a string that may hold the bytes of a character separately."""
    return text if text.isascii() else decode(encode(text))


def row(text: str) -> str:
    """`join_bytes` for a result that is 1x0 when it is empty."""
    return join_bytes(text) or EMPTY_ROW


def byte(code: int) -> str:
    return chr(code if code < 128 else 0xDC00 + code)


@lru_cache(maxsize=512)
def unescape(text: str) -> str:
    """Process backslash escapes, as in a double-quoted string."""

    def character(match: re.Match[str]) -> str:
        octal, hexadecimal, letter = match.groups()
        if letter:
            return ESCAPES.get(letter, letter)
        return byte((int(octal, 8) if octal else int(hexadecimal, 16)) % 256)

    return join_bytes(_ESCAPE.sub(character, text))


def to_single_quoted(template: str) -> str:
    """Text from which `unescape` gives what Octave reads in `template`."""
    return template.replace("\\", "\\\\") if type(template) is DoubleQuoted else template


def is_char(value: Value) -> bool:
    return isinstance(value, str) or (isinstance(value, np.ndarray) and value.dtype.kind == "S")


def is_cell(value: Value) -> bool:
    if isinstance(value, list):
        value = to_array(value)
    return isinstance(value, np.ndarray) and value.dtype.kind == "O"


def is_cellstr(value: Value) -> bool:
    return is_cell(value) and all(map(is_char, to_array(value).flat))


def items_of(cells: Value) -> list[Value]:
    """What a cell array holds, by column."""
    return to_array(cells).ravel(order="F").tolist()


def texts_of(value: Value, who: str) -> list[str]:
    """The strings of a cell array, or the rows of a char array."""
    if is_cell(value):
        return [to_text(item, who) for item in items_of(value)]
    if not is_char(value):
        raise OctaveError(f"{who}: argument must be a string or cell array of strings")
    return rows_of(value)


def rows_of(chars: Value) -> list[str]:
    """The rows of a char array. An empty string counts as one row."""
    if isinstance(chars, str):
        return [chars]
    if chars.ndim != 2:
        raise OctaveError("invalid conversion of an N-D char array to strings")
    return [decode(line.tobytes()) for line in chars] or [""]


def char_matrix(lines: Sequence[str]) -> Value:
    """Stack strings, padded on the right with blanks."""
    data = [encode(line) for line in lines]
    width = max(map(len, data), default=0)
    padded = bytearray().join(line.ljust(width) for line in data)
    return from_array(np.frombuffer(padded, CHAR).reshape(len(data), width))


def map_cells(function: Callable[[Value], Value], cells: Value) -> Array:
    """A cell array of the same shape, of `function` of each item."""
    cells = to_array(cells)
    return cell_array(map(function, items_of(cells)), cells.shape)
