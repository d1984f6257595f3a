"""The hooks that pass each value that Octave assigns, or solves with, through a helper function."""

from collections.abc import Iterator
from enum import IntEnum
from itertools import count
from typing import NamedTuple

from octport.check.scripts import stubs
from octport.check.scripts.octave_source import (
    SourceFile,
    filter_statements,
    find_names,
    get_base_name,
)
from octport.syntax import nodes as n
from octport.syntax.lexer import KEYWORDS, Lexer, Token

_LOOPS = (n.For, n.While, n.DoUntil)
_TERMINATORS = {";", ",", "newline", "eof", *KEYWORDS}
_RANDOM_FUNCTIONS = {*stubs.DRAWS, "randi", "randperm"}
# Functions that round even when their arguments are integer-valued.
_INEXACT_FUNCTIONS = frozenset(
    """chol cond corr cov det eig expm fft fft2 ifft ifft2 inv linsolve logm lsqnonneg lu mldivide
    mrdivide null ols orth pinv polyfit qr roots sqrtm svd""".split()
)


class _Context(IntEnum):
    """Where an assignment is. The Octave helpers test these numbers."""

    LOOP = 0
    SCRIPT = 1
    FUNCTION = 2


class Insertion(NamedTuple):
    line: int
    column: int
    code: str


def generate_step_hooks(
    source: SourceFile, helper: str, site_ids: Iterator[int]
) -> Iterator[Insertion]:
    """`x = f(x);` becomes `x = helper(f(x), site_id, context);`."""
    tokens, lines = Lexer(source.text).tokens, source.text.split("\n")
    token_indices = {token[2:]: index for index, token in enumerate(tokens)}
    loops = [node for node in n.walk(source.tree) if isinstance(node, _LOOPS)]
    functions = [node for node in n.walk(source.tree) if isinstance(node, n.Function)]
    contexts = dict.fromkeys(n.walk(*functions), _Context.FUNCTION)
    contexts |= dict.fromkeys(n.walk(*loops), _Context.LOOP)

    def format_update(target: str, context: _Context) -> str:
        return f"{target} = {helper}({target}, {next(site_ids)}, {context});"

    for loop in loops:
        match loop:
            case n.For(n.Name(name), values, body) if not _is_integer_range(values):
                for first in filter_statements(body)[:1]:
                    yield Insertion(
                        first.line, first.column, f"{format_update(name, _Context.LOOP)} "
                    )
    for statement in n.walk(source.tree):
        if not isinstance(statement, n.ExprStmt) or not _is_step(assignment := statement.value):
            continue
        assert isinstance(assignment, n.Assign | n.MultiAssign)
        start = token_indices.get((statement.line, statement.column))
        if start is None or not (span := _find_value_span(tokens, start, lines)):
            continue
        operator, value_start, end = span
        context = contexts.get(statement, _Context.SCRIPT)
        if isinstance(assignment, n.MultiAssign):
            targets = [target.name for target in assignment.targets if isinstance(target, n.Name)]
        elif not assignment.op:
            yield Insertion(*value_start, f"{helper}(")
            yield Insertion(*end, f", {next(site_ids)}, {context})")
            continue
        elif (
            operator[0] == statement.line and not find_names(assignment.target) & _RANDOM_FUNCTIONS
        ):
            targets = [lines[statement.line - 1][statement.column : operator[1]]]
        else:
            continue
        updates = " ".join(format_update(target, context) for target in targets)
        yield Insertion(*end, f"{',' if statement.shown else ';'} {updates}")


def _is_integer_literal(node: n.Expr) -> bool:
    return isinstance(node, n.Number) and not node.value.imag and node.value.real.is_integer()


def _is_integer_range(node: n.Expr) -> bool:
    return isinstance(node, n.Range) and not node.step and _is_integer_literal(node.start)


def _is_step(node: n.Expr) -> bool:
    """Whether `node` is an assignment of a value that may be a newly computed float."""
    if not isinstance(node, n.Assign | n.MultiAssign):
        return False
    match node.value:
        case n.Number():
            return not _is_integer_literal(node.value)
        case n.Matrix(rows) if isinstance(node, n.Assign):
            # `v(i) = []` deletes, and logging each `v = [v, x]` would take quadratic space.
            items = [item for row in rows for item in row]
            return not all(isinstance(item, n.Name) for item in items)
        case n.Name() | n.Field() | n.Brace():
            return isinstance(node, n.Assign) and bool(node.op)
    return isinstance(node.value, n.Binary | n.Unary | n.Group | n.Index | n.Range)


Position = tuple[int, int]


def _find_value_span(
    tokens: list[Token], start: int, lines: list[str]
) -> tuple[Position, Position, Position] | None:
    """The positions of an assignment's operator, and of the start and end of its value."""
    depth, operator_index, index = 0, 0, start
    while depth or tokens[index][0] not in _TERMINATORS:
        depth += _get_depth_change(tokens[index])
        if not depth and not operator_index and tokens[index][0].endswith("="):
            operator_index = index
        index += 1
    _, text, line, column = tokens[index - 1]
    end_column = lines[line - 1].find(text, column) + len(text)
    if not operator_index or end_column < len(text):  # a string that spans lines
        return None
    return tokens[operator_index][2:], tokens[operator_index + 1][2:], (line, end_column)


def generate_operand_hooks(source: SourceFile) -> Iterator[tuple[Insertion, Insertion]]:
    """`X \\ y` becomes `octport_perturb_operand(X) \\ octport_perturb_operand(y)`.

    This measures rounding noise on integer-valued data. The variables keep their values, so
    labels, counts and indices stay exact.
    """
    tokens = Lexer(source.text).tokens
    token_indices = {token[2:]: index for index, token in enumerate(tokens)}
    # A hook in an anonymous function would change what `func2str` returns.
    lambdas = (node for node in n.walk(source.tree) if isinstance(node, n.Lambda))
    excluded = set(n.walk(*lambdas))
    operands: list[n.Expr] = []
    for node in n.walk(source.tree):
        if isinstance(node, n.Binary) and node.op == "\\":
            operands += [node.left, node.right]
        elif isinstance(node, n.Index) and get_base_name(node) in _INEXACT_FUNCTIONS:
            operands += node.args if isinstance(node.base, n.Name) else []
    while operands:
        if (operand := operands.pop()) in excluded:
            continue
        excluded.add(operand)  # nested operators reach it again
        match operand:
            case n.Binary("+" | "-" | "*" | ".*" | "/" | "./", left, right):
                operands += [left, right]
            case n.Binary("^" | ".^", inner, _) | n.Unary(_, inner) | n.Group(inner):
                operands.append(inner)
            case n.Index(n.Name() as first, _) | (n.Name() as first) | (n.Matrix() as first):
                if (start := token_indices.get((first.line, first.column))) is not None:
                    last = _find_closing_token(tokens, start + isinstance(operand, n.Index))
                    yield (
                        Insertion(first.line, first.column, "octport_perturb_operand("),
                        Insertion(last[2], last[3] + len(last[1]), ")"),
                    )


def _find_closing_token(tokens: list[Token], start: int) -> Token:
    """The bracket that closes `tokens[start]`, or that token itself if it opens nothing."""
    depth = 0
    for index in count(start):
        depth += _get_depth_change(tokens[index])
        if not depth:
            break
    return tokens[index]


def _get_depth_change(token: Token) -> int:
    return (token[0] in ("(", ".(", "[", "{")) - (token[0] in (")", "]", "}"))
