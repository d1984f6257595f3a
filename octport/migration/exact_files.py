"""A file of a migrated project that has no standalone form: a port on octport's runtime.

Only ports hold the adapters between the two conventions: no standalone file imports octport.
"""

import ast
import textwrap
import warnings
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache

from octport.analysis.profile import profile_program
from octport.analysis.type_inference import TypeInference
from octport.analysis.type_table import Invocation
from octport.backends.numpy.interface import StandaloneModule
from octport.backends.numpy.names import get_function_name
from octport.backends.python.context import get_python_name
from octport.backends.python.modules import emit_module
from octport.backends.python.representation import Representation
from octport.backends.python.speculation import PortPolicy
from octport.builtins.effects import Effect
from octport.frontend.program import Program, allow_deep_recursion
from octport.ir import nodes as ir
from octport.ir.queries import get_index
from octport.migration.boundary_specs import create_signatures
from octport.types.value_type import ValueType
lazy from octport.backends.numpy.project import StandaloneProject

_COMMENT_WIDTH = 86


class _BoundaryPolicy(PortPolicy):
    """Another file's function may be standalone, so its port's guards and forms prove nothing."""

    def __init__(self, program: Program) -> None:
        super().__init__(profile_program(program))
        self._inference = TypeInference()
        self._file_functions = {module.main for module in program.modules}

    def get_result_representations(self, function: ir.Function) -> Sequence[Representation]:
        if function in self._file_functions:
            return ()
        return super().get_result_representations(function)

    def get_result_types(self, function: ir.Function) -> Sequence[ValueType]:
        return () if function in self._file_functions else super().get_result_types(function)

    def infer_call(self, invocation: Invocation, nargout: int | None) -> Sequence[ValueType] | None:
        if invocation.callee.function in self._file_functions:
            return self._inference.infer_call(invocation, nargout)
        return super().infer_call(invocation, nargout)


@lru_cache(maxsize=4)
def _get_policy(program: Program) -> _BoundaryPolicy:
    with allow_deep_recursion():
        return _BoundaryPolicy(program)


def emit_exact_module(
    project: StandaloneProject, stem: str, reason: str, line: int | None
) -> StandaloneModule:
    """`reason` and `line` say why it is exact.

    `signatures` are those by which `check` and the generated tests call its function. With none,
    they pass and expect values as Octave has them.
    """
    module = project.program.get_module(stem)
    port = emit_module(_get_policy(project.program), stem)
    with warnings.catch_warnings(action="ignore"):
        statements = ast.parse(port.text).body
    rows = port.text.split("\n")
    adapted = {
        function.module.name: function
        for function in _list_callees(project, module, port.imports)
        if function.module.stem not in project.exact
    }
    is_exported = not module.script and _has_standalone_caller(project, module.main)
    main_name = get_python_name(module.main, module)
    header_end = 0
    for statement in statements:
        row = statement.lineno - 1
        match statement:
            case ast.ImportFrom(module=name) if name in adapted:
                rows[row] = ""
            case ast.FunctionDef(name=name) if is_exported and name == main_name:
                row = statement.decorator_list[0].lineno - 1
                arguments = _format_arguments(project, module.main)
                rows[row] = f"@oc.export({arguments})\n{rows[row]}"
        if isinstance(statement, ast.Import | ast.ImportFrom) and row <= header_end + 2:
            header_end = row
    comment = _format_reason(port.source.name, reason, line)
    adapters = [_format_adapter(project, module, adapted[name]) for name in sorted(adapted)]
    rows.insert(header_end + 1, "\n".join(["", *comment, "", *adapters]))
    if is_exported and (alias := get_function_name(module.main)) != main_name:
        rows.append(f"{alias} = {main_name}\n")
    return StandaloneModule(
        port.source,
        port.name,
        "\n".join(rows),
        port.is_script,
        list(dict.fromkeys([*port.imports, *(item.module.stem for item in adapted.values())])),
        {"octport"},
        set(),
        {},
        {module.main.name: project.get_signatures(module.main)} if is_exported else {},
        {},
        set(),
    )


def _format_reason(source_name: str, reason: str, line: int | None) -> list[str]:
    location = source_name + f":{line}" * bool(line)
    text = f"An exact port, on octport's runtime. {location}: {reason.partition('\n')[0]}"
    printable = "".join(character if character.isprintable() else " " for character in text)
    return [f"# {row}" for row in textwrap.wrap(printable, _COMMENT_WIDTH)]


def _list_callees(
    project: StandaloneProject, module: ir.Module, imports: Collection[str]
) -> Iterator[ir.Function]:
    """The functions of other files that `module` imports, or may look up by name at run time."""
    indexes = list(map(get_index, module.all_functions))
    calls_by_name = any(index.builtin_effects & Effect.CALLS_FUNCTION for index in indexes)
    texts = [node.value for index in indexes for node in index.nodes if isinstance(node, ir.String)]
    for other in project.program.modules:
        is_named = calls_by_name and (
            other.main in project.observations.callbacks
            or any(other.stem in text for text in texts)
        )
        if other is not module and not other.script and (other.stem in imports or is_named):
            yield other.main


def _has_standalone_caller(project: StandaloneProject, function: ir.Function) -> bool:
    standalone = [module for module in project.program.modules if module.stem not in project.exact]
    return any(
        getattr(node, "function", None) is function
        or (isinstance(node, ir.String) and node.value == function.name)
        for module in standalone
        for caller in module.all_functions
        for node in get_index(caller).nodes
    )


def _format_adapter(project: StandaloneProject, module: ir.Module, function: ir.Function) -> str:
    module_name, function_name = function.module.name, get_function_name(function)
    arguments = f"{module_name!r}, {_format_arguments(project, function)}"
    arguments += f", function_name={function_name!r}" * (function_name != module_name)
    return f"{get_python_name(function, module)} = oc.import_standalone({arguments})"


def _format_arguments(project: StandaloneProject, function: ir.Function) -> str:
    """The signatures of `function`, and the layout of containers if they have any."""
    text = repr(create_signatures(project, function))
    if "'cell'" in text or "'struct'" in text or "'any" in text:
        for name, value in project.containers._asdict().items():
            text += f", {name}={value if value is True else sorted(value)}" if value else ""
    return text


def find_coupled_files(program: Program, exact: Collection[str]) -> dict[str, str]:
    """The other files that must be exact, and why: only arguments and results have adapters."""
    names = {
        module.stem: {
            name
            for function in module.all_functions
            for name, storage_class in function.storage_classes.items()
            if storage_class == "global"
        }
        for module in program.modules
    }
    reasons = {}
    for stem in sorted(names.keys() & exact):
        for other in names.keys() - exact:
            if shared := names[stem] & names[other]:
                reasons[other] = f"it shares the global variable {min(shared)} with {stem}.m"
    for script, callers in program.workspaces.script_callers.items():
        stems = {script.module.stem, *(caller.module.stem for caller in callers)}
        if ported := stems.intersection(exact):
            reason = f"it shares a workspace with {min(ported)}.m"
            reasons |= dict.fromkeys(stems - ported, reason)
    return reasons
