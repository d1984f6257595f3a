"""Octave's rules for reading `x(...)` and for storing into it."""

from collections.abc import Callable, Sequence

from octport.backends.llvm import arrays, memory
from octport.backends.llvm.abi import BOOL, CHAR, OBJECT
from octport.backends.llvm.builder import Builder, Operand
from octport.backends.llvm.selections import (
    IndexSelection,
    gather,
    guard_bounds,
    scatter,
    select_indices,
    select_slice,
)
from octport.backends.llvm.values import (
    COLON,
    Array,
    BroadcastLength,
    Memory,
    Scalar,
    Value,
    count_elements,
    normalize,
    test_0x0,
    test_nonzero,
    to_array,
    to_integer,
)


def to_indexable(builder: Builder, value: Value) -> Array:
    """Like `to_array`, but also for a cell array."""
    is_cell = isinstance(value, Array) and value.element == OBJECT
    return value if is_cell else to_array(builder, value)


def get_lengths(builder: Builder, array: Array, count: int) -> list[Operand]:
    """The length that each of `count` subscripts runs over."""
    builder.guard(count in (1, 2))
    return [array.rows, array.columns] if count == 2 else [count_elements(builder, array)]


def index_array(builder: Builder, source: Array, subscripts: Sequence[Value]) -> Array:
    lengths = get_lengths(builder, source, len(subscripts))
    selections = [
        guard_bounds(builder, select_indices(builder, subscript, length), length)
        for subscript, length in zip(subscripts, lengths, strict=True)
    ]
    if len(subscripts) == 2:
        result = gather(builder, source, *selections)
    else:
        flat = arrays.flatten(builder, source)
        result = gather(builder, flat, selections[0], select_slice(builder, 0, 1))
        if isinstance(subscripts[0], Array) and not subscripts[0].is_scalar:
            result = _shape_linear_result(builder, result, source, subscripts[0])
    if result.element == CHAR:
        builder.guard_equal(result.rows, 1)
    return result


def _shape_linear_result(builder: Builder, flat: Array, source: Array, subscript: Array) -> Array:
    """Part of a vector has the vector's orientation; part of a matrix, the subscript's shape."""
    source = arrays.speculate_vector(builder, source)
    subscript = arrays.speculate_vector(builder, subscript)
    builder.guard(builder.compare("ne", count_elements(builder, source), 1))
    if subscript.element == BOOL:
        builder.guard(builder.compare("ne", count_elements(builder, subscript), 1))
    if source.is_vector:
        builder.guard(subscript.is_vector)
        return arrays.transpose(flat) if source.rows == 1 else flat
    builder.guard(*(builder.compare("ne", length, 1) for length in (source.rows, source.columns)))
    if subscript.element != BOOL:
        return arrays.reshape(builder, flat, subscript.rows, subscript.columns)
    if not subscript.is_vector:
        builder.guard(*(builder.compare("sgt", n, 1) for n in (subscript.rows, subscript.columns)))
    return arrays.transpose(flat) if subscript.rows == 1 else flat


class ElementStore:
    """`target(subscripts) = value`. `rebind` emits the update of the variable after growth."""

    def __init__(
        self, builder: Builder, target: Array, rebind: Callable[[Array], object] | None
    ) -> None:
        """Without `rebind`, a subscript that is out of bounds fails a guard."""
        self.builder, self.target, self.rebind = builder, target, rebind

    def emit(self, subscripts: Sequence[Value], value: Value) -> Array:
        self.builder.guard(len(subscripts) in (1, 2))
        value = self._convert(normalize(value))
        if len(subscripts) == 1:
            self._store_linear(subscripts[0], value)
        else:
            self._store_block(subscripts, value)
        return self.target

    def _convert(self, value: Value) -> Value:
        """Guards that the store keeps the class of the array."""
        builder, element = self.builder, self.target.element
        builder.guard((value.element == CHAR) == (element == CHAR))
        if element == BOOL and isinstance(value, Scalar) and value.element != BOOL:
            builder.guard(builder.compare("ult", to_integer(builder, value), 2))
            return Scalar(BOOL, test_nonzero(builder, value))
        return value

    def _store_linear(self, subscript: Value, value: Value) -> None:
        builder = self.builder
        selection = select_indices(builder, subscript, count_elements(builder, self.target))
        if _is_single(selection):
            self._grow_vector(builder.add(selection.get_index(0), 1))
        target = self.target
        guard_bounds(builder, selection, count_elements(builder, target))
        if isinstance(value, Array):
            value = arrays.flatten(builder, value)
            builder.guard_equal(value.rows, selection.length)

        def locate(position: Operand, _: Operand) -> tuple[Operand, Operand]:
            return arrays.unravel_index(builder, target, selection.get_index(position))

        scatter(builder, target, (selection.length, 1), locate, value)

    def _grow_vector(self, length: Operand) -> None:
        builder, (_, rows, columns, _, is_row_major, *_) = self.builder, self.target
        must_grow = builder.compare("sgt", length, count_elements(builder, self.target))
        may_be_row = rows in (0, 1) or isinstance(rows, BroadcastLength)
        is_likely_row = rows == 1 or (may_be_row and is_row_major)
        if (columns == 1 and rows != 1) or (
            isinstance(columns, BroadcastLength) and not is_likely_row
        ):
            is_column = builder.compare("sgt", rows, 1), builder.test_equal(columns, 1)
            self._grow(must_grow, builder.conjoin(*is_column), (length, 1), is_vertical=True)
        elif may_be_row:
            is_row = builder.disjoin(builder.test_equal(rows, 1), test_0x0(builder, self.target))
            self._grow(must_grow, is_row, (1, length), is_vertical=False)

    def _store_block(self, subscripts: Sequence[Value], value: Value) -> None:
        builder, (first, second) = self.builder, subscripts
        rows = self._select(first, self.target.rows, second, value)
        columns = self._select(second, self.target.columns, first, value)
        if self.target.element != CHAR:
            self._grow_matrix(rows, columns, first is COLON, second is COLON)
        guard_bounds(builder, rows, self.target.rows)
        guard_bounds(builder, columns, self.target.columns)
        shape = rows.length, columns.length
        if isinstance(value, Array):
            if 1 in shape:
                is_vector = (builder.test_equal(n, 1) for n in (value.rows, value.columns))
                builder.guard(builder.disjoin(*is_vector))
                value = arrays.reshape(builder, value, *shape)
            builder.guard_equal(value.rows, rows.length)
            builder.guard_equal(value.columns, columns.length)

        def locate(row: Operand, column: Operand) -> tuple[Operand, Operand]:
            return rows.get_index(row), columns.get_index(column)

        scatter(builder, self.target, shape, locate, value)

    def _select(
        self, subscript: Value, length: Operand, other: Value, value: Value
    ) -> IndexSelection:
        """In a 0x0 array, a colon beside a scalar is as long as `value`."""
        builder = self.builder
        if subscript is COLON:
            is_0x0 = isinstance(other, Scalar) and test_0x0(builder, self.target)
            size = count_elements(builder, value) if isinstance(value, Array) else 1
            filled_size = builder.select(is_0x0, "i64", size, count_elements(builder, self.target))
            builder.guard(builder.compare("sgt", filled_size, 0))
            length = builder.select(is_0x0, "i64", size, length)
        return select_indices(builder, subscript, length)

    def _grow_matrix(
        self, rows: IndexSelection, columns: IndexSelection, all_rows: bool, all_columns: bool
    ) -> None:
        """`A(end + 1, :) = row` and `A(:, end + 1) = column`."""
        builder, target = self.builder, self.target
        is_one_row = _is_single(rows) and not all_rows
        is_one_column = _is_single(columns) and not all_columns
        prefers_rows = target.columns == 1 or (target.is_row_major and target.rows != 1)
        row_count, column_count = (
            builder.add(selection.get_index(0), 1) if is_one else selection.length
            for selection, is_one in ((rows, is_one_row), (columns, is_one_column))
        )
        needs_rows = is_one_row and builder.compare("sgt", row_count, target.rows)
        needs_columns = is_one_column and builder.compare("sgt", column_count, target.columns)
        is_new = target.rows == target.columns == 0 and is_one_row and is_one_column
        if needs_rows is not False and (needs_columns is False or prefers_rows or is_new):
            shape = row_count, column_count if all_columns or is_new else target.columns
            self._grow(needs_rows, True, shape, is_vertical=True)
        else:
            shape = row_count if all_rows else target.rows, column_count
            self._grow(needs_columns, True, shape, is_vertical=False)

    def _grow(
        self,
        must_grow: Operand,
        may_grow: Operand,
        shape: tuple[Operand, Operand],
        is_vertical: bool,
    ) -> None:
        builder, old = self.builder, self.target
        if must_grow is False or self.rebind is None:
            return
        if must_grow is True:
            builder.guard(may_grow)
            self.target = memory.grow_array(builder, old, shape, is_vertical, in_place=True)
            self.rebind(self.target)
            return
        types = ("ptr", "ptr", "i64", "i64", "i64", "i64")
        slots = list(map(builder.spill, types, _get_fields(old), strict=True))
        with builder.emit_if(must_grow):
            builder.guard(may_grow)
            grown = memory.grow_array(builder, old, shape, is_vertical, in_place=True)
            self.rebind(grown)
            for llvm_type, operand, slot in zip(types, _get_fields(grown), slots, strict=True):
                builder.store(llvm_type, operand, slot)
        buffer, data, row_stride, column_stride, rows, columns = map(
            builder.load, types, slots, strict=True
        )
        shape = (
            _merge_lengths(old.rows, shape[0], rows),
            _merge_lengths(old.columns, shape[1], columns),
        )
        is_row_major = is_vertical if 0 in (old.rows, old.columns) else old.is_row_major
        layout = Memory(buffer, data, row_stride, column_stride)
        self.target = memory.make_view(builder, old.element, shape, layout, is_row_major)


def _is_single(selection: IndexSelection) -> bool:
    return selection.length == 1 and selection.stride is not None


def _get_fields(array: Array) -> tuple[Operand, ...]:
    assert array.memory
    return *array.memory[:4], array.rows, array.columns


def _merge_lengths(old: Operand, grown: Operand, merged: Operand) -> Operand:
    if old == grown:
        return old
    may_be_one = isinstance(old, BroadcastLength) or 1 in (old, grown)
    return BroadcastLength(merged) if may_be_one else merged
