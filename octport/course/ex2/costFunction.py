from octport.course.arguments import Matrix, Vector, shapes
from octport.course.ex2.logisticLoss import logisticLoss
from octport.course.ex2.sigmoid import sigmoid


@shapes(theta="n", X="m n", y="m")
def costFunction(theta: Vector, X: Matrix, y: Vector) -> tuple[float, Vector]:
    """The mean logistic loss of h = sigmoid(X theta), and its gradient X' (h - y) / m.

    theta and the gradient are (n,), X is (m, n) and y is (m,), with values 0 and 1.
    """
    z = X @ theta
    return logisticLoss(z, y).mean(), X.T @ (sigmoid(z) - y) / len(y)
