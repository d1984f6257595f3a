"""Result types of ranges and concatenation."""

from collections.abc import Sequence
from functools import reduce
from math import inf

from octport.types import value_type as t
from octport.types.lattice import join, join_all, join_extents
from octport.types.symbols import shift_symbol
from octport.types.value_type import Extent, ValueType

_MAX_ITEM_COUNT = 4


def infer_range(start: ValueType, step: ValueType, stop: ValueType) -> ValueType:
    # A range takes the first element of each bound, as in `1:size(X)`.
    start, step, stop = (bound.items[0] if bound.items else bound for bound in (start, step, stop))
    bounds = (start, step, stop)
    if not all(bound.is_a(t.DOUBLE_OR_LOGICAL) for bound in bounds):
        return t.make_elements(t.NUMERIC).with_shape(t.ONE, t.ANY_EXTENT)
    if not all(bound.is_real for bound in bounds):
        return t.make_doubles().with_shape(t.ONE, t.ANY_EXTENT)
    is_rising, is_falling = step.low > 0, step.high < 0
    low = start.low if is_rising else stop.low if is_falling else min(start.low, stop.low)
    high = stop.high if is_rising else start.high if is_falling else max(start.high, stop.high)
    largest = stop if is_rising else start if is_falling else t.UNKNOWN
    is_integer_valued = start.is_integer_valued and step.is_integer_valued
    if is_integer_valued and not stop.is_integer_valued:
        # Octave rounds a limit that is within a few bits of an integer.
        low, high = low - is_falling, high + (not is_falling)
    elements = t.make_doubles(
        low, high, is_integer_valued, any(bound.may_be_nan for bound in bounds)
    )
    elements = elements._replace(upper_symbol=largest.symbol or largest.upper_symbol)
    return elements.with_shape(t.ONE, _count_range(start, step, stop))


def _count_range(start: ValueType, step: ValueType, stop: ValueType) -> Extent:
    bounds = (start, step, stop)
    if step.constant and start.is_integer_scalar and stop.is_integer_scalar:
        spans = (stop.low - start.high, stop.high - start.low)
        counts = sorted(max(0, span / step.constant + 1) for span in spans if span == span)
        counts = [count // 1 if count < t.MAX_LENGTH else inf for count in counts]
        extent = (
            Extent(min(counts[0], t.MAX_LENGTH), counts[1]) if len(counts) == 2 else t.ANY_EXTENT
        )
        if start.may_be_nan or stop.may_be_nan:  # the range is then one NaN
            extent = join_extents(extent, t.ONE)
        if step.constant == 1 and start.constant is not None:
            return extent._replace(symbol=shift_symbol(stop.symbol, 1 - start.constant))
        return extent
    are_constant = all(
        bound.is_scalar and bound.low == bound.high and not bound.may_be_nan for bound in bounds
    )
    if are_constant and step.low and 2 <= (strides := (stop.low - start.low) / step.low) < 2**24:
        return Extent(strides // 1, strides // 1 + 2)  # rounding may add an element
    return t.ANY_EXTENT


def infer_concatenation(blocks: Sequence[ValueType], is_horizontal: bool) -> ValueType:
    if not blocks:
        return t.EMPTY
    if len(blocks) == 1:
        block = blocks[0]
        return block.with_shape_of(block)._replace(text=block.text, items=block.items)
    if any(block.classes & t.CONTAINER for block in blocks):
        return _infer_container_concatenation(blocks, is_horizontal)
    if any(block.classes & t.CHAR for block in blocks):
        return _infer_text_concatenation(blocks, is_horizontal)
    elements = join_all(blocks)
    if any(block.is_scalar and block.complexity == t.RARELY_COMPLEX for block in blocks):
        elements = elements._replace(complexity=t.COMPLEX)
    if elements.is_a(t.DOUBLE_OR_LOGICAL):
        if any(block.classes == t.DOUBLE for block in blocks):
            elements = elements._replace(classes=t.DOUBLE)
    elif elements.classes.bit_count() > 1:
        elements = t.make_elements(elements.classes, elements.complexity)
    result = _concatenate_shapes(elements, blocks, is_horizontal)
    is_short = is_horizontal and len(blocks) <= _MAX_ITEM_COUNT
    if is_short and all(block.classes == t.DOUBLE and block.is_integer_scalar for block in blocks):
        return result._replace(items=tuple(blocks))
    return result


def _concatenate_shapes(
    elements: ValueType, blocks: Sequence[ValueType], is_horizontal: bool
) -> ValueType:
    if not all(block.is_2d for block in blocks):
        return elements.as_array()
    sides = [block.rows if is_horizontal else block.columns for block in blocks]
    lengths = [block.columns if is_horizontal else block.rows for block in blocks]
    # Octave skips empty blocks that do not fit.
    filled = [side for side, block in zip(sides, blocks, strict=True) if not block.may_be_empty]
    side = (
        min(filled, key=lambda side: side.high - side.low)
        if filled
        else reduce(join_extents, sides)
    )
    if not filled and side.low != side.high:
        side = Extent(0, side.high, next((side.symbol for side in sides if side.symbol), None))
    low = sum(length.low for length, side in zip(lengths, sides, strict=True) if side.low)
    length = Extent(low if filled or side.low else 0, sum(length.high for length in lengths))
    return elements.with_shape(*((side, length) if is_horizontal else (length, side)))


def _infer_text_concatenation(blocks: Sequence[ValueType], is_horizontal: bool) -> ValueType:
    if not any(block.classes == t.CHAR for block in blocks):
        return t.make_elements(t.NUMERIC, t.COMPLEX)
    texts = [block.text for block in blocks]
    if is_horizontal and None not in texts and any(texts):
        return t.make_string("".join(filter(None, texts)))
    if is_horizontal and any(block.is_row and block.columns.low for block in blocks):
        return t.CHARS.with_shape(t.ONE, Extent(1))
    if is_horizontal and all(block.is_2d and block.rows.high <= 1 for block in blocks):
        return t.STRING
    return t.CHARS.as_matrix() if all(block.is_2d for block in blocks) else t.CHARS


def _infer_container_concatenation(blocks: Sequence[ValueType], is_horizontal: bool) -> ValueType:
    if not any(block.classes == t.CELL for block in blocks):
        if all(block.classes == t.STRUCT for block in blocks):
            return _concatenate_shapes(join_all(blocks), blocks, is_horizontal)
        return join(join_all(blocks), t.UNKNOWN).as_array()
    contents = [block.content or t.UNKNOWN for block in blocks if block.classes & t.CELL]
    contents += [block.with_shape_of(block) for block in blocks if block.classes != t.CELL]
    cells = t.make_cells(join_all(contents))
    return cells.as_matrix() if all(block.is_2d for block in blocks) else cells
