"""Minimisers, on SciPy. They reach Octave's optimum, though not by the same steps."""

import math

import numpy as np
lazy from scipy.optimize import approx_fprime, minimize, minimize_scalar, nnls

from octport.builtins.effects import ALLOCATES, Effect
from octport.builtins.patterns import Pattern
from octport.builtins.registry import builtin
from octport.builtins.rules.base import dynamic
from octport.builtins.rules.callbacks import scalar_search, vector_search
from octport.builtins.solvers.options import Objective, Options, solver_outputs
from octport.runtime import calls
from octport.runtime.argument_kinds import NON_FLOAT, reject_arguments
from octport.runtime.errors import NotSupported, OctaveError
from octport.runtime.numeric import EPS, flat, is_omitted, outputs, to_real
from octport.runtime.values import Array, Struct, Value, to_float

# With more unknowns than this, a dense Hessian costs more than it saves.
_DENSE_LIMIT = 200


class _Stop(Exception):
    """Ends a search early; the argument is the exit flag."""


class _Descent:
    """An objective with its gradient, which remembers the best point and watches the limits."""

    def __init__(self, objective: Objective, options: Options) -> None:
        self.objective, self.options = objective, options
        self.iterations = 0
        self.x = objective.start
        self.cost, self.gradient = self.evaluate(self.x)
        # Where the cost is not a number, a line search is shown a plateau that it backs away from.
        self.plateau = self.cost + 10 * (1 + abs(self.cost))

    def evaluate(self, x: Array) -> tuple[float, Array]:
        objective = self.objective
        if self.options.word("GradObj") == "on":
            cost, gradient = objective.call(x, 2)
            if (slopes := objective.vector(gradient)).size != x.size:
                raise OctaveError(f"fminunc: the gradient has {slopes.size} elements, X {x.size}")
            return objective.number(cost), slopes
        cost = objective(x)
        if not math.isfinite(cost):
            return cost, np.zeros_like(x)
        typical = flat(to_real(self.options.given.get("TypicalX", 1.0), "fminunc"))
        scale = np.maximum(np.abs(x), typical)
        if self.options.word("FinDiffType") != "central":
            return cost, approx_fprime(x, objective, EPS**0.5 * scale)
        steps = EPS ** (1 / 3) * scale
        return cost, (approx_fprime(x, objective, steps) + approx_fprime(x, objective, -steps)) / 2

    def __call__(self, x: Array) -> tuple[float, Array]:
        if np.array_equal(x, self.x):
            return self.cost, self.gradient.copy()
        if self.objective.count >= self.options.number("MaxFunEvals"):
            raise _Stop(0)
        cost, gradient = self.evaluate(x)
        if not (math.isfinite(cost) and np.isfinite(gradient).all()):
            return self.plateau, np.zeros_like(x)
        if cost <= self.cost:
            self.x, self.cost, self.gradient = x.copy(), cost, gradient.copy()
        return cost, gradient

    def after_step(self, _: Array) -> None:
        self.iterations += 1
        if watcher := self.options.given.get("OutputFcn"):
            progress = Struct(
                iter=np.float64(self.iterations),
                funccount=np.float64(self.objective.count),
                fval=np.float64(self.cost),
            )
            function = calls.to_function(watcher, "fminunc")
            if calls.call(function, self.objective.shaped(self.x), progress, "iter"):
                raise _Stop(-1)
        if self.iterations >= self.options.number("MaxIter"):
            raise _Stop(0)


def _descend(descent: _Descent) -> int:
    """Minimise, and give the exit flag."""
    is_dense, options = descent.x.size <= _DENSE_LIMIT, descent.options
    settings = {"gtol": options.number("TolFun"), "maxiter": options.count("MaxIter") + 1}
    if not is_dense:
        settings |= {"ftol": EPS, "maxfun": math.inf, "maxcor": 20}
    elif "TolX" in options.given:
        settings["xrtol"] = options.number("TolX")
    try:
        while math.isfinite(before := descent.cost) and options.number("MaxIter") > 0:
            result = minimize(
                descent,
                descent.x,
                jac=True,
                method="BFGS" if is_dense else "L-BFGS-B",
                callback=descent.after_step,
                options=settings,
            )
            if result.success:
                return 1 if np.abs(descent.gradient).max() <= settings["gtol"] else 2
            # A line search failed. A fresh start is worth it only while the cost still falls.
            if before - descent.cost <= 1e-12 * abs(before):
                return 3
    except _Stop as stop:
        return stop.args[0]
    return 0 if math.isfinite(descent.cost) else -3


@builtin(type_rule=vector_search, effects=Effect.CALLS_FUNCTION | ALLOCATES)
def fminunc(function: Value, start: Value, options: Value = None, *, nargout: int = 1) -> Value:
    """Minimise a smooth function of several variables, perhaps given its gradient."""
    settings = Options(options, "fminunc", unsupported="AutoScaling")
    objective = Objective(function, start, settings)
    descent = _Descent(objective, settings)
    flag = _descend(descent)
    report = Struct(
        iterations=np.float64(descent.iterations + 1),
        successful=np.float64(descent.iterations),
        funcCount=np.float64(objective.count),
    )
    results = [objective.shaped(descent.x), descent.cost, flag, report, descent.gradient]
    return solver_outputs("fminunc", nargout, *results, _hessian(descent) if nargout > 5 else None)


def _hessian(descent: _Descent) -> Array:
    steps = EPS**0.25 * np.maximum(np.abs(descent.x), 1)
    slopes = np.atleast_2d(approx_fprime(descent.x, lambda x: descent.evaluate(x)[1], steps))
    return (slopes + slopes.T) / 2


def _regular_simplex(start: Array) -> Array:
    """Octave's first simplex. Which local minimum is found depends on it."""
    n = len(start)
    edge = max(np.abs(start).max(), 1) / math.sqrt(2)
    return np.vstack([start, start + edge * ((math.sqrt(n + 1) - 1) / n + np.eye(n))])


@builtin(type_rule=vector_search, effects=Effect.CALLS_FUNCTION | ALLOCATES)
def fminsearch(
    function: Value, start: Value, options: Value = None, *extra: Value, nargout: int = 1
) -> Value:
    """Minimise a function of several variables by the Nelder-Mead simplex method."""
    settings = Options(options, "fminsearch", unsupported="OutputFcn")
    objective = Objective(function, start, settings, *extra)
    usual = 200 * objective.start.size
    result = minimize(
        objective,
        objective.start,
        method="Nelder-Mead",
        options={
            "initial_simplex": _regular_simplex(objective.start),
            "xatol": settings.number("TolX"),
            "fatol": settings.number("TolFun"),
            "maxiter": settings.count("MaxIter", usual) + 1,
            "maxfev": settings.count("MaxFunEvals", usual),
        },
    )
    message = "Algorithm converged.\n"
    if not result.success:
        limit = "iterations" if result.status == 2 else "number of function evaluations"
        settings.notify(message := f"Exceeded maximum {limit}\n")
    report = Struct(
        iterations=np.float64(result.nit),
        funcCount=np.float64(objective.count),
        algorithm="Nelder-Mead simplex direct search",
        message=message,
    )
    return solver_outputs(
        "fminsearch", nargout, objective.shaped(result.x), result.fun, int(result.success), report
    )


@builtin(type_rule=scalar_search, effects=Effect.CALLS_FUNCTION)
def fminbnd(
    function: Value, low: Value, high: Value, options: Value = None, *, nargout: int = 1
) -> Value:
    """Minimise a function of one variable on an interval."""
    settings = Options(options, "fminbnd", unsupported="OutputFcn")
    ends = to_float(low, "fminbnd"), to_float(high, "fminbnd")
    if ends[0] > ends[1]:
        raise OctaveError(
            "fminbnd: the lower bound cannot be greater than the upper one",
            "Octave:invalid-input-arg",
        )
    objective = Objective(function, low, settings)
    limit = min(settings.count("MaxIter") + 1, settings.count("MaxFunEvals"))
    result = minimize_scalar(
        objective,
        bounds=ends,
        method="bounded",
        options={"xatol": settings.number("TolX"), "maxiter": limit},
    )
    report = Struct(
        iterations=np.float64(result.nfev - 1),
        funcCount=np.float64(result.nfev),
        algorithm="golden section search, parabolic interpolation",
    )
    return solver_outputs(
        "fminbnd", nargout, float(result.x), float(result.fun), int(result.success), report
    )


@builtin(
    type_rule=dynamic,
    effects=Effect.CONSOLE,
    numpy=[Pattern("A: matrix real, b: column real", "scipy.optimize.nnls({A}, {b})[0]", "column")],
)
def lsqnonneg(
    c: Value, d: Value, start: Value = None, options: Value = None, *, nargout: int = 1
) -> Value:
    """Least-squares solution of C x = d with no negative element."""
    reject_arguments("lsqnonneg", NON_FLOAT, c, d)
    matrix, target = to_real(c, "lsqnonneg"), flat(to_real(d, "lsqnonneg"))
    if matrix.ndim != 2 or len(matrix) != len(target):
        raise OctaveError("lsqnonneg: sizes of C and D do not match")
    if nargout > 3:
        raise NotSupported("lsqnonneg with more than three outputs")
    if not is_omitted(start) and to_real(start, "lsqnonneg").size != matrix.shape[1]:
        raise OctaveError("lsqnonneg: X0 must have one element for each column of C")
    x, _ = nnls(matrix, target, maxiter=Options(options, "lsqnonneg").count("MaxIter"))
    x = x if matrix.size else np.zeros_like(x)  # SciPy leaves it uninitialized
    residual = target - matrix @ x
    return outputs(nargout, x, residual @ residual, residual)
