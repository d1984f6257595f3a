"""Differences, gradients and integrals of sampled values."""

import numpy as np

from octport.builtins.effects import ALLOCATES, PURE, Effect
from octport.builtins.patterns import Pattern
from octport.builtins.reductions import sum_
from octport.builtins.registry import builtin
from octport.builtins.rules.algebra import computed, sampled_integral
from octport.builtins.rules.base import dynamic
from octport.builtins.rules.reductions import shortened
from octport.runtime import calls
from octport.runtime.argument_kinds import (
    EMPTY,
    INTEGER,
    LOGICAL,
    NON_FLOAT,
    OTHER_EMPTY,
    SCALAR,
    TEXT,
    decline_arguments,
    reject_arguments,
)
from octport.runtime.complex_numbers import multiply
from octport.runtime.errors import NotSupported, OctaveError
from octport.runtime.numeric import (
    along,
    first_axis_above_one,
    invalid_call,
    is_vector,
    like_precision,
    outputs,
    same_precision,
    to_floating,
    to_fractional,
    to_vector,
)
from octport.runtime.values import (
    Array,
    Value,
    class_of,
    from_array,
    to_array,
    to_float,
    to_int,
    to_numeric,
)


@builtin(
    type_rule=shortened(keeps_elements=False),
    effects=ALLOCATES,
    numpy=[
        Pattern("x: vector|matrix|nd", "np.diff({x}, axis={axis})", "x number"),
        Pattern("x: vector, n: int", "np.diff({x}, {n})", "x number"),
        Pattern("x: array, 1, axis: int", "np.diff({x}, axis={axis})", "number"),
        Pattern("x: scalar", "np.array([])", "row"),
        Pattern(
            "x: matrix, n: int, axis: int",
            "np.diff({x}, {n}, axis={axis})",
            "matrix number",
            example="magic(4), 2, 2",
        ),
        Pattern(
            "x: matrix, n: int",
            "np.diff({x}, {n}, axis=0)",
            "matrix number",
            "fixed",
            example="magic(4), 2",
        ),
    ],
)
def diff(x: Value, order: Value = 1, dim: Value = None) -> Value:
    """Differences between neighbours along a dimension."""
    reject_arguments("diff", OTHER_EMPTY | TEXT & ~EMPTY, order)
    if class_of(x) == "char":
        raise OctaveError("diff: X must be numeric or logical")
    original = to_numeric(x)
    times = to_int(order, "diff") if to_numeric(order).size else 1
    if times < 0:
        raise OctaveError("diff: order K must be non-negative")
    array, axis = along(original, dim, "diff")
    if array is not original:
        raise OctaveError("diff: DIM must be a valid dimension")
    if dim is None and times >= array.shape[axis]:
        if array.size == 1 or array.shape in ((0, 0), (0, 1)):
            return np.zeros((0, 0), to_array(x).dtype if array.size else array.dtype)
        if array.size or array.shape[0] == 0:
            raise NotSupported("diff of an order that uses up the dimension", "give DIM")
    if array.dtype.kind in "fc":
        return from_array(np.diff(array, times, axis) if times else array.copy())
    limits = np.iinfo(array.dtype)
    for _ in range(times):
        exact = np.diff(array.astype(object), 1, axis)
        array = exact.clip(limits.min, limits.max).astype(original.dtype)
    return from_array(array)


def _slopes(array: Array, spacing: Value, axis: int) -> Array:
    """Central differences, and one-sided ones at the two ends."""
    count = array.shape[axis]
    steps = to_vector(spacing, "gradient", "a spacing")
    if count < 2:
        return np.zeros_like(array)
    if steps.size not in (1, count):
        raise OctaveError("gradient: dimensions and spacings do not match")
    steps = np.full(count - 1, steps[0]) if steps.size == 1 else np.diff(steps)
    spans = np.append(steps, 0) + np.append(0, steps)
    ahead, behind = np.r_[1:count, count - 1], np.r_[0, : count - 1]
    rises = array.take(ahead, axis) - array.take(behind, axis)
    return like_precision(rises / spans.reshape(-1, *[1] * (array.ndim - axis - 1)), array)


@builtin(
    type_rule=dynamic,
    effects=Effect.CALLS_FUNCTION,
    numpy=[
        Pattern("x: vector", "np.gradient({x})", "x"),
        Pattern("x: vector, h: scalar", "np.gradient({x}, {h})", "x"),
        Pattern("x: vector, t: vector", "np.gradient({x}) / np.gradient({t})", "x"),
        Pattern("x: matrix", ("np.gradient({x}, axis=1)", "np.gradient({x}, axis=0)"), "x, x"),
        Pattern(
            "x: matrix, h: scalar",
            ("np.gradient({x}, {h}, axis=1)", "np.gradient({x}, {h}, axis=0)"),
            "x, x",
        ),
        Pattern(
            "x: matrix, h: scalar, k: scalar",
            ("np.gradient({x}, {h}, axis=1)", "np.gradient({x}, {k}, axis=0)"),
            "matrix, matrix",
        ),
    ],
)
def gradient(x: Value, *spacings: Value, nargout: int = 1) -> Value:
    """Numerical gradient of sampled values, or of a function at given points."""
    reject_arguments("gradient", LOGICAL, x)
    if callable(x) or isinstance(x, str):
        return _function_gradient(x, *spacings, nargout=nargout)
    array = to_fractional(x, "gradient")
    axes = [first_axis_above_one(array)] if is_vector(array) else [1, 0, *range(2, array.ndim)]
    if len(spacings) <= 1:
        spacings = (spacings or (1.0,)) * len(axes)
    if len(spacings) != len(axes):
        raise OctaveError("gradient: dimensions and spacings do not match")
    wanted = list(zip(spacings, axes, strict=True))[: max(nargout, 1)]
    return outputs(nargout, *(_slopes(array, spacing, axis) for spacing, axis in wanted))


def _function_gradient(f: Value, points: Value, *steps: Value, nargout: int) -> Value:
    function, table = calls.to_function(f, "gradient"), to_floating(points)
    table = table.reshape(-1, 1) if is_vector(table) else table
    columns = np.hsplit(table, table.shape[1])
    steps = steps if len(steps) > 1 else (steps or (1.0,)) * len(columns)
    slopes = []
    for axis, spacing in enumerate(steps):
        step = to_float(spacing, "gradient")
        ends = []
        for shift in (step, -step):
            moved = [column + shift * (k == axis) for k, column in enumerate(columns)]
            ends.append(to_floating(calls.call(function, *map(from_array, moved))))
        slope = (ends[0] - ends[1]) / (2 * step)
        slopes.append(slope.reshape(to_floating(points).shape) if len(columns) == 1 else slope)
    return outputs(nargout, *slopes)


def _trapezoids(x: Value, y: Value, dim: Value, who: str) -> tuple[Array, Array, int]:
    """The terms of the trapezoid rule, their common factor, and the axis along which they lie."""
    if y is not None and dim is None and to_numeric(y).size == 1 != to_numeric(x).size:
        y, dim = None, y
    points, array = same_precision(
        to_floating(1.0 if y is None else x), to_floating(x if y is None else y)
    )
    array, axis = (array, first_axis_above_one(array)) if dim is None else along(array, dim, who)
    before = (slice(None),) * axis
    heights = array[*before, 1:] + array[*before, :-1]
    if points.size == 1:
        return heights, 0.5 * points.ravel(), axis
    if is_vector(points) and points.size == array.shape[axis]:
        widths = np.diff(points.ravel()).reshape(-1, *[1] * (array.ndim - axis - 1))
    elif points.shape == array.shape:
        widths = np.diff(points, axis=axis)
    else:
        raise OctaveError(f"{who}: X and Y must have same shape")
    return multiply(widths, heights), np.full(1, 0.5, array.real.dtype), axis


@builtin(
    type_rule=sampled_integral,
    effects=ALLOCATES,
    numpy=[
        Pattern("x: vector|matrix", "np.trapezoid({x}, axis={axis})", "reduced"),
        Pattern("h: scalar, x: vector|matrix", "np.trapezoid({x}, dx={h}, axis={axis})", "reduced"),
        Pattern("t: vector, x: vector|matrix", "np.trapezoid({x}, {t}, axis={axis})", "reduced"),
        Pattern(
            "t: vector|matrix, x: matrix, axis: int",
            "np.trapezoid({x}, {t}, axis={axis})",
            "reduced",
            example="[1 2 4], magic(3), 2",
        ),
        Pattern(
            "h: scalar, x: matrix, axis: int", "np.trapezoid({x}, dx={h}, axis={axis})", "reduced"
        ),
    ],
)
def trapz(x: Value, y: Value = None, dim: Value = None) -> Value:
    """Integral of sampled values by the trapezoid rule."""
    decline_arguments("trapz", INTEGER & SCALAR if y is None else INTEGER, x)
    reject_arguments("trapz", LOGICAL, dim)
    areas, factor, axis = _trapezoids(x, y, dim, "trapz")
    return from_array(multiply(factor, to_floating(sum_(areas, axis + 1))))


@builtin(
    type_rule=computed(),
    effects=PURE,
    numpy=[
        Pattern("x: vector", "scipy.integrate.cumulative_trapezoid({x}, initial=0)", "x"),
        Pattern(
            "t: vector, x: vector", "scipy.integrate.cumulative_trapezoid({x}, {t}, initial=0)", "x"
        ),
        Pattern(
            "x: matrix", "scipy.integrate.cumulative_trapezoid({x}, axis=0, initial=0)", "matrix"
        ),
        Pattern(
            "t: vector, x: matrix",
            "scipy.integrate.cumulative_trapezoid({x}, {t}, axis=0, initial=0)",
            "matrix",
        ),
    ],
)
def cumtrapz(x: Value, y: Value = None, dim: Value = None) -> Value:
    """Running integral of sampled values by the trapezoid rule."""
    decline_arguments("cumtrapz", INTEGER & SCALAR if y is None else INTEGER, x)
    areas, factor, axis = _trapezoids(x, y, dim, "cumtrapz")
    return from_array(multiply(factor, np.insert(areas.cumsum(axis), 0, 0, axis)))


@builtin(
    type_rule=dynamic,
    effects=PURE,
    numpy=[
        Pattern(
            "x: vector, y: vector",
            "abs({x} @ np.roll({y}, 1) - {y} @ np.roll({x}, 1)) / 2",
            "scalar",
        )
    ],
)
def polyarea(x: Value, y: Value, dim: Value = None) -> Value:
    """Area of the polygon with the given vertices."""
    decline_arguments("polyarea", INTEGER, x, y)
    reject_arguments("polyarea", EMPTY, x)
    if to_floating(x).shape != to_floating(y).shape:
        raise OctaveError("polyarea: X and Y must have the same shape")
    (across, axis), (up, _) = (along(to_floating(side), dim, "polyarea") for side in (x, y))
    return abs(sum_(across * (np.roll(up, -1, axis) - np.roll(up, 1, axis)), axis + 1)) / 2


def _field(args: tuple[Value, ...], who: str) -> list[tuple[Array, ...]]:
    """The slopes along x, y and perhaps z of each component of a vector field."""
    if len(args) not in (2, 3, 4, 6):
        raise invalid_call(who)
    size = 2 if len(args) in (2, 4) else 3
    components = [to_floating(arg) for arg in args[-size:]]
    if components[0].ndim != size or len({each.shape for each in components}) > 1:
        raise OctaveError(f"{who}: the components must be {size}-D arrays of the same size")
    # Coordinates are vectors, or grids as from meshgrid.
    lines = [
        grid if is_vector(grid) else np.moveaxis(grid, axis, -1)[(0,) * (size - 1)]
        for grid, axis in zip(map(to_floating, args[:-size]), (1, 0, 2), strict=False)
    ]
    return [gradient(component, *lines, nargout=size) for component in components]


@builtin(type_rule=dynamic, effects=PURE)
def divergence(*args: Value) -> Value:
    """Divergence of a vector field sampled on a grid."""
    decline_arguments("divergence", NON_FLOAT, *args[:2])
    return from_array(sum(slopes[at] for at, slopes in enumerate(_field(args, "divergence"))))


@builtin(type_rule=dynamic, effects=PURE)
def curl(*args: Value, nargout: int = 1) -> Value:
    """Curl of a vector field sampled on a grid; with one output, its angular velocity."""
    decline_arguments("curl", NON_FLOAT, *args[:2])
    u, v, *rest = _field(args, "curl")
    if not rest:
        turning = v[0] - u[1]
        return outputs(nargout, turning, turning / 2) if nargout > 1 else turning / 2
    if nargout not in (2, 3):
        raise NotSupported("the angular velocity of a 3-D field", "ask curl for its components")
    w = rest[0]
    return outputs(nargout, w[1] - v[2], u[2] - w[0], v[0] - u[1])


@builtin(type_rule=dynamic, effects=PURE)
def del2(x: Value, *spacings: Value) -> Value:
    """A quarter of the discrete Laplacian of a matrix."""
    array = to_fractional(x, "del2")
    if array.ndim > 2 or min(array.shape) < 4 or any(to_numeric(h).size != 1 for h in spacings):
        raise NotSupported("del2 of anything but an evenly spaced matrix of at least 4x4")
    if len(spacings) > 2:
        raise invalid_call("del2")
    steps = [to_float(spacing, "del2") for spacing in spacings or (1,)]
    total = np.zeros_like(array)
    for axis, step in ((1, steps[0]), (0, steps[-1])):
        inner = np.moveaxis(np.diff(array, 2, axis) / step**2, axis, 0)
        # The edges continue the inner values in a straight line.
        whole = np.vstack([2 * inner[0] - inner[1], inner, 2 * inner[-1] - inner[-2]])
        total += np.moveaxis(whole, 0, axis)
    return total / 4
