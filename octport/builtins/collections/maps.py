"""`containers.Map`."""

from functools import partial
from typing import Any

import numpy as np

from octport.builtins.collections.mapping import num2cell
from octport.builtins.effects import Effect
from octport.builtins.registry import builtin
from octport.builtins.rules.base import ROW, dynamic, returns
from octport.runtime.errors import OctaveError
from octport.runtime.strings import is_cell, is_char, items_of
from octport.runtime.values import (
    DTYPES,
    Array,
    Object,
    Value,
    cast,
    cell_array,
    class_of,
    copy,
    encode,
    from_array,
    shape_of,
    to_array,
    to_float,
    to_text,
)
from octport.types import value_type as t

_KEY_TYPES = ("char", "double", "single", "int32", "uint32", "int64", "uint64")
_OPTIONS = ("keytype", "valuetype", "uniformvalues")


def _error(message: str) -> OctaveError:
    return OctaveError(f"containers.Map: {message}")


class _Map(Object):
    class_name = "containers.Map"
    properties = ("Count", "KeyType", "ValueType")

    def __init__(self, key_type: str, value_type: str) -> None:
        if key_type not in _KEY_TYPES:
            raise _error("unsupported key type")
        if value_type != "any" and value_type not in DTYPES:
            raise _error("unsupported value type")
        self.key_type, self.value_type = key_type, value_type
        self.entries: dict[Any, Value] = {}

    def shape(self) -> tuple[int, ...]:
        return (len(self.entries), 1)

    def hashed(self, key: Value) -> Any:
        """What stands for `key` in `entries`; None if it is of the wrong type."""
        if self.key_type == "char":
            return to_text(key, "containers.Map") if is_char(key) else None
        if self.key_type == "double" and isinstance(key, float | int):
            return float(key)
        if is_char(key) or class_of(key) not in DTYPES or shape_of(key) != (1, 1):
            return None
        return cast(to_array(key), self.key_type).item()

    def _checked(self, subscripts: tuple[Value, ...]) -> Any:
        if len(subscripts) != 1 or (key := self.hashed(subscripts[0])) is None:
            raise _error("specified key type does not match the type of this container")
        return key

    def find(self, key: Any, called: str) -> Value:
        if key not in self.entries:
            raise _error(
                f"{called} <{f'{key:g}' if isinstance(key, float) else key}> does not exist"
            )
        return self.entries[key]

    def get_item(self, *subscripts: Value) -> Value:
        return self.find(self._checked(subscripts), "specified key")

    def set_item(self, subscripts: tuple[Value, ...], value: Value) -> None:
        key, wanted = self._checked(subscripts), self.value_type
        if wanted not in ("any", "char") and not is_char(value) and _is_number(value):
            value = from_array(cast(to_array(value), wanted))
        elif wanted != "any" and not (wanted == "char" and is_char(value)):
            raise _error("specified value type does not match the type of this container")
        self.entries[key] = copy(value)  # a port may go on to write to its own array

    def get_field(self, name: str) -> Value:
        match name:
            case "Count":
                return np.uint64(len(self.entries))
            case "KeyType":
                return self.key_type
            case "ValueType":
                return self.value_type
            case "length":
                return np.float64(len(self.entries))
            case "keys":
                return keys(self)
            case "values":
                return values(self)
            case "isKey":
                return partial(isKey, self)
            case "remove":
                return partial(remove, self)
        raise _error(f"unknown property '{name}'")

    def in_order(self) -> list[Any]:
        return sorted(self.entries, key=encode if self.key_type == "char" else None)


def _is_number(value: Value) -> bool:
    return class_of(value) in DTYPES and shape_of(value) == (1, 1)


def _as_cells(value: Value) -> Array:
    """One key or value, or several, as a cell array."""
    if is_cell(value):
        return to_array(value)
    return (
        num2cell(value) if class_of(value) in DTYPES and not is_char(value) else cell_array([value])
    )


def _map(value: Value, who: str) -> _Map:
    if not isinstance(value, _Map):
        raise OctaveError(f"{who}: the first argument must be a containers.Map")
    return value


@builtin("containers.Map", type_rule=returns(t.make_elements(t.OBJECT)), effects=Effect.STATE)
def Map(*args: Value) -> Object:
    """A table of values by key, from keys and values or from a KeyType and a ValueType."""
    has_entries = bool(args) and not (isinstance(args[0], str) and args[0].lower() in _OPTIONS)
    pairs = args[2 * has_entries :]
    names = [name.lower() if isinstance(name, str) else "" for name in pairs[::2]]
    if len(args) % 2 or not set(names) <= set(_OPTIONS):
        raise _error("incorrect number of inputs specified")
    options = dict(zip(names, pairs[1::2], strict=True))
    if not has_entries:
        return _Map(options.get("keytype", "char"), options.get("valuetype", "any"))
    given = items_of(_as_cells(args[0]))
    items = [args[1]] if len(given) == 1 and not is_cell(args[1]) else items_of(_as_cells(args[1]))
    if len(given) != len(items):
        raise _error("the number of keys and values must match")
    key_types, value_types = set(map(class_of, given)) or {"char"}, set(map(class_of, items))
    if len(key_types) > 1 and "char" in key_types:
        raise _error("when using multiple key types, all types must be numeric")
    key_type = key_types.pop() if len(key_types) == 1 and key_types <= {*_KEY_TYPES} else "double"
    uniform = to_float(options.get("uniformvalues", True), "containers.Map")
    uniform = uniform and len(value_types) == 1 and all(is_char(v) or _is_number(v) for v in items)
    table = _Map(key_type, value_types.pop() if uniform else "any")
    for key, item in zip(given, items, strict=True):
        table.set_item((key,), item)
    return table


@builtin(type_rule=returns(t.CELLS.with_shape_of(ROW)), effects=Effect.STATE)
def keys(table: Value) -> Array:
    """The keys of a Map, in order."""
    ordered = _map(table, "keys").in_order()
    if table.key_type == "char":
        return cell_array(ordered)
    return num2cell(np.array([ordered], DTYPES[table.key_type]))


@builtin(type_rule=returns(t.CELLS), effects=Effect.STATE)
def values(table: Value, wanted: Value = None) -> Array:
    """The values of a Map, for all its keys or for those in a cell array."""
    if wanted is None:
        return cell_array(table.entries[key] for key in _map(table, "values").in_order())
    if not is_cell(wanted):
        raise _error("the second argument of values must be a cell array")
    found = [_map(table, "values").find(table.hashed(key), "key") for key in items_of(wanted)]
    return cell_array(found, shape_of(wanted))


@builtin(type_rule=returns(t.LOGICALS), effects=Effect.STATE)
def isKey(table: Value, key: Value) -> Value:
    """Whether a Map has a key, or each of several."""
    table = _map(table, "isKey")
    if isinstance(key, str | float | int):
        return table.hashed(key) in table.entries
    cells = _as_cells(key)
    found = np.array([table.hashed(each) in table.entries for each in cells.flat], bool)
    return from_array(found.reshape(cells.shape))


@builtin(type_rule=dynamic, effects=Effect.STATE)
def remove(table: Value, key: Value) -> Object:
    """Remove keys from a Map."""
    table = _map(table, "remove")
    for each in _as_cells(key).flat:
        table.entries.pop(table.hashed(each), None)
    return table
