"""Matrix factorisations, eigenvalues and matrix functions.

They call the LAPACK drivers that Octave calls, since NumPy's give vectors of other signs.
"""

from collections.abc import Callable

import numpy as np
lazy from scipy import linalg

from octport.builtins.effects import ALLOCATES, PURE
from octport.builtins.linear_algebra import (
    decompose,
    invert_cholesky,
    rank_tolerance,
    require_finite,
)
from octport.builtins.patterns import Pattern
from octport.builtins.registry import builtin
from octport.builtins.rules.algebra import computed, eigenvalues, singular_values
from octport.builtins.rules.base import dynamic
from octport.runtime import large_svd, output
from octport.runtime.argument_kinds import (
    EMPTY,
    FLOAT32,
    FLOAT64,
    INTEGER,
    LOGICAL,
    MATRIX,
    NON_NUMERIC,
    OTHER_EMPTY,
    TEXT,
    decline_arguments,
    reject_arguments,
)
from octport.runtime.errors import NotSupported, OctaveError
from octport.runtime.numeric import (
    as_row,
    epsilon,
    in_form,
    invalid_call,
    is_diagonal,
    keep_diagonal,
    like_precision,
    outputs,
    refuse_if,
    same_precision,
    split_options,
    to_floating,
    to_fractional,
    to_matrix,
    to_square,
)
from octport.runtime.solving import is_hermitian, lapack
from octport.runtime.values import Array, Value, from_array, narrow, to_array, to_int, to_text
from octport.types import value_type as t


@builtin(
    type_rule=singular_values,
    effects=ALLOCATES,
    numpy=[Pattern("A: 2d", "np.linalg.svdvals({A})", "column float")],
)
def svd(x: Value, economy: Value = None, *, nargout: int = 1) -> Value:
    """Singular values, or the decomposition U, S, V."""
    a = to_matrix(x, "svd")
    if nargout < 2:
        return from_array(linalg.svd(require_finite(a), compute_uv=False, lapack_driver="gesvd"))
    # A zero trims only U, while "econ" trims V too.
    is_full = economy is None or (not isinstance(economy, str) and len(a) <= a.shape[1])
    u, s, v = large_svd.quick_svd(require_finite(a)) or decompose(a, full=is_full)
    middle = np.zeros((u.shape[1], v.shape[1]), s.dtype)
    np.fill_diagonal(middle, s)
    return outputs(nargout, u, in_form(middle, "diagonal"), v)


@builtin(
    type_rule=computed(t.MATRIX),
    effects=ALLOCATES,
    numpy=[
        Pattern(
            "A: 2d",
            'scipy.linalg.null_space({A}, lapack_driver="gesvd")',
            "matrix",
            example="[1 2; 2 4]",
        )
    ],
)
def null(x: Value, tolerance: Value = None) -> Value:
    """Orthonormal basis of the null space."""
    decline_arguments("null", EMPTY, tolerance)
    a = to_matrix(x, "null")
    _, s, v = decompose(a, full=len(a) <= a.shape[1])
    basis = v[:, np.count_nonzero(s > rank_tolerance(a, s, tolerance, "null")) :]
    return from_array(np.where(np.abs(basis) < epsilon(a), 0, basis))


@builtin(
    type_rule=computed(t.MATRIX),
    effects=ALLOCATES,
)
def orth(x: Value, tolerance: Value = None) -> Value:
    """Orthonormal basis of the range."""
    decline_arguments("orth", EMPTY, tolerance)
    a = to_matrix(x, "orth")
    if not a.size:
        return np.zeros((0, 0))
    u, s, _ = decompose(a, full=True)
    # The sign is Octave 7's.
    return from_array(-u[:, : np.count_nonzero(s > rank_tolerance(a, s, tolerance, "orth"))])


_ENDS = {"lm": -1, "sm": 1}


def _eigensystem(a: Array, b: Array | None, count: int, use_qz: bool) -> list[Array]:
    """Eigenvalues, then right and left eigenvectors, as far as `count` asks."""
    if is_hermitian(a) and (
        b is None or (not use_qz and is_hermitian(b) and not lapack("potrf", b)(b)[1])
    ):
        driver = "ev" if b is None else "gv"
        found = linalg.eigh(a, b, lower=False, eigvals_only=count < 2, driver=driver)
        return [found] if count < 2 else [*found, found[1].copy()]
    if count < 2:
        return [linalg.eigvals(a, b)]
    values, left, right = linalg.eig(a, b, left=True)
    if b is not None:
        # SciPy rescales these; LAPACK and Octave make the largest component 1.
        left, right = (v / (np.abs(v.real) + np.abs(v.imag)).max(0) for v in (left, right))
    return [values, right, left]


@builtin(type_rule=eigenvalues, effects=ALLOCATES)
def eig(x: Value, *args: Value, nargout: int = 1) -> Value:
    """Eigenvalues; or right eigenvectors, eigenvalues and left eigenvectors."""
    reject_arguments("eig", (LOGICAL | INTEGER) & ~EMPTY, x, *args[:1])
    others, options = split_options(args, "vector matrix balance nobalance chol qz", "eig")
    if "nobalance" in options:
        raise NotSupported('the option "nobalance" of eig')
    if len(others) > 1:
        raise invalid_call("eig")
    a, *b = same_precision(*(to_square(matrix, "eig") for matrix in (x, *others)))
    if b and b[0].shape != a.shape:
        raise OctaveError("nonconformant matrices", "Octave:nonconformant-args")
    if not a.size:
        return outputs(nargout, *np.zeros((3, 0, 0)))
    if not all(np.isfinite(matrix).all() for matrix in (a, *b)):
        raise OctaveError("EIG: matrix contains Inf or NaN values")
    values, *vectors = _eigensystem(a, b[0] if b else None, nargout, "qz" in options)
    if "matrix" in options or (nargout > 1 and "vector" not in options):
        values = in_form(np.diag(values), "diagonal")
    return outputs(nargout, *vectors[:1], values, *vectors[1:])


@builtin(
    type_rule=dynamic,
    effects=PURE,
    numpy=[
        Pattern(
            "A: matrix",
            "octave_compat.eigs({A}, 6)",
            "column complex",
            "complex",
            example="[1 2; -3 1]",
        ),
        Pattern("A: matrix", "octave_compat.eigs({A}, 6)", "column", example="[2 1; 1 -5]"),
        Pattern(
            "A: matrix, k: int", "octave_compat.eigs({A}, {k})", "column", example="[2 1; 1 -5], 1"
        ),
    ],
)
def eigs(x: Value, count: Value = 6, which: Value = "lm", *, nargout: int = 1) -> Value:
    """The eigenvalues of largest ("lm") or smallest ("sm") magnitude of a full matrix."""
    if callable(x) or to_array(count).size != 1 or not (isinstance(which, str) and which in _ENDS):
        raise NotSupported("this form of eigs", "use eig")
    a = to_square(x, "eigs")
    if (wanted := min(to_int(count, "eigs"), len(a))) < 1 or not np.isfinite(a).all():
        raise OctaveError("eigs: A must be finite, and K must be positive")
    *vectors, diagonal = eig(a, nargout=2) if nargout > 1 else [eig(a, "matrix")]
    values = to_array(diagonal).diagonal()
    order = np.argsort(_ENDS[which] * abs(values), kind="stable")
    sizes = abs(values[order[: wanted + 1]])
    is_tied = np.isclose(sizes[1:], sizes[:-1], rtol=1e-8, atol=1e-8 * sizes[0]).any()
    # For fewer than half of them Octave iterates, leaving signs and the order of equals to chance.
    if 2 * wanted < len(a) and (vectors or is_tied or (which != "lm" and wanted > 1)):
        raise NotSupported("this use of eigs for fewer than half of the eigenvalues", "use eig")
    chosen = order[:wanted]
    if not vectors:
        return outputs(1, values[chosen])
    diagonal = in_form(np.diag(values[chosen]), "diagonal")
    return outputs(nargout, to_array(vectors[0])[:, chosen], diagonal, 0)


@builtin(
    type_rule=computed(t.MATRIX, t.MATRIX, t.MATRIX, is_compact=True, has_options=True),
    effects=ALLOCATES,
    numpy=[
        Pattern("A: 2d", "scipy.linalg.lu_factor({A})[0]", "matrix"),
        Pattern("A: 2d", "scipy.linalg.lu({A}, permute_l=True)", "matrix, matrix"),
    ],
)
def lu(x: Value, option: Value = None, *, nargout: int = 1) -> Value:
    """LU factorisation with row pivoting: L, U and P."""
    a = to_matrix(x, "lu")
    if option is not None and to_text(option, "lu").lower() != "vector":
        raise OctaveError("lu: unrecognized string argument")
    if not a.size:
        return outputs(nargout, *np.zeros((3, 0, 0)))
    factors, swaps, _ = lapack("getrf", a)(a)
    if nargout < 2:
        return from_array(factors)
    order = np.arange(len(a))
    for row, other in enumerate(swaps):
        order[[row, other]] = order[[other, row]]
    inner = min(a.shape)
    lower = np.tril(factors[:, :inner], -1) + np.eye(len(a), inner, dtype=a.dtype)
    upper = np.triu(factors[:inner])
    if nargout == 2:
        return outputs(nargout, lower[order.argsort()], upper)
    rows = order + 1.0 if option else in_form(np.eye(len(a))[order], "permutation")
    return outputs(nargout, lower, upper, rows)


@builtin(
    type_rule=computed(t.MATRIX, t.MATRIX, t.MATRIX, is_compact=True, has_options=True),
    effects=ALLOCATES,
    numpy=[
        Pattern("A: 2d", 'np.linalg.qr({A}, mode="complete")', "matrix, matrix"),
        Pattern("A: 2d, 0", "np.linalg.qr({A})", "matrix, matrix"),
    ],
)
def qr(x: Value, *args: Value, nargout: int = 1) -> Value:
    """QR factorisation; with three outputs, with column pivoting."""
    a = to_matrix(x, "qr")
    others, options = split_options(args, "vector matrix econ 0", "qr")
    if others and to_array(others[-1]).size == 1 and not to_floating(others[-1]).any():
        others, options = others[:-1], options | {"0"}
    if nargout < 2:
        # Below the diagonal Octave 7 leaves the reflectors, scaled, and later versions zeros.
        (packed, scales), _ = linalg.qr(a, mode="raw", check_finite=False)
        below = np.tril(packed, -1)
        below[:, : len(scales)] *= scales
        return from_array(np.triu(packed) + below)
    mode = "economic" if options & {"0", "econ"} else "full"
    q, r, *pivots = linalg.qr(a, mode=mode, pivoting=nargout > 2, check_finite=False)
    if others:
        q = q.conj().T @ to_matrix(others[0], "qr")
    if pivots and options & {"0", "vector"}:
        pivots = [as_row(pivots[0] + 1.0)]
    elif pivots:
        pivots = [in_form(np.eye(a.shape[1])[:, pivots[0]], "permutation")]
    return outputs(nargout, q, r, *pivots)


@builtin(
    type_rule=computed(t.MATRIX, is_compact=True, has_options=True),
    effects=ALLOCATES,
    numpy=[
        Pattern("A: 2d", "np.linalg.cholesky({A}, upper=True)", "matrix", example="[4 1; 9 3]"),
        Pattern(
            "A: 2d, 'upper'",
            "np.linalg.cholesky({A}, upper=True)",
            "matrix",
            example="[4 1; 9 3], 'upper'",
        ),
        Pattern(
            "A: 2d, 'lower'", "np.linalg.cholesky({A})", "matrix", example="[4 9; 1 3], 'lower'"
        ),
        Pattern(
            "A: 2d real",
            "octave_compat.chol({A})",
            "matrix, scalar int",
            example="[4 2 1; 2 5 3; 1 3 -9]",
        ),
    ],
)
def chol(x: Value, *args: Value, nargout: int = 1) -> Value:
    """Cholesky factor; a second output is nonzero if the matrix is not positive definite."""
    decline_arguments("chol", EMPTY & ~FLOAT64, x)
    reject_arguments("chol", ~TEXT, *args[:1])
    a = to_matrix(x, "chol")
    is_lower = "lower" in split_options(args, "lower upper", "chol")[1]
    if len(a) != a.shape[1]:
        raise OctaveError("chol: requires square matrix")
    factor, failed_at = lapack("potrf", a)(a, lower=is_lower) if a.size else (a.copy(), 0)
    if failed_at:
        if nargout < 2:
            raise OctaveError("chol: input matrix must be positive definite")
        factor = factor[: failed_at - 1, : failed_at - 1]
    return outputs(nargout, factor, float(failed_at))


@builtin(type_rule=dynamic, effects=PURE)
def chol2inv(r: Value) -> Value:
    """Inverse of a positive definite matrix, from its Cholesky factor."""
    decline_arguments("chol2inv", FLOAT32 & EMPTY, r)
    reject_arguments("chol2inv", TEXT & ~EMPTY, r)
    return from_array(invert_cholesky(np.triu(to_square(r, "chol2inv"))))


@builtin(
    type_rule=dynamic,
    effects=PURE,
    numpy=[Pattern("A: 2d", "np.linalg.inv({A})", "matrix", example="[4 1; 1 3]")],
)
def cholinv(x: Value) -> Value:
    """Inverse of a positive definite matrix."""
    decline_arguments("cholinv", FLOAT32 & EMPTY, x)
    return chol2inv(chol(x))


@builtin(
    type_rule=dynamic,
    effects=PURE,
    numpy=[Pattern("A: 2d real", "scipy.linalg.hessenberg({A})", "matrix")],
)
def hess(x: Value, *, nargout: int = 1) -> Value:
    """Hessenberg form H; or P and H."""
    decline_arguments("hess", FLOAT32 & EMPTY, x)
    reject_arguments("hess", TEXT & ~EMPTY, x)
    h, p = linalg.hessenberg(to_square(x, "hess").copy(), calc_q=True, check_finite=False)
    return from_array(h) if nargout < 2 else outputs(nargout, p, h)


@builtin(type_rule=dynamic, effects=PURE)
def schur(x: Value, option: Value = "real", *, nargout: int = 1) -> Value:
    """Schur form S; or U and S."""
    reject_arguments("schur", NON_NUMERIC | OTHER_EMPTY, x)
    word = to_text(option, "schur").lower()
    if word not in ("real", "complex", "cplx", "a", "d", "u"):
        raise OctaveError(f'schur: incorrect ordered schur argument "{option}"')
    refuse_if(not np.isfinite(to_square(x, "schur")).all(), "schur of NaN or Inf")
    s, u = linalg.schur(to_square(x, "schur"), sort={"a": "lhp", "d": "iuc"}.get(word))[:2]
    if word in ("complex", "cplx"):
        s, u = linalg.rsf2csf(s, u)
    return from_array(s) if nargout < 2 else outputs(nargout, u, s)


def _of_diagonal(a: Array, function: Callable[[Array], Array]) -> Array:
    return np.diag(function(a.diagonal()))


@builtin(
    type_rule=computed(t.MATRIX, is_compact=True),
    effects=ALLOCATES,
    numpy=[Pattern("A: 2d", "scipy.linalg.expm({A})", "matrix")],
)
def expm(x: Value) -> Value:
    """Matrix exponential."""
    reject_arguments("expm", NON_NUMERIC | OTHER_EMPTY, x)
    a = to_square(to_fractional(x, "expm"), "expm")
    if is_diagonal(a):
        return in_form(_of_diagonal(a, np.exp), "diagonal")
    return from_array(linalg.expm(a))


@builtin(
    type_rule=computed(t.MATRIX, is_complex=True, is_compact=True),
    effects=PURE,
    numpy=[Pattern("A: 2d", "scipy.linalg.logm({A})", "matrix", example="[4 1; 1 3]")],
)
def logm(x: Value) -> Value:
    """Matrix logarithm."""
    reject_arguments("logm", OTHER_EMPTY | TEXT | NON_NUMERIC & MATRIX, x)
    a = to_square(x, "logm")
    refuse_if(not (is_diagonal(a) or np.isfinite(a).all()), "logm of NaN or Inf")
    result = _of_diagonal(a, np.emath.log) if is_diagonal(a) else linalg.logm(a)
    return keep_diagonal(from_array(like_precision(result, a)), x)


@builtin(
    type_rule=computed(t.MATRIX, is_complex=True, is_compact=True),
    effects=PURE,
    numpy=[Pattern("A: 2d", "scipy.linalg.sqrtm({A})", "matrix", example="[4 1; 1 3]")],
)
def sqrtm(x: Value) -> Value:
    """Principal square root of a matrix."""
    reject_arguments("sqrtm", NON_NUMERIC | OTHER_EMPTY, x)
    a = to_square(x, "sqrtm")
    if is_diagonal(a):
        return keep_diagonal(from_array(_of_diagonal(a, np.emath.sqrt)), x)
    result = narrow(like_precision(linalg.sqrtm(a), a))
    if not np.isfinite(result).all():
        output.warn("sqrtm: matrix is singular, may not have a square root")
        result = np.full(a.shape, complex(np.nan, np.nan))
    return from_array(result)


@builtin(
    type_rule=dynamic,
    effects=PURE,
    numpy=[
        Pattern(
            "A: matrix, B: matrix, C: matrix",
            "scipy.linalg.solve_sylvester({A}, {B}, {C})",
            "matrix",
        )
    ],
)
def sylvester(a: Value, b: Value, c: Value) -> Value:
    """Solve A X + X B = C."""
    left, right = to_square(a, "sylvester"), to_square(b, "sylvester")
    target = to_matrix(c, "sylvester")
    if target.shape != (len(left), len(right)):
        raise OctaveError("nonconformant matrices", "Octave:nonconformant-args")
    return from_array(linalg.solve_sylvester(*same_precision(left, right, target)))


@builtin(type_rule=dynamic, effects=PURE)
def givens(x: Value, y: Value, *, nargout: int = 1) -> Value:
    """The plane rotation that zeroes y, or its cosine and sine."""
    reject_arguments("givens", TEXT, x, y)
    pair = np.concatenate(same_precision(to_floating(x).ravel(), to_floating(y).ravel()))
    if len(pair) != 2:
        raise OctaveError("givens: X and Y must be scalar values")
    c, s = np.array(lapack("lartg", pair)(*pair)[:2], pair.dtype)
    return outputs(nargout, c, s) if nargout > 1 else from_array(np.array([[c, s], [-s.conj(), c]]))


@builtin(type_rule=dynamic, effects=PURE)
def planerot(x: Value, *, nargout: int = 1) -> Value:
    """The plane rotation that zeroes the second of two elements, and the rotated column."""
    reject_arguments("planerot", TEXT, x)
    column = to_floating(x)
    if column.size != 2:
        raise OctaveError("planerot: X must be a 2 element vector")
    rotation = givens(*column.ravel())
    return outputs(nargout, rotation, rotation @ column.reshape(2, 1))
