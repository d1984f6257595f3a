import numpy as np

from octport.course.arguments import Matrix, Vector, shapes
from octport.course.ex1.computeCost import computeCost
from octport.course.ex1.gradientDescent import gradientDescent


@shapes(X="m n", y="m", theta="n", like="theta")
def descendUntilConverged(
    X: Matrix, y: Vector, theta: Vector, alpha: float, tolerance: float = 1e-3
) -> tuple[Vector, Vector]:
    """Gradient descent that stops at the first step that lowers the cost by less than tolerance.

    X is (m, n), y is (m,) and theta is (n,). Returns theta and the cost after each step.
    """
    if not tolerance > 0:
        raise ValueError("descendUntilConverged: tolerance must be positive")
    costs = [computeCost(X, y, theta)]
    for _ in range(100_000):
        theta, (J,) = gradientDescent(X, y, theta, alpha, 1)
        costs.append(J)
        if not costs[-2] - J >= tolerance:
            return theta, np.array(costs[1:])
    raise ValueError("descendUntilConverged: the cost is still falling after 100000 steps")
