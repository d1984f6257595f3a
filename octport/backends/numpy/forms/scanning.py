"""Reading numbers and columns from text by a template, and binary files."""

import re
from collections.abc import Sequence

from octport.backends.common import code as py
from octport.backends.common.code import Code
from octport.backends.numpy import conversions
from octport.backends.numpy import representation as r
from octport.backends.numpy.errors import NoStandaloneForm
from octport.backends.numpy.forms.files import BYTES, WORDS
from octport.backends.numpy.forms.printf import FILE
from octport.backends.numpy.forms.registry import Call, form
from octport.backends.numpy.forms.text_arguments import (
    make_statement,
    make_text,
    require_constant_text,
)
from octport.backends.numpy.representation import Shape
from octport.backends.numpy.templates import fill
from octport.backends.numpy.values import Outputs, Result, TypedExpression
from octport.ir.queries import is_builtin_call
from octport.runtime.strings import unescape

_NUMBERS_TEMPLATE = re.compile(r"\s*(%l?[dfgeu]\s*[,;]?\s*)+")
_COLUMNS_TEMPLATE = re.compile(r"\s*(%\*?[sdfn]\s*[,;]?\s*)+")
_STORED_DTYPES = {
    **{f"{sign}int{bits}": f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32)},
    **dict.fromkeys(("uchar", "unsigned char"), "uint8"),
    **dict.fromkeys(("float", "float32", "single"), "float32"),
    **dict.fromkeys(("double", "float64"), "float64"),
    "short": "int16",
    "int": "int32",
}
_BIG_ENDIAN, _LITTLE_ENDIAN = ("b", "ieee-be"), ("l", "ieee-le", "n", "native")


def _split_size(call: Call, size: TypedExpression | None) -> list[Code | None]:
    """A count, or rows and columns. None stands for `Inf`."""
    if size is None:
        return [None]
    if size.is_scalar:
        lengths = [size]
    elif is_builtin_call(size.node, "horzcat") and len(size.node.arguments) == 2:
        lengths = list(map(call.context.emit, size.node.arguments))
    else:
        raise NoStandaloneForm(f"{call.name} with a size that is computed")
    return [
        None
        if length.type.low == float("inf")
        else call.context.bind(conversions.to_int(length), "count").code
        for length in lengths
    ]


def _emit_count(lengths: list[Code | None]) -> Code | None:
    """The number of elements; None for all that remain."""
    rows, columns = lengths[0], lengths[-1]
    if rows is None or columns is None:
        return None
    others = [length for length in (rows, columns)[: len(lengths)] if length != py.integer(1)]
    return py.binary("*", *others) if others[1:] else others[0] if others else rows


def _arrange(numbers: Code, dtype: str, lengths: list[Code | None]) -> TypedExpression:
    """Octave fills the result by columns."""
    if _emit_count(lengths) == py.integer(1):
        return TypedExpression(fill("{x}[0]", x=numbers), r.FLOAT.with_dtype(dtype))
    if len(lengths) == 1 or lengths[1] == py.integer(1):
        return TypedExpression(numbers, r.COLUMN.with_dtype(dtype))
    if lengths[0] == py.integer(1):
        return TypedExpression(numbers, r.ROW.with_dtype(dtype))
    code = fill("{x}.reshape(-1, {rows}).T", x=numbers, rows=lengths[0] or py.NONE)
    return TypedExpression(code, r.make_numeric(Shape.MATRIX, dtype))


@form("fscanf", "sscanf")
def emit_scan(call: Call) -> Result | None:
    if not 2 <= len(call.arguments) <= 3 or call.nargout > 1:
        return None
    source, template_argument, *sizes = call.arguments
    template = unescape(require_constant_text(call, template_argument))
    lengths = _split_size(call, sizes[0] if sizes else None)
    count = _emit_count(lengths)
    # Parsing "1.5" as an integer raises, where Octave would stop at the point.
    dtype = "float" if re.search("[fge]", template) else "int"
    if source.representation == WORDS and count == py.integer(1):
        return _read_word(call, source.code, "str" if "s" in template else dtype)
    if source.representation == WORDS:
        numbers = py.call("np.fromiter", source.code, py.atom(dtype), *filter(None, [count]))
        return _arrange(numbers, dtype, lengths)
    if not (source.representation == FILE if call.name == "fscanf" else source.is_text):
        return None
    text = source.code if source.is_text else py.method(source.code, "read")
    if template in ("%c", "%s") and lengths == [None]:
        return make_text(text if template == "%c" else fill('"".join({x}.split())', x=text))
    if not _NUMBERS_TEMPLATE.fullmatch(template):
        raise NoStandaloneForm(f"{call.name} with the template {template!r}")
    if count and not source.is_text:
        raise NoStandaloneForm("fscanf of a part of a file that is also read in another way")
    for separator in sorted(set(template) & set(",;")):
        text = py.method(text, "replace", py.text(separator), py.text(" "))
    words = py.method(text, "split")
    if count == py.integer(1):
        return TypedExpression(py.call(dtype, fill("{x}[0]", x=words)), r.FLOAT.with_dtype(dtype))
    words = fill("{x}[:{n}]", x=words, n=count) if count else words
    return _arrange(py.call("np.array", words, dtype=py.atom(dtype)), dtype, lengths)


def _read_word(call: Call, words: Code, dtype: str) -> TypedExpression:
    if dtype == "str":
        return make_text(py.call("next", words, py.text("")))
    word = py.call("next", words)
    if call.nargout < 1:
        return make_statement(word)
    return TypedExpression(py.call(dtype, word), r.FLOAT.with_dtype(dtype))


def _emit_table_options(
    call: Call, template: str, arguments: Sequence[TypedExpression]
) -> dict[str, Code]:
    """The keywords of `np.loadtxt` for a template's separator and for named options."""
    separator = re.search("[,;]", template)
    options = {"delimiter": py.text(separator[0])} if separator else {}
    for name, value in zip(arguments[::2], arguments[1::2], strict=False):
        match require_constant_text(call, name).lower():
            case "headerlines" if value.is_scalar:
                options["skiprows"] = conversions.to_int(value).code
            case "delimiter" if len(mark := unescape(require_constant_text(call, value))) == 1:
                options |= {"delimiter": py.text(mark)} if mark != " " else {}
            case option:
                raise NoStandaloneForm(f"{call.name} with this value of the option {option!r}")
    return options


def _emit_column(fields: Code, letter: str) -> TypedExpression:
    """From a column of strings."""
    if letter == "s":
        code = fill("np.char.lstrip({x}).tolist()", x=fields)
        return TypedExpression(code, r.LIST.with_shape(Shape.COLUMN))
    dtype = "int32" if letter == "d" else "float"
    return TypedExpression(conversions.cast_array(fields, dtype), r.COLUMN.with_dtype(dtype))


@form("textread", "strread", "textscan")
def emit_columns(call: Call) -> Result | None:
    """A table with no missing field: `np.loadtxt` raises on any other."""
    if len(call.arguments) % 2 or not call.arguments:
        return None
    source, template_argument, *others = call.arguments
    template = unescape(require_constant_text(call, template_argument))
    is_readable = source.is_text or (call.name == "textscan" and source.representation == FILE)
    if not (is_readable and _COLUMNS_TEMPLATE.fullmatch(template)):
        return None
    letters = re.findall(r"%(\*?\w)", template)
    kept = [(index, letter) for index, letter in enumerate(letters) if letter[0] != "*"]
    if max(call.nargout, 1) != (1 if call.name == "textscan" else len(kept)):
        return None
    is_content = source.is_text and call.name != "textread"
    lines = py.method(source.code, "splitlines") if is_content else source.code
    options = _emit_table_options(call, template, others)
    is_numeric = set(letters) <= set("fn")
    options |= {} if is_numeric else {"dtype": py.atom("str"), "comments": py.NONE}
    fields = py.call("np.loadtxt", lines, **options)
    if is_numeric and call.name != "textscan" and not letters[1:]:
        return TypedExpression(py.method(fields, "ravel"), r.COLUMN)
    table = fill("{x}.reshape(-1, {n})", x=fields, n=len(letters))
    if is_numeric and call.name == "textscan":
        return TypedExpression(fill("list({x}.T)", x=table), r.LIST)
    if is_numeric:
        return Outputs(fill("{x}.T", x=table), [r.COLUMN] * len(letters))
    table = call.context.bind(TypedExpression(table, r.MATRIX), "fields").code
    columns = [_emit_column(fill("{x}[:, {k}]", x=table, k=k), letter) for k, letter in kept]
    if call.name == "textscan":
        return TypedExpression(py.list_of(column.code for column in columns), r.LIST)
    return columns


def _emit_stored_dtype(call: Call, name: str, options: Sequence[TypedExpression]) -> Code:
    """`options` are the bytes to skip and the byte order."""
    order = require_constant_text(call, options[1]) if options[1:] else "native"
    is_contiguous = not options or options[0].type.constant == 0
    if not (name in _STORED_DTYPES and is_contiguous and order in _BIG_ENDIAN + _LITTLE_ENDIAN):
        raise NoStandaloneForm(f"{call.name} with the precision {name!r} and these options")
    dtype = conversions.emit_dtype(_STORED_DTYPES[name])
    return fill('np.dtype({x}).newbyteorder(">")', x=dtype) if order in _BIG_ENDIAN else dtype


@form("fread")
def emit_fread(call: Call) -> Result | None:
    file, *options = call.arguments
    if file.representation != BYTES or call.nargout > 1:
        return None
    lengths = _split_size(call, options.pop(0) if options and options[0].is_numeric else None)
    precision = require_constant_text(call, options.pop(0)) if options else "uchar"
    counts = {"count": count} if (count := _emit_count(lengths)) else {}
    numbers = py.call(
        "np.fromfile", file.code, _emit_stored_dtype(call, precision, options), **counts
    )
    return _arrange(conversions.cast_array(numbers, "float"), "float", lengths)


@form("fwrite")
def emit_fwrite(call: Call) -> Result | None:
    file, value, *options = call.arguments
    if file.representation != BYTES or call.nargout > 0 or value.dtype == "complex":
        return None
    precision = require_constant_text(call, options.pop(0)) if options else "uchar"
    dtype, numbers = _emit_stored_dtype(call, precision, options), conversions.to_1d(value).code
    if "int" in _STORED_DTYPES[precision]:  # Octave rounds and saturates
        limits = py.call("np.iinfo", conversions.emit_dtype(_STORED_DTYPES[precision]))
        is_whole = value.dtype != "float" or value.type.is_integer_valued
        numbers = numbers if is_whole else py.call("octave_compat.round_half_away", numbers)
        numbers = fill("np.clip({x}, {limits}.min, {limits}.max)", x=numbers, limits=limits)
    return make_statement(fill("{x}.astype({dtype}).tofile({f})", x=numbers, dtype=dtype, f=file))
