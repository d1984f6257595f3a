"""The verdict on two numeric arrays of one shape, entry by entry."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from octport.runtime.values import Array

TOLERANCE = 1e-9
# Where Octave itself works in single precision, 1e-9 is far less than one rounding.
SINGLE_TOLERANCE = 16 * float(np.finfo(np.float32).eps)
# A few perturbed runs only sample the spread, so a port may be this many times further away.
NOISE_FACTOR = 100
SENSITIVE_FACTOR = 10
# A perturbed run that moves by less than this share of the array's scale shows rounding noise.
NOISE_CEILING = 1e-7
_MAX_RESIDUE_SCALE = 1000  # beside larger entries, a few ulps could be a real value


@dataclass
class EntryComparison:
    """Masks over the entries, and each entry's distance from Octave."""

    unequal: Array
    wrong: Array
    sensitive: Array
    absolute_error: Array
    relative_error: Array
    spread: Array  # how far the perturbed runs moved


def compare_entries(
    python: Array, octave: Array, perturbed: Callable[[], list[Array]], jumps: bool
) -> EntryComparison:
    """`perturbed` is asked for Octave's other answers only if the plain test fails."""
    with np.errstate(all="ignore"):
        actual, expected = to_double(python), to_double(octave)
        absolute_error = compute_distance(actual, expected)
        size = np.where(np.isfinite(expected), np.abs(expected), 0)
        no_entries = np.zeros(absolute_error.shape, bool)
        result = EntryComparison(
            absolute_error != 0,
            no_entries,
            no_entries,
            absolute_error,
            absolute_error / size,
            np.zeros(absolute_error.shape),
        )
        if octave.dtype.kind in "iu":
            # As Python integers, since a double cannot hold every int64.
            result.unequal = result.wrong = python.astype(object) != octave.astype(object)
            return result
        single = octave.dtype.char in "fF"
        tolerance = SINGLE_TOLERANCE if single else TOLERANCE
        largest = size.max(initial=0)
        # A zero that Octave's algorithm never computes shows no noise however it is perturbed.
        zero_tolerance = 16 * np.finfo(np.float32 if single else float).eps * min(largest, 1)
        result.wrong = absolute_error > np.where(expected == 0, zero_tolerance, tolerance * size)
        if result.wrong.any() and (runs := [to_double(run) for run in perturbed()]):
            ceiling = max(NOISE_CEILING, tolerance * 10) * max(largest, 1)
            stacked = np.stack([expected, *runs])
            result.wrong &= ~_is_cancellation_residue(actual, stacked, largest)
            _allow_measured_error(result, actual, stacked, ceiling, jumps)
        return result


def _is_cancellation_residue(actual: Array, runs: Array, largest: float) -> Array:
    """Where both sides have a zero but for rounding, as a polynomial has at a root.

    Perturbation may miss such an entry. One that it moves by its own last digits is a real value.
    """
    ulp, size = np.finfo(float).eps * min(largest, _MAX_RESIDUE_SCALE), np.abs(runs[0])
    moves = compute_distance(runs[1:], runs[0]).max(axis=0)
    is_real_value = (moves > 0) & (moves < 1e-3 * size)
    return (size >= ulp / 100) & (np.maximum(size, np.abs(actual)) <= 16 * ulp) & ~is_real_value


def _allow_measured_error(
    result: EntryComparison, actual: Array, runs: Array, ceiling: float, jumps: bool
) -> None:
    """Clear the entries that Octave's own runs (the plain one first) disagree about."""
    moves = compute_distance(runs[1:], runs[0])
    noise = np.where(moves <= ceiling, moves, 0).max(axis=0)
    result.wrong &= result.absolute_error > NOISE_FACTOR * noise
    result.spread = np.where(np.isfinite(moves), moves, 0).max(axis=0)
    explained = result.absolute_error <= SENSITIVE_FACTOR * result.spread
    if jumps:
        explained |= (compute_distance(runs[1:], actual) == 0).any(axis=0)
    else:
        explained &= _is_scattered(runs)
    result.sensitive = result.wrong & explained
    result.wrong &= ~explained


def _is_scattered(runs: Array) -> Array:
    """Chaos gives every run a value of its own. A tie, as in round(2.5), flips between a few."""
    ordered = np.sort(runs, axis=0)
    steps = np.abs(np.diff(ordered, axis=0))
    is_distinct = steps > 1e-6 * np.abs(ordered[-1] - ordered[0])
    is_integer = (runs == np.round(runs)) & (np.abs(runs) < 2**40)
    return (is_distinct.mean(axis=0) > 0.7) & ~is_integer.all(axis=0)


def to_double(array: Array) -> Array:
    return array.astype(complex if array.dtype.kind == "c" else float, copy=False)


def compute_distance(first: Array, second: Array) -> Array:
    """Zero between equal infinities or two NaNs, and infinite between one and anything else."""
    absolute_error = np.abs(first - second)
    if not np.isnan(absolute_error).any():
        return absolute_error
    same = (first == second) | (np.isnan(first) & np.isnan(second))
    return np.where(same, 0, np.where(np.isnan(absolute_error), np.inf, absolute_error))
