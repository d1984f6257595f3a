import numpy as np

from octport.course.arguments import Matrix, shapes


@shapes(X="m n")
def unmixSignals(X: Matrix) -> Matrix:
    """The cocktail party: recover independent signals from as many mixtures of them.

    Whiten X to Z, then turn Z onto the eigenvectors of the mean of |z|^2 z z'. The signals must
    differ in kurtosis. X and the result are (m, n), with a signal in each column, of variance 1.
    """
    centred = X - X.mean(axis=0)
    if np.linalg.matrix_rank(centred) < X.shape[1]:
        raise ValueError("unmixSignals: the mixtures must be linearly independent")
    Z = np.linalg.svd(centred, full_matrices=False).U * np.sqrt(len(X))
    S = Z @ np.linalg.svd((np.sum(Z**2, axis=1, keepdims=True) * Z).T @ Z).U
    # No method can know a signal's sign, so take the one with which the first mixture has it.
    return np.where(centred[:, 0] @ S < 0, -S, S)
