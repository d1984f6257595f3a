"""Sets of arguments by class and shape, for the checks at the start of a builtin.

A set is a bit mask, so `INTEGER & EMPTY` has the empty arrays of any integer class.
"""

import numpy as np

from octport.runtime.errors import NotSupported, OctaveError
from octport.runtime.values import Value, class_of, shape_of

_SHAPE_COUNT = 5
FLOAT64, FLOAT32, INTEGER, LOGICAL, TEXT = (0b11111 << _SHAPE_COUNT * index for index in range(5))
_ALL = FLOAT64 | FLOAT32 | INTEGER | LOGICAL | TEXT
# `NULL` is 0x0, and `OTHER_EMPTY` any other shape without elements.
NULL, OTHER_EMPTY, SCALAR, VECTOR, MATRIX = (_ALL // 0b11111 << index for index in range(5))
EMPTY = NULL | OTHER_EMPTY
NON_NUMERIC = LOGICAL | TEXT
NON_FLOAT = NON_NUMERIC | INTEGER

_CLASS_BY_CODE = dict.fromkeys(np.typecodes["AllInteger"], INTEGER)
_CLASS_BY_CODE |= {"d": FLOAT64, "D": FLOAT64, "f": FLOAT32, "F": FLOAT32, "?": LOGICAL, "S": TEXT}
_KIND_BY_TYPE = dict.fromkeys([float, int, complex, np.float64], FLOAT64 & SCALAR)
_KIND_BY_TYPE |= {bool: LOGICAL & SCALAR, type(None): 0}


def _get_kind(value: Value) -> int:
    """The bit of `value`; 0 for an omitted argument, a container or a function handle."""
    if (kind := _KIND_BY_TYPE.get(type(value))) is not None:
        return kind
    if isinstance(value, np.ndarray | np.generic):
        classes = _CLASS_BY_CODE.get(value.dtype.char, 0)
        if classes == INTEGER and class_of(value) == "double":
            classes = FLOAT64
    elif isinstance(value, str):
        classes = TEXT
    else:
        return 0
    shape = shape_of(value)
    if 0 in shape:
        return classes & (NULL if shape == (0, 0) else OTHER_EMPTY)
    if shape == (1, 1):
        return classes & SCALAR
    return classes & (VECTOR if len(shape) == 2 and 1 in shape else MATRIX)


def _describe_argument(value: Value) -> str:
    return f"a {'x'.join(map(str, shape_of(value)))} {class_of(value)} argument"


def reject_arguments(function_name: str, kinds: int, *values: Value) -> None:
    """Raise as Octave does if one of `values` is in `kinds`."""
    for value in values:
        if _get_kind(value) & kinds:
            raise OctaveError(f"{function_name}: {_describe_argument(value)} is invalid")


def reject_broadcasting(function_name: str, left: Value, right: Value) -> None:
    """Raise unless the arguments have one shape or one of them is a scalar."""
    if len({shape_of(left), shape_of(right)} - {(1, 1)}) > 1:
        raise OctaveError(f"{function_name}: arguments must be of common size or scalars")


def decline_arguments(function_name: str, kinds: int, *values: Value) -> None:
    """Raise `NotSupported` if one of `values` is in `kinds`, where Octave's result is irregular."""
    for value in values:
        if (kind := _get_kind(value)) & kinds:
            hint = "test for it with isempty" if kind & EMPTY else "convert it with double"
            raise NotSupported(
                f"{function_name} with {_describe_argument(value)}",
                "" if kind & FLOAT64 & ~EMPTY else hint,
            )
