"""Whether NumPy can do a subscript, a store or a product, decided from types alone.

Inference for a port asks too, since it may rely on what the native form enforces by raising.
"""

from collections.abc import Iterator
from enum import Enum, auto
from functools import partial
from math import inf
from typing import NamedTuple

from octport.analysis.type_table import TypeTable
from octport.backends.python.consumers import ignores_orientation
from octport.backends.python.policy import EmissionPolicy
from octport.builtins.effects import SIDE_EFFECTS
from octport.ir import nodes as ir
from octport.ir.printer import Printer
from octport.ir.queries import find_assigned, find_read, get_effects, get_index, is_builtin_call
from octport.types import indexing
from octport.types import value_type as t
from octport.types.value_type import ValueType

_MAX_STATEMENT_DISTANCE = 3


class Kind(Enum):
    COLON = auto()
    ELEMENT = auto()
    POSITIONS = auto()
    MASK = auto()


class StorePlan(NamedTuple):
    kinds: list[Kind]
    is_scalar: bool  # the value is, or is expected to be


def _is_in_bounds(table: TypeTable, node: ir.Index | ir.Content, position: int) -> bool:
    subscripts = table.get_types(node.subscripts)
    return subscripts is not None and indexing.is_in_bounds(table[node.base], subscripts, position)


def classify_subscripts(
    policy: EmissionPolicy, table: TypeTable, node: ir.Index | ir.Content
) -> list[Kind] | None:
    """None unless NumPy can take every subscript."""
    types = table.get_types(node.subscripts)
    if not types or len(types) > 2 or not table[node.base].is_2d:
        return None
    kinds = []
    for position, (subscript, value) in enumerate(zip(node.subscripts, types, strict=True)):
        if isinstance(subscript, ir.Colon):
            kinds.append(Kind.COLON)
        elif value.classes == t.LOGICAL and value.is_2d and not value.is_scalar:
            # NumPy raises for a mask of another shape.
            if not policy.speculates(
                table, node, partial(_is_in_bounds, node=node, position=position)
            ):
                return None
            kinds.append(Kind.MASK)
        elif value.classes != t.DOUBLE:
            return None
        elif value.is_real_scalar or (
            value.is_real
            and not is_builtin_call(subscript, "colon")
            and _expects_scalar(policy, table, subscript)
        ):
            kinds.append(Kind.ELEMENT)
        else:
            kinds.append(Kind.POSITIONS)
    if len(kinds) == 2 and not {Kind.COLON, Kind.ELEMENT} & set(kinds):
        # When one side is empty, NumPy does not check the other.
        are_filled = all(
            count.low for count in indexing.count_each_selected(table[node.base], types)
        )
        is_expected = policy.expects(
            table,
            node,
            lambda types: all(_is_in_bounds(types, node, position) for position in (0, 1)),
        )
        return kinds if are_filled or is_expected else None
    return kinds


def _expects_scalar(policy: EmissionPolicy, table: TypeTable, node: ir.Expression) -> bool:
    def is_scalar(types: TypeTable) -> bool:
        return types[node].is_scalar

    is_expected = table[node].may_be_scalar and policy.expects(table, node, is_scalar)
    return is_expected and policy.speculates(table, node, is_scalar)


def plan_read(policy: EmissionPolicy, table: TypeTable, node: ir.Index) -> list[Kind] | None:
    array = table[node.base]
    if (
        not array.is_a(t.DOUBLE_OR_LOGICAL)
        or (kinds := classify_subscripts(policy, table, node)) is None
    ):
        return None
    if (
        array.is_scalar
        or policy.shows_storage(node, table[node])
        or not policy.speculates(table, node)
    ):
        return None
    if len(kinds) == 2 or kinds[0] in (Kind.COLON, Kind.ELEMENT):
        return kinds
    index = table[node.subscripts[0]]
    if not (array.is_vector and (index.is_vector or kinds[0] == Kind.MASK)):
        return None
    # A 1x1 array takes the shape of its subscript, which shows when that is empty or repeats.
    is_parallel = (array.is_row and index.is_row) or (array.is_column and index.is_column)
    if not array.may_be_scalar or (is_parallel and kinds[0] != Kind.MASK):
        return kinds
    is_expected = policy.expects(table, node, lambda types: not types[node.base].may_be_scalar)
    return kinds if is_expected and ignores_orientation(table, node) else None


def infer_native_read(table: TypeTable, node: ir.Index, kinds: list[Kind]) -> ValueType:
    """The type of what the native form gives."""
    array = table[node.base]
    subscripts = [
        table[subscript].as_scalar()
        if kind == Kind.ELEMENT and not table[subscript].is_scalar
        else table[subscript]
        for subscript, kind in zip(node.subscripts, kinds, strict=True)
    ]
    if len(kinds) == 2 or kinds[0] in (Kind.COLON, Kind.ELEMENT):
        return indexing.infer_index(array, subscripts)._replace(
            storage_origins=table[node].storage_origins
        )
    (count,) = indexing.count_each_selected(array, subscripts)
    return array.with_shape(*((count, t.ONE) if array.is_column else (t.ONE, count)))


def plan_store(
    policy: EmissionPolicy, table: TypeTable, target: ir.Index, value: ir.Expression
) -> StorePlan | None:
    """A native store neither enlarges the array nor changes its class."""
    variable, array, new = target.base, table[target.base], table[value]
    if not isinstance(variable, ir.Variable) or variable.name in table.function.storage_classes:
        return None
    keeps_class = (
        new.is_real
        and not array.is_scalar
        and (array.classes == t.DOUBLE or array.classes == new.classes == t.LOGICAL)
    )
    if not keeps_class or (kinds := classify_subscripts(policy, table, target)) is None:
        return None
    # Octave evaluates the subscripts first and Python the value, which shows in random draws.
    are_impure = all(
        any(get_effects(node) & SIDE_EFFECTS for node in ir.walk(side)) for side in (target, value)
    )
    if are_impure or (not array.is_vector and policy.shows_storage(target, array)):
        return None
    is_read = _was_just_read(table.function, target)
    if not policy.speculates(table, target, lambda types: _keeps_size(types, target, is_read)):
        return None
    if len(kinds) == 1 and kinds[0] in (Kind.COLON, Kind.POSITIONS) and not array.is_vector:
        return None
    if len(kinds) == 2 and Kind.COLON in kinds and array.rows.low == array.columns.low == 0:
        # A colon makes a 0x0 matrix grow, where NumPy would store nothing.
        is_checked = Kind.ELEMENT in kinds or policy.expects(
            table, target, lambda types: not types[variable].may_be_empty
        )
        if not is_checked:
            return None
    if new.is_scalar or _expects_scalar(policy, table, value):
        return StorePlan(kinds, True)
    return (
        StorePlan(kinds, False) if _can_store_array(policy, table, target, value, kinds) else None
    )


def _keeps_size(table: TypeTable, target: ir.Index, is_read: bool) -> bool:
    array = table.values[target.base]
    may_be_0x0 = array.rows.low == array.columns.low == 0 and len(target.subscripts) == 2
    if array.may_be_undefined or (
        may_be_0x0 and not is_read and any(isinstance(node, ir.Colon) for node in target.subscripts)
    ):
        return False
    return is_read or all(
        _is_in_bounds(table, target, position) for position in range(len(target.subscripts))
    )


def get_stored_part(table: TypeTable, target: ir.Index, kinds: list[Kind]) -> ValueType:
    array = table[target.base]
    if len(kinds) == 1 and array.is_row and not array.is_column:
        return array.with_shape(
            t.ONE, indexing.count_selected(table[target.subscripts[0]], array.numel)
        )
    return infer_native_read(table, target, kinds)


def _can_store_array(
    policy: EmissionPolicy,
    table: TypeTable,
    target: ir.Index,
    value: ir.Expression,
    kinds: list[Kind],
) -> bool:
    """Only into a row or column, where NumPy's broadcasting accepts no more than Octave does."""
    if Kind.MASK in kinds or set(kinds) == {Kind.ELEMENT} or not table[value].is_2d:
        return False
    if not get_stored_part(table, target, kinds).is_vector or not table[target.subscripts[0]].is_2d:
        return False

    def fits(types: TypeTable) -> bool:
        part, new = get_stored_part(types, target, kinds), types[value]
        return new.is_scalar or (new.rows.matches(part.rows) and new.columns.matches(part.columns))

    return table[value].is_vector or policy.speculates(table, target, fits)


def _was_just_read(function: ir.Function, target: ir.Index) -> bool:
    """Whether each subscript has just been read at, as in `A(i, k) = A(i, k) - x` or a row swap."""
    index = get_index(function)
    statement, name = index.parents.get(target), target.base.name  # type: ignore[attr-defined]
    if not isinstance(statement, ir.Assign) or not (unread := _describe_subscripts(target)):
        return False
    dependencies = find_read(list(ir.walk(*target.subscripts)))
    earlier: ir.Node | None = statement
    for _ in range(_MAX_STATEMENT_DISTANCE + 1):
        if not isinstance(earlier, ir.Assign):
            break
        assigned = find_assigned(ir.walk(earlier.value if earlier is statement else earlier))
        if assigned & dependencies or (
            name in assigned and not isinstance(earlier.target, ir.Index)
        ):
            break
        for read in _find_evaluated(earlier.value):
            if (
                isinstance(read, ir.Index)
                and isinstance(read.base, ir.Variable)
                and read.base.name == name
            ):
                unread -= _describe_subscripts(read)
        earlier = index.predecessors.get(earlier)
    return not unread


def _describe_subscripts(node: ir.Index) -> set[tuple[int, int, str]]:
    return {
        (position, len(node.subscripts), Printer().format_expression(subscript))
        for position, subscript in enumerate(node.subscripts)
        if not isinstance(subscript, ir.Colon)
    }


def _find_evaluated(node: ir.Node) -> Iterator[ir.Node]:
    if not isinstance(node, ir.ShortCircuit):
        yield node
        for child in ir.children(node):
            yield from _find_evaluated(child)


def needs_compact_storage(policy: EmissionPolicy, table: TypeTable, node: ir.CallBuiltin) -> bool:
    """Whether an operator must keep a range or a diagonal matrix, which only the runtime tracks.

    That shows in its display, and in that the zeros off a diagonal stay zeros when scaled by Inf.
    """
    operands = [table[operand] for operand in node.arguments]
    has_compact = any(operand.storage_origins and not operand.is_vector for operand in operands)
    has_infinity = any(operand.magnitude == inf and not operand.may_be_nan for operand in operands)
    return (has_compact and has_infinity) or policy.shows_storage(node, table[node])


def is_native_product(policy: EmissionPolicy, table: TypeTable, node: ir.CallBuiltin) -> bool:
    """Whether to write `mtimes` as `@`, which raises where Octave would scale by a 1x1 matrix."""
    left, right = node.arguments
    operands = table[left], table[right]
    if not all(
        side.is_2d and side.is_a(t.DOUBLE_OR_LOGICAL) and not side.is_scalar for side in operands
    ):
        return False

    def is_product(types: TypeTable) -> bool:
        first, second = types[left], types[right]
        return not (first.may_be_scalar or second.may_be_scalar) or first.columns.matches(
            second.rows
        )

    return not needs_compact_storage(policy, table, node) and policy.speculates(
        table, node, is_product
    )
