"""Lowering of assignments."""

from octport.backends.llvm import indexing, memory
from octport.backends.llvm.abi import CHAR
from octport.backends.llvm.expressions import ExpressionLowering
from octport.backends.llvm.interface import UnsupportedError
from octport.backends.llvm.primitives.concatenation import concatenate
from octport.backends.llvm.scopes import NO_VALUE
from octport.backends.llvm.values import Array, Sharing, Value, count_elements, to_array
from octport.ir import nodes as ir
from octport.ir.queries import find_read, get_appended, get_index, get_root_name, is_builtin_call


def lower_assignment(scope: ExpressionLowering, node: ir.Assign) -> None:
    match node.target:
        case ir.Variable(name):
            scope.assign(
                name, _lower_assigned_value(scope, node), scope.table.assigned[node.target]
            )
        case ir.Index(ir.Variable() as root):
            _store_elements(scope, node, node.target, root)
        case _:
            raise UnsupportedError("an assignment to a field or a cell")


def _lower_assigned_value(scope: ExpressionLowering, node: ir.Assign) -> Value:
    if appended := get_appended(node):
        blocks = map(scope.lower, node.value.arguments)  # type: ignore[attr-defined]
        return concatenate(appended[0] == "vertcat", scope.builder, *blocks, in_place=True)
    value = scope.lower(node.value)
    if node.is_compound and isinstance(value, Array):
        _guard_same_shape(scope, node.value, value)
    return value


def _guard_same_shape(scope: ExpressionLowering, update: ir.Expression, result: Array) -> None:
    """Octave updates an array in place for `x += y`, and so cannot broadcast `x`."""
    if is_builtin_call(update, "plus", "minus", "times", "rdivide", "and", "or"):
        builder, old = scope.builder, scope.lower(update.arguments[0])  # type: ignore[attr-defined]
        if isinstance(old, Array):
            lengths = (old.rows, old.columns), (result.rows, result.columns)
            is_same = builder.conjoin(*map(builder.test_equal, *lengths, strict=True))
            is_scalar = builder.test_equal(count_elements(builder, old), 1)
            builder.guard(builder.disjoin(is_scalar, is_same))


def _store_elements(
    scope: ExpressionLowering, node: ir.Assign, target: ir.Index, root: ir.Variable
) -> None:
    builder, variable = scope.builder, scope.get_variable(root.name)
    old = scope.find_binding(root.name) or variable.read_for_store(scope.table.values[root])
    subscripts, value = scope.lower_subscripts(target, old), scope.lower(node.value)
    if old is NO_VALUE:
        element = to_array(builder, value).element
        builder.guard(element != CHAR)
        old = Array(element, 0, 0, lambda row, column: 0)
    if not (array := to_array(builder, old)).memory:
        array = variable.write(memory.copy_array(builder, array))
    store = indexing.ElementStore(
        builder, array, None if node.is_compound or _was_read(scope, node) else variable.write
    )
    result = memory.mark_shared(store.emit(subscripts, value), Sharing.MUTABLE)
    if result.is_scalar or scope.table.assigned[target].is_scalar:
        scope.assign(root.name, result, scope.table.assigned[target])
    else:
        scope.bind(root.name, result)


def _was_read(scope: ExpressionLowering, store: ir.Assign) -> bool:
    """Whether the same elements have just been read, so that `store` needs no code for growth."""
    text, names = repr(store.target), find_read(list(ir.walk(store.target)))
    predecessors, statement = get_index(scope.function).predecessors, store
    while not any(isinstance(x, ir.Index) and repr(x) == text for x in ir.walk(statement.value)):
        previous = predecessors.get(statement)
        if not isinstance(previous, ir.Assign) or get_root_name(previous.target) in names:
            return False
        statement = previous
    return True


def lower_multiple_assignment(scope: ExpressionLowering, node: ir.MultiAssign) -> None:
    outputs = scope.lower_outputs(node.value)
    scope.builder.guard(len(outputs) >= len(node.targets))
    for target, output in zip(node.targets, outputs, strict=False):
        if isinstance(target, ir.Variable):
            scope.assign(target.name, output, scope.table.assigned[target])
        else:
            scope.builder.guard(isinstance(target, ir.Ignored))
