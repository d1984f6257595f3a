import octport as oc
from octport.course.arguments import Matrix, Vector, shapes


@shapes(X="m n", y="m")
def plotData(X: Matrix, y: Vector) -> None:
    """Draw positive examples as plus signs and negative ones as circles. X is (m, 2), y is (m,)."""
    oc.plot(X[y == 1, 0], X[y == 1, 1], "k+", X[y == 0, 0], X[y == 0, 1], "ro")
    oc.xlabel("x_1")
    oc.ylabel("x_2")
