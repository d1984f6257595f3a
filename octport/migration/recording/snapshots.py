"""Copies of sampled arguments, which the running program may go on to overwrite."""

import copy

import numpy as np

from octport.migration.recording.results import CallSample, RecordedHandle
from octport.runtime import calls
from octport.runtime.formats.closures import captured_by
from octport.runtime.values import Object, Struct, Value

_SHARED_BYTES = 2**14  # an array of this size is stored once, however many calls pass it
_MAX_TOTAL_BYTES = 2**27


class _BudgetError(Exception):
    pass


class SnapshotStore:
    def __init__(self) -> None:
        self._shared: list[np.ndarray] = []
        self._byte_count = 0
        self._has_handles = False

    def copy_sample(self, sample: CallSample) -> CallSample | None:
        """None if its large arrays would exceed the store's limit."""
        self._has_handles = False
        try:
            arguments = tuple(map(self._copy_value, sample.arguments))
            global_values = self._copy_fields(sample.global_values)
        except _BudgetError, RecursionError:
            return None
        return sample._replace(
            arguments=arguments, global_values=global_values, has_handles=self._has_handles
        )

    def _copy_fields(self, fields: dict[str, Value]) -> dict[str, Value]:
        return {name: self._copy_value(value) for name, value in fields.items()}

    def _copy_value(self, value: Value) -> Value:
        if isinstance(value, np.ndarray):
            return self._copy_array(value)
        if isinstance(value, Struct):
            return Struct(**self._copy_fields(vars(value)))
        if isinstance(value, Object):
            return copy.deepcopy(value)
        if isinstance(value, float) or not callable(value):
            return float(value) if type(value) is int or callable(value) else value
        self._has_handles, text = True, calls.handle_text(value)
        captured = captured_by(value, text) if text.startswith("@") else {}
        return RecordedHandle(text, self._copy_fields(captured))

    def _copy_array(self, array: np.ndarray) -> np.ndarray:
        if array.dtype.hasobject:
            duplicate = array.copy()
            for part in [duplicate[name] for name in array.dtype.names or ()] or [duplicate]:
                for index in np.ndindex(part.shape if part.dtype.kind == "O" else 0):
                    part[index] = self._copy_value(part[index])
            return duplicate
        if array.nbytes < _SHARED_BYTES:
            return array.copy()
        for stored in self._shared:
            is_alike = stored.dtype == array.dtype and stored.shape == array.shape
            if is_alike and stored.flat[-1] == array.flat[-1] and np.array_equal(stored, array):
                return stored
        if self._byte_count + array.nbytes > _MAX_TOTAL_BYTES:
            raise _BudgetError
        self._byte_count += array.nbytes
        self._shared.append(array.copy(order="K"))
        return self._shared[-1]
