import numpy as np


def movingAverage(x, width):
    if width < 1 or width > len(x):
        raise ValueError("width does not fit x")
    y = np.empty(len(x))
    for i in range(len(x)):
        y[i] = x[max(0, i + 1 - width) : i + 1].mean()
    return y
