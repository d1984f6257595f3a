import numpy as np


def expSmooth(v, alpha):
    if alpha <= 0 or alpha > 1:
        raise ValueError("alpha must be in (0, 1]")
    smoothed = v.copy()
    for i in range(1, len(v)):
        previous = smoothed[i - 1]
        smoothed[i] = previous if np.isnan(v[i]) else alpha * v[i] + (1 - alpha) * previous
    return smoothed
