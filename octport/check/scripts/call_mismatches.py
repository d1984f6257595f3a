"""Where a port first goes wrong: the mismatched calls of a lockstep run, and its assignments."""

import math
from collections import defaultdict
from collections.abc import Sequence
from itertools import takewhile

from octport.check.diagnose import diagnose_sample_size
from octport.check.results import Finding, Verdict
from octport.check.rounding import ARRAY_FACTOR, CHAOS, compute_relative_error, has_drifted
from octport.check.scripts.execution_trace import Assignment, TracedCall
from octport.check.scripts.lockstep_replay import DivergentCall, Mismatch
from octport.check.scripts.port_execution import PortRun
from octport.check.scripts.recording import Recording
from octport.check.scripts.source_analysis import SourceAnalysis
from octport.check.scripts.spread import UnpredictableFinding, compare_with_runs
from octport.check.scripts.text import align_last_digits, compare_text, mask_numbers
from octport.check.scripts.values import substitute_graphics_handles
from octport.check.scripts.variables import is_zero_based
from octport.runtime.spelling import variable_name

Calls = dict[int, TracedCall]


def select_representatives(mismatches: list[Mismatch], calls: Calls) -> list[Mismatch]:
    """Of each function: the first mismatch, the worst two, and the first in printed text."""
    by_function = defaultdict(list)
    for mismatch in mismatches:
        by_function[calls[mismatch.key].name].append(mismatch)
    keys = set()
    for group in by_function.values():
        worst = sorted(group, key=lambda mismatch: -mismatch.relative_error)[:2]
        in_text = [mismatch for mismatch in group if mismatch.printed is not None][:1]
        keys |= {mismatch.key for mismatch in [group[0], *worst, *in_text]}
    return [mismatch for mismatch in mismatches if mismatch.key in keys]


def discard_side_effects(calls: Calls, baseline: Calls) -> None:
    """Remove from the repetitions in `calls` the changes that perturbation did not cause.

    After its repetitions a call is made unperturbed, and must give what it gave in `baseline`.
    If it does not, the repetitions have consumed something, such as an open file.
    """
    expected_calls = {call.label: call for call in baseline.values()}
    controls = {(call.label, call.parent): call for call in calls.values() if not call.perturbation}
    for key, repetition in list(calls.items()):
        if not repetition.perturbation:
            continue
        expected = expected_calls.get(repetition.label)
        control = controls.get((repetition.label, repetition.parent))
        if not (expected and control):
            del calls[key]
            continue
        triples = zip(repetition.outputs, control.outputs, expected.outputs, strict=False)
        calls[key] = repetition._replace(
            outputs=tuple(
                original if compute_relative_error(unperturbed, original, 0.0) else perturbed
                for perturbed, unperturbed, original in triples
            ),
            printed=repetition.printed if control.printed == expected.printed else expected.printed,
        )


def evaluate_mismatch(mismatch: Mismatch, expected: Recording, perturbed: Calls) -> list[Finding]:
    """`perturbed` holds Octave's repetitions of the same call on perturbed arguments."""
    call = expected.calls[mismatch.key]
    repetitions = {
        key: other
        for key, other in perturbed.items()
        if other.perturbation and other.label == call.label
    }
    subject, function = f"call {call.ordinal} of {call.name}", expected.functions[call.name]
    findings = []
    outputs = call.outputs[: len(mismatch.outputs) if call.nargout == 0 else None]
    if mismatch.relative_error:
        names = [f"{subject}, output {name}" for name in function.outputs]
        runs = [other.outputs[: len(outputs)] for other in repetitions.values()]
        findings += compare_with_runs(mismatch.outputs, outputs, names, runs).findings
        diagnose_sample_size(findings, call.args)
    if (printed := mismatch.printed) is not None:
        # An error in the outputs can change a last printed digit, which no repetition need do.
        printed = align_last_digits(printed, call.printed) if mismatch.relative_error else printed
        texts = [other.printed for other in repetitions.values()]
        text_findings = compare_text(printed, call.printed, f"{subject}, printed text", texts)
        if text_findings and outputs and _is_varying_log(printed, call, expected.calls, perturbed):
            message = f"{text_findings[0].message}; Octave's own logs end differently too"
            text_findings = [Finding(text_findings[0].subject, message, Verdict.SENSITIVE)]
        findings += text_findings
    inner_runs = [_list_inner_calls(perturbed, key) for key in repetitions]
    divergent_call = mismatch.divergent_call
    if divergent_call and (causes := _evaluate_arguments(divergent_call, expected, inner_runs)):
        findings = causes + findings
    elif not all(finding.verdict.passes for finding in findings) and (
        spread := _get_function_spread(mismatch, expected.calls, perturbed)
    ):
        message = (
            f"it ends {_describe_distance(mismatch.relative_error)}; Octave's own calls of it end "
            f"{_describe_distance(spread)} when their inputs move by one ulp"
        )
        findings = [UnpredictableFinding(subject, message, Verdict.SENSITIVE)]
    for finding in findings:
        if finding.line is None:
            finding.file = expected.source_directory / function.file_name
            finding.line = function.line
            if call.file:
                finding.message += f" (called from {call.file.name}:{call.line})"
    return findings


def _is_varying_log(printed: str, call: TracedCall, calls: Calls, perturbed: Calls) -> bool:
    """Whether `printed` has the lines of `call`'s text, and agrees for as long as it is stable.

    Rounding decides the last iterations of a converged search, so its outputs are the evidence.
    """
    originals = {other.label: other.printed for other in calls.values()}
    stable_lengths = [
        _count_common_lines(other.printed, originals[other.label])
        for other in perturbed.values()
        if other.perturbation and other.name == call.name
        if other.printed != originals[other.label]
    ]
    actual_lines, expected_lines = (
        set(map(mask_numbers, text.splitlines())) for text in (printed, call.printed)
    )
    stable_length = min([*stable_lengths, len(call.printed.splitlines())])
    is_stable_part_equal = _count_common_lines(printed, call.printed) >= stable_length // 2
    return bool(stable_lengths) and is_stable_part_equal and actual_lines == expected_lines


def _count_common_lines(first: str, second: str) -> int:
    """The number of leading lines that are equal."""
    pairs = zip(first.splitlines(), second.splitlines(), strict=False)
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))


def _describe_distance(error: float) -> str:
    return f"a relative {error:.2g} away" if math.isfinite(error) else "with another shape"


def _get_function_spread(mismatch: Mismatch, calls: Calls, perturbed: Calls) -> float:
    """The spread over all repeated calls of the function, if it explains `mismatch`; else 0.

    A few repetitions of one call can all miss the tie that the port met.
    """
    name = calls[mismatch.key].name
    originals = {call.ordinal: call for call in calls.values() if call.name == name}
    spreads = [
        compute_relative_error(call.outputs, originals[call.ordinal].outputs)
        for call in perturbed.values()
        if call.perturbation and call.name == name
    ]
    spread = max(spreads, default=0.0)
    return spread if spread > CHAOS and mismatch.relative_error <= ARRAY_FACTOR * spread else 0.0


def _list_inner_calls(calls: Calls, parent: int) -> list[TracedCall]:
    return [call for call in calls.values() if call.parent == parent]


def _evaluate_arguments(
    divergent_call: DivergentCall, expected: Recording, runs: list[list[TracedCall]]
) -> list[Finding]:
    """A wrong step changes an inner call's arguments long before Octave's own runs diverge."""
    inner = expected.calls[divergent_call.key]
    if len(divergent_call.args) != len(inner.args):
        return []
    siblings, *runs = (
        [call for call in inner_calls if call.name == inner.name]
        for inner_calls in (_list_inner_calls(expected.calls, inner.parent), *runs)
    )
    index = next(index for index, call in enumerate(siblings) if call is inner)
    if any(len(run) <= index for run in runs):
        return []  # Octave's own runs had diverged by then
    names = expected.functions[inner.name].parameters
    step = f"of {inner.name}, at step {index + 1} of {expected.calls[inner.parent].name}"
    findings = []
    for position, (actual, argument) in enumerate(
        zip(divergent_call.args, inner.args, strict=True)
    ):
        perturbed = [value for run in runs for value in run[index].args[position : position + 1]]
        if argument is not None and not has_drifted(actual, argument, perturbed):
            subject = f"argument {names[min(position, len(names) - 1)]} {step}"
            findings += compare_with_runs(actual, argument, subject, perturbed).findings
    for finding in findings:
        finding.file, finding.line = inner.file, inner.line
    return [finding for finding in findings if finding.verdict is Verdict.DIFFERS]


def find_first_wrong_assignment(
    actual: PortRun, expected: Recording, analysis: SourceAnalysis, runs: Sequence[Recording]
) -> list[Finding]:
    """At most one finding. Only a variable that both sides assign equally often is compared."""
    actual_histories, histories, *run_histories = (
        _group_by_name(run.assignments) for run in (actual, expected, *runs)
    )
    ignored = analysis.roles.loop_variables | analysis.roles.solver_metadata
    for assignment in expected.assignments:
        name, value = assignment.name, assignment.value
        history = actual_histories[variable_name(name)]
        if len(history) != len(histories[name]) or value is None or name in ignored:
            continue
        if expected.is_timer_id(value):
            continue
        index = next(index for index, other in enumerate(histories[name]) if other is assignment)
        port_line, _, port_value = history[index]
        if port_value is None or is_zero_based(name, port_value, value, analysis):
            continue
        perturbed = [other.value for run in run_histories for other in run[name][index : index + 1]]
        port_value = substitute_graphics_handles(port_value, value)
        for finding in compare_with_runs(port_value, value, name, perturbed).findings:
            if finding.verdict is Verdict.DIFFERS:
                finding.line, finding.port_line = assignment.line, port_line
                return [finding]
    return []


def _group_by_name(assignments: list[Assignment]) -> dict[str, list[Assignment]]:
    histories = defaultdict(list)
    for assignment in assignments:
        histories[assignment.name].append(assignment)
    return histories
