"""Type inference for expressions."""

from abc import abstractmethod
from collections.abc import Sequence
from itertools import zip_longest

from octport.analysis.dataflow import ForwardPass
from octport.analysis.inference_policy import InferencePolicy
from octport.analysis.type_table import Callee, Invocation, TypeTable, make_invocation, sort_targets
from octport.builtins.effects import Effect
from octport.builtins.registry import get_builtin
from octport.builtins.rules.base import CallSite
from octport.ir import nodes as ir
from octport.types import indexing
from octport.types import value_type as t
from octport.types.lattice import get_parts, join, join_all, limit_depth, widen
from octport.types.symbols import remove_symbols
from octport.types.value_type import ValueType

# The types of the first outputs; any others are unknown. None: the call never returns.
type Outputs = Sequence[ValueType] | None

_MAX_CLOSURE_DEPTH = 3
_ANY_OUTPUT = t.UNKNOWN.as_optional()
_COLON = t.make_string(":")


class ExpressionInference(ForwardPass[ValueType]):
    unassigned = t.NO_VALUE
    join, widen = staticmethod(join), staticmethod(widen)

    def __init__(self, policy: InferencePolicy, invocation: Invocation) -> None:
        super().__init__()
        self.policy = policy
        self.table = TypeTable(invocation)
        self.function = invocation.callee.function
        self._indexed: set[ir.Node] = set()
        self.forwarded_nargout = invocation.nargout

    @abstractmethod
    def infer_statement(self, node: ir.Statement) -> None: ...

    def escape(self, *value_types: ValueType) -> None:
        if self.is_reachable:
            for value_type in value_types:
                self.policy.record_escape(value_type)

    def reload_shared_variables(self) -> None:
        """Other code may have assigned the global and persistent variables."""
        for name in self.function.storage_classes:
            self.define(name, self.policy.get_shared_type(self.function, name))

    def infer(self, node: ir.Expression) -> ValueType:
        """Record and return the type of the first value of `node`."""
        table = self.table
        self.is_reachable = self.is_reachable and not self.policy.assumes_unreached(node)
        if self.is_reachable:
            table.unreachable.discard(node)
        else:
            table.unreachable.add(node)
        if isinstance(node, ir.Call | ir.Index):
            value_type = self._infer_first_output(node)
        else:
            value_type = self._infer_value(node)
        table.values[node] = value_type
        value_type = table.values[node] = self.policy.refine_value(table, node, value_type)
        return value_type.as_defined()

    def infer_all(self, nodes: Sequence[ir.Expression]) -> list[ValueType] | None:
        """None if the number of values is unknown."""
        types = [self.infer(node) for node in nodes]
        return types if self.table.lists.isdisjoint(nodes) else None

    def infer_subscripts(self, node: ir.Index | ir.Content) -> list[ValueType] | None:
        self._indexed.add(node.base)
        types = self.infer_all(node.subscripts)
        self._indexed.discard(node.base)
        return types

    def _infer_value(self, node: ir.Expression) -> ValueType:
        match node:
            case ir.Variable(name):
                value_type = self.environment.get(name, t.NO_VALUE)
                return value_type if value_type.classes else t.UNKNOWN.as_optional()
            case ir.Constant(value):
                return t.COMPLEX_NUMBER if isinstance(value, complex) else t.make_constant(value)
            case ir.String(value):
                return t.make_string(value)
            case ir.Colon():
                return _COLON
            case ir.End(position, count):
                if node.base not in self._indexed:  # a subscript that was moved out of its target
                    self.infer(node.base)
                base = self.table.values[node.base]
                base = base if base.classes else t.UNKNOWN
                return t.make_length(indexing.get_indexed_extent(base, position, count))
            case ir.Content(base):
                cells, types = self.infer(base), self.infer_subscripts(node)
                counts = indexing.count_each_selected(cells, types) if types else [t.ANY_EXTENT]
                self._record_list(node, not all(count.equals(1) for count in counts))
                return indexing.infer_content(cells)
            case ir.Field(base, name):
                struct = self.infer(base)
                text = name if isinstance(name, str) else self.infer(name).text
                self._record_list(node, not (struct.is_scalar or struct.classes == t.OBJECT))
                return indexing.infer_field(struct, text)
            case ir.ShortCircuit():
                return self._infer_short_circuit(node)
            case ir.CellArray(rows):
                return self._infer_cell_array(rows)
            case ir.ConstantMatrix(rows):
                return t.MATRIX.with_shape(t.make_extent(len(rows)), t.make_extent(len(rows[0])))
            case ir.IsDefined(name):
                value_type = self.environment.get(name, t.NO_VALUE)
                return t.BOOLEAN._replace(
                    low=int(not value_type.may_be_undefined), high=min(value_type.classes, 1)
                )
            case ir.NamedHandle(name, function, is_builtin):
                if function:
                    self.policy.record_handle(Callee(function))
                    return t.make_handle(Callee(function))
                return t.make_handle(name) if is_builtin else t.FUNCTION
            case ir.Closure(function, captures):
                callee = Callee(
                    function, tuple((item.name, self._capture(item)) for item in captures)
                )
                self.policy.record_handle(callee)
                return t.make_handle(callee)
            case ir.InlineAssign(assignment, old):
                old_type = old and self.infer(old)
                self.infer_statement(assignment)
                return old_type or self.table[assignment.value]
        return t.UNKNOWN

    def _record_list(self, node: ir.Content | ir.Field, may_be_list: bool) -> None:
        if may_be_list and node.nargout not in (1, ir.FORWARDED):
            self.table.lists.add(node)
        else:
            self.table.lists.discard(node)

    def _capture(self, variable: ir.Variable) -> ValueType:
        self.infer(variable)
        value_type = remove_symbols(self.environment.get(variable.name, t.NO_VALUE))
        if _get_closure_depth(value_type) <= _MAX_CLOSURE_DEPTH:
            return value_type
        self.escape(value_type)  # a loop may be nesting closures without end
        return t.make_elements(value_type.classes, t.COMPLEX).with_shape_of(value_type)

    def _infer_cell_array(self, rows: list[list[ir.Expression]]) -> ValueType:
        lengths = [types and len(types) for types in map(self.infer_all, rows) if types != []]
        content = join_all(remove_symbols(self.table[item]) for row in rows for item in row)
        cells = limit_depth(t.make_cells(content))
        if not all(lengths):
            return cells.as_matrix()
        return cells.with_shape(
            t.make_extent(len(lengths)), t.make_extent(lengths[0] or 0 if lengths else 0)
        )

    def _infer_short_circuit(self, node: ir.ShortCircuit) -> ValueType:
        left = self.infer(node.left)
        may_assign = any(isinstance(inner, ir.InlineAssign) for inner in ir.walk(node.right))
        was_reachable = self.is_reachable
        skipped = self.take_snapshot() if may_assign or self.function.storage_classes else None
        right = self.infer(node.right)
        if skipped is not None:
            self.restore(self.merge(skipped, self.take_snapshot()))
        self.is_reachable = was_reachable
        is_scalar = len(node.operator) == 2 or left.is_scalar
        return (
            t.BOOLEAN
            if is_scalar
            else t.LOGICALS
            if not right.is_2d or not left.is_2d
            else t.LOGICALS.as_matrix()
        )

    def _infer_first_output(self, node: ir.Call | ir.Index) -> ValueType:
        nargout = self.forwarded_nargout if node.nargout == ir.FORWARDED else node.nargout
        outputs = self._infer_outputs(node, nargout)
        if outputs is None:
            self.is_reachable = False
            outputs = [t.UNKNOWN if nargout else t.NO_VALUE]
        padded = [*outputs, *[_ANY_OUTPUT] * (nargout or 1)][: nargout or 1]
        if nargout:  # a missing output raises
            padded = [output.as_defined() if output.classes else t.UNKNOWN for output in padded]
        if nargout != 1:
            self.table.outputs[node] = padded
        return padded[0]

    def _infer_outputs(self, node: ir.Call | ir.Index, nargout: int | None) -> Outputs:
        if isinstance(node, ir.Index):
            return self._infer_index(node, nargout)
        if isinstance(node, ir.DynamicCall):
            return self._infer_dynamic_call(node)
        arguments = self.infer_all(node.arguments)
        if arguments is None and isinstance(node, ir.CallFunction) and self.is_reachable:
            return self._call_with_lists(node, nargout)
        if arguments is None:
            self.escape(*(self.table[argument] for argument in node.arguments))
        if isinstance(node, ir.CallFunction):
            return self._call_function(Callee(node.function), arguments, nargout)
        assert isinstance(node, ir.CallBuiltin)
        if node.name == "full" and node.is_syntax:
            values = arguments[2] if arguments else t.UNKNOWN
            is_double = values.classes == t.DOUBLE
            return [
                (
                    t.make_doubles(complexity=values.complexity) if is_double else t.UNKNOWN
                ).as_matrix()
            ]
        if arguments and (expansion := self.policy.expand_call(node, arguments, self.environment)):
            self.infer(expansion)
            return self.table.outputs.get(expansion) or [self.table.values[expansion]]
        return self._call_builtin(node, node.name, arguments, nargout)

    def _infer_index(self, node: ir.Index, nargout: int | None) -> Outputs:
        base = self.infer(node.base)
        subscripts = self.infer_subscripts(node)
        if base.classes == t.HANDLE:
            return self._call_handle(node, base, subscripts, nargout)
        if base.classes & (t.HANDLE | t.OBJECT):
            called = (
                self._call_handle(node, base, subscripts, nargout)
                if base.classes & t.HANDLE
                else ()
            )
            return [join_all([*(called or ())[:1], base, t.UNKNOWN]).as_array().as_optional()]
        result = indexing.infer_index(base, subscripts)
        if base.storage_origins and not result.is_vector and len(node.subscripts) == 2:
            result = result._replace(storage_origins=base.storage_origins | {node})  # a permutation
        return [result]

    def _infer_dynamic_call(self, node: ir.DynamicCall) -> Outputs:
        table = self.table
        variable = self.environment.get(node.name, t.NO_VALUE)
        table.resolutions.pop(node, None)
        alternative = node.as_function if not variable.classes else None
        is_defined = not variable.may_be_undefined or self.policy.assumes_defined(table, node)
        if variable.classes and is_defined:
            alternative = node.as_variable
        if alternative:
            table.resolutions[node] = alternative
            self.infer(alternative)
            return table.outputs.get(alternative) or [table.values[alternative]]
        if isinstance(node.as_variable, ir.Index):
            self.infer(node.as_variable.base)
        else:
            table.values[node.as_variable] = variable
        self.infer_all(node.arguments)
        self.escape(variable, *(table[argument] for argument in node.arguments))
        if isinstance(node.as_function, ir.CallFunction):
            self.escape(t.make_handle(Callee(node.as_function.function)))
        self.reload_shared_variables()
        return []

    def _call_function(
        self, callee: Callee, arguments: Sequence[ValueType] | None, nargout: int | None
    ) -> Outputs:
        if not self.is_reachable:
            return []
        outputs = self.policy.infer_call(make_invocation(callee, arguments, nargout), nargout)
        self.reload_shared_variables()
        return outputs

    def _call_with_lists(self, node: ir.CallFunction, nargout: int | None) -> Outputs:
        """The arguments before the first list keep their positions."""
        types = [self.table[argument] for argument in node.arguments]
        is_list = [argument in self.table.lists for argument in node.arguments]
        known_count = min(is_list.index(True), len(node.function.parameters))
        self.escape(*types[known_count:])
        invocation = make_invocation(Callee(node.function), None, nargout)
        given = [
            *map(remove_symbols, types[:known_count]),
            *[t.UNKNOWN] * (is_list.count(False) - known_count),
        ]
        given = given[: len(node.function.parameters)]
        parameters = (*given, *invocation.parameters[len(given) :])
        outputs = self.policy.infer_call(invocation._replace(parameters=parameters), nargout)
        self.reload_shared_variables()
        return outputs

    def _call_handle(
        self,
        node: ir.Node,
        handle: ValueType,
        arguments: Sequence[ValueType] | None,
        nargout: int | None,
    ) -> Outputs:
        alternatives = []
        for target in sort_targets(handle.targets):
            if isinstance(target, Callee):
                outputs = self._call_function(target, arguments, nargout)
            elif target == t.UNKNOWN_TARGET:
                self.escape(*arguments or ())
                self.reload_shared_variables()
                outputs = []
            else:
                outputs = self._call_builtin(node, target, arguments, nargout)
            alternatives += [outputs] if outputs is not None else []
        if not alternatives:
            return None
        return list(map(join_all, zip_longest(*alternatives, fillvalue=_ANY_OUTPUT)))

    def _call_builtin(
        self, node: ir.Node, name: str, arguments: Sequence[ValueType] | None, nargout: int | None
    ) -> Outputs:
        builtin = get_builtin(name)
        assert builtin is not None
        rule, effects = builtin.type_rule, builtin.effects
        has_invoked = False

        def invoke(
            handle: ValueType, passed: Sequence[ValueType], count: int
        ) -> Sequence[ValueType]:
            nonlocal has_invoked
            has_invoked = True
            return self._call_handle(node, handle, passed, count) or []

        inferred = None
        is_counted = nargout is not None or builtin.default_nargout is None
        if is_counted and (arguments is not None or rule.ignores_arguments):
            count = 1 if nargout is None else nargout
            inferred = rule.infer(CallSite(name, arguments or (), count, node, invoke))
        outputs = [inferred] if isinstance(inferred, ValueType) else inferred or []
        is_described = len(outputs) >= (nargout or 1) and not any(map(_may_hide_handle, outputs))
        if effects & Effect.DISPLAYS_ARGUMENTS:
            for argument in arguments or ():
                self.policy.record_display(argument)
        if effects & Effect.CALLS_FUNCTION:
            self.escape(*(arguments or ())[has_invoked:])
            self.reload_shared_variables()
        elif not is_described or effects & (Effect.STATE | Effect.GRAPHICS):
            is_kept = effects & Effect.RETAINS_ARGUMENTS or not effects & Effect.ALLOCATES
            self.escape(
                *(
                    argument
                    for argument in arguments or ()
                    if is_kept and argument.classes & t.CONTAINER
                )
            )
        is_saved = effects & (Effect.WRITES_FILES | Effect.CALLS_FUNCTION) == Effect.WRITES_FILES
        if effects & Effect.READS_VARIABLES and (is_saved or effects & Effect.WRITES_VARIABLES):
            self.escape(*self.environment.values())
        return None if outputs and outputs[0] == t.NEVER else outputs


def _may_hide_handle(value_type: ValueType) -> bool:
    """Whether such a value may hold a handle whose targets the type does not list."""
    return any(
        (part.classes & t.HANDLE and t.UNKNOWN_TARGET in part.targets)
        or (part.classes & t.CELL and not part.content)
        or (part.classes & t.STRUCT and part.has_other_fields)
        for part in get_parts(value_type)
    )


def _get_closure_depth(value_type: ValueType) -> int:
    callees = (
        target
        for part in get_parts(value_type)
        for target in part.targets
        if isinstance(target, Callee)
    )
    captured = (inner for callee in callees for _, inner in callee.captured)
    return 1 + max(map(_get_closure_depth, captured), default=0)
