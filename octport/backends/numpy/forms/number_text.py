"""Numbers as text, and text as numbers."""

import re
from collections.abc import Sequence

from octport.backends.common import code as py
from octport.backends.common.code import Code
from octport.backends.numpy import conversions
from octport.backends.numpy import representation as r
from octport.backends.numpy.context import Style
from octport.backends.numpy.errors import NoStandaloneForm
from octport.backends.numpy.forms import format_fields
from octport.backends.numpy.forms.concatenated_text import join_pieces, split_pieces
from octport.backends.numpy.forms.printf import is_only_shown
from octport.backends.numpy.forms.printf_templates import format_template
from octport.backends.numpy.forms.registry import Call, form
from octport.backends.numpy.forms.text_arguments import (
    LINES,
    create_shared_variable,
    get_constant_text,
    get_trusted_type,
    has_fixed_data,
    is_list,
    make_statement,
    make_text,
)
from octport.backends.numpy.representation import Shape
from octport.backends.numpy.templates import fill
from octport.backends.numpy.values import Result, TypedExpression
from octport.runtime.display.numbers import count_digits
from octport.types import value_type as t


def _format_field(code: Code, spec: str = "") -> TypedExpression:
    return make_text(join_pieces([py.field(code, spec)]))


def _format_whole(call: Call, value: TypedExpression) -> TypedExpression | None:
    """A scalar that is known to be an integer."""
    is_whole = format_fields.is_integer_dtype(value) or (
        value.dtype != "complex" and get_trusted_type(call.context, value).is_integer_valued
    )
    if not (value.is_scalar and is_whole):
        return None
    pieces = format_fields.format_number(call.context, value, format_fields.PLAIN_INTEGER, True)
    return make_text(join_pieces(pieces or ()))


def _count_significant_digits(magnitude: float) -> int:
    return min(max(count_digits(min(magnitude, 1e300)) + 4, 5), 16)


@form("num2str")
def emit_num2str(call: Call) -> Result | None:
    value, *options = call.arguments
    if value.is_text:
        return value
    if value.kind is r.Kind.MIXED and not options and not conversions.is_starred(value):
        return make_text(py.call("octave_compat.num2str_row", value.code))
    if not value.is_numeric or options[1:]:
        return None
    if value.shape is Shape.EMPTY:
        return make_text(py.text(""))
    if value.shape not in (Shape.SCALAR, Shape.ROW):
        return _format_rows(call, value, options)
    if options:
        return _format_with_option(call, value, options[0])
    if whole := _format_whole(call, value):
        return whole
    if value.is_scalar and value.dtype != "complex":
        trusted = get_trusted_type(call.context, value)
        digits = _count_significant_digits(trusted.magnitude)
        if digits == _count_significant_digits(max(trusted.low, -trusted.high, 0)):
            return _format_field(value.code, f".{digits}g")
        if not call.context.is_polymorphic:
            return make_text(py.call("octave_compat.num2str", value.code))
    return make_text(py.call("octave_compat.num2str_row", value.code))


def _format_rows(
    call: Call, value: TypedExpression, options: Sequence[TypedExpression]
) -> TypedExpression | None:
    if value.shape is Shape.ND or (options and value.representation.is_saturating):
        return None
    matrix = conversions.to_2d(value).code
    if not options or options[0].is_scalar:
        digits = (conversions.to_int(option).code for option in options)
        return TypedExpression(py.call("octave_compat.num2str_rows", matrix, *digits), LINES)
    if not _is_one_conversion(options[0]) or value.dtype == "complex":
        return None
    name = create_shared_variable(call.context, "row")
    row = TypedExpression(
        name, value.representation.with_shape(Shape.ROW), value.type.with_shape(t.ONE, t.Extent(1))
    )
    text = format_template(call.context, options[0], [row], is_only_shown(call)).join()
    rows = py.list_of([py.generator(text, name, matrix)])
    return TypedExpression(py.call("octave_compat.trim_rows", rows), LINES)


def _is_one_conversion(template: TypedExpression) -> bool:
    text = get_constant_text(template) or ""
    return text.count("%") == 1 and not re.search(r"\\n|\n", text)


def _format_with_option(
    call: Call, value: TypedExpression, option: TypedExpression
) -> TypedExpression | None:
    if option.is_text:
        if not _is_one_conversion(option) or value.dtype == "complex":
            return None
        text = format_template(call.context, option, [value], is_only_shown(call)).join()
        is_unpadded = re.fullmatch(r"%(0\d*)?(\.\d*)?[a-z]", get_constant_text(option) or "")
        return make_text(text if is_unpadded else py.method(text, "strip"))
    if not value.is_scalar or value.dtype == "complex":
        rows = _format_rows(call, conversions.to_2d(value), [option])
        return rows and make_text(fill("{rows}[0]", rows=rows))
    if value.representation.is_saturating:
        return None
    if (digits := option.type.constant) is not None:
        return _format_field(value.code, f".{digits}g")
    spec = join_pieces([".", py.field(conversions.to_int(option).code), "g"])
    return make_text(py.call("format", value.code, spec))


@form("int2str")
def emit_int2str(call: Call) -> Result | None:
    if len(call.arguments) != 1 or not (value := call.arguments[0]).is_numeric:
        return None
    if whole := _format_whole(call, value):
        return whole
    if value.dtype == "complex" or value.shape not in (Shape.SCALAR, Shape.ROW):
        return None
    if value.is_scalar and value.observed.is_integer_valued and not call.context.style:
        return _format_field(value.code, ".0f")
    rounded = py.call("octave_compat.round_half_away", value.code)
    rounded = value.code if value.type.is_integer_valued else rounded
    if value.is_scalar:
        return _format_field(rounded, ".0f")
    return make_text(py.call("octave_compat.num2str_row", rounded))


@form("mat2str")
def emit_mat2str(call: Call) -> Result | None:
    value, *options = call.arguments
    if not value.is_numeric or value.dtype == "complex" or value.shape is Shape.ND:
        return None
    if options[1:] or not all(option.is_scalar for option in options):
        return None
    if value.is_scalar and value.dtype != "bool" and not options:
        return _format_whole(call, value) or _format_field(value.code, ".15g")
    trusted = get_trusted_type(call.context, value)
    if value.is_vector and value.dtype == "int" and trusted.numel.low > 1 and not options:
        separator = py.text(" " if value.shape is Shape.ROW else ";")
        items = fill("{separator}.join(map(str, {x}))", separator=separator, x=value)
        return make_text(join_pieces(["[", *split_pieces(items), "]"]))
    matrix = conversions.to_2d(value) if value.shape is Shape.COLUMN else value
    digits = (conversions.to_int(option).code for option in options)
    return make_text(py.call("octave_compat.mat2str", matrix.code, *digits))


def _format_digits(call: Call, number: Code, counts: list[Code]) -> Code:
    """`counts` holds the base of `dec2base`, and then any minimum length."""
    if call.name == "dec2base":
        code, counts = py.call("np.base_repr", number, counts[0]), counts[1:]
    else:
        letter = "b" if call.name == "dec2bin" else "X"
        if counts and (width := py.get_integer_value(counts[0])):
            return _format_field(number, f"0{width}{letter}").code
        code = _format_field(number, letter).code
    return py.method(code, "zfill", *counts) if counts else code


@form("dec2bin", "dec2hex", "dec2base")
def emit_digits(call: Call) -> Result | None:
    context, (value, *options) = call.context, call.arguments
    is_negative = value.observed.classes and value.observed.low < 0
    if is_negative or not all(option.is_scalar for option in options):
        return None
    counts = [conversions.to_int(option).code for option in options]
    if value.is_scalar or (value.is_text and value.observed.is_scalar):
        return make_text(_format_digits(call, conversions.to_int(value).code, counts))
    number, row = (create_shared_variable(context, name) for name in ("number", "row"))
    numbers = conversions.to_int(conversions.to_1d(value)).code
    rows = py.list_of([py.generator(_format_digits(call, number, counts), number, numbers)])
    lines = context.bind(TypedExpression(rows, LINES), "digits")
    padded = fill("[{row}.zfill(max(map(len, {x}))) for {row} in {x}]", row=row, x=lines)
    return TypedExpression(padded, LINES)


@form("bin2dec", "hex2dec", "base2dec")
def emit_parsed_digits(call: Call) -> Result | None:
    text, *bases = call.arguments
    if not (text.kind is r.Kind.TEXT or is_list(text)) or len(bases) != (call.name == "base2dec"):
        return None
    if not all(base.is_scalar for base in bases) or (
        call.observed[0].classes and call.observed[0].may_be_nan
    ):
        return None
    base = conversions.to_int(bases[0]).code if bases else 2 if call.name == "bin2dec" else 16
    item = text.code if text.is_text else create_shared_variable(call.context, "row")
    # Octave ignores spaces, with which `num2str` separates the digits of a row.
    has_spaces = " " in (get_trusted_type(call.context, text).text or " ")
    digits = fill('{x}.replace(" ", "")', x=item) if has_spaces else item
    number = fill("int({digits}, {base})", digits=digits, base=base)
    if text.is_text:
        return TypedExpression(number, r.INT)
    numbers = py.call("np.array", py.list_of([py.generator(number, item, text.code)]))
    return TypedExpression(numbers, r.COLUMN.with_dtype("int"))


@form("rats")
def emit_rats(call: Call) -> Result | None:
    value, *lengths = call.arguments
    if value.dtype not in ("int", "float") or value.shape is Shape.ND:
        return None
    is_line = value.shape in (Shape.SCALAR, Shape.ROW)
    numbers = value if is_line else conversions.to_2d(value)
    code = py.call(
        "octave_compat.rats", numbers.code, *(conversions.to_int(n).code for n in lengths)
    )
    return make_text(code) if is_line else TypedExpression(py.method(code, "splitlines"), LINES)


@form("polyout")
def emit_polyout(call: Call) -> Result | None:
    coefficients, *names = call.arguments
    if not coefficients.is_vector or coefficients.dtype == "complex":
        return None
    text = py.call("octave_compat.polyout", coefficients.code, *(name.code for name in names))
    return make_text(text) if call.nargout else make_statement(py.call("print", text))


@form("str2double")
def emit_str2double(call: Call) -> Result | None:
    observed = call.observed[0]
    if len(call.arguments) != 1 or (observed.classes and not observed.is_real):
        return None
    (value,) = call.arguments
    is_valid = has_fixed_data(call.context) and observed.classes and not observed.may_be_nan
    parse = "float" if is_valid else "octave_compat.str2double"
    if value.is_text:
        return TypedExpression(py.call(parse, value.code), r.FLOAT)
    if not is_list(value):
        return None
    item = create_shared_variable(call.context, "text")
    numbers = py.list_of([py.generator(py.call(parse, item), item, value.code)])
    return TypedExpression(py.call("np.array", numbers), r.make_numeric(value.shape))


def parse_numbers(call: Call, text: Code) -> TypedExpression:
    """The number or the array that `text` writes in Octave's syntax. An expression raises."""
    context, expected = call.context, (call.observed[0].classes and call.expected[0]) or r.FLOAT
    if expected.kind is not r.Kind.NUMERIC or expected.dtype == "complex":
        raise NoStandaloneForm(f"text is evaluated, and gives a {expected.dtype or expected.kind}")
    if expected.shape is Shape.SCALAR and context.style is Style.IDIOMATIC:
        return TypedExpression(py.call("float", text), r.FLOAT)
    matrix = TypedExpression(py.call("octave_compat.str2num", text), r.MATRIX)
    if expected.shape is Shape.SCALAR:
        return conversions.to_scalar(matrix)
    if expected.is_vector or expected.shape is Shape.EMPTY:
        shape = Shape.COLUMN if expected.shape is Shape.COLUMN else Shape.ROW
        return conversions.replace(matrix, py.method(matrix.code, "ravel"), shape=shape)
    return matrix


@form("str2num")
def emit_str2num(call: Call) -> Result | None:
    if call.nargout > 1 or len(call.arguments) != 1 or not call.arguments[0].is_text:
        return None
    return parse_numbers(call, call.arguments[0].code)
