"""Assigning to a part of a variable, and deleting one."""

from functools import partial, reduce
from itertools import pairwise

from octport.backends.common import code as py
from octport.backends.common.code import Code
from octport.backends.numpy import (
    access,
    conversions,
    copies,
    integers,
    subscripts,
)
from octport.backends.numpy import representation as r
from octport.backends.numpy.array_stores import delete_numbers, store_numbers
from octport.backends.numpy.errors import NoStandaloneForm
from octport.backends.numpy.list_stores import emit_repeated, store_each, store_items, to_slot
from octport.backends.numpy.program_analysis import ELEMENT_SLOT, get_path, get_slot
from octport.backends.numpy.representation import Kind, Shape
from octport.backends.numpy.scope import Scope, Storage
from octport.backends.numpy.subscripts import Form, Subscript
from octport.backends.numpy.targets import (
    add_assignment,
    enter_container,
    get_type_before,
    is_append,
    may_grow,
    prepare_root,
)
from octport.backends.numpy.targets import emit_empty as emit_empty
from octport.backends.numpy.templates import fill
from octport.backends.numpy.values import TypedExpression
from octport.ir import nodes as ir
from octport.ir.queries import is_builtin_call


def _enter_path(
    scope: Scope, target: ir.Expression, value: TypedExpression | None
) -> tuple[Storage, TypedExpression]:
    """The variable of `target`, and the container or array to which its last step applies."""
    storage, base = prepare_root(scope, target, value)
    for step, following in pairwise(get_path(target)):
        base = enter_container(scope, base, step, following, value)
    return storage, base


def emit_store(scope: Scope, target: ir.Expression, value: TypedExpression) -> None:
    assert isinstance(target, ir.Index | ir.Content | ir.Field)
    storage, base = _enter_path(scope, target, value)
    if isinstance(target, ir.Field):
        if base.kind is Kind.STRUCT and base.observed.is_scalar and base.shape is not Shape.SCALAR:
            _unshare_elements(scope, base)
            base = conversions.convert(base, r.STRUCT)
        if base.representation != r.STRUCT:
            raise NoStandaloneForm(f"a field is assigned in a {base.kind} {base.shape}")
        code = access.emit_attribute(scope, base.code, target)
        add_assignment(scope, code, to_slot(scope, get_slot(target), value), value.is_scalar)
    elif base.kind is Kind.MAP:
        key = py.ungroup(scope.emit(target.subscripts[0]).code)
        stored = copies.copy_for_slot(scope, ELEMENT_SLOT, value).code
        add_assignment(scope, py.subscript(base.code, key), stored, value.is_scalar)
    elif base.kind is Kind.NUMERIC and isinstance(target, ir.Index):
        store_numbers(scope, storage, base, target, value)
    elif base.is_text and isinstance(target, ir.Index):
        _store_characters(scope, base, target, value)
    elif base.representation == r.STRUCT:
        add_assignment(scope, base.code, to_slot(scope, ELEMENT_SLOT, value), False)
    else:
        store_items(scope, base, target, value)


def _emit_listed_values(scope: Scope, slot: str | None, values: list[TypedExpression]) -> Code:
    """A list of `values`, of which some may be comma-separated lists, as `slot` holds them."""
    if not any(map(conversions.is_starred, values)):
        return py.list_of(to_slot(scope, slot, value) for value in values)
    codes = [
        value.code if conversions.is_starred(value) else to_slot(scope, slot, value)
        for value in values
    ]
    return copies.copy_for_slot(scope, slot, TypedExpression(py.list_of(codes), r.LIST)).code


def _store_fields(
    scope: Scope, base: TypedExpression, target: ir.Field, items: Code, is_repeated: bool
) -> None:
    """Assign one field of every element of a struct array."""
    element, item = scope.create_variable("element"), scope.create_variable("item")
    if is_repeated:
        item = emit_repeated(scope, base, get_slot(target), items)
        loop = py.binary("for in", element, base.code)
    else:
        pairs = fill("zip({x}, {items}, strict=True)", x=base, items=items)
        loop = py.binary("for in", py.bare_tuple([element, item]), pairs)
    _unshare_elements(scope, base)
    field = access.emit_attribute(scope, element, target)
    scope.add_line(loop, "for ", [py.Line("", py.assign(field, item))])


def _unshare_elements(scope: Scope, structs: TypedExpression) -> None:
    """A store that names no element has not made `copies` keep the elements apart."""
    scope.add_line(py.assign(structs.code, copies.emit_copy(structs, 2).code))


def emit_list_store(scope: Scope, target: ir.Expression, node: ir.Expression) -> None:
    """`[s.name] = ...` and `[c{...}] = ...`, where the target decides the number of values."""
    assert isinstance(target, ir.Content | ir.Field)
    if isinstance(target, ir.Field):
        before = get_type_before(scope, target.base)
        is_single = before.is_scalar or not before.classes
    else:
        is_single = all(scope.get_observed(item).is_scalar for item in target.subscripts)
    values = list(map(scope.emit, node.arguments if is_builtin_call(node, "deal") else [node]))
    is_repeated = len(values) == 1 and not conversions.is_starred(values[0])
    if is_single and is_repeated:
        return emit_store(scope, target, values[0])
    if is_repeated and not is_builtin_call(node, "deal"):
        raise NoStandaloneForm("the outputs of a call are assigned to a comma-separated list")
    slot = get_slot(target)
    items = (
        to_slot(scope, slot, values[0]) if is_repeated else _emit_listed_values(scope, slot, values)
    )
    _, base = _enter_path(scope, target, None)
    if not base.representation.is_vector or base.kind not in (Kind.CELL, Kind.STRUCT):
        raise NoStandaloneForm(f"a comma-separated list is assigned in a {base.kind} {base.shape}")
    if isinstance(target, ir.Field):
        return _store_fields(scope, base, target, items, is_repeated)
    index, *others = access.reduce_to_one(base, subscripts.emit_subscripts(scope, target, base))
    if others or may_grow(scope, base, target) or is_append(scope, target):
        raise NoStandaloneForm("a comma-separated list enlarges a cell")
    store_each(scope, base, index, items, is_repeated)


def _store_characters(
    scope: Scope, base: TypedExpression, step: ir.Index, value: TypedExpression | None
) -> None:
    """A `str` is immutable, so it is built again. No `value` deletes."""
    if value and value.is_scalar:
        value = TypedExpression(py.call("chr", conversions.to_int(value).code), r.TEXT)
    (index, *others) = access.reduce_to_one(base, subscripts.emit_subscripts(scope, step, base))
    if others or (value and not value.is_text):
        raise NoStandaloneForm("this store to a character array")
    new = value.code if value else py.text("")
    if index.form is Form.MASK and (not value or value.type.is_scalar):
        template = '"".join({new} if hit else char for char, hit in zip({x}, {mask}))'
        return add_assignment(
            scope, base.code, fill(template, new=new, x=base, mask=index.code), False
        )
    if index.form is Form.SCALAR:
        start = scope.bind(TypedExpression(index.code, r.INT), "index").code
        stop = py.atom("") if py.get_integer_value(start) == -1 else integers.shift(start, 1)
    elif index.form is Form.SLICE and len(index.code.parts) == 2 and not index.is_reversed:
        start, stop = index.code.parts
        if value and value.type.is_scalar:
            new = fill("{new} * len({x}[{part}])", new=new, x=base, part=index.code)
        if start.text and stop.text and not value and not scope.is_closed:
            stop = py.call("max", start, stop)
    else:
        raise NoStandaloneForm("this store to a character array")
    if value and is_append(scope, step) and index.form is Form.SCALAR:
        return add_assignment(scope, base.code, py.binary("+", base.code, new), True)
    parts = [
        *([py.subscript(base.code, py.slice_of(None, start))] if start.text else []),
        *([new] if value else []),
        *([py.subscript(base.code, py.slice_of(stop))] if stop.text else []),
    ]
    add_assignment(scope, base.code, reduce(partial(py.binary, "+"), parts or [new]), True)


def _find_deleted_axis(base: TypedExpression, indices: list[Subscript]) -> int:
    """Of several subscripts, the one that is not `:`."""
    axes = [axis for axis, index in enumerate(indices) if index.form is not Form.ALL]
    if base.representation.is_vector and len(indices) == 2:
        along = int(base.shape is Shape.ROW)
        if indices[1 - along].form is Form.ALL or axes == [0, 1]:
            return along
    elif len(axes) <= 1:
        return sum(axes)
    raise NoStandaloneForm("this deletion changes the shape of its array")


def emit_deletion(scope: Scope, target: ir.Index) -> None:
    storage, base = _enter_path(scope, target, None)
    base = base._replace(observed=get_type_before(scope, target.base))
    if base.is_text:
        return _store_characters(scope, base, target, None)
    indices = subscripts.emit_subscripts(scope, target, base)
    axis = _find_deleted_axis(base, indices) if indices[1:] else None
    index = indices[axis or 0]
    if base.is_numeric:
        return delete_numbers(scope, storage, base, target, axis, index)
    if base.shape is Shape.SCALAR or (base.shape is Shape.MATRIX and axis != 0):
        raise NoStandaloneForm(f"this deletion from a {base.kind} {base.shape}")
    part = subscripts.flatten(index)
    if not index.is_advanced:
        return scope.add_line(py.subscript(base.code, part), "del ")
    if index.form is Form.MASK:
        kept = Subscript(Form.MASK, py.prefix("~", part))
    else:
        kept = Subscript(Form.ARRAY, fill("np.delete(range(len({x})), {part})", x=base, part=part))
    add_assignment(scope, base.code, access.select_items(base.code, kept), False)
