"""Argument handling for the hand-written ports, so that each shows only its mathematics."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any

import numpy as np
from numpy.typing import NDArray

from octport.runtime.boundary import conversion
from octport.runtime.errors import AssumptionError

Array = NDArray[Any]  # any shape
Matrix = NDArray[Any]  # 2-D
Vector = NDArray[Any]  # 1-D

Function = Callable[..., Any]


def shapes(like: str | None = None, **declared: str) -> Callable[[Function], Function]:
    """Declare the sizes of a function's arrays, as in `@shapes(X="m n", y="m")`.

    The function receives float arrays whose sizes agree: 2-D for two sizes, 1-D for one, and as
    given for "...". A size may be another plus one ("n+1"). Parameters annotated `int` or `float`
    receive one. Vectors go back in the form of the argument `like`, by default the first vector.
    """
    sizes = {name: text.split() for name, text in declared.items()}
    like = like or next((name for name, size in sizes.items() if len(size) == 1), None)

    def decorate(function: Function) -> Function:
        signature, who = inspect.signature(function), function.__name__

        @wraps(function)
        def checked(*args: Any, **kwargs: Any) -> Any:
            arguments = signature.bind(*args, **kwargs).arguments
            given = {name: _to_float_array(arguments[name], f"{who}: {name}") for name in sizes}
            for name, value in arguments.items():
                if (kind := function.__annotations__.get(name)) in (int, float):
                    arguments[name] = _number(value, kind, f"{who}: {name}")
            arguments.update(_conform(given, sizes, who))
            result = function(**arguments)
            if like is None or sizes[like] == ["..."]:
                return result
            forms = given[like].shape, arguments[like].shape
            if isinstance(result, tuple):
                return tuple(_restore(item, *forms) for item in result)
            return _restore(result, *forms)

        return checked

    return decorate


def _to_float_array(value: Any, subject: str) -> Array:
    if isinstance(value, np.ndarray) or conversion.is_pandas(value):
        try:
            value = conversion.to_ndarray(value, subject, is_numeric=True)
        except AssumptionError as error:
            raise ValueError(str(error)) from None
    return np.asarray(value, dtype=float)


def _number(value: Any, kind: type, label: str) -> Any:
    if np.size(value) != 1:
        raise ValueError(f"{label} must be one number, but has shape {np.shape(value)}")
    number = float(np.ravel(value)[0])
    if kind is int and not (number.is_integer() and number >= 0):
        raise ValueError(f"{label} must be a whole number, 0 or more, but is {number:g}")
    return kind(number)


def _conform(given: dict[str, Array], sizes: dict[str, list[str]], who: str) -> dict[str, Array]:
    arrays = dict(given)
    known: dict[str, tuple[int, str]] = {}
    for name, array in given.items():
        if sizes[name] == ["..."]:
            continue
        is_vector = len(sizes[name]) == 1
        if array.ndim > 2 or (is_vector and array.ndim == 2 and min(array.shape) > 1):
            wanted = "vector" if is_vector else "matrix"
            raise ValueError(f"{who}: {name} must be a {wanted}, but has shape {array.shape}")
        if is_vector or array.ndim < 2:
            arrays[name] = array.ravel() if is_vector else array.reshape(-1, 1)
        for size, length in zip(sizes[name], arrays[name].shape, strict=True):
            letter, _, extra = size.partition("+")
            expected, other = known.setdefault(letter, (length - int(extra or 0), name))
            if length != expected + int(extra or 0):
                raise ValueError(
                    f"{who}: {other} has shape {given[other].shape} and {name} has shape "
                    f"{array.shape}, but they must be {' x '.join(sizes[other])} "
                    f"and {' x '.join(sizes[name])}"
                )
    return arrays


def _restore(result: Any, given: tuple[int, ...], received: tuple[int, ...]) -> Any:
    if not isinstance(result, np.ndarray) or given == received:
        return result
    if result.shape == received:
        return result.reshape(given)
    return result[:, None] if result.ndim == 1 and len(given) == 2 else result
