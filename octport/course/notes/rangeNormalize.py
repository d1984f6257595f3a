import numpy as np

from octport.course.arguments import Matrix, Vector, shapes


@shapes(X="m n", like="X")
def rangeNormalize(X: Matrix) -> tuple[Matrix, Vector, Vector]:
    """Mean normalisation by range: X_norm = (X - mu) / (max - min), for each column.

    X is (m, n); mu and the ranges are (n,). A constant column becomes zeros, with range 1.
    """
    mu, spread = X.mean(axis=0), np.ptp(X, axis=0)
    constant = spread == 0
    mu[constant] = X[0, constant]
    spread[constant] = 1
    return (X - mu) / spread, mu, spread
