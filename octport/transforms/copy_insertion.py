"""Value semantics from one invariant: a variable that is written to in place owns its memory.

b = a;          b = copy a      since b is written to below
c = {b};        c = {copy b}    and so the cell must not see that
b(2) = 0;
"""

from typing import NamedTuple

from octport.analysis.aliasing import ANY_VARIABLE, Aliases, find_aliases, is_immutable
from octport.analysis.call_graph import CallGraph
from octport.analysis.liveness import WRITE, Events, get_liveness
from octport.analysis.type_table import TypeTable
from octport.builtins.effects import Effect
from octport.ir import nodes as ir
from octport.ir.queries import get_effects, get_index, get_root_name
from octport.types import value_type as t


class Copies(NamedTuple):
    # Expressions whose value is copied, and targets of a multiple assignment whose output is.
    nodes: set[ir.Node]
    at_entry: list[str]  # variables that arrive in a caller's memory


def insert_copies(table: TypeTable, call_graph: CallGraph) -> Copies:
    function = table.function
    liveness = get_liveness(function)
    inserter = _Inserter(table, call_graph)
    for node, later in liveness.after.items():
        if not isinstance(node, ir.If | ir.Switch | ir.Loop | ir.Try | ir.UnwindProtect):
            inserter.visit(node, later)
    arriving = [*function.parameters, *(name for name, _ in table.invocation.callee.captured)]
    arriving += sorted(function.inherited_variables.difference(arriving))
    written = [name for name in arriving if (WRITE, name) in liveness.at_entry]
    return Copies(
        inserter.nodes, [name for name in written if name not in function.storage_classes]
    )


class _Inserter:
    def __init__(self, table: TypeTable, call_graph: CallGraph) -> None:
        self.table, self.call_graph = table, call_graph
        self.shared = table.function.storage_classes.keys()
        self.nodes: set[ir.Node] = set()
        self.written: set[str] = set()

    def visit(self, root: ir.Node, later: Events) -> None:
        self.written = {name for kind, name in later if kind == WRITE}
        for node in ir.walk(root):
            match self.table.resolve(node):  # type: ignore[arg-type]
                case ir.Assign(target, value) | ir.Evaluate(value, _, ir.Variable() as target):
                    self._assign(target, value, value)
                case ir.MultiAssign(targets, value):
                    outputs = self.table.outputs.get(value) or [self.table[value]] * len(targets)
                    for target, output in zip(targets, outputs, strict=True):
                        if not isinstance(target, ir.Ignored) and not is_immutable(output):
                            self._assign(target, value, target)
                case ir.AssignEach(_, value):
                    self._retain([value])
                case ir.Declare(_, ir.Expression() as initial) if find_aliases(initial, self.table):
                    self.nodes.add(initial)
                case ir.CellArray(rows):
                    self._retain([item for row in rows for item in row])
                case ir.Closure(_, captures):
                    self._retain(list(captures))
                case ir.Call(arguments) | ir.Index(_, arguments) as call if self._may_retain(call):
                    self._retain(arguments)

    def _assign(self, target: ir.Expression, value: ir.Expression, copied: ir.Node) -> None:
        aliases, name = find_aliases(value, self.table), get_root_name(target)
        if not aliases:
            return
        if not isinstance(target, ir.Variable):
            is_element_store = isinstance(target, ir.Index) and self.table.assigned[target].is_a(
                t.NUMERIC
            )
            needs_copy = (copied is target or not is_element_store) and self._is_written(aliases)
        elif name in self.shared:  # it outlives the call, and a caller may write to the original
            needs_copy = not aliases <= self.shared
        else:
            needs_copy = self._is_written(aliases | {target.name})
        if needs_copy:
            self.nodes.add(copied)

    def _is_written(self, aliases: Aliases) -> bool:
        return bool(self.written and (aliases >= ANY_VARIABLE or self.written & aliases))

    def _retain(self, values: list[ir.Expression]) -> None:
        """Something keeps these values, which must not see later writes to their variables."""
        if self.written:
            self.nodes.update(
                value for value in values if self._is_written(find_aliases(value, self.table))
            )

    def _may_retain(self, call: ir.Call | ir.Index) -> bool:
        table = self.table
        outputs = table.outputs.get(call) or [table.values.get(call, t.UNKNOWN)]
        may_return = any(output.classes & t.CONTAINER for output in outputs)
        if isinstance(call, ir.CallBuiltin):
            effects = get_effects(call)
            if not effects & Effect.CALLS_FUNCTION:
                is_kept = may_return or effects & (Effect.STATE | Effect.GRAPHICS)
                return bool(is_kept and effects & Effect.RETAINS_ARGUMENTS)
        elif isinstance(call, ir.CallFunction):
            is_closed = not any(
                isinstance(node, ir.Index) for node in get_index(call.function).nodes
            )
            effects = self.call_graph.get_effects(call.function)
            if is_closed and not effects & (Effect.RETAINS_ARGUMENTS | Effect.CALLS_FUNCTION):
                return False
        elif (
            isinstance(call, ir.Index)
            and not table.values.get(call.base, t.UNKNOWN).classes & t.HANDLE
        ):
            return False
        return may_return or self.call_graph.has_hidden_state
