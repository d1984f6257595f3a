import numpy as np

from octport.course.arguments import Vector, shapes


@shapes(word_indices="words")
def emailFeatures(word_indices: Vector) -> Vector:
    """(1899,): for each word of the vocabulary, counted from 1, 1 if the email has it, else 0."""
    return np.isin(np.arange(1, 1900), word_indices).astype(float)
