import numpy as np


def gaussSolve(A, b):
    n = len(A)
    if n != A.shape[1]:
        raise ValueError("A must be square")
    M = np.column_stack([A, b])
    for k in range(n - 1):
        pivot = k + np.argmax(np.abs(M[k:, k]))
        M[[k, pivot]] = M[[pivot, k]]
        for i in range(k + 1, n):
            M[i] -= M[k] * (M[i, k] / M[k, k])
    x = np.zeros(n)
    for i in reversed(range(n)):
        x[i] = (M[i, n] - M[i, :n] @ x) / M[i, i]
    return x
