"""The literals on which a port's control flow depends. Octave's coverage cannot show these."""

import ast
import operator
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from octport.check.functions.signature import Constants

_LIMITING_FUNCTIONS = {"min", "max", "minimum", "maximum", "fmin", "fmax", "clip", "range"}
_MODULO_FUNCTIONS = {"mod", "fmod", "rem", "remainder", "divmod"}
_OPERATORS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Pow: operator.pow,
}
_ORDERINGS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE)
_MIN_THRESHOLD = 1e-3  # below it, a tolerance or a guard against division by zero


class TieRule(NamedTuple):
    """How an ordering treats a value that equals a constant, or the argument at `position`."""

    includes_upper: bool  # as in `x < limit` and `x >= limit`, which treat it like a larger value
    constant: float | None = None
    position: int | None = None

    @property
    def opposite(self) -> TieRule:
        return self._replace(includes_upper=not self.includes_upper)


@dataclass
class PortConstants(Constants):
    tie_rules: list[TieRule] = field(default_factory=list)


def read_port_constants(file: Path | None, function_name: str) -> PortConstants:
    try:
        nodes = _find_reachable_nodes(ast.parse(file.read_bytes()), function_name) if file else []
    except OSError, SyntaxError:  # a function that was defined at a prompt
        nodes = []
    bindings: dict[str, ast.expr] = {}
    thresholds: list[ast.expr | None] = []
    moduli: list[ast.expr | None] = []
    for node in nodes:
        match node:
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(
                ast.Name(name), _, ast.expr() as value
            ):
                bindings.setdefault(name, value)
            case ast.arguments(args=parameters, defaults=defaults):
                names = [parameter.arg for parameter in reversed(parameters)]
                bindings.update(zip(names, reversed(defaults), strict=False))
            case ast.Compare(left, _, comparators):
                thresholds += [left, *comparators]
            case ast.Slice(_, upper):
                thresholds.append(upper)
            case ast.BinOp(_, ast.Mod(), right):
                moduli.append(right)
            case ast.Call(ast.Name(name) | ast.Attribute(_, name), args):
                thresholds += args if name in _LIMITING_FUNCTIONS else []
                moduli += args[1:] if name in _MODULO_FUNCTIONS else []

    def evaluate_all(expressions: list[ast.expr | None]) -> set[float]:
        values = (_evaluate_constant(expression, bindings) for expression in expressions)
        return {value for value in values if value is not None and abs(value) >= _MIN_THRESHOLD}

    tie_rules = list(_generate_tie_rules(nodes, bindings))
    return PortConstants(evaluate_all(thresholds), evaluate_all(moduli), tie_rules=tie_rules)


def _generate_tie_rules(nodes: list[ast.AST], bindings: dict[str, ast.expr]) -> Iterator[TieRule]:
    """The first function among `nodes` is the port."""
    arguments = next((node.args for node in nodes if isinstance(node, ast.arguments)), [])
    parameters = [argument.arg for argument in arguments]
    for node in nodes:
        if not isinstance(node, ast.Compare):
            continue
        for op, operands in zip(node.ops, pairwise([node.left, *node.comparators]), strict=True):
            for is_right, operand in enumerate(operands if isinstance(op, _ORDERINGS) else ()):
                includes_upper = isinstance(op, ast.Lt | ast.GtE) == is_right
                if isinstance(operand, ast.Name) and operand.id in parameters:
                    yield TieRule(includes_upper, position=parameters.index(operand.id))
                elif (value := _evaluate_constant(operand, bindings)) is not None:
                    yield TieRule(includes_upper, constant=value)


def _find_reachable_nodes(module: ast.Module, function_name: str) -> list[ast.AST]:
    """Those of the function and of the top-level names that it uses; or else of the whole file."""
    definitions: dict[str, ast.AST] = {}
    for statement in module.body:
        match statement:
            case (
                ast.FunctionDef(name) | ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name))
            ):
                definitions[name] = statement
    key = function_name.replace("_", "").lower()
    names = [name for name in definitions if name.replace("_", "").lower() == key]
    pending, nodes = [definitions.pop(name) for name in names] or [module], []
    while pending:
        for node in ast.walk(pending.pop()):
            nodes.append(node)
            if isinstance(node, ast.Name) and node.id in definitions:
                pending.append(definitions.pop(node.id))
    return nodes


def _evaluate_constant(node: ast.expr | None, bindings: dict[str, ast.expr]) -> float | None:
    match node:
        case ast.Constant(int(value) | float(value)) if abs(value) < 1e300:
            return float(value)
        case ast.Name(name) if name in bindings:
            others = {key: value for key, value in bindings.items() if key != name}
            return _evaluate_constant(bindings[name], others)
        case ast.UnaryOp(ast.USub(), operand):
            return (magnitude := _evaluate_constant(operand, bindings)) and -magnitude
        case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
            first, second = (_evaluate_constant(operand, bindings) for operand in (left, right))
            if first is not None and second is not None and 0 < first < 1e9 and abs(second) < 32:
                return float(_OPERATORS[type(op)](first, second))
    return None
