import numpy as np

from octport.course.arguments import Matrix, Vector, shapes


@shapes(X="m n", idx="m")
def computeCentroids(X: Matrix, idx: Vector, K: int) -> Matrix:
    """The mean of the examples with idx == k, for k from 1 to K, or NaN if there are none.

    X is (m, n), idx is (m,) and the result is (K, n).
    """
    members = np.arange(1, K + 1)[:, None] == idx
    with np.errstate(invalid="ignore"):
        return members @ X / members.sum(axis=1, keepdims=True)
