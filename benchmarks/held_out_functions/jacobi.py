import numpy as np


def jacobi(A, b, tol):
    x, step_count = np.zeros(len(b)), 0
    while step_count < 60:
        step = (b - A @ x) / np.diag(A)
        x = x + step
        step_count += 1
        if np.max(np.abs(step)) < tol:
            break
    return x, step_count
