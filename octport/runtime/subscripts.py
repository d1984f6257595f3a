"""From Octave's subscripts to NumPy's, with Octave's errors for those that are invalid."""

import operator
from typing import Any

import numpy as np
from numpy import float64, ndarray

from octport.runtime.dimensions import Shape, describe
from octport.runtime.errors import OctaveError
from octport.runtime.operators import BOOL, NUMERIC_CLASSES
from octport.runtime.storage import type_name
from octport.runtime.values import DOUBLE, Array, Value, class_of, form_of, to_array, to_numeric

_LARGEST = 2**63 - 1
_COUNTING = np.arange(1.0, 4097.0)
_COUNTING_BYTES = _COUNTING.tobytes()
_ONE = np.array(1, np.intp)
_truncate = float.__trunc__


class Subscript:
    """The places that one subscript picks, counted from 0.

    `key` is a slice or a flat array, `extent` the length that a dimension needs to hold them
    all, and `shape` that of the subscript, or None for a colon.
    """

    __slots__ = ("count", "extent", "key", "shape")

    def __init__(self, key: Any, count: int, extent: int, shape: Shape | None) -> None:
        self.key, self.count, self.extent, self.shape = key, count, extent, shape

    def places(self) -> Array:
        return np.arange(self.key.start, self.key.stop) if type(self.key) is slice else self.key


def whole(length: int) -> Subscript:
    """A colon over `length` places."""
    return Subscript(slice(0, length), length, length, None)


def offset(subscript: Value) -> int:
    """The 0-based place for a plain scalar subscript. Anything else gives a negative number."""
    kind = type(subscript)
    if kind is int:
        return subscript - 1
    if (kind is float64 or kind is float) and subscript.is_integer():
        return _truncate(subscript) - 1
    return -1


def run_of(subscript: Value, length: int) -> slice | None:
    """The slice for a row such as `3:8`, if it has several places and all are within `length`."""
    if type(subscript) is not ndarray or subscript.dtype is not DOUBLE or subscript.size < 2:
        return None
    first = offset(subscript.item(0))
    stop = first + subscript.size
    if first < 0 or stop > length or stop > 4096 or subscript.shape != (1, subscript.size):
        return None
    return (
        slice(first, stop) if _COUNTING_BYTES.startswith(subscript.tobytes(), 8 * first) else None
    )


def is_colon(subscript: Value) -> bool:
    return type(subscript) is str and subscript == ":"


def resolve(subscripts: tuple[Value, ...], lengths: Shape) -> list[Subscript]:
    """Each of `subscripts`, for dimensions of the given lengths."""
    count = len(subscripts)
    return [parse(subscripts[axis], axis, count, lengths[axis]) for axis in range(count)]


def parse(subscript: Value, axis: int = 0, count: int = 1, length: int = -1) -> Subscript:
    """Subscript number `axis`, from 0, of `count`. With a `length`, it may be a colon."""
    if type(subscript) is ndarray and subscript.ndim == 2:
        if subscript.dtype is DOUBLE:
            return _numbers(subscript, axis, count)
        if subscript.dtype is BOOL:
            return _mask(subscript)
    elif type(subscript) is str:
        if subscript == ":" and length >= 0:
            return whole(length)
    elif 0 <= (place := offset(subscript)) < _LARGEST:
        return Subscript(slice(place, place + 1), 1, place + 1, (1, 1))
    if class_of(subscript) not in NUMERIC_CLASSES:
        raise _invalid(f"<{type_name(subscript)}>", axis, count)
    array = to_array(subscript)
    if array.dtype.kind == "c":
        raise _complex(array, axis, count)
    return _mask(array) if array.dtype.kind == "b" else _numbers(to_numeric(array), axis, count)


def _numbers(array: Array, axis: int, count: int) -> Subscript:
    size = array.size
    if size == 0:
        return Subscript(slice(0, 0), 0, 0, array.shape)
    if type(form_of(array)) is tuple and 0 <= (first := offset(array.item(0))) < 2**52:
        stop = first + size
        counting = _COUNTING[first:stop] if stop <= 4096 else np.arange(first + 1.0, stop + 1.0)
        if array.tobytes() == counting.tobytes():
            return Subscript(slice(first, stop), size, stop, array.shape)
    flat = array.ravel("F")
    # argmin and argmax cost a fraction of min and max on short arrays, and both find a NaN.
    highest = flat.item(flat.argmax())
    if flat.item(flat.argmin()) >= 1 and highest < _LARGEST:
        places = flat.astype(np.intp)
        if places.astype(flat.dtype).tobytes() == flat.tobytes():
            places -= _ONE
            return Subscript(places, size, int(highest), array.shape)
    wrong = next(n for n in flat.tolist() if not 1 <= n < _LARGEST or n % 1)
    raise _invalid(_number_text(wrong), axis, count)


def element(array: Array, subscripts: tuple[Value, ...] | list[Value]) -> tuple[int, ...] | None:
    """NumPy's key, if plain scalars name one existing element of an N-D array; otherwise None."""
    if len(subscripts) != array.ndim:
        return None
    key = tuple(map(offset, subscripts))
    return key if min(key) >= 0 and all(map(operator.lt, key, array.shape, strict=False)) else None


def _mask(mask: Array) -> Subscript:
    places = mask.ravel("F").nonzero()[0]
    count = len(places)
    if mask.size == 1:
        shape: Shape = (count, count)
    else:
        shape = along(mask.shape, count) or (count, 1)
    return Subscript(places, count, places.item(-1) + 1 if count else 0, shape)


def along(shape: Shape, count: int) -> Shape | None:
    """The shape of `count` entries that lie as the vector `shape` does; None if not a vector."""
    if len(shape) == 2:
        rows, columns = shape
        return None if (rows == 1) == (columns == 1) else (1, count) if rows == 1 else (count, 1)
    if shape.count(1) != len(shape) - 1:
        return None
    return tuple([1 if length == 1 else count for length in shape])


def grid(subscripts: list[Subscript]) -> tuple[Any, ...]:
    """The NumPy key for every combination of the subscripts' places."""
    if len(subscripts) == 2:
        rows, columns = subscripts[0].key, subscripts[1].key
        return (rows if type(rows) is slice or type(columns) is slice else rows[:, None], columns)
    keys = [subscript.key for subscript in subscripts]
    if sum([type(key) is not slice for key in keys]) > 1:
        return np.ix_(*[subscript.places() for subscript in subscripts])
    return tuple(keys)


def _number_text(number: float) -> str:
    text = f"{number:g}"
    if number % 1 > 0 and "." not in text:
        return f"{text}{number - round(number):+g}"
    return text if number % 1 != 0 else str(int(number))


def _position(text: str, axis: int, count: int) -> str:
    return f"index ({','.join(text if place == axis else '_' for place in range(count))})"


def _invalid(text: str, axis: int, count: int) -> OctaveError:
    return OctaveError(
        f"{_position(text, axis, count)}: "
        "subscripts must be either integers 1 to (2^63)-1 or logicals",
        "Octave:invalid-index",
    )


def _complex(array: Array, axis: int, count: int) -> OctaveError:
    number = array.item(0)
    text = f"{number.real:g}{number.imag:+g}i" if array.size == 1 else "<complex matrix>"
    hint = " (forgot to initialize i or j?)" if array.size == 1 else ""
    return OctaveError(
        f"{_position(text, axis, count)}: subscripts must be real{hint}", "Octave:invalid-index"
    )


def check_bounds(subscripts: list[Subscript], lengths: Shape, shape: Shape) -> None:
    for axis, subscript in enumerate(subscripts):
        if subscript.extent > lengths[axis]:
            raise OctaveError(
                f"{_position(str(subscript.extent), axis, len(lengths))}: "
                f"out of bound {lengths[axis]} (dimensions are {describe(shape)})",
                "Octave:index-out-of-bounds",
            )
