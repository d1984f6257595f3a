"""Sizes, constructors and rearrangements."""

import math
import sys
from collections.abc import Sequence

from octport.backends.llvm import arrays, memory
from octport.backends.llvm.abi import BOOL, CHAR, FLOAT, INT
from octport.backends.llvm.builder import Builder, Operand
from octport.backends.llvm.indexing import to_indexable
from octport.backends.llvm.primitives.registry import primitive, primitive_family
from octport.backends.llvm.selections import gather, select_slice
from octport.backends.llvm.values import (
    Array,
    Scalar,
    Value,
    convert_integer,
    count_elements,
    get_constant,
    normalize,
    to_array,
    to_integer,
    to_scalar,
)


def _get_shape(builder: Builder, value: Value) -> tuple[Operand, Operand]:
    if isinstance(value, Scalar):
        value = Scalar(FLOAT, normalize(value).operand)  # the class is irrelevant
    array = to_indexable(builder, value)
    return array.rows, array.columns


@primitive("size")
def _lower_size(builder: Builder, value: Value, dimension: Value = None, *, nargout: int) -> Value:
    shape = _get_shape(builder, value)
    if dimension is not None:
        builder.guard(get_constant(dimension) in (1, 2), nargout == 1)
        return Scalar(INT, shape[get_constant(dimension) - 1])
    if nargout > 1:
        return [Scalar(INT, length) for length in shape]
    lengths = [convert_integer(builder, length) for length in shape]

    def load(_: Operand, column: Operand) -> Operand:
        return builder.select(builder.test_equal(column, 0), "double", *lengths)

    return Array(FLOAT, 1, 2, load, True)


@primitive("length")
def _lower_length(builder: Builder, value: Value) -> Value:
    shape = _get_shape(builder, value)
    size = builder.multiply(*shape)
    return Scalar(INT, size if 1 in shape else builder.select_min(size, builder.select_max(*shape)))


@primitive("numel")
def _lower_numel(builder: Builder, value: Value) -> Value:
    return Scalar(INT, builder.multiply(*_get_shape(builder, value)))


@primitive_family({"rows": 0, "columns": 1})
def _lower_dimension(axis: int, builder: Builder, value: Value) -> Value:
    return Scalar(INT, _get_shape(builder, value)[axis])


@primitive_family({"isempty": 0, "isscalar": 1})
def _lower_size_test(size: int, builder: Builder, value: Value) -> Value:
    return Scalar(BOOL, builder.test_equal(builder.multiply(*_get_shape(builder, value)), size))


def convert_sizes(builder: Builder, sizes: Sequence[Value]) -> tuple[Operand, Operand]:
    """The arguments of `zeros`: none, one side, two lengths, or a row of two lengths."""
    if len(sizes) == 1 and isinstance(size := normalize(sizes[0]), Array):
        builder.guard(builder.test_equal(size.rows, 1), builder.test_equal(size.columns, 2))
        sizes = [size.load_scalar(0, 0), size.load_scalar(0, 1)]
    scalars = [to_scalar(builder, size) for size in sizes]
    builder.guard(len(scalars) <= 2, all(scalar.element != CHAR for scalar in scalars))
    lengths = [to_integer(builder, scalar) for scalar in scalars] or [1]
    return lengths[0], lengths[-1]


@primitive_family(
    {"zeros": 0.0, "ones": 1.0, "true": True, "false": False, "pi": math.pi, "e": math.e}
    | {"Inf inf": math.inf, "NaN nan": math.nan}
)
def _lower_constructor(constant: float, builder: Builder, *sizes: Value) -> Value:
    shape = convert_sizes(builder, sizes)
    memory.guard_size(builder, *shape)
    element = BOOL if isinstance(constant, bool) else FLOAT
    return Array(element, *shape, lambda row, column: constant, True)


@primitive_family(
    {"eps": sys.float_info.epsilon, "flintmax": 2.0**53}
    | {"realmax": sys.float_info.max, "realmin": sys.float_info.min}
)
def _lower_limit(constant: float, builder: Builder) -> Value:
    return Scalar(FLOAT, constant)


@primitive("transpose ctranspose")
def _lower_transpose(builder: Builder, value: Value) -> Value:
    if isinstance(value := normalize(value), Scalar):
        return value
    builder.guard(value.element != CHAR)
    return arrays.transpose(value)


@primitive("fliplr")
def _lower_fliplr(builder: Builder, value: Value) -> Value:
    array = to_array(builder, value)._replace(memory=None)
    columns = select_slice(builder, builder.subtract(array.columns, 1), array.columns, step=-1)
    return gather(builder, array, select_slice(builder, 0, array.rows), columns)


@primitive("flipud")
def _lower_flipud(builder: Builder, value: Value) -> Value:
    return _lower_transpose(builder, _lower_fliplr(builder, _lower_transpose(builder, value)))


@primitive("reshape")
def _lower_reshape(builder: Builder, value: Value, first: Value, second: Value = None) -> Value:
    array = to_array(builder, value)
    builder.guard(array.element != CHAR, second is not None or isinstance(first, Array))
    sizes = [first] if second is None else [first, second]
    is_omitted = [isinstance(size, Array) and size.rows == size.columns == 0 for size in sizes]
    if is_omitted in ([True, False], [False, True]):
        other = to_integer(builder, to_scalar(builder, sizes[is_omitted[0]]))
        builder.guard(builder.compare("sgt", other, 0))
        length = builder.compute_integer("udiv", count_elements(builder, array), other)
        sizes[is_omitted[1]] = Scalar(INT, length)
    return arrays.reshape(builder, array, *convert_sizes(builder, sizes))


@primitive("repmat")
def _lower_repmat(builder: Builder, value: Value, first: Value, *others: Value) -> Value:
    tile = memory.materialize(builder, to_array(builder, value))
    row_count, column_count = convert_sizes(builder, [first, *others])
    builder.guard(tile.element != CHAR)
    memory.guard_size(builder, row_count, column_count)
    shape = builder.multiply(tile.rows, row_count), builder.multiply(tile.columns, column_count)
    memory.guard_size(builder, *shape)

    def wrap(index: Operand, length: Operand, count: Operand) -> Operand:
        if length == 1:
            return 0
        return index if count == 1 else builder.compute_integer("urem", index, length)

    def load(row: Operand, column: Operand) -> Operand:
        return tile.load(wrap(row, tile.rows, row_count), wrap(column, tile.columns, column_count))

    return Array(tile.element, *shape, load, tile.is_row_major)


@primitive("deal")
def _lower_deal(builder: Builder, *values: Value, nargout: int) -> Value:
    builder.guard(len(values) == nargout > 1)
    return list(values)
