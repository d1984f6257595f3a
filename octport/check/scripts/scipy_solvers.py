"""Treating a hand-written port's calls of SciPy like Octave's calls of a similar solver."""

import inspect
import sys
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy import integrate, optimize

from octport.check.compare import compare
from octport.check.forms import as_numbers
from octport.check.scripts import stubs
from octport.check.scripts.replay_log import ReplayLog, capture_stdout
from octport.check.scripts.solvers import SolverCall, evaluate_solver_call
from octport.check.scripts.values import substitute_values
from octport.runtime.values import Struct, Value

_SCALAR_MINIMIZERS = ["minimize_scalar", "fminbound"]
_VECTOR_MINIMIZERS = "minimize fmin fmin_bfgs fmin_cg fmin_tnc fmin_l_bfgs_b fmin_powell".split()
_SCALAR_ROOT_FINDERS = "brentq brenth bisect newton ridder root_scalar".split()
_VECTOR_ROOT_FINDERS = ["fsolve", "root", "least_squares"]
Arguments = inspect.BoundArguments
Replay = Callable[[ReplayLog, str, Struct, Any, Arguments], Any]


def replay_scipy_solvers(log: ReplayLog) -> None:
    families: list[tuple[Any, list[str], tuple[str, ...], Replay]] = [
        (optimize, _SCALAR_MINIMIZERS + _VECTOR_MINIMIZERS, stubs.MINIMIZERS, _replay_point),
        (optimize, _SCALAR_ROOT_FINDERS + _VECTOR_ROOT_FINDERS, stubs.ROOT_FINDERS, _replay_point),
        (integrate, ["quad"], stubs.QUADRATURES, _replay_point),
        (integrate, ["solve_ivp", "odeint"], stubs.ODE_SOLVERS, _replay_trajectory),
    ]
    for module, names, family, replay in families:
        for name in names:
            setattr(module, name, partial(_call_solver, log, family, replay, getattr(module, name)))


def _call_solver(
    log: ReplayLog,
    family: tuple[str, ...],
    replay: Replay,
    solve: Any,
    /,
    *args: Any,
    **kwargs: Any,
) -> Any:
    if (name := log.find_next_name(family)) is None:
        return solve(*args, **kwargs)
    arguments = inspect.signature(solve).bind(*args, **kwargs)
    entry: Any = log.read_entry(name)
    with log.suspend(), capture_stdout():
        result = replay(log, name, entry, solve, arguments)
    # How often the function is called, and so what it prints, is the solver's choice.
    sys.stdout.write(entry["printed"])
    return result


def _bind_function(arguments: Arguments) -> Callable[..., Any]:
    """The solver's function, with the solver's `args` appended to its arguments."""
    function, extra = arguments.args[0], arguments.arguments.get("args")
    extra = () if extra is None else extra if isinstance(extra, tuple) else (extra,)
    return lambda *args: function(*args, *extra)


def _replay_point(
    log: ReplayLog, name: str, entry: Struct, solve: Any, arguments: Arguments
) -> Any:
    function = _bind_function(arguments)
    takes_vector = solve.__name__ in _VECTOR_MINIMIZERS + _VECTOR_ROOT_FINDERS

    def evaluate(point: Value, *other_args: Value, nargout: int = 1) -> Value:
        vector = np.ravel(point, "F")
        if name in stubs.QUADRATURES:
            return np.array([function(x) for x in vector])
        value = function(vector if takes_vector else vector[0])
        return value[0] if isinstance(value, tuple) and name in stubs.MINIMIZERS else value

    result = solve(*arguments.args, **arguments.kwargs)
    attribute = next((field for field in ("x", "root") if hasattr(result, field)), None)
    point = (
        getattr(result, attribute) if attribute else result[0] if type(result) is tuple else result
    )
    call = SolverCall(name, entry, evaluate, (point,))
    if as_numbers(point) is None or np.size(point) != np.size(call.expected[0]):
        return result
    evaluate_solver_call(log, call, [], max_outputs=1)
    point = substitute_values(point, call.expected[0])
    if not attribute:
        return (point, *result[1:]) if type(result) is tuple else point
    setattr(result, attribute, point)
    if hasattr(result, "fun"):
        result.fun = substitute_values(result.fun, evaluate(point))
    for record in call.expected[1:]:
        if isinstance(record, Struct) and "iterations" in record and "funcCount" in record:
            result.nit, result.nfev = int(record["iterations"]), int(record["funcCount"])
    return result


def _replay_trajectory(
    log: ReplayLog, name: str, entry: Struct, solve: Any, arguments: Arguments
) -> Any:
    function, options = _bind_function(arguments), arguments.arguments
    is_odeint = solve.__name__ == "odeint"

    def evaluate(first: Value, second: Value, *other_args: Value, nargout: int = 1) -> Value:
        time, state = (second, first) if name == "lsode" else (first, second)
        if is_odeint and not options.get("tfirst"):
            return np.ravel(function(np.ravel(state), time))
        return np.ravel(function(time, np.ravel(state)))

    result = solve(*arguments.args, **arguments.kwargs)
    call = SolverCall(name, entry, evaluate, ())
    if not call.expected or options.get("events") or options.get("full_output"):
        return result
    times, states = call.get_trajectory(call.expected)
    requested_times = options["t"] if is_odeint else options.get("t_eval")
    span = np.ravel(options["t" if is_odeint else "t_span"])[[0, -1]].astype(float)
    findings = compare(span, times[[0, -1]], f"the time span of {name}").findings
    if not findings:  # solve again, for the states at Octave's times
        options["t" if is_odeint else "t_eval"] = times.clip(span.min(), span.max())
        solution = solve(*arguments.args, **arguments.kwargs)
        actual = solution if is_odeint else np.transpose(solution.y)
        call.actual = (actual,) if name == "lsode" else (times[:, None], actual)
    evaluate_solver_call(log, call, findings)
    if findings or not (requested_times is None or compare(requested_times, times).verdict.passes):
        return result
    if is_odeint:
        return states.copy()
    result.t, result.y = times.copy(), states.T.copy()
    return result
