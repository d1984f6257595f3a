"""What type inference is asked, and what it answers."""

from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

from octport.ir import nodes as ir
from octport.types import value_type as t
from octport.types.lattice import join_all, limit_depth, widen
from octport.types.symbols import remove_symbols
from octport.types.value_type import ValueType


class Callee(NamedTuple):
    """A function, with the types of the variables that it captured or inherits."""

    function: ir.Function
    captured: tuple[tuple[str, ValueType], ...] = ()


def sort_targets(targets: Iterable[Hashable]) -> list[Callee | str]:
    """A handle's targets in a fixed order, so that the same input gives the same output."""

    def get_key(target: Callee | str) -> tuple[str, int, int]:
        if isinstance(target, str):
            return target, 0, 0
        return target.function.name, target.function.line, target.function.column

    return sorted(targets, key=get_key)  # type: ignore[arg-type]


class Invocation(NamedTuple):
    """The seeds of one inference. A count is None if it is unknown."""

    callee: Callee
    parameters: tuple[ValueType, ...]  # one per parameter, with `varargin`
    nargin: int | None = None
    nargout: int | None = None

    def widen(self, other: Invocation) -> Invocation:
        pairs = zip(self.callee.captured, other.callee.captured, strict=True)
        captured = tuple((name, widen(old, new)) for (name, old), (_, new) in pairs)
        return Invocation(
            Callee(self.callee.function, captured),
            tuple(map(widen, self.parameters, other.parameters, strict=True)),
            self.nargin if self.nargin == other.nargin else None,
            self.nargout if self.nargout == other.nargout else None,
        )


def make_invocation(
    callee: Callee, arguments: Sequence[ValueType] | None, nargout: int | None
) -> Invocation:
    """`arguments` is None if their number is unknown."""
    function = callee.function
    count = len(function.parameters)
    if arguments is None:
        parameters = [t.UNKNOWN.as_optional()] * count
        varargin = t.CELLS.with_shape(t.Extent(0, 1), t.ANY_EXTENT)
    else:
        given = list(map(remove_symbols, arguments))
        parameters, extra = (given + [t.NO_VALUE] * count)[:count], given[count:]
        varargin = limit_depth(t.make_cells(join_all(extra)))
        varargin = varargin.with_shape(t.ONE if extra else t.ZERO, t.make_extent(len(extra)))
    nargin = len(arguments) if arguments is not None and function.uses_nargin else None
    is_counted = function.uses_nargout or function.kind == "anonymous"
    parameters += [varargin] * function.is_variadic
    return Invocation(callee, tuple(parameters), nargin, nargout if is_counted else None)


class TypeTable:
    """The types within one function, for one invocation."""

    def __init__(self, invocation: Invocation) -> None:
        self.invocation = invocation
        self.function = invocation.callee.function
        # The first value of each expression. A `Variable` keeps `may_be_undefined`, and as the
        # root of a target it has its type before the assignment.
        self.values: dict[ir.Node, ValueType] = {}
        self.outputs: dict[ir.Node, Sequence[ValueType]] = {}  # where nargout is not 1
        self.assigned: dict[ir.Node, ValueType] = {}  # a target's variable after the assignment
        self.lists: set[ir.Node] = set()  # expressions that may give any number of values
        self.resolutions: dict[ir.Node, ir.Expression] = {}  # the alternative of a `DynamicCall`
        self.unreachable: set[ir.Node] = set()
        self.dead_ends: set[ir.Node] = set()  # statements that always raise or jump
        # Conditions that the types rely on, and that the back end must therefore check.
        self.guards: dict[ir.Node, Hashable] = {}
        self.results: list[ValueType] | None = None  # None if the function never returns

    def __getitem__(self, node: ir.Node) -> ValueType:
        return self.values[node].as_defined()

    def resolve(self, node: ir.Expression) -> ir.Expression:
        return self.resolutions.get(node, node)

    def get_types(self, nodes: Sequence[ir.Expression]) -> list[ValueType] | None:
        """The types of arguments or subscripts; None if their number is unknown."""
        return [self[node] for node in nodes] if self.lists.isdisjoint(nodes) else None

    def is_reached(self, node: ir.Node) -> bool:
        return node in self.values and node not in self.unreachable
