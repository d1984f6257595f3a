"""Reshaping, tiling and rearranging numeric arrays."""

from octport.backends.common import code as py
from octport.backends.numpy import conversions
from octport.backends.numpy import representation as r
from octport.backends.numpy.conversions import is_starred
from octport.backends.numpy.forms import operands
from octport.backends.numpy.forms.dimensions import get_dimensions, split_vector
from octport.backends.numpy.forms.operands import make_value
from octport.backends.numpy.forms.registry import Call, form, get_forms
from octport.backends.numpy.representation import Shape
from octport.backends.numpy.templates import fill
from octport.backends.numpy.values import Result, TypedExpression


@form("reshape")
def emit_reshape(call: Call) -> Result | None:
    x, *sizes = call.arguments
    if not x.is_numeric:
        return None
    size, shape = get_dimensions(call, sizes)
    if size is None:
        return conversions.to_scalar(x)
    result = x.representation.with_shape(shape)
    if result.is_vector:
        return TypedExpression(conversions.to_1d(x).code, result)
    if x.is_scalar or call.context.is_polymorphic:
        return make_value('np.reshape({x}, {size}, order="F")', result, x=x, size=size)
    return make_value('{x}.reshape({size}, order="F")', result, x=x, size=size)


@form("repmat")
def emit_repmat(call: Call) -> Result | None:
    x, *counts = call.arguments
    if not x.is_numeric:
        return _emit_repeated_items(call, x)
    size, shape = get_dimensions(call, counts)
    if size is None:
        return x
    if x.is_scalar:
        x = conversions.to_dtype(x, "float") if x.dtype == "int" else x
        dtype = ", dtype={dtype}" * (x.dtype in ("float", "complex"))
        result, holes = (
            x.representation.with_shape(shape),
            {"dtype": conversions.emit_dtype(x.dtype)},
        )
        return make_value(f"np.full({{size}}, {{x}}{dtype})", result, size=size, x=x, **holes)
    if x.is_vector and shape is x.shape:
        return make_value("np.tile({x}, {size})", x.representation, x=x, size=size)
    if x.shape is Shape.ND and shape is not Shape.ND:
        return None
    size = fill("({size}, 1)", size=size) if shape is Shape.COLUMN else size
    shape = r.join_shapes(shape, Shape.MATRIX)
    x = x if (x.shape, shape) == (Shape.ROW, Shape.MATRIX) else conversions.to_shape(x, shape)
    return make_value("np.tile({x}, {size})", x.representation.with_shape(shape), x=x, size=size)


def _emit_repeated_items(call: Call, x: TypedExpression) -> Result | None:
    """A struct or a cell of one element, as a list."""
    if x.representation == r.STRUCT:
        item = x.code
    elif x.kind is r.Kind.CELL and x.code[:2] == ("sequence", "[]") and len(x.code.parts) == 1:
        item = x.code.parts[0]
    else:
        return None
    count, shape = get_dimensions(call, call.arguments[1:])
    result = x.representation.with_shape(shape)
    if count is None or not result.is_vector or item.kind in ("prefix", "generator"):
        return None
    if item.kind.startswith("string"):
        return make_value("[{x}] * {n}", result, x=item, n=count)
    if any(part.function for part in py.walk(item)):  # it reads a variable or calls a function
        item = py.call("copy.deepcopy", item)
    return make_value("[{x} for _ in range({n})]", result, x=item, n=count)


@form("permute")
def emit_permute(call: Call) -> Result | None:
    x, order = call.arguments
    positions = [*map(operands.get_constant, split_vector(call, order) or [])]
    if not x.is_numeric or len(positions) < 2 or None in positions:
        return None
    axes = py.tuple_of(py.integer(int(position or 0) - 1) for position in positions)
    is_2d = len(positions) == 2
    x = conversions.to_shape(x, Shape.MATRIX if is_2d else Shape.ND)
    code = fill("{x}.transpose({axes})", x=x, axes=axes)
    if not is_2d and call.observed[0].classes and call.observed[0].is_2d:
        return make_value("{x}.squeeze(axis=2)", x.representation.with_shape(Shape.MATRIX), x=code)
    return TypedExpression(code, x.representation)


@form("squeeze")
def emit_squeeze(call: Call) -> Result | None:
    x, expected = call.arguments[0], call.expected[0]
    if x.shape is not Shape.ND:
        return x
    if not x.is_numeric or expected is None or not call.observed[0].classes:
        return None
    template = "{x}.item()" if expected.shape is Shape.SCALAR else "np.squeeze({x})"
    return make_value(template, x.representation.with_shape(expected.shape), x=x)


@form("cat")
def emit_cat(call: Call) -> Result | None:
    dim, *items = call.arguments
    dimension = operands.get_constant(dim)
    if dimension in (1, 2):
        name = "vertcat" if dimension == 1 else "horzcat"
        results = (emit(call._replace(name=name, arguments=items)) for emit in get_forms(name))
        return next((result for result in results if result is not None), None)
    dtypes = {"float" if operands.is_double(x) and x.dtype != "complex" else x.dtype for x in items}
    if dimension != 3 or len(dtypes) > 1 or not all(x.is_numeric for x in items):
        return None
    pages = [x.code if is_starred(x) else conversions.to_2d(x).code for x in items]
    if any(x.shape is Shape.EMPTY or (is_starred(x) and not x.is_matrix) for x in items):
        return None
    result = r.make_numeric(Shape.ND, operands.get_common_dtype(items))
    return make_value("np.dstack({pages})", result, pages=py.list_of(pages))


@form("blkdiag")
def emit_block_diagonal(call: Call) -> Result | None:
    if not all(operands.is_double(x) and not is_starred(x) for x in call.arguments):
        return None
    blocks = [conversions.to_2d(x) if x.shape is Shape.COLUMN else x for x in call.arguments]
    code = py.call("scipy.linalg.block_diag", *(block.code for block in blocks))
    return TypedExpression(code, r.MATRIX.with_dtype(operands.get_common_dtype(blocks)))
