"""Questions about a value's size and class."""

import math

import numpy as np
from numpy import ndarray

from octport.builtins.effects import ALLOCATES, PURE, Effect
from octport.builtins.patterns import Pattern
from octport.builtins.registry import builtin
from octport.builtins.rules.base import Use, dynamic, returns
from octport.builtins.rules.queries import (
    array_size,
    class_name_test,
    class_test,
    longest_dimension,
    measurement,
    shape_test,
)
from octport.runtime.argument_kinds import EMPTY, TEXT, decline_arguments, reject_arguments
from octport.runtime.calls import Inline
from octport.runtime.dimensions import folded
from octport.runtime.errors import NotSupported, OctaveError
from octport.runtime.operators import ANSWERS, NUMERIC_CLASSES, is_complex
from octport.runtime.storage import type_name
from octport.runtime.subscripts import is_colon, offset, parse
from octport.runtime.values import (
    DOUBLE,
    INTEGER_CLASSES,
    Object,
    Value,
    class_of,
    from_array,
    shape_of,
    to_array,
    to_float,
    to_int,
    to_numeric,
    to_text,
)
from octport.types import value_type as t

_FLOATS = ("double", "single")
_CATEGORIES = {"float": _FLOATS, "integer": INTEGER_CLASSES, "numeric": _FLOATS + INTEGER_CLASSES}


@builtin(type_rule=array_size, effects=ALLOCATES)
def size(value: Value, *dims: Value, nargout: int = 1) -> Value:
    """The length of each dimension, or of those asked for."""
    shape = value.shape if type(value) is ndarray and value.ndim == 2 else shape_of(value)
    if not dims:
        return folded(shape, nargout) if nargout > 1 else np.array([shape], DOUBLE)
    if len(dims) == 1 >= nargout and (axis := offset(dims[0])) >= 0:
        return shape[axis] if axis < len(shape) else 1
    wanted = [to_int(dim, "size") for arg in dims for dim in to_numeric(arg).ravel("F")]
    for dim in wanted:
        if dim < 1:
            raise OctaveError(f"size: requested dimension DIM (= {dim}) out of range")
    lengths = [shape[dim - 1] if dim <= len(shape) else 1 for dim in wanted]
    if nargout <= 1:
        return lengths[0] if len(lengths) == 1 else np.array([lengths], DOUBLE)
    if nargout != len(lengths):
        raise OctaveError("size: nargout > 1 but does not match number of requested dimensions")
    return tuple(lengths)


@builtin(
    type_rule=returns(t.BOOLEAN),
    effects=PURE,
    numpy=[Pattern("x: 2d stored, y: 2d stored", "{x}.shape == {y}.shape", "scalar bool")],
)
def size_equal(*values: Value) -> Value:
    """Whether all the arguments have the same size."""
    return ANSWERS[len(set(map(shape_of, values))) <= 1]


@builtin(type_rule=dynamic, effects=PURE)
def common_size(first: Value, second: Value, *others: Value, nargout: int = 1) -> Value:
    """0 and the arguments with scalars expanded to their common size, or 1 if there is none."""
    values = [first, second, *others]
    shapes = set(map(shape_of, values)) - {(1, 1)}
    if len(shapes) == 1:
        values = [from_array(np.broadcast_to(to_array(v), min(shapes)).copy()) for v in values]
    status = np.float64(len(shapes) > 1)
    return (status, *values)[:nargout] if nargout > 1 else status


@builtin(type_rule=measurement(None), effects=ALLOCATES)
def numel(value: Value, *subscripts: Value) -> int:
    """The number of elements."""
    if not subscripts:
        if type(value) is ndarray:
            return value.size
        # A Map is one object, whatever its size says.
        return 1 if isinstance(value, Object) else math.prod(shape_of(value))
    pairs = zip(subscripts, folded(shape_of(value), len(subscripts)), strict=True)
    return math.prod(
        n if is_colon(subscript) else _count_selected(subscript) for subscript, n in pairs
    )


def _count_selected(subscript: Value) -> int:
    is_mask = class_of(subscript) == "logical"
    return int(np.count_nonzero(subscript)) if is_mask else numel(subscript)


@builtin(type_rule=longest_dimension, effects=ALLOCATES)
def length(value: Value) -> int:
    """The length of the longest dimension, or 0 if empty."""
    shape = shape_of(value)
    return 0 if 0 in shape else max(shape)


@builtin(type_rule=returns(t.COUNT), effects=ALLOCATES)
def ndims(value: Value) -> int:
    """The number of dimensions, which is at least 2."""
    return len(shape_of(value))


@builtin(type_rule=measurement(0), effects=ALLOCATES)
def rows(value: Value) -> int:
    """The number of rows."""
    return shape_of(value)[0]


@builtin(type_rule=measurement(1), effects=ALLOCATES)
def columns(value: Value) -> int:
    """The number of columns."""
    return shape_of(value)[1]


@builtin(type_rule=dynamic, effects=Effect.DISPLAYS_ARGUMENTS)
def sizeof(value: Value) -> Value:
    """The number of bytes that a value's elements take."""
    class_name = class_of(value)
    if class_name in NUMERIC_CLASSES:
        if type_name(value).endswith(("range", "diagonal matrix", "permutation matrix")):
            raise NotSupported("sizeof of a range or a special matrix")
        return np.float64(to_array(value).nbytes)
    if class_name not in ("cell", "struct"):
        return np.float64(0)
    array = to_array(value)
    parts = array.flat if class_name == "cell" else (array[n] for n in array.dtype.names or ())
    return np.float64(sum(map(sizeof, parts)))


@builtin(type_rule=shape_test, effects=ALLOCATES)
def isempty(value: Value) -> Value:
    """Whether a value has no elements."""
    return ANSWERS[0 in shape_of(value)]


@builtin(type_rule=shape_test, effects=ALLOCATES)
def isscalar(value: Value) -> Value:
    """Whether a value is 1x1."""
    return ANSWERS[shape_of(value) == (1, 1)]


@builtin(type_rule=shape_test, effects=ALLOCATES)
def isvector(value: Value) -> Value:
    """Whether a value is 1xN or Nx1."""
    shape = shape_of(value)
    return ANSWERS[len(shape) == 2 and 1 in shape]


@builtin(type_rule=shape_test, effects=ALLOCATES)
def isrow(value: Value) -> Value:
    """Whether a value is 1xN."""
    return ANSWERS[shape_of(value)[:-1] == (1,)]


@builtin(type_rule=shape_test, effects=ALLOCATES)
def iscolumn(value: Value) -> Value:
    """Whether a value is Nx1."""
    return ANSWERS[shape_of(value)[1:] == (1,)]


@builtin(type_rule=shape_test, effects=ALLOCATES)
def ismatrix(value: Value) -> Value:
    """Whether a value has two dimensions."""
    return ANSWERS[len(shape_of(value)) == 2]


@builtin(type_rule=shape_test, effects=ALLOCATES)
def issquare(value: Value) -> Value:
    """Whether a value is NxN."""
    shape = shape_of(value)
    return ANSWERS[shape[:1] == shape[1:]]


@builtin(type_rule=class_test, effects=ALLOCATES)
def isnumeric(value: Value) -> Value:
    """Whether a value is of a floating-point or integer class."""
    return ANSWERS[class_of(value) in _CATEGORIES["numeric"]]


@builtin(type_rule=class_test, effects=ALLOCATES)
def isreal(value: Value) -> Value:
    """Whether a value is numeric, logical or char, and not complex."""
    return ANSWERS[class_of(value) in NUMERIC_CLASSES and not is_complex(value)]


@builtin(type_rule=class_test, effects=ALLOCATES)
def iscomplex(value: Value) -> Value:
    """Whether a value is complex."""
    return ANSWERS[class_of(value) in _FLOATS and is_complex(value)]


@builtin("isbool", type_rule=class_test, effects=ALLOCATES)
def islogical(value: Value) -> Value:
    """Whether a value is logical."""
    return ANSWERS[class_of(value) == "logical"]


@builtin("isstr", type_rule=class_test, effects=ALLOCATES)
def ischar(value: Value) -> Value:
    """Whether a value is a character array."""
    return ANSWERS[class_of(value) == "char"]


@builtin(type_rule=class_test, effects=ALLOCATES)
def iscell(value: Value) -> Value:
    """Whether a value is a cell array."""
    return ANSWERS[class_of(value) == "cell"]


@builtin(type_rule=class_test, effects=ALLOCATES)
def isstruct(value: Value) -> Value:
    """Whether a value is a struct or a struct array."""
    return ANSWERS[class_of(value) == "struct"]


@builtin(type_rule=class_test, effects=ALLOCATES)
def isfloat(value: Value) -> Value:
    """Whether a value is double or single."""
    return ANSWERS[class_of(value) in _FLOATS]


@builtin(type_rule=class_test, effects=ALLOCATES)
def isinteger(value: Value) -> Value:
    """Whether a value is of an integer class."""
    return ANSWERS[class_of(value) in INTEGER_CLASSES]


@builtin(type_rule=class_name_test, effects=ALLOCATES)
def isa(value: Value, classes: Value) -> Value:
    """Whether a value is of a class, or is "numeric", "float" or "integer"."""
    decline_arguments("isa", EMPTY & TEXT, classes)
    if class_of(classes) == "cell":
        names = to_array(classes)
        return from_array(np.array([isa(value, n) for n in names.flat], bool).reshape(names.shape))
    name = to_text(classes, "isa")
    return ANSWERS[class_(value) in _CATEGORIES.get(name, (name,))]


@builtin(type_rule=class_test, effects=ALLOCATES)
def isobject(value: Value) -> Value:
    """Whether a value is an object, such as a `containers.Map`."""
    return ANSWERS[isinstance(value, Object) or class_(value) in ("MException", "inline")]


@builtin(type_rule=class_test, effects=ALLOCATES)
def is_function_handle(value: Value) -> Value:
    """Whether a value is a function handle."""
    return ANSWERS[class_(value) == "function_handle"]


@builtin("isjava", type_rule=class_test, effects=ALLOCATES)
def issparse(value: Value) -> Value:
    """False: octport has no sparse matrices or Java objects."""
    return np.False_


@builtin(type_rule=returns(t.BOOLEAN), effects=PURE)
def isindex(value: Value, limit: Value = math.inf) -> Value:
    """Whether a value is a valid subscript, up to `limit` if that is given."""
    reject_arguments("isindex", TEXT, limit)
    highest = to_float(limit, "isindex") or math.inf
    try:
        return ANSWERS[parse(value).extent <= highest]
    except OctaveError:
        return np.False_


@builtin(type_rule=returns(t.STRING, use=Use.CLASS), effects=ALLOCATES)
def class_(value: Value) -> str:
    """The name of a value's class."""
    return "inline" if isinstance(value, Inline) else class_of(value)


@builtin(type_rule=returns(t.STRING), effects=ALLOCATES | Effect.DISPLAYS_ARGUMENTS)
def typeinfo(value: Value) -> str:
    """The name of the type that Octave stores a value as."""
    if class_of(value) == "char" or (class_of(value) == "double" and shape_of(value) == (0, 0)):
        raise NotSupported("typeinfo of text or of []", "it depends on how the value was written")
    return type_name(value)
