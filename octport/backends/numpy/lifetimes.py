"""Whether the memory of an array can outlive the statements that read it."""

from octport.analysis.liveness import READ, READ_BY_NAME, REBIND, get_liveness
from octport.analysis.webs import Web
from octport.backends.numpy.scope import Scope
from octport.ir import nodes as ir
from octport.ir.queries import is_builtin_call
from octport.types import value_type as t

# Builtins whose result is in new memory, and which keep no reference to an argument.
_COMPUTING = (
    "plus minus times rdivide ldivide power mtimes mrdivide mldivide uminus eq ne lt le gt ge and"
    " or not sqrt exp log sin cos tanh norm dot size numel length rows columns isempty zeros ones"
    " eye rand randn linspace printf fprintf sprintf disp"
).split()
# Those that return a scalar argument itself, and new memory for an array.
_REDUCING = "sum prod mean max min any all abs".split()


def _is_consumed(scope: Scope, node: ir.Node) -> bool:
    """Whether no reference to the array `node` remains after its statement."""
    parent = scope.index.parents.get(node)
    parent = scope.webs.resolve(parent) if isinstance(parent, ir.Expression) else parent
    match parent:
        case ir.Index(base) if base is node:
            return scope.get_type(parent).is_scalar or _is_consumed(scope, parent)
        case ir.CallBuiltin(name="transpose" | "ctranspose"):
            return _is_consumed(scope, parent)
        case ir.CallBuiltin(arguments, _, name) if name in _REDUCING:
            return len(arguments) == 1
        case ir.Assign(ir.Index(ir.Variable() as root) as target):  # NumPy copies the elements
            is_numeric = scope.get_observed(target).classes == t.DOUBLE
            return is_numeric and scope.webs[root] not in scope.growth.lists
    return isinstance(parent, ir.Display | None) or is_builtin_call(parent, *_COMPUTING)


def _get_statement(scope: Scope, node: ir.Node) -> ir.Node | None:
    ancestors = scope.index.get_ancestors(node)
    return next((item for item in ancestors if isinstance(item, ir.Statement)), None)


def _is_local(scope: Scope, web: Web) -> bool:
    function = scope.function
    return web.name not in function.storage_classes and not function.exports_variables


def is_dead_at_stores(scope: Scope, view: Web, source: Web) -> bool:
    """Whether nothing can read `view` after a store to `source`."""
    is_result = view.is_output or scope.function.is_script
    if is_result or not (_is_local(scope, view) and _is_local(scope, source)):
        return False
    for store in source.stores:
        later = get_liveness(scope.function).after.get(scope.index.parents[store])
        if later is None or (READ, view.name) in later or READ_BY_NAME in later:
            return False
    return all(_is_consumed(scope, read) for read in view.reads)


def owns_memory(scope: Scope, web: Web) -> bool:
    """Whether no other value shares the memory of the array when it is assigned again."""
    if web.is_parameter or not _is_local(scope, web):
        return False
    for target in web.definitions:
        statement = scope.index.parents.get(target)
        if not (isinstance(statement, ir.Assign) and is_builtin_call(statement.value, *_COMPUTING)):
            return False
    for read in web.reads:
        statement = _get_statement(scope, read)
        later = get_liveness(scope.function).before.get(statement) if statement else None
        if (later is None or (REBIND, web.name) in later) and not _is_consumed(scope, read):
            return False
    return True
