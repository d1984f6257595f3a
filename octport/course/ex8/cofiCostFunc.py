import numpy as np

from octport.course.arguments import Matrix, Vector, shapes


@shapes(params="p", Y="movies users", R="movies users")
def cofiCostFunc(
    params: Vector,
    Y: Matrix,
    R: Matrix,
    num_users: int,
    num_movies: int,
    num_features: int,
    lambda_: float,
) -> tuple[float, Vector]:
    """J = (|R * (X Theta' - Y)|^2 + lambda |params|^2) / 2, and its gradient.

    params and the gradient hold X (movies, features) and then Theta (users, features), unrolled
    by column as in Octave. Y holds the ratings, (movies, users), and R is 1 where there is one.
    """
    split = num_movies * num_features
    X = params[:split].reshape(num_movies, num_features, order="F")
    Theta = params[split:].reshape(num_users, num_features, order="F")
    errors = R * (X @ Theta.T - Y)
    J = (np.sum(errors**2) + lambda_ * (params @ params)) / 2
    grad = np.concatenate([(errors @ Theta).ravel("F"), (errors.T @ X).ravel("F")])
    return J, grad + lambda_ * params
