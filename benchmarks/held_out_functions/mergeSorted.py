import numpy as np


def mergeSorted(a, b):
    merged = np.zeros(len(a) + len(b))
    i = j = 0
    for k in range(len(merged)):
        if j == len(b) or (i < len(a) and a[i] <= b[j]):
            merged[k] = a[i]
            i += 1
        else:
            merged[k] = b[j]
            j += 1
    return merged
