"""Webs: the definitions of a variable that reach a common use, with those uses.

x = 1:3;  disp(x)        one web
x = 'a';                 another, which may have another representation
if c, x = 'b'; end
disp(x)
"""

from collections.abc import Collection, Hashable
from dataclasses import dataclass, field
from typing import NamedTuple

from octport.analysis.observations import Observations
from octport.builtins.effects import Effect
from octport.ir import nodes as ir
from octport.ir.queries import evaluates_code, get_effects, get_root, get_targets


class Unset(NamedTuple):
    """In place of a definition: the variable has no value, since the entry or since a `clear`."""

    origin: ir.Node | None = None


class Entry(NamedTuple):
    """The definition of a parameter or a captured variable."""

    name: str


@dataclass(eq=False)
class Web:
    name: str
    definitions: list[ir.Node] = field(default_factory=list)  # targets, and `Invalidate`s
    stores: list[ir.Expression] = field(default_factory=list)  # targets that are part of it
    reads: list[ir.Variable] = field(default_factory=list)
    is_parameter: bool = False
    is_output: bool = False
    unset: set[Unset] = field(default_factory=set)  # that reach a store


_SAVES = Effect.READS_VARIABLES | Effect.WRITES_FILES

type _Reaching = frozenset[Hashable]
type _State = dict[str, _Reaching]
_UNSET: _Reaching = frozenset([Unset()])


def _saves_variables(call: ir.Node) -> bool:
    return get_effects(call) & _SAVES == _SAVES and not evaluates_code(call)


def _merge(*states: _State | None) -> _State | None:
    reached = [state for state in states if state is not None]
    if len(reached) < 2:
        return dict(reached[0]) if reached else None
    names = {name for state in reached for name in state}
    return {
        name: frozenset().union(*(state.get(name, _UNSET) for state in reached)) for name in names
    }


class Webs:
    """The first branch of each `if` in `unconditional` is taken to run always."""

    def __init__(
        self,
        function: ir.Function,
        captured: Collection[str],
        observations: Observations,
        unconditional: Collection[ir.Node] = (),
        assumes_iterations: bool = True,
    ) -> None:
        self.reaching: dict[ir.Node, _Reaching] = {}  # at each read and store of a variable
        self.resolutions: dict[ir.Node, ir.Expression | None] = {}  # of each `DynamicCall`
        # A read for each variable that a statement such as `save` may name in a string.
        self.named: dict[tuple[ir.Node, str], ir.Variable] = {}
        self._function, self._observations = function, observations
        self._unconditional, self._assumes_iterations = unconditional, assumes_iterations
        self._parents: dict[Hashable, Hashable] = {}
        self._references: dict[Hashable, tuple[str, str, ir.Node]] = {}
        self._jumps: dict[str, list[_State | None]] = {"return": []}
        self._error_states: list[_State] = []
        arriving = [*function.parameters, *["varargin"] * function.is_variadic, *captured]
        self._state: _State = {name: frozenset([Entry(name)]) for name in arriving}
        self._is_reachable = True
        self._visit_block(function.body)
        final = _merge(self._take_snapshot(), *self._jumps["return"]) or {}
        for name in function.outputs:
            self._unite((function, name), final.get(name, _UNSET))
        self.unset_outputs = [
            name for name in function.outputs if Unset() in final.get(name, _UNSET)
        ]
        self._webs: dict[Hashable, Web] = {}
        self.parameters = {name: self._get_web(Entry(name), name) for name in arriving}
        self.outputs = {name: self._get_web((function, name), name) for name in function.outputs}
        for web in self.parameters.values():
            web.is_parameter = True
        for web in self.outputs.values():
            web.is_output = True
        for key, (role, name, node) in self._references.items():
            web = self._get_web(key, name)
            getattr(web, role).append(node)
            if role == "stores":
                web.unset.update(item for item in self.reaching[key] if isinstance(item, Unset))  # type: ignore[index]
        self.final = {
            name: {self._get_web(item, name) for item in reaching if not isinstance(item, Unset)}
            for name, reaching in final.items()
        }

    def __getitem__(self, variable: ir.Node) -> Web:
        return self._webs[self._find(variable)]

    def __contains__(self, variable: ir.Node) -> bool:
        return variable in self._references

    def get_defined(self, node: ir.Invalidate, name: str) -> Web:
        return self._webs[self._find((node, name))]

    def get_all(self) -> list[Web]:
        return list(self._webs.values())

    def resolve[T: ir.Node](self, node: T) -> T | ir.Expression:
        return self.resolutions.get(node) or node

    def _get_web(self, key: Hashable, name: str) -> Web:
        return self._webs.setdefault(self._find(key), Web(name))

    def _find(self, key: Hashable) -> Hashable:
        while (parent := self._parents.get(key, key)) != key:
            self._parents[key] = self._parents.get(parent, parent)
            key = parent
        return key

    def _unite(self, key: Hashable, reaching: _Reaching) -> None:
        for definition in reaching:
            if not isinstance(definition, Unset):
                self._parents[self._find(definition)] = self._find(key)

    def _take_snapshot(self) -> _State | None:
        return dict(self._state) if self._is_reachable else None

    def _restore(self, state: _State | None) -> None:
        self._is_reachable = state is not None
        self._state = dict(self._state if state is None else state)

    def _set(self, name: str, definition: Hashable) -> None:
        self._state[name] = frozenset([definition])
        for state in self._error_states:
            state[name] = state.get(name, _UNSET) | {definition}

    def _use(self, variable: ir.Variable, role: str, node: ir.Node) -> None:
        reaching = self._state.get(variable.name, _UNSET)
        self.reaching[variable] = reaching | self.reaching.get(variable, frozenset())
        self._references[variable] = role, variable.name, node
        self._unite(variable, reaching)

    def _assign(self, target: ir.Expression) -> None:
        root = get_root(target)
        if not isinstance(root, ir.Variable):
            return
        if root is target:
            self._references[root] = "definitions", root.name, root
        else:
            for child in ir.walk(target):
                if isinstance(child, ir.Index | ir.Content | ir.Field) and get_root(child) is root:
                    self._visit_all([part for part in ir.children(child) if part is not child.base])
            self._use(root, "stores", target)
        self._set(root.name, root)

    def _visit_all(self, nodes: Collection[ir.Node]) -> None:
        for node in nodes:
            self._visit_expression(node)

    def _visit_expression(self, node: ir.Node) -> None:
        match node:
            case ir.Variable():
                self._use(node, "reads", node)
            case ir.DynamicCall(name=name):
                is_set = not all(isinstance(item, Unset) for item in self._state.get(name, _UNSET))
                is_variable = is_set or name in self._function.storage_classes
                self.resolutions[node] = node.as_variable if is_variable else node.as_function
                self._visit_all([node.as_variable] if is_variable else node.arguments)
            case ir.InlineAssign(assignment, old):
                self._visit_all([old] if old else [])
                self._visit_statement(assignment)
            case ir.End() if node.base not in self._references:
                if isinstance(root := get_root(node.base), ir.Variable):
                    self._use(root, "reads", root)
            case _:
                self._visit_all(list(ir.children(node)))

    def _visit_block(self, body: list[ir.Statement]) -> None:
        for statement in body:
            self._visit_statement(statement)

    def _visit_statement(self, node: ir.Statement) -> None:
        match node:
            case ir.If([ir.Branch(ir.Expression() as test, body)]) if node in self._unconditional:
                self._visit_expression(test)
                self._visit_block(body)
            case ir.If(branches) | ir.Switch(_, _, branches):
                self._visit_all([node.subject] if isinstance(node, ir.Switch) else [])
                exits = []
                for branch in branches:
                    self._visit_all([branch.test] if branch.test else [])
                    skipped = self._take_snapshot() if branch.test else None
                    self._visit_block(branch.body)
                    exits.append(self._take_snapshot())
                    self._restore(skipped)
                self._restore(_merge(self._take_snapshot(), *exits))
            case ir.For() | ir.While() | ir.DoUntil():
                self._visit_loop(node)
            case ir.Try(body, _, second) | ir.UnwindProtect(body, second):
                self._error_states.append(dict(self._state))
                self._visit_block(body)
                finished = self._take_snapshot()
                self._restore(self._error_states.pop())
                for target in get_targets(node):
                    self._assign(target)
                self._visit_block(second)
                if isinstance(node, ir.Try):
                    self._restore(_merge(finished, self._take_snapshot()))
            case ir.Jump(kind):
                self._jumps[kind].append(self._take_snapshot())
                self._is_reachable = False
            case ir.Invalidate(removed=removed):
                for name in removed:
                    self._set(name, Unset(node))
                for name in self._observations.defined.get(node, ()):
                    self._references[node, name] = "definitions", name, node
                    self._set(name, (node, name))
            case _:
                targets = get_targets(node)
                if isinstance(node, ir.Evaluate) and _saves_variables(node.value):
                    self._visit_named(node)
                self._visit_all([child for child in ir.children(node) if child not in targets])
                earlier = self._state.get("ans", _UNSET)
                for target in targets:
                    self._assign(target)
                if isinstance(node, ir.Evaluate) and self._never_had_value(node.value):
                    self._state["ans"] = earlier

    def _never_had_value(self, node: ir.Expression) -> bool:
        alternatives = self._observations.get_alternatives(self.resolve(node))
        return bool(alternatives) and not any(item.classes for item in alternatives)

    def _visit_named(self, node: ir.Evaluate) -> None:
        texts = [item.value for item in ir.children(node.value) if isinstance(item, ir.String)]
        for name in self._state.keys() & texts or list(self._state):
            self._visit_expression(
                self.named.setdefault((node, name), ir.Variable(name).like(node))
            )

    def _visit_loop(self, node: ir.For | ir.While | ir.DoUntil) -> None:
        if isinstance(node, ir.For):
            self._visit_expression(node.values)
        outer, head = self._jumps, self._take_snapshot()
        while True:
            self._jumps = {**outer, "break": [], "continue": []}
            self._restore(head)
            self._visit_all([node.test] if isinstance(node, ir.While) else [])
            for target in get_targets(node):
                self._assign(target)
            self._visit_block(node.body)
            self._restore(_merge(self._take_snapshot(), *self._jumps["continue"]))
            self._visit_all([node.test] if isinstance(node, ir.DoUntil) else [])
            repeated = self._take_snapshot()
            if head is None or (merged := _merge(head, repeated)) == head:
                break
            head = merged
        finished = repeated if isinstance(node, ir.DoUntil) else head
        if isinstance(node, ir.For) and finished and repeated and self._assumes_iterations:
            # What only a loop assigns is taken to be assigned: the loop is expected to run.
            finished = {
                name: reaching if Unset() in repeated.get(name, _UNSET) else reaching - _UNSET
                for name, reaching in finished.items()
            }
        self._restore(_merge(finished, *self._jumps["break"]))
        self._jumps = outer
