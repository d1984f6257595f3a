"""Matrix products: inline loops for small ones, and a request to BLAS for large ones."""

from octport.backends.llvm import abi, arrays, memory
from octport.backends.llvm.abi import FLOAT
from octport.backends.llvm.builder import VECTORIZED, Builder, Operand
from octport.backends.llvm.primitives.elementwise import lower_arithmetic
from octport.backends.llvm.primitives.reductions import reduce_all, to_column
from octport.backends.llvm.primitives.registry import primitive
from octport.backends.llvm.values import Array, Scalar, Value, count_elements, normalize

# Above so many multiplications BLAS is faster, even through Python.
_BLAS_THRESHOLD, _BLAS_VECTOR_THRESHOLD = 8_000, 60_000


@primitive("mtimes")
def _lower_mtimes(builder: Builder, first: Value, second: Value) -> Value:
    left, right = normalize(first), normalize(second)
    if isinstance(left, Scalar) or isinstance(right, Scalar):
        return lower_arithmetic("mul", builder, left, right)
    # An operand that is 1x1 at run time scales the other. Adding to -0 keeps the signs of zeros.
    is_scaling = builder.disjoin(
        *(builder.test_equal(count_elements(builder, side), 1) for side in (left, right))
    )
    left, right = arrays.cast_to_double(builder, left), arrays.cast_to_double(builder, right)
    return _multiply(builder, left, right, is_scaling)


@primitive("dot")
def _lower_dot(builder: Builder, left: Value, right: Value) -> Value:
    row = arrays.transpose(to_column(builder, left))
    return _multiply(builder, row, to_column(builder, right), False)


def _multiply(builder: Builder, left: Array, right: Array, is_scaling: Operand) -> Array:
    builder.guard_equal(left.columns, right.rows)
    zero = builder.select(is_scaling, "double", -0.0, 0.0)
    if left.rows == 1 and right.columns == 1:
        total = _compute_dot(builder, left, right, (0, 0), zero)
        return Array(FLOAT, 1, 1, lambda row, column: total)
    if left.rows == 1:
        sides = arrays.transpose(right), arrays.transpose(left)
        return arrays.transpose(_multiply(builder, *sides, is_scaling))
    left, right = memory.materialize(builder, left), memory.materialize(builder, right)
    if left.columns == 1 or right.rows == 1:

        def load(row: Operand, column: Operand) -> Operand:
            product = builder.compute_float("fmul", left.load(row, 0), right.load(0, column))
            return builder.compute_float("fadd", product, zero)

        return Array(FLOAT, left.rows, right.columns, load, True)
    result = memory.allocate(builder, FLOAT, left.rows, right.columns)
    cost = builder.multiply(count_elements(builder, result), left.columns)
    threshold = _BLAS_VECTOR_THRESHOLD if right.columns == 1 else _BLAS_THRESHOLD
    builder.emit_if_else(
        builder.conjoin(builder.compare("sgt", cost, threshold), builder.negate(is_scaling)),
        lambda: _request_product(builder, left, right, result),
        lambda: _multiply_inline(builder, left, right, result, zero),
    )
    return result


def _request_product(builder: Builder, *operands: Array) -> None:
    arguments: list[tuple[str, Operand]] = []
    for array in operands:
        assert array.memory
        integers = (array.rows, array.columns, array.memory.row_stride, array.memory.column_stride)
        arguments += [("ptr", array.memory.data), *(("i64", integer) for integer in integers)]
    builder.request(abi.MULTIPLY, *arguments)


def _compute_dot(
    builder: Builder, left: Array, right: Array, position: tuple[Operand, Operand], zero: Operand
) -> Operand:
    def load(index: Operand, _: Operand) -> Operand:
        factors = left.load(position[0], index), right.load(index, position[1])
        return builder.compute_float("fmul", *factors)

    return reduce_all(builder, "unordered_sum", Array(FLOAT, left.columns, 1, load), zero).operand


def _multiply_inline(
    builder: Builder, left: Array, right: Array, result: Array, zero: Operand
) -> None:
    """The innermost loop follows the memory of `left`."""
    if left.is_row_major:
        with builder.emit_loop(right.columns) as column, builder.emit_loop(left.rows) as row:
            total = _compute_dot(builder, left, right, (row, column), zero)
            memory.store_element(builder, result, row, column, total)
        return
    memory.fill(builder, result, result._replace(load=lambda row, column: zero))
    with builder.emit_loop(right.columns) as column, builder.emit_loop(left.columns) as index:
        factor = right.load(index, column)
        with builder.emit_loop(left.rows, VECTORIZED) as row:
            term = builder.compute_float("fmul", left.load(row, index), factor)
            total = builder.compute_float("fadd", result.load(row, column), term)
            memory.store_element(builder, result, row, column, total)
