"""Making structs, and working with their fields by name."""

import numpy as np

from octport.builtins.effects import ALLOCATES, PURE, Effect
from octport.builtins.registry import builtin
from octport.builtins.rules.base import STRING_COLUMN, dynamic, returns
from octport.builtins.rules.containers import struct_of_pairs, without_fields
from octport.builtins.rules.queries import field_test
from octport.runtime.assignment import assign
from octport.runtime.dimensions import padded, to_axis
from octport.runtime.errors import OctaveError
from octport.runtime.indexing import Step, expand
from octport.runtime.strings import is_cell, is_char, items_of, texts_of
from octport.runtime.values import (
    Array,
    Struct,
    Value,
    cell_array,
    class_of,
    copy,
    from_array,
    shape_of,
    struct_dtype,
    to_array,
    to_numeric,
    to_text,
    unwrap_scalar,
)
from octport.types import value_type as t


def _names(value: Value) -> list[str] | None:
    """The field names of a struct, or of a caught error; None for anything else."""
    if type(value) is Struct:
        return list(vars(value))
    if isinstance(value, OctaveError):
        return ["message", "identifier", "stack"]
    return list(to_array(value).dtype.names or ()) if class_of(value) == "struct" else None


def _columns(value: Value, who: str) -> dict[str, Array]:
    """Each field of a struct array, as a cell array of the struct's shape."""
    if class_of(value) != "struct":
        raise OctaveError(f"{who}: first argument must be a struct")
    records = to_array(value)
    return {name: records[name] for name in records.dtype.names or ()}


def _from_columns(columns: dict[str, Array], shape: tuple[int, ...]) -> Value:
    records = np.empty(shape, struct_dtype(columns))
    for name, column in columns.items():
        records[name] = column.reshape(shape if column.size != 1 else (1,) * len(shape))
    return from_array(records)


@builtin(type_rule=struct_of_pairs, effects=Effect.RETAINS_ARGUMENTS)
def struct(*args: Value) -> Value:
    """A struct from names and values; values that are cell arrays make a struct array."""
    if len(args) == 1 and class_of(args[0]) == "struct":
        return args[0]
    if len(args) == 1 and class_of(args[0]) == "double" and shape_of(args[0]) == (0, 0):
        return _from_columns({}, (0, 0))
    if len(args) % 2 or not all(is_char(name) and shape_of(name)[0] == 1 for name in args[::2]):
        raise OctaveError('struct: additional arguments must occur as "field", VALUE pairs')
    columns, shape, first = {}, (1, 1), 0
    for place in range(2, len(args) + 1, 2):
        value = args[place - 1]
        column = to_array(value) if is_cell(value) else cell_array([unwrap_scalar(value)])
        if column.size != 1:
            if first and column.shape != shape:
                raise OctaveError(
                    f"struct: dimensions of parameter {first} "
                    f"do not match those of parameter {place}"
                )
            shape, first = column.shape, first or place
        columns[to_text(args[place - 2], "struct")] = column
    return _from_columns(columns, shape)


@builtin(type_rule=returns(STRING_COLUMN), effects=ALLOCATES)
def fieldnames(value: Value) -> Array:
    """The names of a struct's fields, as a cell column."""
    if (names := _names(value)) is None:
        raise OctaveError("fieldnames: Invalid input argument")
    return cell_array(names, (len(names), 1))


@builtin(type_rule=returns(t.COUNT), effects=ALLOCATES)
def numfields(value: Value) -> Value:
    """The number of fields of a struct."""
    if (names := _names(value)) is None:
        raise OctaveError("numfields: argument must be a struct")
    return np.float64(len(names))


@builtin(type_rule=field_test, effects=ALLOCATES)
def isfield(value: Value, name: Value) -> Value:
    """Whether a struct has a field, or each of several."""
    if type(value) is Struct and type(name) is str:
        return name in value
    if (names := _names(value)) is None:
        return False
    if not is_cell(name):
        return isinstance(name, str) and name in names
    found = np.array([isinstance(item, str) and item in names for item in items_of(name)], bool)
    return from_array(found.reshape(shape_of(name), order="F"))


@builtin(type_rule=without_fields, effects=PURE)
def rmfield(value: Value, names: Value) -> Value:
    """A struct without some of its fields."""
    columns = _columns(value, "rmfield")
    for name in texts_of(names, "rmfield"):
        if columns.pop(name.rstrip(), None) is None:
            raise OctaveError(f"rmfield: structure does not contain field {name}")
    return _from_columns(columns, shape_of(value))


def _steps(path: tuple[Value, ...], who: str) -> list[Step]:
    if not path or not all(is_char(step) or is_cell(step) for step in path):
        raise OctaveError(f"{who}: invalid index")
    return [tuple(items_of(step)) if is_cell(step) else to_text(step, who) for step in path]


@builtin(type_rule=dynamic, effects=Effect.CALLS_FUNCTION)
def getfield(value: Value, *path: Value) -> Value:
    """The value at the end of a chain of field names and cells of subscripts."""
    if not (found := expand(value, *_steps(path, "getfield"))):
        raise OctaveError("indexing produces no results")
    return found[0]


@builtin(type_rule=dynamic, effects=Effect.RETAINS_ARGUMENTS)
def setfield(value: Value, *args: Value) -> Value:
    """A struct with the value at the end of a chain of field names and subscripts replaced."""
    return assign(copy(value), *_steps(args[:-1], "setfield"), args[-1])


@builtin(type_rule=dynamic, effects=PURE)
def orderfields(value: Value, order: Value = None, *, nargout: int = 1) -> Value:
    """A struct with its fields sorted, or ordered by another struct, names or a permutation."""
    columns = _columns(value, "orderfields")
    names = list(columns)
    if order is None:
        wanted = sorted(names)
    elif is_cell(order) or class_of(order) == "struct":
        wanted = texts_of(order if is_cell(order) else fieldnames(order), "orderfields")
    else:
        by_place = dict(enumerate(names, 1))
        wanted = [by_place.get(place, "") for place in to_numeric(order).flat]
    if sorted(wanted) != sorted(names):
        raise OctaveError("orderfields: the new order must name each field once")
    result = _from_columns({name: columns[name] for name in wanted}, shape_of(value))
    if nargout > 1:
        return result, from_array(np.array([names.index(name) + 1.0 for name in wanted]))
    return result


@builtin(type_rule=returns(t.CELLS), effects=PURE)
def struct2cell(value: Value) -> Array:
    """The values of a struct's fields, down the first dimension of a cell array."""
    columns = _columns(value, "struct2cell")
    cells = np.empty((len(columns), *shape_of(value)), object)
    for place, column in enumerate(columns.values()):
        cells[place] = column
    return from_array(cells)


@builtin(type_rule=dynamic, effects=Effect.RETAINS_ARGUMENTS)
def cell2struct(cells: Value, fields: Value, dim: Value = 1) -> Value:
    """A struct array whose fields run along one dimension of a cell array."""
    if not is_cell(cells):
        raise OctaveError("cell2struct: argument CELL must be of type cell array")
    axis = to_axis(dim, "cell2struct")
    names = [name.rstrip() for name in texts_of(fields, "cell2struct")]
    layers = np.moveaxis(padded(to_array(cells), axis + 1), axis, 0)
    if len(names) != len(layers):
        raise OctaveError("cell2struct: number of FIELDS does not match dimension")
    shape = layers.shape[1:] if layers.ndim > 2 else (layers.shape[1], 1)
    return _from_columns(dict(zip(names, layers, strict=True)), shape)
