"""The templates of `printf` and its relatives.

A template is used again until the arguments run out, arrays are taken by column, and output
stops at the first conversion that has no argument left.
"""

import math
import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from octport.runtime.errors import OctaveError
from octport.runtime.numeric import is_plain
from octport.runtime.strings import byte, join_bytes, split_bytes, to_single_quoted, unescape
from octport.runtime.values import (
    NA_BITS,
    Value,
    class_of,
    decode,
    to_array,
    to_numeric,
)

_CONVERSION = re.compile(
    r"%([-+ 0#]*)(\*|\d*)(?:\.(\*|\d*))?(?:[hl]?([diouxX])|L?([feEgG])|([cs%]))|%"
)
_INT64_LIMIT = 2**63


def special_text(number: float) -> str:
    """How Octave spells a number that is not finite."""
    if number == number:
        return "Inf" if number > 0 else "-Inf"
    return "NA" if np.float64(abs(number)).view(np.uint64) == NA_BITS["double"] else "NaN"


class Conversion:
    """One `%...` of a template, with the literal text before it."""

    def __init__(self, before: str, flags: str, width: str, precision: str | None, letter: str):
        self.before = before
        self.flags = flags
        self.width = width
        self.precision = precision
        self.letter = "d" if letter == "i" else letter

    def spec(self, letter: str) -> str:
        precision = "" if self.precision is None else "." + self.precision
        return f"%{self.flags}{self.width}{precision}{letter}"

    def agrees_with_python(self) -> bool:
        if "*" in (self.width, self.precision):
            return False
        return self.letter in "feEgGs" or (self.letter == "d" and self.precision is None)

    def pad(self, text: str) -> str:
        width = int(self.width or 0)
        return text.ljust(width) if "-" in self.flags else text.rjust(width)

    def of_text(self, text: str) -> str:
        text = split_bytes(text)
        return self.pad(text if self.precision is None else text[: int(self.precision or 0)])

    def of_number(self, number: Any) -> str:
        letter = self.letter
        if not math.isfinite(number):
            text = special_text(number)
            return self.pad("+" + text if "+" in self.flags and text[0] != "-" else text)
        if letter in "feEgG":
            return self.spec(letter) % number
        if letter == "s":
            return ""
        if number == (whole := int(number)):
            if letter == "c":
                return self.of_text(_character(whole)) if 0 <= whole < 0x110000 else ""
            limit = _INT64_LIMIT if letter == "d" else 2 * _INT64_LIMIT
            if whole <= limit and (whole >= 0 or letter == "d"):
                return self._of_integer(min(max(whole, -limit), limit - 1))
        return self.spec("g") % number

    def _of_integer(self, whole: int) -> str:
        flags, letter = self.flags, self.letter
        digits = format(abs(whole), "d" if letter == "u" else letter)
        if self.precision is not None:
            digits = digits.lstrip("0").zfill(int(self.precision or 0))
        prefix = ""
        if letter == "d":
            prefix = "-" if whole < 0 else "+" if "+" in flags else " " if " " in flags else ""
        elif "#" in flags and whole and letter != "u":
            prefix = "0" + letter if letter != "o" else "" if digits[0] == "0" else "0"
        if "0" in flags and "-" not in flags and self.precision is None:
            digits = digits.zfill(int(self.width or 0) - len(prefix))
        return self.pad(prefix + digits)


def _character(code: int) -> str:
    return byte(code) if code < 256 else decode(chr(code).encode("utf-8", "surrogatepass"))


class Template:
    """Conversions, and the literal text `after` the last. Escapes in `text` are processed."""

    def __init__(self, text: str, who: str) -> None:
        self.conversions: list[Conversion] = []
        text = unescape(text)
        literal, position = "", 0
        for match in _CONVERSION.finditer(text):
            literal += text[position : match.start()]
            position = match.end()
            letter = match[4] or match[5] or match[6]
            if letter is None:
                raise OctaveError(f"{who}: invalid format specified")
            if letter == "%":
                literal += "%"
            else:
                self.conversions.append(Conversion(literal, match[1], match[2], match[3], letter))
                literal = ""
        self.after = literal + text[position:]
        self.letters = "".join(each.letter for each in self.conversions)
        # The same template for Python's % operator, which is much the fastest way to fill it.
        self.native = None
        if all(each.agrees_with_python() for each in self.conversions):
            parts = (c.before.replace("%", "%%") + c.spec(c.letter) for c in self.conversions)
            self.native = "".join(parts) + self.after.replace("%", "%%")


parse_template = lru_cache(maxsize=1024)(Template)


def fill(template: str, args: Sequence[Value], who: str = "sprintf") -> str:
    """The text that `sprintf(template, *args)` gives, for the function `who`."""
    compiled = parse_template(
        template if type(template) is str else to_single_quoted(template), who
    )
    if len(args) == 1 and is_plain(args[0]) and args[0].size == len(compiled.letters) > 1:
        args = args[0].ravel("F").tolist() if "s" not in compiled.letters else args
    if compiled.native is not None and len(args) == len(compiled.letters):
        for letter, arg in zip(compiled.letters, args, strict=True):
            if letter == "s":
                if not (isinstance(arg, str) and arg.isascii()):
                    break
            elif not (isinstance(arg, float | int) and -1e18 < arg < 1e18) or (
                letter == "d" and arg % 1
            ):
                break
        else:
            return compiled.native % tuple(args)
    arrays = [_flatten(arg, who) for arg in args]
    if not compiled.conversions:
        return compiled.after
    return _fill_in_bulk(compiled, arrays) or join_bytes(_fill_in_turn(compiled, arrays, who))


def _flatten(arg: Value, who: str) -> Any:
    if (name := class_of(arg)) in ("cell", "struct", "function_handle", "MException"):
        raise OctaveError(f"{who}: wrong type argument '{name}'")
    array = to_array(arg).ravel(order="F")
    if array.dtype.kind == "S":
        return array.view(np.uint8)
    return to_numeric(array).real.ravel() if array.dtype.kind in "bc" else array


def _fill_in_bulk(template: Template, arrays: list[Any]) -> str | None:
    """Many finite numbers at once; None if anything needs a closer look."""
    count = len(template.letters)
    if template.native is None or "s" in template.letters or not arrays:
        return None
    sizes = [array.size for array in arrays]
    if sum(sizes) < 16 or sum(sizes) % count or 0 in sizes:
        return None
    table = np.concatenate(arrays, dtype=np.float64).reshape(-1, count)
    whole = table[:, [letter == "d" for letter in template.letters]]
    if not np.isfinite(table).all() or (whole % 1).any() or (abs(whole) >= 2**53).any():
        return None
    blocks = (table[start : start + 4096] for start in range(0, len(table), 4096))
    return "".join(template.native * len(block) % tuple(block.ravel().tolist()) for block in blocks)


class _Arguments:
    """The arguments' elements in turn. An empty argument counts as one element, None."""

    def __init__(self, arrays: list[Any]) -> None:
        self.pending = [array.tolist()[::-1] or [None] for array in reversed(arrays)]

    def number(self) -> Any:
        number = self.pending[-1].pop()
        if not self.pending[-1]:
            self.pending.pop()
        return number

    def text(self) -> str:
        """As much of the current argument as can be read as characters."""
        current, codes = self.pending[-1], bytearray()
        while current and (code := current[-1]) is not None and 0 <= code < 256 and not code % 1:
            codes.append(int(current.pop()))
        if not current:
            self.pending.pop()
        return decode(bytes(codes))


def _fill_in_turn(template: Template, arrays: list[Any], who: str) -> str:
    arguments, pieces = _Arguments(arrays), []
    while True:
        for conversion in template.conversions:
            pieces.append(conversion.before)
            if conversion.width == "*" or conversion.precision == "*":
                conversion = _with_sizes(conversion, arguments, who)
            if not arguments.pending:
                return "".join(pieces)
            if conversion.letter == "s" and (text := arguments.text()):
                pieces.append(conversion.of_text(text))
            elif (number := arguments.number()) is not None:
                pieces.append(conversion.of_number(number))
            elif conversion.letter in "sc":
                pieces.append(conversion.pad(""))
        pieces.append(template.after)
        if not arguments.pending:
            return "".join(pieces)


def _with_sizes(conversion: Conversion, arguments: _Arguments, who: str) -> Conversion:
    def size(given: Any) -> Any:
        if given != "*" or not arguments.pending:
            return given
        number = arguments.number()
        if number is None or not 0 <= number < 2**31 or number % 1:
            raise OctaveError(f"{who}: invalid field width, must be integer >= 0 and <= INT_MAX")
        return str(int(number))

    width, precision = size(conversion.width), size(conversion.precision)
    return Conversion("", conversion.flags, width, precision, conversion.letter)
