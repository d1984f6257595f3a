"""Octave's settings, which scripts choose in their first lines."""

import numpy as np

from octport.builtins.effects import Effect
from octport.builtins.registry import builtin
from octport.builtins.rules.base import dynamic, no_value
from octport.runtime.display import settings
from octport.runtime.errors import NotSupported
from octport.runtime.values import Value, to_float, to_int, to_text

# Settings of the prompt, which a port does not have. They are kept for scripts to read back.
_of_the_prompt: dict[str, Value] = {
    "PS1": "octave:\\#> ",
    "PS2": "> ",
    "crash_dumps_octave_core": True,
    "history_save": True,
}


def _exchange(store: dict[str, Value], name: str, value: Value, nargout: int) -> Value:
    """Set the setting `name` if there is a value; give the earlier one if that is wanted."""
    earlier = store[name]
    if isinstance(earlier, int) and not isinstance(earlier, bool):
        earlier = np.float64(earlier)
    if value is None:
        return earlier
    if isinstance(earlier, str):
        store[name] = to_text(value, name)
    else:
        store[name] = bool(to_float(value, name)) if type(earlier) is bool else to_int(value, name)
    return earlier if nargout else None


def _always_off(name: str, value: Value, nargout: int, advice: str) -> Value:
    if value is not None and to_float(value, name):
        raise NotSupported(f"{name}(true)", advice)
    return _exchange({name: False}, name, value, nargout)


@builtin(type_rule=dynamic, effects=Effect.STATE)
def split_long_rows(value: Value = None, *, nargout: int = 0) -> Value:
    """Get or set whether a wide matrix is shown a few columns at a time."""
    return _exchange(vars(settings), "split_long_rows", value, nargout)


@builtin(type_rule=dynamic, effects=Effect.STATE)
def print_empty_dimensions(value: Value = None, *, nargout: int = 0) -> Value:
    """Get or set whether an empty matrix is shown with its size."""
    return _exchange(vars(settings), "print_empty_dimensions", value, nargout)


@builtin(type_rule=dynamic, effects=Effect.STATE)
def struct_levels_to_print(value: Value = None, *, nargout: int = 0) -> Value:
    """Get or set how many levels of nested structs are shown in full."""
    if value is not None and to_int(value, "struct_levels_to_print") < 1:
        raise NotSupported("struct_levels_to_print below 1")
    return _exchange(vars(settings), "struct_levels_to_print", value, nargout)


@builtin(type_rule=dynamic, effects=Effect.STATE)
def fixed_point_format(value: Value = None, *, nargout: int = 0) -> Value:
    """Accepted with false: matrices are shown without a common scale factor."""
    return _always_off("fixed_point_format", value, nargout, "remove it")


@builtin(type_rule=dynamic, effects=Effect.STATE)
def debug_on_error(value: Value = None, *, nargout: int = 0) -> Value:
    """Accepted with false: an error starts no debugger."""
    return _always_off("debug_on_error", value, nargout, "run the port under python -m pdb")


@builtin(type_rule=dynamic, effects=Effect.STATE)
def debug_on_warning(value: Value = None, *, nargout: int = 0) -> Value:
    """Accepted with false: a warning starts no debugger."""
    return _always_off("debug_on_warning", value, nargout, "put breakpoint() in the port")


@builtin(type_rule=dynamic, effects=Effect.STATE)
def PS1(value: Value = None, *, nargout: int = 0) -> Value:
    """Get or set the text of Octave's prompt, which a port never shows."""
    return _exchange(_of_the_prompt, "PS1", value, nargout)


@builtin(type_rule=dynamic, effects=Effect.STATE)
def PS2(value: Value = None, *, nargout: int = 0) -> Value:
    """Get or set the text of Octave's continuation prompt, which a port never shows."""
    return _exchange(_of_the_prompt, "PS2", value, nargout)


@builtin(type_rule=dynamic, effects=Effect.STATE)
def crash_dumps_octave_core(value: Value = None, *, nargout: int = 0) -> Value:
    """Get or set whether Octave saves its variables when it crashes; a port never does."""
    return _exchange(_of_the_prompt, "crash_dumps_octave_core", value, nargout)


@builtin(type_rule=dynamic, effects=Effect.STATE)
def history_save(value: Value = None, *, nargout: int = 0) -> Value:
    """Get or set whether typed commands are remembered; a port has none."""
    return _exchange(_of_the_prompt, "history_save", value, nargout)


@builtin(type_rule=no_value, effects=Effect.STATE)
def commandwindow() -> None:
    """Show the command window: a port's terminal is in view already."""
