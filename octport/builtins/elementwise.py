"""Powers, logarithms, complex parts and tests, element by element."""

import math
from collections.abc import Callable

import numpy as np

from octport.builtins.effects import ALLOCATES, PURE
from octport.builtins.patterns import Pattern, map_elements
from octport.builtins.registry import builtin
from octport.builtins.rules.base import dynamic
from octport.builtins.rules.elementwise import (
    absolute_value,
    complex_part,
    element_test,
    mapped_to,
    real_function,
    rounding,
)
from octport.runtime import builtin_index, complex_numbers, libm, operators
from octport.runtime.argument_kinds import (
    INTEGER,
    NON_FLOAT,
    NON_NUMERIC,
    TEXT,
    decline_arguments,
    reject_arguments,
)
from octport.runtime.errors import OctaveError
from octport.runtime.numeric import (
    keep_diagonal,
    outputs,
    same_precision,
    to_floating,
    to_fractional,
    to_real,
)
from octport.runtime.values import (
    NA_BITS,
    Array,
    Value,
    class_of,
    from_array,
    to_float,
    to_numeric,
)
from octport.types import value_type as t

_float64 = np.float64
_REALS = (float, int)


def apply(
    x: Value,
    on_scalar: Callable[[float], float],
    on_array: Callable[[Array], Array],
    is_outside: Callable[[Array], Array] | None = None,
) -> Value:
    """A function of each element, complex where `is_outside` says that it has no real value."""
    if isinstance(x, _REALS):
        try:
            return _float64(on_scalar(x))
        except ValueError, OverflowError:
            pass
    reject_arguments(on_scalar.__name__, TEXT, x)
    array = to_floating(x)
    if is_outside and array.dtype.kind == "f" and np.count_nonzero(outside := is_outside(array)):
        result = on_array(np.where(outside, np.nan, array)) + 0j
        result[outside] = on_array(array[outside] + 0j)
        return from_array(result)
    return from_array(on_array(array))


def real_pair(x: Value, y: Value, who: str) -> list[Array]:
    """Two real arguments of one precision, ready to broadcast."""
    reject_arguments(who, TEXT, x, y)
    return same_precision(*operators.broadcast(to_real(x, who), to_real(y, who), who))


def _is_negative(array: Array) -> Array:
    return array < 0


@builtin(
    type_rule=absolute_value,
    effects=ALLOCATES,
    ufunc="abs",
    numpy=[
        Pattern("x: scalar real", "abs({x})", "x number"),
        Pattern("x: scalar", "abs({x})", "x float"),
        *map_elements("np.abs({x})", "number", "real"),
        *map_elements("np.abs({x})", "float"),
    ],
)
def abs_(x: Value) -> Value:
    """Magnitude of each element."""
    if isinstance(x, _REALS):
        return _float64(abs(x))
    array = to_numeric(x)
    if array.dtype.kind == "i":
        magnitudes = np.abs(np.maximum(array, -np.iinfo(array.dtype).max))
        return from_array(magnitudes.view(array.dtype))
    return keep_diagonal(from_array(complex_numbers.get_magnitude(array)), x)


@builtin(
    type_rule=rounding(lambda x: (x > 0) - (x < 0)),
    effects=ALLOCATES,
    ufunc="sign",
    numpy=map_elements("np.sign({x})", "number"),
)
def sign(x: Value) -> Value:
    """-1, 0 or 1 by the sign of each element."""
    if isinstance(x, _REALS) and x == x:
        return _float64(1 if x > 0 else -1 if x < 0 else 0)
    reject_arguments("sign", TEXT, x)
    array = to_numeric(x)
    if array.dtype.kind == "c":
        magnitudes = complex_numbers.get_magnitude(array)
        return from_array(np.where(magnitudes == 0, 0, complex_numbers.divide(array, magnitudes)))
    return from_array(np.sign(array).view(array.dtype))


@builtin(type_rule=dynamic, effects=PURE)
def signbit(x: Value) -> Value:
    """True where the sign bit is set."""
    reject_arguments("signbit", TEXT, x)
    return from_array(np.signbit(to_real(x, "signbit")))


@builtin(
    type_rule=real_function((0, math.inf), (0, math.inf), math.sqrt, keeps_storage=True),
    effects=ALLOCATES,
    ufunc="sqrt",
)
def sqrt(x: Value) -> Value:
    """Square root, complex for a negative number."""
    if isinstance(x, _REALS) and x >= 0:
        return _float64(math.sqrt(x))
    return keep_diagonal(apply(x, math.sqrt, np.sqrt, _is_negative), x)


@builtin(type_rule=real_function(), effects=PURE, numpy=map_elements("np.cbrt({x})"))
def cbrt(x: Value) -> Value:
    """Real cube root."""
    return apply(x, math.cbrt, lambda array: np.cbrt(to_real(array, "cbrt")))


@builtin(
    type_rule=mapped_to(t.make_doubles(), 2),
    effects=ALLOCATES,
    numpy=[
        Pattern("x: array real, 3", "np.cbrt({x})"),
        *map_elements("np.sign({x}) * np.abs({x}) ** (1 / {y})", "", "real", example="[8 -27], 5"),
    ],
)
def nthroot(x: Value, n: Value) -> Value:
    """Real n-th root."""
    decline_arguments("nthroot", NON_FLOAT, x)
    reject_arguments("nthroot", NON_NUMERIC, n)
    decline_arguments("nthroot", INTEGER, n)
    array, degree = to_real(x, "nthroot"), to_float(n, "nthroot")
    if degree == 0:
        raise OctaveError("nthroot: N must be a real nonzero scalar")
    if degree == 3:
        return cbrt(x)
    if degree < 0:
        return 1 / nthroot(x, -degree)
    if degree % 2 != 1 and (array < 0).any():
        raise OctaveError("nthroot: N must be an odd integer if X contains negative values")
    root = np.sign(array) * np.abs(array) ** (1 / degree)
    if degree.is_integer():
        # One Newton step makes exact roots exact.
        refined = ((degree - 1) * root + array / root ** (degree - 1)) / degree
        root = np.where(np.isfinite(refined), refined, root)
    return from_array(root)


@builtin(
    type_rule=real_function((0, math.inf), increasing=math.exp), effects=ALLOCATES, ufunc="exp"
)
def exp(x: Value) -> Value:
    """e to the power of each element."""
    return apply(x, math.exp, libm.wrap_function("exp", np.exp))


@builtin(type_rule=real_function(), effects=PURE, numpy=map_elements("np.expm1({x})"))
def expm1(x: Value) -> Value:
    """exp(x) - 1, accurate near zero."""
    return apply(x, math.expm1, libm.wrap_function("expm1", np.expm1))


def _apply_logarithm(x: Value, name: str, base: float, half_turn: float) -> Value:
    """C's logarithm `name`, extended to complex numbers: that of -1 is `half_turn` times i."""
    if isinstance(x, _REALS) and x > 0:
        return _float64(getattr(math, name)(float(x)))
    reject_arguments(name, TEXT, x)
    array, logarithm = to_floating(x), libm.get_ufunc(name)
    scale = array.real.dtype.type(math.log(base))
    if array.dtype.kind == "c":
        return from_array(complex_numbers.divide(np.log(array), scale))
    if not np.count_nonzero(is_negative := array < 0):
        return from_array(logarithm(array))
    angles = is_negative * type(scale)(half_turn)
    return from_array(complex_numbers.from_parts(logarithm(abs(array)), angles))


@builtin(
    type_rule=real_function(domain=(0, math.inf), increasing=math.log),
    effects=ALLOCATES,
    ufunc="log",
)
def log(x: Value) -> Value:
    """Natural logarithm, complex for a negative number."""
    return _apply_logarithm(x, "log", math.e, math.pi)


@builtin(
    type_rule=real_function(domain=(0, math.inf), increasing=math.log10),
    effects=ALLOCATES,
    ufunc="log10",
)
def log10(x: Value) -> Value:
    """Logarithm to base 10."""
    return _apply_logarithm(x, "log10", 10, 1.3643763538418414)


@builtin(
    type_rule=real_function(domain=(-1, math.inf)),
    effects=PURE,
    numpy=map_elements("np.log1p({x})"),
)
def log1p(x: Value) -> Value:
    """log(1 + x), accurate near zero."""
    return apply(x, math.log1p, libm.wrap_function("log1p", np.log1p), lambda array: array < -1)


@builtin(
    type_rule=real_function(domain=(0, math.inf), increasing=math.log2),
    effects=ALLOCATES,
    ufunc="log2",
    numpy=[Pattern("x: array real", "np.frexp({x})", "float, int")],
)
def log2(x: Value, *, nargout: int = 1) -> Value:
    """Logarithm to base 2; with two outputs, the mantissa and the exponent."""
    reject_arguments("log2", TEXT, x)
    if nargout < 2:
        return _apply_logarithm(x, "log2", 2, 4.532360141827194)
    array = to_floating(x)
    magnitude = np.abs(array)
    exponent = np.where(np.isfinite(magnitude), np.frexp(magnitude)[1], 0)
    mantissa = np.frexp(array)[0] if array.dtype.kind == "f" else array / 2.0**exponent
    return outputs(nargout, mantissa.astype(array.dtype), exponent.astype(magnitude.dtype))


def _real_result(result: Value, who: str) -> Value:
    if np.iscomplexobj(result):
        raise OctaveError(f"{who}: produced complex result")
    return result


@builtin(
    type_rule=real_function(keeps_storage=True), effects=PURE, numpy=map_elements("np.sqrt({x})")
)
def realsqrt(x: Value) -> Value:
    """Square root, which must be real."""
    return _real_result(sqrt(x), "realsqrt")


@builtin(
    type_rule=mapped_to(t.make_doubles(), 2),
    effects=PURE,
    numpy=map_elements("np.float_power({x}, {y})", "", "real"),
)
def realpow(x: Value, y: Value) -> Value:
    """Power, which must be real."""
    return _real_result(builtin_index.get_attribute("power")(x, y), "realpow")


@builtin(type_rule=real_function(), effects=PURE, numpy=map_elements("np.log({x})"))
def reallog(x: Value) -> Value:
    """Natural logarithm, which must be real."""
    return _real_result(log(x), "reallog")


@builtin(
    type_rule=dynamic,
    effects=PURE,
    numpy=[
        *map_elements("np.exp2({x})"),
        Pattern("x: array real, y: array as_int", "np.ldexp({x}, {y})"),
    ],
)
def pow2(x: Value, exponent: Value = None) -> Value:
    """2 .^ x, or x .* 2 .^ exponent."""
    if exponent is None:
        return from_array(2.0 ** to_fractional(x, "pow2"))
    pair = operators.broadcast(to_fractional(x, "pow2"), to_fractional(exponent, "pow2"), "pow2")
    factor, power = same_precision(*pair)
    return from_array(factor * 2.0**power)


@builtin(
    type_rule=real_function(),
    effects=PURE,
    numpy=[
        Pattern("x: scalar", "math.ceil(math.log2(abs({x}) or 1))", "scalar int", example="100")
    ],
)
def nextpow2(x: Value) -> Value:
    """Exponent of the smallest power of two that is not below the magnitude."""
    reject_arguments("nextpow2", NON_NUMERIC, x)
    magnitude = np.abs(to_floating(x))
    mantissa, exponent = np.frexp(magnitude)
    exponent = (exponent - (mantissa == 0.5)).astype(magnitude.dtype)
    return from_array(np.where(np.isfinite(magnitude), exponent, magnitude))


@builtin(
    type_rule=mapped_to(t.make_doubles(0), 2),
    effects=ALLOCATES,
    numpy=map_elements("np.hypot({x}, {y})", "", "real"),
)
def hypot(x: Value, y: Value, *more: Value) -> Value:
    """Square root of the sum of squares, without overflow."""
    reject_arguments("hypot", NON_NUMERIC, x, y)
    result = from_array(np.hypot(*real_pair(abs_(x), abs_(y), "hypot")))
    return hypot(result, *more) if more else result


@builtin(
    type_rule=complex_part(is_real=True), effects=PURE, numpy=map_elements("np.real({x})", "float")
)
def real(x: Value) -> Value:
    """Real part."""
    return keep_diagonal(from_array(to_numeric(x).real.copy()), x)


@builtin(
    type_rule=complex_part(is_real=True), effects=PURE, numpy=map_elements("np.imag({x})", "float")
)
def imag(x: Value) -> Value:
    """Imaginary part."""
    return keep_diagonal(from_array(to_numeric(x).imag.copy()), x)


@builtin(type_rule=complex_part(is_real=False), effects=PURE, numpy=map_elements("np.conj({x})"))
def conj(x: Value) -> Value:
    """Complex conjugate."""
    array = to_numeric(x)
    return from_array(array.conj() if array.dtype.kind == "c" else array.copy())


@builtin(
    "arg",
    type_rule=complex_part(is_real=True),
    effects=PURE,
    numpy=map_elements("np.angle({x})", "float"),
)
def angle(x: Value) -> Value:
    """Phase angle in radians."""
    reject_arguments("angle", TEXT, x)
    return from_array(np.angle(to_floating(x)))


@builtin(type_rule=element_test, effects=ALLOCATES, ufunc="isnan")
def isnan(x: Value) -> Value:
    """True where an element is NaN."""
    return math.isnan(x) if isinstance(x, _REALS) else from_array(np.isnan(to_numeric(x)))


@builtin(type_rule=element_test, effects=ALLOCATES, ufunc="isinf")
def isinf(x: Value) -> Value:
    """True where an element is infinite."""
    return math.isinf(x) if isinstance(x, _REALS) else from_array(np.isinf(to_numeric(x)))


@builtin(type_rule=element_test, effects=ALLOCATES, ufunc="isfinite")
def isfinite(x: Value) -> Value:
    """True where an element is neither infinite nor NaN."""
    return math.isfinite(x) if isinstance(x, _REALS) else from_array(np.isfinite(to_numeric(x)))


@builtin(type_rule=element_test, effects=PURE)
def isna(x: Value) -> Value:
    """True where an element is NA, the missing value."""
    reject_arguments("isna", TEXT, x)
    array = to_floating(x).real
    bits = NA_BITS[class_of(array)]
    return from_array(array.view(bits.dtype) == bits)
