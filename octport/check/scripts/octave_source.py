"""Parsed `.m` files, and the queries on their syntax trees that several modules share."""

import re
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from octport.diagnostics import SourceError
from octport.syntax import nodes as n
from octport.syntax.coursework import list_sources
from octport.syntax.parser import parse
from octport.syntax.source import read_source


class SourceFile(NamedTuple):
    text: str
    tree: n.File


def parse_source(path: Path) -> SourceFile | None:
    """None if the file cannot be read or parsed: Octave reports that error if it runs the file."""
    try:
        return _parse_text(read_source(path))
    except SourceError, OSError:
        return None


@lru_cache(maxsize=64)  # each run of a script parses a new copy of the same files
def _parse_text(text: str) -> SourceFile:
    return SourceFile(text, parse(text, ""))


def parse_reachable_sources(script: Path) -> list[n.File]:
    """The trees of `script` and of the files in its directory that it names, transitively."""
    unvisited = {path.stem: path for path in list_sources(script.parent)}
    trees, pending = [], [unvisited.pop(script.stem, script)]
    while pending:
        if source := parse_source(pending.pop()):
            trees.append(source.tree)
            names = find_possible_callees(source.tree) & unvisited.keys()
            pending += [unvisited.pop(name) for name in sorted(names)]
    return trees


def find_names(*roots: n.Node) -> set[str]:
    return {node.name for node in n.walk(*roots) if isinstance(node, n.Name | n.HandleRef)}


def find_possible_callees(tree: n.Node) -> set[str]:
    """The names in the code and in its strings, which `feval`, `eval` and `run` can call."""
    strings = " ".join(node.value for node in n.walk(tree) if isinstance(node, n.String))
    return find_names(tree) | set(re.findall(r"\w+", strings))


def filter_statements(body: list[n.Stmt]) -> list[n.Stmt]:
    """The executable statements of a block."""
    return [node for node in body if not isinstance(node, n.Comment | n.Blank | n.Function)]


def get_base_name(node: n.Expr) -> str:
    """`x` for `x`, `x(1)`, `x{1}.a` and the call `x(1)`; "" for any other expression."""
    while isinstance(node, n.Index | n.Brace | n.Field):
        node = node.base
    return node.name if isinstance(node, n.Name) else ""


def get_targets(node: n.Node) -> list[n.Expr]:
    if isinstance(node, n.MultiAssign):
        return node.targets
    return [node.target] if isinstance(node, n.Assign | n.Step) else []


def find_assigned_names(*roots: n.Node) -> list[str]:
    """In source order, without loop variables."""
    names = (get_base_name(target) for node in n.walk(*roots) for target in get_targets(node))
    return list(dict.fromkeys(filter(None, names)))
