"""Multi-class classification, and a first neural network."""

import numpy as np
from numpy.random import Generator

from octport.course import ex3
from octport.grading.exercises.ex2 import LOG_LOSS_TOLERANCES, REGULARIZED_COST_EDGES, make_logistic
from octport.grading.exercises.generators import (
    LARGE_COUNT,
    LARGE_LOOP_COUNT,
    MANY_EXAMPLES,
    SMALL_VALUES,
    WIDE_MATRIX,
    case_generator,
    draw_labels,
    draw_values,
)
from octport.grading.exercises.penalties import list_penalty_mistakes, scale_lambda
from octport.grading.spec import Case, ExerciseSpec, Tolerance


@case_generator
def _make_training_set(random: Generator, m: int, n: int, num_labels: int, lambda_: float) -> Case:
    X, y = draw_values(random, m, n), draw_labels(random, m, num_labels)
    return {"X": X, "y": y, "num_labels": num_labels, "lambda_": lambda_}


@case_generator
def _make_classifiers(
    random: Generator, m: int, n: int, label_count: int, *, scale: float = 1, bias: float = 0
) -> Case:
    all_theta = draw_values(random, label_count, n + 1, scale=scale)
    all_theta[:, 0] += bias
    # Many examples get more digits, so that no two scores tie.
    return {"all_theta": all_theta, "X": random.uniform(-1.5, 1.5, (m, n)).round(2 + m // 1000)}


@case_generator
def _make_network(
    random: Generator,
    m: int,
    n: int,
    hidden_count: int,
    label_count: int,
    *,
    scale: float = 2,
    bias: float = 0,
) -> Case:
    Theta1 = draw_values(random, hidden_count, n + 1)
    Theta2 = draw_values(random, label_count, hidden_count + 1, scale=scale)
    # Biases that nearly cancel the hidden units' mean, so that the labels vary.
    Theta2[:, 0] = (Theta2[:, 0] / 3 - Theta2[:, 1:].sum(axis=1) / 2 + bias).round(8)
    return {"Theta1": Theta1, "Theta2": Theta2, "X": draw_values(random, m, n)}


_LOW_SCORES = "examples for which every label has a probability below 0.5"
_HIGH_SCORES = "examples for which several labels have a probability close to 1"

SPECS = [
    ExerciseSpec(
        "ex3",
        ex3.lrCostFunction,
        ("J", "grad"),
        [make_logistic(*size) for size in [(5, 4, 3.0), (4, 2, 2.0), (9, 3, 0.3), (12, 6, 0.0)]],
        REGULARIZED_COST_EDGES,
        list_penalty_mistakes(ex3.lrCostFunction),
        LOG_LOSS_TOLERANCES,
    ),
    ExerciseSpec(
        "ex3",
        ex3.oneVsAll,
        ("all_theta",),
        [_make_training_set(*size) for size in [(30, 3, 10, 0.5), (9, 2, 3, 2.0), (16, 4, 4, 3.0)]],
        {
            "more than ten labels": _make_training_set(24, 2, 11, 20.0),
            WIDE_MATRIX: _make_training_set(6, 9, 3, 2.0),
            MANY_EXAMPLES: _make_training_set(LARGE_LOOP_COUNT, 2, 3, 0.1),
        },
        {"lambda is not passed on": scale_lambda(ex3.oneVsAll, lambda case: 0)},
        # Any optimiser that converges passes.
        {"all_theta": Tolerance(relative=5e-3, normwise=5e-3)},
    ),
    ExerciseSpec(
        "ex3",
        ex3.predictOneVsAll,
        ("p",),
        [_make_classifiers(*size) for size in [(40, 4, 10), (6, 2, 3), (20, 3, 4)]],
        {
            "a single example": _make_classifiers(1, 3, 4),
            "more than ten labels": _make_classifiers(60, 6, 26),
            WIDE_MATRIX: _make_classifiers(8, 41, 4, scale=0.3),
            "as many labels as examples": _make_classifiers(6, 5, 6),
            _LOW_SCORES: _make_classifiers(10, 2, 4, bias=-12),
            _HIGH_SCORES: _make_classifiers(10, 2, 4, bias=12),
            SMALL_VALUES: _make_classifiers(10, 2, 4, scale=1e-5),
            MANY_EXAMPLES: _make_classifiers(LARGE_COUNT, 3, 3),
        },
        {
            "these are the largest values, where their labels are asked for": (
                lambda all_theta, X: ex3.sigmoid(np.insert(X, 0, 1, 1) @ all_theta.T).max(axis=1)
            )
        },
    ),
    ExerciseSpec(
        "ex3",
        ex3.predict,
        ("p",),
        [_make_network(*size) for size in [(40, 6, 25, 10), (8, 2, 4, 3), (30, 4, 3, 5)]],
        {
            "a single example": _make_network(1, 3, 4, 5),
            "more than ten labels": _make_network(60, 5, 31, 26),
            WIDE_MATRIX: _make_network(8, 41, 4, 4),
            "as many labels as examples": _make_network(6, 5, 6, 6),
            _LOW_SCORES: _make_network(10, 3, 4, 4, bias=-12),
            _HIGH_SCORES: _make_network(10, 3, 4, 4, bias=12),
            SMALL_VALUES: _make_network(10, 3, 4, 4, scale=1e-4),
            MANY_EXAMPLES: _make_network(LARGE_COUNT, 3, 4, 3),
        },
        {
            "the hidden layer has no sigmoid": lambda Theta1, Theta2, X: ex3.predictOneVsAll(
                Theta2, np.insert(X, 0, 1, 1) @ Theta1.T
            )
        },
        is_shared=True,
    ),
]
