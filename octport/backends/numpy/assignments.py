"""Assignments to whole variables, and to several at once."""

import re
from collections.abc import Hashable, Sequence
from typing import TypeGuard

from octport.analysis.webs import Web
from octport.backends.common import code as py
from octport.backends.common.code import Code, Line
from octport.backends.numpy import (
    conversions,
    copies,
    integers,
    lifetimes,
    stores,
    subscripts,
    variables,
)
from octport.backends.numpy import representation as r
from octport.backends.numpy.errors import NoStandaloneForm
from octport.backends.numpy.growth import get_concatenated
from octport.backends.numpy.program_analysis import get_slot
from octport.backends.numpy.representation import Kind, Shape
from octport.backends.numpy.scope import Scope, Storage
from octport.backends.numpy.seeds import get_observed_representation
from octport.backends.numpy.targets import UNUSED
from octport.backends.numpy.templates import fill
from octport.backends.numpy.values import Outputs, Result, TypedExpression
from octport.ir import nodes as ir
from octport.ir.queries import is_builtin_call
from octport.types import value_type as t

_SOLVERS = "fzero fminunc fminsearch fminbnd fsolve quad quadgk quadl quadv quadcc lsode".split()
_MAX_TUPLE_SIZE = 8  # of the values that one line assigns to several variables


def prepare_definition(
    scope: Scope, storage: Storage, key: Hashable, value: TypedExpression
) -> Code:
    """The code to assign to a variable, which holds `value` from then on."""
    if conversions.is_starred(value):
        raise NoStandaloneForm("a comma-separated list is assigned to one variable")
    web = storage.web
    held = (item for item in storage.contributions.values() if item.kind is Kind.OPAQUE)
    if value.is_vector and value.shape is not Shape.EMPTY and (handles := next(held, None)):
        # `h = zeros(1, n)` makes room for graphics handles.
        value = TypedExpression(fill("[None] * {n}", n=_emit_element_count(value)), handles)
    if web in scope.growth.allocations and value.shape in (Shape.EMPTY, Shape.ROW):
        return _emit_allocation(scope, storage)
    converted = variables.convert_for_storage(scope, storage, key, value)
    if variables.is_list(scope, storage, None):
        start = value if value.is_vector or value.is_scalar else converted
        start = copies.copy_for_list(scope, storage, start)
        return variables.emit_list_of(start, scope.growth.lists[web].axis)
    return py.ungroup(copies.copy_for_variable(scope, storage, converted).code)


def _emit_element_count(vector: TypedExpression) -> Code:
    is_filled = conversions.get_callee_name(vector.code) in ("np.zeros", "np.ones")
    return vector.code.parts[1] if is_filled else py.call("len", vector.code)


def emit_target(scope: Scope, storage: Storage) -> Code:
    """A variable that nothing reads has a leading underscore, by Python's convention."""
    code, name = variables.emit_name(storage, scope), storage.web.name
    is_read = (
        name in scope.index.read_names or name in scope.function.outputs + scope.function.parameters
    )
    if is_read or storage.web.reads or scope.function.is_script or variables.is_shared(scope, name):
        return code
    return code._replace(text=f"_{name}")


def _may_update_in_place(scope: Scope, value: TypedExpression) -> bool:
    """For an array that its author updated with an operator such as `+=`."""
    node = scope.statement
    if not (isinstance(node, ir.Assign) and node.is_compound and value.is_numeric):
        return False
    assert isinstance(node.value, ir.CallBuiltin)
    operand = scope.webs.resolve(node.value.arguments[0])
    if not isinstance(operand, ir.Variable) or scope.is_polymorphic:
        return False
    old, before, after = scope.get_storage(operand), scope.get_observed(operand), value.observed
    is_same_size = (before.rows[:2], before.columns[:2]) == (after.rows[:2], after.columns[:2])
    is_uniform = {value.representation} == set(old.contributions.values())
    is_float = value.dtype == "float" and not old.int_definitions
    return is_same_size and is_uniform and is_float and lifetimes.owns_memory(scope, old.web)


def define_variable(scope: Scope, storage: Storage, key: Hashable, value: TypedExpression) -> None:
    code, name = prepare_definition(scope, storage, key, value), emit_target(scope, storage)
    is_immutable = not copies.is_mutable(TypedExpression(code, storage.representation))
    if scope.is_polymorphic and storage.representation.kind is Kind.NUMERIC:
        is_immutable = False  # the same text serves arrays
    if not _rename_temporary(scope, name, code, []):
        may_augment = is_immutable or _may_update_in_place(scope, value)
        stores.add_assignment(scope, name, code, may_augment)


def _list_targets(line: Line) -> Sequence[Code]:
    if line.keyword or not line.code or line.code[:2] != ("binary", "="):
        return ()
    target = line.code.parts[0]
    return target.parts if target.kind == "sequence" else (target,)


def _mentions(code: Code, name: Code) -> bool:
    return any(part[:2] == name[:2] for part in py.walk(code))


def _rename_temporary(scope: Scope, name: Code, temporary: Code, later: list[Code]) -> bool:
    """Assign to `name` what a form assigned to `temporary`. The codes `later` follow this."""
    is_temporary = temporary.kind == "atom" and temporary.function == variables.LOCAL
    if not is_temporary or any(
        _mentions(code, name) or _mentions(code, temporary) for code in later
    ):
        return False
    for position, line in reversed(list(enumerate(scope.lines))):
        if not line.code or line.keyword:
            return False
        if temporary in _list_targets(line):
            target, value = line.code.parts
            if _mentions(target, name):
                return False
            renamed = py.assign(py.substitute(target, {temporary: name}), value)
            scope.lines[position:] = [
                line._replace(code=renamed),
                *(
                    item._replace(code=item.code and py.substitute(item.code, {temporary: name}))
                    for item in scope.lines[position + 1 :]
                ),
            ]
            return True
        if _mentions(line.code, name):
            return False
    return False


def _is_generated(node: ir.Node) -> TypeGuard[ir.Variable]:
    """Whether the front end made this variable, for an output that goes to a part of another."""
    return isinstance(node, ir.Variable) and bool(re.fullmatch(r"_\w+_\d+", node.name))


def _merge_store(scope: Scope, node: ir.Variable) -> None:
    """`_, x[i] = f()` for `_, _x_2 = f()` and `x[i] = _x_2`, which are the last two lines."""
    if len(scope.lines) < 2 or len(scope.webs[node].reads) != 1:
        return
    definition, store = scope.lines[-2:]
    temporary = variables.emit_name(scope.get_storage(node), scope)
    if not (definition.code and store.code and _list_targets(store)):
        return
    if temporary in _list_targets(definition) and store.code.parts[1] == temporary:
        target, value = definition.code.parts
        merged = py.assign(py.substitute(target, {temporary: store.code.parts[0]}), value)
        scope.lines[-2:] = [definition._replace(code=merged)]


def emit_list_assignment(scope: Scope, node: ir.AssignEach) -> None:
    stores.emit_list_store(scope, node.target, node.value)


def emit_assignment(scope: Scope, node: ir.Assign) -> None:
    target = node.target
    if isinstance(target, ir.Ignored):
        return scope.add_line(scope.emit(node.value).code)
    if not isinstance(target, ir.Variable):
        stores.emit_store(scope, target, scope.emit(node.value))
        if _is_generated(node.value):
            _merge_store(scope, node.value)
        return
    storage, appended = scope.get_storage(target), get_concatenated(node)
    # The array that is appended to may be another web of the variable, and so not a list.
    is_own = appended and any(read in storage.web.reads for read in ir.walk(node.value))
    if appended and is_own and variables.is_list(scope, storage, None):
        _emit_list_append(scope, node, storage, *appended)
    else:
        define_variable(scope, storage, target, scope.emit(node.value))


def _emit_list_append(
    scope: Scope, node: ir.Assign, storage: Storage, axis: int, nodes: list[ir.Expression]
) -> None:
    items = list(map(scope.emit, nodes))
    if items[0].kind is Kind.OPAQUE:  # recorded as numbers; the next pass concatenates lists
        held = items[0].representation.with_shape(Shape.ROW)
        return variables.contribute(scope, storage, node.target, held)
    is_element = scope.growth.lists[storage.web].axis is None
    shape = (Shape.COLUMN, Shape.ROW)[axis] if is_element else Shape.MATRIX
    # A vector that had one element in every run may have more for other data.
    is_open = is_element and not scope.is_closed
    items = [
        conversions.to_1d(item)
        if not is_element or (is_open and item.shape is shape)
        else conversions.to_scalar(item)
        for item in items
    ]
    needed = r.join_all(item.representation.with_shape(shape) for item in items)
    is_double = needed.dtype == "bool" and scope.get_observed(node.target).classes != t.LOGICAL
    needed = needed.with_dtype("int") if is_double else needed
    variables.contribute(scope, storage, node.target, needed)
    codes = [py.ungroup(copies.copy_for_list(scope, storage, item).code) for item in items]
    name = variables.emit_name(storage, scope)
    if is_element:
        codes = [
            code if item.is_scalar else py.prefix("*", code)
            for item, code in zip(items, codes, strict=True)
        ]
    if codes[1:]:
        method, argument = "extend", py.list_of(codes)
    elif codes[0][:2] == ("prefix", "*"):
        method, argument = "extend", codes[0].parts[0]
    else:
        method, argument = "append", codes[0]
    scope.add_line(py.method(name, method, argument))


def _emit_allocation(scope: Scope, storage: Storage) -> Code:
    lengths = []
    for base, offset in scope.growth.allocations[storage.web]:
        length = subscripts.emit_integer(scope, base) if base else py.integer(0)
        lengths.append(integers.shift(length, offset))
    representation = storage.representation
    if representation.is_vector and lengths[1:]:
        lengths = [lengths[int(representation.shape is Shape.ROW)]]
    if representation.kind is Kind.NUMERIC:
        zeros = py.call("np.zeros", py.tuple_of(lengths) if lengths[1:] else lengths[0])
        return conversions.cast_array(zeros, representation.dtype)
    if representation.kind is Kind.TEXT:
        return py.text("")
    code = py.call("types.SimpleNamespace") if representation.kind is Kind.STRUCT else py.NONE
    for length in reversed(lengths):
        template = "[{x}] * {n}" if code == py.NONE else "[{x} for _ in range({n})]"
        code = fill(template, x=code, n=length)
    return code


def emit_initialization(scope: Scope, web: Web) -> None:
    """Create a variable whose first assignment is to a part of it."""
    storage = scope.storages[web]
    if web in scope.growth.allocations:
        code = _emit_allocation(scope, storage)
    elif variables.is_list(scope, storage, None):
        code = py.list_of([])
    else:
        code = stores.emit_empty(storage.representation)
    scope.add_line(py.assign(variables.emit_name(storage, scope), code))


def emit_conversion(scope: Scope, web: Web) -> None:
    """A list that has stopped growing becomes an array."""
    storage = scope.storages[web]
    if variables.is_list(scope, storage, None):
        code = variables.emit_array_of_list(scope, storage)
        if storage.representation.dtype == "float" and scope.growth.lists[web].is_overwritten:
            code = conversions.cast_array(code, "float")
        scope.add_line(py.assign(variables.emit_name(storage, scope), code))


def _is_read(scope: Scope, target: ir.Expression) -> bool:
    web = scope.webs[target]
    return bool(web.reads or web.stores or web.is_output or variables.is_shared(scope, web.name))


def is_used(scope: Scope, target: ir.Expression) -> bool:
    """A script's variables are its results, so they all count."""
    return isinstance(target, ir.Variable) and (scope.function.is_script or _is_read(scope, target))


def emit_multi_assignment(scope: Scope, node: ir.MultiAssign) -> None:
    used = [is_used(scope, target) for target in node.targets]
    if is_builtin_call(node.value, *_SOLVERS):  # their diagnostics are not results of a script
        used[1:] = (
            is_used(scope, target) and _is_read(scope, target) for target in node.targets[1:]
        )
    if isinstance(node.value, ir.Content | ir.Field):
        items = scope.emit(node.value)
        is_exact = items.code.parts[-1:] == (py.slice_of(None, py.integer(len(used))),)
        code = items.code if is_exact else fill("{x}[:{n}]", x=items, n=len(used))
        reads = [
            get_observed_representation(scope.observations.get_alternatives(target))
            for target in node.targets
        ]
        slot, analysis = get_slot(node.value), scope.project.analysis
        held = [
            analysis.get_slot_representation(slot, found or items.representation) for found in reads
        ]
        result: Result = Outputs(code, held)
    else:
        result = scope.emit_call(node.value, used)
    pairs = [
        (scope.storages[scope.webs[target]], target) if is_kept else None
        for target, is_kept in zip(node.targets, used, strict=True)
    ]
    is_parallel = is_builtin_call(node.value, "deal") or any(map(_is_generated, node.targets))
    assign_outputs(scope, pairs, result, node.value, is_parallel)


def assign_outputs(
    scope: Scope,
    targets: Sequence[tuple[Storage, Hashable] | None],
    result: Result,
    node: ir.Expression,
    is_parallel: bool = False,
) -> None:
    if isinstance(result, Outputs):
        return _unpack(scope, targets, result)
    values = [result] if isinstance(result, TypedExpression) else list(result)
    if any(target for target in targets[len(values) :]):
        raise NoStandaloneForm(f"{len(targets)} outputs of this call")
    names, codes = [], []
    for output, (target, value) in enumerate(zip(targets, values, strict=False)):
        if target:
            names.append(emit_target(scope, target[0]))
            codes.append(prepare_definition(scope, *target, scope.annotate(value, node, output)))
    for position in reversed(range(len(names))):
        others = codes[:position] + codes[position + 1 :]
        if _rename_temporary(scope, names[position], codes[position], others):
            del names[position], codes[position]
    texts = {name.text for name in names}
    is_dependent = any(
        part.kind == "atom" and part.text in texts for code in codes[1:] for part in py.walk(code)
    )
    is_short = sum(len(list(py.walk(code))) for code in codes) <= _MAX_TUPLE_SIZE
    if names[1:] and (is_dependent or is_parallel or is_short):
        return scope.add_line(py.assign(py.bare_tuple(names), py.bare_tuple(codes)))
    for name, code in zip(names, codes, strict=True):
        stores.add_assignment(scope, name, code, False)


def _unpack(
    scope: Scope, targets: Sequence[tuple[Storage, Hashable] | None], result: Outputs
) -> None:
    if len(targets) > len(result.representations):
        raise NoStandaloneForm(f"{len(targets)} outputs of this call")
    padded = [*targets, *[None] * (len(result.representations) - len(targets))]
    names = [emit_target(scope, target[0]) if target else UNUSED for target in padded]
    scope.add_line(py.assign(py.bare_tuple(names), result.code) if any(padded) else result.code)
    for output, (target, name, representation) in enumerate(
        zip(padded, names, result.representations, strict=True)
    ):
        if target:
            # Until it is converted, the variable stands for what the call returned.
            origin = copies.get_output_origin(result.code, output)
            returned = Code("atom", name.text, function=origin)
            code = prepare_definition(scope, *target, TypedExpression(returned, representation))
            if code != returned:
                stores.add_assignment(scope, name, code, False)
