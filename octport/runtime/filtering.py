"""Linear filters that add their terms in Octave's order, along the first axis."""

import sys
from itertools import zip_longest

import numpy as np
lazy from scipy.signal import lfilter

from octport.runtime.complex_numbers import divide, from_parts, multiply
from octport.runtime.values import DOUBLE, Array

_FEW_TAPS = 15
_BLOCK_LENGTH = 16384  # of samples: the temporaries of one block fit the processor's cache
# In updates of one delay: a Python loop of so many takes as long as a call of `lfilter`,
_CALL_COST = 400
# and of so many as long as the import of SciPy's signal package.
_import_cost = 4_000_000


def convolve_vectors(x: Array, y: Array) -> Array:
    """The full convolution of two non-empty 1-D arrays."""
    # Octave adds multiples of `x` through BLAS, which fuses the steps of a longer one.
    return _apply_taps(x, y, x[:0]) if len(x) <= _FEW_TAPS else np.convolve(x, y)


def apply_filter(
    numerator: Array, denominator: Array, signal: Array, delays: Array
) -> tuple[Array, Array]:
    """The output and the final delays of a transposed direct form II filter."""
    if signal.size == len(signal) and len(denominator) > 1:
        are_doubles = numerator.dtype is denominator.dtype is signal.dtype is delays.dtype is DOUBLE
        if are_doubles and _is_loop_faster(len(signal) * len(delays)):
            return _apply_in_loop(numerator, denominator, signal, delays)
    numerator, denominator = (divide(side, denominator[:1]) for side in (numerator, denominator))
    if len(denominator) == 1:
        if len(numerator) > _FEW_TAPS and numerator.dtype.kind == signal.dtype.kind == "f":
            # A zero feedback tap selects SciPy's recurrence, but turns Inf into NaN.
            output, state = lfilter(numerator, np.array([1, 0], signal.dtype), signal, 0, delays)
            if np.isfinite(state).all():
                return output, state
        output = _apply_taps(numerator, signal, delays)
        return output[: len(signal)], output[len(signal) :]
    if numerator.dtype.kind == "c" or denominator.dtype.kind == "c":
        return lfilter(numerator, denominator, signal, 0, delays)
    if signal.dtype.kind == "c" or delays.dtype.kind == "c":
        real = _apply_feedback(numerator, denominator, signal.real, delays.real)
        imaginary = _apply_feedback(numerator, denominator, signal.imag, delays.imag)
        return from_parts(real[0], imaginary[0]), from_parts(real[1], imaginary[1])
    return _apply_feedback(numerator, denominator, signal, delays)


def _is_loop_faster(update_count: int) -> bool:
    """Whether to avoid SciPy. It is imported once the loops have cost as much as the import."""
    global _import_cost
    if update_count <= _CALL_COST:
        return True
    _import_cost -= update_count
    return _import_cost > 0 and "scipy.signal" not in sys.modules


def _apply_in_loop(
    numerator: Array, denominator: Array, signal: Array, delays: Array
) -> tuple[Array, Array]:
    """`apply_filter` for one line of real doubles, and a filter with feedback."""
    leading = denominator.item(0)
    pairs = zip_longest(numerator.tolist(), denominator.tolist(), fillvalue=0.0)
    (_, gain, _), *taps, (_, last_b, last_a) = [
        (index, b / leading, a / leading) for index, (b, a) in enumerate(pairs)
    ]
    state, output = delays.ravel().tolist(), []
    for x in signal.ravel().tolist():
        y = state[0] + gain * x
        output.append(y)
        for index, b, a in taps:
            state[index - 1] = state[index] - a * y + b * x
        state[-1] = last_b * x - last_a * y
    return np.array(output).reshape(signal.shape), np.array(state).reshape(delays.shape)


def _apply_taps(taps: Array, signal: Array, delays: Array) -> Array:
    """The output of a filter without feedback, followed by its final delays."""
    shape = (len(signal) + len(taps) - 1, *signal.shape[1:])
    output = np.zeros(shape, np.result_type(taps, signal, delays))
    output[: len(delays)] = delays
    for lag in reversed(range(len(taps))):
        output[lag : lag + len(signal)] += multiply(signal, taps[lag])
    return output


def _apply_feedback(
    numerator: Array, denominator: Array, signal: Array, delays: Array
) -> tuple[Array, Array]:
    """Octave updates a delay with the feedback term first, and SciPy with the input term first.

    At twice the rate, with each input repeated and the taps interleaved, the two terms fall in
    consecutive steps, in Octave's order. The odd steps' outputs never reach the even steps.
    """
    if len(numerator) > 1 and len(delays) > 1:  # the last delay is a sum of only two terms
        taps = np.zeros((2, 2 * len(delays) + 1), numerator.dtype)
        taps[0, 0], taps[0, 1::2][: len(numerator) - 1] = numerator[0], numerator[1:]
        taps[1, ::2][: len(denominator)] = denominator
        state = np.zeros((2 * len(delays), *delays.shape[1:]), delays.dtype)
        state[::2] = delays
        output = np.empty(signal.shape, np.result_type(taps, signal, state))
        for start in range(0, len(signal), _BLOCK_LENGTH):
            block = slice(start, start + _BLOCK_LENGTH)
            doubled, state = lfilter(taps[0], taps[1], signal[block].repeat(2, 0), 0, state)
            output[block] = doubled[::2]
        if np.isfinite(state).all():  # otherwise the zero taps have turned Inf into NaN
            return output, state[::2].copy()
    return lfilter(numerator, denominator, signal, 0, delays)
