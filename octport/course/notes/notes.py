"""Lecture topics that the graded exercises leave out."""

import numpy as np

import octport as oc
from octport.course.ex1.computeCost import computeCost
from octport.course.ex1.costGrid import costGrid
from octport.course.ex1.featureNormalize import featureNormalize
from octport.course.ex1.gradientDescent import gradientDescent
from octport.course.ex1.normalEqn import normalEqn
from octport.course.notes.descendUntilConverged import descendUntilConverged
from octport.course.notes.rangeNormalize import rangeNormalize
from octport.course.notes.stochasticDescent import stochasticDescent
from octport.course.notes.traceIdentities import traceIdentities
from octport.course.notes.unmixSignals import unmixSignals

oc.rand("state", 1)
m = 30
x = 4 * oc.rand(m, 1).ravel()
y = 1 + 2 * x + 2 * (oc.rand(m, 1).ravel() - 0.5)
X = np.column_stack([np.ones(m), x])

# %% When to stop, and how large a step to take
oc.figure()
oc.hold("on")
for alpha in [0.003, 0.01, 0.1]:
    theta, J_history = descendUntilConverged(X, y, [0, 0], alpha)
    print(f"alpha {alpha:g}: stopped after {len(J_history)} steps at cost {J_history[-1]:f}")
    oc.plot(np.arange(len(J_history)) + 1, J_history, "DisplayName", f"alpha = {alpha:g}")

# Too large a step overshoots further each time. gradientDescent refuses, so take them by hand.
alpha = 2.04 / np.linalg.eigvalsh(X.T @ X / m).max()
theta = np.zeros(2)
J_history = np.zeros(10)
for step in range(1, 11):
    theta = theta - alpha / m * (X.T @ (X @ theta - y))
    J_history[step - 1] = computeCost(X, y, theta)
print(f"alpha {alpha:.2f}: the cost rises to {J_history[-1]:f} in 10 steps")
oc.plot(np.arange(1, 11), J_history, "DisplayName", f"alpha = {alpha:.2f} diverges")
oc.legend("show")
oc.xlabel("Step")
oc.ylabel("Cost")
oc.title("Learning rates")

# %% All examples for each step, or one
batch_path = np.tile([-2.0, 0.0], (61, 1))
for step in range(1, 61):
    batch_path[step] = gradientDescent(X, y, batch_path[step - 1], 0.1, 1)[0]
theta, stochastic_path = stochasticDescent(X, y, [-2, 0], 0.05, 4)
print(f"Batch descent, 60 passes: {batch_path[-1, 0]:f}, {batch_path[-1, 1]:f}")
print(f"Stochastic descent, 4 passes: {theta[0]:f}, {theta[1]:f}")

oc.figure()
intercepts = np.linspace(-3, 3, 40)
slopes = np.linspace(-0.5, 4, 40)
oc.plot(*batch_path.T, "b.-", *stochastic_path.T, "r-")
oc.legend("Batch", "Stochastic", "Location", "southeast")
oc.hold("on")
oc.contour(intercepts, slopes, costGrid(X, y, intercepts, slopes), np.logspace(-0.7, 1.5, 8))
oc.xlabel(r"\theta_0")
oc.ylabel(r"\theta_1")
oc.title("Two paths down the same cost")

# %% Polynomial regression: the powers of x differ so much in size that they must be scaled
x = np.linspace(1, 100, m)
y = 10 * np.sqrt(x) + 8 * (oc.rand(m, 1).ravel() - 0.5)
by_range = np.column_stack([np.ones(m), rangeNormalize(x[:, None] ** [1, 2, 3])[0]])
by_deviation = np.column_stack([np.ones(m), featureNormalize(x[:, None] ** [1, 2, 3])[0]])
theta, J_history = gradientDescent(by_range, y, np.zeros(4), 0.5, 500)
print(f"Cubic, scaled by range: cost {J_history[-1]:f}")
theta, J_history = gradientDescent(by_deviation, y, np.zeros(4), 0.5, 500)
print(f"Cubic, scaled by standard deviation: cost {J_history[-1]:f}")

oc.figure()
oc.plot(x, y, "rx", x, by_deviation @ theta, "b-")
oc.xlabel("Feature x")
oc.ylabel("Target y")
oc.title("A cubic fitted on scaled features")

# %% The same feature twice, in two units, makes X'X singular; the normal equation still answers
X = np.column_stack([np.ones(m), x, 3.28 * x])
theta = normalEqn(X, y)
print(
    f"X'X has rank {np.linalg.matrix_rank(X.T @ X)} of 3, and the shortest theta is",
    ", ".join(f"{value:f}" for value in theta),
)

# %% The normal equation's work grows with n^3, and that of a step of descent only with n
print("features  steps  multiplications: descent  normal equation")
for n in [2, 20, 200]:
    X = oc.rand(1000, n) - 0.5
    y = X @ np.ones(n)
    theta, J_history = descendUntilConverged(X, y, np.zeros(n), 8, 1e-9)
    print(f"{n:8} {len(J_history):6} {len(J_history) * 2000 * n:25} {1000 * n**2 + n**3:16}")
print(f"The two agree to {abs(theta - normalEqn(X, y)).max():.3f}")

# %% The identities from which the normal equation follows
A, B, C = oc.rand(3), oc.rand(3), oc.rand(3)
print(f"Largest gap in the five trace identities: {traceIdentities(A, B, C).max():f}")

# %% The cocktail party: two microphones, each of which hears both voices
t = np.arange(400) / 400
voices = np.column_stack([np.sin(2 * np.pi * 5 * t) ** 3, np.sign(np.sin(2 * np.pi * 8 * t + 0.1))])
mixtures = voices @ [[1, 0.6], [0.7, 1]]
separated = unmixSignals(mixtures)
print(
    "Correlation of each voice with its recovered form:",
    ", ".join(f"{r:.3f}" for r in np.mean(voices * separated, axis=0) / voices.std(axis=0)),
)

oc.figure()
oc.subplot(2, 1, 1)
oc.plot(t, mixtures)
oc.title("What the microphones hear")
oc.subplot(2, 1, 2)
oc.plot(t, separated)
oc.title("Separated again")
