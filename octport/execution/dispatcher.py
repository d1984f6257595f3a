"""Calls to a hot function or closure go to code that is specialised on its arguments' types."""

import sys
from collections.abc import Callable
from functools import partial
from math import inf
from types import FunctionType
from typing import Any

import numpy as np

from octport.execution import hooks
from octport.execution.hooks import Site, Specializer, Variants
from octport.execution.type_keys import Keys, get_key
from octport.runtime import calls, errors
from octport.runtime.calls import Handle
from octport.runtime.values import Value, from_array

type Variant = Callable[..., Any]

_CALL_COST = 500
_ELEMENTS_PER_NANOSECOND = 4  # specialising saves little on a large array


class FunctionHook:
    """Counts the work of one function's calls, and then chooses their code."""

    kind = "function"

    def __init__(self, specializer: Specializer, site: Site, cost: int) -> None:
        self.specializer, self.site, self.cost = specializer, site, cost + _CALL_COST
        self.budget: float = hooks.SPECIALIZE_THRESHOLD  # the work that is left until it is hot
        if hooks.is_forced(specializer.mode) or specializer.mode == hooks.GENERIC:
            self.budget = inf if specializer.mode == hooks.GENERIC else 0
        self.variants: Variants[Variant] = Variants()

    def register(self, function: Any) -> Any:
        """A decorator, by which a handle to `function` leads here."""
        function.hook = self
        return function

    def select(self, *arguments: Value) -> Variant | None:
        """Called on entry to tier 0's code, which goes on if there is no variant."""
        if self.budget > 0:
            self._count_call(arguments)
            return None
        keys = tuple(map(get_key, arguments))
        return self.variants.by_keys.get(keys) or self.get_variant(keys, sys._getframe(1).f_globals)

    def _count_call(self, arguments: tuple[Value, ...]) -> None:
        self.budget -= self.cost
        for argument in arguments:
            if type(argument) is np.ndarray:
                self.budget -= argument.size // _ELEMENTS_PER_NANOSECOND

    def get_variant(self, keys: Keys, namespace: dict[str, Any]) -> Variant | None:
        if self.budget > 0 or hooks.is_observed(self.specializer.mode):
            return None
        return self.variants.get(keys, partial(self._create_variant, namespace))

    def _create_variant(self, namespace: dict[str, Any], keys: Keys) -> Variant | None:
        code = self.specializer.specialize(self.kind, self.site, keys)
        namespace.setdefault("np", np)
        return code and FunctionType(code, namespace)


class ClosureHook(FunctionHook):
    """The variants of an anonymous function take its handle, then its arguments."""

    kind = "closure"

    def bind(self, handle: Handle, *captured: Value) -> Handle:
        handle.hook, handle.captured_values = self, tuple(map(_unwrap_scalar, captured))
        return handle

    def select_for(self, handle: Handle, arguments: tuple[Value, ...]) -> Variant | None:
        if self.budget > 0:
            self._count_call(arguments)
            return None
        if handle.captured_keys is None:
            handle.captured_keys = tuple(map(get_key, handle.captured_values))
        keys = (*handle.captured_keys, *map(get_key, arguments))
        variant = self.variants.by_keys.get(keys)
        return variant or self.get_variant(keys, handle.function.__globals__)


def _unwrap_scalar(value: Value) -> Value:
    return from_array(value) if type(value) is np.ndarray and value.size == 1 else value


class FunctionLink:
    """A call in tier 1. `call` finds its callee when it first runs, and replaces itself.

    With `is_direct` the call needs no checks on its outputs. With `keys` it needs no dispatch.
    """

    def __init__(self, name: str, is_direct: bool, keys: Keys | None) -> None:
        self.name, self.is_direct, self.keys = name, is_direct, keys
        self.function: Any = None
        self.call: Variant = self._link

    def _link(self, *arguments: Value, **nargout: int) -> Any:
        self.function = self.function or calls.find_own_function(self.name)
        function: Any = self.function
        if function is None:
            raise errors.undefined(self.name)
        body = function.__wrapped__ if self.is_direct else function
        hook = getattr(function, "hook", None)
        if self.keys is None or hook is None:
            self.call = body
        elif hook.budget <= 0:
            body = self.call = hook.get_variant(self.keys, body.__globals__) or body
        return body(*arguments, **nargout)


class ClosureLink:
    """A call in tier 1 to a known anonymous function, with arguments of known keys."""

    def __init__(self, keys: Keys) -> None:
        self.keys = keys
        self.call: Variant = self._link

    def _link(self, handle: Handle, *arguments: Value) -> Value:
        if handle.hook.budget <= 0:
            variant = handle.hook.get_variant(self.keys, handle.function.__globals__)
            self.call = variant or Handle.__call__
            return self.call(handle, *arguments)
        return handle(*arguments)
