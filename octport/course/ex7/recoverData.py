from octport.course.arguments import Matrix, shapes


@shapes(Z="m K", U="n components")
def recoverData(Z: Matrix, U: Matrix, K: int) -> Matrix:
    """The examples as rebuilt from K components: X_rec = Z U[:, :K]'.

    Z is (m, K), U is (n, n) and X_rec is (m, n).
    """
    return Z @ U[:, range(K)].T
