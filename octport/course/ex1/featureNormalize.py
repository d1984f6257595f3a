import numpy as np

from octport.course.arguments import Matrix, Vector, shapes


@shapes(X="m n", like="X")
def featureNormalize(X: Matrix) -> tuple[Matrix, Vector, Vector]:
    """Give each column mean 0 and standard deviation 1: X_norm = (X - mu) / sigma.

    X is (m, n); mu and sigma are (n,). A constant column becomes zeros, with sigma 1.
    """
    mu = X.mean(axis=0)
    # Octave's std divides by m - 1, and NumPy's by m unless told otherwise.
    sigma = X.std(axis=0, ddof=1 if len(X) > 1 else 0)
    constant = np.all(X[0] == X, axis=0)
    mu[constant] = X[0, constant]
    sigma[constant] = 1
    return (X - mu) / sigma, mu, sigma
