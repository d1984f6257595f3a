"""Exercise 3: recognise digits with one logistic classifier for each."""

import math

import numpy as np

import octport as oc
from octport.course.ex3.displayData import displayData
from octport.course.ex3.lrCostFunction import lrCostFunction
from octport.course.ex3.oneVsAll import oneVsAll
from octport.course.ex3.predictOneVsAll import predictOneVsAll

# %% The data: a picture in each row of X, and labels from 1 to 10, where 10 stands for zero
data = oc.load("ex3data1.mat")
X = data.X
y = data.y.ravel()

oc.figure()
displayData(X[:: math.ceil(len(y) / 50)])
oc.title("Some of the examples")

# %% Train and predict
all_theta = oneVsAll(X, y, y.max(), 1)
print(
    "Cost of the classifier for label 1: "
    f"{lrCostFunction(all_theta[0], np.column_stack([np.ones(len(y)), X]), y == 1, 1)[0]:.4f}"
)
print(f"Training accuracy: {100 * np.mean(predictOneVsAll(all_theta, X) == y):.1f}%")
