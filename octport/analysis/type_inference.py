"""Type inference across calls, with a fixed point for recursion.

There is one inference. Only its seeds and its policy differ: call sites and data files for `port`,
live values for `run`.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from octport.analysis.inference_policy import InferencePolicy
from octport.analysis.statement_types import infer_function
from octport.analysis.type_table import Callee, Invocation, TypeTable, make_invocation
from octport.ir import nodes as ir
from octport.types.lattice import widen
from octport.types.value_type import ValueType

_MAX_CONTEXTS = 12  # invocations of one function that are kept apart before they are merged


@dataclass
class _Frame:
    requested: Invocation  # covers the recursive calls so far
    results: list[ValueType] | None = None  # what those calls were told
    is_recursive: bool = False
    is_provisional: bool = False  # it used the unsettled results of a caller


class TypeInference(InferencePolicy):
    """Follows each call into its callee, and keeps the tables."""

    def __init__(self) -> None:
        self.tables: dict[ir.Function, dict[Invocation, TypeTable]] = {}
        self._merged: dict[ir.Function, Invocation] = {}
        self._frames: dict[ir.Function, _Frame] = {}

    def infer_types(
        self, callee: Callee, argument_types: Sequence[ValueType] | None, nargout: int | None
    ) -> TypeTable:
        """The types within `callee`. They hold for these arguments, and perhaps for wider ones."""
        return self._get_table(make_invocation(callee, argument_types, nargout))

    def infer_call(self, invocation: Invocation, nargout: int | None) -> Sequence[ValueType] | None:
        function = invocation.callee.function
        if (frame := self._frames.get(function)) is None:
            return self._get_table(invocation).results
        frame.is_recursive = True
        frame.requested = frame.requested.widen(invocation)
        frames = list(self._frames.values())
        for inner in frames[list(self._frames).index(function) + 1 :]:
            inner.is_provisional = True
        return frame.results

    def _get_table(self, invocation: Invocation) -> TypeTable:
        function = invocation.callee.function
        tables = self.tables.setdefault(function, {})
        if invocation not in tables and len(tables) >= _MAX_CONTEXTS:
            invocation = self._merged[function] = self._merged.get(function, invocation).widen(
                invocation
            )
        if table := tables.get(invocation):
            return table
        frame = self._frames[function] = _Frame(invocation)
        try:
            while True:
                table = infer_function(self, frame.requested)
                results = _widen_results(frame.results, table.results)
                if not frame.is_recursive or (frame.requested, frame.results) == (
                    table.invocation,
                    results,
                ):
                    break
                frame.results = results
        finally:
            del self._frames[function]
        if not frame.is_provisional:
            tables[invocation] = table
        self.record_table(table)
        return table

    def record_table(self, table: TypeTable) -> None:
        pass


def _widen_results(
    old: list[ValueType] | None, new: list[ValueType] | None
) -> list[ValueType] | None:
    if old is None or new is None:
        return new if old is None else old
    return list(map(widen, old, new, strict=False))
