"""What a migration is asked for, and what it gives to the writer of the project."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Any, NamedTuple

from octport.backends.numpy.interface import Signature
from octport.check.results import DEFAULT_TIMEOUT, Verdict


class Level(StrEnum):
    PURE = "pure"  # NumPy, SciPy, matplotlib and the like
    HELPERS = "helpers"  # also `octave_compat`
    EXACT = "exact"  # imports octport


@dataclass(frozen=True)
class MigrationOptions:
    timeout: float = DEFAULT_TIMEOUT  # seconds for each run of a script, and for each function
    input_lines: tuple[str, ...] = ()  # the answers to each script's `input` calls
    encoding: str | None = None  # of the .m files
    excluded_directory: Path | None = None  # the output directory, if it lies inside the tree
    uses_octave: bool | None = None  # as the oracle; by default, if it is installed


class Progress(NamedTuple):
    stage: str  # "recording", "verifying" or "writing"; "finished" once for each file
    source: Path  # a .m file or a directory, relative to `MigrationResult.source_root`
    finished_count: int
    file_count: int


type ProgressCallback = Callable[[Progress], None]


class RecordedCall(NamedTuple):
    """A call and the oracle's result. The Python function gave that result when it was verified.

    Values are as the Python function takes and returns them: arrays, numbers, `str`, lists, dicts
    and `SimpleNamespace`. None is a function, and none depends on random numbers or a solver.
    """

    arguments: tuple[Any, ...]
    outputs: tuple[Any, ...]  # the leading outputs; the function may return more
    printed: str  # in Octave's layout
    origin: str  # "a call that a script makes, with other sizes"


class RecordedRun(NamedTuple):
    """The oracle's run of a script."""

    printed: str  # in Octave's layout
    # Final values by Python name, as the Python script holds them. Only small ones, and none
    # if it draws random numbers.
    variables: dict[str, Any]
    # Whether `printed` is the same in every run: no random numbers, clock, solver or chaos.
    is_reproducible: bool
    input_lines: tuple[str, ...] = ()  # the answers that it read


@dataclass
class MigratedFile:
    source: Path  # relative to `MigrationResult.source_root`
    path: Path  # of the Python file, relative to the output directory
    text: str | None  # exactly as it is to be written; None if the source does not parse
    is_script: bool
    level: Level
    verdict: Verdict  # of `text`
    reason: str = ""  # one line: why it is exact, or else the reason for the verdict
    line: int | None = None  # of `source`, for `reason`
    notes: list[str] = field(default_factory=list)  # such as the lines that no input reached
    packages: set[str] = field(default_factory=set)  # top-level, the standard library's too
    function_name: str = ""  # in Python, of a function file's main function
    signatures: list[Signature] = field(default_factory=list)  # of that function
    calls: list[RecordedCall] = field(default_factory=list)  # a few small ones
    run: RecordedRun | None = None  # of a script that passed


@dataclass
class MigrationResult:
    source_root: Path  # absolute: `path`, or the directory of a single script
    oracle: str  # "Octave 7.3.0" or "octport 0.2.0"
    files: list[MigratedFile] = field(default_factory=list)
    # `octave_compat.py` and the modules of shared globals, by path in the output directory.
    support_modules: dict[Path, str] = field(default_factory=dict)
    manifest_text: str = ""  # for the file `check.manifest.MANIFEST_NAME` in the output directory
