"""Data files: which format one is in, and the variables that it holds."""

from __future__ import annotations

import os
import re
from fnmatch import fnmatchcase
lazy from pathlib import Path

from octport.runtime import disk, workspace
from octport.runtime.errors import NotSupported, OctaveError
from octport.runtime.formats import mat_reader, tables
from octport.runtime.formats.common import (
    UTF16_MARKS,
    Description,
    Unreadable,
    Wanted,
    to_plain_text,
)
from octport.runtime.values import Value, class_of, decode, encode, from_array, shape_of, to_text
lazy from octport.runtime.formats import text_reader

TABLE = ""  # the name under which a file of bare numbers holds them

_OPTIONS = {"-force", "-import", "-ascii", "-text", "-mat", "-mat-binary", "-mat7-binary"}
_OPTIONS |= {"-6", "-7", "-v6", "-v7"}
_OTHER_FORMATS = {
    b"Octave-1-": "Octave's binary format",
    b"\x89HDF": "HDF5",
    b"MATLAB 7.3": "MAT 7.3 format",
    b"\x1f\x8b": "gzip format",
    b"PK\x03\x04": "a ZIP or Excel format",
    b"\xd0\xcf\x11\xe0": "an old Excel format",
}
_SAVE_AGAIN = "save it again with save -v7 or save -text, or from a spreadsheet as CSV"
_KEYWORD_LINE = re.compile(rb"[#%] *type: ")
_GLOBAL_VARIABLE = re.compile(rb"name: (\w+)\s+[#%] *type: global ")
_KEYWORDS = re.compile(
    "break|case|catch|continue|do|else|elseif|end|for|function|global|if|otherwise|persistent"
    "|return|switch|try|until|while"
)
_DESCRIBED_TEXT, _DESCRIBED_MAT = 5_000_000, 200_000_000  # the largest files looked at, in bytes


def locate(name: str, folder: str | Path) -> Path | None:
    """The file that `load` reads for `name` when run in `folder`."""
    found = _find(os.path.join(folder, os.path.expanduser(name)))
    return Path(found) if found else None


def _find(path: str) -> str | None:
    candidates = [path] if os.path.splitext(path)[1] else [path, path + ".mat"]
    return next(filter(os.path.isfile, candidates), None)


def read_file(*args: Value) -> tuple[str, bytes, dict[str, Value]]:
    """The name and contents of the file that `load`'s arguments name, and the chosen variables."""
    words = [
        disk.to_path(a, "load") if isinstance(a, os.PathLike) else to_text(a, "load") for a in args
    ]
    for option in (word for word in words if word.startswith("-")):
        if option.lower() not in _OPTIONS:
            raise NotSupported(f"load {option}", _SAVE_AGAIN)
    if not (names := [word for word in words if not word.startswith("-")]):
        raise OctaveError("Invalid call to load", "Octave:invalid-fun-call")
    name, *patterns = names
    if not (path := next(filter(None, map(_find, disk.places(os.path.expanduser(name)))), None)):
        raise OctaveError(f"load: unable to find file {name}")

    def wanted(variable: str) -> bool:
        return not patterns or any(matches(variable, pattern) for pattern in patterns)

    data = disk.read_bytes(path, "load")
    try:
        return name, data, parse(data, wanted, "-ascii" in words)
    except Unreadable as error:
        raise OctaveError(f"load: cannot read '{name}': {error}") from None
    except NotSupported as error:
        error.args = (error.message,) = (f"load: cannot read '{name}': {error}",)
        raise


def read_variables(*args: Value) -> dict[str, Value]:
    """What `load` creates when its result is not used."""
    file_name, data, variables = read_file(*args)
    if TABLE in variables:
        return {table_name(file_name): variables[TABLE]}
    for name in _find_global_names(data) & variables.keys():
        workspace.record_loaded_global(name)
    return variables


def _find_global_names(data: bytes) -> set[str]:
    if mat_reader.is_mat(data):
        return mat_reader.find_global_names(data)
    return set(map(decode, _GLOBAL_VARIABLE.findall(data))) if b"type: global " in data else set()


def matches(name: str, pattern: str) -> bool:
    """Whether a variable is one that `pattern` asks `load` or `save` for."""
    return fnmatchcase(name, pattern.replace("[^", "[!"))


def parse(
    data: bytes, wanted: Wanted, as_table: bool = False, quick: bool = False
) -> dict[str, Value]:
    """The variables in a file's contents. With `quick`, none may be far larger than the file."""
    if mat_reader.is_mat(data):
        return mat_reader.read_mat(data, wanted)
    for mark, description in _OTHER_FORMATS.items():
        if data.startswith(mark):
            raise NotSupported(f"a file in {description}", _SAVE_AGAIN)
    if not as_table and (data.startswith(UTF16_MARKS) or _KEYWORD_LINE.search(data, 0, 65536)):
        # A string may hold a CR of its own, so line ends change only where the first one shows it.
        is_clean = data[:1] in b"#%" and b"\r" not in data[: data.find(b"\n")]
        text = data if is_clean else encode(to_plain_text(data))
        if text_reader.is_octave_text(text):
            return text_reader.read_text(text, wanted, _DESCRIBED_TEXT if quick else None)
    if data.startswith(b"# Created by ") and not data.partition(b"\n")[2].strip():
        return {}
    return {TABLE: from_array(tables.read_table(data))}


def describe(path: Path) -> dict[str, Description] | None:
    """Each variable's class, shape and whether it is complex; None if that is not cheap to say."""
    try:
        if not os.path.isfile(path) or os.path.getsize(path) > _DESCRIBED_MAT:
            return None
        data = disk.read_bytes(os.fspath(path), "load")
        if mat_reader.is_mat(data):
            return mat_reader.describe_mat(data)
        if len(data) > _DESCRIBED_TEXT:
            return None
        variables = parse(data, lambda _: True, quick=True)
    except OctaveError, OSError:
        return None
    return {
        name: (class_of(value), shape_of(value), getattr(value, "dtype", float) in ("D", "F"))
        for name, value in variables.items()
    }


def quirks(path: Path) -> list[str]:
    """What a table has that `load` reads here, but that Octave's own refuses or garbles."""
    try:
        return tables.quirks(disk.read_bytes(os.fspath(path), "load"))
    except OctaveError:
        return []


def table_name(path: str) -> str:
    """The variable that a bare `load` of a table creates."""
    stem = os.path.splitext(os.path.basename(path))[0]
    name = re.sub(rb"\W", b"_", encode(stem)).decode()
    return name if name[:1].isalpha() and not _KEYWORDS.fullmatch(name) else f"X{name}"
