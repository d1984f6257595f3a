"""Octave's subscripts as NumPy's, for reading and for writing.

X(i, :)       X[None, i - 1, :]     keeps two dimensions, and raises past the end
v(2:end)      v[1:]
v(1:n)        v[np.arange(n)]       a slice would be cut short silently
v(k)          v[oc.idx(k), 0]       when k may be 0 or a fraction
"""

from octport.backends.common import code as py
from octport.backends.common.code import Code
from octport.backends.python import representation as r
from octport.backends.python.context import Context
from octport.backends.python.subscript_plans import Kind
from octport.backends.python.values import (
    TypedExpression,
    access_length,
    make_integer,
    make_value,
    oc,
    to_int,
    to_matrix,
    to_scalar,
)
from octport.ir import nodes as ir
from octport.ir.queries import is_builtin_call
from octport.types.indexing import get_indexed_extent
from octport.types.value_type import Extent

_MAX_LISTED_COUNT = 3


def emit_end(context: Context, node: ir.End) -> TypedExpression:
    base = context.indexed_values.get(node.base) or context.emit_value(node.base)
    if not base.is_matrix or node.count > 2:
        code = oc("end", base, py.integer(node.position + 1), py.integer(node.count))
    elif node.count == 1:
        code = py.attribute(base.code, "size")
    else:
        code = access_length(base.code, node.position)
    return make_value(code, context.table[node], r.INT, r.SIZE)


def emit_range_bounds(context: Context, node: ir.CallBuiltin) -> list[TypedExpression]:
    """The start, step and stop. Of `size(X)` a range takes the first element."""
    bounds = []
    for bound in node.arguments:
        if is_builtin_call(bound, "size") and context.table[bound].items:
            array = context.emit_value(bound.arguments[0])  # type: ignore[attr-defined]
            code = access_length(array.code, 0) if array.is_matrix else oc("rows", array)
            bounds.append(make_value(code, context.table[bound].items[0], r.INT, r.SIZE))
        else:
            bounds.append(context.emit_value(bound))
    return bounds if len(bounds) == 3 else [bounds[0], make_integer(1), bounds[1]]


def make_range_call(bounds: list[TypedExpression], name: str = "colon") -> Code:
    start, step, stop = bounds
    return oc(name, start, stop) if step.code == py.integer(1) else oc(name, *bounds)


def _get_offset_from_end(node: ir.Expression) -> int | None:
    """The k of `end - k`."""
    match node:
        case ir.CallBuiltin([ir.End(), ir.Constant(_, text)], _, "minus") if text.isdigit():
            return int(text)
    return 0 if isinstance(node, ir.End) else None


def _to_position(value: TypedExpression) -> Code:
    is_valid = value.type.is_integer_valued and value.type.low >= 1
    return py.add_offset(to_int(value), -1) if is_valid else oc("idx", value)


def _emit_subscript(
    context: Context, node: ir.Expression, kind: Kind, extent: Extent, is_linear: bool
) -> tuple[Code, bool]:
    """The code, and whether it is a list of positions or a mask, which copies."""
    if kind == Kind.COLON:
        return py.EVERYTHING, False
    if kind == Kind.ELEMENT:
        if (offset := _get_offset_from_end(node)) is not None:
            return py.integer(-1 - offset), False
        return _to_position(to_scalar(context.emit_value(node))), False
    if isinstance(node, ir.CallBuiltin) and node.name == "colon" and node.is_syntax:
        return _emit_range(context, node, extent)
    value = context.emit_value(node)
    if kind == Kind.MASK:
        mask = to_matrix(value).code
        return mask if is_linear else py.method(mask, "ravel"), True
    items = list(ir.children(node)) if is_builtin_call(node, "horzcat", "vertcat") else []
    if items and all(
        isinstance(item, ir.Constant) and item.text.isdigit() and item.value for item in items
    ):
        return py.list_of(py.integer(int(item.text) - 1) for item in items), True  # type: ignore[attr-defined]
    return oc("indices", value), True


def _emit_range(context: Context, node: ir.CallBuiltin, extent: Extent) -> tuple[Code, bool]:
    start, step, stop = bounds = emit_range_bounds(context, node)
    stride, offset = step.type.constant, _get_offset_from_end(node.arguments[-1])
    if stride == -1 and isinstance(node.arguments[0], ir.End) and stop.code == py.integer(1):
        return py.slice_of(None, None, py.integer(-1)), False
    if stride and stride > 0 and start.type.is_real_scalar:
        is_valid = start.type.is_integer_valued and start.type.low >= 1
        first = _to_position(start)
        begin = None if py.get_integer_value(first) == 0 else first
        every = None if stride == 1 else py.integer(stride)
        if offset is not None and (is_valid or offset == 0):
            return py.slice_of(begin, py.integer(-offset) if offset else None, every), False
        if is_valid and stop.type.is_integer_scalar:
            if stop.type.low >= 0 and stop.type.high <= extent.low:
                return py.slice_of(begin, to_int(stop), every), False
            low, high = py.get_integer_value(start.code), py.get_integer_value(stop.code)
            if low and high and 0 <= high - low < _MAX_LISTED_COUNT:
                return py.list_of(map(py.integer, range(low - 1, high, stride))), True
            arguments = [first, to_int(stop), every] if every else [begin, to_int(stop)]
            return py.call("np.arange", *filter(None, arguments)), True
    return oc("indices", make_range_call(bounds)), True


def emit_native(
    context: Context,
    node: ir.Index | ir.Content,
    base: TypedExpression,
    kinds: list[Kind],
    is_target: bool = False,
) -> tuple[Code, bool]:
    """NumPy's form of `node`, an element or a 2-D array; and whether reading it copies."""
    array, count = base.type, len(kinds)
    emitted = [
        _emit_subscript(
            context, subscript, kind, get_indexed_extent(array, position, count), count == 1
        )
        for position, (subscript, kind) in enumerate(zip(node.subscripts, kinds, strict=True))
    ]
    codes, is_copy = [code for code, _ in emitted], any(is_listed for _, is_listed in emitted)
    if count == 1:
        return _access_linear(base, kinds[0], codes[0], is_target), is_copy
    if all(is_listed for _, is_listed in emitted):
        codes = [py.call("np.ix_", *codes)]
    elif kinds.count(Kind.ELEMENT) == 1:
        codes = [py.NONE, *codes] if kinds[0] == Kind.ELEMENT else [*codes, py.NONE]
    return py.subscript(base.code, *codes), is_copy


def _access_linear(base: TypedExpression, kind: Kind, subscript: Code, is_target: bool) -> Code:
    array, zero = base.type, py.integer(0)
    if kind == Kind.ELEMENT:
        if array.columns.high <= 1:
            return py.subscript(base.code, subscript, zero)
        if array.rows.high <= 1:
            return py.subscript(base.code, zero, subscript)
        return py.subscript(py.attribute(py.attribute(base.code, "T"), "flat"), subscript)
    if kind == Kind.MASK:
        codes = (
            [subscript]
            if is_target
            else [subscript, py.NONE]
            if array.is_column
            else [py.NONE, subscript]
        )
        return py.subscript(base.code, *codes)
    if kind == Kind.COLON and not is_target:
        if array.is_vector:
            return base.code if array.is_column else py.attribute(base.code, "T")
        return py.method(base.code, "reshape", py.integer(-1), py.integer(1), order=py.text("F"))
    return py.subscript(base.code, *([] if array.is_column else [py.EVERYTHING]), subscript)
