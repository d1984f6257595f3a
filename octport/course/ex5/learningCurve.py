import numpy as np

from octport.course.arguments import Matrix, Vector, shapes
from octport.course.ex5.linearRegCostFunction import linearRegCostFunction
from octport.course.ex5.trainLinearReg import trainLinearReg


@shapes(X="m n", y="m", Xval="v n", yval="v")
def learningCurve(
    X: Matrix, y: Vector, Xval: Matrix, yval: Vector, lambda_: float
) -> tuple[Vector, Vector]:
    """The errors, without the penalty, after training on the first 1, 2, ... m examples.

    X is (m, n). Both results are (m,): the error on those examples, and on all of Xval.
    """
    error_train, error_val = np.zeros((2, len(y)))
    for i in range(len(y)):
        theta = trainLinearReg(X[: i + 1], y[: i + 1], lambda_)
        error_train[i] = linearRegCostFunction(X[: i + 1], y[: i + 1], theta, 0)[0]
        error_val[i] = linearRegCostFunction(Xval, yval, theta, 0)[0]
    return error_train, error_val
