"""How Python holds a value. That is this back end's decision, and no part of the value's type."""

from math import inf
from typing import NamedTuple

from octport.types import value_type as t
from octport.types.value_type import ValueType

# `Representation.forms` is a set of these bits. INT and PYTHON (float, complex or bool) are
# Python's own scalars, NUMPY is a NumPy scalar, and a CALLABLE returns exactly its first output.
INT, PYTHON, NUMPY, ARRAY, TEXT, RECORD, CALLABLE, OPAQUE = (1 << bit for bit in range(8))
ANY_FORM = (1 << 8) - 1
SCALAR = INT | PYTHON | NUMPY
NUMBERS = SCALAR | ARRAY
IEEE = NUMPY | ARRAY  # these divide by zero and overflow as Octave does
MUTABLE = ARRAY | RECORD | OPAQUE

# Python's integers are exact where doubles round, so an `int` must stay below 2^53. These bound
# the magnitude of a size and of a counter: no loop runs long enough to take small steps further.
SIZE, COUNTER = 2.0**26, 2.0**40


class Representation(NamedTuple):
    forms: int = ANY_FORM
    magnitude: float = t.FLINTMAX  # as an INT
    result: Representation | None = None  # of a call, if the value is a handle

    def is_in(self, forms: int) -> bool:
        return not self.forms & ~forms


def get_runtime_forms(value_type: ValueType) -> int:
    """The forms in which the runtime returns a value that it has computed."""
    if value_type.classes == t.CELL:
        return ARRAY
    if value_type.classes == t.CHAR:
        is_0x0 = value_type.is_2d and value_type.rows.high == 0 == value_type.columns.high
        is_text = value_type.is_row or is_0x0
        return TEXT if is_text else TEXT | ARRAY
    if value_type.classes == t.STRUCT and value_type.is_scalar:
        return RECORD
    if not value_type.is_a(t.DOUBLE_OR_LOGICAL):
        return OPAQUE | CALLABLE if value_type.classes == t.HANDLE else ANY_FORM
    scalar = NUMPY if value_type.classes == t.DOUBLE else NUMPY | PYTHON
    return scalar if value_type.is_scalar else ARRAY | scalar if value_type.may_be_scalar else ARRAY


def get_possible_forms(value_type: ValueType) -> int:
    """Every form that a value of this type may have."""
    if not value_type.is_a(t.DOUBLE_OR_LOGICAL) or not value_type.may_be_scalar:
        return get_runtime_forms(value_type)
    may_be_int = value_type.classes & t.DOUBLE and value_type.low // 1 != value_type.high // 1
    is_integer_bound = value_type.classes & t.DOUBLE and value_type.low == value_type.low // 1
    return NUMBERS if may_be_int or is_integer_bound else NUMBERS & ~INT


def get_stored_representation(value_type: ValueType) -> Representation:
    """Of a cell's content or a field. Code that knows a value to be a scalar stores it as one."""
    forms = get_possible_forms(value_type)
    return Representation(forms & ~ARRAY if value_type.is_plain_scalar else forms)


def join_representations(first: Representation, second: Representation) -> Representation:
    if first == second:
        return first
    magnitudes = [side.magnitude for side in (first, second) if side.forms & INT]
    result = first.result and second.result and join_representations(first.result, second.result)
    return Representation(first.forms | second.forms, max(magnitudes, default=t.FLINTMAX), result)


def widen_representation(old: Representation, new: Representation) -> Representation:
    joined = join_representations(old, new)
    if joined.result != old.result:
        joined = joined._replace(result=None)
    if old.forms & INT and joined.magnitude > old.magnitude:
        return joined._replace(magnitude=COUNTER if joined.magnitude <= COUNTER else inf)
    return joined
