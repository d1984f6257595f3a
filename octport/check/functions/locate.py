"""The first variable of a function that differs from its port's, and the line that sets it."""

from collections import defaultdict
from itertools import product

import numpy as np

from octport.bridge import Call
from octport.check.causes import Cause, Diagnosis
from octport.check.compare import compare
from octport.check.forms import as_numbers
from octport.check.functions.cases import Case
from octport.check.functions.conventions import Convention
from octport.check.functions.differential_test import DifferentialTest
from octport.check.functions.exclusions import CaseResult
from octport.check.functions.instrumentation import Instrumenter
from octport.check.functions.port_side import Target
from octport.check.functions.port_trace import Step, Trace, trace_port
from octport.check.functions.signature import get_assigned_names
from octport.check.results import Verdict
from octport.runtime.values import Array
from octport.syntax import nodes as n


class _AssignmentRecorder(Instrumenter):
    prefix = "octport_recorded_"

    def emit_statement(self, statement: n.Stmt) -> list[str]:
        lines = super().emit_statement(statement)
        if isinstance(statement, n.ExprStmt) and self.function is self.signature.function:
            for name in get_assigned_names(statement.value):
                lines.append(f'octport_record({statement.line}, "{name}", {name});')
        return lines


def has_accidental_broadcast(test: DifferentialTest, case: Case, convention: Convention) -> bool:
    may_broadcast = test.policy.allows_other_calling_convention
    return may_broadcast and bool(_trace_port(test, case, convention).broadcast)


def _trace_port(test: DifferentialTest, case: Case, convention: Convention) -> Trace:
    detects_broadcast = test.policy.allows_other_calling_convention
    return test.run_port_job(trace_port, case, convention, detects_broadcast).value or Trace()


def _trace_octave(test: DifferentialTest, case: Case) -> list[Step]:
    recorder = _AssignmentRecorder(test.signature)
    recorder.install(test.octave.sessions.octave)
    call = Call(recorder.entry_name, case.args, test.octave.get_nargout(case))
    outputs = test.octave.run_batch([call, Call("octport_record", (), 1)])[1].outputs
    records = [record.ravel() for record in outputs[0].flat] if outputs else []
    steps = [(int(line), name, as_numbers(value)) for line, name, value in records]
    return [Step(line, name, array) for line, name, array in steps if array is not None]


def locate_findings(test: DifferentialTest, result: CaseResult, convention: Convention) -> None:
    """Give the findings their lines, and put before them a variable that differed earlier."""
    signature, findings = test.signature, result.findings
    for finding in findings:
        variable = finding.subject.replace("{", ".").replace("(", ".").partition(".")[0]
        if variable in signature.outputs:
            finding.line = finding.line or signature.find_last_assignment(variable)
    first = findings[0]
    if first.verdict is not Verdict.DIFFERS or first.subject not in signature.outputs:
        return
    trace = _trace_port(test, result.case, convention)
    if trace.broadcast:
        is_other_cause = first.diagnosis and first.diagnosis.cause is not Cause.BROADCAST
        alternative = first.diagnosis if is_other_cause else None
        first.diagnosis = Diagnosis(Cause.BROADCAST, trace.broadcast, alternative)
    is_in_port_file = isinstance(test.port, Target) and trace.file == str(test.port.file)
    for finding in findings if is_in_port_file else ():
        lines = [step.line for step in trace.steps if step.name == finding.subject and step.line]
        finding.port_line = lines[-1] if lines else trace.return_line
    if not (steps := _find_first_difference(_trace_octave(test, result.case), trace.steps)):
        return
    expected, actual = steps
    origin = next((finding for finding in findings if finding.subject == expected.name), None)
    if origin is None and (
        earlier := compare(actual.value, expected.value, expected.name).findings
    ):
        origin = earlier[0]
        origin.message = f"the first variable to differ; {origin.message}"
    if origin:
        origin.line, origin.port_line = expected.line, actual.line if is_in_port_file else None
        result.findings = [origin, *(finding for finding in findings if finding is not origin)]


def _find_first_difference(octave: list[Step], python: list[Step]) -> tuple[Step, Step] | None:
    """The earliest step after which a variable never again holds a value that the port's held.

    A hand-written port may fill an array in another order, or not initialise it with zeros.
    """
    actual_by_name, expected_by_name = _group_by_name(python), _group_by_name(octave)
    differences = []
    for name in actual_by_name.keys() & expected_by_name.keys():
        actual_steps, expected_steps = actual_by_name[name], expected_by_name[name]
        matches = _match_steps(actual_steps, expected_steps)
        matched_rows = np.flatnonzero(matches.any(axis=1))
        unmatched_expected = expected_steps[matched_rows[-1] + 1 if matched_rows.size else 0 :]
        unmatched_actual = [
            step
            for step, column in zip(actual_steps, matches.T, strict=True)
            if step.line and not column.any()
        ]
        if unmatched_expected and unmatched_actual:
            differences.append((_find_nonzero(unmatched_expected), _find_nonzero(unmatched_actual)))
    order = {id(step): index for index, step in enumerate(octave)}
    return min(differences, key=lambda steps: order[id(steps[0])], default=None)


def _find_nonzero(steps: list[Step]) -> Step:
    return next((step for step in steps if step.value.any()), steps[-1])


def _group_by_name(steps: list[Step]) -> dict[str, list[Step]]:
    groups = defaultdict(list)
    for step in steps:
        groups[step.name].append(step)
    return groups


def _match_steps(actual_steps: list[Step], expected_steps: list[Step]) -> Array:
    """Whether each expected step (a row) holds the value of each actual step (a column).

    Lenient, since a local variable may be transposed or a 0-based index, and be correct.
    """
    variants_by_size = defaultdict(list)
    for column, step in enumerate(actual_steps):
        offsets = (0, 1) if step.value.dtype.kind == "i" else (0,)
        for entries, offset in product((step.value.ravel(), step.value.ravel("F")), offsets):
            variants_by_size[entries.size].append((column, entries + offset))
    stacks = {
        size: [np.array(part) for part in zip(*variants, strict=True)]
        for size, variants in variants_by_size.items()
    }
    matches = np.zeros((len(expected_steps), len(actual_steps)), bool)
    for row, step in enumerate(expected_steps):
        if step.value.size in stacks:
            columns, values = stacks[step.value.size]
            expected = step.value.ravel() * 1.0
            tolerance = 1e-13 * np.abs(np.nan_to_num(expected)).max(initial=0)
            is_close = np.isclose(values, expected, rtol=1e-9, atol=tolerance, equal_nan=True)
            matches[row, columns[is_close.all(axis=1)]] = True
    return matches
