"""Function handles in a file: their text, and the values that they captured."""

import re
from types import ModuleType
from typing import Any
lazy import inspect

from octport.runtime import calls
from octport.runtime.spelling import variable_name
from octport.runtime.values import Value


class SavedHandle(calls.Handle):
    """It is translated when first called, so that reading a file runs nothing from it."""

    def __init__(self, text: str, captured: dict[str, Value]) -> None:
        super().__init__(calls.Handle(self._first_call), text)
        self.captured = captured

    def _first_call(self, *args: Value, nargout: int = 1) -> Value:
        if self.captured:
            maker = calls.to_function(f"@({', '.join(self.captured)}) {self.text}", "load")
            self.function = maker(*self.captured.values())
        else:
            self.function = calls.to_function(self.text, "load")
        return self(*args, nargout=nargout)


def captured_by(function: Any, text: str) -> dict[str, Value]:
    """The variables, by their Octave names, that the anonymous function with `text` holds."""
    while isinstance(function, calls.Handle) and not isinstance(function, SavedHandle):
        function = function.function
    if isinstance(function, SavedHandle):
        return function.captured
    function = inspect.unwrap(function)
    visible = function.__globals__ | inspect.getclosurevars(function).nonlocals  # type: ignore[operator]
    visible |= function.__kwdefaults__ or {}
    parameters, _, body = text.partition(")")
    names = set(re.findall(r"(?<![\w.])[A-Za-z_]\w*", body)) - {
        *re.findall(r"\w+", parameters),
        "nargout",
    }
    found = {name: visible.get(variable_name(name)) for name in sorted(names)}
    return {
        name: value
        for name, value in found.items()
        if value is not None
        and not isinstance(value, ModuleType)
        and getattr(value, "octave_name", None) != name
    }
