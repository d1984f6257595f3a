import numpy as np

from octport.course.arguments import Matrix, Vector, shapes


@shapes(Y="movies users", R="movies users")
def normalizeRatings(Y: Matrix, R: Matrix) -> tuple[Matrix, Vector]:
    """Subtract from each rating its movie's mean rating, which is 0 if nobody rated it.

    Y, R and Ynorm are (movies, users), with R 1 where there is a rating. Ymean is (movies,).
    """
    Ymean = np.sum(R * Y, axis=1) / np.maximum(R.sum(axis=1), 1)
    return R * (Y - Ymean[:, None]), Ymean
