"""Random inputs that several exercises share."""

from collections.abc import Callable
from typing import Concatenate

import numpy as np
from numpy.random import Generator

from octport.grading.spec import Case, CaseGenerator
from octport.runtime.values import Array

# Primes, so that no block size divides them. The course's largest labelled set has 5,000 examples.
LARGE_COUNT = 5003
LARGE_LOOP_COUNT = 1237  # for functions whose loop over the examples has an expensive body

MANY_EXAMPLES = "many examples"
WIDE_MATRIX = "more features than examples"
SQUARE_MATRIX = "as many features as examples"
SMALL_VALUES = "very small values"
LARGE_VALUES = "very large values"


def case_generator[**P](
    generate: Callable[Concatenate[Generator, P], Case],
) -> Callable[P, CaseGenerator]:
    """Curry `generate(random, ...)`, so that a spec lists sizes and generates cases on demand."""
    return lambda *args, **kwargs: lambda random: generate(random, *args, **kwargs)


def draw_values(random: Generator, *shape: int, scale: float = 1) -> Array:
    """Non-zero values with few significant digits, which are easy to read in a report."""
    values = scale * random.uniform(0.1, 1.5, shape) * random.choice([-1, 1], shape)
    return round_to_scale(values, scale)


def round_to_scale(values: Array, scale: float) -> Array:
    """Keep two decimal digits below the leading digit of `scale`."""
    return values.round(2 - int(np.floor(np.log10(scale))))


def draw_design_matrix(random: Generator, m: int, n: int, scale: float = 1) -> Array:
    """An m x n matrix whose first column is ones."""
    return np.column_stack([np.ones(m), draw_values(random, m, n - 1, scale=scale)])


def make_features_with_outlier(random: Generator) -> Case:
    X = draw_values(random, 70, 2)
    X[7] = 90, -60
    return {"X": X}


def draw_labels(random: Generator, m: int, label_count: int) -> Array:
    """Each of 1 to `label_count`, about equally often."""
    return random.permutation(np.arange(m) % label_count + 1)
