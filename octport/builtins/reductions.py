"""Sums, products, extremes and searches along a dimension."""

from typing import Any

import numpy as np

from octport.builtins.effects import ALLOCATES, PURE
from octport.builtins.patterns import Pattern, map_axis, map_elements
from octport.builtins.registry import builtin
from octport.builtins.rules.base import dynamic, returns
from octport.builtins.rules.reductions import (
    cumulative,
    extreme,
    infer_spread,
    infer_total,
    infer_truth,
    nonzero_positions,
    reduction,
    running_extreme,
)
from octport.builtins.sorting import sort_keys
from octport.runtime import complex_numbers, operators, output
from octport.runtime.argument_kinds import TEXT, reject_arguments
from octport.runtime.errors import OctaveError
from octport.runtime.numeric import (
    add_all,
    add_along,
    along,
    flat,
    invalid_call,
    is_omitted,
    is_plain,
    is_row,
    is_vector,
    outputs,
    split_options,
    squared_magnitude,
    to_floating,
)
from octport.runtime.values import (
    DOUBLE,
    Array,
    Value,
    cast,
    class_of,
    from_array,
    to_array,
    to_float,
    to_numeric,
    to_text,
)
from octport.types import value_type as t

_REALS = (float, int)


def _reducible(array: Array, dim: Value, who: str) -> tuple[Array, int]:
    # Octave reduces a 0x0 matrix as an empty column, so that sum([]) is 0.
    return along(array.reshape(0, 1) if array.shape == (0, 0) else array, dim, who)


def _operand(x: Value, args: tuple[Value, ...], who: str) -> tuple[Array, Value, str | None]:
    """The array to work on, the dimension, and the class if the result is not floating-point."""
    dims, options = split_options(args, "native double extra", who)
    if len(dims) > 1:
        raise invalid_call(who)
    array, native = to_floating(x), class_of(x)
    if options & {"double", "extra"}:
        array = cast(array, "double")
    is_native = "native" in options and native not in ("double", "single", "char")
    return array, dims[0] if dims else None, native if is_native else None


def _saturating(x: Value, operation: np.ufunc, axis: int, shape: tuple[int, ...]) -> Array:
    """Running results in the class of `x`, where each step saturates or is logical."""
    array = to_array(x).reshape(shape)
    if array.dtype.kind == "b":
        return operation.accumulate(array, axis, dtype=bool)
    limits = np.iinfo(array.dtype)
    step = np.frompyfunc(
        lambda a, b: min(max(a + b if operation is np.add else a * b, limits.min), limits.max), 2, 1
    )
    return step.accumulate(array.astype(object), axis).astype(array.dtype)


def _add_compensated(array: Array, axis: int) -> Array:
    """The sums along `axis`, corrected by the rounding error of each addition (Knuth's TwoSum)."""
    totals = np.add.accumulate(np.insert(array, 0, 0, axis), axis)
    before, after = np.delete(totals, -1, axis), np.delete(totals, 0, axis)
    added = after - before
    errors = (before - (after - added)) + (array - added)
    return totals.take([-1], axis) + add_along(errors, axis)


def _reduce(x: Value, args: tuple[Value, ...], operation: np.ufunc, who: str) -> Value:
    array, dim, native = _operand(x, args, who)
    array, axis = _reducible(array, dim, who)
    if native and array.size:
        return from_array(_saturating(x, operation, axis, array.shape).take([-1], axis))
    if operation is np.add and any(isinstance(arg, str) and arg == "extra" for arg in args):
        result = _add_compensated(array, axis)
    elif operation is np.add:
        result = add_along(array, axis)
    elif array.dtype.kind == "c" and array.size:
        factors = np.insert(array, 0, 1, axis)  # 1 + 0i times an infinity has a NaN part
        result = complex_numbers.accumulate_products(factors, axis).take([-1], axis)
    else:
        result = operation.reduce(array, axis, keepdims=True)
    return from_array(cast(result, native) if native else result)


@builtin(
    type_rule=reduction(infer_total),
    effects=ALLOCATES,
    numpy=map_axis("np.sum({x}, axis={axis})", "reduced number", "logical"),
)
def sum_(x: Value, *args: Value) -> Value:
    """Sum along a dimension."""
    if is_plain(x) and x.size:
        if not args:
            return add_all(x) if 1 in x.shape else add_along(x, 0)
        if len(args) == 1 and isinstance(dim := args[0], _REALS) and dim in (1, 2):
            return from_array(add_along(x, int(dim) - 1))
    elif not args:
        if isinstance(x, _REALS):
            return np.float64(0.0 + x)
        if type(x) is np.ndarray and x.dtype.kind == "b" and is_vector(x):
            return np.float64(np.count_nonzero(x))
    return _reduce(x, args, np.add, "sum")


@builtin(
    type_rule=reduction(infer_total),
    effects=ALLOCATES,
    numpy=map_axis("np.prod({x}, axis={axis})", "reduced", "float"),
)
def prod(x: Value, *args: Value) -> Value:
    """Product along a dimension."""
    return _reduce(x, args, np.multiply, "prod")


@builtin(
    type_rule=reduction(infer_spread),
    effects=ALLOCATES,
    numpy=[
        *map_axis("np.sum({x} ** 2, axis={axis})", "reduced", "real float"),
        *map_axis("np.sum(np.abs({x}) ** 2, axis={axis})", "reduced float"),
    ],
)
def sumsq(x: Value, dim: Value = None) -> Value:
    """Sum of squared magnitudes along a dimension."""
    reject_arguments("sumsq", TEXT, x)
    squares = squared_magnitude(to_floating(x))
    return sum_(squares) if dim is None else sum_(squares, dim)


@builtin(
    type_rule=cumulative,
    effects=ALLOCATES,
    numpy=map_axis("np.cumsum({x}, axis={axis})", "number", "logical"),
)
def cumsum(x: Value, *args: Value) -> Value:
    """Running sum along a dimension."""
    reject_arguments("cumsum", TEXT, x)
    array, dim, native = _operand(x, args, "cumsum")
    array, axis = along(array, dim, "cumsum")
    if native:
        return from_array(_saturating(x, np.add, axis, array.shape))
    return from_array(np.add.accumulate(array, axis))


@builtin(
    type_rule=cumulative,
    effects=ALLOCATES,
    numpy=map_axis("np.cumprod({x}, axis={axis})", "", "float"),
)
def cumprod(x: Value, dim: Value = None) -> Value:
    """Running product along a dimension."""
    reject_arguments("cumprod", TEXT, x)
    array, axis = along(to_floating(x), dim, "cumprod")
    if array.dtype.kind == "c":
        return from_array(complex_numbers.accumulate_products(array, axis))
    return from_array(np.multiply.accumulate(array, axis))


def _comparable(x: Value) -> Array:
    array = to_array(x)
    return array if array.dtype.kind == "b" else to_numeric(array)


def _get_extreme_keys(array: Array, axis: int, who: str) -> Array:
    """`Inf + NaNi` is skipped as NaN at the start of `axis`, but later exceeds any finite value."""
    keys = sort_keys(array, who)
    if array.dtype.kind != "c":
        return keys
    is_nan, is_infinite = np.isnan(array), np.isinf(array)
    follows_number, follows_infinity = (
        np.logical_or.accumulate(mask, axis) for mask in (~is_nan, is_infinite & ~is_nan)
    )
    return np.where(is_nan & is_infinite & follows_number & ~follows_infinity, np.inf, keys)


def _extreme(x: Value, y: Value, dim: Value, nargout: int, who: str) -> Value:
    """max and min, which pass over NaN and compare complex numbers by magnitude, then angle."""
    choose = np.fmax if who == "max" else np.fmin
    if y is not None and dim is None:
        if nargout > 1:
            raise OctaveError(f"{who}: 2 output arguments are not supported for two arrays")
        return from_array(_pairwise(_comparable(x), _comparable(y), choose, who))
    if not is_omitted(y):
        output.warn(f"{who}: second argument is ignored")
    array, axis = along(_comparable(x), dim, who)
    if array.shape[axis] == 0 or (not array.size and array.dtype == bool and nargout < 2):
        return outputs(nargout, array.copy(), np.zeros(array.shape))
    keys = _get_extreme_keys(array, axis, who)
    if nargout > 1:
        where = (keys.argmax if who == "max" else keys.argmin)(axis, keepdims=True)
        found = np.take_along_axis(array, where, axis)
        if not np.isnan(found).any():
            return outputs(nargout, found, where + 1.0)
    best = choose.reduce(keys, axis, keepdims=True)
    if nargout < 2 and keys is array:
        return from_array(best.view(array.dtype))
    where = (keys == best).argmax(axis, keepdims=True)
    return outputs(nargout, np.take_along_axis(array, where, axis), where + 1.0)


def _pairwise(x: Array, y: Array, choose: np.ufunc, who: str) -> Array:
    x, y = operators.broadcast(x, y, who)
    if x.dtype != y.dtype:
        name = _common_class(x, y)
        x, y = cast(x, name), cast(y, name)
    if "c" not in (x.dtype.kind, y.dtype.kind):
        return choose(x, y).view(x.dtype)
    first, second = map(complex_numbers.get_magnitude, (x, y))
    return np.where(((choose(first, second) == first) & (second == second)) | np.isnan(x), x, y)


def _common_class(x: Array, y: Array) -> str:
    if integers := [array for array in (x, y) if array.dtype.kind in "iu"]:
        return class_of(max(integers, key=lambda array: array.itemsize))
    return "single" if "single" in (class_of(x), class_of(y)) else "double"


@builtin(type_rule=extreme, effects=ALLOCATES)
def max_(x: Value, y: Value = None, dim: Value = None, *, nargout: int = 1) -> Value:
    """Largest element along a dimension and its index, or the larger of two arrays."""
    if dim is None and nargout < 3:
        if y is None:
            if isinstance(x, float):
                return _found(x, 0, nargout)
            if is_plain(x) and 1 in x.shape and x.size:
                best = x.item(where := x.argmax())
                if best == best:
                    return _found(best, where, nargout)
        elif nargout < 2 and _are_doubles(x, y):
            return np.float64(y if y >= x or x != x else x)
    return _extreme(x, y, dim, nargout, "max")


@builtin(type_rule=extreme, effects=ALLOCATES)
def min_(x: Value, y: Value = None, dim: Value = None, *, nargout: int = 1) -> Value:
    """Smallest element along a dimension and its index, or the smaller of two arrays."""
    if dim is None and nargout < 3:
        if y is None:
            if isinstance(x, float):
                return _found(x, 0, nargout)
            if is_plain(x) and 1 in x.shape and x.size:
                best = x.item(where := x.argmin())
                if best == best:
                    return _found(best, where, nargout)
        elif nargout < 2 and _are_doubles(x, y):
            return np.float64(y if y <= x or x != x else x)
    return _extreme(x, y, dim, nargout, "min")


def _are_doubles(x: Value, y: Value) -> bool:
    return isinstance(x, _REALS) and isinstance(y, _REALS) and type(x) is not bool


def _found(best: float, where: Any, nargout: int) -> Value:
    return (np.float64(best), np.float64(int(where) + 1)) if nargout == 2 else np.float64(best)


def _running_extreme(x: Value, dim: Value, nargout: int, choose: np.ufunc, who: str) -> Value:
    array, axis = along(_comparable(x), dim, who)
    array = np.moveaxis(array, axis, -1)
    best = choose.accumulate(_get_extreme_keys(array, -1, who), -1)
    improves = np.zeros(array.shape, bool)
    improves[..., 1:] = (best[..., 1:] != best[..., :-1]) & ~np.isnan(best[..., 1:])
    where = np.maximum.accumulate(improves * np.arange(array.shape[-1]), -1)
    results = (np.take_along_axis(array, where, -1), where + 1.0)
    return outputs(nargout, *(np.moveaxis(result, -1, axis) for result in results))


@builtin(
    type_rule=running_extreme,
    effects=PURE,
    numpy=map_axis("np.fmax.accumulate({x}, axis={axis})", "number", "real"),
)
def cummax(x: Value, dim: Value = None, *, nargout: int = 1) -> Value:
    """Running maximum along a dimension, and where it was reached."""
    reject_arguments("cummax", TEXT, x)
    return _running_extreme(x, dim, nargout, np.fmax, "cummax")


@builtin(
    type_rule=running_extreme,
    effects=PURE,
    numpy=map_axis("np.fmin.accumulate({x}, axis={axis})", "number", "real"),
)
def cummin(x: Value, dim: Value = None, *, nargout: int = 1) -> Value:
    """Running minimum along a dimension, and where it was reached."""
    reject_arguments("cummin", TEXT, x)
    return _running_extreme(x, dim, nargout, np.fmin, "cummin")


def _nonzero(array: Array) -> Array:
    return array if array.dtype.kind == "b" else to_numeric(array) != 0


@builtin(
    type_rule=reduction(infer_truth),
    effects=ALLOCATES,
    numpy=map_axis("np.any({x}, axis={axis})", "reduced bool", "stored"),
)
def any_(x: Value, dim: Value = None) -> Value:
    """Whether any element along a dimension is nonzero."""
    array = to_array(x)
    truth = np.abs(array) > 0 if array.dtype.kind in "fc" else _nonzero(array)
    if dim is None and truth.ndim == 2 and 1 in truth.shape:
        return bool(np.count_nonzero(truth))
    truth, axis = _reducible(truth, dim, "any")
    return from_array(truth.any(axis, keepdims=True))


@builtin(
    type_rule=reduction(infer_truth),
    effects=ALLOCATES,
    numpy=map_axis("np.all({x}, axis={axis})", "reduced bool", "stored"),
)
def all_(x: Value, dim: Value = None) -> Value:
    """Whether every element along a dimension is nonzero."""
    truth = _nonzero(to_array(x))
    if dim is None and truth.ndim == 2 and 1 in truth.shape:
        return bool(np.count_nonzero(truth) == truth.size)
    truth, axis = _reducible(truth, dim, "all")
    if axis == 1 and len(truth) > 1 and truth.shape[1] <= 8 and to_array(x).dtype.kind == "f":
        truth = truth & ~np.isnan(to_array(x))  # along short rows, Octave takes NaN for false
    return from_array(truth.all(axis, keepdims=True))


@builtin(
    type_rule=returns(t.COUNT),
    effects=ALLOCATES,
    numpy=map_elements("np.count_nonzero({x})", "scalar int", "stored"),
)
def nnz(x: Value) -> Value:
    """Number of nonzero elements."""
    return np.float64(np.count_nonzero(_comparable(x)))


@builtin(
    type_rule=dynamic, effects=PURE, numpy=[Pattern("x: 1d stored", "{x}[{x} != 0]", "column same")]
)
def nonzeros(x: Value) -> Value:
    """The nonzero elements, as a column."""
    array = to_array(x)
    return from_array(flat(array)[flat(_nonzero(array))])


@builtin(
    type_rule=nonzero_positions,
    effects=ALLOCATES,
    numpy=[
        Pattern("x: row|scalar stored", "np.flatnonzero({x}) + 1", "row int"),
        Pattern("x: column stored", "np.flatnonzero({x}) + 1", "column int"),
        Pattern("x: matrix|nd stored", "np.flatnonzero({x}.T) + 1", "column int"),
        Pattern("x: vector stored, n: int", "np.flatnonzero({x})[:{n}] + 1", "x int"),
        Pattern("x: vector stored, n: int, 'first'", "np.flatnonzero({x})[:{n}] + 1", "x int"),
        Pattern("x: vector stored, n: int, 'last'", "np.flatnonzero({x})[-{n}:] + 1", "x int"),
        Pattern("x: 1d stored, 1", "np.flatnonzero({x})[:1] + 1", "column int"),
    ],
)
def find(x: Value, limit: Value = None, direction: Value = "first", *, nargout: int = 1) -> Value:
    """Indices of the nonzero elements; or their rows, columns and values."""
    array = to_array(x)
    where = flat(_nonzero(array)).nonzero()[0]
    if limit is not None:
        count = to_float(limit, "find")
        if count < 0 or count != np.floor(count):
            raise OctaveError("find: N must be an integer")
        if to_text(direction, "find") not in ("first", "last"):
            raise OctaveError('find: DIRECTION must be "first" or "last"')
        kept = int(min(count, len(where)))
        where = where[:kept] if direction == "first" else where[len(where) - kept :]
    is_mask_search = array.dtype == bool and limit is None and nargout < 2
    if (array.shape == (0, 0) and not is_mask_search) or (array.size == 1 and not len(where)):
        shape = (0, 0)
    else:
        shape = (1, len(where)) if is_row(array) else (len(where), 1)
    if nargout < 2:
        return from_array((where + 1.0).reshape(shape))
    columns, rows = np.divmod(where, max(len(array), 1))
    results = (rows.astype(DOUBLE) + 1, columns + 1.0, flat(array)[where])
    return outputs(nargout, *(result.reshape(shape) for result in results))
