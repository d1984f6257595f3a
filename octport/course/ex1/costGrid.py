import numpy as np

from octport.course.arguments import Matrix, Vector, shapes


@shapes(X="m n", y="m", intercepts="columns", slopes="rows")
def costGrid(X: Matrix, y: Vector, intercepts: Vector, slopes: Vector) -> Matrix:
    """The cost of every line on a grid: J[i, j] is for theta = (intercepts[j], slopes[i]).

    X is (m, 2) and y is (m,).
    """
    J = np.zeros((len(slopes), len(intercepts)))
    for i, slope in enumerate(slopes):
        errors = np.outer(intercepts, X[:, 0]) + X[:, 1] * slope - y
        J[i] = np.mean(errors**2, axis=1) / 2
    return J
