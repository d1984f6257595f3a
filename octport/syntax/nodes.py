"""The syntax tree. Nodes compare by identity, so passes keep their results in side tables."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, Self, dataclass_transform


class _Placed:
    _fields: tuple[str, ...] = ()
    line = 0  # from 1
    column = 0  # from 0
    end_line = 0


@dataclass_transform(eq_default=False)
class Node(_Placed):
    """Fields are declared as in a dataclass, whose set-up would slow every start."""

    def __init_subclass__(cls) -> None:
        cls._fields = (*cls._fields, *cls.__annotations__)
        cls.__match_args__ = cls._fields  # type: ignore[attr-defined, misc]

    def __init__(self, *values: Any, **named: Any) -> None:
        self.__dict__.update(zip(self._fields, values, strict=False), **named)

    def at(self, line: int, column: int, end_line: int | None = None) -> Self:
        self.line, self.column, self.end_line = line, column, end_line or line
        return self

    def like(self, other: Node) -> Self:
        """Take the position of `other`."""
        return self.at(other.line, other.column, other.end_line)

    def __repr__(self) -> str:
        values = ", ".join(repr(getattr(self, name)) for name in self._fields)
        return f"{type(self).__name__}({values})"


class Expr(Node):
    pass


class Number(Expr):
    value: float | complex
    text: str  # as written


class String(Expr):
    value: str  # with quotes undoubled and, between double quotes, escapes done
    quote: str


class Name(Expr):
    name: str


class End(Expr):
    """`end` inside a subscript."""


class Colon(Expr):
    """A lone `:` as a subscript or argument."""


class Ignored(Expr):
    """`~` as an output."""


class Group(Expr):
    """Parentheses that the author wrote."""

    value: Expr


class Unary(Expr):
    op: str  # - + ! and the postfix ' .'   (~ is stored as !)
    operand: Expr


class Binary(Expr):
    op: str  # + - * / \ ^ .* ./ .\ .^ == != < <= > >= & | && ||   (~= ** .** .+ .- normalised)
    left: Expr
    right: Expr


class Range(Expr):
    start: Expr
    step: Expr | None
    stop: Expr


class Matrix(Expr):
    rows: list[list[Expr]]


class CellLiteral(Expr):
    rows: list[list[Expr]]


class Index(Expr):
    """`base(args)`: indexing or a call. Command syntax gives one with `String` arguments."""

    base: Expr
    args: list[Expr]


class Brace(Expr):
    base: Expr
    args: list[Expr]


class Field(Expr):
    base: Expr
    name: str | Expr  # an expression for `s.(name)`


class HandleRef(Expr):
    name: str


class Parameter(Node):
    name: str  # may be "~" or "varargin"
    default: Expr | None = None


class Lambda(Expr):
    parameters: list[Parameter]
    body: Expr


class Assign(Expr):
    """`target = value`; `op` is the `+` of `+=`. A statement `x++;` or `++x;` is `x += 1;`."""

    target: Expr
    value: Expr
    op: str = ""


class MultiAssign(Expr):
    targets: list[Expr]
    value: Expr


class Step(Expr):
    """`++x` or `x--` inside a larger expression, or with no semicolon: Octave shows it as `ans`."""

    op: str  # + or -
    target: Expr
    prefix: bool


class Stmt(Node):
    pass


class Comment(Stmt):
    """One line of comment. A block comment gives one of these for each inner line.

    A comment that follows code on its line is `trailing`. It comes right after that statement, or
    first in the block that the line opens. Comments from inside a statement that spans lines come
    after it too, trailing.
    """

    text: str  # all that follows the first % or #, so a section's `%% A` is "% A"
    trailing: bool = False


class Blank(Stmt):
    """An empty line."""


class ExprStmt(Stmt):
    value: Expr
    shown: bool  # no semicolon


class Branch(Node):
    """An `if`, `elseif` or `case`; `test` is None for `else` and `otherwise`."""

    test: Expr | None
    body: list[Stmt]


class If(Stmt):
    branches: list[Branch]


class Switch(Stmt):
    subject: Expr
    comments: list[Stmt]  # those before the first case
    branches: list[Branch]


class While(Stmt):
    test: Expr
    body: list[Stmt]


class DoUntil(Stmt):
    body: list[Stmt]
    test: Expr


class For(Stmt):
    target: Expr  # a one-row `Matrix` for `for [value, key] = s`
    values: Expr
    body: list[Stmt]


class Try(Stmt):
    body: list[Stmt]
    name: str | None
    handler: list[Stmt]


class Protect(Stmt):
    body: list[Stmt]
    cleanup: list[Stmt]


class Jump(Stmt):
    kind: str  # break, continue or return


class Declare(Stmt):
    kind: str  # global or persistent
    variables: list[Parameter]


class Function(Stmt):
    name: str
    parameters: list[Parameter]
    outputs: list[str]
    body: list[Stmt]


class File(Node):
    body: list[Stmt]
    is_function_file: bool


def children(node: Node) -> Iterator[Node]:
    """The nodes directly inside `node`, in field order."""
    for name in node._fields:
        value = getattr(node, name)
        if isinstance(value, Node):
            yield value
        elif type(value) is list:
            for item in value:
                if type(item) is list:
                    yield from item
                elif isinstance(item, Node):
                    yield item


def walk(*roots: Node) -> Iterator[Node]:
    """Every node in and below `roots`, parents first."""
    stack = list(reversed(roots))
    while stack:
        node = stack.pop()
        yield node
        stack.extend(reversed(list(children(node))))
