import numpy as np

from octport.course.arguments import Matrix, Vector, shapes
from octport.course.ex2.logisticLoss import logisticLoss
from octport.course.ex2.sigmoid import sigmoid


@shapes(theta="n", X="m n", y="m")
def lrCostFunction(theta: Vector, X: Matrix, y: Vector, lambda_: float) -> tuple[float, Vector]:
    """The mean logistic loss plus lambda / (2 m) * |theta[1:]|^2, and its gradient.

    theta and the gradient are (n,), X is (m, n) and y is (m,), with values 0 and 1.
    """
    z = X @ theta
    weights = np.append(0, theta[1:])  # the bias is not penalised
    J = (logisticLoss(z, y).sum() + lambda_ / 2 * (weights @ weights)) / len(y)
    return J, (X.T @ (sigmoid(z) - y) + lambda_ * weights) / len(y)
