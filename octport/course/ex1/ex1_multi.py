"""Exercise 1, second part: several features, by gradient descent and by the normal equation."""

import numpy as np

import octport as oc
from octport.course.ex1.featureNormalize import featureNormalize
from octport.course.ex1.gradientDescentMulti import gradientDescentMulti
from octport.course.ex1.normalEqn import normalEqn

# %% The data: the features and then the target in each row
data = oc.load("ex1data2.txt")
features = data[:, :-1]
y = data[:, -1]
m, n = features.shape
print(f"Examples: {m}, features: {n}")

# %% Gradient descent on normalised features, at three rates
X_norm, mu, sigma = featureNormalize(features)
X = np.column_stack([np.ones(m), X_norm])

oc.figure()
oc.hold("on")
for alpha in (0.06 / n, 0.2 / n, 0.6 / n):  # with n normalised features, any below 2 / n converges
    theta, J_history = gradientDescentMulti(X, y, np.zeros(n + 1), alpha, 400)
    oc.plot(np.arange(1, 51), J_history[:50], "DisplayName", f"alpha = {alpha:g}")
oc.legend("show")
oc.xlabel("Step")
oc.ylabel("Cost")
oc.title("Convergence")
print("Theta after 400 steps, for normalised features:")
print("\n".join(f"  {value:f}" for value in theta))

# %% The normal equation needs neither scaling nor a rate
best = normalEqn(np.column_stack([np.ones(m), features]), y)
print("Theta from the normal equation, for raw features:")
print("\n".join(f"  {value:f}" for value in best))

# %% A new example is normalised with the training set's mu and sigma
query = features[0]
print(
    f"Prediction for the first example: {np.append(1, (query - mu) / sigma) @ theta:.2f} "
    f"by descent, {np.append(1, query) @ best:.2f} by the normal equation"
)
