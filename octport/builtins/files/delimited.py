"""Delimited tables: `csvread`, `dlmread` and their writers."""

import codecs
import math
import os
import re

import numpy as np

from octport.builtins.effects import ALLOCATES, Effect
from octport.builtins.registry import builtin
from octport.builtins.rules.base import no_value, returns
from octport.runtime import disk, streams
from octport.runtime.errors import OctaveError
from octport.runtime.formats.delimited import parse_table, select_rows, split_lines
from octport.runtime.strings import is_char, unescape
from octport.runtime.templates import fill
from octport.runtime.values import (
    Value,
    encode,
    from_array,
    to_array,
    to_float,
    to_int,
    to_numeric,
    to_text,
)
from octport.types import value_type as t

_CELL_RANGE = re.compile(r"([A-Z]+)([0-9]+)(?:\.\.|:)([A-Z]+)([0-9]+)", re.I | re.A)
_NEWLINES = {"unix": "\n", "pc": "\r\n", "mac": "\r"}


def _read_lines(file: Value) -> list[str]:
    if is_char(file) or isinstance(file, os.PathLike):
        file_name = disk.to_path(file, "dlmread")
        data = disk.read_bytes(file_name, "dlmread")
    else:
        stream = streams.find(file, "dlmread")
        file_name, data = stream.name, stream.read_rest("dlmread")
    return split_lines(data.removeprefix(codecs.BOM_UTF8), file_name, "dlmread")


def _parse_range(args: tuple[Value, ...]) -> list[float]:
    """The zero-based first row, first column, last row and last column."""
    if len(args) != 1:
        return [*(to_int(arg, "dlmread") for arg in args or (0, 0)), math.inf, math.inf]
    if isinstance(args[0], str) and (match := _CELL_RANGE.fullmatch(args[0].upper())):
        left, right = (
            sum((ord(letter) - 64) * 26**power for power, letter in enumerate(letters[::-1]))
            for letters in (match[1], match[3])
        )
        return [int(match[2]) - 1, left - 1, int(match[4]) - 1, right - 1]
    bounds = to_numeric(args[0]).ravel().tolist()
    if is_char(args[0]) or len(bounds) != 4 or not math.isfinite(sum(bounds[:2])):
        raise OctaveError("dlmread: error parsing RANGE")
    return bounds


@builtin(
    type_rule=returns(t.MATRIX._replace(complexity=t.RARELY_COMPLEX)),
    effects=ALLOCATES | Effect.READS_FILES,
)
def dlmread(file: Value, *args: Value) -> Value:
    """Read a delimited table; whatever is not a number becomes 0."""
    empty_value = 0.0
    if len(args) >= 2 and isinstance(args[-2], str) and args[-2] == "emptyvalue":
        empty_value, args = to_float(args[-1], "dlmread"), args[:-2]
    if len(args) > 3:
        raise OctaveError("Invalid call to dlmread", "Octave:invalid-fun-call")
    separators = unescape(to_text(args[0], "dlmread")) if args and to_array(args[0]).size else ""
    top, left, bottom, right = _parse_range(args[1:])
    if top < 0 or left < 0:
        raise OctaveError("dlmread: left (C0) and top (R0) edges must be positive")
    lines = select_rows(_read_lines(file)[int(top) :], separators)
    lines = lines[: int(max(0, min(bottom - top + 1, len(lines))))]
    table = parse_table(lines, separators, empty_value)
    table = table[:, int(left) : int(max(0, min(right + 1, table.shape[1])))]
    return from_array(table if table.size else np.zeros((0, 0)))


@builtin(
    type_rule=returns(t.MATRIX._replace(complexity=t.RARELY_COMPLEX)),
    effects=ALLOCATES | Effect.READS_FILES,
)
def csvread(file: Value, *args: Value) -> Value:
    """Read a comma-separated table; a header becomes a row of zeros."""
    return dlmread(file, ",", *args)


@builtin(type_rule=no_value, effects=Effect.WRITES_FILES)
def dlmwrite(file: Value, matrix: Value, *args: Value) -> None:
    """Write a matrix as a delimited table."""
    array = to_array(matrix)
    options = read_write_options(list(args))
    delimiter = unescape(to_text(options["delimiter"], "dlmwrite"))
    newline = unescape(to_text(options["newline"], "dlmwrite"))
    newline = _NEWLINES.get(newline.lower(), newline)
    precision = options.get("precision", "%c" if array.dtype.kind == "S" else 16)
    number = precision if isinstance(precision, str) else f"%.{to_int(precision, 'dlmwrite')}g"
    array = to_numeric(array).reshape(len(array), math.prod(array.shape[1:]), order="F")
    columns, offset = array.shape[1], to_int(options["coffset"], "dlmwrite")
    if array.dtype.kind == "c":
        number += number.replace("%", "%+", 1) + "i"
        array = np.stack([array.real, array.imag], axis=2).reshape(len(array), -1)
    text = (delimiter * (offset + columns - 1) + newline) * to_int(options["roffset"], "dlmwrite")
    if array.size:
        gap, end = (part.replace("\\", "\\\\").replace("%", "%%") for part in (delimiter, newline))
        text += fill(gap * offset + gap.join([number] * columns) + end, [array.T], "dlmwrite")
    if is_char(file) or isinstance(file, os.PathLike):
        path, append = disk.to_path(file, "dlmwrite"), options["append"] in ("on", 1)
        disk.replace_file(path, [encode(text)], "dlmwrite", append)
    else:
        streams.write(file, text, "dlmwrite")


def read_write_options(args: list[Value]) -> dict[str, Value]:
    options: dict[str, Value] = {"delimiter": ",", "roffset": 0, "coffset": 0}
    positional = list(options)
    options |= {"newline": "\n", "append": "off"}
    while args:
        arg = args.pop(0)
        word = arg.lower() if isinstance(arg, str) else ""
        if word == "-append":
            options["append"] = "on"
        elif args and (word in options or word == "precision"):
            options[word] = args.pop(0)
        elif positional:
            options[positional.pop(0)] = arg
        else:
            raise OctaveError("Invalid call to dlmwrite", "Octave:invalid-fun-call")
    if options["append"] not in ("on", "off", 0, 1):
        raise OctaveError('dlmwrite: append must be "on" or "off"')
    return options


@builtin(type_rule=no_value, effects=Effect.WRITES_FILES)
def csvwrite(file: Value, matrix: Value, *args: Value) -> None:
    """Write a matrix as a comma-separated table."""
    dlmwrite(file, matrix, ",", *args)
