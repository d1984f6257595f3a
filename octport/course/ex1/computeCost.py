from octport.course.arguments import Matrix, Vector, shapes


@shapes(X="m n", y="m", theta="n")
def computeCost(X: Matrix, y: Vector, theta: Vector) -> float:
    """Half the mean squared error: J = |X theta - y|^2 / (2 m).

    X is (m, n), y is (m,) and theta is (n,).
    """
    errors = X @ theta - y
    return errors @ errors / (2 * len(y))
