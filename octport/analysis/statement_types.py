"""Type inference for statements: one function, to a fixed point in each loop."""

from collections.abc import Callable
from functools import partial

from octport.analysis.expression_types import ExpressionInference
from octport.analysis.inference_policy import InferencePolicy
from octport.analysis.type_table import Invocation, TypeTable
from octport.ir import nodes as ir
from octport.ir.queries import get_index, get_root, is_builtin_call
from octport.types import assignment, indexing
from octport.types import value_type as t
from octport.types.assignment import Step
from octport.types.lattice import join
from octport.types.symbols import add_symbols, remove_symbols
from octport.types.value_type import ValueType

_CAUGHT_ERROR = t.make_elements(t.OBJECT | t.STRUCT).as_scalar()


def infer_function(policy: InferencePolicy, invocation: Invocation) -> TypeTable:
    return _FunctionInference(policy, invocation).infer_body()


class _FunctionInference(ExpressionInference):
    def __init__(self, policy: InferencePolicy, invocation: Invocation) -> None:
        super().__init__(policy, invocation)
        # Of each expression in a loop: the types of its variables when it was last inferred.
        self._last_inputs: dict[ir.Node, list[ValueType | None]] = {}

    def infer_body(self) -> TypeTable:
        function, table = self.function, self.table
        self._enter(table.invocation)
        self._infer_block(function.body)
        final = self.merge(self.take_snapshot(), *self.returns)
        if final is None:
            return table
        if function.kind == "anonymous":
            value = function.body[0].value  # type: ignore[attr-defined]
            results = list(table.outputs.get(value) or [table.values[value]])
        elif not function.outputs:
            results = [t.NO_VALUE]
        else:
            results = [
                final.get(name, t.NO_VALUE) for name in function.outputs if name != "varargout"
            ]
            if "varargout" in final:
                self.policy.record_escape(final["varargout"])
        table.results = list(map(remove_symbols, results))
        return table

    def _enter(self, invocation: Invocation) -> None:
        function = self.function
        self.environment = dict.fromkeys(
            sorted(function.inherited_variables), t.UNKNOWN.as_optional()
        )
        self.reload_shared_variables()
        names = function.parameters + ["varargin"] * function.is_variadic
        for name, value_type in [
            *invocation.callee.captured,
            *zip(names, invocation.parameters, strict=True),
        ]:
            self.environment[name] = (
                add_symbols(value_type, name) if value_type.classes else value_type
            )
        counts = [("nargin", function.uses_nargin, invocation.nargin)]
        counts += [("nargout", function.uses_nargout, invocation.nargout)]
        for name, is_used, count in counts:
            if is_used:
                self.environment[name] = t.COUNT if count is None else t.make_constant(count)

    def _infer_block(self, body: list[ir.Statement]) -> None:
        for statement in body:
            was_reachable = self.is_reachable
            self.infer_statement(statement)
            if was_reachable and not self.is_reachable:
                self.table.dead_ends.add(statement)
            else:
                self.table.dead_ends.discard(statement)

    def infer_statement(self, node: ir.Statement) -> None:
        self.is_reachable = self.is_reachable and not self.policy.assumes_unreached(node)
        match node:
            case ir.Assign(target, value):
                self._assign(target, self._infer_if_changed(value), value)
            case ir.Evaluate(value, is_displayed, ans):
                self.infer(value)
                result = self.table.values[value]
                if is_displayed:
                    self.policy.record_display(result)
                if ans:
                    old = self.table.values[ans] = self.environment.get("ans", t.NO_VALUE)
                    may_be_absent = result.may_be_undefined or value in self.table.lists
                    self._bind(ans, join(result.as_defined(), old) if may_be_absent else result)
            case ir.If(branches):
                self._infer_branches(branches, self._infer_condition)
            case ir.For():
                self._infer_for(node)
            case ir.While() | ir.DoUntil():
                self._infer_conditional_loop(node)
            case ir.MultiAssign():
                self._infer_multi_assignment(node)
            case ir.Display(variable):
                self.policy.record_display(self.infer(variable))
            case ir.Delete(target):
                self._store(target, None)
            case ir.AssignEach(target, value):
                nargout, self.forwarded_nargout = self.forwarded_nargout, None
                self.escape(self.infer(value))
                self.forwarded_nargout = nargout
                self.escape(self._infer_path(target)[0])
                self._bind(target, t.UNKNOWN)
            case ir.Switch(subject, _, branches):
                self.infer(subject)
                self._infer_branches(branches, self._infer_label)
            case ir.Jump(kind):
                self.record_jump(kind)
                self.is_reachable = False
            case ir.Try() | ir.UnwindProtect():
                self._infer_protected(node)
            case ir.Load(call, targets, types):
                self.infer_all(call.arguments)
                for target, in_file in zip(targets, types, strict=True):
                    self._bind(target, self.policy.get_loaded_type(self.table, target, in_file))
            case ir.Invalidate():
                self._invalidate(node)
            case ir.Declare(names, initial):
                for name in names:
                    if initial:
                        self.policy.record_shared_type(self.function, name, self.infer(initial))
                    self.define(name, self.policy.get_shared_type(self.function, name))

    def _infer_if_changed(self, node: ir.Expression) -> ValueType:
        """Most expressions of a loop have the same types on each pass towards its fixed point."""
        is_repeated = self.loops and self.is_reachable and not self.function.storage_classes
        if not is_repeated or (names := get_index(self.function).find_inputs(node)) is None:
            self._last_inputs.pop(node, None)
            return self.infer(node)
        inputs = list(map(self.environment.get, names))
        if self._last_inputs.pop(node, None) != inputs:
            self.infer(node)
        if self.is_reachable:
            self._last_inputs[node] = inputs
        return self.table[node]

    def _invalidate(self, node: ir.Invalidate) -> None:
        if node.assigned and not node.is_from_file:
            self.escape(*self.environment.values())
        for name in node.assigned:
            old = self.environment.get(name, t.NO_VALUE)
            self.define(
                name,
                add_symbols(self.policy.get_invalidated_type(self.function, node, name, old), name),
            )
        for name in node.removed:
            self.define(name, t.NO_VALUE)
        if not node.is_from_file:
            self.reload_shared_variables()

    def _bind(self, target: ir.Expression, value_type: ValueType) -> None:
        name = get_root(target).name  # type: ignore[attr-defined]
        self.table.assigned[target] = value_type
        self.define(name, add_symbols(value_type, target) if value_type.classes else value_type)
        if name in self.function.storage_classes and self.is_reachable:
            self.policy.record_shared_type(self.function, name, value_type)

    def _assign(
        self, target: ir.Expression, value_type: ValueType, value: ir.Expression | None
    ) -> None:
        if isinstance(target, ir.Variable):
            self.table.values[target] = self.environment.get(target.name, t.NO_VALUE)
            self._bind(target, self.policy.refine_assigned(self.table, target, value_type))
        elif not isinstance(target, ir.Ignored):
            self._store(target, value_type, value)
        if self.is_reachable:
            self.table.unreachable.discard(target)
        else:
            self.table.unreachable.add(target)

    def _infer_path(self, target: ir.Expression) -> tuple[ValueType, list[Step]]:
        """The old type of the target's variable, and the steps into it."""
        table = self.table
        if isinstance(target, ir.Variable):
            old = table.values[target] = self.environment.get(target.name, t.NO_VALUE)
            return old, []
        assert isinstance(target, ir.Index | ir.Content | ir.Field)
        old, path = self._infer_path(target.base)
        base = table.values[target.base]
        base = base.as_defined() if base.classes else t.UNKNOWN
        if isinstance(target, ir.Field):
            name = target.name if isinstance(target.name, str) else self.infer(target.name).text
            table.values[target] = indexing.infer_field(base, name)
            return old, [*path, Step(".", name=name)]
        subscripts = self.infer_subscripts(target)
        if isinstance(target, ir.Content):
            table.values[target] = indexing.infer_content(base)
            return old, [*path, Step("{}", subscripts)]
        is_array = not base.classes & (t.HANDLE | t.OBJECT)
        table.values[target] = indexing.infer_index(base, subscripts) if is_array else t.UNKNOWN
        return old, [*path, Step("()", subscripts)]

    def _store(
        self,
        target: ir.Expression,
        value_type: ValueType | None,
        value: ir.Expression | None = None,
    ) -> None:
        old, path = self._infer_path(target)
        is_direct = isinstance(target, ir.Index) and len(path) == 1
        if (
            is_direct
            and isinstance(target, ir.Index)
            and value
            and value_type
            and self.policy.assumes_in_bounds(self.table, target, value)
        ):
            new = assignment.infer_stored_elements(
                old.as_defined(), value_type, False
            ).with_shape_of(old)
        else:
            new = assignment.infer_store(old, path, value_type)
        if value_type and new.classes & t.OBJECT:
            self.escape(value_type)
        if old.storage_origins and is_direct and not new.is_vector:
            new = new._replace(
                storage_origins=old.storage_origins | {target}
            )  # it may stay diagonal
        self._bind(target, new)

    def _infer_multi_assignment(self, node: ir.MultiAssign) -> None:
        first = self.infer(node.value)
        outputs = self.table.outputs.get(node.value) or [first] * len(node.targets)
        for target, value_type in zip(node.targets, outputs, strict=True):
            self._assign(target, value_type, None)

    def _infer_condition(self, test: ir.Expression) -> bool | None:
        self._infer_if_changed(test)
        return self._get_truth(test)

    def _infer_label(self, label: ir.Expression) -> None:
        self.infer(label)

    def _get_truth(self, test: ir.Expression) -> bool | None:
        """The outcome of a test on which arguments were given. Other tests stay open, so that a
        port still works after its user changes a constant."""
        if isinstance(test, ir.ShortCircuit):
            sides = {self._get_truth(test.left), self._get_truth(test.right)}
            decisive = test.operator[0] == "|"
            if not self.table[test].is_scalar:
                return None
            return decisive if decisive in sides else None if None in sides else not decisive
        if (constant := self.table[test].constant) is None:
            return None
        leaves = [
            node for node in ir.walk(test) if not isinstance(node, ir.Constant | ir.CallBuiltin)
        ]
        is_on_arguments = all(
            isinstance(node, ir.IsDefined) or getattr(node, "name", "") in ("nargin", "nargout")
            for node in leaves
        )
        return bool(constant) if leaves and is_on_arguments else None

    def _infer_branches(
        self, branches: list[ir.Branch], infer_test: Callable[[ir.Expression], bool | None]
    ) -> None:
        exits = []
        for branch in branches:
            truth = infer_test(branch.test) if branch.test else True
            skipped = None if truth else self.take_snapshot()
            self.is_reachable = self.is_reachable and truth is not False
            self._infer_block(branch.body)
            exits.append(self.take_snapshot())
            self.restore(skipped)
        self.restore(self.merge(self.take_snapshot(), *exits))

    def _infer_conditional_loop(self, node: ir.While | ir.DoUntil) -> None:
        def infer_iteration() -> None:
            jumps = self.loops[-1]
            if isinstance(node, ir.DoUntil):
                self._infer_block(node.body)
                self.restore(self.merge(self.take_snapshot(), *jumps.continues))
                jumps.continues.clear()
            self.infer(node.test)
            if not (isinstance(node, ir.While) and is_always_true(node.test)):
                self.record_jump("break")
            if isinstance(node, ir.While):
                self._infer_block(node.body)

        self.restore(self.find_fixed_point(node, infer_iteration)[2])

    def _infer_for(self, node: ir.For) -> None:
        values, name = self.infer(node.values), node.target.name
        self.table.values[node.target] = self.environment.get(name, t.NO_VALUE)
        count = values.columns if values.is_2d and values.rows.low else t.ANY_EXTENT
        element = values.with_shape(values.rows._replace(low=max(values.rows.low, 1)), t.ONE)
        if node.key or values.classes & (t.HANDLE | t.OBJECT):
            self.escape(values)
            count, element = t.ANY_EXTENT, t.UNKNOWN
        entry = self.take_snapshot()
        if not count.low and not node.key:
            # A loop that never runs assigns its empty array to the variable.
            is_range = is_builtin_call(node.values, "colon")
            empty = t.EMPTY.with_shape(t.ONE, t.ZERO) if is_range else values
            self.define(
                name, t.NO_VALUE if self.policy.assumes_iterations(self.table, node) else empty
            )
        skipped = None if count.low else self.take_snapshot()
        self.restore(entry if count.high else None)

        def infer_iteration() -> None:
            self._bind(node.target, element)
            if node.key:
                self._bind(node.key, t.STRING)
            self._infer_block(node.body)

        _, finished, exited = self.find_fixed_point(node, infer_iteration)
        self.restore(self.merge(skipped, finished, exited))

    def _infer_protected(self, node: ir.Try | ir.UnwindProtect) -> None:
        infer_body = partial(self._infer_block, node.body)
        if isinstance(node, ir.UnwindProtect):
            with self.visit_cleanup(infer_body):
                self.reload_shared_variables()
                self._infer_block(node.cleanup)
            return
        finished = self.visit_protected(infer_body)
        self.reload_shared_variables()
        if node.target:
            self._bind(node.target, _CAUGHT_ERROR)
        self._infer_block(node.handler)
        self.restore(self.merge(finished, self.take_snapshot()))


def is_always_true(test: ir.Expression) -> bool:
    is_true_call = is_builtin_call(test, "true") and not test.arguments  # type: ignore[attr-defined]
    return is_true_call or (isinstance(test, ir.Constant) and test.value != 0)
