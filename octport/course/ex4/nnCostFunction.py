import numpy as np

from octport.course.arguments import Matrix, Vector, shapes
from octport.course.ex2.logisticLoss import logisticLoss
from octport.course.ex2.sigmoid import sigmoid
from octport.course.ex4.sigmoidGradient import sigmoidGradient


@shapes(nn_params="p", X="m n", y="m")
def nnCostFunction(
    nn_params: Vector,
    input_layer_size: int,
    hidden_layer_size: int,
    num_labels: int,
    X: Matrix,
    y: Vector,
    lambda_: float,
) -> tuple[float, Vector]:
    """A two-layer network's cost, and its gradient by backpropagation.

    J = (the sum of every output's logistic loss + lambda / 2 * the sum of squared weights) / m.
    nn_params and the gradient hold Theta1 and then Theta2, unrolled by column as in Octave.
    X is (m, n) and y is (m,), with labels from 1.
    """
    m = len(X)
    split = hidden_layer_size * (input_layer_size + 1)
    Theta1 = nn_params[:split].reshape(hidden_layer_size, input_layer_size + 1, order="F")
    Theta2 = nn_params[split:].reshape(num_labels, hidden_layer_size + 1, order="F")
    W1, W2 = Theta1[:, 1:], Theta2[:, 1:]  # without the biases, which are not penalised
    Y = y[:, None] == np.arange(1, num_labels + 1)

    # Forward
    z2 = X @ W1.T + Theta1[:, 0]
    a2 = sigmoid(z2)
    z3 = a2 @ W2.T + Theta2[:, 0]
    J = (logisticLoss(z3, Y).sum() + lambda_ / 2 * (np.sum(W1**2) + np.sum(W2**2))) / m

    # Backward
    delta3 = sigmoid(z3) - Y
    delta2 = (delta3 @ W2) * sigmoidGradient(z2)
    grad1 = np.column_stack([delta2.sum(axis=0), delta2.T @ X + lambda_ * W1])
    grad2 = np.column_stack([delta3.sum(axis=0), delta3.T @ a2 + lambda_ * W2])
    return J, np.concatenate([grad1.ravel("F"), grad2.ravel("F")]) / m
