import numpy as np

from octport.course.arguments import Matrix, Vector, shapes


@shapes(X1="m", X2="m")
def mapFeature(X1: Vector, X2: Vector) -> Matrix:
    """Every product X1^a X2^b with a + b <= 6: 1, X1, X2, X1^2, X1 X2, X2^2, ...

    X1 and X2 are (m,), and the result is (m, 28).
    """
    return np.column_stack(
        [X1 ** (degree - b) * X2**b for degree in range(7) for b in range(degree + 1)]
    )
