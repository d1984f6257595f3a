"""Tracing one call of a port: what each of its variables held, line by line."""

import inspect
from contextlib import suppress
from dataclasses import dataclass, field
from types import FrameType
from typing import Any, NamedTuple

import numpy as np

from octport.check.forms import as_numbers
from octport.check.functions.handles import bind_handles
from octport.check.functions.port_side import (
    CallResult,
    Port,
    PortCall,
    copy_argument,
    invoke_port,
    is_mutated,
    load_port,
)
from octport.check.functions.tracing import set_trace
from octport.runtime.spelling import octave_name
from octport.runtime.values import Array

MAX_STEP_COUNT = 300


class Step(NamedTuple):
    line: int
    name: str
    value: Array


@dataclass
class Trace:
    file: str = ""
    steps: list[Step] = field(default_factory=list)
    return_line: int | None = None
    broadcast: str = ""  # the first time that a column met a 1-D array of its length


def trace_port(port: Port, call: PortCall, detects_broadcast: bool) -> CallResult:
    function = load_port(port)
    code = getattr(inspect.unwrap(function), "__code__", None)
    trace = Trace(code.co_filename if code else "")
    latest: dict[str, Array] = {}
    line = 0

    def trace_call(frame: FrameType, event: str, argument: Any) -> Any:
        return trace_line if frame.f_code is code and not line else None

    def trace_line(frame: FrameType, event: str, argument: Any) -> Any:
        nonlocal line
        for name, value in frame.f_locals.items() if len(trace.steps) < MAX_STEP_COUNT else ():
            array = as_numbers(value)
            if array is not None and (name not in latest or is_mutated(array, latest[name])):
                latest[name] = array.copy()
                trace.steps.append(Step(line, octave_name(name), latest[name]))
        line = trace.return_line = frame.f_lineno
        return trace_line

    args = bind_handles(
        [copy_argument(arg) for arg in call.convention.convert(call.args)], call.convention
    )
    if detects_broadcast:
        array_type = _create_broadcast_detector(trace)
        args = [arg.view(array_type) if isinstance(arg, np.ndarray) else arg for arg in args]
    with suppress(Exception), set_trace(trace_call):  # the steps before an error are still useful
        invoke_port(function, args, call)
    return CallResult(trace)


def _create_broadcast_detector(trace: Trace) -> type:
    class InstrumentedArray(np.ndarray):
        def __array_ufunc__(self, ufunc: Any, method: Any, /, *inputs: Any, **options: Any) -> Any:
            shapes = sorted(np.shape(operand) for operand in inputs)
            is_column_and_1d = len(shapes) == 2 and shapes[1] == (*shapes[0], 1)
            is_broadcast = is_column_and_1d and len(shapes[0]) == 1 and shapes[0][0] > 1
            if is_broadcast and method == "__call__" and not ufunc.signature:
                description = (
                    f"{shapes[1]} meets {shapes[0]} on line {trace.return_line} of the port"
                )
                trace.broadcast = trace.broadcast or description
            if targets := options.get("out"):
                options["out"] = tuple(map(unwrap_array, targets))
            result = getattr(ufunc, method)(*map(unwrap_array, inputs), **options)
            return result.view(InstrumentedArray) if isinstance(result, np.ndarray) else result

    def unwrap_array(value: Any) -> Any:
        return value.view(np.ndarray) if isinstance(value, InstrumentedArray) else value

    return InstrumentedArray
