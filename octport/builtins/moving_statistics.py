"""Statistics over a window that slides along the data."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from octport.builtins.effects import PURE
from octport.builtins.registry import builtin
from octport.builtins.rules.base import dynamic
from octport.runtime.argument_kinds import (
    INTEGER,
    NON_FLOAT,
    TEXT,
    decline_arguments,
    reject_arguments,
)
from octport.runtime.errors import NotSupported, OctaveError
from octport.runtime.numeric import add_along, along, first_axis_above_one, is_whole, to_real
from octport.runtime.values import Array, Value, from_array


def _reach(window: Value, who: str) -> tuple[int, int]:
    """How many elements the window takes before and after its own."""
    sizes = to_real(window, who).ravel()
    if sizes.size not in (1, 2) or not is_whole(sizes) or (sizes < 0).any():
        raise OctaveError(f"{who}: WLEN must be a scalar or 2-element array of integers >= 0")
    if sizes.size == 2:
        return int(sizes[0]), int(sizes[1])
    if sizes[0] < 2:
        raise OctaveError(f"{who}: WLEN must be > 1")
    return int(sizes[0]) // 2, (int(sizes[0]) - 1) // 2


def _slide(
    statistic: Callable[..., Any], who: str, x: Value, window: Value, options: tuple[Value, ...]
) -> Value:
    decline_arguments(who, INTEGER, window)
    if len(options) > 1 or (options and isinstance(options[0], str)):
        raise NotSupported(f"{who} with options")
    array, (before, after) = to_real(x, who), _reach(window, who)
    array, axis = along(array, options[0] if options else first_axis_above_one(array) + 1, who)
    lines = np.moveaxis(array, axis, -1)
    count, width = lines.shape[-1], before + after + 1
    if width > count:
        raise OctaveError(f"{who}: window length WLEN must be shorter than length along DIM")
    result = np.empty_like(lines)
    windows = np.lib.stride_tricks.sliding_window_view(lines, width, -1)
    result[..., before : count - after] = statistic(windows, axis=-1)
    # At the two ends the window shrinks.
    for at in (*range(before), *range(count - after, count)):
        result[..., at] = statistic(lines[..., max(at - before, 0) : at + after + 1], axis=-1)
    return from_array(np.moveaxis(result, -1, axis))


def _sum_windows(windows: Array, axis: int) -> Array:
    return add_along(windows, windows.ndim + axis).squeeze(axis)


def _average_windows(windows: Array, axis: int) -> Array:
    return _sum_windows(windows, axis) / windows.shape[axis]


def _spread(power: float, windows: Array, axis: int) -> Array:
    deviations = windows - np.expand_dims(_average_windows(windows, axis), axis)
    variances = _sum_windows(deviations * deviations, axis) / max(windows.shape[axis] - 1, 1)
    return np.asarray(variances) ** power


@builtin(type_rule=dynamic, effects=PURE)
def movmean(x: Value, window: Value, *options: Value) -> Value:
    """Average of each window along a dimension."""
    reject_arguments("movmean", TEXT, x)
    return _slide(_average_windows, "movmean", x, window, options)


@builtin(type_rule=dynamic, effects=PURE)
def movmedian(x: Value, window: Value, *options: Value) -> Value:
    """Median of each window along a dimension."""
    decline_arguments("movmedian", NON_FLOAT, x)
    return _slide(np.median, "movmedian", x, window, options)


@builtin(type_rule=dynamic, effects=PURE)
def movsum(x: Value, window: Value, *options: Value) -> Value:
    """Sum of each window along a dimension."""
    return _slide(_sum_windows, "movsum", x, window, options)


@builtin(type_rule=dynamic, effects=PURE)
def movprod(x: Value, window: Value, *options: Value) -> Value:
    """Product of each window along a dimension."""
    return _slide(np.prod, "movprod", x, window, options)


@builtin(type_rule=dynamic, effects=PURE)
def movmax(x: Value, window: Value, *options: Value) -> Value:
    """Largest value of each window along a dimension."""
    return _slide(np.fmax.reduce, "movmax", x, window, options)


@builtin(type_rule=dynamic, effects=PURE)
def movmin(x: Value, window: Value, *options: Value) -> Value:
    """Smallest value of each window along a dimension."""
    decline_arguments("movmin", TEXT, x)
    return _slide(np.fmin.reduce, "movmin", x, window, options)


@builtin(type_rule=dynamic, effects=PURE)
def movvar(x: Value, window: Value, *options: Value) -> Value:
    """Variance of each window."""
    reject_arguments("movvar", TEXT, x)
    if options:
        raise NotSupported("movvar with options")
    return _slide(partial(_spread, 1), "movvar", x, window, ())


@builtin(type_rule=dynamic, effects=PURE)
def movstd(x: Value, window: Value, *options: Value) -> Value:
    """Standard deviation of each window."""
    reject_arguments("movstd", TEXT, x)
    if options:
        raise NotSupported("movstd with options")
    return _slide(partial(_spread, 0.5), "movstd", x, window, ())
