"""At a library solver: judge the port's result by the solver's criterion, then replay Octave's.

The port must also pose the same problem: equal arguments, and a function that gives Octave's
values at points where Octave evaluated its own.
"""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
lazy from scipy.interpolate import CubicSpline

from octport.check.compare import compare
from octport.check.forms import as_fields
from octport.check.results import Finding, Verdict
from octport.check.rounding import STEP_NOISE, compute_max_magnitude, compute_relative_error
from octport.check.scripts import stubs
from octport.check.scripts.internal_errors import catch_internal_errors
from octport.check.scripts.replay_log import ReplayLog, capture_stdout, replace_builtin
from octport.runtime import calls
from octport.runtime.values import Array, Struct, Value

# Octave's default for TolFun, and for the tolerances of its quadrature.
_DEFAULT_TOLERANCE = 1e-6
# A solver's tolerance bounds one step or one estimate, so two valid results lie further apart.
_MARGIN = 10


@dataclass
class SolverCall:
    """The port's call of a solver, with the log entry of Octave's."""

    name: str  # of Octave's solver
    entry: Struct
    evaluate: Callable[..., Value]  # the port's function, taking arguments in Octave's forms
    actual: tuple[Value, ...]  # the outputs, in the form of Octave's solver

    @property
    def expected(self) -> tuple[Value, ...]:
        return tuple(self.entry["outputs"].flat)

    def get_tolerance(self, option: str, default: float) -> float:
        for options in self.entry["args"].flat:
            if isinstance(options, Struct) and option in options and np.size(options[option]) == 1:
                return _MARGIN * max(float(options[option]), default)
        return _MARGIN * default

    def get_trajectory(self, outputs: tuple[Value, ...]) -> tuple[Array, Array]:
        """The times of an ODE solution, and its states as rows."""
        if self.name == "lsode":
            return np.ravel(self.entry["args"].flat[1]), np.atleast_2d(outputs[0])
        if isinstance(outputs[0], Struct):
            return np.ravel(outputs[0]["x"]), np.transpose(outputs[0]["y"])
        return np.ravel(outputs[0]), outputs[1]


def replay_solvers(log: ReplayLog) -> None:
    for name in log.logs.keys() & set(stubs.SOLVERS):
        replace_builtin(name, partial(_replay_solver, log, name))


def _replay_solver(log: ReplayLog, name: str, solve: Any, *args: Value, **kwargs: Value) -> Value:
    if len(args) < 2 or (entry := log.read_entry(name)) is None:
        return solve(*args, **kwargs)
    with log.suspend(), capture_stdout():
        result = solve(*args, **kwargs)
        outputs = result if isinstance(result, tuple) else (result,)
        evaluate = partial(calls.call, calls.to_function(args[0], name))
        call = SolverCall(name, entry, evaluate, outputs)
        evaluate_solver_call(log, call, _compare_arguments(call, args[1:]))
    sys.stdout.write(entry["printed"])
    if result is None:
        return None
    # A record such as the iteration count has other fields here, so it is replaced as a whole.
    replayed = call.expected + outputs[len(call.expected) :]
    return replayed[: len(outputs)] if isinstance(result, tuple) else replayed[0]


def _compare_arguments(call: SolverCall, args: tuple[Value, ...]) -> list[Finding]:
    def remove_unset_options(value: Value) -> Value:
        if not isinstance(value, Struct | dict):
            return value
        fields = (as_fields(value) or {}).items()
        return {name: option for name, option in fields if np.size(option) and not callable(option)}

    expected = tuple(map(remove_unset_options, call.entry["args"].flat))
    if len(args) != len(expected):
        return []  # an omitted option that matters changes the result
    names = [f"argument {position + 2} of {call.name}" for position in range(len(args))]
    return compare(tuple(map(remove_unset_options, args)), expected, names).findings


def evaluate_solver_call(
    log: ReplayLog, call: SolverCall, findings: list[Finding], max_outputs: int | None = None
) -> None:
    """Add to `log` the `findings` about the arguments, or else those about the call."""
    with catch_internal_errors(log.port_directory):
        findings = findings or _compare_function(call, max_outputs) or _compare_result(call)
    for finding in findings:
        finding.file, finding.line = call.entry["file"], int(call.entry["line"])
    log.findings += findings


def _compare_function(call: SolverCall, max_outputs: int | None) -> list[Finding]:
    samples = [[tuple(cell.flat) for cell in sample.flat] for sample in call.entry["samples"].flat]
    # Near a root or an optimum a value is mostly rounding, of the size that it had further away.
    scale = max((compute_max_magnitude(args + outputs) for args, outputs in samples), default=0)
    tolerance = _MARGIN * _DEFAULT_TOLERANCE if call.entry["is_nested"] else 0
    for args, outputs in samples:
        expected = outputs[:max_outputs]
        result = call.evaluate(*args, nargout=len(expected))
        actual = result if len(expected) > 1 else (result,)
        if compute_relative_error(actual, expected, STEP_NOISE * scale) > tolerance:
            names = [
                f"output {position + 1} of the function given to {call.name}"
                for position in range(len(expected))
            ]
            if findings := compare(actual, expected, names).findings:
                return findings
    return []


def _compare_result(call: SolverCall) -> list[Finding]:
    name, actual, expected = call.name, call.actual, call.expected
    count = 2 if name.startswith("ode") and len(actual) > 1 else 1
    if (
        actual[0] is None
        or not expected
        or compare(actual[:count], expected[:count]).verdict.passes
    ):
        return []
    if name in stubs.ODE_SOLVERS:
        passes, evidence = _compare_trajectories(call)
    elif np.size(actual[0]) != np.size(expected[0]):
        return compare(actual[0], expected[0], name).findings
    elif name in stubs.MINIMIZERS:
        passes, evidence = _compare_minima(call)
    elif name in stubs.ROOT_FINDERS:
        passes, evidence = _compare_roots(call)
    else:
        passes, evidence = _compare_integrals(call)
    if passes:
        message = f"the solver stopped elsewhere: {evidence}; the port went on with Octave's result"
        return [Finding(name, message, Verdict.SENSITIVE)]
    return [Finding(name, f"the result is worse than the solver's tolerance allows: {evidence}")]


def _evaluate_at_results(call: SolverCall) -> list[Array]:
    """The port's function at the port's result and at Octave's."""
    expected = call.expected[0]
    actual = np.reshape(call.actual[0], np.shape(expected), order="F")[()]
    return [np.ravel(call.evaluate(point, nargout=1)) for point in (actual, expected)]


def _compute_distance(call: SolverCall) -> float:
    return float(np.max(np.abs(np.ravel(call.actual[0], "F") - np.ravel(call.expected[0], "F"))))


def _compare_minima(call: SolverCall) -> tuple[bool, str]:
    actual, expected = (float(values[0].real) for values in _evaluate_at_results(call))
    default = _DEFAULT_TOLERANCE if call.name == "fminunc" else 1e-4
    tolerance = call.get_tolerance("TolFun", default) * max(1, abs(expected))
    evidence = (
        f"{_compute_distance(call):.2g} away, where the objective is {actual:.10g} against "
        f"Octave's {expected:.10g}"
    )
    return actual <= expected + tolerance, evidence


def _compare_roots(call: SolverCall) -> tuple[bool, str]:
    actual, expected = (float(np.linalg.norm(values)) for values in _evaluate_at_results(call))
    distance, scale = _compute_distance(call), max(1, compute_max_magnitude(call.expected[0]))
    is_near = distance <= call.get_tolerance("TolX", _DEFAULT_TOLERANCE) * scale
    is_root = actual <= expected + call.get_tolerance("TolFun", _DEFAULT_TOLERANCE)
    evidence = (
        f"{distance:.2g} away, where the residual is {actual:.2g} against Octave's {expected:.2g}"
    )
    # Another root would satisfy the solver, but is not Octave's result.
    return is_near or (is_root and distance <= 1e-2 * scale), evidence


def _compare_integrals(call: SolverCall) -> tuple[bool, str]:
    distance, scale = _compute_distance(call), max(1, compute_max_magnitude(call.expected[0]))
    passes = distance <= _MARGIN * _DEFAULT_TOLERANCE * scale
    return passes, f"the integrals are {distance:.2g} apart"


def _compare_trajectories(call: SolverCall) -> tuple[bool, str]:
    (actual_times, actual), (times, expected) = map(
        call.get_trajectory, (call.actual, call.expected)
    )
    has_same_shape = np.shape(actual)[1:] == np.shape(expected)[1:]
    if not has_same_shape or len(actual) != len(actual_times) or min(len(times), len(actual)) < 2:
        return False, f"the solution has the shape {np.shape(actual)}, not {np.shape(expected)}"
    actual_progress, progress = (
        (t - times[0]) / (times[-1] - times[0]) for t in (actual_times, times)
    )
    errors = np.abs(CubicSpline(actual_progress, actual)(progress) - expected).max(axis=1)
    errors /= compute_max_magnitude(expected) or 1
    # The solver bounds the error of each step, and the equation may then amplify it without bound.
    early_error = errors[progress <= max(0.1, progress[1])].max()
    tolerance = call.get_tolerance("RelTol", 1e-6 if call.name == "lsode" else 1e-3)
    evidence = (
        f"the solutions are {early_error:.2g} apart over the first tenth, and {errors.max():.2g} "
        "in all"
    )
    return early_error <= tolerance, evidence
