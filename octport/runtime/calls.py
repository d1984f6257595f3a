"""Calling a function handle, or a function by name, for a number of outputs."""

import sys
from collections.abc import Callable
from typing import Any

from octport.runtime import builtin_index, search_path, unsupported
from octport.runtime.errors import OctaveError, undefined
from octport.runtime.spelling import variable_name
from octport.runtime.values import Value, class_of

script_functions: dict[str, Callable[..., Any]] = {}


class Handle:
    """A function handle that knows its Octave text, and is called like a builtin."""

    # Under `octport run`, what specialises an anonymous function, and the values that it captured.
    hook: Any = None
    captured_values: tuple[Value, ...] = ()
    captured_keys: tuple[Any, ...] | None = None

    def __init__(self, function: Callable[..., Any], text: str | None = None) -> None:
        self.function = function
        self.text = text

    def __call__(self, *args: Value, nargout: int = 1) -> Value:
        if self.hook and nargout == 1 and (variant := self.hook.select_for(self, args)):
            return variant(self, *args)
        return call(self.function, *args, nargout=nargout)


class Inline(Handle):
    """What `inline` makes."""

    def __init__(self, function: Callable[..., Any], formula: str, names: list[str]) -> None:
        super().__init__(function, f"@({', '.join(names)}) {formula}")
        self.formula, self.names = formula, names


def takes_nargout(function: Callable[..., Any]) -> bool:
    defaults = getattr(function, "__kwdefaults__", None) or ()
    return "nargout" in defaults or isinstance(function, Handle)


def call(function: Callable[..., Any], *args: Value, nargout: int = 1) -> Value:
    """One value, a tuple when `nargout` is above 1, or perhaps None when it is 0."""
    result = function(*args, nargout=nargout) if takes_nargout(function) else function(*args)
    return select_outputs(result, nargout)


def select_outputs(result: Any, nargout: int) -> Value:
    """The first `nargout` of what a function returned."""
    if type(result) is not tuple:
        if nargout == 0 or (nargout == 1 and result is not None):
            return result
        result = (result,)
    if nargout == 0:
        return result[0] if result else None
    for position in range(nargout):
        if position >= len(result) or result[position] is None:
            if position == 0:
                raise OctaveError("value on the right hand side not defined")
            raise OctaveError(
                f"element number {position + 1} undefined in return list",
                "Octave:undefined-function",
            )
    return result[0] if nargout == 1 else result[:nargout]


def to_function(value: Value, who: str) -> Callable[..., Any]:
    """An argument of the function `who` that is a handle, a function's name or its text."""
    if callable(value):
        return value
    if not isinstance(value, str):
        raise OctaveError(f"{who}: a function handle or name is needed, not a {class_of(value)}")
    if value.lstrip().startswith("@"):
        return builtin_index.get_attribute("str2func")(value)
    if function := find_function(value):
        return function
    raise unsupported.make_unsupported_error(value) or undefined(value)


def define(port: Any) -> None:
    """A function that a script defines can be called from anywhere, once its definition has run."""
    if port.__wrapped__.__globals__.get("_is_script"):
        script_functions[port.octave_name] = port


def find_function(name: str) -> Callable[..., Any] | None:
    """The function called `name`: the user's own, if there is one, else a builtin."""
    return find_own_function(name) or builtin_index.get_implementation(name)


def find_own_function(name: str) -> Callable[..., Any] | None:
    frame: Any = sys._getframe(1)
    while frame.f_back and frame.f_globals.get("__name__", "").startswith("octport."):
        frame = frame.f_back
    spelled = variable_name(name)
    for found in map(frame.f_globals.get, (spelled, name + "_function")):
        if getattr(found, "octave_name", None) == name:
            return found
    if name in script_functions:
        return script_functions[name]
    path = search_path.find(name, frame.f_globals.get("__file__"))
    return getattr(search_path.load(path), spelled, None) if path else None


def handle_text(function: Callable[..., Any]) -> str:
    """What `func2str` says: `sin`, or `@(x) x + 1`."""
    if isinstance(function, Handle):
        return function.text or handle_text(function.function)
    name = getattr(function, "octave_name", None) or function.__name__.removesuffix("_")
    if name == "<lambda>":
        raise OctaveError(
            "the Octave text of this anonymous function is not in the port: "
            'write it as oc.Handle(lambda x: ..., "@(x) ...")'
        )
    return name
