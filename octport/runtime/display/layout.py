"""A whole value as text: its name, its pages, and what a cell or struct holds."""

import numpy as np

from octport.runtime.calls import Inline, handle_text
from octport.runtime.dimensions import describe
from octport.runtime.display import settings
from octport.runtime.display.matrices import (
    element_text,
    gap,
    integer_format,
    matrix_text,
)
from octport.runtime.display.numbers import scalar_text
from octport.runtime.errors import OctaveError
from octport.runtime.storage import type_name
from octport.runtime.strings import rows_of
from octport.runtime.values import (
    Array,
    Object,
    Struct,
    Value,
    class_of,
    from_array,
    shape_of,
    to_array,
)


def named(name: str, value: Value, indent: str = "", level: int = 0) -> str:
    """`name = value`, as a statement without a semicolon shows it."""
    if isinstance(value, float | str):
        return f"{indent}{name} = {unnamed(value)}"
    value = _plain(value)
    text = unnamed(value, indent, level)
    if _fits_on_one_line(value):
        return f"{indent}{name} = {text.removeprefix(indent) if _is_paged(value) else text}"
    if isinstance(value, Struct):
        text = f"{indent}  scalar structure containing the fields:\n{gap()}{text}"
    opening = "" if class_of(value) == "cell" else gap()
    return f"{indent}{name} =\n{opening}{text}" + (gap() if indent else "\n")


def unnamed(value: Value, indent: str = "", level: int = 0) -> str:
    """What `disp` shows."""
    if isinstance(value, str):
        return value + "\n"
    if isinstance(value, float):
        return scalar_text(value) + "\n"
    value = _plain(value)
    if isinstance(value, Struct):
        return _fields(value, indent + "    ", level)
    if isinstance(value, Object):
        is_nested_map = indent and value.class_name == "containers.Map"
        return _format_nested_map(value, indent) if is_nested_map else _properties(value, indent)
    if isinstance(value, Inline):
        return f"{indent}  <class inline>\n"
    if callable(value):
        return "@" + handle_text(value).removeprefix("@") + "\n"
    kind, size = value.dtype.kind, _size(value)
    if kind == "O":
        return _cells(value, indent, level)
    if kind == "V":
        fields = "".join(f"{indent}    {name}\n" for name in value.dtype.names)
        return f"{indent}  {size} struct array containing the fields:\n{gap()}{fields}"
    if kind == "S" and value.ndim == 2:
        return "\n".join(rows_of(value)) + "\n"
    if value.size == 0:
        return _empty("[]", value)
    if value.size == 1:
        return element_text(value) + "\n"
    return matrix_text(value, indent) if value.ndim == 2 else _pages(value, indent)


def _plain(value: Value) -> Value:
    """An array, unless the value is a single struct, an object or a function."""
    if isinstance(value, OctaveError):
        return Struct(message=value.message, identifier=value.identifier)
    if isinstance(value, Struct | Object) or callable(value):
        return value
    array = to_array(value)
    return from_array(array) if array.dtype.kind == "V" else array


def _size(value: Value) -> str:
    return describe(shape_of(value))


def _empty(brackets: str, value: Value) -> str:
    return f"{brackets}({_size(value)})\n" if settings.print_empty_dimensions else brackets + "\n"


def _is_paged(value: Value) -> bool:
    return isinstance(value, np.ndarray) and value.ndim > 2


def _fits_on_one_line(value: Value) -> bool:
    if not isinstance(value, np.ndarray):
        return callable(value) and not handle_text(value).startswith("@")
    kind = value.dtype.kind
    if kind == "O":
        return value.size == 0 or value.ndim > 2
    if kind == "S":
        return len(value) <= 1
    return kind != "V" and value.size <= 1


def _pages(array: Array, indent: str) -> str:
    pages = []
    integers = array.dtype.kind in "iu"
    for backwards in np.ndindex(array.shape[:1:-1]):
        page = array[:, :, *backwards[::-1]]
        name = f"ans(:,:,{','.join(str(at + 1) for at in backwards[::-1])})"
        if integers:
            pages.append(f"{name} =\n{gap()}{matrix_text(page, indent, integer_format(array))}\n")
        elif _fits_on_one_line(page := to_array(page)):
            pages.append(f"{indent}{name} = {unnamed(page)}")
        else:
            pages.append(f"{indent}{name} =\n{gap()}{unnamed(page, indent)}{gap()}")
    text = "".join(pages)
    return text[:-1] if text.endswith("\n\n") else text


def _cells(cells: Array, indent: str, level: int) -> str:
    if cells.ndim > 2:
        return f"{{{_size(cells)} Cell Array}}\n"
    if cells.size == 0:
        return _empty("{}", cells)
    items = (
        named(f"[{row + 1},{column + 1}]", item, indent + "  ", level)
        for (column, row), item in np.ndenumerate(cells.T)
    )
    return f"{indent}{{\n{''.join(items)}{indent}}}\n"


def _fields(record: Struct, indent: str, level: int) -> str:
    fields = vars(record).items()
    if level < settings.struct_levels_to_print:
        return "".join(named(name, value, indent, level + 1) for name, value in fields)
    return "".join(f"{indent}{name}: {_size(item)} {type_name(item)}\n" for name, item in fields)


def _format_nested_map(instance: Object, indent: str) -> str:
    """Inside a cell or struct Octave bypasses the class's `disp`, and lists private properties."""
    key_type = instance.get_field("KeyType")
    properties = {
        "Count": "[1x1 uint64]",
        "KeyType": key_type,
        "ValueType": instance.get_field("ValueType"),
        "map": "[1x1 struct]",
        "numeric_keys": int(key_type != "char"),
    }
    lines = "".join(f"{indent}    {name:>14}: {text}\n" for name, text in properties.items())
    return f"{indent}  {instance.class_name} object with properties:\n\n{lines}"


def _properties(instance: Object, indent: str) -> str:
    lines = "".join(
        f"{indent}    {name:10}: {unnamed(instance.get_field(name))}"
        for name in getattr(instance, "properties", ())
    )
    return f"{indent}  {instance.class_name} object with properties:\n\n{lines}\n"
