"""Lowering of control flow, and inlining of the user's functions."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from octport.analysis.type_table import TypeTable
from octport.backends.llvm import abi, arrays, assignments, memory
from octport.backends.llvm.abi import CHAR, FLOAT, INT
from octport.backends.llvm.builder import ROLLBACK, Operand
from octport.backends.llvm.expressions import ExpressionLowering
from octport.backends.llvm.interface import UnsupportedError
from octport.backends.llvm.primitives.reductions import lower_isequal
from octport.backends.llvm.scopes import (
    NO_VALUE,
    POLL_INTERVAL,
    Bindings,
    Scope,
    Unit,
    find_stored,
    merge_bindings,
)
from octport.backends.llvm.values import (
    COLON,
    Array,
    OpaqueValue,
    Scalar,
    Sharing,
    Value,
    to_array,
)
from octport.ir import nodes as ir
from octport.types import value_type as t
from octport.types.value_type import ValueType

type AnyLoop = ir.For | ir.While | ir.DoUntil

_MAX_LINE_COUNT = 40_000  # past which compiling takes too long
_MAX_INLINING_DEPTH = 6
# The work of an iteration is an estimate of its nanoseconds in Python, plus one per array element.
_ITERATION_COST, _OPERATION_COST, _CALL_COST = 50, 200, 3000


class JumpTarget(NamedTuple):
    label: str
    paths: list[Bindings | None]


class Iteration(NamedTuple):
    """The values of a `for` loop."""

    counter: Operand
    length: Operand
    load: Callable[[Operand], Scalar]


class FunctionLowering(ExpressionLowering):
    def __init__(self, unit: Unit, table: TypeTable, caller: Scope | None = None) -> None:
        super().__init__(unit, table, caller)
        self.jump_targets: dict[str, JumpTarget] = {}

    def lower_block(self, body: Sequence[ir.Statement]) -> None:
        for node in body:
            if self.bindings is None:
                return
            try:
                self.lower_statement(node)
                if len(self.builder.lines) > _MAX_LINE_COUNT:
                    raise UnsupportedError("the size of its code")
            except UnsupportedError as error:
                error.line = error.line or node.line
                raise

    def lower_statement(self, node: ir.Statement) -> None:
        match node:
            case ir.Assign():
                assignments.lower_assignment(self, node)
            case ir.MultiAssign():
                assignments.lower_multiple_assignment(self, node)
            case ir.If(branches):
                self._lower_branches(branches, self.lower_condition)
            case ir.Switch():
                self._lower_switch(node)
            case ir.For(key=None):
                self.lower_loop(node, self._lower_iteration(node))
            case ir.While() | ir.DoUntil():
                self.lower_loop(node, None)
            case ir.Jump(kind) if kind in self.jump_targets:
                self.jump_targets[kind].paths.append(self.bindings)
                self.builder.jump(self.jump_targets[kind].label)
                self.bindings = None
            case ir.Evaluate(value, is_displayed, ans):
                if self.lower_outputs(value) and (is_displayed or ans):
                    raise UnsupportedError("a value that is displayed or assigned to ans")
            case ir.Declare(names):  # which does nothing for a variable that exists
                self.builder.guard(*map(self.test_defined, names))
            case ir.Comment() | ir.Blank():
                pass
            case _:
                raise UnsupportedError(f"a statement of the kind {type(node).__name__.lower()}")

    def _lower_branches(
        self, branches: Sequence[ir.Branch], lower_test: Callable[[ir.Expression], Operand]
    ) -> None:
        """An alternative that cannot be compiled becomes a rollback: it may be rare."""
        if not branches:
            return
        branch, *others = branches
        condition = lower_test(branch.test) if branch.test else True
        entry, paths, errors = self.bindings, [], []
        jump_counts = [len(target.paths) for target in self.jump_targets.values()]

        def lower_alternative(lower: Callable[[], None]) -> None:
            self.bindings, restore = merge_bindings([entry]), self._take_checkpoint()
            try:
                lower()
            except UnsupportedError as error:
                errors.append(error)
                restore()
                self.builder.jump(ROLLBACK)
                self.bindings = None
            paths.append(self.bindings)

        self.builder.emit_if_else(
            condition,
            lambda: lower_alternative(lambda: self.lower_block(branch.body)),
            lambda: lower_alternative(lambda: self._lower_branches(others, lower_test)),
        )
        self.bindings = merge_bindings(paths)
        has_jumped = jump_counts != [len(target.paths) for target in self.jump_targets.values()]
        if self.bindings is None and errors and not has_jumped:
            raise errors[0]

    def _take_checkpoint(self) -> Callable[[], None]:
        """A function that discards the code that has been emitted since."""
        builder, targets = self.builder, self.jump_targets
        lists: list[list[Any]] = [builder.lines, *(target.paths for target in targets.values())]
        lengths, buffer_count = list(map(len, lists)), builder.buffer_count

        def restore() -> None:
            builder.buffer_count, self.jump_targets = buffer_count, targets
            for items, length in zip(lists, lengths, strict=True):
                del items[length:]

        return restore

    def _lower_switch(self, node: ir.Switch) -> None:
        builder, subject = self.builder, self.lower(node.subject)
        if isinstance(subject, Array):
            builder.guard(subject.element == CHAR, builder.compare("sgt", subject.columns, 0))

        def lower_label(label: ir.Expression) -> Operand:
            if isinstance(label, ir.CellArray) and len(label.rows) == 1:
                return builder.disjoin(*map(lower_label, label.rows[0]))
            return lower_isequal(builder, subject, self.lower(label)).operand

        self._lower_branches(node.branches, lower_label)

    def _lower_iteration(self, node: ir.For) -> Iteration:
        builder = self.builder
        row = arrays.speculate_vector(builder, to_array(builder, self.lower(node.values)))
        builder.guard_equal(row.rows, 1)
        builder.guard(row.element == FLOAT or builder.compare("sgt", row.columns, 0))
        if not row.progression:  # the body may change what the values are computed from
            row = memory.copy_array(builder, row)
        # A loop that never runs assigns its empty array to the variable.
        self.get_variable(node.target.name).store_field(abi.TAG, abi.EMPTY_RANGE)

        def load(index: Operand) -> Scalar:
            if not row.progression or row.progression.is_exact is not True:
                return row.load_scalar(0, index)
            first, step, _ = row.progression
            return Scalar(INT, builder.add(first, builder.multiply(index, step)))

        return Iteration(builder.spill("i64", 0), row.columns, load)

    def lower_loop(
        self, node: AnyLoop, iteration: Iteration | None, head_label: str | None = None
    ) -> str:
        """Returns the label at which an iteration starts.

        With `head_label`, the caller emits that block, which must jump to the returned label.
        """
        builder, outer_targets, nodes = self.builder, self.jump_targets, list(ir.walk(node))
        start, latch, end = map(builder.make_name, ("start", "latch", "end"))
        continues, breaks = JumpTarget(latch, []), JumpTarget(end, [])
        self.jump_targets = outer_targets | {"continue": continues, "break": breaks}
        assigned = find_stored(nodes)[0]
        self.bindings = {
            name: x for name, x in (self.bindings or {}).items() if name not in assigned
        }

        def exit_unless(condition: Operand) -> None:
            if condition is not True:
                breaks.paths.append(merge_bindings([self.bindings]))
                builder.jump_unless(condition, end)

        builder.jump(head_label or start)
        builder.enter_block(start)
        if isinstance(node, ir.While):
            exit_unless(self.lower_condition(node.test))
        elif isinstance(node, ir.For) and iteration:
            index = builder.load("i64", iteration.counter)
            has_next = builder.compare("slt", index, iteration.length)
            if head_label:
                builder.store_state("i64", builder.select(has_next, "i64", 0, 1), abi.IS_EXHAUSTED)
            exit_unless(has_next)
            builder.store("i64", builder.add(index, 1), iteration.counter)
            self.assign(node.target.name, iteration.load(index), t.NUMBER)
        self._count_work(nodes)
        self.lower_block(node.body)
        builder.enter_block(latch)
        self.bindings = merge_bindings([self.bindings, *continues.paths])
        if isinstance(node, ir.DoUntil) and self.bindings is not None:
            exit_unless(builder.negate(self.lower_condition(node.test)))
        builder.jump(head_label or start)
        builder.enter_block(end)
        self.bindings, self.jump_targets = merge_bindings(breaks.paths), outer_targets
        return start

    def _count_work(self, nodes: list[ir.Node]) -> None:
        builder, next_poll = self.builder, self.unit.next_poll
        cost = _ITERATION_COST + sum(
            _CALL_COST if isinstance(node, ir.CallFunction) else _OPERATION_COST
            for node in nodes
            if isinstance(node, ir.Call | ir.Index)
        )
        work = builder.increment(builder.work, cost)
        with builder.emit_if(builder.compare("sgt", work, builder.load("i64", next_poll))):
            builder.store("i64", builder.add(work, POLL_INTERVAL), next_poll)
            builder.request(abi.POLL)

    def inline_call(
        self, handle: OpaqueValue, arguments: list[Value], types: list[ValueType], nargout: int
    ) -> list[Value]:
        function, scope = handle.target.function, self.caller
        active = [self.function]
        while scope:
            active, scope = [*active, scope.function], scope.caller
        if function in active or len(active) > _MAX_INLINING_DEPTH:
            raise UnsupportedError(f"recursion or deeply nested calls in {function.name}")
        if function.is_variadic or "varargout" in function.outputs:
            raise UnsupportedError(f"the variable number of arguments of {function.name}")
        self.builder.guard(len(arguments) <= len(function.parameters), COLON not in arguments)
        table = self.unit.inference.infer_types(handle.target, types, nargout)
        callee = FunctionLowering(self.unit, table, self)
        callee._bind_parameters(handle, arguments, nargout)
        return callee._lower_body(nargout)

    def _bind_parameters(self, handle: OpaqueValue, arguments: list[Value], nargout: int) -> None:
        function = self.function
        values = dict.fromkeys(sorted(self.assigned.difference(function.storage_classes)), NO_VALUE)
        for index, (name, _) in enumerate(handle.target.captured):
            assert handle.source is not None
            values[name] = self.unit.load_input(handle.source, index)
        values.update(zip(function.parameters, arguments, strict=False))
        self.builder.guard(values.keys().isdisjoint(function.storage_classes))
        if function.uses_nargin:
            values["nargin"] = Scalar(INT, len(arguments))
        if function.uses_nargout:
            values["nargout"] = Scalar(INT, nargout)
        for name, value in values.items():
            if name in self.assigned:
                self.assign(name, value, t.UNKNOWN)
            elif isinstance(value, Array):
                value = memory.materialize(self.builder, value)
                assert value.memory
                sharing = max(value.memory.sharing, Sharing.READ_ONLY)
                self.bind(name, memory.mark_shared(value, sharing))
            else:
                self.bind(name, value)

    def _lower_body(self, nargout: int) -> list[Value]:
        function = self.function
        if function.kind == "anonymous":
            self.forwarded_nargout = nargout
            return self.lower_outputs(function.body[0].value)  # type: ignore[attr-defined]
        returns = self.jump_targets["return"] = JumpTarget(self.builder.make_name("return"), [])
        self.lower_block(function.body)
        self.builder.enter_block(returns.label)
        self.bindings = merge_bindings([self.bindings, *returns.paths])
        if self.bindings is None or self.table.results is None:
            raise UnsupportedError(f"{function.name}, which does not return")
        return list(
            map(self.read, function.outputs[: max(nargout, 1)], self.table.results, strict=False)
        )
