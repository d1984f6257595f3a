"""Tier 1: NumPy's own forms, with the exact form to fall back on when one raises.

    y = x(i) * f(k);        try:
                                _value1 = x[0, i - 1]
                            except Exception:
                                _value1 = oc.index_variable("x", x, i)
                            y = _value1 * <link>.call(k)

Only code without side effects is tried twice. Calls are taken out of it, in evaluation order.
"""

from collections.abc import Callable

from octport.analysis.type_inference import TypeInference
from octport.analysis.type_table import Callee, TypeTable
from octport.backends.common import code as py
from octport.backends.common.code import Code, Line
from octport.backends.python import calls, conditions, loops
from octport.backends.python import representation as r
from octport.backends.python.emitter import Emitter
from octport.backends.python.policy import Predicate, Signature
from octport.backends.python.values import (
    TypedExpression,
    make_nargout_keyword,
    make_value,
    oc,
    to_matrix,
)
from octport.builtins.effects import SIDE_EFFECTS
from octport.execution import hooks
from octport.execution.hook_emitter import AnyLoop, HookEmitter, TieringPolicy, get_site
from octport.execution.key_types import find_static_key
from octport.execution.type_keys import UNKNOWN, Keys
from octport.frontend.program import Program
from octport.ir import nodes as ir
from octport.ir.queries import find_read, get_effects, get_index, is_builtin_call
from octport.runtime.spelling import variable_name
from octport.types import value_type as t
from octport.types.value_type import ValueType

_LEAVES = (ir.Constant, ir.String, ir.Colon, ir.End, ir.NamedHandle, ir.Closure, ir.Ignored)


class SpeculatingPolicy(TieringPolicy):
    def __init__(self, program: Program) -> None:
        super().__init__(program)
        self.inference = TypeInference()
        self.protected_table: TypeTable | None = None  # whose code is being emitted in a `try`
        self.has_speculated = False
        self.single_output_closure: ir.Function | None = None

    def speculates(
        self, table: TypeTable, node: ir.Node, predicate: Predicate | None = None
    ) -> bool:
        # An undefined variable may be None, which not every use of it would raise for.
        if table is not self.protected_table or isinstance(node, ir.Variable):
            return False
        statement = get_index(table.function).parents.get(node)
        if isinstance(statement, ir.Assign) and statement.target is node and _enlarges(node):
            return False
        self.has_speculated = True
        return True

    def forwards_nargout(self, closure: ir.Function) -> bool:
        return closure is not self.single_output_closure


def _enlarges(target: ir.Node) -> bool:
    """Whether this is `x(end + 1)`, or a field of a struct that does not exist yet."""
    return isinstance(target, ir.Field) or any(
        is_builtin_call(node, "plus")
        and any(isinstance(part, ir.End) for part in ir.children(node))
        for node in ir.children(target)
    )


class SpeculatingEmitter(HookEmitter):
    policy: SpeculatingPolicy
    is_generic = False

    def __init__(self, policy: SpeculatingPolicy, table: TypeTable, signature: Signature) -> None:
        super().__init__(policy, table, signature)
        self.is_outlined_loop = False
        self._temporaries: dict[ir.Node, TypedExpression] = {}  # of the current statement

    def emit_statement(self, node: ir.Statement) -> None:
        self._temporaries = {}
        if isinstance(node, ir.If):
            self._emit_branches(node.branches)
        elif isinstance(node, ir.Jump) and node.kind == "return" and self.is_outlined_loop:
            self.add_line(py.integer(hooks.RETURNED), "return ")
            self.is_reachable = False
        elif isinstance(node, ir.Assign) and self._can_repeat_target(node):
            if isinstance(node.target, ir.Variable):
                is_repeatable = self.extract_calls(node.value)
            else:  # a store that enlarges its array should not compute the value twice
                self._extract(node.value)
                is_repeatable = self._is_repeatable(node.value)
            self._emit_protected(lambda: Emitter.emit_statement(self, node), is_repeatable)
        else:
            if isinstance(node, ir.Evaluate | ir.MultiAssign) and not _assigns_inline(node):
                self._extract_operands(self.table.resolve(node.value))
            super().emit_statement(node)

    def _can_repeat_target(self, node: ir.Assign) -> bool:
        if isinstance(node.target, ir.Variable) or _assigns_inline(node):
            return not _assigns_inline(node)
        is_local = find_read(list(ir.walk(node.target))).isdisjoint(self.function.storage_classes)
        return is_local and all(map(self._is_repeatable, ir.children(node.target)))

    # Separating side effects.

    def _has_side_effects(self, node: ir.Node) -> bool:
        if isinstance(node, ir.Index):
            return bool(self.table.values.get(node.base, t.UNKNOWN).classes & t.HANDLE)
        is_opaque = isinstance(node, ir.CallFunction | ir.DynamicCall | ir.InlineAssign)
        return is_opaque or bool(get_effects(node) & SIDE_EFFECTS)

    def _is_repeatable(self, node: ir.Node) -> bool:
        node = self.table.resolutions.get(node, node)
        return node in self._temporaries or (
            not self._has_side_effects(node) and all(map(self._is_repeatable, ir.children(node)))
        )

    def extract_calls(self, node: ir.Expression) -> bool:
        """Evaluate what precedes and feeds side effects. True if what is left can be repeated."""
        node = self.table.resolve(node)
        if self._has_side_effects(node):
            self._extract_operands(node)
        elif not isinstance(node, ir.ShortCircuit):
            operands = list(ir.children(node))
            while operands and self._is_repeatable(operands[-1]):
                operands.pop()
            for operand in operands:
                self._extract(operand)
        return self._is_repeatable(node)

    def _extract_operands(self, node: ir.Expression) -> None:
        for operand in () if isinstance(node, ir.ShortCircuit) else ir.children(node):
            self._extract(operand)

    def _extract(self, node: ir.Node) -> None:
        """Evaluate `node` into a temporary."""
        assert isinstance(node, ir.Expression)
        source = self.table.resolve(node)
        is_local = (
            isinstance(source, ir.Variable) and source.name not in self.function.storage_classes
        )
        if is_local or isinstance(source, _LEAVES) or source in self._temporaries:
            return
        is_repeatable = self.extract_calls(source)
        name = f"_value{len(self._temporaries)}"
        values = []

        def assign() -> None:
            values.append(value := self.emit_value(source))
            self.add_line(py.assign(py.atom(name), py.ungroup(value.code)))
            self.define(name, value.representation)

        self._emit_protected(assign, is_repeatable)
        self._temporaries[source] = TypedExpression(
            py.atom(name),
            self.table[source],
            self.environment.pop(name),
            is_list=values[0].is_list,
        )

    def _emit_protected(self, emit: Callable[[], None], is_repeatable: bool) -> None:
        """Call `emit` with speculation, and if it takes any, again without."""
        policy, before = self.policy, dict(self.environment)
        policy.protected_table, policy.has_speculated = self.table if is_repeatable else None, False
        native = self._collect_lines(emit)
        policy.protected_table = None
        if not policy.has_speculated:
            self.lines += native
            return
        after, self.environment = self.environment, before
        exact = self._collect_lines(emit)
        # The runtime gives a scalar for a 1x1 result, where the code below expects an array.
        for name, representation in after.items():
            if representation.forms == r.ARRAY and self.environment[name].forms & r.SCALAR:
                lvalue = py.atom(variable_name(name))
                value = TypedExpression(lvalue, t.MATRIX, self.environment[name])
                exact.append(
                    Line("", py.assign(lvalue, to_matrix(value).code), None, self.source_line)
                )
                self.environment[name] = representation
        self.environment = self.merge(after, self.environment) or {}
        if exact == native:
            self.lines += native
            return
        self.add_line(None, "try", native)
        self.add_line(policy.add_hook("errors"), "except ", exact)

    def _collect_lines(self, emit: Callable[[], None]) -> list[Line]:
        outer, self.lines = self.lines, []
        emit()
        lines, self.lines = self.lines, outer
        return lines

    def emit_return(self, node: ir.Expression) -> None:
        """The body of an anonymous function."""

        def emit() -> None:
            self.add_line(py.ungroup(self.emit_value(node).code), "return ")

        self._emit_protected(emit, not _assigns_inline(node) and self.extract_calls(node))

    # Tests become statements, so that they can be protected.

    def _emit_failure(self, test: ir.Expression) -> Code:
        """Code that is true if `test` is false."""
        self._temporaries = {}
        self.move_to(test)
        failure = py.atom("_is_false")

        def assign() -> None:
            truth = conditions.emit_condition(self, test)
            self.add_line(py.assign(failure, py.prefix("not ", truth)))

        self._emit_protected(assign, not _assigns_inline(test) and self.extract_calls(test))
        return failure if self.lines[-1].body else self.lines.pop().code.parts[1]  # type: ignore[union-attr]

    def _emit_branches(self, branches: list[ir.Branch]) -> None:
        if not branches or branches[0].test is None:
            self.lines += self.emit_block(branches[0].body) if branches else []
            return
        failure = self._emit_failure(branches[0].test)
        skipped = self.take_snapshot()
        truth = failure.parts[0] if failure.parts else py.prefix("not ", failure)
        self.add_line(truth, "if ", self.emit_block(branches[0].body))
        taken = self.take_snapshot()
        self.restore(skipped)
        if branches[1:]:
            line = self.source_line
            others = self._collect_lines(lambda: self._emit_branches(branches[1:]))
            self.lines.append(Line("else", None, others, line))
        self.restore(self.merge(taken, self.take_snapshot()))

    def emit_loop(self, node: AnyLoop) -> None:
        if not isinstance(node, ir.While):
            return super().emit_loop(node)

        def emit_iteration() -> None:
            failure = self._emit_failure(node.test)
            self.record_jump("break")
            self.add_line(failure, "if ", [Line("break", source_line=node.line)])
            self.lines += self.emit_block(node.body)

        body, _, exited = loops.emit_to_fixed_point(
            self, node, lambda: self._collect_lines(emit_iteration)
        )
        self.add_line(py.atom("True"), "while ", body)
        self.restore(exited)

    # Calls.

    def _emit_node(self, node: ir.Expression) -> TypedExpression:
        if node in self._temporaries:
            return self._temporaries[node]
        if isinstance(node, ir.CallFunction):
            return self._emit_linked_call(node)
        if isinstance(node, ir.Index) and (call := self._emit_closure_call(node)):
            return call
        value = super()._emit_node(node)
        is_number = value.type.is_scalar and value.type.is_a(t.DOUBLE_OR_LOGICAL)
        if isinstance(node, ir.Content | ir.Field) and is_number and not value.is_list:
            # Tier 0 may have stored it as a 1x1 array.
            return make_value(oc("scalar", value), value.type, r.NUMPY)
        return value

    def _emit_linked_call(self, node: ir.CallFunction) -> TypedExpression:
        function, nargout = node.function, calls.get_nargout(self, node)
        types = self.table.get_types(node.arguments)
        is_direct = (
            types is not None
            and len(types) <= len(function.parameters)
            and nargout == len(function.outputs) == 1
            and not function.uses_nargout
            and self._sets_output(function, types)
        )
        keys = None
        if is_direct and types is not None and len(types) == len(function.parameters):
            keys = _find_static_keys(types)
        link = self.policy.add_hook("function link", function.name, is_direct, keys)
        keywords = {} if is_direct else make_nargout_keyword(nargout, None)
        arguments = (value.argument for value in self.emit_values(node.arguments))
        return calls.make_call_value(self, node, py.method(link, "call", *arguments, **keywords))

    def _sets_output(self, function: ir.Function, types: list[ValueType]) -> bool:
        results = self.policy.inference.infer_types(Callee(function), types, 1).results
        return bool(results and not results[0].may_be_undefined)

    def _emit_closure_call(self, node: ir.Index) -> TypedExpression | None:
        handle, types = self.table[node.base], self.table.get_types(node.subscripts)
        callee = next(iter(handle.targets), None)
        if not (
            handle.classes == t.HANDLE
            and len(handle.targets) == 1
            and isinstance(callee, Callee)
            and callee.function.kind == "anonymous"
            and self.policy.is_specializable_closure(callee.function)
            and types is not None
            and calls.get_nargout(self, node) == 1
        ):
            return None
        code = self.emit_value(node.base).code
        arguments = [value.code for value in self.emit_values(node.subscripts)]
        keys = _find_static_keys([*(value for _, value in callee.captured), *types])
        if keys is None:
            return calls.make_call_value(self, node, py.call(code, *arguments))
        site = get_site(callee.function.module, callee.function)
        link = self.policy.add_hook("closure link", site, keys)
        return calls.make_call_value(self, node, py.method(link, "call", code, *arguments))


def _find_static_keys(types: list[ValueType]) -> Keys | None:
    keys = tuple(map(find_static_key, types))
    return None if UNKNOWN in keys else keys


def _assigns_inline(node: ir.Node) -> bool:
    return any(isinstance(inner, ir.InlineAssign) for inner in ir.walk(node))
