import numpy as np

from octport.course.arguments import Matrix


def warmUpExercise() -> Matrix:
    """The 5 x 5 identity matrix."""
    return np.eye(5)
