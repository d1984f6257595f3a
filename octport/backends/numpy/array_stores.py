"""Assigning to elements of a numeric array, and deleting some."""

from octport.backends.common import code as py
from octport.backends.common.code import Code
from octport.backends.numpy import conversions, copies, integers, selection, subscripts, variables
from octport.backends.numpy import representation as r
from octport.backends.numpy.errors import NoStandaloneForm
from octport.backends.numpy.growth import is_past_end
from octport.backends.numpy.representation import Kind, Shape
from octport.backends.numpy.scope import Scope, Storage
from octport.backends.numpy.subscripts import Form, Subscript
from octport.backends.numpy.targets import add_assignment, get_type_before, is_append, may_grow
from octport.backends.numpy.templates import fill
from octport.backends.numpy.values import TypedExpression, get_first
from octport.ir import nodes as ir
from octport.ir.queries import is_builtin_call
from octport.types import value_type as t

_ELEMENTWISE = (
    "plus minus times rdivide power uminus abs sqrt exp log log2 log10 sin cos tanh floor ceil"
).split()


def _convert_elements(
    scope: Scope, base: TypedExpression, step: ir.Index, value: TypedExpression
) -> TypedExpression:
    if value.kind is Kind.MIXED:
        value = value._replace(representation=r.FLOAT)
    value = conversions.to_numeric(value)
    if not base.representation.is_saturating or value.dtype in (base.dtype, "bool"):
        return value
    proved, limits = value.type, t.make_elements(t.CLASSES[base.dtype])
    is_within = limits.low <= proved.low and proved.high <= limits.high
    if proved.is_integer_valued and is_within and not proved.may_be_nan:
        return value
    converted = get_first(scope.call_form(base.dtype, [value], step, [True]))
    return conversions.replace(value, converted.code, dtype=base.dtype)


def _widen_held_array(
    scope: Scope, base: TypedExpression, step: ir.Index, value: TypedExpression
) -> None:
    """An array within a container keeps its dtype until a store needs a wider one."""
    before = get_type_before(scope, step.base)
    is_number = value.dtype != "bool" and base.dtype != "bool" and before.classes != t.ANY_CLASS
    if value.dtype == "complex" or (is_number and before.classes & t.LOGICAL):
        dtype = py.atom("complex" if value.dtype == "complex" else "float")
        code = fill("{x}.astype({dtype}, copy=False)", x=base, dtype=dtype)
        scope.add_line(py.assign(base.code, code))


def _fit_value(value: TypedExpression, target: Code, shape: Shape) -> TypedExpression:
    """`value` in a form that NumPy assigns to a part of that shape as Octave does."""
    if value.is_scalar or shape is Shape.SCALAR:
        return conversions.to_scalar(value)
    if shape is Shape.ND:
        return value._replace(code=fill("np.reshape({x}, {part}.shape)", x=value, part=target))
    if shape in (Shape.ROW, Shape.COLUMN):
        return conversions.to_1d(value)
    return conversions.to_2d(value) if value.shape is Shape.COLUMN else value


def _is_held_as_list(scope: Scope, storage: Storage, step: ir.Index) -> bool:
    return isinstance(step.base, ir.Variable) and variables.is_list(scope, storage, step.base)


def _append(
    scope: Scope, storage: Storage, base: TypedExpression, step: ir.Index, value: TypedExpression
) -> bool:
    """Add one element, row or column. False if the store needs the general form of growth."""
    if _is_held_as_list(scope, storage, step):
        item = conversions.to_scalar(value) if base.is_vector else conversions.to_1d(value)
        item = copies.copy_for_list(scope, storage, item)
        scope.add_line(py.method(variables.emit_name(storage, scope), "append", item.code))
        return True
    if base.is_vector:
        item = conversions.to_scalar(value)
        is_narrow = base.dtype not in ("int", "float", "complex")
        item = conversions.to_dtype(item, base.dtype) if is_narrow else item
        add_assignment(scope, base.code, py.call("np.append", base.code, item.code), False)
        return True
    before = get_type_before(scope, step.base)
    is_filled = not (before.may_be_undefined or before.may_be_empty)
    is_filled = is_filled and (scope.is_closed or r.EMPTY not in storage.contributions.values())
    is_whole = [isinstance(subscript, ir.Colon) for subscript in step.subscripts]
    if not (is_filled and base.is_matrix and value.is_vector and any(is_whole)):
        return False
    if r.join_dtypes(base.dtype, value.dtype) != base.dtype:
        return False
    function = "np.column_stack" if is_whole[0] else "np.vstack"
    blocks = py.list_of([base.code, conversions.to_sequence(value)])
    add_assignment(scope, base.code, py.call(function, blocks), False)
    return True


def _is_elementwise(scope: Scope, node: ir.Expression | None, mask: Code) -> bool:
    """Whether `node` combines only scalars, and matrices from which `mask` selects."""
    node = node and scope.webs.resolve(node)
    if node is None or scope.get_type(node).is_scalar:
        return node is not None
    if isinstance(node, ir.Index):
        with scope.forbid_lines():
            code = py.ungroup(scope.emit(node).code)
        return code.parts[1:] == (conversions.transpose(mask),) and code.parts[0].text == "T"
    if not is_builtin_call(node, *_ELEMENTWISE, "mtimes", "mrdivide"):
        return False
    scalars = [scope.get_type(item).is_scalar for item in node.arguments]
    is_scaling = scalars[-1] or (node.name == "mtimes" and scalars[0])
    return (node.name in _ELEMENTWISE or is_scaling) and all(
        _is_elementwise(scope, item, mask) for item in node.arguments
    )


def _store_masked(scope: Scope, base: TypedExpression, mask: Code, value: TypedExpression) -> bool:
    """Store in NumPy's order, unless the order of the elements matters."""
    code = py.ungroup(value.code)
    if not (value.is_scalar or base.is_vector):
        transposed = conversions.transpose(mask)
        selections = [part for part in py.walk(code) if part.parts[1:] == (transposed,)]
        if not (selections and integers.is_pure(code) and _is_elementwise(scope, value.node, mask)):
            return False
        code = py.substitute(
            code,
            {
                part: py.subscript(conversions.transpose(part.parts[0]), mask)
                for part in selections
                if part[:2] == ("call", "[]")
            },
        )
    elif not value.is_scalar:
        return False
    add_assignment(scope, py.subscript(base.code, mask), code, value.dtype == base.dtype == "float")
    return True


def store_numbers(
    scope: Scope, storage: Storage, base: TypedExpression, step: ir.Index, value: TypedExpression
) -> None:
    value = _convert_elements(scope, base, step, value)
    if not isinstance(step.base, ir.Variable):
        _widen_held_array(scope, base, step, value)
    if is_append(scope, step) and _append(scope, storage, base, step, value):
        return
    indices = subscripts.emit_subscripts(scope, step, base)
    if may_grow(scope, base, step) or is_append(scope, step):
        reads_array = base.code in py.walk(value.code)
        if reads_array or (not value.is_scalar and Form.ALL in (item.form for item in indices)):
            value = scope.bind(value, "value", reads_array)
        indices = _grow(scope, base, step, indices, value)
    forms = [index.form for index in indices]
    if forms == [Form.ALL] and base.is_matrix:
        code = fill('np.reshape({x}, {array}.shape, order="F")', x=value, array=base)
        whole = py.subscript(base.code, py.EVERYTHING)
        return add_assignment(scope, whole, value.code if value.is_scalar else code, False)
    is_masked = forms == [Form.MASK] and indices[0].shape is base.shape
    if is_masked and _store_masked(scope, base, indices[0].code, value):
        return
    target, shape = selection.select(base, indices, is_target=True)
    fitted = _fit_value(value, target, shape)
    # NumPy does not look for an overlap in a store through `flat` or through one mask.
    is_unbuffered = forms == [Form.MASK] or (len(forms) == 1 and not base.is_vector)
    overlaps = storage in (alias.storage for alias in copies.find_aliases(fitted.code))
    if is_list := _is_held_as_list(scope, storage, step):
        fitted = copies.copy_for_list(scope, storage, fitted)
    elif is_unbuffered and overlaps and not fitted.is_scalar:
        fitted = copies.emit_copy(fitted, 1)
    is_in_place = value.dtype == base.dtype == "float" and not is_list
    add_assignment(scope, target, fitted.code, shape is Shape.SCALAR or is_in_place)


def _emit_required_length(
    scope: Scope, node: ir.Expression, index: Subscript
) -> tuple[Code, Subscript]:
    """The least length that holds a subscript, and the subscript as it reads after the growth."""
    has_end = any(isinstance(inner, ir.End) for inner in ir.walk(node))
    if is_past_end(node):
        return integers.shift(index.code, 1), index._replace(code=py.integer(-1))
    if index.form is Form.SLICE and len(index.code.parts) > 2:  # its stop may be past its last
        index = subscripts.emit_index_array(scope, node)
    if has_end or not integers.is_pure(index.code):
        held = r.make_numeric(index.shape, "bool" if index.form is Form.MASK else "int")
        if index.form is Form.SCALAR:  # not counted from the end, which is about to move
            index = index._replace(code=integers.shift(subscripts.emit_integer(scope, node), -1))
        elif index.form is not Form.MASK:
            index = subscripts.emit_index_array(scope, node)
        bound = scope.bind(TypedExpression(index.code, held), "index", True)
        index = index._replace(code=bound.code)
    if index.form is Form.SCALAR:
        return integers.shift(index.code, 1), index
    if index.form is Form.SLICE:
        return index.code.parts[1] if index.code.parts[1].text else py.integer(0), index
    if index.form is Form.MASK:
        index = index._replace(form=Form.ARRAY, code=py.call("np.flatnonzero", index.code))
    return fill("np.max({x}, initial=-1) + 1", x=index.code), index


def _grow_linear(
    scope: Scope, base: TypedExpression, step: ir.Index, index: Subscript
) -> list[Subscript]:
    """One subscript enlarges a 2-D array only while that is a vector."""
    after = scope.get_observed(step)
    if base.is_matrix and after.classes and after.is_vector and index.form is not Form.ALL:
        length, index = _emit_required_length(scope, step.subscripts[0], index)
        lengths = [py.integer(1), length][:: 1 if after.is_row else -1]
        scope.add_line(py.assign(base.code, py.call("octave_compat.grow", base.code, *lengths)))
    return [index]


def _grow(
    scope: Scope,
    base: TypedExpression,
    step: ir.Index,
    indices: list[Subscript],
    value: TypedExpression,
) -> list[Subscript]:
    """Enlarge the array to hold the subscripts, and return those as they read afterwards."""
    if len(indices) == 1 and not base.is_vector:
        return _grow_linear(scope, base, step, indices[0])
    lengths, grown = [], list(indices)
    value_axes = [axis for axis, index in enumerate(indices) if index.form is not Form.SCALAR]
    for axis, (index, node) in enumerate(zip(indices, step.subscripts, strict=True)):
        if index.form is not Form.ALL:
            length, grown[axis] = _emit_required_length(scope, node, index)
        elif len(value_axes) == 1:
            length = subscripts.emit_length(value, 0, 1)
        else:
            length = subscripts.emit_length(value, value_axes.index(axis), len(value_axes))
        lengths.append(length)
    if base.is_vector and len(indices) == 2:
        lengths = [lengths[int(base.shape is Shape.ROW)]]
    if base.is_vector and not scope.is_in_loop:  # `np.pad` copies even if it adds nothing
        missing = integers.simplify_sum(fill("{n} - len({x})", n=lengths[0], x=base))
        code = fill("np.pad({x}, (0, max({n}, 0)))", x=base, n=missing)
    else:
        code = py.call("octave_compat.grow", base.code, *lengths)
    scope.add_line(py.assign(base.code, code))
    return grown


def delete_numbers(
    scope: Scope,
    storage: Storage,
    base: TypedExpression,
    step: ir.Index,
    axis: int | None,
    index: Subscript,
) -> None:
    """`axis` is None for one subscript of a matrix, which leaves a vector."""
    part = subscripts.flatten(index)
    if _is_held_as_list(scope, storage, step):
        return scope.add_line(py.subscript(variables.emit_name(storage, scope), part), "del ")
    part = py.subscript(py.atom("np.s_"), part) if part.kind == "slice" else part
    if base.is_vector:
        return add_assignment(scope, base.code, py.call("np.delete", base.code, part), False)
    if axis is not None:
        code = py.call("np.delete", base.code, part, axis=py.integer(axis))
        return add_assignment(scope, base.code, code, False)
    after = scope.get_observed(step)
    is_certain = scope.is_closed or not scope.get_type(step.subscripts[0]).may_be_empty
    if not (base.is_matrix and after.classes and after.is_vector and is_certain):
        raise NoStandaloneForm("this deletion changes the shape of its array")
    kept = py.call("np.delete", conversions.to_1d(base).code, part)
    held = base.representation.with_shape(Shape.ROW if after.is_row else Shape.COLUMN)
    add_assignment(scope, base.code, conversions.to_2d(TypedExpression(kept, held)).code, False)
