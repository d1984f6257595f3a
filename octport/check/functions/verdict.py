"""From the results of a function's cases to its verdict."""

import math
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from itertools import groupby

from octport.check.functions.cases import Case, InputCategory
from octport.check.functions.conventions import Convention
from octport.check.functions.differential_test import DifferentialTest
from octport.check.functions.evaluation import evaluate_case
from octport.check.functions.exclusions import CaseResult, SkipReason, find_unjustified_skip
from octport.check.functions.explain import build_failing_input, shrink_case
from octport.check.functions.inputs import describe_first_error
from octport.check.functions.literals import MAX_ENTRY_COUNT
from octport.check.functions.locate import has_accidental_broadcast, locate_findings
from octport.check.functions.octave_side import TimeLimitReached
from octport.check.functions.tie_search import find_untested_ties
from octport.check.results import Result, Verdict, format_count, get_worst_verdict
from octport.check.rounding import CHAOS
from octport.check.tolerances import TOLERANCE

_ANALYSIS_BUDGET = 600_000  # for the further runs that unstable cases need
_SENSITIVE_ANALYSIS_BUDGET = 200_000
_MIN_SENSITIVE_COUNT = 3
_PREFETCH_START = 20  # a wrong port or convention has nearly always shown by this case


def decide_verdict(test: DifferentialTest, cases: Sequence[Case]) -> Result:
    """The port must agree with Octave on every case under one convention."""
    # Small inputs first: they soon rule a convention out, and cannot broadcast to gigabytes.
    ordered = sorted(cases, key=lambda case: (case.category > InputCategory.SIMILAR, case.size))
    attempts: dict[Convention, list[CaseResult]] = {}
    for convention in test.list_conventions(cases):
        results = attempts[convention] = evaluate_cases(test, ordered, convention)
        if not results[-1].is_wrong:
            return build_passing_result(test, results, convention)
        if results[-1].is_wrong_in_any_convention or results[-1].has_timed_out:
            return build_failing_result(test, results, convention)
    convention = max(attempts, key=lambda option: _rank_convention(test, option, attempts[option]))
    results = attempts[convention]
    # Whether the scripts are affected is worth knowing, and a real call may show a clearer cause.
    with suppress(TimeLimitReached):
        for case in [case for case in ordered[len(results) :] if case.is_real][:3]:
            if test.explains_failures:
                results.append(evaluate_case(test, case, convention))
    return build_failing_result(test, results, convention)


def evaluate_cases(
    test: DifferentialTest,
    cases: Sequence[Case],
    convention: Convention,
    compares_values: bool = True,
) -> list[CaseResult]:
    """If the port is wrong, the last result shows it."""
    results: list[CaseResult] = []
    costs = {True: 0.0, False: 0.0}  # of real calls, and of variations
    # Of the cases that were not skipped
    reached_sites, counts = set[int](), Counter[InputCategory | Verdict]()
    for index, case in enumerate(cases):
        if index == _PREFETCH_START:
            test.prefetch_port_results(cases[index:], convention)
        sites, previous_cost = test.octave.get_profile(case).block_hits.keys(), test.analysis_cost
        is_optional = not case.is_real or (case.is_recorded and counts[InputCategory.REAL])
        ignored_error = -math.inf
        if is_optional and sites <= reached_sites:
            ignored_error = _get_ignored_error(costs[case.is_real], counts[Verdict.SENSITIVE])
        results.append(evaluate_case(test, case, convention, compares_values, ignored_error))
        if not results[-1].skip_reason:
            reached_sites.update(sites)
            counts.update([case.category, results[-1].verdict])
        costs[case.is_real] += test.analysis_cost - previous_cost
        if results[-1].is_wrong:
            return results
    if wrong_result := find_unjustified_skip(test.octave, results):
        wrong_result.skip_reason = None
    return sorted(results, key=lambda result: result is wrong_result)


def _get_ignored_error(analysis_cost: float, sensitive_count: int) -> float:
    """Once the port is shown to be the same computation, each further proof adds little."""
    if analysis_cost > (_SENSITIVE_ANALYSIS_BUDGET if sensitive_count else _ANALYSIS_BUDGET):
        return math.inf
    return CHAOS if sensitive_count >= _MIN_SENSITIVE_COUNT else -math.inf


def _rank_convention(
    test: DifferentialTest, convention: Convention, results: list[CaseResult]
) -> tuple[int, ...]:
    """Report the port's fault, and not the effect of calling it in a way it was not written for."""
    last = results[-1]
    has_returned = last.verdict is Verdict.DIFFERS
    is_broadcast = has_returned and has_accidental_broadcast(test, last.case, convention)
    do_shapes_match = not any(finding.is_shape_mismatch for finding in last.findings)
    counted_count = sum(not result.skip_reason for result in results)
    return counted_count, has_returned, not is_broadcast, do_shapes_match, -len(last.findings)


def summarize_cases(
    test: DifferentialTest, results: list[CaseResult], convention: Convention
) -> Result:
    octave = test.octave
    counted = [result for result in results if not result.skip_reason]
    verdict = get_worst_verdict(result.verdict for result in counted)
    summary = Result(test.signature.path, test.port_file, verdict, kind="function")
    summary.convention = convention.description
    real_count = sum(result.case.is_real for result in counted)
    error_count = sum(
        result.case.is_real and octave.expects_error(result.case) for result in counted
    )
    summary.compared = {"call": real_count - error_count, "variation": len(counted) - real_count}
    summary.compared |= {"rejected call": error_count} if error_count else {}
    skip_counts = Counter(result.skip_reason for result in results if result.skip_reason)
    for reason, count in (
        skip_counts + Counter({SkipReason.OVER_BUDGET: octave.over_budget_count})
    ).items():
        origin = next(
            (result.case.origin for result in results if result.skip_reason is reason), ""
        )
        description = origin.partition(", with ")[2]
        example = f", such as the one with {description}" if description else ""
        summary.notes.append(f"left out: {reason.value} {format_count(count, 'input')}{example}")
    if test.text_comparer.has_other_layout:
        summary.notes.append(
            "the printed text has another layout or wording, so its values were compared"
        )
    if rejected := [
        case for case in octave.rejections if case.is_real and not octave.expects_error(case)
    ]:
        error = octave.rejections[rejected[0]].error
        summary.notes.append(
            f"left out: Octave stops on {format_count(len(rejected), 'call')}: {error}"
        )
    if not summary.compared["call"]:
        summary.verdict = Verdict.UNCHECKED
        summary.reason = (
            f"Octave stops: {describe_first_error(octave)}"
            if error_count
            else f"no real call could be compared; {''.join(summary.notes[:1])}"
        )
    cases = [result.case for result in counted]
    add_unreached_lines(test, summary, cases)
    for line in find_untested_ties(octave, test.limit_differences, cases):
        summary.notes.append(
            f"not checked: the port seems to decide a tie on line {line} of {summary.source.name} "
            "the other way, and no input made the operands equal"
        )
    if octave.shortened_count:
        summary.notes.append(
            f"{format_count(octave.shortened_count, 'long call')} of a script ran for only "
            "a few iterations or on part of the data; checking the script compares the whole call"
        )
    return summary


def add_unreached_lines(test: DifferentialTest, result: Result, cases: Sequence[Case]) -> None:
    lines = test.octave.coverage.find_unreached_lines(map(test.octave.get_profile, cases))
    if lines:
        runs = [
            [line for _, line in run]
            for _, run in groupby(enumerate(lines), lambda item: item[1] - item[0])
        ]
        ranges = ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)
        result.unreached_lines = lines
        if any(test.octave.get_profile(case).exceeds_limit for case in cases):
            result.notes.append("coverage was measured only at the start of a very long call")
        noun = "lines" if len(lines) > 1 else "line"
        result.notes.append(
            f"not checked: no input reached {noun} {ranges} of {result.source.name}"
        )


def build_passing_result(
    test: DifferentialTest, results: list[CaseResult], convention: Convention
) -> Result:
    """No case is wrong, though one may be unchecked."""
    summary = summarize_cases(test, results, convention)
    counted = [result for result in results if not result.skip_reason]
    worst = [result for result in counted if result.verdict is summary.verdict]
    worst.sort(key=lambda result: result.case.category)
    if summary.reason:
        return summary
    if summary.verdict is Verdict.UNCHECKED:
        summary.findings = worst[0].findings
        finding = next(item for item in summary.findings if item.verdict is Verdict.UNCHECKED)
        summary.reason = f"{finding.subject}: {finding.message.rpartition('; ')[2]}"
    elif summary.verdict is Verdict.SENSITIVE:
        summary.findings = worst[0].findings
        summary.reason = f"rounding error is amplified on {format_count(len(worst), 'input')}"
    elif summary.verdict is Verdict.CLOSE:
        error = max(result.relative_error for result in counted)
        summary.reason = f"within {error:.0e}" if 0 < error <= TOLERANCE else "within rounding"
    return summary


def build_failing_result(
    test: DifferentialTest, results: list[CaseResult], convention: Convention, shrinks: bool = True
) -> Result:
    summary = summarize_cases(test, results, convention)
    wrong_results = [result for result in results if result.is_wrong]
    shown = min(wrong_results, key=_rank_for_report)
    shown.findings.sort(key=lambda finding: finding.verdict.passes)
    subject = shown.findings[0].subject
    with suppress(TimeLimitReached):
        if not shown.has_timed_out:
            if shrinks and test.explains_failures:
                shown = shrink_case(test, shown, convention)
            locate_findings(test, shown, convention)
    summary.verdict, summary.findings = shown.verdict, shown.findings
    summary.failing_input = build_failing_input(test, shown.case, convention)
    if shown.verdict is Verdict.FAILED:
        message = shown.findings[0].message.strip().split("\n")[-1]
        summary.reason = f"the port {message}" if shown.has_timed_out else message
    else:
        causes = (finding.cause for finding in shown.findings if finding.subject == subject)
        cause = next(filter(None, causes), "").partition(":")[0]
        summary.reason = f"{subject or 'the result'} differs" + (cause and f" ({cause})")
    # The cases after the first wrong one did not run, so the other notes would mislead.
    summary.notes, summary.unreached_lines = [], []
    if summary.compared["call"] and not any(result.case.is_real for result in wrong_results):
        summary.notes.append("the real calls that were tried agree; a variation shows this")
    return summary


def _rank_for_report(result: CaseResult) -> tuple[int, ...]:
    """Prefer a case that fits on a page, then a real call, then one with a known cause."""
    has_cause = any(finding.cause for finding in result.findings)
    case = result.case
    return (
        not result.has_timed_out,
        case.size > MAX_ENTRY_COUNT,
        case.category,
        not has_cause,
        case.size,
    )
