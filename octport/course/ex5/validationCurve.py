import numpy as np

from octport.course.arguments import Matrix, Vector, shapes
from octport.course.ex5.linearRegCostFunction import linearRegCostFunction
from octport.course.ex5.trainLinearReg import trainLinearReg


@shapes(X="m n", y="m", Xval="v n", yval="v")
def validationCurve(
    X: Matrix, y: Vector, Xval: Matrix, yval: Vector
) -> tuple[Vector, Vector, Vector]:
    """Ten lambdas, and for each the training and validation errors without the penalty.

    X is (m, n), and the three results are (10,).
    """
    lambda_vec = np.array([0, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10])
    thetas = [trainLinearReg(X, y, lambda_) for lambda_ in lambda_vec]
    error_train = np.array([linearRegCostFunction(X, y, theta, 0)[0] for theta in thetas])
    error_val = np.array([linearRegCostFunction(Xval, yval, theta, 0)[0] for theta in thetas])
    return lambda_vec, error_train, error_val
