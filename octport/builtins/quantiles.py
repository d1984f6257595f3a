"""Quantiles."""

import numpy as np

from octport.builtins.effects import PURE
from octport.builtins.patterns import Pattern
from octport.builtins.registry import builtin
from octport.builtins.rules.algebra import computed
from octport.builtins.rules.base import dynamic
from octport.builtins.statistics import to_ordered_samples
from octport.runtime.argument_kinds import (
    EMPTY,
    LOGICAL,
    NON_NUMERIC,
    reject_arguments,
)
from octport.runtime.errors import NotSupported, OctaveError
from octport.runtime.numeric import (
    is_omitted,
    is_vector,
    like_precision,
    refuse_if,
    to_floating,
    to_vector,
)
from octport.runtime.values import (
    Array,
    Value,
    from_array,
    to_array,
    to_int,
)

# Hyndman and Fan's nine definitions. The first three are steps, under NumPy's names. In the others
# the level p of n values lies at the position p * (n + padding) + shift.
_STEP_METHODS = {1: "inverted_cdf", 2: "averaged_inverted_cdf", 3: "closest_observation"}
_POSITIONS = {4: (0, 0), 5: (0, 0.5), 6: (1, 0), 7: (-1, 1), 8: (1 / 3, 1 / 3), 9: (0.25, 0.375)}


def _interpolate_quantiles(array: Array, levels: Array, axis: int, method: int) -> Array:
    """The quantiles along `axis`, by level in the first axis."""
    ordered = np.sort(np.moveaxis(array, axis, 0), 0)
    counts = np.count_nonzero(~np.isnan(ordered), 0)
    padding, shift = _POSITIONS[method]
    positions = np.multiply.outer(levels, counts + padding) + shift
    lower = np.maximum(np.minimum(np.floor(positions), counts - 1), 1).astype(int)
    weights = (positions - lower).clip(0, counts > 1)
    below = np.take_along_axis(ordered, lower - 1, 0)
    above = np.take_along_axis(ordered, np.minimum(lower, counts - 1), 0)
    return (1 - weights) * below + weights * above


@builtin(
    type_rule=computed(),
    effects=PURE,
    numpy=[
        Pattern(
            "x: vector real, p: scalar",
            'np.nanquantile({x}, {p}, method="hazen")',
            "scalar",
            example="[3 8 1 5], 0.3",
        ),
        Pattern(
            "x: vector real, p: vector",
            'np.nanquantile({x}, {p}, method="hazen")',
            "x",
            example="[3 8 1], [0 0.3]",
        ),
    ],
)
def quantile(x: Value, p: Value = None, dim: Value = None, method: Value = 5) -> Value:
    """Quantiles along a dimension, leaving out NaN."""
    reject_arguments("quantile", LOGICAL & ~EMPTY, p)
    array, axis = to_ordered_samples(x, dim, "quantile")
    levels = np.linspace(0, 1, 5) if is_omitted(p) else to_vector(p, "quantile", "P")
    refuse_if(levels.dtype.kind == "c", "quantile at a complex level")
    if not 1 <= (number := to_int(method, "quantile")) <= 9:
        raise OctaveError(f"quantile: Unknown METHOD, '{number}'")
    if not array.size or np.isinf(array).any() or ((levels < 0) | (levels > 1)).any():
        raise NotSupported("quantile of empty or infinite data, or at a level outside 0 to 1")
    if number in _STEP_METHODS:
        found = np.nanquantile(array, levels, axis, method=_STEP_METHODS[number])  # type: ignore[call-overload]
    else:
        found = _interpolate_quantiles(array, levels, axis, number)
    result = like_precision(np.moveaxis(found, 0, axis), array)
    if is_vector(result) and result.size == levels.size:
        result = result.reshape((1, -1) if is_omitted(p) else to_array(p).shape)
    return from_array(result)


@builtin(
    type_rule=computed(),
    effects=PURE,
    numpy=[
        Pattern(
            "x: vector real, p: scalar",
            'np.nanpercentile({x}, {p}, method="hazen")',
            "scalar",
            example="[3 8 1 5], 30",
        ),
        Pattern(
            "x: vector real, p: vector",
            'np.nanpercentile({x}, {p}, method="hazen")',
            "x",
            example="[3 8 1], [0 30]",
        ),
    ],
)
def prctile(x: Value, p: Value = None, dim: Value = None) -> Value:
    """Percentiles along a dimension, leaving out NaN."""
    reject_arguments("prctile", NON_NUMERIC & ~EMPTY, p)
    return quantile(x, None if is_omitted(p) else to_floating(p) / 100, dim)


@builtin(
    type_rule=dynamic,
    effects=PURE,
    numpy=[
        Pattern(
            "x: vector real",
            'np.ptp(np.quantile({x}, [0.25, 0.75], method="hazen"))',
            "scalar",
        )
    ],
)
def iqr(x: Value, dim: Value = None) -> Value:
    """Distance between the first and third quartiles."""
    reject_arguments("iqr", LOGICAL & ~EMPTY, dim)
    array, axis = to_ordered_samples(x, dim, "iqr")
    low, high = (to_array(quantile(array, level, axis + 1)) for level in (0.25, 0.75))
    return from_array(high - low)
