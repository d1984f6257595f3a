"""Exercise 2, second part: a curved boundary from polynomial features, kept smooth by lambda."""

from functools import partial

import numpy as np

import octport as oc
from octport.course.ex2.costFunctionReg import costFunctionReg
from octport.course.ex2.mapFeature import mapFeature
from octport.course.ex2.plotDecisionBoundary import plotDecisionBoundary
from octport.course.ex2.predict import predict

# %% The data: two features and a label, 0 or 1, in each row
data = oc.load("ex2data2.txt")
y = data[:, 2]
X = mapFeature(data[:, 0], data[:, 1])
print(f"Cost at ones with lambda 10: {costFunctionReg(np.ones(28), X, y, 10)[0]:f}")

# %% A small lambda follows the noise, and a large one misses the shape
options = oc.optimset("GradObj", "on", "MaxIter", 1000, "TolFun", 1e-12, "TolX", 1e-12)
for lambda_ in [0.001, 1, 10]:
    theta = oc.fminunc(partial(costFunctionReg, X=X, y=y, lambda_=lambda_), np.zeros(28), options)
    theta = theta.ravel()
    print(f"Training accuracy with lambda {lambda_:g}: {100 * np.mean(predict(theta, X) == y):f}%")
    oc.figure()
    plotDecisionBoundary(theta, X, y)
    oc.title(f"lambda = {lambda_:g}")
