"""Joining values: the class of the result, which empties are passed over, and the copying."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from octport.runtime.dimensions import Shape, folded, padded, trimmed
from octport.runtime.errors import OctaveError
from octport.runtime.operators import NUMERIC_CLASSES
from octport.runtime.storage import type_name
from octport.runtime.values import (
    CHAR,
    INTEGER_CLASSES,
    Array,
    Value,
    cast,
    cell_array,
    class_of,
    shape_of,
    to_array,
    to_numeric,
    unwrap_scalar,
)

Mismatch = Callable[[int, Shape, Shape], OctaveError]


def to_common_class(values: Sequence[Value]) -> list[Array]:
    """`values` as arrays of the class that joining them gives."""
    classes = [class_of(value) for value in values]
    if "cell" in classes:
        if classes[0] == "struct" and 0 not in shape_of(values[0]):
            raise _not_implemented(values[0], values[classes.index("cell")])
        return [_as_cell(value) for value in values]
    if not NUMERIC_CLASSES.issuperset(classes):
        return _as_structs(values)
    arrays = [to_array(value) for value in values]
    if len(set(classes)) <= 1:
        return arrays
    if "char" in classes:
        return [_as_char(array) for array in arrays]
    ranked = [name for name in classes if name in INTEGER_CLASSES]
    class_name = ranked[0] if ranked else "single" if "single" in classes else "double"
    return [cast(array, class_name) for array in arrays]


def _as_cell(value: Value) -> Array:
    if class_of(value) == "cell":
        return to_array(value)
    return np.empty((0, 0), object) if 0 in shape_of(value) else cell_array([unwrap_scalar(value)])


def _as_char(array: Array) -> Array:
    if array.dtype.kind == "S":
        return array
    if array.dtype.kind == "c":
        raise _not_implemented("", array)
    codes = np.nan_to_num(to_numeric(array), posinf=0, neginf=0)
    return codes.astype(np.int64).astype(np.uint8).view(CHAR)


def _as_structs(values: Sequence[Value]) -> list[Array]:
    structs = [to_array(value) for value in values if class_of(value) == "struct"]
    others = [value for value in values if class_of(value) != "struct"]
    if structs and others and all(array.shape == (0, 0) for array in structs):
        return to_common_class([np.empty((0, 0)) if class_of(v) == "struct" else v for v in values])
    if not structs or any(sum(shape_of(other)) > 1 for other in others):
        first = values[0]
        second = next((v for v in values if class_of(v) != class_of(first)), values[-1])
        raise _not_implemented(first, second)
    dtype = next((array.dtype for array in structs if array.dtype.names), structs[0].dtype)
    message = "cat: field names mismatch in concatenating structs"
    return [
        with_fields(to_array(value), dtype, message)
        if class_of(value) == "struct"
        else np.empty((0, 0), dtype)
        for value in values
    ]


def _not_implemented(first: Value, second: Value) -> OctaveError:
    return OctaveError(
        "concatenation operator not implemented for "
        f"'{type_name(first)}' by '{type_name(second)}' operations"
    )


def with_fields(structs: Array, dtype: np.dtype[Any], message: str) -> Array:
    """`structs` with its fields in the order of `dtype`, which must have the same ones."""
    if structs.dtype == dtype:
        return structs
    names = dtype.names or ()
    if set(structs.dtype.names or ()) != set(names) and (structs.size or structs.dtype.names):
        raise OctaveError(message)
    result = np.empty(structs.shape, dtype)
    for name in structs.dtype.names or ():
        result[name] = structs[name]
    return result


def join(arrays: Sequence[Array], axis: int, mismatch: Mismatch, lenient: bool = True) -> Array:
    """A fresh array of `arrays`, all of one class, end to end along `axis`.

    A 0x0 array that does not fit is passed over, and if `lenient`, so are 1x0 and 0x1.
    """
    shape = arrays[0].shape
    for array in arrays[1:]:
        joined = _joined_shape(shape, array.shape, axis, lenient)
        if joined is None:
            raise mismatch(axis, shape, array.shape)
        shape = joined
    parts = [padded(array, max(len(shape), axis + 1)) for array in arrays if array.size]
    if not parts:
        return np.empty(shape, arrays[0].dtype)
    result = np.concatenate(parts, axis)
    if arrays[0].dtype.metadata:
        result = result.view(arrays[0].dtype)
    return result if result.ndim == 2 else result.reshape(shape)


def _joined_shape(first: Shape, second: Shape, axis: int, lenient: bool) -> Shape | None:
    ndim = max(len(first), len(second), axis + 1)
    a, b = folded(first, ndim), folded(second, ndim)
    if a[:axis] == b[:axis] and a[axis + 1 :] == b[axis + 1 :]:
        return trimmed((*a[:axis], a[axis] + b[axis], *a[axis + 1 :]))
    if second == (0, 0):
        return first
    if first == (0, 0):
        return second
    if lenient and len(first) == len(second) == 2:
        if sum(second) == 1:
            return (0, 0) if sum(first) == 1 else first
        if sum(first) == 1:
            return second
    return None
