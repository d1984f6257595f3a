from octport.course.arguments import Array, shapes
from octport.course.ex2.sigmoid import sigmoid


@shapes(z="...")
def sigmoidGradient(z: Array) -> Array:
    """The sigmoid's slope g(z) (1 - g(z)), for each entry. g(-z) is 1 - g(z), but keeps digits."""
    return sigmoid(z) * sigmoid(-z)
