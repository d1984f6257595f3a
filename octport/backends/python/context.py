"""The state of emitting one function."""

from abc import abstractmethod
from collections.abc import Sequence

from octport.analysis.dataflow import ForwardPass
from octport.analysis.liveness import Events, get_liveness
from octport.analysis.type_table import TypeTable
from octport.backends.common import code as py
from octport.backends.common.code import Code, Line
from octport.backends.python.policy import EmissionPolicy, Predicate, Signature
from octport.backends.python.representation import (
    Representation,
    join_representations,
    widen_representation,
)
from octport.backends.python.values import TypedExpression, access_field, oc
from octport.ir import nodes as ir
from octport.ir.queries import get_index
from octport.runtime.spelling import variable_name
from octport.transforms.copy_insertion import insert_copies


class Context(ForwardPass[Representation]):
    join, widen = staticmethod(join_representations), staticmethod(widen_representation)

    def __init__(self, policy: EmissionPolicy, table: TypeTable) -> None:
        super().__init__()
        self.policy, self.table = policy, table
        self.function = table.function
        self.index = get_index(self.function)
        self.liveness = get_liveness(self.function)
        self.copies = insert_copies(table, policy.call_graph)
        self.lines: list[Line] = []
        self.source_line = self.function.line
        self.later: Events = frozenset()  # what may follow the current statement
        self.indexed_values: dict[ir.Node, TypedExpression] = {}  # what each `end` measures
        self.zero_based: set[str] = set()  # loop counters that are held less one
        self.starts_as_none: set[str] = set()

    @abstractmethod
    def emit_value(self, node: ir.Expression) -> TypedExpression: ...

    @abstractmethod
    def emit_statement(self, node: ir.Statement) -> None: ...

    @abstractmethod
    def create_nested(self, table: TypeTable, signature: Signature) -> Context:
        """The context of an anonymous function."""

    def emit_values(self, nodes: Sequence[ir.Expression]) -> list[TypedExpression]:
        return [self.emit_value(node) for node in nodes]

    def emit_block(self, body: list[ir.Statement]) -> list[Line]:
        outer = self.lines, self.source_line
        lines: list[Line] = []
        self.lines = lines
        for statement in body:
            self.move_to(statement)
            self.emit_statement(statement)
            self.is_reachable = self.is_reachable and statement not in self.table.dead_ends
        self.lines, self.source_line = outer
        return lines

    def move_to(self, node: ir.Node) -> None:
        """Make a statement or a test the current one."""
        self.source_line = node.line
        self.later = self.liveness.after.get(node, self.later)

    def add_line(
        self, code: Code | None, keyword: str = "", body: list[Line] | None = None
    ) -> None:
        self.lines.append(Line(keyword, code, body, self.source_line))

    def speculates(self, node: ir.Node, predicate: Predicate | None = None) -> bool:
        return self.policy.speculates(self.table, node, predicate)

    def get_lvalue(self, variable: ir.Variable) -> Code:
        name = variable.name
        storage_class = self.function.storage_classes.get(name)
        if storage_class is None or variable.is_declared is False:
            return py.atom(variable_name(name))
        if variable.is_declared is None:
            problem = f"using the {storage_class} variable '{name}' after a `clear` "
            problem += "that may have removed it"
            return access_field(oc("unsupported", py.text(problem)), name)
        return access_field(self.get_holder(name), name)

    def get_holder(self, name: str) -> Code:
        """The struct whose field is a global or persistent variable."""
        is_global = self.function.storage_classes[name] == "global"
        return py.atom("oc.globals" if is_global else f"_{self.function.name}_persistent")


def get_python_name(function: ir.Function, module: ir.Module) -> str:
    """What `module` calls a function. Octave lets a variable share the name; Python cannot."""
    name = function.name
    is_hidden = function is not module.main and any(
        name in other.variables for other in module.all_functions if other is not function
    )
    return f"{name}_function" if is_hidden else variable_name(name)
