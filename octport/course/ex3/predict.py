import numpy as np

from octport.course.arguments import Matrix, Vector, shapes
from octport.course.ex2.sigmoid import sigmoid


@shapes(Theta1="h n+1", Theta2="k h+1", X="m n")
def predict(Theta1: Matrix, Theta2: Matrix, X: Matrix) -> Vector:
    """The label, counted from 1, of a network's largest output: [1, g([1, X] Theta1')] Theta2'.

    Theta1 is (h, n + 1), Theta2 is (k, h + 1), X is (m, n) and the result is (m,).
    """
    bias = np.ones(len(X))
    hidden = sigmoid(np.column_stack([bias, X]) @ Theta1.T)
    output = np.column_stack([bias, hidden]) @ Theta2.T  # a last sigmoid would keep the order
    return output.argmax(axis=1) + 1
