"""Confining Python with an audit hook, which sees every file that `open`, `os` and `shutil` change.

NumPy, pandas, matplotlib, Pillow and octport's runtime all write through those.
"""

import os
import re
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from types import FrameType
from typing import Any

from octport.sandbox.policy import (
    COMMAND_MESSAGE,
    DEVICE_PATH,
    READ_ONLY_COMMAND,
    WRITE_MESSAGE,
    SandboxPolicy,
    log_violation,
    rebase_path,
)
lazy from octport.disk_cache import get_cache_directory
lazy from octport.execution.tracebacks import source_line

_WRITE_FLAGS = os.O_WRONLY | os.O_RDWR | os.O_APPEND | os.O_CREAT | os.O_TRUNC
# For each audit event, the indices of each path that it changes and of that path's `dir_fd`.
_PATH_ARGUMENTS: dict[str, list[tuple[int, int | None]]] = {
    "open": [(0, None)],
    "os.chflags": [(0, None)],
    "os.chmod": [(0, 2)],
    "os.chown": [(0, 3)],
    "os.link": [(0, 2), (1, 3)],  # a write to a hard link changes its source
    "os.mkdir": [(0, 2)],
    "os.remove": [(0, 1)],
    "os.removexattr": [(0, None)],
    "os.rename": [(0, 2), (1, 3)],
    "os.rmdir": [(0, 1)],
    "os.setxattr": [(0, None)],
    "os.symlink": [(1, 2)],
    "os.truncate": [(0, None)],
    "os.utime": [(0, 3)],
    "shutil.move": [(0, None), (1, None)],
    "shutil.rmtree": [(0, 1)],
    "sqlite3.connect": [(0, None)],
    "_winapi.CopyFile2": [(1, None)],
    "_winapi.CreateJunction": [(1, None)],
}
# For each audit event that starts a program, the index of its command line.
_COMMAND_ARGUMENTS = {
    "os.exec": 1,
    "os.posix_spawn": 1,
    "os.spawn": 2,
    "os.startfile": 0,
    "os.system": 0,
    "subprocess.Popen": 1,
    "_posixsubprocess.fork_exec": 1,
    "_winapi.CreateProcess": 1,
}
_EVENTS = frozenset(_PATH_ARGUMENTS) | frozenset(_COMMAND_ARGUMENTS)
_SHELL_PREFIX = re.compile(r"^\S*(?:/sh -c|cmd\.exe /c) ", re.IGNORECASE)

_process_policy: SandboxPolicy | None = None
_context_policy: ContextVar[SandboxPolicy | None] = ContextVar("policy", default=None)


class SandboxError(RuntimeError):
    """A refused operation. Not an `OSError`, which code would take for a reason to retry."""


def confine_process(policy: SandboxPolicy) -> None:
    """Apply `policy` to every thread for the life of the process, and redirect `os.chdir`."""
    global _process_policy
    change_directory = os.chdir

    def chdir(path: Any) -> None:
        if not isinstance(path, int):
            resolved = Path(os.path.realpath(os.fsdecode(path)))
            if not resolved.is_relative_to(policy.writable_directory):
                copy = rebase_path(resolved, policy.original_root, policy.copied_root)
                path = copy if copy.is_dir() else path
        change_directory(path)

    os.chdir = chdir
    _install_hook()
    _process_policy = policy


@contextmanager
def confine_context(policy: SandboxPolicy) -> Iterator[None]:
    """Apply `policy` to the calling thread, for code that cannot be sent to a worker."""
    _install_hook()
    # As in a worker: an import would otherwise try to write a .pyc file, and be refused.
    previous, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        with _context_policy.set(policy):
            yield
    finally:
        sys.dont_write_bytecode = previous


@cache
def _install_hook() -> None:
    _get_cache_directories()  # this imports modules, which must not happen inside the hook
    sys.addaudithook(_audit_event)


def _audit_event(event: str, args: tuple[Any, ...]) -> None:
    if event not in _EVENTS or not (policy := _context_policy.get() or _process_policy):
        return
    if event in _COMMAND_ARGUMENTS:
        command = _format_command(args[_COMMAND_ARGUMENTS[event]])
        if not re.match(READ_ONLY_COMMAND, command):
            _refuse_operation(policy, event, COMMAND_MESSAGE.format(command))
    elif event != "open" or args[2] & _WRITE_FLAGS:
        for path_index, descriptor_index in _PATH_ARGUMENTS[event]:
            descriptor = None if descriptor_index is None else args[descriptor_index]
            path = _resolve_path(args[path_index], descriptor)
            if path and not _is_permitted(policy, event, path):
                _refuse_operation(policy, event, WRITE_MESSAGE.format(path))


def _format_command(command: Any) -> str:
    words = [command] if isinstance(command, str | bytes | os.PathLike) else command
    return _SHELL_PREFIX.sub("", " ".join(map(os.fsdecode, words)))


def _resolve_path(path: Any, directory_descriptor: int | None) -> Path | None:
    """The real path that an event changes; None for a device or an open descriptor."""
    if isinstance(path, int) or re.match(DEVICE_PATH, name := os.fsdecode(path)):
        return None
    if name == ":memory:":  # SQLite's
        return None
    if directory_descriptor not in (None, -1) and not os.path.isabs(name):
        if not os.path.isdir("/proc/self/fd"):
            return None  # `shutil.rmtree` is the usual caller, and has an event of its own
        name = f"/proc/self/fd/{directory_descriptor}/{name}"
    return Path(os.path.realpath(name))


def _is_permitted(policy: SandboxPolicy, event: str, path: Path) -> bool:
    directories = (policy.writable_directory, *_get_cache_directories())
    if path == policy.log_file or any(map(path.is_relative_to, directories)):
        return True
    # `exist_ok=True` calls mkdir on what exists, and a cache's parents may be missing.
    return event == "os.mkdir" and (
        path.exists() or any(directory.is_relative_to(path) for directory in directories)
    )


@cache
def _get_cache_directories() -> list[Path]:
    """Where octport and matplotlib keep their own caches."""
    home, environment = Path.home(), os.environ
    parents = [
        environment.get("XDG_CACHE_HOME") or home / ".cache",
        environment.get("XDG_CONFIG_HOME") or home / ".config",
        environment.get("LOCALAPPDATA") or home / "AppData/Local",
    ]
    directories = [
        get_cache_directory(),
        Path(environment.get("MPLCONFIGDIR") or home / ".matplotlib"),
        *(Path(parent, "matplotlib") for parent in parents),
    ]
    return [directory.resolve() for directory in directories]


def _refuse_operation(policy: SandboxPolicy, event: str, message: str) -> None:
    log_violation(policy, event, message, *_find_user_line(sys._getframe()))
    raise SandboxError(f"{event} {message}")


def _find_user_line(frame: FrameType | None) -> tuple[str, int]:
    """The file and line of the innermost frame that belongs to neither a library nor octport."""
    libraries = (*map(sysconfig.get_path, ("stdlib", "purelib", "platlib")), "<")
    while frame:
        file, module = frame.f_code.co_filename, frame.f_globals.get("__name__", "")
        if file.startswith("<tier ") and (source := source_line(file, frame.f_lineno)):
            return str(source[0]), source[1]
        if not (file.startswith(libraries) or module.startswith("octport.")):
            return file, frame.f_lineno
        frame = frame.f_back
    return "", 0
