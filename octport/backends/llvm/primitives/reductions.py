"""Reductions, which run along the first dimension whose length is not 1. Sums add in order."""

import math
from functools import partial

from octport.backends.llvm import arrays, memory
from octport.backends.llvm.abi import BOOL, CHAR, FLOAT, INT
from octport.backends.llvm.builder import SEQUENTIAL, VECTORIZED, Builder, Operand
from octport.backends.llvm.primitives.elementwise import compare_scalars, lower_pairwise_extreme
from octport.backends.llvm.primitives.registry import primitive, primitive_family
from octport.backends.llvm.selections import select_nonzero
from octport.backends.llvm.values import (
    Array,
    Scalar,
    Value,
    compute_abs,
    convert_integer,
    count_elements,
    get_constant,
    normalize,
    test_not_nan,
    to_array,
    to_float,
    to_logical,
)

# The identity and the opcode of each reduction. `unordered_sum` is for counts and for products
# that BLAS would compute.
_REDUCTIONS: dict[str, tuple[Operand, str]] = {
    "sum": (0.0, "fadd"),
    "unordered_sum": (0.0, "fadd reassoc"),
    "prod": (1.0, "fmul"),
    "max": (-math.inf, "ogt"),
    "min": (math.inf, "olt"),
    "any": (False, "or"),
    "all": (True, "and"),
}


def reduce_all(builder: Builder, name: str, array: Array, initial: Operand = None) -> Scalar:
    size = count_elements(builder, array)
    if name in ("mean", "max", "min"):
        builder.guard(builder.compare("sgt", size, 0))
    if name == "mean":
        total = reduce_all(builder, "sum", array).operand
        return Scalar(FLOAT, builder.compute_float("fdiv", total, convert_integer(builder, size)))
    if name == "sum" and array.element == BOOL:
        name = "unordered_sum"
    identity, opcode = _REDUCTIONS[name]
    element, llvm_type = (BOOL, "i1") if isinstance(identity, bool) else (FLOAT, "double")
    slot = builder.spill(llvm_type, identity if initial is None else initial)
    metadata = VECTORIZED if name == "unordered_sum" else SEQUENTIAL
    with memory.iterate_elements(builder, array, metadata) as position:
        operand = (to_logical if element == BOOL else to_float)(
            builder, array.load_scalar(*position)
        )
        total = builder.load(llvm_type, slot)
        if name in ("max", "min"):
            builder.guard(test_not_nan(builder, operand))
            is_better = builder.compare_floats(opcode, operand, total)
            total = builder.select(is_better, "double", operand, total)
        else:
            total = builder.compute(f"{opcode} {llvm_type} {{}}, {{}}", total, operand)
        builder.store(llvm_type, total, slot)
    return Scalar(element, builder.load(llvm_type, slot))


def _reduce_columns(builder: Builder, name: str, array: Array) -> Array:
    result = memory.allocate(builder, BOOL if name in ("any", "all") else FLOAT, 1, array.columns)
    if not array.is_row_major or name not in ("sum", "mean"):
        with builder.emit_loop(array.columns) as index:
            column = Array(array.element, array.rows, 1, lambda row, _: array.load(row, index))
            total = reduce_all(builder, name, column).operand
            memory.store_element(builder, result, 0, index, total)
        return result
    memory.fill(builder, result, result._replace(load=lambda row, column: 0.0))
    with memory.iterate_elements(builder, array) as (row, index):
        term = to_float(builder, array.load_scalar(row, index))
        total = builder.compute_float("fadd", result.load(0, index), term)
        memory.store_element(builder, result, 0, index, total)
    if name == "sum":
        return result
    divide = partial(builder.compute_float, "fdiv")
    return arrays.map_floats(builder, divide, result, Scalar(INT, array.rows))


def _to_numbers(builder: Builder, value: Value) -> Array:
    array = arrays.speculate_vector(builder, to_array(builder, value))
    builder.guard(array.element != CHAR)
    return array


def _orient_axis(builder: Builder, array: Array, dimension: Value) -> tuple[Array, bool]:
    """`array` with the reduced axis first, and whether that took a transposition."""
    if dimension is not None:
        builder.guard(get_constant(dimension) in (1, 2))
        builder.guard(builder.compare("sgt", count_elements(builder, array), 0))
        is_transposed = get_constant(dimension) == 2
    else:
        if not array.is_vector:
            builder.guard(builder.compare("sgt", array.rows, 1))
            builder.guard(builder.compare("sgt", array.columns, 0))
        is_transposed = array.rows == 1
    return arrays.transpose(array) if is_transposed else array, is_transposed


@primitive_family({name: name for name in ("sum", "prod", "mean", "any", "all")})
def _lower_reduction(name: str, builder: Builder, value: Value, dimension: Value = None) -> Value:
    array, is_transposed = _orient_axis(builder, _to_numbers(builder, value), dimension)
    if array.columns == 1:
        return reduce_all(builder, name, array)
    result = _reduce_columns(builder, name, array)
    return arrays.transpose(result) if is_transposed else result


@primitive("sumsq")
def _lower_sumsq(builder: Builder, value: Value, dimension: Value = None) -> Value:
    def square(number: Operand) -> Operand:
        return builder.compute_float("fmul", number, number)

    squares = arrays.map_floats(builder, square, _to_numbers(builder, value))
    return _lower_reduction("sum", builder, squares, dimension)


def to_column(builder: Builder, value: Value) -> Array:
    """Guards that `value` is a vector of doubles that is not empty."""
    array = _to_numbers(builder, value)
    builder.guard(
        array.element == FLOAT,
        builder.disjoin(builder.test_equal(array.rows, 1), builder.test_equal(array.columns, 1)),
        builder.compare("sgt", count_elements(builder, array), 0),
    )
    return arrays.flatten(builder, array)


@primitive("norm")
def _lower_norm(builder: Builder, value: Value, order: Value = None) -> Value:
    magnitudes = arrays.map_floats(
        builder, partial(compute_abs, builder), to_column(builder, value)
    )
    magnitudes = to_array(builder, magnitudes)
    builder.guard(order is None or (isinstance(order, Scalar) and order.element in (INT, FLOAT)))
    if order is not None and order.operand != 2:
        builder.guard(order.operand in (1, math.inf))
        return reduce_all(builder, "sum" if order.operand == 1 else "max", magnitudes)
    # The steps of `runtime.scaled_norms`.
    compute = builder.compute_float
    scale_slot, total_slot = builder.spill("double", 0.0), builder.spill("double", 1.0)
    with memory.iterate_elements(builder, magnitudes, SEQUENTIAL) as position:
        magnitude = magnitudes.load(*position)
        scale, total = builder.load("double", scale_slot), builder.load("double", total_slot)

        def rescale() -> None:
            ratio = compute("fdiv", scale, magnitude)
            scaled = compute("fmul", total, compute("fmul", ratio, ratio))
            builder.store("double", compute("fadd", scaled, 1.0), total_slot)
            builder.store("double", magnitude, scale_slot)

        def add_term() -> None:
            is_equal = builder.compare_floats("oeq", magnitude, scale)
            ratio = builder.select(is_equal, "double", 1.0, compute("fdiv", magnitude, scale))
            square = compute("fmul", ratio, ratio)
            builder.store("double", compute("fadd", total, square), total_slot)

        builder.emit_if_else(builder.compare_floats("ogt", magnitude, scale), rescale, add_term)
    root = builder.call_math("llvm.sqrt.f64", builder.load("double", total_slot))
    return Scalar(FLOAT, compute("fmul", builder.load("double", scale_slot), root))


@primitive("nnz")
def _lower_nnz(builder: Builder, value: Value) -> Value:
    truths = arrays.map_elements(builder, BOOL, partial(to_logical, builder), value)
    return reduce_all(builder, "sum", to_array(builder, truths))


@primitive_family({"min": "min", "max": "max"})
def _lower_extreme(
    name: str,
    builder: Builder,
    value: Value,
    other: Value = None,
    dimension: Value = None,
    *,
    nargout: int,
) -> Value:
    if other is not None and dimension is None:
        builder.guard(nargout == 1)
        return lower_pairwise_extreme(builder, "ole" if name == "min" else "oge", value, other)
    if other is not None:
        builder.guard(builder.test_equal(count_elements(builder, to_array(builder, other)), 0))
    array = _to_numbers(builder, value)
    builder.guard(array.element == FLOAT, nargout <= 2)
    if nargout == 1:
        return _lower_reduction(name, builder, array, dimension)
    column, _ = _orient_axis(builder, array, dimension)
    builder.guard(builder.test_equal(column.columns, 1), builder.compare("sgt", column.rows, 0))
    identity, relation = _REDUCTIONS[name]
    best, best_index = builder.spill("double", identity), builder.spill("i64", 1)
    with builder.emit_loop(column.rows) as index:
        number = column.load(index, 0)
        builder.guard(test_not_nan(builder, number))
        is_better = builder.compare_floats(relation, number, builder.load("double", best))
        with builder.emit_if(is_better):
            builder.store("double", number, best)
            builder.store("i64", builder.add(index, 1), best_index)
    return [
        Scalar(FLOAT, builder.load("double", best)),
        Scalar(INT, builder.load("i64", best_index)),
    ]


@primitive("cumsum")
def _lower_cumsum(builder: Builder, value: Value) -> Value:
    array = _to_numbers(builder, value)
    builder.guard(array.is_vector)
    result = memory.allocate(builder, FLOAT, array.rows, array.columns)
    slot = builder.spill("double", -0.0)
    with memory.iterate_elements(builder, array, SEQUENTIAL) as position:
        term = to_float(builder, array.load_scalar(*position))
        total = builder.compute_float("fadd", builder.load("double", slot), term)
        builder.store("double", total, slot)
        memory.store_element(builder, result, *position, total)
    return result


@primitive("find")
def _lower_find(builder: Builder, value: Value) -> Value:
    array = arrays.speculate_vector(builder, to_array(builder, value))
    builder.guard(builder.compare("sgt", count_elements(builder, array), 1))
    builder.guard(array.rows == 1 or builder.compare("ne", array.rows, 1))
    selection = select_nonzero(builder, array)

    def load(position: Operand, _: Operand) -> Operand:
        return convert_integer(builder, builder.add(selection.get_index(position), 1))

    column = Array(FLOAT, selection.length, 1, load)
    return arrays.transpose(column) if array.rows == 1 else column


@primitive("isequal")
def lower_isequal(builder: Builder, first: Value, second: Value) -> Scalar:
    left, right = to_array(builder, first), to_array(builder, second)
    result, end = builder.spill("i1", False), builder.make_name("end")
    builder.jump_unless(builder.test_equal(left.rows, right.rows), end)
    builder.jump_unless(builder.test_equal(left.columns, right.columns), end)
    with memory.iterate_elements(builder, left, SEQUENTIAL) as position:
        scalars = left.load_scalar(*position), right.load_scalar(*position)
        builder.jump_unless(compare_scalars(builder, "eq", *scalars), end)
    builder.store("i1", True, result)
    builder.enter_block(end)
    return Scalar(BOOL, builder.load("i1", result))


def lower_truth(builder: Builder, value: Value) -> Operand:
    """Whether `if value` runs: it is not empty, and no element is zero."""
    if isinstance(value := normalize(value), Scalar):
        return to_logical(builder, value)
    is_filled = builder.compare("sgt", count_elements(builder, value), 0)
    return reduce_all(builder, "all", value, is_filled).operand
