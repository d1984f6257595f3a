"""Common mistakes in regularisation."""

from collections.abc import Callable
from typing import Any

from octport.grading.spec import Case, Mistakes
from octport.runtime.values import Array


def scale_lambda(
    reference: Callable[..., Any], get_factor: Callable[[Case], float]
) -> Callable[..., Any]:
    return lambda **case: reference(**case | {"lambda_": case["lambda_"] * get_factor(case)})


def list_penalty_mistakes(reference: Callable[..., Any], weights_name: str = "theta") -> Mistakes:
    """Mistakes for a `reference` that returns a regularised cost and its gradient."""

    def penalize_bias(**case: Any) -> tuple[float, Array]:
        J, grad = reference(**case | {"lambda_": 0})
        weights, rate = case[weights_name], case["lambda_"] / len(case["y"])
        return J + rate / 2 * weights @ weights, grad + rate * weights

    factors: dict[str, Callable[[Case], float]] = {
        "the regularisation term is missing": lambda case: 0,
        "the penalty is twice too large, as with lambda/m for lambda/(2m)": lambda case: 2,
        "the penalty is half of what it should be": lambda case: 0.5,
        "the penalty is not divided by m": lambda case: len(case["y"]),
        "the penalty is multiplied by m: a/2*m is not a/(2*m)": lambda case: len(case["y"]) ** 2,
    }
    return {"a regularised bias term: the penalty must leave the bias out": penalize_bias} | {
        cause: scale_lambda(reference, get_factor) for cause, get_factor in factors.items()
    }
