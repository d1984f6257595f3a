"""What the forms for text and files ask about their arguments and their surroundings."""

from collections.abc import Iterator
from pathlib import Path

from octport.backends.common import code as py
from octport.backends.common.code import Code
from octport.backends.numpy import representation as r
from octport.backends.numpy.context import Context, Style
from octport.backends.numpy.conversions import is_starred
from octport.backends.numpy.errors import NoStandaloneForm
from octport.backends.numpy.forms.registry import Call
from octport.backends.numpy.representation import Kind, Shape
from octport.backends.numpy.values import TypedExpression
from octport.ir import nodes as ir
from octport.ir.queries import get_index, is_builtin_call
from octport.runtime.strings import unescape
from octport.syntax.coursework import is_coursework
from octport.types import value_type as t
from octport.types.value_type import ValueType

LINES = r.TEXT.with_shape(Shape.MATRIX)


def make_text(code: Code) -> TypedExpression:
    return TypedExpression(code, r.TEXT)


def make_statement(code: Code) -> TypedExpression:
    """A call that has no value in Octave."""
    return TypedExpression(code, r.MIXED)


def is_list(value: TypedExpression) -> bool:
    return value.kind is Kind.CELL and value.representation.is_vector and not is_starred(value)


def get_constant_text(value: TypedExpression) -> str | None:
    return value.type.text if value.text is None and value.is_text else value.text


def require_constant_text(call: Call, value: TypedExpression) -> str:
    if (text := get_constant_text(value)) is None:
        raise NoStandaloneForm(f"{call.name} with an option or a pattern that is computed")
    return text


def is_double_quoted(context: Context, value: TypedExpression) -> bool:
    """Whether the parser has processed the escapes, so that `printf` does not."""
    definition = value.node and context.get_definition(value.node)
    return isinstance(definition, ir.String) and definition.quote == '"'


def unescape_constant(value: TypedExpression) -> Code:
    """A delimiter, in which builtins process escapes."""
    text = get_constant_text(value)
    return value.code if text is None or "\\" not in text else py.text(unescape(text))


def find_calls(function: ir.Function, *names: str) -> Iterator[ir.CallBuiltin]:
    for node in get_index(function).nodes:
        call = node.as_function if isinstance(node, ir.DynamicCall) else node
        if is_builtin_call(call, *names):
            yield call


def list_read_files(context: Context) -> list[Path | None]:
    """The files that the function opens as text; None for one that is not known."""
    directory, files = context.program.files.directory, []
    for call in find_calls(context.function, "fopen", "fileread"):
        name, *modes = (getattr(node, "value", None) for node in call.arguments)
        if not modes or str(modes[0])[:1] not in "wa":
            file = directory / name if directory and isinstance(name, str) else None
            files.append(file if file and file.is_file() and is_coursework(file) else None)
    return files


def is_utf8(file: Path) -> bool:
    content = file.read_bytes()
    return content.decode(errors="replace").encode() == content


def has_fixed_data(context: Context) -> bool:
    """Whether every run computes what the recorded one did, so that observed types decide."""
    return context.is_closed and context.style is Style.IDIOMATIC


def get_trusted_type(context: Context, value: TypedExpression) -> ValueType:
    return value.observed if value.observed.classes and has_fixed_data(context) else value.type


def get_likely_type(value: TypedExpression) -> ValueType:
    """For a choice between forms of which the wrong one raises."""
    return value.observed if value.observed.classes else value.type


def get_length(extent: t.Extent) -> int | None:
    return int(extent.low) if extent.low == extent.high else None


def create_shared_variable(context: Context, name: str) -> Code:
    """Unlike `Context.create_variable`, the same name each time, as for loops that do not nest."""
    while name in context.function.variables or name in context.program.files.paths:
        name += "_"
    return py.atom(name)
