"""The calls of one user function: their types, and a sample of their arguments."""

import sys
from collections import Counter
from collections.abc import Hashable
from itertools import takewhile
from types import FrameType
from typing import Any

from octport.analysis.observations import ObservedCall, get_category
from octport.analysis.type_table import Callee
from octport.builtins.registry import get_builtin
from octport.execution import tracebacks
from octport.execution.dispatcher import FunctionLink
from octport.ir import nodes as ir
from octport.migration.recording.node_probes import CoverageProbe
from octport.migration.recording.results import CallSample
from octport.migration.recording.snapshots import SnapshotStore
from octport.migration.recording.value_probes import (
    TypeReader,
    ValueProbe,
    get_value_key,
    merge_alternatives,
)
from octport.runtime import calls, functions, workspace
from octport.runtime.values import Value
from octport.types import value_type as t
from octport.types.lattice import join, join_all
from octport.types.value_type import ValueType

GENERATED_ORIGIN = "generated inputs"
# The first call often has trivial arguments, such as zero weights.
_SAMPLED_CALL_NUMBERS = frozenset([1, 2, 10, 100])
_MAX_SAMPLE_COUNT = 24


class _Signature:
    """The calls whose arguments have the same keys."""

    def __init__(self, reader: TypeReader, argument_count: int) -> None:
        self.arguments = [ValueProbe(reader) for _ in range(argument_count)]
        self.results: list[ValueProbe] = []
        self.call_count = 0
        self.returned_counts: Counter[int] = Counter()  # by nargout


# The signature, the arguments, the count of statements reached so far, and the global variables.
type _OpenCall = tuple[_Signature, tuple[Value, ...], int, dict[str, Value]]


class CallProbe:
    def __init__(self, function: ir.Function, reader: TypeReader, store: SnapshotStore) -> None:
        self.function, self._reader, self._store = function, reader, store
        self.coverage = CoverageProbe()
        self.is_callback = function.kind == "anonymous"
        self.has_returned = False
        self.samples: list[CallSample] = []
        self._signatures: dict[Hashable, _Signature] = {}

    def enter(self, *arguments: Value) -> _OpenCall:
        while arguments and arguments[-1] is None:
            arguments = arguments[:-1]
        key = tuple(map(get_value_key, arguments))
        if (signature := self._signatures.get(key)) is None:
            signature = self._signatures[key] = _Signature(self._reader, len(arguments))
        signature.call_count += 1
        for probe, argument in zip(signature.arguments, arguments, strict=True):
            probe.observe(argument)
        if not self.is_callback:
            self.is_callback = _is_indirect_call(sys._getframe(2))
        # A store to a global variable replaces its value, so a shallow copy keeps the old one.
        return signature, arguments, len(self.coverage.indices), vars(workspace.GLOBALS).copy()

    def leave_closure(self, call: _OpenCall, result: Value) -> Value:
        self._observe_results(call[0], result if type(result) is tuple else (result,))
        return result

    def leave(self, call: _OpenCall, *outputs: Value) -> None:
        signature, arguments, reached_count, global_values = call
        self._observe_results(signature, outputs)
        self.has_returned = True
        if len(self.samples) >= _MAX_SAMPLE_COUNT:
            return
        entry = sys._getframe(2)
        if _is_entry(entry):
            nargout = entry.f_locals["nargout"] or 0
        else:
            nargout = len([*takewhile(lambda output: output is not None, outputs)])
        signature.returned_counts[nargout] += 1
        number = signature.returned_counts[nargout]
        is_new = number == 1 or len(self.coverage.indices) > reached_count
        has_room = len(self.samples) < _MAX_SAMPLE_COUNT // 2
        if is_new or (number in _SAMPLED_CALL_NUMBERS and has_room):
            sample = CallSample(arguments, nargout, _describe_origin(entry), global_values)
            self.samples += filter(None, [self._store.copy_sample(sample)])

    def _observe_results(self, signature: _Signature, outputs: tuple[Value, ...]) -> None:
        while len(signature.results) < len(outputs):
            signature.results.append(ValueProbe(self._reader))
        for probe, output in zip(signature.results, outputs, strict=False):
            if output is not None:
                probe.observe(output)

    def get_calls(self) -> list[ObservedCall]:
        merged: dict[Hashable, ObservedCall] = {}
        for signature in self._signatures.values():
            arguments = [join_all(probe.get_alternatives()) for probe in signature.arguments]
            results = [probe.get_alternatives() for probe in signature.results]
            results += [()] * (len(self.function.outputs) - len(results))
            key, count = tuple(map(get_category, arguments)), signature.call_count
            if earlier := merged.get(key):
                arguments = list(map(join, earlier.arguments, arguments, strict=True))
                results += [()] * (len(earlier.results) - len(results))
                for index, alternatives in enumerate(earlier.results):
                    results[index] = merge_alternatives(alternatives, results[index])
                count += earlier.count
            merged[key] = ObservedCall(tuple(arguments), tuple(results), count)
        return list(merged.values())


def _is_entry(frame: FrameType) -> bool:
    """Whether `frame` is that of `@oc.function`, which a call from tier 1 may bypass."""
    return frame.f_globals is vars(functions)


def _is_indirect_call(entry: Any) -> bool:
    """Whether a handle, a name or `eval` led to `entry`, the caller of a function's body."""
    if not _is_entry(entry):
        return False
    frame = entry.f_back
    while frame.f_globals is entry.f_globals:
        frame = frame.f_back
    if frame.f_code is calls.call.__code__:
        frame = frame.f_back
        frame = frame.f_back if frame.f_code.co_name == "resolve" else frame
    frame = frame.f_back if frame.f_code is FunctionLink._link.__code__ else frame
    is_user_code = frame.f_code.co_filename in tracebacks.source_maps
    return not is_user_code and frame.f_code.co_name not in ("run_script", "call_function")


def _describe_origin(frame: FrameType | None) -> str:
    while frame and frame.f_code.co_filename not in tracebacks.source_maps:
        frame = frame.f_back
    location = frame and tracebacks.source_line(frame.f_code.co_filename, frame.f_lineno)
    return f"the call at {location[0].name}:{location[1]}" if location else GENERATED_ORIGIN


def get_handle_type(handle: Any) -> ValueType:
    """With the function that it calls as the target, if that is instrumented or a builtin."""
    while isinstance(handle, calls.Handle) and isinstance(handle.function, calls.Handle):
        handle = handle.function
    function = handle.function if isinstance(handle, calls.Handle) else handle
    code = getattr(getattr(function, "__wrapped__", function), "__code__", None)
    for constant in code.co_consts if code else ():
        if isinstance(constant, CallProbe):
            return t.make_handle(Callee(constant.function))
    is_named = isinstance(handle, calls.Handle) or getattr(handle, "__name__", "<")[0] != "<"
    name = calls.handle_text(handle) if is_named else ""
    is_builtin = not hasattr(function, "is_port") and get_builtin(name)
    return t.make_handle(name) if is_builtin else t.FUNCTION
