"""Exercise 8: an anomaly is an example to which a Gaussian model gives a low density."""

import numpy as np

import octport as oc
from octport.course.ex8.estimateGaussian import estimateGaussian
from octport.course.ex8.multivariateGaussian import multivariateGaussian
from octport.course.ex8.selectThreshold import selectThreshold

# %% Two features, and then many
for number in [1, 2]:
    data = oc.load(f"ex8data{number}.mat")
    X = data.X
    mu, sigma2 = estimateGaussian(X)
    epsilon, F1 = selectThreshold(data.yval, multivariateGaussian(data.Xval, mu, sigma2))
    outliers = multivariateGaussian(X, mu, sigma2) < epsilon
    print(f"{X.shape[1]} features: epsilon {epsilon:e}, F1 {F1:f}, {outliers.sum()} outliers")

    if X.shape[1] == 2:
        u = np.linspace(X[:, 0].min() - 1, X[:, 0].max() + 1, 50)
        v = np.linspace(X[:, 1].min() - 1, X[:, 1].max() + 1, 50)
        U, V = np.meshgrid(u, v)
        density = multivariateGaussian(np.column_stack([U.ravel(), V.ravel()]), mu, sigma2)
        density = density.reshape(U.shape)

        oc.figure()
        oc.plot(X[:, 0], X[:, 1], "bx", X[outliers, 0], X[outliers, 1], "ro")
        oc.hold("on")
        oc.contour(u, v, np.log10(np.maximum(density, np.finfo(float).tiny)), range(-14, -1, 3))
        oc.xlabel("x_1")
        oc.ylabel("x_2")
        oc.title("Contours of the density, and the outliers")
