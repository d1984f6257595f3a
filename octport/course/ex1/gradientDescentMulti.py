from octport.course.arguments import Matrix, Vector
from octport.course.ex1.gradientDescent import gradientDescent


def gradientDescentMulti(
    X: Matrix, y: Vector, theta: Vector, alpha: float, num_iters: int
) -> tuple[Vector, Vector]:
    """Descent for several features. Being vectorised, gradientDescent handles any number."""
    return gradientDescent(X, y, theta, alpha, num_iters)
