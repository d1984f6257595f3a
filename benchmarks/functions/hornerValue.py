def hornerValue(c, x):
    y, slope = c[0], 0
    for k in range(1, len(c)):
        slope = slope * x + y
        y = y * x + c[k]
    return y, slope
