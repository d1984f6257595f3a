"""Recording every number that a port's variables hold during one call, for `lockstep`."""

import dis
import sysconfig
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from types import CodeType, FrameType, SimpleNamespace
from typing import Any

import numpy as np

import octport
from octport.check.functions.port_side import CallResult, Port, PortCall, call_port
from octport.check.functions.tracing import set_trace
from octport.runtime.spelling import octave_name
from octport.runtime.values import Array, Struct, Value

MAX_VALUE_COUNT = 16_000_000
MAX_COPIED_SIZE = 1000  # a copy of a larger array is neither recorded nor followed
_MIN_UPDATE_COUNT = 3  # of a variable that is part of a loop's state
_MAX_LIST_LENGTH = 64  # a longer list is a history, of which only the end is new
_MUTATING_OPCODES = {"STORE_SUBSCR", "STORE_SLICE", "STORE_ATTR", "POP_TOP"}
_PACKAGE_DIRECTORY = Path(octport.__file__).parent
_LIBRARY_DIRECTORIES = [str(_PACKAGE_DIRECTORY), *map(sysconfig.get_path, ("stdlib", "purelib"))]
type _VariableKey = tuple[CodeType, str]


@dataclass
class PortValues:
    """`values` is sorted, and leaves out counts, labels and halves, which are not rounded."""

    values: Array = field(default_factory=lambda: np.zeros(0))
    state_names: set[str] = field(default_factory=set)  # the variables that a loop updates
    returns_state: bool = False  # whether a returned number is the value of such a variable


def record_port_values(port: Port, call: PortCall) -> CallResult:
    recorder = _Recorder()
    with set_trace(recorder.trace_call):
        result = call_port(port, call)
    return result if result.error else CallResult(recorder.summarize(result.value))


@dataclass
class _History:
    chunks: list[Array] = field(default_factory=list)
    scalars: list[float] = field(default_factory=list)
    value_count: int = 0
    latest: Array = field(default_factory=lambda: np.zeros(0))


class _Recorder:
    def __init__(self) -> None:
        self._histories: dict[_VariableKey, _History] = defaultdict(_History)
        self._dropped_keys: set[_VariableKey] = set()
        self._large_array_digests: set[int] = set()
        self._value_count = 0

    def trace_call(self, frame: FrameType, event: str, argument: Any) -> Any:
        code = frame.f_code
        if not _is_user_file(code.co_filename):
            return None
        written_names, line = _find_written_names(code), frame.f_lineno

        def trace_line(frame: FrameType, event: str, argument: Any) -> Any:
            nonlocal line
            for name in written_names.get(line, ()):
                self._record((code, name), frame.f_locals.get(name))
            if event == "return":
                self._record((code, "return"), argument)
            line = frame.f_lineno
            return trace_line

        return trace_line

    def _record(self, key: _VariableKey, value: Value) -> None:
        if isinstance(value, float) and self._value_count < MAX_VALUE_COUNT:  # avoids NumPy's cost
            self._histories[key].scalars.append(value)
            self._histories[key].value_count += 1
            self._value_count += 1
            return
        if (
            isinstance(value, int | str)
            or key in self._dropped_keys
            or not (values := _flatten_numbers(value)).size
        ):
            return
        if values.size > MAX_COPIED_SIZE:
            if (digest := hash(values.tobytes())) in self._large_array_digests:
                return
            self._large_array_digests.add(digest)
        history = self._histories[key]
        changed = values[values != history.latest] if values.size == history.latest.size else values
        history.latest = values
        if changed.size:
            history.chunks.append(changed)
            history.value_count += changed.size
            self._value_count += changed.size
        if self._value_count > MAX_VALUE_COUNT:
            # The largest is a temporary, such as a layer's activations, more often than state.
            largest_key = max(self._histories, key=lambda key: self._histories[key].value_count)
            self._value_count -= self._histories.pop(largest_key).value_count
            self._dropped_keys.add(largest_key)

    def summarize(self, outputs: Value) -> PortValues:
        returned = _remove_exact_values(_flatten_numbers(outputs))
        summary, arrays = PortValues(), [np.zeros(0)]
        for (_, name), history in self._histories.items():
            scalars = np.unique(history.scalars)
            arrays.append(
                values := _remove_exact_values(np.concatenate([scalars, *history.chunks]))
            )
            if min(len(history.chunks) + scalars.size, values.size) >= _MIN_UPDATE_COUNT:
                summary.state_names.add(octave_name(name))
                summary.returns_state |= bool(np.isin(returned, values).any())
        summary.values = np.unique(np.concatenate(arrays))
        return summary


def _remove_exact_values(values: Array) -> Array:
    values = values[np.isfinite(values)]
    return values[(values % (1 / 1024) != 0) | (np.abs(values) > 2**31)]


def _flatten_numbers(value: Value, depth: int = 3) -> Array:
    """A copy of the floating-point numbers in `value`, with real and imaginary parts apart."""
    if isinstance(value, float | complex | np.ndarray):
        array = np.asarray(value)
        if array.dtype in (np.float64, np.complex128):
            return array.flatten().view(float)
        value = list(array.flat[:_MAX_LIST_LENGTH]) if array.dtype == object else None
    elif isinstance(value, Mapping):
        value = list(value.values())
    elif isinstance(value, Struct | SimpleNamespace) or hasattr(value, "__dataclass_fields__"):
        value = list(getattr(value, "__dict__", {}).values())
    if not (depth and isinstance(value, list | tuple) and value):
        return np.zeros(0)
    return np.concatenate([_flatten_numbers(item, depth - 1) for item in value[-_MAX_LIST_LENGTH:]])


@cache
def _is_user_file(file_name: str) -> bool:
    path = Path(file_name)
    is_library = file_name.startswith("<frozen") or any(
        map(path.is_relative_to, _LIBRARY_DIRECTORIES)
    )
    return not is_library or path.is_relative_to(_PACKAGE_DIRECTORY / "course")


@cache
def _find_written_names(code: CodeType) -> dict[int | None, set[str]]:
    """By line: the variables that it assigns, or all that it uses if it may mutate an object."""
    used, written = (defaultdict[int | None, set[str]](set) for _ in range(2))
    mutating_lines = set()
    for instruction in dis.get_instructions(code):
        line, names = instruction.line_number, instruction.argval
        if instruction.opcode in (*dis.haslocal, *dis.hasfree):
            names = names if isinstance(names, tuple) else (names,)
            used[line].update(names)
            written[line].update(names if instruction.opname.startswith("STORE") else ())
        elif instruction.opname in _MUTATING_OPCODES:
            mutating_lines.add(line)
    return written | {line: used[line] for line in mutating_lines}
