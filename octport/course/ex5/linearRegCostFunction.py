import numpy as np

from octport.course.arguments import Matrix, Vector, shapes


@shapes(X="m n", y="m", theta="n", like="theta")
def linearRegCostFunction(
    X: Matrix, y: Vector, theta: Vector, lambda_: float
) -> tuple[float, Vector]:
    """J = (|X theta - y|^2 + lambda |theta[1:]|^2) / (2 m), and its gradient.

    X is (m, n), y is (m,), and theta and the gradient are (n,).
    """
    m = len(y)
    errors = X @ theta - y
    weights = np.append(0, theta[1:])  # the bias is not penalised
    J = (errors @ errors + lambda_ * (weights @ weights)) / (2 * m)
    return J, (X.T @ errors + lambda_ * weights) / m
