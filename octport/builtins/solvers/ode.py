"""Initial value problems.

ode45 and ode23 return their own steps, which scripts print and plot. So they take the Runge-Kutta
coefficients from SciPy, but choose step sizes as Octave does (Hairer, Norsett and Wanner, II.4).
"""

import math
from collections.abc import Callable, Iterator
from functools import reduce
from typing import Any, NamedTuple

import numpy as np
lazy from scipy.integrate import RK23, RK45, odeint

from octport.builtins.effects import ALLOCATES, Effect
from octport.builtins.registry import builtin
from octport.builtins.rules.base import dynamic
from octport.builtins.rules.callbacks import initial_value_problem
from octport.builtins.solvers.options import Options
from octport.runtime import builtin_index, calls, output
from octport.runtime.errors import NotSupported, OctaveError
from octport.runtime.numeric import EPS, flat, outputs, to_floating, to_real, to_vector
from octport.runtime.values import Array, Struct, Value, class_of, from_array, to_float, to_text

Slope = Callable[[float, Array], Array]


class _Step(NamedTuple):
    start: float
    end: float
    before: Array
    after: Array
    stages: Array

    def at(self, times: Array, method: Any) -> Array:
        """The method's own interpolant, with a row for each time."""
        length = self.end - self.start
        powers = ((times[:, None] - self.start) / length) ** np.arange(1, method.P.shape[1] + 1)
        return self.before + length * powers @ (method.P.T @ self.stages)


class _Accuracy:
    """Measures a change of state against the tolerances: 1 is just acceptable."""

    def __init__(self, options: Options) -> None:
        self.absolute = flat(to_real(options.given.get("AbsTol", 1e-6), options.who))
        self.relative = options.number("RelTol", 1e-3)
        self.by_norm = options.word("NormControl") == "on"

    def __call__(self, change: Array, *states: Array) -> float:
        measure: Any = np.linalg.norm if self.by_norm else np.abs
        size = reduce(np.maximum, map(measure, states))
        return (measure(change) / np.maximum(self.absolute, self.relative * size)).max()


def _first_step(f: Slope, t: float, y: Array, slope: Array, error: _Accuracy, order: int) -> float:
    size, speed = error(y, y), error(slope, slope)
    trial = 1e-6 if min(size, speed) < 1e-5 else 0.01 * size / speed
    change = f(t + trial, y + trial * slope) - slope
    roughness = max(speed, error(change, change) / trial)
    step = (0.01 / roughness) ** (1 / (order + 1)) if roughness > 1e-15 else max(1e-6, trial / 1e3)
    return min(100 * trial, step)


def _steps(
    f: Slope, t: float, end: float, y: Array, method: Any, options: Options
) -> Iterator[_Step]:
    error_of, exponent = _Accuracy(options), 1 / (method.order + 1)
    direction, slope = math.copysign(1, end - t), f(t, y)
    longest = options.number("MaxStep", 0.1 * abs(end - t))
    length = options.number("InitialStep", 0) or _first_step(f, t, y, slope, error_of, method.order)
    rejections = 0
    while t != end:
        length = min(length, longest)
        reached = end if length >= abs(end - t) else t + direction * length
        h = reached - t
        if rejections > 5000 or not h:
            output.warn(
                f"{options.who}: Solving was not successful: the step vanished at t = {t:f}"
            )
            return
        stages = np.empty((method.n_stages + 1, len(y)), np.result_type(y, slope))
        stages[0] = slope
        for k in range(1, method.n_stages):
            stages[k] = f(t + method.C[k] * h, y + h * (method.A[k, :k] @ stages[:k]))
        after = y + h * (method.B @ stages[:-1])
        stages[-1] = f(reached, after)
        error = error_of(h * (method.E @ stages), y, after)
        if error <= 1:
            yield _Step(t, reached, y, after, stages)
            t, y, slope, rejections = reached, after, stages[-1], 0
        else:
            rejections += 1
        length = abs(h) * min(1.5, max(0.8, (0.38 / (error + EPS)) ** exponent))


class _Events:
    """Finds where the user's event function changes sign, by linear interpolation."""

    def __init__(self, function: Callable[..., Value], t: float, y: Array) -> None:
        self.function = function
        self.last = (t, y, self._evaluate(t, y)[0])
        self.found: list[tuple[Any, Array, Any]] = []

    def _evaluate(self, t: float, y: Array) -> list[Array]:
        return [flat(to_real(result, "Events")) for result in self.function(t, y, 3)]

    def stops_by(self, t: float, y: Array) -> bool:
        (last_t, last_y, before), (values, terminal, direction) = self.last, self._evaluate(t, y)
        self.last = (t, y, values)
        crossed = (np.sign(before) != np.sign(values)) & (before != 0)
        crossed &= (direction == 0) | (direction == np.sign(values - before))
        shares = {k: before[k] / (before[k] - values[k]) for k in np.flatnonzero(crossed)}
        for k, share in sorted(shares.items(), key=lambda item: item[1]):
            self.found.append((last_t + share * (t - last_t), last_y + share * (y - last_y), k + 1))
            if np.broadcast_to(terminal, values.shape)[k]:
                return True
        return False


def _runge_kutta(who: str, args: tuple[Value, ...], nargout: int) -> Value:
    if len(args) < 3:
        raise OctaveError(f"Invalid call to {who}", "Octave:invalid-fun-call")
    has_options = len(args) > 3 and isinstance(args[3], Struct)
    unsupported = "Mass NonNegative OutputFcn Stats"
    options = Options(args[3] if has_options else None, who, unsupported=unsupported)
    extra, method = args[3 + has_options :], RK45 if who == "ode45" else RK23
    span, start = to_vector(args[1], who, "TRANGE"), to_vector(args[2], who, "INIT")
    if len(span) < 2 or span[0] == span[1]:
        raise OctaveError(f"{who}: invalid time span", "Octave:invalid-input-arg")

    def of_state(function: Value) -> Callable[..., Value]:
        target = calls.to_function(function, who)
        return lambda t, y, count=1: calls.call(
            target, np.float64(t), from_array(y.copy()), *extra, nargout=count
        )

    derivative = of_state(args[0])

    def f(t: float, y: Array) -> Array:
        if (slope := flat(to_floating(derivative(t, y)))).size not in (1, y.size):
            raise OctaveError(f"{who}: FCN returned {slope.size} values for {y.size} unknowns")
        return slope

    watcher = options.given.get("Events")
    events = _Events(of_state(watcher), span[0], start) if watcher else None
    points = [(span[0], start)]
    for step in _steps(f, span[0], span[-1], start, method, options):
        new = [(step.end, step.after)]
        if len(span) > 2 and nargout != 1:
            waiting = span[len(points) :]
            due = waiting[(step.end - waiting) * (step.end - step.start) >= 0]
            new = list(zip(due, step.at(due, method), strict=True))
        stop = next((k for k, point in enumerate(new) if events and events.stops_by(*point)), None)
        points += new[:stop]
        if events and stop is not None:
            points.append(events.found[-1][:2])
            break
    times, states = (np.array(column) for column in zip(*points, strict=True))
    return _results(who, times, states, events.found if events else None, nargout)


def _results(who: str, times: Array, states: Array, found: list[Any] | None, nargout: int) -> Value:
    when, where, which = [np.zeros((0, 0))] * 3
    if found:
        when, where, which = (np.array(column) * 1.0 for column in zip(*found, strict=True))
    if nargout > 1:
        return outputs(nargout, times, states, when, where, which)
    if nargout == 0:
        builtin_index.get_attribute("plot")(from_array(times), from_array(states), "-o")
        return None
    solution = Struct(x=times[None], y=from_array(states.T), solver=who)
    if found is not None:
        vars(solution).update(ie=from_array(which), xe=from_array(when), ye=from_array(where))
    return solution


@builtin(
    type_rule=initial_value_problem, effects=Effect.CALLS_FUNCTION | ALLOCATES | Effect.GRAPHICS
)
def ode45(*args: Value, nargout: int = 0) -> Value:
    """Solve y' = f(t, y) by the Dormand-Prince method of order 5."""
    return _runge_kutta("ode45", args, nargout)


@builtin(
    type_rule=initial_value_problem, effects=Effect.CALLS_FUNCTION | ALLOCATES | Effect.GRAPHICS
)
def ode23(*args: Value, nargout: int = 0) -> Value:
    """Solve y' = f(t, y) by the Bogacki-Shampine method of order 3."""
    return _runge_kutta("ode23", args, nargout)


_lsode_settings: dict[str, Value] = {
    "absolute tolerance": EPS**0.5,
    "relative tolerance": EPS**0.5,
    "initial step size": -1.0,
    "maximum step size": -1.0,
    "minimum step size": 0.0,
    "step limit": 1e5,
}


@builtin(type_rule=dynamic, effects=Effect.STATE | Effect.RETAINS_ARGUMENTS)
def lsode_options(name: Value, value: Value = None) -> Value:
    """Get or set a tolerance or step limit of lsode."""
    prefix = to_text(name, "lsode_options").lower()
    matches = [known for known in _lsode_settings if known.startswith(prefix)]
    if len(matches) != 1:
        raise NotSupported(f'the option "{name}" of lsode')
    if value is None:
        return from_array(to_floating(_lsode_settings[matches[0]]))
    _lsode_settings[matches[0]] = value
    return None


@builtin(type_rule=initial_value_problem, effects=Effect.CALLS_FUNCTION | ALLOCATES | Effect.STATE)
def lsode(
    function: Value, start: Value, times: Value, critical: Value = None, *, nargout: int = 1
) -> Value:
    """Solve x' = f(x, t), stiff or not, at the given times."""
    given = list(function.flat) if class_of(function) == "cell" else [function]
    f, *jacobian = (calls.to_function(item, "lsode") for item in given)

    def evaluate(target: Callable[..., Value], x: Array, t: float) -> Array:
        return to_real(calls.call(target, from_array(x.copy()), np.float64(t)), "lsode")

    def setting(name: str) -> float:
        return max(to_float(_lsode_settings[name], "lsode"), 0)

    states, report = odeint(
        lambda x, t: flat(evaluate(f, x, t)),
        flat(to_real(start, "lsode")),
        to_vector(times, "lsode", "T"),
        Dfun=(lambda x, t: evaluate(jacobian[0], x, t)) if jacobian else None,
        full_output=True,
        rtol=setting("relative tolerance"),
        atol=to_vector(_lsode_settings["absolute tolerance"], "lsode").squeeze(),
        tcrit=None if critical is None else to_vector(critical, "lsode", "T_CRIT"),
        h0=setting("initial step size"),
        hmax=setting("maximum step size"),
        hmin=setting("minimum step size"),
        mxstep=int(setting("step limit")),
    )
    if report["message"].startswith(("Integration successful", "Nothing was done")):
        return outputs(nargout, states, 2, "successful exit")
    if nargout < 2:
        raise OctaveError(f"lsode: {report['message']}")
    return outputs(nargout, np.zeros((0, 0)), -1, report["message"])
