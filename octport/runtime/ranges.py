"""The count and the values of `base:step:limit`."""

import math
import sys

import numpy as np

from octport.runtime import dimensions, output
from octport.runtime.errors import OctaveError
from octport.runtime.operators import NUMERIC_CLASSES, REALS
from octport.runtime.values import (
    DTYPES,
    INTEGER_CLASSES,
    Array,
    Value,
    cast,
    class_of,
    from_array,
    to_numeric,
    with_form,
)

_EPS = sys.float_info.epsilon


def count(base: float, step: float, limit: float, eps: float = _EPS) -> float:
    """How many elements a range has: an int, infinity, or NaN for the range that is one NaN."""
    if base != base or step != step or limit != limit:
        return math.nan
    if step == 0 or (limit < base if step > 0 else limit > base):
        return 0
    strides = (limit - base) / step
    if not math.isfinite(strides):
        return strides
    if base + step > limit if step > 0 else base + step < limit:
        return 1  # a second element gets no tolerance
    whole = math.floor(strides)
    if whole == strides:
        return whole + 1
    # One more element counts if it misses the limit only by rounding.
    beyond = base + (whole + 1) * step
    reaches = abs(beyond - limit) < 3 * eps * max(abs(beyond), abs(limit))
    return whole + 1 + (reaches or whole + 1 - strides < 3 * eps * (whole + 2))


def last_value(base: float, step: float, limit: float, length: float) -> float:
    """The final element, which never passes the limit."""
    last = base + (length - 1) * step if length > 1 else base
    if base.is_integer() and step.is_integer():
        return last
    return min(last, limit) if step > 0 else max(last, limit)


def build(start: Value, step: Value, stop: Value) -> Value:
    """The value of `start:step:stop`."""
    if type(start) is type(step) is type(stop) is int and step == 1 and 0 <= start < stop < 2**24:
        return with_form(np.arange(start, stop + 1.0)[None], (float(start), 1.0, float(stop)))
    if type(start) in REALS and type(step) in REALS and type(stop) in REALS:
        return _doubles(float(start), float(step), float(stop))
    class_name = _class_of_range(start, step, stop)
    operands = [to_numeric(operand) for operand in (start, step, stop)]
    if any(operand.size == 0 for operand in operands):
        return from_array(np.empty((1, 0), DTYPES[class_name]))
    if any(operand.size > 1 for operand in operands):
        output.warn("colon arguments should be scalars", "Octave:colon-nonscalar-argument")
    if any(operand.dtype.kind == "c" for operand in operands):
        output.warn(
            "imaginary part of complex colon arguments is ignored", "Octave:colon-complex-argument"
        )
    base, stride, limit = (operand.real.item(0) for operand in operands)
    if class_name in INTEGER_CLASSES:
        return from_array(_integers(base, stride, limit, class_name))
    if class_name == "single":
        return _singles(*np.array([base, stride, limit], np.float32))
    row = _doubles(base, stride, limit)
    return row if class_name == "double" else from_array(cast(to_numeric(row), "char"))


def _class_of_range(start: Value, step: Value, stop: Value) -> str:
    classes = {class_of(start), class_of(step), class_of(stop)} - {"double"}
    if "logical" in classes or not classes <= NUMERIC_CLASSES:
        raise OctaveError("invalid types found in range expression")
    if len(classes) > 1:
        raise OctaveError("incompatible types found in range expression")
    return classes.pop() if classes else "double"


def _storable(length: float) -> int:
    if length == math.inf:
        raise OctaveError("range with infinite number of elements cannot be stored")
    return int(length) if length < 2**31 else dimensions.checked((1, int(length)))[1]


def _doubles(base: float, step: float, limit: float) -> Value:
    length = count(base, step, limit)
    if length == 1 or length != length:
        return np.float64(base if length == 1 else length)
    if length == 0:
        return np.empty((1, 0))
    return with_form(values(base, step, limit, _storable(length))[None], (base, step, limit))


def values(base: float, step: float, limit: float, length: int) -> Array:
    """The elements of a range of doubles, as a 1-D array."""
    if step == 1 and base.is_integer() and abs(base) < 2**52:
        return np.arange(base, base + length)
    row = np.arange(float(length))
    row *= step
    row += base
    row[0], row[-1] = base, last_value(base, step, limit, length)
    return row


def _singles(base: Value, step: Value, limit: Value) -> Value:
    with np.errstate(all="ignore"):
        length = count(base, step, limit, 2.0**-23)
    if length == 1 or length != length:
        return base if length == 1 else np.float32(length)
    row = base + np.arange(_storable(length), dtype=np.float32) * step
    row[-1:] = last_value(float(base), float(step), float(limit), length)
    return row[None]


def _integers(base: float, step: float, limit: float, class_name: str) -> Array:
    bounds = np.iinfo(DTYPES[class_name])
    for end, number in (("lower", base), ("upper", limit)):
        if not bounds.min <= number <= bounds.max or number % 1:
            raise OctaveError(
                f"colon operator {end} bound invalid "
                "(not an integer or out of range for given integer type)"
            )
    if step % 1 != 0:
        raise OctaveError("colon operator increment invalid (not an integer)")
    row = range(int(base), int(limit) + (1 if step > 0 else -1), int(step)) if step else ()
    return np.fromiter(row, DTYPES[class_name], len(row))[None]
