"""Fused operations on whole arrays: broadcasting, transposition and reshaping."""

from collections.abc import Callable

from octport.backends.llvm import memory
from octport.backends.llvm.abi import FLOAT
from octport.backends.llvm.builder import Builder, Operand
from octport.backends.llvm.values import (
    Array,
    BroadcastLength,
    Scalar,
    Value,
    count_elements,
    normalize,
    to_float,
)

type Formula = Callable[..., Operand]


def transpose(array: Array) -> Array:
    layout = array.memory and array.memory._replace(
        row_stride=array.memory.column_stride, column_stride=array.memory.row_stride
    )
    return Array(
        array.element,
        array.columns,
        array.rows,
        lambda row, column: array.load(column, row),
        not array.is_row_major,
        layout,
        array.progression,
    )


def _broadcast_lengths(builder: Builder, first: Operand, second: Operand) -> Operand:
    if first == 1 or second == 1 or first == second:
        return second if first == 1 else first
    if not isinstance(second, BroadcastLength):
        first, second = second, first
    if not isinstance(second, BroadcastLength):
        builder.guard_equal(first, second)
        return first if isinstance(first, int) else second
    length = first
    if isinstance(first, BroadcastLength):
        length = BroadcastLength(builder.select(builder.test_equal(first, 1), "i64", second, first))
    builder.guard(
        builder.disjoin(builder.test_equal(second, 1), builder.test_equal(second, length))
    )
    return length


def _broadcast(
    builder: Builder, value: Value, rows: Operand, columns: Operand
) -> Callable[[Operand, Operand], Scalar]:
    if isinstance(value, Scalar):
        return lambda row, column: value
    if (value.rows == 1 and rows != 1) or (value.columns == 1 and columns != 1):
        value = memory.materialize(builder, value)  # so that no element is computed twice

    def clamp(index: Operand, length: Operand) -> Operand:
        if isinstance(length, BroadcastLength):
            return builder.select(builder.test_equal(length, 1), "i64", 0, index)
        return 0 if length == 1 else index

    return lambda row, column: value.load_scalar(
        clamp(row, value.rows), clamp(column, value.columns)
    )


def map_elements(builder: Builder, element: int, formula: Formula, *values: Value) -> Value:
    """`formula`, which takes one `Scalar` per operand, broadcast over `values`."""
    operands = list(map(normalize, values))
    arrays = [operand for operand in operands if isinstance(operand, Array)]
    if not arrays:
        return Scalar(element, formula(*operands))
    rows, columns = 1, 1
    for array in arrays:
        rows = _broadcast_lengths(builder, rows, array.rows)
        columns = _broadcast_lengths(builder, columns, array.columns)
    loaders = [_broadcast(builder, operand, rows, columns) for operand in operands]
    matrices = sorted((a for a in arrays if not a.is_vector), key=lambda a: not a.memory)

    def load(row: Operand, column: Operand) -> Operand:
        return formula(*(load_operand(row, column) for load_operand in loaders))

    return Array(element, rows, columns, load, matrices[0].is_row_major if matrices else rows == 1)


def map_floats(builder: Builder, formula: Formula, *values: Value) -> Value:
    """Like `map_elements`, for a `formula` of doubles."""

    def convert(*scalars: Scalar) -> Operand:
        return formula(*(to_float(builder, scalar) for scalar in scalars))

    return map_elements(builder, FLOAT, convert, *values)


def cast_to_double(builder: Builder, array: Array) -> Array:
    if array.element == FLOAT:
        return array

    def load(row: Operand, column: Operand) -> Operand:
        return to_float(builder, array.load_scalar(row, column))

    return Array(FLOAT, array.rows, array.columns, load, array.is_row_major)


def flatten(builder: Builder, array: Array) -> Array:
    """`x(:)`."""
    if array.columns == 1:
        return array._replace(range_form=None)
    if array.rows == 1:
        return transpose(array)

    def load(index: Operand, _: Operand) -> Operand:
        return array.load(*unravel_index(builder, array, index))

    return Array(array.element, count_elements(builder, array), 1, load)


def unravel_index(builder: Builder, array: Array, index: Operand) -> tuple[Operand, Operand]:
    """The row and column of a linear index that is in bounds."""
    if array.is_vector:
        return (0, index) if array.rows == 1 else (index, 0)
    is_row = builder.test_equal(array.rows, 1)
    row = builder.spill("i64", builder.select(is_row, "i64", 0, index))
    column = builder.spill("i64", builder.select(is_row, "i64", index, 0))
    is_past_first_column = builder.compare("sge", index, array.rows)
    with builder.emit_if(builder.conjoin(builder.negate(is_row), is_past_first_column)):
        builder.store("i64", builder.compute_integer("urem", index, array.rows), row)
        builder.store("i64", builder.compute_integer("udiv", index, array.rows), column)
    return builder.load("i64", row), builder.load("i64", column)


def reshape(builder: Builder, array: Array, rows: Operand, columns: Operand) -> Array:
    flat = flatten(builder, array)
    memory.guard_size(builder, rows, columns)
    builder.guard_equal(builder.multiply(rows, columns), flat.rows)
    if 1 in (rows, columns):
        return flat if columns == 1 else transpose(flat)
    if flat.memory:
        layout = flat.memory._replace(column_stride=builder.multiply(flat.memory.row_stride, rows))
        return memory.make_view(builder, array.element, (rows, columns), layout, False)

    def load(row: Operand, column: Operand) -> Operand:
        return flat.load(builder.add(row, builder.multiply(column, rows)), 0)

    return Array(array.element, rows, columns, load)


def speculate_vector(builder: Builder, array: Array) -> Array:
    """Guard that a length which may be 1 is so, for operations that treat vectors apart."""
    is_row, is_column = (isinstance(n, BroadcastLength) for n in (array.rows, array.columns))
    if array.is_vector or not (is_row or is_column):
        return array
    if is_row and not (is_column and array.is_row_major):
        builder.guard_equal(array.rows, 1)
        return array._replace(rows=1)
    builder.guard_equal(array.columns, 1)
    return array._replace(columns=1)
