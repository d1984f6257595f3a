"""Builtins on structs, which are `SimpleNamespace`s or lists of them."""

from octport.backends.common import code as py
from octport.backends.common.code import Code
from octport.backends.numpy import access, conditions, conversions, copies, stores
from octport.backends.numpy import representation as r
from octport.backends.numpy.conversions import is_starred
from octport.backends.numpy.forms.operands import make_value
from octport.backends.numpy.forms.registry import Call, form
from octport.backends.numpy.forms.text_arguments import get_constant_text, is_list
from octport.backends.numpy.representation import Kind, Shape
from octport.backends.numpy.scope import Scope
from octport.backends.numpy.templates import fill
from octport.backends.numpy.values import Result, TypedExpression

_COLUMN_LIST = r.LIST.with_shape(Shape.COLUMN)


def _emit_field_value(scope: Scope, name: str, cell: TypedExpression, item: Code) -> Code:
    """An item of `cell` as the field `name` holds it."""
    content = access.describe_content(scope, cell, item)
    is_uniform = not content.is_numeric or content.is_scalar or not content.observed.may_be_scalar
    return stores.to_slot(scope, name, content) if is_uniform else item


@form("struct")
def emit_struct(call: Call) -> TypedExpression | None:
    assert isinstance(scope := call.context, Scope)
    if len(call.arguments) == 1 and call.arguments[0].shape is Shape.EMPTY:
        return TypedExpression(py.list_of([]), r.STRUCT.with_shape(Shape.ROW))
    names, values = [*map(get_constant_text, call.arguments[::2])], call.arguments[1::2]
    if None in names or len(names) != len(values) or any(map(is_starred, values)):
        return None
    fields, targets, lists = [], [], []
    for name, value in zip(map(str, names), values, strict=True):
        if value.kind is not Kind.CELL:
            code = stores.to_slot(scope, name, value)
        elif item := access.get_only_item(value.code):
            code = _emit_field_value(scope, name, value, item)
        else:
            targets.append(scope.create_variable(name)._replace(function=copies.FOREIGN))
            lists.append(value)
            code = _emit_field_value(scope, name, value, targets[-1])
        fields.append(conversions.emit_field_argument(name, code))
    code = py.call("types.SimpleNamespace", *fields)
    if not lists:
        return TypedExpression(code, r.STRUCT)
    result = r.STRUCT.with_shape(lists[0].shape)
    if any(value.code == py.list_of([]) for value in lists):
        return TypedExpression(py.list_of([]), result)
    if any(value.shape is Shape.MATRIX for value in lists):
        return None
    codes = [value.code for value in lists]
    items = py.call("zip", *codes, strict=conditions.TRUE) if codes[1:] else codes[0]
    return TypedExpression(py.list_of([py.generator(code, py.bare_tuple(targets), items)]), result)


def _emit_field_names(struct: TypedExpression) -> Code | None:
    """An iterable. An element of an array has only the fields that were assigned to it."""
    if struct.representation == r.STRUCT:
        return py.call("vars", struct.code)
    if struct.kind is not Kind.STRUCT or not struct.representation.is_vector:
        return None
    if struct.observed.classes and struct.observed.may_be_empty:
        return None  # an empty list has no fields
    return fill("collections.ChainMap(*map(vars, reversed({x})))", x=struct)


@form("fieldnames", "numfields")
def emit_field_names(call: Call) -> Result | None:
    if not (names := _emit_field_names(call.arguments[0])):
        return None
    if call.name == "numfields":
        return make_value("len({x})", r.INT, x=names)
    return make_value("list({x})", _COLUMN_LIST, x=names)


@form("isfield")
def emit_has_field(call: Call) -> TypedExpression | None:
    struct, name = call.arguments
    if is_list(name) and struct.representation == r.STRUCT:
        template = "np.array([hasattr({x}, name) for name in {names}])"
        return make_value(template, r.make_numeric(name.shape, "bool"), x=struct, names=name)
    if not name.is_text:
        return None
    if struct.kind is Kind.STRUCT and struct.shape is not Shape.SCALAR:
        template = "any(hasattr(element, {name}) for element in {x})"
        return make_value(template, r.BOOL, x=access.flatten_list(struct), name=name)
    if struct.kind not in (Kind.STRUCT, Kind.MIXED):
        return conditions.emit_bool(False)
    # Strings, lists and arrays have attributes too, such as `count` and `size`.
    holder = 'getattr({x}, "__dict__", ())' if struct.kind is Kind.MIXED else ""
    template = f"{{name}} in {holder}" if holder else "hasattr({x}, {name})"
    return make_value(template, r.BOOL, x=struct, name=name)


def _map_records(call: Call, record: Code) -> Result | None:
    """`record` is in terms of the atom `element`, and shares its values with that."""
    assert isinstance(scope := call.context, Scope)
    struct = call.arguments[0]
    if struct.kind is not Kind.STRUCT or struct.shape in (Shape.MATRIX, Shape.ND):
        return None
    if struct.shape is Shape.SCALAR:
        code = py.substitute(record, {py.atom("element"): py.ungroup(struct.code)})
    else:
        code = fill("[{record} for element in {x}]", record=record, x=struct)
    return access.isolate_parts(scope, TypedExpression(code, struct.representation))


@form("rmfield")
def emit_field_removal(call: Call) -> Result | None:
    names = call.arguments[-1]
    if len(call.arguments) != 2 or not (names.is_text or is_list(names)):
        return None
    test = "key != {x}" if names.is_text else "key not in {x}"
    template = (
        f"types.SimpleNamespace((key, item) for key, item in vars(element).items() if {test})"
    )
    return _map_records(call, fill(template, x=names))


@form("orderfields")
def emit_sorted_fields(call: Call) -> Result | None:
    if len(call.arguments) > 1 or call.nargout > 1:
        return None
    return _map_records(call, fill("types.SimpleNamespace(sorted(vars(element).items()))"))


@form("setfield")
def emit_field_replacement(call: Call) -> Result | None:
    assert isinstance(scope := call.context, Scope)
    if len(call.arguments) != 3 or call.arguments[0].representation != r.STRUCT:
        return None
    _, name, value = call.arguments
    if not name.is_text:
        return None
    stored = stores.to_slot(scope, text := get_constant_text(name), value)
    computed = py.prefix("**", py.dict_of([(name.code, stored)]))
    field = conversions.emit_field_argument(text, stored) if text else computed
    return _map_records(call, py.call("copy.replace", py.atom("element"), field))


@form("getfield")
def emit_field_query(call: Call) -> Result | None:
    assert isinstance(scope := call.context, Scope)
    struct, *names = call.arguments
    if struct.representation != r.STRUCT or not all(name.is_text for name in names):
        return None
    code, text = py.ungroup(struct.code), None
    for name in names:
        text = get_constant_text(name)
        computed = py.call("getattr", code, name.code)
        code = conversions.emit_field(code, text) if text else computed
    held = scope.project.analysis.get_slot_representation(text, call.expected[0] or r.MIXED)
    return access.normalize_held(scope, call.node, TypedExpression(code, held))


def _has_widened_fields(scope: Scope, struct: TypedExpression) -> bool:
    """Whether a field holds a value in another representation than a cell would."""
    analysis = scope.project.analysis
    fields = [(name, r.get_representation(held)) for name, held in struct.observed.fields]
    return analysis.containers.cells_hold_matrices or any(
        analysis.get_slot_representation(name, own) != own for name, own in fields
    )


@form("struct2cell")
def emit_field_values(call: Call) -> Result | None:
    assert isinstance(scope := call.context, Scope)
    (struct,) = call.arguments
    if struct.representation != r.STRUCT or _has_widened_fields(scope, struct):
        return None
    return access.isolate_parts(
        scope, make_value("list(vars({x}).values())", _COLUMN_LIST, x=struct)
    )


@form("cell2struct")
def emit_struct_from_cell(call: Call) -> Result | None:
    assert isinstance(scope := call.context, Scope)
    values, names, *dimension = call.arguments
    axis = dimension[0].type.constant if dimension else 1
    result = TypedExpression(py.NONE, r.STRUCT, observed=call.observed[0])
    if not is_list(names) or values.kind is not Kind.CELL or _has_widened_fields(scope, result):
        return None
    record = "types.SimpleNamespace(zip({names}, {x}, strict=True))"
    if (values.shape, axis) in ((Shape.COLUMN, 1), (Shape.ROW, 2)):
        return access.isolate_parts(scope, make_value(record, r.STRUCT, names=names, x=values))
    if values.shape is not Shape.MATRIX or axis not in (1, 2):
        return None
    records = "{x}" if axis == 2 else "zip(*{x}, strict=True)"
    template = f"[{record.replace('{x}', 'record')} for record in {records}]"
    result = make_value(template, r.STRUCT.with_shape(Shape.COLUMN), names=names, x=values)
    return access.isolate_parts(scope, result)
