"""Checks on repeated calls of a function that should be random."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from octport.grading.spec import Case, Outputs
from octport.runtime.values import Array


def group_samples(
    cases: Sequence[Case], outputs: Sequence[Outputs]
) -> list[tuple[Case, list[Array]]]:
    """Each case that was repeated, with the first output of each of its calls."""
    groups = defaultdict(list)
    for case, (output, *_) in zip(cases, outputs, strict=True):
        groups[tuple(np.asarray(arg).tobytes() for arg in case.values())].append((case, output))
    repeated = (group for group in groups.values() if len(group) > 1)
    return [(group[0][0], [output for _, output in group]) for group in repeated]


def validate_variation(cases: Sequence[Case], outputs: Sequence[Outputs]) -> str:
    for _, samples in group_samples(cases, outputs):
        if all(np.array_equal(sample, samples[0]) for sample in samples):
            return "it gives the same result each time"
    return ""
