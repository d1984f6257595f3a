"""What SciPy's solvers and interpolators need beyond the arguments of Octave's."""

import math
from collections.abc import Callable

import numpy as np
import scipy.interpolate


def find_bracket(function: Callable[[float], float], guess: float) -> tuple[float, float]:
    """An interval from `guess` in which `function` changes sign."""
    origin = guess if abs(guess) >= 1e-3 else math.copysign(0.1, guess or 1)
    value = function(guess)
    for step in (-0.01, 0.025, -0.05, 0.1, -0.25, 0.5, -1, 2.5, -5, 10, -50, 100, -500, 1000):
        if value * function(end := origin + origin * step) <= 0:
            return guess, end
    raise ValueError(f"the function does not change sign near {guess}")


def interp1(x: np.ndarray, y: np.ndarray, query: np.ndarray | float, method: str) -> np.ndarray:
    """Interpolate by one of Octave's methods. The result is NaN outside the range of `x`."""
    if method == "spline":
        return scipy.interpolate.CubicSpline(x, y, extrapolate=False)(query)
    if method in ("pchip", "cubic"):
        return scipy.interpolate.PchipInterpolator(x, y, extrapolate=False)(query)
    kind = "nearest-up" if method == "nearest" else method
    return scipy.interpolate.interp1d(x, y, kind, bounds_error=False)(query)
