import numpy as np

from octport.course.arguments import Matrix, Vector, shapes


@shapes(all_theta="k n+1", X="m n")
def predictOneVsAll(all_theta: Matrix, X: Matrix) -> Vector:
    """The label, counted from 1, whose classifier is most confident of each example.

    all_theta is (k, n + 1), X is (m, n) and the result is (m,).
    """
    return (np.column_stack([np.ones(len(X)), X]) @ all_theta.T).argmax(axis=1) + 1
