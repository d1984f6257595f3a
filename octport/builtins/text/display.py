"""Showing values, and choosing how numbers are shown."""

import numpy as np

from octport.builtins.effects import Effect
from octport.builtins.registry import builtin
from octport.builtins.rules.base import dynamic, no_value, returns_on_request, statement
from octport.builtins.text.printf import write_to
from octport.runtime import output
from octport.runtime.display import settings, show
from octport.runtime.display.layout import unnamed
from octport.runtime.errors import NotSupported, OctaveError
from octport.runtime.strings import is_cell, items_of
from octport.runtime.values import Value, inherit_quotes, shape_of, to_int, to_text
from octport.types import value_type as t

_PRECISIONS = {"short": 5, "long": 16}
_OTHER_FORMATS = "+ bit eng free hex longeng native-bit native-hex none shorteng uppercase"


@builtin(type_rule=returns_on_request(t.STRING), effects=Effect.CONSOLE | Effect.DISPLAYS_ARGUMENTS)
def disp(value: Value, *, nargout: int = 0) -> Value:
    """Show a value without its name."""
    if nargout:
        return inherit_quotes(unnamed(value), value)
    output.write(unnamed(value))
    return None


@builtin(
    type_rule=no_value, effects=Effect.CONSOLE | Effect.WRITES_FILES | Effect.DISPLAYS_ARGUMENTS
)
def fdisp(fid: Value, value: Value) -> None:
    """Write what `disp` shows to a file."""
    write_to(fid, unnamed(value), "fdisp")


@builtin(type_rule=no_value, effects=Effect.CONSOLE | Effect.DISPLAYS_ARGUMENTS)
def display(value: Value, name: str | None = None) -> None:
    """Show a value, with its name if it is a variable."""
    if name:
        show(name, value)
    else:
        disp(value)


@builtin(type_rule=statement, effects=Effect.STATE)
def format_(*options: Value, nargout: int = 0) -> Value:
    """Choose how numbers are shown: short, long, with e or g, rat, bank, compact or loose."""
    style, precision, compact = settings.style, settings.precision, settings.compact
    if nargout:
        name = ("long" if precision > 5 else "short") + style.replace("auto", "")
        state = (style if style in ("rat", "bank") else name, "compact" if compact else "loose")
        return state[0] if nargout == 1 else (*state, "lowercase")[:nargout]
    previous = ""
    for word in [to_text(option, "format").lower() for option in options] or ["default"]:
        if word == "default":
            style, precision, compact = "auto", 5, False
        elif word in _PRECISIONS:
            style, precision = "auto", _PRECISIONS[word]
        elif word[:-1] in _PRECISIONS and word[-1] in "eg":
            style, precision = word[-1], _PRECISIONS[word[:-1]]
        elif word in ("rat", "bank") or (word in ("e", "g") and previous in _PRECISIONS):
            style = word
        elif word in ("compact", "loose"):
            compact = word == "compact"
        elif word in _OTHER_FORMATS.split():
            raise NotSupported(f"format {word}")
        elif word != "lowercase":
            raise OctaveError(f"format: unrecognized format state '{word}'")
        previous = word
    settings.style, settings.precision, settings.compact = style, precision, compact
    return None


@builtin(type_rule=dynamic, effects=Effect.STATE)
def output_precision(digits: Value = None, *, nargout: int = 0) -> Value:
    """Get or set the number of significant digits shown."""
    old = np.float64(settings.precision)
    if digits is None:
        return old
    digits = to_int(digits, "output_precision")
    if not 1 <= digits <= 16:
        limit = "greater than 1" if digits < 1 else "less than or equal to 16"
        raise OctaveError(f"output_precision: arg must be {limit}")
    settings.precision = digits
    return old if nargout else None


@builtin(type_rule=no_value, effects=Effect.CONSOLE | Effect.DISPLAYS_ARGUMENTS)
def celldisp(cells: Value, name: Value = None) -> None:
    """Show what each cell holds, under a name."""
    if not is_cell(cells):
        raise OctaveError("celldisp: argument must be a cell array")
    if name is None:
        raise NotSupported("celldisp without a name", 'write celldisp(c, "c")')
    shape = shape_of(cells)
    for at, item in enumerate(items_of(cells)):
        place = [at] if len(shape) == 2 and 1 in shape else np.unravel_index(at, shape, order="F")
        label = f"{to_text(name, 'celldisp')}{{{','.join(str(k + 1) for k in place)}}}"
        if is_cell(item):
            celldisp(item, label)
        else:
            output.write(f"{label} = \n\n{unnamed(item)}\n")
