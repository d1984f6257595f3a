import numpy as np


def robustMean(x):
    kept = []
    for value in np.ravel(x):
        if np.isnan(value) or abs(value) > 1000:
            continue
        kept.append(value)
    if len(kept) == 0:
        return -1, 0
    return np.mean(kept), len(kept)
