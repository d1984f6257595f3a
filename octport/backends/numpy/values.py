"""`TypedExpression`: standalone code, with what is known of the Octave value that it stands for."""

from collections.abc import Sequence
from typing import NamedTuple

from octport.backends.common import code as py
from octport.backends.common.code import Code
from octport.backends.numpy.errors import NoStandaloneForm
from octport.backends.numpy.representation import Kind, Representation, Shape
from octport.ir import nodes as ir
from octport.types import value_type as t
from octport.types.value_type import ValueType


class TypedExpression(NamedTuple):
    """An index is 1-based here, as `np.argmax(v) + 1`; the offset cancels in a subscript."""

    code: Code
    representation: Representation
    # The emitter fills in the rest, so a form need not.
    type: ValueType = t.UNKNOWN  # proved, for arguments of the documented shapes
    observed: ValueType = t.NEVER  # the join of the recorded values; NEVER if never reached
    node: ir.Expression | None = None

    @property
    def kind(self) -> Kind:
        return self.representation.kind

    @property
    def shape(self) -> Shape:
        return self.representation.shape

    @property
    def dtype(self) -> str:
        return self.representation.dtype

    @property
    def is_numeric(self) -> bool:
        return self.kind is Kind.NUMERIC

    @property
    def is_scalar(self) -> bool:
        """A number."""
        return self.is_numeric and self.shape is Shape.SCALAR

    @property
    def is_vector(self) -> bool:
        """A 1-D array."""
        return self.is_numeric and (self.representation.is_vector or self.shape is Shape.EMPTY)

    @property
    def is_matrix(self) -> bool:
        """A 2-D array."""
        return self.is_numeric and self.shape is Shape.MATRIX

    @property
    def is_text(self) -> bool:
        """A `str`."""
        return self.kind is Kind.TEXT and self.shape is Shape.ROW

    @property
    def text(self) -> str | None:
        """The value of a string literal."""
        return self.code.text if self.code.kind.startswith("string") else None


class Outputs(NamedTuple):
    """Code that gives a tuple, of which each item is one output."""

    code: Code
    representations: Sequence[Representation]


def get_first(result: Result) -> TypedExpression:
    if isinstance(result, TypedExpression):
        return result
    if isinstance(result, Outputs):
        return TypedExpression(py.subscript(result.code, py.integer(0)), result.representations[0])
    if not result:
        raise NoStandaloneForm("the value of a call that has none")
    return result[0]


# One value; a tuple of values; an expression for each output; or () for none, as of a statement.
type Result = TypedExpression | Outputs | list[TypedExpression] | tuple[()]
