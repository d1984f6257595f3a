"""Notes over a figure, and the progress of a long loop."""

import sys

from octport.builtins.effects import Effect
from octport.builtins.plotting import arguments
from octport.builtins.plotting.arguments import result
from octport.builtins.registry import builtin
from octport.builtins.rules.base import setting
from octport.runtime.errors import OctaveError
from octport.runtime.figures import converters, handles, model, properties, state
from octport.runtime.values import Value, to_float

_LINES = ("line", "arrow", "doublearrow", "textarrow")
_BOXES = ("textbox", "rectangle", "ellipse")


@builtin(type_rule=setting, effects=Effect.GRAPHICS)
def annotation(*args: Value, nargout: int = 0) -> Value:
    """Draw a line, arrow, shape or text box at a place in the figure."""
    figure, rest = arguments.split_axes(args, ("figure",))
    if not rest:
        raise arguments.invalid_call("annotation")
    if (shape := arguments.word(rest[0], "annotation")) not in _LINES + _BOXES:
        raise OctaveError(f"annotation: unknown annotation TYPE {shape}")
    names = ("x", "y") if shape in _LINES else ("position",)
    place, rest = arguments.split_data(rest[1:], "annotation", 0, len(names))
    settings = [*zip(names, place, strict=False), *properties.pairs(rest, "annotation")]
    properties.checked("annotation", settings)
    figure = figure or state.current_figure()
    node = model.add("annotation", figure, {"_shape": shape}, part=model.UNNAMED)
    properties.assign(node, settings)
    return result([node], nargout)


@builtin(type_rule=setting, effects=Effect.GRAPHICS)
def waitbar(fraction: Value, *args: Value, nargout: int = 0) -> Value:
    """Show how much of a task is done, on the terminal's standard error."""
    if not 0 <= (done := to_float(fraction, "waitbar")) <= 1:
        raise OctaveError("waitbar: FRAC must be between 0 and 1")
    bar = None
    if args and not isinstance(args[0], str) and handles.is_handle(args[0]):
        bar, args = handles.nodes_of(args[0], "waitbar")[0], args[1:]
        if bar["tag"] != "waitbar":
            raise OctaveError("waitbar: H must be a handle to a waitbar object")
    elif not args and not nargout and model.root.parts:
        bar = [*model.root.parts.values()][-1]
    if bar is None:
        props = {"tag": "waitbar", "_message": "Please wait..."}
        bar = model.add("figure", model.root, props, part=model.UNNAMED)
    if len(args) % 2:
        bar.props["_message"], args = " ".join(converters.strings(args[0])), args[1:]
    properties.assign(bar, properties.pairs(args, "waitbar"))
    line = f"[{'#' * int(20 * done):20}] {int(100 * done):3}% {bar.props['_message']}"
    if line != (earlier := bar.props.get("_line", "")) and sys.stderr.isatty():
        bar.props["_line"] = line
        # The cursor goes back, so that the next update or output takes the bar's place.
        sys.stderr.write(line.ljust(len(earlier)) + ("\n" if done == 1 else "\r"))
        sys.stderr.flush()
    return result([bar], nargout)
