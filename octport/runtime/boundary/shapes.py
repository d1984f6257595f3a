"""Abstract 2-D shapes, and what the operators make of them.

A dimension is either fixed by the code, like the 1 of a column, or depends on the data. So a matrix
with one sample is not a row vector, although both have one row.
"""

import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple


class Dimension(NamedTuple):
    """The length of an axis, or the value of an integer that may become one."""

    length: int | None = None
    is_fixed: bool = False
    # For an argument's axis of length 1: the parameter, if the orientation is being chosen.
    parameter: str | None = None
    # For an axis of length 1 of a 2-D argument, which may or may not be a vector: the axis.
    argument_axis: int | None = None

    @property
    def is_unit(self) -> bool:
        return self.is_fixed and self.length == 1


UNIT, VARIABLE = Dimension(1, True), Dimension()


class Shape(NamedTuple):
    """What is known of a value. None stands for an axis that may or may not be a unit."""

    rows: Dimension | None = None
    columns: Dimension | None = None
    number: Dimension | None = None  # the value of an integer scalar
    maximum: int | None = None  # the last value of a loop counter
    is_1d: bool = False  # a 1-D NumPy intermediate, which broadcasts as a row
    is_range: bool = False
    is_mask: bool = False
    fields: tuple[tuple[str, Shape], ...] = ()

    @property
    def axes(self) -> tuple[Dimension | None, Dimension | None]:
        return self.rows, self.columns

    @property
    def is_scalar(self) -> bool:
        return is_unit(self.rows) and is_unit(self.columns)

    @property
    def is_empty(self) -> bool:
        return get_length(self.rows) == 0 == get_length(self.columns)

    @property
    def vector_axis(self) -> int | None:
        """The axis along which a vector extends; None for a scalar, matrix or unknown shape."""
        if is_unit(self.rows) != is_unit(self.columns):
            return int(is_unit(self.rows))
        has_one_row, has_one_column = (get_length(axis) == 1 for axis in self.axes)
        return None if has_one_row == has_one_column else int(has_one_row)

    @property
    def element_count(self) -> Dimension | None:
        if (axis := self.vector_axis) is not None:
            return self.axes[axis]
        return combine_numbers(operator.mul, self.rows, self.columns)

    def replace_axis(self, axis: int, dimension: Dimension | None) -> Shape:
        return Shape(self.rows, dimension) if axis else Shape(dimension, self.columns)

    def transpose(self) -> Shape:
        return self if self.is_1d else self._replace(rows=self.columns, columns=self.rows)


UNKNOWN, SCALAR = Shape(), Shape(UNIT, UNIT)


def is_unit(dimension: Dimension | None) -> bool:
    return dimension is not None and dimension.is_unit


def get_length(dimension: Dimension | None) -> int | None:
    return dimension.length if dimension else None


def is_extended(dimension: Dimension | None) -> bool:
    """Whether an axis is known to be no unit, and not known to have length 1."""
    return dimension is not None and dimension.length != 1


def make_number(dimension: Dimension | None) -> Shape:
    return Shape(UNIT, UNIT, dimension)


def make_constant(value: int) -> Shape:
    return make_number(Dimension(value, True))


def make_1d(dimension: Dimension | None) -> Shape:
    return Shape(UNIT, dimension, is_1d=True)


def to_shape(value: Any) -> Shape:
    return value if type(value) is Shape else UNKNOWN


def combine_numbers(
    function: Callable[[int, int], int], left: Dimension | None, right: Dimension | None
) -> Dimension | None:
    if left is None or right is None:
        return None
    if left.length is None or right.length is None:
        return VARIABLE
    length = int(function(left.length, right.length))
    return Dimension(length, left.is_fixed and right.is_fixed) if abs(length) < 2**53 else VARIABLE


def _join_dimensions(left: Dimension | None, right: Dimension | None) -> Dimension | None:
    if left is None or right is None or left.is_unit != right.is_unit:
        return None
    return left if left.length == right.length else VARIABLE


def join_values(left: Any, right: Any) -> Any:
    """A value that covers both. `[]` is a placeholder, which says nothing of the final shape."""
    if type(left) is tuple and type(right) is tuple and len(left) == len(right):
        return tuple(map(join_values, left, right, strict=True))
    if type(left) is type(right) and left == right:
        return left
    left, right = to_shape(left), to_shape(right)
    if left.is_empty or right.is_empty:
        return Shape(*(right if left.is_empty else left).axes)
    number = None
    if left.number and right.number:
        number = left.number if left.number == right.number else VARIABLE
    rows, columns = map(_join_dimensions, left.axes, right.axes, strict=True)
    return Shape(rows, columns, number)


@dataclass
class Evidence:
    """What one inference found for or against the arguments' orientations."""

    location: Any = None  # of the expression that is being evaluated
    # Where the shapes do not conform, or the code raises an error.
    conflicts: set[Any] = field(default_factory=set)
    # Where a column and a row, possibly of one length, broadcast to a matrix.
    broadcasts: set[Any] = field(default_factory=set)
    # Operations, such as outer products, that are valid but mean something else when transposed.
    expansions: set[Any] = field(default_factory=set)
    # The parameters whose unit axis is measured, reduced or iterated over.
    degenerate_parameters: set[str] = field(default_factory=set)
    # The parameters that are indexed as matrices, for which a unit axis is no surprise.
    matrix_parameters: set[str] = field(default_factory=set)
    # Where an operand of unknown shape, probably a matrix, multiplies a row.
    row_products: set[Any] = field(default_factory=set)
    # The parameters that meet an operand of unknown shape.
    unverified_parameters: set[str] = field(default_factory=set)

    def add_conflict(self) -> Shape:
        self.conflicts.add(self.location)
        return UNKNOWN

    def add_expansion(self, axis: int | None = None) -> None:
        self.expansions.add((self.location, axis))

    def use_axis(self, dimension: Dimension | None) -> None:
        if dimension and dimension.parameter:
            self.degenerate_parameters.add(dimension.parameter)


def are_different(left: Dimension | None, right: Dimension | None) -> bool:
    if left is None or right is None:
        return False
    if left.length is None or right.length is None:
        return left.is_unit or right.is_unit
    return left.length != right.length


def _broadcast_dimensions(left: Dimension | None, right: Dimension | None) -> Dimension | None:
    if left is None or right is None:
        known = left or right
        return known if is_extended(known) else None
    return max(
        left,
        right,
        key=lambda axis: (
            axis.length != 1,
            not axis.is_unit,
            axis.length or 0,
            bool(axis.parameter),
        ),
    )


def broadcast(evidence: Evidence, left: Shape, right: Shape, is_table: bool = False) -> Shape:
    """An elementwise operation. `is_table` marks idioms like `y == 1:K`, which mean to expand."""
    for first, second in zip(left.axes, right.axes, strict=True):
        if is_extended(first) and is_extended(second) and are_different(first, second):
            return evidence.add_conflict()
    rows, columns = map(_broadcast_dimensions, left.axes, right.axes, strict=True)
    result = Shape(rows, columns)
    lengths = get_length(result.rows), get_length(result.columns)
    may_be_square = all(map(is_extended, result.axes)) and (
        None in lengths or lengths[0] == lengths[1]
    )
    for vector, other in ((left, right), (right, left)):
        if (axis := vector.vector_axis) is None:
            continue
        unit = vector.axes[1 - axis]
        if other.axes[1 - axis] is None and unit and unit.parameter:
            evidence.unverified_parameters.add(unit.parameter)
            return Shape(
                *vector.axes
            )  # an assumption, which the actual results are checked against
        is_outer = get_length(other.axes[axis]) == 1
        if may_be_square and is_outer and not is_table:
            evidence.broadcasts.add(evidence.location)
        elif may_be_square and (None not in lengths or is_outer):
            evidence.add_expansion(axis)
    return result._replace(is_1d=left.is_1d and right.is_scalar or right.is_1d and left.is_scalar)


def _has_one_element(shape: Shape) -> bool:
    return get_length(shape.rows) == 1 == get_length(shape.columns)


def _may_be_scalar(shape: Shape) -> bool:
    return not any(map(is_extended, shape.axes))


def multiply_matrices(evidence: Evidence, left: Shape, right: Shape) -> Shape:
    """Octave's `*`, which scales if either side is 1x1."""
    if left.is_scalar or right.is_scalar:
        return Shape(*(right if left.is_scalar else left).axes)
    if are_different(left.columns, right.rows):
        if _has_one_element(left) or _has_one_element(right):
            return Shape(*(right if _has_one_element(left) else left).axes)
        return UNKNOWN if _may_be_scalar(left) or _may_be_scalar(right) else evidence.add_conflict()
    if left.columns is None and right.vector_axis == 1:
        evidence.row_products.add(evidence.location)
    if any(None in side.axes and _may_be_scalar(side) for side in (left, right)):
        return UNKNOWN
    if is_unit(left.columns) and is_extended(left.rows) and is_extended(right.columns):
        evidence.add_expansion()
    return Shape(left.rows, right.columns)


def solve_system(evidence: Evidence, matrix: Shape, right: Shape) -> Shape:
    """Octave's `matrix \\ right`."""
    if matrix.is_scalar:
        return Shape(*right.axes)
    return multiply_matrices(evidence, matrix.transpose(), right)


def concatenate(evidence: Evidence, items: Sequence[Shape], axis: int) -> Shape:
    items = [item for item in items if not item.is_empty] or items
    if len(items) < 2:
        return Shape(*items[0].axes) if items else Shape(Dimension(0, True), Dimension(0, True))
    shared = [item.axes[1 - axis] for item in items]
    common = max(shared, key=lambda one: (one is not None, one is not None and not one.is_unit))
    if any(are_different(common, dimension) for dimension in shared):
        return evidence.add_conflict()
    total: Dimension | None = Dimension(0, True)
    for item in items:
        total = combine_numbers(operator.add, total, item.axes[axis] or VARIABLE)
    if all(item.vector_axis == 1 - axis for item in items):
        evidence.add_expansion()
    if any(item.axes[axis] is None for item in items) and not is_unit(common):
        total = None  # the unknown items may be empty
    return Shape(common, total) if axis else Shape(total, common)


def check_subscript(
    evidence: Evidence, dimension: Dimension | None, subscript: Shape, base: int
) -> None:
    """Record a conflict if a subscript, counted from `base`, exceeds a unit axis."""
    largest = subscript.maximum or get_length(subscript.number) or 0
    if is_unit(dimension) and largest > base:
        evidence.add_conflict()


def mark_matrix_parameters(evidence: Evidence, shape: Shape) -> None:
    evidence.matrix_parameters.update(
        axis.parameter for axis in shape.axes if axis and axis.parameter
    )
