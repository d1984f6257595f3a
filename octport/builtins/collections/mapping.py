"""Calling a function for each element of a cell array, an array or a struct."""

import math
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import numpy as np

from octport.builtins.effects import Effect
from octport.builtins.registry import builtin
from octport.builtins.rules.base import dynamic, returns
from octport.builtins.rules.callbacks import mapped_call
from octport.builtins.rules.containers import element_cells
from octport.runtime import builtin_index
from octport.runtime.argument_kinds import LOGICAL, MATRIX, TEXT, VECTOR, reject_arguments
from octport.runtime.calls import call, select_outputs, takes_nargout, to_function
from octport.runtime.catching import catchable, caught
from octport.runtime.concatenation import to_common_class
from octport.runtime.errors import NotSupported, OctaveError
from octport.runtime.strings import is_cell, items_of
from octport.runtime.values import (
    DTYPES,
    Array,
    Struct,
    Value,
    cast,
    cell_array,
    class_of,
    from_array,
    shape_of,
    to_array,
    to_float,
    to_int,
    to_numeric,
    unwrap_scalar,
)
from octport.types import value_type as t

# The functions that `cellfun` knows by name, with the class of their results.
_BY_NAME = dict.fromkeys(("isempty", "islogical", "isnumeric", "isreal", "isclass"), bool)
_BY_NAME |= dict.fromkeys(("length", "ndims", "numel", "prodofsize", "size"), float)  # type: ignore[arg-type]


def _options(who: str, args: tuple[Value, ...]) -> tuple[tuple[Value, ...], bool, Any]:
    """The inputs, and the values of UniformOutput and ErrorHandler."""
    uniform, handler = True, None
    while len(args) > 2 and isinstance(name := args[-2], str):
        if len(name) > 1 and "uniformoutput".startswith(name.lower()):
            uniform = bool(to_float(args[-1], who))
        elif len(name) > 1 and "errorhandler".startswith(name.lower()):
            handler = to_function(args[-1], who)
        else:
            raise OctaveError(f"{who}: unrecognized parameter {name}")
        args = args[:-2]
    if not args:
        raise OctaveError(f"Invalid call to {who}", "Octave:invalid-fun-call")
    return args, uniform, handler


def _elements(array: Array) -> Iterable[Value]:
    flat = array.ravel(order="F")
    if flat.dtype.kind in "fbiu" and not flat.dtype.metadata:
        return flat
    return (from_array(flat[at : at + 1].reshape(1, 1)) for at in range(flat.size))


def _uniform(who: str, results: list[Value], shape: tuple[int, ...]) -> Value:
    """One array of scalar results. As in Octave, the first decides its class."""
    kinds = set(map(type, results))
    if kinds <= {float, int, np.float64} or kinds <= {bool, np.bool_}:
        dtype = float if kinds <= {float, int, np.float64} else bool
        return from_array(np.array(results, dtype).reshape(shape, order="F"))
    if any(callable(result) or shape_of(result) != (1, 1) for result in results):
        raise OctaveError(
            f"{who}: all values must be scalars when UniformOutput = true",
            "Octave:invalid-fun-call" if who == "arrayfun" else "",
        )
    if (name := class_of(results[0])) in DTYPES:
        arrays = [cast(to_array(result), name) for result in results]
    else:
        arrays = to_common_class(results)
    joined = np.concatenate(arrays).reshape(shape, order="F")
    return from_array(joined.view(arrays[0].dtype) if arrays[0].dtype.metadata else joined)


def _gather_cells(results: list[Value], shape: tuple[int, ...]) -> Array:
    return cell_array(map(unwrap_scalar, results), shape)


def _apply(
    who: str,
    function: Callable[..., Any],
    inputs: list[Array],
    split: Callable[[Array], Iterable[Value]],
    uniform: bool,
    handler: Callable[..., Any] | None,
    nargout: int,
) -> Value:
    shapes = {array.shape for array in inputs} - {(1, 1)}
    if len(shapes) > 1:
        raise OctaveError(f"{who}: dimensions mismatch")
    shape = shapes.pop() if shapes else (1, 1)
    count = math.prod(shape)
    columns = [split(each) if each.size != 1 else [*split(each)] * count for each in inputs]
    bound = partial(function, nargout=nargout) if takes_nargout(function) else function
    if handler is None:
        # Not `map`, which would mistake a StopIteration for the end.
        results = [bound(*args) for args in zip(*columns, strict=True)]
    else:
        results = []
        for place, args in enumerate(zip(*columns, strict=True), 1):
            try:
                results.append(bound(*args))
            except NotSupported:
                raise
            except catchable as raised:
                error = caught(raised)
                about = Struct(
                    identifier=error.identifier, message=error.message, index=np.float64(place)
                )
                results.append(call(handler, about, *args, nargout=nargout))
    if nargout == 0 and results and all(result is None for result in results):
        return None
    if nargout > 1 or not {tuple, type(None)}.isdisjoint(map(type, results)):
        results = [select_outputs(result, max(nargout, 1)) for result in results]
    gather = partial(_uniform, who) if uniform else _gather_cells
    if nargout <= 1:
        return gather(results, shape)
    return tuple(gather([result[at] for result in results], shape) for at in range(nargout))


def _by_name(name: str, cells: Value, extra: tuple[Value, ...]) -> Value:
    items = items_of(cells)
    if name == "isclass":
        results = [class_of(item) == extra[0] for item in items]
    else:
        function: Any = builtin_index.get_implementation("numel" if name == "prodofsize" else name)
        results = [function(item, *extra[: name == "size"]) for item in items]
    return from_array(np.array(results, _BY_NAME[name]).reshape(shape_of(cells), order="F"))


@builtin(type_rule=mapped_call, effects=Effect.CALLS_FUNCTION | Effect.RETAINS_ARGUMENTS)
def cellfun(function: Value, *args: Value, nargout: int = 1) -> Value:
    """Call a function on what each cell holds."""
    if isinstance(function, str) and function in _BY_NAME and args and is_cell(args[0]):
        return _by_name(function, args[0], args[1:])
    inputs, uniform, handler = _options("cellfun", args)
    if not all(map(is_cell, inputs)):
        raise OctaveError("cellfun: C must be a cell array")
    function, arrays = to_function(function, "cellfun"), list(map(to_array, inputs))
    return _apply("cellfun", function, arrays, items_of, uniform, handler, nargout)


@builtin(type_rule=mapped_call, effects=Effect.CALLS_FUNCTION | Effect.RETAINS_ARGUMENTS)
def arrayfun(function: Value, *args: Value, nargout: int = 1) -> Value:
    """Call a function on each element of an array."""
    inputs, uniform, handler = _options("arrayfun", args)
    function, arrays = to_function(function, "arrayfun"), list(map(to_array, inputs))
    return _apply("arrayfun", function, arrays, _elements, uniform, handler, nargout)


@builtin(type_rule=dynamic, effects=Effect.CALLS_FUNCTION | Effect.RETAINS_ARGUMENTS)
def structfun(function: Value, record: Value, *options: Value, nargout: int = 1) -> Value:
    """Call a function on each field of a struct."""
    if class_of(record) != "struct" or shape_of(record) != (1, 1):
        raise OctaveError("structfun: S must be a scalar struct")
    fields = vars(from_array(to_array(record)))
    cells = cell_array(fields.values(), (len(fields), 1))
    results = cellfun(function, cells, *options, nargout=nargout)
    if results is None or _options("structfun", (cells, *options))[1]:
        return results
    records = [
        Struct(**dict(zip(fields, items_of(each), strict=True)))
        for each in (results if nargout > 1 else [results])
    ]
    return tuple(records) if nargout > 1 else records[0]


@builtin(type_rule=element_cells, effects=Effect.RETAINS_ARGUMENTS)
def num2cell(value: Value, dims: Value = None) -> Array:
    """A cell array of the elements of an array, or of its slices along `dims`."""
    reject_arguments("num2cell", MATRIX | TEXT | LOGICAL & VECTOR, dims)
    array = to_array(value)
    if dims is None:
        return cell_array(_elements(array), array.shape)
    kept = {to_int(dim, "num2cell") - 1 for dim in to_numeric(dims).flat}
    lengths = [[size] if axis in kept else [1] * size for axis, size in enumerate(array.shape)]
    return _blocks(array, lengths)


@builtin(type_rule=returns(t.CELLS), effects=Effect.RETAINS_ARGUMENTS)
def mat2cell(value: Value, *sizes: Value) -> Array:
    """Cut an array into blocks of the given heights and widths."""
    array = to_array(value)
    array = array.reshape(array.shape + (1,) * (len(sizes) - array.ndim))
    lengths = [[to_int(n, "mat2cell") for n in to_numeric(size).flat] for size in sizes]
    lengths += [[size] for size in array.shape[len(sizes) :]]
    for dim, (size, parts) in enumerate(zip(array.shape, lengths, strict=True), 1):
        if size != sum(parts):
            raise OctaveError(f"mat2cell: mismatch on dimension {dim} ({size} != {sum(parts)})")
    return _blocks(array, lengths)


def _blocks(array: Array, lengths: list[list[int]]) -> Array:
    edges = [np.cumsum([0, *parts]) for parts in lengths]
    cells = np.empty([len(parts) for parts in lengths], object)
    for place in np.ndindex(cells.shape):
        block = tuple(slice(edge[at], edge[at + 1]) for edge, at in zip(edges, place, strict=True))
        cells[place] = from_array(array[block].copy())
    return from_array(cells)
