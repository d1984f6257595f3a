import numpy as np

from octport.course.arguments import Matrix, Vector, shapes
from octport.course.ex1.computeCost import computeCost


@shapes(X="m n", y="m", theta="n", like="theta")
def stochasticDescent(
    X: Matrix, y: Vector, theta: Vector, alpha: float, passes: int
) -> tuple[Vector, Matrix]:
    """Update on one example at a time, in order: theta := theta - alpha (x' theta - y) x.

    X is (m, n), y is (m,) and theta is (n,). Returns theta, and the start and each update as rows.
    """
    start = computeCost(X, y, theta)
    theta_path = [theta]
    for _ in range(passes):
        for x, target in zip(X, y, strict=True):
            theta = theta - alpha * (x @ theta - target) * x
            theta_path.append(theta)

    # The cost jitters by design, so only a rise far past the start shows divergence.
    if np.isfinite(start) and not computeCost(X, y, theta) <= 100 * (start + np.mean(y**2)):
        raise ValueError(
            f"stochasticDescent: the cost has grown, so alpha = {alpha:g} is too large"
        )
    return theta.copy(), np.array(theta_path)
