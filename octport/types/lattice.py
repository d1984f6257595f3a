"""`join`, `meet` and `widen` on types."""

import sys
from collections.abc import Callable, Iterable
from functools import reduce
from math import inf

from octport.types.value_type import (
    CELL,
    HANDLE,
    NEVER,
    NO_VALUE,
    STRUCT,
    UNKNOWN,
    UNKNOWN_TARGET,
    Extent,
    ValueType,
)

MAX_DEPTH = 3  # of cells and structs within one another
_MAX_TARGET_COUNT = 8
# A counter stays below the largest double, so it cannot become Inf or NaN.
_THRESHOLDS = (-inf, -sys.float_info.max, -1, 0, 1, sys.float_info.max, inf)

type _Combine = Callable[[ValueType, ValueType], ValueType]


def join_extents(first: Extent, second: Extent) -> Extent:
    if first == second:
        return first
    symbol = first.symbol if first.symbol == second.symbol else None
    return Extent(min(first.low, second.low), max(first.high, second.high), symbol)


def join(first: ValueType, second: ValueType) -> ValueType:
    """The type of a value that has either type."""
    return _combine(first, second, join)


def join_all(alternatives: Iterable[ValueType]) -> ValueType:
    return reduce(join, alternatives, NEVER)


def _combine(first: ValueType, second: ValueType, combine_parts: _Combine) -> ValueType:
    if first is second or first == second:
        return first
    may_be_undefined = first.may_be_undefined or second.may_be_undefined
    if not first.classes or not second.classes:
        other = first if first.classes else second
        return other.as_optional() if may_be_undefined else other
    return ValueType(
        first.classes | second.classes,
        min(first.low, second.low),
        max(first.high, second.high),
        first.is_integer_valued and second.is_integer_valued,
        first.may_be_nan or second.may_be_nan,
        max(first.complexity, second.complexity),
        first.upper_symbol if first.upper_symbol == second.upper_symbol else None,
        _combine_content(first, second, combine_parts),
        *_combine_fields(first, second, combine_parts),
        _join_targets(first, second),
        join_extents(first.rows, second.rows),
        join_extents(first.columns, second.columns),
        first.is_2d and second.is_2d,
        first.symbol if first.symbol == second.symbol else None,
        first.text if first.text == second.text else None,
        tuple(map(combine_parts, first.items, second.items, strict=True))
        if len(first.items) == len(second.items)
        else (),
        first.storage_origins | second.storage_origins,
        may_be_undefined,
    )


def _combine_content(first: ValueType, second: ValueType, combine: _Combine) -> ValueType | None:
    if not first.classes & second.classes & CELL:
        return (first if first.classes & CELL else second).content
    if first.content is second.content:
        return first.content
    content = combine(first.content or UNKNOWN, second.content or UNKNOWN)
    return None if content == UNKNOWN else content


def _combine_fields(
    first: ValueType, second: ValueType, combine: _Combine
) -> tuple[tuple[tuple[str, ValueType], ...], bool]:
    if not first.classes & second.classes & STRUCT:
        struct = first if first.classes & STRUCT else second
        return struct.fields, struct.has_other_fields
    names = sorted({name for name, _ in first.fields + second.fields})
    fields = tuple(
        (name, combine(get_field(first, name), get_field(second, name))) for name in names
    )
    return fields, first.has_other_fields or second.has_other_fields


def _join_targets(first: ValueType, second: ValueType) -> frozenset[object]:
    if not first.classes & second.classes & HANDLE:
        return (first if first.classes & HANDLE else second).targets
    return first.targets | second.targets


def get_field(struct: ValueType, name: str) -> ValueType:
    """The type of a field, which `may_be_undefined` if the struct may lack it."""
    absent = UNKNOWN.as_optional() if struct.has_other_fields else NO_VALUE
    return dict(struct.fields).get(name, absent)


def widen(old: ValueType, new: ValueType) -> ValueType:
    """A join that jumps to a threshold wherever `old` grew, so that iteration terminates."""
    joined = _combine(old, new, widen)
    if joined == old or not old.classes:
        return joined
    targets = joined.targets
    if len(old.targets) > _MAX_TARGET_COUNT and targets != old.targets:
        targets = old.targets | {UNKNOWN_TARGET}
    return joined._replace(
        low=old.low if joined.low == old.low else _round_down(joined.low),
        high=old.high if joined.high == old.high else -_round_down(-joined.high),
        rows=_widen_extent(old.rows, joined.rows),
        columns=_widen_extent(old.columns, joined.columns),
        targets=targets,
    )


def _round_down(bound: float) -> float:
    return max(threshold for threshold in _THRESHOLDS if threshold <= bound)


def _widen_extent(old: Extent, joined: Extent) -> Extent:
    low = old.low if joined.low == old.low else min(joined.low, 2)
    high = old.high if joined.high == old.high else 1 if joined.high <= 1 else inf
    return Extent(low, high, joined.symbol)


def meet_extents(first: Extent, second: Extent) -> Extent:
    low, high = max(first.low, second.low), min(first.high, second.high)
    return Extent(low, high, first.symbol or second.symbol) if low <= high else first


def meet(first: ValueType, second: ValueType) -> ValueType:
    """The type of a value that has both types. Where they contradict each other, `first` wins."""
    if not first.classes & second.classes:
        return first
    if first == UNKNOWN:
        return second
    return first._replace(
        classes=first.classes & second.classes,
        low=max(first.low, second.low),
        high=min(first.high, second.high),
        is_integer_valued=first.is_integer_valued or second.is_integer_valued,
        may_be_nan=first.may_be_nan and second.may_be_nan,
        complexity=min(first.complexity, second.complexity),
        content=first.content or second.content,
        fields=first.fields or second.fields,
        has_other_fields=(first if first.fields else second).has_other_fields,
        targets=second.targets if UNKNOWN_TARGET in first.targets else first.targets,
        rows=meet_extents(first.rows, second.rows),
        columns=meet_extents(first.columns, second.columns),
        is_2d=first.is_2d or second.is_2d,
    )


def limit_depth(value_type: ValueType, depth: int = MAX_DEPTH) -> ValueType:
    """Forget what lies more than `depth` containers deep, since a loop may nest without end."""
    if value_type.content is None and not value_type.fields:
        return value_type
    if depth == 0:
        return value_type._replace(content=None, fields=(), has_other_fields=True)
    return value_type._replace(
        content=value_type.content and limit_depth(value_type.content, depth - 1),
        fields=tuple((name, limit_depth(field, depth - 1)) for name, field in value_type.fields),
    )


def get_parts(value_type: ValueType) -> list[ValueType]:
    """A type and, recursively, the types of its cell contents and fields."""
    parts = [field for _, field in value_type.fields]
    parts += [value_type.content] if value_type.content else []
    return [value_type, *(inner for part in parts for inner in get_parts(part))]
