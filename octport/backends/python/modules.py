"""The back end's entry: a module of IR to Python text. Nothing here runs code or writes a file."""

import warnings
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from octport.analysis.inference_policy import InferencePolicy
from octport.analysis.profile import profile_program
from octport.analysis.statement_types import infer_function
from octport.analysis.type_table import Callee, Invocation
from octport.backends.common import printer
from octport.backends.python import layout
from octport.backends.python.context import get_python_name
from octport.backends.python.emitter import Emitter, FunctionCode
from octport.backends.python.policy import EmissionPolicy, Signature
from octport.backends.python.speculation import PortPolicy
from octport.diagnostics import Diagnostic
from octport.frontend.program import allow_deep_recursion, load_program, load_snippet
from octport.frontend.source_files import make_diagnostic, make_source_error
from octport.ir import nodes as ir
from octport.runtime.spelling import variable_name
from octport.syntax import nodes as syntax
from octport.types import value_type as t


class PythonModule(NamedTuple):
    source: Path
    name: str
    text: str
    source_lines: list[int]  # for each line of `text`, its line in the .m file, or 0
    is_script: bool
    imports: list[str]  # the stems of the other .m files that it needs
    warnings: list[Diagnostic]
    renamed: dict[str, str]


def create_port_policy(
    directory: Path,
    roots: Collection[str] | None = None,
    encoding: str | None = None,
    called_from_outside: Collection[str] = (),
) -> PortPolicy:
    """Read a directory, or only what the stems `roots` reach, and follow its calls."""
    program = load_program(directory, roots, encoding, is_speculative=True)
    with allow_deep_recursion():
        return PortPolicy(profile_program(program, called_from_outside))


def _emit_function(
    policy: EmissionPolicy, function: ir.Function, emitter_type: type[Emitter] = Emitter
) -> FunctionCode:
    if isinstance(policy, PortPolicy):
        return policy.compile_function(function)
    return emitter_type(policy, *policy.get_typed_function(Callee(function))).emit_function()


def emit_module(
    policy: EmissionPolicy, stem: str, emitter_type: type[Emitter] = Emitter
) -> PythonModule:
    """Raises `SourceError` if the file has no translation."""
    program = policy.program
    module = program.get_module(stem)
    with allow_deep_recursion():
        lines, imports = layout.lay_out_module(
            module, lambda function: _emit_function(policy, function, emitter_type)
        )
        rows = list(printer.render(lines))
    text, source_lines = "".join(f"{row}\n" for row, _ in rows), [line for _, line in rows]
    _check_compiles(module, text, source_lines)
    callers = program.workspaces.script_callers
    imports += [
        script.module
        for script in callers
        if not set(callers[script]).isdisjoint(module.all_functions)
    ]
    diagnostics = program.get_diagnostics(module) + _note_encoding(module, program.files.encoding)
    stems = [other.stem for other in imports]
    return PythonModule(
        Path(module.path),
        module.name,
        text,
        source_lines,
        bool(module.script),
        stems,
        sorted(diagnostics),
        _find_renamed(module),
    )


def emit_snippet(
    text: str,
    tree: syntax.File,
    variables: Collection[str],
    functions: Collection[str],
    nargout: int,
) -> str:
    """Python for the text of an `eval`: statements, or for a `nargout` above 0 an expression."""
    program, script = load_snippet(text, tree, variables, functions, nargout)
    policy = EmissionPolicy(program)
    policy.tracks_quotes |= "\\" in text
    callee = Callee(script, tuple((name, t.UNKNOWN) for name in sorted(variables)))
    with allow_deep_recursion():
        emitter = Emitter(
            policy, infer_function(InferencePolicy(), Invocation(callee, ())), Signature([], [])
        )
        if nargout:
            return printer.format_expression(emitter.emit_value(script.body[0].value).code)  # type: ignore[attr-defined]
        lines = layout.finish_lines(
            emitter.emit_function().lines, lambda function: _emit_function(policy, function)
        )
        return "".join(f"{row}\n" for row, _ in printer.render(lines))


def _check_compiles(module: ir.Module, text: str, source_lines: list[int]) -> None:
    """Python has limits of its own, such as 20 nested loops."""
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(text, module.name, "exec", dont_inherit=True)
    except (SyntaxError, RecursionError, MemoryError) as error:
        line = source_lines[min(getattr(error, "lineno", None) or 1, len(source_lines)) - 1]
        message = f"Python cannot express this: {getattr(error, 'msg', 'it is nested too deeply')}"
        hint = "split it into simpler statements or functions"
        raise make_source_error(module, ir.Node().at(line, 0), message, hint) from None


def _note_encoding(module: ir.Module, encoding: str | None) -> list[Diagnostic]:
    if (offset := module.text.find("\ufffd")) < 0:
        return []
    position = ir.Node().at(module.text.count("\n", 0, offset) + 1, 0)
    message = f"this text is not {encoding or 'UTF-8, which was assumed'}"
    hint = "to keep it readable, give --encoding gbk, cp1251, latin-1 or the like"
    return [make_diagnostic(module, position, message, hint, "note")]


def _find_renamed(module: ir.Module) -> dict[str, str]:
    names = sorted(
        {name for function in module.all_functions for name in function.variables} - {"~"}
    )
    renamed = {name: variable_name(name) for name in names}
    renamed |= {function.name: get_python_name(function, module) for function in module.functions}
    renamed = {old: new for old, new in renamed.items() if old != new}
    return renamed | (
        {Path(module.path).name: f"{module.name}.py"} if module.name != module.stem else {}
    )
