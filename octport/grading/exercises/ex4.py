"""Training a neural network."""

import numpy as np
from numpy.random import Generator

from octport.course import ex4
from octport.grading.exercises.ex2 import (
    LOG_LOSS_TOLERANCES,
    SIGMOID_EDGES,
    SIGMOID_GENERATORS,
    SIGMOID_TOLERANCES,
)
from octport.grading.exercises.generators import (
    LARGE_LOOP_COUNT,
    LARGE_VALUES,
    MANY_EXAMPLES,
    SMALL_VALUES,
    WIDE_MATRIX,
    case_generator,
    draw_labels,
    draw_values,
)
from octport.grading.exercises.penalties import list_penalty_mistakes
from octport.grading.exercises.sampling import validate_variation
from octport.grading.exercises.unrolling import list_unrolling_mistakes
from octport.grading.spec import Case, ExerciseSpec
from octport.runtime.values import Array

# Limits on the standard deviation of a unit's input, for features of unit variance. The course's
# initialisation gives 1.4 for 400 features, and weights uniform in (-1, 1) give 11.6.
_MAX_INPUT_DEVIATION = 8
_MAX_WEIGHT_DEVIATION = 0.7
_MIN_WEIGHT_DEVIATION = 1e-5
_MAX_MEAN_Z_SCORE = 6  # centred weights exceed this with probability 2e-9


@case_generator
def _make_network(
    random: Generator,
    m: int,
    n: int,
    hidden_count: int,
    label_count: int,
    lambda_: float,
    *,
    feature_scale: float = 1,
    weight_scale: float = 0.5,
) -> Case:
    weight_count = hidden_count * (n + 1) + label_count * (hidden_count + 1)
    return {
        "nn_params": draw_values(random, weight_count, scale=weight_scale),
        "input_layer_size": n,
        "hidden_layer_size": hidden_count,
        "num_labels": label_count,
        "X": draw_values(random, m, n, scale=feature_scale),
        "y": draw_labels(random, m, label_count),
        "lambda_": lambda_,
    }


def _make_missing_labels(random: Generator) -> Case:
    return _make_network(6, 2, 3, 5, 1.0)(random) | {"y": np.array([4, 2, 2, 4, 4, 2])}


def _get_weight_shapes(case: Case) -> list[tuple[int, int]]:
    hidden_count = case["hidden_layer_size"]
    return [(hidden_count, case["input_layer_size"] + 1), (case["num_labels"], hidden_count + 1)]


@case_generator
def _make_layer(random: Generator, L_in: int, L_out: int) -> Case:
    return {"L_in": L_in, "L_out": L_out}


def _validate_weights(case: Case, W: Array) -> str:
    """Initial weights must break the symmetry between units without saturating them."""
    row_count, column_count = case["L_out"], case["L_in"] + 1
    if W.shape != (row_count, column_count):
        return f"the size should be {row_count}x{column_count}, with a column for the bias"
    if not np.isfinite(W).all():
        return "the weights are not finite"
    weights = W[:, 1:]  # biases may start at zero
    is_rank_deficient = np.linalg.matrix_rank(weights) < min(weights.shape)
    if is_rank_deficient or np.mean(np.ptp(weights, axis=0) == 0) > 0.25:
        return "the weights are not independent, so their units would stay alike"
    deviation = weights.std()
    max_deviation = min(_MAX_WEIGHT_DEVIATION, _MAX_INPUT_DEVIATION / np.sqrt(column_count))
    if deviation > max_deviation or np.abs(W).max() > 4:
        return "the weights are not small, so the sigmoids would start saturated"
    if deviation < _MIN_WEIGHT_DEVIATION:
        return "the weights are almost zero, so their units would stay alike"
    if abs(weights.mean()) > _MAX_MEAN_Z_SCORE * deviation / np.sqrt(weights.size):
        return "the weights are not centred on zero"
    return ""


SPECS = [
    ExerciseSpec(
        "ex4",
        ex4.nnCostFunction,
        ("J", "grad"),
        [
            _make_network(30, 6, 25, 10, 1.5),
            _make_network(5, 2, 4, 3, 2.0),
            _make_network(9, 3, 2, 4, 0.0),
            _make_network(12, 4, 6, 5, 0.3),
        ],
        {
            "labels that no example has": _make_missing_labels,
            "more than ten labels": _make_network(14, 2, 3, 13, 1.0),
            WIDE_MATRIX: _make_network(4, 41, 3, 3, 1.0),
            "layers of equal size": _make_network(4, 4, 4, 4, 1.0),
            "confident predictions": _make_network(6, 2, 3, 3, 0.0, weight_scale=3),
            SMALL_VALUES: _make_network(5, 2, 3, 3, 1e-4, feature_scale=1e-4),
            LARGE_VALUES: _make_network(5, 2, 3, 3, 300.0, feature_scale=20),
            MANY_EXAMPLES: _make_network(LARGE_LOOP_COUNT, 2, 3, 3, 1.0),
        },
        list_penalty_mistakes(ex4.nnCostFunction, "nn_params")
        | list_unrolling_mistakes(ex4.nnCostFunction, _get_weight_shapes),
        LOG_LOSS_TOLERANCES,
    ),
    ExerciseSpec(
        "ex4",
        ex4.sigmoidGradient,
        ("g",),
        SIGMOID_GENERATORS,
        SIGMOID_EDGES,
        {"the sigmoid must be applied to z first": lambda z: z * (1 - z)},
        SIGMOID_TOLERANCES,
    ),
    ExerciseSpec(
        "ex4",
        ex4.randInitializeWeights,
        ("W",),
        [_make_layer(400, 25), *[_make_layer(25, 10)] * 2, _make_layer(12, 30)],
        validate_outputs=_validate_weights,
        validate_sample=validate_variation,
    ),
]
