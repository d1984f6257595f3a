"""Running text and scripts in a caller's workspace."""

import io
import linecache
import os
import re
from contextlib import redirect_stdout
from functools import lru_cache
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

import numpy as np

import octport
from octport.builtins.effects import UNKNOWN_EFFECTS, USES_VARIABLES, Effect
from octport.builtins.registry import builtin
from octport.builtins.rules.base import dynamic, no_value, returns
from octport.diagnostics import SourceError
from octport.execution import scripts
from octport.runtime import calls, catching, search_path, workspace
from octport.runtime.errors import LOOP_RESULTS, NotSupported, OctaveError
from octport.runtime.spelling import octave_name, variable_name
from octport.runtime.values import Value, copy, to_array, to_text
from octport.syntax import nodes as syntax
from octport.syntax.coursework import has_source_suffix
from octport.types import value_type as t
lazy from octport.backends.python.modules import emit_snippet
lazy from octport.execution.loader import import_sources
lazy from octport.frontend.symbol_table import find_assigned, find_formula_arguments
lazy from octport.syntax.parser import parse


@lru_cache(1024)
def _parse_text(text: str) -> tuple[syntax.File, tuple[str, ...], bool]:
    """The tree, the names in it, and whether it is one expression that assigns nothing."""
    try:
        tree = parse(text, "eval")
    except SourceError as error:
        raise OctaveError(f"parse error:\n\n{error}", "Octave:syntax-error") from None
    nodes = list(syntax.walk(tree))
    code = [node for node in tree.body if not isinstance(node, syntax.Comment | syntax.Blank)]
    is_value = len(code) == 1 and isinstance(code[0], syntax.ExprStmt) and not find_assigned(nodes)
    used = {node.name for node in nodes if isinstance(node, syntax.Name | syntax.HandleRef)}
    return tree, tuple(sorted(used)), is_value


@lru_cache(1024)
def _compile_text(
    text: str, variables: tuple[str, ...], nargout: int, file: str | None
) -> CodeType:
    tree, used, _ = _parse_text(text)
    own = {
        name
        for name in set(used).difference(variables)
        if name in calls.script_functions or search_path.find(name, file)
    }
    python = emit_snippet(text, tree, variables, own, nargout)
    name = f"<eval {hash(python) % 10_000}>"
    linecache.cache[name] = (len(python), None, python.splitlines(True), name)
    return compile(python, name, "eval" if nargout else "exec", dont_inherit=True)


def _create_namespace(frame: FrameType | None, variables: dict[str, Value]) -> dict[str, Any]:
    outer = frame.f_globals if frame else {}
    namespace = {name: value for name, value in outer.items() if hasattr(value, "is_port")}
    namespace |= {variable_name(name): value for name, value in variables.items()}
    return namespace | {
        "np": np,
        "oc": octport,
        "__name__": "eval",
        "__file__": outer.get("__file__"),
    }


def _run_in(frame: FrameType, run: Any) -> None:
    """Give `run` a namespace with the frame's variables, and take back what it changed."""
    before = workspace.variables_of(frame)
    namespace = _create_namespace(frame, before)
    try:
        run(namespace, before)
    finally:
        after = {
            octave_name(name): value
            for name, value in namespace.items()
            if workspace.is_variable(name, value)
        }
        changed = {name: after.get(name) for name in before.keys() | after.keys()}
        workspace.define(
            frame, {name: new for name, new in changed.items() if new is not before.get(name)}
        )


def evaluate(
    frame: FrameType | None, code: Value, nargout: int, function_name: str = "eval"
) -> Value:
    """Run Octave text among a frame's variables, or among none."""
    text = (
        code
        if isinstance(code, str)
        else "\n".join(to_text(row[None], function_name) for row in to_array(code))
    )
    _, used, is_value = _parse_text(text)
    file = frame and frame.f_globals.get("__file__")
    if nargout == 0:
        assert frame is not None

        def run(namespace: dict[str, Any], variables: dict[str, Value]) -> None:
            known = tuple(name for name in used if name in variables)
            exec(_compile_text(text, known, 0, file), namespace)

        return _run_in(frame, run)
    if not is_value:
        raise NotSupported(
            f"taking a value from {function_name} of text that is not one expression"
        )
    scope = frame.f_locals if frame else {}
    variables = {
        name: value for name in used if (value := workspace.lookup(scope, name)) is not None
    }
    return eval(
        _compile_text(text, tuple(variables), nargout, file), _create_namespace(frame, variables)
    )


def _evaluate_or(frame: FrameType, code: Value, fallback: Value, nargout: int) -> Value:
    if fallback is None:
        return evaluate(frame, code, nargout)
    try:
        return evaluate(frame, code, nargout)
    except catching.catchable as error:
        catching.caught(error)
        return evaluate(frame, fallback, nargout)


@builtin(type_rule=dynamic, effects=UNKNOWN_EFFECTS | USES_VARIABLES)
def eval_(code: Value, fallback: Value = None, *, nargout: int = 1) -> Value:
    """Run Octave text, translating it now; on an error run `fallback`."""
    return _evaluate_or(workspace.caller(), code, fallback, nargout)


@builtin(type_rule=returns(t.STRING), effects=UNKNOWN_EFFECTS | USES_VARIABLES)
def evalc(code: Value, fallback: Value = None) -> str:
    """Run Octave text, and give what it printed."""
    with redirect_stdout(io.StringIO()) as printed:
        _evaluate_or(workspace.caller(), code, fallback, 0)
    return printed.getvalue()


def _find_context_frame(name: Value, function_name: str) -> FrameType:
    frame = workspace.caller()
    if name not in ("caller", "base"):
        raise OctaveError(f'{function_name}: CONTEXT must be "caller" or "base"')
    chain = [frame]
    while chain[-1].f_back and (above := workspace.caller(chain[-1])).f_globals.get("oc"):
        chain.append(above)
    index = len(chain) - 1 if name == "base" else min(1, len(chain) - 1)
    # A specialised loop holds its own copies of the variables of the frame that it runs for.
    candidates = chain[index - (name == "base") : index + 1]
    if any(LOOP_RESULTS in candidate.f_code.co_varnames for candidate in candidates):
        raise _make_unforeseen_error(function_name)
    return chain[index]


def _make_unforeseen_error(function_name: str) -> NotSupported:
    what = f"{function_name} in a function that its caller reaches by a handle or through addpath"
    return NotSupported(what, "call it by name, from a file in the same directory")


@builtin(type_rule=dynamic, effects=UNKNOWN_EFFECTS | Effect.USES_CALLER_WORKSPACE)
def evalin(context: Value, code: Value, fallback: Value = None, *, nargout: int = 0) -> Value:
    """Run Octave text in the caller's workspace, or the main script's."""
    return _evaluate_or(_find_context_frame(context, "evalin"), code, fallback, nargout)


@builtin(type_rule=no_value, effects=UNKNOWN_EFFECTS | Effect.USES_CALLER_WORKSPACE)
def assignin(context: Value, name: Value, value: Value) -> None:
    """Set a variable in the caller's workspace, or the main script's."""
    frame, name = _find_context_frame(context, "assignin"), to_text(name, "assignin")
    code = frame.f_code
    if variable_name(name) in code.co_varnames and "variables" not in code.co_names:
        raise _make_unforeseen_error("assignin")  # the function would keep its old value
    workspace.define(frame, {name: copy(value)})


@builtin(
    "source",
    type_rule=no_value,
    effects=UNKNOWN_EFFECTS | USES_VARIABLES | Effect.CHANGES_PATH | Effect.RUNS_SCRIPT,
)
def run(script: Value) -> None:
    """Run a script in the caller's workspace."""
    frame = workspace.caller()
    directory, file = os.path.split(to_text(script, "run"))
    stem = file[:-2] if has_source_suffix(file) else file
    path = (
        search_path.in_folder(directory, stem)
        if directory
        else search_path.find(stem, frame.f_globals.get("__file__"))
    )
    if path is None and (source := search_path.find_source(directory, stem)):  # it has no port
        with import_sources(Path(source)):
            return _run_in(frame, lambda namespace, _: scripts.execute(source, namespace))
    if path is None:
        raise OctaveError(f"run: file SCRIPT must exist and be a valid Octave scriptfile: {script}")
    _run_in(frame, lambda namespace, _: scripts.execute(path, namespace))


@builtin(type_rule=returns(t.FUNCTION), effects=UNKNOWN_EFFECTS | Effect.READS_VARIABLES)
def str2func(text: Value) -> Value:
    """A handle, from a function's name or the text of an anonymous function."""
    text = to_text(text, "str2func").strip()
    if re.match(r"@\s*\(", text):
        return evaluate(workspace.caller(), text, 1, "str2func")
    name = text.removeprefix("@")

    def by_name(*args: Value, nargout: int = 1) -> Value:
        return calls.call(calls.to_function(name, "feval"), *args, nargout=nargout)

    return calls.Handle(calls.find_function(name) or by_name, name)


@builtin(type_rule=dynamic, effects=Effect.CALLS_FUNCTION)
def str2num(text: Value, *, nargout: int = 1) -> Value:
    """The value of text as the inside of `[...]`; empty if it has none."""
    rows = [to_text(row[None], "str2num") for row in to_array(text)]
    try:
        value, is_valid = evaluate(None, "[" + ";".join(rows) + "]", 1, "str2num"), True
    except catching.catchable:
        value, is_valid = np.zeros((0, 0)), False
    return (value, is_valid) if nargout > 1 else value


@builtin(type_rule=returns(t.FUNCTION), effects=Effect.CALLS_FUNCTION)
def inline(text: Value, *arguments: Value) -> Value:
    """A function of the variables in a formula."""
    text = to_text(text, "inline")
    if any(not isinstance(name, str) for name in arguments):
        raise NotSupported("inline with a number of parameters", "name the arguments")
    names = list(arguments) or find_formula_arguments(_parse_text(text)[0])
    return calls.Inline(evaluate(None, f"@({', '.join(names)}) {text}", 1, "inline"), text, names)
