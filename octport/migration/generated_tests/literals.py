"""Recorded values as Python expressions."""

import keyword
import math
from types import SimpleNamespace
from typing import Any

import numpy as np

MAX_LITERAL_SIZE = 30  # elements
_MAX_TEXT_LENGTH = 400
_EXPECTED_DIGITS = 10


class UnwritableValue(Exception):
    """The value is too large for a test, or has no literal."""


def format_argument(value: Any, name: str, recordings: dict[str, np.ndarray]) -> str:
    """An expression for exactly `value`. A large array is added to `recordings`, under `name`."""
    if not isinstance(value, np.ndarray):
        return _format_value(
            value, lambda item: format_argument(item, name, recordings), _format_exact_number
        )
    if value.dtype.kind not in "biufc":
        raise UnwritableValue
    if value.size > MAX_LITERAL_SIZE:
        while name in recordings and not _is_same_array(recordings[name], value):
            name += "_"
        recordings[name] = value
        return f"load_recording({name!r})"
    is_default = value.dtype.name in ("float64", "int64", "bool", "complex128")
    dtype = "" if is_default and value.size else f", dtype=np.{value.dtype.name}"
    if not value.size:
        return f"np.empty({value.shape}{dtype})"
    return f"np.array({_format_nested(value.tolist(), _format_exact_number)}{dtype})"


def format_expected(value: Any) -> str:
    """An expression that `assert_close` takes for `value`, with fewer digits."""
    if not isinstance(value, np.ndarray):
        return _format_value(value, format_expected, _format_rounded_number)
    if value.size > MAX_LITERAL_SIZE or value.dtype.kind not in "biufc":
        raise UnwritableValue
    if not value.size:
        return f"np.empty({value.shape})"
    return _format_nested(value.tolist(), _format_rounded_number)


def format_assertion(expression: str, expected: Any) -> str:
    """A statement that compares the value of `expression` with `expected`."""
    try:
        return f"assert_close({expression}, {format_expected(expected)})"
    except UnwritableValue:
        array = np.asarray(expected) if _is_numeric(expected) else None
        if array is None or not np.isfinite(array).all():
            raise
    with np.errstate(all="ignore"):
        mean, std = map(format_expected, (array.mean(), array.std()))
    return f"assert_statistics({expression}, shape={array.shape}, mean={mean}, std={std})"


def _is_numeric(value: Any) -> bool:
    if isinstance(value, list):
        return all(isinstance(item, int | float | np.number) for item in value)
    return isinstance(value, np.ndarray) and value.dtype.kind in "biufc"


def _is_same_array(first: np.ndarray, second: np.ndarray) -> bool:
    return first.dtype == second.dtype and np.array_equal(first, second, equal_nan=True)


def _format_value(value: Any, format_item: Any, format_number: Any) -> str:
    match value:
        case None:
            return "None"
        case str() if len(value) <= _MAX_TEXT_LENGTH:
            return repr(str(value))
        case np.number() | np.bool():
            is_default = value.dtype.name in ("float64", "int64", "bool", "complex128")
            text = format_number(value.item())
            is_bare = is_default or format_number is _format_rounded_number
            return text if is_bare else f"np.{value.dtype.name}({text})"
        case int() | float() | complex():
            return format_number(value)
        case list() | tuple() if len(value) <= MAX_LITERAL_SIZE:
            return f"[{', '.join(map(format_item, value))}]"
        case dict() if len(value) <= MAX_LITERAL_SIZE:
            items = (f"{format_item(key)}: {format_item(item)}" for key, item in value.items())
            return f"{{{', '.join(items)}}}"
        case SimpleNamespace():
            fields = vars(value)
            if all(name.isidentifier() and not keyword.iskeyword(name) for name in fields):
                items = (f"{name}={format_item(item)}" for name, item in fields.items())
                return f"SimpleNamespace({', '.join(items)})"
            return f"SimpleNamespace({format_item(fields)})"
    raise UnwritableValue


def _format_nested(value: Any, format_number: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(_format_nested(item, format_number) for item in value)}]"
    return format_number(value)


def _format_exact_number(number: complex) -> str:
    if isinstance(number, complex):
        return f"complex({', '.join(map(_format_exact_number, (number.real, number.imag)))})"
    if isinstance(number, float) and not math.isfinite(number):
        return repr(number).replace("inf", "np.inf").replace("nan", "np.nan")
    return repr(number)


def _format_rounded_number(number: complex) -> str:
    if isinstance(number, complex):
        return f"complex({', '.join(map(_format_rounded_number, (number.real, number.imag)))})"
    if isinstance(number, float) and math.isfinite(number):
        return f"{number + 0.0:.{_EXPECTED_DIGITS}g}"
    return _format_exact_number(number)
