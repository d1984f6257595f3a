"""Reading and defining variables: their names, and the representation of each web."""

import keyword
from collections.abc import Hashable

from octport.analysis.webs import Entry, Web
from octport.backends.common import code as py
from octport.backends.common.code import Code
from octport.backends.numpy import conversions, integer_uses, integers
from octport.backends.numpy import representation as r
from octport.backends.numpy.context import Style
from octport.backends.numpy.errors import NoStandaloneForm
from octport.backends.numpy.names import SHARED_MODULE
from octport.backends.numpy.orientation import ignores_orientation
from octport.backends.numpy.program_analysis import get_shared_key
from octport.backends.numpy.representation import Kind, Representation, Shape
from octport.backends.numpy.scope import Scope, Storage
from octport.backends.numpy.seeds import get_observed_representation
from octport.backends.numpy.templates import fill
from octport.backends.numpy.values import TypedExpression
from octport.ir import nodes as ir
from octport.ir.queries import get_root, is_builtin_call
from octport.types.value_type import FLINTMAX, LOGICAL

LOCAL = "local"  # the `Code.function` of a variable that has no web
_ORIENTATIONS = {Shape.ROW, Shape.COLUMN}
_BROADCASTING = ("plus", "minus", "times", "rdivide", "mtimes", "mrdivide", "conv")
_CLASS_TESTS = "class isa ischar iscell isstruct isnumeric islogical is_function_handle".split()
_FLOAT_FUNCTIONS = frozenset(
    "zeros ones eye linspace logspace sqrt exp log log2 log10 sin cos tan tanh mean std var loadtxt"
    " interp pi inf nan e".split()
)


def is_shared(scope: Scope, name: str) -> bool:
    return name in scope.function.storage_classes


def mangle_name(scope: Scope, name: str) -> str:
    python_name = name
    if scope.function.storage_classes.get(name) == "persistent":
        python_name = f"_{scope.function.name}_{name}"
    elif is_shared(scope, name) and len(scope.project.analysis.global_modules[name]) > 1:
        return f"{SHARED_MODULE}.{name}{'_' * keyword.iskeyword(name)}"
    while keyword.iskeyword(python_name) or python_name in scope.reserved_names:
        python_name += "_"
        python_name += "_" * (python_name in scope.function.variables)
    return python_name


def emit_name(storage: Storage, scope: Scope) -> Code:
    return Code("atom", mangle_name(scope, storage.web.name), function=storage)


def get_storage_of(code: Code) -> Storage | None:
    """Of code that is just a variable."""
    return code.function if code.kind == "atom" and isinstance(code.function, Storage) else None


def is_shifted(storage: Storage) -> bool:
    representation = storage.representation
    return storage.is_zero_based and representation[::2] == (Kind.NUMERIC, "int")


def is_list(scope: Scope, storage: Storage, node: ir.Node | None) -> bool:
    """Whether the array is a Python list where `node` refers to it."""
    plan = scope.growth.lists.get(storage.web)
    if not plan or node in plan.array_nodes or storage.representation.kind is not Kind.NUMERIC:
        return False
    shape = storage.representation.shape
    return shape is Shape.EMPTY or (shape is Shape.MATRIX) == (plan.axis is not None)


def emit_array_of_list(scope: Scope, storage: Storage) -> Code:
    code = py.call("np.array", emit_name(storage, scope))
    if storage.representation.dtype != "float":  # even if the list is empty
        code = conversions.cast_array(code, storage.representation.dtype)
    plan = scope.growth.lists[storage.web]
    code = py.attribute(code, "T") if plan.axis == 1 else code
    if plan.axis is not None and plan.may_be_empty:
        return fill("{x} if {items} else np.empty((0, 0))", x=code, items=emit_name(storage, scope))
    return code


def read_storage(scope: Scope, storage: Storage, node: ir.Node | None = None) -> TypedExpression:
    code, representation = emit_name(storage, scope), storage.representation
    if is_shifted(storage):
        code = py.add_offset(code, 1)
    elif is_list(scope, storage, node):
        code = emit_array_of_list(scope, storage)
    elif storage.is_unboxed:
        code = py.list_of([code])
    return TypedExpression(code, representation)


def read_variable(scope: Scope, node: ir.Variable) -> TypedExpression:
    if node.is_declared is not True:
        raise NoStandaloneForm(f"the global variable {node.name} is cleared")
    storage = scope.get_storage(node)
    if not is_defined(scope, node):
        raise NoStandaloneForm(f"{node.name} is not defined")
    value = read_storage(scope, storage, node)
    if value.is_vector and len(shapes := _list_reaching_shapes(scope, storage, node)) == 1:
        value = conversions.replace(value, value.code, shape=shapes.pop())
    if value.kind is Kind.MIXED:  # as after `if isnumeric(x)`
        seen = get_observed_representation(scope.observations.get_alternatives(node))
        is_tested = is_builtin_call(scope.index.parents.get(node), *_CLASS_TESTS)
        value = value._replace(representation=seen) if seen and not is_tested else value
    observed = scope.get_observed(node)
    if value.representation == r.COMPLEX and observed.is_real and observed.classes:
        # In a script the emitter takes the real part. In a function, NumPy's numbers mix.
        return value if scope.is_closed else conversions.replace(value, value.code, dtype="float")
    return value


def _list_reaching_shapes(scope: Scope, storage: Storage, read: ir.Node) -> set[Shape]:
    """The orientations of the definitions that reach `read`, if the variable has both."""
    shapes = {key: needed.shape for key, needed in storage.contributions.items()}
    if not set(shapes.values()) >= _ORIENTATIONS:
        return set()
    return _ORIENTATIONS.intersection(map(shapes.get, scope.webs.reaching[read]))


def _can_be_1d(scope: Scope, storage: Storage) -> bool:
    """For a variable that has both rows and columns assigned to it."""
    web = storage.web
    return (
        all(item.shape in (*_ORIENTATIONS, Shape.SCALAR) for item in storage.contributions.values())
        and not (web.stores or web.is_output or is_shared(scope, web.name))
        and all(
            len(_list_reaching_shapes(scope, storage, read)) == 1
            or ignores_orientation(scope.index, scope.observations, read)
            for read in web.reads
        )
    )


def is_defined(scope: Scope, node: ir.Variable) -> bool:
    web = scope.webs[node]
    return bool(web.definitions or web.stores or web.is_parameter or is_shared(scope, node.name))


def get_shared_representation(scope: Scope, name: str) -> Representation:
    return scope.project.analysis.get_shared_representation(get_shared_key(scope.function, name))


def _join_contributions(scope: Scope, storage: Storage) -> Representation:
    needed = list(storage.contributions.values())
    # Code that no run reached may give a value of unknown kind, which is taken to fit.
    needed = [
        item
        for key, item in storage.contributions.items()
        if item != r.MIXED or key in scope.observations.values or isinstance(key, Entry)
    ] or needed
    # A store of an integer class, or of single, converts a whole array of doubles.
    narrow = [item.dtype for item in needed if item.is_saturating or item.dtype == "float32"]
    if narrow and storage.web.stores:
        is_double = [item.dtype in ("bool", "int", "float") for item in needed]
        needed = [
            item.with_dtype(narrow[0]) if flag else item
            for item, flag in zip(needed, is_double, strict=True)
        ]
    joined = r.join_all(needed)
    if joined[:2] == r.MATRIX[:2] and _can_be_1d(scope, storage):
        return joined.with_shape([item.shape for item in needed if item.is_vector][-1])
    if scope.style > Style.IDIOMATIC and r.EMPTY in needed and joined[:2] == r.FLOAT[:2]:
        return joined.with_shape(Shape.ROW)
    return joined


def contribute(scope: Scope, storage: Storage, key: Hashable, needed: Representation) -> None:
    if is_shared(scope, storage.web.name):
        needed = get_shared_representation(scope, storage.web.name)
    storage.contributions[key] = needed
    storage.representation = _join_contributions(scope, storage)


def seed_storage(scope: Scope, storage: Storage) -> None:
    """Start from what was recorded, with `int` wherever that may turn out right."""
    web = storage.web
    if is_shared(scope, web.name):
        storage.may_be_none = True
        contribute(scope, storage, None, r.EMPTY)
    for target in (*web.definitions, *web.stores):
        alternatives = scope.observations.get_alternatives(target)
        if found := get_observed_representation(alternatives):
            is_int = found.dtype == "float" and all(
                item.is_integer_valued and item.magnitude <= FLINTMAX for item in alternatives
            )
            contribute(scope, storage, target, found.with_dtype("int") if is_int else found)


def may_hold_ints(code: Code) -> bool:
    """Whether a "float" array may have an integer dtype, so that a store would be truncated."""
    code = py.ungroup(code)
    if storage := get_storage_of(code):
        representation = storage.representation
        is_array = representation.shape is not Shape.SCALAR
        return representation.dtype != "float" or not is_array or bool(storage.int_definitions)
    if code.kind == "atom":
        if code.function:
            return True
        is_literal = code.text[:1].isdigit() or code.text[:1] == "."
        return code.text.isdigit() if is_literal else code.text[3:] not in _FLOAT_FUNCTIONS
    if code.kind == "binary":
        return code.text != "/" and all(map(may_hold_ints, code.parts))
    name = conversions.get_callee_name(code)
    if py.keyword("dtype", py.atom("float")) in code.parts or name == "float":
        return False
    if name.startswith(("rng.", "np.linalg.", "scipy.", "math.", "np.fft.")):
        return name.endswith(("integers", "permutation", "floor", "ceil", "trunc"))
    if name.startswith("np.") and name[3:] in _FLOAT_FUNCTIONS:
        return False
    if name in ("np.array", "np.column_stack", "np.vstack", "np.hstack", "np.concatenate"):
        return may_hold_ints(code.parts[1])
    if name in ("np.full", "np.append", "np.outer", "np.where", "np.maximum", "np.minimum"):
        return all(map(may_hold_ints, code.parts[1:]))
    if name:
        return not name.startswith("np.") or may_hold_ints(
            code.parts[1] if code.parts[1:] else code.parts[0]
        )
    if code.kind == "call" and code.parts[0][:2] == ("attribute", "astype"):
        return code.parts[1].text != "float"
    if code.kind == "sequence":
        return bool(code.parts) and all(map(may_hold_ints, code.parts))
    return not code.parts or may_hold_ints(code.parts[0])


def _is_accumulator_start(scope: Scope, storage: Storage, value: TypedExpression) -> bool:
    """As `s = 0` before `s = s + row`, where broadcasting makes the array."""
    web, expected = storage.web, storage.representation
    is_array = expected.kind is Kind.NUMERIC and expected.shape is not Shape.SCALAR
    if not (value.is_scalar and is_array and scope.style is Style.IDIOMATIC) or web.stores:
        return False
    scalar_reads = [
        scope.index.parents.get(read)
        for read in web.reads
        if scope.get_observed(read).may_be_scalar or read not in scope.observations.values
    ]
    return (
        bool(scalar_reads)
        and all(is_builtin_call(parent, *_BROADCASTING) for parent in scalar_reads)
        and not (web.is_parameter or is_shared(scope, web.name) or is_list(scope, storage, None))
        and not is_shifted(storage)
    )


def _reaches_store(scope: Scope, web: Web, definition: Hashable) -> bool:
    if not isinstance(definition, ir.Variable) or is_shared(scope, web.name):
        return bool(web.stores)
    return any(definition in scope.webs.reaching[get_root(store)] for store in web.stores)


def verify_logical_stores(scope: Scope, storage: Storage) -> None:
    """A store that leaves a logical array logical would keep its number in an array of doubles."""
    for store in storage.web.stores if storage.representation.dtype in ("int", "float") else ():
        statement = scope.index.parents.get(store)
        stored = scope.get_observed(statement.value) if isinstance(statement, ir.Assign) else None
        is_logical = scope.get_observed(store).classes & LOGICAL and stored and stored.classes
        if (
            is_logical
            and stored
            and not (stored.is_integer_valued and 0 <= stored.low <= stored.high <= 1)
        ):
            reason = f"a number is stored in {storage.web.name}, which may be logical or double"
            raise NoStandaloneForm(reason, store.line)


def _exceeds_flintmax(scope: Scope, web: Web) -> bool:
    """Past that, sums of `int`s stay exact where Octave's round."""
    return any(
        item.is_integer_valued and item.magnitude > FLINTMAX
        for target in web.definitions
        for item in scope.observations.get_alternatives(target)
    )


def _emit_float(code: Code) -> Code:
    return py.atom(f"{code.text}.0") if code.text.isdigit() else py.call("float", code)


def convert_for_storage(
    scope: Scope, storage: Storage, key: Hashable, value: TypedExpression
) -> TypedExpression:
    """Record the definition `key`, and give its value as the variable holds it."""
    if value.dtype == "float" and integer_uses.is_only_used_as_integer(scope, storage.web):
        value = conversions.to_int(value)
    elif value.representation == r.INT and _exceeds_flintmax(scope, storage.web):
        value = conversions.replace(value, _emit_float(value.code), dtype="float")
    needed = value.representation
    is_filled = conversions.get_callee_name(value.code) in ("np.zeros", "np.ones")
    if is_filled and needed.dtype == "float" and integer_uses.holds_indices(scope, storage.web):
        needed = needed.with_dtype("int")
    is_literal = conversions.get_callee_name(value.code) == "np.array"
    if is_literal and needed.dtype == "int" and not _is_subscript(scope, storage):
        needed = needed.with_dtype("float")
    contribute(scope, storage, key, needed)
    expected = storage.representation
    if expected.kind is Kind.MIXED and len(set(storage.contributions.values())) > 1:
        return value
    if value.shape is Shape.EMPTY and expected.shape is Shape.SCALAR:
        storage.may_be_none = True
    if _is_accumulator_start(scope, storage, value):
        storage.int_definitions.add(key)
        return value
    if value.representation == r.BOOL and expected in (r.INT, r.FLOAT):
        value = conversions.to_int(value)
    value = conversions.convert(value, expected)
    storage.int_definitions.discard(key)
    if value.is_numeric and not value.is_scalar and value.dtype == "float":
        if may_hold_ints(value.code) and _reaches_store(scope, storage.web, key):
            value = value._replace(code=conversions.cast_array(value.code, "float"))
        elif may_hold_ints(value.code):
            storage.int_definitions.add(key)
    elif value.is_scalar:
        storage.sources |= find_summands(value.code)
    if is_shifted(storage):
        value = value._replace(code=integers.shift(value.code, -1))
    return value


def find_summands(code: Code) -> set[Storage]:
    """The variables that make `code` an `int` if they all are."""
    if storage := get_storage_of(code):
        return {storage}
    is_closed = code.kind in ("group", "prefix") or (code.kind == "binary" and code.text in "+-*")
    return set().union(*map(find_summands, code.parts)) if is_closed else set()


def _is_subscript(scope: Scope, storage: Storage) -> bool:
    parents = ((read, scope.index.parents.get(read)) for read in storage.web.reads)
    return any(
        read in getattr(parent, "subscripts", ()) or isinstance(parent, ir.For)
        for read, parent in parents
    )


def emit_list_of(value: TypedExpression, axis: int | None) -> Code:
    """The list that an array starts as."""
    if value.shape is Shape.EMPTY:
        return py.list_of([])
    if axis is None:
        sequence = conversions.to_sequence(conversions.to_1d(value))
        return sequence if sequence.kind == "sequence" else py.call("list", sequence)
    if value.is_vector and (value.shape is Shape.ROW) == (axis == 0):
        return py.list_of([value.code])
    return fill("list({x}.T)" if axis else "list({x})", x=conversions.to_2d(value))


def list_final_storages(scope: Scope) -> dict[str, Storage]:
    """The variables of a script that hold Octave's values at its end."""
    emitted = {get_storage_of(atom) for atom in py.find_atoms(scope.lines)}
    final = {}
    for name, webs in scope.webs.final.items():
        storages = [scope.storages[web] for web in webs]
        is_uniform = len({(item.representation, is_shifted(item)) for item in storages}) == 1
        if (
            is_uniform
            and emitted.issuperset(storages)
            and not any(item.is_unboxed for item in storages)
        ):
            final[name] = storages[0]
    return final


def read_final_storage(scope: Scope, storage: Storage) -> TypedExpression:
    """After the last statement of a script."""
    if any(storage.web in webs for webs in scope.growth.conversions.values()):
        return TypedExpression(emit_name(storage, scope), storage.representation)
    return read_storage(scope, storage)
