"""Errors and warnings."""

import re

from octport.builtins.collections.structs import isfield, struct
from octport.builtins.effects import PURE, Effect
from octport.builtins.registry import builtin
from octport.builtins.rules.base import (
    dynamic,
    no_value,
    queryable_setting,
    raises_on_message,
)
from octport.runtime import catching, output
from octport.runtime.errors import NotSupported, OctaveError
from octport.runtime.indexing import expand, field
from octport.runtime.strings import is_char, rows_of
from octport.runtime.templates import fill
from octport.runtime.values import (
    Struct,
    Value,
    cell_array,
    class_of,
    error_struct,
    shape_of,
    to_text,
)

IDENTIFIER = re.compile(r"[^\s%:][^\s%]*:[^\s%]*[^\s%:]")


def _message(args: tuple[Value, ...], who: str) -> tuple[str, str]:
    """The message and identifier. A single argument is the message itself, not a template."""
    if not args:
        raise OctaveError(f"Invalid call to {who}", "Octave:invalid-fun-call")
    if not is_char(args[0]):
        if 0 in shape_of(args[0]):
            return "", ""
        raise OctaveError(f"{who}: format TEMPLATE must be a string")
    first = rows_of(args[0])[0]
    if not IDENTIFIER.fullmatch(first):
        return fill(first, args[1:], who) if args[1:] else first, ""
    if len(args) == 1:
        return f"call to {who} with message identifier '{first}' requires message", ""
    return fill(to_text(args[1], who), args[2:], who), first


@builtin(type_rule=raises_on_message, effects=Effect.STATE)
def error(*args: Value) -> None:
    """Raise an error, from a message, an identifier and a template, or a struct."""
    if len(args) == 1 and class_of(args[0]) in ("struct", "MException"):
        message, identifier = (
            to_text(field(args[0], name), "error") if isfield(args[0], name) else ""
            for name in ("message", "identifier")
        )
    else:
        message, identifier = _message(args, "error")
    if message:
        raise OctaveError(message.removesuffix("\n"), identifier)


@builtin(type_rule=dynamic, effects=PURE)
def MException(identifier: Value, template: Value, *args: Value) -> OctaveError:
    """An error that can be thrown later."""
    message = fill(to_text(template, "MException"), args, "MException")
    made = OctaveError(message, to_text(identifier, "MException"))
    made.class_name = "MException"
    return made


@builtin("throw", type_rule=no_value, effects=Effect.STATE)
def rethrow(caught: Value) -> None:
    """Raise a caught error again."""
    if isinstance(caught, OctaveError):
        raise caught
    if not (isfield(caught, "message") and isfield(caught, "identifier")):
        raise OctaveError("rethrow: ERR struct must contain the fields 'message' and 'identifier'")
    raise OctaveError(field(caught, "message"), field(caught, "identifier"))


@builtin(type_rule=dynamic, effects=PURE)
def getReport(caught: Value) -> str:
    """An error as Octave prints it."""
    return f"error: {field(caught, 'message')}"


@builtin(type_rule=dynamic, effects=Effect.STATE | Effect.READS_LAST_ERROR)
def lasterr(message: Value = None, identifier: Value = "", *, nargout: int = 0) -> Value:
    """The message and identifier of the last error; with arguments, set them."""
    last = catching.last_error
    if message is not None:
        catching.last_error = OctaveError(
            to_text(message, "lasterr"), to_text(identifier, "lasterr")
        )
        if not nargout:
            return None
    return (last.message, last.identifier) if nargout > 1 else last.message


@builtin(type_rule=dynamic, effects=Effect.STATE | Effect.READS_LAST_ERROR)
def lasterror(new: Value = None, *, nargout: int = 0) -> Value:
    """The last error as a struct; with "reset" or a struct, set it."""
    last = catching.last_error
    if new is not None and class_of(new) == "struct":
        lasterr(*(vars(new).get(name, "") for name in ("message", "identifier")))
    elif new is not None:
        if to_text(new, "lasterror") != "reset":
            raise OctaveError("lasterror: unrecognized string")
        lasterr("")
    if new is not None and not nargout:
        return None
    return error_struct(last)


@builtin(type_rule=dynamic, effects=Effect.STATE)
def lastwarn(message: Value = None, identifier: Value = "", *, nargout: int = 0) -> Value:
    """The message and identifier of the last warning; with arguments, set them."""
    last = output.last_warning
    if message is not None:
        output.last_warning = (to_text(message, "lastwarn"), to_text(identifier, "lastwarn"))
        if not nargout:
            return None
    return last if nargout > 1 else last[0]


def _states(identifier: str) -> Value:
    states = output.warning_states
    if identifier != "all":
        return Struct(identifier=identifier, state=states.get(identifier, states["all"]))
    names, settings = (cell_array(each, (len(states), 1)) for each in (states, states.values()))
    return struct("identifier", names, "state", settings)


def _set_state(state: str, identifier: str) -> None:
    if identifier == "all":
        if state == "error":
            raise OctaveError('warning: cannot specify "all" warning ID')
        output.warning_states.clear()
    output.warning_states[identifier] = state


@builtin(type_rule=queryable_setting, effects=Effect.CONSOLE | Effect.STATE)
def warning(*args: Value, nargout: int = 0) -> Value:
    """Issue a warning, or turn warnings "on", "off" or into an "error"."""
    first = args[0] if args else "query"
    if class_of(first) == "struct":
        old = _states("all")
        for pair in zip(expand(first, "state"), expand(first, "identifier"), strict=True):
            _set_state(*pair)
        return old if nargout else None
    if not (isinstance(first, str) and first in ("on", "off", "error", "query")):
        old, (message, identifier) = output.last_warning[0], _message(args, "warning")
        if message:
            output.warn(message.removesuffix("\n"), identifier)
        return old if nargout else None
    words = [to_text(word, "warning") for word in args[1:]]
    if "local" in words:
        raise NotSupported('warning (..., "local")', "save the state and restore it")
    identifier = words[0] if words else "all"
    old = _states(output.last_warning[1] if identifier == "last" else identifier)
    if first != "query":
        _set_state(first, output.last_warning[1] if identifier == "last" else identifier)
    elif not nargout:
        for name, state in zip(expand(old, "identifier"), expand(old, "state"), strict=True):
            output.write(f'"{name}" warning state is "{state}"\n')
    return old if nargout else None
