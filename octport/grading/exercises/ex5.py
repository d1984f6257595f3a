"""Bias and variance."""

from typing import Any

import numpy as np
from numpy.random import Generator

from octport.course import ex5
from octport.grading.exercises.generators import (
    LARGE_COUNT,
    LARGE_LOOP_COUNT,
    LARGE_VALUES,
    MANY_EXAMPLES,
    SMALL_VALUES,
    SQUARE_MATRIX,
    WIDE_MATRIX,
    case_generator,
    draw_design_matrix,
    draw_values,
)
from octport.grading.exercises.penalties import list_penalty_mistakes
from octport.grading.spec import Case, ExerciseSpec, Outputs, Tolerance


@case_generator
def _make_regression(
    random: Generator,
    m: int,
    n: int,
    lambda_: float = 1.0,
    validation_count: int = 5,
    *,
    scale: float = 1,
    feature_scale: float = 1,
) -> Case:
    return {
        "X": draw_design_matrix(random, m, n, feature_scale),
        "y": draw_values(random, m, scale=3 * scale),
        "Xval": draw_design_matrix(random, validation_count, n, feature_scale),
        "yval": draw_values(random, validation_count, scale=3 * scale),
        "theta": draw_values(random, n, scale=scale),
        "lambda_": lambda_,
    }


@case_generator
def _make_feature(random: Generator, m: int, p: int, scale: float = 2) -> Case:
    return {"X": draw_values(random, m, scale=scale), "p": p}


def _compute_errors(case: Case, fits: list[tuple[int, int, float]], is_penalized: bool) -> Outputs:
    """Training and validation errors. A fit is (training count, validation count, lambda)."""
    X, y, Xval, yval = (case[name] for name in ("X", "y", "Xval", "yval"))
    errors = []
    for m, validation_count, lambda_ in fits:
        theta = ex5.trainLinearReg(X[:m], y[:m], lambda_)
        datasets = [(X[:m], y[:m]), (Xval[:validation_count], yval[:validation_count])]
        errors.append(
            [
                ex5.linearRegCostFunction(*data, theta, lambda_ * is_penalized)[0]
                for data in datasets
            ]
        )
    return tuple(np.transpose(errors))


def _compute_learning_curve(case: Case, *, is_penalized: bool, is_truncated: bool) -> Outputs:
    sizes = range(1, len(case["y"]) + 1)
    fits = [(m, m if is_truncated else len(case["yval"]), case["lambda_"]) for m in sizes]
    return _compute_errors(case, fits, is_penalized)


def _compute_penalized_validation_curve(**case: Any) -> Outputs:
    lambdas = ex5.validationCurve(**case)[0]
    fits = [(len(case["y"]), len(case["yval"]), lambda_) for lambda_ in lambdas]
    return lambdas, *_compute_errors(case, fits, is_penalized=True)


_PENALIZED_ERRORS = "the errors include the penalty: lambda is for training only"
# Any optimiser that converges passes. Optimisers stop at an absolute gradient norm, so the curves
# have no case with very small values.
_CURVE_TOLERANCES = dict.fromkeys(
    ("error_train", "error_val"), Tolerance(relative=2e-3, normwise=2e-4)
)

SPECS = [
    ExerciseSpec(
        "ex5",
        ex5.linearRegCostFunction,
        ("J", "grad"),
        [_make_regression(*size) for size in [(12, 2, 1.5), (4, 3, 2.0), (9, 5, 0.3), (7, 4, 0.0)]],
        {
            "a single example, as at the start of a learning curve": _make_regression(1, 3),
            WIDE_MATRIX: _make_regression(3, 23),
            SQUARE_MATRIX: _make_regression(4, 4),
            "a small lambda": _make_regression(5, 3, 1e-3),
            SMALL_VALUES: _make_regression(5, 3, scale=1e-6),
            LARGE_VALUES: _make_regression(5, 3, 300.0, scale=1e6),
            MANY_EXAMPLES: _make_regression(LARGE_COUNT, 3),
        },
        list_penalty_mistakes(ex5.linearRegCostFunction),
    ),
    # With a positive lambda, even the fit to one example has a single optimum.
    ExerciseSpec(
        "ex5",
        ex5.learningCurve,
        ("error_train", "error_val"),
        [_make_regression(*size) for size in [(12, 2, 1.0, 21), (4, 2, 2.0, 6), (6, 3, 0.5, 8)]],
        {
            WIDE_MATRIX: _make_regression(3, 5, 3.0, 4),
            LARGE_VALUES: _make_regression(3, 2, scale=100),
            "many validation examples": _make_regression(3, 2, 1.0, LARGE_LOOP_COUNT),
            "many training examples and few validation examples": _make_regression(23, 2, 10.0),
        },
        {
            _PENALIZED_ERRORS: lambda **case: _compute_learning_curve(
                case, is_penalized=True, is_truncated=False
            ),
            "the validation error must use the whole validation set": (
                lambda **case: _compute_learning_curve(case, is_penalized=False, is_truncated=True)
            ),
            "lambda is not used for training": (
                lambda **case: ex5.learningCurve(**case | {"lambda_": 0})
            ),
        },
        _CURVE_TOLERANCES,
    ),
    ExerciseSpec(
        "ex5",
        ex5.polyFeatures,
        ("X_poly",),
        [_make_feature(*size) for size in [(12, 8), (4, 3), (7, 2), (3, 5)]],
        {
            "zeros and ones": lambda random: {"X": np.array([0.0, 1, -1, 2]), "p": 3},
            "degree 1": _make_feature(4, 1),
            "a high degree": _make_feature(3, 23),
            "as many powers as examples": _make_feature(4, 4),
            SMALL_VALUES: _make_feature(3, 4, 1e-4),
            LARGE_VALUES: _make_feature(3, 8, 70),
            MANY_EXAMPLES: _make_feature(LARGE_COUNT, 2),
        },
        {"the powers start at 0, not at 1": lambda X, p: X[:, None] ** np.arange(p)},
        {"X_poly": Tolerance(normwise=0)},  # powers do not cancel, and span many magnitudes
    ),
    ExerciseSpec(
        "ex5",
        ex5.validationCurve,
        ("lambda_vec", "error_train", "error_val"),
        [_make_regression(12, 3, validation_count=21), _make_regression(6, 2, validation_count=4)],
        {
            "small features, where even the smallest lambda matters": _make_regression(
                5, 3, feature_scale=0.1
            ),
            "many examples with large values": _make_regression(131, 2, 0, 149, scale=100),
        },
        {_PENALIZED_ERRORS: _compute_penalized_validation_curve},
        _CURVE_TOLERANCES,
        provided_outputs=("lambda_vec",),
    ),
]
