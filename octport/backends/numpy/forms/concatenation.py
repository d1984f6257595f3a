"""Brackets and ranges."""

from collections.abc import Sequence

from octport.backends.common import code as py
from octport.backends.common.code import Code
from octport.backends.numpy import conversions, copies, ranges, stores, variables
from octport.backends.numpy import representation as r
from octport.backends.numpy.context import Style
from octport.backends.numpy.conversions import is_starred
from octport.backends.numpy.errors import NoStandaloneForm
from octport.backends.numpy.forms.concatenated_text import concatenate_text
from octport.backends.numpy.forms.registry import Call, form
from octport.backends.numpy.program_analysis import CELL_SLOT, ELEMENT_SLOT
from octport.backends.numpy.representation import Kind, Shape
from octport.backends.numpy.scope import Scope
from octport.backends.numpy.templates import fill
from octport.backends.numpy.values import TypedExpression
from octport.ir import nodes as ir
from octport.ir.queries import get_index, is_builtin_call
from octport.types import value_type as t


@form("colon")
def emit_range(call: Call) -> TypedExpression:
    assert isinstance(scope := call.context, Scope)
    parent = get_index(scope.function).parents.get(call.node)
    is_subscript = False
    if isinstance(parent, ir.Index | ir.Content) and parent.base is not call.node:
        is_subscript = not scope.get_observed(parent.base).classes & (t.HANDLE | t.OBJECT)
    bounds = ranges.emit_integer_bounds(scope, call.arguments, is_subscript)
    if call.arguments[0].is_text and call.arguments[-1].is_text and bounds:
        return TypedExpression(
            fill('"".join(map(chr, {x}))', x=ranges.emit_range_call("range", bounds)), r.TEXT
        )
    if bounds:
        return TypedExpression(ranges.emit_range_call("np.arange", bounds), r.ROW.with_dtype("int"))
    return ranges.emit_real_range(scope, call.arguments, isinstance(parent, ir.For))


@form("horzcat", "vertcat")
def emit_concatenation(call: Call) -> TypedExpression:
    assert isinstance(scope := call.context, Scope)
    along = Shape.ROW if call.name == "horzcat" else Shape.COLUMN
    parts = [
        part
        for part in call.arguments
        if not (part.shape is Shape.EMPTY and is_builtin_call(part.node, "horzcat"))
    ]
    if not parts:
        return TypedExpression(fill("np.array([])"), r.EMPTY)
    if len(parts) == 1 and not is_starred(parts[0]):
        return TypedExpression(py.group(parts[0].code), parts[0].representation)
    kinds = {part.kind for part in parts}
    if Kind.OPAQUE in kinds and Kind.CELL not in kinds:
        return _concatenate_handles(parts)
    if kinds & {Kind.CELL, Kind.STRUCT}:
        return _concatenate_lists(scope, parts, along)
    if Kind.TEXT in kinds:
        return _concatenate_text([part for part in parts if part.shape is not Shape.EMPTY], along)
    if Kind.MIXED in kinds and call.observed[0].classes:
        raise NoStandaloneForm("a value that has several classes is concatenated")
    parts = [
        part._replace(representation=r.FLOAT) if part.kind is Kind.MIXED else part for part in parts
    ]
    dtypes = [part.dtype for part in parts if part.shape is not Shape.EMPTY] or ["float"]
    narrow = next((dtype for dtype in dtypes if not r.join_dtypes(dtype, "bool")), "")
    dtype = narrow or r.join_all(r.make_numeric(Shape.SCALAR, dtype) for dtype in dtypes).dtype
    code, shape = _concatenate_numbers(call, parts, along)
    if dtype != "float" and any(part.shape is Shape.EMPTY for part in parts):
        code = conversions.cast_array(code, dtype)  # `[]` is held as an array of floats
    if len(set(dtypes)) > 1 and narrow:
        template = (
            "{x}.astype({dtype})" if narrow == "float32" else "octave_compat.saturate({x}, {dtype})"
        )
        code = fill(template, x=code, dtype=conversions.emit_dtype(narrow))
    return TypedExpression(code, r.make_numeric(shape, dtype))


def _list_blocks(blocks: Sequence[Code]) -> Code:
    """`c` for `[*c]`."""
    is_list = len(blocks) == 1 and blocks[0][:2] == ("prefix", "*")
    return blocks[0].parts[0] if is_list else py.list_of(map(py.ungroup, blocks))


def _concatenate_numbers(
    call: Call, parts: Sequence[TypedExpression], along: Shape
) -> tuple[Code, Shape]:
    if all(part.is_scalar for part in parts):
        return py.call("np.array", _list_blocks([part.code for part in parts])), along
    across = Shape.COLUMN if along is Shape.ROW else Shape.ROW
    has_scalar = any(part.is_scalar and not is_starred(part) for part in parts)
    if has_scalar and call.observed[0].classes and call.observed[0].is_vector:
        # A scalar can only be beside vectors, so the others have one row or column.
        parts = [
            conversions.replace(part, conversions.to_1d(part).code, shape=along)
            if part.shape in (across, Shape.MATRIX) and not is_starred(part)
            else part
            for part in parts
        ]
    if all(part.shape in (along, Shape.SCALAR, Shape.EMPTY) for part in parts):
        return _join_vectors(parts), along
    if any(part.shape is Shape.ND for part in parts):
        arrays = py.list_of(conversions.to_shape(part, Shape.ND).code for part in parts)
        return py.call("np.concatenate", arrays, axis=py.integer(int(along is Shape.ROW))), Shape.ND
    rows = [conversions.to_sequence(part) for part in parts]
    is_literal = all(row.kind == "sequence" for row in rows)
    if along is Shape.COLUMN and is_literal and all(part.shape is across for part in parts):
        return py.call("np.array", py.list_of(rows)), Shape.MATRIX
    blocks = [
        conversions.to_2d(part).code
        if part.shape is along and not is_starred(part)
        else conversions.to_sequence(part)
        for part in parts
    ]
    function = "np.vstack"
    if along is Shape.ROW:
        function = "np.hstack" if all(part.is_matrix for part in parts) else "np.column_stack"
    if any(_may_be_skipped(call, part, along) for part in parts):
        kept = fill("[block for block in {x} if np.size(block)]", x=py.tuple_of(blocks))
        if all(_may_be_empty(call, part) for part in parts):
            return fill(f"{function}({{x}} or [np.empty((0, 0))])", x=kept), Shape.MATRIX
        return py.call(function, kept), Shape.MATRIX
    if along is Shape.COLUMN and all(_is_block_row(part) for part in parts):
        return py.call("np.block", py.list_of(block.parts[1] for block in blocks)), Shape.MATRIX
    return py.call(function, _list_blocks(blocks)), Shape.MATRIX


def _is_block_row(part: TypedExpression) -> bool:
    is_stack = conversions.get_callee_name(part.code) == "np.hstack"
    return (
        is_stack
        and is_builtin_call(part.node, "horzcat")
        and bool(conversions.get_items(part.code.parts[1]))
    )


def _may_be_empty(call: Call, part: TypedExpression) -> bool:
    """Whether `part` is empty in a recorded run, or in a function may be for other arguments."""
    if part.observed.classes and (call.context.is_closed or not part.type.is_2d):
        return part.observed.may_be_empty
    return part.type.may_be_empty and not part.is_scalar


def _may_be_skipped(call: Call, part: TypedExpression, along: Shape) -> bool:
    """Octave ignores `[]`, whatever the sizes of the other blocks."""
    if part.shape is Shape.EMPTY:
        return True
    if part.is_scalar:
        return False

    def may_lack_width(known: t.ValueType) -> bool:
        return (known.rows if along is Shape.ROW else known.columns).low == 0

    if call.context.style > Style.IDIOMATIC:
        return may_lack_width(part.type)
    storage = variables.get_storage_of(py.ungroup(part.code))
    starts_empty = storage and r.EMPTY in storage.contributions.values()
    if starts_empty and not (call.context.is_closed and part.observed.classes):
        return may_lack_width(part.type)
    if not (part.observed.classes and may_lack_width(part.observed)):
        return False
    is_0x0 = part.observed.rows.low == 0 == part.observed.columns.low
    return is_0x0 or not may_lack_width(call.observed[0])  # or else all the blocks lack it


def _to_block(vector: TypedExpression) -> Code:
    """A list that may be empty does not tell NumPy its dtype."""
    items = conversions.to_sequence(vector)
    is_typed = conversions.get_items(items) or vector.dtype == "float"
    return items if is_typed else py.ungroup(vector.code)


def _join_vectors(parts: Sequence[TypedExpression]) -> Code:
    first, *others = parts
    is_append = first.is_vector and others and all(part.is_scalar for part in others)
    if is_append and not any(map(is_starred, parts)):
        items = [py.ungroup(part.code) for part in others]
        return py.call("np.append", _to_block(first), py.list_of(items) if items[1:] else items[0])
    blocks: list[Code] = []
    for previous, part in zip([None, *parts], parts, strict=False):
        if not part.is_scalar:
            blocks.append(_to_block(part))
        elif previous and previous.is_scalar:
            blocks[-1] = py.list_of([*blocks[-1].parts, py.ungroup(part.code)])
        else:
            blocks.append(py.list_of([py.ungroup(part.code)]))
    return py.call("np.concatenate", _list_blocks(blocks))


def _concatenate_text(parts: Sequence[TypedExpression], along: Shape) -> TypedExpression:
    lines = r.TEXT.with_shape(Shape.MATRIX)
    if along is Shape.COLUMN:
        if not all(part.kind is Kind.TEXT for part in parts):
            raise NoStandaloneForm("numbers are stacked with text")
        items = [part.code if part.is_text else py.prefix("*", part.code) for part in parts]
        if any(part.observed.classes and part.observed.may_be_empty for part in parts):
            return TypedExpression(
                fill("[line for line in {x} if line]", x=py.list_of(items)), lines
            )
        return TypedExpression(py.list_of(items), lines)
    if any(part.representation == lines for part in parts):
        if not all(part.representation == lines for part in parts):
            raise NoStandaloneForm("a character matrix is joined with a string")
        rows = py.call("zip", *(part.code for part in parts))
        return TypedExpression(fill('["".join(row) for row in {x}]', x=rows), lines)
    joined = [
        part._replace(code=fill('"".join({x})', x=part.code.parts[0])) if is_starred(part) else part
        for part in parts
    ]
    return TypedExpression(concatenate_text(joined), r.TEXT)


def _concatenate_handles(parts: Sequence[TypedExpression]) -> TypedExpression:
    """Graphics handles make a list, in either direction."""
    parts = [part for part in parts if part.shape is not Shape.EMPTY]
    if any(part.kind is not Kind.OPAQUE for part in parts):
        raise NoStandaloneForm("a handle is concatenated with a number")
    items = [
        part.code if part.shape is Shape.SCALAR else py.prefix("*", part.code) for part in parts
    ]
    return TypedExpression(py.list_of(items), parts[0].representation.with_shape(Shape.ROW))


def _concatenate_tables(
    kind: Kind, parts: Sequence[TypedExpression], along: Shape
) -> TypedExpression:
    """For cells or struct arrays that make a list of rows."""
    held = r.Representation(kind, Shape.MATRIX)
    if along is Shape.ROW:
        if any(part.shape is not Shape.COLUMN for part in parts):
            raise NoStandaloneForm(f"this concatenation of {kind} matrices")
        rows = py.call("zip", *(part.code for part in parts))
        return TypedExpression(fill("[list(row) for row in {x}]", x=rows), held)
    items = []
    for part in parts:
        if part.shape is Shape.MATRIX:
            items.append(fill("[*map(list, {x})]", x=part).parts[0])
        else:
            items.append(part.code if part.code.kind == "sequence" else py.call("list", part.code))
    return TypedExpression(fill("[row for row in {x} if row]", x=py.list_of(items)), held)


def _concatenate_lists(
    scope: Scope, parts: Sequence[TypedExpression], along: Shape
) -> TypedExpression:
    parts = [part for part in parts if part.shape is not Shape.EMPTY]
    kind = Kind.STRUCT if all(part.kind is Kind.STRUCT for part in parts) else Kind.CELL
    slot = CELL_SLOT if kind is Kind.CELL else ELEMENT_SLOT
    lists = [part for part in parts if part.kind is kind and part.shape is not Shape.SCALAR]
    crossing = [part for part in lists if part.shape is not along and part.observed.classes]
    has_matrix = any(part.shape is Shape.MATRIX for part in lists)
    if has_matrix or any(part.observed.numel.high > 1 for part in crossing):
        if len(lists) != len(parts):
            raise NoStandaloneForm(f"this concatenation of {kind} matrices")
        return _concatenate_tables(kind, parts, along)
    items: list[Code] = []
    for part in parts:
        code = py.ungroup(part.code)
        if is_starred(part):
            items.append(code)
        elif part not in lists:
            items.append(stores.to_slot(scope, slot, part))
        else:
            if slot in scope.project.analysis.written_slots:
                code = py.ungroup(copies.copy_for_slot(scope, slot, part).code)
            items += conversions.get_items(code) or [py.prefix("*", code)]
    return TypedExpression(py.list_of(items), r.Representation(kind, along))
