"""What distinguishes one use of type inference from another. The defaults assume nothing."""

from collections.abc import Sequence

from octport.analysis.type_table import Callee, Invocation, TypeTable
from octport.ir import nodes as ir
from octport.types import value_type as t
from octport.types.value_type import ValueType


class InferencePolicy:
    def infer_call(self, invocation: Invocation, nargout: int | None) -> Sequence[ValueType] | None:
        """The types of the first outputs of a call; None if it never returns."""
        return []

    # Speculation. A policy that narrows a type records in `table.guards` what must be checked.

    def refine_value(self, table: TypeTable, node: ir.Expression, value: ValueType) -> ValueType:
        return value

    def refine_assigned(self, table: TypeTable, target: ir.Variable, value: ValueType) -> ValueType:
        """The type of a variable that is assigned `value` as a whole."""
        return value

    def assumes_in_bounds(self, table: TypeTable, target: ir.Index, value: ir.Expression) -> bool:
        """Whether an assignment to elements never enlarges the array."""
        return False

    def assumes_iterations(self, table: TypeTable, loop: ir.For) -> bool:
        """Whether the variable of a loop that never runs may be left undefined, and not empty."""
        return False

    def assumes_defined(self, table: TypeTable, call: ir.DynamicCall) -> bool:
        """Whether a name that is a variable on some paths is one."""
        return False

    def assumes_unreached(self, node: ir.Node) -> bool:
        """Whether the code that these types are for never runs past the start of `node`."""
        return False

    # Profiling.

    def get_loaded_type(
        self, table: TypeTable, target: ir.Variable, in_file: ValueType
    ) -> ValueType:
        """The type of a variable that `load` defines, given its type in today's file."""
        return t.UNKNOWN

    def get_invalidated_type(
        self, function: ir.Function, node: ir.Invalidate, name: str, old: ValueType
    ) -> ValueType:
        return t.UNKNOWN._replace(may_be_undefined=node.may_remove or old.may_be_undefined)

    def get_shared_type(self, function: ir.Function, name: str) -> ValueType:
        """The type of a global or persistent variable that other code may have assigned."""
        return t.UNKNOWN

    def expand_call(
        self,
        call: ir.CallBuiltin,
        arguments: Sequence[ValueType],
        environment: dict[str, ValueType],
    ) -> ir.Expression | None:
        """An expression to infer in place of `call`, as for `eval` of a known text."""
        return None

    def record_shared_type(self, function: ir.Function, name: str, value: ValueType) -> None:
        pass

    def record_handle(self, callee: Callee) -> None:
        pass

    def record_escape(self, value: ValueType) -> None:
        """`value` goes where inference cannot follow it."""

    def record_display(self, value: ValueType) -> None:
        pass
