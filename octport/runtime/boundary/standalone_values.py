"""Values between a port and the standalone files of a migrated project.

A spec says how the standalone side holds one value:

| Spec | Standalone value |
|---|---|
| `"scalar"`, `"row"`, `"column"`, `"matrix"`, `"nd"`, `"empty"` | A number or an array |
| `"row int"` | The same, with a dtype other than float |
| `"text"`, `"lines"` | `str`, or a list of them |
| `("cell", shape, spec)` | A list, or a list of rows |
| `("struct", shape, {name: spec})` | A `SimpleNamespace`, or a list of them |
| `("map",)`, `("function", signatures)` | A dict; a callable |
| `"any"`, `"any row"`, `"any column"` | By the value's own class and shape |

Within a container a spec gives only the orientation of vectors; `Layout` decides the rest.
"""

from collections.abc import Callable, Collection, Iterable
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np

from octport.runtime import builtin_index, calls
from octport.runtime.errors import AssumptionError
from octport.runtime.values import (
    INT64,
    Object,
    Struct,
    Value,
    cell_array,
    class_of,
    decode,
    encode,
    from_array,
    shape_of,
    struct_dtype,
    to_array,
)

type Spec = str | tuple[Any, ...]
type Signature = tuple[list[Spec], list[Spec]]  # of the arguments, and of the results

_SHAPES = ("empty", "scalar", "row", "column", "matrix", "nd")
_DOUBLE_DTYPES = ("bool", "int", "float", "complex")  # each holds the values of those before it
_KINDS = {"char": "text", "cell": "cell", "struct": "struct", "function_handle": "function"}


class Layout(NamedTuple):
    matrix_fields: Collection[str] = ()
    vector_fields: Collection[str] = ()
    cells_hold_matrices: bool = False


class _Form(NamedTuple):
    """A parsed spec."""

    kind: str
    shape: str = ""
    detail: Any = None  # the dtype, or the specs of what it holds


def _parse_spec(spec: Spec) -> _Form:
    if not isinstance(spec, str):
        return _Form(*spec) if spec[0] != "function" else _Form("function", "scalar", spec[1])
    shape, _, dtype = spec.partition(" ")
    if shape in _SHAPES:
        return _Form("numeric", shape, dtype or "float")
    if shape == "any":
        return _Form("any", dtype)
    return _Form("text", "row" if spec == "text" else "matrix")


def _get_shape_name(shape: tuple[int, ...]) -> str:
    if len(shape) > 2:
        return "nd"
    names = {(0, 0): "empty", (1, 1): "scalar"}
    return names.get(shape) or ("row" if shape[0] == 1 else "column" if shape[1] == 1 else "matrix")  # type: ignore[arg-type]


def _get_own_form(value: Value) -> _Form:
    if isinstance(value, Object):
        return _Form("map")
    class_name, shape = class_of(value), _get_shape_name(shape_of(value))
    if kind := _KINDS.get(class_name):
        is_list = shape == "empty" or (shape == "scalar" and kind in ("text", "cell"))
        return _Form(
            kind, "row" if is_list else "matrix" if kind == "text" and shape == "column" else shape
        )
    is_complex = np.iscomplexobj(to_array(value))
    names = {"double": "complex" if is_complex else "float", "logical": "bool", "single": "float32"}
    return _Form("numeric", shape, names.get(class_name, class_name))


def measure_octave_fit(value: Value, spec: Spec) -> int:
    """2 if `spec` is for such a value, 1 if it can hold it, and otherwise 0."""
    form, own = _parse_spec(spec), _get_own_form(value)
    if form.kind == "any" or (form.kind, own.kind) == ("function", "text"):
        return 1
    if own[:2] == ("numeric", "empty"):
        return 2 if form.shape == "empty" else 1
    if form.kind != own.kind or (form.kind == "numeric" and not _holds(form.detail, own, value)):
        return 0
    if form.shape == own.shape or form.kind == "map":
        return 2
    are_vectors = {form.shape, own.shape} == {"row", "column"}
    is_wider = _SHAPES.index(form.shape) > _SHAPES.index(own.shape)
    return int(form.kind != "numeric" if are_vectors else is_wider)


def _holds(dtype: str, own: _Form, value: Value) -> bool:
    if (dtype, own.detail) == ("int", "float"):
        return bool(np.all((np.abs(value) < 2**53) & (value == np.round(value))))
    if dtype in _DOUBLE_DTYPES and own.detail in _DOUBLE_DTYPES:
        return _DOUBLE_DTYPES.index(own.detail) <= _DOUBLE_DTYPES.index(dtype)
    return bool(dtype == own.detail)


def measure_standalone_fit(value: Any, spec: Spec) -> int:
    """As `measure_octave_fit`, for a value of standalone code."""
    form = _parse_spec(spec)
    if form.kind == "any" or value is None:
        return 1
    if form.kind == "numeric":
        ranks = {"scalar": 0, "row": 1, "column": 1, "matrix": 2}
        if not isinstance(value, int | float | complex | np.generic | np.ndarray | list | range):
            return 0
        is_empty = form.shape == "empty" and not np.size(value)
        return 2 if is_empty or min(np.ndim(value), 3) == ranks.get(form.shape, 3) else 1
    if form.kind == "function":
        return 2 * callable(value)
    single = {"text": str, "struct": SimpleNamespace, "map": dict}.get(form.kind, list)
    is_single = form.shape in ("", "scalar") or form[:2] == ("text", "row")
    return 2 * isinstance(value, single if is_single else list)


class Crossing:
    """The conversions for one call. They copy, so neither side sees the other's later writes."""

    def __init__(
        self,
        layout: Layout,
        export_handle: Callable[[Value, list[Signature]], Any],
        import_callable: Callable[[Any, list[Signature]], Value],
    ) -> None:
        self._layout = layout
        self._export_handle, self._import_callable = export_handle, import_callable
        self._maps: list[tuple[Any, dict[Any, Any]]] = []  # a Map is a reference, as a dict is
        self.vector_shapes: list[tuple[int, ...]] = []  # orient a vector whose spec does not

    def to_standalone(self, value: Value, spec: Spec) -> Any:
        form = _parse_spec(spec)
        return self._convert_form(value, _get_own_form(value) if form.kind == "any" else form)

    def _convert_form(self, value: Value, form: _Form) -> Any:
        kind, shape, detail = form
        if kind == "function":
            return self._export_handle(calls.to_function(value, "feval"), detail or [])
        if kind == "map":
            entries: dict[Any, Any] = {}
            self._maps.append((value, entries))
            self.update_dicts()
            return entries
        array = to_array(value)
        if array.shape == (0, 0) and (kind != "numeric" or shape == "scalar"):
            return "" if form[:2] == ("text", "row") else None if shape == "scalar" else []
        if kind == "text":
            lines = [decode(row.tobytes()) for row in array]
            return lines if shape == "matrix" else "".join(lines)
        if kind == "numeric":
            array = array.astype(detail)
            if shape == "scalar":
                return array.item() if detail in ("bool", "int") else array[0, 0]
            return (
                np.atleast_3d(array)
                if shape == "nd"
                else array
                if shape == "matrix"
                else array.ravel()
            )
        convert = self._convert_item if kind == "cell" else self._convert_record
        rows = [[convert(item, detail) for item in row] for row in array]
        items = [item for row in rows for item in row]
        return rows if shape == "matrix" else items[0] if shape == "scalar" else items

    def _convert_item(self, value: Value, spec: Spec | None, shape: str = "") -> Any:
        own, form = _get_own_form(value), _parse_spec(spec or "any")
        if own.kind != "numeric":
            return self._convert_form(
                value, own._replace(detail=form.detail if form.kind == own.kind else None)
            )
        if not shape and self._layout.cells_hold_matrices and own.shape in ("row", "column"):
            shape = "matrix"
        return self._convert_form(
            value, own if own.shape in ("empty", "nd") else own._replace(shape=shape or own.shape)
        )

    def _convert_record(self, record: Any, specs: dict[str, Spec] | None) -> SimpleNamespace:
        fields, layout = {}, self._layout
        for name in record.dtype.names:
            own = _get_own_form(record[name]).shape
            is_vector = name in layout.vector_fields and own == "scalar"
            shape = "matrix" if name in layout.matrix_fields else "row" if is_vector else own
            fields[name] = self._convert_item(record[name], (specs or {}).get(name), shape)
        return SimpleNamespace(fields)

    def to_octave(self, value: Any, spec: Spec | None) -> Value:
        form = _parse_spec(spec or "any")
        if value is None:
            return np.zeros((0, 0))
        if isinstance(value, str):
            return value
        if isinstance(value, dict):
            return self._convert_dict(value)
        if callable(value):
            return self._import_callable(value, form.detail if form.kind == "function" else [])
        if isinstance(value, SimpleNamespace):
            specs = form.detail if form.kind == "struct" else {}
            fields = vars(value).items()
            return Struct(**{name: self.to_octave(item, specs.get(name)) for name, item in fields})
        if isinstance(value, list) and form.kind != "numeric":
            return self._convert_list(value, form)
        array = np.array(value)
        if array.dtype.kind not in "biufc":
            raise AssumptionError(f"a Python {type(value).__name__} cannot be passed to a port")
        if array.dtype == np.int64:
            array = array.astype(INT64 if form.detail == "int64" else float)
        return from_array(array.reshape(self._orient(array.shape, form)))

    def _orient(self, shape: tuple[int, ...], form: _Form) -> tuple[int, ...]:
        if len(shape) != 1:
            return shape or (1, 1)
        if form.shape in ("row", "column"):
            return (1, *shape) if form.shape == "row" else (*shape, 1)
        if shape[0] <= 1:
            return shape * 2
        if like := [known for known in self.vector_shapes if known[0] * known[1] == shape[0]]:
            return like[0]
        raise AssumptionError(
            f"a sequence of {shape[0]} elements may be a row or a column: pass a 2-D array"
        )

    def _convert_list(self, items: list[Any], form: _Form) -> Value:
        if form.kind == "text":
            rows = [list(encode(line)) for line in items]
            return from_array(np.array(rows, np.uint8, ndmin=2).view("S1")) if rows else ""
        is_nested = form.shape == "matrix" and all(isinstance(row, list) for row in items)
        if is_nested:
            shape = (len(items), len(items[0]) if items else 0)
            items = [item for column in zip(*items, strict=True) for item in column]
        else:
            shape = self._orient((len(items),), form) if items else (0, 0)  # type: ignore[assignment]
        if form.kind != "struct":
            spec = form.detail if form.kind == "cell" else None
            return cell_array((self.to_octave(item, spec) for item in items), shape)
        records = [vars(self.to_octave(item, ("struct", "scalar", form.detail))) for item in items]
        array = np.empty(len(records), struct_dtype(records[0] if records else form.detail))
        for index, record in enumerate(records):
            array[index] = tuple(record[name] for name in array.dtype.names or ())
        return from_array(array.reshape(shape, order="F"))

    def _convert_dict(self, entries: dict[Any, Any]) -> Value:
        for table, known in self._maps:
            if known is entries:
                return table
        key_type = "char" if all(isinstance(key, str) for key in entries) else "double"
        create_map = builtin_index.get_attribute("containers.Map")
        self._maps.append((table := create_map("KeyType", key_type, "ValueType", "any"), entries))
        self._fill_map(table, entries.items())
        return table

    def _fill_map(self, table: Any, items: Iterable[tuple[Any, Any]]) -> None:
        old, table.entries = table.entries, {}
        for key, item in items:
            shape = _get_own_form(old[key]).shape if key in old else "any"
            is_array = isinstance(item, np.ndarray)
            table.set_item((key,), self.to_octave(item, shape if is_array else "any"))

    def update_maps(self) -> None:
        """After standalone code has run."""
        for table, entries in self._maps:
            self._fill_map(table, entries.items())

    def update_dicts(self) -> None:
        """After a port has run."""
        for table, entries in self._maps:
            entries.clear()
            entries |= {key: self.to_standalone(item, "any") for key, item in table.entries.items()}
