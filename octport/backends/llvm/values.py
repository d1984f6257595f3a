"""How a kernel represents the value of an expression, and conversions between representations."""

from collections.abc import Callable
from enum import IntEnum
from typing import Any, NamedTuple

from octport.backends.llvm.abi import BOOL, CHAR, FLINTMAX, FLOAT, INT, OBJECT
from octport.backends.llvm.builder import Builder, Operand
from octport.backends.llvm.interface import UnsupportedError

TAGGED = 7  # a double whose tag says, at run time, whether it is FLOAT or BOOL
COLON = object()  # the subscript `:`

type Value = Any  # a `Scalar`, an `Array`, an `OpaqueValue` or `COLON`


class Scalar(NamedTuple):
    element: int
    operand: Operand
    runtime_tag: Operand = None

    @property
    def tag(self) -> Operand:
        return self.runtime_tag if self.element == TAGGED else self.element


class BroadcastLength(str):
    """A length that is expected to be 1 in some iterations and not in others."""


class Sharing(IntEnum):
    """Who else refers to an array's memory."""

    NONE = 0
    READ_ONLY = 1  # variables that are never stored into
    MUTABLE = 2  # a variable that is stored into


class Memory(NamedTuple):
    buffer: Operand
    data: Operand
    row_stride: Operand
    column_stride: Operand
    sharing: Sharing = Sharing.NONE


class Progression(NamedTuple):
    """The elements of a range as integers, which is valid if `is_exact` holds."""

    first: Operand
    step: Operand
    is_exact: Operand


class Array(NamedTuple):
    """A matrix. Without `memory` it is only a formula, so that operations on it fuse."""

    element: int
    rows: Operand
    columns: Operand
    load: Callable[[Operand, Operand], Operand]
    is_row_major: bool = False
    memory: Memory | None = None
    progression: Progression | None = None
    # Octave displays a range differently: whether this is one, and its base, step and limit.
    range_form: tuple[Operand, ...] | None = None

    @property
    def is_scalar(self) -> bool:
        return self.rows == 1 and self.columns == 1

    @property
    def is_vector(self) -> bool:
        return 1 in (self.rows, self.columns)

    def load_scalar(self, row: Operand, column: Operand) -> Scalar:
        return Scalar(self.element, self.load(row, column))


class OpaqueValue(NamedTuple):
    """A struct or a handle, which is resolved at compile time, or a value that is passed on."""

    source: int | None  # the kernel's input, whose fields or captured variables are inputs too
    target: Any = None  # of a handle: a `Callee`, or a builtin's name
    is_struct: bool = False


def make_constant(number: float) -> Scalar:
    is_integer = number.is_integer() and 0 <= number < FLINTMAX
    return Scalar(INT, int(number)) if is_integer else Scalar(FLOAT, number)


def normalize(value: Value) -> Value:
    """A numeric or char operand, as a `Scalar` if it is known to be 1x1."""
    if not isinstance(value, Scalar | Array) or value.element == OBJECT:
        raise UnsupportedError("an operand that is not a real number, a logical or a char")
    return value.load_scalar(0, 0) if isinstance(value, Array) and value.is_scalar else value


def to_scalar(builder: Builder, value: Value) -> Scalar:
    if isinstance(value := normalize(value), Array):
        builder.guard(builder.test_equal(value.rows, 1), builder.test_equal(value.columns, 1))
        return value.load_scalar(0, 0)
    return value


def to_array(builder: Builder, value: Value) -> Array:
    if isinstance(value := normalize(value), Array):
        return value
    if value.element in (INT, TAGGED):
        builder.guard(builder.compare("ne", value.tag, BOOL))
        value = Scalar(FLOAT, to_float(builder, value))
    return Array(value.element, 1, 1, lambda row, column: value.operand)


def to_float(builder: Builder, scalar: Scalar) -> Operand:
    if scalar.element in (FLOAT, TAGGED):
        return scalar.operand
    if not isinstance(scalar.operand, str):
        return float(scalar.operand)
    conversion = "uitofp i1" if scalar.element == BOOL else "sitofp i64"
    return builder.compute(conversion + " {} to double", scalar.operand)


def convert_integer(builder: Builder, integer: Operand) -> Operand:
    return to_float(builder, Scalar(INT, integer))


def to_integer(builder: Builder, scalar: Scalar) -> Operand:
    """Guards that `scalar` is integer-valued."""
    element, operand, _ = scalar
    if element in (INT, CHAR):
        return operand
    if not isinstance(operand, str):
        builder.guard(float(operand).is_integer() and abs(operand) < FLINTMAX)
        return int(operand)
    if element == BOOL:
        return builder.compute(f"zext i1 {operand} to i64")
    builder.guard(builder.compare_floats("olt", compute_abs(builder, operand), float(FLINTMAX)))
    integer = builder.compute(f"fptosi double {operand} to i64")
    builder.guard(builder.compare_floats("oeq", convert_integer(builder, integer), operand))
    return integer


def get_constant(value: Value) -> int:
    """An argument that must be an integer constant, such as a dimension."""
    if isinstance(value, Scalar) and value.element == INT and isinstance(value.operand, int):
        return value.operand
    raise UnsupportedError("an argument that is not an integer constant")


def guard_double(builder: Builder, *scalars: Scalar) -> None:
    for scalar in scalars:
        builder.guard(scalar.element != CHAR, builder.compare("ne", scalar.tag, BOOL))


def compute_abs(builder: Builder, number: Operand) -> Operand:
    return abs(number) if isinstance(number, float) else builder.call_math("llvm.fabs.f64", number)


def test_not_nan(builder: Builder, number: Operand) -> Operand:
    return builder.compare_floats("ord", number, 0.0)


def test_integer_valued(builder: Builder, number: Operand) -> Operand:
    if isinstance(number, float):
        return number.is_integer()
    return builder.compare_floats("oeq", builder.call_math("llvm.floor.f64", number), number)


def test_nonzero(builder: Builder, scalar: Scalar) -> Operand:
    if scalar.element == BOOL:
        return scalar.operand
    if scalar.element in (INT, CHAR):
        return builder.compare("ne", scalar.operand, 0)
    return builder.compare_floats("une", scalar.operand, 0.0)


def to_logical(builder: Builder, scalar: Scalar) -> Operand:
    """Guards against NaN, for which Octave raises."""
    if scalar.element in (FLOAT, TAGGED):
        builder.guard(test_not_nan(builder, scalar.operand))
    return test_nonzero(builder, scalar)


def count_elements(builder: Builder, array: Array) -> Operand:
    return builder.multiply(array.rows, array.columns)


def test_0x0(builder: Builder, array: Array) -> Operand:
    if array.is_vector:
        return False
    return builder.test_equal(builder.add(array.rows, array.columns), 0)
