"""pandas objects and NumPy dtypes as Octave's classes. pandas itself is never imported."""

from numbers import Number
from typing import Any

import numpy as np

from octport.runtime.errors import AssumptionError
from octport.runtime.values import Array

_NUMBER_TYPES = (Number, np.bool_)


def is_pandas(value: Any) -> bool:
    """Whether `value` is a Series, DataFrame, Index or extension array, or acts like one."""
    return hasattr(type(value), "to_numpy")


def is_1d(value: Any) -> bool:
    if isinstance(value, np.ndarray):
        return value.ndim == 1
    return is_pandas(value) and len(value.shape) == 1


def to_ndarray(value: Any, subject: str, is_numeric: bool) -> Array:
    """An array or pandas object as a plain array of the same shape, which may share its memory.

    Missing values become NaN. Strings make a cell array, unless `is_numeric` demands numbers.
    `subject` names the argument in errors.
    """
    if type(value) is np.ndarray and value.dtype.kind in "biufc":
        return value
    if isinstance(value, np.ma.MaskedArray) and np.ma.is_masked(value):
        value = np.array(value.tolist(), dtype=object)  # None where it is masked
    elif not is_pandas(value) and value.dtype.kind in "OV" and not is_numeric:
        return np.asarray(value)  # a cell or struct array
    array = np.asarray(value)
    if array.dtype.kind in "mM":
        raise AssumptionError(f"{subject} has dtype {array.dtype}: convert it to numbers first")
    if array.dtype.kind not in "OUT":
        return array
    items = array.astype(object)
    if hasattr(value, "isna"):
        items[np.asarray(value.isna())] = None
    present = [item for item in items.flat if item is not None]
    if not is_numeric and 0 < len(present) == items.size and _are_instances(present, str):
        return items
    for item in present:
        if not isinstance(item, _NUMBER_TYPES):
            raise AssumptionError(
                f"{subject} must hold only numbers{'' if is_numeric else ' or only strings'}, "
                f"but holds {item!r} ({type(item).__name__})"
            )
    if present and _are_instances(present, bool | np.bool_):
        if len(present) == items.size:
            return items.astype(bool)
        if not is_numeric:
            raise AssumptionError(f"{subject} is logical and has missing values: fill them first")
    is_complex = any(isinstance(item, complex) for item in present)
    return np.where(np.equal(items, None), np.nan, items).astype(complex if is_complex else float)


def _are_instances(items: list[Any], expected_type: Any) -> bool:
    return all(isinstance(item, expected_type) for item in items)


def to_double(array: Array) -> Array:
    """Integers and floats of any width as doubles. Octave's marked int64 keeps its class."""
    if array.dtype.kind not in "iufc" or array.dtype.metadata:
        return array
    return array.astype(complex if array.dtype.kind == "c" else float, copy=False)
