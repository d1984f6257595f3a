"""`load` and `save`."""

from pathlib import PurePath

from octport.backends.common import code as py
from octport.backends.common.code import Code
from octport.backends.numpy import conversions, stores
from octport.backends.numpy import representation as r
from octport.backends.numpy.context import Context, Style
from octport.backends.numpy.errors import NoStandaloneForm
from octport.backends.numpy.forms import tables
from octport.backends.numpy.forms.registry import Call, form
from octport.backends.numpy.forms.text_arguments import (
    LINES,
    create_shared_variable,
    get_constant_text,
    is_list,
    make_statement,
    make_text,
)
from octport.backends.numpy.program_analysis import CELL_SLOT
from octport.backends.numpy.representation import Kind, Shape
from octport.backends.numpy.scope import Scope
from octport.backends.numpy.templates import fill
from octport.backends.numpy.values import Result, TypedExpression
from octport.builtins.files.variables import SAVE_FORMATS
from octport.ir import nodes as ir
from octport.runtime import formats
from octport.runtime.formats import mat_reader
from octport.types import value_type as t
from octport.types.lattice import join_all
from octport.types.value_type import ValueType


def _split_options(call: Call) -> tuple[list[str], TypedExpression, list[str]]:
    """The options, the file's name, and the names of variables."""
    options, others = [], []
    for argument in call.arguments:
        text = get_constant_text(argument) or ""
        options += [text.lower()] * text.startswith("-")
        others += [argument] * (not text.startswith("-"))
    names = [get_constant_text(argument) or "" for argument in others[1:]]
    if not others or not others[0].is_text or not all(map(str.isidentifier, names)):
        raise NoStandaloneForm(f"{call.name} with a pattern or a computed name for a variable")
    return options, others[0], names


def _open_variables(context: Context, path: TypedExpression, types: list[ValueType]) -> Code:
    """A dict of the variables in a file, as `loadmat` gives them."""
    file, name = tables.locate_file(context, path), get_constant_text(path)
    if file:
        is_mat = mat_reader.is_mat(tables.read_sample(file))
        path = (
            make_text(py.text(name + ".mat")) if name and file.name != PurePath(name).name else path
        )
    else:
        suffix = PurePath(name or path.observed.text or ".mat").suffix
        is_mat = suffix == ".mat" and context.style is Style.IDIOMATIC
    if not is_mat:
        if not all(
            each.is_a(t.DOUBLE_LIKE) and each.is_2d and not each.complexity for each in types
        ):
            raise NoStandaloneForm("a file in Octave's text format holds more than real matrices")
        return py.call("octave_compat.load_variables", path.code)
    if any(map(_has_complex_numbers, types)):  # of which `mat_dtype` would keep only the real parts
        return py.call("scipy.io.loadmat", path.code)
    # A MAT file may store doubles as small integers.
    return py.call("scipy.io.loadmat", path.code, mat_dtype=py.atom("True"))


def _has_complex_numbers(value_type: ValueType) -> bool:
    inner = [*filter(None, [value_type.content]), *dict(value_type.fields).values()]
    is_complex = bool(value_type.classes & (t.DOUBLE | t.SINGLE) and value_type.complexity)
    return is_complex or any(map(_has_complex_numbers, inner))


def _convert_loaded(
    context: Context, code: Code, value_type: ValueType, is_typed: bool, depth: int = 0
) -> TypedExpression:
    """From what `loadmat` gives: an array of at least 2 dimensions, or a 1-D array of strings."""
    expected = r.get_representation(value_type)
    if expected.kind is Kind.TEXT:
        return TypedExpression(
            fill("{x}.tolist()" if expected == LINES else '"".join({x})', x=code), expected
        )
    if expected.kind is Kind.NUMERIC:
        if not is_typed and expected.dtype in ("float", "bool"):
            code = conversions.cast_array(code, expected.dtype)
        if expected.shape is Shape.SCALAR:
            return TypedExpression(py.method(code, "item"), expected)
        is_1d = expected.is_vector or expected.shape is Shape.EMPTY
        return TypedExpression(py.method(code, "ravel") if is_1d else code, expected)
    if expected.kind is Kind.CELL and expected.is_vector and value_type.content:
        item = create_shared_variable(context, "item" + "_" * depth)
        content = _convert_loaded(context, item, value_type.content, is_typed, depth + 1)
        items = py.generator(_to_slot(context, CELL_SLOT, content), item, fill("{x}.flat", x=code))
        return TypedExpression(py.list_of([items]), expected)
    if expected == r.STRUCT and not value_type.has_other_fields:
        return _build_struct(context, fill("{x}[0, 0]", x=code), value_type, is_typed, depth)
    raise NoStandaloneForm(f"a {expected.kind} {expected.shape} is loaded from a file")


def _build_struct(
    context: Context, record: Code, struct_type: ValueType, is_typed: bool, depth: int = 0
) -> TypedExpression:
    fields = []
    for name, field_type in struct_type.fields:
        entry = py.subscript(record, py.text(name))
        value = _convert_loaded(context, entry, field_type, is_typed, depth)
        fields.append(conversions.emit_field_argument(name, _to_slot(context, name, value)))
    return TypedExpression(py.call("types.SimpleNamespace", *fields), r.STRUCT)


def _to_slot(context: Context, slot: str, value: TypedExpression) -> Code:
    assert isinstance(context, Scope)
    return stores.to_slot(context, slot, value)


def _is_typed(variables: Code) -> bool:
    return conversions.get_callee_name(variables) != "scipy.io.loadmat" or len(variables.parts) > 2


@form("load")
def emit_load(call: Call) -> Result | None:
    context, (_, path, _) = call.context, _split_options(call)
    loaded = call.observed[0] if call.observed[0].classes else context.table[call.node]
    file = tables.locate_file(context, path)
    if loaded.is_a(t.DOUBLE):
        return tables.emit_table_load(context, path, file, loaded)
    if file and not call.observed[0].classes and formats.TABLE in (formats.describe(file) or ()):
        return tables.emit_table_load(context, path, file, t.NEVER)
    if loaded.classes != t.STRUCT or loaded.has_other_fields:
        raise NoStandaloneForm("load of a file that no run has read")
    variables = _open_variables(context, path, list(dict(loaded.fields).values()))
    record = (
        context.bind(TypedExpression(variables, r.MAP), "contents").code
        if loaded.fields[1:]
        else variables
    )
    return _build_struct(context, record, loaded, _is_typed(variables))


def _get_loaded_types(call: Call) -> dict[str, ValueType]:
    observations, node = call.context.observations, call.node
    if isinstance(node, ir.Load):
        return {
            target.name: join_all(observations.get_alternatives(target) or [described])
            for target, described in zip(node.targets, node.types, strict=True)
        }
    assert isinstance(node, ir.Invalidate)
    return {name: join_all(types) for name, types in observations.defined[node].items()}


@form("load_variables")
def emit_load_statement(call: Call) -> Result | None:
    context, (_, path, _) = call.context, _split_options(call)
    types, file = _get_loaded_types(call), tables.locate_file(call.context, path)
    if file:
        is_table = formats.TABLE in (formats.describe(file) or [formats.TABLE])
    else:
        name = get_constant_text(path) or path.observed.text or ".mat"
        is_table = list(types) == [formats.table_name(name)] and not name.endswith(".mat")
    if is_table and len(types) == 1:
        return [tables.emit_table_load(context, path, file, *types.values())]
    used = [types[name] for name, is_used in zip(types, call.is_used, strict=True) if is_used]
    variables = record = _open_variables(context, path, used)
    if used[1:]:
        record = create_shared_variable(context, "data")
        context.add_line(py.assign(record, variables))
    return [
        _convert_loaded(
            context, py.subscript(record, py.text(name)), types[name], _is_typed(variables)
        )
        if is_used
        else TypedExpression(py.NONE, r.MIXED)
        for name, is_used in zip(types, call.is_used, strict=True)
    ]


def _read_field(context: Context, struct: TypedExpression, name: str) -> TypedExpression:
    assert isinstance(context, Scope)
    observed = dict(struct.observed.fields)[name]
    held = context.project.analysis.get_slot_representation(name, r.get_representation(observed))
    return TypedExpression(conversions.emit_field(struct.code, name), held, observed=observed)


def _convert_saved(context: Context, value: TypedExpression, is_text_format: bool) -> Code:
    if value.is_text:
        return value.code
    if value.is_numeric:
        is_plain = value.dtype in ("bool", "int", "float") and value.shape is not Shape.ND
        if is_plain or not is_text_format:
            if value.dtype == "int" and not is_text_format:
                value = conversions.to_dtype(value, "float")
            if value.is_scalar and value.dtype in ("int", "float") and not is_text_format:
                return py.call("float", value.code)  # it may be an `int` at run time
            needs_2d = value.shape in (Shape.COLUMN, Shape.EMPTY)
            return conversions.to_2d(value).code if needs_2d else value.code
    has_fixed_fields = bool(value.observed.fields) and not value.observed.has_other_fields
    if value.representation == r.STRUCT and has_fixed_fields and not is_text_format:
        return py.dict_of(
            (py.text(name), _convert_saved(context, _read_field(context, value, name), False))
            for name, _ in value.observed.fields
        )
    is_texts = is_list(value) and (value.observed.content or t.UNKNOWN).is_string
    if is_texts and not is_text_format:
        template = "np.array({x}, dtype=object)" + "[:, None]" * (value.shape is Shape.COLUMN)
        return fill(template, x=value)
    raise NoStandaloneForm(f"a {value.dtype or value.kind} {value.shape} is saved")


@form("save")
def emit_save(call: Call) -> Result | None:
    context, (options, path, names) = call.context, _split_options(call)
    if not names:
        raise NoStandaloneForm("save of every variable")
    if call.nargout > 0 or path.text == "-" or set(options) - {*SAVE_FORMATS, "-double"}:
        return None
    values = {name: context.read_variable(name) for name in names}
    kind = next((SAVE_FORMATS[option] for option in options[::-1] if option in SAVE_FORMATS), "")
    if kind == "ascii":
        field = py.text(" %.16e" if "-double" in options else " %.8e")
        layout = {"fmt": field, "delimiter": py.text("")}
        return tables.emit_table_write(context, path.code, [*values.values()], "w", **layout)
    # Octave's default is its text format, under any name. It loads either format.
    suffix = PurePath(get_constant_text(path) or path.observed.text or ".mat").suffix
    is_text_format = kind == "text" or (not kind and suffix != ".mat")
    variables = py.dict_of(
        (py.text(name), _convert_saved(context, value, is_text_format))
        for name, value in values.items()
    )
    function = "octave_compat.save_text" if is_text_format else "scipy.io.savemat"
    return make_statement(py.call(function, path.code, variables))
