"""Numerical integration of functions, on QUADPACK through SciPy."""

import math
from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np
lazy from scipy.integrate import quad as quadpack
lazy from scipy.integrate import quad_vec

from octport.builtins.effects import Effect
from octport.builtins.registry import builtin
from octport.builtins.rules.base import dynamic
from octport.builtins.rules.callbacks import scalar_search, vectorized_integral
from octport.runtime import calls, output
from octport.runtime.errors import NotSupported, OctaveError
from octport.runtime.numeric import EPS, flat, invalid_call, is_omitted, outputs, to_floating
from octport.runtime.values import Value, from_array, to_float, to_text

Tolerances = tuple[float, float]
# An integral, its error, the count of evaluations, and whether the tolerance was met.
Estimate = tuple[Any, float, int, bool]
_USUAL: Tolerances = (1e-10, 1e-6)
_MOST_INTERVALS = 650


def _number(value: Value, who: str) -> Any:
    if isinstance(value, float):
        return value
    if (array := to_floating(value)).size != 1:
        raise OctaveError(f"{who}: the integrand must return one value for each point")
    return array.item()


def _integrand(function: Value, who: str, *extra: Value) -> Callable[..., Value]:
    if isinstance(function, str) and not function.replace("@", "").isidentifier():
        function = function if function.lstrip().startswith("@") else f"@(x) {function}"
    target = calls.to_function(function, who)
    return lambda *point: calls.call(target, *point, *extra)


def _require_vectorised(f: Callable[..., Value], low: Any, high: Any, who: str) -> None:
    """Octave passes a column of points, so what only works on scalars is an error there."""
    ends = np.nan_to_num([low, high], posinf=abs(low) + 1, neginf=-abs(high) - 1)
    first, last = ends if np.isfinite(ends).all() else (-1, 1)
    points = np.linspace(first, last, 9)[1:-1, None]
    if to_floating(f(points)).size not in (1, len(points)):
        raise OctaveError(f"{who}: integrand function must return vector of same size as input")


def _joined(legs: list[Estimate]) -> Estimate:
    values, errors, counts, met = zip(*legs, strict=True)
    return sum(values), sum(errors), sum(counts), all(met)


def _along_line(
    f: Callable[..., Value],
    low: Any,
    high: Any,
    tolerances: Tolerances,
    who: str,
    *,
    may_split: bool = True,
) -> Estimate:
    if isinstance(low, complex) or isinstance(high, complex):
        span = high - low
        return _along_line(lambda s: span * f(low + span * s), 0.0, 1.0, tolerances, who)
    is_complex = False
    singular: set[float] = set()

    def real_part(x: float) -> float:
        nonlocal is_complex
        value = _number(f(np.float64(x)), who)
        is_complex = is_complex or isinstance(value, complex)
        if not math.isfinite(value.real):
            singular.add(x)
        return value.real

    def run(part: Callable[[float], float]) -> tuple[Any, ...]:
        absolute, relative = max(tolerances[0], 1e-300), tolerances[1]
        return quadpack(part, low, high, (), True, absolute, relative, _MOST_INTERVALS)

    runs = [run(real_part)]
    if len(singular) == 1 and may_split and who != "quad":
        # A node hit the likes of sin(x) / x at 0. QUADPACK evaluates no end of an interval.
        path = pairwise([low, *singular, high])
        return _joined([_along_line(f, *ends, tolerances, who, may_split=False) for ends in path])
    if is_complex:
        runs.append(run(lambda x: _number(f(np.float64(x)), who).imag))
    values, errors, reports = zip(*(run[:3] for run in runs), strict=True)
    count = sum(report["neval"] for report in reports)
    return complex(*values), sum(errors), count, all(len(run) == 3 for run in runs)


def _integrate(
    f: Callable[..., Value], a: Value, b: Value, through: Value, tolerances: Tolerances, who: str
) -> Estimate:
    stops = [] if is_omitted(through) else flat(to_floating(through)).tolist()
    path = [_number(a, who), *stops, _number(b, who)]
    if who not in ("quad", "quadl", "quadv"):
        _require_vectorised(f, path[0], path[-1], who)
    legs = [_along_line(f, low, high, tolerances, who) for low, high in pairwise(path)]
    value, error, count, met = _joined(legs)
    if not met and who != "quad":
        message = f"{who}: Error tolerance not met.  Estimated error in integral is {error:g}"
        output.warn(message, f"Octave:{who}:warning-termination")
    return from_array(np.array(value)), error, count, met


def _integrate_array(f: Callable[..., Value], a: Value, b: Value, tolerances: Tolerances) -> Any:
    ends = to_float(a, "integral"), to_float(b, "integral")
    return quad_vec(lambda x: to_floating(f(np.float64(x))), *ends, *tolerances, full_output=True)


def _tolerances(given: Value, defaults: Tolerances) -> Tolerances:
    numbers = [] if is_omitted(given) else flat(to_floating(given)).tolist()
    return (*numbers, *defaults[len(numbers) :])[:2]  # type: ignore[return-value]


def _properties(args: tuple[Value, ...], known: str, who: str) -> tuple[dict[str, Any], Tolerances]:
    if len(args) % 2:
        raise OctaveError(f"{who}: property/value options must occur in pairs")
    given = {to_text(k, who).lower(): v for k, v in zip(args[::2], args[1::2], strict=True)}
    if unknown := given.keys() - {"abstol", "reltol", *known.split()}:
        raise NotSupported(f'the property "{min(unknown)}" of {who}')
    absolute, relative = given.get("abstol", _USUAL[0]), given.get("reltol", _USUAL[1])
    # Octave's rules far exceed their relative tolerance, and scripts print those digits.
    return given, (to_float(absolute, who), min(to_float(relative, who), 1e-10))


@builtin(type_rule=scalar_search, effects=Effect.CALLS_FUNCTION)
def quad(
    function: Value,
    a: Value,
    b: Value,
    tolerance: Value = None,
    singularities: Value = None,
    *,
    nargout: int = 1,
) -> Value:
    """Integral of a function of a scalar; also a status, the evaluations and the error."""
    f, tolerances = _integrand(function, "quad"), _tolerances(tolerance, (EPS**0.5, EPS**0.5))
    value, error, count, met = _integrate(f, a, b, singularities, tolerances, "quad")
    return outputs(nargout, value.real, int(not met), count, error)


@builtin(type_rule=vectorized_integral, effects=Effect.CALLS_FUNCTION)
def quadcc(
    function: Value,
    a: Value,
    b: Value,
    tolerance: Value = None,
    singularities: Value = None,
    *,
    nargout: int = 1,
) -> Value:
    """Integral of a vectorised function; also the error and the evaluations."""
    absolute, relative = _tolerances(tolerance, _USUAL)
    f, tolerances = _integrand(function, "quadcc"), (absolute, min(relative, 1e-10))
    return outputs(nargout, *_integrate(f, a, b, singularities, tolerances, "quadcc")[:3])


@builtin(type_rule=vectorized_integral, effects=Effect.CALLS_FUNCTION)
def quadgk(function: Value, a: Value, b: Value, *args: Value, nargout: int = 1) -> Value:
    """Integral of a vectorised function by Gauss-Kronrod quadrature, and its error."""
    if len(args) == 1:
        args = () if is_omitted(args[0]) else ("AbsTol", args[0])
    given, tolerances = _properties(args, "waypoints", "quadgk")
    f = _integrand(function, "quadgk")
    return outputs(nargout, *_integrate(f, a, b, given.get("waypoints"), tolerances, "quadgk")[:2])


def _simple(function: Value, a: Value, b: Value, args: tuple[Value, ...], who: str) -> list[Value]:
    tolerance, trace = (*args, None, None)[:2]
    if not is_omitted(trace) and to_float(trace, who):
        raise NotSupported(f"the trace of {who}")
    f, tolerances = _integrand(function, who, *args[2:]), (_tolerances(tolerance, (1e-6, 0))[0], 0)
    if to_floating(f(a)).size > 1:
        value, _, report = _integrate_array(f, a, b, tolerances)
        return [value, report.neval]
    value, _, count, _ = _integrate(f, a, b, None, tolerances, who)
    return [value, count]


@builtin(type_rule=dynamic, effects=Effect.CALLS_FUNCTION)
def quadl(function: Value, a: Value, b: Value, *args: Value, nargout: int = 1) -> Value:
    """Integral of a function to an absolute tolerance, and the evaluations."""
    return outputs(nargout, *_simple(function, a, b, args, "quadl"))


@builtin(type_rule=dynamic, effects=Effect.CALLS_FUNCTION)
def quadv(function: Value, a: Value, b: Value, *args: Value, nargout: int = 1) -> Value:
    """Integral of a function whose value may be an array, and the evaluations."""
    return outputs(nargout, *_simple(function, a, b, args, "quadv"))


@builtin(type_rule=vectorized_integral, effects=Effect.CALLS_FUNCTION)
def integral(function: Value, a: Value, b: Value, *args: Value) -> Value:
    """Integral of a vectorised or array-valued function."""
    given, tolerances = _properties(args, "waypoints arrayvalued", "integral")
    f = _integrand(function, "integral")
    if given.get("arrayvalued"):
        return from_array(_integrate_array(f, a, b, tolerances)[0])
    return _integrate(f, a, b, given.get("waypoints"), tolerances, "integral")[0]


def _nested(
    f: Callable[..., Value], limits: tuple[Value, ...], tolerances: Tolerances, who: str
) -> tuple[Any, float]:
    """An iterated integral. A limit may be a function of the variables before its own."""

    def over(outer: tuple[Any, ...]) -> tuple[Any, float]:
        pair = limits[2 * len(outer) :][:2]
        low, high = (
            _number(calls.call(end, *outer) if callable(end) else end, who) for end in pair
        )
        is_innermost = 2 * len(outer) + 2 == len(limits)
        value, error, _, met = _along_line(
            lambda x: f(*outer, x) if is_innermost else over((*outer, x))[0],
            low,
            high,
            tolerances,
            who,
        )
        if not met and not outer:
            output.warn(f"{who}: Error tolerance not met.  Estimated error is {error:g}")
        return value if value.imag else value.real, error

    value, error = over(())
    return from_array(np.array(value)), error


def _multiple(function: Value, args: tuple[Value, ...], count: int, who: str) -> tuple[Any, float]:
    if len(args) < count:
        raise invalid_call(who)
    _, tolerances = _properties(args[count:], "method vectorized", who)
    return _nested(_integrand(function, who), args[:count], tolerances, who)


@builtin("quad2d", type_rule=dynamic, effects=Effect.CALLS_FUNCTION)
def integral2(function: Value, *args: Value, nargout: int = 1) -> Value:
    """Double integral; the limits of y may be functions of x."""
    return outputs(nargout, *_multiple(function, args, 4, "integral2"))


@builtin(type_rule=dynamic, effects=Effect.CALLS_FUNCTION)
def integral3(function: Value, *args: Value) -> Value:
    """Triple integral; the inner limits may be functions of the outer variables."""
    return _multiple(function, args, 6, "integral3")[0]


def _over_box(function: Value, args: tuple[Value, ...], count: int, who: str) -> Value:
    if len(args) < count:
        raise invalid_call(who)
    # The argument after the tolerance names a rule; every rule has the same integral.
    tolerance, extra = (*args, None)[count], args[count + 2 :]
    f = _integrand(function, who, *extra)
    return _nested(f, args[:count], _tolerances(tolerance, (1e-6, 1e-6)), who)[0]


@builtin(type_rule=dynamic, effects=Effect.CALLS_FUNCTION)
def dblquad(function: Value, *args: Value) -> Value:
    """Double integral over a rectangle."""
    return _over_box(function, args, 4, "dblquad")


@builtin(type_rule=dynamic, effects=Effect.CALLS_FUNCTION)
def triplequad(function: Value, *args: Value) -> Value:
    """Triple integral over a box."""
    return _over_box(function, args, 6, "triplequad")
