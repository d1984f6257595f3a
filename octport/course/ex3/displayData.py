import math

import numpy as np

import octport as oc
from octport.course.arguments import Matrix, shapes


@shapes(X="m n")
def displayData(X: Matrix) -> None:
    """Show each row of X as a grey square, side by side. X is (m, side^2), unrolled by column."""
    side = math.isqrt(X.shape[1])
    across = math.ceil(math.sqrt(len(X)))
    picture = -np.ones((math.ceil(len(X) / across) * (side + 1) + 1, across * (side + 1) + 1))
    for i, row in enumerate(X):
        top, left = (place * (side + 1) + 1 for place in divmod(i, across))
        tile = row.reshape(side, side, order="F")
        picture[top : top + side, left : left + side] = tile / (abs(tile).max() or 1)
    oc.imagesc(picture, [-1, 1])
    oc.colormap(oc.gray())
    oc.axis("image")
    oc.axis("off")
