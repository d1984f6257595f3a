"""The indices that one subscript selects, and gathering and scattering through them."""

from collections.abc import Callable
from typing import NamedTuple

from octport.backends.llvm import arrays, memory
from octport.backends.llvm.abi import BOOL, FLOAT, INT
from octport.backends.llvm.builder import SEQUENTIAL, Builder, Operand
from octport.backends.llvm.values import (
    COLON,
    Array,
    Scalar,
    Value,
    count_elements,
    guard_double,
    normalize,
    test_nonzero,
    to_float,
    to_integer,
)


class IndexSelection(NamedTuple):
    """Zero-based indices along one dimension."""

    length: Operand
    get_index: Callable[[Operand], Operand]
    stride: tuple[Operand, Operand] | None = None  # the first index and the step, if constant


def select_slice(
    builder: Builder, first: Operand, length: Operand, step: Operand = 1
) -> IndexSelection:
    def get_index(position: Operand) -> Operand:
        return builder.add(first, builder.multiply(position, step))

    return IndexSelection(length, get_index, (first, step))


def select_nonzero(builder: Builder, mask: Array) -> IndexSelection:
    indices = memory.allocate(builder, INT, count_elements(builder, mask), 1)
    count = builder.spill("i64", 0)
    ordered = mask._replace(is_row_major=False)
    with memory.iterate_elements(builder, ordered, SEQUENTIAL) as (row, column):
        is_selected = test_nonzero(builder, mask.load_scalar(row, column))
        index = builder.add(row, builder.multiply(column, mask.rows))
        memory.store_element(builder, indices, builder.load("i64", count), 0, index)
        builder.increment(count, builder.select(is_selected, "i64", 1, 0))
    return IndexSelection(builder.load("i64", count), lambda position: indices.load(position, 0))


def select_indices(builder: Builder, subscript: Value, length: Operand) -> IndexSelection:
    """What `subscript` selects of a dimension of `length`. Only a mask's bounds are guarded."""
    if subscript is COLON:
        return select_slice(builder, 0, length)
    if isinstance(subscript := normalize(subscript), Scalar):
        guard_double(builder, subscript)
        return select_slice(builder, builder.subtract(to_integer(builder, subscript), 1), 1)
    size = count_elements(builder, subscript)
    if subscript.element == BOOL:
        builder.guard(builder.compare("sle", size, length))
        return select_nonzero(builder, subscript)
    builder.guard(subscript.element == FLOAT)
    if subscript.progression:
        first, step, is_exact = subscript.progression
        builder.guard(is_exact)
        return select_slice(builder, builder.subtract(first, 1), size, step)
    flat = arrays.flatten(builder, subscript)

    def convert(position: Operand, _: Operand) -> Operand:
        return builder.subtract(to_integer(builder, flat.load_scalar(position, 0)), 1)

    indices = memory.copy_array(builder, Array(INT, size, 1, convert))
    return IndexSelection(size, lambda position: indices.load(position, 0))


def guard_bounds(builder: Builder, selection: IndexSelection, length: Operand) -> IndexSelection:
    if selection.stride is None:
        with builder.emit_loop(selection.length) as position:
            builder.guard(builder.compare("ult", selection.get_index(position), length))
    elif (*selection.stride, selection.length) != (0, 1, length):
        ends = (0,) if selection.length == 1 else (0, builder.subtract(selection.length, 1))
        in_bounds = [builder.compare("ult", selection.get_index(end), length) for end in ends]
        is_empty = builder.test_equal(selection.length, 0)
        builder.guard(builder.disjoin(is_empty, builder.conjoin(*in_bounds)))
    return selection


def gather(builder: Builder, array: Array, rows: IndexSelection, columns: IndexSelection) -> Array:
    """A view, if both selections are slices. Their bounds must have been guarded."""
    shape = rows.length, columns.length
    if array.memory and rows.stride and columns.stride:
        layout = array.memory._replace(
            data=memory.get_address(builder, array, rows.stride[0], columns.stride[0]),
            row_stride=builder.multiply(array.memory.row_stride, rows.stride[1]),
            column_stride=builder.multiply(array.memory.column_stride, columns.stride[1]),
        )
        return memory.make_view(builder, array.element, shape, layout, array.is_row_major)

    def load(row: Operand, column: Operand) -> Operand:
        return array.load(rows.get_index(row), columns.get_index(column))

    return Array(array.element, *shape, load, array.is_row_major)


def scatter(
    builder: Builder,
    target: Array,
    shape: tuple[Operand, Operand],
    locate: Callable[[Operand, Operand], tuple[Operand, Operand]],
    value: Value,
) -> None:
    """Store `value`, a scalar or an array of `shape`, at `locate(row, column)` of `target`."""
    if isinstance(value := normalize(value), Array):
        value = memory.copy_array(builder, value)  # it may depend on what is overwritten
    region = Array(target.element, *shape, target.load)
    with memory.iterate_elements(builder, region, SEQUENTIAL) as position:
        scalar = value.load_scalar(*position) if isinstance(value, Array) else value
        builder.guard(target.element in (FLOAT, scalar.element))
        operand = to_float(builder, scalar) if target.element == FLOAT else scalar.operand
        row, column = locate(*position)
        memory.log_element(builder, target, row, column)
        memory.store_element(builder, target, row, column, operand)
