"""Tier 0, with a probe on each expression, assignment and call.

y = f(x)      y = b'-2'.observe(f(b'-1'.observe(x), nargout=1));  b'-3'.observe(y)

A bytes literal is a hook, as in `execution.hooks`; a negative one is one of `ProbePolicy.probes`.
"""

from collections.abc import Callable, Hashable
from itertools import pairwise
from typing import Any

from octport.backends.common import code as py
from octport.backends.common.code import Code, Line
from octport.backends.python import closures
from octport.backends.python import representation as r
from octport.backends.python.emitter import FunctionCode
from octport.backends.python.values import TypedExpression, oc
from octport.execution.hook_emitter import HookEmitter
from octport.execution.speculating_emitter import SpeculatingPolicy
from octport.frontend.program import Program
from octport.ir import nodes as ir
from octport.ir.queries import get_root, get_targets
from octport.migration.recording import node_probes
from octport.migration.recording.call_probes import CallProbe, get_handle_type
from octport.migration.recording.node_probes import (
    OutputsProbe,
    ResolutionProbe,
    StoreProbe,
    WorkspaceProbe,
)
from octport.migration.recording.snapshots import SnapshotStore
from octport.migration.recording.value_probes import TypeReader, ValueProbe

_CALL, _OLD_SHAPE = py.atom("_call"), py.atom("_old_shape")
_ASSIGNMENTS = ir.Assign | ir.MultiAssign  # their targets' probes show that they were reached
_LITERALS = ir.Constant | ir.String | ir.Colon


class ProbePolicy(SpeculatingPolicy):
    """Owns the probes. A loop's body is emitted several times, and gets the same ones each time."""

    def __init__(self, program: Program) -> None:
        super().__init__(program)
        self.reader, self._store = TypeReader(get_handle_type), SnapshotStore()
        self.probes: list[Any] = []
        self.values: dict[ir.Node, ValueProbe | OutputsProbe] = {}
        self.stores: dict[ir.Node, StoreProbe] = {}
        self.resolutions: dict[ir.DynamicCall, ResolutionProbe] = {}
        self.workspaces: dict[ir.Invalidate, WorkspaceProbe] = {}
        self.calls: dict[ir.Function, CallProbe] = {}
        self.marked: dict[ir.Statement, int] = {}  # the indices that a `CoverageProbe` holds
        self.invalidations: dict[ir.Statement, ir.Invalidate] = {}  # by the statement before each
        self._indices: dict[int, int] = {}

    def reference_probe(self, probe: object) -> Code:
        if id(probe) not in self._indices:
            self._indices[id(probe)] = len(self.probes)
            self.probes.append(probe)
        return py.atom(f"b'{~self._indices[id(probe)]}'")

    def get_value_probe(self, node: ir.Node, kind: type = ValueProbe) -> Any:
        return _get_or_create(self.values, node, lambda: kind(self.reader))

    def get_call_probe(self, function: ir.Function) -> CallProbe:
        return _get_or_create(
            self.calls, function, lambda: CallProbe(function, self.reader, self._store)
        )


def _get_or_create[K: Hashable, V](probes: dict[K, V], key: K, create: Callable[[], V]) -> V:
    if key not in probes:
        probes[key] = create()
    return probes[key]


class ProbeEmitter(HookEmitter):
    policy: ProbePolicy

    def _call_probe(self, probe: object, method: str, *arguments: Code) -> Code:
        return py.method(self.policy.reference_probe(probe), method, *arguments)

    def _emit_call_entry(self) -> Code:
        arguments = list(map(py.atom, closures.get_parameter_names(self.function)))
        arguments += [py.prefix("*", py.atom("varargin"))] * self.function.is_variadic
        return self._call_probe(self.policy.get_call_probe(self.function), "enter", *arguments)

    def _emit_call_exit(self) -> None:
        if not self.function.is_script:
            self.starts_as_none.update(self.function.outputs)
            outputs = (self.get_lvalue(ir.Variable(name)) for name in self.function.outputs)
            probe = self.policy.get_call_probe(self.function)
            self.add_line(self._call_probe(probe, "leave", _CALL, *outputs))

    def emit_function(self) -> FunctionCode:
        code = super().emit_function()
        if self.function.is_script:
            return code
        entry = Line("", py.assign(_CALL, self._emit_call_entry()), None, self.function.line)
        start = len(code.decorators[:1])  # after the hook, which hot calls do not return from
        return code._replace(lines=[*code.lines[:start], entry, *code.lines[start:]])

    def emit_value(self, node: ir.Expression) -> TypedExpression:
        value, source = super().emit_value(node), self.table.resolve(node)
        parent = self.index.parents.get(node)
        is_closure_body = self.function.kind == "anonymous" and isinstance(parent, ir.Evaluate)
        if isinstance(source, _LITERALS) and isinstance(parent, ir.Expression):
            return value
        code = py.ungroup(value.code)
        if isinstance(source, ir.Closure):
            code = self._observe_captures(source, code)
        elif isinstance(source, ir.NamedHandle):  # so that a call through it is seen as indirect
            value = value._replace(representation=r.Representation(r.OPAQUE))
        elif isinstance(source, ir.DynamicCall):
            resolution = _get_or_create(
                self.policy.resolutions,
                source,
                lambda: ResolutionProbe(source.name, self.policy.reader),
            )
            code = self._call_probe(resolution, "observe", code)
        is_single = getattr(source, "nargout", 1) in (0, 1, ir.ALL_VALUES) and not value.is_list
        probe = self.policy.get_value_probe(node, ValueProbe if is_single else OutputsProbe)
        self.policy.values[source] = probe
        is_spread = value.is_list and not isinstance(parent, ir.MultiAssign)
        code = self._call_probe(probe, "observe_list" if is_spread else "observe", code)
        if is_closure_body:
            calls = self.policy.get_call_probe(self.function)
            code = self._call_probe(calls, "leave_closure", self._emit_call_entry(), code)
        return value._replace(code=code)

    def _observe_captures(self, node: ir.Closure, handle: Code) -> Code:
        captures = [
            self._call_probe(
                self.policy.get_value_probe(variable),
                "observe",
                oc("variables", py.text(variable.name))
                if self.table.values[variable].may_be_undefined
                else super().emit_value(variable).code,
            )
            for variable in node.captures
        ]
        return self._call_probe(node_probes, "take_first", handle, *captures)

    def emit_block(self, body: list[ir.Statement]) -> list[Line]:
        outer, self.lines = self.lines, []
        parent = self.index.parents.get(body[0]) if body else None
        if isinstance(parent, ir.For) or (isinstance(parent, ir.Try) and body is parent.handler):
            self._observe_targets(parent)
        code = [node for node in body if not isinstance(node, ir.Comment | ir.Blank | ir.Define)]
        if code and isinstance(code[0], _ASSIGNMENTS):
            self._mark_reached(code[0])
        for previous, node in pairwise(node for node in code if not isinstance(node, ir.Display)):
            if isinstance(node, ir.Invalidate) and _may_define(node):
                self.policy.invalidations[previous] = node
        self.lines += super().emit_block(body)
        if body is self.function.body and self.is_reachable:
            self._emit_call_exit()
        lines, self.lines = self.lines, outer
        return lines

    def _mark_reached(self, node: ir.Statement) -> None:
        index = self.policy.marked.setdefault(node, len(self.policy.marked))
        coverage = self.policy.get_call_probe(self.function).coverage
        self.add_line(self._call_probe(coverage, "mark", py.integer(index)))

    def emit_statement(self, node: ir.Statement) -> None:
        if isinstance(node, ir.Comment | ir.Blank | ir.Define):
            super().emit_statement(node)
            return
        if not isinstance(node, _ASSIGNMENTS):
            self._mark_reached(node)
        if invalidation := self.policy.invalidations.get(node):
            self.add_line(
                self._call_probe(self._get_workspace_probe(invalidation), "observe_before")
            )
        if isinstance(node, ir.Jump) and node.kind == "return":
            self._emit_call_exit()
        is_store = isinstance(node, ir.Assign | ir.AssignEach | ir.Delete) and not isinstance(
            node.target, ir.Variable
        )
        if is_store:
            self._emit_store(node)
            return
        super().emit_statement(node)
        if isinstance(node, ir.Invalidate) and _may_define(node):
            self.add_line(self._call_probe(self._get_workspace_probe(node), "observe_after"))
        elif isinstance(node, ir.Evaluate):
            if node.ans and self.liveness.is_read_after(node, "ans"):
                probe = self.policy.get_value_probe(node.ans)
                self.add_line(self._call_probe(probe, "observe", oc("variables", py.text("ans"))))
        elif not isinstance(node, ir.For | ir.Try):
            self._observe_targets(node)

    def _emit_store(self, node: Any) -> None:
        variable = get_root(node.target)
        assert isinstance(variable, ir.Variable)
        before, after = map(self.policy.get_value_probe, (variable, node.target))
        probe = _get_or_create(self.policy.stores, node.target, lambda: StoreProbe(before, after))
        old_type, lvalue = self.table.values[variable], self.get_lvalue(variable)
        is_shared = variable.name in self.function.storage_classes
        if old_type.classes and old_type.may_be_undefined:
            self.starts_as_none.add(variable.name)
        old = lvalue if old_type.classes or is_shared else py.NONE
        self.add_line(py.assign(_OLD_SHAPE, self._call_probe(probe, "observe_before", old)))
        super().emit_statement(node)
        self.add_line(self._call_probe(probe, "observe_after", lvalue, _OLD_SHAPE))

    def _observe_targets(self, node: ir.Node) -> None:
        for target in get_targets(node):
            if isinstance(target, ir.Variable):
                probe = self.policy.get_value_probe(target)
                self.add_line(self._call_probe(probe, "observe", self.get_lvalue(target)))

    def _get_workspace_probe(self, node: ir.Invalidate) -> WorkspaceProbe:
        policy = self.policy
        return _get_or_create(policy.workspaces, node, lambda: WorkspaceProbe(policy.reader))


def _may_define(node: ir.Invalidate) -> bool:
    return bool(node.assigned or node.is_from_file)
