"""Printed text of a generated port: the same characters, but for rounding in its numbers."""

import re
from collections.abc import Sequence
from decimal import Decimal
from itertools import starmap
from typing import NamedTuple

import numpy as np

from octport.check.compare import describe_text_difference
from octport.check.results import Finding, Verdict
from octport.check.scripts.spread import UnpredictableFinding, compare_with_runs
from octport.check.tolerances import TOLERANCE

NUMBER = re.compile(
    r"-?(?:\d+\.\d*|\.\d+|\d+)(?:[eE][-+]?\d{1,3}(?!\d))?|-?\b(?:[Ii]nf|NaN|nan|NA)\b"
)
_LINE_END = re.compile(r"(?<=[\r\n])")
_SPREAD_MESSAGE = "; Octave's own text changes too when its inputs move by one ulp"


class _LineComparison(NamedTuple):
    verdict: Verdict
    is_borderline: bool = False  # no number is more than a few units of its last digit away
    is_predictable: bool = False


def parse_number(token: str) -> float:
    return float(token.replace("NA", "nan"))


def get_last_digit_unit(token: str) -> float:
    """0.01 for "1.25"."""
    return 0.0 if token[-1].isalpha() else 10.0 ** min(int(Decimal(token).as_tuple().exponent), 300)


def mask_numbers(line: str) -> str:
    """The spaces around a number go with it, since column widths depend on the values."""
    return re.sub(r" *# *", "#", NUMBER.sub("#", line))


def compare_text(actual: str, expected: str, subject: str, runs: Sequence[str]) -> list[Finding]:
    """The first line that differs, or else the first that is unpredictable, or else sensitive."""
    if actual == expected:
        return []
    actual_lines, expected_lines, *run_lines = (
        _LINE_END.split(text) for text in (actual, expected, *runs)
    )
    sensitive: list[Finding] = []
    borderline = None
    for index in _align_lines(actual_lines, expected_lines):
        if index is None:
            comparison = _compare_line_counts(len(actual_lines), len(expected_lines), run_lines)
            message = describe_text_difference(actual, expected)
        elif actual_lines[index] == expected_lines[index]:
            continue
        else:
            perturbed = [lines[index] for lines in run_lines if -len(lines) <= index < len(lines)]
            comparison = _compare_line(actual_lines[index], expected_lines[index], perturbed)
            if comparison.verdict is Verdict.CLOSE:
                continue
            message = f"on line {index % len(expected_lines) + 1}, " + describe_text_difference(
                actual_lines[index].removesuffix("\n"), expected_lines[index].removesuffix("\n")
            )
            if comparison.is_borderline and runs and comparison.verdict is Verdict.DIFFERS:
                # Chaos first shows in the last digit, a line or two sooner in one run than another.
                borderline = borderline or Finding(subject, message)
                continue
        if comparison.verdict is Verdict.DIFFERS:
            return [borderline or Finding(subject, message)]
        borderline = None
        finding_type = Finding if comparison.is_predictable else UnpredictableFinding
        if not sensitive or type(sensitive[0]) is Finding is not finding_type:
            sensitive = [finding_type(subject, message + _SPREAD_MESSAGE, Verdict.SENSITIVE)]
    return [borderline] if borderline else sensitive


def align_last_digits(actual: str, expected: str) -> str:
    """`actual`, with the expected line wherever decimals are just one last digit apart."""
    actual_lines, expected_lines = _LINE_END.split(actual), _LINE_END.split(expected)
    for index in _align_lines(actual_lines, expected_lines):
        if index is not None and actual_lines[index] != expected_lines[index]:
            line, expected_line = actual_lines[index], expected_lines[index]
            pairs = zip(NUMBER.findall(line), NUMBER.findall(expected_line), strict=False)
            has_same_text = NUMBER.sub("#", line) == NUMBER.sub("#", expected_line)
            if has_same_text and all(starmap(is_within_last_digit, pairs)):
                actual_lines[index] = expected_line
    return "".join(actual_lines)


def is_within_last_digit(actual: str, expected: str) -> bool:
    error = abs(parse_number(actual) - parse_number(expected))
    unit = min(map(get_last_digit_unit, (actual, expected)))
    return actual == expected or ("." in expected and error < 1.5 * unit)


def _align_lines(actual: list[str], expected: list[str]) -> Sequence[int | None]:
    """The indices of lines that correspond, with None for a middle part of unequal length."""
    if len(actual) == len(expected):
        return range(len(actual))

    def is_mismatch(index: int) -> bool:
        lines = actual[index], expected[index]
        return lines[0] != lines[1] and mask_numbers(lines[0]) != mask_numbers(lines[1])

    min_length = min(len(actual), len(expected))
    head = next(filter(is_mismatch, range(min_length)), min_length)
    remaining = min_length - head
    tail = next((count for count in range(remaining) if is_mismatch(-count - 1)), remaining)
    return [*range(head), None, *range(-tail, 0)]


def _compare_line_counts(actual: int, expected: int, runs: list[list[str]]) -> _LineComparison:
    spread = max((abs(len(lines) - expected) for lines in runs), default=0)
    is_within_spread = abs(actual - expected) <= 10 * spread
    return _LineComparison(Verdict.SENSITIVE if is_within_spread else Verdict.DIFFERS)


def _compare_line(actual: str, expected: str, runs: list[str]) -> _LineComparison:
    mask = mask_numbers(expected)
    comparable_runs = [run for run in runs if mask_numbers(run) == mask]
    actual_tokens, expected_tokens = NUMBER.findall(actual), NUMBER.findall(expected)
    if mask_numbers(actual) != mask or len(actual_tokens) != len(expected_tokens):
        has_text_moved = len(comparable_runs) < len(runs)
        return _LineComparison(Verdict.SENSITIVE if has_text_moved else Verdict.DIFFERS)
    actual_values, expected_values, *run_values = (
        np.array([*map(parse_number, NUMBER.findall(line))])
        for line in (actual, expected, *comparable_runs)
    )
    if np.array_equal(actual_values, expected_values, equal_nan=True):
        # Only the layout differs. The sign of a zero or noise in another line can cause that.
        unsigned = [
            [token.lstrip("-") for token in side] for side in (actual_tokens, expected_tokens)
        ]
        has_signed_zero = unsigned[0] == unsigned[1] and actual_tokens != expected_tokens
        is_noise = has_signed_zero or any(run != expected for run in runs)
        return _LineComparison(Verdict.CLOSE if is_noise else Verdict.DIFFERS)
    comparison = compare_with_runs(actual_values, expected_values, "", run_values)
    units = np.array([get_last_digit_unit(token) * ("." in token) for token in expected_tokens])
    tolerances = 3 * units + TOLERANCE * np.abs(expected_values)
    with np.errstate(invalid="ignore"):
        is_borderline, *is_run_borderline = (
            bool((np.abs(values - expected_values) <= tolerances).all())
            for values in (actual_values, *run_values)
        )
    is_predictable = (is_borderline and all(is_run_borderline)) or not any(
        isinstance(finding, UnpredictableFinding) for finding in comparison.findings
    )
    verdict = max(comparison.verdict, Verdict.CLOSE, key=list(Verdict).index)
    return _LineComparison(verdict, is_borderline, is_predictable)
