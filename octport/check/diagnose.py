"""Common porting mistakes, recognised by the pattern that they leave in a result."""

from collections.abc import Iterable
from fractions import Fraction

import numpy as np

from octport.check.causes import Cause, Diagnosis
from octport.check.results import Finding
from octport.check.tolerances import to_double
from octport.runtime.values import Array, Value


def _is_close(actual: Array, expected: Array) -> bool:
    if actual.shape != expected.shape:
        return False
    zero_tolerance = 1e-13 * np.abs(expected[np.isfinite(expected)]).max(initial=0)
    return bool(np.allclose(actual, expected, rtol=1e-9, atol=zero_tolerance, equal_nan=True))


def diagnose_shape(actual: Array, expected: Array) -> Diagnosis | None:
    """The likely reason that two arrays have different shapes."""
    is_numeric = actual.dtype.kind in "biufc" and expected.dtype.kind in "biufc"
    if actual.shape == expected.shape[::-1]:
        is_transposed = not is_numeric or _is_close(to_double(actual).T, to_double(expected))
        return Diagnosis(Cause.TRANSPOSED if is_transposed else Cause.WRONG_AXIS)
    if is_numeric and actual.size == expected.size > 1:
        actual, expected = to_double(actual), to_double(expected)
        if any(_is_close(actual.ravel(order), expected.ravel("F")) for order in ("C", "F")):
            return Diagnosis(Cause.MISSING_RESHAPE)
        if _is_close(actual.ravel(), expected.ravel()):
            return Diagnosis(Cause.ROW_MAJOR)
    if expected.size != max(expected.shape):
        return None
    if actual.ndim == 2 and min(actual.shape) > 1 and expected.size in actual.shape:
        return Diagnosis(Cause.BROADCAST, "a column and a 1-D array or row have made a matrix")
    if actual.size == 1 and expected.size > 1:
        return Diagnosis(Cause.MISSING_AXIS)
    return Diagnosis(Cause.RANGE_END) if abs(actual.size - expected.size) == 1 else None


def diagnose_values(actual: Array, expected: Array, wrong: Array) -> Diagnosis | None:
    """The likely reason that the `wrong` entries of two numeric arrays of one shape differ."""
    if expected.dtype == bool and expected.size == 1:
        return None
    with np.errstate(all="ignore"):
        actual, expected = to_double(actual), to_double(expected)
        # Noise in an entry leaves an array close to itself in any order.
        may_be_permuted = np.count_nonzero(wrong) > 1 and not _is_close(actual, expected)
        diagnosis = _diagnose_order(actual, expected) if may_be_permuted else None
        return diagnosis or _diagnose_arithmetic(actual[wrong], expected[wrong], wrong)


def _diagnose_order(actual: Array, expected: Array) -> Diagnosis | None:
    if actual.size < 3:
        return None
    if actual.ndim == 2 and _is_close(actual.T, expected):
        return Diagnosis(Cause.TRANSPOSED)
    if _is_close(np.sort(actual, axis=None), np.sort(expected, axis=None)):
        if _is_row_major(actual, expected):
            return Diagnosis(Cause.ROW_MAJOR)
        is_matrix = actual.size > max(actual.shape)
        return Diagnosis(Cause.PERMUTED, "", Diagnosis(Cause.ROW_MAJOR) if is_matrix else None)
    actual, expected = actual.ravel("F"), expected.ravel("F")
    is_unit_offset = _is_close(np.abs(actual - expected), np.ones(actual.size))
    is_shifted = _is_close(actual[1:], expected[:-1]) or _is_close(actual[:-1], expected[1:])
    if is_shifted and len(np.unique(expected)) > 2 and not is_unit_offset:
        return Diagnosis(Cause.SHIFTED)
    return None


def _is_row_major(actual: Array, expected: Array) -> bool:
    return _is_close(actual.ravel(), expected.ravel("F")) or any(
        _is_close(actual.reshape(row_count, -1).ravel("F"), expected.ravel())
        for row_count in range(2, min(actual.size // 2, 1000) + 1)
        if actual.size % row_count == 0
    )


def _diagnose_arithmetic(actual: Array, expected: Array, wrong: Array) -> Diagnosis | None:
    if not (np.isfinite(actual).all() and np.isfinite(expected).all()):
        return None
    error = actual - expected
    if (expected == np.round(expected)).all() and (np.abs(error) == 1).all():
        if wrong.all() and (error == -1).all():
            return Diagnosis(Cause.ZERO_BASED)
        if wrong.all() and (error == 1).all():
            return Diagnosis(Cause.OFF_BY_ONE)
        is_even = (actual.real % 2 == 0).all() and (np.abs(actual) < np.abs(expected)).all()
        return Diagnosis(Cause.ROUNDED_TO_EVEN) if is_even else None
    if max(np.abs(actual).max(), np.abs(expected).max()) < 1e-12:
        return Diagnosis(Cause.NOISE_AROUND_ZERO)
    relative_error = np.abs(error / expected)
    if (actual == actual.astype(np.complex64)).all() and relative_error.max() < 1e-4:
        return Diagnosis(Cause.SINGLE_PRECISION)
    ratios = actual / expected
    ratio = float(ratios[0].real)
    is_constant = np.isfinite(ratios).all() and _is_close(ratios, np.full(ratios.shape, ratio))
    if is_constant and (diagnosis := _diagnose_factor(ratio, ratios.size)):
        return diagnosis
    if _is_close(actual, np.conj(expected)):
        return Diagnosis(Cause.CONJUGATE)
    if error.size > 1 and _is_close(error, np.full(error.shape, error[0])):
        return Diagnosis(Cause.CONSTANT_OFFSET, f"{error[0]:.6g}")
    is_float32_sized = np.median(relative_error) < 3e-7 and 3e-9 < relative_error.max() < 1e-3
    if wrong.mean() > 0.5 and is_float32_sized:
        return Diagnosis(Cause.SINGLE_PRECISION_STEP)
    return None


def _diagnose_factor(ratio: float, entry_count: int) -> Diagnosis | None:
    """Any number is some multiple of another, so a single `ratio` must be a simple fraction."""
    if ratio in (0, -1):
        return Diagnosis(Cause.OPPOSITE_SIGN if ratio else Cause.ZERO)
    for power, min_size in ((1, 3), (2, 2)):
        quotient = min(ratio, 1 / ratio) ** power
        n = round(1 / (1 - quotient)) if ratio > 0 and quotient < 1 else 0
        if min_size <= n < 20_000 and abs(quotient - (1 - 1 / n)) < 1e-13:
            if power == 2:  # such a root does not come up by chance
                return Diagnosis(Cause.DEGREES_OF_FREEDOM, str(n))
            return Diagnosis(Cause.CONSTANT_FACTOR, f"{n - 1}/{n}" if ratio < 1 else f"{n}/{n - 1}")
    smaller = min(ratio, 1 / ratio, key=abs)
    fraction = Fraction(smaller).limit_denominator(1000)
    if fraction and abs(fraction.numerator) < 10 and abs(fraction / smaller - 1) < 1e-11:
        return Diagnosis(Cause.CONSTANT_FACTOR, str(fraction if smaller == ratio else 1 / fraction))
    return Diagnosis(Cause.CONSTANT_FACTOR, f"{ratio:.9g}") if entry_count > 1 else None


def diagnose_sample_size(findings: Iterable[Finding], data: Iterable[Value]) -> None:
    """A factor such as 47/46 is n against n-1 only if an array in `data` has that size."""
    arrays = [value for value in data if isinstance(value, np.ndarray)]
    refined: dict[Diagnosis | None, Diagnosis] = {
        Diagnosis(Cause.CONSTANT_FACTOR, factor): Diagnosis(Cause.DEGREES_OF_FREEDOM, str(n))
        for n in {n for array in arrays for n in (*array.shape, array.size) if n > 2}
        for factor in (f"{n}/{n - 1}", f"{n - 1}/{n}")
    }
    for finding in findings:
        finding.diagnosis = refined.get(finding.diagnosis, finding.diagnosis)
