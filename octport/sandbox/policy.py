"""What sandboxed code may do, and the log of the operations that were refused."""

import os
from dataclasses import dataclass
from itertools import batched
from pathlib import Path

# Shell commands that change no file. Both `re` and Octave's `regexp` read this pattern.
READ_ONLY_COMMAND = (
    r"^\s*(\S*/)?(clear|cls|pause|pwd|echo|ls|dir|cat|sleep|uname|whoami"
    r"|fc-list|system_profiler|ldconfig -p)( [^;&|<>`$(\r\n]*)?\s*$"
)
DEVICE_PATH = r"^(/dev/(null|stdout|stderr|tty)|[Nn][Uu][Ll])$"

WRITE_MESSAGE = "would change {}, which is outside the scratch copy"
COMMAND_MESSAGE = "would run `{}`, which could change files outside the scratch copy"


@dataclass(frozen=True)
class Violation:
    """A refused operation. `file` and `line` are the innermost frame of the user's code."""

    message: str
    file: Path | None
    line: int | None

    @property
    def hint(self) -> str:
        if self.message.endswith(COMMAND_MESSAGE.partition("{}")[2]):
            return "Call a file function, such as copyfile or shutil.copy, in place of a program."
        return "Use a path relative to the code's own directory, or one under tempdir."

    def __str__(self) -> str:
        return f"{self.file.name}:{self.line}: {self.message}" if self.file else self.message


@dataclass(frozen=True)
class SandboxPolicy:
    """The paths that both languages' hooks need. All are absolute and free of links."""

    writable_directory: Path
    temporary_directory: Path
    original_root: Path  # `cd` to a directory under this goes to its copy under `copied_root`
    copied_root: Path
    # Directories of the copy, each with the original of its Python files, for `RepositoryFinder`.
    import_directories: tuple[tuple[Path, Path], ...]
    log_file: Path  # four NUL-terminated fields for each violation; see `log_violation`


def log_violation(
    policy: SandboxPolicy, operation: str, message: str, file: str, line: int
) -> None:
    """Append to a file, since the user's code may catch the error or the process may die."""
    fields = (operation, message, file, str(line))
    with policy.log_file.open("ab") as log:
        log.write(b"".join(os.fsencode(field.replace("\0", "")) + b"\0" for field in fields))


def pop_violations(policy: SandboxPolicy) -> list[Violation]:
    """Read and empty the log. Paths in the copy are mapped back to the originals."""
    fields = os.fsdecode(policy.log_file.read_bytes()).split("\0")[:-1]
    policy.log_file.write_bytes(b"")
    return [
        Violation(
            f"{operation} {message}",
            rebase_path(Path(file), policy.copied_root, policy.original_root) if file else None,
            int(line) or None,
        )
        for operation, message, file, line in batched(fields, 4, strict=True)
    ]


def rebase_path(path: Path, old_root: Path, new_root: Path) -> Path:
    """Move `path` from under `old_root` to under `new_root`. Any other path is unchanged."""
    return new_root / path.relative_to(old_root) if path.is_relative_to(old_root) else path
