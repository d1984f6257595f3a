"""The binary interface between a kernel and Python: tags, requests, and offsets into the state."""

from typing import NamedTuple

# The tag of a variable, or the element type of an array. An array's tag is ARRAY plus its
# element type. INT is a double that is held in an integer register; OBJECT is any Python object.
UNDEFINED, FLOAT, INT, BOOL, CHAR, OBJECT, EMPTY_RANGE = range(7)
ARRAY = 8

# The kernel's return status. After ROLLED_BACK, the state is that of the start of an iteration.
FINISHED, ROLLED_BACK = range(2)

# Requests from the kernel to Python.
POLL, ALLOCATE, DRAW, MULTIPLY, COUNT_RANGE = range(5)

# Offsets into the state, an array of 64-bit words.
CALLBACK, UNDO_LOG, REQUEST, ARGUMENTS = 0, 1, 2, 3
FIRST, STEP, LENGTH, ITERATION_COUNT, WORK, ATTEMPTED_WORK, IS_EXHAUSTED, STREAMS = range(18, 26)

# Offsets into a random stream's record.
STREAM_NAMES = ("rand", "randn")
DRAWN, COMMITTED, AVAILABLE, NUMBERS = range(STREAM_SIZE := 4)
RECORDS = STREAMS + STREAM_SIZE * len(STREAM_NAMES)

# Offsets into a variable's record. Strides count elements. RANGE is a base, a step and a limit.
TAG, NUMBER, BUFFER, DATA, ROWS, COLUMNS, ROW_STRIDE, COLUMN_STRIDE, IS_RANGE, RANGE = range(10)
RECORD_SIZE = RANGE + 3

# Offsets into a buffer's header. USED is the size of the one array that may grow in place.
REFERENCE_COUNT, CAPACITY, START, USED = range(HEADER_SIZE := 4)
BUFFERS_PER_SITE = 6

UNDO_LOG_CAPACITY = 1 << 19
FLINTMAX = 1 << 53
MANY = 2  # in a `Layout`, any length above 1


class Layout(NamedTuple):
    """The signature of an array. `is_row_major` only chooses the order of loops."""

    element: int
    rows: int
    columns: int
    is_row_major: bool
