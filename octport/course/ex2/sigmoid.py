import numpy as np

from octport.course.arguments import Array, shapes


@shapes(z="...")
def sigmoid(z: Array) -> Array:
    """g = 1 / (1 + e^-z), for each entry of z. In this form no exponential can overflow."""
    return np.exp(np.minimum(z, 0)) / (1 + np.exp(-abs(z)))
