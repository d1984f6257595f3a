"""Evaluating a choice of C and sigma by the validation error of the SVM that it gives.

The exercise accepts the search itself, or its result for the course's third dataset as constants.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.random import Generator

from octport.course import ex6
from octport.grading.exercises.generators import case_generator
from octport.grading.spec import Case, Outputs
from octport.runtime.values import Array

TEMPLATE_PARAMETERS = (1, 0.3)
_MAX_SEARCH_ERROR = 0.2  # the best pair has no error, and one that overfits has about 100%
_MAX_CONSTANT_ERROR = 0.055  # the best pair has 2.3%
_MAX_SMO_ITERATIONS = 20_000
_COURSE_SOLVER_TOLERANCE = 1e-3  # svmTrain discards smaller steps, so a smaller C trains nothing


@case_generator
def make_noisy_clusters(random: Generator, cluster_count: int, scale: float) -> Case:
    """Rings of four examples, each around a mislabelled one.

    The validation examples are near the centres, so the pairs with the lowest training error have
    the highest validation error. The set is small, since a search trains 64 models.
    """
    centers = 0.15 * np.array([[-1, -1], [1, -1], [-1, 1], [1, 1]])[:cluster_count]
    labels = np.array([0.0, 1, 1, 0])[:cluster_count]
    offsets = 0.06 * np.array([[0, 0], [1, 0], [-1, 0], [0, 1], [0, -1]])
    X = (centers[:, None] + offsets).reshape(-1, 2)
    y = np.abs(labels[:, None] - [1, 0, 0, 0, 0]).ravel()
    case: Case = {}
    for suffix, points, targets in [("", X, y), ("val", centers.repeat(6, 0), labels.repeat(6))]:
        order = random.permutation(len(points))
        points = scale * (points + random.normal(0, 0.006, points.shape))
        case |= {f"X{suffix}": points[order].round(3), f"y{suffix}": targets[order]}
    return case


def make_course_like_dataset() -> Case:
    """Synthetic data with the size, spread and best parameters of the course's third dataset."""
    random = np.random.default_rng(0)
    case: Case = {}
    for suffix, m, noise in [("", 211, 0.1), ("val", 600, 0)]:
        X = random.normal(0, [0.2, 0.3], (m, 2))
        margin = X[:, 1] - 1.3 * X[:, 0] + 0.2 * np.sin(9 * X[:, 0] + 1)
        case |= {f"X{suffix}": X, f"y{suffix}": (margin + random.normal(0, noise, m) > 0) * 1.0}
    return case


def compute_validation_error(
    X: Array, y: Array, Xval: Array, yval: Array, C: float, sigma: float
) -> float:
    weights, intercept = _train_svm(ex6.kernelMatrix(X, X, sigma), 2 * y - 1, C)
    return float(np.mean((ex6.kernelMatrix(Xval, X, sigma) @ weights + intercept > 0) != yval))


def _train_svm(K: Array, signs: Array, C: float) -> tuple[Array, float]:
    """The signed dual weights and the intercept, by SMO on the maximal violating pair.

    scikit-learn is an optional dependency, and SciPy's general solvers take seconds for this.
    """
    lower, upper = np.minimum(C * signs, 0), np.maximum(C * signs, 0)
    weights, residuals = np.zeros(len(signs)), signs.copy()
    for _ in range(_MAX_SMO_ITERATIONS):
        i = np.where(weights < upper, residuals, -np.inf).argmax()
        j = np.where(weights > lower, residuals, np.inf).argmin()
        if (violation := residuals[i] - residuals[j]) < 1e-6:
            break
        curvature = max(K[i, i] + K[j, j] - 2 * K[i, j], 1e-12)
        step = min(violation / curvature, upper[i] - weights[i], weights[j] - lower[j])
        weights[i] += step
        weights[j] -= step
        residuals -= step * (K[i] - K[j])
    return weights, (residuals[i] + residuals[j]) / 2


def validate_parameters(case: Case, C: Array, sigma: Array) -> str:
    if C.size > 1 or sigma.size > 1:
        return "C and sigma must be one number each, even when several pairs tie"
    if not (C.size and sigma.size and 0 < C.item() < np.inf and 0 < sigma.item() < np.inf):
        return "C and sigma must be positive numbers"
    return ""


def validate_choices(cases: Sequence[Case], outputs: Sequence[Outputs]) -> str:
    """No pair suits all of `cases`, so a result that does not vary with them is a constant."""
    pairs = [(C.item(), sigma.item()) for C, sigma in outputs]
    if len(set(pairs)) == 1:
        return _validate_constants(*pairs[0])
    for case, (C, sigma) in zip(cases, pairs, strict=True):
        if C < _COURSE_SOLVER_TOLERANCE:
            return f"C = {C:g} is too small to train a model"
        # The course's solver is inexact: it can succeed with a C at which an exact one underfits.
        penalties = {C, max(C, 1), max(C, 1e4)}
        error = min(compute_validation_error(**case, C=value, sigma=sigma) for value in penalties)
        if error > _MAX_SEARCH_ERROR:
            return f"{_describe_error(C, sigma, error)}, and the best pair gets none wrong"
    return ""


@cache
def _validate_constants(C: float, sigma: float) -> str:
    if (C, sigma) == TEMPLATE_PARAMETERS:
        return "C and sigma keep the template's values for every dataset"
    error = compute_validation_error(**make_course_like_dataset(), C=C, sigma=sigma)
    if error > _MAX_CONSTANT_ERROR:
        return f"on data like the course's, {_describe_error(C, sigma, error)}; the best gets 2%"
    return ""


def _describe_error(C: float, sigma: float, error: float) -> str:
    return f"C = {C:g} with sigma = {sigma:g} gets {error:.0%} of the validation set wrong"
