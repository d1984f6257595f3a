"""Edits to a program's syntax trees, decided on its IR.

The IR is built again afterwards, since an edit can change what the names around it mean.
"""

from collections.abc import Sequence
from contextlib import suppress

from octport.analysis.inference_policy import InferencePolicy
from octport.analysis.statement_types import infer_function
from octport.analysis.type_table import Callee, TypeTable, make_invocation
from octport.builtins.effects import Effect
from octport.diagnostics import SourceError
from octport.frontend.program import Program
from octport.frontend.symbol_table import find_assigned
from octport.ir import nodes as ir
from octport.ir.queries import get_effects, get_index
from octport.syntax import nodes as syntax
from octport.syntax.parser import parse
from octport.types import value_type as t


def infer_for_any_arguments(function: ir.Function, count: int | None = None) -> TypeTable:
    """The types that hold in every call, or in every call with `count` arguments."""
    arguments = None if count is None else [t.UNKNOWN] * count
    return infer_function(InferencePolicy(), make_invocation(Callee(function), arguments, None))


def may_be_read_by_name(function: ir.Function, name: str) -> bool:
    """Whether a caller, `save`, `eval` or the like may see the variable `name`."""
    for node in get_index(function).nodes:
        match node:
            case ir.CallBuiltin([ir.String(other), *_], _, "exist") if other != name:
                pass
            case ir.Call() if get_effects(node) & Effect.READS_VARIABLES and node.name != "input":  # type: ignore[attr-defined]
                return True
            case ir.DynamicCall() if not node.as_function:  # it may be a script
                return True
    return function.exports_variables or name in [*function.outputs, *function.storage_classes]


def parse_statements(text: str, position: ir.Node) -> list[syntax.Stmt] | None:
    """Every node is placed at `position`. None if `text` has no meaning in place."""
    with suppress(SourceError):
        body = parse(text, "eval").body
        nodes = [node.like(position) for node in syntax.walk(*body)]
        if not any(isinstance(node, syntax.Function | syntax.Jump) for node in nodes):
            return [node for node in body if not isinstance(node, syntax.Blank)]
    return None


def parse_expression(text: str, position: ir.Node) -> syntax.Expr | None:
    match parse_statements(text, position):
        case [syntax.ExprStmt(value)] if not find_assigned(syntax.walk(value)):
            return value
    return None


class SourceEdits:
    def __init__(self, program: Program) -> None:
        self.program = program
        self._replacements: dict[syntax.Node, Sequence[syntax.Node]] = {}
        self._dropped: dict[ir.Function, int] = {}

    def find_source[T: syntax.Node](
        self, function: ir.Function, node: ir.Node, kind: type[T]
    ) -> T | None:
        """The syntax node of the class `kind` at the position of `node`, if there is just one."""
        matches = [
            source
            for source in self.program.files.symbols[function].nodes
            if (source.line, source.column) == (node.line, node.column)
            and isinstance(source, kind)
            and (not isinstance(source, syntax.Index) or isinstance(source.base, syntax.Name))
        ]
        return matches[0] if len(matches) == 1 else None

    def replace(self, old: syntax.Node, *new: syntax.Node) -> None:
        """A statement may be replaced by any number of statements, and may be among them."""
        self._replacements[old] = new

    def insert_before(self, statement: syntax.Stmt, new: Sequence[syntax.Stmt]) -> None:
        self._replacements[statement] = [*new, *self._replacements.get(statement, [statement])]

    def drop_parameters(self, function: ir.Function, kept_count: int) -> None:
        self._dropped[function] = kept_count

    def apply(self) -> bool:
        """Returns whether there was an edit, which makes every earlier IR node stale."""
        if not self._replacements:
            return False
        for definition, function in self.program.files.functions.items():
            del definition.parameters[self._dropped.get(function, len(definition.parameters)) :]
        for node in list(syntax.walk(*self.program.files.trees.values())):
            for name in node._fields:
                setattr(node, name, self._replace_within(getattr(node, name)))
        self.program.rebuild()
        return True

    def _replace_within(self, field: object) -> object:
        if isinstance(field, syntax.Node):
            return self._replacements.get(field, [field])[0]
        if not isinstance(field, list):
            return field
        items: list[object] = []
        is_line_removed = False
        for item in field:
            if not isinstance(item, syntax.Node):
                items.append(self._replace_within(item))
                continue
            if is_line_removed and isinstance(item, syntax.Comment):
                item = syntax.Comment(item.text, False).like(item)
            items += (new := self._replacements.get(item, [item]))
            is_line_removed = all(isinstance(node, syntax.Comment) for node in new) and (
                item in self._replacements
            )
        return items
