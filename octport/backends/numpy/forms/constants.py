"""Named constants, arrays that are filled with one, and `eye`."""

import numpy as np

from octport.backends.common import code as py
from octport.backends.numpy import conversions
from octport.backends.numpy import representation as r
from octport.backends.numpy.forms import operands
from octport.backends.numpy.forms.dimensions import get_dimensions, get_measured_array, split_vector
from octport.backends.numpy.forms.operands import make_value
from octport.backends.numpy.forms.registry import Call, form
from octport.backends.numpy.forms.text_arguments import get_constant_text
from octport.backends.numpy.values import Result, TypedExpression

_CONSTANTS = {
    "pi": "np.pi",
    "e": "np.e",
    "Inf": "np.inf",
    "inf": "np.inf",
    "NaN": "np.nan",
    "nan": "np.nan",
    "eps": "np.finfo(float).eps",
    "realmin": "np.finfo(float).tiny",
    "realmax": "np.finfo(float).max",
    "flintmax": "2.0**53",
} | dict.fromkeys("ijIJ", "1j")
_SINGLE_CONSTANTS = ("eps", "realmin", "realmax")


@form(*_CONSTANTS)
def emit_constant(call: Call) -> Result | None:
    template, sizes = _CONSTANTS[call.name], list(call.arguments)
    result = r.COMPLEX if template == "1j" else r.FLOAT
    if sizes and sizes[-1].is_text:
        class_name = get_constant_text(sizes.pop())
        if class_name == "single" and call.name in _SINGLE_CONSTANTS:
            template, result = template.replace("float", "np.float32"), result.with_dtype("float32")
        elif class_name != "double":
            return None
    if call.name == "eps" and len(sizes) == 1:
        x = conversions.to_dtype(sizes[0], "float") if sizes[0].dtype == "int" else sizes[0]
        is_real = x.dtype in ("float", "float32")
        return make_value("np.spacing(np.abs({x}))", x.representation, x=x) if is_real else None
    size, shape = get_dimensions(call, sizes)
    if size is None:
        return make_value(template, result)
    return make_value(f"np.full({{size}}, {template})", result.with_shape(shape), size=size)


@form("intmax", "intmin")
def emit_integer_limit(call: Call) -> Result | None:
    dtype = get_constant_text(call.arguments[0]) if call.arguments else "int32"
    if not dtype or not isinstance(getattr(np, dtype, None), type):
        return None
    template = f"np.{dtype}(np.iinfo(np.{dtype}).{call.name.removeprefix('int')})"
    return make_value(template, r.make_numeric(r.Shape.SCALAR, dtype))


@form("eye")
def emit_identity(call: Call) -> Result | None:
    sizes = list(call.arguments)
    if not all(size.is_numeric for size in sizes):
        return None
    if len(sizes) == 1 and not sizes[0].is_scalar:
        array = get_measured_array(call, sizes[0])
        if array and array.is_vector:
            return make_value("np.eye(1, len({x}))[0]", r.make_numeric(array.shape), x=array)
        if array and array.is_matrix:
            return make_value("np.eye(*{x}.shape)", r.MATRIX, x=array)
        if (elements := split_vector(call, sizes[0])) is None:
            return make_value("np.eye(*{size})", r.MATRIX, size=conversions.to_int(sizes[0]))
        sizes = elements
    if all(operands.get_constant(size) == 1 for size in sizes):
        return make_value("1", r.INT)
    lengths = [py.ungroup(conversions.to_int(size).code) for size in sizes]
    lengths = lengths[:1] if lengths[0] == lengths[-1] else lengths
    return TypedExpression(py.call("np.eye", *lengths), r.MATRIX)
