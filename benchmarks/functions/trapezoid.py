def trapezoid(f, a, b, n):
    h = (b - a) / n
    area = (f(a) + f(b)) / 2
    for k in range(1, n):
        area += f(a + k * h)
    return area * h
