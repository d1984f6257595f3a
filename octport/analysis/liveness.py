"""What may still happen to each variable after a statement.

    b = a;       % b is written to below, so it must be a copy
    b(2) = 0;

An event is a kind and a name. READ and WRITE (in place) are ended by an assignment to the whole
variable, which is itself the event REBIND.
"""

from weakref import WeakKeyDictionary

from octport.builtins.effects import Effect
from octport.ir import nodes as ir
from octport.ir.queries import (
    find_read,
    get_appended,
    get_effects,
    get_index,
    get_root,
    get_targets,
)

READ, WRITE, REBIND = "read", "write", "rebind"
READ_BY_NAME = (READ, "*")
type Events = frozenset[tuple[str, str]]


class Liveness:
    def __init__(self, function: ir.Function) -> None:
        at_exit = {(READ, name) for name in function.outputs} | function.exit_events
        if function.exports_variables:
            names = function.variables | get_index(function).read_names
            at_exit |= {READ_BY_NAME, *((WRITE, name) for name in names)}
        # After each statement and test; for a loop's variable, at the start of an iteration.
        self.after: dict[ir.Node, Events] = {}
        self.before: dict[ir.Node, Events] = {}  # each statement
        self._jumps = dict.fromkeys(("return", "break", "continue"), frozenset(at_exit))
        self._on_error: Events = function.error_events
        self._transfers: dict[ir.Node, tuple[Events, Events]] = {}
        self._loop_entries: dict[ir.Node, Events] = {}
        self.at_exit: Events = frozenset(at_exit)
        self.at_entry = self._visit_block(function.body, self.at_exit)

    def is_read_after(self, node: ir.Node, name: str) -> bool:
        return (READ, name) in self.after[node] or READ_BY_NAME in self.after[node]

    def _visit_block(self, body: list[ir.Statement], later: Events) -> Events:
        for statement in reversed(body):
            if not isinstance(statement, ir.Comment | ir.Blank | ir.Define):
                self.after[statement] = later
                later = self._add_error(self._visit_statement(statement, self._add_error(later)))
                self.before[statement] = later
        return later

    def _add_error(self, events: Events) -> Events:
        return events if self._on_error <= events else events | self._on_error

    def _visit_simple(self, node: ir.Node, later: Events) -> Events:
        if node not in self._transfers:
            self._transfers[node] = _find_transfer(node)
        events, ended = self._transfers[node]
        # In `s.a = s` and `[a(1), b] = deal(0, a)` the statement's own write follows its reads.
        own = {event for event in events if event[0] != READ}
        self.after[node] = later if own <= later else later | own
        return (
            later
            if events <= later and later.isdisjoint(ended - events)
            else later - ended | events
        )

    def _visit_statement(self, node: ir.Statement, later: Events) -> Events:
        match node:
            case ir.If(branches) | ir.Switch(_, _, branches):
                remaining = later
                for branch in reversed(branches):
                    taken = self._visit_block(branch.body, later)
                    remaining = (
                        self._visit_simple(branch.test, taken | remaining) if branch.test else taken
                    )
                return (
                    self._visit_simple(node.subject, remaining)
                    if isinstance(node, ir.Switch)
                    else remaining
                )
            case ir.While() | ir.DoUntil() | ir.For():
                return self._visit_loop(node, later)
            case ir.Try(body, _, second) | ir.UnwindProtect(body, second):
                outer_error, outer_jumps = self._on_error, self._jumps
                if isinstance(node, ir.UnwindProtect):  # the cleanup runs before any jump
                    later = later.union(*outer_jumps.values())
                recovery = self._visit_block(second, later)
                self._on_error = outer_error | recovery
                entry = self._visit_block(body, later | recovery)
                self._on_error = outer_error
                return entry
            case ir.Jump(kind):
                return self._jumps[kind]
        return self._visit_simple(node, later)

    def _visit_loop(self, node: ir.While | ir.DoUntil | ir.For, later: Events) -> Events:
        outer = self._jumps
        entry = self._loop_entries.get(node, frozenset())  # of the body
        while True:
            if isinstance(node, ir.For):
                own = {target.name for target in (node.target, node.key) if target}
                self.after[node.target] = entry
                head = later | {event for event in entry if event[1] not in own}
                head |= {(REBIND, name) for name in own}
            else:
                head = self._visit_simple(node.test, later | entry)
            self._jumps = {**outer, "break": later, "continue": head}
            found = self._visit_block(node.body, head)
            if found <= entry:
                break
            entry |= found
        self._jumps, self._loop_entries[node] = outer, entry
        if isinstance(node, ir.For):
            return self._visit_simple(node.values, head - {(READ, node.target.name)})
        return head if isinstance(node, ir.While) else entry


def _find_transfer(node: ir.Node) -> tuple[Events, Events]:
    """The events that a statement or test adds, and those that it ends."""
    nodes = list(ir.walk(node))
    events = {(READ, name) for name in find_read(nodes)}
    ended = set()
    for inner in nodes:
        if isinstance(inner, ir.Invalidate):
            events.update((REBIND, name) for name in inner.assigned + inner.removed)
            events.update([READ_BY_NAME] if inner.assigned and not inner.is_from_file else [])
        elif isinstance(inner, ir.Call) and get_effects(inner) & Effect.READS_VARIABLES:
            events.add(READ_BY_NAME)
        for target in get_targets(inner):
            if isinstance(root := get_root(target), ir.Variable):
                events.add((REBIND, root.name))
                if root is not target:
                    events.add((WRITE, root.name))
                # An append may keep the old memory, and a statement may give `ans` no value.
                elif inner is node and not get_appended(node) and not isinstance(node, ir.Evaluate):
                    ended |= {(READ, root.name), (WRITE, root.name)}
    return frozenset(events), frozenset(ended)


_results: WeakKeyDictionary[ir.Function, Liveness] = WeakKeyDictionary()


def get_liveness(function: ir.Function) -> Liveness:
    if function not in _results:
        _results[function] = Liveness(function)
    return _results[function]
