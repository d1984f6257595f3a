"""The lowering of each builtin, by its Octave name."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

# A primitive takes the `Builder`, the arguments and, if it declares one, the keyword `nargout`. It
# returns a value, or a list of them for a `nargout` above 1.
type Primitive = Callable[..., Any]

PRIMITIVES: dict[str, Primitive] = {}


def primitive(names: str) -> Callable[[Primitive], Primitive]:
    def register(function: Primitive) -> Primitive:
        PRIMITIVES.update(dict.fromkeys(names.split(), function))
        return function

    return register


def primitive_family(parameters: Mapping[str, object]) -> Callable[[Primitive], Primitive]:
    """For a function whose first argument is what `parameters` has for the builtin's name."""

    def register(function: Primitive) -> Primitive:
        for names, parameter in parameters.items():
            primitive(names)(partial(function, parameter))
        return function

    return register
