"""`ValueType`: what is statically known about an Octave value.

A type says nothing about how a back end represents the value.
"""

from collections.abc import Callable, Hashable
from functools import partial
from math import inf, isfinite
from typing import NamedTuple

# `ValueType.classes` is a set of these bits. OBJECT is `containers.Map` and the like.
DOUBLE, LOGICAL, CHAR, SINGLE, CELL, STRUCT, HANDLE, OBJECT = (1 << bit for bit in range(8))
_INTEGER_NAMES = "int8 int16 int32 int64 uint8 uint16 uint32 uint64".split()
CLASSES = {
    "double": DOUBLE,
    "logical": LOGICAL,
    "char": CHAR,
    "single": SINGLE,
    "cell": CELL,
    "struct": STRUCT,
    "function_handle": HANDLE,
    "object": OBJECT,
} | {name: 1 << bit for bit, name in enumerate(_INTEGER_NAMES, 8)}
ANY_CLASS = sum(CLASSES.values())
INTEGER = ANY_CLASS & ~0xFF
DOUBLE_OR_LOGICAL = DOUBLE | LOGICAL
DOUBLE_LIKE = DOUBLE | LOGICAL | CHAR  # arithmetic on these gives double
NUMERIC = DOUBLE_LIKE | SINGLE | INTEGER
CONTAINER = CELL | STRUCT | HANDLE | OBJECT

# RARELY_COMPLEX is `sqrt` or `log` of a scalar of unknown sign, and whatever that scales.
REAL, RARELY_COMPLEX, COMPLEX = range(3)

MAX_LENGTH = 2.0**40
FLINTMAX = 2.0**53

# An unknown integer with an identity: (origin, constant offset). A loop reuses origins, so equal
# symbols are evidence for speculation and never a proof.
type Symbol = tuple[Hashable, int]
# The member of `ValueType.targets` that stands for any function.
UNKNOWN_TARGET = "?"
_ANY_TARGETS: frozenset[Hashable] = frozenset([UNKNOWN_TARGET])


class Extent(NamedTuple):
    """The possible lengths of one dimension."""

    low: float = 0
    high: float = inf
    symbol: Symbol | None = None

    def equals(self, length: int) -> bool:
        return self.low == self.high == length

    def allows(self, length: int) -> bool:
        return self.low <= length <= self.high

    def matches(self, other: Extent) -> bool:
        """Whether the two lengths are evidently equal."""
        if self.symbol is not None and self.symbol == other.symbol:
            return True
        return self.low == self.high == other.low == other.high

    def multiply(self, other: Extent) -> Extent:
        if self.equals(1) or other.equals(1):
            return other if self.equals(1) else self
        return Extent(self.low * other.low, self.high and other.high and self.high * other.high)


def make_extent(length: int) -> Extent:
    return Extent(length, length)


ANY_EXTENT, ZERO, ONE = Extent(), make_extent(0), make_extent(1)
_ELEMENT_FIELD_COUNT = 11


class ValueType(NamedTuple):
    # The elements.
    classes: int = ANY_CLASS
    low: float = -inf  # bounds on real elements other than NaN
    high: float = inf
    is_integer_valued: bool = False  # every finite element is an integer
    may_be_nan: bool = True
    complexity: int = COMPLEX
    upper_symbol: Symbol | None = None  # no element exceeds it
    content: ValueType | None = None  # of every cell; None if unknown
    fields: tuple[tuple[str, ValueType], ...] = ()  # of every element of a struct array
    has_other_fields: bool = True
    targets: frozenset[Hashable] = _ANY_TARGETS  # what a handle calls: builtin names and callees
    # The whole value.
    rows: Extent = ANY_EXTENT
    columns: Extent = ANY_EXTENT
    is_2d: bool = False
    symbol: Symbol | None = None  # the identity of a scalar or of a mask
    text: str | None = None
    items: tuple[ValueType, ...] = ()  # each element of a short row, such as `size(x)`
    # Octave stores ranges, diagonal and permutation matrices compactly, which shows in their
    # display. These are the IR nodes through which that storage came.
    storage_origins: frozenset[Hashable] = frozenset()
    may_be_undefined: bool = False

    def is_a(self, classes: int) -> bool:
        return not self.classes & ~classes

    @property
    def is_scalar(self) -> bool:
        rows, columns = self.rows, self.columns
        return self.is_2d and rows.low == 1 == rows.high and columns.low == 1 == columns.high

    @property
    def is_row(self) -> bool:
        return self.is_2d and self.rows.low == 1 == self.rows.high

    @property
    def is_column(self) -> bool:
        return self.is_2d and self.columns.low == 1 == self.columns.high

    @property
    def is_vector(self) -> bool:
        return self.is_row or self.is_column

    @property
    def may_be_scalar(self) -> bool:
        return self.rows.allows(1) and self.columns.allows(1)

    @property
    def may_be_empty(self) -> bool:
        return self.rows.low == 0 or self.columns.low == 0 or not self.is_2d

    @property
    def is_real(self) -> bool:
        """Double or logical, and not complex."""
        return self.is_a(DOUBLE_OR_LOGICAL) and self.complexity == REAL

    @property
    def is_plain_scalar(self) -> bool:
        """A double or logical 1x1, other than what `complex` keeps complex by its storage."""
        is_marked = self.complexity != REAL and self.storage_origins
        return self.is_scalar and self.is_a(DOUBLE_OR_LOGICAL) and not is_marked

    @property
    def is_real_scalar(self) -> bool:
        return self.is_scalar and self.is_real

    @property
    def is_integer_scalar(self) -> bool:
        return self.is_integer_valued and self.is_real_scalar

    @property
    def is_string(self) -> bool:
        """A char row, or the 0x0 char array."""
        return self.classes == CHAR and self.is_2d and self.rows.high <= 1

    @property
    def is_colon(self) -> bool:
        return self.text == ":"

    @property
    def magnitude(self) -> float:
        return max(-self.low, self.high)

    @property
    def constant(self) -> int | None:
        """The value of a known integer scalar."""
        is_known = self.low == self.high and not self.may_be_nan and self.is_integer_scalar
        return int(self.low) if is_known and isfinite(self.low) else None

    @property
    def numel(self) -> Extent:
        return self.rows.multiply(self.columns) if self.is_2d else ANY_EXTENT

    def with_shape(self, rows: Extent, columns: Extent, is_2d: bool = True) -> ValueType:
        """A new array of the same elements."""
        return _from_fields(self[:_ELEMENT_FIELD_COUNT] + (rows, columns, is_2d) + _VALUE_DEFAULTS)

    def with_shape_of(self, other: ValueType) -> ValueType:
        return self.with_shape(other.rows, other.columns, other.is_2d)

    def as_scalar(self) -> ValueType:
        return self.with_shape(ONE, ONE)

    def as_matrix(self) -> ValueType:
        return self.with_shape(ANY_EXTENT, ANY_EXTENT)

    def as_array(self) -> ValueType:
        return self.with_shape(ANY_EXTENT, ANY_EXTENT, False)

    def as_defined(self) -> ValueType:
        return _from_fields((*self[:-1], False)) if self.may_be_undefined else self

    def as_optional(self) -> ValueType:
        return self if self.may_be_undefined else _from_fields((*self[:-1], True))


# Inference spends much of its time copying types, and `_replace` takes four times as long.
_from_fields: Callable[[tuple[object, ...]], ValueType] = partial(tuple.__new__, ValueType)
_VALUE_DEFAULTS = ValueType()[_ELEMENT_FIELD_COUNT + 3 :]  # of the fields after the shape


def make_doubles(
    low: float = -inf,
    high: float = inf,
    is_integer_valued: bool = False,
    may_be_nan: bool = True,
    complexity: int = REAL,
) -> ValueType:
    """An array of doubles, of any shape."""
    return ValueType(DOUBLE, low, high, is_integer_valued, may_be_nan, complexity)


def make_integers(low: float, high: float) -> ValueType:
    """An array of integer-valued doubles without NaN, of any shape."""
    return make_doubles(low, high, True, False)


def make_elements(classes: int, complexity: int = REAL) -> ValueType:
    """Any array of `classes`, with the bounds that a single class implies."""
    if classes in (LOGICAL, CHAR):
        return ValueType(classes, 0, 1 if classes == LOGICAL else 255, True, False, REAL)
    if classes & INTEGER and classes.bit_count() == 1:
        name = _INTEGER_NAMES[classes.bit_length() - 9]
        size = 2.0 ** int(name.lstrip("uint"))
        low = 0 if name.startswith("u") else -size / 2
        return ValueType(classes, low, low + size - 1, True, False, REAL)
    return ValueType(classes, complexity=complexity)


def make_constant(value: float) -> ValueType:
    value = float(value)  # bounds must overflow as doubles do
    if value != value:
        return NUMBER
    return make_doubles(value, value, isfinite(value) and value == int(value), False).as_scalar()


def make_string(text: str) -> ValueType:
    length = len(text.encode("utf-8", "surrogateescape"))
    return CHARS.with_shape(ONE if text else ZERO, make_extent(length))._replace(text=text)


def make_length(extent: Extent) -> ValueType:
    """The length of a dimension, as a number."""
    length = make_integers(extent.low, min(extent.high, MAX_LENGTH)).as_scalar()
    return length._replace(symbol=extent.symbol)


def make_cells(content: ValueType | None) -> ValueType:
    """A cell array of any shape."""
    return ValueType(CELL, content=None if content == UNKNOWN else content)


def make_struct(fields: dict[str, ValueType], has_other_fields: bool = False) -> ValueType:
    listed = tuple(sorted(fields.items(), key=lambda field: field[0]))
    return ValueType(STRUCT, fields=listed, has_other_fields=has_other_fields).as_scalar()


def make_handle(target: Hashable) -> ValueType:
    return FUNCTION._replace(targets=frozenset([target]))


def to_extent(length: ValueType) -> Extent:
    """The dimension that a size argument asks for."""
    if not length.is_real_scalar:
        return ANY_EXTENT
    low, high = (bound // 1 if isfinite(bound) else bound for bound in (length.low, length.high))
    low = 0 if length.may_be_nan else low
    return Extent(
        min(max(low, 0), MAX_LENGTH), inf if high >= MAX_LENGTH else max(high, 0), length.symbol
    )


UNKNOWN = ValueType()
NEVER = ValueType(0)  # no value has this type: the identity of `join`
NO_VALUE = NEVER.as_optional()  # an unset variable, or the result of a call that returns nothing
LOGICALS = make_elements(LOGICAL)
CHARS = make_elements(CHAR)
CELLS = make_cells(None)
BOOLEAN = LOGICALS.as_scalar()
NUMBER = make_doubles().as_scalar()
COMPLEX_NUMBER = make_doubles(complexity=COMPLEX).as_scalar()
MATRIX = make_doubles().as_matrix()
COUNT = make_length(ANY_EXTENT)
STRING = CHARS.with_shape(Extent(0, 1), ANY_EXTENT)
EMPTY = make_integers(inf, -inf).with_shape(ZERO, ZERO)
RECORD = make_struct({}, has_other_fields=True)
FUNCTION = ValueType(HANDLE).as_scalar()
