"""Polynomials, as vectors of coefficients with the highest power first."""

from functools import reduce

import numpy as np
lazy from scipy import signal
lazy from scipy.linalg import qr

from octport.builtins.effects import ALLOCATES, PURE, Effect
from octport.builtins.patterns import LITERAL, Pattern
from octport.builtins.registry import builtin
from octport.builtins.rules.algebra import computed, fitted_polynomial
from octport.builtins.rules.base import ROW, dynamic
from octport.builtins.statistics import mean, std
from octport.runtime import builtin_index, output, solving
from octport.runtime.argument_kinds import (
    EMPTY,
    FLOAT64,
    INTEGER,
    LOGICAL,
    MATRIX,
    NON_FLOAT,
    NON_NUMERIC,
    OTHER_EMPTY,
    SCALAR,
    TEXT,
    decline_arguments,
    reject_arguments,
)
from octport.runtime.complex_numbers import multiply
from octport.runtime.errors import NotSupported, OctaveError
from octport.runtime.filtering import convolve_vectors
from octport.runtime.numeric import (
    EPS,
    as_row,
    epsilon,
    flat,
    is_omitted,
    is_plain,
    is_row,
    is_vector,
    outputs,
    refuse_if,
    same_precision,
    to_floating,
    to_fractional,
    to_square,
    to_vector,
)
from octport.runtime.operators import REALS
from octport.runtime.values import (
    Array,
    Struct,
    Value,
    class_of,
    from_array,
    to_array,
    to_int,
    to_text,
)
from octport.types import value_type as t


def _coefficients(p: Value, who: str) -> Array:
    if not is_vector(to_array(p)):
        raise OctaveError(f"{who}: argument must be a vector")
    return to_vector(p, who)


def _reduced(p: Array) -> Array:
    return np.trim_zeros(p, "f") if p.any() else np.zeros(1, p.dtype)


@builtin(
    type_rule=computed(ROW),
    effects=PURE,
    numpy=[
        Pattern("x: vector|matrix", "np.poly({x})", "row complex", "complex", example="[1i 2]"),
        Pattern("x: vector|matrix", "np.poly({x})", "row float"),
        Pattern("x: scalar", "np.array([1, -{x}])", "row"),
    ],
)
def poly(x: Value) -> Value:
    """The polynomial with the given roots, or a matrix's characteristic polynomial."""
    reject_arguments("poly", NON_FLOAT & MATRIX, x)
    array = to_fractional(x, "poly")
    if array.size and not is_vector(array):
        if array.ndim != 2 or len(array) != array.shape[1]:
            raise OctaveError("poly: X must be a vector or a square matrix")
        array = to_array(builtin_index.get_attribute("eig")(array))
    if array.dtype.kind != "c":
        return as_row(np.poly(array.ravel()))
    zeros, coefficients = array.ravel(), np.eye(1, array.size + 1, dtype=array.dtype)[0]
    for count, zero in enumerate(zeros, 1):
        coefficients[1 : count + 1] -= multiply(coefficients[:count], zero)
    has_conjugate_pairs = (np.sort(zeros) == np.sort(zeros.conj())).all()
    return as_row(coefficients.real.copy() if has_conjugate_pairs else coefficients)


@builtin(
    type_rule=computed(t.MATRIX, is_complex=True),
    effects=ALLOCATES,
    numpy=[
        Pattern("p: 1d", "np.roots({p})", "column complex", "complex", example="[1 2 5]"),
        Pattern("p: 1d", "np.roots({p})", "column", example="[1 -3 2]"),
    ],
)
def roots(p: Value) -> Value:
    """Roots of a polynomial."""
    coefficients = to_vector(p, "roots")
    if not np.isfinite(coefficients).all():
        raise OctaveError("roots: inputs must not contain Inf or NaN")
    if not coefficients.any():
        return np.zeros((0, 0))
    # A coefficient that is negligible beside the largest would only make the others overflow.
    significant = np.flatnonzero(coefficients / np.abs(coefficients).max())
    core = coefficients[significant[0] : significant[-1] + 1]
    companion = np.eye(len(core) - 1, k=-1, dtype=core.dtype)
    companion[:1] = -core[1:] / core[0]
    # Octave's eig sorts the eigenvalues of a symmetric matrix, as that of x^2 - 1 is.
    is_symmetric = np.array_equal(companion, companion.conj().T)
    found = np.linalg.eigvalsh(companion) if is_symmetric else np.linalg.eigvals(companion)
    return from_array(
        np.append(found, np.zeros(len(coefficients) - 1 - significant[-1], found.dtype))
    )


@builtin(
    type_rule=computed(1),
    effects=ALLOCATES,
    numpy=[Pattern("p: 1d float, x: array", "np.polyval({p}, {x})")],
)
def polyval(p: Value, x: Value, fit: Value = None, mu: Value = None, *, nargout: int = 1) -> Value:
    """Value of a polynomial at each point; given polyfit's struct, also its standard error."""
    is_simple = type(x) in REALS and mu is None and nargout < 2
    if is_simple and is_plain(p) and 1 in p.shape and p.size:
        return np.float64(reduce(lambda total, term: total * x + term, p.ravel().tolist()))
    reject_arguments("polyval", NON_NUMERIC, p)
    reject_arguments("polyval", NON_FLOAT, x)
    coefficients, points = same_precision(to_vector(p, "polyval", "P"), to_floating(x))
    if not is_omitted(mu):
        centre, scale = to_vector(mu, "polyval", "MU")
        points = (points - centre) / scale
    values = np.full(points.shape, coefficients[:1].sum())
    for coefficient in coefficients[1:]:
        values = multiply(values, points)
        values += coefficient
    if nargout < 2:
        return from_array(values)
    if not isinstance(fit, Struct):
        raise OctaveError("polyval: S input must be a structure, as polyfit returns")
    powers = np.vander(points.ravel(), len(coefficients))
    leverage = ((powers @ to_array(fit["C"])) * powers).sum(1).reshape(points.shape)
    return outputs(nargout, values, np.sqrt(1 + leverage) * fit["normr"] / np.sqrt(fit["df"]))


@builtin(
    type_rule=dynamic,
    effects=PURE,
    numpy=[
        Pattern(
            "p: vector, A: matrix",
            "sum(c * np.linalg.matrix_power({A}, k) for k, c in enumerate({p}[::-1]))",
            "matrix",
        )
    ],
)
def polyvalm(p: Value, x: Value) -> Value:
    """Value of a polynomial at a square matrix."""
    decline_arguments("polyvalm", EMPTY & ~FLOAT64, p, x)
    decline_arguments("polyvalm", INTEGER, x)
    reject_arguments("polyvalm", OTHER_EMPTY | TEXT, x)
    coefficients, matrix = same_precision(to_vector(p, "polyvalm", "C"), to_square(x, "polyvalm"))
    total, identity = np.zeros_like(matrix), np.eye(len(matrix), dtype=matrix.dtype)
    for coefficient in coefficients:
        total = total @ matrix + coefficient * identity
    return from_array(total)


@builtin(
    type_rule=fitted_polynomial,
    effects=ALLOCATES,
    numpy=[
        Pattern(
            "x: 1d, y: 1d, n: int",
            "np.pad(np.polyfit({x}, {y}, min({n}, len({x}) - 1)), ({n}, 0))[-{n} - 1:]",
            "row",
            style=LITERAL,
            example="[1 2 3], [2 4 9], 3",
        ),
        Pattern(
            "x: 1d, y: 1d, n: int",
            "np.polyfit({x}, {y}, {n})",
            "row",
            example="1:5, [2 4 3 7 9], 2",
        ),
    ],
)
def polyfit(x: Value, y: Value, n: Value, *, nargout: int = 1) -> Value:
    """Least-squares polynomial; also a struct about the fit, and the scaling of x."""
    reject_arguments("polyfit", INTEGER, y)
    decline_arguments("polyfit", MATRIX, n)
    points, values = (flat(array) for array in same_precision(to_floating(x), to_floating(y)))
    if len(points) != len(values):
        raise OctaveError("polyfit: X and Y must have the same number of points")
    if class_of(n) == "logical":
        used = to_array(n).ravel().copy()
    elif (degree := to_int(n, "polyfit")) >= 0:
        used = np.ones(degree + 1, bool)
    else:
        raise OctaveError("polyfit: N must be a non-negative integer")
    if used.sum() > len(points):
        output.warn(
            "polyfit: degree of polynomial N is >= number of data points; solution is not unique"
        )
        used[: len(used) - len(points)] = False
    mu = [mean(points), std(points)] if nargout > 2 else [0, 1]
    powers = np.vander((points - mu[0]) / mu[1], len(used)).astype(points.dtype)
    q, r, order = qr(powers[:, used], mode="economic", pivoting=True, check_finite=False)
    solution = solving.solve(r, q.conj().T @ values[:, None]).ravel()
    p = np.zeros(len(used), solution.dtype)
    p[np.flatnonzero(used)[order]] = solution
    if nargout < 2:
        return as_row(p)
    inverse = np.linalg.pinv(r, rcond=0)[order.argsort()]
    fit = Struct(
        yf=from_array((powers @ p).reshape(to_array(y).shape, order="F")),
        X=from_array(powers),
        R=from_array(r),
        C=from_array(inverse @ inverse.conj().T),
        df=np.float64(len(points) - used.sum()),
        normr=np.linalg.norm(values - powers @ p),
    )
    return outputs(nargout, as_row(p), fit, as_row(mu))


def _derivative(p: Array) -> Array:
    return np.polyder(p).astype(p.dtype) if len(p) > 1 else np.zeros(1, p.dtype)


def _divide(b: Array, a: Array) -> tuple[Array, Array]:
    if len(b) < len(a):
        return np.zeros(1, b.dtype), b.copy()
    quotient = np.polydiv(b, a)[0]
    return quotient, b - np.convolve(a, quotient)


def _common_factor(b: Array, a: Array) -> Array:
    """The monic greatest common divisor, by Euclid's algorithm."""
    while (np.abs(a) > EPS**0.5).any():
        a = a[(np.abs(a) > EPS**0.5).argmax() :]
        b, a = a / a[0], _divide(b, a / a[0])[1]
    return b / b[0]


@builtin(type_rule=dynamic, effects=PURE)
def polygcd(b: Value, a: Value) -> Value:
    """Greatest common divisor of two polynomials."""
    decline_arguments("polygcd", OTHER_EMPTY | LOGICAL, b, a)
    return as_row(_common_factor(*(_reduced(_coefficients(p, "polygcd")) for p in (b, a))))


@builtin(
    type_rule=computed(ROW),
    effects=ALLOCATES | Effect.DISTINGUISHES_STATEMENT,
    numpy=[
        Pattern(
            "x: 1d float", "np.polyder({x}) if len({x}) > 1 else np.zeros(1)", "row", "singleton"
        ),
        Pattern("p: vector float", "np.polyder({p})", "row"),
        Pattern("p: vector float, q: vector", "np.polyder(np.convolve({p}, {q}))", "row"),
    ],
)
def polyder(p: Value, q: Value = None, *, nargout: int = 1) -> Value:
    """Derivative of a polynomial, of a product of two, or with 0 or 2 outputs of their quotient."""
    decline_arguments("polyder", EMPTY | TEXT, p)
    reject_arguments("polyder", TEXT | EMPTY, q)
    first = _coefficients(p, "polyder")
    if q is None:
        return outputs(nargout, as_row(_derivative(first)))
    second = _coefficients(q, "polyder")
    if nargout == 1:
        return as_row(_derivative(convolve_vectors(first, second)))
    top = np.polysub(
        np.convolve(_derivative(first), second), np.convolve(first, _derivative(second))
    )
    top, bottom = _reduced(top), _reduced(np.convolve(second, second))
    common = _common_factor(bottom, top) * bottom[0]
    return outputs(nargout, as_row(_divide(top, common)[0]), as_row(_divide(bottom, common)[0]))


@builtin(
    type_rule=computed(t.MATRIX),
    effects=PURE,
    numpy=[
        Pattern("p: 1d", "np.polyint({p})", "row"),
        Pattern("p: 1d, k: scalar", "np.polyint({p}, k={k})", "row"),
    ],
)
def polyint(p: Value, constant: Value = 0.0) -> Value:
    """Integral of a polynomial."""
    decline_arguments("polyint", TEXT | INTEGER, constant)
    reject_arguments("polyint", ~SCALAR, constant)
    coefficients = to_vector(p, "polyint")
    if not coefficients.size:
        return np.zeros((0, 0))
    powers = np.arange(len(coefficients), 0, -1).astype(coefficients.real.dtype)
    return as_row(np.append(*same_precision(coefficients / powers, to_floating(constant))))


@builtin(
    type_rule=dynamic,
    effects=PURE,
    numpy=[Pattern("p: row", 'np.append(np.trim_zeros({p}[:-1], "f"), {p}[-1])', "row number")],
)
def polyreduce(p: Value) -> Value:
    """Drop leading zero coefficients."""
    decline_arguments("polyreduce", NON_NUMERIC, p)
    reject_arguments("polyreduce", EMPTY, p)
    return _oriented(_reduced(_coefficients(p, "polyreduce")).copy(), p)


@builtin(type_rule=dynamic, effects=Effect.CONSOLE)
def polyout(p: Value, variable: Value = "s", *, nargout: int = 0) -> Value:
    """Print a polynomial, or give its text."""
    coefficients, name = _coefficients(p, "polyout"), to_text(variable, "polyout")
    spell = builtin_index.get_attribute("num2str")
    text = spell(coefficients[0], 5)
    for power, term in zip(range(len(coefficients) - 1, 0, -1), coefficients[1:], strict=True):
        sign, size = ("-", -term) if term.real < 0 else ("+", term)
        text += f"*{name}^{power} {sign} {spell(size, 5)}"
    if nargout:
        return text
    output.write(text + "\n")
    return None


def _oriented(elements: Array, model: Value) -> Value:
    return as_row(elements) if is_row(to_array(model)) else from_array(elements)


@builtin(
    type_rule=computed(t.MATRIX, has_options=True),
    effects=ALLOCATES,
    numpy=[
        Pattern("a: row|scalar float, b: row|scalar", "np.convolve({a}, {b})", "row"),
        Pattern("a: column|scalar float, b: column|scalar", "np.convolve({a}, {b})", "column"),
        Pattern(
            "a: vector float, b: vector, 'same'",
            "np.convolve({a}, {b})[len({b}) // 2:][:len({a})]",
            "a",
        ),
    ],
)
def conv(a: Value, b: Value, shape: Value = "full") -> Value:
    """Convolution of two vectors, which is the product of two polynomials."""
    if not (is_vector(to_array(a)) and is_vector(to_array(b))):
        raise OctaveError("conv: both arguments A and B must be vectors")
    reject_arguments("conv", TEXT, a, b)
    x, y = same_precision(to_floating(a).ravel(), to_floating(b).ravel())
    if not (x.size and y.size):
        return np.zeros((0, 0))
    full = convolve_vectors(x, y)
    word = to_text(shape, "conv").lower()
    if word == "full":
        return _oriented(full, a if len(x) > len(y) else b)
    if word not in ("same", "valid"):
        raise OctaveError('conv: SHAPE argument must be "full", "same", or "valid"')
    return _oriented(
        full[len(y) // 2 :][: len(x)] if word == "same" else full[len(y) - 1 : len(x)], a
    )


@builtin(type_rule=dynamic, effects=PURE)
def fftconv(a: Value, b: Value) -> Value:
    """Convolution of two vectors."""
    decline_arguments("fftconv", EMPTY | INTEGER, a, b)
    return conv(a, b)


@builtin(
    type_rule=computed(t.MATRIX, t.MATRIX),
    effects=PURE,
    numpy=[
        Pattern(
            "y: row, a: row",
            "scipy.signal.deconvolve({y}, {a})[0]",
            "row",
            example="[1 3 5 7], [2 1]",
        ),
        Pattern(
            "y: row, a: row",
            "scipy.signal.deconvolve({y}, {a})",
            "row, row",
            example="[1 3 5 7], [2 1]",
        ),
    ],
)
def deconv(b: Value, a: Value, *, nargout: int = 1) -> Value:
    """Quotient and remainder of polynomial division."""
    decline_arguments("deconv", TEXT, b, a)
    top, bottom = same_precision(_coefficients(b, "deconv"), _coefficients(a, "deconv"))
    if bottom[0] == 0:
        raise OctaveError("deconv: divisor cannot start with zero")
    quotient, remainder = _divide(top, bottom)
    remainder[: max(len(top) - len(bottom) + 1, 0)] = 0
    return outputs(nargout, _oriented(quotient, b), _oriented(remainder, b))


@builtin(type_rule=dynamic, effects=PURE)
def residue(b: Value, a: Value, direct: Value = None, *more: Value, nargout: int = 1) -> Value:
    """Partial fractions of b / a: residues, poles, direct term and powers; or the reverse."""
    reject_arguments("residue", EMPTY, b)
    decline_arguments("residue", NON_FLOAT & SCALAR, a)
    if more:
        raise NotSupported("residue with given multiplicities")
    first, second = to_vector(b, "residue"), to_vector(a, "residue")
    if direct is not None:
        pair = signal.invres(first, second, to_vector(direct, "residue"))
        top, bottom = (_reduced(_without_noise(p)) for p in pair)
        return outputs(nargout, as_row(top), as_row(bottom))
    refuse_if(not second.any(), "residue with a denominator of zero")
    residues, poles, rest = signal.residue(first, second)
    # Octave lists the largest pole first, and those of one size in the order of roots.
    found = to_array(roots(second)).ravel()
    places = [np.abs(found - pole).argmin() for pole in poles]
    order = np.lexsort((places, -np.abs(poles).astype(np.float32)))
    residues, poles = _without_noise(residues[order]), _without_noise(poles[order])
    powers = np.array([1.0 + np.count_nonzero(poles[:k] == pole) for k, pole in enumerate(poles)])
    if not poles.size:
        residues = poles = np.zeros((0, 0))
    return outputs(
        nargout, residues, poles, as_row(rest) if rest.any() else np.zeros((0, 0)), powers
    )


def _without_noise(numbers: Array) -> Array:
    """Zero the real and imaginary parts that are only rounding error."""
    noise = 100 * epsilon(numbers) * np.abs(numbers).max(initial=0)
    real, imaginary = (np.where(np.abs(p) > noise, p, 0) for p in (numbers.real, numbers.imag))
    return real + 1j * imaginary
