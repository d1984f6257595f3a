"""The types of the nodes that have no probe, inferred from those that have one.

Tier 0 computes no value for a literal, a loop's range, a row in brackets or a slice's bounds.
"""

from collections.abc import Collection, Iterator
from itertools import product
from math import inf

from octport.analysis.inference_policy import InferencePolicy
from octport.analysis.observations import Alternatives, Observations
from octport.analysis.statement_types import infer_function
from octport.analysis.type_table import Callee, TypeTable, make_invocation
from octport.ir import nodes as ir
from octport.ir.queries import get_appended, get_index, get_root, get_targets
from octport.migration.recording.value_probes import merge_alternatives
from octport.types import value_type as t
from octport.types.lattice import join_all
from octport.types.symbols import remove_symbols
from octport.types.value_type import Extent, ValueType


class _ObservedPolicy(InferencePolicy):
    def __init__(self, observations: Observations) -> None:
        self._observations = observations

    def refine_value(self, table: TypeTable, node: ir.Expression, value: ValueType) -> ValueType:
        observed = join_all(self._observations.get_alternatives(node))
        return observed if observed.classes else value

    def refine_assigned(self, table: TypeTable, target: ir.Variable, value: ValueType) -> ValueType:
        return self.refine_value(table, target, value)


def derive_types(
    function: ir.Function,
    observations: Observations,
    probed: Collection[ir.Node],
    reached: Collection[ir.Statement],
) -> None:
    """Add to `observations` each expression of `function` that was reached and is not `probed`."""
    index, values = get_index(function), observations.values
    policy = _ObservedPolicy(observations)
    table = infer_function(policy, make_invocation(Callee(function), None, None))
    targets = {target for node in index.nodes for target in get_targets(node)}

    def is_reached(node: ir.Node) -> bool:
        """By its first operand that has a probe, or else by what encloses it."""
        if first := next((inner for inner in ir.walk(node) if inner in probed), None):
            return first in values
        for outer in index.get_ancestors(node):
            if outer in probed or isinstance(outer, ir.Statement):
                parts = get_targets(outer) if isinstance(outer, ir.Assign | ir.MultiAssign) else []
                return outer in reached or any(part in values for part in [outer, *parts])
        return False

    for node in index.nodes:
        if node in probed or node not in table.values:
            continue
        parent = index.parents[node]
        if node in targets:  # of an assignment within an expression
            if index.parents.get(parent) in values:
                values[node] = (_split_by_category(table.assigned[node]),)
        elif get_appended(parent) and parent.target in values:  # type: ignore[attr-defined]
            values[node] = values[parent.target]  # type: ignore[attr-defined]
        elif is_reached(node):
            values[node] = (_split_by_category(table[node]),)
    for node in index.nodes:
        if isinstance(node, ir.Assign) and isinstance(node.target, ir.Index):
            _include_stored_elements(node, observations)


def _include_stored_elements(store: ir.Assign, observations: Observations) -> None:
    """An array that a hot loop fills is only sampled, but every stored scalar is seen."""
    stored = join_all(observations.get_alternatives(store.value))
    arrays = observations.get_alternatives(store.target)
    is_direct = store.target.base is get_root(store.target)  # type: ignore[attr-defined]
    if not (is_direct and arrays and stored.is_real_scalar):
        return
    widened = (
        array._replace(
            low=min(array.low, stored.low),
            high=max(array.high, stored.high),
            is_integer_valued=array.is_integer_valued and stored.is_integer_valued,
            may_be_nan=array.may_be_nan or stored.may_be_nan,
        )
        if array.classes == t.DOUBLE
        else array
        for array in arrays
    )
    observations.values[store.target] = (tuple(widened),)


def _split_extent(extent: Extent) -> Iterator[Extent]:
    for low, high in ((0, 0), (1, 1), (2, inf)):
        if max(low, extent.low) <= min(high, extent.high):
            yield Extent(max(low, extent.low), min(high, extent.high))


def _split_by_category(value_type: ValueType) -> Alternatives:
    value_type = remove_symbols(value_type)
    if not value_type.is_2d:
        return (value_type,)
    shapes = product(_split_extent(value_type.rows), _split_extent(value_type.columns))
    return merge_alternatives(
        value_type._replace(rows=rows, columns=columns) for rows, columns in shapes
    )
