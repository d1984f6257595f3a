"""The fields of a delimited table, as `dlmread` and `importdata` read them."""

import os
import re
from contextlib import suppress

import numpy as np

from octport.runtime.errors import NotSupported, OctaveError
from octport.runtime.formats.common import UTF16_MARKS
from octport.runtime.values import MISSING, Array, decode

_NUMBER = (
    r"[-+]?\s*+(?:(?:[0-9]++\.?+[0-9]*+|\.[0-9]++)(?:e[-+]?[0-9]++|(?!e))|(?:inf|nan?)(?![a-hk-z]))"
)
_FIELD = re.compile(rf"\s*+({_NUMBER})(?:([ij])|\s*+({_NUMBER}))?", re.I | re.A)
_DECIMAL_CHARACTERS = re.compile(r"[-+0-9.eE,;:| \t\r]*")
_BARE_CARRIAGE_RETURN = re.compile(rb"\r[^\r\n]")
_MAX_FIELD_COUNT = 10**9


def split_lines(data: bytes, file_name: str, function_name: str) -> list[str]:
    """Split at the platform's line ending, so a CR may remain and count as a field.

    Encodings that Octave would read as meaningless numbers are rejected.
    """
    if data.startswith(UTF16_MARKS):
        raise NotSupported(f"{function_name} of UTF-16 text ({file_name})", "save it as UTF-8")
    if match := _BARE_CARRIAGE_RETURN.search(data):
        line_number = data.count(b"\n", 0, match.start()) + 1
        raise NotSupported(
            f"{function_name} of CR line endings ({file_name}, line {line_number})",
            "save it with LF or CRLF",
        )
    text = decode(data).replace(os.linesep, "\n")
    return text.removesuffix("\n").split("\n") if text else []


def parse_uniform_table(lines: list[str], separator: str | None) -> Array | None:
    """Fast path: the table if `lines` are equally long rows of decimal numbers, otherwise None."""
    if not lines or len(separator or " ") != 1 or not all(map(str.strip, lines)):
        return None
    text = "".join(lines)
    if _DECIMAL_CHARACTERS.fullmatch(text) and " \r" not in text and "\t\r" not in text:
        with suppress(ValueError, TypeError):  # NumPy rejects some separators
            return np.loadtxt(lines, delimiter=separator, comments=None, ndmin=2)
    return None


def select_rows(lines: list[str], separators: str) -> list[str]:
    """The lines that become rows: a blank line does only if a blank is among `separators`."""
    if " " in separators or "\t" in separators:
        return lines
    return [line for line in lines if line.strip(" \t")]


def parse_table(lines: list[str], separators: str, empty_value: float) -> Array:
    """Parse one row per line, padded with `empty_value`. Empty `separators` are inferred."""
    if not lines:
        return np.zeros((0, 0))
    separator = separators or _infer_separator(lines[0])
    first_row = _parse_row(lines[0], separator, empty_value)  # often a header
    body = parse_uniform_table(lines[1:], separator)
    if body is not None and len(first_row) <= body.shape[1]:
        return np.vstack([first_row + [empty_value] * (body.shape[1] - len(first_row)), body])
    return _pad_rows([_parse_row(line, separator, empty_value) for line in lines], empty_value)


def _infer_separator(line: str) -> str | None:
    match = re.search(r"[,:; \t]", line.lstrip(" \t"))
    return match[0] if match and match[0] in ",:;" else None


def _parse_row(line: str, separators: str | None, empty_value: float) -> list[float | complex]:
    """`separators` of None stands for runs of blanks."""
    if separators is None:
        fields = re.split(r"[ \t]+", line.lstrip(" \t"))
    elif len(separators) == 1:
        fields = line.split(separators)
    else:
        fields = re.split(f"[{re.escape(separators)}]", line)
    if not fields[-1]:
        fields.pop()
    if _DECIMAL_CHARACTERS.fullmatch(line):
        with suppress(ValueError):
            return list(map(float, fields))
    return [_parse_field(field, empty_value) for field in fields]


def _parse_field(text: str, empty_value: float) -> float | complex:
    """The number that a field starts with. To Octave a second one is its imaginary part."""
    if not (match := _FIELD.match(text)):
        return empty_value
    first, imaginary_unit, second = match.groups()
    if imaginary_unit:
        return complex(0, _parse_number(first)) if match.end() == len(text) else empty_value
    return complex(_parse_number(first), _parse_number(second)) if second else _parse_number(first)


def _parse_number(text: str) -> float:
    return MISSING if text[-1] in "aA" else float("".join(text.split()))


def _pad_rows(rows: list[list[float | complex]], empty_value: float) -> Array:
    column_count = max(map(len, rows), default=0)
    if column_count * len(rows) > _MAX_FIELD_COUNT:
        raise OctaveError(f"the table is above the limit of {_MAX_FIELD_COUNT:,} fields")
    padded = [row + [empty_value] * (column_count - len(row)) for row in rows]
    return np.array(padded).reshape(len(rows), column_count)
