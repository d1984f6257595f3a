"""The text of `octave_compat.py`, with only the functions that a migrated project uses.

Each module here is a topic. Its top-level functions are copied out as text, so they use only what
the module imports and other functions of this package, and their names are unique in the package.
"""

import ast
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

_DOCSTRING = '"""Octave functions that NumPy and SciPy have no direct equivalent of."""'


class Helper(NamedTuple):
    text: str
    imports: set[str]  # statements
    packages: set[str]
    references: set[str]  # every name that it reads


def _read_topic(path: Path) -> dict[str, Helper]:
    source = path.read_text(encoding="utf-8")
    statements = ast.parse(source).body
    imports = []  # the bound name, the statement, the package
    for node in statements:
        if isinstance(node, ast.Import):
            for alias in node.names:
                package = alias.name.partition(".")[0]
                imports.append(
                    (alias.asname or alias.name, f"import {ast.unparse(alias)}", package)
                )
        elif isinstance(node, ast.ImportFrom) and node.module:
            package = node.module.partition(".")[0]
            for alias in node.names if package != "octport" else ():
                statement = f"from {node.module} import {ast.unparse(alias)}"
                imports.append((alias.asname or alias.name, statement, package))
    helpers = {}
    for node in statements:
        if isinstance(node, ast.FunctionDef):
            used = [entry for entry in imports if entry[0] in _find_dotted_names(node)]
            helpers[node.name] = Helper(
                ast.get_source_segment(source, node) or "",
                {statement for _, statement, _ in used},
                {package for _, _, package in used},
                _find_free_names(node),
            )
    return helpers


def _find_dotted_names(function: ast.FunctionDef) -> set[str]:
    attributes = (node for node in ast.walk(function) if isinstance(node, ast.Attribute))
    return _find_free_names(function) | set(map(ast.unparse, attributes))


def _find_free_names(function: ast.FunctionDef) -> set[str]:
    names = [node for node in ast.walk(function) if isinstance(node, ast.Name)]
    local_names = {node.id for node in names if isinstance(node.ctx, ast.Store)}
    local_names |= {node.arg for node in ast.walk(function) if isinstance(node, ast.arg)}
    return {node.id for node in names} - local_names


@cache
def load_helpers() -> dict[str, Helper]:
    helpers: dict[str, Helper] = {}
    for path in sorted(Path(__file__).parent.glob("[!_]*.py")):
        topic = _read_topic(path)
        assert not topic.keys() & helpers.keys(), f"{path.name} redefines a helper"
        helpers |= topic
    return helpers


def resolve_helpers(names: Iterable[str]) -> dict[str, Helper]:
    """`names` and the helpers that they call, in alphabetical order."""
    helpers, pending = load_helpers(), list(dict.fromkeys(names))
    for name in pending:
        pending.extend((helpers[name].references & helpers.keys()) - set(pending))
    return {name: helpers[name] for name in sorted(pending)}


def find_helper_packages(names: Iterable[str]) -> set[str]:
    """The top-level packages that `render_helpers(names)` imports."""
    return {package for helper in resolve_helpers(names).values() for package in helper.packages}


def render_helpers(names: Iterable[str]) -> str:
    """The module's text, before ruff sorts its imports and formats it."""
    helpers = resolve_helpers(names).values()
    imports = sorted({statement for helper in helpers for statement in helper.imports})
    head = "\n\n".join(filter(None, [_DOCSTRING, "\n".join(imports)]))
    return "\n\n\n".join([head, *(helper.text for helper in helpers)]) + "\n"
