import numpy as np

from octport.course.arguments import Matrix, Vector, shapes


@shapes(X="m n", y="m")
def trainLinearReg(X: Matrix, y: Vector, lambda_: float) -> Vector:
    """The theta that minimises linearRegCostFunction. X is (m, n), y is (m,) and theta is (n,).

    The penalty is the squared error of n - 1 made-up examples, so least squares finds it exactly.
    """
    if lambda_ < 0:
        raise ValueError("trainLinearReg: lambda must not be negative")
    penalty = np.sqrt(lambda_) * np.eye(X.shape[1])[1:]
    return np.linalg.lstsq(np.vstack([X, penalty]), np.append(y, np.zeros(len(penalty))))[0]
