"""Inverses, determinants, rank and elimination."""

import math
from typing import Any

import numpy as np
lazy from scipy import linalg

from octport.builtins.effects import ALLOCATES, PURE, Effect
from octport.builtins.patterns import Pattern
from octport.builtins.registry import builtin
from octport.builtins.rules.algebra import (
    computed,
    inverted,
    matrix_norm,
)
from octport.builtins.rules.base import returns
from octport.runtime import builtin_index, output
from octport.runtime.argument_kinds import (
    EMPTY,
    FLOAT32,
    NON_FLOAT,
    NON_NUMERIC,
    OTHER_EMPTY,
    TEXT,
    VECTOR,
    decline_arguments,
    reject_arguments,
)
from octport.runtime.errors import OctaveError
from octport.runtime.numeric import (
    add_all,
    as_row,
    epsilon,
    in_form,
    is_diagonal,
    is_omitted,
    is_stored_diagonal,
    outputs,
    to_matrix,
    to_square,
)
from octport.runtime.solving import factorise, lapack
from octport.runtime.values import (
    Array,
    Value,
    form_of,
    from_array,
    to_array,
    to_float,
)
from octport.types import value_type as t

# Scripts print the rounding noise of a small pinv(A) * A. Beyond this, NumPy's SVD is faster.
_INVERSE_EFFECTS = ALLOCATES | Effect.FORWARDS_ARGUMENTS | Effect.PRESERVES_ARRAY
_PRINTABLE_SIZE = 25


def invert_cholesky(factor: Array) -> Array:
    upper = lapack("potri", factor)(factor)[0]
    return upper + np.triu(upper, 1).conj().T


def _inverse(a: Array) -> tuple[Array, Any]:
    kind, factors, pivots, condition = factorise(a)
    if condition == 0:
        return np.full(a.shape, np.inf, a.real.dtype), 0.0
    if kind == "lu":
        return lapack("getri", a)(factors, pivots)[0], condition
    if kind == "cholesky":
        return invert_cholesky(factors), condition
    return lapack("trtri", a)(a, lower=kind == "L")[0], condition


@builtin(
    "inverse",
    type_rule=inverted,
    effects=_INVERSE_EFFECTS,
    numpy=[
        Pattern("A: scalar", "1 / {A}", "scalar"),
        Pattern("A: 2d", "octave_compat.inv({A})", "matrix", "infinite", example="[1 2; 2 4]"),
        Pattern("A: 2d", "np.linalg.inv({A})", "matrix"),
    ],
)
def inv(x: Value, *, nargout: int = 1) -> Value:
    """Inverse of a square matrix, and its reciprocal condition number."""
    decline_arguments("inv", FLOAT32 & EMPTY, x)
    reject_arguments("inv", TEXT & ~EMPTY, x)
    result = _inv(x, nargout)
    return (_held_like(result[0], x), result[1]) if nargout > 1 else _held_like(result, x)


def _held_like(result: Value, x: Value) -> Value:
    """An array if `x` is one, even when 1x1, so that a port can go on with `@`."""
    return to_array(result) if isinstance(x, np.ndarray) else result


def _inv(x: Value, nargout: int) -> Value:
    a = to_square(x, "inverse")
    real = a.real.dtype.type
    if a.size <= 1:
        return outputs(
            nargout, 1 / (a if a.all() else a.real), real(np.isfinite(a).all() and a.all())
        )
    result: Value
    if is_stored_diagonal(x):
        sizes = np.abs(a.diagonal())
        if not sizes.any():
            raise OctaveError("inverse of the null matrix not defined")
        condition = sizes.min() / sizes.max()
        entries = 1 / a.diagonal() if sizes.all() else np.full_like(sizes, np.inf)
        result = in_form(np.diag(entries), "diagonal")
    else:
        result, condition = _inverse(a)
        if form_of(x) == "permutation":
            result = in_form(result + 0.0, "permutation")
    if nargout < 2 and condition == 0:
        output.warn("matrix singular to machine precision", "Octave:singular-matrix")
    elif nargout < 2 and not real(condition) + 1 > 1:
        message = f"matrix singular to machine precision, rcond = {condition:g}"
        output.warn(message, "Octave:nearly-singular-matrix")
    return outputs(nargout, result, real(condition))


@builtin(
    type_rule=matrix_norm,
    effects=ALLOCATES,
    numpy=[Pattern("A: 2d real", "octave_compat.rcond({A})", "scalar")],
)
def rcond(x: Value) -> Value:
    """Estimate of the reciprocal condition number in the 1-norm."""
    reject_arguments("rcond", OTHER_EMPTY | TEXT, x)
    a = to_square(x, "rcond")
    return a.real.dtype.type(factorise(a)[3] if a.size else np.inf)


@builtin(
    type_rule=computed(t.NUMBER, t.NUMBER),
    effects=ALLOCATES,
    numpy=[Pattern("A: 2d", "np.linalg.det({A})", "scalar")],
)
def det(x: Value, *, nargout: int = 1) -> Value:
    """Determinant, and the reciprocal condition number."""
    reject_arguments("det", TEXT & ~EMPTY, x)
    a = to_square(x, "det")
    if not a.size:
        return outputs(nargout, 1.0, 1.0)
    if nargout < 2 and is_diagonal(a):
        return from_array(a.diagonal().prod())
    kind, factors, pivots, condition = factorise(a, "L")
    terms = factors.diagonal()
    if kind == "lu":
        if not terms.all():
            return outputs(nargout, a.real.dtype.type(0), a.real.dtype.type(0))
        terms = np.where(pivots == np.arange(len(a)), terms, -terms)
    product = _product(terms)
    return outputs(
        nargout, product * product if kind == "cholesky" else product, a.real.dtype.type(condition)
    )


def _product(terms: Array) -> Any:
    """A product that overflows only if its result does."""
    if 1e-30 < abs(plain := math.prod(terms.tolist())) < 1e30:
        return terms.dtype.type(plain)
    exponents = np.frexp(np.abs(terms))[1].clip(-1000, 1000)
    product, scale = 1.0, int(exponents.sum())
    for mantissa in (terms * 2.0**-exponents).tolist():
        shift = math.frexp(abs(product := product * mantissa))[1]
        product, scale = product / 2.0**shift, scale + shift
    real, imaginary = np.ldexp([product.real, product.imag], scale)
    return terms.dtype.type(complex(real, imaginary) if terms.dtype.kind == "c" else real)


def require_finite(a: Array) -> Array:
    if not np.isfinite(a).all():
        raise OctaveError("svd: cannot take SVD of matrix containing Inf or NaN values")
    return a


def decompose(a: Array, *, full: bool) -> tuple[Array, Array, Array]:
    """U, the singular values, and V, with Octave's signs and rounding."""
    u, s, vh = linalg.svd(require_finite(a), full, check_finite=False, lapack_driver="gesvd")
    return u, s, vh.conj().T


def singular_values(a: Array) -> Array:
    return np.linalg.svd(require_finite(a), compute_uv=False)


def rank_tolerance(a: Array, singular: Array, tolerance: Value, who: str) -> float:
    """The size below which a singular value of `a` counts as zero."""
    if is_omitted(tolerance):
        return max(a.shape) * singular.max(initial=0) * epsilon(a)
    return to_float(tolerance, who)


@builtin(
    type_rule=inverted,
    effects=_INVERSE_EFFECTS,
    numpy=[
        Pattern("A: column", "np.linalg.pinv({A}[:, None])[0]", "row"),
        Pattern("A: row", "np.linalg.pinv({A}[:, None])[0]", "column"),
        Pattern("A: scalar", "np.linalg.pinv([[{A}]]).item()", "scalar"),
        Pattern("A: 2d", "scipy.linalg.pinv({A})", "matrix"),  # NumPy has another cutoff
        Pattern(
            "A: 2d, tolerance: scalar real",
            "scipy.linalg.pinv({A}, atol={tolerance}, rtol=0)",
            "matrix",
        ),
    ],
)
def pinv(x: Value, tolerance: Value = None) -> Value:
    """Moore-Penrose pseudoinverse."""
    reject_arguments("pinv", TEXT, tolerance)
    return _held_like(_pinv(x, tolerance), x)


def _pinv(x: Value, tolerance: Value) -> Value:
    a = to_matrix(x, "pinv")
    if not a.size:
        return np.zeros((0, 0))
    if not np.isfinite(a).all():
        return from_array(np.full(a.shape[::-1], np.nan, a.real.dtype))
    if tolerance is not None and to_float(tolerance, "pinv") <= 0:
        if to_float(tolerance, "pinv") < 0:
            raise OctaveError("pinv: tolerance must be greater than zero")
        tolerance = None
    if is_stored_diagonal(x):
        sizes, result = np.abs(a.diagonal()), np.zeros(a.shape[::-1], a.dtype)
        kept = np.flatnonzero((sizes >= rank_tolerance(a, sizes, tolerance, "pinv")) & (sizes > 0))
        result[kept, kept] = 1 / a[kept, kept]
        return in_form(result, "diagonal")
    if min(a.shape) <= _PRINTABLE_SIZE:
        u, s, v = decompose(a, full=False)
    else:
        u, s, vh = np.linalg.svd(a, full_matrices=False)
        v = vh.conj().T
    count = np.count_nonzero((s >= rank_tolerance(a, s, tolerance, "pinv")) & (s > 0))
    return from_array((v[:, :count] * (1 / s[:count])) @ u[:, :count].conj().T)


@builtin(
    type_rule=returns(t.COUNT),
    effects=ALLOCATES,
    numpy=[
        Pattern("A: 2d", "np.linalg.matrix_rank({A})", "scalar int"),
        Pattern(
            "A: 2d, tolerance: scalar", "np.linalg.matrix_rank({A}, {tolerance})", "scalar int"
        ),
    ],
)
def rank(x: Value, tolerance: Value = None) -> Value:
    """Number of singular values above a tolerance."""
    decline_arguments("rank", EMPTY, tolerance)
    a = to_matrix(x, "rank")
    s = singular_values(a)
    return np.float64(np.count_nonzero(s > rank_tolerance(a, s, tolerance, "rank")))


@builtin(
    type_rule=computed(t.NUMBER),
    effects=ALLOCATES,
    numpy=[Pattern("A: 2d", "np.trace({A})", "scalar number")],
)
def trace(x: Value) -> Value:
    """Sum of the diagonal."""
    decline_arguments("trace", NON_FLOAT & VECTOR | FLOAT32 & EMPTY, x)
    a = to_array(x)
    if a.size == 1:
        return from_array(a.copy())
    return from_array(add_all(to_matrix(a, "trace").diagonal()))


@builtin(
    type_rule=computed(is_compact=True),
    effects=PURE,
    numpy=[Pattern("A: matrix, b: column|matrix", "np.linalg.solve({A}, {b})", "b")],
)
def linsolve(a: Value, b: Value, options: Value = None, *, nargout: int = 1) -> Value:
    """Solve A x = b, perhaps told that A is triangular or to be transposed."""
    decline_arguments("linsolve", NON_FLOAT, a)
    reject_arguments("linsolve", NON_NUMERIC, b)
    matrix = to_matrix(a, "linsolve")
    flags = {name for name, on in vars(options).items() if on} if options is not None else set()
    if flags & {"UT", "LT"}:
        matrix = np.triu(matrix) if "UT" in flags else np.tril(matrix)
    solution = builtin_index.get_attribute("mldivide")(
        matrix.conj().T if "TRANSA" in flags else matrix, b
    )
    if nargout < 2:
        return solution
    return outputs(nargout, solution, rcond(matrix) if len(matrix) == matrix.shape[1] else 0.0)


@builtin(
    type_rule=computed(t.MATRIX),
    effects=ALLOCATES,
    numpy=[
        Pattern("A: 2d real", "octave_compat.rref({A})", "matrix"),
        Pattern(
            "A: 2d real",
            ("octave_compat.rref({A})", "octave_compat.find_pivots({A})"),
            "matrix, row int",
        ),
    ],
)
def rref(x: Value, tolerance: Value = None, *, nargout: int = 1) -> Value:
    """Reduced row echelon form, and the pivot columns."""
    decline_arguments("rref", NON_FLOAT | OTHER_EMPTY, x)
    a = to_matrix(x, "rref").copy()
    if tolerance is None:
        tolerance = epsilon(a) * max(a.shape) * builtin_index.get_attribute("norm")(a, math.inf)
    limit = to_float(tolerance, "rref")
    pivots: list[float] = []
    for column in range(a.shape[1]):
        if (row := len(pivots)) == len(a):
            break
        best = row + int(np.abs(a[row:, column]).argmax())
        if abs(a[best, column]) <= limit:
            a[row:, column] = 0
            continue
        pivots.append(column + 1.0)
        a[[row, best], column:] = a[[best, row], column:]
        a[row, column:] /= a[row, column]
        others = np.arange(len(a)) != row
        a[others, column:] -= np.outer(a[others, column], a[row, column:])
    return outputs(nargout, a, as_row(pivots))
