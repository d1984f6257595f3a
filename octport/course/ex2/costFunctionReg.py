import numpy as np

from octport.course.arguments import Matrix, Vector, shapes
from octport.course.ex2.costFunction import costFunction


@shapes(theta="n", X="m n", y="m")
def costFunctionReg(theta: Vector, X: Matrix, y: Vector, lambda_: float) -> tuple[float, Vector]:
    """The logistic cost plus lambda / (2 m) * |theta[1:]|^2, and its gradient.

    theta and the gradient are (n,), X is (m, n) and y is (m,).
    """
    m = len(y)
    J, grad = costFunction(theta, X, y)
    weights = np.append(0, theta[1:])  # the bias is not penalised
    return J + lambda_ / (2 * m) * (weights @ weights), grad + lambda_ / m * weights
