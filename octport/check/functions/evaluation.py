"""The verdict on one case."""

import numpy as np

from octport.check.causes import Cause, Diagnosis
from octport.check.compare import Comparison, compare
from octport.check.diagnose import diagnose_sample_size
from octport.check.functions.cases import Case
from octport.check.functions.conventions import Convention
from octport.check.functions.differential_test import DifferentialTest
from octport.check.functions.exclusions import CaseResult, SkipReason, find_skip_reason
from octport.check.functions.instability import MismatchAnalysis
from octport.check.functions.port_side import CallResult
from octport.check.results import Finding, Verdict, get_worst_verdict
from octport.check.rounding import LeafPath, compute_relative_error
from octport.check.scripts.handles import create_arguments


def evaluate_case(
    test: DifferentialTest,
    case: Case,
    convention: Convention,
    compares_values: bool = True,
    ignored_error: float = -np.inf,
) -> CaseResult:
    """Without `compares_values`, only errors and mutated arguments are judged.

    A mismatch with a relative error of at most `ignored_error` is skipped, and not analysed.
    """
    if not convention.accepts(case):
        return CaseResult(case, skip_reason=SkipReason.OUTSIDE_SIGNATURE)
    actual = test.run_port(case, convention)
    result = CaseResult(case, actual)
    if test.octave.expects_error(case) and not result.has_timed_out:
        result.findings = [] if actual.error else [_describe_missing_error(test, case)]
    elif actual.error:
        result.findings = [test.describe_error(actual)]
    elif compares_values:
        _compare_results(test, result, convention, ignored_error)
    mutations = [_describe_mutation(test, position) for position in actual.mutated_positions]
    result.is_wrong_in_any_convention = bool(mutations and not result.findings)
    result.findings += mutations
    verdicts = [result.verdict, *(finding.verdict for finding in result.findings)]
    result.verdict = get_worst_verdict(verdicts)
    if mutations:
        result.skip_reason = None
    elif result.is_wrong:
        result.skip_reason = find_skip_reason(test.octave, test.policy, case, actual, convention)
    return result


def _compare_results(
    test: DifferentialTest, result: CaseResult, convention: Convention, ignored_error: float
) -> None:
    case, actual = result.case, result.call_result
    expected = test.octave.outcomes[case]
    comparison = test.compare_outcome(case, actual, expected)
    is_mismatch = comparison.verdict is Verdict.DIFFERS
    if is_mismatch and not find_skip_reason(test.octave, test.policy, case, actual, convention):
        if compute_relative_error(actual.value, expected.outputs) <= ignored_error:
            result.skip_reason = SkipReason.NOT_ANALYSED
            return
        if not (actual.mutated_positions or _is_known_mismatch(test, case, actual)):
            comparison = MismatchAnalysis(test, case, convention, actual).classify(comparison)
        if comparison.verdict is Verdict.DIFFERS:
            test.known_mismatches[case] = actual
        if comparison.verdict is Verdict.UNCHECKED and not case.is_real:
            result.skip_reason = SkipReason.UNSTABLE
    handles = _compare_handles(test, case, actual)
    result.findings = [*comparison.findings, *handles.findings]
    result.relative_error = max(comparison.largest_error, handles.largest_error)
    result.verdict = Verdict.IDENTICAL if comparison.exact and handles.exact else Verdict.CLOSE
    diagnose_sample_size(result.findings, case.args)


def _is_known_mismatch(test: DifferentialTest, case: Case, actual: CallResult) -> bool:
    """Another convention often gives the same result, which needs no second analysis."""
    earlier = test.known_mismatches.get(case)
    if earlier is None or earlier.printed != actual.printed:
        return False
    return compare(actual.value, earlier.value).verdict is Verdict.IDENTICAL


def _compare_handles(test: DifferentialTest, case: Case, actual: CallResult) -> Comparison:
    total = Comparison()
    for path, handle in test.octave.sampled_handles.get(case, {}).items():
        name, samples = _format_output_path(test, path), actual.handle_samples.get(path)
        if not samples and case.is_real:
            message = "no argument was found that this function handle accepts on both sides"
            total.findings.append(Finding(name, message, Verdict.UNCHECKED))
        expected_values = {sample.key: sample.value for sample in handle.samples}
        for sample in samples or ():
            args = create_arguments(*sample.key)
            texts = (np.array2string(np.squeeze(arg), precision=3, threshold=4) for arg in args)
            subject = f"{name}({', '.join(texts)})"
            comparison = compare(sample.value, expected_values[sample.key], subject)
            total.exact &= comparison.exact
            total.largest_error = max(total.largest_error, comparison.largest_error)
            if comparison.findings:
                total.findings += comparison.findings
                break
    return total


def _format_output_path(test: DifferentialTest, path: LeafPath) -> str:
    names = test.signature.named_outputs
    name = names[path[0]] if path[0] < len(names) else f"output {path[0] + 1}"
    return name + "".join(
        f".{key}" if isinstance(key, str) else f"{{{key + 1}}}" for key in path[1:]
    )


def _describe_missing_error(test: DifferentialTest, case: Case) -> Finding:
    file_stem, line = test.octave.get_profile(case).guard_location or (
        test.signature.name,
        None,
    )
    text = getattr(test.octave.rejections[case].error, "message", "").partition("\n")[0]
    message = f"Octave raises {text!r}, and the port returns"
    file = None if file_stem == test.signature.name else test.signature.path.with_stem(file_stem)
    return Finding(
        "the error", message, diagnosis=Diagnosis(Cause.MISSING_GUARD), file=file, line=line
    )


def _describe_mutation(test: DifferentialTest, position: int) -> Finding:
    name = test.signature.get_parameter_name(position)
    message = "the port changes this argument, which its caller sees; Octave never does"
    line = test.signature.find_last_assignment(name)
    return Finding(name, message, diagnosis=Diagnosis(Cause.MUTATED_ARGUMENT), line=line)
