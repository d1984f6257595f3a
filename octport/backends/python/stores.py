"""Assignment to part of a variable.

J(k) = cost      J[k - 1, 0] = cost               where J is not expected to grow
                 J = oc.assign(J, (k,), cost)     otherwise
"""

from octport.analysis.type_table import TypeTable
from octport.backends.common import code as py
from octport.backends.common.code import Code
from octport.backends.python import access, subscripts
from octport.backends.python import representation as r
from octport.backends.python.context import Context
from octport.backends.python.representation import Representation
from octport.backends.python.subscript_plans import get_stored_part, plan_store
from octport.backends.python.values import (
    TypedExpression,
    access_field,
    make_value,
    oc,
    to_matrix,
    to_scalar,
)
from octport.ir import nodes as ir
from octport.ir.queries import get_root
from octport.types import indexing
from octport.types import value_type as t


def get_variable(target: ir.Expression) -> ir.Variable:
    root = get_root(target)
    assert isinstance(root, ir.Variable)
    return root


def _emit_old_value(context: Context, variable: ir.Variable) -> Code:
    """The variable as the runtime takes it, which is None if it does not exist."""
    old, lvalue = context.table.values[variable], context.get_lvalue(variable)
    if variable.name in context.function.storage_classes:  # others may have taken its value, unseen
        return oc("copy", lvalue)
    if not old.classes:
        return py.NONE
    if old.may_be_undefined:
        context.starts_as_none.add(variable.name)
    return lvalue


def _emit_steps(context: Context, target: ir.Expression) -> list[Code]:
    """The path to `target`: a tuple for `(...)`, a list for `{...}` and a string for a field."""
    if not isinstance(target, ir.Index | ir.Content | ir.Field):
        return []
    steps = _emit_steps(context, target.base)
    if isinstance(target, ir.Field):
        return [*steps, access.emit_field_name(context, target)]
    brackets = py.tuple_of if isinstance(target, ir.Index) else py.list_of
    return [*steps, brackets(value.argument for value in context.emit_values(target.subscripts))]


def make_update(context: Context, function: str, target: ir.Expression, *values: Code) -> Code:
    """A call to the runtime that gives the new value of the target's variable."""
    variable = get_variable(target)
    code = oc(function, _emit_old_value(context, variable), *_emit_steps(context, target), *values)
    new = context.table.assigned[target]
    is_array = function == "assign" and new.is_a(t.DOUBLE_OR_LOGICAL)
    context.define(
        variable.name, Representation(r.ARRAY if is_array else r.get_possible_forms(new) & ~r.INT)
    )
    return code


def emit_update(context: Context, function: str, target: ir.Expression, *values: Code) -> None:
    code = make_update(context, function, target, *values)
    context.add_line(py.assign(context.get_lvalue(get_variable(target)), code))


def emit_store(context: Context, node: ir.Assign, value: TypedExpression) -> None:
    target = node.target
    is_local = get_variable(target).name not in context.function.storage_classes
    match target:
        case ir.Index(ir.Variable()) if is_local and _store_elements(
            context, target, node.value, value
        ):
            pass
        case ir.Field(ir.Variable(), str()) if is_local and _store_field(context, target, value):
            pass
        case ir.Content(ir.Variable()) if is_local and _store_content(context, target, value):
            pass
        case _:
            emit_update(context, "assign", target, value.code)


def _store_elements(
    context: Context, target: ir.Index, node: ir.Expression, value: TypedExpression
) -> bool:
    if (plan := plan_store(context.policy, context.table, target, node)) is None:
        return False
    variable = get_variable(target)
    array = access.emit_variable(context, variable)
    if array.forms != r.ARRAY:
        context.add_line(py.assign(array.code, to_matrix(array).code))
        context.define(variable.name, Representation(r.ARRAY))
        array = make_value(array.code, array.type, r.ARRAY)
    context.indexed_values[variable] = array
    lvalue, _ = subscripts.emit_native(context, target, array, plan.kinds, is_target=True)
    del context.indexed_values[variable]
    code = to_scalar(value).code if plan.is_scalar else value.code
    if not plan.is_scalar and value.type.is_vector:
        is_crossed = value.type.is_row != get_stored_part(context.table, target, plan.kinds).is_row
        code = py.attribute(to_matrix(value).code, "T") if is_crossed else code
    context.add_line(py.assign(lvalue, py.ungroup(code)))
    return True


def _store_field(context: Context, target: ir.Field, value: TypedExpression) -> bool:
    variable = get_variable(target)
    old, lvalue = context.table.values[variable], context.get_lvalue(variable)
    is_record = old.classes == t.STRUCT and old.is_scalar and not old.may_be_undefined
    if (
        not old.classes
        and py.atom(lvalue.text) not in py.walk(value.code)
        and context.speculates(target)
    ):
        context.add_line(py.assign(lvalue, oc("Struct")))
    elif not is_record:
        return False
    context.add_line(py.assign(access_field(lvalue, str(target.name)), py.ungroup(value.code)))
    context.define(variable.name, Representation(r.RECORD))
    return True


def _store_content(context: Context, target: ir.Content, value: TypedExpression) -> bool:
    def is_in_bounds(types: TypeTable) -> bool:
        positions = types.get_types(target.subscripts) or []
        cells = types.values[target.base]
        fits = all(
            indexing.is_in_bounds(cells, positions, index) for index in range(len(positions))
        )
        return fits and not cells.may_be_undefined

    if context.table.values[target.base].classes != t.CELL:
        return False
    cells = access.emit_variable(context, get_variable(target))
    kinds = access.plan_content(context, target, cells)
    # NumPy would spread an array over a flat iterator's element.
    if (
        not kinds
        or not (cells.type.is_vector or len(kinds) == 2)
        or not context.speculates(target, is_in_bounds)
    ):
        return False
    lvalue, _ = subscripts.emit_native(context, target, cells, kinds, is_target=True)
    context.add_line(py.assign(lvalue, py.ungroup(value.code)))
    return True
