"""Arrays in memory: buffers that are reused across iterations, and stores that can be undone."""

from collections.abc import Iterator
from contextlib import contextmanager

from octport.backends.llvm import abi
from octport.backends.llvm.abi import BOOL, CHAR, FLOAT, INT, OBJECT
from octport.backends.llvm.builder import SEQUENTIAL, VECTORIZED, Builder, Operand
from octport.backends.llvm.values import Array, Memory, Sharing, count_elements

_STORED_TYPES = {FLOAT: "double", INT: "i64", BOOL: "i8", CHAR: "i8", OBJECT: "ptr"}
_MAX_SIZE = 1 << 28
MAX_UNROLLED_SIZE = 4


def get_address(builder: Builder, array: Array, row: Operand, column: Operand) -> Operand:
    assert array.memory
    offset = builder.add(
        builder.multiply(row, array.memory.row_stride),
        builder.multiply(column, array.memory.column_stride),
    )
    return builder.offset_pointer(array.memory.data, offset, _STORED_TYPES[array.element])


def make_view(
    builder: Builder,
    element: int,
    shape: tuple[Operand, Operand],
    memory: Memory,
    is_row_major: bool,
) -> Array:
    def load(row: Operand, column: Operand) -> Operand:
        stored = builder.load(_STORED_TYPES[element], get_address(builder, view, row, column))
        if element == BOOL:
            return builder.compute(f"icmp ne i8 {stored}, 0")
        return builder.compute(f"zext i8 {stored} to i64") if element == CHAR else stored

    view = Array(element, *shape, load, is_row_major, memory)
    return view


def mark_shared(array: Array, sharing: Sharing) -> Array:
    assert array.memory
    return array._replace(memory=array.memory._replace(sharing=sharing))


def store_element(
    builder: Builder, target: Array, row: Operand, column: Operand, operand: Operand
) -> None:
    """A store that needs no rollback, since `target` is new."""
    if target.element in (BOOL, CHAR):
        conversion = "zext i1" if target.element == BOOL else "trunc i64"
        operand = builder.compute(conversion + " {} to i8", operand)
    builder.store(_STORED_TYPES[target.element], operand, get_address(builder, target, row, column))


def log_element(builder: Builder, target: Array, row: Operand, column: Operand) -> None:
    """Append an element's address and value to the undo log. A byte's address is negated."""
    pointer = get_address(builder, target, row, column)
    length = builder.load("i64", builder.log_length)
    builder.guard(builder.compare("slt", length, 2 * abi.UNDO_LOG_CAPACITY))
    address = builder.compute(f"ptrtoint ptr {pointer} to i64")
    if _get_width(target.element) == 1:
        address = builder.subtract(0, address)
        old = builder.compute(f"zext i8 {builder.load('i8', pointer)} to i64")
    else:
        old = builder.load("i64", pointer)
    entry = builder.offset_pointer("%log", length)
    builder.store("i64", address, entry)
    builder.store("i64", old, builder.offset_pointer(entry, 1))
    builder.store("i64", builder.add(length, 2), builder.log_length)


def undo_stores(builder: Builder) -> None:
    length = builder.load("i64", builder.log_length)
    with builder.emit_loop(builder.compute_integer("ashr", length, 1)) as index:
        offset = builder.subtract(length, builder.add(builder.multiply(index, 2), 2))
        entry = builder.offset_pointer("%log", offset)
        address = builder.load("i64", entry)
        old = builder.load("i64", builder.offset_pointer(entry, 1))

        def restore(llvm_type: str, value: Operand, address: Operand) -> None:
            builder.store(llvm_type, value, builder.compute(f"inttoptr i64 {address} to ptr"))

        def restore_byte() -> None:
            restore("i8", builder.compute(f"trunc i64 {old} to i8"), builder.subtract(0, address))

        is_byte = builder.compare("slt", address, 0)
        builder.emit_if_else(is_byte, restore_byte, lambda: restore("i64", old, address))


def _get_width(element: int) -> int:
    return 1 if _STORED_TYPES[element] == "i8" else 8


def _load_header(builder: Builder, llvm_type: str, header: Operand, field: int) -> Operand:
    return builder.load(llvm_type, builder.offset_pointer(header, field))


def _make_packed_view(
    builder: Builder,
    element: int,
    shape: tuple[Operand, Operand],
    header: Operand,
    is_row_major: bool,
) -> Array:
    strides = (shape[1], 1) if is_row_major else (1, shape[0])
    memory = Memory(header, _load_header(builder, "ptr", header, abi.START), *strides)
    return make_view(builder, element, shape, memory, is_row_major)


def guard_size(builder: Builder, rows: Operand, columns: Operand) -> None:
    sizes = (rows, columns, builder.multiply(rows, columns))
    builder.guard(*(builder.compare("ult", size, _MAX_SIZE) for size in dict.fromkeys(sizes)))


def allocate(
    builder: Builder, element: int, rows: Operand, columns: Operand, is_row_major: bool = False
) -> Array:
    """The array lives until this site next runs, or for as long as a variable refers to it."""
    builder.guard(element != OBJECT)
    guard_size(builder, rows, columns)
    first = builder.offset_pointer("%buffers", builder.buffer_count * abi.HEADER_SIZE)
    builder.buffer_count += abi.BUFFERS_PER_SITE
    byte_count = builder.multiply(builder.multiply(rows, columns), _get_width(element))
    header = builder.compute(f"call ptr @acquire(ptr %state, ptr {first}, i64 {byte_count})")
    builder.guard(builder.compute(f"icmp ne ptr {header}, null"))
    return _make_packed_view(builder, element, (rows, columns), header, is_row_major)


@contextmanager
def iterate_elements(
    builder: Builder, array: Array, metadata: str = VECTORIZED
) -> Iterator[tuple[Operand, Operand]]:
    """Loop over the row and column indices of `array`, in the order of its memory."""
    is_row_major = array.rows == 1 or (array.is_row_major and array.columns != 1)
    lengths = (array.rows, array.columns) if is_row_major else (array.columns, array.rows)
    if not array.is_scalar:
        builder.increment(builder.work, count_elements(builder, array))
    with builder.emit_loop(lengths[0]) as outer, builder.emit_loop(lengths[1], metadata) as inner:
        yield (outer, inner) if is_row_major else (inner, outer)


def fill(
    builder: Builder, target: Array, source: Array, top: Operand = 0, left: Operand = 0
) -> None:
    """Copy `source` into the new array `target`."""

    def copy_element(row: Operand, column: Operand) -> None:
        position = builder.add(row, top), builder.add(column, left)
        store_element(builder, target, *position, source.load(row, column))

    rows, columns = source.rows, source.columns
    if isinstance(rows, int) and isinstance(columns, int) and rows * columns <= MAX_UNROLLED_SIZE:
        for index in range(rows * columns):
            copy_element(*divmod(index, columns))
        return
    with iterate_elements(builder, source._replace(is_row_major=target.is_row_major)) as position:
        copy_element(*position)


def copy_array(builder: Builder, source: Array) -> Array:
    target = allocate(builder, source.element, source.rows, source.columns, source.is_row_major)
    fill(builder, target, source)
    return target._replace(range_form=source.range_form)


def materialize(builder: Builder, source: Array) -> Array:
    return source if source.memory else copy_array(builder, source)


def grow_array(
    builder: Builder, old: Array, shape: tuple[Operand, Operand], is_vertical: bool, in_place: bool
) -> Array:
    """`old`, which is empty or has the same breadth, followed by rows or columns of zeros.

    A buffer has spare capacity, so that appending `in_place` in a loop takes linear time.
    """
    old, element = materialize(builder, old), old.element
    assert old.memory
    header, data, row_stride, column_stride, _ = old.memory
    guard_size(builder, *shape)
    size, old_size = builder.multiply(*shape), count_elements(builder, old)
    byte_count, old_byte_count = (
        builder.multiply(n, _get_width(element)) for n in (size, old_size)
    )
    outer, inner = (row_stride, column_stride) if is_vertical else (column_stride, row_stride)
    breadth = shape[is_vertical]
    is_packed = builder.conjoin(
        builder.disjoin(builder.test_equal(outer, breadth), builder.test_equal(old_size, breadth)),
        builder.disjoin(builder.test_equal(inner, 1), builder.test_equal(breadth, 1)),
    )
    has_capacity = in_place and builder.conjoin(
        builder.test_equal(_load_header(builder, "i64", header, abi.USED), old_size),
        builder.compute(f"icmp eq ptr {data}, {_load_header(builder, 'ptr', header, abi.START)}"),
        builder.compare("slt", byte_count, _load_header(builder, "i64", header, abi.CAPACITY)),
        is_packed,
    )
    slot = builder.spill("ptr", header)
    with builder.emit_if(builder.negate(has_capacity)):
        moved = allocate(builder, element, *shape, is_vertical)
        assert moved.memory

        def move_elements() -> None:
            ordered = old._replace(is_row_major=is_vertical)
            with iterate_elements(builder, ordered, SEQUENTIAL) as position:
                store_element(builder, moved, *position, old.load(*position))

        block = ("ptr", moved.memory.data), ("ptr", data), ("i64", old_byte_count)
        builder.emit_if_else(
            is_packed, lambda: builder.call("memmove", "ptr", *block), move_elements
        )
        builder.store("ptr", moved.memory.buffer, slot)
    grown = _make_packed_view(builder, element, shape, builder.load("ptr", slot), is_vertical)
    assert grown.memory
    builder.store("i64", size, builder.offset_pointer(grown.memory.buffer, abi.USED))
    padding = builder.offset_pointer(grown.memory.data, old_byte_count, "i8")
    padding_size = builder.subtract(byte_count, old_byte_count)
    builder.call("memset", "ptr", ("ptr", padding), ("i32", 0), ("i64", padding_size))
    return grown
