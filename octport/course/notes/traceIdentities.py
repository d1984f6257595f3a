import numpy as np

from octport.course.arguments import Matrix, Vector, shapes
from octport.course.ex4.computeNumericalGradient import computeNumericalGradient


@shapes(A="n n", B="n n", C="n n")
def traceIdentities(A: Matrix, B: Matrix, C: Matrix) -> Vector:
    """The largest difference between the sides of each identity behind the normal equation.

        tr AB = tr BA;  tr ABC = tr CAB = tr BCA;
        the gradient in A of tr AB is B';  that of tr ABA'C is CAB + C'AB'.

    A, B and C are (n, n), and the result is (5,), rounded to six places.
    """
    linear = computeNumericalGradient(lambda A: np.trace(A @ B), A)
    quadratic = computeNumericalGradient(lambda A: np.trace(A @ B @ A.T @ C), A)
    gaps = [
        np.trace(A @ B) - np.trace(B @ A),
        np.trace(A @ B @ C) - np.trace(C @ A @ B),
        np.trace(A @ B @ C) - np.trace(B @ C @ A),
        abs(linear - B.T).max(),
        abs(quadratic - (C @ A @ B + C.T @ A @ B.T)).max(),
    ]
    return np.abs(gaps).round(6)
