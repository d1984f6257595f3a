"""Telling Python code from translated Octave code, by a function's or a frame's globals."""

from types import FrameType, FunctionType
from typing import Any

from octport.runtime import calls

_RUNTIME_PACKAGES = ("octport.runtime.", "octport.builtins.", "octport.execution.")


def _is_octave_code(namespace: dict[str, Any]) -> bool:
    """Whether `namespace` is the globals of a generated port, or of octport's own code."""
    module_name = namespace.get("__name__", "")
    if module_name.startswith("octport."):
        return not module_name.startswith("octport.course")
    return "_is_script" in namespace or module_name == "eval" or _defines_port(namespace)


def _defines_port(namespace: dict[str, Any]) -> bool:
    return any(
        type(value) is FunctionType
        and hasattr(value, "is_port")
        and vars(value)["__wrapped__"].__globals__ is namespace
        for value in list(namespace.values())
    )


def is_port_lambda(value: Any) -> bool:
    """Whether `value` is a bare `@(x) ...` of a generated port."""
    is_lambda = type(value) is FunctionType and value.__code__.co_name == "<lambda>"
    return is_lambda and _is_octave_code(value.__globals__)


def is_python_function(function: Any) -> bool:
    if type(function) is FunctionType:
        return not _is_octave_code(function.__globals__)
    return not isinstance(function, calls.Handle)


def _skip_runtime_frames(frame: FrameType) -> FrameType:
    while frame.f_back and frame.f_globals.get("__name__", "").startswith(_RUNTIME_PACKAGES):
        frame = frame.f_back
    return frame


def is_called_from_python(frame: FrameType) -> bool:
    """Whether the code that led to the runtime's `frame` is neither a port nor octport's own."""
    return not _is_octave_code(_skip_runtime_frames(frame).f_globals)


def is_called_from_port_function(frame: FrameType) -> bool:
    """Whether the code that led to the runtime's `frame` is a translated function.

    It relies on Octave's shapes, even if it passes on a 1-D array from a struct, cell or callback.
    A script does not count, since users add Python code to ported scripts and notebooks.
    """
    caller = _skip_runtime_frames(frame)
    namespace = caller.f_globals
    if hasattr(namespace.get(caller.f_code.co_name), "is_port"):
        return True
    return "_is_script" not in namespace and (
        namespace.get("__name__") == "eval"
        or ("<locals>" in caller.f_code.co_qualname and _defines_port(namespace))
    )
