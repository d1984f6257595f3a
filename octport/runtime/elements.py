"""Writing to and deleting the elements that one `(...)` picks."""

import numpy as np
from numpy import ndarray

from octport.runtime import output
from octport.runtime.concatenation import with_fields
from octport.runtime.dimensions import Shape, folded, trimmed
from octport.runtime.errors import OctaveError, nonconformant
from octport.runtime.growth import blank, enlarged, resized
from octport.runtime.operators import NUMERIC_CLASSES, REALS, truth
from octport.runtime.storage import type_name
from octport.runtime.subscripts import Subscript, grid, is_colon, parse, resolve, whole
from octport.runtime.values import (
    DOUBLE,
    INTEGER_CLASSES,
    Array,
    Value,
    cast,
    cell_array,
    class_of,
    form_of,
    to_array,
    with_form,
)


def put(target: Value, subscripts: tuple[Value, ...], value: Value) -> Array:
    """`target(subscripts...) = value`, in place unless the size or the class must change."""
    if not subscripts:
        raise OctaveError("invalid empty index list")
    array, source = _to_one_class(target, value)
    if np.may_share_memory(array, source):
        source = source.copy()
    if not array.flags.writeable:
        array = array.copy()
    if form_of(array) and (form_of(array) != "diagonal" or source.size != 1):
        with_form(array, None)
    if len(subscripts) == 1:
        return _put_linear(array, parse(subscripts[0], 0, 1, array.size), source)
    return _put_block(array, subscripts, source)


def _to_one_class(target: Value, value: Value) -> tuple[Array, Array]:
    if type(target) is ndarray and target.dtype is DOUBLE and _is_double(value):
        return to_array(target), to_array(value)
    given = class_of(value)
    own = given if target is None else class_of(target)
    if own == "function_handle":
        raise OctaveError("can't perform indexed assignment for function handle type")
    if target is None:
        source = to_array(value)
        return blank((1, 1) if given == "struct" else (0, 0), source.dtype), source
    array = to_array(target)
    if own == "cell":
        return array, to_array(value) if given == "cell" else cell_array([value])
    if own == "struct":
        if given != "struct":
            raise OctaveError("invalid structure assignment")
        return _to_same_fields(array, to_array(value))
    if given not in NUMERIC_CLASSES:
        raise OctaveError(
            f"operator =: no conversion for assignment of '{type_name(value)}' "
            f"to indexed '{type_name(target)}'"
        )
    return _to_same_numbers(array, own, to_array(value), given)


def _is_double(value: Value) -> bool:
    return type(value) in REALS or (type(value) is ndarray and value.dtype is DOUBLE)


def _to_same_fields(array: Array, source: Array) -> tuple[Array, Array]:
    if not array.dtype.names:
        return blank(array.shape, source.dtype), source
    return array, with_fields(source, array.dtype, "incompatible fields in struct assignment")


def _to_same_numbers(array: Array, own: str, source: Array, given: str) -> tuple[Array, Array]:
    """The target keeps its class, except where Octave has no such conversion."""
    if source.dtype.kind == "c":
        single = own == "single" or (own in INTEGER_CLASSES and given == "single")
        floats = cast(array, "single" if single else "double")
        return floats.astype(np.result_type(floats, np.complex64), copy=False), source
    if own == given:
        return array, source
    if (own == "logical" and given == "single") or (
        own == "char" and (given == "single" or given in INTEGER_CLASSES)
    ):
        return cast(array, "double"), cast(source, "double")
    if own == "logical":
        flags = truth(source)
        if (cast(source, "double") != flags).any():
            output.warn(
                "value not equal to 1 or 0 converted to logical 1", "Octave:logical-conversion"
            )
        return array, flags
    if own == "char" and np.isnan(source).any():
        raise OctaveError("invalid conversion from NaN to character")
    return array, cast(source, own)


def _put_linear(array: Array, pick: Subscript, source: Array) -> Array:
    if source.size not in (1, pick.count):
        raise nonconformant("=", (pick.count, 1), source.shape)
    if pick.extent > array.size:
        if array.ndim > 2 or (len(array) > 1 and array.shape[1] != 1):
            raise _ambiguous_growth()
        array = enlarged(array, (1, pick.extent) if len(array) <= 1 else (pick.extent, 1))
    entries = source.reshape(source.size, order="F")
    if array.flags.f_contiguous:
        array.ravel("F")[pick.key] = entries
    elif pick.shape is None and source.size > 1:
        array[...] = entries.reshape(array.shape, order="F")
    else:
        array[np.unravel_index(pick.places(), array.shape, order="F")] = entries
    return array


def _put_block(array: Array, subscripts: tuple[Value, ...], source: Array) -> Array:
    lengths = folded(array.shape, len(subscripts))
    picks = resolve(subscripts, lengths)
    if not any(array.shape):
        lengths, picks = (0,) * len(picks), _with_colons_fitted(picks, source.shape)
    counts = tuple([pick.count for pick in picks])
    if source.size == 1:
        source = source.reshape((1,) * len(counts))
    elif counts == source.shape or _without_ones(counts) == _without_ones(source.shape):
        source = source.reshape(counts)
    elif 0 in counts and source.size == 0:
        return array
    else:
        raise nonconformant("=", trimmed(counts), source.shape[: len(counts)])
    needed = tuple(map(max, lengths, [pick.extent for pick in picks], strict=False))
    if needed != lengths:
        if array.ndim > len(lengths):
            raise _ambiguous_growth()
        array = enlarged(array, needed)
    if array.ndim > len(needed):
        array = np.asfortranarray(array)  # so that the folded array is a view
    array.reshape(needed, order="F")[grid(picks)] = source
    return array


def _without_ones(shape: Shape) -> list[int]:
    return [length for length in shape if length != 1]


def _with_colons_fitted(picks: list[Subscript], shape: Shape) -> list[Subscript]:
    """In an array that has no size yet, a colon takes its length from the value."""
    spanning = [axis for axis, pick in enumerate(picks) if pick.shape is None or pick.count != 1]
    exact = len(spanning) == len(shape) or all(pick.shape is None for pick in picks)
    lengths = dict(zip(spanning, shape if exact else _without_ones(shape), strict=False))
    return [
        whole(lengths.get(axis, 1)) if pick.shape is None else pick
        for axis, pick in enumerate(picks)
    ]


def _ambiguous_growth() -> OctaveError:
    return OctaveError(
        "Invalid resizing operation or ambiguous assignment to an out-of-bounds array element",
        "Octave:invalid-resize",
    )


def remove(array: Array, subscripts: tuple[Value, ...]) -> Array:
    """`array(subscripts...) = []`, without writing to `array`."""
    if not subscripts:
        raise OctaveError("invalid empty index list")
    if len(subscripts) == 1:
        return _remove_linear(array, subscripts[0])
    picks = resolve(subscripts, folded(array.shape, len(subscripts)))
    axes = [axis for axis, pick in enumerate(picks) if pick.shape is not None]
    if not axes:
        return resized(array, (0, *array.shape[1:]))
    if len(axes) > 1:
        if any(pick.count == 0 for pick in picks[: axes[1] + 1]):
            return array.view()
        raise OctaveError("a null assignment can only have one non-colon index")
    if axes[0] >= array.ndim:
        raise OctaveError("invalid dimension in delete_elements")
    return _without(array, picks[axes[0]], axes[0], "..,I,..")


def _remove_linear(array: Array, subscript: Value) -> Array:
    if is_colon(subscript):
        return resized(array, (0, 0))
    pick = parse(subscript)
    if pick.count == 0:
        return array.view()
    kept = _without(array.reshape(array.size, order="F"), pick, 0, "I")
    is_column = array.ndim == 2 and array.shape[1] == 1 and len(array) != 1
    is_row = array.ndim == 2 and len(array) == 1
    # A matrix that loses one run of elements becomes a row, and otherwise a column.
    is_run = type(pick.key) is slice or pick.count == 1
    if class_of(subscript) == "logical":
        is_run = pick.extent == pick.count
    is_row = is_row and (array.size > 1 or is_run)
    return kept[None] if is_row or (is_run and not is_column) else kept[:, None]


def _without(array: Array, pick: Subscript, axis: int, place: str) -> Array:
    length = array.shape[axis]
    if pick.extent > length:
        raise OctaveError(
            f"A({place}) = []: index out of bounds: value {pick.extent} out of bound {length}",
            "Octave:index-out-of-bounds",
        )
    keep = np.ones(length, bool)
    keep[pick.key] = False
    return array[(slice(None),) * axis + (keep,)]
