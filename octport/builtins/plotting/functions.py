"""Plots of functions, given as handles or as the text of an expression."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from octport.builtins.effects import Effect
from octport.builtins.plotting import arguments, lines, surfaces
from octport.builtins.plotting.arguments import Args, result
from octport.builtins.plotting.axis_properties import apply_option, tighten
from octport.builtins.plotting.legends import show_named
from octport.builtins.registry import builtin
from octport.builtins.rules.base import statement
from octport.builtins.text.formulas import elementwise_text, variables_of
from octport.runtime import builtin_index, calls, catching
from octport.runtime.errors import NotSupported, OctaveError
from octport.runtime.figures import contours, limits, model, properties
from octport.runtime.figures.model import Node
from octport.runtime.values import Array, Value, from_array, to_array

_MOST_POINTS = 2**18
_TURN = 2 * np.pi


class _Formula(NamedTuple):
    function: Callable[..., Any]
    text: str  # empty when a port does not hold it
    variables: list[str]

    def __call__(self, *points: Array) -> Array:
        return to_array(calls.call(self.function, *points))

    @property
    def label(self) -> str:
        return format_formula(self.text)


def format_formula(text: str) -> str:
    """The text of a handle as mathematics is written: `2 x^2`."""
    body = re.sub(r"^@\(.*?\)\s*", "", text)
    return re.sub(r"\s*\.?\*\s*", " ", re.sub(r"\s*\.?\^\s*", "^", body)).replace("./", "/")


def _formula(value: Value, who: str) -> _Formula:
    if isinstance(value, str) and not value.lstrip().startswith("@"):
        if len(value) > 1 and value.isidentifier() and (named := calls.find_function(value)):
            return _Formula(named, value, ["x"])
        text = elementwise_text(value)
        names = variables_of(text) or ["x"]
        return _Formula(calls.to_function(f"@({', '.join(names)}) {text}", who), text, names)
    function = calls.to_function(value, who)
    try:
        text = calls.handle_text(function)
    except OctaveError:
        text = ""
    if parameters := re.match(r"@\((.*?)\)", text):
        return _Formula(function, text, re.findall(r"\w+", parameters[1]))
    inner = getattr(function, "function", function)
    code = getattr(getattr(inner, "__wrapped__", inner), "__code__", None)
    names = list(code.co_varnames[: code.co_argcount]) if code else []
    is_own = bool(names) and not builtin_index.is_builtin(text)
    return _Formula(function, text, names if is_own else ["x"])


def _sample(formula: _Formula, x: Array) -> Array:
    """A row of values for each x, one x at a time if the function cannot take them all."""
    try:
        values = formula(x)
        if len(values) == len(x):
            return values
    except catching.catchable:
        pass
    return np.vstack([formula(point).reshape(1, -1) for point in x.ravel()])


def _refine(formula: _Formula, ends: Array, count: int, tolerance: float) -> tuple[Array, Array]:
    """Halve the spacing until straight lines fit the curve, or stop fitting it any better."""
    x = np.linspace(ends[0], ends[1], count // 2 + 1)[:, None]
    y, earlier = _sample(formula, x), np.inf
    while True:
        fine = np.linspace(ends[0], ends[1], count)[:, None]
        guess = np.column_stack([np.interp(fine[:, 0], x[:, 0], curve) for curve in y.T])
        x, y = fine, _sample(formula, fine)
        with np.errstate(all="ignore"):
            error = np.fmax.reduce(np.abs((guess - y) / (guess + y)), axis=None, initial=0) / 2
            if error < tolerance or abs(error - earlier) < tolerance / 2 or count > _MOST_POINTS:
                return x, y
        count, earlier = 2 * count - 1, error


@builtin(
    type_rule=statement, effects=Effect.GRAPHICS | Effect.CALLS_FUNCTION | Effect.DISPLAYS_ARGUMENTS
)
def fplot(*args: Value, nargout: int = 0) -> Value:
    """Plot a function between limits, or return the points of that plot."""
    given, rest = arguments.split_axes(args)
    if not rest:
        raise arguments.invalid_call("fplot")
    formula = _formula(rest[0], "fplot")
    numbers, style = arguments.split_data(rest[1:], "fplot", 0, 1, 2, 3)
    ends = numbers[0].ravel() if numbers else np.array([-5.0, 5.0])
    if ends.size not in (2, 4):
        raise OctaveError("fplot: LIMITS must be a real vector with 2 or 4 elements")
    count, tolerance = 8, 2e-3
    for number in (array.item() for array in numbers[1:]):
        count, tolerance = (int(number), tolerance) if number.is_integer() else (count, number)
    x, y = _refine(formula, ends[:2], max(count, 2), tolerance)
    if nargout == 2:
        return x, from_array(y)
    axes, nodes = lines.draw((*arguments.leading(given), x, y, *style), "fplot", {"box": "on"})
    properties.assign(axes, zip(("xlim", "ylim"), ends.reshape(-1, 2), strict=False))
    unnamed = [node for node in nodes if formula.text and not node["displayname"]]
    for at, node in enumerate(unnamed, 1):
        node.update(displayname=formula.text + (f"(:,{at})" if len(nodes) > 1 else ""))
    if unnamed:
        show_named(axes, unnamed)
    return result(nodes, nargout)


class _Request(NamedTuple):
    """The arguments of an `ez` function."""

    axes: tuple[float, ...]
    formulas: list[_Formula]
    domain: Array
    size: int | None

    def line(self) -> Array:
        return np.linspace(self.domain[0], self.domain[1], self.size or 500)[None]

    def grid(self) -> tuple[Array, ...]:
        sides = np.resize(self.domain, (2, 2))
        return tuple(np.meshgrid(*(np.linspace(low, high, self.size or 60) for low, high in sides)))

    def values(self, *points: Array) -> list[Array]:
        """Each function's values at the points, with NaN for those that cannot be drawn."""
        found = [np.broadcast_to(formula(*points), points[0].shape) for formula in self.formulas]
        return [np.where(np.isfinite(v) & (v.imag == 0), v.real, np.nan) for v in found]

    def describe(self, axes: Node, names: list[str], pattern: str = "{}") -> None:
        """Give the plot a title from the formulas, and label its axes with `names`."""
        labels = [formula.label for formula in self.formulas]
        parts = (f"{letter} = {label}" for letter, label in zip("xyz", labels, strict=False))
        if all(labels):
            title = pattern.format(*labels) if len(labels) == 1 else ", ".join(parts)
            properties.assign(axes, [("title", title)])
        properties.assign(axes, zip(("xlabel", "ylabel", "zlabel"), names, strict=False))


def _request(args: Args, who: str, counts: tuple[int, ...], start: float = -_TURN) -> _Request:
    given, args = arguments.split_axes(args)
    size = next((at for at, a in enumerate(args) if not (callable(a) or isinstance(a, str))), None)
    texts = args[:size]
    if any(isinstance(arg, str) and arg == "circ" for arg in args):
        raise NotSupported(f'the option "circ" of {who}')
    numbers, rest = arguments.split_data(args[len(texts) :], who, 0, 1, 2)
    if len(texts) not in counts or rest:
        raise arguments.invalid_call(who)
    domain, count = np.array([start, _TURN]), None
    for array in numbers:
        if array.size == 1:
            count = int(array.item())
        elif array.size in (2, 4):
            domain = array.ravel()
        elif array.size:
            raise OctaveError(f"{who}: expecting scalar N, or 2-/4-element vector DOM")
    return _Request(arguments.leading(given), [_formula(t, who) for t in texts], domain, count)


def _frame_curve(y: Array) -> tuple[float, float]:
    """Limits that leave out the far ends of poles."""
    ordered = np.sort(y[np.isfinite(y)])
    if ordered.size < 8:
        return limits.widened(ordered.min(initial=0), ordered.max(initial=0))
    low, high = ordered[ordered.size // 8 - 1], ordered[7 * ordered.size // 8 - 1]
    if not (spread := high - low):
        return ordered[0] - 1, ordered[-1] + 1
    return max(low - spread, ordered[0] - spread / 8), min(high + spread, ordered[-1] + spread / 8)


def _break_at_poles(y: Array) -> None:
    bottom, top = _frame_curve(y)
    jumps = np.flatnonzero((y[:-1] > top) & (y[1:] < bottom) | (y[:-1] < bottom) & (y[1:] > top))
    y[jumps] = y[jumps + 1] = np.nan


@builtin(
    type_rule=statement, effects=Effect.GRAPHICS | Effect.CALLS_FUNCTION | Effect.DISPLAYS_ARGUMENTS
)
def ezplot(*args: Value, nargout: int = 0) -> Value:
    """Plot y = f(x), f(x, y) = 0, or x(t) and y(t)."""
    request = _request(args, "ezplot", (1, 2))
    names, frame = request.formulas[0].variables, np.resize(request.domain, (2, 2))
    if len(request.formulas) == 2:
        axes, nodes = lines.draw((*request.axes, *request.values(request.line())), "ezplot", {})
        request.describe(axes, ["x", "y"])
        apply_option(axes, "equal")
    elif len(names) == 2:
        x, y = request.grid()
        z = np.nan_to_num(request.values(x, y)[0], nan=1.0)
        curves = [
            part for _, line in contours.lines(x, y, z, np.zeros(1)) for part in line[:, None]
        ]
        axes, nodes = lines.draw((*request.axes, *(curves or [[]])), "ezplot", {})
        for node in nodes:
            node.update(color=nodes[0]["color"])
        request.describe(axes, names, "{} = 0")
    else:
        y = request.values(x := request.line())[0]
        _break_at_poles(y[0])
        frame[1] = _frame_curve(y) if request.domain.size == 2 else frame[1]
        axes, nodes = lines.draw((*request.axes, x, y), "ezplot", {})
        request.describe(axes, names)
    axes.update(box="on")
    if len(request.formulas) == 1:
        properties.assign(axes, zip(("xlim", "ylim"), frame, strict=True))
    return result(nodes, nargout)


@builtin(
    type_rule=statement, effects=Effect.GRAPHICS | Effect.CALLS_FUNCTION | Effect.DISPLAYS_ARGUMENTS
)
def ezplot3(*args: Value, nargout: int = 0) -> Value:
    """Plot the curve x(t), y(t), z(t)."""
    request = _request(args, "ezplot3", (3,), start=0)
    handle = lines.plot3(*request.axes, *request.values(request.line()), nargout=1)
    axes = model.nodes[handle].parent
    axes.update(xgrid="on", ygrid="on", zgrid="on")
    request.describe(axes, ["x", "y", "z"])
    return handle if nargout else None


@builtin(
    type_rule=statement, effects=Effect.GRAPHICS | Effect.CALLS_FUNCTION | Effect.DISPLAYS_ARGUMENTS
)
def ezpolar(*args: Value, nargout: int = 0) -> Value:
    """Plot radius as a function of angle."""
    request = _request(args, "ezpolar", (1,), start=0)
    handle = lines.polar(*request.axes, request.line(), *request.values(request.line()), nargout=1)
    request.describe(model.nodes[handle].parent, [], "r = {}")
    return handle if nargout else None


def _surface(args: Args, who: str, nargout: int) -> Value:
    request = _request(args, who, (1,) if "contour" in who else (1, 3))
    grid = request.grid()
    data = (*request.axes, *[*grid, *request.values(*grid)][-3:])
    if "contour" in who:
        nodes = [surfaces.add_contour(data, who[2:])]
    else:
        nodes = surfaces.add_surface(data, who, "mesh" in who, with_contours=who.endswith("c"))
        if len(request.formulas) == 1:
            tighten(nodes[0].parent, "xy")
    names = request.formulas[0].variables
    request.describe(nodes[0].parent, names if len(names) == 2 else ["x", "y"])
    return result(nodes, nargout)


@builtin(
    type_rule=statement, effects=Effect.GRAPHICS | Effect.CALLS_FUNCTION | Effect.DISPLAYS_ARGUMENTS
)
def ezmesh(*args: Value, nargout: int = 0) -> Value:
    """Draw a function of two variables as a wire mesh."""
    return _surface(args, "ezmesh", nargout)


@builtin(
    type_rule=statement, effects=Effect.GRAPHICS | Effect.CALLS_FUNCTION | Effect.DISPLAYS_ARGUMENTS
)
def ezsurf(*args: Value, nargout: int = 0) -> Value:
    """Draw a function of two variables as a surface."""
    return _surface(args, "ezsurf", nargout)


@builtin(
    type_rule=statement, effects=Effect.GRAPHICS | Effect.CALLS_FUNCTION | Effect.DISPLAYS_ARGUMENTS
)
def ezmeshc(*args: Value, nargout: int = 0) -> Value:
    """Like `ezmesh`, with contours below."""
    return _surface(args, "ezmeshc", nargout)


@builtin(
    type_rule=statement, effects=Effect.GRAPHICS | Effect.CALLS_FUNCTION | Effect.DISPLAYS_ARGUMENTS
)
def ezsurfc(*args: Value, nargout: int = 0) -> Value:
    """Like `ezsurf`, with contours below."""
    return _surface(args, "ezsurfc", nargout)


@builtin(
    type_rule=statement, effects=Effect.GRAPHICS | Effect.CALLS_FUNCTION | Effect.DISPLAYS_ARGUMENTS
)
def ezcontour(*args: Value, nargout: int = 0) -> Value:
    """Draw the contours of a function of two variables."""
    return _surface(args, "ezcontour", nargout)


@builtin(
    type_rule=statement, effects=Effect.GRAPHICS | Effect.CALLS_FUNCTION | Effect.DISPLAYS_ARGUMENTS
)
def ezcontourf(*args: Value, nargout: int = 0) -> Value:
    """Draw the filled contours of a function of two variables."""
    return _surface(args, "ezcontourf", nargout)
