"""The words in the string literals of each program, and whether printing them depends on data."""

import ast
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from octport.check.scripts.octave_source import get_base_name
from octport.check.scripts.text import NUMBER
from octport.check.scripts.variable_roles import PRINT_FUNCTIONS
from octport.syntax import nodes as n

Phrase = tuple[str, ...]
# A negation and its word are one token, so that "not prime" does not contain "prime".
_TOKEN = re.compile(r"(?:\b(not|no|non|never|\w+n't)[ -](?:an? )?)?([^\W\d_]+|[*#]+)", re.I)
_PLACEHOLDER = re.compile(r"%[-+ #0]*[\d*]*(?:\.[\d*]*)?l?[a-zA-Z]|\{[^{}]*\}|\\[nrt]|[\n\r]")
_ASSIGNMENT_LABEL = re.compile(r"[^\W\d]\w* *=(?!=)")
_BOOLEAN = re.compile(r"\b(?:[Tt]rue|[Ff]alse)\b")
_FORMAT_FUNCTIONS = frozenset({*PRINT_FUNCTIONS, "sprintf", "strcat"})


class Message(NamedTuple):
    """The words of a string literal between two of its placeholders."""

    phrase: Phrase
    is_constant: bool  # printed whatever the data; otherwise under a condition, or from a variable
    alternatives: frozenset[Phrase] = frozenset()  # the phrases of the condition's other branches
    is_in_branch: bool = False
    has_values: bool = False  # printed together with computed values


def split_words(text: str) -> Phrase:
    """Numbers and booleans are compared as values, and `x =` is layout."""
    text = _BOOLEAN.sub(" ", NUMBER.sub(" ", _ASSIGNMENT_LABEL.sub(" ", text)))
    return tuple(f"not {word}" if negation else word for negation, word in _TOKEN.findall(text))


def _create_messages(literal: str, is_printed: bool, has_values: bool) -> list[Message]:
    phrases = filter(None, map(split_words, _PLACEHOLDER.split(literal)))
    return [Message(phrase, is_printed, has_values=has_values) for phrase in phrases]


def _merge_branches(branches: list[list[Message]]) -> Iterator[Message]:
    for index, messages in enumerate(branches):
        others = [*branches[:index], *branches[index + 1 :]]
        alternatives = {message.phrase for branch in others for message in branch}
        for message in messages:
            yield message._replace(
                is_constant=False,
                alternatives=message.alternatives or frozenset(alternatives - {message.phrase}),
                is_in_branch=True,
            )


def find_octave_messages(trees: Sequence[n.File]) -> list[Message]:
    """A literal passed to another function is left out: if printed, it counts as computed."""

    def visit(node: n.Node, is_printed: bool = False, has_values: bool = False) -> list[Message]:
        match node:
            case n.String(literal):
                return _create_messages(literal, is_printed, has_values)
            case n.If(branches) | n.Switch(_, _, branches):
                return list(_merge_branches([visit_all(branch.body) for branch in branches]))
            case n.Try(body, _, handler):
                return [*visit_all(body), *_merge_branches([visit_all(handler)])]
            case n.Index(_, arguments) if get_base_name(node) in _FORMAT_FUNCTIONS:
                has_values |= any(isinstance(child, n.Name) for child in n.walk(*arguments))
                return visit_all(arguments, True, has_values)
            case n.Index():
                return []
            case n.CellLiteral():
                is_printed = False
        return visit_all(list(n.children(node)), is_printed, has_values)

    def visit_all(nodes: Sequence[n.Node], *context: bool) -> list[Message]:
        return [message for node in nodes for message in visit(node, *context)]

    return visit_all(trees)


def find_python_messages(modules: Sequence[ast.Module]) -> list[Message]:
    def visit(node: ast.AST, is_printed: bool = False) -> list[Message]:
        match node:
            case ast.Expr(ast.Constant()):  # a docstring
                return []
            case ast.Constant(str(literal)):
                return _create_messages(literal, is_printed, False)
            case ast.If(test, body, orelse) if "__name__" not in ast.unparse(test):
                return list(_merge_branches([visit_all(body), visit_all(orelse)]))
            case ast.IfExp(_, body, orelse):
                return list(_merge_branches([visit(body), visit(orelse)]))
            case ast.Match(_, cases):
                return list(_merge_branches([visit_all(case.body) for case in cases]))
            case ast.ExceptHandler(body=body):
                return list(_merge_branches([visit_all(body)]))
            case ast.Call(ast.Name(name) | ast.Attribute(attr=name)):
                is_printed |= name in ("print", "write", *_FORMAT_FUNCTIONS)
            case ast.Subscript():
                is_printed = False
        return visit_all(list(ast.iter_child_nodes(node)), is_printed)

    def visit_all(nodes: Sequence[ast.AST], is_printed: bool = False) -> list[Message]:
        return [message for node in nodes for message in visit(node, is_printed)]

    return visit_all(modules)
