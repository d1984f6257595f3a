from octport.course.arguments import Matrix, Vector, shapes


@shapes(X="m n")
def estimateGaussian(X: Matrix) -> tuple[Vector, Vector]:
    """Each feature's mean, and its variance sum((x - mu)^2) / m. X is (m, n); both are (n,)."""
    return X.mean(axis=0), X.var(axis=0)
