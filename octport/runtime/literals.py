"""`[...]` and `{...}`. Each argument is one row, as a list."""

from itertools import islice

import numpy as np
from numpy import ndarray

from octport.runtime.concatenation import join, to_common_class
from octport.runtime.dimensions import Shape, describe
from octport.runtime.errors import OctaveError
from octport.runtime.operators import REALS
from octport.runtime.values import (
    CHAR,
    DOUBLE,
    Array,
    Value,
    cell_array,
    class_of,
    decode,
    encode,
    from_array,
    inherit_quotes,
)


def matrix(*rows: list[Value]) -> Value:
    """`[a, b; c, d]` is `matrix([a, b], [c, d])`. The result is always fresh."""
    items = rows[0] if len(rows) == 1 else [item for row in rows for item in row]
    if not items:
        return np.empty((0, 0))
    if (result := plain_matrix(rows, items)) is not None:
        return result
    arrays = iter(to_common_class(items))
    strips = [join(list(islice(arrays, len(row))), 1, _mismatch) for row in rows if row]
    if len(strips) == 1:
        return inherit_quotes(from_array(strips[0]), *items)
    if all(class_of(item) == "char" for item in items) and all(s.ndim == 2 for s in strips):
        strips = _padded_with_spaces(strips)
    return inherit_quotes(from_array(join(strips, 0, _mismatch)), *items)


def plain_matrix(rows: tuple[list[Value], ...], items: list[Value]) -> Value:
    """The usual literals: real doubles that fit, or one row of strings. Otherwise None."""
    kinds = set(map(type, items))
    if kinds == {str}:
        if len(rows) > 1:
            return None
        text = "".join(items)
        return text if text.isascii() else decode(encode(text))
    try:
        if kinds <= REALS:
            return np.array(rows, DOUBLE) if len(items) > 1 else np.float64(items[0])
        blocks = []
        for item in items:
            if type(item) in REALS:
                item = np.array(item, DOUBLE, ndmin=2)
            elif type(item) is not ndarray or item.dtype is not DOUBLE or item.ndim != 2:
                return None
            blocks.append(item)
        if len(rows) == 1:
            result = np.concatenate(blocks, 1)
        elif set(map(len, rows)) == {1}:
            result = np.concatenate(blocks)
        else:
            rest = iter(blocks)
            result = np.concatenate([np.concatenate(list(islice(rest, len(r))), 1) for r in rows])
    except ValueError:
        return None
    return result if result.size != 1 else result[0, 0]


def _padded_with_spaces(strips: list[Array]) -> list[Array]:
    """Rows of text need not be of one length. Empty ones count only after some text, at the end."""
    while len(strips) > 1 and strips[0].size == 0:
        strips = strips[1:]
    strips = sorted(strips, key=lambda strip: strip.size == 0)
    width = max(strip.shape[1] for strip in strips)
    blocks = [np.full((len(strip), width), b" ", CHAR) for strip in strips]
    for block, strip in zip(blocks, strips, strict=True):
        block[:, : strip.shape[1]] = strip
    return blocks


def _mismatch(axis: int, first: Shape, second: Shape) -> OctaveError:
    direction = "horizontal" if axis else "vertical"
    return OctaveError(f"{direction} dimensions mismatch ({describe(first)} vs {describe(second)})")


def cells(*rows: list[Value]) -> Array:
    """`{a, b; c, d}` is `cells([a, b], [c, d])`."""
    if len(rows) == 1 and rows[0]:
        return cell_array(rows[0])
    filled = [row for row in rows if row]
    if not filled:
        return np.empty((0, 0), object)
    if len(set(map(len, filled))) > 1:
        raise OctaveError("number of columns must match")
    return cell_array(item for row in filled for item in row).reshape(len(filled), -1)
