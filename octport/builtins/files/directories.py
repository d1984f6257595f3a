"""Paths, folders, and the files in them."""

import errno
import glob as globbing
import os
import re
import stat
import time
from collections.abc import Callable
lazy import shutil
lazy import tempfile
lazy from pathlib import Path

import numpy as np

from octport.builtins.effects import PURE, Effect
from octport.builtins.patterns import Pattern
from octport.builtins.registry import builtin
from octport.builtins.rules.base import (
    dynamic,
    no_value,
    returns,
    setting,
    statement,
)
from octport.runtime import builtin_index, disk, output
from octport.runtime.calls import select_outputs
from octport.runtime.errors import NotSupported, OctaveError
from octport.runtime.strings import char_matrix, is_cell, items_of, texts_of
from octport.runtime.values import (
    Struct,
    Value,
    cell_array,
    from_array,
    struct_dtype,
    to_array,
    to_text,
)
from octport.types import value_type as t
lazy from octport.runtime.figures import handles, state

_SEPARATORS = os.sep + (os.altsep or "")
_WIDTH = 80
_STAT_FIELDS = (
    "dev",
    "ino",
    "mode",
    "modestr",
    "nlink",
    "uid",
    "gid",
    "rdev",
    "size",
    "atime",
    "mtime",
    "ctime",
    "blksize",
    "blocks",
)


@builtin(type_rule=returns(t.STRING), effects=PURE, numpy=[Pattern("", "os.sep", "text")])
def filesep(which: Value = None) -> Value:
    """The character between the folders of a path."""
    return os.sep if which is None else _SEPARATORS


@builtin(type_rule=returns(t.STRING), effects=PURE, numpy=[Pattern("", "os.pathsep", "text")])
def pathsep() -> Value:
    """The character between the paths of a list."""
    return os.pathsep


@builtin(type_rule=dynamic, effects=PURE)
def fullfile(*parts: Value) -> Value:
    """Join the parts of a path."""
    if shapes := [to_array(part).shape for part in parts if is_cell(part)]:
        shape = np.broadcast_shapes(*shapes)
        cells = [to_array(part) if is_cell(part) else cell_array([part]) for part in parts]
        columns = [np.broadcast_to(cell, shape).ravel("F") for cell in cells]
        return cell_array(map(fullfile, *columns, strict=False), shape)
    texts = [to_text(part, "fullfile") for part in parts if to_array(part).size]
    path = os.sep.join(texts)
    share = os.sep if os.name == "nt" and path.startswith("\\\\") else ""  # as in \\server\folder
    return share + re.sub(f"[{re.escape(_SEPARATORS)}]+", lambda _: os.sep, path)


@builtin(type_rule=returns(t.STRING, t.STRING, t.STRING), effects=PURE)
def fileparts(path: Value, *, nargout: int = 1) -> Value:
    """The folder, name and extension of a path."""
    text = to_text(path, "fileparts")
    cut = max(map(text.rfind, _SEPARATORS))
    name, dot, extension = text[cut + 1 :].rpartition(".")
    parts = (name, dot + extension) if dot else (extension, "")
    return select_outputs((text[: max(cut, 1)] if cut >= 0 else "", *parts), nargout)


@builtin(
    type_rule=returns(t.STRING), effects=Effect.STATE, numpy=[Pattern("", "os.getcwd()", "text")]
)
def pwd() -> Value:
    """The current folder."""
    return os.getcwd()


@builtin("chdir", type_rule=setting, effects=Effect.CHANGES_PATH | Effect.CHANGES_DIRECTORY)
def cd(folder: Value = None, *, nargout: int = 0) -> Value:
    """Change the current folder."""
    earlier = os.getcwd()
    if folder is not None or not nargout:
        path = disk.to_path("~" if folder is None else folder, "cd")
        try:
            os.chdir(path)
        except OSError as error:
            raise OctaveError(f"{path}: {error.strerror}") from None
    return earlier if nargout else None


def _test_each(names: Value, test: Callable[[str], bool], who: str) -> Value:
    if not is_cell(names):
        return test(disk.to_path(names, who))
    found = [test(disk.to_path(name, who)) for name in items_of(names)]
    return from_array(np.array(found, bool).reshape(to_array(names).shape, order="F"))


@builtin(
    type_rule=returns(t.LOGICALS),
    effects=Effect.READS_FILES,
    numpy=[Pattern("path: text", "os.path.isfile({path})", "scalar bool")],
)
def isfile(names: Value) -> Value:
    """Whether each name is that of a file."""
    return _test_each(names, os.path.isfile, "isfile")


@builtin(
    "isdir",
    type_rule=returns(t.LOGICALS),
    effects=Effect.READS_FILES,
    numpy=[Pattern("path: text", "os.path.isdir({path})", "scalar bool")],
)
def isfolder(names: Value) -> Value:
    """Whether each name is that of a folder."""
    return _test_each(names, os.path.isdir, "isfolder")


@builtin(
    type_rule=returns(t.STRING),
    effects=Effect.STATE,
    numpy=[Pattern("", "tempfile.gettempdir() + os.sep", "text")],
)
def tempdir() -> Value:
    """The folder for temporary files."""
    return os.path.join(tempfile.gettempdir(), "")


@builtin(type_rule=returns(t.STRING), effects=Effect.STATE)
def tempname(folder: Value = "", prefix: Value = "oct-") -> Value:
    """An unused name for a temporary file."""
    path = disk.to_path(folder, "tempname")
    name = to_text(prefix, "tempname") + os.urandom(6).hex()
    return os.path.join(path if os.path.isdir(path) else tempdir(), name)


def _matching(pattern: str) -> list[str]:
    return sorted(globbing.glob(os.path.expanduser(pattern)))


@builtin(type_rule=dynamic, effects=Effect.READS_FILES)
def glob(patterns: Value) -> Value:
    """The paths that match patterns, as a cell array."""
    found = sorted(path for text in texts_of(patterns, "glob") for path in _matching(text))
    return cell_array(found, (len(found), min(1, len(found))))


def _columns(names: list[str]) -> str:
    width = max(map(len, names), default=0) + 2
    rows = -(-len(names) // max(1, _WIDTH // width))
    lines = ["".join(name.ljust(width) for name in names[row::rows]) for row in range(rows)]
    return "".join(line.rstrip() + "\n" for line in lines)


@builtin(type_rule=statement, effects=Effect.READS_FILES | Effect.CONSOLE)
def dir_(pattern: Value = ".", *, nargout: int = 0) -> Value:
    """List a folder, or the files that match a pattern."""
    name = disk.to_path(pattern, "dir")
    paths = [name] if os.path.exists(name) else _matching(name)
    if len(paths) == 1 and os.path.isdir(paths[0]):
        paths = [
            os.path.join(paths[0], entry) for entry in sorted([".", "..", *os.listdir(paths[0])])
        ]
    elif not paths:
        output.warn(f"dir: nonexistent directory '{name}'")
    if not nargout:
        output.write(_columns([os.path.basename(path) for path in paths]))
        return None
    field_names = ["name", "folder", "date", "bytes", "isdir", "datenum", "statinfo"]
    entries = np.empty((len(paths), 1), struct_dtype(field_names))
    for row, path in enumerate(paths):
        status = os.stat(path) if os.path.exists(path) else os.lstat(path)
        day = builtin_index.get_attribute("datenum")(*time.localtime(status.st_mtime)[:6])
        entries[row, 0] = (
            os.path.basename(path),
            os.path.realpath(os.path.dirname(path)),
            builtin_index.get_attribute("datestr")(day, 0),
            np.float64(status.st_size),
            stat.S_ISDIR(status.st_mode),
            day,
            _build_statinfo(status),
        )
    return from_array(entries)


def _build_statinfo(status: os.stat_result) -> Struct:
    statinfo = Struct()
    for name in _STAT_FIELDS:
        if name == "modestr":
            statinfo[name] = stat.filemode(status.st_mode) + " "
        elif hasattr(status, "st_" + name):  # Windows lacks some
            statinfo[name] = np.float64(int(getattr(status, "st_" + name)))
    return statinfo


@builtin(type_rule=statement, effects=Effect.READS_FILES | Effect.CONSOLE)
def ls(*patterns: Value, nargout: int = 0) -> Value:
    """List the names in a folder, or those that match patterns."""
    names = []
    for pattern in [to_text(pattern, "ls") for pattern in patterns] or ["."]:
        if pattern.startswith("-"):
            raise NotSupported(f"ls {pattern}", "use dir")
        if not (paths := _matching(pattern)):
            raise OctaveError(f"ls: cannot access '{pattern}': No such file or directory")
        if len(paths) == 1 and os.path.isdir(paths[0]):
            paths = sorted(name for name in os.listdir(paths[0]) if not name.startswith("."))
        names += paths
    if nargout:
        return char_matrix(names)
    output.write(_columns(names))
    return None


def _outcome(action: Callable[[], None], who: str, nargout: int) -> Value:
    """A failure is an error, unless the caller asks for the status."""
    try:
        action()
    except OSError as error:
        message = error.strerror or str(error)
        if not nargout:
            raise OctaveError(f"{who}: operation failed: {message}") from None
        return select_outputs((False, message, who), nargout)
    return select_outputs((True, "", ""), nargout) if nargout else None


@builtin(type_rule=statement, effects=Effect.WRITES_FILES)
def mkdir(folder: Value, child: Value = "", *, nargout: int = 0) -> Value:
    """Make a folder, with any that are missing above it."""
    path = fullfile(disk.to_path(folder, "mkdir"), child)
    if not os.path.isdir(path):
        return _outcome(lambda: os.makedirs(path), "mkdir", nargout)
    if nargout:
        return select_outputs((True, "directory exists", "mkdir"), nargout)
    return None


@builtin(type_rule=statement, effects=Effect.WRITES_FILES)
def rmdir(folder: Value, option: Value = None, *, nargout: int = 0) -> Value:
    """Remove an empty folder."""
    if option is not None:
        raise NotSupported("rmdir of a folder with its contents", "delete its files first")
    return _outcome(lambda: os.rmdir(disk.to_path(folder, "rmdir")), "rmdir", nargout)


@builtin(type_rule=statement, effects=Effect.WRITES_FILES)
def unlink(file: Value, *, nargout: int = 0) -> Value:
    """Delete one file."""
    outcome = _outcome(lambda: os.unlink(disk.to_path(file, "unlink")), "unlink", nargout and 2)
    return outcome and select_outputs((np.float64(outcome[0]) - 1, outcome[1]), nargout)


def _copy_path(source: str, destination: str) -> None:
    if not os.path.isdir(source):
        shutil.copy(source, destination)
    elif Path(destination).resolve().is_relative_to(Path(source).resolve()):
        raise OSError(errno.EINVAL, f"cannot copy the directory '{source}' into itself")
    else:
        shutil.copytree(source, destination, True, copy_function=shutil.copy, dirs_exist_ok=True)


def _move_path(source: str, destination: str) -> None:
    if os.path.isdir(destination):
        os.replace(source, destination)  # `shutil.move` would move `source` into it
    else:
        shutil.move(source, destination)


def _transfer_paths(
    transfer: Callable[[str, str], None], patterns: Value, target: Value, who: str, nargout: int
) -> Value:
    """Apply `transfer` to each path that matches `patterns`, and to its path at `target`."""
    texts, target_path = texts_of(patterns, who), disk.to_path(target, who)
    sources = [path for pattern in texts for path in _matching(pattern)]
    is_directory = os.path.isdir(target_path)
    if not sources or (max(len(texts), len(sources)) > 1 and not is_directory):
        verb = "copying" if who == "copyfile" else "moving"
        message = f"when {verb} multiple files, F2 must be a directory"
        message = message if sources else "no files to move"
        if not nargout:
            raise OctaveError(f"{who}: {message}")
        return select_outputs((False, message, who), nargout)

    def transfer_all() -> None:
        for source in sources:
            name = os.path.basename(source.rstrip(_SEPARATORS))
            destination = os.path.join(target_path, name) if is_directory else target_path
            if os.path.exists(destination) and os.path.samefile(source, destination):
                raise OSError(errno.EINVAL, f"'{source}' and '{destination}' are the same file")
            transfer(source, destination)

    return _outcome(transfer_all, who, nargout)


@builtin(type_rule=statement, effects=Effect.READS_FILES | Effect.WRITES_FILES)
def copyfile(source: Value, target: Value, force: Value = None, *, nargout: int = 0) -> Value:
    """Copy the files and directories that match patterns. Existing files are overwritten."""
    return _transfer_paths(_copy_path, source, target, "copyfile", nargout)


@builtin(type_rule=statement, effects=Effect.READS_FILES | Effect.WRITES_FILES)
def movefile(source: Value, target: Value = ".", force: Value = None, *, nargout: int = 0) -> Value:
    """Move the files and directories that match patterns. Existing files are overwritten."""
    return _transfer_paths(_move_path, source, target, "movefile", nargout)


@builtin(type_rule=no_value, effects=Effect.WRITES_FILES | Effect.GRAPHICS)
def delete(first: Value, *others: Value) -> None:
    """Delete the files that match patterns, or graphics objects."""
    if not isinstance(first, str) and not is_cell(first):
        for node in handles.nodes_of(first, "delete"):
            state.delete(node)
        return
    for pattern in (text for arg in (first, *others) for text in texts_of(arg, "delete")):
        if not (paths := _matching(pattern)):
            output.warn(f"delete: no such file: {pattern}")
        for path in paths:
            try:
                os.unlink(path)
            except OSError as error:
                output.warn(f"delete: {path}: {error.strerror}")
