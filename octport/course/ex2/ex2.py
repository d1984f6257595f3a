"""Exercise 2: separate two classes with a straight line, by logistic regression."""

import numpy as np

import octport as oc
from octport.course.ex2.costFunction import costFunction
from octport.course.ex2.plotDecisionBoundary import plotDecisionBoundary
from octport.course.ex2.predict import predict

# %% The data: two features and a label, 0 or 1, in each row
data = oc.load("ex2data1.txt")
y = data[:, 2]
X = np.column_stack([np.ones(len(y)), data[:, :2]])
J, grad = costFunction(np.zeros(3), X, y)
print(f"Cost at zero: {J:f}")
print("Gradient at zero:", ", ".join(f"{value:f}" for value in grad))

# %% Leave the descent to a library: oc.fminunc is scipy.optimize with Octave's options
options = oc.optimset("GradObj", "on", "MaxIter", 400, "TolFun", 1e-12, "TolX", 1e-12)
theta, J = oc.fminunc(lambda t: costFunction(t, X, y), np.zeros(3), options, nargout=2)
theta = theta.ravel()
print(f"Cost at the optimum: {J:f}")
print("Theta:", ", ".join(f"{value:.3f}" for value in theta))
print(f"Training accuracy: {100 * np.mean(predict(theta, X) == y):f}%")

oc.figure()
plotDecisionBoundary(theta, X, y)
oc.title("A linear decision boundary")
