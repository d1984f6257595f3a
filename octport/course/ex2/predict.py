from octport.course.arguments import Matrix, Vector, shapes


@shapes(theta="n", X="m n")
def predict(theta: Vector, X: Matrix) -> Vector:
    """1 where sigmoid(X theta) >= 0.5, that is where X theta >= 0, and 0 elsewhere.

    theta is (n,), X is (m, n) and the result is (m,).
    """
    return (X @ theta >= 0).astype(float)
