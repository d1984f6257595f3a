"""Does `octport check` catch a wrong port? Mutate correct ports of functions, and count.

    python benchmarks/mutations.py [--generated] [--count N] DIRECTORY...

Each DIRECTORY holds `.m` files with their ports beside them, as benchmarks/functions does and as
`octport example` writes them. With --generated, `octport port` makes the ports in a scratch copy.
Every surviving mutant is printed for review: it should be a change that alters no behaviour.
"""

import argparse
import ast
import copy
import random
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from octport.check.functions import FunctionChecker
from octport.check.functions.effects import has_effects
from octport.check.functions.signature import read_signature
from octport.check.pairs import Pair, find_pairs, get_kind
from octport.check.results import Verdict
from octport.check.scripts import record_calls
from octport.runtime.spelling import variable_name
from octport.sandbox import Sandbox

OPERATORS = {
    ast.Add: ast.Sub,
    ast.Sub: ast.Add,
    ast.Mult: ast.Div,
    ast.Div: ast.Mult,
    ast.MatMult: ast.Mult,
    ast.Pow: ast.Mult,
    ast.Lt: ast.LtE,
    ast.LtE: ast.Lt,
    ast.Gt: ast.GtE,
    ast.GtE: ast.Gt,
    ast.Eq: ast.NotEq,
    ast.NotEq: ast.Eq,
    ast.BitAnd: ast.BitOr,
}
NAMES = {"sum": "mean", "mean": "sum", "min": "max", "max": "min", "argmin": "argmax"}
NAMES |= {"argmax": "argmin", "zeros": "ones", "ones": "zeros", "std": "var", "exp": "expm1"}


class Mutant(NamedTuple):
    pair: Pair
    kind: str
    line: int
    change: str
    source: str


def mutate_node(node: ast.AST, in_subscript: bool) -> Iterator[tuple[str, ast.AST]]:
    """Each wrong version of one node, with the kind of mistake."""

    def replace_fields(**fields: object) -> ast.AST:
        changed = copy.copy(node)
        vars(changed).update(fields)
        return changed

    match node:
        case ast.Call(ast.Name("range"), args):
            yield from (
                ("loop bound", replace_fields(args=bounds)) for bounds in mutate_bounds(args)
            )
        case ast.BoolOp(op, values):
            yield "branch", replace_fields(op=ast.Or() if isinstance(op, ast.And) else ast.And())
            yield from (("branch", value) for value in values)
        case ast.Break() | ast.Continue():
            yield "branch", ast.Pass()
        case ast.BinOp(op=op) | ast.AugAssign(op=op) if type(op) in OPERATORS:
            yield "operator", replace_fields(op=OPERATORS[type(op)]())
        case ast.Compare(ops=[op]) if type(op) in OPERATORS:
            yield "operator", replace_fields(ops=[OPERATORS[type(op)]()])
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            yield "operator", operand
        case ast.Attribute(attr="T", value=value):
            yield "transpose", value
        case ast.Attribute(attr=name) if name in NAMES:
            yield "function", replace_fields(attr=NAMES[name])
        case ast.keyword(arg="axis", value=ast.Constant(value=int(axis))):
            yield "axis", replace_fields(value=ast.Constant(1 - axis))
        case ast.Constant(value="F"):
            yield "transpose", ast.Constant("C")
        case ast.Constant(value=int(number) | float(number)) if not isinstance(number, bool):
            yield "subscript" if in_subscript else "constant", ast.Constant(number + 1)
        case ast.Name(ctx=ast.Load()) if in_subscript:
            yield "subscript", ast.BinOp(node, ast.Sub(), ast.Constant(1))


def mutate_bounds(args: list[ast.expr]) -> Iterator[list[ast.expr]]:
    """The arguments of `range`: one iteration fewer or more at either end, and a late cap."""
    start, stop, *step = [ast.Constant(0), *args] if len(args) == 1 else args
    for op in (ast.Add(), ast.Sub()):
        yield [start, ast.BinOp(stop, op, ast.Constant(1)), *step]
    yield [ast.BinOp(start, ast.Add(), ast.Constant(1)), stop, *step]
    if not step:
        yield [start, ast.Call(ast.Name("min"), [stop, ast.Constant(150)])]


def generate_changes(tree: ast.AST) -> Iterator[tuple[ast.AST, str, ast.AST]]:
    """Each node to replace, with the kind of mistake and the replacement."""
    for node, in_subscript in iterate_nodes(tree):
        yield from ((node, *change) for change in mutate_node(node, in_subscript))
        if isinstance(node, ast.If | ast.IfExp):
            yield from ((node.test, "branch", ast.Constant(value)) for value in (True, False))


def iterate_nodes(node: ast.AST, in_subscript: bool = False) -> Iterator[tuple[ast.AST, bool]]:
    """The nodes that calculate: not messages, annotations or decorators."""
    if isinstance(node, ast.Raise | ast.arguments):
        return
    yield node, in_subscript
    children = node.body if isinstance(node, ast.FunctionDef) else ast.iter_child_nodes(node)
    for child in () if isinstance(node, ast.keyword) and node.arg == "axis" else children:
        is_index = isinstance(node, ast.Subscript) and child is node.slice
        is_part = in_subscript and not isinstance(node, ast.Call | ast.Attribute)
        yield from iterate_nodes(child, is_index or is_part)


def generate_mutants(pair: Pair) -> Iterator[Mutant]:
    assert pair.port
    text = pair.port.read_text(encoding="utf-8")
    lines = text.encode().splitlines(keepends=True)
    for node, kind, changed in generate_changes(ast.parse(text)):
        start = sum(map(len, lines[: node.lineno - 1])) + node.col_offset
        end = sum(map(len, lines[: node.end_lineno - 1])) + node.end_col_offset
        new = ast.unparse(changed)
        spliced = f"({new})" if isinstance(changed, ast.expr) else new
        source = (text.encode()[:start] + spliced.encode() + text.encode()[end:]).decode()
        yield Mutant(pair, kind, node.lineno, f"{ast.unparse(node)} -> {new}", source)


def check_mutants(directory: Path, options: argparse.Namespace) -> Iterator[tuple[Mutant, Verdict]]:
    pairs = [
        pair
        for pair in find_pairs(directory)
        if pair.port and get_kind(pair.source) == "function"
        if pair.source.stem not in options.skip.split(",")
    ]
    calls = record_calls(directory, [pair.source.stem for pair in pairs], 300)
    mutants = [mutant for pair in pairs for mutant in generate_mutants(pair)]
    # A shuffled order, so that --start gives samples that do not overlap.
    indices = random.Random(0).sample(range(len(mutants)), len(mutants))
    indices = sorted(indices[options.start : options.start + options.count])
    print(f"{directory.name}: {len(indices)} of {len(mutants)} mutants", flush=True)
    with FunctionChecker(directory) as checker, extend_import_path(directory):

        def check_source(pair: Pair, source: str) -> Verdict:
            with replace_port(pair, source) as port:
                return checker.check(pair.source, port, calls[pair.source.stem], timeout=60).verdict

        for pair, group in groupby((mutants[index] for index in indices), lambda item: item.pair):
            checker.save_outcomes()
            if (verdict := check_source(pair, pair.port.read_text(encoding="utf-8"))).passes:
                yield from ((mutant, check_source(pair, mutant.source)) for mutant in group)
            else:
                print(f"false alarm: {pair.name} is {verdict} before any change", flush=True)


@contextmanager
def replace_port(pair: Pair, source: str) -> Iterator[object]:
    """A port that cannot loop forever runs in this process, which saves starting a worker."""
    original = pair.port.read_bytes()
    pair.port.write_text(source, encoding="utf-8")
    if "while " in source or has_effects(read_signature(pair.source)):
        yield pair.port
    else:
        namespace = {"__name__": pair.port.stem, "__file__": str(pair.port)}
        exec(compile(source, pair.port, "exec"), namespace)
        yield namespace[variable_name(pair.source.stem)]
    pair.port.write_bytes(original)


@contextmanager
def extend_import_path(directory: Path) -> Iterator[None]:
    sys.path.insert(0, str(directory))
    yield
    sys.path.remove(str(directory))
    for file in directory.glob("*.py"):
        sys.modules.pop(file.stem, None)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("directories", nargs="+", type=Path)
    parser.add_argument("--generated", action="store_true", help="port the .m files first")
    parser.add_argument("--count", type=int, default=40, help="mutants for each directory")
    parser.add_argument("--start", type=int, default=0, help="mutants to pass over first")
    parser.add_argument("--skip", default="", help="functions to exclude, separated by commas")
    options = parser.parse_args()
    verdicts, kinds = Counter[str](), Counter[str]()
    for directory in options.directories:
        with Sandbox(directory) as sandbox:
            copied_directory = sandbox.working_directory
            if options.generated:
                command = [sys.executable, "-m", "octport", "port", "--force", copied_directory]
                subprocess.run(command, capture_output=True, check=False)
            for mutant, verdict in check_mutants(copied_directory, options):
                verdicts[str(verdict)] += 1
                kinds[mutant.kind] += 1
                if verdict not in (Verdict.DIFFERS, Verdict.FAILED):
                    location = f"{mutant.pair.source.stem}.py:{mutant.line}"
                    code = mutant.source.splitlines()[mutant.line - 1].strip()
                    print(f"{verdict}: {location}: {mutant.change}\n    {code}", flush=True)
    print(f"{verdicts['differs'] + verdicts['failed']} of {verdicts.total()} caught")
    print(f"verdicts: {dict(verdicts)}\nkinds: {dict(kinds)}")


if __name__ == "__main__":
    main()
