"""The type of a variable after an assignment to, or a deletion of, part of it."""

from collections.abc import Sequence
from math import inf
from typing import Literal, NamedTuple

from octport.types import value_type as t
from octport.types.indexing import Subscripts
from octport.types.lattice import get_field, join, join_all, limit_depth
from octport.types.symbols import remove_symbols
from octport.types.value_type import Extent, ValueType


class Step(NamedTuple):
    """One `(...)`, `{...}` or `.name` of an assignment's target."""

    kind: Literal["()", "{}", "."]
    subscripts: Subscripts = None
    name: str | None = None  # of a field; None if it is computed


def infer_store(old: ValueType, path: Sequence[Step], value: ValueType | None) -> ValueType:
    """The type of `old` after `value` is stored at `path`. A `value` of None deletes."""
    return limit_depth(_infer_nested_store(old, path, value))


def _infer_nested_store(old: ValueType, path: Sequence[Step], value: ValueType | None) -> ValueType:
    if not path:
        return remove_symbols(value or t.UNKNOWN)
    step, *remaining = path
    if old.classes & t.OBJECT:
        return join(old, t.UNKNOWN).as_defined()
    if step.kind == "()" and not remaining:
        if value is None:
            return _infer_deletion(_replace_undefined(old), step.subscripts)
        return infer_element_store(old, step.subscripts, value)
    if step.kind == ".":
        struct = _store_field(_get_struct(old), step.name, remaining, value, is_partial=False)
        return struct.as_scalar() if old.numel.high <= 1 or not old.classes else struct.as_array()
    shape = _infer_growth(_replace_undefined(old), step.subscripts)
    may_pad = not shape.is_scalar and _may_grow(old, shape)
    if step.kind == "{}":
        content = old.content or t.UNKNOWN if old.classes & t.CELL else t.NEVER
        is_new = _may_grow(old, shape) or old.classes != t.CELL
        inner = join(content, t.EMPTY) if is_new else content
        stored = _infer_nested_store(inner, remaining, value)
        others = [t.EMPTY] if may_pad or old.classes & ~t.CELL else []
        return t.make_cells(join_all([content, stored, *others])).with_shape_of(shape)
    if remaining[0].kind != "." or old.classes & t.CELL:
        return join(old, t.UNKNOWN).as_defined()
    struct = _get_struct(old)
    if _may_grow(old, shape):
        padded = tuple((name, join(field, t.EMPTY)) for name, field in struct.fields)
        struct = struct._replace(fields=padded)
    struct = _store_field(struct, remaining[0].name, remaining[1:], value, not shape.is_scalar)
    return struct.with_shape_of(shape)


def _may_grow(old: ValueType, new: ValueType) -> bool:
    are_equal = old.rows.low == new.rows.high and old.columns.low == new.columns.high
    return old.may_be_undefined or not (are_equal and new.is_2d)


def _replace_undefined(old: ValueType) -> ValueType:
    return join(old, t.EMPTY).as_defined() if old.may_be_undefined else old


def _get_struct(old: ValueType) -> ValueType:
    """The struct that a field is stored into; anything else is replaced by a new one."""
    new = t.make_struct({})
    if not old.classes & t.STRUCT:
        return new
    struct = t.make_struct(dict(old.fields), old.has_other_fields)
    return struct if old.classes == t.STRUCT and not old.may_be_undefined else join(struct, new)


def _store_field(
    struct: ValueType,
    name: str | None,
    path: Sequence[Step],
    value: ValueType | None,
    is_partial: bool,
) -> ValueType:
    """`is_partial`: other elements of the struct array keep their field, or get an empty one."""
    if name is None:
        stored = join(t.UNKNOWN, remove_symbols(value or t.UNKNOWN))
        fields = {name: join(field, stored) for name, field in struct.fields}
        return t.make_struct(fields, has_other_fields=True)
    old = get_field(struct, name)
    new = _infer_nested_store(old, path, value)
    if is_partial:
        new = join(new, _replace_undefined(old))
    return t.make_struct(dict(struct.fields) | {name: new}, struct.has_other_fields)


def infer_stored_elements(array: ValueType, value: ValueType, may_pad: bool) -> ValueType:
    """The elements of `array` after some are replaced from `value`."""
    if value.is_scalar and value.complexity == t.RARELY_COMPLEX:
        value = value._replace(complexity=t.COMPLEX)
    padding = [t.make_constant(0)._replace(classes=array.classes)] if may_pad else []
    elements = join_all([array, value, *padding]).as_array()._replace(upper_symbol=None)
    if array.classes == t.DOUBLE and value.is_a(t.DOUBLE_OR_LOGICAL):
        return elements._replace(classes=t.DOUBLE)
    if array.classes == value.classes and array.classes.bit_count() == 1:
        return elements
    # One side is converted to the class of the other, or both to a floating-point class.
    is_real = elements.complexity == t.REAL
    if (
        array.classes & t.INTEGER
        and array.is_a(t.INTEGER)
        and value.is_a(t.DOUBLE_LIKE)
        and is_real
    ):
        return t.make_elements(array.classes)
    return t.make_elements(elements.classes | t.DOUBLE, elements.complexity)


def infer_element_store(old: ValueType, subscripts: Subscripts, value: ValueType) -> ValueType:
    value = remove_symbols(value)
    array = _replace_undefined(old)
    shape = _infer_growth(array, subscripts)
    may_pad = _may_grow(old, shape)
    if old.classes == t.CELL and not old.may_be_undefined:
        contents = [old.content or t.UNKNOWN, *[t.EMPTY] * may_pad]
        contents += [value.content or t.UNKNOWN] if value.classes & t.CELL else []
        contents += [value] if value.classes != t.CELL else []
        return t.make_cells(join_all(contents)).with_shape_of(shape)
    if not (array.is_a(t.NUMERIC) and value.is_a(t.NUMERIC)):
        if value.classes != t.STRUCT or not array.is_a(t.STRUCT | t.DOUBLE):
            return join_all([array, value, t.UNKNOWN]).as_array()
        struct = join(_get_struct(old), value) if old.classes & t.STRUCT else value
        fields = {name: join(field, t.EMPTY) if may_pad else field for name, field in struct.fields}
        return t.make_struct(fields, struct.has_other_fields).with_shape_of(shape)
    # A new variable takes the class of the value.
    alternatives = [infer_stored_elements(value, value, True)] if old.may_be_undefined else []
    alternatives += [infer_stored_elements(old.as_defined(), value, may_pad)] if old.classes else []
    return join_all(alternatives).with_shape_of(shape)


def _infer_growth(array: ValueType, subscripts: Subscripts) -> ValueType:
    """The shape of `array` once it has grown to hold `subscripts`."""
    if not subscripts or not array.is_2d or len(subscripts) > 2:
        return t.UNKNOWN
    may_be_0x0 = array.rows.low == array.columns.low == 0

    def grow(extent: Extent, subscript: ValueType) -> Extent:
        if subscript.is_colon:
            return t.ANY_EXTENT if may_be_0x0 and len(subscripts) == 2 else extent
        is_positional = subscript.classes == t.DOUBLE and subscript.complexity == t.REAL
        high = subscript.high if is_positional else inf
        if subscript.classes == t.LOGICAL:
            high = subscript.numel.high
        if high <= extent.low:
            return extent
        # An empty subscript in another position may leave the array as it is.
        is_applied = all(not other.may_be_empty or other.is_colon for other in subscripts)
        low = max(subscript.low // 1, 1) if is_positional and abs(subscript.low) < inf else 0
        high = inf if high >= t.MAX_LENGTH else high // 1
        return Extent(max(extent.low, min(low, high) if is_applied else 0), max(extent.high, high))

    if len(subscripts) == 2:
        rows, columns = grow(array.rows, subscripts[0]), grow(array.columns, subscripts[1])
        return t.UNKNOWN.with_shape(rows, columns)
    count = grow(array.numel, subscripts[0])
    if count == array.numel and count.low == count.high:
        return t.UNKNOWN.with_shape_of(array)
    shapes = [t.UNKNOWN.with_shape_of(array)] if array.rows.high > 1 or not count.low else []
    if array.rows.low <= 1:
        shapes.append(t.UNKNOWN.with_shape(t.ONE, count))
    if array.columns.allows(1) and array.rows.high > 1:
        shapes.append(t.UNKNOWN.with_shape(count, t.ONE))
    return join_all(shapes)


def _infer_deletion(array: ValueType, subscripts: Subscripts) -> ValueType:
    if not subscripts or not array.is_2d:
        return array.as_array()
    rows, columns = Extent(0, array.rows.high), Extent(0, array.columns.high)
    if not all(subscript.is_colon or not subscript.classes & t.CHAR for subscript in subscripts):
        return array.as_matrix()
    match [subscript.is_colon for subscript in subscripts]:
        case [False] if not array.is_vector:
            return array.as_matrix()
        case [False] if array.may_be_scalar and subscripts[0].classes != t.DOUBLE:
            pass  # a 1x1 may end as 1x0 or 0x1
        case [False] if array.may_be_scalar and not subscripts[0].is_scalar:
            pass
        case [True, False]:
            rows = array.rows
        case [False] if array.is_row:
            rows = array.rows
        case [False, True]:
            columns = array.columns
        case [False] if not array.may_be_scalar:
            columns = array.columns
    return array.with_shape(rows, columns)
