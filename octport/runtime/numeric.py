"""What the numerical builtins share: reading arguments, choosing a dimension, shaping results."""

from typing import Any

import numpy as np

from octport.runtime import dimensions
from octport.runtime.argument_kinds import TEXT, reject_arguments
from octport.runtime.errors import NotSupported, OctaveError
from octport.runtime.operators import ONE
from octport.runtime.values import (
    DOUBLE,
    Array,
    Value,
    class_of,
    form_of,
    from_array,
    to_array,
    to_numeric,
    with_form,
)

EPS = 2.0**-52
# Any dimension beyond an array's last acts alike, and NumPy allows only so many.
_MOST_DIMENSIONS = 30
# NumPy's reductions are slow where the contiguous axis is at most `_NARROW` long, unless the
# other axis has at most `_FEW_LINES` elements.
_NARROW, _FEW_LINES = 4, 256
_LOOP_LENGTH = 24  # up to this length a Python loop is faster than a call to NumPy
_subtract_all: Any = np.subtract.reduce


def is_plain(value: Value) -> bool:
    """Whether `value` is a 2-D real double array, which fast paths can use as it is."""
    return type(value) is np.ndarray and value.dtype is DOUBLE and value.ndim == 2


def to_floating(value: Value) -> Array:
    """A single or double array, real or complex."""
    array = to_numeric(value)
    return array if array.dtype.kind in "fc" else array.astype(DOUBLE)


def to_fractional(value: Value, who: str) -> Array:
    """As `to_floating`, where Octave would round each step to an integer class."""
    if (array := to_numeric(value)).dtype.kind in "iu":
        raise NotSupported(f"{who} of {class_of(array)} values", "convert them with double")
    return array


def to_real(value: Value, who: str) -> Array:
    """A real single or double array."""
    array = to_floating(value)
    if array.dtype.kind == "c":
        raise OctaveError(f"{who}: not defined for complex numbers")
    return array


def to_vector(value: Value, who: str, name: str = "argument") -> Array:
    """The floating-point elements of a row, a column or an empty matrix, in one dimension."""
    array = to_fractional(value, who)
    if array.size and not is_vector(array):
        raise OctaveError(f"{who}: {name} must be a vector")
    return array.ravel()


def to_square(value: Value, who: str) -> Array:
    array = to_floating(value)
    if not array.size:
        return array.reshape(0, 0)
    if array.ndim != 2 or array.shape[0] != array.shape[1]:
        raise OctaveError(f"{who}: A must be a square matrix")
    return array


def to_matrix(value: Value, who: str) -> Array:
    reject_arguments(who, TEXT, value)
    array = to_floating(value)
    if array.ndim != 2:
        raise OctaveError(f"{who}: A must be a 2-D matrix")
    return array


def same_precision(*arrays: Array) -> list[Array]:
    """Floating-point arrays, all single if one is: NumPy would make them all double."""
    if not any(array.dtype.char in "fF" for array in arrays):
        return list(arrays)
    return [array.astype("F" if array.dtype.kind == "c" else "f", copy=False) for array in arrays]


def like_precision(result: Any, model: Array) -> Array:
    """`result`, as single if `model` is."""
    return same_precision(np.asarray(result), model)[0]


def epsilon(array: Array) -> float:
    return float(np.finfo(array.dtype).eps)


def is_vector(array: Array) -> bool:
    return array.ndim == 2 and 1 in array.shape


def is_row(array: Array) -> bool:
    return array.ndim == 2 and array.shape[0] == 1


def is_omitted(value: Value) -> bool:
    """Whether an optional argument is absent, or is `[]` standing for its default."""
    return value is None or (not callable(value) and to_array(value).size == 0)


def is_whole(array: Array) -> bool:
    return array.dtype.kind != "c" and bool((array == np.floor(array)).all())


def is_diagonal(array: Array) -> bool:
    return array.ndim == 2 and np.count_nonzero(array) == np.count_nonzero(array.diagonal())


def is_stored_diagonal(value: Value) -> bool:
    """Whether Octave would hold `value` as a diagonal matrix, as it does what `eye` makes."""
    return form_of(value) == "diagonal" and is_diagonal(value)


def in_form(array: Array, form: str) -> Value:
    """A result that Octave holds as a "diagonal" or "permutation" matrix."""
    value = from_array(array)
    return with_form(value, form) if isinstance(value, np.ndarray) else value


def keep_diagonal(result: Value, source: Value) -> Value:
    return in_form(result, "diagonal") if is_stored_diagonal(source) else result


def flat(array: Array) -> Array:
    """The elements in Octave's order."""
    return array.ravel(order="F")


def as_row(elements: Any) -> Value:
    return from_array(np.asarray(elements).reshape(1, -1))


def first_axis_above_one(array: Array) -> int:
    """The first dimension above 1: some functions pass over empty dimensions too."""
    return next((axis for axis, length in enumerate(array.shape) if length > 1), 0)


def along(array: Array, dim: Value, who: str) -> tuple[Array, int]:
    """The array, with a further dimension if `dim` is beyond its last, and the axis for `dim`."""
    if dim is None:
        return array, dimensions.first_long_axis(array.shape)
    if isinstance(dim, str):
        raise OctaveError(f"{who}: DIM must be a valid dimension")
    axis = min(dimensions.to_axis(dim, who), max(array.ndim, _MOST_DIMENSIONS))
    return dimensions.padded(array, axis + 1), axis


def add_along(array: Array, axis: int) -> Array:
    """The sums along `axis`, which stays with length 1, added first to last as Octave does.

    NumPy adds in pairs, but it may not reorder a subtraction, and negation is exact.
    """
    if array.size > _FEW_LINES and array.ndim == 2:
        lines = array if axis else array.T
        if len(lines) <= _NARROW and lines.shape[1] > _FEW_LINES:
            return np.expand_dims(np.array([add_all(line) for line in lines]), axis)
        if lines.shape[1] <= _NARROW and len(lines) > _FEW_LINES:
            totals = lines[:, 0] + 0.0
            for terms in lines.T[1:]:
                totals += terms
            return np.expand_dims(totals, axis)
    return 0.0 - _subtract_all(array, axis, None, None, True, 0.0)


def add_all(array: Array) -> Any:
    """The sum of a vector, in the order of `add_along`."""
    if array.size > _LOOP_LENGTH or array.dtype is not DOUBLE:
        return 0.0 - _subtract_all(array.reshape(-1), 0, None, None, False, 0.0)
    total = 0.0
    for term in array.ravel().tolist():  # `sum` would compensate the rounding errors
        total += term
    return ONE * total


def squared_magnitude(array: Array) -> Array:
    return array.real**2 + array.imag**2 if array.dtype.kind == "c" else array * array


def outputs(nargout: int, *results: Any) -> Value:
    """The first `nargout` results as a builtin returns them. A 1-D array is a column."""
    if nargout > len(results):
        raise OctaveError("function called with too many outputs", "Octave:invalid-fun-call")
    values = tuple(_as_value(result) for result in results[: max(nargout, 1)])
    return values if nargout > 1 else values[0]


def _as_value(result: Any) -> Value:
    if type(result) in (int, float):
        return np.float64(result)
    return from_array(result) if isinstance(result, np.ndarray | np.generic) else result


def split_options(args: tuple[Value, ...], known: str, who: str) -> tuple[list[Value], set[str]]:
    """The arguments that are not strings, and the strings, each of which must be in `known`."""
    options = {arg.lower() for arg in args if isinstance(arg, str)}
    if unknown := options.difference(known.split()):
        raise OctaveError(f'{who}: unrecognized option "{min(unknown)}"')
    return [arg for arg in args if not isinstance(arg, str)], options


def invalid_call(who: str) -> OctaveError:
    return OctaveError(f"Invalid call to {who}", "Octave:invalid-fun-call")


def refuse_if(condition: Any, what: str) -> None:
    """Decline an odd input that Octave accepts, before NumPy or SciPy trips over it."""
    if condition:
        raise NotSupported(what)
