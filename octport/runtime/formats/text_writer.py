"""Writing Octave's text format, and the bare numbers of `save -ascii`."""

from collections.abc import Container, Iterator

from octport.runtime import calls, output
from octport.runtime.errors import NotSupported
from octport.runtime.formats.closures import captured_by
from octport.runtime.formats.common import format_number, format_rows
from octport.runtime.values import (
    DTYPES,
    INTEGER_CLASSES,
    Array,
    Value,
    class_of,
    decode,
    encode,
    form_of,
    to_array,
    to_numeric,
)

HEADER = b"# Created by octport\n"
_EXACT = "%.17g"


def write_text(variables: dict[str, Value], global_names: Container[str] = ()) -> Iterator[bytes]:
    """What follows `HEADER`."""
    return (
        encode(_variable(name, value, name in global_names)) for name, value in variables.items()
    )


def write_ascii(variables: dict[str, Value], double: bool, tabs: bool) -> Iterator[bytes]:
    for name, value in variables.items():
        if class_of(value) not in DTYPES or to_array(value).ndim > 2:
            output.warn(f"save: unable to save {name} in ASCII format")
            continue
        array = to_numeric(value)
        if array.dtype.kind == "c":
            output.warn("save: omitting imaginary part for ASCII file")
        separator, start = ("\t", "") if tabs else (" ", " ")
        yield format_rows(array.real, "%.16e" if double else "%.8e", separator, start).encode()


def _variable(name: str, value: Value, is_global: bool = False) -> str:
    class_name = class_of(value)
    if class_name == "function_handle":
        kind, body = "function handle", _handle(value)
    elif class_name == "cell":
        kind, body = "cell", _cell(to_array(value))
    elif class_name == "struct":
        kind, body = _struct(to_array(value))
    elif class_name == "char":
        kind, body = "sq_string", _text(to_array(value))
    elif class_name in DTYPES:
        kind, body = _numeric(to_array(value), class_name)
    else:
        raise NotSupported(f"saving a {class_name} ({name})", "name the variables to save")
    return f"# name: {name}\n# type: {'global ' * is_global}{kind}\n{body}\n\n"


def _dimensions(array: Array) -> str:
    return f"# ndims: {array.ndim}\n {' '.join(map(str, array.shape))}\n"


def _shape(array: Array) -> str:
    if array.ndim > 2:
        return _dimensions(array)
    return f"# rows: {array.shape[0]}\n# columns: {array.shape[1]}\n"


def _cell(array: Array) -> str:
    items = [_variable("<cell-element>", item) for item in array.ravel("F")]
    if array.ndim == 2 and array.size:  # a blank line follows each column
        rows = len(array)
        items[rows - 1 :: rows] = [item + "\n" for item in items[rows - 1 :: rows]]
    return _shape(array) + "".join(items)


def _struct(array: Array) -> tuple[str, str]:
    names = array.dtype.names or ()
    single = array.size == 1
    fields = [_variable(name, array[name][0, 0] if single else array[name]) for name in names]
    body = f"{_dimensions(array)}# length: {len(names)}\n{''.join(fields)}"
    return "scalar struct" if single else "struct", body


def _text(array: Array) -> str:
    if array.ndim > 2:
        return f"{_dimensions(array)}{decode(array.tobytes('F'))}\n"
    rows = [f"# length: {row.size}\n{decode(row.tobytes())}\n" for row in array]
    return f"# elements: {len(rows)}\n{''.join(rows)}"


def _numeric(array: Array, class_name: str) -> tuple[str, str]:
    prefix = {"double": "", "single": "float ", "logical": "bool "}.get(
        class_name, f"{class_name} "
    )
    prefix += "complex " if array.dtype.kind == "c" else ""
    if array.size == 1:
        return "bool" if class_name == "logical" else f"{prefix}scalar", _rows(array, "")
    if array.ndim > 2 or class_name in INTEGER_CLASSES:
        return f"{prefix}matrix", _dimensions(array) + _rows(array.reshape(-1, 1, order="F"), " ")
    diagonal = array.diagonal()
    if form_of(array) == "diagonal" and (diagonal != 0).sum() == (array != 0).sum():
        return f"{prefix}diagonal matrix", _shape(array) + _rows(diagonal.reshape(-1, 1), "")
    return f"{prefix}matrix", _shape(array) + _rows(array, " ")


def _rows(array: Array, start: str) -> str:
    if array.dtype.kind != "c":
        return format_rows(array, _EXACT if array.dtype.kind == "f" else "%d", " ", start)

    def pair(number: Value) -> str:
        return f"({format_number(number.real, _EXACT)},{format_number(number.imag, _EXACT)})"

    return "".join(f"{start}{' '.join(map(pair, row))}\n" for row in array)


def _handle(function: Value) -> str:
    text = calls.handle_text(function)
    if not text.startswith("@"):
        return f"# subtype: simple\n{text}\n"
    captured = [_variable(name, value) for name, value in captured_by(function, text).items()]
    length = f"# length: {len(captured)}\n" if captured else ""
    return f"@<anonymous>\n{text}\n{length}{''.join(captured)}"
