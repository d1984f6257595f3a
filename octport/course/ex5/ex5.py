"""Exercise 5: tell bias from variance with learning curves, and choose lambda by validation."""

import numpy as np

import octport as oc
from octport.course.arguments import Matrix, Vector
from octport.course.ex1.featureNormalize import featureNormalize
from octport.course.ex5.learningCurve import learningCurve
from octport.course.ex5.linearRegCostFunction import linearRegCostFunction
from octport.course.ex5.polyFeatures import polyFeatures
from octport.course.ex5.trainLinearReg import trainLinearReg
from octport.course.ex5.validationCurve import validationCurve

# %% The data: one feature and a target, split into training, validation and test sets
data = oc.load("ex5data1.mat")
y = data.y.ravel()
m = len(y)
X = np.column_stack([np.ones(m), data.X])
Xval = np.column_stack([np.ones(len(data.yval)), data.Xval])
J, grad = linearRegCostFunction(X, y, [1, 1], 1)
print(f"Cost at [1; 1] with lambda 1: {J:f}")
print(f"Gradient: {grad[0]:f}, {grad[1]:f}")

# %% A straight line underfits: both errors stay high
line_theta = trainLinearReg(X, y, 0)
error_train, error_val = learningCurve(X, y, Xval, data.yval, 0)

oc.figure()
oc.plot(np.arange(1, m + 1), error_train, np.arange(1, m + 1), error_val)
oc.legend("Training", "Validation")
oc.xlabel("Examples")
oc.ylabel("Error")
oc.title("Learning curves of a straight line")

# %% A polynomial of degree 8 overfits: a gap opens between the errors
_, mu, sigma = featureNormalize(polyFeatures(data.X, 8))


def terms(x: Vector) -> Matrix:
    return np.column_stack([np.ones(len(x)), (polyFeatures(x, 8) - mu) / sigma])


X = terms(data.X)
Xval = terms(data.Xval)
theta = trainLinearReg(X, y, 0.001)
error_train, error_val = learningCurve(X, y, Xval, data.yval, 0.001)

oc.figure()
oc.plot(np.arange(1, m + 1), error_train, np.arange(1, m + 1), error_val)
oc.legend("Training", "Validation")
oc.xlabel("Examples")
oc.ylabel("Error")
oc.title("Learning curves of a polynomial")

oc.figure()
x = np.linspace(data.X.min(), data.X.max(), 100)
oc.plot(data.X, y, "rx", x, line_theta[0] + line_theta[1] * x, "k--", x, terms(x) @ theta, "b-")
oc.legend("Examples", "Line", "Polynomial", "Location", "northwest")
oc.xlabel("Feature x")
oc.ylabel("Target y")
oc.title("Two fits")

# %% Choose lambda on the validation set, and report the error on the test set
lambda_vec, error_train, error_val = validationCurve(X, y, Xval, data.yval)
print("  lambda    training  validation")
print("\n".join(map("{:8g} {:11f} {:11f}".format, lambda_vec, error_train, error_val, strict=True)))
lambda_ = lambda_vec[error_val.argmin()]
theta = trainLinearReg(X, y, lambda_)
J = linearRegCostFunction(terms(data.Xtest), data.ytest, theta, 0)[0]
print(f"Test error with lambda {lambda_:g}: {J:f}")

oc.figure()
oc.plot(lambda_vec, error_train, lambda_vec, error_val)
oc.legend("Training", "Validation")
oc.xlabel("lambda")
oc.ylabel("Error")
oc.title("Choosing lambda")
