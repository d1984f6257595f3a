"""What the bridge raises."""

import re
from pathlib import Path
from typing import NamedTuple

from octport.runtime.errors import OctaveError

_PARSE_ERROR = re.compile(r"(?:parse|syntax) error near line (\d+)\b[^\n]*? file '?(.+\.m)")


class OctaveNotFound(RuntimeError):
    """Octave is not installed, or does not start. The message says what to do."""


class OctaveTimeout(TimeoutError):
    """A call took too long, so Octave was stopped. The next call starts another."""


class OctaveCrashed(RuntimeError):
    """Octave ended during a call. The next call starts another."""


class Frame(NamedTuple):
    file: Path
    line: int
    function: str


class CallError(OctaveError):
    """An error in real Octave. `file` and `line` are the innermost frame in the user's code."""

    def __init__(self, message: str, identifier: str = "", stack: tuple[Frame, ...] = ()) -> None:
        super().__init__(message, identifier)
        self.stack = stack
        self.file: Path | None = stack[0].file if stack else None
        self.line: int | None = stack[0].line if stack else None
        if match := _PARSE_ERROR.search(message):
            self.file, self.line = Path(match[2]), int(match[1])

    def __str__(self) -> str:
        return f"{self.file.name}:{self.line}: {self.message}" if self.file else self.message
