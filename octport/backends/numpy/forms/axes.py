"""The NumPy axis for an Octave dimension, given or by default."""

from typing import NamedTuple

from octport.backends.common import code as py
from octport.backends.common.code import Code
from octport.backends.numpy import conversions
from octport.backends.numpy.context import Context, Style
from octport.backends.numpy.errors import NoStandaloneForm
from octport.backends.numpy.forms import edges
from octport.backends.numpy.representation import Shape
from octport.backends.numpy.templates import fill
from octport.backends.numpy.values import TypedExpression

_ORDER_FREE_REDUCTIONS = frozenset(
    f"np.{name}" for name in "sum prod mean max min nanmax nanmin any all count_nonzero".split()
)


class Axis(NamedTuple):
    operand: TypedExpression  # with enough dimensions
    code: Code | None  # None for the only axis of a 1-D array

    @property
    def constant(self) -> int | None:
        return py.get_integer_value(self.code) if self.code else None


def resolve_axis(context: Context, x: TypedExpression, dim: TypedExpression | None) -> Axis:
    if dim is None:
        return _resolve_default_axis(context, x)
    constant = dim.type.constant or py.get_integer_value(dim.code)
    if x.is_scalar or (x.shape, constant) in ((Shape.COLUMN, 1), (Shape.ROW, 2)):
        return Axis(x, None)
    if constant is None:
        return Axis(conversions.to_2d(x), py.add_offset(dim.code, -1))
    if constant > 3:
        raise NoStandaloneForm(f"a function is applied along dimension {constant}")
    operand = conversions.to_shape(x, Shape.ND) if constant == 3 else conversions.to_2d(x)
    return Axis(operand, py.integer(constant - 1))


def _resolve_default_axis(context: Context, x: TypedExpression) -> Axis:
    """The first dimension whose length is not 1."""
    if x.is_scalar or x.is_vector:
        return Axis(x, None)
    if x.shape is Shape.ND:
        if x.observed.classes and x.observed.rows.allows(1):
            x = context.bind(x, "values")
            return Axis(x, fill("np.argmax(np.array({x}.shape) != 1)", x=x))
        return Axis(x, py.integer(0))
    if x.type.is_row:
        return Axis(x, py.integer(1))
    is_unproved = context.style is Style.HELPERS and x.type.rows.allows(1)
    if is_unproved or Shape.ROW in edges.get_observed_shapes(context, x):
        x = context.bind(x, "values")
        return Axis(x, fill("1 if len({x}) == 1 else 0", x=x))
    return Axis(x, py.integer(0))


def remove_axis_keywords(code: Code, placeholder: Code) -> Code:
    """`code` without each `axis=placeholder`."""
    parts = (
        remove_axis_keywords(part, placeholder)
        for part in code.parts
        if not (part.kind == "keyword" and part.parts[0] is placeholder)
    )
    return code._replace(parts=tuple(parts))


def reduce_shape(code: Code, axis: Axis, is_2d: bool) -> tuple[Code, Shape]:
    """`code` removes the axis that Octave keeps with length 1. `is_2d` is of Octave's result."""
    if axis.code is None:
        return code, Shape.SCALAR
    if axis.operand.is_matrix and axis.constant is not None:
        return code, Shape.COLUMN if axis.constant else Shape.ROW
    if axis.constant == 2 and is_2d:
        return code, Shape.MATRIX
    return fill("np.expand_dims({x}, {axis})", x=code, axis=axis.code), axis.operand.shape


def merge_reductions(code: Code) -> Code:
    """`np.sum(x)` for `np.sum(np.sum(x, axis=0))` and for `np.sum(x.ravel(order="F"))`."""
    name = conversions.get_callee_name(code)
    if name not in _ORDER_FREE_REDUCTIONS or len(code.parts) != 2:
        return code
    head, operand = code.parts[0], py.ungroup(code.parts[1])
    if operand.kind == "call" and operand.parts[0][:2] == ("attribute", "ravel"):
        return py.call(head, operand.parts[0].parts[0])
    is_nested = conversions.get_callee_name(operand) == name and name != "np.count_nonzero"
    if is_nested and [part.text for part in operand.parts[2:]] == ["axis="]:
        return py.call(head, operand.parts[1])
    return code


def to_method_call(code: Code) -> Code:
    """`x.sum()` for `np.sum(x)`. A list is better passed to the function."""
    name = conversions.get_callee_name(code).removeprefix("np.")
    if name not in ("sum", "max", "min", "any", "all") or len(code.parts) != 2:
        return code
    operand = py.ungroup(code.parts[1])
    return code if conversions.get_callee_name(operand) == "np.array" else py.method(operand, name)
