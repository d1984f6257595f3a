"""`containers.Map` as a dict. Octave lists its keys in sorted order."""

from octport.backends.common import code as py
from octport.backends.common.code import Code
from octport.backends.numpy import access, conversions, copies
from octport.backends.numpy import representation as r
from octport.backends.numpy.forms.operands import make_value
from octport.backends.numpy.forms.registry import Call, form
from octport.backends.numpy.forms.text_arguments import get_constant_text, is_list
from octport.backends.numpy.program_analysis import ELEMENT_SLOT
from octport.backends.numpy.representation import Kind
from octport.backends.numpy.scope import Scope
from octport.backends.numpy.templates import fill
from octport.backends.numpy.values import Result, TypedExpression

# A Map converts its keys and values to any other type.
_UNCONVERTED_TYPES = {
    "keytype": ("char", "double", "int32", "uint32", "int64", "uint64"),
    "valuetype": ("any", "double", "char"),
}


def _get_literal_items(code: Code) -> tuple[Code, ...]:
    is_literal = code[:2] == ("sequence", "[]")
    is_plain = all(part.kind != "generator" and part[:2] != ("prefix", "*") for part in code.parts)
    return code.parts if is_literal and is_plain else ()


@form("containers.Map", "Map")
def emit_map(call: Call) -> Result | None:
    assert isinstance(scope := call.context, Scope)
    arguments = list(call.arguments)
    while arguments[1:]:
        option = (get_constant_text(arguments[-2]) or "").lower()
        if option not in ("keytype", "valuetype", "uniformvalues"):
            break
        if get_constant_text(arguments[-1]) not in _UNCONVERTED_TYPES.get(option, [None]):
            return None
        del arguments[-2:]
    if not arguments:
        return TypedExpression(py.dict_of([]), r.MAP)
    if len(arguments) != 2 or scope.project.analysis.containers.cells_hold_matrices:
        return None
    keys, values = arguments
    if keys.is_text or keys.is_scalar:
        if values.kind is Kind.CELL:
            return None
        stored = copies.copy_for_slot(scope, ELEMENT_SLOT, values).code
        return TypedExpression(py.dict_of([(keys.code, stored)]), r.MAP)
    if not all(is_list(item) or item.is_vector for item in arguments):
        return None
    codes = list(map(conversions.to_sequence, arguments))
    key_items, value_items = map(_get_literal_items, codes)
    if len(set(key_items)) == len(key_items) == len(value_items) > 0:
        return TypedExpression(py.dict_of(zip(key_items, value_items, strict=True)), r.MAP)
    result = make_value("dict(zip({k}, {v}, strict=True))", r.MAP, k=codes[0], v=codes[1])
    return result if values.is_numeric else access.isolate_parts(scope, result)


@form("keys")
def emit_keys(call: Call) -> Result | None:
    table = call.arguments[0]
    return make_value("sorted({x})", r.LIST, x=table) if table.kind is Kind.MAP else None


@form("values")
def emit_values(call: Call) -> Result | None:
    assert isinstance(scope := call.context, Scope)
    table, *keys = call.arguments
    if table.kind is not Kind.MAP or scope.project.analysis.containers.cells_hold_matrices:
        return None
    if keys and not is_list(keys[0]):
        return None
    table = scope.bind(table, "table")
    listed = keys[0] if keys else make_value("sorted({x})", r.LIST, x=table)
    result = make_value("[{x}[key] for key in {k}]", listed.representation, x=table, k=listed)
    return access.isolate_parts(scope, result)


@form("isKey")
def emit_has_key(call: Call) -> Result | None:
    table, key = call.arguments
    if table.kind is not Kind.MAP:
        return None
    if is_list(key):
        template = "np.array([key in {x} for key in {k}], dtype=bool)"
        return make_value(template, r.make_numeric(key.shape, "bool"), x=table, k=key)
    return (
        make_value("{k} in {x}", r.BOOL, x=table, k=key) if key.is_text or key.is_scalar else None
    )


@form("remove")
def emit_key_removal(call: Call) -> Result | None:
    table, key = call.arguments
    if table.kind is not Kind.MAP or not (key.is_text or key.is_scalar or is_list(key)):
        return None
    table = call.context.bind(table, "table")
    if is_list(key):
        name = call.context.create_variable("key")
        deletion = py.Line("del ", fill("{x}[{k}]", x=table, k=name))
        call.context.add_line(py.binary("for in", name, key.code), "for ", [deletion])
    else:
        call.context.add_line(fill("{x}[{k}]", x=table, k=key), "del ")
    return table if call.nargout else ()
