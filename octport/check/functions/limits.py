"""The limits and tie rules in which a `.m` file and its port disagree.

Such a disagreement proves nothing. It shows where an expensive input is worth its cost.
"""

from collections import Counter
from dataclasses import dataclass

from octport.check.functions.port_constants import PortConstants, TieRule
from octport.check.functions.signature import Signature
from octport.syntax import nodes as n

_ORDERINGS = {"<", "<=", ">", ">="}


@dataclass(frozen=True)
class LimitDifferences:
    thresholds: frozenset[float]  # those that only one side has
    ties: dict[n.Binary, TieRule]  # comparisons of the `.m` file that the port decides otherwise


def find_limit_differences(signature: Signature, port: PortConstants) -> LimitDifferences:
    tree = signature.call_graph[signature.name]
    thresholds: set[float] = set()
    rules: list[tuple[n.Binary, TieRule]] = []
    for function in (node for node in tree.body if isinstance(node, n.Function)):
        bindings = _find_bindings(function)
        parameters = signature.parameters if function is signature.function else []
        for node in n.walk(function):
            values = [_evaluate_constant(operand, bindings) for operand in _get_operands(node)]
            thresholds.update(value for value in values if value is not None)
            if isinstance(node, n.Binary) and node.op in _ORDERINGS:
                for is_right, operand in enumerate((node.left, node.right)):
                    includes_upper = (node.op in ("<", ">=")) == is_right
                    if isinstance(operand, n.Name) and operand.name in parameters:
                        position = parameters.index(operand.name)
                        rules.append((node, TieRule(includes_upper, position=position)))
                    elif (value := values[is_right]) is not None:
                        rules.append((node, TieRule(includes_upper, constant=value)))
    surplus = Counter(rule for _, rule in rules)
    surplus.subtract(port.tie_rules)
    ties = {node: rule for node, rule in rules if surplus[rule] > 0 > surplus[rule.opposite]}
    return LimitDifferences(frozenset(thresholds ^ port.thresholds), ties)


def _get_operands(node: n.Node) -> list[n.Expr]:
    match node:
        case n.Binary(op, left, right) if op in (*_ORDERINGS, "==", "!="):
            return [left, right]
        case n.Index(n.Name("min" | "max"), args):
            return args[:2]
        case n.Range(start, _, stop):
            return [start, stop]
    return []


def _find_bindings(function: n.Function) -> dict[str, n.Expr]:
    """The first value of each variable, as `read_port_constants` takes it."""
    bindings = {item.name: item.default for item in function.parameters if item.default}
    for node in n.walk(function):
        if isinstance(node, n.Assign) and isinstance(node.target, n.Name) and not node.op:
            bindings.setdefault(node.target.name, node.value)
    return bindings


def _evaluate_constant(expression: n.Expr, bindings: dict[str, n.Expr]) -> float | None:
    match expression:
        case n.Number(float(value)):
            return value
        case n.Name(name) if name in bindings:
            others = {key: value for key, value in bindings.items() if key != name}
            return _evaluate_constant(bindings[name], others)
        case n.Unary("-", operand):
            return (magnitude := _evaluate_constant(operand, bindings)) and -magnitude
    return None
