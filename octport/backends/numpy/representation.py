"""How standalone code holds an Octave value.

| Kind | Scalar | Row or column | Matrix |
|---|---|---|---|
| NUMERIC | a Python or NumPy scalar | a 1-D array | a 2-D array |
| TEXT | | `str`, as a row | a list of `str` |
| CELL | | a list | a list of rows |
| STRUCT | `SimpleNamespace` | a list of those | |
"""

from collections.abc import Iterable
from enum import StrEnum, auto
from functools import reduce
from typing import NamedTuple

from octport.types import value_type as t
from octport.types.value_type import ValueType


class Kind(StrEnum):
    NUMERIC = auto()
    TEXT = auto()
    CELL = auto()
    STRUCT = auto()
    FUNCTION = auto()
    MAP = auto()  # a dict
    OPAQUE = auto()  # a Python object that only some forms accept; `dtype` says which
    MIXED = auto()  # several of the above, so it can only be passed on


class Shape(StrEnum):
    EMPTY = auto()  # `[]`, which takes the shape of whatever it is joined with
    SCALAR = auto()
    ROW = auto()
    COLUMN = auto()
    MATRIX = auto()
    ND = auto()  # three or more dimensions


# "int" is integer-valued doubles as `int` or `np.int64`. "float" allows an `int` at run time, as
# Python's annotation does. Octave's other classes have NumPy's names: "uint8", "float32".
_DOUBLE_DTYPES = ("bool", "int", "float", "complex")
_DTYPES = {t.LOGICAL: "bool", t.SINGLE: "float32"} | {
    bit: name for name, bit in t.CLASSES.items() if bit & t.INTEGER
}


class Representation(NamedTuple):
    kind: Kind
    shape: Shape = Shape.SCALAR
    dtype: str = ""

    @property
    def is_vector(self) -> bool:
        return self.shape in (Shape.ROW, Shape.COLUMN)

    @property
    def is_saturating(self) -> bool:
        """Whether it is one of Octave's integer classes."""
        return self.kind is Kind.NUMERIC and "int" in self.dtype and self.dtype != "int"

    def with_shape(self, shape: Shape) -> Representation:
        return self._replace(shape=shape)

    def with_dtype(self, dtype: str) -> Representation:
        return self._replace(dtype=dtype)


def make_numeric(shape: Shape, dtype: str = "float") -> Representation:
    return Representation(Kind.NUMERIC, shape, dtype)


BOOL, INT, FLOAT, COMPLEX = (make_numeric(Shape.SCALAR, dtype) for dtype in _DOUBLE_DTYPES)
ROW, COLUMN, MATRIX = map(make_numeric, (Shape.ROW, Shape.COLUMN, Shape.MATRIX))
EMPTY = make_numeric(Shape.EMPTY)
TEXT = Representation(Kind.TEXT, Shape.ROW)
LIST = Representation(Kind.CELL, Shape.ROW)
STRUCT, FUNCTION, MAP, MIXED = map(
    Representation, (Kind.STRUCT, Kind.FUNCTION, Kind.MAP, Kind.MIXED)
)


def make_function(output_count: int) -> Representation:
    """`FUNCTION` itself returns as many outputs as a call requests."""
    return FUNCTION.with_dtype(str(output_count))


def make_opaque(tag: str) -> Representation:
    """Such as "file" for what `fopen` returns, where Octave has a number."""
    return Representation(Kind.OPAQUE, Shape.SCALAR, tag)


def get_shape(value_type: ValueType) -> Shape:
    rows, columns = value_type.rows, value_type.columns
    if not value_type.is_2d:
        return Shape.ND
    if value_type.is_scalar:
        return Shape.SCALAR
    if rows.high == 0 == columns.high:
        return Shape.EMPTY
    if value_type.is_row or (rows.high == 1 and not value_type.is_column):
        return Shape.ROW
    return Shape.COLUMN if columns.high == 1 else Shape.MATRIX


def get_representation(value_type: ValueType) -> Representation:
    """The default for a type: doubles are "float", even if they are integer-valued."""
    shape, classes = get_shape(value_type), value_type.classes
    if classes == t.CHAR:
        return TEXT if value_type.rows.high <= 1 else Representation(Kind.TEXT, Shape.MATRIX)
    if classes == t.CELL:
        return LIST.with_shape(Shape.ROW if shape in (Shape.EMPTY, Shape.SCALAR) else shape)
    if classes == t.STRUCT:
        return STRUCT.with_shape(Shape.ROW if shape is Shape.EMPTY else shape)
    if classes in (t.HANDLE, t.OBJECT):
        return FUNCTION if classes == t.HANDLE else MAP
    if classes in _DTYPES:
        return make_numeric(shape, _DTYPES[classes])
    if classes and value_type.is_a(t.DOUBLE_OR_LOGICAL):
        return make_numeric(shape, "complex" if value_type.complexity == t.COMPLEX else "float")
    return MIXED


def join_shapes(first: Shape, second: Shape) -> Shape:
    if {first, second} == {Shape.ROW, Shape.COLUMN}:
        return Shape.MATRIX
    return max(first, second, key=list(Shape).index)


def join_dtypes(first: str, second: str) -> str | None:
    """None if no one dtype behaves as both do."""
    if first in _DOUBLE_DTYPES and second in _DOUBLE_DTYPES:
        return max(first, second, key=_DOUBLE_DTYPES.index)
    return first if first == second else None


def join(first: Representation, second: Representation) -> Representation:
    """The representation to which both can be converted."""
    if first.shape is Shape.EMPTY or second.shape is Shape.EMPTY:
        return second if first.shape is Shape.EMPTY else first
    if first.kind is Kind.FUNCTION is second.kind:
        return min(first, second, key=lambda function: function.dtype or "9")
    dtype = join_dtypes(first.dtype, second.dtype)
    if first.kind is not second.kind or dtype is None:
        return MIXED
    shape = join_shapes(first.shape, second.shape)
    if first.kind is not Kind.NUMERIC and first.is_vector and second.is_vector:
        shape = first.shape if first.shape is second.shape else Shape.ROW  # a list either way
    return Representation(first.kind, shape, dtype)


def join_all(representations: Iterable[Representation]) -> Representation:
    return reduce(join, representations, EMPTY)
