"""Exercise 7: find clusters with K-means, and use them to compress a picture."""

import numpy as np

import octport as oc
from octport.course.ex7.computeCentroids import computeCentroids
from octport.course.ex7.findClosestCentroids import findClosestCentroids
from octport.course.ex7.kMeansInitCentroids import kMeansInitCentroids
from octport.course.ex7.runkMeans import runkMeans

# %% One round, step by step
data = oc.load("ex7data2.mat")
X = data.X
start = np.array([[3, 3], [6, 2], [8, 5]])
idx = findClosestCentroids(X, start)
centroids = computeCentroids(X, idx, 3)
print(f"First assignments: {idx[0]}, {idx[1]}, {idx[2]}")
print(f"First centroid after one round: {centroids[0, 0]:f}, {centroids[0, 1]:f}")

# %% Ten rounds, with the path of each centroid
path_x = np.zeros((0, 3))
path_y = np.zeros((0, 3))
for rounds in range(11):
    centroids, idx = runkMeans(X, start, rounds)
    path_x = np.vstack([path_x, centroids[:, 0]])
    path_y = np.vstack([path_y, centroids[:, 1]])

oc.figure()
oc.hold("on")
for k in [1, 2, 3]:
    oc.plot(X[idx == k, 0], X[idx == k, 1], "o")
oc.plot(path_x, path_y, "kx-")
oc.xlabel("x_1")
oc.ylabel("x_2")
oc.title("Clusters, and the paths of their centroids")

# %% Replace each pixel by the closest of 16 colours
picture = oc.imread("bird_small.png") / 255
pixels = picture.reshape(-1, 3, order="F")
oc.rand("state", 1)
palette, idx = runkMeans(pixels, kMeansInitCentroids(pixels, 16), 10)
compressed = palette[idx - 1].reshape(picture.shape, order="F")
print(f"Mean error with 16 colours: {abs(compressed - picture).mean():.4f}")

oc.figure()
oc.image(np.hstack([picture, compressed]))
oc.axis("image")
oc.axis("off")
oc.title("The picture, and the same in 16 colours")
