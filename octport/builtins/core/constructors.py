"""Arrays of one value, constants, and evenly spaced points."""

import math
import sys
from typing import Any

import numpy as np

from octport.builtins.effects import ALLOCATES, PURE
from octport.builtins.patterns import Pattern
from octport.builtins.registry import builtin
from octport.builtins.rules.base import Use, dynamic
from octport.builtins.rules.constructors import (
    class_limit,
    constant,
    filled,
    machine_epsilon,
    mesh,
    spaced,
)
from octport.runtime import dimensions
from octport.runtime.argument_kinds import (
    EMPTY,
    NON_NUMERIC,
    TEXT,
    decline_arguments,
    reject_arguments,
)
from octport.runtime.complex_numbers import from_parts
from octport.runtime.errors import OctaveError
from octport.runtime.growth import blank
from octport.runtime.storage import keep_form
from octport.runtime.values import (
    DTYPES,
    INTEGER_CLASSES,
    NA_BITS,
    Array,
    Value,
    cast,
    class_of,
    from_array,
    to_array,
    to_float,
    to_numeric,
)
from octport.types import value_type as t

_FLOATS = ("double", "single")
_NUMBERS = (*_FLOATS, *INTEGER_CLASSES, "logical")


def _shape_and_class(
    args: tuple[Value, ...], who: str, allowed: tuple[str, ...]
) -> tuple[dimensions.Shape, str]:
    """The sizes, and the class that ends the arguments, by name or as `"like", x`."""
    class_name = allowed[0]
    if len(args) > 1 and isinstance(args[-2], str) and args[-2] == "like":
        args, class_name = args[:-2], class_of(args[-1])
    elif args and isinstance(args[-1], str):
        args, class_name = args[:-1], args[-1]
        if class_name not in DTYPES:
            raise OctaveError("invalid data type specified")
    if class_name not in allowed:
        raise OctaveError(f"{who}: invalid class name")
    return dimensions.parse(args, who), class_name


def _filled(value: Any, args: tuple[Value, ...], who: str, allowed: tuple[str, ...]) -> Value:
    shape, class_name = _shape_and_class(args, who, allowed)
    array = np.empty(shape, DTYPES[class_name])
    array.fill(value(class_name) if callable(value) else value)
    return from_array(array)


def _constant(value: float, args: tuple[Value, ...], who: str) -> Value:
    return _filled(value, args, who, _FLOATS) if args else np.float64(value)


@builtin(type_rule=constant(0), effects=ALLOCATES)
def zeros(*args: Value) -> Value:
    """An array of zeros."""
    shape, class_name = _shape_and_class(args, "zeros", _NUMBERS)
    return from_array(np.zeros(shape, DTYPES[class_name]))


@builtin(type_rule=constant(1), effects=ALLOCATES)
def ones(*args: Value) -> Value:
    """An array of ones."""
    return _filled(1, args, "ones", _NUMBERS)


@builtin(type_rule=filled(t.make_integers(0, 1), is_compact=True), effects=ALLOCATES)
def eye(*args: Value) -> Value:
    """An identity matrix."""
    shape, class_name = _shape_and_class(args, "eye", _NUMBERS)
    if len(shape) > 2:
        raise OctaveError("eye (A): use eye (size (A)) instead")
    identity = from_array(np.eye(shape[0], shape[1], dtype=DTYPES[class_name]))
    return keep_form(identity, "diagonal" if class_name in _FLOATS else None)


@builtin(type_rule=filled(t.make_cells(t.EMPTY)), effects=ALLOCATES)
def cell(*args: Value) -> Array:
    """A cell array of empty matrices."""
    return blank(dimensions.parse(args or (0,), "cell"), np.dtype(object))


@builtin(type_rule=filled(t.LOGICALS._replace(low=1)), effects=ALLOCATES)
def true(*args: Value) -> Value:
    """Logical 1, or an array of it."""
    return _filled(True, args, "true", ("logical",)) if args else np.True_


@builtin(type_rule=filled(t.LOGICALS._replace(high=0)), effects=ALLOCATES)
def false(*args: Value) -> Value:
    """Logical 0, or an array of it."""
    return _filled(False, args, "false", ("logical",)) if args else np.False_


@builtin(type_rule=constant(math.pi), effects=ALLOCATES)
def pi(*args: Value) -> Value:
    """The ratio of a circle's circumference to its diameter."""
    return _constant(math.pi, args, "pi")


@builtin(type_rule=constant(math.e), effects=ALLOCATES)
def e(*args: Value) -> Value:
    """The base of natural logarithms."""
    return _constant(math.e, args, "e")


@builtin("inf", type_rule=constant(math.inf), effects=ALLOCATES)
def Inf(*args: Value) -> Value:
    """Infinity."""
    return _constant(math.inf, args, "Inf")


@builtin("nan", type_rule=constant(math.nan), effects=ALLOCATES)
def NaN(*args: Value) -> Value:
    """Not a number."""
    return _constant(math.nan, args, "NaN")


@builtin(type_rule=constant(math.nan), effects=ALLOCATES)
def NA(*args: Value) -> Value:
    """The NaN that marks a missing value."""
    shape, class_name = _shape_and_class(args, "NA", _FLOATS)
    return from_array(np.full(shape, NA_BITS[class_name]).view(DTYPES[class_name]))


@builtin(
    "j",
    "I",
    "J",
    type_rule=filled(t.COMPLEX_NUMBER)._replace(use=Use.COMPLEX_NUMBERS),
    effects=ALLOCATES,
)
def i(*args: Value) -> Value:
    """The imaginary unit."""
    return _constant(1, args, "i") * 1j


@builtin(type_rule=machine_epsilon, effects=ALLOCATES)
def eps(*args: Value) -> Value:
    """The gap between 1, or each entry of `x`, and the next floating-point number."""
    if not args:
        return np.float64(2.0**-52)
    if len(args) > 1 or isinstance(args[0], str):
        return _filled(lambda name: np.finfo(DTYPES[name]).eps, args, "eps", _FLOATS)
    if class_of(args[0]) not in _FLOATS:
        raise OctaveError("eps: X must be of a floating point type")
    sizes = abs(to_array(args[0]).real)
    # Above the largest number lies only Inf, so measure the gap below it.
    below_largest = np.nextafter(np.finfo(sizes.dtype).max, 0, dtype=sizes.dtype)
    gaps = np.spacing(np.minimum(sizes, below_largest))
    return from_array(np.where(np.isfinite(sizes), gaps, np.nan))


@builtin(type_rule=constant(sys.float_info.min), effects=ALLOCATES)
def realmin(*args: Value) -> Value:
    """The smallest normal floating-point number."""
    return _filled(lambda name: np.finfo(DTYPES[name]).tiny, args, "realmin", _FLOATS)


@builtin(type_rule=constant(sys.float_info.max), effects=ALLOCATES)
def realmax(*args: Value) -> Value:
    """The largest floating-point number."""
    return _filled(lambda name: np.finfo(DTYPES[name]).max, args, "realmax", _FLOATS)


def _named_dtype(kind: Value, who: str, allowed: tuple[str, ...]) -> np.dtype[Any]:
    class_name = kind if isinstance(kind, str) else class_of(kind)
    if class_name not in allowed:
        raise OctaveError(f"{who}: not defined for '{class_name}' objects")
    return DTYPES[class_name]


@builtin(type_rule=class_limit("int32"), effects=ALLOCATES)
def intmax(kind: Value = "int32") -> Value:
    """The largest value of an integer class."""
    dtype = _named_dtype(kind, "intmax", INTEGER_CLASSES)
    return from_array(np.full((1, 1), np.iinfo(dtype).max, dtype))


@builtin(type_rule=class_limit("int32"), effects=ALLOCATES)
def intmin(kind: Value = "int32") -> Value:
    """The smallest value of an integer class."""
    dtype = _named_dtype(kind, "intmin", INTEGER_CLASSES)
    return from_array(np.full((1, 1), np.iinfo(dtype).min, dtype))


@builtin(type_rule=class_limit("double"), effects=ALLOCATES)
def flintmax(kind: Value = "double") -> Value:
    """The number up to which floating point holds every integer."""
    dtype = _named_dtype(kind, "flintmax", _FLOATS)
    return dtype.type(2 ** (np.finfo(dtype).nmant + 1))


@builtin(
    type_rule=spaced(100),
    effects=ALLOCATES,
    numpy=[
        Pattern("a: scalar, b: scalar", "np.linspace({a}, {b}, 100)", "row"),
        Pattern(
            "a: scalar, b: scalar, n: int",
            "np.linspace({b}, {a}, {n})[::-1]",
            "row",
            "n == 1",
            example="2, 5, 1",
        ),
        Pattern("a: scalar, b: scalar, n: int", "np.linspace({a}, {b}, {n})", "row"),
        Pattern("a: column, b: column, n: int", "np.linspace({a}, {b}, {n}, axis=1)", "matrix"),
    ],
)
def linspace(start: Value, stop: Value, count: Value = 100) -> Value:
    """A row of evenly spaced points, both ends included."""
    reject_arguments("linspace", TEXT, start, stop)
    decline_arguments("linspace", NON_NUMERIC, count)
    if to_numeric(count).size > 1:
        raise OctaveError("linspace: N must be a scalar")
    wanted = to_float(count, "linspace") if to_numeric(count).size else 1
    if wanted != wanted:
        raise OctaveError("linspace: N must not be NaN")
    class_name = "single" if "single" in (class_of(start), class_of(stop)) else "double"
    ends = [cast(to_numeric(value), class_name) for value in (start, stop)]
    if any(end.ndim > 2 or 1 not in end.shape for end in ends):
        raise OctaveError("linspace: START, END must be scalars or vectors")
    first, last = (end.reshape(-1, 1) for end in ends)
    if first.size != last.size and 1 not in (first.size, last.size):
        raise OctaveError("linspace: vectors must be of equal length")
    n = dimensions.checked((1, int(min(max(wanted, 0), 2**62))))[1]
    with np.errstate(all="ignore"):
        points = _evenly_spaced(first.real, last.real, n)
        if "c" in (first.dtype.kind, last.dtype.kind):
            points = from_parts(points, _evenly_spaced(first.imag, last.imag, n))
            if len(points) == 1 and n > 2 and n % 2:
                points.real[:, n // 2] = (first.real + last.real)[0] / 2
    return from_array(points)


def _evenly_spaced(first: Array, last: Array, n: int) -> Array:
    step = np.where(first == last, 0, (last - first) / max(n - 1, 1))
    offsets = np.arange(n, dtype=first.dtype) * step
    points = first + offsets
    if len(points) == 1 and n > 2:
        # A single row is filled from both ends, which keeps it symmetric.
        points[:, n // 2 :] = last - offsets[:, (n - 1) // 2 :: -1]
        if n % 2:
            points[:, n // 2] = 0 if first == -last else (first + last)[0] / 2
    points[:, :1], points[:, -1:] = first, last
    return points


@builtin(
    type_rule=spaced(50),
    effects=ALLOCATES,
    numpy=[
        Pattern(
            "a: scalar, 3.141592653589793, n: int", "np.geomspace(10.0**{a}, np.pi, {n})", "row"
        ),
        Pattern("a: scalar, 3.141592653589793", "np.geomspace(10.0**{a}, np.pi)", "row"),
        Pattern("a: scalar, b: scalar", "np.logspace({a}, {b})", "row"),
        Pattern("a: scalar, b: scalar, n: int", "np.logspace({a}, {b}, {n})", "row"),
    ],
)
def logspace(start: Value, stop: Value, count: Value = 50) -> Value:
    """A row of points from 10^a to 10^b, evenly spaced on a logarithmic scale."""
    reject_arguments("logspace", TEXT, start, stop)
    reject_arguments("logspace", EMPTY, count)
    if to_numeric(start).size != 1 or to_numeric(stop).size != 1:
        raise OctaveError("logspace: arguments A, B, and N must be scalars")
    if to_array(stop).item() == math.pi:
        stop = math.log10(math.pi)
    return from_array(10 ** to_array(linspace(start, stop, count)))


def _grids(vectors: tuple[Value, ...], who: str) -> list[Array]:
    arrays = [to_array(vector) for vector in vectors]
    if any(array.ndim > 2 or 1 not in array.shape for array in arrays):
        raise OctaveError(f"{who}: arguments must be vectors")
    return list(np.meshgrid(*(array.ravel() for array in arrays), indexing="ij"))


def _outputs(grids: list[Array], nargout: int, who: str) -> Value:
    if nargout > len(grids):
        raise OctaveError(f"{who}: function called with too many outputs")
    return tuple(map(from_array, grids[:nargout])) if nargout > 1 else from_array(grids[0])


@builtin(
    type_rule=mesh,
    effects=ALLOCATES,
    numpy=[
        Pattern("x: 1d float", "np.meshgrid({x}, {x})", "matrix, matrix"),
        Pattern("x: 1d float, y: 1d float", "np.meshgrid({x}, {y})", "matrix, matrix"),
        Pattern("x: 1d float", "np.meshgrid({x}, {x})[0]", "matrix"),
        Pattern(
            "x: 1d float, y: 1d float, z: 1d float", "np.meshgrid({x}, {y}, {z})", "nd, nd, nd"
        ),
    ],
)
def meshgrid(x: Value, y: Value = None, z: Value = None, *, nargout: int = 1) -> Value:
    """The coordinates of a grid, with x varying along rows and y down columns."""
    y = x if y is None else y
    vectors = (y, x) if nargout < 3 else (y, x, y if z is None else z)
    down, across, *deep = _grids(vectors, "meshgrid")
    return _outputs([across, down, *deep], nargout, "meshgrid")


@builtin(
    type_rule=dynamic,
    effects=PURE,
    numpy=[
        Pattern("x: 1d float", 'np.meshgrid({x}, {x}, indexing="ij")', "matrix, matrix"),
        Pattern(
            "x: 1d float, y: 1d float", 'np.meshgrid({x}, {y}, indexing="ij")', "matrix, matrix"
        ),
    ],
)
def ndgrid(first: Value, *others: Value, nargout: int = 1) -> Value:
    """The coordinates of a grid, with the kth vector varying along dimension k."""
    vectors = (first, *others) if others else (first,) * max(nargout, 1)
    return _outputs(_grids(vectors, "ndgrid"), nargout, "ndgrid")
