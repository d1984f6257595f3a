def longestRun(v):
    value, best, current = v[0], 1, 1
    for i in range(1, len(v)):
        current = current + 1 if v[i] == v[i - 1] else 1
        if current > best:
            value, best = v[i], current
    return value, best
