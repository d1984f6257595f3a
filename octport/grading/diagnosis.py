"""The explanation of a wrong result: its likely cause, and the call that shows it."""

from collections.abc import Sequence

import numpy as np

from octport.check.interface import (
    Cause,
    LiteralTooLong,
    format_octave_arguments,
    format_python_arguments,
)
from octport.grading.comparison import Mismatch, format_size, is_within_tolerance
from octport.grading.spec import ExerciseSpec, to_outputs
from octport.grading.submissions import Submission
from octport.runtime.values import Array, Value

# The causes of `check` that are not particular to translating Octave.
_GENERAL_CAUSES = {
    Cause.TRANSPOSED,
    Cause.WRONG_AXIS,
    Cause.CONSTANT_FACTOR,
    Cause.OFF_BY_ONE,
    Cause.OPPOSITE_SIGN,
    Cause.ZERO_BASED,
    Cause.SHIFTED,
    Cause.BROADCAST,
    Cause.ROW_MAJOR,
    Cause.MUTATED_ARGUMENT,
}
_HARD_CODED_SIZE = "a hard-coded size: it is right only for sizes like those of the course's data"


def find_cause(
    spec: ExerciseSpec, reported: Mismatch, mismatches: Sequence[Mismatch]
) -> tuple[str, bool]:
    """The likely cause of `reported` or "", and `Grade.is_cause_specific`."""
    if reported.result.is_fatal:
        return "", False
    ordinary = [mismatch for mismatch in mismatches if mismatch.case_index < len(spec.generators)]
    if cause := _match_known_mistake(spec, reported, ordinary or mismatches):
        return cause, True
    if not ordinary:
        edges = describe_edges(spec, mismatches)
        return f"it is right on ordinary inputs, and wrong with {edges}", True
    passes_course_sizes = ordinary[0].case_index > 0
    fails_other_sizes = reported.result.failure or len(ordinary) == len(spec.generators) - 1
    has_course_sizes = not (spec.validate_outputs or spec.compute_expected)
    if has_course_sizes and passes_course_sizes and fails_other_sizes:
        return _HARD_CODED_SIZE, True
    diagnosis = reported.diagnosis
    if diagnosis is None or diagnosis.cause not in _GENERAL_CAUSES:
        return "", False
    cause = diagnosis.describe("the answer", "the right value")
    return cause, diagnosis.cause is not Cause.BROADCAST


def describe_edges(spec: ExerciseSpec, mismatches: Sequence[Mismatch]) -> str:
    edges = (spec.get_edge_description(mismatch.case_index) for mismatch in mismatches)
    return ", and with ".join(filter(None, edges))


def _match_known_mistake(
    spec: ExerciseSpec, reported: Mismatch, mismatches: Sequence[Mismatch]
) -> str:
    """The mistake that reproduces the reported output in each case where that output is wrong."""
    if not reported.wrong_outputs:
        return ""
    index = min(reported.wrong_outputs)
    actual_by_case = {
        mismatch.case_index: mismatch.wrong_outputs[index]
        for mismatch in mismatches
        if index in mismatch.wrong_outputs
    }
    is_always_zero = not any(actual.any() for actual in actual_by_case.values())
    if is_always_zero and reported.case_index < len(spec.generators):
        return f"{spec.output_names[index]} keeps its starting value: that part is not written yet"
    tolerance = spec.get_tolerance(index)
    for cause, mistake in spec.mistakes.items():
        for case_index, actual in actual_by_case.items():
            with np.errstate(all="ignore"):
                outputs = to_outputs(mistake(**spec.cases[case_index]))
                if index >= len(outputs) or not is_within_tolerance(
                    actual, outputs[index], tolerance
                ):
                    break
        else:
            return cause
    return ""


def collect_evidence(
    submission: Submission, args: Sequence[Value], mismatch: Mismatch
) -> dict[str, str]:
    """The failing call in the submission's language, and its actual and expected results."""
    spec, result = submission.spec, mismatch.result
    arguments = ", ".join(_format_argument(arg, submission.is_octave) for arg in args)
    evidence = {"input": f"{submission.function_name}({arguments})"}
    if result.failure:
        return evidence | {"error": result.message}
    for index, (name, output) in enumerate(zip(spec.output_names, result.outputs, strict=False)):
        if output is not None and mismatch.affects_output(index):
            evidence[f"your {name}"] = _format_array(output)
        if index in mismatch.wrong_outputs:
            evidence[f"right {name}"] = _format_array(spec.expected[mismatch.case_index][index])
    return evidence


def _format_argument(arg: Value, is_octave: bool) -> str:
    try:
        return (format_octave_arguments if is_octave else format_python_arguments)([arg])
    except LiteralTooLong:
        return f"<a {format_size(arg)} array>"


def _format_array(array: Array) -> str:
    return np.array2string(
        array.squeeze() * 1.0, threshold=40, formatter={"float_kind": "{:.8g}".format}
    )
