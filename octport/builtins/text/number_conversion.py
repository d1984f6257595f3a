"""Numbers as text, and text as numbers."""

import math
import re

import numpy as np

from octport.builtins.effects import ALLOCATES, PURE
from octport.builtins.registry import builtin
from octport.builtins.rules.base import returns
from octport.builtins.rules.text import number_text, parsed_number
from octport.builtins.text.editing import strtrim, undo_string_escapes
from octport.runtime.argument_kinds import (
    LOGICAL,
    MATRIX,
    NON_FLOAT,
    NON_NUMERIC,
    SCALAR,
    decline_arguments,
    reject_arguments,
)
from octport.runtime.display.numbers import Format, count_digits
from octport.runtime.errors import NotSupported, OctaveError
from octport.runtime.strings import char_matrix, is_cell, is_char, items_of, rows_of
from octport.runtime.templates import fill
from octport.runtime.values import (
    MISSING,
    Array,
    DoubleQuoted,
    Value,
    class_of,
    from_array,
    round_half_away,
    shape_of,
    to_int,
    to_numeric,
    to_text,
)
from octport.types import value_type as t

_REAL = r"(?:(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|inf|nan|na)"
_TERM = rf"\s*((?:[-+]\s*){{0,2}})(?:([ij])\s*\*\s*({_REAL})|({_REAL})(\s*\*?\s*[ij])?|[ij])\s*"
_NUMBER = f"(?i){_TERM}(?:(?=[-+]){_TERM})?"


def _numbers(value: Value, who: str) -> Array:
    if class_of(value) in ("cell", "struct", "function_handle"):
        raise OctaveError(f"{who}: X must be a numeric, logical, or character array")
    array = to_numeric(value)
    return (
        array
        if array.ndim == 2
        else array.reshape(len(array), math.prod(array.shape[1:]), order="F")
    )


def _largest_digits(array: Array) -> int:
    sizes = np.abs(array.astype(float))
    return max(count_digits(sizes[np.isfinite(sizes)].max(initial=0)), 1)


def _table(template: str, array: Array, row_end: str = "\n") -> Value:
    """A row of text for each row of `array`, without the blank columns around them."""
    text = fill(template + row_end, [array.T], "num2str")
    return strtrim(char_matrix([line for line in text.split("\n") if line]))


def _side_by_side(array: Array) -> Array:
    """A complex matrix with each imaginary part in the column after its real part."""
    return np.stack([array.real, array.imag], axis=2).reshape(len(array), 2 * array.shape[1])


def _whole_width(array: Array) -> int:
    return max(_largest_digits(array) + 2, 0 if np.isfinite(array).all() else 5)


@builtin(type_rule=number_text, effects=PURE)
def num2str(value: Value, style: Value = None) -> Value:
    """Numbers as text, to a number of significant digits or by a template."""
    if style is None and isinstance(value, float | int) and abs(value) < 1e15:
        digits = 16 if value % 1 == 0 else min(max(count_digits(abs(value)) + 4, 5), 16)
        return f"{value:.{digits}g}"
    if is_char(value):
        return value
    if style is not None:
        decline_arguments("num2str", LOGICAL & ~SCALAR, value)
        reject_arguments("num2str", LOGICAL, style)
    array = _numbers(value, "num2str")
    if not array.size:
        return ""
    columns, is_complex = array.shape[1], array.dtype.kind == "c"
    sample = array
    if is_complex:
        array, sample = _side_by_side(array), _side_by_side(array[np.isfinite(array)][None])
    if is_char(style):
        template = to_text(style, "num2str")
        if is_complex:
            raise NotSupported("num2str of complex numbers with a template")
        if template.count("%") == 1:
            return _table(template * columns, array)
        return _table(template, array, row_end="")
    if style is not None:
        if (digits := to_int(style, "num2str")) < 0:
            raise OctaveError("num2str: PREC must be a scalar integer >= 0")
        if array.dtype.kind in "iu":
            return _table(f"%{digits}d" * columns, array)
        width = digits + 7
    elif _largest_digits(sample) <= 16 and not (np.floor(sample) < sample).any():
        if array.dtype.kind in "iu":
            return _table(f"%{_whole_width(array)}d" * columns, array)
        array, width, digits = np.round(array), _whole_width(sample), 16
    else:
        digits = min(_largest_digits(sample) + 4, 16)
        width = digits + 7
    field = f"{width}.{digits}g"
    if not is_complex:
        return _table(f"%{field}" * columns, array)
    lines = rows_of(_table(f"%{field}%-+{field}i" * columns, array))
    return strtrim(char_matrix([re.sub("( +)i", r"i\1", line) for line in lines]))


@builtin(type_rule=number_text, effects=PURE)
def int2str(value: Value) -> Value:
    """Numbers rounded to integers, as text."""
    if is_char(value):
        return value
    array = round_half_away(_numbers(value, "int2str").real.astype(float))
    return _table(f"%{_whole_width(array)}.0f" * array.shape[1], array) if array.size else ""


@builtin(type_rule=returns(t.STRING), effects=ALLOCATES)
def mat2str(value: Value, *options: Value) -> str:
    """A matrix as Octave code, to a number of significant digits, with its "class" if asked."""
    decline_arguments("mat2str", MATRIX | LOGICAL, *options[:1])
    if len(shape := shape_of(value)) > 2:
        raise OctaveError("mat2str: X must be two dimensional")
    array, name = _numbers(value, "mat2str"), class_of(value)
    given = [to_numeric(option).ravel() for option in options if not is_char(option)]
    digits = given[0].astype(int) if given and given[0].size else [15]
    if name == "char":
        lines = [f'"{undo_string_escapes(line)}"' for line in rows_of(value)]
        return lines[0] if len(lines) == 1 else f"[{';'.join(lines)}]"
    if name == "logical":
        lines = [" ".join("true" if item else "false" for item in line) for line in array]
        text = ";".join(lines)
    else:
        field = f"%.{digits[0]}g"
        if array.dtype.kind == "c":
            field += f"%+.{digits[-1]}gi"
            array = _side_by_side(array)
        text = fill(" ".join([field] * shape[1]) + ";", [array.T])[:-1]
    if shape != (1, 1):
        text = f"[{text}]" if array.size else "[]"
    return f"{name}({text})" if any(map(is_char, options)) else DoubleQuoted(text)


def _term(
    signs: str, unit: str | None, factor: str | None, digits: str | None, suffix: str | None
) -> tuple[float, bool]:
    """The value of one term, and whether it is imaginary."""
    text = factor or digits or "1"
    number = MISSING if text == "NA" else math.nan if text.lower() == "na" else float(text)
    if math.isinf(number) and text.lower() != "inf":
        number = math.nan
    return -number if signs.count("-") % 2 else number, bool(unit or suffix or not digits)


def _parse_number(text: Value) -> complex:
    if not is_char(text) or shape_of(text)[0] != 1:
        return math.nan
    if not (match := re.fullmatch(_NUMBER, to_text(text, "str2double").replace(",", ""), re.ASCII)):
        return math.nan
    first, imaginary = _term(*match.groups()[:5])
    second, other = (0.0, not imaginary) if match[6] is None else _term(*match.groups()[5:])
    if imaginary == other:
        return math.nan
    return complex(second, first) if imaginary else complex(first, second)


@builtin(type_rule=parsed_number, effects=ALLOCATES)
def str2double(text: Value) -> Value:
    """The number that a string spells, or NaN."""
    if is_cell(text):
        numbers = np.array([_parse_number(item) for item in items_of(text)], complex)
        return from_array(numbers.reshape(shape_of(text), order="F"))
    lines = rows_of(text) if is_char(text) and 0 not in shape_of(text) else [None]
    return from_array(np.array([_parse_number(line) for line in lines], complex))


@builtin(type_rule=returns(t.CHARS), effects=PURE)
def rats(value: Value, length: Value = 9) -> Value:
    """Numbers as fractions, in fields of a given length."""
    decline_arguments("rats", NON_FLOAT, value)
    decline_arguments("rats", NON_NUMERIC, length)
    array, field = _numbers(value, "rats"), Format(to_int(length, "rats"), "rat")
    if array.dtype.kind == "c":
        raise NotSupported("rats of complex numbers")
    if array.size > 1 and array.shape[1] * (field.width + 2) > 80:
        raise NotSupported("rats of a matrix wider than the screen")
    space = "" if array.size == 1 else "  "
    lines = ["".join(space + field.text(number) for number in line) for line in array.tolist()]
    return char_matrix(lines) if array.size else ""
