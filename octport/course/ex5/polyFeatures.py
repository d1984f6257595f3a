import numpy as np

from octport.course.arguments import Matrix, Vector, shapes


@shapes(X="m")
def polyFeatures(X: Vector, p: int) -> Matrix:
    """The powers X, X^2, ... X^p as columns. X is (m,) and the result is (m, p)."""
    return X[:, None] ** np.arange(1, p + 1)
