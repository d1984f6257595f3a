"""File ids as file objects: opening, testing, reading and closing them.

`with_blocks` afterwards turns an `open` and its `close` into a `with` statement.
"""

import operator
import re

from octport.backends.common import code as py
from octport.backends.common.code import COMPARISON_OPERATORS, Code
from octport.backends.numpy import representation as r
from octport.backends.numpy.context import Context, Style
from octport.backends.numpy.errors import NoStandaloneForm
from octport.backends.numpy.forms.printf import FILE
from octport.backends.numpy.forms.registry import Call, form
from octport.backends.numpy.forms.text_arguments import (
    get_constant_text,
    is_utf8,
    list_read_files,
    make_statement,
    make_text,
    require_constant_text,
)
from octport.backends.numpy.scope import Scope
from octport.backends.numpy.templates import fill
from octport.backends.numpy.values import Result, TypedExpression
from octport.ir import nodes as ir
from octport.ir.queries import get_index, get_targets, is_builtin_call
from octport.runtime.strings import unescape
from octport.types import value_type as t

WORDS = r.make_opaque("words")  # an iterator, for a file that `fscanf` reads one word at a time
BYTES = r.make_opaque("binary file")
_MODE = re.compile(r"([rwa])[bt]?(\+?)[bt]?")
_WORD_TEMPLATE = re.compile(r"\s*%s\s*")
_WORDS_TEMPLATE = re.compile(r"\s*(%[dfgeu]\s*)+")


def _find_consumers(context: Context, node: ir.Node) -> list[ir.Node] | None:
    """What reads the variable that `node` is assigned to; None if it is not assigned to one."""
    index = get_index(context.function)
    statement = index.parents.get(node)
    targets = get_targets(statement) if isinstance(statement, ir.Assign | ir.MultiAssign) else []
    if not targets or not isinstance(targets[0], ir.Variable):
        return None
    assert isinstance(context, Scope)
    return [index.parents[read] for read in context.webs[targets[0]].reads if read in index.parents]


def _is_word_scan(node: ir.Node) -> bool:
    """Whether `node` reads one word, or numbers with only white space between them."""
    match node:
        case ir.CallBuiltin([_, ir.String(template), *sizes], 0 | 1, "fscanf"):
            is_single = [getattr(size, "value", None) for size in sizes] == [1]
            is_word = is_single and _WORD_TEMPLATE.fullmatch(unescape(template))
            return bool(is_word or _WORDS_TEMPLATE.fullmatch(unescape(template)))
    return False


def _emit_decoding(context: Context) -> dict[str, Code]:
    """A byte that is not UTF-8 passes through to the output, as it does in Octave."""
    files = list_read_files(context)
    is_valid = files and all(file and is_utf8(file) for file in files)
    return {} if is_valid else {"errors": py.text("surrogateescape")}


def read_text(context: Context, path: Code) -> Code:
    return py.method(py.call("pathlib.Path", path), "read_text", **_emit_decoding(context))


@form("fopen")
def emit_fopen(call: Call) -> Result | None:
    path, *options = call.arguments
    mode = _MODE.fullmatch(require_constant_text(call, options[0]) if options else "r")
    if not path.is_text or options[1:] or not mode:
        return None
    consumers = _find_consumers(call.context, call.node) or []
    is_tested = any(is_builtin_call(node, *COMPARISON_OPERATORS) for node in consumers)
    uses = [
        node for node in consumers if not is_builtin_call(node, "fclose", *COMPARISON_OPERATORS)
    ]
    path = call.context.bind(path, "path") if is_tested else path
    binary_uses = [node for node in uses if is_builtin_call(node, "fread", "fwrite")]
    if binary_uses and binary_uses != uses:
        raise NoStandaloneForm("a file holds both text and binary data")
    if binary_uses:
        file = TypedExpression(py.call("open", path.code, py.text(f"{mode[1]}b{mode[2]}")), BYTES)
    elif uses and all(map(_is_word_scan, uses)) and not _is_read_at_once(uses):
        file = TypedExpression(
            fill("iter({text}.split())", text=read_text(call.context, path.code)), WORDS
        )
    else:
        file = TypedExpression(_build_open(call.context, path.code, mode[1] + mode[2], uses), FILE)
    if is_tested:
        is_read = mode[1] == "r"
        test = "os.path.isfile({x})" if is_read else "os.access(pathlib.Path({x}).parent, os.W_OK)"
        file = file._replace(code=py.conditional(file.code, fill(test, x=path), py.NONE))
    if call.nargout < 2:
        return file
    # The message is read only after a failure.
    return [file, make_text(py.text("No such file or directory"))]


def _is_read_at_once(uses: list[ir.Node]) -> bool:
    """Whether the only use is an `fscanf` with no size, or with one that ends in `Inf`."""
    match uses:
        case [ir.CallBuiltin([_, _, *sizes])]:
            return not sizes or any(is_builtin_call(n, "Inf", "inf") for n in ir.walk(*sizes))
    return False


def _build_open(context: Context, path: Code, mode: str, uses: list[ir.Node]) -> Code:
    if mode != "r":
        return py.call("open", path, py.text(mode))
    keeps_line_ends = context.style > Style.IDIOMATIC and any(
        is_builtin_call(node, "fgets", "fscanf") for node in uses
    )
    newline = {"newline": py.text("")} if keeps_line_ends else {}
    return py.call("open", path, **_emit_decoding(context), **newline)


@form("fclose")
def emit_fclose(call: Call) -> Result | None:
    if len(call.arguments) != 1:
        return None
    (file,) = call.arguments
    if file.representation in (FILE, BYTES):
        close = py.method(file.code, "close")
        if call.nargout < 1:
            return make_statement(close)
        call.context.add_line(close)
    elif file.representation != WORDS and get_constant_text(file) != "all":
        return None
    return TypedExpression(py.integer(0), r.INT) if call.nargout > 0 else ()


@form(*COMPARISON_OPERATORS)
def emit_failure_test(call: Call) -> Result | None:
    """A comparison with the -1 that `fopen` and `fgetl` give in place of a file or a line."""
    if len(call.arguments) != 2:
        return None
    is_reversed = call.arguments[0].is_scalar
    value, number = call.arguments[:: -1 if is_reversed else 1]
    limit = number.type.constant
    is_line = value.is_text and value.type.classes & t.DOUBLE and limit == -1
    if is_line and call.name in ("eq", "ne"):
        return TypedExpression(
            py.binary(COMPARISON_OPERATORS[call.name], value.code, number.code), r.BOOL
        )
    if value.representation not in (FILE, BYTES, WORDS):
        return None
    if limit is None or limit > 3 or value.code.text.startswith("sys."):
        raise NoStandaloneForm("a file id is compared with a number")
    compare = getattr(operator, call.name)
    on_failure, *on_success = (
        compare(limit, file_id) if is_reversed else compare(file_id, limit)
        for file_id in (-1, 3, 4)
    )
    if on_failure in on_success:
        raise NoStandaloneForm("a file id is compared with a number")
    return TypedExpression(py.binary("is" if on_failure else "is not", value.code, py.NONE), r.BOOL)


def _get_file(call: Call) -> Code | None:
    """The only argument, if it is a file."""
    representations = [argument.representation for argument in call.arguments]
    return call.arguments[0].code if representations == [FILE] and call.nargout < 2 else None


@form("feof")
def emit_feof(call: Call) -> Result | None:
    file = _get_file(call)
    return file and TypedExpression(py.call("octave_compat.feof", file), r.BOOL)


@form("frewind")
def emit_frewind(call: Call) -> Result | None:
    file = _get_file(call)
    return make_statement(fill("{x}.seek(0)", x=file)) if file and call.nargout < 1 else None


@form("fgetl", "fgets")
def emit_line_read(call: Call) -> Result | None:
    if (file := _get_file(call)) is None:
        return None
    consumers = _find_consumers(call.context, call.node) or []
    is_tested = any(
        is_builtin_call(node, "ischar", "isnumeric", "isequal", "eq", "ne") for node in consumers
    )
    if is_tested or call.observed[0].classes & t.DOUBLE or call.context.style > Style.IDIOMATIC:
        is_whole = call.name == "fgets"
        return make_text(
            fill("{x}.readline() or -1" if is_whole else "octave_compat.fgetl({x})", x=file)
        )
    line = py.method(file, "readline")
    is_stripped = call.name == "fgetl" and call.nargout > 0
    return make_text(py.method(line, "rstrip", py.text("\n")) if is_stripped else line)


@form("fileread")
def emit_fileread(call: Call) -> Result | None:
    if len(call.arguments) != 1 or not (path := call.arguments[0]).is_text:
        return None
    code = read_text(call.context, path.code)
    if call.context.style > Style.IDIOMATIC:
        code = code._replace(parts=(*code.parts, py.keyword("newline", py.text(""))))
    return make_text(code)
