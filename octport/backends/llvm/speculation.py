"""The policy under which a kernel's types are inferred: real, 2-D, and without degenerate shapes.

The types are predictions. Each read of a variable guards its type and each primitive its operands,
so a wrong prediction costs a rollback and never a wrong result.
"""

from collections.abc import Callable, Hashable
from functools import reduce

from octport.analysis.type_inference import TypeInference
from octport.analysis.type_table import Callee, TypeTable
from octport.backends.llvm import abi
from octport.backends.llvm.inputs import STRUCT, InputReader
from octport.backends.llvm.primitives import PRIMITIVES
from octport.backends.llvm.variables import CLASSES
from octport.ir import nodes as ir
from octport.runtime import workspace
from octport.runtime.values import Value
from octport.types import arithmetic
from octport.types import value_type as t
from octport.types.lattice import MAX_DEPTH
from octport.types.value_type import Extent, ValueType

# From a `HandleTarget.key` to the function and the names of the variables that it captures.
type FunctionFinder = Callable[[Hashable], tuple[ir.Function, list[str]] | None]

_EXTENTS = {0: t.ZERO, 1: t.ONE, abi.MANY: Extent(2)}
_UNSUPPORTED_NODES = (
    *(ir.Display, ir.Delete, ir.AssignEach, ir.Load, ir.Invalidate, ir.Try, ir.UnwindProtect),
    *(ir.Closure, ir.Unsupported),
)


class SpeculativeInference(TypeInference):
    def __init__(self, reader: InputReader, find_function: FunctionFinder) -> None:
        super().__init__()
        self.reader, self.find_function = reader, find_function

    def get_live_type(self, value: Value, depth: int = MAX_DEPTH) -> ValueType:
        """The type of every value that has the signature of `value`."""
        signature = self.reader.get_signature(value)
        if isinstance(signature, abi.Layout):
            elements = t.make_elements(CLASSES.get(signature.element, t.CELL))
            return elements.with_shape(_EXTENTS[signature.rows], _EXTENTS[signature.columns])
        if signature in CLASSES:
            return t.make_elements(CLASSES[signature]).as_scalar()
        if signature == STRUCT and depth:
            fields = vars(value).items()
            return t.make_struct({name: self.get_live_type(x, depth - 1) for name, x in fields})
        if isinstance(signature, tuple) and depth and (target := self.find_target(value, depth)):
            return t.make_handle(target)
        return t.NO_VALUE if value is None else t.UNKNOWN

    def find_target(self, handle: Value, depth: int = MAX_DEPTH) -> Callee | str | None:
        key, captured = self.reader.resolve_handle(handle)  # type: ignore[misc]
        if isinstance(key, str):
            return key
        if (definition := self.find_function(key)) is None:
            return None
        function, names = definition
        types = (self.get_live_type(value, depth - 1) for value in captured)
        return Callee(function, tuple(zip(names, types, strict=True)))

    def get_shared_type(self, function: ir.Function, name: str) -> ValueType:
        is_global = function.storage_classes[name] == "global"
        holder = vars(workspace.GLOBALS) if is_global else self.reader.variables
        return self.get_live_type(holder.get(name))

    def refine_value(self, table: TypeTable, node: ir.Expression, value: ValueType) -> ValueType:
        if isinstance(node, ir.Variable):
            table.guards[node] = _narrow_elements(value)  # with every shape that it may have
        elif isinstance(node, ir.CallBuiltin) and value.classes == t.ANY_CLASS:
            # A builtin whose type rule gave up is predicted to be elementwise.
            operands = (table[argument] for argument in node.arguments)
            value = reduce(
                lambda left, right: arithmetic.broadcast(t.UNKNOWN, left, right), operands, t.NUMBER
            )
        return _narrow_shape(_narrow_elements(value))

    def refine_assigned(self, table: TypeTable, target: ir.Variable, value: ValueType) -> ValueType:
        return _narrow_shape(_narrow_elements(value))

    def assumes_iterations(self, table: TypeTable, loop: ir.For) -> bool:
        return True

    def assumes_defined(self, table: TypeTable, call: ir.DynamicCall) -> bool:
        return True

    def assumes_unreached(self, node: ir.Node) -> bool:
        """What a kernel leaves to a lower tier must not widen the types of the rest."""
        if isinstance(node, ir.CallBuiltin):
            return node.name not in PRIMITIVES
        if isinstance(node, ir.Assign):
            return get_stored_variable(node.target) is None
        return isinstance(node, _UNSUPPORTED_NODES)


def get_stored_variable(target: ir.Expression) -> ir.Variable | None:
    """The `x` of the targets that a kernel can assign to: `x` and `x(...)`."""
    variable = target.base if isinstance(target, ir.Index) else target
    return variable if isinstance(variable, ir.Variable) else None


def _narrow_elements(value: ValueType) -> ValueType:
    if not value.classes & t.DOUBLE_LIKE:
        return value
    if value.is_a(t.DOUBLE_LIKE) and value.complexity == t.REAL and value.is_2d:
        return value
    return value._replace(classes=value.classes & t.DOUBLE_LIKE, complexity=t.REAL, is_2d=True)


def _narrow_shape(value: ValueType) -> ValueType:
    """A length that is not constant is predicted to be above 1, or else to be 1."""
    if value.is_scalar or not value.classes:
        return value
    rows, columns = (
        extent._replace(low=max(extent.low, min(extent.high, 2)))
        for extent in (value.rows, value.columns)
    )
    return value._replace(rows=rows, columns=columns)
