"""What is decided for the arrays that grow, and the statements that make them grow."""

from dataclasses import dataclass, field
from typing import NamedTuple

from octport.analysis.webs import Web
from octport.ir import nodes as ir
from octport.ir.queries import (
    is_builtin_call,
)


class Bound(NamedTuple):
    """The largest value of a subscript: `base`, if any, plus `offset`."""

    base: ir.Expression | None
    offset: int


class ListPlan(NamedTuple):
    axis: int | None  # 0 for a list of rows, 1 for one of columns, None for one of numbers
    array_nodes: set[ir.Expression]  # the references after it has become an array
    is_overwritten: bool  # whether it is stored to after that
    may_be_empty: bool


@dataclass
class GrowthPlan:
    initializations: dict[ir.Node, list[Web]] = field(default_factory=dict)  # before a statement
    allocations: dict[Web, list[Bound]] = field(default_factory=dict)
    lists: dict[Web, ListPlan] = field(default_factory=dict)
    conversions: dict[ir.Node, list[Web]] = field(default_factory=dict)  # after a statement
    # By the first step of a target.
    appends: set[ir.Node] = field(default_factory=set)
    growing: set[ir.Node] = field(default_factory=set)


def get_concatenated(statement: ir.Node) -> tuple[int, list[ir.Expression]] | None:
    """For `x = [x; a]`, `x = [x, a]` and `x = [x' a]'`: the axis, and what is appended."""
    if not isinstance(statement, ir.Assign) or not isinstance(statement.target, ir.Variable):
        return None
    value = statement.value
    is_transposed = is_builtin_call(value, "ctranspose", "transpose")
    value = value.arguments[0] if is_transposed else value  # type: ignore[attr-defined]
    if not is_builtin_call(value, "horzcat", "vertcat") or len(value.arguments) < 2:
        return None
    first, *items = value.arguments
    if is_transposed != is_builtin_call(first, "ctranspose", "transpose"):
        return None
    first = first.arguments[0] if is_transposed else first  # type: ignore[attr-defined]
    if not isinstance(first, ir.Variable) or first.name != statement.target.name:
        return None
    return int((value.name == "horzcat") != is_transposed), items


def split_offset(node: ir.Expression) -> Bound:
    match node:
        case ir.Constant(float(value)) if value.is_integer():
            return Bound(None, int(value))
        case ir.CallBuiltin([left, right], _, "plus" | "minus" as name):
            first, second = split_offset(left), split_offset(right)
            if not second.base:
                return Bound(
                    first.base, first.offset + second.offset * (1 if name == "plus" else -1)
                )
            if not first.base and name == "plus":
                return Bound(second.base, first.offset + second.offset)
    return Bound(node, 0)


def is_past_end(subscript: ir.Expression) -> bool:
    base, offset = split_offset(subscript)
    return isinstance(base, ir.End) and offset == 1


def assigns_empty(statement: ir.Node | None) -> bool:
    match statement:
        case ir.Assign(_, ir.CallBuiltin([], _, "horzcat") | ir.CellArray([] | [[]])):
            return True
    return False
