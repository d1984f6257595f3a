"""Assigning to elements of a list: a cell, a struct array or the rows of a character matrix."""

from octport.backends.common import code as py
from octport.backends.common.code import Code
from octport.backends.numpy import (
    access,
    conversions,
    copies,
    subscripts,
    variables,
)
from octport.backends.numpy import representation as r
from octport.backends.numpy.program_analysis import CELL_SLOT, ELEMENT_SLOT, get_slot
from octport.backends.numpy.representation import Kind, Shape
from octport.backends.numpy.scope import Scope
from octport.backends.numpy.subscripts import Form, Subscript
from octport.backends.numpy.targets import (
    add_assignment,
    is_append,
    locate_item,
    may_grow,
)
from octport.backends.numpy.templates import fill
from octport.backends.numpy.values import TypedExpression
from octport.ir import nodes as ir


def to_slot(scope: Scope, slot: str | None, value: TypedExpression) -> Code:
    """`value` as a container holds it."""
    expected = scope.project.analysis.get_slot_representation(slot, value.representation)
    if value.kind is Kind.FUNCTION:
        expected = r.make_function(1)
    value = conversions.convert(value, expected)
    is_written = slot in scope.project.analysis.written_slots and not value.is_scalar
    had_fractions = value.observed.classes and not value.observed.is_integer_valued
    # What is computed from an array in such a slot is already of floats.
    parts = ir.walk(value.node) if value.node else ()
    is_derived = any(
        isinstance(node, ir.Content | ir.Field) and get_slot(node) == slot for node in parts
    )
    is_settled = value.dtype != "float" or (had_fractions and (scope.is_closed or is_derived))
    if is_written and not is_settled and variables.may_hold_ints(value.code):
        value = value._replace(code=conversions.cast_array(value.code, "float"))
    return py.ungroup(copies.copy_for_slot(scope, slot, value).code)


def _get_item_slot(base: TypedExpression) -> str:
    return CELL_SLOT if base.kind is Kind.CELL else ELEMENT_SLOT


def _emit_positions(base: TypedExpression, index: Subscript) -> Code:
    """The 0-based positions that a subscript of a list selects."""
    if index.form is Form.MASK:
        return py.call("np.flatnonzero", subscripts.flatten(index))
    if index.form is Form.ARRAY:
        return subscripts.flatten(index)
    return access.select_items(fill("range(len({x}))", x=base), index)


def emit_repeated(scope: Scope, base: TypedExpression, slot: str | None, item: Code) -> Code:
    """`item` as a loop assigns it to several parts of `base`: computed once, and not shared."""
    item = scope.bind(TypedExpression(item, r.MIXED), "value", base.code in py.walk(item)).code
    is_literal = item.kind.startswith("string") or py.get_integer_value(item) is not None
    is_written = not {slot, None}.isdisjoint(scope.project.analysis.written_slots)
    return py.call("copy.deepcopy", item) if is_written and not is_literal else item


def store_each(
    scope: Scope, base: TypedExpression, index: Subscript, items: Code, is_repeated: bool
) -> None:
    """Assign the list `items`, or with `is_repeated` its one item, to several elements."""
    if index.form is Form.SLICE and not is_repeated and conversions.get_items(items)[1:]:
        items = fill("{x}[::-1]", x=items) if index.is_reversed else items
        return scope.add_line(py.assign(py.subscript(base.code, index.code), items))
    position, positions = scope.create_variable("index"), _emit_positions(base, index)
    element = py.subscript(base.code, position)
    if is_repeated:
        item = emit_repeated(scope, base, _get_item_slot(base), items)
        loop = py.binary("for in", position, positions)
    else:
        item = scope.create_variable("item")
        pairs = fill("zip({indices}, {items}, strict=True)", indices=positions, items=items)
        loop = py.binary("for in", py.bare_tuple([position, item]), pairs)
    scope.add_line(loop, "for ", [py.Line("", py.assign(element, item))])


def _emit_item(
    scope: Scope, base: TypedExpression, step: ir.Index | ir.Content, value: TypedExpression
) -> Code:
    """What one element of the list `base` holds after `value` is assigned to it."""
    if isinstance(step, ir.Content) or (base.kind is Kind.CELL and value.kind is not Kind.CELL):
        return to_slot(scope, CELL_SLOT, value)
    if base.kind is Kind.CELL:
        items = py.ungroup(copies.copy_for_slot(scope, CELL_SLOT, value).code)
        is_literal = len(conversions.get_items(items)) == 1
        return items.parts[0] if is_literal else fill("{x}[0]", x=items)
    if base.kind is Kind.OPAQUE:
        return py.ungroup(value.code)
    element = r.STRUCT if base.kind is Kind.STRUCT else r.TEXT
    return to_slot(scope, ELEMENT_SLOT, conversions.convert(value, element))


def _store_part_of_list(
    scope: Scope, base: TypedExpression, step: ir.Index, value: TypedExpression
) -> bool:
    """False unless `step` selects a row or several elements of a cell or of a struct array."""
    has_colon = any(isinstance(node, ir.Colon) for node in step.subscripts)
    if not has_colon and all(scope.get_type(node).is_scalar for node in step.subscripts):
        return False
    indices = access.reduce_to_one(base, subscripts.emit_subscripts(scope, step, base))
    forms = [index.form for index in indices]
    is_repeated = value.kind is not base.kind or value.type.is_scalar or value.shape is Shape.SCALAR
    is_row = forms == [Form.SCALAR, Form.ALL] and base.shape is Shape.MATRIX and not is_repeated
    is_resized = may_grow(scope, base, step) or is_append(scope, step)
    is_several = len(forms) == 1 and forms != [Form.SCALAR] and base.shape is not Shape.MATRIX
    if value.shape is Shape.MATRIX or not (is_row or (is_several and not is_resized)):
        return False
    if is_repeated:
        items = _emit_item(scope, base, step, value)
    else:
        items = py.ungroup(copies.copy_for_slot(scope, _get_item_slot(base), value).code)
        if items.kind != "sequence" and (is_row or base.code in py.walk(items)):
            items = py.call("list", items)
    if not is_row:
        store_each(scope, base, indices[0], items, is_repeated)
    elif is_append(scope, step):
        scope.add_line(py.method(base.code, "append", items))
    else:
        row = indices[0].code
        if is_resized:
            template = "octave_compat.grow_table({x}, {i} + 1, len({items}), lambda: None)"
            scope.add_line(fill(template, x=base, i=row, items=items))
        add_assignment(scope, py.subscript(base.code, row), items, False)
    return True


def store_items(
    scope: Scope, base: TypedExpression, step: ir.Index | ir.Content, value: TypedExpression
) -> None:
    has_items = base.kind in (Kind.CELL, Kind.STRUCT)
    if has_items and isinstance(step, ir.Index) and _store_part_of_list(scope, base, step, value):
        return
    stored = _emit_item(scope, base, step, value)
    if is_append(scope, step) and (base.shape is not Shape.MATRIX or base.kind is Kind.TEXT):
        return scope.add_line(py.method(base.code, "append", stored))
    if may_grow(scope, base, step) and base.code in py.walk(stored):
        stored = scope.bind(TypedExpression(stored, value.representation), "value", True).code
    filler = py.call("types.SimpleNamespace") if base.kind is Kind.STRUCT else py.NONE
    add_assignment(scope, locate_item(scope, base, step, filler), stored, value.is_scalar)
