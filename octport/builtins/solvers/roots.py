"""Roots of one equation or of a system, on SciPy."""

import math

import numpy as np
lazy from scipy import optimize
lazy from scipy.optimize import brentq

from octport.builtins.effects import ALLOCATES, Effect
from octport.builtins.registry import builtin
from octport.builtins.rules.callbacks import scalar_search, vector_search
from octport.builtins.solvers.options import Objective, Options, solver_outputs
from octport.runtime.errors import OctaveError
from octport.runtime.numeric import EPS, as_row, flat, to_real
from octport.runtime.values import Array, Struct, Value

# Where Octave looks for a change of sign, relative to the guess. It decides which root is found.
_PROBES = (-0.01, 0.025, -0.05, 0.1, -0.25, 0.5, -1, 2.5, -5, 10, -50, 100, -500, 1000)


def _bracket(f: Objective, start: Array) -> tuple[float, float, float, float]:
    """Two points between which `f` changes sign, and its values there."""
    a = start[0]
    origin = a if abs(a) >= 1e-3 else math.copysign(0.1, a or 1)
    at_a = f(a)
    for b in start[1:2] if len(start) > 1 else [origin + origin * probe for probe in _PROBES]:
        # A probe may leave the real domain of a root or a logarithm.
        result = f.call(b)
        if not np.iscomplexobj(result) and np.sign(at_a) * np.sign(at_b := f.number(result)) <= 0:
            return a, b, at_a, at_b
    raise OctaveError("fzero: not a valid initial bracketing", "Octave:fzero:bracket")


@builtin(type_rule=scalar_search, effects=Effect.CALLS_FUNCTION)
def fzero(function: Value, start: Value, options: Value = None, *, nargout: int = 1) -> Value:
    """A zero of a function of one variable, in an interval or near a guess."""
    settings = Options(options, "fzero", unsupported="OutputFcn")
    f = Objective(function, 0.0, settings)
    a, b, at_a, at_b = _bracket(f, flat(to_real(start, "fzero")).astype(float))
    limit = min(settings.count("MaxIter", 10**4), settings.count("MaxFunEvals"), 10**4)
    tolerance = max(settings.number("TolX"), 1e-300)
    x, result = brentq(f, a, b, xtol=tolerance, maxiter=limit, full_output=True, disp=False)
    value, flag = f(x), int(result.converged)
    width = max(tolerance, 4 * EPS * abs(x))
    if flag and abs(value) / width > 1e6 * max(1, abs((at_b - at_a) / (b - a))):
        flag = -5
        settings.notify("Algorithm seemingly converged to a singular point.\n")
    report = Struct(
        iterations=np.float64(result.iterations),
        funcCount=np.float64(f.count),
        algorithm="bisection, interpolation",
    )
    if nargout > 3:
        ends = [x - width, x + width] if value else [x, x]
        report["bracketx"], report["brackety"] = as_row(ends), as_row([f(end) for end in ends])
    return solver_outputs("fzero", nargout, x, value, flag, report)


@builtin(type_rule=vector_search, effects=Effect.CALLS_FUNCTION | ALLOCATES)
def fsolve(function: Value, start: Value, options: Value = None, *, nargout: int = 1) -> Value:
    """Solve a system of nonlinear equations, in the least-squares sense if it has no solution."""
    settings = Options(options, "fsolve", unsupported="OutputFcn AutoScaling ComplexEqn")
    f = Objective(function, start, settings)

    def residuals(x: Array) -> Array:
        return f.vector(f.call(x))

    def given_jacobian(x: Array) -> Array:
        return to_real(f.call(x, 2)[1], "fsolve")

    differences = "3-point" if settings.word("FinDiffType") == "central" else "2-point"
    # SciPy's tests are on the squared residual, and on its gradient.
    result = optimize.least_squares(
        residuals,
        f.start,
        given_jacobian if settings.word("Jacobian") == "on" else differences,
        method="dogbox",
        ftol=max(settings.number("TolFun") ** 2, EPS),
        xtol=max(settings.number("TolX") ** 2, EPS),
        gtol=EPS,
        max_nfev=max(min(settings.count("MaxIter"), settings.count("MaxFunEvals")), 1),
    )
    allowed = settings.number("TolFun") * result.x.size * max(np.linalg.norm(result.x), 1)
    flag = 1 if np.linalg.norm(result.fun) <= allowed else -2 if result.status else 0
    report = Struct(
        iterations=np.float64(result.nfev),
        successful=np.float64(result.njev - 1),
        funcCount=np.float64(f.count),
    )
    value = f.call(result.x) if nargout > 1 else None
    return solver_outputs("fsolve", nargout, f.shaped(result.x), value, flag, report, result.jac)
