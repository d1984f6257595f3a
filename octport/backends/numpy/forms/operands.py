"""What most numeric forms need to know of their arguments, and to build their results."""

from collections.abc import Sequence
from functools import reduce

from octport.backends.common import code as py
from octport.backends.common.code import Code
from octport.backends.numpy import conversions
from octport.backends.numpy import representation as r
from octport.backends.numpy.forms.registry import Call
from octport.backends.numpy.representation import Representation, Shape
from octport.backends.numpy.templates import fill
from octport.backends.numpy.values import TypedExpression

DOUBLE_DTYPES = ("bool", "int", "float", "complex")


def make_value(
    template: str, representation: Representation, /, **holes: Code | TypedExpression | int
) -> TypedExpression:
    return TypedExpression(fill(template, **holes), representation)


def get_constant(value: TypedExpression) -> float | None:
    """The value of a real scalar, if it is proved."""
    proved = value.type
    is_known = value.is_scalar and proved.is_real and not proved.may_be_nan
    return proved.low if is_known and proved.low == proved.high else None


def is_double(value: TypedExpression) -> bool:
    """Whether it is a double or a logical."""
    return value.is_numeric and value.dtype in DOUBLE_DTYPES


def get_common_dtype(values: Sequence[TypedExpression]) -> str:
    """Of Octave's classes, an integer class or single prevails over double."""

    def get_rank(dtype: str) -> int:
        return DOUBLE_DTYPES.index(dtype) if dtype in DOUBLE_DTYPES else len(DOUBLE_DTYPES)

    return max((value.dtype for value in values if value.is_numeric), key=get_rank, default="float")


def broadcast(values: Sequence[TypedExpression]) -> tuple[list[TypedExpression], Shape]:
    """The operands of an elementwise function as NumPy must get them, and the result's shape."""
    shapes: list[Shape] = [
        Shape.ROW if value.shape is Shape.EMPTY else value.shape for value in values
    ]
    shape = reduce(r.join_shapes, shapes)
    if shape is Shape.ND:
        return [v if v.is_scalar else conversions.to_shape(v, shape) for v in values], shape
    if shape is Shape.MATRIX:
        return [conversions.to_2d(v) if v.shape is Shape.COLUMN else v for v in values], shape
    return list(values), Shape.EMPTY if any(v.shape is Shape.EMPTY for v in values) else shape


def pass_sequences(code: Code) -> Code:
    """`np.sum([a, b])` for `np.sum(np.array([a, b]))`."""
    if not conversions.get_callee_name(code).startswith("np."):
        return code

    def unwrap(part: Code) -> Code:
        is_wrapped = conversions.get_callee_name(part) == "np.array" and len(part.parts) == 2
        return part.parts[1] if is_wrapped else part

    return code._replace(parts=tuple(map(unwrap, code.parts)))


def unpack_outputs(call: Call, code: Code, names: str) -> list[Code]:
    """A variable for each item of the tuple that `code` gives."""
    variables = [call.context.create_variable(name) for name in names.split()]
    call.context.add_line(py.assign(py.bare_tuple(variables), code))
    return variables
