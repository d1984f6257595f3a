"""Putting helper functions where Octave finds them, and keeping the user's functions fresh."""

import os
import re
import time
from functools import cache
from pathlib import Path

_CALL = re.compile(
    r"(?<![\w.@])(?!(?:if|elseif|while|until|switch|case|for|builtin|mlock|octport_\w+)\b)"
    r"([A-Za-z_]\w*) \((\)?)"
)
_NOT_CODE = re.compile(r"""("(?:[^"\\\n]|\\.)*"|%.*|^\s*function\b.*)""", re.MULTILINE)


def shield(source: str) -> str:
    """Make a helper immune to a user's `save.m`, `length.m` and the like.

    In a helper, a name followed by a space and a bracket is a call of a built-in function.
    """
    pieces = _NOT_CODE.split(source)
    pieces[::2] = [
        _CALL.sub(lambda call: f'builtin("{call[1]}"{call[2] or ", "}', code)
        for code in pieces[::2]
    ]
    return "".join(pieces)


@cache
def helpers_in(directory: Path) -> dict[str, str]:
    """The shielded source of each function in a directory of the package."""
    return {path.stem: shield(path.read_text(encoding="utf-8")) for path in directory.glob("*.m")}


def write_function(file: Path, source: str) -> None:
    """Octave 10 reloads a function parsed in the second it was written, and forgets its state."""
    file.write_text(source, encoding="utf-8")
    os.utime(file, (time.time() - 60,) * 2)


def stat_sources(directory: Path) -> dict[str, tuple[int, int]]:
    """Each .m file's time and size, which reveal an edit: Octave 7 compares whole seconds."""
    stamps = {}
    with os.scandir(directory) as entries:
        for entry in entries:
            if entry.name.endswith(".m") and entry.is_file():
                status = entry.stat()
                stamps[entry.name[:-2]] = (status.st_mtime_ns, status.st_size)
    return stamps
