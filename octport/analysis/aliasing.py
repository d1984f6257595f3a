"""The variables whose memory the value of an expression may share."""

from weakref import WeakKeyDictionary

from octport.analysis.type_table import TypeTable
from octport.builtins.effects import SIDE_EFFECTS, Effect
from octport.ir import nodes as ir
from octport.ir.queries import get_effects, get_index, is_builtin_call
from octport.types import value_type as t
from octport.types.value_type import ValueType

type Aliases = frozenset[str]

FRESH: Aliases = frozenset()
ELSEWHERE: Aliases = frozenset(["?"])  # memory that no variable of this function accounts for
ANY_VARIABLE: Aliases = frozenset(["*"])


def is_immutable(value: ValueType) -> bool:
    """Whether no back end writes to such a value in place."""
    return value.classes == t.HANDLE or value.is_plain_scalar


def find_aliases(node: ir.Expression, table: TypeTable | None) -> Aliases:
    """For any output of `node`. Without a `table`, for values of any type."""

    def get_type(inner: ir.Expression) -> ValueType:
        return table.values.get(inner, t.UNKNOWN) if table else t.UNKNOWN

    def unite(nodes: list[ir.Expression]) -> Aliases:
        return FRESH.union(*(find_aliases(inner, table) for inner in nodes))

    node = table.resolve(node) if table else node
    outputs = (table and table.outputs.get(node)) or [get_type(node)]
    if all(map(is_immutable, outputs)):
        return FRESH
    match node:
        case ir.Variable(name):
            return frozenset([name])
        case ir.Index(base, subscripts):
            may_be_call = get_type(base).classes & (t.HANDLE | t.OBJECT)
            return ELSEWHERE | unite([base, *subscripts]) if may_be_call else unite([base])
        case ir.Content() | ir.Field():
            return ELSEWHERE
        case ir.CallBuiltin(arguments, nargout, _, is_syntax):
            effects = get_effects(node)
            if effects & (Effect.READS_VARIABLES | Effect.USES_CALLER_WORKSPACE):
                return ANY_VARIABLE
            is_concatenation = is_syntax and is_builtin_call(node, "horzcat", "vertcat")
            if effects & Effect.ALLOCATES or (is_concatenation and len(arguments) != 1):
                return FRESH
            # An output may also be part of an argument, another output, or the runtime's state.
            has_parts = not is_syntax and any(
                get_type(inner).classes & t.CONTAINER for inner in arguments
            )
            is_opaque = has_parts or effects & SIDE_EFFECTS or nargout not in (0, 1)
            return unite(arguments) | (ELSEWHERE if is_opaque else FRESH)
        case ir.CallFunction(arguments, nargout, function):
            if get_index(function).builtin_effects & Effect.USES_CALLER_WORKSPACE:
                return ANY_VARIABLE
            returned = function.outputs[: max(nargout, 1)] if nargout >= 0 else function.outputs
            return (
                FRESH
                if _find_fresh_outputs(function).issuperset(returned)
                else ELSEWHERE | unite(arguments)
            )
        case ir.DynamicCall(arguments, _, name):
            return ELSEWHERE | unite(arguments) | {name}
        case ir.InlineAssign(assignment, old):
            targets = {
                inner.name for inner in ir.walk(assignment) if isinstance(inner, ir.Variable)
            }
            return ELSEWHERE | targets | unite([old or assignment.value])
    return FRESH


_fresh_outputs: WeakKeyDictionary[ir.Function, set[str]] = WeakKeyDictionary()


def _find_fresh_outputs(function: ir.Function) -> set[str]:
    """The outputs that, on every path, share memory with nothing that outlives the call."""
    if function in _fresh_outputs:
        return _fresh_outputs[function]
    _fresh_outputs[function] = set()  # what a recursive call finds
    shared = {*function.parameters, *function.storage_classes, "varargout"}
    for node in get_index(function).nodes:
        match node:
            case ir.Assign(target, value) | ir.AssignEach(target, value):
                aliases = find_aliases(value, None)
                if not isinstance(target, ir.Variable):
                    shared |= aliases
                elif aliases - {target.name}:
                    shared |= aliases | {target.name}
            case ir.MultiAssign(targets, value) if aliases := find_aliases(value, None):
                shared |= aliases | {
                    target.name for target in targets if isinstance(target, ir.Variable)
                }
            case ir.CellArray() | ir.Closure() | ir.Declare():
                shared |= FRESH.union(*(find_aliases(child, None) for child in ir.children(node)))  # type: ignore[arg-type]
            case ir.Invalidate(assigned):
                shared.update(assigned)
    fresh = _fresh_outputs[function] = set(function.outputs) - shared
    return fresh
