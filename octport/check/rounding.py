"""Rounding error, for functions and scripts alike.

The distance between two values, and how much of it Octave's runs on perturbed inputs explain.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from octport.check.compare import Comparison, compare
from octport.check.forms import as_fields, as_items, as_numbers, fit_shape, get_value_kind
from octport.check.results import Verdict
from octport.check.tolerances import TOLERANCE, compute_distance, to_double
from octport.runtime.values import Array, Value

# A few runs sample chaos poorly. An entry may be far beyond its own spread by chance, but an
# array's largest error may not be far beyond its largest spread.
ENTRY_FACTOR = 1000
ARRAY_FACTOR = 30
CHAOS = 1e-6  # a relative move that rounding alone does not explain
_GROWTH = 1e-12  # and one that shows rounding being magnified, on the way to chaos
_ROUNDING = 4e-15  # and one that rounding does explain
# One step of a calculation may be off by this share of the largest number that it handles.
STEP_NOISE = 1e-13
LeafPath = tuple[Any, ...]


def iterate_leaves(value: Value, path: LeafPath = ()) -> Iterator[tuple[LeafPath, Value]]:
    """The arrays, texts and handles in a value, or in a tuple of values."""
    if isinstance(value, tuple):
        parts: Any = enumerate(value)
    elif (kind := get_value_kind(value)) == "struct":
        parts = (as_fields(value) or {}).items()
    elif kind in ("cell array", "struct array"):
        items: Any = as_items(value, value)
        parts = enumerate(items.ravel("F"))
    else:
        yield path, value
        return
    for key, part in parts:
        yield from iterate_leaves(part, (*path, key))


def compute_absolute_errors(value: Value, octave: Value) -> Array | None:
    """The distance of each entry from Octave's, or None unless both are numbers of one shape."""
    actual, expected = as_numbers(value), as_numbers(octave)
    if actual is None or expected is None or (actual := fit_shape(actual, expected.shape)) is None:
        return None
    with np.errstate(all="ignore"):
        return np.asarray(
            compute_distance(to_double(actual), to_double(expected).reshape(actual.shape))
        ).ravel()


def compute_magnitudes(octave: Value) -> Array:
    """The magnitude of each entry, with 0 for those that are not finite."""
    if (array := as_numbers(octave)) is None:
        return np.zeros(0)
    return np.nan_to_num(np.abs(to_double(array)).ravel(), posinf=0)


def compute_max_magnitude(value: Value) -> float:
    return max(
        (float(compute_magnitudes(leaf).max(initial=0)) for _, leaf in iterate_leaves(value)),
        default=0.0,
    )


def compute_relative_error(value: Value, octave: Value, floor: float | None = None) -> float:
    """The largest error as a share of its array's largest entry; infinite if the forms differ.

    With a `floor`, entries that are within it, or within the plain tolerance, count as equal.
    """
    actual, expected = dict(iterate_leaves(value)), dict(iterate_leaves(octave))
    if actual.keys() != expected.keys():
        return 0.0 if compare(value, octave).verdict.passes else np.inf
    max_error = 0.0
    for path, expected_item in expected.items():
        if expected_item is None or callable(expected_item):
            continue
        if (error := compute_absolute_errors(actual[path], expected_item)) is None:
            if not compare(actual[path], expected_item).verdict.passes:
                return np.inf
        elif error.any():
            size = compute_magnitudes(expected_item)
            if floor is not None:
                error = np.where(error > TOLERANCE * size + floor, error, 0)
            max_error = max(max_error, float(error.max() / (size.max() or 1)))
    return max_error


def is_step_noise(value: Value, octave: Value) -> bool:
    """Whether an array is off only as far as a few steps may be, and right to 6 digits throughout.

    A long reordered sum does this to an entry near zero, and no perturbation of one ulp shows it.
    """
    if (error := compute_absolute_errors(value, octave)) is None or not error.size:
        return False
    size = compute_magnitudes(octave)
    return bool(((error <= 10 * STEP_NOISE * size.max()) & (error <= 1e-6 * size)).all())


def compare_with_spread(
    python: Value, octave: Value, name: str | Sequence[str], runs: Sequence[Value]
) -> Comparison:
    """`compare`, allowing for the many entries of a chaotic result."""
    comparison = compare(python, octave, name, perturbed=runs, jumps=True)
    if runs and comparison.verdict is Verdict.DIFFERS and _is_within_spread(python, octave, runs):
        for finding in comparison.findings:
            if finding.verdict is Verdict.DIFFERS:
                finding.verdict, finding.diagnosis = Verdict.SENSITIVE, None
                finding.message += f"; {_describe_spread(python, octave, runs)}"
    return comparison


def has_drifted(python: Value, octave: Value, runs: Sequence[Value]) -> bool:
    """Whether Octave's own runs have begun to part too, at the step where the port first does.

    When a drift first shows is a matter of chance. A wrong step is orders of magnitude further.
    """
    actual, others = dict(iterate_leaves(python)), [dict(iterate_leaves(run)) for run in runs]
    for path, expected_item in iterate_leaves(octave):
        moves = [
            compute_relative_error(other[path], expected_item) for other in others if path in other
        ]
        spread = min(max(moves, default=0.0), CHAOS)
        if compute_relative_error(actual.get(path), expected_item) > max(
            ENTRY_FACTOR * spread, TOLERANCE
        ):
            return False
    return True


def _describe_spread(python: Value, octave: Value, runs: Sequence[Value]) -> str:
    error, spread = (
        compute_relative_error(python, octave),
        max(compute_relative_error(run, octave) for run in runs),
    )
    if np.isinf([error, spread]).any():
        return "Octave's own answer changes as much when its inputs move by one ulp"
    return (
        f"the relative error is {error:.2g}, and Octave's own answer moves by {spread:.2g} when "
        "its inputs move by one ulp"
    )


def _is_within_spread(python: Value, octave: Value, runs: Sequence[Value]) -> bool:
    actual, expected = dict(iterate_leaves(python)), dict(iterate_leaves(octave))
    others = [dict(iterate_leaves(run)) for run in runs]
    if actual.keys() != expected.keys():
        return any(other.keys() != expected.keys() for other in others)
    return all(
        _is_leaf_within_spread(
            actual[path], expected_item, [other[path] for other in others if path in other]
        )
        for path, expected_item in expected.items()
        if not (expected_item is None or callable(expected_item))
    )


def _is_leaf_within_spread(python: Value, octave: Value, runs: list[Value]) -> bool:
    if compare(python, octave, perturbed=runs, jumps=True).verdict.passes:
        return True
    if as_numbers(python) is None or as_numbers(octave) is None or not runs:
        return False
    moves = [compute_absolute_errors(run, octave) for run in runs]
    if any(move is None for move in moves):
        return True  # even its shape is a matter of chance
    if (error := compute_absolute_errors(python, octave)) is None:
        return False
    size, spread = compute_magnitudes(octave), np.max(np.array(moves), axis=0)
    if error.max() > ARRAY_FACTOR * spread.max() or spread.max() <= _GROWTH * size.max():
        return False
    beyond = error > ENTRY_FACTOR * _floor_spread(spread, size) + TOLERANCE * size
    # Labels, and values held at a bound, stay put in one run and jump in another.
    _, position, counts = np.unique(np.ravel(octave), return_inverse=True, return_counts=True)
    is_discrete = (spread == 0) & (counts[position] > 1) & (spread.max() > TOLERANCE * size.max())
    return not (beyond & ~is_discrete).any() and beyond.sum() <= 3 * np.count_nonzero(spread)


def _floor_spread(spread: Array, size: Array) -> Array:
    """Among thousands of entries that drift, a few barely move by chance. They count as typical."""
    drifts = (spread > _ROUNDING * size) & (size > 0)
    if not drifts.any():
        return spread
    typical = np.median(spread[drifts] / size[drifts]) * size
    return np.where(drifts, np.maximum(spread, typical), spread)
