"""Asking for the size of an array, and creating one of a given size."""

from collections.abc import Sequence

from octport.backends.common import code as py
from octport.backends.common.code import Code
from octport.backends.numpy import conditions, conversions, variables
from octport.backends.numpy import representation as r
from octport.backends.numpy.errors import NoStandaloneForm
from octport.backends.numpy.forms import edges
from octport.backends.numpy.forms.registry import Call, form
from octport.backends.numpy.representation import Kind, Shape
from octport.backends.numpy.subscripts import emit_length
from octport.backends.numpy.templates import fill
from octport.backends.numpy.values import Outputs, Result, TypedExpression
from octport.ir import nodes as ir
from octport.ir.queries import is_builtin_call
from octport.types import value_type as t

_ONE = py.integer(1)
# For an array, and for a scalar.
_FILLS = {
    "zeros": ("np.zeros({shape})", "0.0"),
    "ones": ("np.ones({shape})", "1.0"),
    "true": ("np.ones({shape}, dtype=bool)", "True"),
    "false": ("np.zeros({shape}, dtype=bool)", "False"),
    **dict.fromkeys(("NaN", "nan", "NA"), ("np.full({shape}, np.nan)", "np.nan")),
    **dict.fromkeys(("Inf", "inf"), ("np.full({shape}, np.inf)", "np.inf")),
}


def _emit_count(code: Code) -> TypedExpression:
    return TypedExpression(code, r.INT)


def _was_0x0(value: TypedExpression) -> bool:
    observed = value.observed
    return bool(observed.classes) and observed.rows.low == 0 == observed.columns.low


def _may_be_none(value: TypedExpression) -> bool:
    """Whether `None` may stand for `[]`."""
    storage = variables.get_storage_of(py.ungroup(value.code))
    is_held = (
        isinstance(value.node, ir.Content | ir.Field | ir.CallFunction)
        or value.shape is Shape.SCALAR
    )
    is_optional = bool(storage and storage.may_be_none and value.shape is Shape.SCALAR)
    return is_optional or (is_held and _was_0x0(value))


@form("isempty")
def emit_is_empty(call: Call) -> TypedExpression:
    value = conversions.drop_offset(call.arguments[0])
    is_none = py.binary("is", value.code, py.NONE) if _may_be_none(value) else conditions.FALSE
    sequence = conversions.to_sequence(value)
    if value.kind is Kind.MIXED or (call.context.is_polymorphic and value.is_numeric):
        test = fill("np.size({x}) == 0", x=value)
        if value.kind is Kind.MIXED and value.observed.classes & t.CHAR:
            test = fill("{test} or isinstance({x}, str) and not {x}", test=test, x=value)
        is_none = py.binary("is", value.code, py.NONE) if value.kind is Kind.MIXED else is_none
    elif value.shape is Shape.SCALAR and value.kind is not Kind.MAP:
        test = conditions.FALSE
    elif value.is_numeric and sequence == py.ungroup(value.code):
        test = fill("{x}.size == 0", x=value)
    else:
        test = py.prefix("not ", sequence)
    return TypedExpression(conditions.combine("or", is_none, test), r.BOOL)


@form("numel", "length")
def emit_element_count(call: Call) -> TypedExpression | None:
    if len(call.arguments) != 1 or conversions.is_starred(call.arguments[0]):
        return None
    value, is_polymorphic = conversions.drop_offset(call.arguments[0]), call.context.is_polymorphic
    if value.kind is Kind.MAP:
        return _emit_count(py.call("len", value.code) if call.name == "length" else _ONE)
    if value.kind is Kind.MIXED:
        return _count_mixed(call, value)
    if call.name == "length" and value.shape in (Shape.MATRIX, Shape.ND):
        if not value.is_numeric:
            return _emit_count(py.call("max", emit_length(value, 0, 2), emit_length(value, 1, 2)))
        is_guarded = value.type.is_2d and edges.must_handle(call.context, value, _may_be_empty)
        is_guarded = is_guarded or (value.observed.is_2d and value.observed.may_be_empty)
        template = "max({x}.shape) if {x}.size else 0" if is_guarded else "max({x}.shape)"
        return _emit_count(fill(template, x=value))
    if not (value.is_numeric and (is_polymorphic or value.is_scalar)):
        return _emit_count(emit_length(value, 0, 1))
    if _may_be_none(value) and value.observed.may_be_empty and not is_polymorphic:
        return _emit_count(fill("0 if {x} is None else 1", x=value))
    return _emit_count(fill("np.size({x})", x=value))


def _count_mixed(call: Call, value: TypedExpression) -> TypedExpression | None:
    known = value.observed
    is_vector = known.is_2d and min(known.rows.high, known.columns.high) <= 1
    if known.classes and not is_vector and (call.name == "length" or known.classes & t.CELL):
        return None
    value = call.context.bind(value, "value")
    template = "len({x}) if isinstance({x}, str | list) else np.size({x})"
    if not known.classes or _was_0x0(value):
        template = f"0 if {{x}} is None else {template}"
    return _emit_count(fill(template, x=value))


def _may_be_empty(value_type: t.ValueType) -> bool:
    return value_type.may_be_empty


def _emit_dimension(value: TypedExpression, axis: int) -> Code:
    if value.kind is Kind.MAP:
        return py.call("len", value.code) if axis == 0 else _ONE
    if value.shape is Shape.ND and axis > 1:
        return fill("{x}.shape[{axis}]", x=value, axis=axis)
    is_across = value.representation.is_vector and axis == int(value.shape is Shape.COLUMN)
    if is_across and _was_0x0(value):
        return fill("min(len({x}), 1)", x=conversions.to_sequence(value))  # `[]` is 0x0
    return emit_length(value, axis, 3)


@form("rows", "columns")
def emit_rows(call: Call) -> TypedExpression:
    return _emit_count(_emit_dimension(call.arguments[0], int(call.name == "columns")))


@form("ndims")
def emit_rank(call: Call) -> TypedExpression:
    (value,) = call.arguments
    return _emit_count(fill("{x}.ndim", x=value) if value.shape is Shape.ND else py.integer(2))


@form("size")
def emit_size(call: Call) -> Result | None:
    value, *dimensions = call.arguments
    value = conversions.drop_offset(value)
    if value.kind is Kind.MIXED:
        raise NoStandaloneForm("the size of a value that has several classes")
    if dimensions:
        axis = dimensions[0].type.constant
        if axis is not None and not variables.find_summands(dimensions[0].code):
            return _emit_count(_emit_dimension(value, axis - 1))
        lengths = py.tuple_of(_emit_dimension(value, axis) for axis in range(3))
        return _emit_count(fill("{x}[{k} - 1]", x=lengths, k=conversions.to_int(dimensions[0])))
    value = call.context.bind(value, "array") if call.nargout > 1 else value
    if call.nargout > 1:
        if value.is_numeric and (value.shape, call.nargout) in ((Shape.MATRIX, 2), (Shape.ND, 3)):
            if not any(call.is_used):
                return [_emit_count(_ONE)] * call.nargout
            return Outputs(py.attribute(value.code, "shape"), [r.INT] * call.nargout)
        if value.shape is Shape.ND:
            return [
                _emit_count(emit_length(value, axis, call.nargout)) for axis in range(call.nargout)
            ]
        return [_emit_count(_emit_dimension(value, axis)) for axis in range(call.nargout)]
    if value.is_numeric and value.shape in (Shape.MATRIX, Shape.ND):
        lengths = py.attribute(py.ungroup(value.code), "shape")
    else:
        lengths = py.list_of(_emit_dimension(value, axis) for axis in range(2))
    return TypedExpression(py.call("np.array", lengths), r.ROW.with_dtype("int"))


def get_measured(call: Call, size: TypedExpression) -> TypedExpression | None:
    """The `x` of an argument `size(x)`."""
    if not is_builtin_call(size.node, "size") or len(size.node.arguments) != 1:
        return None
    return conversions.drop_offset(call.context.emit(size.node.arguments[0]))


def _emit_shape_of(call: Call, array: TypedExpression) -> tuple[Code, Shape]:
    code = py.ungroup(array.code)
    if call.context.is_polymorphic:
        return py.call("np.shape", code), array.shape
    if array.shape in (Shape.MATRIX, Shape.ND):
        return py.attribute(code, "shape"), array.shape
    return py.tuple_of([]) if array.is_scalar else emit_length(array, 0, 1), array.shape


def _emit_computed_shape(call: Call, lengths: Code) -> tuple[Code, Shape]:
    """For a vector of lengths that is not written out."""
    context = call.context
    proved = context.table.values.get(call.node, t.UNKNOWN)
    known = call.observed[0] if context.is_closed and call.observed[0].classes else proved
    if known.is_vector and not known.is_scalar:
        return py.call("np.prod", lengths), r.get_shape(known)
    is_nd = call.expected[0] and call.expected[0].shape is Shape.ND
    return py.call("tuple", lengths), Shape.ND if is_nd else Shape.MATRIX


def emit_shape(call: Call, sizes: Sequence[TypedExpression]) -> tuple[Code, Shape]:
    """NumPy's `shape` argument for Octave's size arguments, and the shape of such an array."""
    measured = get_measured(call, sizes[0]) if len(sizes) == 1 else None
    if measured and measured.is_numeric:
        return _emit_shape_of(call, measured)
    if len(sizes) == 1 and sizes[0].is_vector:
        items = conversions.to_sequence(conversions.to_int(sizes[0]))
        if items.kind != "sequence" or sizes[0].dtype != "int":
            return _emit_computed_shape(call, items)
        lengths = list(items.parts)
    else:
        lengths = [_emit_extent(call, size) for size in sizes] * (2 if len(sizes) == 1 else 1)
    while len(lengths) > 2 and lengths[-1] == _ONE:
        lengths.pop()
    if len(lengths) > 2:
        return py.tuple_of(lengths), Shape.ND
    if not lengths or lengths == [_ONE, _ONE]:
        return py.tuple_of([]), Shape.SCALAR
    if _ONE in lengths:
        return lengths[lengths[0] == _ONE], Shape.ROW if lengths[0] == _ONE else Shape.COLUMN
    return py.tuple_of(lengths), Shape.MATRIX


def _emit_extent(call: Call, size: TypedExpression) -> Code:
    code = py.ungroup(conversions.to_int(conversions.to_scalar(size)).code)
    is_negative = size.observed.low < 0 or (call.context.style and size.type.low < 0)
    return py.call("max", code, py.integer(0)) if size.observed.classes and is_negative else code


@form(*_FILLS)
def emit_filled(call: Call) -> TypedExpression | None:
    sizes = [argument for argument in call.arguments if not argument.is_text]
    dtype = "bool" if call.name in ("true", "false") else "float"
    if len(sizes) < len(call.arguments):
        name = call.arguments[-1].text
        if name is None or name == "like":
            return None
        dtype = {"double": "float", "single": "float32", "logical": "bool"}.get(name, name)
    code, shape = emit_shape(call, sizes)
    if code == py.tuple_of([]):
        scalar = fill(_FILLS[call.name][1])
        is_default = dtype == ("bool" if call.name in ("true", "false") else "float")
        return TypedExpression(
            scalar if is_default else py.call(conversions.emit_dtype(dtype), scalar),
            r.make_numeric(shape, dtype),
        )
    code = fill(_FILLS[call.name][0], shape=code)
    return TypedExpression(
        conversions.cast_array(code, dtype) if len(sizes) < len(call.arguments) else code,
        r.make_numeric(shape, dtype),
    )


@form("cell")
def emit_cell(call: Call) -> TypedExpression | None:
    code, shape = emit_shape(call, call.arguments) if call.arguments else (py.integer(0), Shape.ROW)
    if shape is Shape.MATRIX and code.kind == "sequence":
        if py.integer(0) not in code.parts:
            return TypedExpression(
                fill("[[None] * {n} for _ in range({m})]", m=code.parts[0], n=code.parts[1]),
                r.LIST.with_shape(shape),
            )
        code, shape = py.integer(0), Shape.ROW
    if shape in (Shape.MATRIX, Shape.ND):
        return None
    items = py.list_of([py.NONE] * (code != py.integer(0)))
    is_counted = shape is not Shape.SCALAR and code != py.integer(0)
    return TypedExpression(
        py.binary("*", items, code) if is_counted else items,
        r.LIST.with_shape(Shape.ROW if shape is Shape.SCALAR else shape),
    )
