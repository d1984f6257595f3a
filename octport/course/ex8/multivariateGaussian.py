import numpy as np

from octport.course.arguments import Matrix, Vector, shapes


@shapes(X="m n", mu="n", Sigma2="rows columns")
def multivariateGaussian(X: Matrix, mu: Vector, Sigma2: Matrix) -> Vector:
    """The density exp(-(x - mu)' inv(Sigma2) (x - mu) / 2) / sqrt(det(2 pi Sigma2)) of each row.

    X is (m, n), mu is (n,) and the result is (m,). Sigma2 is (n, n), or n variances.
    """
    if 1 in Sigma2.shape:
        Sigma2 = np.diag(Sigma2.ravel())
    R = np.linalg.cholesky(Sigma2, upper=True)  # R.T @ R == Sigma2
    Z = np.linalg.solve(R.T, (X - mu).T)
    return np.exp(-np.sum(Z**2, axis=0) / 2 - np.sum(np.log(np.sqrt(2 * np.pi) * np.diag(R))))
