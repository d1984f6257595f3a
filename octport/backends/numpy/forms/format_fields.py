"""One conversion of a `printf` template as an f-string field."""

from octport.backends.common import code as py
from octport.backends.common.code import Code
from octport.backends.common.printer import format_expression
from octport.backends.numpy import conversions
from octport.backends.numpy.context import Context, Style
from octport.backends.numpy.forms.concatenated_text import Piece, join_pieces, split_pieces
from octport.backends.numpy.forms.text_arguments import get_likely_type, get_trusted_type
from octport.backends.numpy.templates import fill
from octport.backends.numpy.values import TypedExpression
from octport.runtime.templates import Conversion

_G_INTEGER_LIMIT = 1e6  # from which the format "g" prints an integer with an exponent
PLAIN_INTEGER = Conversion("", "", "", None, "d")


def is_integer_dtype(value: TypedExpression) -> bool:
    return value.dtype == "bool" or "int" in value.dtype


def _build_spec(conversion: Conversion, letter: str, may_be_negative_zero: bool = False) -> str:
    flags = conversion.flags
    is_left_aligned = "-" in flags and bool(conversion.width)
    sign = "+" if "+" in flags else " " * (" " in flags)
    padding = "0" * ("0" in flags and bool(conversion.width) and not is_left_aligned)
    options = "z" * may_be_negative_zero + "#" * ("#" in flags) + padding
    return "<" * is_left_aligned + sign + options + conversion.width + letter


def _format_precision(conversion: Conversion) -> str:
    return "" if conversion.precision is None else f".{int(conversion.precision or 0)}"


def format_text(code: Code, conversion: Conversion) -> list[Piece]:
    alignment = conversion.width and ("<" if "-" in conversion.flags else ">")
    spec = alignment + conversion.width + _format_precision(conversion)
    if not spec:
        return split_pieces(code)
    return [py.field(code, spec)]


def format_number(
    context: Context, value: TypedExpression, conversion: Conversion, is_shown: bool
) -> list[Piece] | None:
    """Text that `is_shown`, and not computed with, may have more digits than Octave's."""
    letter = conversion.letter
    if value.dtype == "complex":
        value = conversions.replace(value, py.attribute(value.code, "real"), dtype="float")
    if letter in "feEgG":
        return [
            py.field(value.code, _build_spec(conversion, _format_precision(conversion) + letter))
        ]
    likely = get_likely_type(value)
    is_count = (likely.is_integer_valued or is_integer_dtype(value)) and likely.low >= 0
    if letter in "sc":
        is_character = is_count and likely.high < 128 and context.style is Style.IDIOMATIC
        code = py.call("chr", conversions.to_int(value).code)
        return format_text(code, conversion) if is_character else None
    if letter in "xXo":
        spec = _build_spec(conversion, letter)
        is_plain = is_count and conversion.precision is None and not conversion.flags.strip("-0")
        return [py.field(conversions.to_int(value).code, spec)] if is_plain else None
    if conversion.precision is not None:
        return _format_with_minimum_digits(context, value, conversion)
    return [_format_integer(context, value, conversion, is_shown)]


def _format_with_minimum_digits(
    context: Context, value: TypedExpression, conversion: Conversion
) -> list[Piece] | None:
    """`%.3d` pads an integer with zeros, and is `%.3g` for any other number."""
    trusted, digits = get_trusted_type(context, value), int(conversion.precision or 0)
    if trusted.is_integer_valued or is_integer_dtype(value):
        if trusted.low < 0 or conversion.width or conversion.flags or not digits:
            return None
        return [py.field(conversions.to_int(value).code, f"0{digits}d")]
    if value.observed.is_integer_valued or context.style > Style.IDIOMATIC:
        return None
    if get_likely_type(value).magnitude >= 10**digits and not value.observed.is_scalar:
        return None
    return [py.field(value.code, _build_spec(conversion, f".{digits}g"))]


def _format_integer(
    context: Context, value: TypedExpression, conversion: Conversion, is_shown: bool
) -> Code:
    """`%d` prints every digit of an integer, and is `%g` for any other number."""
    if is_integer_dtype(value):
        spec = _build_spec(conversion, "d")
        is_bare = spec == "d" and value.dtype != "bool"
        return py.field(value.code, "" if is_bare else spec)
    trusted, likely = get_trusted_type(context, value), get_likely_type(value)
    may_be_negative_zero = likely.low < 0 <= likely.high and likely.is_integer_valued
    whole_spec, general_spec, long_spec = (
        _build_spec(conversion, letter, may_be_negative_zero) for letter in (".0f", "g", ".15g")
    )
    if value.type.is_integer_valued:
        return py.field(value.code, whole_spec)
    if trusted.magnitude < _G_INTEGER_LIMIT:
        return py.field(value.code, general_spec)
    if trusted.is_integer_valued and trusted.magnitude < 1e15:
        return py.field(value.code, long_spec)
    if is_shown and context.style is Style.IDIOMATIC:
        is_fraction = not likely.is_integer_valued and likely.magnitude < _G_INTEGER_LIMIT
        return py.field(value.code, general_spec if is_fraction else long_spec)
    value = context.bind(value, "number")
    choice = py.conditional(py.text(general_spec), fill("{x} % 1", x=value), py.text(whole_spec))
    return py.field(value.code, f"{{{format_expression(choice)}}}")


def format_with_sizes(
    value: TypedExpression, conversion: Conversion, sizes: list[TypedExpression]
) -> list[Piece] | None:
    """A conversion whose width or precision is `*`, and so among the arguments."""
    letter, flags = conversion.letter, conversion.flags
    is_number = value.is_scalar and value.dtype != "complex"
    is_integer = is_number and is_integer_dtype(value) and conversion.precision is None
    if not (
        (letter == "s" and value.is_text)
        or (letter == "d" and is_integer)
        or (letter in "feEgG" and is_number)
    ):
        return None
    if letter == "s":
        spec = ("<" if "-" in flags else ">") + conversion.width
    else:
        spec = _build_spec(conversion, "")
    if conversion.precision is not None:
        spec += f".{conversion.precision or 0}"
    first, *others = (spec + letter).split("*")
    pieces: list[Piece] = [first]
    for size, literal in zip(sizes, others, strict=True):
        pieces += [py.field(conversions.to_int(size).code), literal]
    return split_pieces(py.call("format", value.code, join_pieces(pieces)))
