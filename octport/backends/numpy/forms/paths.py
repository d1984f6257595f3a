"""File names and directories."""

from pathlib import PurePath

from octport.backends.common import code as py
from octport.backends.numpy import representation as r
from octport.backends.numpy.forms.registry import Call, form
from octport.backends.numpy.forms.text_arguments import (
    get_constant_text,
    make_statement,
    make_text,
)
from octport.backends.numpy.templates import fill
from octport.backends.numpy.values import Result, TypedExpression
from octport.builtins.registry import is_builtin
from octport.ir import nodes as ir
from octport.ir.queries import get_index, is_builtin_call

_COMMANDS = {
    "cd": "os.chdir({path})",
    "chdir": "os.chdir({path})",
    "mkdir": "os.makedirs({path}, exist_ok=True)",
    "rmdir": "os.rmdir({path})",
    "unlink": "os.remove({path})",
    "delete": "pathlib.Path({path}).unlink(missing_ok=True)",
}


@form(*_COMMANDS)
def emit_path_command(call: Call) -> Result | None:
    if call.nargout > 0 or len(call.arguments) != 1 or not (path := call.arguments[0]).is_text:
        return None
    if set(get_constant_text(path) or path.observed.text or "") & set("*?[~"):
        return None
    return make_statement(fill(_COMMANDS[call.name], path=path))


@form("fullfile")
def emit_fullfile(call: Call) -> Result | None:
    if not call.arguments or not all(part.is_text for part in call.arguments):
        return None
    # `os.path.join` would discard what precedes an absolute part.
    first, *others = call.arguments
    parts = [py.text(part.text.lstrip("/")) if part.text else part.code for part in others]
    return make_text(py.call("os.path.join", first.code, *parts))


@form("fileparts")
def emit_fileparts(call: Call) -> Result | None:
    if len(call.arguments) != 1 or not (path := call.arguments[0]).is_text:
        return None
    path = call.context.bind(path, "path") if call.nargout > 1 else path
    templates = ("os.path.dirname({x})", "pathlib.Path({x}).stem", "pathlib.Path({x}).suffix")
    return [make_text(fill(template, x=path)) for template in templates[: max(call.nargout, 1)]]


@form("exist")
def emit_file_existence(call: Call) -> Result | None:
    """`exist(name, "file")` and `exist(name, "dir")`."""
    if len(call.arguments) != 2 or not (path := call.arguments[0]).is_text:
        return None
    kind, name = get_constant_text(call.arguments[1]), get_constant_text(path) or ""
    if kind not in ("file", "dir") or is_builtin(name):
        return None
    if (
        kind == "file"
        and PurePath(name.removesuffix(".m")).name in call.context.program.files.paths
    ):
        return TypedExpression(py.integer(2), r.INT)
    consumer = get_index(call.context.function).parents.get(call.node)
    if isinstance(consumer, ir.Branch | ir.ShortCircuit) or is_builtin_call(consumer, "not"):
        function = "os.path.exists" if kind == "file" else "os.path.isdir"
        return TypedExpression(py.call(function, path.code), r.BOOL)
    path = call.context.bind(path, "path")
    code = fill("7 if os.path.isdir({x}) else 0", x=path)
    if kind == "file":
        code = fill("2 if os.path.isfile({x}) else {other}", x=path, other=code)
    return TypedExpression(code, r.INT)


@form("genpath", "mfilename")
def emit_source_path(call: Call) -> Result | None:
    """`genpath` serves only as an argument of `addpath`, which needs no statement."""
    if call.name == "genpath":
        consumer = get_index(call.context.function).parents.get(call.node)
        return call.arguments[0] if is_builtin_call(consumer, "addpath") else None
    if not call.arguments:
        return make_text(py.text(call.context.function.module.stem))
    if get_constant_text(call.arguments[0]) != "fullpath":
        return None
    return make_text(fill('str(pathlib.Path(__file__).resolve().with_suffix(""))'))
