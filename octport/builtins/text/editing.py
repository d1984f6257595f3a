"""Cutting, joining, trimming and replacing in strings."""

import re
from functools import lru_cache

import numpy as np

from octport.builtins.effects import PURE
from octport.builtins.patterns import Pattern
from octport.builtins.registry import builtin
from octport.builtins.rules.base import dynamic, returns
from octport.builtins.rules.text import STRINGS, edited_text, joined_text
from octport.builtins.text.comparison import occurrences, read_switches
from octport.builtins.text.regex_syntax import compile_pattern
from octport.runtime.argument_kinds import (
    LOGICAL,
    OTHER_EMPTY,
    TEXT,
    decline_arguments,
    reject_arguments,
)
from octport.runtime.calls import Inline
from octport.runtime.errors import OctaveError
from octport.runtime.strings import (
    ESCAPES,
    WHITESPACE,
    char_matrix,
    is_cell,
    is_cellstr,
    is_char,
    items_of,
    join_bytes,
    map_cells,
    row,
    rows_of,
    split_bytes,
    texts_of,
    unescape,
)
from octport.runtime.values import (
    DoubleQuoted,
    Value,
    cast,
    cell_array,
    from_array,
    inherit_quotes,
    shape_of,
    to_array,
    to_float,
    to_int,
    to_text,
)
from octport.types import value_type as t

_ESCAPED = {ord(raw): "\\" + letter for letter, raw in ESCAPES.items() if letter != "'"}

# A byte that is not UTF-8 counts as white space when it follows some.
_SPACES = f"[{WHITESPACE}][{WHITESPACE}\udc80-\udcff]*"
_MARGINS = re.compile(rf"\A{_SPACES}|{_SPACES}\Z")


@builtin(type_rule=edited_text, effects=PURE)
def strrep(text: Value, pattern: Value, replacement: Value, *options: Value) -> Value:
    """Replace every occurrence of a pattern."""
    if is_cellstr(text):
        return map_cells(lambda item: strrep(item, pattern, replacement, *options), text)
    if not (is_char(text) and is_char(pattern) and is_char(replacement)):
        raise OctaveError(
            "strrep: STR, PTN, and REP arguments must be strings or cell arrays of strings"
        )
    source, old, new = (split_bytes(to_text(arg, "strrep")) for arg in (text, pattern, replacement))
    pieces, position = [], 0
    for at in occurrences(source, old, read_switches(options, "strrep", overlaps=True)["overlaps"]):
        pieces.append(source[position:at])
        position = at + len(old)
    return join_bytes(new.join([*pieces, source[position:]])) if pieces else text


@lru_cache(maxsize=64)
def _token_pattern(delimiters: str) -> re.Pattern[str]:
    listed = re.escape(split_bytes(delimiters))
    return re.compile(f"[{listed}]*([^{listed}]*)" if listed else "(?s)(.*)")


@builtin(type_rule=edited_text, effects=PURE)
def strtok(text: Value, delimiters: Value = WHITESPACE, *, nargout: int = 1) -> Value:
    """The first token of a string, and the remainder."""
    if type(delimiters) is not str:
        delimiters = "".join(texts_of(delimiters, "strtok"))
    if not isinstance(text, str):
        return _tokens_of_many(text, delimiters, nargout)
    source = split_bytes(text)
    match = _token_pattern(delimiters).match(source)
    assert match
    token = row(match[1]) if text else ""
    remainder = join_bytes(source[match.end() :])
    if type(text) is not str:
        token, remainder = inherit_quotes(token, text), inherit_quotes(remainder, text)
    return (token, remainder) if nargout > 1 else token


def _tokens_of_many(texts: Value, delimiters: str, nargout: int) -> Value:
    if is_char(texts) and texts.shape[1] == 1:
        parts = strtok(from_array(texts.T), delimiters, nargout=2)
        parts = tuple(from_array(to_array(part).T) for part in parts)
        return parts if nargout > 1 else parts[0]
    pairs = [strtok(text, delimiters, nargout=2) for text in texts_of(texts, "strtok")]
    columns = [[pair[side] or "" for pair in pairs] for side in (0, 1)]
    if is_cell(texts):
        results: list[Value] = [cell_array(column, shape_of(texts)) for column in columns]
    else:
        results = [char_matrix(column) if any(column) else "" for column in columns]
    return tuple(results) if nargout > 1 else results[0]


@builtin(type_rule=returns(STRINGS, STRINGS), effects=PURE)
def strsplit(text: Value, *args: Value, nargout: int = 1) -> Value:
    """Split a string at delimiters."""
    if len(args) == 2 and not is_char(args[1]) and not is_cell(args[1]) and not _is_option(args[0]):
        args = (args[0], "collapsedelimiters", args[1])
    delimiters, options = (args[0], args[1:]) if len(args) % 2 else (" ", args)
    if not is_char(text) or not (is_char(delimiters) or is_cellstr(delimiters)):
        raise OctaveError("strsplit: S and SEP must be string values")
    chosen = {"collapsedelimiters": True, "delimitertype": "simple"}
    for name, value in zip(options[::2], options[1::2], strict=True):
        if not _is_option(name):
            raise OctaveError(f"strsplit: invalid parameter name, '{name}'")
        chosen[name.lower()] = value
    text, patterns = to_text(text, "strsplit"), texts_of(delimiters, "strsplit")
    kind = to_text(chosen["delimitertype"], "strsplit").lower()
    if kind and "simple".startswith(kind):
        patterns = [re.escape(unescape(each)) for each in patterns]
    elif not (kind and "regularexpression".startswith(kind)):
        raise OctaveError("strsplit: Invalid DELIMITERTYPE")
    repeats = "+" if to_float(chosen["collapsedelimiters"], "strsplit") else ""
    pattern = compile_pattern(f"(?:{'|'.join(patterns)}){repeats}", re.DOTALL, "strsplit")
    pieces, separators, position = [], [], 0
    for match in pattern.finditer(text):
        if match[0]:
            pieces.append(text[position : match.start()])
            separators.append(match[0])
            position = match.end()
    parts = cell_array([*pieces, text[position:]])
    return (parts, cell_array(separators)) if nargout > 1 else parts


def _is_option(name: Value) -> bool:
    return isinstance(name, str) and name.lower() in ("collapsedelimiters", "delimitertype")


@builtin(type_rule=dynamic, effects=PURE)
def ostrsplit(text: Value, separators: Value, strip_empty: Value = False) -> Value:
    """Split a string at any of several characters."""
    if not (is_char(text) and is_char(separators)):
        raise OctaveError("ostrsplit: S and SEP must be string values")
    if 0 in shape_of(text):
        return np.empty((0, 0), object)
    listed = re.escape(split_bytes(to_text(separators, "ostrsplit")))
    pieces = [split_bytes(line) for line in rows_of(text)]
    if listed:
        pieces = [piece for line in pieces for piece in re.split(f"[{listed}]", line)]
    return cell_array(map(row, filter(None, pieces) if strip_empty else pieces))


@builtin(type_rule=returns(t.STRING), effects=PURE)
def strjoin(cells: Value, delimiter: Value = " ") -> str:
    """Join the strings of a cell array, with a delimiter between them."""
    if not is_cellstr(cells):
        raise OctaveError("strjoin: CSTR must be a cell array of strings")
    texts = texts_of(cells, "strjoin")
    if len(texts) == 1:
        return texts[0]
    if not is_cell(delimiter):
        return join_bytes(unescape(to_text(delimiter, "strjoin")).join(texts))
    between = texts_of(delimiter, "strjoin")
    if len(between) == 1:
        return join_bytes(between[0].join(texts))
    if len(between) != len(texts) - 1:
        raise OctaveError("strjoin: the number of delimiters does not match the number of strings")
    return join_bytes("".join(map(str.__add__, texts, [*between, ""], strict=False)))


def _trim_columns(chars: Value, blank: str, both_ends: bool) -> Value:
    used = np.flatnonzero(~np.isin(chars.view(np.uint8), list(blank.encode())).all(axis=0))
    return from_array(chars[:, used[0] if both_ends else 0 : used[-1] + 1]) if used.size else ""


@builtin(type_rule=edited_text, effects=PURE)
def strtrim(text: Value) -> Value:
    """Remove leading and trailing whitespace."""
    if isinstance(text, str):
        trimmed = text.strip(WHITESPACE) if text.isascii() else _MARGINS.sub("", text)
        return inherit_quotes(trimmed, text)
    if is_char(text):
        return _trim_columns(text, WHITESPACE, True)
    if not is_cell(text):
        raise OctaveError("strtrim: S argument must be a string or cellstring")
    return map_cells(lambda item: strtrim(str(item) if type(item) is DoubleQuoted else item), text)


@builtin(type_rule=edited_text, effects=PURE)
def deblank(text: Value) -> Value:
    """Remove trailing whitespace and nulls."""
    if is_cell(text):
        return map_cells(deblank, text)
    if 0 in shape_of(text):
        return text
    if not is_char(text):
        raise OctaveError("deblank: S argument must be a string or cellstring")
    return inherit_quotes(_trim_columns(to_array(text), WHITESPACE + "\0", False), text)


@builtin(type_rule=joined_text, effects=PURE)
def strcat(*args: Value) -> Value:
    """Join strings side by side; those not in cells lose their trailing spaces."""
    columns = []
    for arg in args:
        if is_cell(arg):
            columns.append(texts_of(arg, "strcat"))
        else:
            lines = rows_of(cast(to_array(arg), "char"))
            columns.append([line.rstrip(" ") for line in lines])
    shapes = [shape_of(arg) for arg in args if is_cell(arg)]
    counts = {len(column) for column in columns} - {1}
    if len(counts) > 1 or len(set(shapes) - {(1, 1)}) > 1:
        raise OctaveError("strcat: arguments must be the same size, or be scalar")
    count = counts.pop() if counts else 1
    full = (column * count if len(column) == 1 else column for column in columns)
    lines = [join_bytes("".join(parts)) for parts in zip(*full, strict=True)]
    if not shapes:
        return char_matrix(lines)
    return cell_array(lines, next((shape for shape in shapes if shape != (1, 1)), (count, 1)))


@builtin(type_rule=dynamic, effects=PURE)
def cstrcat(*args: Value) -> Value:
    """Join strings side by side, keeping their whitespace."""
    if not all(map(is_char, args)):
        raise OctaveError("cstrcat: arguments must be character strings")
    blocks = [rows_of(arg) for arg in args if 0 not in shape_of(arg)]
    if len(set(map(len, blocks))) > 1:
        raise OctaveError("cstrcat: arguments must have the same number of rows")
    return inherit_quotes(
        char_matrix(["".join(parts) for parts in zip(*blocks, strict=True)]), *args
    )


def _lines(value: Value, who: str) -> list[str]:
    if is_cell(value):
        return [line for item in items_of(value) for line in _lines(item, who)]
    if callable(value) or to_array(value).dtype.kind == "V":
        raise OctaveError(f"{who}: wrong type argument")
    return rows_of(value if isinstance(value, str) else cast(to_array(value), "char"))


@builtin(type_rule=returns(t.CHARS), effects=PURE)
def char(first: Value = "", *more: Value) -> Value:
    """Characters from their codes, or a char matrix with a row for each string."""
    if more or is_cell(first):
        return char_matrix(
            [line for arg in (first, *more) for line in _lines(arg, "char") or [""] * bool(more)]
        )
    if isinstance(first, str):
        return first
    if isinstance(first, Inline):
        return first.formula
    if isinstance(first, float | int) and 0 <= first < 128 and first == int(first):
        return chr(int(first))
    codes = to_array(first)
    if codes.dtype.kind in "fiu":
        if np.isnan(codes).any():
            raise OctaveError("invalid conversion from NaN to character")
        codes = np.where(codes >= 255.5, 0, codes)
    return from_array(cast(codes, "char"))


@builtin(type_rule=returns(t.CHARS), effects=PURE)
def strvcat(*args: Value) -> Value:
    """A char matrix with a row for each string that is not empty."""
    return char_matrix([line for arg in args for line in _lines(arg, "strvcat") if line])


@builtin(type_rule=returns(t.CELLS), effects=PURE)
def cellstr(text: Value) -> Value:
    """A cell array of the rows of a char matrix, without trailing blanks."""
    decline_arguments("cellstr", OTHER_EMPTY & ~TEXT, text)
    if is_cellstr(text):
        return to_array(text)
    if not is_char(text) and 0 not in shape_of(text):
        raise OctaveError("cellstr: argument STRING must be a 2-D character array")
    lines = [line.rstrip(" \0") for line in rows_of(text)] if is_char(text) else [""]
    return cell_array(lines, (len(lines), 1))


@builtin(type_rule=returns(t.CHARS), effects=PURE)
def strjust(text: Value, side: Value = "right") -> Value:
    """Justify the rows of a char matrix to the left, right or center."""
    shares = {"left": 0, "center": 1, "right": 2}
    if (side := to_text(side, "strjust").lower()) not in shares:
        raise OctaveError('strjust: POS must be "left", "right", or "center"')
    if not is_char(text):
        raise OctaveError("strjust: S must be a string or 2-D character matrix")
    width = shape_of(text)[1]
    lines = [split_bytes(line).strip(" \0") for line in rows_of(text)]
    moved = [
        (" " * ((width - len(line)) * shares[side] // 2) + line).ljust(width) for line in lines
    ]
    return char_matrix(moved) if width else text


@builtin(type_rule=returns(t.CHARS), effects=PURE)
def substr(text: Value, offset: Value, length: Value = None) -> str:
    """Part of a string; a negative offset or length counts from the end."""
    data, start = split_bytes(to_text(text, "substr")), to_int(offset, "substr")
    start += len(data) if start < 0 else -1
    if not 0 <= start < len(data):
        raise OctaveError(f"substr: OFFSET must be in the range 1 to {len(data)}")
    count = len(data) - start if length is None else to_int(length, "substr")
    stop = len(data) + count if count < 0 else start + count
    if not start <= stop <= len(data):
        raise OctaveError("substr: length LEN is out of range")
    return inherit_quotes(row(data[start:stop]), text)


@builtin(type_rule=returns(t.CHARS), effects=PURE, numpy=[Pattern("n: int", '" " * {n}', "text")])
def blanks(count: Value) -> str:
    """A string of spaces."""
    reject_arguments("blanks", LOGICAL, count)
    if (length := to_int(count, "blanks")) < 0:
        raise OctaveError("blanks: N must be a non-negative integer")
    return DoubleQuoted(" " * length)


@builtin(type_rule=returns(t.STRING), effects=PURE, numpy=[Pattern("", '"\\n"', "text")])
def newline() -> str:
    """The newline character."""
    return "\n"


@builtin(type_rule=dynamic, effects=PURE)
def do_string_escapes(text: Value) -> str:
    """Turn backslash escapes into the characters that they stand for."""
    return unescape(to_text(text, "do_string_escapes"))


@builtin(type_rule=dynamic, effects=PURE)
def undo_string_escapes(text: Value) -> str:
    """Turn special characters into backslash escapes."""
    return to_text(text, "undo_string_escapes").translate(_ESCAPED).replace("\0", "")


@builtin(type_rule=dynamic, effects=PURE)
def erase(text: Value, patterns: Value) -> Value:
    """Remove every occurrence of one or more patterns."""
    if is_cell(text):
        return map_cells(lambda item: erase(item, patterns), text)
    whole = to_text(text, "erase")
    unwanted = {
        at
        for pattern in texts_of(patterns, "erase")
        for start in occurrences(whole, pattern, overlaps=False)
        for at in range(start, start + len(pattern))
    }
    return "".join(letter for at, letter in enumerate(whole) if at not in unwanted)


@builtin(type_rule=dynamic, effects=PURE)
def strtrunc(text: Value, length: Value) -> Value:
    """Cut strings short at a length."""
    if is_cell(text):
        return map_cells(lambda item: strtrunc(item, length), text)
    if not is_char(text) or (count := to_int(length, "strtrunc")) < 0:
        raise OctaveError("strtrunc: S must be a string, and N a positive integer")
    return inherit_quotes(from_array(to_array(text)[:, :count]), text)
