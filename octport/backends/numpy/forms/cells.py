"""Builtins that convert, rearrange and compare cells and other lists."""

from octport.backends.common import code as py
from octport.backends.numpy import access, conversions
from octport.backends.numpy import representation as r
from octport.backends.numpy.conversions import is_starred
from octport.backends.numpy.forms.dimensions import get_dimensions
from octport.backends.numpy.forms.operands import make_value
from octport.backends.numpy.forms.registry import Call, form
from octport.backends.numpy.forms.text_arguments import get_likely_type, is_list
from octport.backends.numpy.representation import Kind, Shape
from octport.backends.numpy.scope import Scope
from octport.backends.numpy.values import Result, TypedExpression
from octport.types import value_type as t
from octport.types.lattice import get_parts


def _is_container(value: TypedExpression) -> bool:
    is_array = value.shape not in (Shape.SCALAR, Shape.ND) and not is_starred(value)
    return value.kind in (Kind.CELL, Kind.STRUCT) and is_array


@form("num2cell")
def emit_element_cells(call: Call) -> Result | None:
    assert isinstance(scope := call.context, Scope)
    x, *dimension = call.arguments
    if x.shape is Shape.ND or (x.kind is Kind.TEXT and not x.is_text):
        return None
    if dimension:
        axis = dimension[0].type.constant
        if not (x.is_matrix and axis in (1, 2)):
            return None
        template = "list({x}.T.copy())" if axis == 1 else "list({x}.copy())"
        if scope.project.analysis.containers.cells_hold_matrices:
            template = "np.split({x}.copy(), {x}.shape[{axis}], axis={axis})"
        shape = Shape.ROW if axis == 1 else Shape.COLUMN
        return make_value(
            template, r.LIST.with_shape(shape), x=scope.bind(x, "matrix"), axis=2 - axis
        )
    if x.shape is Shape.SCALAR:
        return access.isolate_parts(scope, make_value("[{x}]", r.LIST, x=x))
    result = r.LIST.with_shape(Shape.ROW if x.shape is Shape.EMPTY else x.shape)
    if x.is_numeric:
        return make_value("[list(row) for row in {x}]" if x.is_matrix else "list({x})", result, x=x)
    if x.kind is Kind.CELL or not result.is_vector:
        return None
    return access.isolate_parts(scope, make_value("list({x})", result, x=x))


@form("cell2mat")
def emit_joined_cells(call: Call) -> Result | None:
    assert isinstance(scope := call.context, Scope)
    (cell,) = call.arguments
    if not _is_container(cell):
        return None
    item = access.describe_content(scope, cell, py.atom("item"))
    if item.is_text and is_list(cell):
        if cell.shape is Shape.ROW:
            return make_value('"".join({x})', r.TEXT, x=cell)
        return make_value("list({x})", r.TEXT.with_shape(Shape.MATRIX), x=cell)
    if not item.is_numeric or item.shape in (Shape.ND, Shape.EMPTY):
        return None
    template, shape = "np.array({x})", cell.shape
    if not item.is_scalar:
        seen = get_likely_type(item)
        may_hold_columns = seen.rows.high > 1 and seen.columns.allows(1)
        if item.is_vector and cell.shape is item.shape:
            template = "np.hstack({x})"
        elif cell.shape is Shape.ROW:
            template, shape = "np.column_stack({x})", Shape.MATRIX
        elif may_hold_columns and not scope.project.analysis.containers.cells_hold_matrices:
            return None
        else:
            template = "np.block({x})" if cell.shape is Shape.MATRIX else "np.vstack({x})"
            shape = Shape.MATRIX
    return make_value(template, item.representation.with_shape(shape), x=cell)


@form("mat2cell")
def emit_blocks(call: Call) -> Result | None:
    """Only a matrix into blocks that are matrices, and a vector into vectors."""
    assert isinstance(scope := call.context, Scope)
    x, *sizes = call.arguments
    content = call.observed[0].content
    if not x.is_numeric or not content or not scope.is_closed or not 1 <= len(sizes) <= 2:
        return None
    split = "np.split({x}, np.cumsum({sizes})[:-1]{axis})"
    cuts = [conversions.to_sequence(conversions.to_int(conversions.to_1d(size))) for size in sizes]
    if x.is_vector and content.numel.low > 1 and cuts[int(x.shape is Shape.ROW) :]:
        if scope.project.analysis.containers.cells_hold_matrices:
            return None
        template = split.replace("{x}", "{x}.copy()").replace("{axis}", "")
        return make_value(
            template, r.LIST.with_shape(x.shape), x=x, sizes=cuts[x.shape is Shape.ROW]
        )
    if not x.is_matrix or min(content.rows.low, content.columns.low) < 2:
        return None
    bands = split.format(x="{x}.copy()", sizes="{rows}", axis="")
    if len(sizes) == 1 or sizes[1].is_scalar:
        return make_value(bands, r.LIST.with_shape(Shape.COLUMN), x=x, rows=cuts[0])
    if sizes[0].is_scalar:
        template = split.format(x="{x}.copy()", sizes="{columns}", axis=", axis=1")
        return make_value(template, r.LIST, x=x, columns=cuts[1])
    blocks = split.format(x="band", sizes="{columns}", axis=", axis=1")
    template = f"[{blocks} for band in {bands}]"
    return make_value(template, r.LIST.with_shape(Shape.MATRIX), x=x, rows=cuts[0], columns=cuts[1])


@form("fliplr", "flipud", "flip")
def emit_reversed_list(call: Call) -> Result | None:
    assert isinstance(scope := call.context, Scope)
    x = call.arguments[0]
    if len(call.arguments) > 1 or not _is_container(x):
        return None
    if (call.name, x.shape) in (("fliplr", Shape.COLUMN), ("flipud", Shape.ROW)):
        return x
    template = "{x}[::-1]"
    if x.shape is Shape.MATRIX:
        row = (
            "row[::-1] for row in {x}"
            if call.name == "fliplr"
            else "list(row) for row in {x}[::-1]"
        )
        template = f"[{row}]"
    return access.isolate_parts(scope, make_value(template, x.representation, x=x))


@form("reshape")
def emit_reshaped_list(call: Call) -> Result | None:
    assert isinstance(scope := call.context, Scope)
    x, *sizes = call.arguments
    if not _is_container(x):
        return None
    size, shape = get_dimensions(call, sizes)
    items = access.flatten_list(x)
    result = x.representation.with_shape(shape)
    if result.is_vector:
        return items._replace(representation=result)
    if shape is not Shape.MATRIX or not size or size.kind != "sequence":
        return None
    items, (row_count, column_count) = scope.bind(items, "items"), size.parts
    if py.get_integer_value(row_count) == -1:
        row_count = make_value("len({x}) // {n}", r.INT, x=items, n=column_count).code
    reshaped = make_value("[{x}[k :: {m}] for k in range({m})]", result, x=items, m=row_count)
    return access.isolate_parts(scope, reshaped)


@form("isequal")
def emit_container_equality(call: Call) -> Result | None:
    """Python compares lists and namespaces by their items, but an array has no single truth."""
    if len(call.arguments) != 2 or any(map(is_starred, call.arguments)):
        return None
    x, y = call.arguments
    if {x.kind, y.kind} & {Kind.OPAQUE, Kind.FUNCTION} or {x.kind, y.kind} <= {
        Kind.NUMERIC,
        Kind.TEXT,
    }:
        return None
    has_other_shapes = x.kind is y.kind and x.shape is not y.shape
    if has_other_shapes and call.observed[0].high != 0:
        return None
    if has_other_shapes and not (x.observed.may_be_scalar or x.observed.may_be_empty):
        return make_value("False", r.BOOL) if call.context.is_closed else None
    is_plain = all(
        part.is_string or part.is_scalar or not part.classes & t.NUMERIC
        for value in (x, y)
        for part in get_parts(get_likely_type(value))
        if part.classes
    )
    template = "{x} == {y}" if is_plain else "octave_compat.isequal({x}, {y})"
    return make_value(template, r.BOOL, x=x, y=y)
