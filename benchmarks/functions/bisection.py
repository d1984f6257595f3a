def bisection(f, a, b, tol):
    if f(a) * f(b) > 0:
        raise ValueError("f has the same sign at both ends")
    while b - a > tol:
        middle = (a + b) / 2
        if f(a) * f(middle) <= 0:
            b = middle
        else:
            a = middle
    return (a + b) / 2
