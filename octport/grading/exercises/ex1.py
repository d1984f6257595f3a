"""Linear regression."""

from functools import partial

import numpy as np
from numpy.random import Generator

from octport.course import ex1
from octport.grading.exercises.generators import (
    LARGE_COUNT,
    LARGE_VALUES,
    MANY_EXAMPLES,
    SMALL_VALUES,
    SQUARE_MATRIX,
    WIDE_MATRIX,
    case_generator,
    draw_design_matrix,
    draw_values,
    make_features_with_outlier,
    round_to_scale,
)
from octport.grading.spec import Case, CaseGenerator, ExerciseSpec, Mistakes, Tolerance
from octport.runtime.values import Array


@case_generator
def _make_regression(
    random: Generator,
    m: int,
    n: int,
    num_iters: int = 4,
    alpha: float = 0.05,
    *,
    scale: float = 1,
    feature_scale: float = 1,
) -> Case:
    return {
        "X": draw_design_matrix(random, m, n, feature_scale),
        "y": draw_values(random, m, scale=4 * scale),
        "theta": draw_values(random, n, scale=scale),
        "alpha": alpha,
        "num_iters": num_iters,
    }


@case_generator
def _make_features(random: Generator, m: int, n: int, scale: float = 1, mean: float = 3) -> Case:
    X = draw_values(random, m, n) * np.arange(1, n + 1) + mean
    return {"X": round_to_scale(scale * X, scale)}


def _list_regression_edges(n: int) -> dict[str, CaseGenerator]:
    return {
        SMALL_VALUES: _make_regression(5, n, scale=1e-6),
        LARGE_VALUES: _make_regression(5, n, scale=1e6),
        MANY_EXAMPLES: _make_regression(LARGE_COUNT, n),
    }


def _list_descent_edges(n: int) -> dict[str, CaseGenerator]:
    """Each step lowers the cost by more than 1e-9, and the cost stays below 1e11 (it starts at
    7e10 on the course's house prices). So a descent may test for convergence and divergence."""
    return {
        SMALL_VALUES: _make_regression(5, n, 3, 0.25, scale=2e-4),
        LARGE_VALUES: _make_regression(5, n, scale=5e4),
        MANY_EXAMPLES: _make_regression(LARGE_COUNT, n, 2),
        # At this learning rate the descent does not converge, so every iteration counts.
        "many iterations": _make_regression(n + 1, n, 10_007, 1e-4),
    }


def _run_descent(
    X: Array,
    y: Array,
    theta: Array,
    alpha: float,
    num_iters: int,
    *,
    step_factor: float = 1,
    is_averaged: bool = True,
    is_sequential: bool = False,
) -> Array:
    theta = theta.copy()
    for _ in range(num_iters):
        for index in range(len(theta)) if is_sequential else [slice(None)]:
            gradient = X.T @ (X @ theta - y) / (len(y) if is_averaged else 1)
            theta[index] -= step_factor * alpha * gradient[index]
    return theta


def _normalize_features(X: Array, sigma: Array) -> tuple[Array, Array, Array]:
    return (X - X.mean(axis=0)) / sigma, X.mean(axis=0), sigma


_COST_MISTAKES: Mistakes = {
    "1/m in place of 1/(2m)": lambda **case: 2 * ex1.computeCost(**case),
    "the sum is not divided by m": lambda **case: len(case["y"]) * ex1.computeCost(**case),
    "the sum is multiplied by m: 1/2*m is not 1/(2*m)": (
        lambda **case: len(case["y"]) ** 2 * ex1.computeCost(**case)
    ),
    "the sum is squared, not each error": (
        lambda X, y, theta: np.sum(X @ theta - y) ** 2 / (2 * len(y))
    ),
}
_DESCENT_MISTAKES: Mistakes = {
    "a non-simultaneous update: each entry of theta must come from the old theta": partial(
        _run_descent, is_sequential=True
    ),
    "the gradient is not divided by m": partial(_run_descent, is_averaged=False),
    "1/(2m) in place of 1/m: the 2 cancels in the gradient": partial(_run_descent, step_factor=0.5),
    "the step goes uphill: its sign is wrong": partial(_run_descent, step_factor=-1),
    "every step starts from the first theta": lambda num_iters, **case: _run_descent(
        **case, num_iters=1
    ),
}
_SHAPE_EDGES = {
    WIDE_MATRIX: _make_regression(3, 23, alpha=0.02),
    SQUARE_MATRIX: _make_regression(4, 4),
}

SPECS = [
    ExerciseSpec("ex1", ex1.warmUpExercise, ("A",), [lambda random: {}]),
    # The first part of the exercise has one feature, and submissions may assume so.
    ExerciseSpec(
        "ex1",
        ex1.computeCost,
        ("J",),
        [_make_regression(m, 2) for m in (97, 3, 8, 20)],
        _list_regression_edges(2),
        _COST_MISTAKES,
    ),
    ExerciseSpec(
        "ex1",
        ex1.gradientDescent,
        ("theta", "J_history"),
        [
            _make_regression(97, 2, 20, 0.01),
            _make_regression(3, 2, 1, 0.1),
            _make_regression(5, 2, 3, 1.1),
            _make_regression(12, 2, 60, 0.03),
        ],
        _list_descent_edges(2),
        _DESCENT_MISTAKES,
        provided_outputs=("J_history",),
    ),
    ExerciseSpec(
        "ex1",
        ex1.featureNormalize,
        ("X_norm", "mu", "sigma"),
        [_make_features(47, 2), _make_features(4, 3), _make_features(9, 5, mean=-1)],
        {
            WIDE_MATRIX: _make_features(3, 23),
            SQUARE_MATRIX: _make_features(4, 4),
            "an outlier": make_features_with_outlier,
            "a single feature": _make_features(6, 1),
            SMALL_VALUES: _make_features(5, 2, 1e-4),
            LARGE_VALUES: _make_features(5, 2, 1e6),
            MANY_EXAMPLES: _make_features(LARGE_COUNT, 2),
        },
        {
            "n against n-1: Octave's std divides by m - 1, and NumPy's by m unless ddof=1": (
                lambda X: _normalize_features(X, X.std(axis=0))
            ),
            "the variance in place of the standard deviation": (
                lambda X: _normalize_features(X, X.var(axis=0, ddof=1))
            ),
            "the range in place of the standard deviation": (
                lambda X: _normalize_features(X, np.ptp(X, axis=0))
            ),
        },
        is_shared=True,
    ),
    ExerciseSpec(
        "ex1",
        ex1.computeCostMulti,
        ("J",),
        [_make_regression(47, 3), _make_regression(5, 4), _make_regression(12, 6)],
        _SHAPE_EDGES | _list_regression_edges(3),
        _COST_MISTAKES,
    ),
    ExerciseSpec(
        "ex1",
        ex1.gradientDescentMulti,
        ("theta", "J_history"),
        [
            _make_regression(47, 3, 20, 0.01),
            _make_regression(5, 4, 1, 0.1),
            _make_regression(12, 6, 3, 0.3),
            _make_regression(9, 5, 60, 0.03),
        ],
        _SHAPE_EDGES | _list_descent_edges(3),
        _DESCENT_MISTAKES,
        provided_outputs=("J_history",),
    ),
    ExerciseSpec(
        "ex1",
        ex1.normalEqn,
        ("theta",),
        [_make_regression(*size) for size in [(47, 3), (4, 2), (9, 4), (15, 6)]],
        {
            SQUARE_MATRIX: _make_regression(3, 3),
            "many features": _make_regression(60, 23),
            "very small features": _make_regression(8, 3, feature_scale=1e-3),
            "very large features": _make_regression(8, 3, feature_scale=1e3),
        }
        | _list_regression_edges(3),
        # Forming X'X squares the condition number.
        tolerances={"theta": Tolerance(normwise=1e-8)},
    ),
]
