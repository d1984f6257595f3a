"""The path from a variable to the part of it that is assigned, and creating what is absent."""

from octport.backends.common import code as py
from octport.backends.common.code import Code
from octport.backends.numpy import (
    access,
    conversions,
    copies,
    integers,
    subscripts,
    variables,
)
from octport.backends.numpy import representation as r
from octport.backends.numpy.context import Style
from octport.backends.numpy.errors import NoStandaloneForm
from octport.backends.numpy.growth import is_past_end
from octport.backends.numpy.program_analysis import get_path, get_slot
from octport.backends.numpy.representation import Kind, Representation, Shape
from octport.backends.numpy.scope import Scope, Storage
from octport.backends.numpy.seeds import get_observed_representation
from octport.backends.numpy.subscripts import Form
from octport.backends.numpy.templates import fill
from octport.backends.numpy.values import TypedExpression
from octport.ir import nodes as ir
from octport.ir.queries import get_root
from octport.types import indexing
from octport.types import value_type as t
from octport.types.lattice import get_field

type Step = ir.Index | ir.Content | ir.Field
UNUSED = py.atom("_")
_AUGMENTED = ("+", "-", "*", "/")


def _count_outputs(call: Code) -> int:
    """The length of the tuple that a call to a user's function returns; 0 for other code."""
    if isinstance(call.function, copies.Origins):
        count = len(call.function.fresh_outputs)
    elif call[:2] == ("call", "()") and (storage := variables.get_storage_of(call.parts[0])):
        held = storage.representation
        count = int(held.dtype or 0) if held.kind is Kind.FUNCTION else 0
    else:
        return 0
    return count if count > 1 else 0


def add_assignment(scope: Scope, target: Code, value: Code, may_augment: bool) -> None:
    value = py.ungroup(value)
    is_update = value.kind == "binary" and value.text in _AUGMENTED
    is_update = is_update and _is_same(target, value.parts[0]) and integers.is_pure(target)
    is_first = value[:2] == ("call", "[]") and value.parts[1:] == (py.integer(0),)
    if may_augment and is_update:
        old, operand = map(py.ungroup, value.parts)
        # The one name stands for two webs, and a walk of the line must find both.
        updated = target if old == target else target._replace(parts=(old,))
        scope.add_line(py.binary(f"{value.text}=", updated, operand))
    elif is_first and (count := _count_outputs(value.parts[0])):
        others = [UNUSED] * (count - 1) if count <= 3 else [py.prefix("*", UNUSED)]
        scope.add_line(py.assign(py.bare_tuple([target, *others]), value.parts[0]))
    elif value != target:
        scope.add_line(py.assign(target, value))


def _is_same(target: Code, value: Code) -> bool:
    """Two webs of one variable have one name."""
    value = py.ungroup(value)
    return target == value or (target.kind == "atom" and target[:2] == value[:2])


def emit_empty(representation: Representation) -> Code:
    """What a variable or a field is before the first store to it."""
    if representation == r.STRUCT:
        return py.call("types.SimpleNamespace")
    if representation.kind is Kind.NUMERIC and representation.shape is Shape.ND:
        return conversions.cast_array(fill("np.zeros((0, 0, 0))"), representation.dtype)
    return conversions.convert(TypedExpression(fill("np.array([])"), r.EMPTY), representation).code


def _guess_container(step: Step, is_outer: bool, value: TypedExpression | None) -> Representation:
    """What `step` needs its base to be, where nothing was recorded."""
    if isinstance(step, ir.Field):
        return r.STRUCT
    shape = (Shape.ROW, Shape.MATRIX, Shape.ND)[min(len(step.subscripts), 3) - 1]
    if isinstance(step, ir.Content):
        return r.LIST.with_shape(shape)
    if is_outer or not value:
        return r.STRUCT.with_shape(shape)
    return value.representation.with_shape(shape)


def _get_indexed_shape(step: ir.Index, known: Shape) -> Shape:
    """Of an array that had one element in every run, and so is still not a scalar."""
    if known not in (Shape.SCALAR, Shape.EMPTY):
        return known
    is_column = len(step.subscripts) == 2 and not isinstance(step.subscripts[0], ir.Constant)
    return Shape.COLUMN if is_column else Shape.ROW


def _get_stored_dtype(known: Representation, value: TypedExpression | None) -> str:
    """The narrowest dtype for an array of doubles that is `known` apart from this store."""
    dtype = known.dtype if not value else value.dtype if value.is_numeric else "int"
    if dtype not in ("bool", "int"):
        return dtype
    # An array that starts unset, or as `[]`, holds doubles.
    return "float" if known.shape is Shape.EMPTY else "int"


def prepare_root(
    scope: Scope, target: ir.Expression, value: TypedExpression | None
) -> tuple[Storage, TypedExpression]:
    """The variable of `target`, in a representation that can take `value`. None deletes."""
    root, (step, *inner) = get_root(target), get_path(target)
    if not isinstance(root, ir.Variable):
        raise NoStandaloneForm("an assignment to the result of a call")
    storage = scope.get_storage(root)
    needed = get_observed_representation(scope.observations.get_alternatives(target))
    known = r.join_all(item for key, item in storage.contributions.items() if key is not target)
    if needed is None:
        is_known = known.shape is not Shape.EMPTY and known != r.MIXED
        needed = known if is_known else _guess_container(step, bool(inner), value)
    if value and value.kind is Kind.OPAQUE and isinstance(step, ir.Index) and not inner:
        needed = value.representation.with_shape(Shape.ROW)  # a list, as of graphics handles
    if needed.shape is Shape.SCALAR and isinstance(step, ir.Index):
        is_struct_array = needed.kind is Kind.STRUCT and known.shape is not Shape.SCALAR
        if needed.kind is Kind.NUMERIC or is_struct_array:
            needed = needed.with_shape(_get_indexed_shape(step, known.shape))
    if needed.kind is Kind.NUMERIC and needed.dtype in ("float", "complex") and not inner:
        dtype = _get_stored_dtype(known, value)
        needed = needed.with_dtype(dtype) if dtype in ("int", "float", "complex") else needed
    variables.contribute(scope, storage, target, needed)
    base = variables.read_storage(scope, storage, root)
    return storage, base._replace(observed=scope.get_observed(target))


def enter_container(
    scope: Scope, base: TypedExpression, step: Step, following: Step, value: TypedExpression | None
) -> TypedExpression:
    """The container that `step` selects, which is created if it is absent."""
    if isinstance(step, ir.Index) and base.representation == r.STRUCT:
        return base
    if isinstance(step, ir.Index) and base.kind is not Kind.STRUCT:
        raise NoStandaloneForm(f"a store within an element of a {base.kind} array")
    if isinstance(step, ir.Index):
        observed = base.observed.as_scalar()
        code = locate_item(scope, base, step, py.call("types.SimpleNamespace"))
        return TypedExpression(code, r.STRUCT, observed=observed)
    if isinstance(step, ir.Field):
        if base.representation != r.STRUCT:
            raise NoStandaloneForm(f"a field is assigned in a {base.kind} {base.shape}")
        observed = indexing.infer_field(base.observed, get_slot(step))
    else:
        observed = indexing.infer_content(base.observed)
    held = r.get_representation(observed) if base.observed.classes else r.MIXED
    guessed = _guess_container(following, False, value)
    if held == r.MIXED:
        held = access.get_held_representation(scope, step, base)
    if held == r.MIXED or (held.shape in (Shape.SCALAR, Shape.EMPTY) and held.kind is Kind.NUMERIC):
        held = guessed
    held = scope.project.analysis.get_slot_representation(get_slot(step), held)
    if isinstance(step, ir.Field):
        code = access.emit_attribute(scope, base.code, step)
        name = py.text(step.name) if isinstance(step.name, str) else scope.emit(step.name).code
        is_absent = fill("not hasattr({x}, {name})", x=base, name=name)
    else:
        code = locate_item(scope, base, step, emit_empty(held))
        is_absent = fill("{x} is None or np.size({x}) == 0", x=code)
    before, creation = get_type_before(scope, step), py.assign(code, emit_empty(held))
    is_created = isinstance(step, ir.Content) and (
        is_append(scope, step) or may_grow(scope, base, step)
    )
    if not (before.classes or is_created or scope.webs[get_root(step)].is_parameter):
        scope.add_line(creation)
    elif not is_created and (
        before.may_be_undefined or (isinstance(step, ir.Content) and before.may_be_empty)
    ):
        scope.add_line(is_absent, "if ", [py.Line("", creation)])
    return TypedExpression(
        code, held, observed=observed if observed.classes != t.ANY_CLASS else t.NEVER
    )


def _is_uncertain_append(scope: Scope, step: ir.Index | ir.Content) -> bool:
    """Whether only the recorded data put this store just past the end of its array."""
    if step not in scope.growth.appends or scope.is_closed or scope.is_in_loop:
        return False
    if any(map(is_past_end, step.subscripts)) or scope.webs[get_root(step)] in scope.growth.lists:
        return False
    positions = (item for item in step.subscripts if not isinstance(item, ir.Colon))
    if any(scope.get_type(item).constant is None for item in positions):
        return True
    before = scope.table.values.get(step.base, t.UNKNOWN)
    return bool(before.classes) and before.numel.low != before.numel.high


def is_append(scope: Scope, step: ir.Index | ir.Content) -> bool:
    if isinstance(step.base, ir.Variable):
        return step in scope.growth.appends and not _is_uncertain_append(scope, step)
    return len(step.subscripts) == 1 and is_past_end(step.subscripts[0])


def get_type_before(scope: Scope, part: ir.Expression) -> t.ValueType:
    """Of a part of a target, as recorded before the store."""
    if isinstance(part, ir.Variable):
        return (
            scope.get_observed(part)
            if scope.observations.get_alternatives(part)
            else scope.table.values.get(part, t.UNKNOWN)
        )
    assert isinstance(part, ir.Index | ir.Content | ir.Field)
    container = get_type_before(scope, part.base)
    if not container.classes:
        return t.NO_VALUE
    if isinstance(part, ir.Field):
        held = (
            get_field(container, part.name)
            if isinstance(part.name, str)
            else t.UNKNOWN.as_optional()
        )
    else:
        held = (
            container.as_scalar()
            if isinstance(part, ir.Index)
            else indexing.infer_content(container)
        )
    is_new = (
        container.may_be_undefined or part in scope.growth.appends or part in scope.growth.growing
    )
    return held.as_optional() if is_new else held


def may_grow(scope: Scope, base: TypedExpression, step: ir.Index | ir.Content) -> bool:
    if isinstance(step.base, ir.Variable):
        return step in scope.growth.growing or _is_uncertain_append(scope, step)
    before = get_type_before(scope, step.base)
    if before.may_be_undefined or scope.style is Style.HELPERS:
        return True
    after = base.observed
    is_same_size = (before.rows[:2], before.columns[:2]) == (after.rows[:2], after.columns[:2])
    return bool(after.classes) and not is_same_size


def locate_item(
    scope: Scope, base: TypedExpression, step: ir.Index | ir.Content, filler: Code
) -> Code:
    """One item of a list, which is first extended with `filler` if it may be too short."""
    if base.kind not in (Kind.CELL, Kind.STRUCT, Kind.OPAQUE, Kind.TEXT) or base.is_text:
        raise NoStandaloneForm(f"a store to a value of kind {base.kind}")
    indices = access.reduce_to_one(base, subscripts.emit_subscripts(scope, step, base))
    if base.kind is Kind.TEXT and [index.form for index in indices] == [Form.SCALAR, Form.ALL]:
        indices = indices[:1]
    elif len(indices) != 1 + (base.shape is Shape.MATRIX):
        raise NoStandaloneForm(f"these subscripts of a {base.kind} array")
    if any(index.form is not Form.SCALAR for index in indices):
        raise NoStandaloneForm(f"a store to several elements of a {base.kind} array")
    code = base.code
    if indices[1:] and (may_grow(scope, base, step) or is_append(scope, step)):
        row, column = (
            scope.bind(TypedExpression(index.code, r.INT), name, code in py.walk(index.code)).code
            for index, name in zip(indices, ("row", "column"), strict=True)
        )
        template = "octave_compat.grow_table({x}, {i} + 1, {j} + 1, lambda: {filler})"
        scope.add_line(fill(template, x=code, i=row, j=column, filler=filler))
        return fill("{x}[{i}][{j}]", x=code, i=row, j=column)
    if is_append(scope, step):
        scope.add_line(py.method(code, "append", filler))
        return py.subscript(code, py.integer(-1))
    if may_grow(scope, base, step):
        is_moving = code in py.walk(indices[0].code)
        index = scope.bind(TypedExpression(indices[0].code, r.INT), "index", is_moving).code
        count = integers.simplify_sum(fill("{k} + 1 - len({x})", k=index, x=code))
        scope.add_line(
            fill("{x}.extend({filler} for _ in range({n}))", x=code, filler=filler, n=count)
        )
        return py.subscript(code, index)
    for subscript in indices:
        code = py.subscript(code, subscript.code)
    return code
