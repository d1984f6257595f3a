import numpy as np


def derivative(state):
    x, y, z = state
    return np.array([10 * y - 10 * x, 28 * x - x * z - y, x * y - 8 * z / 3])


step, state, count = 0.02, np.ones(3), 0
for _ in range(2500):
    a = derivative(state)
    b = derivative(state + a * step / 2)
    c = derivative(state + b * step / 2)
    d = derivative(state + c * step)
    previous, state = state, state + step * (a + d + 2 * (b + c)) / 6
    if previous[0] * state[0] < 0:
        count += 1
print("lobe changes:", count, "final state:", state)
