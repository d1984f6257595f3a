import numpy as np


def nearestLabel(X, y, point):
    best = np.inf
    for i in range(X.shape[0]):
        distance = np.sum((X[i] - point) ** 2)
        if distance < best:
            best, label = distance, y[i]
    return label
