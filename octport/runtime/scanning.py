"""The templates of `sscanf` and `fscanf`."""

import math
import re
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from octport.runtime.errors import OctaveError
from octport.runtime.strings import to_single_quoted, unescape
from octport.runtime.values import (
    CHAR,
    MISSING,
    Array,
    Value,
    decode,
    encode,
    from_array,
    to_numeric,
)

_PART = re.compile(rb"(\s+)|((?:[^%\s]|%%)+)|%(\*?)([0-9]{0,9})([hlL]?)(\[\^?.[^\]]*\]|.|)", re.S)
_SPACE = re.compile(rb"\s*")
_DECIMAL = rb"[-+]?[0-9]+"
_FLOAT = rb"[-+]?\s*(?i:(?:[0-9]++\.?+[0-9]*+|\.[0-9]++)(?:e[-+]?[0-9]+|(?!e))|inf|nan?)"
_INTEGERS = {
    b"d": (_DECIMAL, 10),
    b"u": (_DECIMAL, 10),
    b"o": (rb"[-+]?[0-7]+", 8),
    b"x": (rb"[-+]?(?:0[xX])?[0-9a-fA-F]+", 16),
    b"i": (rb"[-+]?(?:0[xX][0-9a-fA-F]+|0[0-7]*|[0-9]+)", 0),
}
_ONE = np.float64(1)
_PLAIN_NUMBERS = re.compile(rb"[-+0-9.eE\s]*+\Z")


class _Element(NamedTuple):
    pattern: re.Pattern[bytes]
    convert: Callable[[bytes], float | bytes] | None = None  # None for spaces and literals
    skips_space: bool = False
    width: int = 0
    kept: bool = False


class Scan(NamedTuple):
    items: list[float | bytes]
    position: int
    failed: bool  # the input did not match
    exhausted: bool  # the end of the input was met


def to_size(size: Value, who: str) -> tuple[float, float | None]:
    """The rows and columns to read. Either may be Inf; the columns are None for a plain count."""
    lengths = [math.inf] if size is None else to_numeric(size).ravel().tolist()
    if not 1 <= len(lengths) <= 2 or (len(lengths) == 2 and math.isinf(lengths[0])):
        raise OctaveError(f"{who}: invalid SIZE specification")
    if not all(length >= 0 for length in lengths):
        raise OctaveError(f"{who}: negative value invalid as size specification")
    rows, *columns = (n if math.isinf(n) else round(n) for n in lengths)
    return rows, columns[0] if columns else None


def element_count(rows: float, columns: float | None) -> float:
    return rows if columns is None else rows and rows * columns


def in_columns(flat: Array, rows: float) -> Array:
    """`flat` in columns of `rows`, the last one filled up with zeros."""
    if flat.size <= rows:
        return flat.reshape(-1, 1)
    padded = np.concatenate([flat, np.zeros(-flat.size % int(rows), flat.dtype)])
    return padded.reshape(int(rows), -1, order="F")


def scan_values(
    data: bytes, position: int, template: str, size: Value, who: str
) -> tuple[list[Value], Scan]:
    """The outputs of `sscanf` but for the position, and how the scan ended."""
    elements = _compile(to_single_quoted(template), who)
    if isinstance(size, str):
        scan = _scan(data, position, elements, math.inf, repeat=False)
        values: list[Value] = [decode(i) if type(i) is bytes else np.float64(i) for i in scan.items]
        missing = [np.zeros((0, 0)) for _ in range(sum(e.kept for e in elements) - len(values))]
        message = f"{who}: format failed to match" if missing else ""
        return [*values, *missing, np.float64(len(values)), message], scan
    if isinstance(size, float | int) and size == 1 and len(elements) == 1:  # as loops read
        scan = _scan(data, position, elements, 1, repeat=True)
        if scan.items:
            (item,) = scan.items
            return [decode(item) if isinstance(item, bytes) else np.float64(item), _ONE, ""], scan
    rows, columns = to_size(size, who)
    limit = element_count(rows, columns)
    if not limit:
        return [np.zeros((0, 0)), np.float64(0), ""], Scan([], position, False, False)
    if template == "%c":
        text = data[position : int(min(position + limit, len(data)))]
        scan, count = Scan([text], position + len(text), False, len(text) < limit), len(text)
    else:
        scan = _scan(data, position, elements, limit, repeat=True)
        count = len(scan.items)
    if all(element.convert in (None, bytes) for element in elements):
        flat = np.frombuffer(bytearray().join(scan.items), CHAR)  # type: ignore[arg-type]
        array = flat.reshape(1, -1) if columns is None else in_columns(flat, rows)
    else:
        numbers = [n for item in scan.items for n in (item if type(item) is bytes else (item,))]
        array = in_columns(np.array(numbers, float), rows)
    message = f"{who}: format failed to match" if scan.failed else ""
    return [from_array(array), np.float64(count), message], scan


def _scan(data: bytes, position: int, elements: list[_Element], limit: float, repeat: bool) -> Scan:
    items: list[float | bytes] = []
    if repeat and math.isinf(limit) and (numbers := _all_numbers(data, position, elements)):
        return Scan(numbers, len(data), False, True)
    size, exhausted = len(data), False
    while True:
        before = position
        for pattern, convert, skips_space, width, kept in elements:
            if convert and len(items) >= limit:
                return Scan(items, position, False, exhausted)
            if skips_space:
                position = _SPACE.match(data, position).end()  # type: ignore[union-attr]
            found = pattern.match(data, position, position + width if width else size)
            if not found:
                return Scan(items, position, position < size, position >= size)
            position = found.end()
            # Only what reads on until it meets something else can notice the end.
            exhausted = position == size and not width
            if convert and kept:
                items.append(convert(found[0]))
        if not repeat or position == before or len(items) >= limit:
            return Scan(items, position, False, exhausted)


def _all_numbers(data: bytes, position: int, elements: list[_Element]) -> list[float | bytes]:
    """The quick way to read a whole file with `%f`. Empty if it does not apply."""
    others = [element for element in elements if element.pattern is not _SPACE]
    is_plain = all(e.convert is _to_float and e.kept and not e.width for e in others)
    if others and is_plain and _PLAIN_NUMBERS.match(data, position):
        with suppress(ValueError):
            return list(map(float, data[position:].split()))
    return []


@lru_cache(maxsize=256)
def _compile(template: str, who: str) -> list[_Element]:
    elements = []
    for space, literal, star, width, modifier, kind in _PART.findall(encode(unescape(template))):
        if space:
            elements.append(_Element(_SPACE))
        elif literal:
            literal = literal.replace(b"%%", b"%")
            elements.append(
                _Element(re.compile(re.escape(literal)), None, literal[:1] == b"%", len(literal))
            )
        else:
            pattern, convert = _conversion(kind, modifier, who)
            most = int(width or 0) or int(kind == b"c")
            skips_space = kind[:1] not in b"c["
            elements.append(_Element(re.compile(pattern), convert, skips_space, most, not star))
    return elements


def _conversion(
    kind: bytes, modifier: bytes, who: str
) -> tuple[bytes, Callable[[bytes], float | bytes]]:
    if kind in (b"s", b"c"):
        return rb"\S+" if kind == b"s" else rb"(?s).+", bytes
    if len(kind) > 1:
        return character_class(kind) + b"+", bytes
    if kind.lower() in (b"f", b"e", b"g") and modifier != b"h":
        return _FLOAT, _to_float
    if kind.lower() not in _INTEGERS:
        raise OctaveError(f"{who}: invalid format specified")
    pattern, base = _INTEGERS[kind.lower()]
    bits = {b"": 32, b"h": 16}.get(modifier, 64)

    def to_integer(text: bytes) -> float:
        digits = text.lstrip(b"+-")
        radix = base or (16 if digits[1:2] in (b"x", b"X") else 8 if digits[:1] == b"0" else 10)
        number = int(digits, radix) if len(digits) < 1000 else 1 << bits
        number = -number if text[:1] == b"-" else number
        if kind in b"di":
            return max(-(1 << bits - 1), min(number, (1 << bits - 1) - 1))
        return number % (1 << bits) if abs(number) < 1 << bits else (1 << bits) - 1

    return pattern, to_integer


def character_class(written: bytes) -> bytes:
    """The regular expression for the `[a-z_]` or `[^,]` of a template."""
    negated = written[1:2] == b"^"
    members = set()
    for first, last in re.findall(rb"(.)(?:-(.))?", written[1 + negated : -1], re.S):
        members |= (
            set(range(first[0], last[0] + 1))
            if last >= first
            else {*first, *(last and b"-" + last)}
        )
    codes = members ^ set(range(256)) if negated else members
    return b"[%s]" % b"".join(b"\\x%02x" % code for code in sorted(codes)) if codes else b"(?:(?!))"


def _to_float(text: bytes) -> float:
    try:
        return float(text)
    except ValueError:
        return MISSING if text[-1:] in b"aA" else float(b"".join(text.split()))
