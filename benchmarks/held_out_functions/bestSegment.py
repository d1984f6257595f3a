import math


def bestSegment(v):
    best, current = -math.inf, 0
    for i in range(len(v)):
        if current <= 0:
            current, start = 0, i + 1
        current += v[i]
        if current > best:
            best, first = current, start
    return best, first
