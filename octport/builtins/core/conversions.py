"""Conversions between classes."""

import math
import operator

import numpy as np

from octport.builtins.effects import PURE, Effect
from octport.builtins.patterns import Pattern, map_elements
from octport.builtins.registry import builtin
from octport.builtins.rules.base import dynamic
from octport.builtins.rules.elementwise import complex_from_parts, conversion, named_conversion
from octport.builtins.rules.manipulation import reordered
from octport.runtime import values
from octport.runtime.argument_kinds import NULL, decline_arguments
from octport.runtime.complex_numbers import from_parts
from octport.runtime.errors import OctaveError
from octport.runtime.operators import (
    BOOL,
    NUMERIC_CLASSES,
    ONE,
    REALS,
    SMALL_INTEGERS,
    is_complex,
    on_doubles,
    saturated,
    truth,
)
from octport.runtime.storage import keep_form, matrix_form, type_name
from octport.runtime.values import (
    DTYPES,
    INTEGER_CLASSES,
    Value,
    class_of,
    from_array,
    to_array,
    to_text,
    with_form,
)
from octport.runtime.wide_integers import WIDE_INTEGERS


def _converted(value: Value, class_name: str) -> Value:
    kind = DTYPES[class_name].type
    if kind in SMALL_INTEGERS and type(value) in REALS and math.isfinite(value):
        return saturated(float(value), kind)
    if type(value) is int and (wide := WIDE_INTEGERS.get(class_name)):
        return wide.to_value(wide.convert(value))  # every digit counts
    integer = class_name in INTEGER_CLASSES
    if class_of(value) not in NUMERIC_CLASSES or (integer and is_complex(value)):
        raise OctaveError(f"invalid conversion from {type_name(value)} to {class_name}")
    form = matrix_form(value)
    stays_special = class_name == "double" or (class_name == "single" and form == "diagonal")
    with np.errstate(over="ignore"):
        result = from_array(values.cast(to_array(value), class_name).view())
    return keep_form(result, form if stays_special else None)


@builtin(type_rule=conversion("double"), effects=PURE)
def double(value: Value) -> Value:
    """Convert to double precision."""
    if type(value) in SMALL_INTEGERS or type(value) is np.float32:
        return ONE * float(value)
    result = on_doubles(operator.mul, value, 1) if type(value) is not np.ndarray else None
    if result is not None:
        return result
    if type(value) is np.ndarray and value.dtype is BOOL:
        return from_array(value.astype(np.float64))
    return _converted(value, "double")


@builtin(type_rule=conversion("single"), effects=PURE)
def single(value: Value) -> Value:
    """Convert to single precision."""
    return _converted(value, "single")


@builtin(type_rule=conversion("logical"), effects=PURE)
def logical(value: Value) -> Value:
    """Convert to logical: true where not zero."""
    if class_of(value) not in NUMERIC_CLASSES - {"char"}:
        raise OctaveError(f"logical: wrong type argument '{type_name(value)}'")
    return from_array(truth(to_array(value)))


@builtin(type_rule=conversion("int8"), effects=PURE)
def int8(value: Value) -> Value:
    """Convert to signed 8-bit integers, rounding and saturating."""
    return _converted(value, "int8")


@builtin(type_rule=conversion("int16"), effects=PURE)
def int16(value: Value) -> Value:
    """Convert to signed 16-bit integers, rounding and saturating."""
    return _converted(value, "int16")


@builtin(type_rule=conversion("int32"), effects=PURE)
def int32(value: Value) -> Value:
    """Convert to signed 32-bit integers, rounding and saturating."""
    return _converted(value, "int32")


@builtin(type_rule=conversion("int64"), effects=PURE)
def int64(value: Value) -> Value:
    """Convert to signed 64-bit integers, rounding and saturating."""
    return _converted(value, "int64")


@builtin(type_rule=conversion("uint8"), effects=PURE)
def uint8(value: Value) -> Value:
    """Convert to unsigned 8-bit integers, rounding and saturating."""
    return _converted(value, "uint8")


@builtin(type_rule=conversion("uint16"), effects=PURE)
def uint16(value: Value) -> Value:
    """Convert to unsigned 16-bit integers, rounding and saturating."""
    return _converted(value, "uint16")


@builtin(type_rule=conversion("uint32"), effects=PURE)
def uint32(value: Value) -> Value:
    """Convert to unsigned 32-bit integers, rounding and saturating."""
    return _converted(value, "uint32")


@builtin(type_rule=conversion("uint64"), effects=PURE)
def uint64(value: Value) -> Value:
    """Convert to unsigned 64-bit integers, rounding and saturating."""
    return _converted(value, "uint64")


@builtin(type_rule=named_conversion, effects=PURE)
def cast(value: Value, kind: Value, example: Value = None) -> Value:
    """Convert to the class of the given name, or `"like"` another value."""
    class_name = to_text(kind, "cast")
    if class_name == "like" and example is not None:
        result = cast(value, class_of(example))
        return complex_(result) if is_complex(example) else result
    if class_name not in DTYPES or example is not None:
        raise OctaveError(f"cast: type conversion to '{class_name}' is not supported")
    if class_of(value) not in DTYPES:
        raise OctaveError(f"cast: type conversion from '{class_of(value)}' is not supported")
    if class_name == "char" == class_of(value):
        return value
    return logical(value) if class_name == "logical" else _converted(value, class_name)


@builtin(type_rule=dynamic, effects=PURE)
def typecast(value: Value, kind: Value) -> Value:
    """Read the bytes of a value as another class."""
    class_name = to_text(kind, "typecast")
    dtype = {
        **DTYPES,
        "double complex": np.dtype(np.complex128),
        "single complex": np.dtype(np.complex64),
    }.get(class_name)
    if class_of(value) not in NUMERIC_CLASSES:
        raise OctaveError(f"typecast: invalid input CLASS: {class_of(value)}")
    if dtype is None or class_name == "logical":
        raise OctaveError(f"typecast: cannot convert to {class_name} class")
    array = to_array(value)
    if array.nbytes % dtype.itemsize:
        raise OctaveError("typecast: incorrect number of input values to make output value")
    entries = array.flatten("F").view(dtype)
    if array.shape == (0, 0):
        return from_array(entries.reshape(0, 0))
    return from_array(entries[None] if array.shape[:-1] == (1,) else entries[:, None])


@builtin(type_rule=dynamic, effects=PURE)
def bitpack(bits: Value, kind: Value) -> Value:
    """Read bits, the least significant first, as values of a class."""
    if class_of(bits) != "logical":
        raise OctaveError("bitpack: first argument must be a logical array")
    if (array := to_array(bits)).size % 8:
        raise OctaveError("bitpack: incorrect number of bits to make up output value")
    data = np.packbits(array.ravel("F"), bitorder="little")
    values = to_array(typecast(data[None], kind))
    return from_array(values if len(array) == 1 else values.T)


@builtin(type_rule=dynamic, effects=PURE)
def bitunpack(value: Value) -> Value:
    """The bits of a value, the least significant first."""
    decline_arguments("bitunpack", NULL, value)
    if class_of(value) not in NUMERIC_CLASSES - {"logical"}:
        raise OctaveError("bitunpack: argument must be a number or a string")
    array = to_array(value)
    bits = np.unpackbits(array.flatten("F").view(np.uint8), bitorder="little").view(bool)
    return bits[None] if len(array) == 1 else bits[:, None]


@builtin(type_rule=dynamic, effects=PURE)
def swapbytes(value: Value) -> Value:
    """Reverse the order of the bytes in each element."""
    if class_of(value) not in NUMERIC_CLASSES - {"char", "logical"}:
        raise OctaveError(f"swapbytes: invalid object of class '{class_of(value)}'")
    return from_array(to_array(value).byteswap())


@builtin(
    type_rule=complex_from_parts,
    effects=PURE,
    numpy=[
        Pattern("x: scalar real, y: scalar real", "complex({x}, {y})", "scalar complex"),
        *map_elements("{x} + 1j * {y}", "complex", "real"),
    ],
)
def complex_(real: Value, imaginary: Value = 0) -> Value:
    """The complex number `a + b*i`, which stays complex even when `b` is zero."""
    classes = {class_of(real), class_of(imaginary)}
    if not classes <= NUMERIC_CLASSES - {"char"}:
        raise OctaveError("complex: invalid conversion")
    class_name = "single" if "single" in classes else "double"
    x, y = (values.cast(to_array(part), class_name) for part in (real, imaginary))
    if x.shape != y.shape and 1 not in (x.size, y.size):
        raise OctaveError("complex: dimension mismatch")
    if x.dtype.kind == "c" and not y.any():
        y = x.imag
    ndim = max(x.ndim, y.ndim)
    result = from_parts(*(part.real if part.ndim == ndim else part.real[0, 0] for part in (x, y)))
    return from_array(result) if result.imag.any() else with_form(result, "complex")


@builtin(
    type_rule=reordered,
    effects=Effect.FORWARDS_ARGUMENTS,
    numpy=map_elements("{x}", "same", "stored"),
)
def full(value: Value) -> Value:
    """The same value, stored as an ordinary matrix."""
    return value.view() if type(value) is np.ndarray else value
