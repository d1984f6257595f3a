"""The verdict on a submission, from the results of its calls."""

import re
from collections.abc import Sequence

import numpy as np

from octport.check.interface import format_count
from octport.grading.call_result import CallResult, Failure
from octport.grading.comparison import Mismatch, evaluate_case, get_real_outputs
from octport.grading.diagnosis import collect_evidence, describe_edges, find_cause
from octport.grading.grades import Grade, Status, report_internal_error
from octport.grading.spec import ExerciseSpec
from octport.grading.submissions import Submission
from octport.runtime.values import Array, Value

_TEMPLATE_SECTION = re.compile(r"YOUR CODE HERE.*\n((?:.*\n)*?)(?:[ \t]*[%#][ \t]*={10}|.*\Z)")
_PLACEHOLDER = re.compile(r"[%#].*|\b(?:end|endfunction|pass|raise NotImplementedError.*)")


def evaluate_submission(
    submission: Submission, inputs: Sequence[Sequence[Value]], results: Sequence[CallResult]
) -> Grade:
    """`inputs` are the spec's cases in some calling convention; `results` cover a prefix."""
    spec = submission.spec
    if results[-1].failure is Failure.INTERNAL:
        return report_internal_error(submission, results[-1].message)
    mismatches = [
        mismatch
        for index, result in enumerate(results)
        if (mismatch := evaluate_case(spec, index, result))
    ]
    passed_count = len(results) - len(mismatches)
    advisories = [mismatch for mismatch in mismatches if _is_advisory(spec, mismatch)]
    mismatches = [mismatch for mismatch in mismatches if not _is_advisory(spec, mismatch)]
    sample_error = ""
    if not mismatches and spec.validate_sample:
        outputs = list(map(get_real_outputs, results))
        sample_error = spec.validate_sample(spec.cases[: len(outputs)], outputs)
    if not mismatches and not sample_error:
        reason = format_count(passed_count, "input")
        if advisories:
            reason = f"but it is wrong with {describe_edges(spec, advisories)}"
        return Grade(submission, Status.RIGHT, reason)
    if _is_template(submission, results):
        return Grade(submission, Status.NOT_ATTEMPTED, "it is still the template")
    if sample_error:
        return Grade(submission, Status.WRONG, sample_error, passed_count=passed_count)

    faults = [mismatch for mismatch in mismatches if not _is_inconclusive(submission, mismatch)]
    if not faults:
        reason = mismatches[0].reason
        if edge := spec.get_edge_description(mismatches[0].case_index):
            reason = f"with {edge}: {reason}"
        return Grade(submission, Status.UNCHECKED, reason, passed_count=passed_count)
    # A wrong value says more than an error, and a small, ordinary input is easier to follow.
    reported = min(
        faults,
        key=lambda mismatch: (
            mismatch.case_index >= len(spec.generators),
            mismatch.result.failure is not None,
            sum(map(np.size, inputs[mismatch.case_index])),
        ),
    )
    cause, is_cause_specific = find_cause(spec, reported, faults)
    wrong_outputs = {
        name
        for index, name in enumerate(spec.output_names)
        if any(mismatch.affects_output(index) for mismatch in faults)
    }
    return Grade(
        submission,
        Status.FAILED if reported.result.failure else Status.WRONG,
        reported.reason,
        collect_evidence(submission, inputs[reported.case_index], reported),
        cause,
        is_cause_specific,
        wrong_outputs,
        passed_count,
    )


def _is_advisory(spec: ExerciseSpec, mismatch: Mismatch) -> bool:
    """A hang or a crash counts in any case, since the remaining cases are then not run."""
    edge = spec.get_edge_description(mismatch.case_index)
    return edge in spec.advisory_edges and not mismatch.result.is_fatal


def _is_inconclusive(submission: Submission, mismatch: Mismatch) -> bool:
    """A right but slow function can time out on an edge case, which may be very large."""
    is_edge_case = mismatch.case_index >= len(submission.spec.generators)
    failure = mismatch.result.failure
    return failure is Failure.UNSUPPORTED or (failure is Failure.TIMEOUT and is_edge_case)


def _is_template(submission: Submission, results: Sequence[CallResult]) -> bool:
    """A template returns zeros or an argument, and has no code in its marked sections."""
    spec = submission.spec
    sections = _TEMPLATE_SECTION.findall(submission.source)
    if any(_PLACEHOLDER.sub("", section).strip() for section in sections):
        return False

    def is_placeholder(result: CallResult, initial_values: list[Value]) -> bool:
        return result.is_unimplemented or (
            not result.failure
            and all(
                name in spec.provided_outputs or _is_initial_value(output, initial_values)
                for name, output in zip(spec.output_names, result.outputs, strict=False)
            )
        )

    ordinary_cases = spec.cases[: len(spec.generators)]
    return all(
        is_placeholder(result, [*case.values(), *spec.template_values])
        for case, result in zip(ordinary_cases, results, strict=False)
    )


def _is_initial_value(output: Array | None, initial_values: list[Value]) -> bool:
    if output is None or not output.any():
        return True
    return any(np.array_equal(output.ravel(), np.ravel(value)) for value in initial_values)
