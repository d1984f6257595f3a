"""Exercise 6: support vector machines with linear and Gaussian kernels."""

import octport as oc
from octport.course.ex6.dataset3Params import dataset3Params
from octport.course.ex6.gaussianKernel import gaussianKernel
from octport.course.ex6.plotBoundary import plotBoundary

# %% With a large C the boundary bends over backwards for a single outlier
data = oc.load("ex6data1.mat")
for C in [1, 100]:
    oc.figure()
    plotBoundary(data.X, data.y, C, 0)
    oc.title(f"Linear kernel, C = {C:g}")

# %% The Gaussian kernel follows any shape
print(f"Kernel of [1 2 1] and [0 4 -1] with sigma 2: {gaussianKernel([1, 2, 1], [0, 4, -1], 2):f}")
data = oc.load("ex6data2.mat")
oc.figure()
plotBoundary(data.X, data.y, 1, 0.1)
oc.title("Gaussian kernel, C = 1, sigma = 0.1")

# %% Choose C and sigma on a validation set
data = oc.load("ex6data3.mat")
C, sigma = dataset3Params(data.X, data.y, data.Xval, data.yval)
print(f"Best on the validation set: C = {C:g}, sigma = {sigma:g}")
oc.figure()
plotBoundary(data.X, data.y, C, sigma)
oc.title(f"Gaussian kernel, C = {C:g}, sigma = {sigma:g}")
