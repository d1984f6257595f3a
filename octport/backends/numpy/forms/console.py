"""The keyboard, the terminal, the process, and statements that have no meaning in Python."""

from octport.backends.common import code as py
from octport.backends.numpy import conversions
from octport.backends.numpy import representation as r
from octport.backends.numpy.forms.number_text import parse_numbers
from octport.backends.numpy.forms.printf import (
    FILE,
    emit_stream,
    get_previous_print,
    replace_previous_code,
)
from octport.backends.numpy.forms.registry import Call, form
from octport.backends.numpy.forms.text_arguments import (
    find_calls,
    get_constant_text,
    is_list,
    make_statement,
    make_text,
)
from octport.backends.numpy.values import Result, TypedExpression
from octport.ir import nodes as ir
from octport.ir.queries import get_index

_SETTINGS = (
    "page_screen_output page_output_immediately split_long_rows print_empty_dimensions "
    "struct_levels_to_print fixed_point_format debug_on_error debug_on_warning PS1 PS2 "
    "crash_dumps_octave_core history_save"
).split()
_NO_OPERATIONS = (
    "clc home more echo history commandwindow beep addpath rmpath graphics_toolkit"
).split()
_IGNORED_COMMANDS = {"pkg": ("load", "unload"), "profile": ("on", "off")}
_FLUSH = py.keyword("flush", py.atom("True"))


@form(*_NO_OPERATIONS, *_SETTINGS)
def emit_nothing(call: Call) -> Result | None:
    is_query = call.nargout > 0 or (call.name in _SETTINGS and not call.arguments)
    return None if is_query else ()


@form(*_IGNORED_COMMANDS)
def emit_ignored_command(call: Call) -> Result | None:
    command = get_constant_text(call.arguments[0]) if call.arguments else None
    return () if command in _IGNORED_COMMANDS[call.name] else None


@form("diary")
def emit_diary(call: Call) -> Result | None:
    """`diary on` resumes the last file, which is evident if the program names only one."""
    if len(call.arguments) != 1 or not (argument := call.arguments[0]).is_text:
        return None
    words = {
        getattr(node, "value", None)
        for function in call.context.program.functions
        if function is call.context.function or not function.is_script
        for other in find_calls(function, "diary")
        for node in other.arguments
    }
    path, paths = argument.code, words - {"on", "off"}
    if argument.text == "off":
        if words == {"off"}:
            return ()
        path = py.NONE
    elif argument.text == "on":
        if len(paths) > 1 or not all(isinstance(name, str) for name in paths):
            return None
        path = py.text(str(next(iter(paths), "diary")))
    return make_statement(py.call("octave_compat.diary", path))


@form("stdin", "stdout", "stderr")
def emit_standard_stream(call: Call) -> Result:
    return TypedExpression(py.atom(f"sys.{call.name}"), FILE)


@form("fflush")
def emit_flush(call: Call) -> Result | None:
    if call.nargout > 0 or len(call.arguments) != 1:
        return None
    stream = emit_stream(call.arguments[0])
    previous = get_previous_print(call.context, stream)
    if previous is None:
        return make_statement(py.method(stream, "flush"))
    if _FLUSH not in previous.parts:
        replace_previous_code(call.context, previous._replace(parts=(*previous.parts, _FLUSH)))
    return ()


@form("input")
def emit_input(call: Call) -> Result | None:
    if not call.arguments or not call.arguments[0].is_text or call.nargout > 1:
        return None
    prompt = call.arguments[0]
    line = py.call("input", *[prompt.code] * (prompt.text != ""))
    statement = get_index(call.context.function).parents.get(call.node)
    is_ignored = isinstance(statement, ir.Evaluate) and not (
        statement.ans or (statement.is_displayed and call.observed[0].numel.high)
    )
    if call.arguments[1:] or is_ignored:
        return make_text(line)
    return parse_numbers(call, line)


@form("menu")
def emit_menu(call: Call) -> Result | None:
    title, *choices = call.arguments
    if len(choices) == 1 and is_list(choices[0]):
        listed = choices[0].code
    elif all(choice.is_text for choice in choices):
        listed = py.list_of(choice.code for choice in choices)
    else:
        return None
    return TypedExpression(py.call("octave_compat.menu", title.code, listed), r.INT)


@form("keyboard")
def emit_breakpoint(call: Call) -> Result:
    return make_statement(py.call("breakpoint"))


@form("kbhit")
def emit_key_wait(call: Call) -> Result | None:
    return None if call.arguments or call.nargout > 0 else make_statement(py.call("input"))


@form("exit", "quit")
def emit_exit(call: Call) -> Result:
    statuses = [conversions.to_int(value).code for value in call.arguments if value.is_scalar]
    return make_statement(py.call("sys.exit", *statuses))


@form("ispc", "isunix", "ismac")
def emit_platform_test(call: Call) -> Result:
    operator = "!=" if call.name == "isunix" else "=="
    platform = py.text("darwin" if call.name == "ismac" else "win32")
    return TypedExpression(py.binary(operator, py.atom("sys.platform"), platform), r.BOOL)


@form("setenv", "putenv")
def emit_environment_change(call: Call) -> Result | None:
    if len(call.arguments) != 2 or not all(argument.is_text for argument in call.arguments):
        return None
    name, value = call.arguments
    call.context.add_line(py.assign(py.subscript(py.atom("os.environ"), name.code), value.code))
    return ()
