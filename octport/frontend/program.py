"""The front end's entry: a directory, or a piece of text, to a `Program` of IR modules."""

import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from octport.diagnostics import Diagnostic
from octport.frontend.name_resolution import ProgramContext, Scope
from octport.frontend.source_files import SourceFiles, make_diagnostic
from octport.frontend.statement_builder import StatementBuilder
from octport.ir import nodes as ir
from octport.ir.queries import find_closures
from octport.syntax import nodes as syntax

_RECURSION_LIMIT = 20_000  # the parser bounds the depth of a tree; calls between files add to it


@contextmanager
def allow_deep_recursion() -> Iterator[None]:
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(max(limit, _RECURSION_LIMIT))
    try:
        yield
    finally:
        sys.setrecursionlimit(limit)


class Program(ProgramContext):
    @property
    def modules(self) -> list[ir.Module]:
        return [module for _, module in sorted(self.files.modules.items())]

    @property
    def functions(self) -> list[ir.Function]:
        """Every script and named function."""
        return [function for module in self.modules for function in module.all_functions]

    @property
    def closures(self) -> list[ir.Function]:
        return [closure for function in self.functions for closure in find_closures(function)]

    def has_read(self, stem: str) -> bool:
        return stem in self.files.modules or stem in self.files.failures

    def get_module(self, stem: str) -> ir.Module:
        """Raises `SourceError` if the file could not be parsed."""
        if stem in self.files.failures:
            raise self.files.failures[stem]
        return self.files.modules[stem]

    def get_diagnostics(self, module: ir.Module) -> list[Diagnostic]:
        return sorted(self.diagnostics.get(module, {}).values())

    def rebuild(self) -> None:
        """Build all the IR again, from syntax trees that were edited."""
        old, files = self.files, SourceFiles(None, self.files.encoding)
        files.directory, files.paths, files.failures = old.directory, old.paths, old.failures
        for module, tree in old.trees.items():
            files.add_module(Path(module.path), module.text, tree)
        self.__dict__ = vars(Program(files, self.is_speculative))
        for module in self.modules:
            self.build_module(module)

    def build_module(self, module: ir.Module) -> None:
        if (script := module.script) and script in self.workspaces.script_callers:
            script.exports_variables = True
            script.inherited_variables = self.workspaces.find_inherited(script)
        for function in module.all_functions:
            scope = Scope(self, function, self.files.symbols[function])
            function.body = StatementBuilder(scope).build_body()
        for node in self.files.trees[module].body if not module.script else ():
            if isinstance(node, syntax.Function):
                module.body.append(ir.Define(self.files.functions[node]).like(node))
            elif isinstance(node, syntax.Comment):
                module.body.append(ir.Comment(node.text, False).like(node))
            elif isinstance(node, syntax.Blank):
                module.body.append(ir.Blank().like(node))
            else:
                message = "code after the functions of a function file is left out"
                hint = "Octave does not run it either: move it to a script"
                diagnostic = make_diagnostic(module, node, message, hint, "warning")
                self.diagnostics.setdefault(module, {})[node] = diagnostic


def load_program(
    directory: Path,
    roots: Collection[str] | None = None,
    encoding: str | None = None,
    is_speculative: bool = False,
) -> Program:
    """Translate the .m files of `directory`, or only those that the stems `roots` reach."""
    program = Program(SourceFiles(directory, encoding), is_speculative)
    with allow_deep_recursion():
        program.files.include(program.files.paths if roots is None else roots)
        for module in program.modules:
            program.build_module(module)
    return program


def load_snippet(
    text: str,
    tree: syntax.File,
    variables: Collection[str],
    functions: Collection[str],
    nargout: int,
) -> tuple[Program, ir.Function]:
    """Translate the text of an `eval` among `variables` and the user's `functions`.

    With a `nargout` above 0 the text is one expression, and the body is one `Evaluate`.
    """
    program = Program(SourceFiles(None), is_speculative=False)
    module = program.files.add_module(Path("eval.m"), text, syntax.File(tree.body, False))
    program.files.add_external_functions(functions)
    script = module.main
    script.exports_variables = True
    script.inherited_variables = set(variables)
    with allow_deep_recursion():
        for function in module.functions:
            scope = Scope(program, function, program.files.symbols[function])
            function.body = StatementBuilder(scope).build_body()
        builder = StatementBuilder(Scope(program, script, program.files.symbols[script]))
        builder.scope.bindings = dict.fromkeys(variables, True)
        if nargout:
            (statement,) = (node for node in tree.body if isinstance(node, syntax.ExprStmt))
            script.body = [ir.Evaluate(builder.build(statement.value, nargout)).like(statement)]
        else:
            script.body = builder.build_body()
    return program, script
