"""The variables of a running port, for what reaches them by name: `eval`, `load`, `clear`, `who`.

A script's variables are its module's globals. A function's are its locals, which Python does not
let others change: new values wait in its frame until the port takes them with `oc.variables`.
"""

import sys
from collections.abc import Callable
from types import FrameType, FunctionType
from typing import Any
lazy import dis

import numpy as np

from octport.runtime import builtin_index, calls
from octport.runtime.errors import AssumptionError, NotSupported, OctaveError
from octport.runtime.spelling import octave_name, variable_name
from octport.runtime.values import Object, Struct, Value

GLOBALS = globals = Struct()
# Saved as global, but loaded where the port holds them as local variables.
loaded_globals: set[str] = set()
_WAITING, _DECLARED = "_waiting", "_declared"
_VALUES = (
    np.ndarray,
    np.generic,
    float,
    int,
    complex,
    str,
    Struct,
    Object,
    OctaveError,
    calls.Handle,
)


def is_ours(frame: FrameType) -> bool:
    name = frame.f_globals.get("__name__", "")
    return name.startswith("octport.") and not name.startswith("octport.course")


def caller(frame: FrameType | None = None) -> FrameType:
    """The nearest frame of the user's, above `frame` if one is given."""
    found: Any = (frame or sys._getframe()).f_back
    while found.f_back and is_ours(found):
        found = found.f_back
    return found


def is_variable(name: str, value: Any) -> bool:
    if name.startswith("_"):
        return False
    if isinstance(value, FunctionType):  # a handle, unless it is the function's own name
        return value.__name__ != name.removesuffix("_function") and value.__name__ != name
    return isinstance(value, _VALUES)


def variables_of(frame: FrameType) -> dict[str, Value]:
    scope = frame.f_locals
    found = {name: value for name, value in scope.items() if is_variable(name, value)}
    found = {octave_name(name): value for name, value in found.items()} | scope.get(_WAITING, {})
    for name, holder in scope.get(_DECLARED, {}).items():
        found[name] = vars(holder).get(name)
    return {name: value for name, value in found.items() if value is not None}


def caller_variables() -> dict[str, Value]:
    found = variables_of(caller())
    return {name: value for name, value in found.items() if name not in ("nargin", "nargout")}


def lookup(scope: Any, name: str) -> Value:
    """One variable among a frame's locals, or None."""
    if _DECLARED in scope and name in scope[_DECLARED]:
        return vars(scope[_DECLARED][name]).get(name)
    if _WAITING in scope and name in scope[_WAITING]:
        return scope[_WAITING][name]
    value = scope.get(spelled := variable_name(name))
    return value if value is not None and is_variable(spelled, value) else None


def define(frame: FrameType, values: dict[str, Value]) -> None:
    """Set variables, or with None remove them."""
    scope = frame.f_locals
    declared = scope.get(_DECLARED, {})
    for name, value in values.items():
        if value is not None and name not in declared:
            _refuse_hiding(frame, name)
        if name in declared:
            if value is None:
                del declared[name]
            else:
                declared[name][name] = value
        elif scope is frame.f_globals:
            scope[variable_name(name)] = value
        else:
            scope.setdefault(_WAITING, {})[name] = value


def _refuse_hiding(frame: FrameType, name: str) -> None:
    """A variable that only the run reveals must not be one that the port calls as a function."""
    code = frame.f_code
    if name not in code.co_names:
        return
    is_called = getattr(frame.f_globals.get(name), "octave_name", None) == name
    if (
        builtin_index.is_builtin(name)
        and name not in code.co_varnames
        and lookup(frame.f_locals, name) is None
    ):
        used = [step.argval for step in dis.get_instructions(code)]
        is_called = ("oc", name) in zip(used, used[1:], strict=False) and name not in code.co_consts
    if is_called:
        raise AssumptionError(
            f"'{name}' has become a variable, but the port calls it as a function: "
            f"add `{name} = [];` above this line in the .m file, and port again"
        )


def variables(*names: str) -> Value:
    """The present values of the caller's variables; None for one that does not exist."""
    frame = caller()
    scope = frame.f_locals
    values = tuple(lookup(scope, name) for name in names)
    for name in names if _WAITING in scope else ():
        if variable_name(name) in frame.f_code.co_varnames + frame.f_code.co_cellvars:
            scope[_WAITING].pop(name, None)
    return values if len(names) > 1 else values[0]


def declare(holder: Struct, *names: str, initial: Callable[[], Value] | None = None) -> None:
    """`global` and `persistent`: the variables are fields of `holder`, empty until they are set."""
    for name in names:
        if name not in holder:
            if holder is GLOBALS and name in loaded_globals:
                raise _build_loaded_global_error(name)
            holder[name] = initial() if initial else np.zeros((0, 0))
    # Reading a function's locals is slow, and only code that reaches them by name needs this.
    frame = sys._getframe(1)
    if _BY_NAME.intersection(frame.f_code.co_names):
        frame.f_locals.setdefault(_DECLARED, {}).update(dict.fromkeys(names, holder))


def record_loaded_global(name: str) -> None:
    """Octave's `load` declares `name` global. That matters only if other code does so too."""
    if is_global(caller(), name):
        return
    if name in GLOBALS:
        raise _build_loaded_global_error(name)
    loaded_globals.add(name)


def _build_loaded_global_error(name: str) -> NotSupported:
    return NotSupported(
        f"making '{name}' global by loading it", f"add `global {name}` above the call of load"
    )


_BY_NAME = frozenset(
    [
        "script",
        "eval",
        "evalc",
        "exist",
        "who",
        "whos",
        "save",
        "run",
        "source",
        "load_variables",
        "isglobal",
    ]
)


def is_global(frame: FrameType, name: str) -> bool:
    return frame.f_locals.get(_DECLARED, {}).get(name) is GLOBALS
