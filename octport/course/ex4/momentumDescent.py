from collections.abc import Callable

import numpy as np

import octport as oc
from octport.course.arguments import Vector, shapes


@shapes(theta="n")
def momentumDescent(
    cost: Callable[[Vector], tuple[float, Vector]], theta: Vector, alpha: float, num_iters: int
) -> tuple[Vector, Vector]:
    """Descend with momentum: v := 0.9 v - alpha grad; theta := theta + v.

    cost(theta) gives (J, grad), where theta is (n,). Returns theta and the cost before each step.
    scipy.optimize.minimize needs fewer steps, but on a cost with many minima it does not end in
    the same one as Octave.
    """
    velocity = np.zeros(len(theta))
    J_history = np.zeros(num_iters)
    for step in range(num_iters):
        J_history[step], grad = oc.feval(cost, theta, nargout=2)
        velocity = 0.9 * velocity - alpha * np.ravel(grad)
        theta = theta + velocity
    return theta.copy(), J_history
