"""Which of a student's functions call which, from the syntax trees of their files."""

import ast
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from octport.diagnostics import SourceError
from octport.frontend.symbol_table import SymbolTable
from octport.grading.submissions import parse_python, read_text
from octport.syntax import nodes
from octport.syntax.parser import parse

type Definition = tuple[Path, str]  # a resolved path, and a top-level name in that file

# Octave functions whose first argument may be the name of the function to call.
_HIGHER_ORDER_FUNCTIONS = {
    *("feval", "str2func", "cellfun", "arrayfun", "bsxfun"),
    *("fmincg", "fminunc", "fminsearch"),
}


class CallGraph:
    """A reference to a function counts as a call. Python imports resolve up to `root`."""

    def __init__(self, root: Path) -> None:
        self._root = root.resolve()
        self._parse_octave = cache(_parse_octave_functions)
        self._parse_python = cache(lambda file: parse_python(read_text(file)) or ast.Module())

    def find_callees(self, file: Path, function_name: str) -> set[Definition]:
        """Every definition that the function reaches, directly or through others."""
        start = (file.resolve(), function_name)
        list_callees = self._list_python_callees if file.suffix == ".py" else self._list_m_callees
        visited, stack = {start}, [start]
        while stack:
            callees = set(list_callees(*stack.pop())) - visited
            visited |= callees
            stack += callees
        return visited - {start}

    def _list_m_callees(self, file: Path, function_name: str) -> Iterator[Definition]:
        functions = self._parse_octave(file)
        if function_name not in functions:
            return
        for name in _find_octave_references(functions[function_name]):
            if name in functions:  # a subfunction shadows a file
                yield file, name
            elif name.isidentifier():
                candidates = (file.with_stem(name), file.parent / "private" / f"{name}.m")
                yield from ((path, name) for path in candidates if path.is_file())

    def _list_python_callees(self, file: Path, name: str) -> Iterator[Definition]:
        """An imported name has an edge to its definition, which covers re-exports."""
        module = self._parse_python(file)
        statements = [node for node in module.body if name in _list_defined_names(node)]
        if not statements:
            yield from self._resolve_import(file, module, [name])
        for statement in statements[-1:]:
            for path in _find_python_references(statement):
                if any(path[0] in _list_defined_names(node) for node in module.body):
                    yield file, path[0]
                else:
                    yield from self._resolve_import(file, module, path)

    def _resolve_import(
        self, file: Path, module: ast.Module, path: list[str]
    ) -> Iterator[Definition]:
        """The definition that the dotted name `path` refers to through an import in `module`."""
        for node in ast.walk(module):
            if not isinstance(node, ast.Import | ast.ImportFrom):
                continue
            package = getattr(node, "module", None)
            prefix = package.split(".") if package else []
            for alias in node.names:
                bound_parts = (alias.asname or alias.name).split(".")
                if alias.name == "*":
                    parts = prefix + path
                elif path[: len(bound_parts)] == bound_parts:
                    parts = prefix + alias.name.split(".") + path[len(bound_parts) :]
                else:
                    continue
                yield from self._find_in_modules(file, getattr(node, "level", 0), parts)

    def _find_in_modules(self, importer: Path, level: int, parts: list[str]) -> list[Definition]:
        """Split `parts` into a module and a name, in the nearest directory that has the module."""
        if level:
            directories = list(importer.parents[level - 1 : level])
        else:
            ancestors = [path for path in importer.parents if path.is_relative_to(self._root)]
            directories = [*ancestors, self._root / "src"]
        for directory in directories:
            for length in range(len(parts) - 1, -1 if level else 0, -1):
                base = directory.joinpath(*parts[:length])
                for candidate in (base / "__init__.py", base.parent / f"{base.name}.py"):
                    if candidate.is_file():
                        return [(candidate, parts[length])]
        return []


def _parse_octave_functions(file: Path) -> dict[str, nodes.Function]:
    try:
        tree = parse(read_text(file), str(file))
    except SourceError:
        return {}
    functions = [node for node in nodes.walk(tree) if isinstance(node, nodes.Function)]
    # The first function takes the name of its file, whatever its header says.
    keys = [file.stem, *(function.name for function in functions[1:])]
    return dict(zip(keys, functions, strict=False))


def _find_octave_references(function: nodes.Function) -> set[str]:
    symbols = SymbolTable(function.parameters, function.body)
    body, variables = symbols.nodes, symbols.variables
    references = set()
    for node in body:
        match node:
            case nodes.HandleRef(name):
                references.add(name)
            case nodes.Index(nodes.Name(callee), [nodes.String(name), *_]):
                references.update([name] if callee in _HIGHER_ORDER_FUNCTIONS else [])
            case nodes.Lambda(parameters):
                variables.update(parameter.name for parameter in parameters)
    return references | (symbols.read - variables)


def _list_defined_names(statement: ast.stmt) -> list[str]:
    match statement:
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
            return [name]
        case ast.Assign(targets=targets):
            return [target.id for target in targets if isinstance(target, ast.Name)]
    return []


def _find_python_references(definition: ast.stmt) -> Iterator[list[str]]:
    """The dotted names that `definition` reads, other than those of its local variables."""
    body = list(ast.walk(definition))
    variables = {node.arg for node in body if isinstance(node, ast.arg)}
    variables |= {
        node.id for node in body if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
    }
    variables |= {node.name for node in body[1:] if isinstance(node, ast.FunctionDef)}
    for node in body:
        attributes: list[str] = []
        while isinstance(node, ast.Attribute):
            attributes.insert(0, node.attr)
            node = node.value
        if isinstance(node, ast.Name) and node.id not in variables:
            yield [node.id, *attributes]
