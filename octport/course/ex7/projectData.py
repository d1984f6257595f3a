from octport.course.arguments import Matrix, shapes


@shapes(X="m n", U="n components")
def projectData(X: Matrix, U: Matrix, K: int) -> Matrix:
    """Each example's coordinates along the first K components: Z = X U[:, :K].

    X is (m, n), U is (n, n) and Z is (m, K).
    """
    return X @ U[:, range(K)]  # unlike a slice, a range refuses a K that is too large
