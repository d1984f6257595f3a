"""Which functions a piece of code may call, and the effects of all that they do."""

from collections.abc import Callable, Iterable
from functools import cached_property

from octport.builtins.effects import UNKNOWN_EFFECTS, USES_VARIABLES, Effect
from octport.ir import nodes as ir
from octport.ir.queries import find_closures, get_effects, get_index


class CallGraph:
    def __init__(self, functions: list[ir.Function]) -> None:
        self.functions = [
            *functions,
            *(inner for outer in functions for inner in find_closures(outer)),
        ]
        self._effects: dict[ir.Function, Effect] = {}

    def find_reachable(
        self,
        nodes: Iterable[ir.Node],
        get_indirect: Callable[[ir.Node], set[ir.Function]] | None = None,
    ) -> set[ir.Function]:
        """The functions that running `nodes` may enter.

        `get_indirect` gives those that an `Index`, or a builtin that takes a function, may call.
        """
        reached: set[ir.Function] = set()
        pending = [list(nodes)]
        while pending:
            for node in pending.pop():
                callees = self._get_direct_callees(node)
                if get_indirect and (
                    isinstance(node, ir.Index) or get_effects(node) & Effect.CALLS_FUNCTION
                ):
                    callees |= get_indirect(node)
                pending += [get_index(callee).nodes for callee in callees - reached]
                reached |= callees
        return reached

    def _get_direct_callees(self, node: ir.Node) -> set[ir.Function]:
        if isinstance(node, ir.DynamicCall):
            return {
                function
                for function in self.functions
                if function.name == node.name and function.kind != "anonymous"
            }
        return {node.function} if isinstance(node, ir.CallFunction) else set()

    def reaches_shared_variable(self, function: ir.Function) -> bool:
        """Whether it, or a function that it calls by name, has a global or persistent variable."""
        reached = {function} | self.find_reachable(get_index(function).nodes)
        return any(other.storage_classes for other in reached)

    def get_effects(self, function: ir.Function) -> Effect:
        """Of a call to `function`, not counting what any handles that it indexes do."""
        if function not in self._effects:
            effects = Effect.PURE
            for reached in {function} | self.find_reachable(get_index(function).nodes):
                effects |= Effect.STATE if reached.storage_classes else effects
                effects |= Effect.RETAINS_ARGUMENTS if reached.is_variadic else effects
                for node in get_index(reached).nodes:
                    effects |= _get_own_effects(node)
            self._effects[function] = effects & ~(USES_VARIABLES | Effect.ALLOCATES)
        return self._effects[function]

    @cached_property
    def has_hidden_state(self) -> bool:
        """Whether a call may keep an argument anywhere but in its result."""
        hidden = Effect.RETAINS_ARGUMENTS | Effect.STATE
        return any(
            function.storage_classes
            or any(
                get_effects(node) & hidden == hidden
                and not get_effects(node) & Effect.CALLS_FUNCTION
                for node in get_index(function).nodes
            )
            for function in self.functions
        )


def _get_own_effects(node: ir.Node) -> Effect:
    match node:
        case ir.DynamicCall() if not node.as_function:
            return UNKNOWN_EFFECTS
        case ir.CallBuiltin() | ir.DynamicCall():
            return get_effects(node)
        case ir.Display() | ir.Evaluate(is_displayed=True):
            return Effect.CONSOLE
        case ir.CellArray() | ir.Closure(captures=[_, *_]) | ir.AssignEach():
            return Effect.RETAINS_ARGUMENTS
        case ir.Assign(target=ir.Index() | ir.Content() | ir.Field()) | ir.MultiAssign():
            return Effect.RETAINS_ARGUMENTS
    return Effect.PURE


def imports_module(start: ir.Module, goal: ir.Module) -> bool:
    """Whether importing `start` imports `goal`."""
    reached = [start]
    for module in reached:  # grows
        for outer in module.all_functions:
            for function in [outer, *find_closures(outer)]:
                calls = (
                    getattr(node, "as_function", None) or node for node in get_index(function).nodes
                )
                callees = (
                    node.function
                    for node in calls
                    if isinstance(node, ir.CallFunction | ir.NamedHandle)
                )
                reached += {callee.module for callee in callees if callee}.difference(reached)
    return goal in reached
