import numpy as np


def binCounts(v, low, high, n):
    counts = np.zeros(n)
    for i in range(len(v)):
        if v[i] < low or v[i] >= high:
            continue
        index = int((v[i] - low) / (high - low) * n)
        counts[index] += 1
    return counts
