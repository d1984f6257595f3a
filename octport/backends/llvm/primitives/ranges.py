"""Ranges, which are formulas until something stores them."""

from octport.backends.llvm import abi
from octport.backends.llvm.abi import FLOAT, INT
from octport.backends.llvm.builder import Builder, Operand
from octport.backends.llvm.primitives.registry import primitive
from octport.backends.llvm.values import (
    Array,
    Progression,
    Scalar,
    Value,
    compute_abs,
    convert_integer,
    guard_double,
    test_integer_valued,
    to_float,
    to_scalar,
)

_MAX_BOUND, _MAX_LENGTH = 2.0**52, 1 << 40


def _convert_bound(builder: Builder, bound: Scalar) -> tuple[Operand, Operand]:
    """An integer, and whether it equals `bound`."""
    if bound.element == INT:
        return bound.operand, True
    builder.guard(builder.compare_floats("olt", compute_abs(builder, bound.operand), _MAX_BOUND))
    is_exact = test_integer_valued(builder, bound.operand)
    return builder.compute("fptosi double {} to i64", bound.operand), is_exact


def _count_integers(builder: Builder, first: Operand, step: Operand, last: Operand) -> Operand:
    is_rising = builder.compare("sgt", step, 0)
    distances = builder.subtract(last, first), builder.subtract(first, last)
    stride = builder.select(is_rising, "i64", step, builder.subtract(0, step))
    distance = builder.add(builder.select(is_rising, "i64", *distances), stride)
    return builder.compute_integer(
        "udiv", builder.select_max(distance, 0), builder.select_max(stride, 1)
    )


@primitive("colon")
def lower_range(builder: Builder, start: Value, second: Value, third: Value = None) -> Array:
    values = (start, Scalar(INT, 1), second) if third is None else (start, second, third)
    bounds = [to_scalar(builder, value) for value in values]
    guard_double(builder, *bounds)
    base, stride, limit = (to_float(builder, bound) for bound in bounds)
    (first, step, last), exactness = zip(
        *(_convert_bound(builder, bound) for bound in bounds), strict=True
    )
    builder.guard(
        bool(stride) if isinstance(stride, float) else builder.compare_floats("one", stride, 0.0)
    )
    count, is_integral = _count_integers(builder, first, step, last), builder.conjoin(*exactness)
    final = None
    if is_integral is not True:
        with builder.emit_if(builder.negate(is_integral)):  # the runtime knows how these round
            builder.request(abi.COUNT_RANGE, *(("double", x) for x in (base, stride, limit)))
        count = builder.select(is_integral, "i64", count, builder.load_state("i64", abi.ARGUMENTS))
        final = builder.load_state("double", abi.ARGUMENTS + 1)
    builder.guard(builder.compare("ult", count, _MAX_LENGTH))
    is_exact = builder.conjoin(*exactness[:2])

    def load(_: Operand, index: Operand) -> Operand:
        if is_exact is True:
            return convert_integer(builder, builder.add(first, builder.multiply(index, step)))
        offset = builder.compute_float("fmul", convert_integer(builder, index), stride)
        number = builder.compute_float("fadd", offset, base)
        number = builder.select(builder.test_equal(index, 0), "double", base, number)
        is_last = builder.test_equal(builder.add(index, 1), count)
        is_final = builder.conjoin(builder.negate(is_integral), is_last)
        return builder.select(is_final, "double", final, number)

    progression = Progression(first, step, is_exact)
    return Array(FLOAT, 1, count, load, True, None, progression, (1, base, stride, limit))
