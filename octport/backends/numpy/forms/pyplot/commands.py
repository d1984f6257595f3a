"""The effect of each graphics call on the figure state, and the facts that forms ask about."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from math import inf

from octport.analysis.observations import Observations
from octport.backends.numpy.forms.pyplot import state as s
from octport.backends.numpy.forms.pyplot.state import (
    Axes,
    Figure,
    Handle,
    Position,
    Selector,
    State,
)
from octport.ir import nodes as ir
from octport.ir.printer import Printer
from octport.ir.queries import find_read, get_index, is_builtin_call
from octport.types.lattice import join_all

SURFACES = {*"surf surfc mesh meshc ezsurf ezsurfc ezmesh ezmeshc".split()}
SPATIAL_PLOTS = SURFACES | {*"plot3 scatter3 stem3 quiver3 contour3 ezplot3".split()}
IMAGES = {"image", "imagesc", "imshow"}
CONTOURS = {"contour", "contourf", "contour3", "ezcontour", "ezcontourf"}
REPLACING_PLOTS = {
    *(SPATIAL_PLOTS | IMAGES | CONTOURS),
    *"plot semilogx semilogy loglog polar scatter stem stairs bar barh hist pie errorbar area "
    "fill quiver pcolor fplot ezplot ezpolar plotyy spy comet newplot".split(),
}
ADDING_PLOTS = {"line", "text", "patch", "rectangle"}
_SETTINGS = {
    *"title xlabel ylabel zlabel legend axis xlim ylim zlim grid box view colorbar caxis clim "
    "xticks yticks xticklabels yticklabels xtickangle daspect pbaspect set".split()
}
_AXES_COMMANDS = {*REPLACING_PLOTS, *ADDING_PLOTS, *_SETTINGS, "hold", "cla", "gca", "colormap"}
COMMANDS = {*_AXES_COMMANDS, *"figure gcf close clf subplot axes pause drawnow ishold".split()}


def get_words(call: ir.CallBuiltin) -> list[str]:
    """The literal text arguments, split at spaces."""
    texts = (node.value for node in call.arguments if isinstance(node, ir.String))
    return " ".join(texts).lower().split()


def format_node(node: ir.Expression) -> str:
    return Printer().format_expression(node)


def get_target(state: State, call: ir.CallBuiltin) -> Handle | None:
    """The figure or axes that the first argument is known to hold."""
    match call.arguments:
        case [ir.Variable(name), *_]:
            handle = dict(state.bindings).get(name)
            return handle if isinstance(handle, Handle) else None
        case [ir.CallBuiltin(name="gca" | "gcf" as name), *_] if state.figure:
            return Handle(state.figure.number, state.axes.position if name == "gca" else None)
    return None


def select_handle(state: State, handle: Handle) -> list[State]:
    states = [state]
    if not state.figure or state.figure.number != handle.number:
        states = list(s.select_figure(state, handle.number))
    if handle.position is None:
        return states
    selected = []
    for current in states:
        if current.axes.position == handle.position:
            selected.append(current)
        else:
            candidates = list(s.select_axes(current, handle.position))
            selected += [other for other in candidates if other.axes.origin] or candidates
    return selected


def is_cleared(axes: Axes) -> bool:
    """Whether a new plot discards something."""
    return axes.is_used and not axes.is_held


class FigureAnalysis:
    """The results of one pass. The second pass is told which plots the first found to clear."""

    def __init__(
        self,
        observations: Observations,
        has_fixed_data: Callable[[ir.Function], bool],
        trusts_counters: bool,
        clearing_calls: set[ir.Node],
    ) -> None:
        self.has_fixed_data = has_fixed_data
        self._observations, self._trusts_counters = observations, trusts_counters
        self.clearing_calls = clearing_calls
        # Before and after each call, with the axes that it acts on as the current one.
        self.before: dict[ir.Node, set[State]] = defaultdict(set)
        self.after: dict[ir.Node, set[State]] = defaultdict(set)
        self.targeted_calls: set[ir.Node] = set()  # whose first argument is a known handle
        self.positions: dict[ir.Node, Position] = {}  # of each `subplot`
        self.projections: dict[ir.Node, str] = {}  # by origin, unless it is the default
        self.has_numbered_figures = False
        self.final_states: dict[ir.Function, frozenset[State]] = {}

    def get_projection(self, axes: Axes) -> str:
        return self.projections.get(axes.origin, "") if axes.origin else ""

    def get_axes_before(self, call: ir.Node) -> list[Axes]:
        return [state.axes for state in self.before[call]]

    def get_axes_after(self, call: ir.Node) -> list[Axes]:
        return [state.axes for state in self.after[call]]

    def find_calls(self, *names: str) -> list[ir.CallBuiltin]:
        """Without `names`, every call."""
        calls = (call for call in self.before if isinstance(call, ir.CallBuiltin))
        return [call for call in calls if not names or call.name in names]

    def apply(
        self, call: ir.CallBuiltin, state: State, function: ir.Function, is_in_loop: bool
    ) -> Iterator[State]:
        if call.name in ("figure", "subplot", "axes", "close"):
            self.before[call].add(state)
            for selected in self._select(call, state, function, is_in_loop):
                if call in self.positions or (call.name == "figure" and not selected.axes.origin):
                    origin = selected.axes.origin or call
                    selected = selected.with_axes(origin=origin, owner=function)
                self.after[call].add(selected)
                yield selected
            return
        target = get_target(state, call)
        if call.name == "clf" and not target and call.arguments and not get_words(call):
            target = Handle(self._get_selector(call.arguments[0], function), None)
        if target:
            self.targeted_calls.add(call)
        elif call.name == "set":
            return (yield state)
        for selected in select_handle(state, target) if target else [state]:
            self.before[call].add(selected)
            self.after[call].add(result := self._update(call, selected, function))
            if target and state.figure:
                yield from select_handle(result, Handle(state.figure.number, state.axes.position))
            else:
                yield result

    def _select(
        self, call: ir.CallBuiltin, state: State, function: ir.Function, is_in_loop: bool
    ) -> Iterable[State]:
        words, target = get_words(call), get_target(state, call)
        numbers = [node for node in call.arguments[:1] if not isinstance(node, ir.String)]
        if call.name in ("figure", "close") and (numbers or "".join(words[:1]).isdecimal()):
            self.has_numbered_figures = True
            number = target.number if target else self._get_selector(call.arguments[0], function)
            selected = s.select_figure(state, number)
            if call.name == "figure":
                return selected
            if state.figure and not state.figure.number.may_equal(number):
                current = Handle(state.figure.number, None)
                closed = (other._replace(figure=None) for other in selected)
                return [result for other in closed for result in select_handle(other, current)]
            return [result for other in selected for result in s.close_figure(other)]
        if call.name == "close":
            return [State(bindings=state.bindings)] if "all" in words else s.close_figure(state)
        if call.name == "figure":
            number = state.get_free_number()
            number = Selector(number.low, inf) if is_in_loop else number
            return [state.leave_figure()._replace(figure=Figure(number))]
        if target:
            self.targeted_calls.add(call)
            return select_handle(state, target)
        self.positions[call] = position = self._get_position(call, function)
        selected = s.select_axes(state, position)
        is_new = position == s.INSET
        return [other for other in selected if not (is_new and other.axes.origin)]

    def _update(self, call: ir.CallBuiltin, state: State, function: ir.Function) -> State:
        name, words, axes = call.name, get_words(call), state.axes
        if name in ("pause", "drawnow", "ishold") or (name == "hist" and call.nargout):
            return state
        if name == "clf":
            axes = Axes(origin=call, owner=function)
            return state.with_figure(axes=axes, other_axes=frozenset())
        if name in ("gcf", "colormap"):
            is_setting = name == "colormap" and call.arguments
            return state.with_figure(colormap=call) if is_setting else state.with_figure()
        if name in REPLACING_PLOTS and call in self.clearing_calls and not axes.is_held:
            axes = Axes(axes.position)
        elif name in REPLACING_PLOTS and is_cleared(axes):
            self.clearing_calls.add(call)
            axes = Axes(axes.position)
        elif name == "cla":
            axes = axes._replace(is_used=False, drawn=(), is_drawn_exact=True)
            axes = axes._replace(is_held=False) if "reset" in words else axes
        if not axes.origin:
            axes = axes._replace(origin=call, owner=function)
        is_spatial = name in SPATIAL_PLOTS or (name == "view" and _is_spatial_view(call))
        if axes.origin and (is_spatial or name in ("polar", "ezpolar")):
            self.projections[axes.origin] = "3d" if is_spatial else "polar"
        return state.with_figure(axes=_update_axes(axes, call))

    def _get_position(self, call: ir.CallBuiltin, function: ir.Function) -> Position:
        if call.name == "axes" or not call.arguments or "position" in get_words(call):
            return s.INSET
        selectors = [self._get_selector(node, function) for node in call.arguments[:3]]
        if len(selectors) < 3 or isinstance(call.arguments[1], ir.String):
            if code := selectors[0].value:
                return Position(code // 100, code // 10 % 10, Selector(code % 10, code % 10))
            return Position(format_node(call.arguments[0]), "", selectors[0])
        rows, columns = (
            selector.value or format_node(node)
            for selector, node in zip(selectors[:2], call.arguments, strict=False)
        )
        if is_builtin_call(span := call.arguments[2], "colon", "horzcat"):
            ends = [self._get_selector(node, function).value or 0 for node in span.arguments]
            if all(ends) and (span.name == "horzcat" or len(ends) == 2):
                return Position(rows, columns, Selector(min(ends), min(ends)), max(ends))
        return Position(rows, columns, selectors[2])

    def _get_selector(self, node: ir.Expression, function: ir.Function) -> Selector:
        match node:
            case ir.Constant(float(value)):
                return Selector(value, value)
            case ir.String(text) if text.isdecimal():
                return Selector(int(text), int(text))
        selector = Selector()
        alternatives = self._observations.get_alternatives(node)
        if alternatives and self.has_fixed_data(function):
            observed = join_all(alternatives)
            selector = Selector(max(observed.low, 1), observed.high)
        loop = _find_counting_loop(node, function) if self._trusts_counters else None
        if loop and not selector.value:
            return selector._replace(loop=loop, text=format_node(node))
        return selector


def _update_axes(axes: Axes, call: ir.CallBuiltin) -> Axes:
    name, words = call.name, get_words(call)
    if name == "hold":
        is_held = words != ["off"] if words else not axes.is_held
        return axes._replace(
            is_held=is_held, hold_call=(axes.hold_call or call) if is_held else None
        )
    axes = axes._replace(exists=True)
    if name in ("gca", "cla", "newplot"):
        return axes
    if name in REPLACING_PLOTS or name in ADDING_PLOTS:
        is_repeated = call in axes.drawn
        axes = axes._replace(
            drawn=axes.drawn if is_repeated else (*axes.drawn, call),
            is_drawn_exact=axes.is_drawn_exact and not is_repeated,
        )
    options = set(words if name == "axis" else ())
    has_aspect = name in (*IMAGES, "pie", "daspect") or bool(options & {"equal", "image"})
    return axes._replace(
        is_used=True,
        has_aspect=axes.has_aspect or has_aspect,
        has_box_aspect=axes.has_box_aspect or name == "pbaspect" or "square" in options,
        has_colorbar=axes.has_colorbar or name == "colorbar",
        has_legend=words != ["off"] if name == "legend" else axes.has_legend,
    )


def _is_spatial_view(call: ir.CallBuiltin) -> bool:
    """Whether `view` looks from anywhere but straight above."""
    values = [node.value for node in ir.walk(*call.arguments) if isinstance(node, ir.Constant)]
    return bool(call.arguments) and values not in ([2], [0, 90])


def _find_counting_loop(node: ir.Expression, function: ir.Function) -> ir.Node | None:
    """The outermost loop within which `node` evidently has a new value each time."""
    nodes = list(ir.walk(node))
    if not all(
        isinstance(part, ir.Variable | ir.Constant)
        or is_builtin_call(part, "plus", "minus", "mtimes")
        for part in nodes
    ):
        return None
    names, outermost = find_read(nodes), None
    for loop in get_index(function).get_ancestors(node):
        if isinstance(loop, ir.Loop):
            is_counter = isinstance(loop, ir.For) and loop.target.name in names
            if not (is_counter or any(_is_incremented(name, loop) for name in names)):
                break
            outermost = loop
    return outermost


def _is_incremented(name: str, loop: ir.Node) -> bool:
    values = [
        node.value
        for node in ir.walk(loop)
        if isinstance(node, ir.Assign) and format_node(node.target) == name
    ]
    return bool(values) and all(
        is_builtin_call(value, "plus") and name in map(format_node, value.arguments)
        for value in values
    )
