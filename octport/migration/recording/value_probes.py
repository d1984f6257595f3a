"""The join of the exact types of the values that pass one point of a running program.

Real scalars are read at every visit. Of other values the class and the shape are read at every
visit, and the elements at intervals that grow with the work already spent on them.
"""

from collections.abc import Callable, Hashable, Iterable
from math import copysign, inf, isfinite, ulp
from typing import Any

import numpy as np

from octport.analysis.live_types import get_exact_type
from octport.analysis.observations import Alternatives, get_category, get_shape_category
from octport.runtime.calls import Handle
from octport.runtime.values import DOUBLE, Struct, Value, shape_of
from octport.types import value_type as t
from octport.types.lattice import MAX_DEPTH, join, join_all, join_extents
from octport.types.value_type import Extent, ValueType

# Work is counted in array elements.
_SCAN_WORK, _WORK_PER_SKIPPED_VISIT = 2000, 200_000
_UNSAMPLED_VISIT_COUNT = 4
_LARGE_SCAN_WORK, _LARGE_SCAN_GROWTH = 100_000, 6


def get_value_key(value: Value) -> Hashable:
    """Cheap to compute, and different for values of different classes or shape categories."""
    kind: Any = type(value)
    if kind is np.ndarray:
        return value.dtype, get_shape_category(value.shape)
    if kind is np.float64 or kind is float or kind is int:
        return float
    if kind is Struct:
        return kind, *vars(value)
    if isinstance(value, str):
        return kind, min(len(value), 2)
    if isinstance(value, Handle):
        return value.text or value.function
    return value if callable(value) else kind


class TypeReader:
    """Computes exact types, and counts the work that this takes."""

    def __init__(self, get_handle_type: Callable[[Any], ValueType]) -> None:
        self._get_handle_type = get_handle_type
        self.work = 0

    def read_type(self, value: Value, depth: int) -> ValueType:
        self.work += _SCAN_WORK
        if type(value) is Struct and depth:
            fields = {name: self.read_type(item, depth - 1) for name, item in vars(value).items()}
            return t.make_struct(fields)
        if callable(value) and not isinstance(value, float):
            return self._get_handle_type(value)
        if type(value) is not np.ndarray or value.ndim != 2 or not value.size:
            return get_exact_type(value, depth)
        self.work += value.size
        if value.dtype is DOUBLE:
            elements = _describe_doubles(value)
        elif value.dtype.kind == "O" and depth:
            elements = t.make_cells(self._join_items(value.flat, depth - 1))
        elif value.dtype.kind == "V" and depth:
            names = value.dtype.names or ()
            elements = t.make_struct(
                {name: self._join_items(value[name].flat, depth - 1) for name in names}
            )
        else:
            return get_exact_type(value, depth)
        return elements.with_shape(*map(t.make_extent, value.shape))  # type: ignore[arg-type]

    def _join_items(self, items: Iterable[Value], depth: int) -> ValueType:
        probe = ValueProbe(self, depth)
        for item in items:
            self.work += _SCAN_WORK // 20
            probe.observe(item)
        return join_all(probe.get_alternatives())


def _describe_doubles(array: np.ndarray) -> ValueType:
    low, high = float(array.min()), float(array.max())
    if low != low:
        return get_exact_type(array)
    if low == 0 and np.signbit(array).any():
        low = -ulp(0)  # a lower bound of 0 excludes -0
    has_fraction = any(isfinite(bound) and not bound.is_integer() for bound in (low, high))
    is_integer_valued = not has_fraction and bool((array == np.floor(array)).all())
    return t.make_doubles(low, high, is_integer_valued, may_be_nan=False)


class _Sampler:
    """The visits of the values with one key."""

    __slots__ = ("category", "next_scan", "shape", "shapes", "visit_count", "work")

    def __init__(self) -> None:
        self.visit_count = self.next_scan = self.work = 0
        self.category: Hashable = None  # of the last value that was scanned
        self.shape: tuple[int, ...] = ()  # at the last visit
        self.shapes = [inf, 0, inf, 0]  # the bounds on rows and on columns

    def add_shape(self, shape: tuple[int, ...]) -> None:
        self.shape = shape
        rows, columns = shape[:2]
        min_rows, max_rows, min_columns, max_columns = self.shapes
        self.shapes = [
            min(min_rows, rows),
            max(max_rows, rows),
            min(min_columns, columns),
            max(max_columns, columns),
        ]


class ValueProbe:
    __slots__ = (
        "_depth",
        "_high",
        "_is_integer_valued",
        "_low",
        "_may_be_nan",
        "_reader",
        "_samplers",
        "_truths",
        "_types",
    )

    def __init__(self, reader: TypeReader, depth: int = MAX_DEPTH) -> None:
        self._reader, self._depth = reader, depth
        # Of the real scalars.
        self._low, self._high, self._is_integer_valued, self._may_be_nan = inf, -inf, True, False
        self._truths = [False, False]  # whether `false` and `true` were seen
        self._samplers: dict[Hashable, _Sampler] = {}
        self._types: dict[Hashable, ValueType] = {}  # by category

    def observe(self, value: Value) -> Value:
        kind = type(value)
        if kind is np.float64 or kind is float or kind is int:
            number = float(value)
            if (
                not (number and self._low <= number <= self._high)
                or self._is_integer_valued > number.is_integer()
            ):
                self._add_number(number)
        elif kind is np.bool_ or kind is bool:
            self._truths[1 if value else 0] = True
        else:
            self._visit(value)
        return value

    def _add_number(self, number: float) -> None:
        if number > self._high:
            self._high = number
        if number < self._low:
            self._low = number
        if not number:
            if self._low == 0 and copysign(1, number) < 0:
                self._low = -ulp(0)
        elif number != number:
            self._may_be_nan = True
        elif self._is_integer_valued and not number.is_integer() and isfinite(number):
            self._is_integer_valued = False

    def _visit(self, value: Value) -> None:
        key = get_value_key(value)
        if (sampler := self._samplers.get(key)) is None:
            sampler = self._samplers[key] = _Sampler()
        shape = (0, 0) if value is None else shape_of(value)
        if shape != sampler.shape:
            sampler.add_shape(shape)
        sampler.visit_count += 1
        if sampler.visit_count >= sampler.next_scan or (
            isinstance(value, str) and _is_new_text(value, self._types[sampler.category])
        ):
            self._scan(sampler, value)

    def _scan(self, sampler: _Sampler, value: Value) -> None:
        work = self._reader.work
        sampler.category = _add_type(self._types, self._reader.read_type(value, self._depth))
        work = self._reader.work - work
        sampler.work += work
        if work > _LARGE_SCAN_WORK and sampler.visit_count > 1:
            sampler.next_scan = _LARGE_SCAN_GROWTH * sampler.visit_count
        elif sampler.visit_count >= _UNSAMPLED_VISIT_COUNT:
            # That all elements are integers is the claim on which most depends.
            is_settled = type(value) is str or not self._types[sampler.category].is_integer_valued
            skipped_count = max(
                sampler.work // _WORK_PER_SKIPPED_VISIT, is_settled * sampler.visit_count // 8
            )
            sampler.next_scan = sampler.visit_count + 1 + skipped_count

    def get_alternatives(self) -> Alternatives:
        types = dict(self._types)
        for sampler in self._samplers.values():
            scanned = types[sampler.category]
            if scanned.classes and sampler.next_scan:
                types[sampler.category] = scanned._replace(
                    rows=join_extents(scanned.rows, Extent(*sampler.shapes[:2])),  # type: ignore[arg-type]
                    columns=join_extents(scanned.columns, Extent(*sampler.shapes[2:])),  # type: ignore[arg-type]
                )
        if self._low <= self._high or self._may_be_nan:
            numbers = t.make_doubles(
                self._low, self._high, self._is_integer_valued, self._may_be_nan
            )
            _add_type(types, numbers.as_scalar())
        has_false, has_true = self._truths
        if has_false or has_true:
            _add_type(types, t.BOOLEAN._replace(low=int(not has_false), high=int(has_true)))
        return tuple(types.values())


def _is_new_text(text: str, seen: ValueType) -> bool:
    """Whether `text` ends the claim that the text is constant, or that it is ASCII."""
    return seen.text not in (None, text) or (seen.high < 128 and not text.isascii())


def _add_type(types: dict[Hashable, ValueType], value_type: ValueType) -> Hashable:
    category = get_category(value_type)
    types[category] = join(types.get(category, t.NEVER), value_type)
    return category


def merge_alternatives(*groups: Iterable[ValueType]) -> Alternatives:
    types: dict[Hashable, ValueType] = {}
    for group in groups:
        for value_type in group:
            _add_type(types, value_type)
    return tuple(types.values())
