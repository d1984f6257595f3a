"""Verdicts and explanations, for functions that are called in this process."""

from pathlib import Path

import numpy as np
import pytest

from octport.course import ex1, ex2, ex3, ex5, ex6, ex7, ex8
from octport.grading.call_result import CallResult, Failure
from octport.grading.evaluation import evaluate_submission
from octport.grading.exercises import SPECS
from octport.grading.exercises.svm import compute_validation_error, make_course_like_dataset
from octport.grading.grades import Status
from octport.grading.spec import to_outputs
from octport.grading.submissions import Submission

SPECS_BY_LABEL = {spec.label: spec for spec in SPECS}
RANDOM = np.random.default_rng(0)


def grade_results(spec, results):
    submission = Submission(spec, Path("submission.py"), spec.name, "")
    return evaluate_submission(submission, [list(case.values()) for case in spec.cases], results)


@pytest.fixture
def grade_function(write_files, monkeypatch):
    def grade_function(label, function, case_count=None):
        spec = SPECS_BY_LABEL[label]
        monkeypatch.chdir(write_files(spec.fixtures))
        outputs = (to_outputs(function(**case)) for case in spec.cases[:case_count])
        return grade_results(spec, list(map(CallResult, outputs)))

    return grade_function


@pytest.mark.parametrize("label", SPECS_BY_LABEL)
def test_the_reference_is_right_and_zeros_are_not(grade_function, label):
    reference = SPECS_BY_LABEL[label].reference
    assert grade_function(label, reference).status is Status.RIGHT
    shapes = [
        np.shape(output) for output in to_outputs(reference(**SPECS_BY_LABEL[label].cases[0]))
    ]
    zeros = grade_function(label, lambda **case: tuple(map(np.zeros, shapes)))
    assert zeros.status is Status.NOT_ATTEMPTED


@pytest.mark.parametrize(
    ("label", "cause"), [(spec.label, cause) for spec in SPECS for cause in spec.mistakes]
)
def test_the_ordinary_cases_expose_and_identify_each_known_mistake(grade_function, label, cause):
    spec = SPECS_BY_LABEL[label]

    def make_mistake(**case):
        outputs = to_outputs(spec.mistakes[cause](**case))
        return outputs + to_outputs(spec.reference(**case))[len(outputs) :]

    grade = grade_function(label, make_mistake, len(spec.generators))
    assert (grade.status, grade.cause) == (Status.WRONG, cause)


def compute_row_gradient(**case):
    J, grad = ex2.costFunction(**case)
    return np.array([[J]]), grad[None, :]


def decompose_with_eigh(X):
    variances, U = np.linalg.eigh(X.T @ X / len(X))
    return U[:, ::-1] * (-1) ** np.arange(len(U)), variances[::-1]


def train_with_descent(X, y, num_labels, lambda_):
    X, Y = np.insert(X, 0, 1, 1), y[:, None] == np.arange(1, num_labels + 1)
    theta = np.zeros((X.shape[1], num_labels))
    for _ in range(1000):
        penalty = lambda_ * np.vstack([0 * theta[0], theta[1:]])
        theta -= (X.T @ (1 / (1 + np.exp(-X @ theta)) - Y) + penalty) / len(y)
    return theta.T


def select_midpoint(yval, pval):
    epsilon, F1 = ex8.selectThreshold(yval, pval)
    return (pval[pval < epsilon].max() + pval[pval >= epsilon].min()) / 2, F1


@pytest.mark.parametrize(
    ("label", "function"),
    [
        ("ex1/normalEqn", lambda X, y: np.linalg.inv(X.T @ X) @ X.T @ y),
        ("ex2/costFunction", compute_row_gradient),
        ("ex2/predict", lambda theta, X: ex2.sigmoid(X @ theta) > 0.5),
        ("ex3/oneVsAll", train_with_descent),
        ("ex4/randInitializeWeights", lambda L_in, L_out: RANDOM.normal(0, 0.1, (L_out, L_in + 1))),
        ("ex6/dataset3Params", lambda **case: (1, 0.1)),
        ("ex6/dataset3Params", lambda **case: (0.3, 0.1)),
        ("ex7/kMeansInitCentroids", lambda X, K: RANDOM.choice(X, K, replace=False)),
        ("ex7/pca", decompose_with_eigh),
        ("ex8/selectThreshold", select_midpoint),
    ],
)
def test_equivalent_results_are_right(grade_function, label, function):
    grade = grade_function(label, function)
    assert grade.status is Status.RIGHT, grade.reason


@pytest.mark.parametrize(
    ("label", "function", "text"),
    [
        ("ex1/computeCost", lambda X, y, theta: np.sum((X @ theta - y) ** 2) / 194, "hard-coded"),
        ("ex1/computeCost", lambda **case: 3 * ex1.computeCost(**case), "3 times the right value"),
        ("ex1/computeCost", lambda **case: np.nan, "J is nan"),
        ("ex2/costFunction", lambda **case: ex2.costFunction(**case)[0], "return J and grad"),
        ("ex3/predict", lambda **case: ex3.predict(**case) - 1, "0-based index"),
        (
            "ex4/randInitializeWeights",
            lambda L_in, L_out: RANDOM.random((L_out, L_in + 1)),
            "centred",
        ),
        ("ex4/randInitializeWeights", lambda L_in, L_out: RANDOM.random((L_in + 1, L_out)), "size"),
        ("ex5/polyFeatures", lambda **case: ex5.polyFeatures(**case).T, "transposed"),
        (
            "ex5/linearRegCostFunction",
            lambda **case: (ex5.linearRegCostFunction(**case)[0], 0 * case["theta"]),
            "not written yet",
        ),
        ("ex6/dataset3Params", lambda **case: (30, 30), "of the validation set wrong"),
        ("ex6/dataset3Params", lambda **case: (1, 0.01), "of the validation set wrong"),
        ("ex6/dataset3Params", lambda **case: ([1, 3], [0.1, 0.1]), "one number each"),
        ("ex6/processEmail", lambda **case: np.unique(ex6.processEmail(**case)), "word_indices is"),
        ("ex7/kMeansInitCentroids", lambda X, K: X[:K], "the same result each time"),
        ("ex7/kMeansInitCentroids", lambda X, K: RANDOM.choice(X, K), "picked twice"),
        ("ex7/kMeansInitCentroids", lambda X, K: RANDOM.permutation(X[:K]), "never picks row 4"),
        ("ex1/computeCost", lambda **case: max(ex1.computeCost(**case), 1e-9), "very small values"),
        ("ex7/pca", lambda X: (ex7.pca(X)[0].T, ex7.pca(X)[1]), "U is"),
        (
            "ex8/selectThreshold",
            lambda yval, pval: (pval.max(), ex8.selectThreshold(yval, pval)[1]),
            "bestEpsilon is",
        ),
    ],
)
def test_wrong_results_are_explained(grade_function, label, function, text):
    grade = grade_function(label, function)
    assert grade.status is Status.WRONG
    assert text in f"{grade.reason} {grade.cause}"


def test_a_fault_outside_the_exercises_statement_is_reported_but_right(grade_function):
    def average_without_dimension(X, idx, K):
        clusters = (X[idx == label] for label in range(1, K + 1))
        return [np.full(X.shape[1], rows.mean(0 if len(rows) > 1 else 1)) for rows in clusters]

    grade = grade_function("ex7/computeCentroids", average_without_dimension)
    assert grade.status is Status.RIGHT
    assert grade.reason == "but it is wrong with a cluster of one example"


@pytest.mark.parametrize(("case_index", "status"), [(1, Status.FAILED), (7, Status.UNCHECKED)])
def test_a_timeout_fails_only_on_an_ordinary_case(case_index, status):
    spec = SPECS_BY_LABEL["ex1/gradientDescent"]
    timeout = CallResult(failure=Failure.TIMEOUT, message="did not finish")
    results = [*map(CallResult, spec.expected[:case_index]), timeout]
    assert grade_results(spec, results).status is status


@pytest.mark.parametrize("label", ["ex1/gradientDescent", "ex1/gradientDescentMulti"])
def test_no_descent_converges_or_diverges(label):
    for _, costs in SPECS_BY_LABEL[label].expected:
        assert costs[0] < 1e11
        assert (np.diff(costs) < -2e-9).all()


def test_each_best_threshold_is_unique_and_on_the_templates_grid():
    spec = SPECS_BY_LABEL["ex8/selectThreshold"]
    for case, (_, expected_f1) in zip(spec.cases, spec.expected, strict=True):
        is_flagged = case["pval"] <= np.unique(case["pval"])[:, None]
        scores = np.sort(2 * (is_flagged @ case["yval"]) / (is_flagged.sum(1) + case["yval"].sum()))
        assert scores[-1] == pytest.approx(expected_f1)
        assert scores[-2] < scores[-1] - 1e-6


@pytest.mark.parametrize(("C", "sigma"), [(0.01, 0.1), (1, 0.1), (1, 0.3), (30, 0.3), (3, 0.01)])
def test_the_svm_solver_agrees_with_libsvm(C, sigma):
    X, y, Xval, yval = make_course_like_dataset().values()
    labels = ex6.svmClassify(ex6.kernelMatrix(X, X, sigma), y, C, ex6.kernelMatrix(Xval, X, sigma))
    assert compute_validation_error(X, y, Xval, yval, C, sigma) == np.mean(labels != yval)
