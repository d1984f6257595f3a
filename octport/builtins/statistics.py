"""Descriptive statistics."""

import math

import numpy as np
lazy from scipy.special import betainc

from octport.builtins.core.arithmetic import power
from octport.builtins.effects import ALLOCATES, PURE
from octport.builtins.patterns import Pattern, map_axis
from octport.builtins.reductions import max_, min_, sum_
from octport.builtins.registry import builtin
from octport.builtins.rules.algebra import computed
from octport.builtins.rules.base import dynamic
from octport.builtins.rules.reductions import infer_average, infer_median, infer_spread, reduction
from octport.runtime.argument_kinds import (
    EMPTY,
    FLOAT32,
    FLOAT64,
    INTEGER,
    LOGICAL,
    NON_NUMERIC,
    OTHER_EMPTY,
    TEXT,
    decline_arguments,
    reject_arguments,
)
from octport.runtime.complex_numbers import divide, get_magnitude
from octport.runtime.errors import NotSupported, OctaveError
from octport.runtime.numeric import (
    add_all,
    add_along,
    along,
    first_axis_above_one,
    flat,
    invalid_call,
    is_omitted,
    is_plain,
    is_row,
    like_precision,
    outputs,
    same_precision,
    split_options,
    squared_magnitude,
    to_floating,
    to_fractional,
    to_matrix,
    to_real,
    to_vector,
)
from octport.runtime.values import (
    Array,
    Value,
    cast,
    cell_array,
    class_of,
    from_array,
    to_array,
    to_float,
    to_int,
    to_numeric,
)
from octport.types import value_type as t


def _samples(x: Value, dim: Value, who: str) -> tuple[Array, int]:
    """Floating-point data, and the axis along which its observations lie."""
    if class_of(x) in ("char", "cell", "struct"):
        raise OctaveError(f"{who}: X must be a numeric vector or matrix")
    array = to_floating(x)
    if isinstance(dim, str) and dim == "all":
        return flat(array)[:, None], 0
    if is_omitted(dim):
        return array, first_axis_above_one(array)
    if to_array(dim).size > 1:
        raise NotSupported(f"{who} over several dimensions at once")
    return along(array, dim, who)


def to_ordered_samples(x: Value, dim: Value, who: str) -> tuple[Array, int]:
    array, axis = _samples(x, dim, who)
    if array.dtype.kind == "c":
        raise NotSupported(f"{who} of complex numbers")
    return array, axis


def _average(array: Array, axis: int) -> Array:
    return _divide_by_count(add_along(array, axis), array.shape[axis])


def _divide_by_count(totals: Array, count: int) -> Array:
    return divide(totals, totals.real.dtype.type(count))


def _raise_elements(array: Array, exponent: float) -> Array:
    return to_array(power(array, exponent)).reshape(array.shape)


@builtin(
    type_rule=reduction(infer_average, is_statistic=True),
    effects=ALLOCATES,
    numpy=map_axis("np.mean({x}, axis={axis})", "reduced", "logical"),
)
def mean(x: Value, *args: Value) -> Value:
    """Average along a dimension."""
    if is_plain(x) and x.size:
        if not args:
            return add_all(x) / x.size if 1 in x.shape else _average(x, 0)
        if len(args) == 1 and type(dim := args[0]) is int and dim in (1, 2):
            return from_array(_average(x, dim - 1))
    reject_arguments("mean", EMPTY | LOGICAL, *args)
    dims, options = split_options(args, "a g h default double native all", "mean")
    if len(dims) > 1:
        raise invalid_call("mean")
    array, axis = _samples(x, dims[0] if dims else "all" if "all" in options else None, "mean")
    if "double" in options:
        array = cast(array, "double")
    count = array.shape[axis]
    if "g" in options:
        if (array < 0).any():
            raise OctaveError("mean: X must not contain any negative values")
        result = np.exp(sum_(np.log(array), axis + 1) / count)
    elif "h" in options:
        result = count / sum_(1 / array, axis + 1)
    else:
        result = _divide_by_count(to_array(sum_(array, axis + 1)), count)
    if "native" in options and class_of(x) != "logical":
        return from_array(cast(to_array(result), class_of(x)))
    return from_array(result)


@builtin(
    type_rule=computed(),
    effects=PURE,
    numpy=map_axis("np.mean({x} ** 2, axis={axis})", "reduced", "real float"),
)
def meansq(x: Value, dim: Value = None) -> Value:
    """Average of the squared magnitudes."""
    reject_arguments("meansq", EMPTY, dim)
    array, axis = _samples(x, dim, "meansq")
    return mean(squared_magnitude(array), axis + 1)


@builtin(
    type_rule=reduction(infer_median, is_statistic=True),
    effects=ALLOCATES,
    numpy=map_axis("np.median({x}, axis={axis})", "reduced", "real"),
)
def median(x: Value, dim: Value = None) -> Value:
    """Middle value along a dimension."""
    reject_arguments("median", EMPTY, dim)
    array, axis = to_ordered_samples(x, dim, "median")
    if not array.size:
        raise OctaveError("median: X cannot be an empty matrix")
    result = np.median(array, axis, keepdims=True)
    return from_array(cast(result, class_of(x)))


@builtin(
    type_rule=computed(),
    effects=PURE,
    numpy=[
        *map_axis("scipy.stats.mode({x}, axis={axis}).mode", "reduced number", "real"),
        *map_axis(
            ("scipy.stats.mode({x}, axis={axis}).mode", "scipy.stats.mode({x}, axis={axis}).count"),
            "reduced number, reduced int",
            "real",
        ),
    ],
)
def mode(x: Value, dim: Value = None, *, nargout: int = 1) -> Value:
    """Most frequent value, its count, and all the values that tie with it."""
    reject_arguments("mode", EMPTY, dim)
    array, axis = to_ordered_samples(x, dim, "mode")
    shape = (*array.shape[:axis], 1, *array.shape[axis + 1 :])
    if array.size == 0 and 0 not in shape:
        raise NotSupported("the mode of no values")
    ties, counts = [], []
    for place in np.ndindex(shape[::-1]):
        line = array[tuple(slice(None) if k == axis else i for k, i in enumerate(place[::-1]))]
        distinct, frequency = np.unique(line, return_counts=True, equal_nan=False)
        counts.append(float(frequency.max()))
        ties.append(cast(distinct[frequency == counts[-1], None], class_of(x)))
    modes = np.array([tie[0, 0] for tie in ties], to_array(x).dtype).reshape(shape, order="F")
    all_ties = cell_array(map(from_array, ties), shape)
    frequencies = np.reshape(counts, (0, 0) if array.shape == (0, 0) else shape, order="F")
    return outputs(nargout, modes, frequencies, all_ties)


def _variance(x: Value, weights: Value, dim: Value, who: str) -> Array:
    if not is_omitted(weights) and to_array(weights).size > 1:
        decline_arguments(who, INTEGER, x)
    array, axis = _samples(x, dim, who)
    if array.size == 0:
        if dim is None and array.shape == (0, 0):
            return np.full((1, 1), np.nan, array.real.dtype)
        return np.full(add_along(*along(array, dim, who)).shape, np.nan, array.real.dtype)
    count = array.shape[axis]
    weights = np.zeros(1) if is_omitted(weights) else to_vector(weights, who, "W")
    if (weights < 0).any() or (weights.size == 1 != array.size and weights[0] not in (0, 1)):
        raise OctaveError(f"{who}: W must be 0, 1, or a vector of positive integers")
    if weights.size == 1:
        squares = squared_magnitude(array - _average(array, axis))
        return add_along(squares, axis) / max(count - 1 + int(weights[0]), 1)
    if weights.size != count:
        raise OctaveError(f"{who}: weight vector must match size of operating dimension")
    weights = like_precision(weights, array).reshape(-1, *[1] * (array.ndim - axis - 1))
    total_weight = add_all(weights)
    centre = divide(add_along(weights * array, axis), total_weight)
    return add_along(weights * squared_magnitude(array - centre), axis) / total_weight


@builtin(type_rule=reduction(infer_spread, 2, is_statistic=True), effects=ALLOCATES)
def var(x: Value, weights: Value = None, dim: Value = None) -> Value:
    """Variance, divided by n - 1 unless the second argument is 1."""
    decline_arguments("var", FLOAT32 & EMPTY, x)
    reject_arguments("var", LOGICAL & ~EMPTY, weights)
    return from_array(_variance(x, weights, dim, "var"))


@builtin(type_rule=reduction(infer_spread, 2, is_statistic=True), effects=ALLOCATES)
def std(x: Value, weights: Value = None, dim: Value = None) -> Value:
    """Standard deviation, divided by n - 1 unless the second argument is 1."""
    decline_arguments("std", FLOAT32 & EMPTY, x)
    reject_arguments("std", LOGICAL & ~EMPTY, weights)
    return from_array(np.sqrt(_variance(x, weights, dim, "std")))


@builtin(
    type_rule=computed(),
    effects=PURE,
    numpy=[
        Pattern(
            "x: array real",
            "np.nanmax({x}, axis={axis}) - np.nanmin({x}, axis={axis})",
            "reduced",
            "nan",
            example="[1 NaN 4]",
        ),
        Pattern("x: array real", "np.ptp({x}, axis={axis})", "reduced number"),
    ],
)
def range_(x: Value, dim: Value = None) -> Value:
    """Largest minus smallest value."""
    low, high = (to_floating(end) for end in bounds(x, dim, nargout=2))
    return from_array(cast(high - low, class_of(to_numeric(x))))


@builtin(
    type_rule=dynamic,
    effects=PURE,
    numpy=map_axis(
        ("np.nanmin({x}, axis={axis})", "np.nanmax({x}, axis={axis})"),
        "reduced number, reduced number",
        "real",
    ),
)
def bounds(x: Value, dim: Value = None, *, nargout: int = 1) -> Value:
    """Smallest and largest value."""
    decline_arguments("bounds", OTHER_EMPTY | TEXT, x)
    return outputs(nargout, min_(x, None, dim), max_(x, None, dim))


@builtin(
    type_rule=dynamic,
    effects=PURE,
    numpy=[
        Pattern("x: vector real", "np.mean(np.abs({x} - np.mean({x})))", "scalar"),
        Pattern("x: vector real, 1", "np.median(np.abs({x} - np.median({x})))", "scalar"),
    ],
)
def mad(x: Value, by_median: Value = None, dim: Value = None) -> Value:
    """Mean absolute deviation, or with a second argument of 1 the median one."""
    reject_arguments("mad", TEXT, x)
    array, axis = _samples(to_fractional(x, "mad"), dim, "mad")
    middle = median if _read_flag(by_median, False, "mad") else mean
    centre = to_array(middle(array, axis + 1))
    return middle(get_magnitude(array - along(centre, array.ndim, "mad")[0]), axis + 1)


@builtin(
    type_rule=computed(),
    effects=PURE,
    numpy=[Pattern("x: vector|matrix", "{x} - np.mean({x}, axis=0)", "x")],
)
def center(x: Value, dim: Value = None) -> Value:
    """Subtract the mean."""
    decline_arguments("center", NON_NUMERIC & EMPTY, x)
    reject_arguments("center", EMPTY | LOGICAL, dim)
    array, axis = _samples(x, dim, "center")
    return from_array(array - _average(array, axis))


@builtin(
    type_rule=computed(),
    effects=PURE,
    numpy=[
        Pattern(
            "x: array real",
            "scipy.stats.zscore({x}, axis={axis}, ddof=1)",
            edge="fixed",
            example="magic(3)",
        )
    ],
)
def zscore(x: Value, weights: Value = None, dim: Value = None, *, nargout: int = 1) -> Value:
    """Subtract the mean and divide by the standard deviation; also gives those two."""
    decline_arguments("zscore", EMPTY & ~FLOAT64, x)
    reject_arguments("zscore", LOGICAL & ~EMPTY, weights)
    array, axis = _samples(x, dim, "zscore")
    centre, spread = _average(array, axis), np.sqrt(_variance(array, weights, axis + 1, "zscore"))
    return outputs(nargout, (array - centre) / np.where(spread == 0, 1, spread), centre, spread)


def _standard_moment(x: Value, order: int, dim: Value, who: str) -> tuple[Array, int]:
    array, axis = _samples(x, dim, who)
    deviations = array - _average(array, axis)
    count, variance = array.shape[axis], _variance(deviations, 1, axis + 1, who)
    scale = _raise_elements(np.sqrt(variance), 3) if order == 3 else _raise_elements(variance, 2)
    if array.shape == (0, 0) and is_omitted(dim):
        return np.zeros((1, 1), array.dtype), count
    return divide(add_along(_raise_elements(deviations, order), axis), count * scale), count


def _read_flag(flag: Value, default: bool, who: str) -> bool:
    if is_omitted(flag):
        return default
    if (number := to_float(flag, who)) not in (0, 1):
        raise OctaveError(f"{who}: FLAG must be 0 or 1")
    return bool(number)


@builtin(
    type_rule=dynamic,
    effects=PURE,
    numpy=[Pattern("x: array real", "scipy.stats.skew({x}, axis={axis})", "reduced")],
)
def skewness(x: Value, biased: Value = None, dim: Value = None) -> Value:
    """Third standardised moment."""
    moment, n = _standard_moment(x, 3, dim, "skewness")
    if not _read_flag(biased, True, "skewness"):
        moment = moment * ((n * (n - 1)) ** 0.5 / (n - 2) if n > 2 else np.nan)
    return from_array(moment)


@builtin(
    type_rule=dynamic,
    effects=PURE,
    numpy=[
        Pattern("x: array real", "scipy.stats.kurtosis({x}, axis={axis}, fisher=False)", "reduced")
    ],
)
def kurtosis(x: Value, biased: Value = None, dim: Value = None) -> Value:
    """Fourth standardised moment."""
    moment, n = _standard_moment(x, 4, dim, "kurtosis")
    if not _read_flag(biased, True, "kurtosis"):
        scale = (n - 1) / ((n - 2) * (n - 3)) if n > 3 else np.nan
        moment = 3 + scale * ((n + 1) * moment - 3 * (n - 1))
    return from_array(moment)


def _observations(x: Value, who: str) -> Array:
    """A matrix with one observation in each row."""
    array = to_matrix(x, who)
    return array.T if is_row(array) else array


@builtin(
    type_rule=computed(t.MATRIX),
    effects=ALLOCATES,
    numpy=[
        Pattern("x: matrix real", "np.cov({x}, rowvar=False)", "matrix"),
        Pattern("x: vector real", "np.var({x}, ddof=1)", "scalar"),
        Pattern("x: vector real, y: vector real", "np.cov({x}, {y})[0, 1]", "scalar"),
    ],
)
def cov(x: Value, *args: Value) -> Value:
    """Covariance between the columns of x, or between those of x and of y."""
    decline_arguments("cov", OTHER_EMPTY, x)
    reject_arguments("cov", TEXT, *args[:1])
    y, by_count = None, 0
    if len(args) == 2 or (args and to_array(args[0]).size != 1):
        y, *args = args  # type: ignore[assignment]
    if args and (by_count := to_int(args[0], "cov")) not in (0, 1):
        raise OctaveError("cov: normalization OPT must be 0 or 1")
    first = _observations(x, "cov")
    if first.size <= 1:
        return from_array(np.zeros((first.shape[1],) * 2, first.real.dtype))
    first = second = first - _average(first, 0)
    if y is not None:
        second = _observations(y, "cov")
        if len(second) != len(first):
            raise OctaveError("cov: X and Y must have the same number of observations")
        first, second = same_precision(first, second - _average(second, 0))
    return from_array(first.conj().T @ second / (len(first) - 1 + by_count))


@builtin(
    type_rule=computed(t.MATRIX),
    effects=PURE,
    numpy=[
        Pattern("x: matrix real", "np.corrcoef({x}, rowvar=False)", "matrix"),
        Pattern("x: vector real, y: vector real", "np.corrcoef({x}, {y})[0, 1]", "scalar"),
    ],
)
def corr(x: Value, y: Value = None) -> Value:
    """Correlation between the columns of x, or between those of x and of y."""
    decline_arguments("corr", OTHER_EMPTY, x)
    decline_arguments("corr", EMPTY, y)
    if to_array(x).size == 1:
        return from_array(np.ones_like(to_floating(x)))
    covariance = to_array(cov(x) if y is None else cov(x, y))
    spreads = to_array(std(x)).T * to_array(std(x if y is None else y))
    return from_array(covariance / spreads)


@builtin(
    type_rule=computed(t.MATRIX),
    effects=PURE,
    numpy=[
        Pattern("x: matrix real", "np.corrcoef({x}, rowvar=False)", "matrix"),
        Pattern("x: vector real, y: vector real", "np.corrcoef({x}, {y})", "matrix"),
    ],
)
def corrcoef(x: Value, y: Value = None, *options: Value, nargout: int = 1) -> Value:
    """Matrix of correlation coefficients, and their p-values."""
    decline_arguments("corrcoef", OTHER_EMPTY, x)
    reject_arguments("corrcoef", LOGICAL, y)
    if options or isinstance(y, str) or nargout > 2:
        raise NotSupported("corrcoef with options or confidence bounds")
    data = _observations(x, "corrcoef")
    if y is not None:
        if data.size != to_array(y).size:
            raise OctaveError("corrcoef: X and Y must be the same size")
        data = np.column_stack(same_precision(flat(data), flat(to_floating(y))))
    if data.shape == (1, 2) and y is not None:
        raise NotSupported("corrcoef of two scalars")
    if len(data) < 2:
        return outputs(nargout, math.nan, math.nan)
    r = to_array(corr(data)).copy()
    np.fill_diagonal(r, np.where(np.isnan(data).any(0), np.nan, 1))
    if nargout < 2:
        return from_array(r)
    p = betainc((len(data) - 2) / 2, 0.5, np.maximum(1 - r**2, 0))
    np.fill_diagonal(p, 1)
    return outputs(nargout, r, p)


@builtin(
    type_rule=dynamic,
    effects=PURE,
    numpy=[Pattern("x: vector real, p: int", "scipy.stats.moment({x}, {p})", "scalar")],
)
def moment(x: Value, order: Value, *args: Value) -> Value:
    """Central moment; with "r" the raw one, and with "a" that of absolute values."""
    decline_arguments("moment", INTEGER, order)
    reject_arguments("moment", NON_NUMERIC, order)
    dims, options = split_options(args, "a c r ac ar", "moment")
    array, axis = _samples(x, dims[0] if dims else None, "moment")
    if not array.size:
        raise OctaveError("moment: X must be a non-empty numeric matrix or vector")
    if "r" not in (letters := "".join(options)):
        array = array - _average(array, axis)
    powers = _raise_elements(
        get_magnitude(array) if "a" in letters else array, to_float(order, "moment")
    )
    return from_array(_average(powers, axis))


@builtin(
    type_rule=dynamic,
    effects=PURE,
    numpy=[Pattern("x: vector|matrix real", "({x} - np.min({x})) / np.ptp({x})", "x")],
)
def rescale(x: Value, *limits: Value) -> Value:
    """Stretch the values to fill the range from 0 to 1, or between two limits."""
    decline_arguments("rescale", OTHER_EMPTY | TEXT, x)
    if len(limits) not in (0, 2) or any(isinstance(limit, str) for limit in limits):
        raise NotSupported('rescale with "inputmin" or "inputmax"')
    array, (low, high) = to_real(x, "rescale"), map(to_floating, limits or (0, 1))
    if not array.size:
        return array.copy()
    least, span = np.nanmin(array), np.nanmax(array) - np.nanmin(array)
    return from_array(like_precision(low + (array - least) / (span or 1) * (high - low), array))
