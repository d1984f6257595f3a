import matplotlib.pyplot as plt
import numpy as np

x = np.linspace(0, 1, 21)
u = np.sin(np.pi * x) + x
for k in range(1, 31):
    u[1:-1] = u[1:-1] + 0.4 * (u[2:] - 2 * u[1:-1] + u[:-2])
    if k % 10 == 0:
        plt.clf()
        plt.plot(x, u)
        plt.title(f"step {k}")
        plt.pause(0.1)
print(np.diag([1, 2, 3]) + 0.25)
total_energy = np.trapezoid(u**2, x)
