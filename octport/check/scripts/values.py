"""Substituting Octave's values for a port's, in the port's own representation."""

import copy
from collections.abc import Callable, Mapping
from types import SimpleNamespace

import numpy as np

from octport.check.forms import as_fields, as_numbers, get_value_kind
from octport.check.rounding import compute_absolute_errors
from octport.runtime.figures import is_handle
from octport.runtime.values import Array, Struct, Value

PYPLOT_HANDLE = "<pyplot handle>"  # stands for an object that cannot leave the port's process


def substitute_values(actual: Value, expected: Value) -> Value:
    """`expected` in the form of `actual`. Function handles and graphics handles stay the port's."""
    return _map_arrays(actual, expected, _substitute_array)


def substitute_graphics_handles(actual: Value, expected: Value) -> Value:
    """`actual` with Octave's graphics handles, whose numbers are arbitrary."""
    return _map_arrays(actual, expected, lambda *pair: pair[_is_graphics_handle(*pair)])


def _map_arrays(actual: Value, expected: Value, combine: Callable[[Value, Value], Value]) -> Value:
    if isinstance(expected, tuple):
        pairs = zip(actual, expected, strict=False)
        return (*(_map_arrays(*pair, combine) for pair in pairs), *actual[len(expected) :])
    if isinstance(expected, Struct) and isinstance(actual, Struct | SimpleNamespace | Mapping):
        fields = dict(as_fields(actual) or {})
        for name in fields.keys() & vars(expected).keys():
            fields[name] = _map_arrays(fields[name], expected[name], combine)
        return fields if isinstance(actual, Mapping) else type(actual)(**fields)
    is_cell = get_value_kind(actual) == get_value_kind(expected) == "cell array"
    if is_cell and isinstance(actual, np.ndarray) and actual.shape == expected.shape:
        result = np.empty(expected.shape, object)
        for index in np.ndindex(expected.shape):
            result[index] = _map_arrays(actual[index], expected[index], combine)
        return result
    if is_pyplot_handle(actual) and as_numbers(expected) is not None:
        return combine(actual, expected)
    if as_numbers(actual) is None or as_numbers(expected) is None:
        return actual
    return combine(actual, expected)


def is_pyplot_handle(value: Value) -> bool:
    if type(value) is str:
        return value == PYPLOT_HANDLE
    if type(value) is list:
        return bool(value) and all(map(is_pyplot_handle, value))
    return type(value).__module__.startswith(("matplotlib.", "mpl_toolkits."))


def _is_graphics_handle(actual: Value, expected: Value) -> bool:
    if is_pyplot_handle(actual):  # Octave numbers figures from 1, and other objects at random
        numbers = np.real(np.asarray(as_numbers(expected)))
        return bool(numbers.size and np.all((numbers < 0) != (numbers % 1 == 0)))
    array = np.asarray(as_numbers(actual))
    return bool(array.size == np.size(expected) > 0 and array.flat[0].real < 0 and is_handle(array))


def _substitute_array(actual: Value, expected: Value) -> Value:
    if _is_graphics_handle(actual, expected):
        return actual
    errors = compute_absolute_errors(actual, expected)
    if errors is not None and not errors.any():
        return actual
    replacement: Array = copy.copy(np.asarray(expected))
    if np.asarray(actual).dtype.kind in "iu" and replacement.dtype.kind == "f":
        if errors is not None and (errors == 1).all():  # 0-based indices
            return actual
        if (replacement % 1 == 0).all():
            replacement = replacement.astype(int)
    if np.ndim(actual) == 0 and replacement.size == 1:
        return replacement.item() if type(actual) is int else replacement.ravel()[0]
    return replacement.ravel("F") if np.ndim(actual) == 1 else np.atleast_2d(replacement)
