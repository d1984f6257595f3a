"""The size arguments of `rand`, `reshape` and the like, as a NumPy shape."""

from collections.abc import Sequence
from typing import NamedTuple

from octport.backends.common import code as py
from octport.backends.common.code import Code
from octport.backends.numpy import conversions
from octport.backends.numpy import representation as r
from octport.backends.numpy.errors import NoStandaloneForm
from octport.backends.numpy.forms import operands
from octport.backends.numpy.forms.registry import Call
from octport.backends.numpy.representation import Shape
from octport.backends.numpy.templates import fill
from octport.backends.numpy.values import TypedExpression
from octport.ir import nodes as ir
from octport.ir.queries import is_builtin_call


class Dimensions(NamedTuple):
    code: Code | None  # None for a scalar
    shape: Shape


def split_vector(call: Call, vector: TypedExpression) -> list[TypedExpression] | None:
    """The elements of a literal `[m n]`."""
    sequence, nodes = conversions.to_sequence(vector), getattr(vector.node, "arguments", ())
    if sequence[:2] != ("sequence", "[]") or any(part.text == "*" for part in sequence.parts):
        return None
    if len(nodes) != len(sequence.parts) or not is_builtin_call(vector.node, "horzcat", "vertcat"):
        return None
    types = call.context.table.values
    return [
        TypedExpression(part, r.make_numeric(Shape.SCALAR, vector.dtype), types[node])
        for part, node in zip(sequence.parts, nodes, strict=True)
    ]


def get_measured_array(call: Call, size: TypedExpression) -> TypedExpression | None:
    """The `x` of `size(x)`."""
    node = size.node and call.context.table.resolve(size.node)
    if not isinstance(node, ir.CallBuiltin) or node.name != "size" or len(node.arguments) != 1:
        return None
    array = call.context.emit(node.arguments[0])
    return array if array.is_numeric and array.shape is not Shape.EMPTY else None


def get_dimensions(call: Call, sizes: Sequence[TypedExpression]) -> Dimensions:
    """`[]` is the length that `reshape` infers."""
    if not all(size.is_numeric for size in sizes):
        raise NoStandaloneForm(f"these size arguments of {call.name}")
    if len(sizes) == 1 and not sizes[0].is_scalar:
        return _get_vector_dimensions(call, sizes[0])
    if len(sizes) == 1:
        sizes = [call.context.bind(conversions.to_int(sizes[0]), "size")] * 2
    is_one = [operands.get_constant(size) == 1 for size in sizes]
    while len(is_one) > 2 and is_one[-1]:
        is_one.pop()
    lengths = [_emit_length(size) for size in sizes[: len(is_one)]]
    if all(is_one):
        return Dimensions(None, Shape.SCALAR)
    if len(lengths) == 2 and any(is_one):
        return Dimensions(lengths[is_one[0]], Shape.ROW if is_one[0] else Shape.COLUMN)
    return Dimensions(py.tuple_of(lengths), Shape.ND if lengths[2:] else Shape.MATRIX)


def _emit_length(size: TypedExpression) -> Code:
    if size.shape is Shape.EMPTY:
        return py.integer(-1)
    return py.ungroup(conversions.to_int(conversions.to_scalar(size)).code)


def _get_vector_dimensions(call: Call, size: TypedExpression) -> Dimensions:
    if array := get_measured_array(call, size):
        is_method = not (array.is_scalar or call.context.is_polymorphic)
        if array.is_scalar and not call.context.is_polymorphic:
            return Dimensions(None, Shape.SCALAR)
        return Dimensions(fill("{x}.shape" if is_method else "np.shape({x})", x=array), array.shape)
    if elements := split_vector(call, size):
        return get_dimensions(call, elements)
    is_2d = (size.observed if size.observed.classes else size.type).numel.high <= 2
    lengths = conversions.to_int(conversions.to_1d(size))
    return Dimensions(conversions.to_sequence(lengths), Shape.MATRIX if is_2d else Shape.ND)
