import numpy as np

r, size = 2.9, 0.4
total, crash_count = 0, 0
for _ in range(250):
    growth = np.exp(r - r * size)
    total += np.log(abs(growth - growth * r * size))
    size *= growth
    if size < 0.1:
        crash_count += 1
print(f"Lyapunov: {total / 250:.5f}  crashes: {crash_count}  last: {size:.5f}")
