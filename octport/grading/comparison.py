"""Comparing the result of one call with what its spec requires."""

from dataclasses import dataclass, field

import numpy as np

from octport.check.interface import (
    Cause,
    Diagnosis,
    compare,
    fit_shape,
    format_count,
    to_octave_shape,
)
from octport.grading.call_result import CallResult
from octport.grading.spec import ExerciseSpec, Outputs, Tolerance, to_outputs
from octport.runtime.values import Array, to_array


@dataclass
class Mismatch:
    """What is wrong with the result for one case."""

    case_index: int
    result: CallResult
    reason: str
    wrong_outputs: dict[int, Array] = field(default_factory=dict)  # by output index
    diagnosis: Diagnosis | None = None

    def affects_output(self, output_index: int) -> bool:
        """An error or a validator's finding names no output, and affects all of them."""
        return output_index in self.wrong_outputs or not self.wrong_outputs


def evaluate_case(spec: ExerciseSpec, case_index: int, result: CallResult) -> Mismatch | None:
    case = spec.cases[case_index]
    if reason := _validate_result(spec, result):
        return Mismatch(case_index, result, reason)
    outputs = get_real_outputs(result)
    if spec.validate_outputs:
        if reason := spec.validate_outputs(case, *outputs):
            return Mismatch(case_index, result, reason)
    elif mismatch := _compare_outputs(spec, case_index, result):
        return mismatch
    if result.mutated_index is not None:
        reason = f"it overwrites the caller's {spec.parameter_names[result.mutated_index]}"
        return Mismatch(case_index, result, reason, diagnosis=Diagnosis(Cause.MUTATED_ARGUMENT))
    return None


def get_real_outputs(result: CallResult) -> Outputs:
    return to_outputs(tuple(output.real for output in result.outputs if output is not None))


def is_within_tolerance(actual: Array, expected: Array, tolerance: Tolerance) -> bool:
    """An expected vector is 1-D, which a row and a column both fit."""
    fitted = fit_shape(actual, expected.shape)
    return fitted is not None and bool(tolerance.match_entries(fitted, expected).all())


def format_size(array: Array) -> str:
    return "x".join(map(str, to_octave_shape(array.shape)))


def _validate_result(spec: ExerciseSpec, result: CallResult) -> str:
    if result.failure:
        return result.message.strip().partition("\n")[0] or "an error without a message"
    if len(result.outputs) < len(spec.output_names):
        return f"it should return {' and '.join(spec.output_names)}"
    for name, output in zip(spec.output_names, result.outputs, strict=True):
        if output is None or np.iscomplex(output).any():
            return f"{name} is not real numbers"
    return ""


def _compare_outputs(spec: ExerciseSpec, case_index: int, result: CallResult) -> Mismatch | None:
    outputs, expected = get_real_outputs(result), spec.expected[case_index]
    if spec.normalize_outputs:
        outputs = spec.normalize_outputs(spec.cases[case_index], outputs, expected)
    wrong_outputs = {
        index: output
        for index, output in enumerate(outputs)
        if not is_within_tolerance(output, expected[index], spec.get_tolerance(index))
    }
    if not wrong_outputs:
        return None
    index = min(wrong_outputs)
    difference, diagnosis = _describe_difference(
        outputs[index], expected[index], spec.get_tolerance(index)
    )
    reason = f"{spec.output_names[index]} {difference}"
    return Mismatch(case_index, result, reason, wrong_outputs, diagnosis)


def _describe_difference(
    actual: Array, expected: Array, tolerance: Tolerance
) -> tuple[str, Diagnosis | None]:
    """How a wrong output differs, and the likely cause if `check` recognises the pattern."""
    if (fitted := fit_shape(actual, expected.shape)) is None:
        size = (
            format_size(expected) if expected.ndim == 2 else format_count(expected.size, "number")
        )
        description = f"is {format_size(actual)} and should be {size}"
    else:
        fitted = fitted.reshape(expected.shape)
        is_matched = tolerance.match_entries(fitted, expected)
        actual = np.where(is_matched, expected, fitted)
        index = np.argmax(np.abs(actual - expected))  # the first NaN, if there is one
        description = f"is {actual.flat[index]:.8g}"
        if expected.size > 1:
            row, column = np.unravel_index(index, to_octave_shape(expected.shape))
            description += f" at ({row + 1}, {column + 1})"
        description += f" and should be {expected.flat[index]:.8g}"
        if expected.size > 1:
            description += f"; {np.sum(~is_matched)} of {expected.size} entries differ"
    findings = compare(actual, to_array(expected)).findings
    return description, findings[0].diagnosis if findings else None
