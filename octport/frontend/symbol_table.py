"""The names that a script or function reads and assigns, from its syntax alone."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from octport.builtins.effects import SIDE_EFFECTS, Effect
from octport.builtins.registry import get_builtin, is_builtin
from octport.builtins.rules.base import CallSite
from octport.syntax import nodes as syntax
from octport.types import value_type as t


def walk_scope(roots: Iterable[syntax.Node]) -> Iterator[syntax.Node]:
    """Every node of one scope: named functions within it are not entered."""
    stack = list(roots)[::-1]
    while stack:
        yield (node := stack.pop())
        if not isinstance(node, syntax.Function):
            stack.extend(list(syntax.children(node))[::-1])


def strip_parentheses(node: syntax.Expr) -> syntax.Expr:
    while isinstance(node, syntax.Group):
        node = node.value
    return node


def get_root(target: syntax.Expr) -> syntax.Expr:
    while isinstance(target, syntax.Index | syntax.Brace | syntax.Field):
        target = target.base
    return target


def get_targets(node: syntax.Node) -> list[syntax.Expr]:
    if isinstance(node, syntax.For) and isinstance(node.target, syntax.Matrix):
        return node.target.rows[0]
    if isinstance(node, syntax.Assign | syntax.Step | syntax.For):
        return [node.target]
    return node.targets if isinstance(node, syntax.MultiAssign) else []


def get_called_name(node: syntax.Node) -> str | None:
    """The `f` of `f` and of `f(...)`."""
    node = node.base if isinstance(node, syntax.Index) else node
    return node.name if isinstance(node, syntax.Name) else None


def find_assigned(nodes: Iterable[syntax.Node]) -> set[str]:
    """The variables that `nodes` themselves assign or declare."""
    names: set[str] = set()
    for node in nodes:
        roots = map(get_root, get_targets(node))
        names.update(root.name for root in roots if isinstance(root, syntax.Name))
        if isinstance(node, syntax.Declare):
            names.update(variable.name for variable in node.variables)
        elif isinstance(node, syntax.Try) and node.name:
            names.add(node.name)
    return names


def find_free_names(node: syntax.Lambda) -> list[str]:
    """The names that an anonymous function takes from its surroundings, in order of use."""
    names: dict[str, None] = {}
    stack: list[syntax.Node] = [node.body]
    while stack:
        inner = stack.pop()
        if isinstance(inner, syntax.Lambda):
            names.update(dict.fromkeys(find_free_names(inner)))
        elif isinstance(inner, syntax.Name):
            names[inner.name] = None
        else:
            stack.extend(list(syntax.children(inner))[::-1])
    parameters = {parameter.name for parameter in node.parameters}
    return [name for name in names if name not in parameters]


def find_formula_arguments(formula: syntax.Node) -> list[str]:
    """The parameters that `inline` gives a formula when none are named."""
    nodes = list(syntax.walk(formula))
    called = {node.base for node in nodes if isinstance(node, syntax.Index)}
    names = {node.name for node in nodes if isinstance(node, syntax.Name) and node not in called}
    return sorted(names - {"e", "eps", "i", "j", "pi", "Inf", "inf", "NaN", "nan"}) or ["x"]


def get_builtin_effects(name: str | None) -> Effect:
    builtin = get_builtin(name) if name and is_builtin(name) else None
    return builtin.effects if builtin else Effect.PURE


class SymbolTable:
    def __init__(self, parameters: list[syntax.Parameter], body: list[syntax.Stmt]) -> None:
        self.parameters, self.body = parameters, body
        self.nodes = list(walk_scope([*parameters, *body]))
        replaced = {
            target
            for node in self.nodes
            if not isinstance(node, syntax.Step) and not getattr(node, "op", "")
            for target in get_targets(node)
        }
        names = (node for node in self.nodes if isinstance(node, syntax.Name))
        self.read = {node.name for node in names if node not in replaced}
        self.variables = find_assigned(self.nodes) | {parameter.name for parameter in parameters}
        self.handles = {node.name for node in self.nodes if isinstance(node, syntax.HandleRef)}

    @cached_property
    def effects(self) -> Effect:
        """Of the builtins that the code may call by name."""
        effects = Effect.PURE
        for name in self.read - self.variables:
            effects |= get_builtin_effects(name)
        return effects

    @cached_property
    def operand_names(self) -> set[str]:
        """The names that are only ever operands, as a constant or a variable would be."""
        operators = (node for node in self.nodes if isinstance(node, syntax.Binary | syntax.Unary))
        operands = {child for node in operators for child in syntax.children(node)}
        names = [node for node in self.nodes if isinstance(node, syntax.Name)]
        return {node.name for node in names} - {node.name for node in names if node not in operands}

    @cached_property
    def lists_variables(self) -> bool:
        """Whether it calls `who`, `whos`, or `save` with no variable names."""
        saves = (
            node
            for node in self.nodes
            if isinstance(node, syntax.Index) and get_called_name(node) == "save"
        )
        return bool(self.effects & Effect.LISTS_VARIABLES) or any(
            sum(
                not (isinstance(argument, syntax.String) and argument.value[:1] == "-")
                for argument in call.args
            )
            == 1
            for call in saves
        )

    @cached_property
    def quoted_words(self) -> set[str]:
        strings = (node.value for node in self.nodes if isinstance(node, syntax.String))
        return set(re.findall(r"\w+", " ".join(strings)))

    @cached_property
    def words(self) -> set[str]:
        """The words of each string that may become code, or the name of a function to call."""
        consumed = {
            string
            for node in self.nodes
            if isinstance(node, syntax.Index) and self._consumes_text(node)
            for argument in node.args
            for string in (
                syntax.children(argument) if isinstance(argument, syntax.Matrix) else [argument]
            )
        }
        strings = (node for node in self.nodes if isinstance(node, syntax.String))
        return set(
            re.findall(r"\w+", " ".join(node.value for node in strings if node not in consumed))
        )

    def _consumes_text(self, call: syntax.Index) -> bool:
        """Whether `call` neither calls what its strings name nor passes them on."""
        name = get_called_name(call)
        builtin = (
            get_builtin(name) if name and name not in self.variables and is_builtin(name) else None
        )
        if builtin is None or builtin.effects & Effect.CALLS_FUNCTION:
            return False
        site = CallSite(builtin.name, [t.STRING] * len(call.args), 1, call, lambda *_: ())
        result = builtin.type_rule.infer(site) or t.UNKNOWN
        first = result if isinstance(result, t.ValueType) else result[0]
        return bool(builtin.effects & SIDE_EFFECTS) or first.is_a(t.DOUBLE_OR_LOGICAL)
