"""How Octave's values are held in Python, and the way into and out of array form.

| Octave                | Python                                                           |
|-----------------------|------------------------------------------------------------------|
| double                | `float`, `int`, `complex`, or a float64 or complex128 array      |
| single, int8 ... uint64 | NumPy scalar or array of that type (int64: see `INT64`)        |
| logical               | `bool`, `np.bool_` or a bool array                               |
| char                  | `str` for a row; otherwise an `S1` array of UTF-8 bytes          |
| cell                  | object array                                                     |
| struct                | `Struct` when 1x1; otherwise a structured array of object fields |
| function handle       | any callable                                                     |
| undefined             | `None`                                                           |

Arrays have two or more dimensions, in any memory order. A 1x1 array and a scalar are the same
value. A tuple is never a value: it holds several outputs.
"""

import math
import weakref
from collections.abc import Iterable
from typing import Any

import numpy as np

from octport.runtime import builtin_index
from octport.runtime.errors import NotSupported, OctaveError

Value = Any
Array = np.ndarray[Any, np.dtype[Any]]

DOUBLE = np.dtype(np.float64)
CHAR = np.dtype("S1")
# NumPy's default integer is what Python callers pass when they mean numbers, so it counts as
# double. Octave's int64 class is the same type with a mark, and stays an array even when 1x1.
INT64 = np.dtype(np.int64, metadata={"class": "int64"})

# NA, the missing value, is a NaN with a payload of its own.
NA_BITS: dict[str, Any] = {"double": np.uint64(0x7FF840F440000000), "single": np.uint32(0x7FC207A2)}
MISSING = float(NA_BITS["double"].view(DOUBLE))

INTEGER_CLASSES = ("int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64")
DTYPES: dict[str, np.dtype[Any]] = {
    **{name: np.dtype(name) for name in INTEGER_CLASSES},
    "int64": INT64,
    "double": DOUBLE,
    "single": np.dtype(np.float32),
    "logical": np.dtype(bool),
    "char": CHAR,
}


class Struct:
    """A 1x1 struct. Its fields are attributes, `s.rate`, or keys, `s["lambda"]`."""

    def __init__(self, /, **fields: Value) -> None:
        self.__dict__.update(fields)

    def __getitem__(self, name: str) -> Value:
        return self.__dict__[name]

    def __setitem__(self, name: str, value: Value) -> None:
        self.__dict__[name] = value

    def __contains__(self, name: str) -> bool:
        return name in self.__dict__

    def __repr__(self) -> str:
        return f"Struct({', '.join(f'{name}={value!r}' for name, value in vars(self).items())})"


class Object:
    """Base of handle classes such as `containers.Map`, which index themselves."""

    class_name = "object"

    def shape(self) -> tuple[int, ...]:
        return (1, 1)

    def get_item(self, *subscripts: Value) -> Value:
        raise OctaveError(f"'()' undefined for arguments of type '{self.class_name}'")

    def set_item(self, subscripts: tuple[Value, ...], value: Value) -> None:
        raise OctaveError(f"invalid assignment to a '{self.class_name}' object")

    def get_field(self, name: str) -> Value:
        raise OctaveError(f"unknown property '{name}' of a '{self.class_name}' object")


class _EmptyRow(str):
    """The 1x0 string; a plain `""` is 0x0."""


EMPTY_ROW = _EmptyRow()


class DoubleQuoted(str):
    """Text from a double-quoted literal. Its backslashes are literal in a template."""


def inherit_quotes(result: Value, *sources: Value) -> Value:
    """`result`, marked as double-quoted if it is text and all of `sources` are so marked."""
    is_string = type(result) is str
    if not (is_string or (type(result) is np.ndarray and result.dtype.kind == "S")):
        return result
    for source in sources:
        if type(source) is not DoubleQuoted and form_of(source) != "quoted":
            return result
    return DoubleQuoted(result) if is_string else with_form(result.view(), "quoted")


def encode(text: str) -> bytes:
    """Octave's strings are bytes. One cut inside a character is held with surrogate escapes."""
    return text.encode("utf-8", "surrogateescape")


def decode(data: bytes) -> str:
    return data.decode("utf-8", "surrogateescape")


def to_array(value: Value) -> Array:
    """Any value with a shape, as an array of its own class. The result may be `value` itself.

    A list or a 1-D array from a Python caller becomes a column.
    """
    kind = type(value)
    if kind is np.ndarray:
        if value.dtype is DOUBLE and value.ndim == 2:
            return value
        array = value
    elif kind is float or kind is int or kind is np.float64:
        return np.array(value, DOUBLE, ndmin=2)
    elif isinstance(value, str):
        data = encode(value)
        rows = 1 if data or value is EMPTY_ROW else 0
        return np.frombuffer(bytearray(data), CHAR).reshape(rows, len(data))
    elif kind is Struct:
        array = np.empty((1, 1), struct_dtype(vars(value)))
        array[0, 0] = tuple(vars(value).values())
        return array
    elif isinstance(value, list | tuple) and any(isinstance(item, str) for item in value):
        return cell_array(value, (len(value), 1))
    elif isinstance(value, np.ndarray | np.generic | float | int | complex | list | tuple | range):
        array = np.asarray(value)
    elif isinstance(value, OctaveError):
        return to_array(error_struct(value))
    elif value is None:
        raise OctaveError("a value is undefined", "Octave:undefined-function")
    else:
        raise OctaveError(f"wrong type argument '{class_of(value)}'")
    if array.dtype == np.int64 and not array.dtype.metadata:
        array = array.astype(DOUBLE)
    elif array.dtype.kind == "c":
        array = narrow(array)
    if array.ndim < 2:
        return array.reshape((array.size, 1) if array.size else (0, 0))
    return array if array.ndim == 2 else trim(array)


def get_error_stack(error: OctaveError) -> Value:
    dbstack = builtin_index.get_attribute("dbstack")  # only a higher layer knows the .m lines
    return dbstack(nargout=1, locations=error.locations)


def error_struct(error: OctaveError) -> Struct:
    """The fields of a caught error. Without the port's `.m` file, `stack` has no fields."""
    try:
        stack = get_error_stack(error)
    except NotSupported:
        stack = Struct()
    return Struct(message=error.message, identifier=error.identifier, stack=stack)


def to_numeric(value: Value) -> Array:
    """An array to calculate with: logical and char become double; cells and structs are refused."""
    array = to_array(value)
    kind = array.dtype.kind
    if kind in "fciu":
        return array
    if kind == "b":
        return array.astype(DOUBLE)
    if kind == "S":
        return array.view(np.uint8).astype(DOUBLE)
    raise OctaveError(f"wrong type argument '{'cell array' if kind == 'O' else 'struct'}'")


def from_array(array: Any) -> Value:
    """The usual form of a result: a scalar or `Struct` when 1x1, and `str` for a char row."""
    kind = array.dtype.kind
    if kind == "c":
        array = narrow(array)
    if array.ndim != 2:
        if array.ndim == 0:
            return array[()]
        array = trim(array) if array.ndim > 2 else array.reshape(-1, 1)
    shape = array.shape
    if kind == "S":
        if len(shape) == 2 and shape[0] == 1:
            return decode(array.tobytes()) or EMPTY_ROW
        return "" if shape == (0, 0) else array
    if shape != (1, 1) or kind == "O" or array.dtype.metadata:
        return array
    if kind == "V":
        return Struct(**{name: array[name][0, 0] for name in array.dtype.names})
    return array[0, 0]


def unwrap_scalar(value: Value) -> Value:
    """A 1x1 array of numbers as a scalar, which is the form that cells and fields hold."""
    is_wrapped = type(value) is np.ndarray and value.shape == (1, 1) and value.dtype.kind in "fcb"
    return value[0, 0] if is_wrapped and not form_of(value) else value


def trim(array: Array) -> Array:
    """Drop trailing dimensions of length 1, as Octave does."""
    shape = array.shape
    while len(shape) > 2 and shape[-1] == 1:
        shape = shape[:-1]
    return array if len(shape) == array.ndim else array.reshape(shape)


def narrow(array: Any) -> Any:
    """A complex array without imaginary parts is real, unless `complex()` made it."""
    is_complex = (array.size and array.item(-1).imag) or array.imag.any()
    return array if is_complex or form_of(array) == "complex" else array.real


def shape_of(value: Value) -> tuple[int, ...]:
    kind = type(value)
    if kind is np.ndarray:
        return value.shape if value.ndim == 2 else to_array(value).shape
    if kind is str and value.isascii():
        return (1, len(value)) if value else (0, 0)
    if isinstance(value, float | int | complex | np.generic | Struct | OctaveError):
        return (1, 1)
    if isinstance(value, Object):
        return value.shape()
    return (1, 1) if callable(value) else to_array(value).shape


def class_of(value: Value) -> str:
    """What Octave's `class` says."""
    if isinstance(value, bool):
        return "logical"
    if isinstance(value, float | int | complex):
        return "double"
    if isinstance(value, str):
        return "char"
    if isinstance(value, np.ndarray | np.generic):
        return class_of_dtype(value.dtype)
    if isinstance(value, Struct):
        return "struct"
    if isinstance(value, Object | OctaveError):
        return value.class_name
    if callable(value):
        return "function_handle"
    if value is None or isinstance(value, list | tuple | range):
        return class_of_dtype(to_array(value).dtype)
    raise OctaveError(f"a Python {type(value).__name__} is not an Octave value")


_CLASS_BY_CODE = {"d": "double", "D": "double", "f": "single", "F": "single", "?": "logical"}
_CLASS_BY_CODE |= {"S": "char", "O": "cell", "V": "struct"}
_CLASS_BY_CODE |= {DTYPES[name].char: name for name in INTEGER_CLASSES if name != "int64"}


def class_of_dtype(dtype: np.dtype[Any]) -> str:
    if name := _CLASS_BY_CODE.get(dtype.char):
        return name
    if dtype == INT64:
        return "int64" if dtype.metadata else "double"
    return dtype.name


def cast(array: Array, class_name: str) -> Array:
    """Convert a numeric, logical or char array. Integers round half away from zero and saturate."""
    if class_of_dtype(array.dtype) == class_name:
        return array
    array, dtype = to_numeric(array), DTYPES[class_name]
    if dtype.kind == "f":
        if array.dtype.kind == "c":
            return array.astype(np.complex128 if class_name == "double" else np.complex64)
        return array.astype(dtype)
    if class_name == "logical":
        if np.isnan(array).any():
            raise OctaveError("invalid conversion from NaN to logical value")
        return array != 0
    if class_name == "char":
        return cast(array, "uint8").view(CHAR)
    if array.dtype.kind == "c":
        raise OctaveError(f"{class_name}: wrong type argument 'complex matrix'")
    limits = np.iinfo(dtype)
    if array.dtype.kind in "iu":
        own = np.iinfo(array.dtype)
        return array.clip(max(limits.min, own.min), min(limits.max, own.max)).astype(dtype)
    whole = round_half_away(np.nan_to_num(array.astype(DOUBLE)))
    # The largest 64-bit integers are not doubles, so clipping cannot reach them.
    too_large = whole >= limits.max
    result = np.where(too_large, 0, whole.clip(limits.min)).astype(dtype)
    result[too_large] = limits.max
    return result


def round_half_away(array: Any) -> Any:
    whole = np.trunc(array)
    with np.errstate(invalid="ignore"):
        return np.where(np.abs(array - whole) >= 0.5, whole + np.sign(array), whole)


def to_float(value: Value, who: str) -> float:
    """An argument of the function `who` that must be one real number."""
    if isinstance(value, float | int):
        return float(value)
    array = to_numeric(value)
    if array.size != 1 or array.dtype.kind == "c":
        raise OctaveError(f"{who}: argument must be a real scalar")
    return float(array.item())


def to_int(value: Value, who: str) -> int:
    """An argument of the function `who` that must be one whole number."""
    if type(value) is int:
        return value
    number = to_float(value, who)
    if not math.isfinite(number) or number != int(number):
        raise OctaveError(f"{who}: conversion of {number:g} to int value failed")
    return int(number)


def to_text(value: Value, who: str) -> str:
    """An argument of the function `who` that must be a string."""
    if isinstance(value, str):
        return value
    if class_of(value) != "char" or (len(value) > 1 and value.size):
        raise OctaveError(f"{who}: argument must be a string")
    return decode(value.tobytes())


def cell_array(items: Iterable[Value], shape: tuple[int, ...] | None = None) -> Array:
    """A cell array of `items`, filled by column; a row unless `shape` is given."""
    flat = np.fromiter(items, object)
    return flat.reshape(shape or (1, flat.size), order="F")


def struct_dtype(fields: Iterable[str]) -> np.dtype[Any]:
    return np.dtype([(name, object) for name in fields])


def copy(value: Value) -> Value:
    """A value that can be written to without changing `value`.

    One level is enough: what a cell or struct holds is replaced, never written to.
    """
    if isinstance(value, np.ndarray):
        duplicate = value.copy(order="K")
        return duplicate if (form := form_of(value)) is None else with_form(duplicate, form)
    return Struct(**vars(value)) if type(value) is Struct else value


def copy_each(outputs: Value) -> Value:
    """`copy` for the result of a call: one value, or a tuple or list of them."""
    return tuple(map(copy, outputs)) if isinstance(outputs, tuple | list) else copy(outputs)


_forms: dict[int, tuple[Any, Any]] = {}


def with_form(array: Array, form: Any) -> Array:
    """Remember that Octave stores this very array in a special way, which shows in its display.

    `form` is "diagonal", "permutation", "complex", "quoted" for a char array from double-quoted
    text, or `(base, step, limit)` for a range. A port may write to the array afterwards, so
    whoever reads a form checks that it still fits.
    """
    key, forms = id(array), _forms
    forms[key] = (form, weakref.ref(array, lambda _: forms.pop(key, None)))
    return array


def drop_form(array: Array) -> None:
    _forms.pop(id(array), None)


def form_of(array: Any) -> Any:
    entry = _forms.get(id(array))
    return entry and entry[0]
