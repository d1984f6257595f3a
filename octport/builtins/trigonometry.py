"""Trigonometric and hyperbolic functions, and angles."""

import math
from collections.abc import Callable

import numpy as np

from octport.builtins.effects import ALLOCATES, PURE
from octport.builtins.elementwise import apply, real_pair
from octport.builtins.patterns import Pattern, map_elements
from octport.builtins.registry import builtin
from octport.builtins.rules.elementwise import mapped_to, real_function
from octport.runtime import libm
from octport.runtime.argument_kinds import (
    LOGICAL,
    NON_FLOAT,
    NON_NUMERIC,
    decline_arguments,
    reject_arguments,
)
from octport.runtime.numeric import (
    to_floating,
    to_fractional,
)
from octport.runtime.operators import REALS
from octport.runtime.values import Array, Value, cast, from_array
from octport.types import value_type as t


def _is_beyond_one(array: Array) -> Array:
    return np.abs(array) > 1


def _below_right_cut(function: Callable[[Array], Array]) -> Callable[[Array], Array]:
    """Octave takes asin and acos of a real number above 1 from below the branch cut."""

    def on_array(array: Array) -> Array:
        if array.dtype.kind == "c":
            array = np.where((array.imag == 0) & (array.real > 1), array.conj(), array)
        return function(array)

    return on_array


_ARCSIN = libm.wrap_function("asin", _below_right_cut(np.arcsin))
_ARCCOS = libm.wrap_function("acos", _below_right_cut(np.arccos))


def _reciprocal(x: Value) -> Value:
    return from_array(1 / to_fractional(x, "a reciprocal trigonometric function"))


@builtin(type_rule=real_function((-1, 1)), effects=ALLOCATES, ufunc="sin")
def sin(x: Value) -> Value:
    """Sine of radians."""
    return apply(x, math.sin, libm.wrap_function("sin", np.sin))


@builtin(type_rule=real_function((-1, 1)), effects=ALLOCATES, ufunc="cos")
def cos(x: Value) -> Value:
    """Cosine of radians."""
    return apply(x, math.cos, libm.wrap_function("cos", np.cos))


@builtin(type_rule=real_function(), effects=ALLOCATES, ufunc="tan")
def tan(x: Value) -> Value:
    """Tangent of radians."""
    return apply(x, math.tan, libm.wrap_function("tan", np.tan))


@builtin(
    type_rule=real_function(domain=(-1, 1)),
    effects=ALLOCATES,
    ufunc="arcsin",
    numpy=[
        Pattern(
            "x: array real",
            "np.arcsin(np.where({x} > 1, np.conj({x} + 0j), {x}))",
            "complex",
            "complex",
            example="[2 -2 0.5]",
        )
    ],
)
def asin(x: Value) -> Value:
    """Inverse sine, in radians."""
    return apply(x, math.asin, _ARCSIN, _is_beyond_one)


@builtin(
    type_rule=real_function((0, 4), (-1, 1)),
    effects=ALLOCATES,
    ufunc="arccos",
    numpy=[
        Pattern(
            "x: array real",
            "np.arccos(np.where({x} > 1, np.conj({x} + 0j), {x}))",
            "complex",
            "complex",
            example="[2 -2 0.5]",
        )
    ],
)
def acos(x: Value) -> Value:
    """Inverse cosine, in radians."""
    return apply(x, math.acos, _ARCCOS, _is_beyond_one)


@builtin(type_rule=real_function((-2, 2)), effects=ALLOCATES, ufunc="arctan")
def atan(x: Value) -> Value:
    """Inverse tangent, in radians."""
    return apply(x, math.atan, libm.wrap_function("atan", np.arctan))


@builtin(
    type_rule=mapped_to(t.make_doubles(), 2),
    effects=ALLOCATES,
    numpy=map_elements("np.arctan2({x}, {y})"),
)
def atan2(y: Value, x: Value) -> Value:
    """Angle of the point (x, y), in radians."""
    if type(y) in REALS and type(x) in REALS:
        return np.float64(math.atan2(y, x))
    reject_arguments("atan2", LOGICAL, y, x)
    return from_array(np.arctan2(*real_pair(y, x, "atan2")))


@builtin(type_rule=real_function(), effects=ALLOCATES, ufunc="sinh")
def sinh(x: Value) -> Value:
    """Hyperbolic sine."""
    return apply(x, math.sinh, libm.wrap_function("sinh", np.sinh))


@builtin(type_rule=real_function((1, math.inf)), effects=ALLOCATES, ufunc="cosh")
def cosh(x: Value) -> Value:
    """Hyperbolic cosine."""
    return apply(x, math.cosh, libm.wrap_function("cosh", np.cosh))


@builtin(type_rule=real_function((-1, 1)), effects=ALLOCATES, numpy=map_elements("np.tanh({x})"))
def tanh(x: Value) -> Value:
    """Hyperbolic tangent."""
    return apply(x, math.tanh, libm.wrap_function("tanh", np.tanh))


@builtin(type_rule=real_function(), effects=PURE, numpy=map_elements("np.arcsinh({x})"))
def asinh(x: Value) -> Value:
    """Inverse hyperbolic sine."""
    return apply(x, math.asinh, libm.wrap_function("asinh", np.arcsinh))


@builtin(
    type_rule=real_function(domain=(1, math.inf)),
    effects=PURE,
    numpy=map_elements("np.arccosh({x})", example="[1.5 2]"),
)
def acosh(x: Value) -> Value:
    """Inverse hyperbolic cosine."""
    return apply(x, math.acosh, libm.wrap_function("acosh", np.arccosh), lambda array: array < 1)


@builtin(
    type_rule=real_function(domain=(-1, 1)), effects=PURE, numpy=map_elements("np.arctanh({x})")
)
def atanh(x: Value) -> Value:
    """Inverse hyperbolic tangent."""
    return apply(x, math.atanh, libm.wrap_function("atanh", np.arctanh), _is_beyond_one)


@builtin(type_rule=real_function(), effects=ALLOCATES, numpy=map_elements("1 / np.cos({x})"))
def sec(x: Value) -> Value:
    """Secant of radians."""
    return _reciprocal(cos(x))


@builtin(
    type_rule=real_function(),
    effects=PURE,
    numpy=map_elements("1 / np.cos(np.radians({x}))", "", "real"),
)
def secd(x: Value) -> Value:
    """Secant of degrees."""
    reject_arguments("secd", NON_NUMERIC, x)
    return _reciprocal(cosd(x))


@builtin(type_rule=real_function(), effects=PURE, numpy=map_elements("1 / np.cosh({x})"))
def sech(x: Value) -> Value:
    """Hyperbolic secant."""
    return _reciprocal(cosh(x))


@builtin(
    type_rule=real_function(domain=(1, math.inf)),
    effects=PURE,
    numpy=map_elements("np.arccos(1 / {x})", "", "real"),
)
def asec(x: Value) -> Value:
    """Inverse secant, in radians."""
    return acos(_reciprocal(x))


@builtin(
    type_rule=real_function(domain=(1, math.inf)),
    effects=PURE,
    numpy=map_elements("np.degrees(np.arccos(1 / {x}))", "", "real"),
)
def asecd(x: Value) -> Value:
    """Inverse secant, in degrees."""
    decline_arguments("asecd", LOGICAL, x)
    return rad2deg(asec(x))


@builtin(
    type_rule=real_function(domain=(0, 1)),
    effects=PURE,
    numpy=map_elements("np.arccosh(1 / {x})", "", "real"),
)
def asech(x: Value) -> Value:
    """Inverse hyperbolic secant."""
    return acosh(_reciprocal(x))


@builtin(type_rule=real_function(), effects=ALLOCATES, numpy=map_elements("1 / np.sin({x})"))
def csc(x: Value) -> Value:
    """Cosecant of radians."""
    return _reciprocal(sin(x))


@builtin(
    type_rule=real_function(),
    effects=PURE,
    numpy=map_elements("1 / np.sin(np.radians({x}))", "", "real"),
)
def cscd(x: Value) -> Value:
    """Cosecant of degrees."""
    reject_arguments("cscd", NON_NUMERIC, x)
    return _reciprocal(sind(x))


@builtin(type_rule=real_function(), effects=PURE, numpy=map_elements("1 / np.sinh({x})"))
def csch(x: Value) -> Value:
    """Hyperbolic cosecant."""
    return _reciprocal(sinh(x))


@builtin(
    type_rule=real_function(domain=(1, math.inf)),
    effects=PURE,
    numpy=map_elements("np.arcsin(1 / {x})", "", "real"),
)
def acsc(x: Value) -> Value:
    """Inverse cosecant, in radians."""
    return asin(_reciprocal(x))


@builtin(
    type_rule=real_function(domain=(1, math.inf)),
    effects=PURE,
    numpy=map_elements("np.degrees(np.arcsin(1 / {x}))", "", "real"),
)
def acscd(x: Value) -> Value:
    """Inverse cosecant, in degrees."""
    decline_arguments("acscd", LOGICAL, x)
    return rad2deg(acsc(x))


@builtin(
    type_rule=real_function(), effects=PURE, numpy=map_elements("np.arcsinh(1 / {x})", "", "real")
)
def acsch(x: Value) -> Value:
    """Inverse hyperbolic cosecant."""
    return asinh(_reciprocal(x))


@builtin(type_rule=real_function(), effects=ALLOCATES, numpy=map_elements("1 / np.tan({x})"))
def cot(x: Value) -> Value:
    """Cotangent of radians."""
    return _reciprocal(tan(x))


@builtin(
    type_rule=real_function(),
    effects=PURE,
    numpy=map_elements("1 / np.tan(np.radians({x}))", "", "real"),
)
def cotd(x: Value) -> Value:
    """Cotangent of degrees."""
    return _reciprocal(tand(x))


@builtin(type_rule=real_function(), effects=PURE, numpy=map_elements("1 / np.tanh({x})"))
def coth(x: Value) -> Value:
    """Hyperbolic cotangent."""
    return _reciprocal(tanh(x))


@builtin(
    type_rule=real_function(), effects=PURE, numpy=map_elements("np.arctan(np.divide(1, {x}))")
)
def acot(x: Value) -> Value:
    """Inverse cotangent, in radians."""
    return atan(_reciprocal(x))


@builtin(
    type_rule=real_function(),
    effects=PURE,
    numpy=map_elements("np.degrees(np.arctan(1 / {x}))", "", "real"),
)
def acotd(x: Value) -> Value:
    """Inverse cotangent, in degrees."""
    return rad2deg(acot(x))


@builtin(
    type_rule=real_function(domain=(1, math.inf)),
    effects=PURE,
    numpy=map_elements("np.arctanh(1 / {x})", "", "real"),
)
def acoth(x: Value) -> Value:
    """Inverse hyperbolic cotangent."""
    return atanh(_reciprocal(x))


@builtin(
    type_rule=real_function(domain=(-1, 1)),
    effects=PURE,
    numpy=map_elements("np.degrees(np.arcsin({x}))", "", "real"),
)
def asind(x: Value) -> Value:
    """Inverse sine, in degrees."""
    return asin(x) * 180 / math.pi


@builtin(
    type_rule=real_function(domain=(-1, 1)),
    effects=PURE,
    numpy=map_elements("np.degrees(np.arccos({x}))", "", "real"),
)
def acosd(x: Value) -> Value:
    """Inverse cosine, in degrees."""
    return acos(x) * 180 / math.pi


@builtin(
    type_rule=real_function(),
    effects=PURE,
    numpy=map_elements("np.degrees(np.arctan({x}))", "", "real"),
)
def atand(x: Value) -> Value:
    """Inverse tangent, in degrees."""
    return 180 / math.pi * atan(x)


@builtin(
    type_rule=mapped_to(t.make_doubles(), 2),
    effects=PURE,
    numpy=map_elements("np.degrees(np.arctan2({x}, {y}))"),
)
def atan2d(y: Value, x: Value) -> Value:
    """Angle of the point (x, y), in degrees."""
    reject_arguments("atan2d", LOGICAL, y, x)
    return rad2deg(atan2(y, x))


@builtin(
    type_rule=real_function(),
    effects=ALLOCATES,
    numpy=map_elements("scipy.special.sindg({x})", "", "real"),
)
def sind(x: Value) -> Value:
    """Sine of degrees, exactly zero at multiples of 180."""
    reject_arguments("sind", NON_NUMERIC, x)
    degrees = to_fractional(x, "sind")
    if degrees.dtype.kind == "f":
        degrees = np.mod(degrees - 180, 360) - 180
    return from_array(np.where(degrees == -180, 0, np.sin(degrees / 180 * math.pi)))


@builtin(
    type_rule=real_function(),
    effects=ALLOCATES,
    numpy=map_elements("scipy.special.cosdg({x})", "", "real"),
)
def cosd(x: Value) -> Value:
    """Cosine of degrees, exactly zero at odd multiples of 90."""
    reject_arguments("cosd", NON_NUMERIC, x)
    return sind(to_fractional(x, "cosd") + 90)


@builtin(
    type_rule=real_function(),
    effects=ALLOCATES,
    numpy=map_elements("scipy.special.tandg({x})", "", "real"),
)
def tand(x: Value) -> Value:
    """Tangent of degrees, exactly zero or infinite at multiples of 90."""
    degrees = to_fractional(x, "tand")
    result = np.tan(degrees / 180 * math.pi)
    if degrees.dtype.kind == "f":
        result[degrees % 180 == 0] = 0
        result[degrees % 180 == 90] = np.inf
    return from_array(result)


@builtin(
    type_rule=real_function(), effects=ALLOCATES, numpy=map_elements("np.radians({x})", "", "real")
)
def deg2rad(x: Value) -> Value:
    """Degrees as radians."""
    reject_arguments("deg2rad", NON_FLOAT, x)
    return from_array(to_floating(x) * (math.pi / 180))


@builtin(
    type_rule=real_function(), effects=ALLOCATES, numpy=map_elements("np.degrees({x})", "", "real")
)
def rad2deg(x: Value) -> Value:
    """Radians as degrees."""
    reject_arguments("rad2deg", NON_FLOAT, x)
    return from_array(to_floating(x) * (180 / math.pi))


@builtin(type_rule=mapped_to(t.make_doubles()), effects=PURE, numpy=map_elements("np.sinc({x})"))
def sinc(x: Value) -> Value:
    """sin(pi x) / (pi x)."""
    return from_array(cast(np.sinc(to_floating(x)), "double"))
