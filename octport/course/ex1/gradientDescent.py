import numpy as np

from octport.course.arguments import Matrix, Vector, shapes


@shapes(X="m n", y="m", theta="n", like="theta")
def gradientDescent(
    X: Matrix, y: Vector, theta: Vector, alpha: float, num_iters: int
) -> tuple[Vector, Vector]:
    """Take num_iters steps of theta := theta - alpha / m * X' (X theta - y).

    X is (m, n), y is (m,) and theta is (n,). Returns theta and the cost after each step.
    """
    m = len(y)
    if m > 10_000 and num_iters > 10:
        # Rotating the examples changes neither cost nor gradient, and leaves only n + 1 rows.
        R = np.empty((0, X.shape[1] + 1))
        for at in range(0, m, 4096):  # a block at a time, so that X is not copied whole
            block = np.column_stack([X[at : at + 4096], y[at : at + 4096]])
            R = np.asarray(np.linalg.qr(np.vstack([R, block]), mode="r"))
        X, y = R[:, :-1], R[:, -1]

    J_history = np.zeros(num_iters)
    errors = X @ theta - y
    J = errors @ errors / (2 * m)
    rounding = 1e-12 * (J + y @ y / m)
    for step in range(num_iters):
        theta = theta - alpha / m * (X.T @ errors)
        errors = X @ theta - y
        J_history[step] = errors @ errors / (2 * m)
        if J_history[step] > J + rounding:
            raise ValueError(
                f"gradientDescent: the cost rose at step {step + 1}, "
                f"so alpha = {alpha:g} is too large"
            )
        J = J_history[step]
    return theta.copy(), J_history
