"""Structural questions about IR, whose answers need no types."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import TypeGuard
from weakref import WeakKeyDictionary

from octport.builtins.effects import USES_VARIABLES, Effect
from octport.builtins.registry import get_builtin
from octport.ir import nodes as ir


def get_root(target: ir.Expression) -> ir.Expression:
    """The `s` of `s.a(2){3}`."""
    while isinstance(target, ir.Index | ir.Content | ir.Field):
        target = target.base
    return target


def get_root_name(target: ir.Expression) -> str | None:
    root = get_root(target)
    return root.name if isinstance(root, ir.Variable) else None


def get_targets(node: ir.Node) -> list[ir.Expression]:
    """What this very node assigns to."""
    match node:
        case ir.Assign() | ir.AssignEach() | ir.Delete():
            return [node.target]
        case ir.MultiAssign() | ir.Load():
            return list(node.targets)
        case ir.For():
            return [node.target, *filter(None, [node.key])]
        case ir.Try(target=ir.Variable() as target) | ir.Evaluate(ans=ir.Variable() as target):
            return [target]
    return []


def find_assigned(nodes: Iterable[ir.Node]) -> set[str]:
    """The variables that `nodes` themselves assign, in whole or in part."""
    names: set[str] = set()
    for node in nodes:
        names.update(filter(None, map(get_root_name, get_targets(node))))
        if isinstance(node, ir.Invalidate):
            names.update(node.assigned, node.removed)
    return names


def find_read(nodes: list[ir.Node]) -> set[str]:
    """The variables that `nodes` may read, which includes assigning to part of one."""
    replaced = {target for node in nodes for target in get_targets(node)}
    named = (ir.Variable, ir.DynamicCall, ir.IsDefined)
    # An `end` that was moved out of its target still measures that variable.
    nodes = nodes + [get_root(node.base) for node in nodes if isinstance(node, ir.End)]
    return {node.name for node in nodes if isinstance(node, named) and node not in replaced}


def is_builtin_call(node: ir.Node | None, *names: str) -> TypeGuard[ir.CallBuiltin]:
    return isinstance(node, ir.CallBuiltin) and node.name in names


def get_effects(call: ir.Node) -> Effect:
    """The effects of a call to a builtin; none for any other node."""
    if isinstance(call, ir.DynamicCall) and call.as_function:
        call = call.as_function
    builtin = get_builtin(call.name) if isinstance(call, ir.CallBuiltin) else None
    return builtin.effects if builtin else Effect.PURE


def evaluates_code(call: ir.Node) -> bool:
    """Whether `call` runs code that is not in the IR among its own variables, as `eval` does."""
    return Effect.CALLS_FUNCTION | Effect.WRITES_VARIABLES in get_effects(call)


def get_appended(statement: ir.Node) -> tuple[str, list[ir.Expression]] | None:
    """For `x = [x; a; b]` or `x = [x, a, b]`: the builtin's name, and what is appended."""
    match statement:
        case ir.Assign(
            ir.Variable(name),
            ir.CallBuiltin([ir.Variable(first), *items], _, "horzcat" | "vertcat" as builtin, True),
        ) if first == name and items:
            return builtin, items
    return None


class FunctionIndex:
    """Lookups over one function's nodes. Anonymous functions within it are not entered."""

    def __init__(self, body: list[ir.Statement]) -> None:
        self.body = body
        self.nodes = list(ir.walk(*body))
        self._inputs: dict[ir.Node, list[str] | None] = {}

    @cached_property
    def parents(self) -> dict[ir.Node, ir.Node]:
        return {child: node for node in self.nodes for child in ir.children(node)}

    @cached_property
    def read_names(self) -> set[str]:
        return find_read(self.nodes)

    @cached_property
    def references(self) -> dict[str, list[ir.Variable]]:
        references: dict[str, list[ir.Variable]] = {}
        for node in self.nodes:
            if isinstance(node, ir.Variable):
                references.setdefault(node.name, []).append(node)
        return references

    @cached_property
    def builtin_effects(self) -> Effect:
        effects = Effect.PURE
        for node in self.nodes:
            effects |= get_effects(node) if isinstance(node, ir.Call) else effects
        return effects

    @cached_property
    def has_loops(self) -> bool:
        return any(isinstance(node, ir.Loop) for node in self.nodes)

    @cached_property
    def predecessors(self) -> dict[ir.Node, ir.Statement]:
        """The statement before each statement of a block."""
        owners = (ir.For, ir.While, ir.DoUntil, ir.Branch)
        predecessors: dict[ir.Node, ir.Statement] = {}
        for block in [self.body, *(node.body for node in self.nodes if isinstance(node, owners))]:
            code = [node for node in block if not isinstance(node, ir.Comment | ir.Blank)]
            predecessors.update(zip(code[1:], code, strict=False))
        return predecessors

    def find_inputs(self, node: ir.Expression) -> list[str] | None:
        """The variables that `node` reads; None if it may assign one, or reach one by name."""
        if node not in self._inputs:
            nodes = list(ir.walk(node))
            nodes += ir.walk(*(inner.base for inner in nodes if isinstance(inner, ir.End)))
            is_open = any(
                isinstance(inner, ir.InlineAssign) or get_effects(inner) & USES_VARIABLES
                for inner in nodes
            )
            self._inputs[node] = None if is_open else list(find_read(nodes))
        return self._inputs[node]

    def get_consumer(self, node: ir.Node) -> tuple[ir.Node, ir.Node]:
        """What takes the value of `node`, seen through transposes, and the child that it takes."""
        parent = self.parents[node]
        while is_builtin_call(parent, "transpose", "ctranspose"):
            node, parent = parent, self.parents[parent]
        return parent, node

    def get_ancestors(self, node: ir.Node) -> Iterator[ir.Node]:
        while node in self.parents:
            yield (node := self.parents[node])


_indexes: WeakKeyDictionary[ir.Function, FunctionIndex] = WeakKeyDictionary()


def get_index(function: ir.Function) -> FunctionIndex:
    if function not in _indexes:
        _indexes[function] = FunctionIndex(function.body)
    return _indexes[function]


def find_closures(function: ir.Function) -> Iterator[ir.Function]:
    """The anonymous functions within `function`, at any depth."""
    for node in get_index(function).nodes:
        if isinstance(node, ir.Closure):
            yield node.function
            yield from find_closures(node.function)
