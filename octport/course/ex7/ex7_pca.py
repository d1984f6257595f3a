"""Exercise 7, second part: fewer dimensions by principal component analysis."""

import math
from pathlib import Path

import numpy as np

import octport as oc
from octport.course.ex1.featureNormalize import featureNormalize
from octport.course.ex3.displayData import displayData
from octport.course.ex7.pca import pca
from octport.course.ex7.projectData import projectData
from octport.course.ex7.recoverData import recoverData

# %% From two dimensions to one, and back
data = oc.load("ex7data1.mat")
X = featureNormalize(data.X)[0]
U, S = pca(X)
Z = projectData(X, U, 1)
X_rec = recoverData(Z, U, 1)
print(f"First component: {U[0, 0]:f}, {U[1, 0]:f}")
print(f"Its share of the variance: {100 * S[0, 0] / S.trace():.1f}%")
print(f"Projection of the first example: {Z[0, 0]:f}")

oc.figure()
oc.plot(X[:, 0], X[:, 1], "bo", X_rec[:, 0], X_rec[:, 1], "ro")
oc.hold("on")
oc.plot(np.array([X[:, 0], X_rec[:, 0]]), np.array([X[:, 1], X_rec[:, 1]]), "k:")
oc.axis("equal")
oc.xlabel("x_1")
oc.ylabel("x_2")
oc.title("Examples and their projections on the first component")

# %% Faces, if the folder has them
if Path("ex7faces.mat").exists():
    data = oc.load("ex7faces.mat")
    X = featureNormalize(data.X)[0]
    K = math.ceil(X.shape[1] / 10)
    U, S = pca(X)
    U = U[:, :K]
    X_rec = recoverData(projectData(X, U, K), U, K)
    print(
        f"{K} of {X.shape[1]} components keep {100 * S[:K, :K].trace() / S.trace():.1f}% "
        "of the variance of the faces"
    )

    oc.figure()
    displayData(np.vstack([X[:6], X_rec[:6], X[6:12], X_rec[6:12], U[:, :6].T]))
    oc.title("Faces above their recovered forms, and the first components")
