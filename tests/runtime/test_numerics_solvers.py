"""fminunc on the kind of problem that coursework gives it."""

import numpy as np
import pytest

import octport as oc

GRADIENT = ("GradObj", "on")


@pytest.fixture(autouse=True)
def as_ports_run():
    with np.errstate(all="ignore"):
        yield


def logistic_problem(scale):
    """Unscaled features, a cost that is NaN far from the optimum, and a gradient as a row."""
    random = np.random.default_rng(1)
    features = scale * random.uniform(0.3, 1, (100, 2))
    y = 1.0 * (features.sum(1) + scale * random.normal(0, 0.1, 100) > 1.3 * scale)[:, None]
    X, costs = np.column_stack([np.ones(100), features]), []

    def cost(theta):
        assert theta.shape == (3, 1)
        h = 1 / (1 + np.exp(-X @ theta))
        costs.append(np.mean(-y * np.log(h) - (1 - y) * np.log(1 - h)))
        return costs[-1], (h - y).T @ X / 100

    return cost, costs


@pytest.mark.parametrize("scale", [100, 10_000])
def test_backs_away_from_costs_that_are_not_numbers(scale):
    # Scaling the features moves the optimum but not the cost there.
    options = oc.optimset(*GRADIENT)
    best = oc.fminunc(logistic_problem(1)[0], np.zeros((3, 1)), options, nargout=2)[1]
    cost, costs = logistic_problem(scale)
    theta, value, flag = oc.fminunc(cost, np.zeros((3, 1)), options, nargout=3)
    assert not np.isfinite(costs).all()
    assert flag > 0 and value == pytest.approx(best, rel=1e-8) and value == cost(theta)[0]


@pytest.mark.parametrize("limit", [("MaxIter", 3), ("MaxFunEvals", 3)])
def test_stops_at_a_limit_with_the_best_point_so_far(limit):
    cost, costs = logistic_problem(1)
    _, value, flag = oc.fminunc(cost, np.zeros((3, 1)), oc.optimset(*GRADIENT, *limit), nargout=3)
    assert flag == 0 and value == min(costs) < costs[0] and len(costs) < 10


def test_an_output_function_can_stop_it():
    options = oc.optimset(*GRADIENT, "OutputFcn", lambda x, progress, state: progress.iter == 2)
    *_, flag, report = oc.fminunc(logistic_problem(1)[0], np.zeros((3, 1)), options, nargout=4)
    assert (flag, report.successful) == (-1, 2)


def test_many_unknowns_keep_their_shape():
    target = np.arange(600.0).reshape(20, 30)
    weights = 1 + target / 100

    def cost(x):
        return np.sum(weights * (x - target) ** 2), 2 * weights * (x - target)

    found = oc.fminunc(cost, np.zeros((20, 30)), oc.optimset(*GRADIENT))
    np.testing.assert_allclose(found, target, atol=1e-5)


def test_gives_the_gradient_and_hessian_without_being_given_a_gradient():
    def cost(x):
        return (x[0, 0] - 1) ** 2 + 3 * (x[0, 1] + 2) ** 2

    x, *_, gradient, hessian = oc.fminunc(cost, np.zeros((1, 2)), nargout=6)
    np.testing.assert_allclose(x, [[1, -2]], atol=1e-6)
    np.testing.assert_allclose(gradient, [[0], [0]], atol=1e-6)
    np.testing.assert_allclose(hessian, [[2, 0], [0, 6]], atol=1e-4)
