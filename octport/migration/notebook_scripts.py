"""A migrated script as a notebook, whose figures are those of the script.

Jupyter shows and closes every figure at the end of a cell and at `plt.show`, so neither may come
between two calls that draw in one figure.
"""

import ast
import json
import re
import warnings
from collections.abc import Iterator, Mapping
from enum import Enum, auto
from pathlib import Path

from octport.migration.formatting import format_modules
from octport.porting import notebooks

_KEEP_FIGURES = "%config InlineBackend.close_figures = False"
_PAUSE = ast.parse("if sys.stdin.isatty(): input()").body[0]
_GRAPHICS_OBJECT = re.compile(r"(plt|ax|axes|fig)(_?\d*|_\w+)\.")


class _Action(Enum):
    STARTS_FIGURE = auto()
    DRAWS = auto()
    SHOWS = auto()


def format_notebook(path: Path, modules: Mapping[Path, str]) -> str:
    """`modules` has the text of `path`, and of the functions that it calls."""
    tree, rows = _parse(modules[path]), modules[path].split("\n")
    trees = (_parse(text) for other, text in modules.items() if other.parent == path.parent)
    scanner = _ActionScanner([*trees, tree])
    actions = [list(scanner.iterate_actions(statement)) for statement in tree.body]
    deleted: set[int] = set()
    shows_midway, previous_end = False, 0
    for index, statement in enumerate(tree.body):
        later = (action for listed in actions[index:] for action in listed)
        next_action = next((action for action in later if action is not _Action.SHOWS), None)
        is_continued = next_action is _Action.DRAWS and any(actions[:index])
        is_show = ast.unparse(statement).startswith("plt.show(")
        for row in range(previous_end, statement.lineno - 1) if is_continued else ():
            rows[row] = re.sub("^# %%( |$)", r"#\1", rows[row])
        previous_end = statement.end_lineno or 0
        if ast.compare(statement, _PAUSE) or (is_show and is_continued):
            deleted.update(range(statement.lineno - 1, previous_end))
        shows_midway |= not is_show and _Action.SHOWS in actions[index]
    for row in deleted:
        rows[row] = "".join(rows[row].partition("#")[1:])
    text = "\n".join(row for index, row in enumerate(rows) if row or index not in deleted)
    siblings = {other: "" for other in modules if other.parent == path.parent}
    text = format_modules(siblings | {path: text})[path]
    # A kernel has no `__file__`, and starts in the notebook's directory.
    text = text.replace("Path(__file__)", f"Path({json.dumps(path.name)})")
    notebook = notebooks.create_notebook(text)
    if shows_midway:
        first = next(cell for cell in notebook.cells if cell.cell_type == "code")
        first.source += f"\n\n{_KEEP_FIGURES}"
    return notebooks.serialize_notebook(notebook)


def _parse(text: str) -> ast.Module:
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(text)


class _ActionScanner:
    def __init__(self, trees: list[ast.Module]) -> None:
        statements = (statement for tree in trees for statement in tree.body)
        self._functions = {
            node.name: node for node in statements if isinstance(node, ast.FunctionDef)
        }
        self._figure_names: set[str] = set()

    def iterate_actions(self, node: ast.AST, callers: tuple[str, ...] = ()) -> Iterator[_Action]:
        """In the order of the text, through the project's functions."""
        if isinstance(node, ast.FunctionDef):
            return
        for child in ast.iter_child_nodes(node):
            yield from self.iterate_actions(child, callers)
        if not isinstance(node, ast.Call):
            return
        name = ast.unparse(node.func)
        if name in self._functions and name not in callers:
            for statement in self._functions[name].body:
                yield from self.iterate_actions(statement, (*callers, name))
        elif name in ("plt.show", "plt.pause"):
            yield _Action.SHOWS
        elif name == "plt.figure" and node.args:
            figure_name = ast.unparse(node.args[0])
            yield _Action.DRAWS if figure_name in self._figure_names else _Action.STARTS_FIGURE
            self._figure_names.add(figure_name)
        elif name in ("plt.figure", "plt.subplots", "plt.clf", "plt.close"):
            yield _Action.STARTS_FIGURE
        elif _GRAPHICS_OBJECT.match(name):
            yield _Action.DRAWS
