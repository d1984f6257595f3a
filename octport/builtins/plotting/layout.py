"""Figures and axes: opening, choosing, holding, clearing and closing them."""

import numpy as np

from octport.builtins.effects import Effect
from octport.builtins.plotting import arguments
from octport.builtins.plotting.arguments import invalid_call, result
from octport.builtins.registry import builtin
from octport.builtins.rules.base import (
    no_value,
    returns,
    setting,
    statement,
)
from octport.runtime.errors import NotSupported, OctaveError
from octport.runtime.figures import handles, model, properties, state, viewer
from octport.runtime.figures.model import Node
from octport.runtime.values import Struct, Value, to_array, to_float, to_int
from octport.types import value_type as t


@builtin(type_rule=statement, effects=Effect.GRAPHICS)
def figure(*args: Value, nargout: int = 0) -> Value:
    """Open a new figure, or make figure N current."""
    number = 0.0
    if args and isinstance(args[0], str) and args[0].isdecimal():  # as in `figure 2`
        args = (float(args[0]), *args[1:])
    if args and not isinstance(args[0], str | Struct):
        number, args = to_float(args[0], "figure"), args[1:]
        if not (number > 0 and number.is_integer()):
            raise OctaveError("figure: N must be figure handle or figure number")
    settings = properties.pairs(args, "figure")
    properties.checked("figure", settings)
    node = state.open_figure(int(number))
    properties.assign(node, settings)
    return result([node], nargout)


@builtin(type_rule=returns(t.NUMBER), effects=Effect.GRAPHICS)
def gcf() -> Value:
    """The handle of the current figure."""
    return result([state.current_figure()], 1)


@builtin(type_rule=returns(t.NUMBER), effects=Effect.GRAPHICS)
def gca() -> Value:
    """The handle of the current axes."""
    return result([state.current_axes()], 1)


@builtin(type_rule=statement, effects=Effect.GRAPHICS)
def close(*args: Value, nargout: int = 0) -> Value:
    """Close the current figure, the given ones, or all."""
    args = tuple(arg for arg in args if not (isinstance(arg, str) and arg in ("hidden", "force")))
    if len(args) > 1:
        raise invalid_call("close")
    if not args:
        closing = model.root.children[-1:]
    elif isinstance(args[0], str):
        is_all = args[0].lower() == "all"
        closing = [node for node in model.figures() if is_all or node["name"] == args[0]]
    else:
        numbers = to_array(args[0]).ravel().tolist()
        every = (*model.figures(), *model.root.parts.values())
        closing = [node for node in every if node.handle in numbers]
        if numbers and not closing:
            raise OctaveError(
                'close: first argument must be "all", a figure handle, or a figure name'
            )
    for node in closing:
        state.delete(node)
    return np.float64(1) if nargout else None


def _is_reset(args: arguments.Args, who: str) -> bool:
    if len(args) > 1 or (args and arguments.word(args[0], who) != "reset"):
        raise invalid_call(who)
    return bool(args)


@builtin(type_rule=statement, effects=Effect.GRAPHICS)
def clf(*args: Value, nargout: int = 0) -> Value:
    """Empty a figure."""
    node, rest = arguments.split_axes(args, ("figure",))
    node, is_reset = node or state.current_figure(), _is_reset(rest, "clf")
    viewer.before_erasing(node)
    for child in (*node.children, *node.parts.values()):
        model.remove(child)
    if is_reset:
        kept = {name: node[name] for name in ("position", "units", "visible")}
        node.props = model.defaults.get("figure", {}) | kept
    return result([node], nargout)


@builtin(type_rule=no_value, effects=Effect.GRAPHICS)
def cla(*args: Value) -> None:
    """Empty an axes."""
    axes, rest = arguments.target(args)
    state.clear_axes(axes, _is_reset(rest, "cla"))


@builtin(type_rule=no_value, effects=Effect.GRAPHICS)
def hold(*args: Value) -> None:
    """Choose whether new plots add to the axes or replace what is there."""
    axes, rest = arguments.target(args)
    if len(rest) > 1:
        raise invalid_call("hold")
    wanted = arguments.word(rest[0], "hold") if rest else "off" if state.is_held(axes) else "on"
    if wanted not in ("on", "off", "all"):
        raise OctaveError("hold: invalid hold STATE")
    axes.props["nextplot"] = "replace" if wanted == "off" else "add"


@builtin(type_rule=returns(t.BOOLEAN), effects=Effect.GRAPHICS)
def ishold(*args: Value) -> bool:
    """Whether new plots add to the axes."""
    node, rest = arguments.target(args, ("axes", "figure"))
    if rest:
        raise OctaveError("ishold: H must be an axes or figure graphics handle")
    axes = node if node.kind == "axes" else state.axes_in_use(node)
    return axes is not None and state.is_held(axes)


@builtin(type_rule=setting, effects=Effect.GRAPHICS)
def newplot(*args: Value, nargout: int = 0) -> Value:
    """Prepare an axes for a new plot, as `hold` says."""
    axes, rest = arguments.split_axes(args)
    if rest and to_array(rest[0]).size:
        raise NotSupported("newplot with objects to keep")
    return result([state.new_plot(axes)], nargout)


@builtin(type_rule=setting, effects=Effect.GRAPHICS)
def axes(*args: Value, nargout: int = 0) -> Value:
    """Make a new axes, or make the given one current."""
    node, rest = arguments.split_axes(args, ("axes", "figure"))
    settings = properties.pairs(rest, "axes")
    if node is None or node.kind == "figure":
        node = state.add_axes(node or state.current_figure(), {})
    state.select(node)
    properties.assign(node, settings)
    return result([node], nargout)


def _extent(count: int, first: int, last: int, side: int) -> tuple[float, float]:
    """Where cells `first` to `last` of `count` start and how far they reach: 0 across, 1 up."""
    start, length, pixels = ((0.13, 0.775, 560), (0.11, 0.815, 420))[side]
    gap = 0.2 / count + 12 / pixels
    pitch = (length + gap) / count
    return start + first * pitch, (last - first) * pitch - gap


def _cell(numbers: list[Value]) -> tuple[int, ...]:
    if len(numbers) == 1 and 100 < (code := to_int(numbers[0], "subplot")) < 1000:
        numbers = [code // 100, code // 10 % 10, code % 10]
    if len(numbers) != 3:
        raise invalid_call("subplot")
    rows, columns = (round(to_float(number, "subplot")) for number in numbers[:2])
    index = arguments.data(numbers[2], "subplot").round().astype(int) - 1
    if rows < 1 or columns < 1 or not index.size:
        raise OctaveError("subplot: ROWS, COLS, and INDEX must be positive")
    if index.min() < 0 or index.max() >= rows * columns:
        raise OctaveError("subplot: INDEX value must be >= 1 and <= ROWS*COLS")
    down, across = np.divmod(index, columns)
    span = down.min(), down.max() + 1, across.min(), across.max() + 1
    return rows, columns, *map(int, span)


def _overlap(first: tuple[float, ...], second: tuple[float, ...]) -> bool:
    return all(
        first[at] < second[at] + second[at + 2] and second[at] < first[at] + first[at + 2]
        for at in (0, 1)
    )


@builtin(type_rule=setting, effects=Effect.GRAPHICS)
def subplot(*args: Value, nargout: int = 0) -> Value:
    """Make the axes at one place of a grid current, removing any that it overlaps."""
    given, rest = arguments.split_axes(args)
    if given:
        return axes(given.handle, *rest, nargout=nargout)
    count = next((at for at, arg in enumerate(args) if isinstance(arg, str)), len(args))
    words = [arg.lower() if isinstance(arg, str) else "" for arg in args]
    options = [args[at] for at in range(count, len(args)) if words[at] not in ("align", "replace")]
    if count == 0 and words[:1] == ["position"] and len(args) > 1:
        props, options = arguments.settings(options[:2], "axes", "subplot"), options[2:]
    else:
        rows, columns, top, bottom, left, right = cell = _cell(list(args[:count]))
        x, width = _extent(columns, left, right, 0)
        y, height = _extent(rows, rows - bottom, rows - top, 1)
        props = {"_cell": cell, "position": (x, y, width, height)}
    parent = state.current_figure()
    found: Node | None = None
    for other in list(parent.children):
        distance = max(
            abs(a - b) for a, b in zip(other["position"], props["position"], strict=True)
        )
        if distance < 1e-9 and "replace" not in words:
            found = found or other
        elif _overlap(other["position"], props["position"]):
            state.delete(other)
    found = found or state.add_axes(parent, props)
    return axes(found.handle, *options, nargout=nargout)


@builtin(type_rule=no_value, effects=Effect.GRAPHICS)
def drawnow(option: Value = None) -> None:
    """Bring the figure windows up to date."""
    if option is not None and arguments.word(option, "drawnow") != "expose":
        raise OctaveError('drawnow: invalid argument, valid option is "expose"')
    viewer.refresh()


@builtin(type_rule=no_value, effects=Effect.GRAPHICS)
def shg() -> None:
    """Show the current figure."""
    state.current_figure().update(visible="on")
    viewer.refresh()


@builtin(type_rule=no_value, effects=Effect.GRAPHICS)
def refresh(handle: Value = None) -> None:
    """Draw a figure again."""
    for node in [state.current_figure()] if handle is None else handles.nodes_of(handle, "refresh"):
        node.touch()
    viewer.refresh()
