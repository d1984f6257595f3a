"""Correct ports, written in the many ways that people write NumPy. None may raise an alarm."""

import math

import numpy as np
import pytest
from scipy import integrate, linalg, special
from scipy.spatial.distance import cdist

REWRITES = []


def port_of(name):
    def register(function):
        REWRITES.append(pytest.param(name, function, id=f"{name}-{function.__name__}"))
        return function

    return register


@port_of("computeCost")
def flat_dot(X, y, theta):
    errors = X @ theta - y
    return np.dot(errors, errors) / (2 * len(y))


@port_of("computeCost")
def columns_and_a_1x1_result(X, y, theta):
    errors = X @ theta - y
    return errors.T @ errors / (2 * y.shape[0])


@port_of("computeCost")
def summed_backwards(X, y, theta):
    return sum((X[i] @ theta - y[i]) ** 2 for i in reversed(range(len(y)))) / 2 / len(y)


@port_of("computeCost")
def by_norm_with_checks(X, y, theta):
    if y.ndim != 1 or X.shape != (len(y), len(theta)):
        raise ValueError("the shapes do not fit")
    return float(np.linalg.norm(X.dot(theta) - y) ** 2 / (2 * y.size))


@port_of("twoTermCost")
def more_general_than_the_original(X, y, theta):
    return np.mean((X @ theta - y) ** 2) / 2


@port_of("gradientDescent")
def history_as_a_list(X, y, theta, alpha, num_iters):
    theta, history = theta.copy(), []
    for _ in range(num_iters):
        theta -= alpha * ((X @ theta - y) @ X) / len(y)
        history.append(flat_dot(X, y, theta))
    return theta, history


@port_of("gradientDescent")
def through_the_gram_matrix(X, y, theta, alpha, num_iters):
    if alpha <= 0:
        raise ValueError("alpha must be positive")
    gram, moment, history = X.T @ X, X.T @ y, np.empty((num_iters, 1))
    for step in range(num_iters):
        theta = theta - (gram @ theta - moment) * (alpha / len(y))
        history[step] = np.square(X @ theta - y).mean() / 2
    return theta, history


@port_of("featureNormalize")
def along_axis_0(X):
    mu, sigma = X.mean(axis=0), X.std(axis=0, ddof=1)
    return (X - mu) / sigma, mu, sigma


@port_of("featureNormalize")
def by_reciprocals(X):
    mu = np.ones((1, len(X))) / len(X) @ X
    sigma = np.sqrt(((X - mu) ** 2).sum(0, keepdims=True) / (len(X) - 1))
    return [(X - mu) * (1 / sigma), mu, sigma]


@port_of("normalEqn")
def lstsq(X, y):
    return np.linalg.lstsq(X, y)[0]


@port_of("normalEqn")
def pinv_of_x(X, y):
    return linalg.pinv(X) @ y


@port_of("normalEqn")
def solve(X, y):
    return np.linalg.solve(X.T @ X, X.T @ y)


@port_of("sigmoid")
def expit(z):
    return special.expit(z)


@port_of("sigmoid")
def without_overflow(z):
    small = np.exp(-np.abs(z))
    return np.where(z >= 0, 1 / (1 + small), small / (1 + small))


@port_of("costFunctionReg")
def by_logaddexp(theta, X, y, lambda_):
    z, m = X @ theta, len(y)
    grad = X.T @ (special.expit(z) - y) / m
    grad[1:] += lambda_ / m * theta[1:]
    return np.mean(np.logaddexp(0, z) - y * z) + lambda_ * theta[1:] @ theta[1:] / (2 * m), grad


@port_of("costFunctionReg")
def by_cases_of_the_label(theta, X, y, lambda_):
    h, rest = special.expit(X @ theta), np.r_[0, theta[1:]]
    J = -np.log(np.where(y == 1, h, 1 - h)).mean() + lambda_ / 2 / len(y) * np.sum(rest**2)
    return J, ((h - y) @ X + lambda_ * rest) / len(y)


@port_of("predict")
def as_integers(theta, X):
    return (special.expit(X @ theta) >= 0.5).astype(int)


@port_of("predict")
def by_sign(theta, X):
    return X @ theta >= 0


@port_of("predictOneVsAll")
def argmax(all_theta, X):
    return np.argmax(np.c_[np.ones(len(X)), X] @ all_theta.T, axis=1) + 1


@port_of("nnCost")
def labels_as_an_index(params, inputs, hidden, labels, X, y, lambda_):
    split = hidden * (inputs + 1)
    first = params[:split].reshape(inputs + 1, hidden).T
    second = params[split:].reshape(labels, hidden + 1, order="F")
    a = special.expit(first[:, 0] + X @ first[:, 1:].T)
    h, Y = special.expit(second[:, 0] + a @ second[:, 1:].T), np.eye(labels)[y - 1]
    penalty = (first[:, 1:] ** 2).sum() + (second[:, 1:] ** 2).sum()
    return (-(Y * np.log(h) + (1 - Y) * np.log1p(-h)).sum() + lambda_ / 2 * penalty) / len(X)


@port_of("polyFeatures")
def vander(X, p):
    return np.vander(X, p + 1, increasing=True)[:, 1:]


@port_of("polyFeatures")
def broadcast_powers(X, p):
    return X ** np.arange(1, p + 1)


@port_of("gaussianKernel")
def with_math(x1, x2, sigma):
    return math.exp(-(math.dist(x1, x2) ** 2) / (2 * sigma * sigma))


@port_of("findClosestCentroids")
def by_cdist(X, centroids):
    return cdist(X, centroids).argmin(axis=1) + 1


@port_of("findClosestCentroids")
def by_einsum(X, centroids):
    gaps = X[:, None, :] - centroids[None]
    return list(np.einsum("ikj,ikj->ik", gaps, gaps).argmin(1) + 1)


@port_of("computeCentroids")
def by_masks(X, idx, K):
    return np.array([X[idx == k + 1].mean(axis=0) for k in range(K)])


@port_of("computeCentroids")
def by_a_product(X, idx, K):
    members = idx == np.arange(1, K + 1)
    return members.T @ X / members.sum(axis=0)[:, None]


@port_of("estimateGaussian")
def var(X):
    return X.mean(axis=0), X.var(axis=0)


@port_of("entropy")
def by_xlogy(p):
    return -special.xlogy(p, p).sum() / math.log(2)


@port_of("horner")
def polyval(c, x):
    return np.polyval(c, x)


@port_of("horner")
def by_powers(c, x):
    return math.fsum(coefficient * x**power for power, coefficient in enumerate(c[::-1]))


@port_of("solveSystem")
def by_lu(A, b):
    return linalg.lu_solve(linalg.lu_factor(A), b)


@port_of("solveSystem")
def by_the_inverse(A, b):
    return np.linalg.inv(A) @ b


@port_of("fib")
def in_python_integers(n):
    a, b = 0, 1
    for _ in range(n):
        a, b = b, a + b
    return a


@port_of("simpson")
def from_scipy(f, a, b, n):
    return integrate.simpson(f(np.linspace(a, b, 2 * n + 1)), dx=(b - a) / (2 * n))


@port_of("describe")
def as_a_dict(v, label):
    print(f"{label}: {len(v)} values, largest {max(v):.2f}")
    return {"count": len(v), "label": label.upper(), "range": (min(v), max(v))}


@port_of("roundAll")
def away_from_zero(x):
    return np.sign(x) * np.floor(np.abs(x) + 0.5)


@pytest.mark.parametrize(("name", "port"), REWRITES)
def test_a_correct_rewrite_passes(check_coursework, name, port):
    result = check_coursework(name, port)
    assert result.verdict.passes, result.describe()
    assert result.compared["variation"] >= 10, result.describe()
