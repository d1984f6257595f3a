import numpy as np

import octport as oc
from octport.course.arguments import Matrix, shapes


@shapes(X="m n")
def kMeansInitCentroids(X: Matrix, K: int) -> Matrix:
    """K different examples, picked at random. X is (m, n) and the result is (K, n)."""
    return X[np.ravel(oc.randperm(len(X), K)).astype(int) - 1]
