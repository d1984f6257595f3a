"""Exercise 4: train a neural network on digits by backpropagation."""

import numpy as np

import octport as oc
from octport.course.arguments import Vector
from octport.course.ex3.displayData import displayData
from octport.course.ex3.predict import predict
from octport.course.ex4.computeNumericalGradient import computeNumericalGradient
from octport.course.ex4.momentumDescent import momentumDescent
from octport.course.ex4.nnCostFunction import nnCostFunction
from octport.course.ex4.randInitializeWeights import randInitializeWeights

# %% The cost of weights that are already trained
data = oc.load("ex4data1.mat")
weights = oc.load("ex4weights.mat")
X = data.X
y = data.y.ravel()
n = X.shape[1]
hidden = len(weights.Theta1)
labels = len(weights.Theta2)
params = np.concatenate([weights.Theta1.ravel("F"), weights.Theta2.ravel("F")])
for lambda_ in [0, 1]:
    J, grad = nnCostFunction(params, n, hidden, labels, X, y, lambda_)
    print(f"Cost with lambda {lambda_:g}: {J:f}")

# %% Check backpropagation against finite differences, on a tiny network
oc.rand("state", 1)
params = oc.rand(17, 1) - 0.5
X_tiny = oc.rand(4, 2)


def tiny_cost(p: Vector) -> tuple[float, Vector]:
    return nnCostFunction(p, 2, 3, 2, X_tiny, [1, 2, 2, 1], 3)


J, grad = tiny_cost(params)
print(
    "Entries of the gradient that finite differences confirm: "
    f"{np.sum(abs(computeNumericalGradient(tiny_cost, params) - grad) < 1e-8)} of 17"
)

# %% Train from random weights
Theta1 = randInitializeWeights(n, hidden)
Theta2 = randInitializeWeights(hidden, labels)
params, J_history = momentumDescent(
    lambda p: nnCostFunction(p, n, hidden, labels, X, y, 1),
    np.concatenate([Theta1.ravel("F"), Theta2.ravel("F")]),
    0.2,
    400,
)
Theta1 = params[: Theta1.size].reshape(Theta1.shape, order="F")
Theta2 = params[Theta1.size :].reshape(Theta2.shape, order="F")
print(f"Cost after training: {J_history[-1]:.4f}")
print(f"Training accuracy: {100 * np.mean(predict(Theta1, Theta2, X) == y):.1f}%")

oc.figure()
oc.plot(np.arange(1, 401), J_history)
oc.xlabel("Step")
oc.ylabel("Cost")
oc.title("Training")

oc.figure()
displayData(Theta1[:, 1:])
oc.title("What each hidden unit looks for")
