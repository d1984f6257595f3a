"""The policy of a port: code that gives Octave's result or raises, chosen by the profile.

[J, grad] = f(x);      J, grad = oc.expect(oc.feval(f, x, nargout=2), float, oc.Column)

Each function is inferred once, from its signature. Where that proves too little and the profile
knows more, a guard or a native form that raises makes it a fact.
"""

from collections.abc import Sequence
from enum import Enum, auto
from functools import cached_property
from itertools import zip_longest

from octport.analysis import parameter_constraints as constraints
from octport.analysis.inference_policy import InferencePolicy
from octport.analysis.profile import Profile
from octport.analysis.statement_types import infer_function
from octport.analysis.type_inference import TypeInference
from octport.analysis.type_table import Callee, Invocation, TypeTable, make_invocation
from octport.backends.common import code as py
from octport.backends.python import signatures, subscript_plans
from octport.backends.python.builtin_forms import is_native_extreme
from octport.backends.python.emitter import Emitter, FunctionCode
from octport.backends.python.kinds import KINDS, choose_kind, narrow_to_kind
from octport.backends.python.operators import is_arithmetic
from octport.backends.python.policy import EmissionPolicy, Predicate, Signature
from octport.backends.python.representation import Representation
from octport.builtins.effects import Effect
from octport.ir import nodes as ir
from octport.ir.queries import evaluates_code, get_effects, get_index
from octport.types import arithmetic
from octport.types import value_type as t
from octport.types.lattice import meet
from octport.types.value_type import ValueType


class Assumption(Enum):
    """A guard other than a kind."""

    LOOP_RUNS = auto()


class PortPolicy(EmissionPolicy, InferencePolicy):
    def __init__(self, profile: Profile) -> None:
        super().__init__(profile.program)
        self.profile = profile
        self._exact = TypeInference()
        self._compiled: dict[Callee, FunctionCode | None] = {}
        self._kinds: dict[ir.Function, list[str | None]] = {}
        self._caught = self._find_protected(is_inspected=False)
        self._inspected = self._find_protected(is_inspected=True)

    # Compiling each function once.

    def compile_function(self, function: ir.Function) -> FunctionCode:
        code = self._compile(Callee(function))
        assert code is not None
        return code

    def _compile(self, callee: Callee) -> FunctionCode | None:
        """None while `callee` is being compiled, for a recursive call."""
        if callee not in self._compiled:
            self._compiled[callee] = None
            self._compiled[callee] = self._compile_loosest(callee)
        return self._compiled[callee]

    def _compile_loosest(self, callee: Callee) -> FunctionCode:
        """Assume a vector only where that helps, so that `sigmoid` takes any matrix."""
        function = callee.function
        kinds: list[str | None] = [None] * len(function.parameters)
        if function.kind != "anonymous" or function in self._annotated_closures:
            kinds = signatures.choose_parameter_kinds(self.profile, function)
        best = self._compile_with(callee, kinds)
        for index, kind in enumerate(kinds if not get_index(function).has_loops else ()):
            if kind in ("oc.Column", "oc.Row"):
                looser = [*kinds[:index], "oc.Matrix", *kinds[index + 1 :]]
                code = self._compile_with(callee, looser)
                if _count_awkward_forms(code) <= _count_awkward_forms(best):
                    kinds, best = looser, code
        self._kinds[function] = kinds
        return best

    def _compile_with(self, callee: Callee, kinds: list[str | None]) -> FunctionCode:
        function = callee.function
        self._kinds[function] = kinds
        signature = signatures.make_signature(self.profile, function, kinds)
        invocation = make_invocation(callee, None, None if self.forwards_nargout(function) else 1)
        parameters = list(invocation.parameters)
        for index, kind in enumerate(kinds):
            declared = KINDS[kind].type if kind else t.UNKNOWN
            parameters[index] = (
                declared if index < signature.required_count else declared.as_optional()
            )
        table = infer_function(self, invocation._replace(parameters=tuple(parameters)))
        return Emitter(self, table, signature).emit_function()

    @cached_property
    def _annotated_closures(self) -> set[ir.Function]:
        """Those that are assigned to a name and compute with a parameter, and so become a `def`."""
        return {
            node.value.function
            for function in self.program.functions
            for node in get_index(function).nodes
            if isinstance(node, ir.Assign)
            and isinstance(node.value, ir.Closure)
            and isinstance(node.target, ir.Variable)
            and not isinstance(get_index(function).parents.get(node), ir.InlineAssign)
            and node.target.name not in function.storage_classes
            and not node.value.function.is_variadic
            and any(
                constraints.is_computed_with(node.value.function, name)
                for name in node.value.function.parameters
            )
        }

    def _find_protected(self, is_inspected: bool) -> set[ir.Node | ir.Function]:
        """The code whose errors may be caught; with `is_inspected`, by code that looks at them."""
        functions = self.call_graph.functions
        reads_last_error = any(
            get_index(function).builtin_effects & Effect.READS_LAST_ERROR for function in functions
        )
        nodes: list[ir.Node] = []
        for index in map(get_index, functions):
            for node in index.nodes:
                if isinstance(node, ir.Try):
                    is_read = reads_last_error or (
                        node.target and node.target.name in index.read_names
                    )
                    nodes += ir.walk(*node.body) if is_read or not is_inspected else ()
                elif isinstance(node, ir.CallBuiltin) and _catches_errors(node):
                    nodes.append(node)
        return {*nodes, *self.call_graph.find_reachable(nodes, self.profile.get_indirect_callees)}

    # What the emitter asks.

    def get_typed_function(self, callee: Callee) -> tuple[TypeTable, Signature]:
        code = self._compile(callee)
        return (code.table, code.signature) if code else super().get_typed_function(callee)

    def get_result_representations(self, function: ir.Function) -> Sequence[Representation]:
        code = self._compile(Callee(function))
        return code.results if code else ()

    def get_result_types(self, function: ir.Function) -> Sequence[ValueType]:
        if code := self._compile(Callee(function)):
            return code.table.results or ()
        arguments = [KINDS[kind].type if kind else t.UNKNOWN for kind in self._kinds[function]]
        return self._exact.infer_types(Callee(function), arguments, None).results or ()

    def speculates(
        self, table: TypeTable, node: ir.Node, predicate: Predicate | None = None
    ) -> bool:
        """A `catch` must run only where Octave's would, and must see Octave's message."""
        protected = self._inspected if predicate is None else self._caught
        if node in protected or table.function in protected:
            return False
        return predicate is None or self.expects(table, node, predicate)

    def expects(self, table: TypeTable, node: ir.Node, predicate: Predicate) -> bool:
        observed = self.profile.holds(table.function, node, predicate)
        return predicate(table) if observed is None else observed

    def shows_storage(self, node: ir.Node, result: ValueType) -> bool:
        return node in self.profile.displayed

    def shows_text(self, closure: ir.Function) -> bool:
        return closure in self.profile.displayed

    def forwards_nargout(self, closure: ir.Function) -> bool:
        return closure.kind != "anonymous" or self.profile.nargouts.get(closure) != {1}

    def prefers_array(self, table: TypeTable, target: ir.Variable) -> bool:
        """The runtime gives a scalar for a 1x1 result, which NumPy could not index or multiply."""
        function, name = table.function, target.name
        observed = self.profile.get_value_type(function, target)
        if observed.is_scalar or observed.storage_origins & self.profile.displayed:
            return False
        is_multiplied = not observed.may_be_scalar and constraints.is_multiplied(function, name)
        return is_multiplied or constraints.is_indexed(function, name)

    def get_load_annotation(
        self, table: TypeTable, target: ir.Variable
    ) -> tuple[str | None, Representation]:
        load = get_index(table.function).parents[target]
        assert isinstance(load, ir.Load)
        kind = choose_kind(load.types[load.targets.index(target)], table.function, target.name)
        return kind, KINDS[kind].representation if kind else Representation()

    # What inference asks.

    def infer_call(self, invocation: Invocation, nargout: int | None) -> Sequence[ValueType] | None:
        """What the callee's port guarantees, narrowed by what Octave makes of these arguments."""
        function = invocation.callee.function
        code = self._compile(invocation.callee)
        general = code.table.results if code else []
        if general is None or (general and all(result.is_real_scalar for result in general)):
            return general
        pairs = zip_longest(self._kinds[function], invocation.parameters)
        narrowed = tuple(narrow_to_kind(kind, value) for kind, value in pairs)
        exact = self._exact.infer_call(invocation._replace(parameters=narrowed), nargout)
        if exact is None or not general:
            return general if exact is None else exact
        return [
            meet(first, second) if second else first
            for first, second in zip_longest(general, exact[: len(general)])
        ]

    def get_loaded_type(
        self, table: TypeTable, target: ir.Variable, in_file: ValueType
    ) -> ValueType:
        kind, _ = self.get_load_annotation(table, target)
        return KINDS[kind].type if kind else t.UNKNOWN

    def refine_value(self, table: TypeTable, node: ir.Expression, value: ValueType) -> ValueType:
        table.guards.pop(node, None)
        if isinstance(node, ir.CallBuiltin):
            if table.get_types(node.arguments) is None:
                return value
            if (
                node.name == "mtimes"
                and len(node.arguments) == 2
                and subscript_plans.is_native_product(self, table, node)
            ):
                product = arithmetic.infer_matrix_product(
                    *(table[operand] for operand in node.arguments)
                )
                return product._replace(storage_origins=value.storage_origins)
            if (
                node.name in ("max", "min")
                and node.arguments
                and is_native_extreme(self, table, node)
            ):
                return value.as_scalar()
        elif (
            isinstance(node, ir.Index)
            and node.nargout <= 1
            and (kinds := subscript_plans.plan_read(self, table, node))
        ):
            return subscript_plans.infer_native_read(table, node, kinds)
        if (
            isinstance(node, ir.Index | ir.Content | ir.Field)
            and _is_vague(value)
            and self._is_operand(table, node)
        ):
            observed = self.profile.get_value_type(table.function, node)
            if observed.classes == t.DOUBLE:
                return self._add_guard(
                    table, node, choose_kind(observed, table.function, ""), value
                )
        return value

    def _is_operand(self, table: TypeTable, node: ir.Index | ir.Content | ir.Field) -> bool:
        """Whether `node` goes into arithmetic, or into an array."""
        parent = get_index(table.function).parents.get(node)
        is_stored = (
            isinstance(parent, ir.Assign)
            and parent.value is node
            and isinstance(parent.target, ir.Index)
        )
        return node.nargout == 1 and (is_stored or (parent is not None and is_arithmetic(parent)))

    def refine_assigned(self, table: TypeTable, target: ir.Variable, value: ValueType) -> ValueType:
        function, name = table.function, target.name
        table.guards.pop(target, None)
        if (
            value.is_real_scalar
            or name in function.storage_classes
            or value.classes & t.CONTAINER
            and not _is_vague(value)
        ):
            return value
        observed = self.profile.get_value_type(function, target)
        if not observed.classes or not constraints.is_computed_with(function, name):
            return value
        is_positions = observed.classes == t.DOUBLE and not observed.is_scalar
        if (
            value.classes & t.LOGICAL
            and is_positions
            and signatures.is_subscript(self.profile, function, name)
        ):
            return value  # the check would turn a mask into indices
        is_real = self.expects(
            table, target, lambda types: types.assigned.get(target, value).complexity == t.REAL
        )
        hides_real = is_real and value.complexity != t.REAL and not value.is_scalar
        hides_shape = (observed.is_scalar and not value.is_scalar) or (
            observed.is_2d and not value.is_2d
        )
        is_wider = value.is_a(t.DOUBLE_OR_LOGICAL) and (hides_real or hides_shape)
        kind = choose_kind(observed, function, name) if is_wider or _is_vague(value) else None
        return self._add_guard(table, target, kind, value)

    def _add_guard(
        self, table: TypeTable, node: ir.Node, kind: str | None, value: ValueType
    ) -> ValueType:
        if kind is None or not self.speculates(table, node):
            return value
        table.guards[node] = kind
        return narrow_to_kind(kind, value.as_defined())

    def assumes_in_bounds(self, table: TypeTable, target: ir.Index, value: ir.Expression) -> bool:
        return subscript_plans.plan_store(self, table, target, value) is not None

    def assumes_iterations(self, table: TypeTable, loop: ir.For) -> bool:
        def has_iterations(types: TypeTable) -> bool:
            return not types[loop.values].may_be_empty

        # Code that reads variables by name would not notice that this one is missing.
        is_read_by_name = (
            get_index(table.function).builtin_effects & Effect.READS_VARIABLES
            or table.function.exports_variables
        )
        table.guards.pop(loop, None)
        if not is_read_by_name and self.speculates(table, loop.values, has_iterations):
            table.guards[loop] = Assumption.LOOP_RUNS
        return loop in table.guards


def _is_vague(value: ValueType) -> bool:
    return not value.is_a(t.DOUBLE_OR_LOGICAL) and value.classes.bit_count() > 1


def _catches_errors(call: ir.CallBuiltin) -> bool:
    has_handler = any(
        isinstance(argument, ir.String) and argument.value.lower() == "errorhandler"
        for argument in call.arguments
    )
    has_fallback = evaluates_code(call) and len(call.arguments) > 1
    return bool(get_effects(call) & Effect.CALLS_FUNCTION) and (has_handler or has_fallback)


def _count_awkward_forms(code: FunctionCode) -> int:
    """How often a function needs the runtime or column order, or leaves that to its callers."""
    parts = (
        part for line in py.flatten_lines(code.lines) if line.code for part in py.walk(line.code)
    )
    count = sum(part.text.startswith("oc.") or part.text in ("flat", "reshape") for part in parts)
    return count + sum(not result.is_scalar for result in code.table.results or ())
