"""Variables in stack slots. A tag says what each holds, and every read guards its inferred type."""

from octport.backends.llvm import abi, memory
from octport.backends.llvm.abi import ARRAY, BOOL, CHAR, FLOAT, INT, MANY, Layout
from octport.backends.llvm.builder import Builder, Operand
from octport.backends.llvm.interface import UnsupportedError
from octport.backends.llvm.values import (
    TAGGED,
    Array,
    BroadcastLength,
    Memory,
    Scalar,
    Sharing,
    Value,
    to_float,
)
from octport.types import value_type as t
from octport.types.value_type import Extent, ValueType

CLASSES = {FLOAT: t.DOUBLE, BOOL: t.LOGICAL, CHAR: t.CHAR}
_FIELD_TYPES = ("i64", "double", "ptr", "ptr", *["i64"] * 5, *["double"] * 3)
_INITIAL_VALUES = {"i64": 0, "double": 0.0, "ptr": "%buffers"}


def load_record(builder: Builder, record: int, signature: int | Layout) -> Scalar | Array:
    """The value that Python has put in the state."""
    if isinstance(signature, int):
        return _convert_number(
            builder, signature, builder.load_state("double", record + abi.NUMBER)
        )
    buffer, data, rows, columns, row_stride, column_stride, *range_form = (
        builder.load_state(_FIELD_TYPES[field], record + field)
        for field in range(abi.BUFFER, abi.RECORD_SIZE)
    )
    shape = (
        rows if signature.rows == MANY else signature.rows,
        columns if signature.columns == MANY else signature.columns,
    )
    layout = Memory(buffer, data, row_stride, column_stride, Sharing.READ_ONLY)
    view = memory.make_view(builder, signature.element, shape, layout, signature.is_row_major)
    return view._replace(range_form=tuple(range_form))


def _convert_number(builder: Builder, element: int, number: Operand) -> Scalar:
    if element == BOOL:
        return Scalar(BOOL, builder.compare_floats("une", number, 0.0))
    if element == CHAR:
        return Scalar(CHAR, builder.compute(f"fptosi double {number} to i64"))
    return Scalar(FLOAT, number)


class Variable:
    def __init__(self, builder: Builder, sharing: Sharing) -> None:
        self.builder, self.sharing = builder, sharing
        self._slots = [builder.add_slot(field, _INITIAL_VALUES[field]) for field in _FIELD_TYPES]
        self._written_fields = {abi.TAG}
        # Of the last value that was written: they predict what the inferred type leaves open.
        self._element, self._is_row_major = FLOAT, False

    def load_field(self, field: int) -> Operand:
        return self.builder.load(_FIELD_TYPES[field], self._slots[field])

    def store_field(self, field: int, operand: Operand) -> None:
        self._written_fields.add(field)
        self.builder.store(_FIELD_TYPES[field], operand, self._slots[field])

    def write(self, value: Value) -> Value:
        """An array must have memory. Returns `value` as a read of this variable would."""
        self._element = value.element if value.element in CLASSES else FLOAT
        if isinstance(value, Scalar):
            self.store_field(abi.TAG, FLOAT if value.element == INT else value.tag)
            self.store_field(abi.NUMBER, to_float(self.builder, value))
            return value
        assert value.memory
        self._is_row_major = value.is_row_major
        buffer, data, *strides, _ = value.memory
        self._move_reference(self.load_field(abi.BUFFER), buffer)
        self.store_field(abi.TAG, ARRAY + value.element)
        operands = (buffer, data, value.rows, value.columns, *strides, *(value.range_form or [0]))
        for field, operand in enumerate(operands, abi.BUFFER):
            self.store_field(field, operand)
        return memory.mark_shared(value, self.sharing)

    def _move_reference(self, old: Operand, new: Operand) -> None:
        self.builder.increment(new, 1)
        self.builder.increment(old, -1)

    def _predict_element(self, value_type: ValueType) -> int:
        for element in (self._element, *CLASSES):
            if value_type.classes & CLASSES[element]:
                return element
        raise UnsupportedError("a variable that is undefined or of another class")

    def read(self, value_type: ValueType) -> Value:
        builder, element = self.builder, self._predict_element(value_type)
        tag, number = self.load_field(abi.TAG), self.load_field(abi.NUMBER)
        if not value_type.is_scalar:
            return self._read_array(value_type, element, tag)
        if element != CHAR and value_type.classes & t.DOUBLE and value_type.classes & t.LOGICAL:
            builder.guard(builder.disjoin(*(builder.test_equal(tag, n) for n in (FLOAT, BOOL))))
            return Scalar(TAGGED, number, tag)
        builder.guard_equal(tag, element)
        return _convert_number(builder, element, number)

    def _read_array(self, value_type: ValueType, element: int, tag: Operand) -> Array:
        builder = self.builder
        buffer, data, rows, columns, row_stride, column_stride, *range_form = map(
            self.load_field, range(abi.BUFFER, abi.RECORD_SIZE)
        )
        is_array, sharing = builder.test_equal(tag, ARRAY + element), self.sharing
        if value_type.may_be_scalar:
            # As in `total = 0` and then `total = total + row`: a scalar is read as 1x1.
            builder.guard(builder.disjoin(is_array, builder.test_equal(tag, element)))
            spare, sharing = builder.add_slot("double"), Sharing.MUTABLE
            view = memory.make_view(builder, element, (1, 1), Memory(buffer, spare, 0, 0), False)
            scalar = _convert_number(builder, element, self.load_field(abi.NUMBER))
            memory.store_element(builder, view, 0, 0, scalar.operand)
            data = builder.select(is_array, "ptr", data, spare)
            rows, columns = (builder.select(is_array, "i64", n, 1) for n in (rows, columns))
        else:
            builder.guard(is_array)
        shape = (
            self._guard_length(rows, value_type.rows),
            self._guard_length(columns, value_type.columns),
        )
        layout = Memory(buffer, data, row_stride, column_stride, sharing)
        view = memory.make_view(builder, element, shape, layout, self._is_row_major)
        return view._replace(range_form=tuple(range_form))

    def _guard_length(self, length: Operand, extent: Extent) -> Operand:
        if extent.low == extent.high <= memory.MAX_UNROLLED_SIZE:
            self.builder.guard_equal(length, int(extent.low))
            return int(extent.low)
        return BroadcastLength(length) if 1 in (extent.low, extent.high) else length

    def read_for_store(self, value_type: ValueType) -> Value:
        """Like `read`, but an array is in the variable's own buffer."""
        if value_type.may_be_scalar and not value_type.is_scalar:
            builder, element = self.builder, self._predict_element(value_type)
            is_row_major = self._is_row_major
            with builder.emit_if(builder.test_equal(self.load_field(abi.TAG), element)):
                scalar = _convert_number(builder, element, self.load_field(abi.NUMBER))
                array = Array(element, 1, 1, lambda row, column: scalar.operand, is_row_major)
                self.write(memory.copy_array(builder, array))
        return self.read(value_type)

    def commit(self, record: int) -> None:
        """Copy the value to the state, where a rollback of the next iteration leaves it intact."""
        builder = self.builder
        if abi.BUFFER in self._written_fields:
            committed = builder.load_state("ptr", record + abi.BUFFER)
            self._move_reference(committed, self.load_field(abi.BUFFER))
        for field in sorted(self._written_fields):
            builder.store_state(_FIELD_TYPES[field], self.load_field(field), record + field)
