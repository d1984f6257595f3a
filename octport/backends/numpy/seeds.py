"""Type inference for a migrated function, seeded with the shapes that were recorded."""

from collections.abc import Iterable, Sequence

from octport.analysis.inference_policy import InferencePolicy
from octport.analysis.observations import Alternatives, Observations
from octport.analysis.statement_types import infer_function
from octport.analysis.type_table import Callee, Invocation, TypeTable
from octport.backends.numpy import representation as r
from octport.backends.numpy.representation import Kind, Representation, Shape
from octport.ir import nodes as ir
from octport.types import value_type as t
from octport.types.lattice import join_all
from octport.types.value_type import Extent, ValueType

MAX_COUNT = 2.0**31  # of an `int` parameter
_SOME = Extent(1)
_EXTENTS = {
    Shape.EMPTY: (t.ZERO, t.ZERO),
    Shape.SCALAR: (t.ONE, t.ONE),
    Shape.ROW: (t.ONE, _SOME),
    Shape.COLUMN: (_SOME, t.ONE),
}


def get_observed_representation(alternatives: Iterable[ValueType]) -> Representation | None:
    """One that holds all the `alternatives`; None if there is none of them."""
    representations = [r.get_representation(item) for item in alternatives if item.classes]
    return r.join_all(representations) if representations else None


def generalize(observed: ValueType, representation: Representation | None = None) -> ValueType:
    """The type of any value of the class and documented shape of `observed`."""
    representation = representation or r.get_representation(observed)
    if not observed.classes or representation.kind is Kind.MIXED:
        return t.UNKNOWN
    if representation.kind is not Kind.NUMERIC:
        elements = t.make_elements(observed.classes, t.COMPLEX)
        return elements.with_shape_of(t.STRING if representation == r.TEXT else observed)._replace(
            columns=t.ONE if observed.is_scalar else t.ANY_EXTENT,
            rows=observed.rows if observed.rows.high <= 1 else t.ANY_EXTENT,
        )
    classes = observed.classes & t.NUMERIC
    elements = t.make_elements(classes, t.COMPLEX if representation.dtype == "complex" else t.REAL)
    if representation.dtype == "int":
        elements = t.make_integers(
            min(observed.low, 1) if observed.low >= 0 else -MAX_COUNT, MAX_COUNT
        )
    rows, columns = _EXTENTS.get(representation.shape, (_SOME, _SOME))
    result = elements.with_shape(rows, columns, representation.shape is not Shape.ND)
    if observed.rows.low == 0 or observed.columns.low == 0:
        result = result._replace(rows=rows._replace(low=0), columns=columns._replace(low=0))
    return result


def _generalize_all(alternatives: Alternatives) -> ValueType:
    return generalize(join_all(alternatives), get_observed_representation(alternatives))


class _RecordedPolicy(InferencePolicy):
    def __init__(self, observations: Observations) -> None:
        self.observations = observations

    def refine_value(self, table: TypeTable, node: ir.Expression, value: ValueType) -> ValueType:
        alternatives = self.observations.get_alternatives(node)
        is_unknown = value.classes & t.CONTAINER and value.classes & t.NUMERIC
        return _generalize_all(alternatives) if alternatives and is_unknown else value

    def infer_call(self, invocation: Invocation, nargout: int | None) -> Sequence[ValueType]:
        calls = self.observations.calls.get(invocation.callee.function, [])
        outputs = zip(*(call.results for call in calls), strict=False)
        return [_generalize_all(sum(alternatives, ())) for alternatives in outputs]

    def assumes_defined(self, table: TypeTable, call: ir.DynamicCall) -> bool:
        return call.name in table.function.variables

    def assumes_iterations(self, table: TypeTable, loop: ir.For) -> bool:
        return True

    def get_loaded_type(
        self, table: TypeTable, target: ir.Variable, in_file: ValueType
    ) -> ValueType:
        return generalize(in_file)

    def get_invalidated_type(
        self, function: ir.Function, node: ir.Invalidate, name: str, old: ValueType
    ) -> ValueType:
        alternatives = self.observations.defined.get(node, {}).get(name)
        if alternatives:
            return _generalize_all(alternatives)
        return old if node.is_from_file else t.UNKNOWN.as_optional()


def infer_seeded_types(
    observations: Observations, callee: Callee, parameters: Sequence[ValueType]
) -> TypeTable:
    return infer_function(_RecordedPolicy(observations), Invocation(callee, tuple(parameters)))
