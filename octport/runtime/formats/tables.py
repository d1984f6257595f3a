"""A table of numbers as `load` reads it, in the forms that editors and spreadsheets save."""

import codecs
import re
from itertools import islice

import numpy as np

from octport.runtime.formats.common import UTF16_MARKS, Unreadable, to_plain_text
from octport.runtime.values import MISSING, Array

_NUMBER = re.compile(
    r"[-+]?(?:(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:e[-+]?[0-9]++)?|inf|nan?)", re.I | re.A
)
_LIKE_A_NUMBER = re.compile(r"[-+.,$\"'\u2212]*+[0-9]")
# Neither a percentage nor a spreadsheet's error starts a comment.
_COMMENT = re.compile(
    r"%(?:(?<![0-9]%)|(?![ \t]*+(?:[,;\n]|\Z))).*|#(?!N/A|DIV/0!|NAME\?|(?:VALUE|REF|NUM|NULL)!).*"
)
_DECIMAL_POINT = re.compile(r"\.(?![0-9]{3}(?![0-9]))|(?<![0-9])0?\.|[0-9]{4}\.")
_QUOTED = re.compile(r'"([^",\s]*+)"')
_SEPARATOR = re.compile(r"\s*+,\s*+|\s++")
_TIGHT_COMMA = re.compile(r"[0-9],[0-9]")
_SPACED_NUMBERS = re.compile(r"[0-9]\s++[-+0-9]")
_TRUNCATED_ROW = re.compile(r"[-+.\w, \t]*+(?<![, \t])(;|[^\S \t])[^, \t]++")
_PADDING = " \t,;\x1a"


def read_table(data: bytes) -> Array:
    lines = _lines(data)
    first = _first_row(lines)
    semicolons = ";" in lines[first]
    _check_header(lines, first)
    rows = lines[first:]
    if semicolons:
        rows = _from_semicolons(rows, first)
    if not any(lines[:first]) and not data.startswith((codecs.BOM_UTF8, *UTF16_MARKS)):
        _reject_truncated_rows(lines[first:], first)
    try:
        delimiter = "," if "," in rows[0] else None
        return np.loadtxt(rows, delimiter=delimiter, comments=None, ndmin=2)
    except ValueError:
        return _read_slowly(rows, first, semicolons)


def quirks(data: bytes) -> list[str]:
    """What this table has that Octave's own `load` refuses or garbles."""
    lines = _lines(data)
    first = _first_row(lines)
    found = {
        "UTF-16 text": data.startswith(UTF16_MARKS),
        "a byte-order mark": data.startswith(codecs.BOM_UTF8),
        "a header above the numbers": any(lines[:first]),
        "semicolons between the numbers": ";" in lines[first],
        "quoted numbers": '"' in lines[first],
    }
    return [quirk for quirk, present in found.items() if present]


def _lines(data: bytes) -> list[str]:
    text = to_plain_text(data)
    if "\0" in text:
        raise Unreadable(
            "this is neither text nor a MAT file: save it again as UTF-8 text, "
            "or in Octave with save -v7"
        )
    if "%" in text or "#" in text:
        text = _COMMENT.sub("", text)
    return [line.rstrip(_PADDING).strip() for line in text.split("\n")]


def _fields(line: str, semicolons: bool) -> list[str]:
    if semicolons:
        return [field.strip() for field in _QUOTED.sub(r"\1", line.replace(",", ".")).split(";")]
    return _SEPARATOR.split(_QUOTED.sub(r"\1", line) if '"' in line else line)


def _first_row(lines: list[str]) -> int:
    for index, line in enumerate(lines):
        fields = line and [field for field in _fields(line, ";" in line) if field]
        if fields and all(map(_NUMBER.fullmatch, fields)):
            return index
    for index, line in enumerate(lines):
        fields = _fields(line, ";" in line)
        if any(map(_LIKE_A_NUMBER.match, fields)):
            raise _not_a_number(fields, index, "no line holds only numbers")
    raise Unreadable("the file holds no numbers")


def _check_header(lines: list[str], first: int) -> None:
    """Refuse to skip, as a header, what may be a row with a mistake in it."""
    row = lines[first]
    semicolons = ";" in row
    width = len(_fields(row, semicolons))
    for index in reversed(range(first)):
        line = lines[index]
        fields = _fields(line, semicolons)
        numbers = sum(bool(_LIKE_A_NUMBER.match(field)) for field in fields)
        adjacent = index == first - 1 and ("," in line or "," not in row or semicolons)
        if 2 * numbers > len(fields) or (numbers and adjacent and len(fields) == width):
            raise _not_a_number(fields, index, "if this line is a header, start it with %")
        if line:
            return


def _reject_truncated_rows(rows: list[str], first: int) -> None:
    """Reject a table of which Octave's `load` drops columns without an error.

    Octave counts columns by commas and blanks, and ignores the remainder of each row.
    """
    if (match := _TRUNCATED_ROW.fullmatch(rows[0])) and all(
        _TRUNCATED_ROW.fullmatch(row) for row in rows if ";" in row
    ):
        raise Unreadable(
            f"line {first + 1} has the separator {match[1]!r}, after which Octave's load ignores "
            "the row: use dlmread with that separator, or save the file with commas"
        )


def _from_semicolons(rows: list[str], first: int) -> list[str]:
    """Where semicolons separate the numbers, a comma is a decimal mark."""
    comma = next((index for index, row in enumerate(rows) if "," in row), None)
    point = next((index for index, row in enumerate(rows) if "." in row), None)
    if comma is not None and point is not None:
        raise Unreadable(
            f"line {first + comma + 1} has a decimal comma but line {first + point + 1} has a "
            "point: use one decimal mark, and no thousands separators"
        )
    if point is not None and not any(map(_DECIMAL_POINT.search, rows)):
        raise Unreadable(
            f"the points in line {first + point + 1} may be decimal marks or thousands separators: "
            "between semicolons, write decimal commas and no separators"
        )
    return [row.replace(",", ".").replace(";", ",") for row in rows]


def _read_slowly(rows: list[str], first: int, semicolons: bool) -> Array:
    """Read what NumPy refuses (NA, quotes, empty columns, mixed separators), or find the fault."""
    numbers: list[float] = []
    filled: list[bool] = []
    for index, row in enumerate(rows, first):
        fields = _fields(row.replace(",", ";") if semicolons else row, semicolons)
        present = [field for field in fields if field]
        if not present:
            continue
        if not all(map(_NUMBER.fullmatch, present)):
            raise _not_a_number(fields, index)
        if _TIGHT_COMMA.search(row) and _SPACED_NUMBERS.search(row):
            raise Unreadable(
                f"line {index + 1} has both commas and spaces between digits: if the commas are "
                "decimal marks, separate the numbers with semicolons, or write points"
            )
        pattern = list(map(bool, fields))
        filled = filled or pattern
        if len(present) != sum(filled):
            raise Unreadable(
                f"line {index + 1} has {len(present)} number{'s' * (len(present) != 1)}, "
                f"but line {first + 1} has {sum(filled)}"
            )
        if pattern != filled:
            raise Unreadable(
                f"line {index + 1} has empty fields in other columns than line {first + 1}: "
                "write NaN for a missing value"
            )
        numbers += [MISSING if field[-1] in "Aa" else float(field) for field in present]
    return np.array(numbers).reshape(-1, sum(filled))


def _not_a_number(fields: list[str], index: int, advice: str = "") -> Unreadable:
    wrong = next((field for field in fields if field and not _NUMBER.fullmatch(field)), fields[0])
    shown = "".join(c if c.isprintable() else "?" for c in islice(wrong, 40))
    message = f"line {index + 1} has '{shown}', which is not a number"
    return Unreadable(f"{message} ({advice})" if advice else message)
