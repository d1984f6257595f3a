from collections.abc import Callable
from typing import Any

import numpy as np

from octport.course.arguments import Array, shapes


@shapes(theta="...")
def computeNumericalGradient(J: Callable[[Array], Any], theta: Array) -> Array:
    """Estimate the gradient of J: entry i is (J(theta + h e_i) - J(theta - h e_i)) / (2 h).

    J returns a cost, or a cost and a gradient. The result has the shape of theta.
    """

    def cost(point: Array) -> float:
        result = J(point)
        return np.asarray(result[0] if isinstance(result, tuple) else result).item()

    h = 1e-4
    numgrad = np.zeros(theta.shape)
    for i in np.ndindex(theta.shape):
        nudge = np.zeros(theta.shape)
        nudge[i] = h
        numgrad[i] = (cost(theta + nudge) - cost(theta - nudge)) / (2 * h)
    return numgrad
