"""Assignment to part of a variable. Each function returns the variable's new value.

The variable must own its value, which is written to in place when that is possible. What a cell
or struct holds is copied first, unless nothing else can see it.
"""

from itertools import zip_longest
from sys import getrefcount
from typing import Any

import numpy as np
from numpy import ndarray

from octport.runtime import elements
from octport.runtime.dimensions import folded
from octport.runtime.errors import NotSupported, OctaveError, nonconformant
from octport.runtime.growth import blank, lengthened
from octport.runtime.indexing import CELL, Step, cannot_index, field_name, index
from octport.runtime.literals import matrix
from octport.runtime.operators import NUMERIC_CLASSES, REALS
from octport.runtime.quick_assignment import assign_quickly, holds_values
from octport.runtime.storage import type_name
from octport.runtime.subscripts import offset, resolve
from octport.runtime.values import (
    DOUBLE,
    Array,
    Object,
    Struct,
    Value,
    cell_array,
    class_of,
    copy,
    drop_form,
    form_of,
    from_array,
    inherit_quotes,
    shape_of,
    struct_dtype,
    to_array,
)

_DELETE = object()
_ELEMENTS = frozenset([float, complex, bool, np.float64, np.complex128, np.bool_])
_NO_CELLS = np.empty((0, 0), object)


def assign(target: Value, *steps_and_value: Any) -> Value:
    """`X(i, :) = row` is `X = assign(X, (i, ":"), row)`; `target` is None if it is undefined.

    A step is a tuple for `(...)`, a list for `{...}` or a string for `.name`. Doubles and
    logicals come back as an array, even of one element, so that NumPy can index them.
    """
    value = steps_and_value[-1]
    if len(steps_and_value) == 2 and type(target) is ndarray and form_of(target):
        _update_form(target, steps_and_value[0])
    if len(steps_and_value) == 2 and type(target) is ndarray:
        result = assign_quickly(target, steps_and_value[0], value)
        if result is not None:
            return result
    if value is None:
        raise OctaveError("value on the right hand side not defined")
    if value is target or (holds_values(value) and _overlap(value, target)):
        value = copy(value)
    result = _follow(target, steps_and_value[:-1], value)
    return np.array([[result]]) if type(result) in _ELEMENTS else inherit_quotes(result, target)


def _update_form(target: Array, step: Step) -> None:
    """Only a store to one element of its diagonal leaves a matrix in a special form."""
    if form_of(target) not in ("diagonal", "permutation") or type(step) is not tuple:
        return
    indices = [offset(subscript) for subscript in step]
    if len(indices) == 1 and target.size:
        indices = list(divmod(indices[0], len(target)))
    if form_of(target) == "permutation" or len(indices) != 2 or not 0 <= indices[0] == indices[1]:
        drop_form(target)


def delete_at(target: Value, *steps: Step) -> Value:
    """`x(2) = []` is `x = delete_at(x, (2,))`."""
    return inherit_quotes(
        _follow(target, steps, _DELETE if type(steps[-1]) is tuple else np.empty((0, 0))), target
    )


def check_conformant(target: Value, operator: str, operand: Value) -> Value:
    """Return `operand`, or raise if `target += operand` would enlarge an array of its own type."""
    if type(target) is type(operand) is ndarray and target.shape != operand.shape:
        is_in_place = target.size != 1 and target.dtype == operand.dtype
        lengths = zip_longest(target.shape, operand.shape, fillvalue=1)
        if is_in_place and any(own == 1 != other for own, other in lengths):
            name = f"operator {operator}" if operator in ("&=", "|=") else operator
            raise nonconformant(name, target.shape, operand.shape)
    return operand


def _overlap(value: Array, target: Value) -> bool:
    return type(target) is ndarray and np.may_share_memory(value, target)


def _follow(target: Value, steps: tuple[Any, ...], value: Value) -> Value:
    step, rest = steps[0], steps[1:]
    if type(step) is list:
        return _into_cell(target, tuple(step), rest, value)
    if type(step) is not tuple:
        return _into_field(target, field_name(step), rest, value)
    if isinstance(target, Object):
        if rest:
            value = _follow(copy(target.get_item(*step)), rest, value)
        target.set_item(step, np.empty((0, 0)) if value is _DELETE else value)
        return target
    if not rest:
        return _into_elements(target, step, value)
    if type(rest[0]) not in (tuple, list):
        return _into_element_field(target, step, field_name(rest[0]), rest[1:], value)
    if target is None:
        raise NotSupported("assigning to `x(...)(...)` of an undefined variable")
    if class_of(target) != "cell":
        raise _parentheses_must_be_last(target)
    part = copy(index(target, *step))
    return _into_elements(target, step, _follow(part, rest, value))


def _into_elements(target: Value, subscripts: tuple[Value, ...], value: Value) -> Value:
    if value is _DELETE:
        if target is None:
            raise OctaveError("invalid use of a null assignment to an undefined variable")
        return from_array(elements.remove(to_array(target), subscripts))
    if type(target) is str is type(value) and len(subscripts) == len(value) == 1:
        place = offset(subscripts[0])
        if 0 <= place <= len(target) and target.isascii() and value.isascii():
            return target[:place] + value + target[place + 1 :]
    return from_array(elements.put(target, subscripts, value))


def _into_cell(
    target: Value, subscripts: tuple[Value, ...], rest: tuple[Any, ...], value: Value
) -> Array:
    if target is None or (class_of(target) in NUMERIC_CLASSES and 0 in shape_of(target)):
        target = np.empty((0, 0), object)
    elif class_of(target) != "cell":
        raise cannot_index(target, "{")
    cell = to_array(target)
    if place := _place(cell, subscripts):
        cell[place] = _changed(cell, place, rest, value)
        return cell
    return elements.put(cell, subscripts, cell_array([_created(rest, value)]))


def _into_field(target: Value, name: str, rest: tuple[Any, ...], value: Value) -> Value:
    if type(target) is not Struct:
        if isinstance(target, OctaveError) and name in ("message", "identifier") and not rest:
            parts = {"message": target.message, "identifier": target.identifier, name: value}
            return OctaveError(**parts)
        target = _to_scalar_struct(target)
    fields = target.__dict__
    fields[name] = _changed(fields, name, rest, value) if name in fields else _created(rest, value)
    return target


def _to_scalar_struct(target: Value) -> Struct:
    if target is None:
        return Struct()
    shape, is_struct = shape_of(target), class_of(target) == "struct"
    if is_struct and shape == (1, 1):
        return from_array(to_array(target))
    if 0 in shape and not is_struct and not isinstance(target, Object):
        return Struct()
    raise _not_one_element() if is_struct else cannot_index(target, ".")


def _into_element_field(
    target: Value, subscripts: tuple[Value, ...], name: str, rest: tuple[Any, ...], value: Value
) -> Value:
    if target is None or (class_of(target) != "struct" and 0 in shape_of(target)):
        target = np.empty((0, 0), struct_dtype([]))
    elif class_of(target) != "struct":
        raise _parentheses_must_be_last(target)
    structs = to_array(target)
    place, names = _place(structs, subscripts), structs.dtype.names or ()
    if name not in names:
        wider = blank(structs.shape, struct_dtype([*names, name]))
        for known in names:
            wider[known] = structs[known]
        structs = wider
    if place and name in names:
        structs[name][place] = _changed(structs[name], place, rest, value)
    elif place:
        structs[name][place] = _created(rest, value)
    else:
        element = blank((1, 1), structs.dtype)
        element[name][0, 0] = _created(rest, value)
        structs = elements.put(structs, subscripts, element)
    return from_array(structs)


def _place(array: Array, subscripts: tuple[Value, ...]) -> tuple[int, ...] | None:
    """NumPy's key for the one element that `subscripts` pick; None if it does not exist yet."""
    if len(subscripts) == 1 and array.ndim == 2 and 0 <= (at := offset(subscripts[0])) < array.size:
        return at % len(array), at // len(array)
    lengths = folded(array.shape, len(subscripts) or 1)
    places = [offset(subscript) for subscript in subscripts]
    if min(places, default=-1) < 0:
        picks = resolve(subscripts, lengths)
        if not picks or any(pick.count != 1 for pick in picks):
            raise _not_one_element()
        places = [pick.extent - 1 for pick in picks]
    if any(place >= length for place, length in zip(places, lengths, strict=True)):
        return None
    # The last subscript spans all the remaining dimensions.
    for length in array.shape[len(places) - 1 : -1]:
        places[-1:] = divmod(places[-1], length)[::-1]
    return tuple(places[: array.ndim])


def _created(rest: tuple[Any, ...], value: Value) -> Value:
    return _follow(None, rest, value) if rest else value


def _changed(holder: Any, key: Any, rest: tuple[Any, ...], value: Value) -> Value:
    """What `holder[key]` becomes when `value` is assigned to the part of it that `rest` names."""
    if not rest:
        return value
    inner = holder[key] if _references(holder, key) in _UNSHARED else copy(holder[key])
    if len(rest) == 1 and type(inner) is ndarray:
        result = assign_quickly(inner, rest[0], value) if value is not _DELETE else None
        if result is not None:
            return result
    return _follow(inner, rest, value)


def _references(holder: Any, key: Any) -> tuple[int, ...]:
    """The reference counts of `holder[key]` and, for a view, of the array that owns its memory."""
    owner = holder[key].base if type(holder[key]) is ndarray else None
    if owner is None:
        return (getrefcount(holder[key]),)
    if type(owner) is ndarray and owner.flags.owndata:
        return getrefcount(holder[key]), getrefcount(owner)
    return ()


# The counts when only the holder can see a value. They are measured, as they vary between Pythons.
_UNSHARED = (_references([np.empty(1)], 0), _references([np.empty(1)[:]], 0))


def _not_one_element() -> OctaveError:
    return OctaveError(
        "invalid dot name structure assignment because the structure array is empty.  "
        "Specify a subscript on the structure array to resolve."
    )


def _parentheses_must_be_last(target: Value) -> OctaveError:
    return OctaveError(f"in indexed assignment of {type_name(target)}, last lhs index must be ()")


def append_rows(x: Value, *items: Value) -> Value:
    """`x = [x; a; b]`. The result may share memory with `x`, whose entries do not change."""
    result = _appended(x, items, 0)
    return _joined((x, *items), 0) if result is None else result


def append_columns(x: Value, *items: Value) -> Value:
    """`x = [x, a, b]`. The result may share memory with `x`, whose entries do not change."""
    result = _appended(x, items, 1)
    return _joined((x, *items), 1) if result is None else result


def _joined(items: tuple[Value, ...], axis: int) -> Value:
    return matrix(list(items)) if axis else matrix(*[[item] for item in items])


def _appended(x: Value, items: tuple[Value, ...], axis: int) -> Array | None:
    """`x` with `items` after it, when they fit it and keep its class; otherwise None."""
    if type(x) is not ndarray or x.ndim != 2 or not x.size:
        return None
    length, breadth = x.shape[axis], x.shape[1 - axis]
    if len(items) == breadth == 1 and x.dtype is DOUBLE and type(items[0]) in REALS:
        x = lengthened(x, axis, length + 1)
        x[-1, -1] = items[0]
        return x
    if len(items) == 1 and type(items[0]) is ndarray:
        block = items[0]
    elif x.dtype is not CELL and len({class_of(item) for item in items}) != 1:
        return None  # joined by themselves, mixed classes could round differently
    else:
        try:
            block = to_array(_joined((_NO_CELLS, *items) if x.dtype is CELL else items, axis))
        except OctaveError:
            return None
    same_class = block.dtype == x.dtype and block.dtype.metadata == x.dtype.metadata
    if not same_class or block.ndim != 2 or block.shape[1 - axis] != breadth:
        return None
    x = lengthened(x, axis, length + block.shape[axis])
    if axis:
        x[:, length:] = block
    else:
        x[length:] = block
    return x
