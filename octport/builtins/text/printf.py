"""Formatted output."""

import numpy as np

from octport.builtins.effects import ALLOCATES, Effect
from octport.builtins.registry import builtin
from octport.builtins.rules.base import no_value, returns, returns_on_request
from octport.runtime import output
from octport.runtime.errors import OctaveError
from octport.runtime.strings import is_char, rows_of
from octport.runtime.templates import fill
from octport.runtime.values import (
    EMPTY_ROW,
    Value,
    encode,
    inherit_quotes,
    to_float,
    to_int,
    to_text,
)
from octport.types import value_type as t
lazy from octport.runtime import streams


def _template(value: Value, who: str) -> str:
    if not is_char(value):
        raise OctaveError(f"{who}: format TEMPLATE must be a string")
    return value if isinstance(value, str) else rows_of(value)[0]


def write_to(fid: Value, text: str, who: str) -> None:
    if to_float(fid, who) == 1:
        output.write(text)
    else:
        streams.write(to_int(fid, who), text, who)


@builtin(type_rule=returns(t.STRING), effects=ALLOCATES)
def sprintf(template: Value, *args: Value, nargout: int = 1) -> Value:
    """Format values as a string."""
    if type(template) is str:
        text = fill(template, args) or EMPTY_ROW
    else:
        text = inherit_quotes(fill(_template(template, "sprintf"), args) or EMPTY_ROW, template)
    return (text, "") if nargout > 1 else text


@builtin(type_rule=no_value, effects=Effect.CONSOLE)
def printf(template: Value, *args: Value) -> None:
    """Print formatted values."""
    output.write(fill(_template(template, "printf"), args, "printf"))


@builtin(type_rule=returns_on_request(t.NUMBER), effects=Effect.CONSOLE | Effect.WRITES_FILES)
def fprintf(first: Value, *args: Value, nargout: int = 0) -> Value:
    """Print formatted values, to a file if a file id comes first."""
    if is_char(first):
        text = fill(_template(first, "fprintf"), args, "fprintf")
        output.write(text)
    elif args:
        text = fill(_template(args[0], "fprintf"), args[1:], "fprintf")
        write_to(first, text, "fprintf")
    else:
        raise OctaveError("Invalid call to fprintf", "Octave:invalid-fun-call")
    return np.float64(len(encode(text))) if nargout else None


@builtin(type_rule=returns_on_request(t.NUMBER), effects=Effect.CONSOLE | Effect.WRITES_FILES)
def fputs(fid: Value, text: Value, *, nargout: int = 0) -> Value:
    """Write a string to a file as it is."""
    if is_char(text):
        write_to(fid, to_text(text, "fputs"), "fputs")
    return np.float64(0 if is_char(text) else -1) if nargout else None


@builtin(type_rule=returns_on_request(t.NUMBER), effects=Effect.CONSOLE)
def puts(text: Value, *, nargout: int = 0) -> Value:
    """Print a string as it is."""
    return fputs(1, text, nargout=nargout)
