"""What the hand-written ports take and give, and their care with numbers."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize

from octport.course import ex1, ex2, ex3, ex4, ex5, notes
from octport.grading.exercises import SPECS

X, Y = [[1, 1], [1, 2], [1, 3]], [1, 2, 4]


@pytest.mark.parametrize("y", [Y, np.array(Y), np.c_[Y]])
@pytest.mark.parametrize("theta", [[0, 1], np.array([0, 1]), np.c_[[0, 1]], np.array([[0, 1]])])
def test_any_mix_of_forms_gives_one_answer_in_the_form_of_theta(y, theta):
    assert ex1.computeCost(X, y, theta) == 1 / 6
    result, history = ex1.gradientDescent(X, y, theta, 0.3, 1.0)
    assert result.shape == np.shape(theta)
    assert result.ravel() == pytest.approx([0.1, 1.3])
    assert history.shape == (1,) * np.ndim(theta)
    assert ex1.normalEqn(X, y).shape == (2, 1)[: np.ndim(y)]


@pytest.mark.parametrize("dtype", ["uint8", "int32", "Int64", "Float64", "object", "category"])
def test_pandas_objects_give_1d_results(dtype):
    features, labels = pd.DataFrame(X).astype(dtype), pd.Series([0, 1, 1]).astype(dtype)
    theta = pd.Series([-3, 2])
    assert (ex2.predict(theta, features) == [0, 1, 1]).tolist() == [True] * 3
    cost, gradient = ex2.costFunction(theta * 0, features, labels)
    assert cost == pytest.approx(np.log(2))
    assert gradient.tolist() == pytest.approx([-1 / 6, -2 / 3])


def test_missing_value_is_nan_and_text_is_an_error():
    assert np.isnan(ex2.sigmoid(pd.DataFrame({"a": [1, pd.NA], "b": [0.5, 1]}))[1, 0])
    with pytest.raises(ValueError, match="sigmoid: z must hold only numbers, but holds 'low'"):
        ex2.sigmoid(pd.Series([1, "low"]))


def test_cost_functions_work_in_minimize():
    features, labels = pd.DataFrame(X), pd.Series(Y)
    expected = pytest.approx(ex1.normalEqn(X, Y), abs=1e-3)
    assert minimize(lambda theta: ex1.computeCost(features, labels, theta), [0, 0]).x == expected
    cost = partial(ex5.linearRegCostFunction, features, labels, lambda_=0)
    assert minimize(cost, [0, 0], jac=True).x == expected


def test_one_feature_may_be_a_plain_vector():
    X_norm, mu, sigma = ex1.featureNormalize([1, 2, 3])
    assert (X_norm.tolist(), mu.tolist(), sigma.tolist()) == ([-1, 0, 1], [2], [1])


@pytest.mark.parametrize(
    "spec", [spec for spec in SPECS if not spec.compute_expected], ids=lambda spec: spec.label
)
def test_arguments_are_neither_changed_nor_shared(spec):
    case = {name: np.array(value, float) for name, value in spec.cases[0].items()}
    for array in case.values():
        array.flags.writeable = False
    result = spec.reference(**case)
    for output in result if isinstance(result, tuple) else [result]:
        assert not any(np.shares_memory(output, array) for array in case.values())


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (
            lambda: ex1.computeCost(X, [1, 2], [0, 1]),
            r"X has shape \(3, 2\) and y has shape \(2,\)",
        ),
        (lambda: ex1.computeCost(X, Y, np.zeros((3, 1))), r"\(3, 2\) and theta has shape \(3, 1\)"),
        (lambda: ex1.computeCost(X, X, [0, 1]), r"y must be a vector, but has shape \(3, 2\)"),
        (lambda: ex1.gradientDescent(X, Y, [0, 0], 0.1, 2.5), "num_iters must be a whole number"),
        (lambda: ex1.gradientDescent(X, Y, [0, 0], [1, 2], 2), "alpha must be one number"),
        (lambda: ex3.predictOneVsAll(X, X), r"must be k x n\+1 and m x n"),
        (lambda: notes.descendUntilConverged(X, Y, [0, 0], 1), "alpha = 1 is too large"),
        (lambda: notes.stochasticDescent(X, Y, [0, 0], 1, 9), "alpha = 1 is too large"),
    ],
)
def test_bad_input_is_explained(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_a_constant_feature_becomes_zeros():
    for normalize in (ex1.featureNormalize, notes.rangeNormalize):
        X_norm, _, spread = normalize([[0.1, 1], [0.1, 2], [0.1, 4]])
        assert X_norm[:, 0].tolist() == [0, 0, 0]
        assert spread[0] == 1


def test_the_normal_equation_keeps_its_digits_on_raw_features():
    area = np.linspace(800, 4000, 30)
    for degree in (1, 2, 3):
        powers, theta = area[:, None] ** np.arange(degree + 1), 1e3 ** -np.arange(degree + 1.0)
        assert ex1.normalEqn(powers, powers @ theta) == pytest.approx(theta, rel=1e-6, abs=0)
    assert ex1.normalEqn([[1, 1], [2, 2]], [2, 4]) == pytest.approx([1, 1])  # the shortest


@pytest.mark.filterwarnings("error")
def test_large_values_neither_overflow_nor_reach_log_zero():
    assert ex2.sigmoid([-1000, 0, 1000]).tolist() == [0, 0.5, 1]
    J, grad = ex2.costFunction([1000], [1, -1], [0, 0])
    assert (J, grad.tolist()) == (500, [0.5])
    assert np.isfinite(ex4.nnCostFunction(np.full(6, 900), 1, 1, 2, [[1]], [1], 0)[0])


@pytest.mark.parametrize(
    "spec", [spec for spec in SPECS if "grad" in spec.output_names], ids=lambda spec: spec.label
)
def test_each_gradient_is_that_of_its_cost(spec):
    case = spec.cases[1]
    name = next(name for name in case if name in ("theta", "params", "nn_params"))
    estimate = ex4.computeNumericalGradient(
        lambda point: spec.reference(**case | {name: point}), case[name]
    )
    assert spec.reference(**case)[1] == pytest.approx(estimate, abs=1e-7)


def test_training_reaches_the_optimum():
    theta = ex5.trainLinearReg(X, Y, 2)
    assert ex5.linearRegCostFunction(X, Y, theta, 2)[1] == pytest.approx([0, 0], abs=1e-12)
