"""Taking cell arrays apart, and passing several values around."""

import numpy as np

from octport.builtins.effects import PURE, Effect
from octport.builtins.registry import builtin
from octport.builtins.rules.base import dynamic
from octport.builtins.rules.containers import distributed, joined_cells
from octport.runtime.calls import call, to_function
from octport.runtime.concatenation import join, to_common_class
from octport.runtime.errors import OctaveError
from octport.runtime.strings import is_cell, items_of
from octport.runtime.values import (
    Array,
    Value,
    cell_array,
    class_of,
    from_array,
    inherit_quotes,
    shape_of,
    to_int,
    to_numeric,
)


@builtin(type_rule=joined_cells, effects=PURE)
def cell2mat(cells: Value) -> Value:
    """Join the arrays in a cell array into one."""
    if 0 in (shape := shape_of(cells)):
        return np.zeros(shape)
    if not is_cell(cells):
        raise OctaveError("cell2mat: C must be a cell array")
    items = items_of(cells)
    if set(map(type, items)) <= {float, int, np.float64}:
        return from_array(np.array(items, float).reshape(shape, order="F"))
    classes = set(map(class_of, items))
    if len(classes) > 1 and classes & {"char", "cell", "struct"}:
        raise OctaveError("cell2mat: wrong type elements or mixed cells, structs, and matrices")
    blocks = cell_array(to_common_class(items), shape)
    # Octave joins along the longest dimension first, which decides what counts as a mismatch.
    for axis in sorted(range(len(shape)), key=lambda axis: -shape[axis]):
        blocks = _join_along(blocks, axis)
    return inherit_quotes(from_array(blocks.item()), *items)


def _join_along(blocks: Array, axis: int) -> Array:
    lines = np.moveaxis(blocks, axis, -1)
    joined = np.empty(lines.shape[:-1], object)
    for place in np.ndindex(joined.shape):
        parts = lines[place].tolist()
        joined[place] = join(parts, axis, lambda *_: OctaveError("cat: dimension mismatch"), False)
    return np.expand_dims(joined, axis)


@builtin(type_rule=distributed, effects=Effect.FORWARDS_ARGUMENTS)
def deal(*args: Value, nargout: int = 1) -> Value:
    """Copy one input to every output, or each input to its output."""
    count = max(nargout, 1)
    if len(args) not in (1, count):
        raise OctaveError("deal: nargin > 1 and nargin != nargout")
    return args[0] if count == 1 else args * (count // len(args))


@builtin(type_rule=dynamic, effects=Effect.CALLS_FUNCTION | Effect.RETAINS_ARGUMENTS)
def nthargout(wanted: Value, *args: Value) -> Value:
    """Chosen outputs of a function; several come as a cell array."""
    places = [to_int(place, "nthargout") for place in to_numeric(wanted).ravel(order="F")]
    count = max(places)
    if not (callable(args[0]) or isinstance(args[0], str)):
        count, args = to_int(args[0], "nthargout"), args[1:]
    if min(places) < 1 or max(places) > count:
        raise OctaveError("nthargout: N and NTOT must consist of positive integers")
    results = call(to_function(args[0], "nthargout"), *args[1:], nargout=count)
    chosen = [results[place - 1] if count > 1 else results for place in places]
    return chosen[0] if len(chosen) == 1 else cell_array(chosen, shape_of(wanted))
