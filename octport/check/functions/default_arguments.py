"""Values for the optional parameters that no real call passes: the function's own defaults."""

from collections.abc import Sequence
from itertools import takewhile

from octport.bridge import Call
from octport.check.functions.cases import Case, InputCategory
from octport.check.functions.instrumentation import Instrumenter
from octport.check.functions.octave_side import MAX_COST_LIMIT, OctaveRunner
from octport.check.functions.signature import get_assigned_names
from octport.runtime.values import Value
from octport.syntax import nodes as n


class _ParameterRecorder(Instrumenter):
    prefix = "octport_defaults_"

    def emit_block(self, body: Sequence[n.Stmt], owner: n.Node) -> list[str]:
        parameters = self.function.parameters if owner is self.signature.function else []
        records = [_emit_record(parameter.name) for parameter in parameters if parameter.default]
        return [*records, *super().emit_block(body, owner)]

    def emit_statement(self, statement: n.Stmt) -> list[str]:
        lines = super().emit_statement(statement)
        if isinstance(statement, n.ExprStmt) and self.function is self.signature.function:
            names = get_assigned_names(statement.value)
            lines += [_emit_record(name) for name in names if name in self.signature.parameters]
        return lines


def _emit_record(name: str) -> str:
    return f'octport_record("{name}", {name});'


def complete_arguments(octave: OctaveRunner, bases: Sequence[Case]) -> list[Case]:
    """The longest of `bases` with its default arguments passed explicitly, if it has any."""
    base = max(bases, key=lambda case: len(case.args))
    missing_names = octave.signature.named_parameters[len(base.args) :]
    if not missing_names or octave.get_cost(base) > MAX_COST_LIMIT:
        return []
    recorder = _ParameterRecorder(octave.signature)
    if not any(_emit_record(missing_names[0]) in text for text in recorder.sources.values()):
        return []
    recorder.install(octave.sessions.octave)
    call = Call(recorder.entry_name, base.args, octave.get_nargout(base))
    outputs = octave.run_batch([call, Call("octport_record", (), 1)])[1].outputs
    first_values: dict[str, Value] = {}
    for record in outputs[0].flat if outputs else ():
        first_values.setdefault(*record.flat)
    defaults = [first_values[name] for name in takewhile(first_values.__contains__, missing_names)]
    origin = f"{base.origin} and its default arguments"
    case = Case((*base.args, *defaults), origin, InputCategory.SIMILAR, base.nargout)
    affordable = octave.select_affordable([case], MAX_COST_LIMIT, MAX_COST_LIMIT)
    return octave.run_cases(affordable) if defaults else []
