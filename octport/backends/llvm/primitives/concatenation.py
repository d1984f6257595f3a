"""Brackets, and appending to a variable in amortised constant time."""

from octport.backends.llvm import arrays, memory
from octport.backends.llvm.abi import BOOL, CHAR, FLOAT
from octport.backends.llvm.builder import Builder, Operand
from octport.backends.llvm.primitives.registry import primitive_family
from octport.backends.llvm.values import (
    TAGGED,
    Array,
    BroadcastLength,
    Scalar,
    Value,
    count_elements,
    normalize,
    test_0x0,
    to_array,
)


def _convert_blocks(builder: Builder, values: tuple[Value, ...]) -> list[Array]:
    """Arrays of one class."""
    operands = list(map(normalize, values))
    if any(operand.element not in (BOOL, CHAR, TAGGED) for operand in operands):
        operands = [
            Scalar(FLOAT, operand.operand) if operand.element == TAGGED else operand
            for operand in operands
        ]
    blocks = [to_array(builder, operand) for operand in operands]
    elements = {block.element for block in blocks}
    if elements == {FLOAT, BOOL}:
        return [arrays.cast_to_double(builder, block) for block in blocks]
    builder.guard(len(elements) == 1)
    return blocks


def _get_length_and_breadth(block: Array, is_vertical: bool) -> tuple[Operand, Operand]:
    return (block.rows, block.columns) if is_vertical else (block.columns, block.rows)


def _stack(builder: Builder, blocks: list[Array], is_vertical: bool) -> Array:
    """Guards that the blocks fit exactly."""
    if len(blocks) == 1:
        return blocks[0]._replace(range_form=None)
    offsets: list[Operand] = [0]
    breadth = _get_length_and_breadth(blocks[0], is_vertical)[1]
    for block in blocks:
        length, own_breadth = _get_length_and_breadth(block, is_vertical)
        builder.guard_equal(own_breadth, breadth)
        breadth = own_breadth if isinstance(own_breadth, int) else breadth
        offsets.append(builder.add(offsets[-1], length))
    rows, columns = (offsets[-1], breadth) if is_vertical else (breadth, offsets[-1])
    result = memory.allocate(builder, blocks[0].element, rows, columns, rows == 1)
    for block, offset in zip(blocks, offsets, strict=False):
        memory.fill(builder, result, block, *((offset, 0) if is_vertical else (0, offset)))
    return result


def _append(builder: Builder, old: Array, block: Array, is_vertical: bool, in_place: bool) -> Array:
    """`old` may be 0x0 at run time."""
    length, old_breadth = _get_length_and_breadth(old, is_vertical)
    added, breadth = _get_length_and_breadth(block, is_vertical)
    builder.guard(builder.disjoin(test_0x0(builder, old), builder.test_equal(old_breadth, breadth)))
    builder.guard(builder.compare("sgt", count_elements(builder, block), 0))
    total = builder.add(length, added)
    shape = (total, breadth) if is_vertical else (breadth, total)
    result = memory.grow_array(builder, old, shape, is_vertical, in_place)
    memory.fill(builder, result, block, *((length, 0) if is_vertical else (0, length)))
    return result


@primitive_family({"horzcat": False, "vertcat": True})
def concatenate(
    is_vertical: bool, builder: Builder, *values: Value, in_place: bool = False
) -> Array:
    """`in_place`: the result replaces the variable that is the first of `values`."""
    if not values:
        return Array(FLOAT, 0, 0, lambda row, column: 0.0)
    blocks = _convert_blocks(builder, values)
    first, *others = [block for block in blocks if (block.rows, block.columns) != (0, 0)] or blocks
    builder.guard(not (is_vertical and others and first.element == CHAR))
    may_be_0x0 = any(isinstance(length, BroadcastLength) for length in (first.rows, first.columns))
    may_be_0x0 |= isinstance(first.rows, str) and isinstance(first.columns, str)
    in_place &= first is blocks[0]
    if others and (in_place or may_be_0x0):
        return _append(builder, first, _stack(builder, others, is_vertical), is_vertical, in_place)
    result = _stack(builder, [first, *others], is_vertical)
    return result if others else result._replace(memory=None)
