"""The key of a value's type, by which specialised code is chosen. It needs no compiler.

A key is plain data, so that it can be cached: None for an undefined variable, a name for the
common scalars, or a tuple that starts with ARRAY, HANDLE or BUILTIN.
"""

from math import copysign
from typing import Any

import numpy as np

from octport.backends.llvm.interface import HandleTarget
from octport.runtime import builtin_index
from octport.runtime.values import DOUBLE, Array, Struct, Value, class_of, form_of

type Key = Any
type Keys = tuple[Key, ...]

# Each includes those before it. POSITIVE and NATURAL are held as `int`.
REAL_KEYS = POSITIVE, NATURAL, INTEGER, REAL = "positive", "natural", "integer", "real"
COMPLEX, LOGICAL, CHARACTER, STRING, UNKNOWN = "complex", "logical", "character", "string", "?"
# (ARRAY, class, is_complex, rows, columns, is_compact, parts), (HANDLE, site, captured keys) and
# (BUILTIN, name). A length is 0, 1 or MANY, or None beyond two dimensions. The parts are a set of
# keys for a cell array, a name and such a set per field for a struct, and None if unknown.
ARRAY, HANDLE, BUILTIN = range(3)
MANY = 2
MAX_NATURAL, MAX_INTEGER = 2**26, 2**31
_MAX_DEPTH, _MAX_FIELD_COUNT = 3, 64
_MATRIX_KEYS = [
    [(ARRAY, "double", False, rows, columns, False, None) for columns in range(3)]
    for rows in range(3)
]


def get_key(value: Value, scan_limit: int = 8, depth: int = _MAX_DEPTH) -> Key:
    """The elements of a cell or struct array count only if there are at most `scan_limit`."""
    kind = type(value)
    if kind is np.float64 or kind is int or kind is float:
        if not (value.is_integer() and -MAX_INTEGER <= value <= MAX_INTEGER):
            return REAL
        if 0 < value <= MAX_NATURAL:
            return POSITIVE
        return NATURAL if value == 0 and copysign(1, value) > 0 else INTEGER
    if kind is np.ndarray:
        if value.dtype is DOUBLE and value.ndim == 2 and not form_of(value):
            rows, columns = value.shape
            return _MATRIX_KEYS[rows if rows < MANY else MANY][columns if columns < MANY else MANY]
        return _get_array_key(value, scan_limit, depth)
    if value is None:
        return None
    if kind is bool or kind is np.bool_:
        return LOGICAL
    if isinstance(value, str):
        return UNKNOWN if not value else CHARACTER if len(value) == 1 and value < "\x80" else STRING
    if kind is complex or kind is np.complex128:
        return COMPLEX
    if kind is Struct:
        fields = {name: [field] for name, field in vars(value).items()}
        return ARRAY, "struct", False, 1, 1, False, _get_field_keys(fields, scan_limit, depth)
    if isinstance(value, np.number):
        return ARRAY, class_of(value), value.dtype.kind == "c", 1, 1, False, None
    return _get_handle_key(value, depth) if callable(value) else UNKNOWN


def _get_array_key(array: Array, scan_limit: int, depth: int) -> Key:
    class_name, parts = class_of(array), None
    rows, columns = (min(length, MANY) if array.ndim == 2 else None for length in array.shape[:2])
    # The back end relies on a string being a `str`, and on a 1x1 struct being a `Struct`.
    if (class_name == "char" and rows in (0, 1)) or (class_name == "struct" and array.size == 1):
        return UNKNOWN
    if depth and array.size <= scan_limit:
        inner_limit = scan_limit // max(array.size, 1)
        if class_name == "cell":
            parts = _get_part_keys(array.flat, inner_limit, depth)
        elif class_name == "struct":
            fields = {name: array[name].flat for name in array.dtype.names or ()}
            parts = _get_field_keys(fields, inner_limit, depth)
    return ARRAY, class_name, array.dtype.kind == "c", rows, columns, bool(form_of(array)), parts


def _get_part_keys(values: Any, scan_limit: int, depth: int) -> frozenset[Key]:
    """Numbers are told apart less finely here, or each element would multiply the variants."""
    keys = {get_key(value, scan_limit, depth - 1) for value in values}
    reals = [key for key in REAL_KEYS if key in keys]
    return frozenset(keys.difference(reals).union(reals[-1:]))


def _get_field_keys(fields: dict[str, Any], scan_limit: int, depth: int) -> Key:
    if not depth or len(fields) > _MAX_FIELD_COUNT:
        return None
    return tuple((name, _get_part_keys(fields[name], scan_limit, depth)) for name in fields)


def _get_handle_key(handle: Value, depth: int) -> Key:
    if not depth or (target := resolve_handle(handle)) is None:
        return UNKNOWN
    if isinstance(target.key, str):
        return BUILTIN, target.key
    return HANDLE, target.key, tuple(get_key(value, 1, depth - 1) for value in target.captured)


def resolve_handle(handle: Value) -> HandleTarget | None:
    """The site of the user's function that `handle` calls, or the name of the builtin."""
    if hook := getattr(handle, "hook", None):
        return HandleTarget(hook.site, getattr(handle, "captured_values", ()))
    name = getattr(handle, "__name__", "").removesuffix("_")
    return HandleTarget(name) if builtin_index.get_implementation(name) is handle else None


def widen_keys(old: Keys, new: Keys) -> Keys:
    """`new`, with each real number as general as it was in `old`, so that variants converge."""
    if len(old) != len(new):
        return new
    return tuple(
        max(first, second, key=REAL_KEYS.index)
        if first in REAL_KEYS and second in REAL_KEYS
        else second
        for first, second in zip(old, new, strict=True)
    )
