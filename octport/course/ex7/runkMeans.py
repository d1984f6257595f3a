import numpy as np

from octport.course.arguments import Matrix, Vector, shapes
from octport.course.ex7.computeCentroids import computeCentroids
from octport.course.ex7.findClosestCentroids import findClosestCentroids


@shapes(X="m n", initial_centroids="K n")
def runkMeans(X: Matrix, initial_centroids: Matrix, max_iters: int) -> tuple[Matrix, Vector]:
    """Assign each example to its closest centroid and move each centroid to its examples' mean.

    X is (m, n). Returns the (K, n) centroids after max_iters rounds, and the last assignment.
    """
    centroids = initial_centroids.copy()
    idx = np.zeros(len(X), dtype=int)
    for _ in range(max_iters):
        idx = findClosestCentroids(X, centroids)
        means = computeCentroids(X, idx, len(centroids))
        centroids = np.where(np.isnan(means), centroids, means)  # one without examples stays
    return centroids, idx
