"""Tables of numbers in text files."""

import warnings
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from octport.backends.common import code as py
from octport.backends.common.code import Code
from octport.backends.numpy import conversions
from octport.backends.numpy import representation as r
from octport.backends.numpy.context import Context
from octport.backends.numpy.errors import NoStandaloneForm
from octport.backends.numpy.forms.files import read_text
from octport.backends.numpy.forms.registry import Call, form
from octport.backends.numpy.forms.text_arguments import (
    get_constant_text,
    get_length,
    has_fixed_data,
    make_statement,
    require_constant_text,
)
from octport.backends.numpy.representation import Shape
from octport.backends.numpy.templates import fill
from octport.backends.numpy.values import Result, TypedExpression
from octport.builtins.files.delimited import read_write_options
from octport.runtime import formats
from octport.runtime.errors import OctaveError
from octport.runtime.strings import unescape
from octport.syntax.coursework import is_coursework
from octport.types.value_type import ValueType

_SAMPLE_BYTES = 1 << 20


def locate_file(context: Context, path: TypedExpression) -> Path | None:
    """The file beside the program, if every run reads the same one."""
    name, directory = get_constant_text(path), context.program.files.directory
    if name is None and has_fixed_data(context):
        name = path.observed.text
    file = formats.locate(name, directory) if name and directory else None
    return file if file and is_coursework(file) else None


def read_sample(file: Path) -> bytes:
    """The first lines of a file."""
    with file.open("rb") as stream:
        return b"".join(stream.readlines(_SAMPLE_BYTES))


def _can_load(lines: Sequence[str], **options: object) -> bool:
    with warnings.catch_warnings(action="error"):
        try:
            np.loadtxt(lines, **options)  # type: ignore[call-overload]
        except ValueError, UserWarning:
            return False
    return True


def _build_table_read(
    function: str, source: Code, options: dict[str, Code], table: ValueType, is_fixed: bool
) -> TypedExpression:
    """NumPy's readers drop the dimensions of length 1, unless `ndmin` forbids it."""
    shape = r.get_shape(table) if table.classes else Shape.MATRIX
    is_squeezable = shape is not Shape.MATRIX and table.numel.low > 1
    if not (is_squeezable or (is_fixed and table.rows.low > 1 < table.columns.low)):
        options = options | {"ndmin": py.integer(2)}
    code = py.call(function, source, **options)
    if is_squeezable:
        return TypedExpression(code, r.make_numeric(shape))
    matrix = TypedExpression(code, r.MATRIX)
    return conversions.to_scalar(matrix) if shape is Shape.SCALAR else matrix


def emit_table_load(
    context: Context, path: TypedExpression, file: Path | None, table: ValueType
) -> TypedExpression:
    """`load` of a table, in which commas and white space both separate numbers."""
    lines = read_sample(file).decode(errors="replace").splitlines() if file else []
    text = "\n".join(lines)
    markers = [marker for marker in "%#" if marker in text or not file]
    options: dict[str, Code] = {}
    if "%" in markers:
        listed = list(map(py.text, markers))
        options["comments"] = py.list_of(listed) if listed[1:] else listed[0]
    for delimiter in (None, ","):
        if file and _can_load(lines, delimiter=delimiter, comments=markers or "#"):
            options = ({"delimiter": py.text(delimiter)} if delimiter else {}) | options
            if "\ufffd" in text:
                options["encoding"] = py.text("latin-1")
            return _build_table_read("np.loadtxt", path.code, options, table, True)
    source = fill('re.sub("[,;]", " ", {text}).splitlines()', text=read_text(context, path.code))
    return _build_table_read("np.loadtxt", source, options, table, file is not None)


def _emit_range_read(
    path: TypedExpression, delimiter: str, bounds: TypedExpression
) -> TypedExpression | None:
    """`bounds` holds the first row and column and the last ones, counted from 0."""
    items = conversions.to_sequence(bounds)
    if items.kind != "sequence" or bounds.dtype != "int" or len(delimiter) > 1:
        return None
    holes = dict(zip(("top", "left", "bottom", "right"), items.parts, strict=True))
    template = (
        "np.genfromtxt({path}, delimiter={delimiter}, filling_values=0, skip_header={top}, "
        "max_rows={bottom} - {top} + 1, ndmin=2)[:, {left} : {right} + 1]"
    )
    code = fill(template, path=path, delimiter=py.text(delimiter), **holes)
    return TypedExpression(code, r.MATRIX)


@form("csvread", "dlmread", "importdata")
def emit_delimited_read(call: Call) -> Result | None:
    path, *others = call.arguments
    expected = call.expected[0]
    if not path.is_text or call.nargout > 1 or (expected and expected.dtype != "float"):
        return None
    file = locate_file(call.context, path)
    delimiter = "," if call.name == "csvread" else ""
    if call.name != "csvread" and others:
        argument = others.pop(0)
        is_empty = argument.shape is Shape.EMPTY
        delimiter = "" if is_empty else unescape(require_constant_text(call, argument))
    if len(others) == 1 and delimiter and get_length(others[0].type.numel) == 4:
        return _emit_range_read(path, delimiter, others[0])
    if len(delimiter) > 1 or len(others) not in (0, 2) or not all(x.is_scalar for x in others):
        return None
    if not delimiter and not others and not file:
        return emit_table_load(call.context, path, file, call.observed[0])
    offsets = [conversions.to_int(offset) for offset in others]
    has_header = bool(offsets) and offsets[0].type.constant != 0
    lines = read_sample(file).decode(errors="replace").splitlines() if file else []
    lines = (
        lines[int(offsets[0].observed.high) :] if offsets and offsets[0].observed.classes else lines
    )
    if not delimiter:
        delimiter = next((each for each in ",;:" if lines and each in lines[0]), "")
    options = {"delimiter": py.text(delimiter)} if delimiter.strip() else {}
    if file and _can_load(lines, delimiter=delimiter.strip() or None):
        function, header_option = "np.loadtxt", "skiprows"
    else:  # a field that is empty or is not a number is 0
        function, header_option = "np.genfromtxt", "skip_header"
        options = {"delimiter": py.text(delimiter)} if delimiter else {}
        options["filling_values"] = py.integer(0)
    if has_header:
        options[header_option] = offsets[0].code
    if not offsets or offsets[1].type.constant == 0:
        return _build_table_read(function, path.code, options, call.observed[0], file is not None)
    table = py.call(function, path.code, **options, ndmin=py.integer(2))
    return TypedExpression(fill("{table}[:, {left}:]", table=table, left=offsets[1]), r.MATRIX)


def emit_table_write(
    context: Context, path: Code, values: list[TypedExpression], mode: str = "w", **options: Code
) -> Result:
    is_direct = mode == "w" and not values[1:]
    target, writes = path if is_direct else context.create_variable("file"), []
    for value in values:
        if not value.is_numeric or value.dtype == "complex" or value.shape is Shape.ND:
            described = f"{value.dtype or value.kind} {value.shape}"
            raise NoStandaloneForm(f"a {described} is written as a table")
        table = value if value.shape is Shape.COLUMN else conversions.to_2d(value)
        writes.append(py.call("np.savetxt", target, table.code, **options))
    if is_direct:
        return make_statement(writes[0])
    opened = py.binary("as", py.call("open", path, py.text(mode)), target)
    context.add_line(opened, "with ", [py.Line("", write) for write in writes])
    return ()


@form("dlmwrite", "csvwrite")
def emit_delimited_write(call: Call) -> Result | None:
    if len(call.arguments) < 2 or not call.arguments[0].is_text:
        return None
    path, value, *others = call.arguments
    constants = [x.type.constant if x.is_scalar else get_constant_text(x) for x in others]
    try:
        options = read_write_options([","] * (call.name == "csvwrite") + constants)
    except OctaveError:
        return None
    if None in constants or options["roffset"] or options["coffset"] or options["newline"] != "\n":
        return None
    precision = options.get("precision", 16)
    keywords = {
        "fmt": py.text(precision if isinstance(precision, str) else f"%.{precision}g"),
        "delimiter": py.text(unescape(options["delimiter"])),
    }
    mode = "a" if options["append"] in ("on", 1) else "w"
    return emit_table_write(call.context, path.code, [value], mode, **keywords)
