"""The static state of Octave's figures at one point of a run, and how selection changes it."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import count
from math import inf
from typing import NamedTuple

from octport.ir import nodes as ir


class Selector(NamedTuple):
    """A figure number or a subplot index: any integer in an interval."""

    low: float = 1
    high: float = inf
    # Of an expression that has another value in each iteration of a running loop:
    loop: ir.Node | None = None
    text: str = ""

    @property
    def value(self) -> int | None:
        return int(self.low) if self.low == self.high else None

    def may_equal(self, other: Selector) -> bool:
        return self.low <= other.high and other.low <= self.high


class Position(NamedTuple):
    """Of an axes in its figure. A grid length that varies is the text of its expression."""

    rows: int | str = 1
    columns: int | str = 1
    cell: Selector = Selector(1, 1)
    last_cell: int | None = None  # of an axes that spans several cells

    def get_box(self) -> tuple[Fraction, ...] | None:
        """Top, bottom, left and right, as fractions of the figure."""
        rows, columns, first = self.rows, self.columns, self.cell.value
        if isinstance(rows, str) or isinstance(columns, str) or first is None:
            return None
        top, left = divmod(first - 1, columns)
        bottom, right = divmod((self.last_cell or first) - 1, columns)
        vertical = Fraction(top, rows), Fraction(bottom + 1, rows)
        return *vertical, Fraction(left, columns), Fraction(right + 1, columns)

    def may_equal(self, other: Position) -> bool:
        if (box := self.get_box()) and other.get_box():
            return box == other.get_box()
        return self[:2] == other[:2] and self.cell.may_equal(other.cell)

    def may_overlap(self, other: Position) -> bool:
        """In part: `subplot` deletes such an axes."""
        if INSET.rows in (self.rows, other.rows):
            return self.rows != INSET.rows
        first, second = self.get_box(), other.get_box()
        if not (first and second):
            return self[:2] != other[:2]
        overlaps = all(first[i] < second[i + 1] and second[i] < first[i + 1] for i in (0, 2))
        return overlaps and first != second


WHOLE_FIGURE, INSET = Position(), Position("inset", "inset", Selector())


class Axes(NamedTuple):
    position: Position = WHOLE_FIGURE
    origin: ir.Node | None = None  # the call at which migrated code chooses the projection
    owner: ir.Function | None = None  # the function whose variable `ax` can hold it
    exists: bool = False  # in matplotlib
    is_held: bool = False
    hold_call: ir.Node | None = None  # the one that turned `hold` on
    is_used: bool = False  # it has contents or settings that a new plot discards
    has_aspect: bool = False
    has_box_aspect: bool = False
    has_colorbar: bool = False
    has_legend: bool = False  # from a call to `legend`
    drawn: tuple[ir.CallBuiltin, ...] = ()  # oldest first
    is_drawn_exact: bool = True  # each of `drawn` ran exactly once


class Figure(NamedTuple):
    number: Selector
    axes: Axes = Axes()  # the current one
    other_axes: frozenset[Axes] = frozenset()
    colormap: ir.Node | None = None  # the call that set it

    @property
    def all_axes(self) -> list[Axes]:
        return [self.axes, *self.other_axes]


class Handle(NamedTuple):
    """The value of a variable that holds a figure, or with a `position` an axes."""

    number: Selector
    position: Position | None


class State(NamedTuple):
    """The current figure and axes are exact. The others are every way that they may be."""

    figure: Figure | None = None
    other_figures: frozenset[Figure] = frozenset()
    certain_numbers: frozenset[int] = frozenset()  # of the other figures that are certainly open
    # Of the running function: its handles by variable, and its conditions' outcomes by text.
    bindings: frozenset[tuple[str, Handle | bool]] = frozenset()

    @property
    def axes(self) -> Axes:
        return self.figure.axes if self.figure else Axes()

    def with_figure(self, **changes: object) -> State:
        figure = self.figure or Figure(Selector(1, 1))
        return self._replace(figure=figure._replace(**changes))  # type: ignore[arg-type]

    def with_axes(self, **changes: object) -> State:
        return self.with_figure(axes=self.axes._replace(**changes))  # type: ignore[arg-type]

    def leave_figure(self) -> State:
        if not self.figure:
            return self
        figure = self.figure._replace(axes=self.axes._replace(owner=None))
        numbers = self.certain_numbers.union(filter(None, [figure.number.value]))
        return State(None, self.other_figures | {figure}, numbers, self.bindings)

    def get_free_number(self) -> Selector:
        """The number of Octave's next new figure."""
        state = self.leave_figure()
        lowest = next(number for number in count(1) if number not in state.certain_numbers)
        is_uncertain = any(
            figure.number.may_equal(Selector(lowest, lowest)) for figure in state.other_figures
        )
        return Selector(lowest, inf if is_uncertain else lowest)


def _is_revisit(selector: Selector, earlier: Selector) -> bool:
    """False where the same loop made the earlier selection, with another value."""
    return selector.loop is None or selector.loop is not earlier.loop or not selector.text


def select_figure(state: State, number: Selector) -> Iterator[State]:
    state = state.leave_figure()
    matches = {
        figure
        for figure in state.other_figures
        if figure.number.may_equal(number) and _is_revisit(number, figure.number)
    }
    exact = {figure for figure in matches if number.value and figure.number == number}
    remaining = state._replace(
        other_figures=state.other_figures - exact,
        certain_numbers=state.certain_numbers - {number.value},
    )
    if number.value not in state.certain_numbers:
        matches.add(Figure(number))
    for figure in matches:
        yield remaining._replace(figure=figure._replace(number=number))


def close_figure(state: State) -> Iterator[State]:
    """Any of the other figures may become current."""
    state = state._replace(figure=None)
    if not state.certain_numbers:
        yield state._replace(other_figures=frozenset())
    for number in {figure.number for figure in state.other_figures}:
        selected = select_figure(state, number._replace(loop=None, text=""))
        yield from (other for other in selected if other.figure != Figure(number))


def select_axes(state: State, position: Position) -> Iterator[State]:
    """As `subplot` does. A new axes is always one of the results."""
    kept = {
        axes._replace(owner=None)
        for axes in (state.figure.all_axes if state.figure else ())
        if (axes.exists or axes.is_held) and not position.may_overlap(axes.position)
    }
    matches = {
        axes
        for axes in kept
        if position.may_equal(axes.position) and _is_revisit(position.cell, axes.position.cell)
    }
    exact = {axes for axes in matches if position.get_box() and axes.position.get_box()}
    for axes in {*matches, Axes()}:
        selected = axes._replace(position=position, exists=True)
        yield state.with_figure(axes=selected, other_axes=frozenset(kept - exact))


def end_loop(state: State, loop: ir.Node) -> State:
    """A later run of `loop` may select the same figures and axes again."""

    def forget(selector: Selector) -> Selector:
        return Selector(selector.low, selector.high) if selector.loop is loop else selector

    def update_axes(axes: Axes) -> Axes:
        return axes._replace(position=axes.position._replace(cell=forget(axes.position.cell)))

    def update_figure(figure: Figure) -> Figure:
        other_axes = frozenset(map(update_axes, figure.other_axes))
        return Figure(forget(figure.number), update_axes(figure.axes), other_axes, figure.colormap)

    return state._replace(
        figure=state.figure and update_figure(state.figure),
        other_figures=frozenset(map(update_figure, state.other_figures)),
    )


def merge_states(states: Iterable[State]) -> frozenset[State]:
    """Join states that differ only in what was drawn or in what is not current."""
    merged: dict[State, State] = {}
    for state in states:
        key = State(bindings=state.bindings)
        if state.figure:
            axes = state.axes._replace(drawn=(), is_drawn_exact=True)
            key = key._replace(figure=state.figure._replace(axes=axes, other_axes=frozenset()))
        merged[key] = _join(merged[key], state) if key in merged else state
    return frozenset(merged.values())


def _join(first: State, second: State) -> State:
    if first.figure and second.figure:
        first = first.with_figure(other_axes=first.figure.other_axes | second.figure.other_axes)
        if first.axes != second.axes:
            calls = {*first.axes.drawn, *second.axes.drawn}
            drawn = sorted(calls, key=lambda call: (call.line, call.column, id(call)))
            first = first.with_axes(drawn=tuple(drawn), is_drawn_exact=False)
    return first._replace(
        other_figures=first.other_figures | second.other_figures,
        certain_numbers=first.certain_numbers & second.certain_numbers,
    )
