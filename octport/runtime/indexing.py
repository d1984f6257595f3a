"""Reading with `(...)`, `{...}` and `.name`. Subscripts count from 1, and ":" is a lone colon."""

import numpy as np
from numpy import ndarray

from octport.runtime import calls
from octport.runtime.dimensions import folded, trimmed
from octport.runtime.errors import OctaveError
from octport.runtime.operators import BOOL, SMALL_INTEGERS
from octport.runtime.storage import keep_form, matrix_form, type_name
from octport.runtime.subscripts import (
    Subscript,
    along,
    check_bounds,
    element,
    grid,
    is_colon,
    offset,
    parse,
    resolve,
    run_of,
)
from octport.runtime.values import (
    DOUBLE,
    Array,
    Object,
    Struct,
    Value,
    class_of,
    error_struct,
    form_of,
    from_array,
    get_error_stack,
    inherit_quotes,
    shape_of,
    to_array,
)

# A tuple is `(...)`, a list is `{...}` and a string is `.name`.
Step = tuple[Value, ...] | list[Value] | str
CELL = np.dtype(object)
# The dtypes whose NumPy scalars are already Octave values.
_SCALAR_CODES = frozenset("df?" + "".join(np.dtype(kind).char for kind in SMALL_INTEGERS))


def index(value: Value, *subscripts: Value) -> Value:
    """`value(subscripts...)`. The result may share memory with `value`."""
    if type(value) is ndarray:
        if value.ndim == 2 and value.dtype.char in _SCALAR_CODES:
            rows, columns = value.shape
            if len(subscripts) == 1:
                place = offset(subscripts[0])
                if 0 <= place < rows * columns:
                    return value[place % rows, place // rows]
                if 1 in value.shape and (run := run_of(subscripts[0], rows * columns)):
                    return value[run] if columns == 1 else value[:, run]
                if (picked := _masked(value, subscripts[0])) is not None:
                    return picked
            elif len(subscripts) == 2:
                row, column = offset(subscripts[0]), offset(subscripts[1])
                if 0 <= row < rows and 0 <= column < columns:
                    return value[row, column]
                if (row and column) or not form_of(value):  # the first line of `eye` stays diagonal
                    if 0 <= row < rows and columns != 1 and is_colon(subscripts[1]):
                        return value[row : row + 1]
                    if 0 <= column < columns and rows != 1 and is_colon(subscripts[0]):
                        return value[:, column : column + 1]
                    if 0 <= row < rows and (run := run_of(subscripts[1], columns)):
                        return value[row : row + 1, run]
                    if 0 <= column < columns and (run := run_of(subscripts[0], rows)):
                        return value[run, column : column + 1]
            part = select(value, subscripts)
            return part if part.size != 1 else part[0, 0]
        if (
            value.ndim > 2
            and value.dtype.char in _SCALAR_CODES
            and (key := element(value, subscripts))
        ):
            return value[key]
    elif type(value) is str:
        if len(subscripts) == 1 and value.isascii():
            place = offset(subscripts[0])
            if 0 <= place < len(value):
                return value[place]
            pick = parse(subscripts[0], 0, 1, len(value))
            if type(pick.key) is slice and pick.shape and 0 < pick.extent <= len(value):
                return value[pick.key]
    elif isinstance(value, Object):
        return value.get_item(*subscripts)
    elif callable(value) and not isinstance(value, float):
        return calls.call(value, *subscripts)
    elif isinstance(value, OctaveError):
        select(np.empty((1, 1)), subscripts)
        return value
    return inherit_quotes(from_array(select(to_array(value), subscripts)), value)


def index_variable(name: str, value: Value, *subscripts: Value) -> Value:
    """`index`, with the variable's `name` in the message of an error, as Octave has it."""
    try:
        return index(value, *subscripts)
    except OctaveError as error:
        if error.message.startswith("index (") and not callable(value):
            raise OctaveError(name + error.message[6:], error.identifier) from None
        raise


def _masked(matrix: Array, mask: Value) -> Value:
    """`matrix(mask)` for a mask of the same size; otherwise None."""
    if type(mask) is not ndarray or mask.dtype is not BOOL or mask.shape != matrix.shape:
        return None
    if matrix.size == 1 or (matrix.size > 1000 and matrix.flags.f_contiguous):
        return None  # for long runs of memory, listing the places first is quicker
    picked = matrix.T[mask.T]
    return picked[0] if picked.size == 1 else picked[None] if len(matrix) == 1 else picked[:, None]


def select(array: Array, subscripts: tuple[Value, ...]) -> Array:
    """`array(subscripts...)`, as an array."""
    count = len(subscripts)
    if count == 1:
        return _select_linear(array, parse(subscripts[0], 0, 1, array.size))
    if count == 2 == array.ndim:
        lengths, source = array.shape, array
        picks = [parse(subscripts[0], 0, 2, lengths[0]), parse(subscripts[1], 1, 2, lengths[1])]
    elif count:
        lengths = folded(array.shape, count)
        picks, source = resolve(subscripts, lengths), array.reshape(lengths, order="F")
    else:
        return array
    check_bounds(picks, lengths, array.shape)
    result = source[grid(picks)]
    if count > 2:
        return result.reshape(trimmed(result.shape))
    if form_of(array) and result.size > 1:
        return keep_form(result, _form_of_part(array, picks))
    return result


def _select_linear(array: Array, pick: Subscript) -> Array:
    shape, size = pick.shape, array.size
    if shape is None:
        return array.reshape((size, 1), order="F")
    if pick.extent > size:
        check_bounds([pick], (size,), array.shape)
    if along(shape, pick.count):
        shape = along(array.shape, pick.count) or shape
    if len(shape) > 2:
        shape = trimmed(shape)
    if array.ndim == 2 and 1 in array.shape:
        entries = (array[0] if len(array) == 1 else array[:, 0])[pick.key]
    elif array.flags.f_contiguous or pick.count * 8 > size:
        entries = array.ravel("F")[pick.key]
    else:
        entries = array[np.unravel_index(pick.places(), array.shape, order="F")]
    return entries.reshape(shape, order="F")


def _form_of_part(array: Array, picks: list[Subscript]) -> str | None:
    """Reordering an identity makes a permutation; the corner of a diagonal matrix is diagonal."""
    form = matrix_form(array)
    rows, columns = picks
    if form is None or (rows.shape is None and columns.shape is None):
        return form
    size = len(array)
    orders = [pick.places() for pick in picks]
    in_order = [np.array_equal(order, np.arange(len(order))) for order in orders]
    if rows.count == columns.count == size == array.shape[1] and any(in_order):
        complete = all(len(np.unique(order)) == size for order in orders)
        if complete and array.dtype == DOUBLE and (array.diagonal() == 1).all():
            return "permutation"
    return form if form == "diagonal" and all(in_order) else None


def content(cell: Value, *subscripts: Value) -> Value:
    """`cell{subscripts...}` where one value is wanted: as in Octave, the first of several."""
    if type(cell) is ndarray and cell.dtype is CELL and cell.ndim == 2:
        rows, columns = cell.shape
        if len(subscripts) == 1:
            place = offset(subscripts[0])
            if 0 <= place < rows * columns:
                return cell[place % rows, place // rows]
        elif len(subscripts) == 2:
            row, column = offset(subscripts[0]), offset(subscripts[1])
            if 0 <= row < rows and 0 <= column < columns:
                return cell[row, column]
    return _first(_contents(cell, subscripts))


def field(value: Value, name: str) -> Value:
    """`value.name` where one value is wanted."""
    if type(value) is Struct and type(name) is str and name in value.__dict__:
        return value.__dict__[name]
    return _first(_fields(value, name))


def expand(value: Value, *steps: Step) -> list[Value]:
    """The comma-separated list that a chain such as `s(2).items{:}` gives."""
    if len(steps) == 2 and type(steps[0]) is tuple and type(steps[1]) is str:
        is_structs = type(value) is ndarray and value.ndim == 2 and value.dtype.names
        if (
            is_structs
            and steps[1] in value.dtype.names
            and min(map(offset, steps[0]), default=-1) >= 0
        ):
            return [content(value[steps[1]], *steps[0])]
    values = [value]
    for step in steps:
        if len(values) != 1:
            raise OctaveError(
                "a cs-list cannot be further indexed" if values else "indexing produces no results"
            )
        if type(step) is tuple:
            values = [index(values[0], *step)]
        elif type(step) is list:
            values = _contents(values[0], tuple(step))
        else:
            values = _fields(values[0], step)
    return values


def _first(values: list[Value]) -> Value:
    if not values:
        raise OctaveError("indexing produces no results")
    return values[0]


def _contents(cell: Value, subscripts: tuple[Value, ...]) -> list[Value]:
    if class_of(cell) != "cell":
        raise cannot_index(cell, "{")
    return select(to_array(cell), subscripts).ravel("F").tolist()


def _fields(value: Value, name: Value) -> list[Value]:
    name = field_name(name)
    if isinstance(value, Object):
        return [value.get_field(name)]
    if isinstance(value, OctaveError):
        if name in ("message", "identifier", "stack"):
            return [get_error_stack(value) if name == "stack" else getattr(value, name)]
        value = error_struct(value)
    if class_of(value) != "struct":
        raise cannot_index(value, ".")
    if name not in (value if type(value) is Struct else value.dtype.names):
        raise OctaveError(f"structure has no member '{name}'", "Octave:invalid-indexing")
    return [value[name]] if type(value) is Struct else value[name].ravel("F").tolist()


def field_name(name: Value) -> str:
    if not isinstance(name, str):
        raise OctaveError("dynamic structure field names must be strings")
    return name


def cannot_index(value: Value, bracket: str) -> OctaveError:
    kind = type_name(value).replace("scalar struct", "struct")
    return OctaveError(f"{kind} cannot be indexed with {bracket}")


def end(value: Value, position: int, count: int) -> int:
    """What `end` means as subscript number `position` of `count`."""
    if type(value) is ndarray:
        if count == 1:
            return value.size
        if count == value.ndim:
            return value.shape[position - 1]
    elif value is None:
        raise OctaveError("invalid use of 'end': may only be used to index existing value")
    return folded(shape_of(value), count)[position - 1]


def idx(subscript: Value) -> Value:
    """A numeric subscript, checked and counted from 0: an int, or a flat array in column order."""
    place = offset(subscript)
    if place >= 0:
        return place
    pick = parse(subscript)
    return pick.extent - 1 if pick.count == 1 else pick.places()


def indices(subscript: Value) -> Array:
    """Octave's subscripts as a flat array of NumPy's; anything but 1, 2, 3 ... raises."""
    place = offset(subscript)
    return np.array([place]) if place >= 0 else parse(subscript).places()
