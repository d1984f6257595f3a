"""Results as a terminal table, as JSON, or as a web page."""

from collections import Counter
from collections.abc import Sequence

from octport.check.results import Result, Verdict


def count_verdicts(results: Sequence[Result]) -> dict[Verdict, int]:
    counter = Counter(result.verdict for result in results)
    return {verdict: counter[verdict] for verdict in Verdict if counter[verdict]}


def format_summary(results: Sequence[Result]) -> str:
    """Such as "3 of 4 pass: 1 identical, 2 close, 1 differs"."""
    passed = sum(result.verdict.passes for result in results)
    parts = ", ".join(f"{count} {verdict}" for verdict, count in count_verdicts(results).items())
    return f"{passed} of {len(results)} pass: {parts}"
