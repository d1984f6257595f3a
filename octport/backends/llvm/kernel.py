"""Running a compiled loop: moving its variables in and out, and serving its requests."""

from _thread import allocate_lock
from typing import Any

import numpy as np

from octport.backends.llvm import abi, engine
from octport.backends.llvm.abi import ARRAY, BOOL, CHAR, FLOAT, HEADER_SIZE
from octport.backends.llvm.inputs import InputReader, KernelPlan
from octport.backends.llvm.interface import HandleResolver, LoopResult, LoopValues, Variables
from octport.runtime import ranges, values
from octport.runtime.values import Array, Value
lazy from octport.backends.llvm.random_buffer import RandomBuffer

_DTYPES = {FLOAT: values.DOUBLE, BOOL: np.dtype(bool), CHAR: values.CHAR}
_SCALAR_TYPES: dict[int, Any] = {
    FLOAT: np.float64,
    BOOL: np.bool_,
    CHAR: lambda code: chr(int(code)),
}
_HEADER_BYTES = 8 * HEADER_SIZE
_ALIGNMENT = 64
_MAX_RETAINED_BYTES = 1 << 18  # a larger buffer is not kept for the next run
_ENTRY_COST = 25_000  # nanoseconds, to move the variables in and out
_SPEEDUP = 16  # of a kernel, for the cost of an iteration that was rolled back


def _get_address(array: Array) -> int:
    return array.ctypes.data


class _ArrayInterface:
    """Shows NumPy the array that `words` describe from `offset` on, and keeps `owner` alive."""

    def __init__(self, words: Any, offset: int, dtype: np.dtype[Any], owner: Any = None) -> None:
        data, rows, columns, row_stride, column_stride = words[offset : offset + 5]
        self.owner = owner
        self.__array_interface__ = {
            "data": (data, False),
            "shape": (rows, columns),
            "strides": (row_stride * dtype.itemsize, column_stride * dtype.itemsize),
            "typestr": dtype.str,
            "version": 3,
        }


class Kernel:
    def __init__(self, plan: KernelPlan, resolve_handle: HandleResolver) -> None:
        """May raise `UnsupportedError`."""
        self.plan, self._resolve_handle = plan, resolve_handle
        self._function = engine.load_function(plan.module)
        self._lock = allocate_lock()
        self._state = np.zeros(plan.state_size, np.int64)
        self._words: Any = self._state.data
        self._numbers: Any = self._state.view(float).data
        # After the headers of the kernel's own buffers comes one for each input.
        self._headers = np.zeros((plan.buffer_count + len(plan.inputs), HEADER_SIZE), np.int64)
        self._first_header = _get_address(self._headers)
        self._buffers: dict[int, Array] = {}  # by the address of a header
        self._retired_buffers: list[Array] = []  # the undo log may still point into these
        self._random_buffers: dict[int, RandomBuffer] = {}
        self._undo_log = np.empty(2 * abi.UNDO_LOG_CAPACITY, np.int64)
        self._callback = self._serve_request
        self._state[[abi.CALLBACK, abi.UNDO_LOG]] = id(self._callback), _get_address(self._undo_log)
        for record in plan.outputs.values():
            self._state[record + abi.BUFFER] = self._first_header
        self._initial_state, self._state_address = self._state.copy(), _get_address(self._state)

    def run(self, variables: Variables, remaining: LoopValues) -> LoopResult | None:
        """None if the kernel was compiled for other signatures."""
        reader = InputReader(variables, self._resolve_handle)
        if not self.plan.accepts(reader, remaining) or not self._lock.acquire(blocking=False):
            return None
        try:
            borrowed = self._enter(reader.values, remaining)
            status, interruption = self._call_function()
            outputs = self._read_outputs(variables, borrowed)
        finally:
            self._release_buffers()
            self._lock.release()
        iteration_count, work, attempted, is_exhausted = self._words[
            abi.ITERATION_COUNT : abi.STREAMS
        ]
        saved_time = work - max(attempted - work, 0) // _SPEEDUP - _ENTRY_COST
        has_exited = status == abi.FINISHED and not is_exhausted
        return LoopResult(outputs, iteration_count, has_exited, saved_time, interruption)

    def _call_function(self) -> tuple[int, BaseException | None]:
        """A request that raises makes the kernel roll back and return."""
        try:
            return self._function(self._state_address, self._first_header), None
        except MemoryError:  # a lower tier needs no spare capacity, or gives Octave's error
            return abi.ROLLED_BACK, None
        except BaseException as interruption:
            return abi.ROLLED_BACK, interruption

    def _enter(self, arguments: list[Value], remaining: LoopValues) -> dict[int, Array]:
        """Returns the arrays that the kernel borrows, by the address of their header."""
        words, borrowed = self._words, {}
        self._state[:] = self._initial_state
        self._headers[:, abi.REFERENCE_COUNT], self._headers[:, abi.USED] = 0, -1
        if isinstance(remaining, range):
            words[abi.FIRST], words[abi.STEP] = remaining.start, remaining.step
        elif remaining is not None:
            words[abi.FIRST], words[abi.STEP] = _get_address(remaining), remaining.strides[0] // 8
        words[abi.LENGTH] = 0 if remaining is None else len(remaining)
        header = self._first_header + _HEADER_BYTES * self.plan.buffer_count
        for value, (_, _, signature, record) in zip(arguments, self.plan.inputs, strict=True):
            if record is None:
                continue
            if type(signature) is int:
                number = value.item() if type(value) is np.ndarray else value
                self._numbers[record + abi.NUMBER] = float(
                    ord(value) if signature == CHAR else number
                )
                continue
            array = borrowed[header] = values.to_array(value)
            words[record + abi.BUFFER], words[record + abi.DATA] = header, _get_address(array)
            words[record + abi.ROWS], words[record + abi.COLUMNS] = array.shape
            words[record + abi.ROW_STRIDE] = array.strides[0] // array.itemsize
            words[record + abi.COLUMN_STRIDE] = array.strides[1] // array.itemsize
            if range_form := values.form_of(array):
                words[record + abi.IS_RANGE] = 1
                for offset, number in enumerate(range_form, record + abi.RANGE):
                    self._numbers[offset] = number
            header += _HEADER_BYTES
        return borrowed

    def _read_outputs(self, variables: Variables, borrowed: dict[int, Array]) -> dict[str, Value]:
        outputs: dict[str, Value] = {}
        shared = dict(borrowed)  # what an output must not alias
        for name, record in self.plan.outputs.items():
            if (tag := self._words[record + abi.TAG]) in _SCALAR_TYPES:
                outputs[name] = _SCALAR_TYPES[tag](self._numbers[record + abi.NUMBER])
            elif tag == abi.EMPTY_RANGE:
                outputs[name] = np.empty((1, 0))
            elif tag >= ARRAY:
                outputs[name] = self._read_array(record, variables.get(name), shared)
        return outputs

    def _read_array(self, record: int, old: Value, shared: dict[int, Array]) -> Value:
        words, header = self._words, self._words[record + abi.BUFFER]
        if not (is_shared := header in shared):
            shared[header] = self._take_buffer(header)
        dtype, owner = _DTYPES[words[record + abi.TAG] - ARRAY], shared[header]
        array = np.asarray(_ArrayInterface(words, record + abi.DATA, dtype, owner))
        if array.size == 1 or dtype is values.CHAR:
            return values.from_array(array)
        is_range = bool(words[record + abi.IS_RANGE])
        if owner is old and _is_same_view(array, old) and is_range == bool(values.form_of(old)):
            return old
        array = array.copy(order="K") if is_shared else array
        if is_range and array.size:
            return values.with_form(array, tuple(self._numbers[record + abi.RANGE :][:3]))
        return array

    def _take_buffer(self, header: int) -> Array:
        self._get_header(header)[abi.CAPACITY] = 0
        return self._buffers.pop(header)

    def _release_buffers(self) -> None:
        for header, buffer in list(self._buffers.items()):
            if buffer.nbytes > _MAX_RETAINED_BYTES:
                self._take_buffer(header)
        self._retired_buffers.clear()
        while self._random_buffers:
            record, random_buffer = self._random_buffers.popitem()
            random_buffer.rewind(self._words[record + abi.COMMITTED])

    def _get_header(self, address: int) -> Array:
        return self._headers[(address - self._first_header) // _HEADER_BYTES]

    def _serve_request(self) -> None:
        """Any request, POLL too, lets Python handle Ctrl-C and run other threads."""
        words, first = self._words, abi.ARGUMENTS
        match words[abi.REQUEST]:
            case abi.ALLOCATE:
                self._allocate_buffer(words[first], 2 * words[first + 1] + _ALIGNMENT)
            case abi.MULTIPLY:
                left, right, result = (
                    np.asarray(_ArrayInterface(words, offset, values.DOUBLE))
                    for offset in range(first, first + 15, 5)
                )
                np.matmul(left, right, out=result)
            case abi.COUNT_RANGE:
                base, step, limit = self._numbers[first : first + 3]
                words[first] = count = int(min(ranges.count(base, step, limit), 2**62))
                self._numbers[first + 1] = ranges.last_value(base, step, limit, max(count, 1))
            case abi.DRAW:
                self._draw_block(words[first])

    def _allocate_buffer(self, header: int, capacity: int) -> None:
        if header in self._buffers:
            self._retired_buffers.append(self._buffers[header])
        buffer = self._buffers[header] = np.empty(capacity + _ALIGNMENT, np.uint8)
        start = -(-_get_address(buffer) // _ALIGNMENT) * _ALIGNMENT
        self._get_header(header)[abi.CAPACITY : abi.START + 1] = capacity, start

    def _draw_block(self, stream_index: int) -> None:
        words, record = self._words, abi.STREAMS + abi.STREAM_SIZE * stream_index
        if record not in self._random_buffers:
            self._random_buffers[record] = RandomBuffer(abi.STREAM_NAMES[stream_index])
        buffer = self._random_buffers[record]
        block = buffer.draw_block(words[record + abi.COMMITTED])
        words[record + abi.AVAILABLE] = buffer.count
        words[record + abi.NUMBERS] = _get_address(block) - 8 * (buffer.count - len(block))


def _is_same_view(first: Array, second: Array) -> bool:
    strides = zip(first.shape, first.strides, second.strides, strict=True)
    return (
        first.shape == second.shape
        and _get_address(first) == _get_address(second)
        and all(length < 2 or stride == other for length, stride, other in strides)
    )
