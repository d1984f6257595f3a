"""A function file with no parameters and no outputs is a program, which `python` must run."""

import ast
import warnings
from collections.abc import Iterable
from pathlib import Path

from octport.migration.formatting import format_modules
from octport.migration.output.dependencies import DependencyGraph
from octport.migration.results import Level, MigratedFile

_PYPLOT_IMPORT = "import matplotlib.pyplot as plt\n"


def add_entry_points(files: Iterable[MigratedFile], modules: dict[Path, str]) -> dict[Path, str]:
    """The text, with a `__main__` block, of each such file that no other one calls."""
    dependencies, texts = DependencyGraph(modules), {}
    for file in files:
        if file.is_script or dependencies.has_dependents(file.path):
            continue
        text = modules[file.path]
        with warnings.catch_warnings(action="ignore"):
            statements = ast.parse(text).body
        if not any(_is_program(statement, file.function_name) for statement in statements):
            continue
        text += f'\n\nif __name__ == "__main__":\n    {file.function_name}()\n'
        if file.level is not Level.EXACT and "matplotlib" in dependencies.find_packages(file.path):
            rows = (text + "    plt.show()\n").split("\n")
            first = next(item for item in statements if not isinstance(item, ast.Expr))
            rows[first.lineno - 1] = (
                _PYPLOT_IMPORT * (_PYPLOT_IMPORT not in text) + rows[first.lineno - 1]
            )
            text = "\n".join(rows)
        texts[file.path] = text
    formatted = format_modules(dict.fromkeys(modules, "") | texts) if texts else {}
    return {path: formatted[path] for path in texts}


def _is_program(statement: ast.stmt, name: str) -> bool:
    if not (isinstance(statement, ast.FunctionDef) and statement.name == name):
        return False
    has_outputs = any(isinstance(node, ast.Return) and node.value for node in statement.body)
    return not (statement.args.args or statement.args.vararg or has_outputs)
