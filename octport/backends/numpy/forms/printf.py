"""`printf` and its relatives, as `print` and f-strings."""

import re

from octport.backends.common import code as py
from octport.backends.common.code import Code, Line
from octport.backends.common.printer import format_expression
from octport.backends.numpy import representation as r
from octport.backends.numpy.context import Context
from octport.backends.numpy.conversions import get_callee_name, is_starred
from octport.backends.numpy.errors import NoStandaloneForm
from octport.backends.numpy.forms.concatenated_text import (
    Piece,
    join_pieces,
    merge_literals,
    split_pieces,
)
from octport.backends.numpy.forms.printf_templates import Formatted, format_template
from octport.backends.numpy.forms.registry import Call, form
from octport.backends.numpy.forms.text_arguments import make_statement, make_text
from octport.backends.numpy.integers import is_pure
from octport.backends.numpy.templates import fill
from octport.backends.numpy.values import Result, TypedExpression
from octport.ir import nodes as ir
from octport.ir.queries import get_index, is_builtin_call

FILE = r.make_opaque("file")
STDOUT, STDERR = py.atom("sys.stdout"), py.atom("sys.stderr")
_NO_NEWLINE = py.keyword("end", py.text(""))
_PRINTERS = (
    "disp display fdisp printf fprintf puts fputs error warning assert input "
    "title xlabel ylabel zlabel legend text"
).split()
_MAX_PRINT_LENGTH = 84  # of a statement that fits the formatter's line within a function


def emit_stream(file_id: TypedExpression) -> Code:
    if file_id.representation == FILE:
        return file_id.code
    if file_id.is_scalar and file_id.type.constant in (1, 2):
        return STDOUT if file_id.type.constant == 1 else STDERR
    if file_id.is_scalar and file_id.observed.classes and file_id.observed.high <= 2:
        return fill("[sys.stdin, sys.stdout, sys.stderr][int({id})]", id=file_id)
    raise NoStandaloneForm("a file id that does not come straight from fopen")


def get_previous_print(context: Context, stream: Code) -> Code | None:
    """The statement just before this one, if it is a `print` to `stream`."""
    line = context.lines[-1] if context.lines and context.can_add_lines else Line("#")
    if line.keyword or not line.code or get_callee_name(line.code) != "print":
        return None
    streams = (part.parts[0] for part in line.code.parts if part[:2] == ("keyword", "file="))
    return line.code if next(streams, STDOUT) == stream else None


def replace_previous_code(context: Context, code: Code) -> None:
    context.lines[-1] = context.lines[-1]._replace(code=code)


def build_print(pieces: list[Piece], stream: Code = STDOUT) -> Code:
    pieces, keywords = merge_literals(pieces), [_NO_NEWLINE]
    if pieces and isinstance(last := pieces[-1], str) and last.endswith("\n"):
        pieces, keywords = merge_literals([*pieces[:-1], last[:-1]]), []
    text = join_pieces(pieces)
    if get_callee_name(text) == "str":
        text = text.parts[1]
    if stream != STDOUT:
        keywords.append(py.keyword("file", stream))
    return py.call("print", *[text] * bool(pieces), *keywords)


def emit_print(context: Context, formatted: Formatted, stream: Code = STDOUT) -> Result:
    pieces = merge_literals(formatted.pieces)
    if not pieces:
        return ()
    has_lines = any(isinstance(piece, str) and "\n" in piece for piece in pieces)
    if formatted.loop and has_lines and context.can_add_lines:
        body = [Line("", build_print(pieces, stream))]
        context.add_line(py.binary("for in", *formatted.loop), "for ", body)
        return ()
    if formatted.loop:
        pieces = split_pieces(formatted.join())
    previous, first = get_previous_print(context, stream), str(pieces[0])
    if previous and _NO_NEWLINE in previous.parts and first[0] == "\n" and _are_pure(pieces):
        parts = tuple(part for part in previous.parts if part != _NO_NEWLINE)
        replace_previous_code(context, previous._replace(parts=parts))
        if not (pieces := merge_literals([first[1:], *pieces[1:]])):
            return ()
    *earlier, last = _split_long_text(pieces) if context.can_add_lines else [pieces]
    for part in earlier:
        context.add_line(build_print(part, stream))
    return make_statement(build_print(last, stream))


def _are_pure(pieces: list[Piece]) -> bool:
    """Whether computing the text prints nothing, so that its parts may be printed separately."""
    return all(is_pure(piece) for piece in pieces if isinstance(piece, Code))


def _split_long_text(pieces: list[Piece]) -> list[list[Piece]]:
    """A part for each printed line, if one statement is too long: no formatter breaks a string."""
    is_long = len(format_expression(build_print(pieces))) > _MAX_PRINT_LENGTH
    if not is_long or not _are_pure(pieces):
        return [pieces]
    parts: list[list[Piece]] = [[]]
    for piece in pieces:
        lines = re.findall(r"[^\n]+\n*|\n+", piece) if isinstance(piece, str) else [piece]
        for line in lines:
            has_text = any(str(earlier).strip("\n") for earlier in parts[-1])
            is_complete = has_text and str(parts[-1][-1]).endswith("\n")
            parts += [[]] * is_complete
            parts[-1].append(line)
    return parts


def is_only_shown(call: Call) -> bool:
    """Whether the text that `call` gives goes to the console or a figure, and nowhere else."""
    for node in get_index(call.context.function).get_ancestors(call.node):
        if not is_builtin_call(node, "horzcat", "sprintf", "strcat"):
            return isinstance(node, ir.CallBuiltin) and node.name in _PRINTERS
    return False


@form("printf", "fprintf")
def emit_printf(call: Call) -> Result | None:
    arguments, stream = list(call.arguments), STDOUT
    if call.nargout > 0 or not arguments or is_starred(arguments[0]):
        return None
    if call.name == "fprintf" and arguments[1:] and not arguments[0].is_text:
        stream = emit_stream(arguments.pop(0))
    is_shown = stream in (STDOUT, STDERR)
    formatted = format_template(call.context, arguments[0], arguments[1:], is_shown)
    return emit_print(call.context, formatted, stream)


@form("sprintf")
def emit_sprintf(call: Call) -> Result | None:
    if call.nargout > 1 or not call.arguments or is_starred(call.arguments[0]):
        return None
    template, *values = call.arguments
    return make_text(format_template(call.context, template, values, is_only_shown(call)).join())


@form("puts", "fputs")
def emit_puts(call: Call) -> Result | None:
    *file_ids, text = call.arguments
    if call.nargout > 0 or len(file_ids) != (call.name == "fputs") or not text.is_text:
        return None
    stream = emit_stream(file_ids[0]) if file_ids else STDOUT
    return emit_print(call.context, Formatted(split_pieces(text.code)), stream)
