"""Which doubles may be held as `int`, judged by their uses.

half = n / 2;  x(half), x(half + 1)        half = n // 2, since Octave fails on a fraction
idx = zeros(m, 1);  idx(i) = j             idx = np.zeros(m, dtype=int)
"""

from octport.analysis.webs import Web
from octport.backends.common.code import COMPARISON_OPERATORS
from octport.backends.numpy.scope import Scope
from octport.ir import nodes as ir
from octport.ir.queries import is_builtin_call
from octport.types import value_type as t

_TRANSPOSES = ("transpose", "ctranspose")
_ARITHMETIC = ("plus", "minus", "times", "mtimes", "colon", "horzcat", *_TRANSPOSES)
_SIZE_QUERIES = ("length", "numel", "size", "isempty", "rows", "columns")
_CONSTRUCTORS = ("zeros", "ones", "eye", "cell", "rand", "randn")


def _get_parent(scope: Scope, node: ir.Node) -> ir.Node | None:
    parent = scope.index.parents.get(node)
    return scope.webs.resolve(parent) if isinstance(parent, ir.Expression) else parent


def is_subscript(scope: Scope, node: ir.Node) -> bool:
    """Of an array or a cell, and not the argument of a handle or the key of a map."""
    parent = _get_parent(scope, node)
    return (
        isinstance(parent, ir.Index | ir.Content)
        and node in parent.subscripts
        and not scope.get_observed(parent.base).classes & (t.HANDLE | t.OBJECT)
    )


def _must_be_integer(scope: Scope, node: ir.Node) -> bool:
    parent = _get_parent(scope, node)
    if isinstance(parent, ir.CallBuiltin) and parent.name == "reshape":
        return node in parent.arguments[1:]
    return is_subscript(scope, node) or bool(parent and is_builtin_call(parent, *_CONSTRUCTORS))


def _ends_in_integer_use(scope: Scope, node: ir.Node) -> bool:
    parent = scope.index.parents.get(node)
    if isinstance(parent, ir.For):
        return is_builtin_call(node, "colon")
    if parent and is_builtin_call(parent, *_ARITHMETIC):
        return _ends_in_integer_use(scope, parent)
    return _must_be_integer(scope, node)


def _list_branches(scope: Scope, node: ir.Node) -> set[ir.Node]:
    conditional = ir.Branch | ir.ShortCircuit | ir.Try
    return {outer for outer in scope.index.get_ancestors(node) if isinstance(outer, conditional)}


def is_only_used_as_integer(scope: Scope, web: Web) -> bool:
    """Whether Octave fails unless the variable is an integer, so that one cast serves all reads."""
    if web.stores or web.is_parameter or web.is_output or len(web.definitions) != 1:
        return False
    observed = scope.get_observed(web.definitions[0])
    if observed.classes != t.DOUBLE or not observed.is_integer_valued or observed.may_be_nan:
        return False
    branches = _list_branches(scope, web.definitions[0])
    return all(_ends_in_integer_use(scope, read) for read in web.reads) and any(
        _must_be_integer(scope, read) and _list_branches(scope, read) <= branches
        for read in web.reads
    )


def _is_assigned_an_index(scope: Scope, target: ir.Node, depth: int = 0) -> bool:
    match scope.index.parents.get(target):
        case ir.For(values):
            return is_builtin_call(values, "colon")
        case ir.MultiAssign(targets, value):
            return is_builtin_call(value, "min", "max") and target is not targets[0]
        case ir.Assign(_, ir.Constant()):
            return depth > 0
        case ir.Assign(_, ir.Variable() as value) if depth < 2:
            web = scope.webs[value]
            return not (web.is_parameter or web.stores) and all(
                _is_assigned_an_index(scope, item, depth + 1) for item in web.definitions
            )
    return False


def holds_indices(scope: Scope, web: Web) -> bool:
    """Whether only loop counters and the indices of extrema are stored in the array."""
    return bool(web.stores) and all(_is_assigned_an_index(scope, store) for store in web.stores)


def accepts_int_array(scope: Scope, web: Web) -> bool:
    """Whether no read does arithmetic, in which NumPy's integers could overflow."""

    def is_safe(node: ir.Node) -> bool:
        parent = scope.index.parents.get(node)
        is_selection = isinstance(parent, ir.Index) and parent.base is node
        if parent and (is_selection or is_builtin_call(parent, *_TRANSPOSES)):
            return is_safe(parent)
        if isinstance(parent, ir.CallFunction) and parent.function is not scope.function:
            position = parent.arguments.index(node)  # type: ignore[arg-type]
            return position in scope.project.get_interface(parent.function).int_array_parameters
        return is_subscript(scope, node) or is_builtin_call(
            parent, *COMPARISON_OPERATORS, *_SIZE_QUERIES
        )

    return not (web.stores or web.is_output) and all(map(is_safe, web.reads))
