"""What a script's variables are for, inferred from its syntax tree.

The roles decide what a hand-written port may omit or store differently.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from octport.check.scripts import stubs
from octport.check.scripts.octave_source import (
    filter_statements,
    find_assigned_names,
    find_names,
    get_base_name,
    get_targets,
)
from octport.check.scripts.plot_stubs import is_plotting
from octport.runtime import builtin_index
from octport.syntax import nodes as n

# By function: the position of its first output that is an index. Later outputs are indices too.
_FIRST_INDEX_OUTPUT = {
    **dict.fromkeys("find randperm sub2ind ind2sub lookup strfind index rindex".split(), 0),
    **dict.fromkeys("min max sort sortrows cummin cummax unique ismember histc".split(), 1),
    **dict.fromkeys("intersect union setdiff".split(), 1),
}
_INDEX_FUNCTIONS = frozenset(name for name, first in _FIRST_INDEX_OUTPUT.items() if not first)
_COUNT_FUNCTIONS = frozenset("sum nnz numel length size rows columns ndims rank".split())
# Their first output has the index base of their first argument.
_BASE_PRESERVING_FUNCTIONS = frozenset(
    "floor ceil round fix mod idivide min max sort unique flip fliplr flipud".split()
)
_OPTION_FUNCTIONS = frozenset({"optimset", "odeset"})
_WRITERS = frozenset("save csvwrite dlmwrite imwrite fwrite".split())
PRINT_FUNCTIONS = frozenset("disp display fdisp printf fprintf puts fputs input".split())


class ResultGroup(NamedTuple):
    """Variables that no later statement reads. A port must compute at least one of them."""

    names: frozenset[str]
    follows_output: bool  # nothing is printed, plotted or written after it


class VariableRoles:
    def __init__(self, tree: n.File | None, user_functions: set[str]) -> None:
        self._statements = filter_statements(tree.body) if tree else []
        self._nodes = list(n.walk(*self._statements))
        self._user_functions = user_functions
        # By variable: each expression assigned to it, and which of the expression's outputs.
        self._definitions: dict[str, list[tuple[n.Expr, int]]] = defaultdict(list)
        for node in self._nodes:
            if isinstance(node, n.Assign | n.MultiAssign):
                value = node.value
                if isinstance(node, n.Assign) and node.op:
                    value = n.Binary(node.op, node.target, value)
                for position, target in enumerate(get_targets(node)):
                    self._definitions[get_base_name(target)].append((value, position))
        self._definitions = {name: values for name, values in self._definitions.items() if name}
        self.loop_variables = find_names(
            *(node.target for node in self._nodes if isinstance(node, n.For))
        )

    @cached_property
    def solver_metadata(self) -> set[str]:
        """Option structs, exit flags and iteration records, which SciPy names differently."""
        return {
            name
            for name, definitions in self._definitions.items()
            for value, position in definitions
            if (callee := get_base_name(value)) in _OPTION_FUNCTIONS
            or (callee in stubs.SOLVERS and position >= (1 if callee in stubs.QUADRATURES else 2))
        } | {
            argument.name
            for node in self._nodes
            if isinstance(node, n.Index) and get_base_name(node) in stubs.SOLVERS
            for argument in node.args[2:]
            if isinstance(argument, n.Name) and self._is_struct(argument.name)
        }

    def _is_struct(self, name: str) -> bool:
        return any(get_base_name(value) == "struct" for value, _ in self._get_definitions(name))

    def _get_definitions(self, name: str) -> list[tuple[n.Expr, int]]:
        return self._definitions.get(name, [])

    def is_user_function_output(self, name: str) -> bool:
        callees = (get_base_name(value) for value, _ in self._get_definitions(name))
        return not self._user_functions.isdisjoint(callees)

    @cached_property
    def indices(self) -> set[str]:
        """The variables that hold 1-based indices. A count is none, even as a subscript."""
        indices = {
            name
            for name, definitions in self._definitions.items()
            for value, position in definitions
            if position >= _FIRST_INDEX_OUTPUT.get(get_base_name(value), position + 1)
        }
        for node in self._nodes:
            if isinstance(node, n.Index | n.Brace) and self._is_variable(get_base_name(node)):
                indices.update(name for value in node.args for name in self._find_operands(value))
        counts = set(filter(self._is_count, self._definitions))
        indices = indices - counts | _INDEX_FUNCTIONS - self._definitions.keys()
        edges = [
            {name, operand}
            for name, definitions in self._definitions.items()
            for value, position in definitions
            for operand in self._find_operands(value)
            if position == 0
        ]
        while linked := set().union(*(edge for edge in edges if edge & indices)) - indices - counts:
            indices |= linked
        return indices

    def _is_variable(self, name: str) -> bool:
        """A name that is never assigned may come from `load`."""
        is_function = name in self._user_functions or builtin_index.is_builtin(name)
        return name in self._definitions or (bool(name) and not is_function)

    def _find_operands(self, value: n.Expr) -> Iterator[str]:
        """The variables and index functions that have the same index base as `value`."""
        match value:
            case n.Name(name):
                yield name
            case n.Group(inner) | n.Unary("'" | ".'", inner):
                yield from self._find_operands(inner)
            case n.Binary("-" | "/", left, n.Number()):
                yield from self._find_operands(left)
            case n.Binary("+", left, right):
                yield from self._find_operands(left)
                yield from self._find_operands(right)
            case n.Range(start, _, _):
                yield from self._find_operands(start)
            case n.Matrix(rows):
                yield from (
                    name for row in rows for item in row for name in self._find_operands(item)
                )
            case n.Index(n.Name(name), [first, *_]) if name in _BASE_PRESERVING_FUNCTIONS:
                yield from self._find_operands(first)
            case n.Index(n.Name(name), _) if name in self._definitions or name in _INDEX_FUNCTIONS:
                yield name

    def _is_count(self, name: str) -> bool:
        """Every definition is a size or a sum, or it starts at 0 and is only incremented."""
        values = [value for value, _ in self._get_definitions(name)]
        increments = [
            value
            for value in values
            if isinstance(value, n.Binary) and get_base_name(value.left) == name
        ]
        return all(
            bool(find_names(value) & _COUNT_FUNCTIONS - self._definitions.keys())
            and get_base_name(value) not in _FIRST_INDEX_OUTPUT
            and _INDEX_FUNCTIONS.isdisjoint(self._find_operands(value))
            or (isinstance(value, n.Number) and value.value == 0 and bool(increments))
            for value in values
            if value not in increments
        )

    @cached_property
    def results(self) -> list[ResultGroup]:
        """The computed values that can be observed only as variables, last first."""
        groups = []
        later_names: set[str] = set()
        follows_output = True
        for statement in reversed(self._statements):
            assigned = set(find_assigned_names(statement)) - self.loop_variables
            has_output = self._has_output(statement)
            follows_output &= not has_output
            unread = assigned - later_names - self.solver_metadata - {"_"}
            if unread == assigned and not has_output and self._is_computation(statement):
                groups.append(ResultGroup(frozenset(unread), follows_output))
            if not isinstance(statement, n.ExprStmt):
                names = unread - _find_names_read_by_others(statement)
                groups += [ResultGroup(frozenset([name]), follows_output) for name in sorted(names)]
            later_names |= find_names(statement)
        return [group for group in groups if group.names]

    def _has_output(self, statement: n.Stmt) -> bool:
        names = find_names(statement) - self._definitions.keys()
        is_shown = any(isinstance(node, n.ExprStmt) and node.shown for node in n.walk(statement))
        return (
            is_shown or bool(names & (PRINT_FUNCTIONS | _WRITERS)) or any(map(is_plotting, names))
        )

    def _is_computation(self, statement: n.Stmt) -> bool:
        """Not a constant, nor the status of a call such as `fclose`."""
        if not isinstance(statement, n.ExprStmt):
            return True
        value = getattr(statement.value, "value", statement.value)
        return bool(find_names(value)) and get_base_name(value) not in {"fclose", *stubs.CLOCKS}


def _find_names_read_by_others(statement: n.Stmt) -> set[str]:
    """The names that `statement` reads anywhere but in an assignment to that same name."""
    names, pending = set(), list[tuple[n.Node, set[str]]]([(statement, set())])
    while pending:
        node, targets = pending.pop()
        if isinstance(node, n.Name) and node.name not in targets:
            names.add(node.name)
        is_shown = isinstance(node, n.ExprStmt) and node.shown
        names |= find_names(node) if is_shown else set()
        targets = set(map(get_base_name, get_targets(node))) or targets
        pending += [(child, targets) for child in n.children(node)]
    return names
