"""Python functions that are passed to a port in a 1-D call."""

from collections.abc import Callable
from typing import Any

import numpy as np

from octport.runtime import calls
from octport.runtime.boundary import conversion
from octport.runtime.values import Value, from_array


def wrap_callback(function: Callable[..., Any]) -> Callable[..., Any]:
    """A Python function that takes and returns 1-D vectors, as a function handle."""
    name = getattr(function, "__name__", "<lambda>")
    subject = f"the result of the callback {name}"

    def callback(*args: Value, nargout: int = 1) -> Value:
        is_vector = [
            type(arg) is np.ndarray and arg.ndim == 2 and 1 in arg.shape and arg.dtype.kind != "S"
            for arg in args
        ]
        vector_shapes = [arg.shape for arg, flag in zip(args, is_vector, strict=True) if flag]
        flattened = (
            arg.flatten() if flag else arg for arg, flag in zip(args, is_vector, strict=True)
        )
        result = calls.call(function, *flattened, nargout=nargout)
        if nargout > 1:
            return tuple(_convert_callback_output(item, vector_shapes, subject) for item in result)
        return _convert_callback_output(result, vector_shapes, subject)

    callback.__name__ = name
    return callback


def _convert_callback_output(
    value: Any, vector_shapes: list[tuple[int, ...]], subject: str
) -> Value:
    """A 1-D result is oriented like the first argument of its length, or else is a column."""
    if isinstance(value, list):
        value = np.array(value)
    if not (conversion.is_pandas(value) or isinstance(value, np.ndarray)):
        return value
    array = conversion.to_double(conversion.to_ndarray(value, subject, False)).copy()
    if array.ndim == 1:
        shapes = (shape for shape in vector_shapes if shape[0] * shape[1] == len(array))
        array = array.reshape(next(shapes, (-1, 1)))
    return from_array(array)
