"""The `@builtin` declaration, and its look-up by Octave name."""

from collections.abc import Callable, Sequence
from functools import cache
from math import inf
from typing import Any, NamedTuple

from octport.builtins.effects import Effect
from octport.builtins.patterns import Pattern
from octport.builtins.rules.base import TypeRule
from octport.runtime import builtin_index
from octport.runtime.builtin_index import get_python_name as get_python_name
from octport.runtime.builtin_index import is_builtin as is_builtin

_CO_VARARGS = 0x04  # as in `inspect`, which is slow to import


def builtin[Function: Callable[..., Any]](
    *aliases: str,
    type_rule: TypeRule,
    effects: Effect,
    ufunc: str | None = None,
    numpy: Sequence[Pattern] = (),
) -> Callable[[Function], Function]:
    """Declare an Octave function. `def sum_` is `sum`, and `aliases` are its other names.

    `builtin_index` finds declarations in the source text, so `aliases` must be literals.
    """

    def declare(function: Function) -> Function:
        vars(function)["declaration"] = type_rule, effects, ufunc, numpy
        return function

    return declare


class Builtin(NamedTuple):
    name: str
    implementation: Callable[..., Any]
    type_rule: TypeRule
    effects: Effect
    ufunc: str | None  # the NumPy function that gives the same bits wherever the result is real
    patterns: Sequence[Pattern]
    max_argument_count: float
    default_nargout: int | None  # None if the implementation has no `nargout` parameter


@cache
def get_builtin(name: str) -> Builtin | None:
    if (implementation := builtin_index.get_implementation(name)) is None:
        return None
    type_rule, effects, ufunc, patterns = vars(implementation)["declaration"]
    code = getattr(implementation, "__wrapped__", implementation).__code__
    max_argument_count = inf if code.co_flags & _CO_VARARGS else code.co_argcount
    default_nargout = (implementation.__kwdefaults__ or {}).get("nargout")
    return Builtin(
        name,
        implementation,
        type_rule,
        effects,
        ufunc,
        patterns,
        max_argument_count,
        default_nargout,
    )
