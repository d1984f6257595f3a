"""IR nodes. They compare by identity, so each pass keeps its results in a side table.

Operators and brackets are calls to builtins: `[a; b]` and `vertcat(a, b)` are one kind of node.
"""

from typing import Literal

from octport.syntax.nodes import Node, children, walk
from octport.types.value_type import ValueType

__all__ = ["Node", "children", "walk"]

# In place of a nargout: every value of a comma-separated list such as `c{:}`, or as many outputs
# as the caller of an anonymous function requests.
ALL_VALUES, FORWARDED = -1, -2


class Expression(Node):
    is_parenthesized = False


class Statement(Node):
    pass


class Module:
    """One .m file."""

    def __init__(self, path: str, stem: str, name: str, text: str) -> None:
        self.path, self.stem, self.text = path, stem, text
        self.name = name  # of the Python module
        self.script: Function | None = None
        self.functions: list[Function] = []
        self.body: list[Statement] = []  # of a function file: comments and definitions

    @property
    def main(self) -> Function:
        return self.script or self.functions[0]

    @property
    def all_functions(self) -> list[Function]:
        return [*filter(None, [self.script]), *self.functions]


class Function:
    """A script, a function or an anonymous function. The body of the last is one `Evaluate`."""

    def __init__(
        self,
        module: Module,
        kind: Literal["script", "function", "anonymous"],
        name: str,
        position: Node,
    ) -> None:
        self.module, self.kind, self.name = module, kind, name
        self.line, self.column, self.end_line = position.line, position.column, position.end_line
        self.parameters: list[str] = []  # without `varargin`; an ignored one is "~"
        self.is_variadic = False
        self.outputs: list[str] = []
        self.body: list[Statement] = []
        self.variables: set[str] = set()  # the parameters, and every name that is assigned
        self.storage_classes: dict[str, Literal["global", "persistent"]] = {}
        self.uses_nargin = self.uses_nargout = False
        # Of a script that another file runs in its own workspace.
        self.exports_variables = False
        self.inherited_variables: set[str] = set()
        # Of an outlined loop: the liveness events that follow it, and those that follow an error.
        self.exit_events: frozenset[tuple[str, str]] = frozenset()
        self.error_events: frozenset[tuple[str, str]] = frozenset()

    @property
    def is_script(self) -> bool:
        return self.kind == "script"

    def __repr__(self) -> str:
        return f"<{self.kind} {self.name}:{self.line}>"


class Constant(Expression):
    value: float | complex
    text: str  # as written


class ConstantMatrix(Expression):
    """Pasted data: a large literal of plain decimal numbers, as written."""

    rows: tuple[tuple[str, ...], ...]


class String(Expression):
    value: str
    quote: str = ""


class Colon(Expression):
    """A lone `:` as a subscript or argument."""


class End(Expression):
    """`end` as subscript `position`, from 0, of `count`."""

    position: int
    count: int
    base = Expression()  # what is indexed; a reference, not a child


class Variable(Expression):
    name: str
    # Of a global or persistent name: False once `clear` has made it local, None if it may have.
    is_declared = True  # type: bool | None


class Ignored(Expression):
    """`~` as the target of an assignment."""


class IsDefined(Expression):
    """Whether the caller passed a parameter."""

    name: str


class CellArray(Expression):
    rows: list[list[Expression]]


class Call(Expression):
    arguments: list[Expression]
    nargout: int


class CallBuiltin(Call):
    name: str
    is_syntax: bool = False  # written as an operator, a range or brackets


class CallFunction(Call):
    function: Function


class DynamicCall(Call):
    """`name(arguments)`, where only the run may tell whether `name` is a variable.

    The two alternatives share this node's arguments. Inference picks one where it can.
    """

    name: str
    as_variable = Expression()
    as_function = None  # type: Expression | None


class Unsupported(Expression):
    """A call that octport cannot make, which raises if it is reached."""

    description: str


class Index(Expression):
    """`base(subscripts)`, which is a call if `base` is a handle."""

    base: Expression
    subscripts: list[Expression]
    nargout: int = 1


class Content(Expression):
    """`base{subscripts}`."""

    base: Expression
    subscripts: list[Expression]
    nargout: int = 1


class Field(Expression):
    base: Expression
    name: str | Expression
    nargout: int = 1


class NamedHandle(Expression):
    name: str
    function: Function | None  # the user's function, if that is what `name` means
    is_builtin: bool


class Closure(Expression):
    function: Function
    captures: list[Variable]
    text: str  # as `func2str` gives it


class ShortCircuit(Expression):
    """`&&` and `||`; also `&` and `|` in a condition, which stop early on a scalar."""

    operator: str
    left: Expression
    right: Expression


class Assign(Statement):
    """The target is a `Variable`, within any number of `Index`, `Content` and `Field`."""

    target: Expression
    value: Expression
    is_compound: bool = False  # as in `x += 1`; `value` is then the whole `plus(x, 1)`


class MultiAssign(Statement):
    targets: list[Expression]
    value: Expression


class AssignEach(Statement):
    """`[c{1:n}] = f()` and `[s.name] = f()`, where the target decides the nargout."""

    target: Expression
    value: Expression


class Delete(Statement):
    target: Index


class InlineAssign(Expression):
    """An assignment as a value: the assigned one, or for `x++` the `old` one."""

    assignment: Assign | MultiAssign
    old: Expression | None = None


class Evaluate(Statement):
    value: Expression
    is_displayed: bool = False
    ans: Variable | None = None  # the target, if `ans` may be read


class Display(Statement):
    variable: Variable


class Load(Statement):
    """`load` as a statement, of a file whose variables were known when it was translated."""

    call: CallBuiltin
    targets: list[Variable]
    types: tuple[ValueType, ...]


class Invalidate(Statement):
    """The statement before this one may have changed variables by name."""

    assigned: tuple[str, ...]
    removed: tuple[str, ...] = ()  # certainly
    may_remove: bool = False  # any of `assigned`
    is_from_file: bool = False
    undeclared: tuple[str, ...] = ()  # global and persistent names that become local


class Declare(Statement):
    """`global` or `persistent`."""

    names: tuple[str, ...]
    initial: Expression | None = None


class Branch(Node):
    """An `if`, `elseif` or `case`; `test` is None for `else` and `otherwise`."""

    test: Expression | None
    body: list[Statement]


class If(Statement):
    branches: list[Branch]


class Switch(Statement):
    subject: Expression
    comments: list[Statement]
    branches: list[Branch]


class Loop(Statement):
    pass


class While(Loop):
    test: Expression
    body: list[Statement]


class DoUntil(Loop):
    body: list[Statement]
    test: Expression


class For(Loop):
    values: Expression
    target: Variable
    key: Variable | None  # in `for [target, key] = struct`
    body: list[Statement]


class Try(Statement):
    body: list[Statement]
    target: Variable | None
    handler: list[Statement]


class UnwindProtect(Statement):
    body: list[Statement]
    cleanup: list[Statement]


class Jump(Statement):
    kind: str  # break, continue or return


class Define(Statement):
    function: Function


class Comment(Statement):
    text: str
    is_trailing: bool


class Blank(Statement):
    pass
