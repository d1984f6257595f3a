import numpy as np

from octport.course.arguments import Matrix, shapes


@shapes(A="m n", B="k n")
def kernelMatrix(A: Matrix, B: Matrix, sigma: float) -> Matrix:
    """The Gaussian kernel of every pair of rows: K[i, j] = exp(-|A[i] - B[j]|^2 / (2 sigma^2)).

    A is (m, n), B is (k, n) and K is (m, k).
    """
    differences = A[:, None, :] - B[None, :, :]
    return np.exp(-np.sum(differences**2, axis=2) / (2 * sigma**2))
