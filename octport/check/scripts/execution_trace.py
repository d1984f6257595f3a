"""What is observed of a script's run, in the same form for both languages."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from octport.runtime.values import Value
from octport.sandbox import Violation

_DIRECTORY_PLACEHOLDER = "<folder>"  # for the scratch directory, which differs between the sides
SAMPLE_STRIDE = 1009
MAX_SNAPSHOTS = 1000


class FigureSnapshot(NamedTuple):
    """The open figures at an event such as `pause`, `drawnow` or `close`, or at the "end"."""

    event: str
    figures: list[dict[str, Any]]


class Assignment(NamedTuple):
    """A variable after a top-level statement that sets it. A large value is not stored."""

    line: int
    name: str
    value: Value | None


@dataclass
class ExecutionTrace:
    variables: dict[str, Value] = field(default_factory=dict)  # by Octave's names
    printed: str = ""
    snapshots: list[FigureSnapshot] = field(default_factory=list)
    files: dict[str, bytes | None] = field(default_factory=dict)  # None if deleted
    assignments: list[Assignment] = field(default_factory=list)
    violations: list[Violation] = field(default_factory=list)  # what the sandbox refused

    def mask_directory(self, directory: Path) -> None:
        self.printed = self.printed.replace(str(directory), _DIRECTORY_PLACEHOLDER)
        for name, value in self.variables.items():
            if isinstance(value, str) and str(directory) in value:
                self.variables[name] = value.replace(str(directory), _DIRECTORY_PLACEHOLDER)


class TracedCall(NamedTuple):
    """One call of a user's function in Octave."""

    name: str
    ordinal: int  # among the calls of this function
    parent: int  # the key of the traced call that it was made in, or 0
    perturbation: int  # 0, or which repetition on perturbed arguments this is
    nargout: int
    args: tuple[Value | None, ...]  # None for an argument that was too large to store
    samples: dict[int, Value]  # of such an array, by position: every `SAMPLE_STRIDE`th entry
    outputs: tuple[Value, ...]
    printed: str
    file: Path | None  # of the caller
    line: int
    log_lengths: dict[str, int]  # after the call

    @property
    def label(self) -> str:
        """Identifies the call across runs."""
        return f"{self.name}:{self.ordinal}"
