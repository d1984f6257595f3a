from functools import partial

import numpy as np

import octport as oc
from octport.course.arguments import Matrix, Vector, shapes
from octport.course.ex2.sigmoid import sigmoid
from octport.course.ex3.lrCostFunction import lrCostFunction


@shapes(X="m n", y="m")
def oneVsAll(X: Matrix, y: Vector, num_labels: int, lambda_: float) -> Matrix:
    """Train one logistic classifier for each label: row k - 1 minimises the cost for y == k.

    X is (m, n), y is (m,) with values 1 to num_labels, and the result is (num_labels, n + 1).
    """
    m, n = X.shape
    X = np.column_stack([np.ones(m), X])
    options = oc.optimset("GradObj", "on", "MaxIter", 400, "TolFun", 1e-8, "TolX", 1e-8)
    all_theta = np.zeros((num_labels, n + 1))
    for label in range(1, num_labels + 1):
        cost = partial(lrCostFunction, X=X, y=y == label, lambda_=lambda_)
        theta = np.ravel(oc.fminunc(cost, np.zeros(n + 1), options))

        # Each optimiser stops somewhere near the optimum. Newton's method finds the other digits,
        # given a penalty and an example of the label, without which there may be no optimum.
        for _ in range(3 if lambda_ > 0 and label in y else 0):
            h = sigmoid(X @ theta)
            hessian = ((X.T * (h * (1 - h))) @ X + lambda_ * np.diag([0] + [1] * n)) / m
            theta = theta - np.linalg.solve(hessian, cost(theta)[1])
        all_theta[label - 1] = theta
    return all_theta
