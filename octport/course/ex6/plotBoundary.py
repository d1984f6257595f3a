import numpy as np

import octport as oc
from octport.course.arguments import Matrix, Vector, shapes
from octport.course.ex2.plotData import plotData
from octport.course.ex6.kernelMatrix import kernelMatrix
from octport.course.ex6.svmClassify import svmClassify


@shapes(X="m n", y="m")
def plotBoundary(X: Matrix, y: Vector, C: float, sigma: float) -> None:
    """Draw the examples and an SVM's boundary. X is (m, 2) and y is (m,).

    The kernel is Gaussian with width sigma, or linear when sigma is 0.
    """
    u = np.linspace(X[:, 0].min(), X[:, 0].max(), 80)
    v = np.linspace(X[:, 1].min(), X[:, 1].max(), 80)
    U, V = np.meshgrid(u, v)
    points = np.column_stack([U.ravel(), V.ravel()])
    if sigma == 0:
        p = svmClassify(X @ X.T, y, C, points @ X.T)
    else:
        p = svmClassify(kernelMatrix(X, X, sigma), y, C, kernelMatrix(points, X, sigma))
    plotData(X, y)
    oc.hold("on")
    oc.contour(u, v, p.reshape(U.shape), [0.5, 0.5], "LineColor", "b")
    oc.hold("off")
