"""What the expression that consumes a value can observe of it."""

from collections.abc import Iterator

from octport.analysis.type_table import TypeTable
from octport.builtins.registry import get_builtin
from octport.builtins.rules.base import Use
from octport.ir import nodes as ir
from octport.ir.queries import get_index, is_builtin_call
from octport.types import value_type as t
from octport.types.arithmetic import may_be_zero

_COMPARISONS = ("eq", "ne", "lt", "le", "gt", "ge")
_ELEMENTWISE = ("plus", "minus", "times", "rdivide", "power", "uminus", "abs", *_COMPARISONS)
_VECTOR_REDUCTIONS = ("sum", "sumsq", "norm", "numel", "length", "isempty", "any", "all", "nnz")


def _find_consumers(table: TypeTable, node: ir.Node) -> Iterator[tuple[ir.Node, ir.Node]]:
    """Each enclosing node, innermost first, with its child that contains `node`."""
    index = get_index(table.function)
    while node in index.parents:
        consumer, child = index.get_consumer(node)
        yield consumer, child
        node = consumer


def _get_siblings(consumer: ir.Node, child: ir.Node) -> list[ir.Node]:
    return [sibling for sibling in ir.children(consumer) if sibling is not child]


def ignores_zero_sign(table: TypeTable, node: ir.Node) -> bool:
    """Whether 0 in place of -0 as the value of `node` gives the same result."""
    for consumer, child in _find_consumers(table, node):
        if isinstance(consumer, ir.Index | ir.Content):
            return child is not consumer.base and not table[consumer.base].classes & t.HANDLE
        if not isinstance(consumer, ir.CallBuiltin):
            return isinstance(consumer, ir.Branch | ir.While)
        if consumer.name == "colon":
            loop = get_index(table.function).parents[consumer]
            return child is not consumer.arguments[0] or counts_without_sign(table, loop)
        if consumer.name in _COMPARISONS or get_builtin(consumer.name).type_rule.use == Use.SIZE:  # type: ignore[union-attr]
            return True
        siblings = [
            table.values.get(sibling, t.UNKNOWN) for sibling in _get_siblings(consumer, child)
        ]
        if consumer.name in ("plus", "minus") and not any(map(may_be_zero, siblings)):
            return True
        if consumer.name not in ("plus", "minus", "mtimes", "times", "uminus"):
            return False
    return False


def is_position(table: TypeTable, node: ir.Node) -> bool:
    """Whether `node` is part of a subscript or a size, where anything near 2^53 raises."""
    for consumer, child in _find_consumers(table, node):
        if isinstance(consumer, ir.Index | ir.Content):
            return child is not consumer.base and not table[consumer.base].classes & (
                t.HANDLE | t.OBJECT
            )
        if not is_builtin_call(consumer, "plus", "mtimes", "times", "colon"):
            builtin = get_builtin(consumer.name) if isinstance(consumer, ir.CallBuiltin) else None
            return (
                builtin is not None
                and builtin.type_rule.use in (Use.SIZE, Use.ARRAY_AND_SIZE)
                and not table[consumer].is_scalar
            )
    return False


def counts_without_sign(table: TypeTable, loop: ir.Node) -> bool:
    """Whether `loop` is a `for` whose variable may start at 0 in place of -0."""
    if not isinstance(loop, ir.For):
        return False
    uses = (node for node in ir.walk(*loop.body) if getattr(node, "name", None) == loop.target.name)
    return all(isinstance(use, ir.Variable) and ignores_zero_sign(table, use) for use in uses)


def ignores_orientation(table: TypeTable, node: ir.Node) -> bool:
    """Whether a 0x1 in place of a 1x0 as the value of `node` gives the same result."""
    for consumer, child in _find_consumers(table, node):
        siblings = _get_siblings(consumer, child)
        if isinstance(consumer, ir.Assign):
            return isinstance(consumer.target, ir.Index) and child is consumer.value
        if is_builtin_call(consumer, *_VECTOR_REDUCTIONS):
            return not siblings
        if is_builtin_call(consumer, "vertcat", "horzcat"):  # `[0; v(2:end)]` skips either
            return any(isinstance(sibling, ir.Constant) for sibling in siblings)
        is_scaling = is_builtin_call(consumer, "mtimes", "mrdivide") and all(
            _is_scalar(table, sibling) for sibling in siblings
        )
        if not (is_scaling or is_builtin_call(consumer, *_ELEMENTWISE)):
            return False
    return False


def _is_scalar(table: TypeTable, node: ir.Node) -> bool:
    """A sibling that inference has yet to reach has no type, unless it is a constant."""
    return isinstance(node, ir.Constant) or table.values.get(node, t.UNKNOWN).is_scalar
