"""Printed text of a hand-written port: the same numbers in the same order, in any layout."""

import math
import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from octport.check.results import Finding, Verdict
from octport.check.rounding import ARRAY_FACTOR
from octport.check.scripts.spread import MAX_PREDICTABLE_SPREAD, UnpredictableFinding
from octport.check.scripts.text import NUMBER, get_last_digit_unit, parse_number
from octport.check.scripts.text_layout import remove_layout
from octport.check.tolerances import NOISE_CEILING, TOLERANCE

_WORD = re.compile(r"[^\W\d_]{2,}")
_TEXT_CHARACTER = re.compile(r"[^\W\de]|(?<![\d.])e")  # a letter, but not an exponent's
_BOOLEAN = re.compile(r"\b(?:([Tt]rue)|[Ff]alse)\b")
_CONTEXT_LENGTH = 5  # characters beside a number that show it to be part of a string literal
_ZERO_TOLERANCE = 1e-12  # where Octave prints 0
_MAX_ROUNDING = 5e-3  # relative: three significant digits
_SPREAD_MESSAGE = "; Octave's own number moves as far when its inputs move by one ulp"


class PrintedText(NamedTuple):
    printed: str
    literals: str  # the strings of its source code
    perturbed: tuple[str, ...] = ()  # what Octave printed for perturbed inputs


class _Number(NamedTuple):
    value: float
    rounding: float  # how far formatting may have moved it
    is_label: bool  # it is part of a name or a string literal, as in "x1" or "the 5x5 matrix"
    line: str
    spread: float = 0.0  # how far it moved in the perturbed runs


_Predicate = Callable[[_Number, _Number], bool]


def compare_text_values(
    actual: PrintedText, expected: PrintedText, subject: str, verified: Sequence[float] = ()
) -> list[Finding]:
    """`verified` holds values that were compared as variables, so any precision prints them."""
    if message := _describe_other_branch(actual, expected):
        return [Finding(subject, message)]
    actual_numbers, expected_numbers = _parse_numbers(actual), _parse_with_spread(expected)
    if "ans(:,:," in expected.printed:  # a port may print a 3-D array by pages or as NumPy does
        orders = (expected_numbers, _parse_with_spread(expected, reorder_pages=True))
        expected_numbers = max(orders, key=lambda order: _align(actual_numbers, order, _agree))
    verified_values = np.asarray(verified, float)

    def find_mismatch(agree: _Predicate) -> str:
        return _find_mismatch(actual_numbers, expected_numbers, agree)

    def agree_precisely(first: _Number, second: _Number) -> bool:
        return _agree(first, second) and (
            first.rounding <= max(second.rounding, _MAX_ROUNDING * abs(second.value))
            or first.value == second.value
            or bool((np.abs(verified_values - second.value) <= second.rounding).any())
        )

    def agree_within(max_spread: float) -> _Predicate:
        def agree(first: _Number, second: _Number) -> bool:
            limit = max(NOISE_CEILING, max_spread * abs(second.value), 2.5 * second.rounding)
            if second.spread and second.spread <= limit:
                return _agree(first, second, ARRAY_FACTOR * second.spread)
            return agree_precisely(first, second)

        return agree

    if not (imprecise := find_mismatch(agree_precisely)):
        return []
    if not (mismatch := find_mismatch(_agree)):
        message = f"{imprecise}: too few digits to tell; print 3 significant digits or more"
        return [Finding(subject, message, Verdict.UNCHECKED)]
    if expected.perturbed:
        if not find_mismatch(agree_within(0.0)):
            return []
        if not find_mismatch(agree_within(MAX_PREDICTABLE_SPREAD)):
            return [Finding(subject, mismatch + _SPREAD_MESSAGE, Verdict.SENSITIVE)]
        if not find_mismatch(agree_within(math.inf)):
            return [UnpredictableFinding(subject, mismatch + _SPREAD_MESSAGE, Verdict.SENSITIVE)]
    return [Finding(subject, mismatch)]


def count_computed_numbers(text: PrintedText) -> int:
    return sum(not number.is_label for number in _parse_numbers(text))


def _parse_with_spread(text: PrintedText, reorder_pages: bool = False) -> list[_Number]:
    numbers = _parse_numbers(text, reorder_pages)
    for printed in text.perturbed:
        if len(run := _parse_numbers(text._replace(printed=printed), reorder_pages)) == len(
            numbers
        ):
            numbers = [
                number._replace(spread=max(number.spread, abs(number.value - perturbed.value)))
                for number, perturbed in zip(numbers, run, strict=True)
            ]
    return numbers


def _parse_numbers(text: PrintedText, reorder_pages: bool = False) -> list[_Number]:
    return _parse_text(text.printed, text.literals, reorder_pages)


@lru_cache(maxsize=8)  # a script's texts are compared again after each perturbed run
def _parse_text(printed: str, literals: str, reorder_pages: bool) -> list[_Number]:
    precisions = {int(digits) for digits in re.findall(r"\.(\d+)[feg%]", literals)}
    precisions |= {2} if "bank" in literals.split() else set()  # `format bank`
    numbers = []
    for line in remove_layout(printed, reorder_pages).splitlines():
        line = _BOOLEAN.sub(lambda match: "1" if match[1] else "0", line)
        is_literal_line = len(line.strip()) > _CONTEXT_LENGTH and line in literals
        has_text = bool(_TEXT_CHARACTER.search(line))
        for match in NUMBER.finditer(line):
            is_label = is_literal_line or (has_text and _is_label(match, literals))
            rounding = _get_rounding(match[0], precisions)
            numbers.append(_Number(parse_number(match[0]), rounding, is_label, line))
    return numbers


def _is_label(match: re.Match[str], literals: str) -> bool:
    line, (start, stop) = match.string, match.span()
    if re.fullmatch(r"[A-Za-z_]\d+ ?[=:].*", line[max(start - 1, 0) : stop + 2]):
        return True
    contexts = (line[max(start - _CONTEXT_LENGTH, 0) : stop], line[start : stop + _CONTEXT_LENGTH])
    return any(
        re.search(r"[^\W\d]", context.replace(match[0], "")) and context in literals
        for context in contexts
    )


def _get_rounding(token: str, precisions: set[int]) -> float:
    """Half a unit of the last digit, unless trailing zeros were dropped: 0.5 is not 0.54."""
    mantissa = token.lower().partition("e")[0]
    decimals, digits = len(mantissa.partition(".")[2]), len(mantissa.replace(".", "").lstrip("-0"))
    half_unit = get_last_digit_unit(token) / 2
    if decimals >= 4 or digits >= 4 and "." in mantissa or decimals in precisions:
        return half_unit
    if digits in precisions and "." in mantissa:
        return half_unit
    is_integer = token.lstrip("-").isdigit()
    return 0.0 if is_integer else min(half_unit, 5e-5 * abs(parse_number(token)))


def _agree(actual: _Number, expected: _Number, tolerance: float = 0.0) -> bool:
    """Whether both could be roundings of one value. 0.23 and 0.24 could not."""
    if not (math.isfinite(actual.value) and math.isfinite(expected.value)):
        return repr(actual.value) == repr(expected.value)
    tolerance += (actual.rounding + expected.rounding) * (1 - 1e-6)
    tolerance += TOLERANCE * abs(expected.value) if expected.value else _ZERO_TOLERANCE
    return abs(actual.value - expected.value) <= tolerance


def _align(actual: list[_Number], expected: list[_Number], agree: _Predicate) -> tuple[int, int]:
    """The end indices of the longest alignment that skips only labels."""
    pending, visited, end = [(0, 0)], {(0, 0)}, (len(actual), len(expected))
    while pending and end not in visited:
        i, j = pending.pop()
        steps = []
        if i < len(actual) and actual[i].is_label:
            steps.append((i + 1, j))
        if j < len(expected) and expected[j].is_label:
            steps.append((i, j + 1))
        if i < len(actual) and j < len(expected) and agree(actual[i], expected[j]):
            steps.append((i + 1, j + 1))
        pending += [step for step in steps if step not in visited]
        visited.update(steps)
    return max(visited, key=sum)


def _find_mismatch(actual: list[_Number], expected: list[_Number], agree: _Predicate) -> str:
    """Describe the first pair of numbers that cannot be aligned; "" if there is none."""
    if (indices := _align(actual, expected, agree)) == (len(actual), len(expected)):
        return ""
    actual_text, expected_text = (
        f"{numbers[index].value:.10g} in {numbers[index].line.strip()[:100]!r}"
        if index < len(numbers)
        else "no more numbers"
        for numbers, index in zip((actual, expected), indices, strict=True)
    )
    return f"Python prints {actual_text} where Octave prints {expected_text}"


def _describe_other_branch(actual: PrintedText, expected: PrintedText) -> str:
    """If both programs can print two words and each prints one, they took different branches."""
    actual_words, expected_words, actual_literals, expected_literals = (
        set(_WORD.findall(re.sub(r"\\[nrt]", " ", text).lower()))
        for text in (actual.printed, expected.printed, actual.literals, expected.literals)
    )
    shared = actual_literals & expected_literals
    extra = sorted(shared & (actual_words - expected_words))
    missing = sorted(shared & (expected_words - actual_words))
    if extra and missing:
        return f"Python prints {extra[0]!r} where Octave prints {missing[0]!r}"
    return ""
