"""What a form or a part of the emitter may ask of the function that is being emitted."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from enum import IntEnum
from typing import Any

from octport.analysis.observations import Observations
from octport.analysis.type_table import TypeTable
from octport.backends.common.code import Code, Line
from octport.backends.numpy.representation import Representation
from octport.backends.numpy.values import TypedExpression
from octport.frontend.program import Program
from octport.ir import nodes as ir


class Style(IntEnum):
    """A file that fails verification is emitted again in the next style."""

    IDIOMATIC = 0  # numeric edges are handled where a recorded run met them
    LITERAL = 1  # and wherever the types allow them, still without helpers where NumPy can
    HELPERS = 2  # `octave_compat` wherever it is closer to Octave


class Context(ABC):
    program: Program
    observations: Observations
    function: ir.Function  # the script, function or closure
    table: TypeTable
    style: Style
    # The same text must serve scalars and arrays: write `np.shape(x)`, and not `math.floor(x)`.
    is_polymorphic: bool
    is_in_loop: bool
    statement: ir.Statement
    lines: list[Line]  # of the current block, so far
    # For analyses of the whole program that forms make once, such as of `hold`, by their own keys.
    # A function may be emitted several times, so keep no state of one emission here.
    cache: dict[Any, Any]

    @abstractmethod
    def emit(self, node: ir.Expression) -> TypedExpression:
        """The first value of an expression."""

    @abstractmethod
    def add_line(
        self, code: Code | None, keyword: str = "", body: list[Line] | None = None
    ) -> None:
        """Add a statement before the one that is being emitted, or as that one.

        Raises `NoStandaloneForm` unless `can_add_lines`.
        """

    @property
    @abstractmethod
    def is_closed(self) -> bool:
        """Whether the recorded values are the only ones that the code can meet."""

    @property
    @abstractmethod
    def can_add_lines(self) -> bool:
        """False within a lambda, an `elseif` or `while` test, and the right of `&&` or `||`."""

    @abstractmethod
    def create_variable(self, name: str) -> Code:
        """`name`, or the nearest name that the function does not use."""

    @abstractmethod
    def bind(self, value: TypedExpression, name: str, is_required: bool = False) -> TypedExpression:
        """`value` in a form that can be used twice: in a variable, unless it is short and pure."""

    @abstractmethod
    def call_handle(
        self,
        handle: TypedExpression,
        arguments: Sequence[TypedExpression],
        results: Sequence[Representation],
    ) -> Code:
        """A call that gives the first outputs of a handle in the representations `results`.

        Several outputs are a tuple. A literal `@(x) ...` or `@name` is inlined.
        """

    @abstractmethod
    def adapt_handle(
        self,
        handle: TypedExpression,
        arguments: Sequence[Representation],
        results: Sequence[Representation],
    ) -> Code:
        """A callable for a library to call: the handle itself if it fits, or else a lambda."""

    @abstractmethod
    def get_definition(self, node: ir.Expression) -> ir.Expression:
        """For a variable that only one assignment reaches, that value's node; otherwise `node`."""

    @abstractmethod
    def require_setup(
        self, code: Code | None, keyword: str = "", body: list[Line] | None = None
    ) -> None:
        """Add a statement that runs once, after the module's imports."""

    @abstractmethod
    def read_variable(self, name: str) -> TypedExpression:
        """A variable that the current statement names in a string, as `save` does."""
