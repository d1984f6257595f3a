import numpy as np

from octport.course.arguments import Matrix, Vector, shapes


@shapes(X="m n", centroids="K n")
def findClosestCentroids(X: Matrix, centroids: Matrix) -> Vector:
    """For each example x, the number, counted from 1, of the centroid with the least |x - c|^2.

    X is (m, n), centroids is (K, n) and the result is (m,).
    """
    distances = [np.sum((X - centroid) ** 2, axis=1) for centroid in centroids]
    return np.nanargmin(distances, axis=0) + 1
