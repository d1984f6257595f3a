"""How readable the ports of a folder are: native operators, length, comments and imports."""

import ast
import re
from collections import Counter
from itertools import groupby
from pathlib import Path

from octport.backends.common.printer import make_printable
from octport.backends.python.modules import create_port_policy, emit_module
from octport.backends.python.operators import BINARY
from octport.builtins.registry import get_python_name
from octport.diagnostics import SourceError
from octport.syntax import coursework, nodes

# The runtime calls that stand in for an operator or a subscript.
STAND_INS = {
    *map(get_python_name, BINARY),
    *("uminus", "uplus", "not_", "transpose", "ctranspose", "either", "both", "colon"),
    *(
        "index",
        "index_variable",
        "apply",
        "content",
        "expand",
        "assign",
        "assign_each",
        "delete_at",
    ),
}
NATIVE = (ast.BinOp, ast.UnaryOp, ast.Compare, ast.BoolOp, ast.AugAssign, ast.Subscript)


def _operations(node: ast.AST, counts: Counter[str], in_subscript: bool = False) -> None:
    """Count operations, leaving out those that only the translation brought in."""
    if isinstance(node, ast.arg):
        return
    name = ast.unparse(node.func) if isinstance(node, ast.Call) else ""
    is_shift = isinstance(node, ast.BinOp) and getattr(node.right, "value", None) == 1
    is_literal = isinstance(node, ast.UnaryOp) and isinstance(node.operand, ast.Constant)
    is_size = isinstance(node, ast.Subscript) and getattr(node.value, "attr", "") == "shape"
    if name.startswith("oc.") and name[3:] in STAND_INS:
        counts["runtime"] += 1
        counts["oc." + name[3:]] += 1
    elif isinstance(node, NATIVE) or getattr(node, "attr", "") == "T":
        counts["native"] += not (is_literal or is_size or (is_shift and in_subscript))
    for child in ast.iter_child_nodes(node):
        shifts = name == "range" or child is getattr(node, "slice", None)
        _operations(child, counts, shifts or (in_subscript and not name))


def _unused_imports(tree: ast.Module) -> int:
    used = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
    imports = [node for node in tree.body if isinstance(node, ast.Import | ast.ImportFrom)]
    return sum((one.asname or one.name) not in used for node in imports for one in node.names)


def _words(text: str) -> str:
    return re.sub(r"[\s%#\\]+", "", make_printable(text.replace("\n", " ")))


def measure(root: Path) -> dict[Path, Counter[str]]:
    """The counts for each file under `root`."""
    found = {}
    for folder, files in groupby(coursework.find_sources(root), lambda file: file.parent):
        program = create_port_policy(folder)
        for file in files:
            counts = found[file] = Counter()
            try:
                port = emit_module(program, file.stem)
            except SourceError:
                counts["not ported"] += 1
                continue
            module, tree = program.program.get_module(file.stem), ast.parse(port.text)
            assert module is not None
            _operations(tree, counts)
            counts["unused imports"] += _unused_imports(tree)
            counts["source lines"] += sum(bool(row.strip()) for row in module.text.split("\n"))
            counts["port lines"] += sum(bool(row.strip()) for row in port.text.split("\n")) + 1
            kept = _words(port.text)
            comments = [
                one
                for one in nodes.walk(program.program.files.trees[module])
                if isinstance(one, nodes.Comment)
            ]
            counts["lost comments"] += sum(_words(one.text) not in kept for one in comments)
    return found


def report(found: dict[Path, Counter[str]]) -> str:
    total = sum(found.values(), Counter())
    operations = max(total["native"] + total["runtime"], 1)
    return (
        f"{len(found)} files, {total['not ported']} not ported; "
        f"{total['native'] / operations:.1%} of {operations} operators and subscripts native; "
        f"{total['port lines'] / max(total['source lines'], 1):.2f} times the lines; "
        f"{total['lost comments']} comments lost; {total['unused imports']} imports unused"
    )
