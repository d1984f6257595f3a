"""Parsing the .m files of one directory, and finding the function that a name means."""

from collections.abc import Collection, Iterable
from pathlib import Path

from octport.diagnostics import Diagnostic, SourceError
from octport.frontend.symbol_table import SymbolTable
from octport.ir import nodes as ir
from octport.runtime.spelling import module_name
from octport.syntax import nodes as syntax
from octport.syntax.coursework import list_sources
from octport.syntax.limits import MAX_VARIABLES
from octport.syntax.parser import parse
from octport.syntax.source import read_source


def make_diagnostic(
    module: ir.Module, node: syntax.Node | ir.Function, message: str, hint: str, severity: str
) -> Diagnostic:
    line = max(node.line, 1)
    excerpt = module.text.split("\n", line)[line - 1]
    return Diagnostic(module.path, line, node.column, message, hint, excerpt, severity)


def make_source_error(
    module: ir.Module, node: syntax.Node | ir.Function, message: str, hint: str
) -> SourceError:
    return SourceError([make_diagnostic(module, node, message, hint, "error")])


class SourceFiles:
    """Modules whose functions are declared, but have no body until the IR builder adds it."""

    def __init__(self, directory: Path | None, encoding: str | None = None) -> None:
        self.directory, self.encoding = directory, encoding
        self.paths = {path.stem: path for path in list_sources(directory)} if directory else {}
        self.modules: dict[str, ir.Module] = {}
        self.failures: dict[str, SourceError] = {}
        self.trees: dict[ir.Module, syntax.File] = {}
        self.symbols: dict[ir.Function, SymbolTable] = {}
        self.functions: dict[syntax.Function, ir.Function] = {}
        self._local_functions: dict[ir.Module, dict[str, ir.Function]] = {}

    def add_external_functions(self, names: Collection[str]) -> None:
        """Functions that exist, but are looked up only when they are called."""
        self.paths |= {name: Path(name) for name in names}
        self.failures |= dict.fromkeys(names, SourceError([]))

    def get_module(self, stem: str) -> ir.Module | None:
        """None if there is no such file, or if it is among the `failures`."""
        if stem not in self.modules and stem in self.paths and stem not in self.failures:
            path = self.paths[stem]
            try:
                text = read_source(path, self.encoding)
                self.add_module(path, text, parse(text, str(path)))
            except SourceError as error:
                self.failures[stem] = error
            except OSError as error:
                message = f"cannot read the file: {error.strerror}"
                self.failures[stem] = SourceError([Diagnostic(str(path), 1, 0, message)])
        return self.modules.get(stem)

    def add_module(self, path: Path, text: str, tree: syntax.File) -> ir.Module:
        module = ir.Module(str(path), path.stem, module_name(path.stem), text)
        symbols = {}
        if not tree.is_function_file:
            module.script = ir.Function(module, "script", path.stem, tree)
            symbols[module.script] = SymbolTable([], tree.body)
        pending = list(symbols[module.script].nodes if module.script else tree.body)
        for node in pending:  # grows with the nodes of each function, for nested ones
            if isinstance(node, syntax.Function):
                function = self.functions[node] = ir.Function(module, "function", node.name, node)
                function.outputs = node.outputs
                module.functions.append(function)
                symbols[function] = SymbolTable(node.parameters, node.body)
                pending += symbols[function].nodes
        for function, table in symbols.items():
            declare_variables(function, table)
            self._reject_shared_variables(function, symbols)
        local_functions = {function.name: function for function in module.functions}
        if tree.is_function_file and path.stem.isidentifier():
            module.main.name = path.stem  # Octave ignores what the first function calls itself
            local_functions[path.stem] = module.main
        self.symbols |= symbols
        self.modules[path.stem], self.trees[module] = module, tree
        self._local_functions[module] = local_functions
        return module

    def _reject_shared_variables(
        self, outer: ir.Function, symbols: dict[ir.Function, SymbolTable]
    ) -> None:
        for node in symbols[outer].nodes if not outer.is_script else ():
            if isinstance(node, syntax.Function):
                inner = symbols[self.functions[node]]
                own = {parameter.name for parameter in node.parameters}.union(node.outputs)
                if shared := (inner.read | inner.variables) - own & outer.variables:
                    message = f"a nested function that shares '{min(shared)}' is not supported"
                    raise make_source_error(outer.module, node, message, "pass it as an argument")

    def include(self, stems: Iterable[str]) -> None:
        """Parse these files, and every file that they may reach by name."""
        pending = list(stems)
        visited = set(pending)
        while pending:
            module = self.get_module(pending.pop())
            for function in module.all_functions if module else ():
                table = self.symbols[function]
                reached = (table.read | table.handles | table.words) & self.paths.keys() - visited
                visited |= reached
                pending += sorted(reached)

    def is_local_function(self, name: str, module: ir.Module) -> bool:
        return name in self._local_functions[module]

    def resolve(self, name: str, module: ir.Module) -> ir.Function | None:
        """The user's function or script that `name` means in `module`."""
        if function := self._local_functions[module].get(name):
            return function
        other = self.modules.get(name) if name in self.paths else None
        return other.main if other else None


def declare_variables(function: ir.Function, symbols: SymbolTable) -> None:
    for parameter in symbols.parameters:
        if parameter.name == "nargout":
            message = "a parameter named nargout is not supported"
            raise make_source_error(function.module, parameter, message, "rename it")
    if len(symbols.variables) > MAX_VARIABLES:
        message = f"this has more than {MAX_VARIABLES:,} variables"
        hint = "keep them in an array or a struct"
        raise make_source_error(function.module, symbols.body[0], message, hint)
    names = [parameter.name for parameter in symbols.parameters]
    function.is_variadic = names[-1:] == ["varargin"]
    function.parameters = names[: len(names) - function.is_variadic]
    function.variables = set(symbols.variables)
    if function.kind == "function":
        function.uses_nargin = bool(symbols.read & {"nargin", "narginchk"})
        function.uses_nargout = bool(symbols.read & {"nargout", "isargout", "nargoutchk"})
    for node in symbols.nodes:
        if isinstance(node, syntax.Declare):
            for variable in node.variables:
                function.storage_classes[variable.name] = (
                    "global" if node.kind == "global" else "persistent"
                )
