"""The types that recorded runs of a program showed: the seeds of inference for `migrate`."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import zip_longest
from typing import NamedTuple

from octport.ir import nodes as ir
from octport.types.value_type import REAL, ValueType

# One type for each combination of class, complexity and shape category (0x0, 1x1, row, column,
# matrix, N-D) that was seen. Each is the join of the exact types of its category.
type Alternatives = tuple[ValueType, ...]


def get_shape_category(shape: Sequence[float]) -> str:
    if len(shape) > 2:
        return "N-D"
    rows, columns = shape
    if rows == 1:
        return "1x1" if columns == 1 else "row"
    return "column" if columns == 1 else "matrix" if rows or columns else "0x0"


def get_category(value_type: ValueType) -> Hashable:
    """Of one of `Alternatives`."""
    shape = (value_type.rows.high, value_type.columns.high, 0)[: 3 - value_type.is_2d]
    return value_type.classes, value_type.complexity != REAL, get_shape_category(shape)


class Growth(Enum):
    NONE = auto()
    APPEND = auto()  # one more element, row or column, or the first
    OTHER = auto()


def classify_growth(old: tuple[int, ...] | None, new: tuple[int, ...]) -> Growth:
    """`old` is None if the variable was unset."""
    if old == new:
        return Growth.NONE
    if old in (None, (0, 0)):
        return Growth.APPEND if len(new) == 2 and 1 in new else Growth.OTHER
    changes = [after - before for before, after in zip_longest(old or (), new, fillvalue=1)]
    return Growth.APPEND if sum(changes) == 1 and min(changes) == 0 else Growth.OTHER


class ObservedCall(NamedTuple):
    """The join of the calls whose arguments were in the same categories."""

    arguments: tuple[ValueType, ...]  # as many as were passed
    results: tuple[Alternatives, ...]  # of each declared output; empty if it was never set
    count: int = 1  # type: ignore[assignment]


@dataclass
class Observations:
    # For each output of an expression. The target of an assignment to a whole variable or to a
    # part of one, of a `Load` and of a `For`, has the types of its variable afterwards. The
    # variable within such a part has its types beforehand. `NO_VALUE` stands for no value. All the
    # values of a comma-separated list count as its first output. Of a `DynamicCall`, only the
    # alternatives that ran are present. A closure's `Callee` as a target lists no captures.
    values: dict[ir.Node, tuple[Alternatives, ...]] = field(default_factory=dict)
    calls: dict[ir.Function, list[ObservedCall]] = field(default_factory=dict)  # closures too
    # The variables that the statement before an `Invalidate` defined or changed.
    defined: dict[ir.Invalidate, dict[str, Alternatives]] = field(default_factory=dict)
    # The functions that were entered through a handle or by name, as by `fminunc` or `feval`.
    callbacks: set[ir.Function] = field(default_factory=set)
    # For the target of each assignment to a part: what it did to the size of its variable.
    growth: dict[ir.Node, set[Growth]] = field(default_factory=dict)

    def get_alternatives(self, node: ir.Node, output: int = 0) -> Alternatives:
        """Empty if no run reached `node`."""
        outputs = self.values.get(node, ())
        return outputs[output] if output < len(outputs) else ()
