"""The factorisation that Octave would choose for a matrix, and `A \\ B` by way of it."""

import math
from functools import cache
from typing import Any

import numpy as np
lazy from scipy.linalg import get_lapack_funcs

from octport.runtime import output
from octport.runtime.values import Array


def solve(a: Array, b: Array) -> Array:
    """X such that `a @ X` is `b`, or the least-squares X of least norm."""
    dtype = a.dtype if a.dtype is b.dtype else np.result_type(a, b)
    if a.size == 0 or b.size == 0:
        return np.zeros((a.shape[1], b.shape[1]), dtype)
    a, b = a.astype(dtype, copy=False), b.astype(dtype, copy=False)
    if len(a) == a.shape[1]:
        x, rcond = _solve_square(a, b)
        if rcond == 0:
            output.warn("matrix singular to machine precision", "Octave:singular-matrix")
        elif not rcond > _least_rcond(dtype):
            output.warn(
                f"matrix singular to machine precision, rcond = {rcond:g}",
                "Octave:nearly-singular-matrix",
            )
        if x is not None:
            return x
    if not np.isfinite(a).all():
        # The first column that is not finite decides: Inf gives zeros, and NaN gives NaN.
        first = a[:, np.isfinite(a).all(0).argmin()]
        return np.full((a.shape[1], b.shape[1]), np.nan if np.isnan(first).any() else 0, dtype)
    return np.linalg.lstsq(a, b, rcond=_least_rcond(dtype))[0]


@cache
def _least_rcond(dtype: np.dtype[Any]) -> float:
    return np.finfo(dtype).eps / 2


def _solve_square(a: Array, b: Array) -> tuple[Array | None, float]:
    kind, factors, pivots, rcond = factorise(a, "L")
    if kind == "cholesky":
        return lapack("potrs", a)(factors, b, lower=True)[0], rcond
    if kind != "lu":
        return lapack("trtrs", a)(a, b, lower=kind == "L")[0], rcond
    if not rcond > 0 and (np.isnan(a).any() or not factors.diagonal().all()):
        return None, 0
    return lapack("getrs", a)(factors, pivots, b)[0], rcond


def factorise(a: Array, uplo: str = "U") -> tuple[str, Array, Any, Any]:
    """The kind, factors, pivots and reciprocal condition of the cheapest factorisation of `a`."""
    top_right, bottom_left = a.item(0, -1), a.item(-1, 0)
    if not (top_right and bottom_left and len(a) > 1) and a.diagonal().all():
        for kind, rest in (("U", np.tril(a, -1)), ("L", np.triu(a, 1))):
            if not rest.any():
                return kind, a, None, lapack("trcon", a)(a, uplo=kind)[0]
    size = lapack("lange", a)("I", a.T)
    if top_right == bottom_left.conjugate() and is_hermitian(a):
        factors, failed = lapack("potrf", a)(a, lower=uplo == "L")
        if not failed:
            return "cholesky", factors, None, lapack("pocon", a)(factors, size, uplo=uplo)[0]
    factors, pivots, singular = lapack("getrf", a)(a)
    if singular or not math.isfinite(size):
        return "lu", factors, pivots, np.nan if math.isinf(size) else 0.0
    return "lu", factors, pivots, lapack("gecon", a)(factors, size)[0]


def is_hermitian(a: Array) -> bool:
    return np.array_equal(a, a.conj().T)


def lapack(name: str, array: Array) -> Any:
    """The LAPACK routine `name` for the type of `array`. Octave's rounding comes with it."""
    return _routine(name, array.dtype)


@cache
def _routine(name: str, dtype: np.dtype[Any]) -> Any:
    return get_lapack_funcs(name, dtype=dtype)
