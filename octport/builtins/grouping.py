"""Counting and accumulating values by bin or by subscript."""

import math

import numpy as np

from octport.builtins.effects import PURE, Effect
from octport.builtins.patterns import Pattern
from octport.builtins.reductions import max_, min_, sum_
from octport.builtins.registry import builtin
from octport.builtins.rules.algebra import computed
from octport.builtins.rules.base import dynamic
from octport.runtime import calls, output
from octport.runtime.argument_kinds import (
    EMPTY,
    FLOAT32,
    LOGICAL,
    MATRIX,
    NON_NUMERIC,
    TEXT,
    decline_arguments,
    reject_arguments,
)
from octport.runtime.errors import NotSupported, OctaveError
from octport.runtime.numeric import (
    along,
    first_axis_above_one,
    flat,
    is_omitted,
    is_whole,
    outputs,
    to_real,
)
from octport.runtime.values import (
    Array,
    Value,
    cast,
    cell_array,
    class_of,
    from_array,
    shape_of,
    to_array,
    to_float,
)
from octport.types import value_type as t


@builtin(
    type_rule=computed(t.UNKNOWN),
    effects=PURE,
    numpy=[
        Pattern(
            "x: vector real, e: vector real",
            "np.bincount(np.digitize({x}[{x} <= {e}[-1]], {e}), minlength=len({e}) + 1)[1:]",
            "x int",
            example="[0 1 2 2 5 7], 1:5",
        )
    ],
)
def histc(x: Value, edges: Value, dim: Value = None, *, nargout: int = 1) -> Value:
    """Counts of the values from each edge up to the next, and each value's bin."""
    reject_arguments("histc", LOGICAL & MATRIX, edges)
    array, limits = to_real(x, "histc"), flat(to_real(edges, "histc"))
    if not limits.size:
        raise OctaveError("histc: EDGES must not be empty")
    if (np.diff(limits) < 0).any():
        output.warn("histc: edge values not sorted on input")
        limits = np.sort(limits)
    array, axis = (
        (array, first_axis_above_one(array)) if dim is None else along(array, dim, "histc")
    )
    bins = np.where(array <= limits[-1], np.searchsorted(limits, array, "right"), 0)
    lines = np.moveaxis(bins, axis, -1)
    count, width = math.prod(lines.shape[:-1]), len(limits) + 1
    offsets = width * np.arange(count).reshape(*lines.shape[:-1], 1)
    counts = np.bincount((lines + offsets).ravel(), minlength=count * width)
    counts = counts.reshape(*lines.shape[:-1], width)[..., 1:]
    return outputs(nargout, np.moveaxis(counts, -1, axis).astype(float), bins.astype(float))


def _positions(subscripts: Value, size: Value) -> tuple[Array, tuple[int, ...]]:
    """The linear position of each row of subscripts, and the shape that they index."""
    table = to_array(subscripts)
    if table.dtype.kind == "O":
        table = np.column_stack([flat(to_array(column)) for column in table.flat])
    table = to_real(table if table.shape != (0, 0) else table.reshape(0, 1), "accumarray")
    if not is_whole(table) or (table < 1).any():
        raise OctaveError(
            "accumarray: subscripts must be positive integers", "Octave:index-out-of-bounds"
        )
    indices = table.astype(np.intp) - 1
    needed = tuple((indices.max(0, initial=-1) + 1).tolist())
    shape = needed if is_omitted(size) else tuple(map(int, flat(to_real(size, "accumarray"))))
    extent = (math.prod(shape),) if len(needed) == 1 else shape
    if len(extent) != len(needed) or any(np.greater(needed, extent)):
        raise OctaveError("accumarray: index out of range")
    positions = np.ravel_multi_index(tuple(indices.T), extent, order="F")
    return positions, shape if len(shape) > 1 else (shape[0], 1)


@builtin(
    type_rule=dynamic,
    effects=Effect.CALLS_FUNCTION | Effect.RETAINS_ARGUMENTS,
    numpy=[
        Pattern("k: column as_int, 1", "np.bincount({k} - 1)", "column int"),
        Pattern("k: column as_int, x: vector real", "np.bincount({k} - 1, weights={x})", "column"),
    ],
)
def accumarray(
    subscripts: Value,
    values: Value,
    size: Value = None,
    function: Value = None,
    fill: Value = None,
    sparse: Value = False,
) -> Value:
    """Sum, or combine with a function, the values that share a subscript."""
    reject_arguments("accumarray", NON_NUMERIC, subscripts)
    decline_arguments("accumarray", FLOAT32 & EMPTY, values)
    reject_arguments("accumarray", TEXT, values)
    if not is_omitted(sparse) and to_float(sparse, "accumarray"):
        raise NotSupported("a sparse result of accumarray")
    if shape_of(subscripts) == (1, 0):
        raise NotSupported("accumarray with an empty row of subscripts")
    positions, shape = _positions(subscripts, size)
    data = flat(to_array(values))
    if data.size not in (1, len(positions)):
        raise OctaveError("accumarray: dimension mismatch")
    data = np.broadcast_to(data, positions.shape)
    combine = sum_ if is_omitted(function) else calls.to_function(function, "accumarray")
    filler = 0.0 if is_omitted(fill) else to_float(fill, "accumarray")
    if combine is sum_ and data.dtype.char in "d?":
        result = np.bincount(positions, data, math.prod(shape)).astype(float)
        result[np.bincount(positions, minlength=len(result)) == 0] = filler
        return from_array(result.reshape(shape, order="F"))
    order = np.argsort(positions, kind="stable")
    used, starts = np.unique(positions[order], return_index=True)
    groups = np.split(data[order], starts)[1:]
    results = [to_array(calls.call(combine, from_array(group))) for group in groups]
    if any(result.size != 1 for result in results):
        raise OctaveError("accumarray: the function must return a scalar")
    combined = np.concatenate(results).ravel() if results else np.zeros(0)
    if combined.dtype.kind == "O":
        result = cell_array(np.zeros((0, 0)) for _ in range(math.prod(shape))).ravel()
    else:
        # Where zero could be mistaken for an extreme, Octave leaves NaN.
        if not filler and combine in (max_, min_) and data.dtype.kind == "f":
            beyond_zero = data < 0 if combine is max_ else data > 0
            filler = np.nan if beyond_zero.any() else 0.0
        background = cast(np.full(math.prod(shape), filler), class_of(combined))
        result = background.astype(combined.dtype).ravel()
    result[used] = combined
    return from_array(result.reshape(shape, order="F"))
