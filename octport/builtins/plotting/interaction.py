"""The mouse and the graphics toolkit."""

from octport.builtins.effects import Effect
from octport.builtins.plotting import arguments
from octport.builtins.plotting.arguments import Args
from octport.builtins.registry import builtin
from octport.builtins.rules.base import dynamic, no_value, setting
from octport.runtime.errors import NotSupported, OctaveError
from octport.runtime.figures import state
from octport.runtime.values import Value, cell_array

_TOOLKITS = ("fltk", "gnuplot", "qt")
_toolkit = "qt"


def _mouse_mode(args: Args, who: str) -> None:
    figure, rest = arguments.split_axes(args, ("figure", "axes"))
    if len(rest) > 1 or (rest and not (isinstance(rest[0], str) and rest[0] in ("on", "off"))):
        raise NotSupported(f'{who} with anything but "on" or "off"')
    if figure is None:
        state.current_figure()


@builtin(type_rule=no_value, effects=Effect.GRAPHICS)
def rotate3d(*args: Value) -> None:
    """Accepted with "on" or "off": dragging always turns a 3-D plot in a window."""
    _mouse_mode(args, "rotate3d")


@builtin(type_rule=no_value, effects=Effect.GRAPHICS)
def zoom(*args: Value) -> None:
    """Accepted with "on" or "off": a window's toolbar always offers zooming."""
    _mouse_mode(args, "zoom")


@builtin(type_rule=no_value, effects=Effect.GRAPHICS)
def pan(*args: Value) -> None:
    """Accepted with "on" or "off": a window's toolbar always offers panning."""
    _mouse_mode(args, "pan")


@builtin(type_rule=dynamic, effects=Effect.GRAPHICS)
def ginput(*args: Value, nargout: int = 1) -> Value:
    """Not supported: reading points from the mouse."""
    raise NotSupported("ginput", "put the coordinates in the code")


@builtin(type_rule=setting, effects=Effect.GRAPHICS)
def gtext(*args: Value, nargout: int = 0) -> Value:
    """Not supported: placing text with the mouse."""
    raise NotSupported("gtext", "use text(x, y, string)")


@builtin(type_rule=dynamic, effects=Effect.GRAPHICS)
def graphics_toolkit(*args: Value, nargout: int = 0) -> Value:
    """Set or return the name of Octave's toolkit; matplotlib draws whichever is named."""
    global _toolkit
    earlier = _toolkit
    if args and isinstance(args[-1], str):
        if args[-1] not in _TOOLKITS:
            raise OctaveError(f"graphics_toolkit: {args[-1]} toolkit is not available")
        _toolkit = args[-1]
        return earlier if nargout else None
    return earlier


@builtin(type_rule=dynamic, effects=Effect.GRAPHICS)
def available_graphics_toolkits() -> Value:
    """The names that `graphics_toolkit` accepts."""
    return cell_array(_TOOLKITS)
