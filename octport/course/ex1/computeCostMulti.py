from octport.course.arguments import Matrix, Vector
from octport.course.ex1.computeCost import computeCost


def computeCostMulti(X: Matrix, y: Vector, theta: Vector) -> float:
    """The cost for several features. Being vectorised, computeCost already handles any number."""
    return computeCost(X, y, theta)
