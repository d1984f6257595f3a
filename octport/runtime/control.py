"""What `if`, `while`, `for`, `switch`, `||` and `&&` make of values."""

import itertools
import math
from collections.abc import Iterable, Iterator

import numpy as np
from numpy import ndarray

from octport.runtime import ranges
from octport.runtime.errors import OctaveError
from octport.runtime.operators import BOOL, FLAGS, NUMERIC_CLASSES, REALS, compare, truth
from octport.runtime.values import DOUBLE, Value, class_of, from_array, shape_of, to_array

_CHUNK = 4096


def is_true(value: Value) -> bool:
    """Whether `if value` runs: it is not empty, and no entry is zero."""
    kind = type(value)
    if kind in FLAGS or (kind in REALS and value == value):
        return bool(value)
    if kind is ndarray and value.dtype is BOOL:
        return 0 < value.size == int(np.count_nonzero(value))
    class_name = class_of(value)
    if class_name == "cell":
        raise OctaveError("invalid conversion from cell array to logical value")
    return class_name in NUMERIC_CLASSES and is_true(truth(to_array(value)))


def as_bool(value: Value) -> bool:
    """An operand of `||` or `&&`."""
    return bool(value) if type(value) in FLAGS else is_true(value)


def each_column(value: Value) -> Iterable[Value]:
    """What `for x = value` gives `x` in turn, whatever the loop then writes to `value`."""
    if class_of(value) not in (*NUMERIC_CLASSES, "cell", "struct"):
        raise OctaveError("invalid type in for loop expression")
    array = to_array(value)
    if array.size == 0:
        return ()
    columns = array.reshape((len(array), -1), order="F").copy(order="F")
    if len(columns) == 1 and columns.dtype is DOUBLE:
        return columns[0]
    return (from_array(columns[:, k : k + 1]) for k in range(columns.shape[1]))


def steps(start: Value, *rest: Value) -> Iterable[Value]:
    """The values of `for x = start:stop` or `start:step:stop`, made as they are needed."""
    step, stop = rest if len(rest) == 2 else (1, *rest)
    if not (type(start) in REALS and type(step) in REALS and type(stop) in REALS):
        operands = (start, step, stop)
        if any(class_of(x) != "double" or shape_of(x) != (1, 1) for x in operands):
            return each_column(ranges.build(start, step, stop))
        start, step, stop = (to_array(x).real.item() for x in operands)
    start, step, stop = float(start), float(step), float(stop)
    length = ranges.count(start, step, stop)
    if length > _CHUNK:
        return itertools.chain.from_iterable(_chunks(start, step, stop, length))
    if length > 1:
        return ranges.values(start, step, stop, int(length))
    return () if length == 0 else (np.float64(start if length == 1 else math.nan),)


def _chunks(start: float, step: float, stop: float, length: float) -> Iterator[Iterable[Value]]:
    done = 0
    while done < length - 1:
        upto = min(done + _CHUNK, length - 1)
        yield start + np.arange(done, upto, dtype=DOUBLE) * step
        done = int(upto)
    yield [np.float64(ranges.last_value(start, step, stop, length))]


def matches(subject: Value, label: Value) -> bool:
    """Whether `switch subject` takes `case label`."""
    if type(subject) is str is type(label) or (type(subject) in REALS and type(label) in REALS):
        return bool(subject == label)
    if class_of(label) == "cell":
        return any(matches(subject, option) for option in to_array(label).ravel("F"))
    shape = shape_of(subject)
    if shape != shape_of(label):
        return False
    return 0 in shape or is_true(compare(np.equal, subject, label, "=="))
