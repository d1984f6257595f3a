"""Logistic regression."""

import numpy as np
from numpy.random import Generator

from octport.course import ex2
from octport.grading.exercises.generators import (
    LARGE_COUNT,
    LARGE_VALUES,
    MANY_EXAMPLES,
    SMALL_VALUES,
    SQUARE_MATRIX,
    WIDE_MATRIX,
    case_generator,
    draw_design_matrix,
    draw_labels,
    draw_values,
)
from octport.grading.exercises.penalties import list_penalty_mistakes
from octport.grading.spec import Case, CaseGenerator, ExerciseSpec, Tolerance

# Admits a guard such as log(h + 1e-7). The gradient keeps the default tolerance.
LOG_LOSS_TOLERANCES = {"J": Tolerance(relative=2e-5)}
# Forms such as 1 - g and (1 + tanh(z/2)) / 2 have an absolute rounding error.
SIGMOID_TOLERANCES = {"g": Tolerance(normwise=0, absolute=1e-12)}


@case_generator
def make_logistic(
    random: Generator,
    m: int,
    n: int,
    lambda_: float = 1.0,
    *,
    feature_scale: float = 1,
    max_logit: float | None = None,
    label_count: int = 2,
) -> Case:
    X = draw_design_matrix(random, m, n, feature_scale)
    theta = draw_values(random, n, scale=0.6 / max(feature_scale, 1))
    if max_logit:
        theta = (theta * max_logit / np.abs(X @ theta).max()).round(2)
    y = 2.0 - draw_labels(random, m, label_count)
    return {"theta": theta, "X": X, "y": y, "lambda_": lambda_}


@case_generator
def _make_confident_errors(random: Generator, n: int) -> Case:
    """Each example with both labels, at logits up to 7.2, where h is 7e-4 from 0 or 1."""
    case = make_logistic(4, n, max_logit=7.2)(random)
    return case | {"X": case["X"].repeat(2, axis=0), "y": np.tile([0.0, 1.0], 4)}


@case_generator
def _make_boundary_offsets(random: Generator, *distances: float) -> Case:
    """An example on each side of the decision boundary, at each of `distances`."""
    feature = 2 + np.outer(distances, [1, -1]).ravel()
    return {"theta": np.array([-1.0, 0.5]), "X": np.column_stack([np.ones(len(feature)), feature])}


@case_generator
def _make_logits(random: Generator, *shape: int, scale: float = 4) -> Case:
    return {"z": draw_values(random, *shape, scale=scale)}


def list_cost_edges(n: int) -> dict[str, CaseGenerator]:
    return {
        "confident predictions": _make_confident_errors(n),
        "examples of only one class": make_logistic(5, n, label_count=1),
        SMALL_VALUES: make_logistic(6, n, 1e-4, feature_scale=1e-5),
        LARGE_VALUES: make_logistic(6, n, 300.0, feature_scale=1e3),
        MANY_EXAMPLES: make_logistic(LARGE_COUNT, n),
    }


REGULARIZED_COST_EDGES = {
    WIDE_MATRIX: make_logistic(4, 41, max_logit=3),
    SQUARE_MATRIX: make_logistic(4, 4),
    "a large lambda": make_logistic(6, 3, 300.0),
} | list_cost_edges(3)
SIGMOID_GENERATORS = [_make_logits(*shape) for shape in [(2, 3), (), (4,), (1, 3), (3, 3)]]
SIGMOID_EDGES: dict[str, CaseGenerator] = {
    "zero and very small values": lambda random: {"z": np.array([0, 1e-5, -1e-5, 0.01, -0.01])},
    LARGE_VALUES: lambda random: {"z": np.array([[7.0, 12, 17, 24, 60]]) * [[1], [-1]]},
    "a large matrix": _make_logits(131, 41),
}

SPECS = [
    ExerciseSpec(
        "ex2",
        ex2.sigmoid,
        ("g",),
        SIGMOID_GENERATORS,
        SIGMOID_EDGES,
        {"the exponent's sign is wrong": lambda z: ex2.sigmoid(-z)},
        SIGMOID_TOLERANCES,
        is_shared=True,
    ),
    # The first part of the exercise has two features, and submissions may assume so.
    ExerciseSpec(
        "ex2",
        ex2.costFunction,
        ("J", "grad"),
        [make_logistic(m, 3) for m in (100, 4, 7, 12)],
        list_cost_edges(3),
        {
            "the sum is not divided by m": lambda **case: tuple(
                len(case["y"]) * output for output in ex2.costFunction(**case)
            ),
            "the sigmoid is missing from the gradient": lambda theta, X, y: (
                ex2.costFunction(theta, X, y)[0],
                X.T @ (X @ theta - y) / len(y),
            ),
        },
        LOG_LOSS_TOLERANCES,
    ),
    ExerciseSpec(
        "ex2",
        ex2.predict,
        ("p",),
        [make_logistic(*size) for size in [(100, 3), (6, 2), (20, 4), (40, 6)]],
        {
            "examples close to the decision boundary": _make_boundary_offsets(0.03, 1e-3, 1e-6),
            "confident predictions": _make_boundary_offsets(30, 100, 400),
            WIDE_MATRIX: make_logistic(9, 41),
            SQUARE_MATRIX: make_logistic(8, 8),
            MANY_EXAMPLES: make_logistic(LARGE_COUNT, 4),
        },
        {
            "the threshold 0.5 is for the sigmoid's value, not for its argument": (
                lambda theta, X: X @ theta >= 0.5
            ),
            "these are probabilities, where labels 0 and 1 are asked for": (
                lambda theta, X: ex2.sigmoid(X @ theta)
            ),
        },
        is_shared=True,
    ),
    ExerciseSpec(
        "ex2",
        ex2.costFunctionReg,
        ("J", "grad"),
        [make_logistic(*size) for size in [(118, 28, 1.5), (4, 2, 2.0), (7, 4, 0.3), (12, 6, 0.0)]],
        REGULARIZED_COST_EDGES,
        list_penalty_mistakes(ex2.costFunctionReg),
        LOG_LOSS_TOLERANCES,
    ),
]
