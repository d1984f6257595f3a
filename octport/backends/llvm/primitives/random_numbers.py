"""Random numbers, read from blocks that Python draws ahead from the runtime's streams."""

from octport.backends.llvm import abi, arrays, memory
from octport.backends.llvm.abi import FLINTMAX, FLOAT, INT
from octport.backends.llvm.builder import SEQUENTIAL, Builder, Operand
from octport.backends.llvm.primitives.registry import primitive, primitive_family
from octport.backends.llvm.primitives.shapes import convert_sizes
from octport.backends.llvm.values import (
    Array,
    Scalar,
    Value,
    convert_integer,
    guard_double,
    normalize,
    to_integer,
)


def _draw_number(builder: Builder, name: str) -> Operand:
    builder.streams.add(name)
    stream_index = abi.STREAM_NAMES.index(name)
    record = abi.STREAMS + abi.STREAM_SIZE * stream_index
    index = builder.load_state("i64", record + abi.DRAWN)
    available = builder.load_state("i64", record + abi.AVAILABLE)
    with builder.emit_if(builder.compare("sge", index, available)):
        builder.request(abi.DRAW, ("i64", stream_index))
    builder.store_state("i64", builder.add(index, 1), record + abi.DRAWN)
    numbers = builder.load_state("ptr", record + abi.NUMBERS)
    return builder.load("double", builder.offset_pointer(numbers, index))


@primitive_family({name: name for name in abi.STREAM_NAMES})
def _lower_draw(name: str, builder: Builder, *sizes: Value) -> Value:
    rows, columns = convert_sizes(builder, sizes)
    if rows == columns == 1:
        return Scalar(FLOAT, _draw_number(builder, name))
    result = memory.allocate(builder, FLOAT, rows, columns)
    with memory.iterate_elements(builder, result, SEQUENTIAL) as position:
        memory.store_element(builder, result, *position, _draw_number(builder, name))
    return result


@primitive("randi")
def _lower_randi(builder: Builder, bounds: Value, *sizes: Value) -> Value:
    """One number. Octave makes two draws for it, or one if the span is a power of two."""
    builder.guard(convert_sizes(builder, sizes) == (1, 1))
    if isinstance(bounds := normalize(bounds), Array):
        flat = arrays.flatten(builder, bounds)
        builder.guard_equal(flat.rows, 2)
        ends = flat.load_scalar(0, 0), flat.load_scalar(1, 0)
    else:
        ends = Scalar(INT, 1), bounds
    guard_double(builder, *ends)
    low, high = (to_integer(builder, end) for end in ends)
    span = builder.add(builder.subtract(high, low), 1)
    builder.guard(
        builder.compare("sgt", span, 0),
        *(builder.compare("ult", builder.add(end, 1 << 30), 1 << 31) for end in (low, high)),
    )
    bucket_size = builder.compute_integer("udiv", FLINTMAX, span)
    scaled = builder.compute_float("fmul", _draw_number(builder, "rand"), float(FLINTMAX))
    mantissa = builder.call_math("llvm.floor.f64", scaled)
    quotient = builder.compute_float("fdiv", mantissa, convert_integer(builder, bucket_size))
    offset = builder.call_math("llvm.floor.f64", quotient)
    builder.guard(builder.compare_floats("olt", offset, convert_integer(builder, span)))
    with builder.emit_if(builder.compare("ne", builder.multiply(bucket_size, span), FLINTMAX)):
        _draw_number(builder, "rand")
    return Scalar(FLOAT, builder.compute_float("fadd", convert_integer(builder, low), offset))
