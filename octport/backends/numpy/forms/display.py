"""Displays of values: `print` of the name and every element, in NumPy's layout."""

from octport.analysis.type_table import Callee
from octport.backends.common import code as py
from octport.backends.common.code import Code
from octport.backends.numpy import conversions
from octport.backends.numpy import representation as r
from octport.backends.numpy.context import Context
from octport.backends.numpy.conversions import is_starred
from octport.backends.numpy.forms.concatenated_text import Piece, split_pieces
from octport.backends.numpy.forms.errors import ERROR
from octport.backends.numpy.forms.printf import STDOUT, emit_print, emit_stream
from octport.backends.numpy.forms.printf_templates import Formatted
from octport.backends.numpy.forms.registry import Call, form
from octport.backends.numpy.forms.text_arguments import (
    LINES,
    find_calls,
    get_constant_text,
    get_trusted_type,
    make_statement,
    make_text,
)
from octport.backends.numpy.integers import is_pure
from octport.backends.numpy.representation import Kind, Shape
from octport.backends.numpy.templates import fill
from octport.backends.numpy.values import Result, TypedExpression
from octport.ir import nodes as ir
from octport.ir.queries import get_index
from octport.types import value_type as t
from octport.types.value_type import ValueType

_MAX_UNELIDED_SIZE = 1000  # NumPy's default `threshold`
_DEFAULT_PRECISION, _LONG_PRECISION = 8, 15
_PRINT_EVERY_ELEMENT = fill("np.set_printoptions(threshold=sys.maxsize)")


def _may_be_elided(value_type: ValueType) -> bool:
    if value_type.classes & t.CELL and _may_be_elided(
        value_type.content or t.UNKNOWN.as_array()._replace(classes=t.DOUBLE)
    ):
        return True
    if value_type.classes & t.STRUCT:
        return value_type.has_other_fields or any(_may_be_elided(f) for _, f in value_type.fields)
    return (
        bool(value_type.classes & t.NUMERIC & ~t.CHAR)
        and value_type.numel.high > _MAX_UNELIDED_SIZE
    )


def _get_handle_text(value: TypedExpression) -> str | None:
    """The source of a handle that can only be one function."""
    if len(value.type.targets) != 1 or t.UNKNOWN_TARGET in value.type.targets:
        return None
    (target,) = value.type.targets
    if not isinstance(target, Callee):
        return f"@{target}"
    if target.function.kind != "anonymous":
        return f"@{target.function.name}"
    nodes = (node for f in target.function.module.all_functions for node in get_index(f).nodes)
    closures = (node for node in nodes if isinstance(node, ir.Closure))
    return next((node.text for node in closures if node.function is target.function), None)


def _is_rational_format(context: Context) -> bool:
    """Whether the last `format` above this statement that chooses a style is `format rat`."""
    statement, style = context.statement, ""
    for call in find_calls(context.function, "format"):
        words = [getattr(argument, "value", "") for argument in call.arguments]
        is_earlier = (call.line, call.column) < (statement.line, statement.column)
        if is_earlier and words not in (["compact"], ["loose"]):
            style = "".join(map(str, words))
    return style.lower() == "rat"


def _format_fractions(value: TypedExpression) -> list[Piece]:
    if value.is_scalar:  # Octave allows a scalar more digits than an element
        return split_pieces(fill("octave_compat.rats({x}, 11).strip()", x=value))
    matrix = conversions.to_2d(value) if value.shape is Shape.COLUMN else value
    return split_pieces(py.call("octave_compat.rats", matrix.code))


def _format_value(context: Context, value: TypedExpression) -> list[Piece]:
    if value.is_text:
        return split_pieces(value.code)
    if value.representation == LINES:
        return split_pieces(fill('"\\n".join({lines})', lines=value))
    if value.kind is Kind.FUNCTION and (text := _get_handle_text(value)):
        return [text]
    if value.dtype == "float" and value.shape is not Shape.ND and _is_rational_format(context):
        return _format_fractions(value)
    if not value.is_scalar and _may_be_elided(get_trusted_type(context, value)):
        context.require_setup(_PRINT_EVERY_ELEMENT)
    return [py.field(value.code)]


def _emit_named(context: Context, name: str, value: TypedExpression) -> Result:
    pieces = _format_value(context, value)
    is_block = value.shape in (Shape.MATRIX, Shape.ND) or (
        value.shape is Shape.COLUMN and _is_rational_format(context)
    )
    match pieces:
        case [Code("field", "", (shown,))] if shown.kind != "atom" or not is_block:
            separator = {"sep": py.text("\n")} if is_block else {}
            return make_statement(py.call("print", py.text(f"{name} ="), shown, **separator))
    separator_text = "\n" if is_block else " "
    return emit_print(context, Formatted([f"{name} ={separator_text}", *pieces, "\n"]))


@form("display")
def emit_display(call: Call) -> Result | None:
    """The builtin has one argument. The emitter's call for `x = 1` has the name before it."""
    *names, value = call.arguments
    if is_starred(value):
        return None
    if value.representation == r.make_opaque("figure"):
        value = TypedExpression(py.attribute(value.code, "number"), r.INT, node=value.node)
    elif value.kind is Kind.OPAQUE and value.representation != ERROR:
        # Octave shows an arbitrary number for any other handle, and for a file id.
        return () if is_pure(value.code) else make_statement(value.code)
    name = names[0].text if names else getattr(value.node, "name", None)
    if name and (names or isinstance(value.node, ir.Variable)):
        return _emit_named(call.context, name, value)
    return emit_print(call.context, Formatted([*_format_value(call.context, value), "\n"]))


@form("disp", "fdisp")
def emit_disp(call: Call) -> Result | None:
    *file_ids, value = call.arguments
    if len(file_ids) != (call.name == "fdisp") or is_starred(value):
        return None
    formatted = Formatted([*_format_value(call.context, value), "\n"])
    stream = emit_stream(file_ids[0]) if file_ids else STDOUT
    # In a file or a variable the layout is data, and only that of text and integers is Octave's.
    is_exact = value.kind is Kind.TEXT or (value.is_scalar and value.dtype == "int")
    if not is_exact and (call.nargout > 0 or not stream.text.startswith("sys.")):
        return None
    if call.nargout > 0:
        return make_text(formatted.join())
    return emit_print(call.context, formatted, stream)


def _is_long_format(options: list[str]) -> bool:
    return any(option.lower().startswith("long") for option in options)


@form("format")
def emit_format(call: Call) -> Result | None:
    """Python prints a scalar with all its digits in any case."""
    options = [get_constant_text(argument) for argument in call.arguments]
    if call.nargout > 0 or None in options:
        return None
    words = [str(option).lower() for option in options]
    if _is_long_format(words):
        return _set_precision(py.integer(_LONG_PRECISION))
    is_reset = not words or words[0].startswith(("short", "default"))
    has_long_format = any(
        other.line < call.node.line
        and _is_long_format([getattr(argument, "value", "") for argument in other.arguments])
        for other in find_calls(call.context.function, "format")
    )
    return _set_precision(py.integer(_DEFAULT_PRECISION)) if is_reset and has_long_format else ()


@form("output_precision")
def emit_output_precision(call: Call) -> Result | None:
    if call.nargout > 0 or len(call.arguments) != 1 or call.arguments[0].dtype != "int":
        return None
    return _set_precision(call.arguments[0].code)


def _set_precision(digits: Code) -> TypedExpression:
    return make_statement(py.call("np.set_printoptions", precision=digits))
