"""What a program's own scripts make of its functions, found without running anything.

A profile trusts the data files and the call sites that it sees, so it is evidence and never proof:
a port checks whatever it takes from it. Still, a failed check stops the port. So a function that
may be called in a way that cannot be followed is profiled with unknown arguments.
"""

from collections.abc import Callable, Collection, Sequence
from math import inf

from octport.analysis import parameter_constraints
from octport.analysis.call_graph import CallGraph
from octport.analysis.computed_names import compile_name_pattern
from octport.analysis.type_inference import TypeInference
from octport.analysis.type_table import Callee, Invocation, TypeTable, make_invocation, sort_targets
from octport.builtins.effects import Effect
from octport.builtins.registry import is_builtin
from octport.diagnostics import SourceError
from octport.frontend.program import Program, load_snippet
from octport.ir import nodes as ir
from octport.ir.queries import get_effects, get_index
from octport.syntax import nodes as syntax
from octport.syntax.parser import parse
from octport.types import value_type as t
from octport.types.arithmetic import infer_matrix_product
from octport.types.indexing import is_in_bounds
from octport.types.lattice import get_parts, join, join_all, widen
from octport.types.symbols import is_within, remove_symbols
from octport.types.value_type import Extent, ValueType

# What a data file that is absent is taken to hold.
_ABSENT_MATRIX = t.MATRIX.with_shape(Extent(2), Extent(2))
_ABSENT_COLUMN = t.MATRIX.with_shape(Extent(2), t.ONE)


def discount_rare(value: ValueType) -> ValueType:
    """An array that only a stray factor, such as a step size, could make complex is real."""
    is_stray = value.complexity == t.RARELY_COMPLEX and not value.is_scalar
    return value._replace(complexity=t.REAL) if is_stray else value


class Profile(TypeInference):
    def __init__(self, program: Program, unstable_variables: Collection[object]) -> None:
        super().__init__()
        self.program = program
        self.observed: dict[ir.Function, list[TypeTable]] = {}
        self.parameters: dict[ir.Function, list[ValueType]] = {}
        self.nargouts: dict[ir.Function, set[int | None]] = {}
        # Anonymous functions and storage origins whose values may be displayed.
        self.displayed: set[object] = set()
        self.unstable_variables = set(unstable_variables)
        self._escaped: set[ir.Function] = set()
        self._handles: dict[ir.Function, Callee] = {}
        self._shared_types: dict[object, ValueType] = {}
        self._shared_reads: dict[object, ValueType] = {}
        self._expansions: dict[tuple[ir.Node, str], ir.Expression | None] = {}

    def get_tables(self, function: ir.Function, node: ir.Node) -> list[TypeTable]:
        return [table for table in self.observed.get(function, ()) if table.is_reached(node)]

    def holds(
        self, function: ir.Function, node: ir.Node, predicate: Callable[[TypeTable], bool]
    ) -> bool | None:
        """Whether `predicate` held wherever `node` was reached; None if it never was."""
        tables = self.get_tables(function, node)
        return all(map(predicate, tables)) if tables else None

    def get_value_type(self, function: ir.Function, node: ir.Node) -> ValueType:
        """The join of what `node` gave, or as a target was assigned; NEVER if never reached."""
        types = (
            table.assigned.get(node) or table[node] for table in self.get_tables(function, node)
        )
        return join_all(discount_rare(remove_symbols(value)) for value in types)

    def get_indirect_callees(self, node: ir.Node) -> set[ir.Function]:
        """The functions that an `Index`, or a builtin that takes a function, may call."""
        operands = [node.base] if isinstance(node, ir.Index) else list(ir.children(node))
        values = [
            table.values[operand]
            for tables in self.observed.values()
            for table in tables
            for operand in operands
            if operand in table.values
        ]
        targets = {
            target for value in values if value.classes & t.HANDLE for target in value.targets
        }
        callees = {target.function for target in targets if isinstance(target, Callee)}
        return (
            callees | self._escaped
            if t.UNKNOWN_TARGET in targets or not isinstance(node, ir.Index)
            else callees
        )

    def observe(self, called_from_outside: Collection[str]) -> None:
        program = self.program
        # What may make the profile start again comes first.
        graph, unstable_count = CallGraph(program.functions), len(self.unstable_variables)
        scripts = [function for function in program.functions if function.is_script]
        for script in sorted(scripts, key=lambda script: not graph.reaches_shared_variable(script)):
            self.infer_types(Callee(script), [], 0)
            if len(self.unstable_variables) > unstable_count:
                return
        for function in _find_called_by_name(program, called_from_outside):
            self._call_with_unknown(Callee(function))
        referenced = {name for symbols in program.files.symbols.values() for name in symbols.read}
        for function in sorted(program.functions, key=lambda function: function.name in referenced):
            if not function.is_script and function not in self.parameters:
                arguments = parameter_constraints.guess_arguments(function)
                self.infer_call(make_invocation(Callee(function), arguments, 1), 1)
        while callees := self._find_uncalled_handles()[:1] or self._find_called_by_computed_name():
            for callee in callees:
                self._call_with_unknown(callee)

    def _find_uncalled_handles(self) -> list[Callee]:
        return [
            callee for function, callee in self._handles.items() if function not in self.parameters
        ]

    def _find_called_by_computed_name(self) -> list[Callee]:
        pattern = compile_name_pattern(self.observed)
        return [
            Callee(function)
            for function in self.program.functions
            if pattern.fullmatch(function.name)
            and not (function.is_script or function in self._escaped)
        ]

    def infer_call(self, invocation: Invocation, nargout: int | None) -> Sequence[ValueType] | None:
        function = invocation.callee.function
        parameters = tuple(map(discount_rare, invocation.parameters))
        earlier = self.parameters.get(function, parameters)
        self.parameters[function] = list(map(join, earlier, parameters, strict=True))
        self.nargouts.setdefault(function, set()).add(nargout)
        return super().infer_call(invocation._replace(parameters=parameters), nargout)

    def _call_with_unknown(self, callee: Callee) -> None:
        function = callee.function
        self._escaped.add(function)
        invocation = make_invocation(callee, None, None)
        # Leaving out an argument that the function never asks about is a mistake.
        parameters = (
            *[t.UNKNOWN] * len(function.parameters),
            *invocation.parameters[len(function.parameters) :],
        )
        self.infer_call(invocation._replace(parameters=parameters), None)

    def record_table(self, table: TypeTable) -> None:
        self.observed.setdefault(table.function, []).append(table)

    def record_handle(self, callee: Callee) -> None:
        self._handles[callee.function] = callee

    def record_display(self, value: ValueType) -> None:
        for part in get_parts(value):
            self.displayed |= part.storage_origins
            self.displayed.update(
                target.function for target in part.targets if isinstance(target, Callee)
            )

    def record_escape(self, value: ValueType) -> None:
        self.record_display(value)
        for part in get_parts(value):
            for target in sort_targets(part.targets):
                if isinstance(target, Callee):
                    self._call_with_unknown(target)

    def refine_value(self, table: TypeTable, node: ir.Expression, value: ValueType) -> ValueType:
        match node:
            case ir.CallBuiltin([start, stop], _, "colon") if (
                table[stop].symbol and not value.columns.low
            ):
                # Within `for k = 1:n`, expect `k:n` to have an element.
                is_filled = is_within(table[start], Extent(-inf, inf, table[stop].symbol))
                return value._replace(columns=value.columns._replace(low=int(is_filled)))
            case ir.CallBuiltin([left, right], _, "mtimes") if _is_product(
                table[left], table[right]
            ):
                product = infer_matrix_product(table[left], table[right])
                return product._replace(storage_origins=value.storage_origins)
            case ir.CallBuiltin(_, 1) if get_effects(node) & Effect.READS_FILES:
                return self._describe_file(table, node) or value
        return value

    def assumes_in_bounds(self, table: TypeTable, target: ir.Index, value: ir.Expression) -> bool:
        array, subscripts = table.values[target.base], table.get_types(target.subscripts)
        if not subscripts or array.may_be_undefined or array.rows.high == 0 == array.columns.high:
            return False
        are_numbers = array.is_a(t.NUMERIC) and table[value].is_a(t.NUMERIC)
        may_be_0x0 = array.rows.low == array.columns.low == 0 and any(
            item.is_colon for item in subscripts
        )
        fits = all(is_in_bounds(array, subscripts, position) for position in range(len(subscripts)))
        return are_numbers and fits and not may_be_0x0

    def assumes_iterations(self, table: TypeTable, loop: ir.For) -> bool:
        return table[loop.values].columns.high > 0

    def _describe_file(self, table: TypeTable, node: ir.CallBuiltin) -> ValueType | None:
        texts = [table[argument].text for argument in node.arguments]
        if described := self.program.data_files.describe_result(node.name, texts):
            return described
        name = texts[0] if len(texts) == 1 and node.name in ("load", "csvread") else None
        is_absent_table = (
            name
            and name.lower().endswith((".txt", ".csv", ".dat"))
            and self.program.data_files.is_absent(name)
        )
        return _ABSENT_MATRIX if is_absent_table else None

    def get_loaded_type(
        self, table: TypeTable, target: ir.Variable, in_file: ValueType
    ) -> ValueType:
        return in_file

    def get_invalidated_type(
        self, function: ir.Function, node: ir.Invalidate, name: str, old: ValueType
    ) -> ValueType:
        if not node.is_from_file:
            return super().get_invalidated_type(function, node, name, old)
        if old.classes or is_builtin(name):
            return old
        if parameter_constraints.may_be_non_numeric(function, name):
            return t.UNKNOWN
        if (guessed := parameter_constraints.guess_type(function, name)).is_scalar:
            return guessed
        return (
            _ABSENT_COLUMN
            if parameter_constraints.is_used_as_vector(function, name)
            else _ABSENT_MATRIX
        )

    def get_shared_type(self, function: ir.Function, name: str) -> ValueType:
        key = _get_shared_key(function, name)
        if key in self.unstable_variables or key not in self._shared_types:
            return t.UNKNOWN
        return self._shared_reads.setdefault(key, self._shared_types[key])

    def record_shared_type(self, function: ir.Function, name: str, value: ValueType) -> None:
        key = _get_shared_key(function, name)
        self.record_escape(value)
        self._shared_types[key] = widen(self._shared_types.get(key, t.NEVER), remove_symbols(value))
        if self._shared_reads.get(key, self._shared_types[key]) != self._shared_types[key]:
            self.unstable_variables.add(key)

    def expand_call(
        self,
        call: ir.CallBuiltin,
        arguments: Sequence[ValueType],
        environment: dict[str, ValueType],
    ) -> ir.Expression | None:
        if (
            call.name != "eval"
            or call.nargout < 1
            or len(arguments) != 1
            or (text := arguments[0].text) is None
        ):
            return None
        if (call, text) not in self._expansions:
            self._expansions[call, text] = self._build_expression(text, environment, call.nargout)
        return self._expansions[call, text]

    def _build_expression(
        self, text: str, environment: dict[str, ValueType], nargout: int
    ) -> ir.Expression | None:
        try:
            tree = parse(text, "eval")
        except SourceError:
            return None
        if len(tree.body) != 1 or not isinstance(tree.body[0], syntax.ExprStmt):
            return None
        _, script = load_snippet(text, tree, environment, self.program.files.paths, nargout)
        is_plain = not any(isinstance(node, ir.Closure) for node in get_index(script).nodes)
        return script.body[0].value if is_plain else None  # type: ignore[attr-defined]


def _is_product(left: ValueType, right: ValueType) -> bool:
    """Whether the inner lengths are evidently equal, so that a 1x1 operand changes nothing."""
    are_matrices = all(
        side.is_2d and side.is_a(t.NUMERIC) and not side.is_scalar for side in (left, right)
    )
    return are_matrices and left.columns.matches(right.rows)


def _get_shared_key(function: ir.Function, name: str) -> object:
    return name if function.storage_classes[name] == "global" else (function, name)


def _find_called_by_name(program: Program, from_outside: Collection[str]) -> list[ir.Function]:
    """The functions that a string names, and those that one file's script defines for another."""
    names = set(from_outside)
    for function, symbols in program.files.symbols.items():
        names |= symbols.words
        referenced = (symbols.read | symbols.handles) & program.script_functions
        names.update(
            name
            for name in referenced
            if not program.files.is_local_function(name, function.module)
        )
    return [
        function
        for function in program.functions
        if function.name in names and not function.is_script
    ]


def profile_program(program: Program, called_from_outside: Collection[str] = ()) -> Profile:
    """A global that changed type after it was read makes the profile start again without it."""
    unstable: set[object] = set()
    while True:
        profile = Profile(program, unstable)
        profile.observe(called_from_outside)
        if profile.unstable_variables == unstable:
            return profile
        unstable = profile.unstable_variables
