"""Gamma, beta, error and Bessel functions, from the C library and SciPy."""

import math
from functools import partial
from typing import Any

import numpy as np
lazy from scipy import special

from octport.builtins.effects import ALLOCATES, PURE
from octport.builtins.elementwise import apply, exp, real, real_pair
from octport.builtins.patterns import Pattern, map_elements
from octport.builtins.registry import builtin
from octport.builtins.rules.algebra import computed
from octport.builtins.rules.base import dynamic
from octport.builtins.rules.elementwise import mapped_to, real_function
from octport.runtime import libm
from octport.runtime.argument_kinds import (
    EMPTY,
    FLOAT32,
    FLOAT64,
    INTEGER,
    LOGICAL,
    NON_FLOAT,
    NON_NUMERIC,
    TEXT,
    decline_arguments,
    reject_arguments,
    reject_broadcasting,
)
from octport.runtime.errors import NotSupported, OctaveError
from octport.runtime.numeric import (
    is_row,
    is_vector,
    is_whole,
    like_precision,
    outputs,
    same_precision,
    to_floating,
    to_real,
)
from octport.runtime.values import Array, Value, from_array, to_float, to_int, to_text
from octport.types import value_type as t


def _special(name: str, *arrays: Any) -> Array:
    return getattr(special, name)(*arrays)


@builtin(
    type_rule=real_function(),
    effects=ALLOCATES,
    numpy=map_elements("scipy.special.gamma({x})", "", "real"),
)
def gamma(x: Value) -> Value:
    """Gamma function."""

    def on_array(array: Array) -> Array:
        is_pole = (to_real(array, "gamma") < 0) & (array == np.floor(array))
        return np.where(is_pole, np.inf, libm.get_ufunc("tgamma")(array))

    if isinstance(x, float | int) and 0 < x < 171:
        return libm.get_ufunc("tgamma")(float(x))
    reject_arguments("gamma", TEXT, x)
    return from_array(on_array(to_floating(x)))


@builtin(
    "lgamma",
    type_rule=real_function(domain=(0, math.inf)),
    effects=PURE,
    numpy=map_elements("scipy.special.gammaln({x})", "", "real"),
)
def gammaln(x: Value) -> Value:
    """Logarithm of the gamma function."""
    reject_arguments("gammaln", TEXT, x)
    array = to_real(x, "gammaln")
    result = np.where(np.isinf(array), np.inf, libm.get_ufunc("lgamma")(array))
    is_negative = (array < 0) & np.isfinite(result) & (np.floor(array) % 2 == 1)
    return from_array(np.where(is_negative, result + math.pi * 1j, result))


@builtin(
    type_rule=mapped_to(t.make_doubles(), 2),
    effects=PURE,
    numpy=map_elements("scipy.special.beta({x}, {y})", "", "real", example="[0.5 2], 3"),
)
def beta(a: Value, b: Value) -> Value:
    """Beta function."""
    reject_broadcasting("beta", a, b)
    first, second = real_pair(a, b, "beta")
    return real(exp(_compute_log_beta(first, second)))


@builtin(
    type_rule=dynamic,
    effects=PURE,
    numpy=map_elements("scipy.special.betaln({x}, {y})", "", "real", example="[0.5 2], 3"),
)
def betaln(a: Value, b: Value) -> Value:
    """Logarithm of the beta function."""
    reject_broadcasting("betaln", a, b)
    return _compute_log_beta(*real_pair(a, b, "betaln"))


def _compute_log_beta(a: Array, b: Array) -> Value:
    return from_array(gammaln(a) + gammaln(b) - gammaln(a + b))


def _is_upper(tail: Value, who: str) -> bool:
    if to_text(tail, who).lower() not in ("lower", "upper"):
        raise NotSupported(f'the tail "{tail}" of {who}')
    return tail.lower() == "upper"


@builtin(type_rule=dynamic, effects=PURE, numpy=map_elements("scipy.special.gammainc({y}, {x})"))
def gammainc(x: Value, a: Value, tail: Value = "lower") -> Value:
    """Regularised incomplete gamma function."""
    reject_broadcasting("gammainc", x, a)
    decline_arguments("gammainc", LOGICAL, x)
    limit, shape = real_pair(x, a, "gammainc")
    if (limit < 0).any() or (shape < 0).any():
        raise NotSupported("gammainc of a negative number")
    is_upper = _is_upper(tail, "gammainc")
    result = _special("gammaincc" if is_upper else "gammainc", shape, limit)
    return from_array(np.where(shape == 0, float(not is_upper), result))


@builtin(
    type_rule=dynamic,
    effects=PURE,
    numpy=[
        Pattern(
            "x: array real, a: array real, b: array real", "scipy.special.betainc({a}, {b}, {x})"
        )
    ],
)
def betainc(x: Value, a: Value, b: Value, tail: Value = "lower") -> Value:
    """Regularised incomplete beta function."""
    decline_arguments("betainc", NON_FLOAT, x)
    decline_arguments("betainc", NON_NUMERIC, a, b)
    limit, first, second = same_precision(*(to_real(value, "betainc") for value in (x, a, b)))
    if ((limit < 0) | (limit > 1)).any():
        raise OctaveError("betainc: X must be in the range [0, 1]")
    name = "betaincc" if _is_upper(tail, "betainc") else "betainc"
    return from_array(_special(name, first, second, limit))


@builtin(type_rule=dynamic, effects=PURE, numpy=map_elements("scipy.special.psi({x})", "", "real"))
def psi(k: Value, z: Value = None) -> Value:
    """Digamma function, or with two arguments its k-th derivative."""
    decline_arguments("psi", NON_FLOAT, k)
    reject_arguments("psi", NON_FLOAT, z)
    order, array = (0, to_floating(k)) if z is None else (to_int(k, "psi"), to_floating(z))
    if order:
        return from_array(like_precision(_special("polygamma", order, array), array))
    is_pole = (array.real <= 0) & (array == np.floor(array.real))
    return from_array(np.where(is_pole, -np.inf, _special("psi", array)))


@builtin(
    type_rule=real_function(),
    effects=ALLOCATES,
    numpy=map_elements("scipy.special.erf({x})", "", "real"),
)
def erf(x: Value) -> Value:
    """Error function."""
    return apply(x, math.erf, libm.wrap_function("erf", partial(_special, "erf")))


@builtin(
    type_rule=real_function(),
    effects=PURE,
    numpy=map_elements("scipy.special.erfc({x})", "", "real"),
)
def erfc(x: Value) -> Value:
    """Complementary error function."""
    return apply(x, math.erfc, libm.wrap_function("erfc", partial(_special, "erfc")))


@builtin(
    type_rule=real_function(),
    effects=PURE,
    numpy=map_elements("scipy.special.erfcx({x})", "", "real"),
)
def erfcx(x: Value) -> Value:
    """Scaled complementary error function."""
    reject_arguments("erfcx", TEXT, x)
    return from_array(_special("erfcx", to_floating(x)))


@builtin(type_rule=real_function(), effects=PURE, numpy=map_elements("scipy.special.erfi({x})"))
def erfi(x: Value) -> Value:
    """Imaginary error function."""
    reject_arguments("erfi", TEXT, x)
    return from_array(_special("erfi", to_floating(x)))


@builtin(
    type_rule=real_function(),
    effects=PURE,
    numpy=map_elements("scipy.special.erfinv({x})", "", "real"),
)
def erfinv(x: Value) -> Value:
    """Inverse error function."""
    reject_arguments("erfinv", TEXT, x)
    return from_array(_special("erfinv", to_real(x, "erfinv")))


@builtin(
    type_rule=real_function(),
    effects=PURE,
    numpy=map_elements("scipy.special.erfcinv({x})", "", "real"),
)
def erfcinv(x: Value) -> Value:
    """Inverse complementary error function."""
    reject_arguments("erfcinv", TEXT, x)
    return from_array(_special("erfcinv", to_real(x, "erfcinv")))


@builtin(type_rule=dynamic, effects=PURE, numpy=map_elements("scipy.special.exp1({x})", "", "real"))
def expint(x: Value) -> Value:
    """Exponential integral E1."""
    reject_arguments("expint", NON_NUMERIC, x)
    array = to_floating(x)
    return from_array(_special("exp1", array + 0j if (array.real < 0).any() else array))


@builtin(
    type_rule=dynamic,
    effects=PURE,
    numpy=[
        Pattern(
            "x: array real",
            ("scipy.special.ellipk({x})", "scipy.special.ellipe({x})"),
            example="[0.2 0.5]",
        )
    ],
)
def ellipke(m: Value, *, nargout: int = 1) -> Value:
    """Complete elliptic integrals of the first and second kind."""
    decline_arguments("ellipke", EMPTY & ~FLOAT64, m)
    reject_arguments("ellipke", NON_FLOAT, m)
    array = to_real(m, "ellipke")
    if (array > 1).any():
        raise OctaveError("ellipke: M must be <= 1")
    return outputs(nargout, _special("ellipk", array), _special("ellipe", array))


def _bessel(name: str, order: Value, x: Value, scaled: Value, who: str) -> Value:
    orders, points = same_precision(to_real(order, who), to_floating(x))
    is_table = is_row(orders) and points.shape[1:] == (1,)
    if not (is_table or 1 in (orders.size, points.size) or orders.shape == points.shape):
        raise OctaveError(f"{who}: nonconformant matrices")
    name += "e" if to_float(scaled, who) else ""
    result = _special(name, orders, points)
    if points.dtype.kind == "f" and (off_axis := np.isnan(result) & (points < 0)).any():
        result = np.where(off_axis, _special(name, orders, points + 0j), result)
    return from_array(result)


@builtin(
    type_rule=dynamic,
    effects=PURE,
    numpy=[Pattern("x: scalar real, y: array", "scipy.special.jv({x}, {y})")],
)
def besselj(order: Value, x: Value, scaled: Value = False) -> Value:
    """Bessel function of the first kind."""
    decline_arguments("besselj", EMPTY | TEXT, order)
    decline_arguments("besselj", TEXT | INTEGER, x)
    return _bessel("jv", order, x, scaled, "besselj")


@builtin(
    type_rule=dynamic,
    effects=PURE,
    numpy=[Pattern("x: scalar real, y: array", "scipy.special.yv({x}, {y})")],
)
def bessely(order: Value, x: Value, scaled: Value = False) -> Value:
    """Bessel function of the second kind."""
    decline_arguments("bessely", EMPTY | TEXT, order)
    decline_arguments("bessely", TEXT | INTEGER, x)
    return _bessel("yv", order, x, scaled, "bessely")


@builtin(
    type_rule=dynamic,
    effects=PURE,
    numpy=[Pattern("x: scalar real, y: array", "scipy.special.iv({x}, {y})")],
)
def besseli(order: Value, x: Value, scaled: Value = False) -> Value:
    """Modified Bessel function of the first kind."""
    decline_arguments("besseli", EMPTY | TEXT, order)
    decline_arguments("besseli", TEXT | INTEGER, x)
    return _bessel("iv", order, x, scaled, "besseli")


@builtin(
    type_rule=dynamic,
    effects=PURE,
    numpy=[Pattern("x: scalar real, y: array", "scipy.special.kv({x}, {y})")],
)
def besselk(order: Value, x: Value, scaled: Value = False) -> Value:
    """Modified Bessel function of the second kind."""
    decline_arguments("besselk", EMPTY | TEXT, order)
    decline_arguments("besselk", TEXT | INTEGER, x)
    return _bessel("kv", order, x, scaled, "besselk")


@builtin(type_rule=dynamic, effects=PURE)
def besselh(order: Value, kind: Value, x: Value = None, scaled: Value = False) -> Value:
    """Hankel function of the first or second kind."""
    decline_arguments("besselh", EMPTY | TEXT, order)
    reject_arguments("besselh", TEXT, kind)
    number, x = (1, kind) if x is None else (to_int(kind, "besselh"), x)
    if number not in (1, 2):
        raise OctaveError("besselh: K must be 1 or 2")
    return _bessel(f"hankel{number}", order, x, scaled, "besselh")


@builtin(
    type_rule=dynamic, effects=PURE, numpy=map_elements("scipy.special.sici({x})[0]", "", "real")
)
def sinint(x: Value) -> Value:
    """Sine integral."""
    reject_arguments("sinint", NON_NUMERIC, x)
    return from_array(_special("sici", to_floating(x))[0])


@builtin(
    type_rule=dynamic, effects=PURE, numpy=map_elements("scipy.special.sici({x})[1]", "", "real")
)
def cosint(x: Value) -> Value:
    """Cosine integral."""
    reject_arguments("cosint", NON_NUMERIC, x)
    array = to_floating(x)
    return from_array(_special("sici", array + 0j if (array.real < 0).any() else array)[1])


@builtin(type_rule=real_function(), effects=PURE, numpy=map_elements("scipy.special.dawsn({x})"))
def dawson(x: Value) -> Value:
    """Dawson's integral."""
    reject_arguments("dawson", TEXT, x)
    return from_array(_special("dawsn", to_floating(x)))


@builtin(type_rule=dynamic, effects=PURE)
def airy(kind: Value, x: Value = None) -> Value:
    """Airy functions: kind 0 is Ai, 1 its derivative, 2 is Bi and 3 its derivative."""
    reject_arguments("airy", TEXT, kind, x)
    which, points = (0, kind) if x is None else (to_int(kind, "airy"), x)
    if not 0 <= which <= 3:
        raise OctaveError("airy: K must be 0, 1, 2, or 3")
    return from_array(_special("airy", to_floating(points))[which])


@builtin(type_rule=dynamic, effects=PURE)
def legendre(degree: Value, x: Value) -> Value:
    """Associated Legendre functions of one degree, with a row for each order."""
    reject_arguments("legendre", LOGICAL, degree)
    decline_arguments("legendre", FLOAT32 & EMPTY, x)
    n, points = to_int(degree, "legendre"), to_real(x, "legendre")
    if n < 0:
        raise OctaveError("legendre: N must be a real non-negative integer")
    if (np.abs(points) > 1).any():
        raise OctaveError("legendre: X must be real-valued vector in the range -1 <= X <= 1")
    if n == 0 and not is_vector(points):
        return np.ones_like(points)
    points = points.ravel() if is_vector(points) else points
    orders = np.arange(n + 1).reshape(-1, *[1] * points.ndim)
    return from_array(like_precision(_special("lpmv", orders, n, points), points))


@builtin(
    type_rule=computed(t.UNKNOWN),
    effects=PURE,
    numpy=map_elements("scipy.special.binom({x}, {y})", "", "real", example="[5 2.5], 2"),
)
def bincoeff(n: Value, k: Value) -> Value:
    """Binomial coefficients, element by element."""
    reject_broadcasting("bincoeff", n, k)
    top, chosen = to_real(n, "bincoeff"), to_real(k, "bincoeff")
    if (top < 0).any() or (chosen < 0).any() or not is_whole(chosen):
        raise NotSupported("bincoeff of negative numbers or a fractional K")
    result = _special("binom", top, chosen)
    return from_array(np.where(top % 1 == 0, np.round(result), result))


@builtin(
    type_rule=dynamic,
    effects=PURE,
    numpy=map_elements(
        "1 / (({x} - 0.3) ** 2 + 0.01) + 1 / (({x} - 0.9) ** 2 + 0.04) - 6", "", "real"
    ),
)
def humps(x: Value = None, *, nargout: int = 1) -> Value:
    """A sample function with two peaks, for trying out solvers."""
    decline_arguments("humps", INTEGER, x)
    points = np.arange(21)[None] * 0.05 if x is None else to_floating(x)
    values = 1 / ((points - 0.3) ** 2 + 0.01) + 1 / ((points - 0.9) ** 2 + 0.04) - 6
    return outputs(nargout, points.copy(), values) if nargout > 1 else from_array(values)
