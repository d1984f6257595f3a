"""Exercise 1: fit a straight line by gradient descent."""

import numpy as np

import octport as oc
from octport.course.ex1.computeCost import computeCost
from octport.course.ex1.computeCostMulti import computeCostMulti
from octport.course.ex1.costGrid import costGrid
from octport.course.ex1.gradientDescent import gradientDescent
from octport.course.ex1.normalEqn import normalEqn
from octport.course.ex1.plotData import plotData
from octport.course.ex1.warmUpExercise import warmUpExercise

# %% The data: one feature and a target in each row
print(f"The warm-up matrix has trace {np.trace(warmUpExercise()):g}")
data = oc.load("ex1data1.txt")
y = data[:, 1]
m = len(y)
X = np.column_stack([np.ones(m), data[:, 0]])
print(f"Examples: {m}")
print(f"Cost at theta = [0; 0]: {computeCost(X, y, [0, 0]):f}")
print(f"Cost at theta = [-1; 2]: {computeCost(X, y, [-1, 2]):f}")

# %% Gradient descent
alpha = min(0.01, m / np.sum(X**2))  # a feature with large values needs smaller steps
theta, J_history = gradientDescent(X, y, [0, 0], alpha, 1500)
best = normalEqn(X, y)
print(f"Theta after 1500 steps with alpha {alpha:g}: {theta[0]:f}, {theta[1]:f}")
print(f"Theta from the normal equation: {best[0]:f}, {best[1]:f}")
print(f"Their costs: {J_history[-1]:f}, {computeCostMulti(X, y, best):f}")

oc.figure()
plotData(X[:, 1], y)
oc.hold("on")
oc.plot(X[:, 1], X @ theta, "b-")
oc.legend("Examples", "Fit", "Location", "northwest")
oc.title("Data and fit")

# %% The cost of every line nearby
reach = 2 * abs(best) + y.std() / abs(X).max()
intercepts = np.linspace(best[0] - reach[0], best[0] + reach[0], 60)
slopes = np.linspace(best[1] - reach[1], best[1] + reach[1], 60)
J_grid = costGrid(X, y, intercepts, slopes)

oc.figure()
oc.surf(intercepts, slopes, J_grid)
oc.xlabel(r"\theta_0")
oc.ylabel(r"\theta_1")
oc.zlabel("Cost")
oc.title("Cost surface")

# %% The way down
theta_path = np.zeros((2, 1))
for steps in [1, 2, 5, 20, 100, 250, 500, 1000, 1500]:
    theta_path = np.column_stack([theta_path, gradientDescent(X, y, [0, 0], alpha, steps)[0]])

oc.figure()
oc.contour(intercepts, slopes, J_grid, J_grid.min() + J_grid.max() * np.logspace(-3, -0.5, 8))
oc.hold("on")
oc.plot(theta_path[0], theta_path[1], "r.-")
oc.plot(best[0], best[1], "kx")
oc.xlabel(r"\theta_0")
oc.ylabel(r"\theta_1")
oc.title("Cost contours and the path of descent")

oc.figure()
oc.plot(np.arange(1, 1501), J_history)
oc.xlabel("Step")
oc.ylabel("Cost")
oc.title("Convergence")
