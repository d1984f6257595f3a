"""Reading `a(...)`, `c{...}` and `s.name`."""

from octport.backends.common import code as py
from octport.backends.common.code import Code
from octport.backends.numpy import conversions, copies, selection, subscripts
from octport.backends.numpy import representation as r
from octport.backends.numpy.errors import NoStandaloneForm
from octport.backends.numpy.program_analysis import CELL_SLOT, get_slot, list_evidence_keys
from octport.backends.numpy.representation import Kind, Representation, Shape
from octport.backends.numpy.scope import Scope
from octport.backends.numpy.seeds import get_observed_representation
from octport.backends.numpy.subscripts import Form, Subscript
from octport.backends.numpy.templates import fill
from octport.backends.numpy.values import TypedExpression
from octport.ir import nodes as ir
from octport.ir.queries import is_builtin_call
from octport.types import indexing
from octport.types import value_type as t

_ORDER_FREE = ("sum", "numel", "length", "isempty", "any", "all", "nnz", "mean")


def emit_index(scope: Scope, node: ir.Index, base: TypedExpression) -> TypedExpression:
    if not node.subscripts:
        return base
    if base.kind is Kind.MAP:
        key = scope.emit(node.subscripts[0])
        held = scope.get_expected(node) or r.MIXED
        code = py.subscript(base.code, py.ungroup(key.code))
        return normalize_held(scope, node, TypedExpression(code, held))
    if base.kind is Kind.MIXED and not base.observed.classes:
        base = base._replace(representation=r.MATRIX if node.subscripts[1:] else r.ROW)
    if base.kind is Kind.MIXED or (base.kind is Kind.OPAQUE and not base.representation.is_vector):
        raise NoStandaloneForm("a subscript of a value that has several classes")
    indices = subscripts.emit_subscripts(scope, node, base)
    if base.kind is not Kind.NUMERIC:
        return index_sequence(base, indices)
    if (
        scope.is_polymorphic
        and [index.form for index in indices] == [Form.ALL]
        and base.shape is not Shape.MATRIX
    ):
        return conversions.replace(base, py.call("np.ravel", base.code), shape=Shape.COLUMN)
    code, shape = selection.select(base, indices)
    is_order_free = is_builtin_call(scope.index.parents.get(node), *_ORDER_FREE)
    if is_order_free and [index[::2] for index in indices] == [(Form.MASK, base.shape)]:
        code = code._replace(parts=(py.ungroup(base.code), indices[0].code))
    return conversions.replace(base, code, shape=shape)


def reduce_to_one(base: TypedExpression, indices: list[Subscript]) -> list[Subscript]:
    """The subscript along a list or a string, if the other selects its only row or column."""
    if len(indices) == 2 and base.shape is not Shape.MATRIX:
        axis = int(base.shape is not Shape.COLUMN)
        if selection.is_whole_singleton(indices[1 - axis]):
            return [indices[axis]]
    return indices


def select_items(code: Code, index: Subscript) -> Code:
    """The part of a list or a string that a subscript other than a scalar selects."""
    if index.form is Form.ALL:
        return code
    if index.form is Form.SLICE:
        part = py.subscript(code, index.code)
        return fill("{x}[::-1]", x=part) if index.is_reversed else part
    if index.form is Form.MASK:
        return fill("list(itertools.compress({x}, {mask}))", x=code, mask=subscripts.flatten(index))
    return fill("[{x}[index] for index in {indices}]", x=code, indices=subscripts.flatten(index))


def get_only_item(code: Code) -> Code | None:
    """The `x` of the literal `[x]`."""
    if code[:2] != ("sequence", "[]") or len(code.parts) != 1:
        return None
    (item,) = code.parts
    return None if item.kind == "generator" or item[:2] == ("prefix", "*") else item


def _select_item(code: Code, index: Code) -> Code:
    return get_only_item(code) or py.subscript(code, index)


def flatten_list(base: TypedExpression) -> TypedExpression:
    """The elements of a list of rows in Octave's order. Any other value is itself."""
    if base.shape is not Shape.MATRIX:
        return base
    code = fill("itertools.chain(*zip(*{x}, strict=True))", x=base)
    if base.kind is Kind.TEXT:
        return conversions.replace(base, fill('"".join({x})', x=code), shape=Shape.ROW)
    return conversions.replace(base, py.call("list", code), shape=Shape.COLUMN)


def index_sequence(base: TypedExpression, indices: list[Subscript]) -> TypedExpression:
    """For a string, a cell, a struct array or a list of graphics handles."""
    code, indices = py.ungroup(base.code), reduce_to_one(base, indices)
    if base.shape is Shape.SCALAR:
        return base
    if base.shape is Shape.MATRIX and len(indices) == 2:
        return _index_rows(base, *indices)
    if base.shape is Shape.MATRIX and len(indices) == 1:
        base = flatten_list(base)
        code = base.code
    if len(indices) > 1 or base.shape is Shape.ND:
        raise NoStandaloneForm(f"these subscripts of a {base.kind} array")
    (index,) = indices
    if index.form is Form.SCALAR:
        item = _select_item(code, index.code)
        if base.kind is Kind.CELL:
            return TypedExpression(py.list_of([item]), r.LIST)
        held = base.representation.with_shape(Shape.SCALAR)
        return TypedExpression(item, r.TEXT if base.kind is Kind.TEXT else held)
    items = select_items(code, index)
    if base.kind is not Kind.TEXT:
        return conversions.replace(
            base, items, shape=Shape.COLUMN if index.form is Form.ALL else base.shape
        )
    if index.form is Form.ALL:
        return conversions.replace(base, py.call("list", code), shape=Shape.MATRIX)
    return TypedExpression(_join_characters(items) if index.is_advanced else items, r.TEXT)


def _join_characters(items: Code) -> Code:
    is_list_call = conversions.get_callee_name(items) == "list"
    return fill('"".join({x})', x=items.parts[1] if is_list_call else items.parts[0])


def _index_rows(base: TypedExpression, rows: Subscript, columns: Subscript) -> TypedExpression:
    row_representation = base.representation.with_shape(Shape.ROW)
    if rows.form is Form.SCALAR:
        row = TypedExpression(py.subscript(base.code, rows.code), row_representation)
        return row if columns.form is Form.ALL else index_sequence(row, [columns])
    selected = select_items(py.ungroup(base.code), rows)
    if columns.form is Form.ALL:
        return conversions.replace(base, selected)
    is_column = columns.form is Form.SCALAR and base.kind is not Kind.TEXT
    part = index_sequence(TypedExpression(py.atom("row"), row_representation), [columns]).code
    part = py.subscript(py.atom("row"), columns.code) if is_column else part
    code = fill("[{part} for row in {rows}]", part=part, rows=selected)
    return conversions.replace(base, code, shape=Shape.COLUMN if is_column else Shape.MATRIX)


def get_held_representation(
    scope: Scope, node: ir.Content | ir.Field, base: TypedExpression
) -> Representation:
    """Of what a container holds: as recorded here, or else in the most similar read."""
    analysis, slot = scope.project.analysis, get_slot(node)
    within = (
        indexing.infer_content(base.observed)
        if isinstance(node, ir.Content)
        else indexing.infer_field(base.observed, slot)
    )
    evidence = [
        scope.observations.get_alternatives(node),
        [within] if base.observed.classes else [],
        *(analysis.slot_types[key] for key in list_evidence_keys(scope.function, node)),
        [scope.get_type(node)],
    ]
    candidates = [found for types in evidence if (found := get_observed_representation(types))]
    if evidence[0] or all(found == r.MIXED for found in candidates):
        held = candidates[0]
    else:
        held = next(found for found in candidates if found != r.MIXED)
    return analysis.get_slot_representation(slot, held)


def normalize_held(scope: Scope, node: ir.Node, value: TypedExpression) -> TypedExpression:
    """A slot may hold a vector as a matrix, or else values that each have their own rank."""
    seen = scope.get_expected(node)
    if not seen or not value.is_numeric or seen.kind is not Kind.NUMERIC:
        return value
    if seen.shape is not value.shape:
        return conversions.to_shape(value, seen.shape) if scope.is_closed else value
    shapes = set(map(r.get_shape, scope.observations.get_alternatives(node)))
    layout = scope.project.analysis.containers
    slot = get_slot(node) if isinstance(node, ir.Field) else None
    if value.is_scalar or slot in layout.matrix_fields | layout.vector_fields:
        return value
    is_uniform = isinstance(node, ir.Content) and layout.cells_hold_matrices
    return widen_rank(value, shapes & {Shape.SCALAR} if is_uniform else shapes)


def widen_rank(value: TypedExpression, shapes: set[Shape]) -> TypedExpression:
    """The code gives a value of any of `shapes` in its own rank; the result has that of `value`."""
    if value.is_matrix and Shape.COLUMN in shapes:
        if Shape.ROW in shapes:
            raise NoStandaloneForm("a value is a row in one run and a column in another")
        return value._replace(code=fill("np.atleast_2d(np.transpose({x})).T", x=value))
    is_array = value.is_vector or value.is_matrix
    if (is_array and Shape.SCALAR in shapes) or (value.is_matrix and Shape.ROW in shapes):
        return value._replace(code=py.call(f"np.atleast_{1 + value.is_matrix}d", value.code))
    return value


def describe_held(item: Code, proved: t.ValueType, observed: t.ValueType) -> TypedExpression:
    """`item` stands for any of the values of a container, whose join has these types."""
    is_seen = observed.classes not in (0, t.ANY_CLASS)
    held = r.get_representation(observed if is_seen else proved)
    return TypedExpression(item, held, proved, observed if is_seen else t.NEVER)


def describe_content(scope: Scope, cell: TypedExpression, item: Code) -> TypedExpression:
    """`item` stands for any of the values of `cell`."""
    observed = indexing.infer_content(cell.observed) if cell.observed.classes else t.NEVER
    value = describe_held(item, indexing.infer_content(cell.type), observed)
    held = scope.project.analysis.get_slot_representation(CELL_SLOT, value.representation)
    return value._replace(representation=held)


def isolate_parts(scope: Scope, container: TypedExpression) -> TypedExpression:
    """For a new container of another's values: neither may see a store within those."""
    return copies.emit_copy(container, 3) if scope.project.analysis.written_slots else container


def _emit_list(node: ir.Content | ir.Field, items: Code, held: Representation) -> TypedExpression:
    if node.nargout == ir.ALL_VALUES:
        return TypedExpression(py.prefix("*", items), held)
    if node.nargout > 1:
        return TypedExpression(items, held)
    if node.nargout == 0:
        raise NoStandaloneForm("the display of a comma-separated list")
    return TypedExpression(_select_item(items, py.integer(0)), held)


def emit_content(scope: Scope, node: ir.Content) -> TypedExpression:
    base = scope.emit(node.base)
    if base.kind is Kind.MIXED or base.shape is Shape.EMPTY:
        base = base._replace(representation=r.LIST)
    if base.kind is not Kind.CELL:
        raise NoStandaloneForm(f"braces on a value of kind {base.kind}")
    part = index_sequence(base, subscripts.emit_subscripts(scope, node, base))
    part = flatten_list(part)
    held = get_held_representation(scope, node, base)
    if item := get_only_item(part.code):
        return normalize_held(scope, node, TypedExpression(item, held))
    return _emit_list(node, part.code, held)


def emit_attribute(scope: Scope, struct: Code, node: ir.Field) -> Code:
    """Code that can be read or assigned."""
    if isinstance(node.name, str):
        return conversions.emit_field(struct, node.name)
    return fill("vars({x})[{name}]", x=struct, name=scope.emit(node.name))


def _read_attribute(scope: Scope, struct: Code, node: ir.Field, held: Representation) -> Code:
    """An element of a struct array lacks the fields that were assigned only to others."""
    if not isinstance(node.name, str):
        return py.call("getattr", struct, py.ungroup(scope.emit(node.name).code))
    shapes = map(r.get_shape, scope.observations.get_alternatives(node))
    if isinstance(node.base, ir.Index) and Shape.EMPTY in shapes:
        empty = conversions.convert(TypedExpression(fill("np.array([])"), r.EMPTY), held)
        return py.call("getattr", struct, py.text(node.name), empty.code)
    return conversions.emit_field(struct, node.name)


def emit_field(scope: Scope, node: ir.Field) -> TypedExpression:
    base = scope.emit(node.base)
    if base.kind in (Kind.MAP, Kind.OPAQUE) and isinstance(node.name, str):
        return scope.call_method(base, node.name, [], node)
    if base.kind not in (Kind.STRUCT, Kind.MIXED):
        raise NoStandaloneForm(f"a field of a value of kind {base.kind}")
    held = get_held_representation(scope, node, base)
    if base.shape is Shape.SCALAR:
        code = _read_attribute(scope, py.ungroup(base.code), node, held)
        return normalize_held(scope, node, TypedExpression(code, held))
    base = flatten_list(base)
    if base.observed.is_scalar and base.observed.classes == t.STRUCT and scope.is_closed:
        return TypedExpression(emit_attribute(scope, fill("{x}[0]", x=base), node), held)
    item = emit_attribute(scope, py.atom("element"), node)
    return _emit_list(node, fill("[{item} for element in {x}]", item=item, x=base), held)
