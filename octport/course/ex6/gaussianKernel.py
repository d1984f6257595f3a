from octport.course.arguments import Vector, shapes
from octport.course.ex6.kernelMatrix import kernelMatrix


@shapes(x1="n", x2="n")
def gaussianKernel(x1: Vector, x2: Vector, sigma: float) -> float:
    """How alike two examples are: exp(-|x1 - x2|^2 / (2 sigma^2)). x1 and x2 are (n,)."""
    return kernelMatrix([x1], [x2], sigma)[0, 0]
