import matplotlib.pyplot as plt
import numpy as np


def f(x):
    return x**3 - 2 * x - 5


low, high, slow = 2, 3, []
while high - low > 1e-6:
    middle = (low + high) / 2
    if f(low) * f(middle) < 0:
        high = middle
    else:
        low = middle
    slow.append(abs(f(middle)))
guess, fast = 3, []
for _ in range(20):
    change = f(guess) / (3 * guess**2 - 2)
    guess -= change
    fast.append(abs(f(guess)))
    if abs(change) < 1e-2:
        break
print(f"Bisection: {middle:.7f} ({len(slow)} steps)\nNewton: {guess:.7f} ({len(fast)} steps)")
plt.plot(np.arange(1, len(slow) + 1), slow, label="bisection")
plt.plot(np.arange(1, len(fast) + 1), fast, label="Newton")
plt.yscale("log")
plt.xlabel("step")
plt.ylabel("residual")
plt.legend()
plt.show()
