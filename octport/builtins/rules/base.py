"""What a type rule is given, and the rules that need no argument types."""

from collections.abc import Callable, Hashable, Sequence
from enum import Enum, auto
from typing import NamedTuple

from octport.types import value_type as t
from octport.types.value_type import ValueType


class CallSite(NamedTuple):
    name: str
    arguments: Sequence[ValueType]
    nargout: int
    origin: Hashable  # the IR node
    # The output types of a callback, given its type, its arguments' types and its nargout.
    invoke: Callable[[ValueType, Sequence[ValueType], int], Sequence[ValueType]]

    def has_arguments(self, classes: int, low: int = 1, high: int | None = None) -> bool:
        """Whether there are `low` to `high` arguments, all within `classes`."""
        is_counted = low <= len(self.arguments) <= (high or low)
        return is_counted and all(argument.is_a(classes) for argument in self.arguments)

    def get_numeric_argument(self) -> ValueType | None:
        """The first argument of a builtin that raises unless it is numeric, logical or char."""
        first = self.arguments[0] if self.arguments else t.NEVER
        return (
            first._replace(classes=first.classes & t.NUMERIC) if first.classes & t.NUMERIC else None
        )

    def mark_compact(self, result: ValueType) -> ValueType:
        """`result` may be stored as a range, or as a diagonal or permutation matrix."""
        return result._replace(storage_origins=result.storage_origins | {self.origin})

    def inherit_storage(self, result: ValueType) -> ValueType:
        """`result` may be stored compactly if an argument is."""
        origins = frozenset().union(*(argument.storage_origins for argument in self.arguments))
        if not origins or result.is_scalar:
            return result
        return result._replace(storage_origins=origins | {self.origin})


class Use(Enum):
    """What passing a parameter to a builtin suggests about the parameter."""

    NONE = auto()
    SIZE = auto()  # it is a length
    ARRAY_AND_SIZE = auto()  # it is a length, unless it comes first
    BOUND = auto()  # it is one number
    NUMBERS = auto()  # it holds numbers
    COMPLEX_NUMBERS = auto()
    SHAPE = auto()  # it is an array, of which only the shape matters
    CLASS = auto()  # it may be of several classes


# One type or one per output. None, and any output that is left out, means unknown.
type Outputs = ValueType | Sequence[ValueType] | None


class TypeRule(NamedTuple):
    infer: Callable[[CallSite], Outputs]
    use: Use = Use.NONE
    ignores_arguments: bool = False  # so it also applies where their number is unknown


def type_rule(use: Use = Use.NONE) -> Callable[[Callable[[CallSite], Outputs]], TypeRule]:
    return lambda infer: TypeRule(infer, use)


def returns(*outputs: ValueType, use: Use = Use.NONE) -> TypeRule:
    """The outputs always have these types."""
    return TypeRule(lambda site: outputs, use, ignores_arguments=True)


def returns_on_request(*outputs: ValueType) -> TypeRule:
    """Like `returns`, but a call as a statement has no value."""
    return TypeRule(lambda site: outputs if site.nargout else t.NO_VALUE, ignores_arguments=True)


ROW = t.MATRIX.with_shape(t.ONE, t.ANY_EXTENT)
COLUMN = t.MATRIX.with_shape(t.ANY_EXTENT, t.ONE)
STRING_COLUMN = t.make_cells(t.STRING).with_shape_of(COLUMN)

dynamic = TypeRule(lambda site: None)
no_value = returns(t.NO_VALUE)
never_returns = returns(t.NEVER)
statement = returns_on_request(t.UNKNOWN)


@type_rule()
def setting(site: CallSite) -> Outputs:
    """A statement that changes a setting has no value; a query has one of unknown type."""
    return t.NO_VALUE if site.arguments and not site.nargout else None


@type_rule()
def queryable_setting(site: CallSite) -> Outputs:
    """Like `setting`, but `"query"` as the first argument makes a query."""
    first = site.arguments[0] if site.arguments else None
    may_query = first and first.classes & t.CHAR and first.text in (None, "query")
    return None if may_query or site.nargout else t.NO_VALUE


@type_rule()
def raises_on_message(site: CallSite) -> Outputs:
    """An empty message raises nothing."""
    return t.NEVER if site.arguments and site.arguments[0].text else t.NO_VALUE
