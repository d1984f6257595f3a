"""The back end's entry: the modules of one directory. Nothing here runs code or writes a file."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from octport.analysis.observations import Observations
from octport.backends.common import code as py
from octport.backends.common import printer
from octport.backends.common.code import Code, Line
from octport.backends.common.comments import convert_top_level
from octport.backends.numpy import layout, names, variables
from octport.backends.numpy.context import Style
from octport.backends.numpy.errors import NoStandaloneForm
from octport.backends.numpy.function_emitter import FunctionEmitter, Request
from octport.backends.numpy.handles import guess_parameters
from octport.backends.numpy.interface import ContainerLayout, Signature, StandaloneModule
from octport.backends.numpy.program_analysis import ProgramAnalysis
from octport.backends.numpy.representation import Representation
from octport.backends.numpy.scope import CompiledFunction, Project, Scope
from octport.backends.numpy.script_calls import find_called_script
from octport.backends.numpy.specialization import Specializer
from octport.backends.numpy.values import TypedExpression
from octport.frontend.program import Program, allow_deep_recursion
from octport.ir import nodes as ir


class StandaloneProject(Project):
    """`exact` has the stems of the files that stay ports. A file without a style is idiomatic."""

    def __init__(
        self,
        program: Program,
        observations: Observations,
        styles: Mapping[str, Style],
        exact: Collection[str],
    ) -> None:
        self.program, self.observations = program, observations
        self.styles, self.exact = styles, exact
        self.analysis = ProgramAnalysis(program, observations)
        self.cache = {}
        self._specializers: dict[ir.Function, Specializer] = {}
        self._compiled: dict[ir.Function, CompiledFunction | NoStandaloneForm] = {}
        self._assumed: dict[ir.Function, tuple[Representation, ...]] = {}
        self._shared_values: dict[Code, Code] = {}

    @property
    def containers(self) -> ContainerLayout:
        return self.analysis.containers

    def get_style(self, function: ir.Function) -> Style:
        try:
            return self.styles[function.module.stem]
        except KeyError:
            return Style.IDIOMATIC

    def compile_function(self, function: ir.Function) -> CompiledFunction:
        if function not in self._compiled:
            try:
                self._compiled[function] = self._compile(function)
            except NoStandaloneForm as refusal:
                self._compiled[function] = refusal
        compiled = self._compiled[function]
        if isinstance(compiled, NoStandaloneForm):
            raise NoStandaloneForm(compiled.reason, compiled.line or function.line)
        return compiled

    def _compile(self, function: ir.Function) -> CompiledFunction:
        if function.is_script:
            self._compiled[function] = NoStandaloneForm("scripts run each other in a cycle")
            emitter = FunctionEmitter(self, Request(function))
            return CompiledFunction([], emitter.emit_function(), [], [], scope=emitter)
        calls = self.observations.calls.get(function, [])
        if not calls and function.parameters and function not in self._assumed:
            self._assumed[function] = guess_parameters(function)
            if function is function.module.main:
                raise NoStandaloneForm("no run called it")
        specializer = self._specializers[function] = Specializer(self, function, calls)
        return specializer.compile(self._assumed.get(function))

    def compile_closure(
        self, function: ir.Function, captured: Mapping[str, TypedExpression], outer: Scope
    ) -> CompiledFunction:
        calls = self.observations.calls.get(function, [])
        # Such as `fplot` tries a vector first, and goes on with scalars if that raises.
        calls = [call for call in calls if any(call.results)] or calls
        return Specializer(self, function, calls, captured, outer).compile(
            guess_parameters(function)
        )

    def get_interface(
        self, function: ir.Function, arguments: Sequence[Representation] | None = None
    ) -> CompiledFunction:
        calls = self.observations.calls.get(function, [])
        if arguments is not None and not calls and function not in self._compiled:
            widened = (
                item.with_dtype("float") if item.dtype == "int" else item for item in arguments
            )
            self._assumed.setdefault(function, tuple(widened))
        if function in self._specializers and function not in self._compiled:  # it is recursive
            return self._specializers[function].get_recorded_interface()
        if function.module.stem not in self.exact:
            try:
                return self.compile_function(function)
            except NoStandaloneForm:
                pass  # its own module reports that
        return Specializer(self, function, calls).get_recorded_interface()

    def accepts(
        self, function: ir.Function, arguments: Sequence[Representation]
    ) -> Signature | None:
        compiled = self._compiled.get(function)
        if not isinstance(compiled, CompiledFunction) or function.module.stem in self.exact:
            return None
        return self._specializers[function].accept(compiled, arguments)

    def list_nested_lines(self, lines: list[Line]) -> list[Line]:
        markers = (line.code for line in py.flatten_lines(lines) if line.keyword == "function")
        functions = [code.function for code in markers if code]
        nested = [
            self.get_interface(function)
            for function in functions
            if function in self._compiled or function in self.observations.calls
        ]
        return [line for compiled in nested for line in compiled.lines]

    def get_signatures(self, function: ir.Function) -> list[Signature]:
        with allow_deep_recursion():
            return self.get_interface(function).signatures

    def emit_module(self, stem: str) -> StandaloneModule:
        module = self.program.get_module(stem)
        with allow_deep_recursion():
            scopes = [self.compile_function(function).scope for function in module.all_functions]
            lines = (
                self.compile_function(module.script).lines
                if module.script
                else list(map(convert_top_level, module.body))
            )
            body = layout.insert_definitions(lines, self.compile_function)
            lines, imports, imported = layout.finish_module(
                self.program, module, body, self._emit_setup(scopes)
            )
            text = "".join(f"{row}\n" for row, _ in printer.render(lines))
        try:
            compile(text, module.name, "exec", dont_inherit=True)
        except (SyntaxError, RecursionError) as error:
            raise NoStandaloneForm(
                f"Python cannot express this: {error}", module.main.line
            ) from error
        scripts = [
            script
            for scope in scopes
            for node in scope.index.nodes
            if (script := find_called_script(scope, node))
        ]
        python_names = {
            function.name: names.get_function_name(function) for function in module.functions
        }
        final = variables.list_final_storages(scopes[0]) if module.script else {}
        python_names |= {name: variables.mangle_name(scopes[0], name) for name in final}
        return StandaloneModule(
            Path(module.path),
            module.name,
            text,
            bool(module.script),
            list(dict.fromkeys(function.module.stem for function in imported + scripts)),
            imports.packages,
            imports.helpers,
            python_names,
            {
                function.name: self.compile_function(function).signatures
                for function in module.functions
            },
            {name: storage.representation for name, storage in final.items()},
            {name for name, storage in final.items() if variables.is_shifted(storage)},
        )

    def _emit_setup(self, scopes: list[FunctionEmitter]) -> list[Line]:
        """The statements that precede a module's own."""
        required = [line for scope in scopes for line in scope.setup]
        lines = [line for index, line in enumerate(required) if line not in required[:index]]
        shared = {name: value for scope in scopes for name, value in scope.shared_values.items()}
        self._shared_values |= {name: value for name, value in shared.items() if "." in name.text}
        return lines + [
            Line("", py.assign(name, value))
            for name, value in shared.items()
            if "." not in name.text
        ]

    def emit_shared_module(self) -> tuple[str, str] | None:
        """The global variables that several files declare, among the emitted modules."""
        if not self._shared_values:
            return None
        body = [
            Line("", py.assign(py.atom(name.text.partition(".")[2]), value))
            for name, value in self._shared_values.items()
        ]
        imports = names.Imports(body)
        lines = [
            Line('"""', comment="The global variables that several modules share."),
            *imports.emit_lines(),
            *imports.shorten(body),
        ]
        return names.SHARED_MODULE, "".join(f"{row}\n" for row, _ in printer.render(lines))
