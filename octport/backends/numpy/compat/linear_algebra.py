"""Matrix functions."""

from types import SimpleNamespace

import numpy as np
import scipy.linalg


def inv(A: np.ndarray) -> np.ndarray:
    """The inverse, or Inf everywhere if `A` is singular."""
    try:
        return np.linalg.inv(A)
    except np.linalg.LinAlgError:
        return np.full(A.shape, np.inf)


def rcond(A: np.ndarray) -> float:
    """LAPACK's estimate of the reciprocal condition number in the 1-norm."""
    factors, _, _ = scipy.linalg.lapack.dgetrf(A)
    return float(scipy.linalg.lapack.dgecon(factors, np.linalg.norm(A, 1))[0])


def eigenvalues(A: np.ndarray) -> np.ndarray:
    """In ascending order if `A` is Hermitian, and real if none has an imaginary part."""
    if scipy.linalg.ishermitian(A):
        return np.linalg.eigvalsh(A)
    values = scipy.linalg.eigvals(A)
    return values if values.imag.any() else values.real


def eig(A: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The eigenvectors as columns, and the eigenvalues as a diagonal matrix."""
    if scipy.linalg.ishermitian(A):
        values, vectors = scipy.linalg.eigh(A, lower=False, driver="ev")
    else:
        values, vectors = scipy.linalg.eig(A)
    return vectors, np.diag(values if values.imag.any() else values.real)


def rref(A: np.ndarray) -> np.ndarray:
    """The reduced row echelon form, by Gauss-Jordan elimination with partial pivoting."""
    R, row = A.astype(float), 0
    tolerance = np.finfo(float).eps * max(R.shape) * np.linalg.norm(R, np.inf)
    for column in range(R.shape[1]):
        magnitudes = np.abs(R[row:, column])
        if magnitudes.max(initial=0) <= tolerance:
            R[row:, column] = 0
            continue
        pivot = row + magnitudes.argmax()
        R[[row, pivot]] = R[[pivot, row]]
        pivot_row = R[row] / R[row, column]
        R -= np.outer(R[:, column], pivot_row)
        R[row] = pivot_row
        row += 1
    return R


def magic(n: int) -> np.ndarray:
    """A magic square of order `n`, which is at least 3."""
    i, j = np.indices((n, n))
    if n % 2:
        return n * ((i + j + (n + 1) // 2) % n) + (i + 2 * j + 1) % n + 1.0
    if n % 4 == 0:
        is_reflected = (i + 1) % 4 // 2 == (j + 1) % 4 // 2
        return np.where(is_reflected, n * n - (n * i + j), n * i + j + 1.0)
    half, width = n // 2, n // 4
    square = (
        np.tile(magic(half), (2, 2)) + half**2 * np.array([[0, 2], [3, 1]])[i // half, j // half]
    )
    left = j - (i % half == width)
    is_swapped = ((left >= 0) & (left < width)) | (j > n - width)
    return np.where(is_swapped, np.roll(square, half, axis=0), square)


def find_pivots(A: np.ndarray) -> np.ndarray:
    """The column of each pivot of `rref(A)`, counted from 1."""
    return np.array([np.flatnonzero(row)[0] + 1 for row in rref(A) if row.any()], dtype=int)


def chol(A: np.ndarray) -> tuple[np.ndarray, int]:
    """The Cholesky factor of the largest leading block that has one, and 0 if that is `A`."""
    R, failed_order = scipy.linalg.lapack.dpotrf(A)
    size = failed_order - 1 if failed_order else len(A)
    return R[:size, :size], failed_order


def polyfit(x: np.ndarray, y: np.ndarray, degree: int) -> tuple[np.ndarray, SimpleNamespace]:
    """The coefficients, and the statistics of the fit."""
    X = np.vander(x, degree + 1).astype(float)
    Q, R = np.linalg.qr(X)
    coefficients = scipy.linalg.solve_triangular(R, Q.T @ y)
    fitted = X @ coefficients
    return coefficients, SimpleNamespace(
        yf=fitted,
        X=X,
        R=R,
        C=np.linalg.inv(R.T @ R),
        df=len(x) - degree - 1,
        normr=np.linalg.norm(y - fitted),
    )


def eigs(A: np.ndarray, count: int) -> np.ndarray:
    """The `count` eigenvalues of largest magnitude."""
    return np.array(sorted(eigenvalues(A), key=abs, reverse=True)[:count])
