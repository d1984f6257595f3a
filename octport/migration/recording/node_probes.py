"""What instrumented code calls at calls, stores and other statements."""

import sys
from collections.abc import Sequence

from octport.analysis.observations import Alternatives, Growth, classify_growth
from octport.migration.recording.value_probes import TypeReader, ValueProbe
from octport.runtime import workspace
from octport.runtime.values import Value, shape_of


class OutputsProbe:
    """For an expression that may give any number of values."""

    def __init__(self, reader: TypeReader) -> None:
        self._reader = reader
        self._outputs: list[ValueProbe] = []

    def observe(self, result: Value) -> Value:
        """`result` is one value, or a tuple or list with one for each output."""
        values = result if type(result) is tuple or type(result) is list else (result,)
        while len(self._outputs) < len(values):
            self._outputs.append(ValueProbe(self._reader))
        for probe, value in zip(self._outputs, values, strict=False):
            probe.observe(value)
        return result

    def observe_list(self, values: Sequence[Value]) -> Sequence[Value]:
        """All the values of a comma-separated list count as its first output."""
        for value in values or (None,):
            self.observe(value)
        return values

    def get_outputs(self) -> tuple[Alternatives, ...]:
        return tuple(probe.get_alternatives() for probe in self._outputs)


class StoreProbe:
    """For an assignment to a part of a variable."""

    def __init__(self, before: ValueProbe, after: ValueProbe) -> None:
        self._before, self._after = before, after
        self.growth: set[Growth] = set()

    def observe_before(self, value: Value) -> tuple[int, ...] | None:
        return None if self._before.observe(value) is None else shape_of(value)

    def observe_after(self, value: Value, old_shape: tuple[int, ...] | None) -> None:
        self.growth.add(classify_growth(old_shape, shape_of(self._after.observe(value))))


class ResolutionProbe:
    """For a `DynamicCall`: which of its alternatives the runs took."""

    def __init__(self, name: str, reader: TypeReader) -> None:
        self._name = name
        self.variable = ValueProbe(reader)
        self.as_variable, self.as_function = OutputsProbe(reader), OutputsProbe(reader)

    def observe(self, result: Value) -> Value:
        variable = workspace.lookup(sys._getframe(1).f_locals, self._name)
        if variable is None:
            return self.as_function.observe(result)
        self.variable.observe(variable)
        return self.as_variable.observe(result)


class WorkspaceProbe:
    """For an `Invalidate`: the variables that the statement before it bound to new values."""

    def __init__(self, reader: TypeReader) -> None:
        self._reader = reader
        self._before: dict[str, Value] = {}
        self.variables: dict[str, ValueProbe] | None = None  # None until it is reached

    def observe_before(self) -> None:
        self._before = workspace.caller_variables()

    def observe_after(self) -> None:
        before, self._before = self._before, {}
        self.variables = self.variables or {}
        for name, value in workspace.caller_variables().items():
            if before.get(name) is not value:
                self.variables.setdefault(name, ValueProbe(self._reader)).observe(value)


class CoverageProbe:
    """The statements of one function that were reached, by an index that the emitter assigns."""

    def __init__(self) -> None:
        self.indices: set[int] = set()
        self.mark = self.indices.add


def take_first(value: Value, *others: Value) -> Value:
    """Lets an expression evaluate `others` for their probes alone."""
    return value
