"""What the emitter may assume. By default nothing, so the code raises only as Octave does."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from octport.analysis.call_graph import CallGraph
from octport.analysis.inference_policy import InferencePolicy
from octport.analysis.statement_types import infer_function
from octport.analysis.type_table import Callee, TypeTable, make_invocation
from octport.backends.python.representation import Representation
from octport.backends.python.templates import may_compute_double_quoted_template
from octport.frontend.program import Program
from octport.ir import nodes as ir
from octport.types.value_type import ValueType

type Predicate = Callable[[TypeTable], bool]


class Signature(NamedTuple):
    """The parameters of a function, as Python declares them."""

    annotations: Sequence[str | None]
    representations: Sequence[Representation | None]  # None: any that the type allows
    required_count: int = 0


class EmissionPolicy:
    counts_from_zero = True  # where a loop's counter only indexes

    def __init__(self, program: Program) -> None:
        self.program = program
        self.call_graph = CallGraph(program.functions)
        self.tracks_quotes = may_compute_double_quoted_template(self.call_graph.functions)

    def get_typed_function(self, callee: Callee) -> tuple[TypeTable, Signature]:
        count = len(callee.function.parameters)
        table = infer_function(InferencePolicy(), make_invocation(callee, None, None))
        return table, Signature([None] * count, [None] * count)

    def get_result_representations(self, function: ir.Function) -> Sequence[Representation]:
        """Of the first outputs of a named function. Others have any that their type allows."""
        return ()

    def get_result_types(self, function: ir.Function) -> Sequence[ValueType]:
        """Of the first outputs of a named function, for any call."""
        return ()

    def speculates(
        self, table: TypeTable, node: ir.Node, predicate: Predicate | None = None
    ) -> bool:
        """Whether to emit `node` in a form that gives Octave's result or raises NumPy's error.

        It raises where Octave does, and also where `predicate` fails.
        """
        return False

    def expects(self, table: TypeTable, node: ir.Node, predicate: Predicate) -> bool:
        """Whether `predicate` is likely to hold, for a choice that nothing will check."""
        return False

    def shows_storage(self, node: ir.Node, result: ValueType) -> bool:
        """Whether it may show that `result` is a range or a diagonal matrix."""
        return bool(result.storage_origins)

    def shows_text(self, closure: ir.Function) -> bool:
        return True

    def forwards_nargout(self, closure: ir.Function) -> bool:
        """Whether an anonymous function may be asked for other than one output."""
        return True

    def prefers_array(self, table: TypeTable, target: ir.Variable) -> bool:
        """Whether to hold a variable that may be 1x1 as an array."""
        return False

    def get_load_annotation(
        self, table: TypeTable, target: ir.Variable
    ) -> tuple[str | None, Representation]:
        return None, Representation()
