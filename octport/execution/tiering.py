"""Moving a running loop to a higher tier, between two of its iterations.

    for i in range(n):      for i in <hook>.iterate(range(n)):
    while x < 1:            while <hook>.poll() and x < 1:

A hook takes the iterations that it can run faster, and writes their variables into the frame.
"""

import sys
from collections.abc import Callable, Generator, Iterable, Iterator
from functools import partial
from itertools import chain, islice
from math import inf
from types import CodeType, FrameType, FunctionType
from typing import Any, NamedTuple

import numpy as np

from octport.backends.llvm import interface
from octport.execution import hooks
from octport.execution.hooks import EXHAUSTED, EXITED, RETURNED, Site, Specializer, Variants
from octport.execution.type_keys import get_key
from octport.runtime import control, workspace
from octport.runtime.spelling import variable_name
from octport.runtime.values import DOUBLE, Value, from_array, to_array
lazy from octport.execution.column_layout import make_columns_contiguous

type Converter = Callable[[Any], Iterable[Value]]  # from remaining values to the loop's own

# The form in which the code around a loop holds a variable, whenever that is a scalar.
AS_NUMPY, AS_PYTHON, AS_ARRAY, AS_INT = range(4)
_AT_HEAD, _AT_EXIT, _AT_ERROR = range(3)
_SCALARS = (int, float, bool, complex, np.float64, np.bool_, np.complex128)
_REALS = (int, float, np.float64)
_ENTRY_COST = 25_000  # to move the variables in and out
_ASSUMED_RUN_COUNT = 3  # of an inner loop
_MAX_DEFERRED_WORK = 1_000_000  # of one run of an inner loop
_MAX_CHUNK, _MIN_CHUNK = 1 << 16, 64
_MAX_COMPILE_COUNT = 6
_MAX_EXACT_INTEGER = 2**53
_SCAN_LIMIT = 4096


class LoopInfo(NamedTuple):
    site: Site
    parent: Site | None  # of the enclosing loop
    cost: int  # of one iteration
    may_exit: bool  # by `break` or `return`
    inputs: list[str]
    whole_inputs: list[str]  # those whose every element an iteration may compute with
    column_inputs: list[str]  # those of which it takes columns, and never rows
    persistent_holder: str  # the global name of its function's persistent variables, or empty


class LoopState:
    """What the hooks of one loop, in tiers 0 and 1, have in common."""

    def __init__(self, mode: str) -> None:
        self.hooks: list[LoopHook] = []
        self.parent: LoopState | None = None
        self.may_defer = mode != hooks.ALWAYS
        self.kernels: list[interface.CompiledLoop] = []
        self.variants: Variants[CodeType] = Variants()
        self.compile_count = 0
        self.work = 0  # since a kernel last paid, or was last asked for
        self.compile_threshold: float = 0 if mode == hooks.ALWAYS else hooks.COMPILE_THRESHOLD
        if mode in (hooks.GENERIC, hooks.SPECIALIZED):
            self.compile_threshold = inf

    def defer_to_parent(self) -> bool:
        """Once, make the enclosing loop hot in this one's place, which saves compiling both."""
        parent = self.parent
        if not (self.may_defer and parent and parent.hooks) or parent.compile_count:
            return False
        self.may_defer = parent.may_defer = False
        parent.work, self.work = hooks.COMPILE_THRESHOLD, self.work // 2
        for hook in parent.hooks:
            hook.countdown = 0
        return True


class LoopHook:
    """Checks its loop's hotness after `countdown` more iterations, at growing intervals."""

    def __init__(
        self,
        specializer: Specializer,
        state: LoopState,
        info: LoopInfo,
        forms: dict[str, tuple[int, int, int]],  # of each output, at the head, exit and an error
        is_generic: bool,
    ) -> None:
        self.specializer, self.state, self.info, self.forms = specializer, state, info, forms
        state.hooks.append(self)
        mode = self.mode = specializer.mode
        self.is_forced = hooks.is_forced(mode)
        self.max_short_length = -1 if self.is_forced else 2 * _ENTRY_COST // info.cost
        self.countdown = self.interval = 0 if self.is_forced else 1
        self.cost = info.cost  # with the elements of its arrays, once those have been counted
        # The work that is left until tier 1.
        self.budget: float = 0 if self.is_forced else hooks.SPECIALIZE_THRESHOLD
        if not is_generic or mode == hooks.GENERIC:
            self.budget = inf
        self.is_specialized = self.has_pending_return = False

    def poll(self) -> bool:
        """Before each iteration of a `while` or `do`. False once a higher tier has ended it."""
        if self.countdown > 0 and not self.is_specialized:
            self.countdown -= 1
            return True
        frame = sys._getframe(1)
        while True:
            if self.countdown <= 0 and self._check_hotness(frame, None)[0]:
                return False
            if (status := self._run_variant(frame, None, self.countdown)[0]) != EXHAUSTED:
                self.countdown -= 1
                return status is None

    def take_return(self) -> bool:
        """After the loop: whether tier 1 left it by `return`."""
        has_returned, self.has_pending_return = self.has_pending_return, False
        return has_returned

    def iterate(self, values: Any, convert: Converter = iter, depth: int = 1) -> Iterable[Value]:
        """Those of `values`, a range or an array, that the calling tier has to take itself."""
        try:
            length = len(values)
        except OverflowError:
            return convert(values)
        if length <= self.max_short_length or not length:
            return convert(values)
        if length <= self.countdown and not (self.info.may_exit or self.is_specialized):
            self.countdown -= length
            return convert(values)
        return chain.from_iterable(self._split(sys._getframe(depth), values, convert))

    def iterate_steps(self, *bounds: Value) -> Iterable[Value]:
        """In place of `oc.steps`."""
        start, step, stop = bounds if len(bounds) == 3 else (bounds[0], 1, bounds[1])
        if type(start) in _REALS and type(step) in _REALS and type(stop) in _REALS:
            last = min(stop, _MAX_EXACT_INTEGER - 1)
            is_counting = 0 < start < _MAX_EXACT_INTEGER and abs(step) > 0 and last > 0
            if is_counting and start.is_integer() and step.is_integer() and last.is_integer():
                counts = range(int(start), int(last) + (1 if step > 0 else -1), int(step))
                return self.iterate(counts, _to_doubles, 2)
        values = control.steps(*bounds)
        if type(values) is chain:
            return chain.from_iterable(self._split_stream(sys._getframe(1), values))
        return self.iterate(values, iter, 2) if type(values) is np.ndarray else values

    def iterate_columns(self, value: Value) -> Iterable[Value]:
        """In place of `oc.each_column`."""
        columns = control.each_column(value)
        if type(columns) is np.ndarray:
            return self.iterate(columns, iter, 2)
        if type(columns) is tuple or (array := to_array(value)).ndim > 2:
            return columns
        return self.iterate(array.T.copy(), _to_columns, 2)

    def _split_stream(self, frame: FrameType, values: Iterator[float]) -> Iterator[Any]:
        size = _MIN_CHUNK
        while len(chunk := np.fromiter(islice(values, size), float)):
            if (yield from self._split(frame, chunk, iter)):
                return
            size = min(8 * size, _MAX_CHUNK)

    def _split(
        self, frame: FrameType, values: Any, convert: Converter
    ) -> Generator[Any, None, bool]:
        """Yields the calling tier's share. Returns whether a higher tier left the loop."""
        while len(values):
            if self.countdown <= 0:
                has_exited, count = self._check_hotness(frame, values)
                if has_exited or not len(values := values[count:]):
                    return has_exited
            count = min(max(self.countdown, 1), len(values))
            if self.info.may_exit:  # a chunk that is cut short goes uncounted
                count = min(count, max(_MIN_CHUNK, self.interval >> 4))
            status, count = self._run_variant(frame, values, count)
            if status is None:
                yield convert(values[:count])
                self.countdown -= count
            elif status != EXHAUSTED:
                return True
            values = values[count:]
        return False

    def _check_hotness(self, frame: FrameType, values: Any) -> tuple[bool, int]:
        """Run what tier 2 can run: whether it left the loop, and how many values it took."""
        state, info = self.state, self.info
        state.work += self.interval * info.cost
        ahead = 0 if values is None or info.may_exit else len(values)
        result = None
        if not hooks.is_observed(self.mode):
            run_count = _ASSUMED_RUN_COUNT if info.parent else 1
            is_hot = state.work + run_count * ahead * info.cost >= state.compile_threshold
            if is_hot and 0 < ahead * info.cost < _MAX_DEFERRED_WORK:
                is_hot = not state.defer_to_parent()
            if (is_hot or state.kernels) and interface.can_iterate(values):
                result = self._run_kernel(frame, values, is_hot)
            if not (self.is_specialized or self.budget == inf):
                arrays = map(self._read_variables(frame).get, info.whole_inputs)
                sizes = (array.size for array in arrays if type(array) is np.ndarray)
                self.cost = info.cost + sum(sizes)
                self.budget -= self.interval * self.cost
                self.is_specialized = self.budget <= ahead * self.cost
        if result and (result.saved_time > 0 or self.is_forced):
            # The next use of a finished loop starts in tier 2; a failed iteration is run here.
            is_over = result.has_exited or (
                values is not None and result.iteration_count == len(values)
            )
            state.work, self.interval = 0, 1
            self.countdown = int(values is None or not is_over)
        else:
            self.countdown = self.interval = max(2 * self.interval, 1)
            if self.is_specialized and state.compile_threshold == inf and not state.kernels:
                self.countdown = _MAX_EXACT_INTEGER
        return (result.has_exited, result.iteration_count) if result else (False, 0)

    def _run_kernel(
        self, frame: FrameType, values: Any, is_hot: bool
    ) -> interface.LoopResult | None:
        state = self.state
        if is_hot and not state.compile_count:
            make_columns_contiguous(frame, self.info.column_inputs)
        variables = self._read_variables(frame)
        if holder := frame.f_globals.get(self.info.persistent_holder):
            variables = vars(holder) | variables
        results = (kernel.run(variables, values) for kernel in state.kernels)
        result = next(filter(None, results), None)
        # A first iteration often has types of its own, such as an empty array that then grows.
        is_settled = not state.kernels or self.interval >= 4 or self.is_forced
        if result is None and is_hot and is_settled:
            state.compile_count, state.work = state.compile_count + 1, 0
            state.compile_threshold *= 2
            is_enabled = self.mode != hooks.NEVER and interface.is_available()
            if not is_enabled or state.compile_count == _MAX_COMPILE_COUNT:
                state.compile_threshold = inf
            if is_enabled and (
                kernel := self.specializer.compile_loop(self.info.site, variables, values)
            ):
                state.kernels.append(kernel)
                result = kernel.run(variables, values)
        if result:
            self._write_variables(
                frame, _AT_EXIT if result.has_exited else _AT_HEAD, result.variables
            )
            if result.interruption:
                raise result.interruption
        return result

    def _run_variant(self, frame: FrameType, values: Any, count: int) -> tuple[int | None, int]:
        """Run up to `count` iterations in tier 1: how it ended, or None, and their number."""
        is_worthwhile = count > 1 and count * self.cost > _ENTRY_COST
        if not self.is_specialized or not (is_worthwhile or self.mode == hooks.SPECIALIZED):
            return None, count
        if values is None:
            kind, bounds = "loop", [count]
        elif type(values) is range and abs(values.step) == 1:
            kind, bounds = "up" if values.step > 0 else "down", [values[0], values[count - 1]]
        else:
            chunk = values[: (count := min(count, _MAX_CHUNK))]
            columns = np.array(chunk, DOUBLE) if type(chunk) is range else chunk
            kind, bounds = "loop", [from_array(np.atleast_2d(columns.T))]
        arguments = [*bounds, *self._read_variables(frame).values()]
        scan_limit = min(count, _SCAN_LIMIT) * self.info.cost // 100
        keys = (kind, *(get_key(argument, scan_limit) for argument in arguments))
        create = partial(self.specializer.specialize, "loop", self.info.site)
        if (code := self.state.variants.get(keys, create)) is None:
            return None, count
        frame.f_globals.setdefault("np", np)
        outputs: dict[str, Value] = {}
        point = _AT_ERROR
        try:
            status = FunctionType(code, frame.f_globals)(outputs, *arguments)
            point = _AT_HEAD if status == EXHAUSTED else _AT_EXIT
        finally:
            self._write_variables(frame, point, outputs)
        self.has_pending_return = status == RETURNED
        self.countdown -= count if status == EXHAUSTED else count // 2
        return EXITED if status == RETURNED else status, count

    def _read_variables(self, frame: FrameType) -> dict[str, Value]:
        scope = frame.f_locals
        return {name: workspace.lookup(scope, name) for name in self.info.inputs}

    def _write_variables(self, frame: FrameType, point: int, values: dict[str, Value]) -> None:
        scope = frame.f_locals
        for name, forms in self.forms.items():
            if (value := values.get(name)) is not None:
                scope[variable_name(name)] = _convert_scalar(value, forms[point])


def _to_doubles(counts: range) -> Iterable[Value]:
    return map(np.float64, counts)


def _to_columns(transposed: Any) -> Iterable[Value]:
    return control.each_column(transposed.T)


def _convert_scalar(value: Value, form: int) -> Value:
    is_1x1 = type(value) is np.ndarray and value.shape == (1, 1)
    if type(value[0, 0] if is_1x1 and value.dtype.kind in "fbc" else value) not in _SCALARS:
        return value
    array = to_array(value)
    if form == AS_ARRAY:
        return array
    return (
        array[0, 0]
        if form == AS_NUMPY
        else array.item()
        if form == AS_PYTHON
        else int(array.item())
    )
