"""K-means and principal component analysis."""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from octport.course import ex7
from octport.grading.exercises.generators import (
    LARGE_COUNT,
    LARGE_LOOP_COUNT,
    LARGE_VALUES,
    MANY_EXAMPLES,
    SMALL_VALUES,
    SQUARE_MATRIX,
    WIDE_MATRIX,
    case_generator,
    draw_labels,
    draw_values,
    round_to_scale,
)
from octport.grading.exercises.sampling import group_samples, validate_variation
from octport.grading.spec import Case, ExerciseSpec, Outputs, Tolerance
from octport.runtime.values import Array


@case_generator
def _make_points(random: Generator, m: int, n: int, K: int, scale: float = 1) -> Case:
    return {
        "X": draw_values(random, m, n, scale=3 * scale),
        "centroids": draw_values(random, K, n, scale=2 * scale),
        "idx": draw_labels(random, m, K),
        "K": K,
        "U": np.linalg.qr(draw_values(random, n, n))[0],
        "Z": draw_values(random, m, K, scale=scale),
    }


def _make_points_with_zeros(random: Generator) -> Case:
    X = np.array([[0.0, 2], [0, 0], [3, 0], [1, 1], [3, 0], [5, 4], [1, 1]])
    return {"X": X, "idx": np.array([1, 1, 2, 1, 2, 2, 2]), "K": 2}


def _make_points_at_centroids(random: Generator) -> Case:
    """The first iteration of K-means, whose centroids are examples."""
    X = draw_values(random, 8, 2)
    return {"X": X, "centroids": X[[5, 0, 3]]}


@case_generator
def _make_distinct_points(random: Generator, m: int, n: int, K: int) -> Case:
    """Points near a sphere, so that a distance-weighted choice (k-means++) favours none."""
    X = random.normal(size=(m, n)) if m > n else np.eye(m, n) + random.uniform(0, 0.05, (m, n))
    return {"X": (X / np.linalg.norm(X, axis=1, keepdims=True)).round(4), "K": K}


@case_generator
def _make_centered_points(random: Generator, m: int, n: int, scale: float = 1) -> Case:
    X = draw_values(random, m, n, scale=scale) * np.arange(1, n + 1)
    X = round_to_scale(X - X.mean(axis=0), scale / 10)
    X[-1] = round_to_scale(-X[:-1].sum(axis=0), scale / 10)
    return {"X": X}


def _match_rows(centroids: Array, X: Array) -> Array:
    """A K x m mask of the examples that each centroid equals."""
    return (centroids[:, None] == X).all(axis=2)


def _validate_centroids(case: Case, centroids: Array) -> str:
    X, K = case["X"], case["K"]
    if centroids.shape != (K, X.shape[1]):
        return f"the size should be {K}x{X.shape[1]}"
    if not _match_rows(centroids, X).any(axis=1).all():
        return "each centroid should be one of the examples"
    if len(np.unique(centroids, axis=0)) < K:
        return "the same example is picked twice, which leaves a cluster empty"
    return ""


def _validate_centroid_sample(cases: Sequence[Case], outputs: Sequence[Outputs]) -> str:
    """Any subset of the examples must be possible. A uniform choice fails with p < 1e-9."""
    if error := validate_variation(cases, outputs):
        return error
    for case, samples in group_samples(cases, outputs):
        m, K, call_count = len(case["X"]), case["K"], len(samples)
        rows = np.sort([_match_rows(sample, case["X"]).argmax(axis=1) for sample in samples]) + 1
        prefix = f"in {call_count} calls with {m} examples and K = {K}, it"
        if rows.size >= 10 * m:
            frequencies = np.bincount(rows.ravel(), minlength=m + 1)[1:]
            if frequencies.min() == 0:
                return f"{prefix} never picks row {frequencies.argmin() + 1}"
            if frequencies.max() == call_count:
                return f"{prefix} always picks row {frequencies.argmax() + 1}"
        elif rows.min() > 0.3 * m or rows.max() < 0.7 * m:
            return f"{prefix} picks only from rows {rows.min()} to {rows.max()}"
        elif (np.median(np.diff(rows), axis=1) == 1).all():
            return f"{prefix} always picks consecutive rows"
    return ""


def _align_components(case: Case, actual: Outputs, expected: Outputs) -> Outputs:
    """Either sign of a component is right, and NumPy's svd returns S as a vector."""
    U, S = actual
    if U.shape == expected[0].shape:
        U = np.where(np.sum(U * expected[0], axis=0) < 0, -U, U)
    return U, np.diag(S.ravel()) if S.size == len(expected[1]) else S


def _scale_variances(X: Array, factor: float) -> tuple[Array, Array]:
    U, S = ex7.pca(X)
    return U, factor * S


_SINGLETON_CLUSTER = "a cluster of one example"
_SCALE_EDGES = {
    SMALL_VALUES: _make_points(12, 3, 3, 1e-6),
    LARGE_VALUES: _make_points(12, 3, 3, 1e4),
}
_PROJECTION_GENERATORS = [_make_points(*size) for size in [(50, 2, 1), (4, 3, 2), (9, 5, 3)]]
_PROJECTION_EDGES = {
    "all components kept": _make_points(5, 3, 3),
    WIDE_MATRIX: _make_points(3, 131, 103),
    SQUARE_MATRIX: _make_points(4, 4, 2),
    **_SCALE_EDGES,
    MANY_EXAMPLES: _make_points(LARGE_COUNT, 2, 1),
}

SPECS = [
    ExerciseSpec(
        "ex7",
        ex7.findClosestCentroids,
        ("idx",),
        [_make_points(*size) for size in [(60, 2, 3), (6, 3, 2), (40, 4, 5)]],
        {
            "examples that are centroids": _make_points_at_centroids,
            "many centroids": _make_points(60, 3, 23),
            WIDE_MATRIX: _make_points(7, 23, 3),
            **_SCALE_EDGES,
            MANY_EXAMPLES: _make_points(LARGE_LOOP_COUNT, 3, 3),
        },
        {
            "the distance is not the Euclidean one": lambda X, centroids: (
                np.abs(X[:, None] - centroids).sum(axis=2).argmin(axis=1) + 1
            ),
            "the farthest centroid is chosen": lambda X, centroids: (
                ((X[:, None] - centroids) ** 2).sum(axis=2).argmax(axis=1) + 1
            ),
        },
        advisory_edges=(WIDE_MATRIX,),
    ),
    ExerciseSpec(
        "ex7",
        ex7.computeCentroids,
        ("centroids",),
        [_make_points(*size) for size in [(31, 2, 3), (7, 3, 2), (22, 4, 5)]],
        {
            _SINGLETON_CLUSTER: _make_points(3, 2, 2),
            "zeros and repeated examples": _make_points_with_zeros,
            "many centroids": _make_points(60, 3, 23),
            WIDE_MATRIX: _make_points(7, 23, 3),
            **_SCALE_EDGES,
            MANY_EXAMPLES: _make_points(LARGE_COUNT, 2, 2),
        },
        {
            "the sums are divided by all m examples, not by those of each cluster": (
                lambda X, idx, K: (np.arange(1, K + 1)[:, None] == idx) @ X / len(X)
            ),
        },
        advisory_edges=(_SINGLETON_CLUSTER, WIDE_MATRIX),
    ),
    ExerciseSpec(
        "ex7",
        ex7.kMeansInitCentroids,
        ("centroids",),
        [
            _make_distinct_points(30, 2, 3),
            *[_make_distinct_points(6, 7, 3)] * 40,
            *[_make_distinct_points(LARGE_COUNT, 3, 16)] * 4,
        ],
        {"as many centroids as examples": _make_distinct_points(9, 3, 9)},
        validate_outputs=_validate_centroids,
        validate_sample=_validate_centroid_sample,
    ),
    ExerciseSpec(
        "ex7",
        ex7.pca,
        ("U", "S"),
        [_make_centered_points(*size) for size in [(50, 2), (5, 3), (12, 4)]],
        {
            "many features": _make_centered_points(60, 23),
            SMALL_VALUES: _make_centered_points(6, 3, 1e-5),
            LARGE_VALUES: _make_centered_points(6, 3, 1e5),
            MANY_EXAMPLES: _make_centered_points(LARGE_COUNT, 2),
        },
        {
            "the covariance is not divided by m": lambda X: _scale_variances(X, len(X)),
            "n against n-1: the exercise divides by m, and cov by m - 1": (
                lambda X: _scale_variances(X, len(X) / (len(X) - 1))
            ),
        },
        {"U": Tolerance(absolute=1e-7)},  # the columns are unit vectors
        normalize_outputs=_align_components,
    ),
    ExerciseSpec(
        "ex7",
        ex7.projectData,
        ("Z",),
        _PROJECTION_GENERATORS,
        _PROJECTION_EDGES,
        {"the components are U's columns, not its rows": lambda X, U, K: X @ U[:K].T},
    ),
    ExerciseSpec(
        "ex7",
        ex7.recoverData,
        ("X_rec",),
        _PROJECTION_GENERATORS,
        _PROJECTION_EDGES,
        {"the components are U's columns, not its rows": lambda Z, U, K: Z @ U[:K]},
    ),
]
