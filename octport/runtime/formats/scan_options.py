"""The format and options that `textscan`, `strread` and `textread` share."""

import math
import re
from typing import NamedTuple

from octport.runtime.errors import NotSupported, OctaveError
from octport.runtime.strings import is_cell, is_char, texts_of, to_single_quoted, unescape
from octport.runtime.values import Value, decode, encode, to_array, to_float, to_text

_FORMAT_ELEMENT = re.compile(
    rb"%(\*?)([0-9]{0,9})([du](?:8|16|32|64)?|f(?:32|64)?|[nsqc]|\[\^?.[^\]]*\])"
    rb"|((?:[^%\s]|%%)+)|(%.?)",
    re.S,
)


class FormatElement(NamedTuple):
    conversion: bytes  # as written after the `%`; empty for a literal
    is_output: bool
    width: int
    literal: bytes

    @property
    def is_numeric(self) -> bool:
        return self.conversion[:1] in (b"d", b"u", b"f", b"n")

    @property
    def class_name(self) -> str:
        """The class of a numeric conversion's column."""
        letter, bits = self.conversion[:1], self.conversion[1:].decode()
        if letter in (b"d", b"u"):
            return f"{'u' if letter == b'u' else ''}int{bits or 32}"
        return "single" if bits == "32" else "double"


def parse_format(template: str, function_name: str) -> list[FormatElement]:
    elements = []
    for star, width, conversion, literal, unknown in _FORMAT_ELEMENT.findall(
        encode(unescape(to_single_quoted(template)))
    ):
        if unknown:
            feature = f"{function_name} with the conversion {decode(unknown)}"
            raise NotSupported(feature, "use sscanf")
        is_output = bool(conversion and not star)
        elements.append(
            FormatElement(conversion, is_output, int(width or 0), literal.replace(b"%%", b"%"))
        )
    return elements


class ScanOptions:
    """The arguments after the input: a format, a repeat count, and named options."""

    def __init__(self, args: tuple[Value, ...], known_names: set[str], function_name: str) -> None:
        self.function_name = function_name
        remaining_args = list(args)
        template = remaining_args.pop(0) if remaining_args else "%f"
        self.template = to_text(template, function_name) if to_array(template).size else ""
        self.repeat_count = math.inf
        if remaining_args and not is_char(remaining_args[0]):
            count = to_float(remaining_args.pop(0), function_name)
            self.repeat_count = math.inf if count < 0 else count
        names, values = remaining_args[::2], remaining_args[1::2]
        if len(names) > len(values):
            raise OctaveError(
                f"{function_name}: {len(names)} parameters given, but only {len(values)} values"
            )
        self.values = {
            to_text(name, function_name).lower(): value
            for name, value in zip(names, values, strict=True)
        }
        for name in self.values.keys() - known_names:
            raise NotSupported(f"{function_name} with the option '{name}'")

    def get_number(self, name: str, default: float = 0) -> float:
        return to_float(self.values.get(name, default), self.function_name)

    def get_strings(self, name: str, default: str = "") -> list[bytes]:
        texts = texts_of(self.values.get(name, default), self.function_name)
        return [encode(unescape(to_single_quoted(text))) for text in texts if text]

    def get_characters(self, name: str, default: str = "") -> list[bytes]:
        return [bytes([code]) for code in b"".join(self.get_strings(name, default))]

    def get_delimiters(self) -> list[bytes]:
        """Each string of a cell array is a delimiter, and so is each character of a string."""
        if is_cell(self.values.get("delimiter")):
            return self.get_strings("delimiter")
        return self.get_characters("delimiter")

    def skip_header(self, data: bytes, line_ending: bytes = b"\n") -> int:
        """The offset in `data` after the header lines."""
        offset = 0
        for _ in range(int(min(len(data), self.get_number("headerlines")))):
            offset = data.find(line_ending, offset) + 1 or len(data)
        return offset


def build_alternation(choices: list[bytes]) -> bytes:
    """A regular expression that matches the longest of `choices`, or never if there are none."""
    escaped = map(re.escape, sorted(choices, key=len, reverse=True))
    return b"(?:%s)" % (b"|".join(escaped) or b"(?!)")
