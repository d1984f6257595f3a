import numpy as np

import octport as oc
from octport.course.arguments import Matrix, Vector, shapes
from octport.course.ex2.mapFeature import mapFeature
from octport.course.ex2.plotData import plotData


@shapes(theta="n", X="m n", y="m")
def plotDecisionBoundary(theta: Vector, X: Matrix, y: Vector) -> None:
    """Draw the examples and the curve on which X theta = 0.

    X is (m, 3), for ones and two features, or (m, 28) as made by mapFeature.
    """
    plotData(X[:, 1:3], y)
    u = np.linspace(X[:, 1].min(), X[:, 1].max(), 40)
    v = np.linspace(X[:, 2].min(), X[:, 2].max(), 40)
    U, V = np.meshgrid(u, v)
    z = mapFeature(U.ravel(), V.ravel())[:, : len(theta)] @ theta
    oc.hold("on")
    oc.contour(u, v, z.reshape(U.shape), [0, 0], "LineColor", "b")
    oc.hold("off")
