"""Comparing what a function prints, by the rules for scripts."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from octport.check.forms import as_numbers
from octport.check.functions.cases import Case
from octport.check.functions.port_side import CallResult
from octport.check.functions.signature import Signature
from octport.check.policy import ComparisonPolicy
from octport.check.results import Finding, Verdict
from octport.check.rounding import iterate_leaves
from octport.check.scripts.messages import split_words
from octport.check.scripts.source_analysis import SourceAnalysis
from octport.check.scripts.text import compare_text
from octport.check.scripts.text_displays import compare_outside_displays
from octport.check.scripts.text_values import (
    PrintedText,
    compare_text_values,
    count_computed_numbers,
)
from octport.check.scripts.text_words import PrintedWords, compare_words

_SUBJECT = "printed text"


class TextComparer:
    def __init__(
        self, signature: Signature, port_file: Path | None, policy: ComparisonPolicy
    ) -> None:
        self._signature, self._port_file, self._policy = signature, port_file, policy
        self.has_other_layout = False

    @cached_property
    def _analysis(self) -> SourceAnalysis | None:
        has_source = self._port_file and self._port_file.is_file()
        return (
            SourceAnalysis(self._signature.path, self._port_file, self._policy)
            if self._port_file and has_source
            else None
        )

    def compare(
        self,
        case: Case,
        actual: CallResult,
        expected: str,
        get_perturbed: Callable[[], list[str]] = list,
    ) -> list[Finding]:
        """A finding is `sensitive` if Octave's text for perturbed inputs differs as much."""
        normalize = self._policy.normalize_text
        actual, expected = replace(actual, printed=normalize(actual.printed)), normalize(expected)
        if not compare_text(actual.printed, expected, _SUBJECT, []):
            return []
        perturbed = list(map(normalize, get_perturbed()))
        findings = compare_text(actual.printed, expected, _SUBJECT, perturbed)
        analysis = self._analysis
        has_displays = analysis and analysis.may_have_other_displays(expected)
        is_exact_layout_required = not (
            (self._policy.allows_other_text_layout or has_displays) and actual.printed and expected
        )
        if is_exact_layout_required or all(finding.verdict.passes for finding in findings):
            return findings
        actual_text = PrintedText(actual.printed, analysis.python_literals if analysis else "")
        expected_text = PrintedText(
            expected, analysis.octave_literals if analysis else "", tuple(perturbed)
        )
        if not (has_displays or actual.value or count_computed_numbers(expected_text)):
            # The words are the only result.
            is_same = split_words(actual.printed.lower()) == split_words(expected.lower())
            return [] if is_same else findings
        self.has_other_layout = True
        arrays = [as_numbers(leaf) for _, leaf in iterate_leaves((*actual.value, *case.args))]
        known_values = [value for array in arrays if array is not None for value in array.real.flat]
        findings = compare_text_values(actual_text, expected_text, _SUBJECT, known_values)
        if not case.is_real:  # a variation's numbers may be too small for the port's format
            findings = [finding for finding in findings if finding.verdict is not Verdict.UNCHECKED]
        if analysis and has_displays:
            lines = analysis.printed_lines
            findings += compare_outside_displays(
                actual.printed, expected, lines, _SUBJECT, perturbed
            )
        elif analysis:
            actual_words = PrintedWords(actual.printed, analysis.python_messages)
            findings += compare_words(
                actual_words, PrintedWords(expected, analysis.octave_messages), _SUBJECT
            )
        return findings
