import numpy as np

from octport.course.arguments import Matrix, shapes


@shapes(X="m n")
def pca(X: Matrix) -> tuple[Matrix, Matrix]:
    """The principal components: U S U' = X' X / m, where X is (m, n) with centred columns.

    The columns of U (n, n) are the directions; S has their variances on its diagonal, largest
    first.
    """
    U, variances, _ = np.linalg.svd(X.T @ X / len(X))
    # Either sign is right and libraries differ, so make each direction's first entry negative.
    return np.where(U[0] > 0, -U, U), np.diag(variances)
