"""Anomaly detection and collaborative filtering."""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from octport.course import ex8
from octport.grading.exercises.generators import (
    LARGE_COUNT,
    LARGE_LOOP_COUNT,
    LARGE_VALUES,
    MANY_EXAMPLES,
    SMALL_VALUES,
    SQUARE_MATRIX,
    WIDE_MATRIX,
    case_generator,
    draw_values,
    make_features_with_outlier,
    round_to_scale,
)
from octport.grading.exercises.penalties import scale_lambda
from octport.grading.exercises.unrolling import list_unrolling_mistakes
from octport.grading.spec import Case, ExerciseSpec, Outputs


@case_generator
def _make_examples(random: Generator, m: int, n: int, scale: float = 1, mean: float = 2) -> Case:
    return {"X": round_to_scale(draw_values(random, m, n, scale=scale) + mean * scale, scale)}


@case_generator
def _make_densities(
    random: Generator, m: int, anomaly_ranks: Sequence[int], spacing: float = 0.01
) -> Case:
    """Densities about `spacing` apart. The template's 1,000 steps separate them up to m = 400."""
    ranks = random.permutation(m)
    pval = round_to_scale((ranks + random.uniform(1, 1.5, m)) * spacing, spacing)
    return {"yval": np.isin(ranks, anomaly_ranks).astype(float), "pval": pval}


def _make_many_densities(random: Generator) -> Case:
    """Groups of equal densities, which the template's steps still separate."""
    levels = random.integers(1, 30, LARGE_LOOP_COUNT)
    is_anomaly = random.random(LARGE_LOOP_COUNT) < np.where(levels < 4, 0.8, 0.03)
    return {"yval": is_anomaly.astype(float), "pval": levels / 100}


def _normalize_threshold(case: Case, actual: Outputs, expected: Outputs) -> Outputs:
    """Every threshold that flags the same examples, by < or by <=, is equivalent."""
    epsilon, F1 = actual
    if epsilon.size != 1:
        return actual
    is_equivalent = any(
        np.array_equal(is_below(case["pval"], epsilon.item()), case["pval"] < expected[0])
        for is_below in (np.less, np.less_equal)
    )
    return expected[0] if is_equivalent else epsilon, F1


@case_generator
def _make_ratings(
    random: Generator,
    user_count: int,
    movie_count: int,
    feature_count: int,
    lambda_: float,
    scale: float = 1,
) -> Case:
    # Every movie and every user has both rated and unrated entries.
    R = np.add.outer(np.arange(movie_count), 2 * np.arange(user_count)) % 3 > 0
    return {
        "params": draw_values(random, (user_count + movie_count) * feature_count, scale=scale),
        "Y": R * random.integers(1, 6, R.shape) * float(scale) ** 2,
        "R": R,
        "num_users": user_count,
        "num_movies": movie_count,
        "num_features": feature_count,
        "lambda_": lambda_,
    }


def _make_centered_ratings(random: Generator) -> Case:
    case = _make_ratings(3, 4, 2, 1.0)(random)
    return case | {"Y": case["R"] * (np.arange(12.0).reshape(4, 3) % 5 - 2)}


def _make_masked_ratings(random: Generator) -> Case:
    case = _make_ratings(3, 4, 2, 1.0)(random)
    return case | {"Y": np.where(case["R"], case["Y"], 3)}


def _make_sparse_ratings(random: Generator) -> Case:
    case = _make_ratings(4, 5, 2, 1.0)(random)
    R = np.tri(5, 4, -2, dtype=bool)
    return case | {"R": R, "Y": R * random.integers(1, 6, R.shape).astype(float)}


def _get_parameter_shapes(case: Case) -> list[tuple[int, int]]:
    return [(case[name], case["num_features"]) for name in ("num_movies", "num_users")]


SPECS = [
    ExerciseSpec(
        "ex8",
        ex8.estimateGaussian,
        ("mu", "sigma2"),
        [_make_examples(307, 2), _make_examples(4, 3), _make_examples(15, 11, mean=-0.5)],
        {
            WIDE_MATRIX: _make_examples(3, 23),
            SQUARE_MATRIX: _make_examples(4, 4),
            "an outlier": make_features_with_outlier,
            SMALL_VALUES: _make_examples(5, 2, 1e-4),
            LARGE_VALUES: _make_examples(5, 2, 1e6),
            MANY_EXAMPLES: _make_examples(LARGE_COUNT, 2),
        },
        {
            "n against n-1: the exercise divides by m, and Octave's var by m - 1": (
                lambda X: (X.mean(axis=0), X.var(axis=0, ddof=1))
            ),
            "the standard deviation in place of the variance": (
                lambda X: (X.mean(axis=0), X.std(axis=0))
            ),
        },
    ),
    ExerciseSpec(
        "ex8",
        ex8.selectThreshold,
        ("bestEpsilon", "bestF1"),
        [_make_densities(m, [0, 2, 3, m // 2, m - 2]) for m in (40, 16, 25)],
        {
            # F1 has a lower local maximum first, and accuracy is highest there.
            "a best threshold high in the range": _make_densities(20, [0, 1, 6, 9, 12, 13, 15]),
            "a best threshold in a narrow interval": _make_densities(397, [0, 1, 3, 4, 5, 200]),
            "a low best F1": _make_densities(30, [11, 24]),
            SMALL_VALUES: _make_densities(16, [0, 2, 3, 9], 1e-19),
            LARGE_VALUES: _make_densities(16, [0, 2, 3, 9], 100),
            MANY_EXAMPLES: _make_many_densities,
        },
        normalize_outputs=_normalize_threshold,
    ),
    ExerciseSpec(
        "ex8",
        ex8.cofiCostFunc,
        ("J", "grad"),
        [
            _make_ratings(*size)
            for size in [(4, 5, 3, 1.5), (3, 4, 2, 2.0), (6, 3, 4, 0.0), (5, 7, 2, 0.3)]
        ],
        {
            "ratings that are zero or negative, as after mean normalisation": (
                _make_centered_ratings
            ),
            "non-zero entries of Y where R is 0": _make_masked_ratings,
            "movies and users with one rating or none": _make_sparse_ratings,
            "as many users as movies and features": _make_ratings(4, 4, 4, 1.0),
            SMALL_VALUES: _make_ratings(3, 4, 2, 1e-6, 1e-3),
            LARGE_VALUES: _make_ratings(3, 4, 2, 300.0, 100),
            "many movies, users and features": _make_ratings(23, 131, 13, 1.0),
        },
        {
            "movies that a user has not rated are counted: R must mask them": (
                lambda **case: ex8.cofiCostFunc(**case | {"R": np.ones(case["R"].shape)})
            ),
            "the regularisation term is missing": scale_lambda(ex8.cofiCostFunc, lambda case: 0),
            "the penalty is twice too large": scale_lambda(ex8.cofiCostFunc, lambda case: 2),
        }
        | list_unrolling_mistakes(ex8.cofiCostFunc, _get_parameter_shapes),
    ),
]
