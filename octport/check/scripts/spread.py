"""Whether the spread of Octave's perturbed runs is narrow enough to be evidence for a port."""

from collections.abc import Sequence

import numpy as np

from octport.check.compare import Comparison
from octport.check.results import Finding, Verdict
from octport.check.rounding import (
    compare_with_spread,
    compute_absolute_errors,
    compute_magnitudes,
    compute_relative_error,
    iterate_leaves,
)
from octport.check.tolerances import NOISE_CEILING, TOLERANCE
from octport.runtime.values import Value

# With a wider relative spread, a wrong port could fall within it too.
MAX_PREDICTABLE_SPREAD = 1e-4


class UnpredictableFinding(Finding):
    """A difference within a spread so wide that it shows nothing about the port.

    Its verdict is `SENSITIVE` only until the checker has resolved it.
    """


def compare_with_runs(
    actual: Value, expected: Value, name: str | Sequence[str], runs: Sequence[Value]
) -> Comparison:
    """`compare_with_spread`, with an `UnpredictableFinding` for each excuse by a wide spread."""
    comparison = compare_with_spread(actual, expected, name, runs)
    is_sensitive = any(finding.verdict is Verdict.SENSITIVE for finding in comparison.findings)
    if is_sensitive and not _is_predictable(actual, expected, runs):
        comparison.findings = [
            UnpredictableFinding(**vars(finding))
            if finding.verdict is Verdict.SENSITIVE
            else finding
            for finding in comparison.findings
        ]
    return comparison


def _is_predictable(actual: Value, expected: Value, runs: Sequence[Value]) -> bool:
    """Whether the spread is narrow at every entry where `actual` differs from `expected`."""
    actual_leaves, *run_leaves = (dict(iterate_leaves(value)) for value in (actual, *runs))
    for path, leaf in iterate_leaves(expected):
        if not compute_relative_error(actual_leaves.get(path), leaf, 0.0):
            continue
        errors, *moves = (
            compute_absolute_errors(leaves.get(path), leaf)
            for leaves in (actual_leaves, *run_leaves)
        )
        if errors is None or any(move is None for move in moves):
            return False
        magnitudes = compute_magnitudes(leaf)
        scales = np.maximum(magnitudes, np.median(magnitudes))
        limits = np.maximum(MAX_PREDICTABLE_SPREAD * scales, NOISE_CEILING)
        is_wide = np.max(np.array(moves), axis=0) > limits
        if (is_wide & (errors > TOLERANCE * magnitudes)).any():
            return False
    return True
