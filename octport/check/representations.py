"""Octave's values in the representations that migrated code has."""

from types import SimpleNamespace
from typing import Any

import numpy as np

from octport.backends.numpy.interface import ContainerLayout
from octport.backends.numpy.representation import Kind, Representation, Shape
from octport.check.forms import (
    as_characters,
    as_fields,
    as_items,
    as_numbers,
    decode_lines,
    get_value_kind,
    to_octave_shape,
)
from octport.runtime.values import Array, Object, Struct, Value, cell_array

_KINDS = {
    "numbers": Kind.NUMERIC,
    "text": Kind.TEXT,
    "cell array": Kind.CELL,
    "struct": Kind.STRUCT,
    "struct array": Kind.STRUCT,
    "function handle": Kind.FUNCTION,
}
_DOUBLE_DTYPES = ("bool", "int", "float", "complex")  # each holds the values of those before it


def get_value_representation(value: Value) -> Representation:
    """The representation of a value by its own class and shape."""
    kind = Kind.MAP if isinstance(value, Object) else _KINDS.get(get_value_kind(value), Kind.OPAQUE)
    shape = _get_shape(value.shape) if isinstance(value, np.ndarray) else Shape.SCALAR
    if kind is Kind.NUMERIC:
        array: Any = as_numbers(value)
        is_double = array.dtype in (np.float64, np.int64) and not array.dtype.metadata
        names = {"bool": "bool", "complex128": "complex"}
        dtype = "float" if is_double else names.get(array.dtype.name, array.dtype.name)
        return Representation(kind, shape, dtype)
    if kind is Kind.TEXT:
        is_row = isinstance(value, str) or len(value) <= 1
        return Representation(kind, Shape.ROW if is_row else Shape.MATRIX)
    is_list = shape is Shape.EMPTY or (kind is Kind.CELL and shape is Shape.SCALAR)
    return Representation(kind, Shape.ROW if is_list else shape)


def _get_shape(shape: tuple[int, ...]) -> Shape:
    match to_octave_shape(shape):
        case (0, 0):
            return Shape.EMPTY
        case (1, 1):
            return Shape.SCALAR
        case (1, _):
            return Shape.ROW
        case (_, 1):
            return Shape.COLUMN
        case (_, _):
            return Shape.MATRIX
    return Shape.ND


def can_represent(representation: Representation, value: Value) -> bool:
    """Whether `value` can be held as `representation`, as a column can as a 2-D array."""
    actual = get_value_representation(value)
    if representation.kind is Kind.MIXED:
        return True
    if actual.shape is Shape.EMPTY or representation.shape is Shape.EMPTY:
        return actual.shape is Shape.EMPTY
    if actual.kind is not representation.kind or actual.kind is Kind.OPAQUE:
        return False
    if actual.kind is Kind.NUMERIC and not _holds_dtype(representation.dtype, actual.dtype, value):
        return False
    if representation.is_vector:
        is_list = actual.kind is not Kind.NUMERIC and actual.is_vector
        return is_list or actual.shape in (Shape.SCALAR, representation.shape)
    order = list(Shape)
    return order.index(actual.shape) <= order.index(representation.shape)


def _holds_dtype(dtype: str, value_dtype: str, value: Value) -> bool:
    if dtype == "int" and value_dtype == "float":
        return bool(np.all((np.abs(value) < 2**53) & (value == np.round(value))))
    if dtype in _DOUBLE_DTYPES and value_dtype in _DOUBLE_DTYPES:
        return _DOUBLE_DTYPES.index(value_dtype) <= _DOUBLE_DTYPES.index(dtype)
    return dtype == value_dtype


def to_standalone(
    value: Value, layout: ContainerLayout, representation: Representation | None = None
) -> Any:
    """`value` as migrated code holds it: by default, in the representation of its own shape."""
    own = get_value_representation(value)
    if not (
        representation
        and representation.kind is not Kind.MIXED
        and can_represent(representation, value)
    ):
        representation = own
    kind, shape, dtype = representation
    if own.shape is Shape.EMPTY and (kind is not Kind.NUMERIC or shape is Shape.SCALAR):
        return "" if kind is Kind.TEXT else None if shape is Shape.SCALAR else []
    match kind:
        case Kind.NUMERIC:
            return _convert_numbers(np.atleast_2d(value).astype(dtype), shape, dtype)
        case Kind.TEXT:
            characters: Any = as_characters(value)
            lines = decode_lines(characters)
            return lines if shape is Shape.MATRIX else "".join(lines)
        case Kind.MAP:
            entries = (as_fields(value) or {}).items()
            return {
                key.item() if isinstance(key, np.generic) else key: to_standalone(item, layout)
                for key, item in entries
            }
        case Kind.STRUCT if own.shape is Shape.SCALAR:
            fields = (as_fields(value) or {}).items()
            record = SimpleNamespace(
                {key: _convert_field(key, item, layout) for key, item in fields}
            )
            return record if shape is Shape.SCALAR else [record]
        case Kind.STRUCT | Kind.CELL:
            items: Any = as_items(value, value)
            rows = [[_convert_item(item, layout) for item in row] for row in np.atleast_2d(items)]
            return rows if shape is Shape.MATRIX else [item for row in rows for item in row]
    return value


def from_standalone(value: Any, is_row: bool) -> Value:
    """A value of migrated code in the runtime's form, with 1-D arrays as rows or as columns."""
    if isinstance(value, SimpleNamespace):
        return Struct(**{key: from_standalone(item, is_row) for key, item in vars(value).items()})
    if isinstance(value, list):
        return cell_array(from_standalone(item, is_row) for item in value)
    if isinstance(value, np.ndarray) and value.ndim == 1:
        return value[None, :] if is_row else value[:, None]
    return value


def _convert_numbers(array: Array, shape: Shape, dtype: str) -> Any:
    if shape is Shape.SCALAR:
        return array.item() if dtype in _DOUBLE_DTYPES else array[0, 0]
    if shape is Shape.ND:
        return np.atleast_3d(array)
    return array if shape is Shape.MATRIX else array.ravel()


def _convert_field(name: str, value: Value, layout: ContainerLayout) -> Any:
    own = get_value_representation(value)
    if own.kind is Kind.NUMERIC and name in layout.matrix_fields | layout.vector_fields:
        own = own.with_shape(Shape.MATRIX if name in layout.matrix_fields else Shape.ROW)
    return to_standalone(value, layout, own)


def _convert_item(value: Value, layout: ContainerLayout) -> Any:
    own = get_value_representation(value)
    is_2d = layout.cells_hold_matrices and own.kind is Kind.NUMERIC and own.is_vector
    return to_standalone(value, layout, own.with_shape(Shape.MATRIX) if is_2d else own)
