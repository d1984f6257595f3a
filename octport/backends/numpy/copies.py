"""Value semantics on views and mutable containers: what is written to in place owns its memory.

row = A[i].copy()       A is written to below
A[i] = A[j]
"""

from collections.abc import Iterator
from typing import NamedTuple

from octport.analysis.liveness import WRITE, get_liveness
from octport.backends.common import code as py
from octport.backends.common.code import Code
from octport.backends.numpy import conversions, lifetimes
from octport.backends.numpy.program_analysis import get_path, get_shared_key
from octport.backends.numpy.representation import Kind, Shape
from octport.backends.numpy.scope import Scope, Storage
from octport.backends.numpy.templates import fill
from octport.backends.numpy.values import TypedExpression
from octport.backends.numpy.variables import get_storage_of
from octport.ir import nodes as ir
from octport.ir.queries import get_root, get_targets

# The NumPy functions and methods that may return an argument, or a view of one.
_VIEWS = frozenset(
    "asarray atleast_1d atleast_2d atleast_3d broadcast_to broadcast_arrays diag diagonal diff"
    " expand_dims flip fliplr flipud imag matrix_power moveaxis permute_dims ravel real"
    " real_if_close reshape rot90 split array_split squeeze swapaxes transpose trim_zeros view"
    " conj conjugate".split()
)
_COPYING_METHODS = frozenset("astype copy dot flatten max mean min sum tolist".split())
_LIBRARIES = ("np.", "scipy.", "math.", "rng.", "plt.", "octave_compat.", "copy.deepcopy")
DEEP = 3  # a depth of copying that separates values at any depth
FRESH = "fresh"  # the `Code.function` of a call or a subscript whose value is in new memory
FOREIGN = "foreign"  # that of a name for memory that a caller, or another output, may hold too


class Origins(NamedTuple):
    """The `Code.function` of a call to a user's function."""

    fresh_outputs: tuple[bool, ...]


def get_output_origin(call: Code, output: int) -> Code | str:
    """The `Code.function` of a name for one output of `call`."""
    if not isinstance(call.function, Origins):
        return call
    return FRESH if call.function.fresh_outputs[output] else call._replace(function=None)


class Alias(NamedTuple):
    storage: Storage | None  # None: memory that no variable of this function accounts for
    is_part: bool = False  # the shared memory is within that container
    is_held: bool = False  # the shared memory is within the value, which is itself new


def is_mutable(value: TypedExpression) -> bool:
    if value.kind in (Kind.NUMERIC, Kind.TEXT):
        return not (value.is_scalar or value.is_text)
    return value.kind in (Kind.CELL, Kind.STRUCT, Kind.MIXED)


def find_aliases(code: Code) -> set[Alias]:
    """The variables whose memory the value of `code` may share."""
    if storage := get_storage_of(code):
        held = TypedExpression(code, storage.representation)
        return {Alias(storage)} if is_mutable(held) or held.kind is Kind.MAP else set()
    if isinstance(code.function, Code):  # a temporary, and the code that it stands for
        return find_aliases(code.function)
    if code.function == FOREIGN:
        return {Alias(None)}
    if code.function == FRESH or not code.parts:
        return set()
    if code.kind in ("group", "conditional") or code[:2] in (("prefix", "*"), ("binary", ":=")):
        return set().union(*map(find_aliases, code.parts))
    if code.kind == "attribute" or code[:2] == ("call", "[]"):
        return _find_part_aliases(code)
    return _find_call_aliases(code) if code[:2] == ("call", "()") else set()


def _find_part_aliases(code: Code) -> set[Alias]:
    """Of an attribute or a subscript."""
    base = code.parts[0]
    if isinstance(base.function, Origins) and base.function.fresh_outputs[1:]:
        output = py.get_integer_value(code.parts[-1])
        if output is not None and base.function.fresh_outputs[output]:
            return set()
    if conversions.get_callee_name(base) == "np.array":  # of a list of rows
        aliases = find_aliases(base.parts[1]) if code.kind == "call" else set()
    elif base.kind == "sequence" or conversions.get_callee_name(base) == "types.SimpleNamespace":
        aliases = {Alias(storage) for storage in _find_containers(base, includes_arrays=True)}
    else:
        aliases = find_aliases(base)
    return {Alias(storage, is_part or _is_container(storage)) for storage, is_part, _ in aliases}


def _find_call_aliases(call: Code) -> set[Alias]:
    head, *arguments = call.parts
    if isinstance(call.function, Origins) and all(call.function.fresh_outputs):
        return set()
    name = head.text if head.kind in ("atom", "attribute") else ""
    if name.rpartition(".")[2] in _VIEWS and not head.function:
        return find_aliases(head.parts[0] if head.parts else arguments[0])
    if head.kind == "attribute" and name in _COPYING_METHODS:
        return set()
    is_builtin = head.kind == "atom" and name not in ("next", "getattr")
    if not head.function and (is_builtin or name.startswith(_LIBRARIES)):
        return set()
    if head[:2] == ("call", "()"):  # the function that it returns may hold its arguments
        arguments += head.parts[1:]
    passed = set().union(*map(find_aliases, arguments))
    listed = (item for item in arguments if item.kind == "sequence")
    held = {Alias(storage) for item in listed for storage in _find_containers(item, True)}
    return {Alias(None)} | passed | held


def _find_containers(code: Code, includes_arrays: bool = False) -> Iterator[Storage | None]:
    """The containers from which `code` may take a part, and None for a user's function."""
    if storage := get_storage_of(code):
        is_shareable = is_mutable(TypedExpression(code, storage.representation))
        yield from [storage] * (is_shareable and (includes_arrays or _is_container(storage)))
    elif isinstance(code.function, Code):
        yield from _find_containers(code.function, includes_arrays)
    elif isinstance(code.function, Origins):
        yield from (alias.storage for alias in _find_call_aliases(code))
    elif conversions.get_callee_name(code) not in ("len", "copy.deepcopy"):
        for part in code.parts:
            yield from _find_containers(part, includes_arrays)


def _find_value_aliases(value: TypedExpression) -> set[Alias]:
    """Those of the code, and for a new container those of its items."""
    code = py.ungroup(value.code)
    if not is_mutable(value):
        return set()
    if value.kind is Kind.TEXT or value.is_numeric:
        return find_aliases(code)
    is_slice = code[:2] == ("call", "[]") and code.parts[1].kind == "slice"
    if not is_slice and (aliases := find_aliases(code)):
        return aliases
    is_literal = isinstance(value.node, ir.CellArray) and not any(
        part[:2] == ("prefix", "*") for part in py.walk(code)
    )
    if is_literal or conversions.get_callee_name(code) == "types.SimpleNamespace":
        return set()  # each item has passed through `copy_for_slot`
    return {Alias(storage, True, True) for storage in _find_containers(code)}


def _is_container(storage: Storage | None) -> bool:
    return storage is not None and storage.representation.kind is not Kind.NUMERIC


def get_store_depth(storage: Storage) -> int:
    """How many levels of objects the stores to a variable change or pass through."""
    depth = max((len(get_path(store)) for store in storage.web.stores), default=0)
    is_list_of_rows = _is_container(storage) and storage.representation.shape is Shape.MATRIX
    return depth + (is_list_of_rows and depth > 0)


def is_written_later(scope: Scope, storage: Storage | None) -> bool:
    if storage is None:  # a result may be a view of a global
        return bool(scope.project.analysis.written_shared) and scope.later is not scope.at_entry
    name = storage.web.name
    if name in scope.function.storage_classes:
        return get_shared_key(scope.function, name) in scope.project.analysis.written_shared
    later = scope.later
    if isinstance(loop := scope.statement, ir.For):  # its variable starts with the body
        later |= get_liveness(scope.function).after.get(loop.target, frozenset())
    return bool(storage.web.stores) and (WRITE, name) in later


def _find_written(scope: Scope, aliases: set[Alias]) -> list[Alias]:
    return [
        alias
        for alias in aliases
        if is_written_later(scope, alias.storage)
        and not (alias.is_part and alias.storage and get_store_depth(alias.storage) < 2)
    ]


def emit_copy(value: TypedExpression, depth: int) -> TypedExpression:
    """A copy that stores through `depth` steps leave apart from the original."""
    code = py.ungroup(value.code)
    if code[:2] == ("call", "()") and code.parts[0][:2] == ("attribute", "ravel"):
        flatten = code.parts[0]._replace(text="flatten")
        return value._replace(code=code._replace(parts=(flatten, *code.parts[1:])))
    if value.kind in (Kind.NUMERIC, Kind.TEXT):
        template = "{x}.copy()"
    elif value.kind is Kind.STRUCT and value.shape is Shape.SCALAR and depth <= 1:
        template = "copy.copy({x})"
    elif value.kind is Kind.STRUCT and value.representation.is_vector and depth <= 2:
        template = "[copy.copy(element) for element in {x}]"
    elif value.kind is Kind.CELL and value.representation.is_vector and depth <= 1:
        template = "list({x})"
    else:
        template = "copy.deepcopy({x})"
    return value._replace(code=fill(template, x=code)._replace(function=FRESH))


def _copy_captured(scope: Scope, function: TypedExpression) -> TypedExpression:
    """A function that a call returns may hold the arguments of that call."""
    if not isinstance(function.code.function, Origins):
        return function
    head, *arguments = function.code.parts
    for position, code in enumerate(arguments):
        if _find_written(scope, find_aliases(code)):
            arguments[position] = py.call("copy.deepcopy", code)
    return function._replace(code=function.code._replace(parts=(head, *arguments)))


def _get_source_depth(value: TypedExpression, alias: Alias) -> int:
    """How deep a copy of `value` must be to be apart from the stores to `alias`."""
    code = py.ungroup(value.code)
    is_path = code.kind in ("atom", "attribute") or code[:2] == ("call", "[]")
    is_call = isinstance(code.function, Code) or any(
        isinstance(part.function, Origins) for part in py.walk(code)
    )
    if not alias.storage or is_call or not (is_path or alias.is_held):
        return DEEP
    return get_store_depth(alias.storage) - (alias.is_part and not alias.is_held)


def copy_for_variable(scope: Scope, storage: Storage, value: TypedExpression) -> TypedExpression:
    """`value`, or a copy if a later store could show through the other name."""
    if value.kind is Kind.FUNCTION:
        return _copy_captured(scope, value)
    aliases = _find_value_aliases(value)
    depths = [
        _get_source_depth(value, alias)
        for alias in _find_written(scope, aliases)
        if not (
            alias.storage
            and value.is_numeric
            and lifetimes.is_dead_at_stores(scope, storage.web, alias.storage.web)
        )
    ]
    own_depth = get_store_depth(storage) if is_written_later(scope, storage) else 0
    if any(own_depth > alias.is_held for alias in aliases):
        depths.append(own_depth)
    if aliases and storage.web.name in scope.function.storage_classes:
        depths.append(DEEP)
    if depths and value.code.function == FOREIGN and value.dtype == "float":
        # This copies too, and a caller may pass integers.
        return value._replace(code=conversions.cast_array(value.code, "float"))
    depth = max(depths, default=0)
    if not depths or (depth < DEEP and _is_container(storage)):  # the items are still shared
        for alias in aliases:
            storage.aliases.add(alias.storage)
            if alias.storage:
                alias.storage.aliases.add(storage)
    return emit_copy(value, depth) if depths else value


def copy_for_list(scope: Scope, storage: Storage, value: TypedExpression) -> TypedExpression:
    """For a row or a column that a growing array keeps."""
    aliases = _find_value_aliases(value) - {Alias(storage)}
    return emit_copy(value, 1) if _find_written(scope, aliases) else value


def copy_for_slot(scope: Scope, slot: str | None, value: TypedExpression) -> TypedExpression:
    """For a value that a container keeps: neither may see a later store to the other."""
    if value.kind is Kind.FUNCTION:
        return _copy_captured(scope, value)
    aliases, slots = _find_value_aliases(value), scope.project.analysis.written_slots
    written = _find_written(scope, aliases)
    is_copied = aliases and (written or slot in slots or None in slots)
    is_shallow = (
        value.kind is Kind.STRUCT
        and not slots - {slot}
        and all(_get_source_depth(value, alias) <= 1 for alias in written)
    )
    if aliases and (is_shallow or not is_copied):
        roots = map(get_root, get_targets(scope.statement))
        holders = [scope.get_storage(root) for root in roots if isinstance(root, ir.Variable)]
        for alias in aliases:
            for holder in holders:
                holder.aliases.add(alias.storage)
            if alias.storage:
                alias.storage.aliases.update(holders or [None])
    if not is_copied:
        return value
    return emit_copy(value, (1 if value.shape is Shape.SCALAR else 2) if is_shallow else DEEP)


def is_fresh(storage: Storage, outputs: list[Storage], scope: Scope) -> bool:
    """Whether an output shares memory with nothing that outlives the call."""
    reached: list[Storage | None] = [storage]
    for other in reached:  # grows
        if other is None or other.web.name in scope.function.storage_classes:
            return False
        if other.web.name == "varargin" or (other in outputs and other is not storage):
            return False
        reached += other.aliases.difference(reached)
    return True
