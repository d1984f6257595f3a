import numpy as np

from octport.course.arguments import Matrix, shapes


@shapes(z="m k", y="m k", like="z")
def logisticLoss(z: Matrix, y: Matrix) -> Matrix:
    """-y log(h) - (1 - y) log(1 - h) with h = sigmoid(z), for each entry of z and y.

    Working from z avoids log(0) when h rounds to 0 or 1.
    """
    return np.maximum(z, 0) - y * z + np.log1p(np.exp(-abs(z)))
