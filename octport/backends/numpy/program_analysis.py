"""Decisions that hold for a whole program: on containers, and on global variables."""

from collections import defaultdict
from collections.abc import Hashable, Iterator

from octport.analysis.call_graph import CallGraph
from octport.analysis.observations import Observations
from octport.backends.numpy import representation as r
from octport.backends.numpy.interface import ContainerLayout
from octport.backends.numpy.representation import Kind, Representation, Shape
from octport.backends.numpy.seeds import get_observed_representation
from octport.builtins.effects import Effect
from octport.frontend.program import Program
from octport.ir import nodes as ir
from octport.ir.queries import get_effects, get_index, get_root, get_targets, is_builtin_call
from octport.types import value_type as t
from octport.types.lattice import get_parts
from octport.types.value_type import ValueType

# A slot is where a container holds a value: a field's name, or one of these.
CELL_SLOT, ELEMENT_SLOT = "{}", "()"


def get_path(target: ir.Expression) -> list[ir.Index | ir.Content | ir.Field]:
    """The steps from the variable of `target` to `target`."""
    is_step = isinstance(target, ir.Index | ir.Content | ir.Field)
    return [*get_path(target.base), target] if is_step else []  # type: ignore[attr-defined, list-item]


def get_slot(step: ir.Expression) -> str | None:
    """None for a computed field."""
    if isinstance(step, ir.Field):
        return step.name if isinstance(step.name, str) else None
    return CELL_SLOT if isinstance(step, ir.Content) else ELEMENT_SLOT


def get_shared_key(function: ir.Function, name: str) -> Hashable:
    return name if function.storage_classes[name] == "global" else (function, name)


class ProgramAnalysis:
    def __init__(self, program: Program, observations: Observations) -> None:
        self.observations = observations
        self.call_graph = CallGraph(program.functions)
        self.written_slots: set[str | None] = set()  # whose values are written to in place
        self.slot_types: dict[Hashable, set[ValueType]] = defaultdict(set)
        self.written_shared: set[Hashable] = set()
        self.global_modules: dict[str, set[ir.Module]] = defaultdict(set)
        self._shared_types: dict[Hashable, set[ValueType]] = defaultdict(set)
        self._shared_subscripts: set[Hashable] = set()
        self.call_sites: dict[ir.Function, list[ir.CallFunction]] = defaultdict(list)
        self._has_fixed_data: dict[ir.Function, bool] = {}
        self.handle_targets = set(observations.callbacks)
        for function in self.call_graph.functions:
            self._visit_function(function)
        self.containers = self._choose_container_layout()

    def _visit_function(self, function: ir.Function) -> None:
        index, get_alternatives = get_index(function), self.observations.get_alternatives
        for name, storage_class in function.storage_classes.items():
            if storage_class == "global":
                self.global_modules[name].add(function.module)
            key = get_shared_key(function, name)
            for variable in index.references.get(name, ()):
                self._shared_types[key].update(get_alternatives(variable))
                if any(map(_takes_integers, index.get_ancestors(variable))):
                    self._shared_subscripts.add(key)
        targets = {target for node in index.nodes for target in get_targets(node)}
        for target in targets:
            path, root = get_path(target), get_root(target)
            self.written_slots.update(map(get_slot, path[:-1]))
            if path and isinstance(root, ir.Variable) and root.name in function.storage_classes:
                self.written_shared.add(get_shared_key(function, root.name))
                self._shared_types[get_shared_key(function, root.name)].update(
                    get_alternatives(target)
                )
        for node in index.nodes:
            if isinstance(node, ir.CallFunction):
                self.call_sites[node.function].append(node)
            if isinstance(node, ir.NamedHandle) and node.function:
                self.handle_targets.add(node.function)
            if isinstance(node, ir.Field | ir.Content) and node not in targets:
                for key in list_evidence_keys(function, node):
                    self.slot_types[key].update(get_alternatives(node))

    def _list_held_types(self) -> Iterator[tuple[str, ValueType]]:
        containers = {
            alternative
            for outputs in self.observations.values.values()
            for alternatives in outputs
            for alternative in alternatives
            if alternative.classes & (t.CELL | t.STRUCT)
        }
        for part in {part for container in containers for part in get_parts(container)}:
            yield from part.fields
            yield from [(CELL_SLOT, part.content)] if part.content else []

    def _choose_container_layout(self) -> ContainerLayout:
        """A slot that is read as a matrix or as a vector must hold one on every path."""
        shapes: dict[str, set[Shape]] = defaultdict(set)
        for slot, held in self._list_held_types():
            is_array = held.classes and held.is_a(t.NUMERIC & ~t.CHAR) and held.numel.high > 1
            if slot != CELL_SLOT and is_array:
                shapes[slot].add(r.get_shape(held))
        matrix_slots = {slot for slot, seen in shapes.items() if Shape.MATRIX in seen}
        vector_slots = {slot for slot, seen in shapes.items() if seen & {Shape.ROW, Shape.COLUMN}}
        for function in self.call_graph.functions:
            for node in get_index(function).nodes:
                if isinstance(node, ir.Field | ir.Content) and self._mixes_ranks(node):
                    matrix_slots.add(get_slot(node) or CELL_SLOT)
        return ContainerLayout(
            frozenset(matrix_slots - {CELL_SLOT}),
            frozenset(vector_slots - matrix_slots),
            CELL_SLOT in matrix_slots,
        )

    def _mixes_ranks(self, read: ir.Node) -> bool:
        alternatives = self.observations.get_alternatives(read)
        joined = get_observed_representation(alternatives)
        if not joined or joined[:2] != (Kind.NUMERIC, Shape.MATRIX):
            return False
        return any(r.get_representation(item).is_vector for item in alternatives)

    def get_slot_representation(self, slot: str | None, own: Representation) -> Representation:
        """How `slot` holds a value whose own representation is `own`."""
        layout = self.containers
        if own.kind is not Kind.NUMERIC or own.shape in (Shape.EMPTY, Shape.ND):
            return own
        if own.dtype == "int" and own.shape is not Shape.SCALAR:
            own = own.with_dtype("float")
        is_matrix_cell = slot == CELL_SLOT and layout.cells_hold_matrices and own.is_vector
        if slot in layout.matrix_fields or is_matrix_cell:
            return own.with_shape(Shape.MATRIX)
        if slot in layout.vector_fields and own.shape is Shape.SCALAR:
            return own.with_shape(Shape.ROW)
        return own

    def get_shared_representation(self, key: Hashable) -> Representation:
        types = self._shared_types[key]
        representation = get_observed_representation(types) or r.MIXED
        is_count = all(item.is_integer_valued and not item.may_be_nan for item in types)
        is_int = representation == r.FLOAT and is_count and key in self._shared_subscripts
        return r.INT if is_int else representation

    def has_fixed_data(self, function: ir.Function) -> bool:
        """Whether every run computes what was recorded: no argument, input or random number."""
        if function not in self._has_fixed_data:
            reached = {function} | self.call_graph.find_reachable(get_index(function).nodes)
            nodes = (node for item in reached for node in get_index(item).nodes)
            is_program = function.is_script or not (
                function.kind == "anonymous"
                or function.parameters
                or function.is_variadic
                or self.call_graph.reaches_shared_variable(function)
            )
            self._has_fixed_data[function] = is_program and not any(map(_varies_by_run, nodes))
        return self._has_fixed_data[function]

    def is_recursive(self, function: ir.Function) -> bool:
        return function in self.call_graph.find_reachable(get_index(function).nodes)


def _varies_by_run(node: ir.Node) -> bool:
    if not isinstance(node, ir.CallBuiltin):
        return False
    is_random = get_effects(node) & (Effect.RANDOM | Effect.CALLS_FUNCTION) == Effect.RANDOM
    return is_random or node.name in ("input", "menu", "yes_or_no", "kbhit", "scanf")


def _takes_integers(node: ir.Node) -> bool:
    return isinstance(node, ir.Index | ir.Content) or is_builtin_call(
        node, "colon", "zeros", "ones"
    )


def list_evidence_keys(function: ir.Function, read: ir.Field | ir.Content) -> list[Hashable]:
    """Reads that have a key in common probably give the same type; the best key comes first."""
    if isinstance(read, ir.Field):
        return [get_slot(read)]
    position = [item.value for item in read.subscripts if isinstance(item, ir.Constant)]
    name = getattr(read.base, "name", None)
    return [(function, name, *position), *([(function.module, *position)] if position else [])]
