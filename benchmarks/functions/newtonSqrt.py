def newtonSqrt(a, max_steps):
    if a <= 0 or max_steps < 1:
        raise ValueError("a and max_steps must be positive")
    x, step_count = max(a, 1), 0
    for _ in range(max_steps):
        previous, x = x, (x + a / x) / 2
        step_count += 1
        if abs(x - previous) < 0.001:
            break
    return x, step_count
