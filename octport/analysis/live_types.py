"""The type of a value that exists: the seed of inference at run time."""

from functools import lru_cache
from math import inf, ulp

import numpy as np

from octport.runtime.values import Object, Struct, Value, class_of, shape_of, to_array
from octport.types import value_type as t
from octport.types.lattice import MAX_DEPTH, join_all
from octport.types.value_type import ValueType


def get_exact_type(value: Value, depth: int = MAX_DEPTH) -> ValueType:
    """The narrowest type of `value`, which takes a pass over all its elements."""
    if value is None:
        return t.NO_VALUE
    if isinstance(value, float) and value:
        return _describe_nonzero(float(value))
    classes = t.OBJECT if isinstance(value, Object) else t.CLASSES.get(class_of(value), t.OBJECT)
    rows, columns, *others = shape_of(value)
    elements = t.make_elements(classes, t.COMPLEX)
    if classes & t.NUMERIC:
        elements = _describe_numbers(classes, to_array(value))
    elif classes == t.CELL and depth:
        elements = t.make_cells(join_all(get_exact_type(item, depth - 1) for item in value.flat))
    elif classes == t.STRUCT and depth:
        array = to_array(value if isinstance(value, Struct | np.ndarray) else Struct())
        names = array.dtype.names or ()
        fields = {
            name: join_all(get_exact_type(item, depth - 1) for item in array[name].flat)
            for name in names
        }
        elements = t.make_struct(fields, has_other_fields=isinstance(value, Exception))
    result = elements.with_shape(t.make_extent(rows), t.make_extent(columns), not others)
    return result._replace(text=str(value)) if isinstance(value, str) else result


@lru_cache(maxsize=1024)
def _describe_nonzero(number: float) -> ValueType:
    """The commonest value. A zero is not cached, since 0 and -0 are one key and two types."""
    return _describe_numbers(t.DOUBLE, np.array([number])).as_scalar()


def _describe_numbers(classes: int, array: np.ndarray) -> ValueType:
    if array.dtype.kind == "c":
        return t.make_elements(classes, t.COMPLEX)
    numbers = (array.view(np.uint8) if classes == t.CHAR else array).astype(float)
    is_nan = np.isnan(numbers)
    numbers = numbers[~is_nan]
    low, high = float(numbers.min(initial=inf)), float(numbers.max(initial=-inf))
    if low == 0 and np.signbit(numbers).any():
        low = -ulp(0)  # a lower bound of 0 excludes -0
    is_integer_valued = bool((numbers == np.floor(numbers)).all())
    return ValueType(classes, low, high, is_integer_valued, bool(is_nan.any()), t.REAL)
