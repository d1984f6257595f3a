"""What a port calls where only the run can tell what the Octave code means."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from octport.runtime import builtin_index, calls, errors, search_path, workspace
from octport.runtime.errors import AssumptionError, NotSupported, OctaveError
from octport.runtime.functions import checked
from octport.runtime.indexing import indices
from octport.runtime.spelling import octave_name
from octport.runtime.unsupported import make_unsupported_error
from octport.runtime.values import (
    Array,
    Struct,
    Value,
    class_of,
    copy,
    from_array,
    shape_of,
    to_array,
    to_int,
    to_numeric,
)
lazy from octport.runtime.assignment import assign
lazy from octport.runtime.control import is_true
lazy from octport.runtime.display import show
lazy from octport.runtime.formats import read_variables
lazy from octport.runtime.indexing import expand, index


def resolve(name: str, *args: Value, nargout: int = 1, builtin: Any = None) -> Value:
    """`name(args)`, whether `name` turns out to be a variable, a function or a script.

    With `builtin`, that is the function, and the path is not searched.
    """
    frame = workspace.caller()
    if (value := workspace.lookup(frame.f_locals, name)) is not None:
        try:
            return apply(value, *args, nargout=nargout) if args else value
        except OctaveError as error:
            if error.message.startswith("index (") and not callable(value):
                raise OctaveError(name + error.message[6:], error.identifier) from None
            raise
    if function := builtin or calls.find_function(name):
        return calls.call(function, *args, nargout=nargout)
    if search_path.find(name, frame.f_globals.get("__file__")):
        if args or nargout:
            raise OctaveError(f"invalid call to script {name}.m")
        return builtin_index.get_attribute("run")(name)
    if search_path.find_unported(name, frame.f_globals.get("__file__")):
        return builtin_index.get_attribute("feval")(name, *args, nargout=nargout)
    raise make_unsupported_error(name) or errors.undefined(name)


def apply(value: Value, *args: Value, nargout: int = 1) -> Value:
    """`value(args)` for any number of outputs: a call if `value` is a handle, else indexing."""
    if callable(value):
        return calls.call(value, *args, nargout=nargout)
    return calls.select_outputs(index(value, *args), nargout)


def undefined(name: str) -> Value:
    raise errors.undefined(name)


def unsupported(what: str) -> Value:
    raise NotSupported(what)


def answer(*values: Value, previous: Value = None, shown: bool = True) -> Value:
    """Show what a statement gave, if anything, and return the new `ans`."""
    for value in values:
        if value is not None:
            previous = value
            if shown:
                show("ans", value)
    return previous


def first(values: list[Value], count: int) -> list[Value]:
    """The right side of `[a, b] = c{:}`."""
    if len(values) < count:
        raise OctaveError("some elements undefined in return list")
    return values[:count]


def either(left: Value, right: Callable[[], Value]) -> Value:
    """`left | right` in a test, where a true scalar on the left settles it."""
    return _short_circuit(left, right, "or", True)


def both(left: Value, right: Callable[[], Value]) -> Value:
    """`left & right` in a test, where a false scalar on the left settles it."""
    return _short_circuit(left, right, "and", False)


def _short_circuit(left: Value, right: Callable[[], Value], name: str, settled: bool) -> Value:
    if shape_of(left) != (1, 1):
        return builtin_index.get_attribute(name)(left, right())
    return settled if is_true(left) == settled else is_true(right())


def each_field(struct: Value) -> Iterator[tuple[Value, str]]:
    """What `for [value, name] = struct` goes through."""
    array = to_array(struct)
    if array.dtype.names is None:
        raise OctaveError("in statement 'for [X, Y] = VAL', VAL must be a structure")
    for name in array.dtype.names:
        yield (copy(array[name].item()) if array.size == 1 else array[name].copy()), name


def assign_each(target: Value, *steps_and_outputs: Any) -> Value:
    """`[c{1:n}] = f()` and `[s.name] = f()`; the last argument gives that many outputs."""
    *steps, last, outputs = steps_and_outputs
    if isinstance(last, str) and steps and _are_positions(steps[-1]):
        positions = indices(steps[-1][0]) + 1
        values = calls.select_outputs(outputs(len(positions)), len(positions))
        for position, value in zip(
            positions, values if positions[1:].size else [values], strict=False
        ):
            target = assign(target, *steps[:-1], (position,), last, value)
        return target
    if isinstance(last, str):
        holder = expand(target, *steps)[0] if target is not None else Struct()
        shape = shape_of(holder)
    else:
        # The subscripts may reach past the end, so they are measured on a cell grown to fit.
        holder = assign(None if target is None or steps else target.copy(), tuple(last), _blank())
        shape = shape_of(expand(holder, tuple(last))[0])
    count = int(np.prod(shape))
    result = outputs(count)
    values = calls.select_outputs(result, max(count, result is not None))
    if count == 0 and (values is None or isinstance(last, str)):
        return target
    if count <= 1:
        return assign(target, *steps, last if count else [1], values)
    cell = np.fromiter(values, object).reshape(shape, order="F")
    if not isinstance(last, str):
        return assign(target, *steps, tuple(last), cell)
    for position, value in enumerate(values, 1):
        holder = assign(from_array(to_array(holder).copy()), (position,), last, value)
    return assign(target, *steps, holder) if steps else holder


def _are_positions(step: Any) -> bool:
    return type(step) is tuple and len(step) == 1 and class_of(step[0]) == "double"


def _blank() -> Array:
    return np.fromiter([np.zeros((0, 0))], object).reshape(1, 1)


def from_triplets(rows: Value, columns: Value, values: Value, *size: Value) -> Value:
    """`full(sparse(rows, columns, values))`: a matrix with the values summed at those places."""
    parts = (indices(rows), indices(columns), to_numeric(values).ravel("F"))
    if len({len(part) for part in parts} - {1}) > 1:
        raise OctaveError("sparse: dimension mismatch")
    i, j, v = np.broadcast_arrays(*parts)
    shape = [to_int(length, "sparse") for length in size] or [
        i.max(initial=-1) + 1,
        j.max(initial=-1) + 1,
    ]
    result = np.zeros(shape, np.result_type(v, float))
    np.add.at(result, (i, j), v)
    return from_array(result != 0 if class_of(values) == "logical" else result)


def load_variables(*args: Value, **expected: Any) -> Value:
    """A bare `load`: the variables named, each of the kind given; or else all, by their names."""
    found = read_variables(*args)
    if not expected:
        return workspace.define(workspace.caller(), found)
    if found.keys() != set(map(octave_name, expected)):
        raise AssumptionError(
            f"{args[0]} holds {', '.join(found) or 'nothing'}, but held {', '.join(expected)} "
            "when this was ported: port again"
        )
    values = tuple(
        checked(found[octave_name(name)], kind, f"{name} in {args[0]}")
        for name, kind in expected.items()
    )
    return values if len(values) > 1 else values[0]
