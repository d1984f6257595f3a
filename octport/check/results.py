"""What a check found. Every report (terminal, JSON, HTML, pytest) shows these and nothing else."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Any

from octport.check.causes import Diagnosis

EXIT_OK, EXIT_WRONG, EXIT_USAGE, EXIT_UNCHECKED = range(4)
DEFAULT_TIMEOUT = 300.0  # seconds for each pair; the slowest course drivers take Octave a minute


class Verdict(StrEnum):
    """From best to worst."""

    IDENTICAL = "identical"
    CLOSE = "close"
    SENSITIVE = "sensitive"
    UNCHECKED = "unchecked"
    DIFFERS = "differs"
    FAILED = "failed"

    @property
    def passes(self) -> bool:
        return self in (Verdict.IDENTICAL, Verdict.CLOSE, Verdict.SENSITIVE)


def get_worst_verdict(verdicts: Iterable[Verdict]) -> Verdict:
    """The worst of `verdicts`; identical if there are none."""
    return max(verdicts, key=list(Verdict).index, default=Verdict.IDENTICAL)


@dataclass
class Entry:
    """The worst entry of an array, written in each language."""

    octave_subscript: str  # "(2, 1)"
    python_subscript: str  # "[1, 0]"
    octave_value: str
    python_value: str


@dataclass
class Finding:
    """One thing that is not identical: a difference, or the evidence for a pass."""

    subject: str  # "theta", "model.w{2}", "printed text", "figure 1"
    message: str  # may span lines
    verdict: Verdict = Verdict.DIFFERS
    entry: Entry | None = None
    diagnosis: Diagnosis | None = None
    file: Path | None = None  # the .m file of `line`, if not the result's own
    line: int | None = None
    port_line: int | None = None
    is_shape_mismatch: bool = False

    @property
    def cause(self) -> str:
        """The likely cause as text, or ""."""
        return self.diagnosis.describe() if self.diagnosis else ""

    def describe(self, source: Path | None = None) -> str:
        """Plain text. `source` is the file that `line` refers to by default."""
        file = self.file or source
        location = f" ({file.name}:{self.line})" if file and self.line else ""
        lines = [f"{self.subject}{location}: {self.message}" if self.subject else self.message]
        if entry := self.entry:
            lines.append(
                f"worst entry: Octave {entry.octave_subscript} = {entry.octave_value}, "
                f"Python {entry.python_subscript} = {entry.python_value}"
            )
        if self.cause:
            lines.append(f"likely cause: {self.cause}")
        return "\n".join(lines).replace("\n", "\n  ")


@dataclass
class FailingInput:
    """A call that shows a difference, as code to paste on either side."""

    origin: str  # "the call at ex1.m:52, shrunk"
    octave: str
    python: str
    command: str = ""  # an octport command that checks this input again


@dataclass
class Picture:
    """One side's figure: the data that was compared, as `snapshot` gives it."""

    data: Any


@dataclass
class FigurePair:
    title: str
    octave: Picture | None = None
    python: Picture | None = None


@dataclass
class Result:
    """The verdict on one `.m` file and its port."""

    source: Path
    port: Path | None
    verdict: Verdict
    reason: str = ""  # one line, for the table
    kind: str = "script"  # or "function"
    findings: list[Finding] = field(default_factory=list)  # the first to go wrong comes first
    failing_input: FailingInput | None = None
    convention: str = ""  # how a hand-written port takes its arguments
    compared: dict[str, int] = field(default_factory=dict)  # singular nouns: {"variable": 12}
    notes: list[str] = field(default_factory=list)  # such as what was left out, and why
    unreached_lines: list[int] = field(default_factory=list)  # of `source`; a note names them too
    # Of a migrated script: the name of each file whose "script" or "function" code ran.
    executed_files: set[tuple[str, str]] = field(default_factory=set)
    figures: list[FigurePair] = field(default_factory=list)
    name: str = ""  # what reports call the pair; by default, the file's name
    seconds: float = 0.0
    traceback: str = ""  # of an internal error in the check

    def __post_init__(self) -> None:
        self.name = self.name or self.source.name

    def describe_compared(self) -> str:
        return ", ".join(
            format_count(count, noun) for noun, count in self.compared.items() if count
        )

    def describe(self) -> str:
        """The whole result as plain text."""
        details = [finding.describe(self.source) for finding in self.findings]
        if failing := self.failing_input:
            forms = {"Octave": failing.octave, "Python": failing.python, "again": failing.command}
            details.append(f"failing input ({failing.origin}):")
            details += [f"  {label}: {code}" for label, code in forms.items() if code]
        if self.convention:
            details.append(f"called with {self.convention}")
        details += [f"note: {note}" for note in self.notes]
        details += self.traceback.splitlines()
        heading = f"{self.name}: {self.verdict}" + (f", {self.reason}" if self.reason else "")
        return "\n".join([heading, *details]).replace("\n", "\n  ")


def format_count(count: int, noun: str) -> str:
    if count != 1:
        noun = noun[:-1] + "ies" if noun.endswith("ry") else noun + "s"
    return f"{count:,} {noun}"


def get_exit_status(results: Iterable[Result]) -> int:
    return get_verdict_status([result.verdict for result in results])


def get_verdict_status(verdicts: list[Verdict]) -> int:
    """Checking nothing is not a pass."""
    verdict = get_worst_verdict(verdicts or [Verdict.UNCHECKED])
    if verdict is Verdict.UNCHECKED:
        return EXIT_UNCHECKED
    return EXIT_OK if verdict.passes else EXIT_WRONG
