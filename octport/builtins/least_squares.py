"""Least squares, and the angle between subspaces."""

import numpy as np
lazy from scipy.linalg import subspace_angles

from octport.builtins.effects import PURE
from octport.builtins.linear_algebra import pinv, rank
from octport.builtins.registry import builtin
from octport.builtins.rules.base import dynamic
from octport.runtime.argument_kinds import INTEGER, LOGICAL, decline_arguments, reject_arguments
from octport.runtime.errors import NotSupported, OctaveError
from octport.runtime.numeric import is_omitted, outputs, refuse_if, to_matrix, to_vector
from octport.runtime.values import Array, Value, to_array


def _system(a: Value, b: Value, who: str) -> tuple[Array, Array]:
    left, right = to_matrix(a, who), to_matrix(b, who)
    if len(left) != len(right):
        raise OctaveError(f"{who}: both matrices must have the same number of rows")
    refuse_if(not (left.any() and right.size), f"{who} of an empty or zero matrix")
    return left, right


@builtin(type_rule=dynamic, effects=PURE)
def ols(y: Value, x: Value, *, nargout: int = 1) -> Value:
    """Ordinary least squares: the coefficients, the variance of the errors, and the residuals."""
    reject_arguments("ols", LOGICAL, y, x)
    inputs, targets = _system(x, y, "ols")
    beta = to_array(pinv(inputs)) @ targets
    residuals = targets - inputs @ beta
    variance = residuals.conj().T @ residuals / (len(inputs) - rank(inputs))
    return outputs(nargout, beta, variance, residuals)


@builtin(type_rule=dynamic, effects=PURE)
def lscov(a: Value, b: Value, weights: Value = None) -> Value:
    """The least-squares solution of A x = b, with a weight for each equation."""
    decline_arguments("lscov", INTEGER, b)
    left, right = _system(a, b, "lscov")
    if is_omitted(weights):
        weights = np.ones(len(left))
    if to_array(weights).size != len(left):
        raise NotSupported("lscov with anything but one weight for each row")
    scale = np.sqrt(to_vector(weights, "lscov"))[:, None]
    return outputs(1, to_array(pinv(left * scale)) @ (right * scale))


@builtin(type_rule=dynamic, effects=PURE)
def subspace(a: Value, b: Value) -> Value:
    """The largest angle between the spaces that the columns of two matrices span."""
    first, second = _system(a, b, "subspace")
    refuse_if(not second.any(), "subspace of a zero matrix")
    return subspace_angles(first, second).max()
