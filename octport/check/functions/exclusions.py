"""Which disagreements count against a port.

Octave accepts much by accident, such as `mean(X)` of one row, so a variation can lie outside the
domain that a function was written for.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum

import numpy as np

from octport.check.forms import as_numbers
from octport.check.functions.cases import Case, InputCategory
from octport.check.functions.conventions import Convention
from octport.check.functions.octave_side import OctaveRunner
from octport.check.functions.port_side import CallResult, ErrorKind
from octport.check.policy import ComparisonPolicy
from octport.check.results import Finding, Verdict
from octport.check.rounding import compute_relative_error
from octport.runtime.values import Value

_NEGLIGIBLE_ERROR = 1e-12


class SkipReason(Enum):
    """Each value is followed by a count in a note, as in "the port refuses 3 inputs"."""

    REFUSED = "the port refuses"
    ASSUMPTION = "the port states that it is not for"
    UNUSUAL_SHAPE = "the results differ for an unusual shape in"
    DEGENERATE = "Octave's own answer is NaN, infinite, complex or singular for"
    UNSTABLE = "Octave's own answer is unstable for"
    SATURATED = "the results differ by less than 1e-12 beyond a limit in the port for"
    UNSET_OUTPUT = "Octave leaves an output unset for"
    HIDDEN_ORIENTATION = "a 1-D vector cannot tell a row from a column in"
    UNTRANSLATABLE_HANDLE = "octport cannot translate the function handle in"
    OUTSIDE_SIGNATURE = "the documented shapes and classes exclude"
    NOT_ANALYSED = "the function amplifies rounding error, and no step was compared for"
    OVER_BUDGET = "the limit on executed statements excludes"


class Anomaly(Enum):
    NON_FINITE = "not finite"
    COMPLEX = "complex"
    SINGULAR = "singular"


@dataclass
class CaseResult:
    case: Case
    call_result: CallResult = field(default_factory=CallResult)
    verdict: Verdict = Verdict.IDENTICAL
    findings: list[Finding] = field(default_factory=list)
    relative_error: float = 0.0
    skip_reason: SkipReason | None = None
    is_wrong_in_any_convention: bool = False

    @property
    def is_wrong(self) -> bool:
        return not self.skip_reason and self.verdict in (Verdict.DIFFERS, Verdict.FAILED)

    @property
    def has_timed_out(self) -> bool:
        return self.call_result.error_kind is ErrorKind.TIMEOUT


def find_skip_reason(
    octave: OctaveRunner,
    policy: ComparisonPolicy,
    case: Case,
    actual: CallResult,
    convention: Convention,
) -> SkipReason | None:
    """Why a disagreement on `case` does not count, if it does not."""
    if actual.error_kind is ErrorKind.UNTRANSLATABLE_HANDLE:
        return SkipReason.UNTRANSLATABLE_HANDLE
    if (
        case.is_real
        or actual.error_kind is ErrorKind.TIMEOUT
        and case.category < InputCategory.UNUSUAL_SHAPE
    ):
        return None
    if convention.hides_orientation(case):
        return SkipReason.HIDDEN_ORIENTATION
    if octave.expects_error(case):
        return None
    if actual.error_kind is ErrorKind.ASSUMPTION:
        return SkipReason.ASSUMPTION
    if actual.error and case in octave.set_output_counts:
        return SkipReason.UNSET_OUTPUT
    anomalies = find_new_anomalies(octave, case)
    is_unusual = case.category is InputCategory.UNUSUAL_SHAPE
    if policy.entry:
        if is_unusual and case.has_empty_argument and "pinv" in octave.signature.called_names:
            return SkipReason.UNUSUAL_SHAPE  # Octave 7's `pinv` of any empty matrix is 0x0
        return _find_migrated_skip_reason(case, actual, anomalies)
    if not policy.allows_edge_case_differences:
        # Native NumPy in a generated port is right or raises; it may never differ silently.
        may_raise = is_unusual or case.has_empty_argument or bool(anomalies)
        has_raised = actual.error and actual.error_kind is not ErrorKind.TIMEOUT
        return SkipReason.REFUSED if has_raised and may_raise else None
    if is_unusual:
        return SkipReason.REFUSED if actual.error else SkipReason.UNUSUAL_SHAPE
    if anomalies == {Anomaly.COMPLEX} and not actual.error:
        # NumPy gives NaN there; a real number would mislead.
        anomalies = _find_anomalies(actual.value) & {Anomaly.NON_FINITE}
    if anomalies and (actual.error or not case.has_non_finite_argument):
        return SkipReason.DEGENERATE
    if actual.error:
        is_deliberate = actual.error_kind in (ErrorKind.RAISE_STATEMENT, ErrorKind.INTEGER_REQUIRED)
        may_raise = case.category is InputCategory.RESHAPED or (
            case.category is InputCategory.SPECIAL_VALUES and is_deliberate
        )
        return SkipReason.REFUSED if may_raise else None
    if case.uses_port_constant:  # as in sigmoid(np.clip(z, -500, 500))
        error = compute_relative_error(
            actual.value, octave.outcomes[case].outputs, _NEGLIGIBLE_ERROR
        )
        return None if error else SkipReason.SATURATED
    return None


def _find_migrated_skip_reason(
    case: Case, actual: CallResult, anomalies: set[Anomaly]
) -> SkipReason | None:
    """Outside the domain, migrated code may raise or give NaN, but no other finite result."""
    if actual.error:
        may_raise = case.category is InputCategory.UNUSUAL_SHAPE or case.has_empty_argument
        may_raise |= actual.error_kind is ErrorKind.ZERO_DIVISION  # Octave's Inf may not show
        is_degenerate = anomalies and not case.has_non_finite_argument
        return SkipReason.REFUSED if may_raise or is_degenerate else None
    is_evident = Anomaly.SINGULAR in anomalies or _find_anomalies(actual.value)
    is_degenerate = anomalies and is_evident and not case.has_non_finite_argument
    return SkipReason.DEGENERATE if is_degenerate else None


def find_unjustified_skip(octave: OctaveRunner, results: Sequence[CaseResult]) -> CaseResult | None:
    """A skipped case that the `.m` file provides for.

    Either it reaches a line that no counted case reaches, or the port rejects it with the `raise`
    that corresponds to an `error` call, which Octave did not execute.
    """
    counted = [result for result in results if not result.skip_reason]
    profiles = [octave.get_profile(result.case) for result in counted]
    unreached_lines = octave.coverage.find_unreached_lines(profiles)
    guard_locations = {
        result.call_result.error_location
        for result in counted
        if octave.expects_error(result.case)
        and result.call_result.error_kind is ErrorKind.RAISE_STATEMENT
    }
    for result in results:
        if result.skip_reason in (
            SkipReason.REFUSED,
            SkipReason.UNUSUAL_SHAPE,
            SkipReason.DEGENERATE,
        ):
            is_guard_too_wide = (
                result.case.category < InputCategory.UNUSUAL_SHAPE
                and result.call_result.error_kind is ErrorKind.RAISE_STATEMENT
                and result.call_result.error_location in guard_locations
            )
            profile = octave.get_profile(result.case)
            if (
                is_guard_too_wide
                or octave.coverage.find_unreached_lines([*profiles, profile]) != unreached_lines
            ):
                return result
    return None


def find_new_anomalies(octave: OctaveRunner, case: Case) -> set[Anomaly]:
    """The signs that a variation has left the domain of the real calls."""

    def find_case_anomalies(case: Case) -> set[Anomaly]:
        outcome = octave.outcomes[case]
        anomalies = _find_anomalies(outcome.outputs, outcome.warning)
        # After 0 / 0, `x <= 1` and `not x > 1` are different tests.
        return anomalies | (
            {Anomaly.NON_FINITE} if octave.get_profile(case).compares_nan else set()
        )

    real_cases = [other for other in octave.outcomes if other.is_real][:20]
    return find_case_anomalies(case).difference(*map(find_case_anomalies, real_cases))


def _find_anomalies(outputs: Sequence[Value], warning: str = "") -> set[Anomaly]:
    arrays = [array for output in outputs if (array := as_numbers(output)) is not None]
    anomalies = {
        Anomaly.NON_FINITE: not all(np.isfinite(array).all() for array in arrays),
        Anomaly.COMPLEX: any(array.dtype.kind == "c" for array in arrays),
        Anomaly.SINGULAR: "singular" in warning,
    }
    return {anomaly for anomaly, is_present in anomalies.items() if is_present}
