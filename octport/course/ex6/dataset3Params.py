import numpy as np

from octport.course.arguments import Matrix, Vector, shapes
from octport.course.ex6.kernelMatrix import kernelMatrix
from octport.course.ex6.svmClassify import svmClassify


@shapes(X="m n", y="m", Xval="v n", yval="v")
def dataset3Params(X: Matrix, y: Vector, Xval: Matrix, yval: Vector) -> tuple[float, float]:
    """The C and sigma whose Gaussian SVM makes the fewest errors on the validation set.

    X is (m, n) and y is (m,). Of equally good pairs, the one with the smallest sigma and C wins.
    """
    choices = [0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0]
    errors = {}
    for sigma in choices:
        K, K_val = kernelMatrix(X, X, sigma), kernelMatrix(Xval, X, sigma)
        for C in choices:
            errors[C, sigma] = np.sum(svmClassify(K, y, C, K_val) != yval)
    return min(errors, key=lambda pair: errors[pair])
