"""Sorting and searching, for numbers, characters and cell arrays of strings."""

import numpy as np

from octport.builtins.effects import ALLOCATES, PURE
from octport.builtins.patterns import Pattern
from octport.builtins.registry import builtin
from octport.builtins.rules.base import dynamic, returns
from octport.builtins.rules.manipulation import rearranged
from octport.builtins.rules.reductions import sorted_elements
from octport.runtime.argument_kinds import (
    EMPTY,
    FLOAT32,
    LOGICAL,
    MATRIX,
    NON_FLOAT,
    NULL,
    decline_arguments,
    reject_arguments,
)
from octport.runtime.errors import NotSupported, OctaveError
from octport.runtime.numeric import (
    along,
    epsilon,
    flat,
    is_omitted,
    is_vector,
    is_whole,
    outputs,
    to_floating,
    to_vector,
)
from octport.runtime.values import (
    Array,
    Value,
    class_of,
    encode,
    from_array,
    to_array,
    to_float,
    to_numeric,
    to_text,
)
from octport.types import value_type as t


def sort_keys(array: Array, who: str) -> Array:
    """Real numbers that NumPy puts in the order that Octave gives the elements of `array`."""
    kind = array.dtype.kind
    if kind == "S":
        return array.view(np.uint8)
    if kind == "O":
        if any(class_of(item) != "char" for item in array.flat):
            raise OctaveError(f"{who}: only cell arrays of character strings may be sorted")
        texts = [encode(to_text(item, who)) for item in array.flat]
        ranks = {text: rank for rank, text in enumerate(sorted(set(texts)))}
        return np.array([ranks[text] for text in texts], np.intp).reshape(array.shape)
    if kind == "c":
        angles = np.angle(array)
        polar = np.abs(array) + 1j * np.where(angles == -np.pi, np.pi, angles)
        places = np.unique(polar, return_inverse=True)[1].reshape(array.shape)
        return np.where(np.isnan(array), np.nan, places)
    return array if kind in "bfiu" else to_numeric(array)


def _order(keys: Array, axis: int, descending: bool) -> Array:
    """Stable in either direction."""
    if not descending:
        return keys.argsort(axis, kind="stable")
    return keys.shape[axis] - 1 - np.flip(np.flip(keys, axis).argsort(axis, kind="stable"), axis)


@builtin(type_rule=sorted_elements, effects=ALLOCATES)
def sort(x: Value, *args: Value, nargout: int = 1) -> Value:
    """Sort along a dimension, "ascend" or "descend"; also gives the order."""
    modes = [arg.lower() for arg in args if isinstance(arg, str)]
    dims = [arg for arg in args if not isinstance(arg, str)]
    if len(modes) > 1 or len(dims) > 1:
        raise OctaveError("sort: DIM must be a valid dimension, and MODE a string")
    if modes and modes[0] not in ("ascend", "descend"):
        raise OctaveError('sort: MODE must be either "ascend" or "descend"')
    array, axis = along(to_array(x), dims[0] if dims else None, "sort")
    keys, descending = sort_keys(array, "sort"), modes == ["descend"]
    if nargout < 2 and keys is array:
        ordered = np.sort(array, axis)
        return from_array(np.flip(ordered, axis) if descending else ordered)
    order = _order(keys, axis, descending)
    return outputs(nargout, np.take_along_axis(array, order, axis), order + 1.0)


def row_order(keys: Array) -> Array:
    return np.lexsort(keys.T[::-1]) if keys.shape[1] else np.arange(len(keys))


@builtin(
    type_rule=rearranged(),
    effects=PURE,
    numpy=[
        Pattern(
            "A: 2d real",
            ("{A}[np.lexsort({A}.T[::-1])]", "np.lexsort({A}.T[::-1]) + 1"),
            "matrix number, column int",
        ),
        Pattern(
            "A: 2d real, k: int",
            ("{A}[np.argsort(np.sign({k}) * {A}[:, abs({k}) - 1], stable=True)]",),
            "matrix number",
            "k < 0",
            example="[1 2; 3 4; 0 3], -2",
        ),
        Pattern(
            "A: 2d real, k: int",
            (
                "{A}[np.argsort({A}[:, {k} - 1], stable=True)]",
                "np.argsort({A}[:, {k} - 1], stable=True) + 1",
            ),
            "matrix number, column int",
        ),
        Pattern(
            "A: 2d real stored, k: vector as_int",
            (
                "{A}[np.lexsort(({A}[:, np.abs({k}) - 1] * np.sign({k})).T[::-1])]",
                "np.lexsort(({A}[:, np.abs({k}) - 1] * np.sign({k})).T[::-1]) + 1",
            ),
            "matrix same, column int",
            example="[1 2; 1 3; 0 5], [1 -2]",
        ),
    ],
)
def sortrows(x: Value, columns: Value = None, *, nargout: int = 1) -> Value:
    """Sort the rows by the given columns, a negative one descending; also gives the order."""
    reject_arguments("sortrows", NULL | LOGICAL, columns)
    array = to_array(x)
    if array.ndim != 2:
        raise OctaveError("sortrows: A must be a 2-D matrix")
    if isinstance(columns, str):
        raise NotSupported("sortrows with a direction by name", "negate the column number")
    width = array.shape[1]
    chosen = np.arange(1, width + 1) if columns is None else to_vector(columns, "sortrows", "C")
    if not is_whole(chosen) or (chosen == 0).any() or (np.abs(chosen) > width).any():
        raise OctaveError("sortrows: all elements of C must be in the range [1, columns (A)]")
    order = np.arange(len(array))
    for column in chosen[::-1]:
        keys = sort_keys(array[order, int(abs(column)) - 1], "sortrows")
        order = order[_order(keys, 0, column < 0)]
    return outputs(nargout, array[order], order + 1.0)


@builtin(
    type_rule=returns(t.BOOLEAN),
    effects=PURE,
    numpy=[
        Pattern(
            "x: vector real", "np.array_equal({x}, np.sort({x}), equal_nan=True)", "scalar bool"
        )
    ],
)
def issorted(x: Value, *options: Value) -> Value:
    """Whether a vector, or with "rows" a matrix, is in order."""
    array, words = to_array(x), [to_text(option, "issorted").lower() for option in options]
    if "rows" in words:
        words.remove("rows")
    elif array.size and not is_vector(array):
        raise OctaveError("issorted: needs a vector")
    else:
        array = array.reshape(-1, 1)
    signs = {"ascend": [1], "descend": [-1], "either": [1, -1]}
    mode = words[0].removesuffix("ing") if words else "ascend"
    if mode not in signs:
        raise OctaveError('issorted: MODE must be "ascend", "descend", or "either"')
    columns = np.arange(1.0, array.shape[1] + 1)
    orders = (to_array(sortrows(array, sign * columns, nargout=2)[1]) for sign in signs[mode])
    return any((np.diff(order.ravel()) > 0).all() for order in orders)


@builtin(
    type_rule=dynamic,
    effects=PURE,
    numpy=[
        Pattern(
            "table: vector real, x: array real",
            'np.searchsorted({table}, {x}, side="right")',
            "int",
            "fixed",
            example="[1 2 3], [0 2 2.5 9]",
        )
    ],
)
def lookup(table: Value, y: Value, options: Value = "") -> Value:
    """For each value, the index of the last entry of a sorted table that is not beyond it."""
    decline_arguments("lookup", MATRIX, table)
    decline_arguments("lookup", LOGICAL, table, y)
    entries, flags = flat(to_array(table)), set(to_text(options, "lookup"))
    if flags - set("mblr"):
        raise NotSupported(f'the option "{options}" of lookup')
    if entries.dtype.kind == "O":
        wanted = np.array([[y]], object) if isinstance(y, str) else to_array(y)
    else:
        entries, wanted = flat(to_numeric(table)), to_numeric(y)
    keys = sort_keys(np.concatenate([entries, wanted.ravel()]), "lookup")
    known, sought = keys[: len(entries)], keys[len(entries) :].reshape(wanted.shape)
    if len(known) > 1 and known[0] > known[-1]:
        found = len(known) - np.searchsorted(known[::-1], sought, "left")
    else:
        found = np.searchsorted(known, sought, "right")
    if flags & set("mb"):
        matches = known[found - 1] == sought if len(known) else found > 0
        return from_array(matches if "b" in flags else matches * found.astype(float))
    if "r" in flags:
        found = np.minimum(found, len(known) - 1)
    return from_array(np.maximum(found, 1 if "l" in flags else 0).astype(float))


@builtin(type_rule=dynamic, effects=PURE)
def cplxpair(z: Value, tolerance: Value = None) -> Value:
    """Sort a vector into conjugate pairs by real part, followed by its real numbers."""
    decline_arguments("cplxpair", NON_FLOAT & ~EMPTY | FLOAT32 & EMPTY, z)
    reject_arguments("cplxpair", NON_FLOAT & ~EMPTY, tolerance)
    array = to_floating(z)
    if array.size and not is_vector(array):
        raise NotSupported("cplxpair of a matrix", "pair each column")
    limit = 100 * epsilon(array) if is_omitted(tolerance) else to_float(tolerance, "cplxpair")
    values = array.ravel()
    is_real = np.abs(values.imag) <= limit * np.abs(values)
    waiting = sorted(values[~is_real].tolist(), key=lambda value: value.real)
    paired = []
    while waiting:
        first = waiting.pop(0)
        distances = np.abs(np.conj(first) - np.array(waiting))
        if not waiting or distances.min() > limit * abs(first):
            raise OctaveError("cplxpair: could not pair all complex numbers")
        paired += sorted([first, waiting.pop(distances.argmin())], key=lambda value: value.imag)
    result = np.array([*paired, *np.sort(values[is_real].real)], array.dtype)
    return from_array(result.reshape(array.shape))
