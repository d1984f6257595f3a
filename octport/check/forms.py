"""The forms in which Python code may return an Octave value. Each `as_` gives None for others."""

from collections.abc import Callable, Mapping
from numbers import Number
from types import SimpleNamespace
from typing import Any

import numpy as np

from octport.runtime.errors import OctaveError
from octport.runtime.values import Array, Object, Struct, Value


def get_value_kind(value: Value) -> str:
    if value is None:
        return "nothing"
    if isinstance(value, np.ndarray) and value.dtype.kind in "OV":
        return "cell array" if value.dtype.kind == "O" else "struct array"
    if isinstance(value, Struct | SimpleNamespace | Mapping | Object | OctaveError):
        return "struct"
    if as_numbers(value) is not None:
        return "numbers"
    if isinstance(value, list | tuple):
        return "cell array"
    if as_characters(value) is not None:
        return "text"
    return "function handle" if callable(value) else type(value).__name__


def is_null_matrix(value: Value) -> bool:
    """Whether `value` is Octave's `[]`, for which Python code may have None."""
    return isinstance(value, np.ndarray) and value.shape == (0, 0) and value.dtype == float


def map_leaves(value: Value, convert: Callable[[Value], Value]) -> Value:
    """A copy of nested cell arrays and structs, with `convert` applied to all else in them."""
    if isinstance(value, Struct):
        return Struct(**{name: map_leaves(item, convert) for name, item in vars(value).items()})
    if not (isinstance(value, np.ndarray) and value.dtype.hasobject):
        return convert(value)
    result = value.copy()
    for part in [result[name] for name in value.dtype.names or ()] or [result]:
        for index in np.ndindex(part.shape):
            part[index] = map_leaves(part[index], convert)
    return result


def describe_value(value: Value) -> str:
    kind = get_value_kind(value)
    if kind == "numbers":
        array: Any = as_numbers(value)
        return f"the number {array.item()!r}" if array.size == 1 else f"numbers {array.shape}"
    if isinstance(value, str):
        return f"the text {value[:60]!r}"
    return kind if kind in ("nothing", "text") else f"a {kind}"


def as_fields(value: Value) -> Mapping | None:
    if isinstance(value, Mapping):
        return value
    if isinstance(value, OctaveError):
        return {"message": value.message, "identifier": value.identifier}
    if isinstance(value, Object):
        keys, values = (np.ravel(value.get_field(name)) for name in ("keys", "values"))
        return dict(zip(keys, values, strict=True))
    if isinstance(value, np.ndarray | np.void) and value.dtype.names and value.size == 1:
        return dict(zip(value.dtype.names, value.item(), strict=True))
    if hasattr(value, "_asdict"):
        return value._asdict()
    is_record = hasattr(value, "__dict__") and not callable(value) and not hasattr(value, "__len__")
    return vars(value) if is_record else None


def as_items(value: Value, like: Value) -> Array | None:
    """An object array of what a cell or struct array holds, if `value` can stand for `like`."""
    wants_structs = get_value_kind(like) == "struct array"
    if isinstance(value, np.ndarray) and value.dtype.names is not None:
        if not wants_structs:
            return None
        names = value.dtype.names
        records = (dict(zip(names, record.item(), strict=True)) for record in value.flat)
        return np.fromiter(records, object, value.size).reshape(value.shape)
    if wants_structs and like.size == 1 and as_fields(value) is not None:
        value = [value]
    if isinstance(value, np.ndarray):
        return value.astype(object, copy=False) if value.dtype.kind in "OU" else None
    if not isinstance(value, list | tuple):
        return None
    shape: tuple[int, ...] = like.shape if isinstance(like, np.ndarray) else ()
    is_table = len(shape) == 2 and min(shape) > 1 and len(value) == shape[0]
    if is_table and all(isinstance(row, list | tuple) and len(row) == shape[1] for row in value):
        return np.fromiter((item for row in value for item in row), object).reshape(shape)
    return np.fromiter(value, object, len(value))


def as_characters(value: Value) -> Array | None:
    """A char array of UTF-8 bytes. A list of strings is padded, as Octave pads a char matrix."""
    if isinstance(value, np.ndarray) and value.dtype == "S1":
        return np.atleast_2d(value)
    if isinstance(value, np.ndarray) and value.dtype.kind == "U" and value.ndim < 2:
        value = value.tolist()
    rows = value if isinstance(value, list) and value else [value]
    if not all(isinstance(row, str | bytes) for row in rows):
        return None
    data = [row.encode("utf-8", "surrogateescape") if isinstance(row, str) else row for row in rows]
    width = max(map(len, data))
    return np.frombuffer(b"".join(row.ljust(width) for row in data), "S1").reshape(len(data), width)


def decode_lines(characters: Array) -> list[str]:
    return [row.tobytes().decode("utf-8", "surrogateescape") for row in characters]


def as_numbers(value: Value) -> Array | None:
    if isinstance(value, np.ndarray):
        return np.asarray(value) if value.dtype.kind in "biufc" else None
    if not (isinstance(value, Number | list | tuple | range) or hasattr(value, "__array__")):
        return None
    try:
        array = np.asarray(value)
        if array.dtype.kind == "O" and all(isinstance(item, Number) for item in array.flat):
            array = array.astype(float)  # such as a factorial too large for int64
    except ValueError, OverflowError:
        return None
    return array if array.dtype.kind in "biufc" else None


def get_class_name(array: Array) -> str:
    """NumPy's default integer is what Python code returns for a whole double."""
    if array.dtype == np.int64 and not array.dtype.metadata:
        return "double"
    names = {"d": "double", "D": "double", "f": "single", "F": "single", "e": "half"}
    return names.get(array.dtype.char, array.dtype.name)


def to_octave_shape(shape: tuple[int, ...]) -> tuple[int, ...]:
    """As Octave has it: two dimensions or more, and no trailing ones beyond those."""
    shape += (1,) * (2 - len(shape))
    while len(shape) > 2 and shape[-1] == 1:
        shape = shape[:-1]
    return shape


def fit_shape(array: Array, shape: tuple[int, ...]) -> Array | None:
    """A 1-D array or a scalar fits a row or a column; anything else must have the very shape."""
    expected = to_octave_shape(shape)
    if array.ndim < 2 or len(shape) < 2:
        vectors = all(
            len(candidate) == 2 and min(candidate) <= 1
            for candidate in (expected, to_octave_shape(array.shape))
        )
        fits = vectors and array.size == expected[0] * expected[1]
    else:
        fits = to_octave_shape(array.shape) == expected
    return array.reshape(shape or expected) if fits else None
