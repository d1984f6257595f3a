import numpy as np

from octport.course.arguments import Matrix, Vector, shapes


@shapes(X="m n", y="m")
def normalEqn(X: Matrix, y: Vector) -> Vector:
    """Solve the normal equation X'X theta = X'y. X is (m, n), y is (m,) and theta is (n,).

    When X'X is singular, theta is the shortest of the many solutions.
    """
    gram = X.T @ X
    if np.linalg.cond(gram, 1) > 1e10:  # singular or nearly so: work on X itself, which is slower
        return np.linalg.lstsq(X, y)[0]
    theta = np.linalg.solve(gram, X.T @ y)
    # Fitting what is left over wins back the digits that forming X'X lost.
    return theta + np.linalg.solve(gram, X.T @ (y - X @ theta))
