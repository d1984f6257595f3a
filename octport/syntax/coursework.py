"""Which files of a tree are coursework."""

import os
import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from octport.syntax.limits import MAX_SOURCE_SIZE

_COMMENT_LINE = re.compile(rb"(?m)^[ \t]*[%#].*")
_WORD = re.compile(rb"[A-Za-z_]\w*")
_LOGIN_FILES = ("token.mat", "ml_login_data.mat")
_UPLOADER_STEMS = ("submit", "submitweb", "submitwithconfiguration")
_UPLOADER_LIBRARY_FILES = ("submitWithConfiguration.m", "makeValidFieldName.m", "jsonlab")
_UPLOAD_CODE = re.compile(
    rb"\b(submitWithConfiguration|submitWeb|urlread|urlwrite|webread|webwrite|ml_login_data)\b"
    rb"|\b(curl|wget)(\.exe)? +[-h%]|(^|[;,])[ \t]*submit[ \t\r]*([(;]|$)",
    re.MULTILINE,
)
# Code, an editor's backup of it, and what Octave leaves when it crashes.
_NOT_DATA = re.compile(r".*\.([mM]~?|asv|pyc?|ipynb)|octave-(workspace|core)")
_SKIPPED_DIRECTORIES = ("__MACOSX", "__pycache__", "node_modules", "site-packages")


def has_source_suffix(path: str | Path) -> bool:
    """Windows and macOS ignore the case of a suffix, so coursework includes `LAB.M`."""
    return os.fspath(path).endswith((".m", ".M"))


def is_source(path: Path) -> bool:
    return has_source_suffix(path) and path.is_file() and is_coursework(path)


def is_coursework(path: Path) -> bool:
    """False for the course's uploader, its login files, and hidden files."""
    return not (path.name.startswith(".") or path.name in _LOGIN_FILES or is_uploader(path))


def is_uploader(path: Path) -> bool:
    """One of the course's own names, or another `submit*.m` whose code uploads."""
    stem = path.stem.lower()
    if not (stem.startswith("submit") and has_source_suffix(path)):
        return False
    return stem in _UPLOADER_STEMS or bool(_UPLOAD_CODE.search(_read_code(path)))


def _is_skipped_directory(path: Path) -> bool:
    if path.name == "lib":
        has_uploader_files = any((path / name).exists() for name in _UPLOADER_LIBRARY_FILES)
        return has_uploader_files or any(map(is_uploader, path.parent.iterdir()))
    is_virtual_environment = os.path.exists(path / "pyvenv.cfg")
    return path.name.startswith(".") or path.name in _SKIPPED_DIRECTORIES or is_virtual_environment


def find_files(root: Path) -> Iterator[Path]:
    """Every file under `root` that belongs to the coursework, in a fixed order."""
    for directory, directory_names, file_names in os.walk(root):
        directory_names[:] = sorted(
            name for name in directory_names if not _is_skipped_directory(Path(directory, name))
        )
        yield from filter(is_coursework, (Path(directory, name) for name in sorted(file_names)))


def find_sources(root: Path, output_directory: Path | None = None) -> list[Path]:
    """The .m files under `root` but not under `output_directory`, or `root` itself if it is one."""
    files = _find_inputs(root, output_directory) if root.is_dir() else [root]
    return list(filter(is_source, files))


def explain_no_sources(path: Path, command_name: str) -> str:
    if has_source_suffix(path) and path.is_file():
        return f"{path} belongs to the course's uploader, or is hidden"
    return f"{path} has no .m file to {command_name}"


def find_data_files(
    path: Path, sources: list[Path], output_directory: Path | None = None
) -> list[Path]:
    """The files other than code that go with `sources`, which were found from `path`."""
    if path.is_dir():
        files = _find_inputs(path, output_directory)
    else:
        # A single file may lie among unrelated ones, so only those that the code names count.
        code = b"\n".join(map(_read_code, sources))
        files = list(_find_named_files(path.parent, code, output_directory))
    return [file for file in files if file.is_file() and not _NOT_DATA.fullmatch(file.name)]


def _find_named_files(directory: Path, code: bytes, excluded: Path | None) -> Iterator[Path]:
    for path in filter(is_coursework, sorted(directory.iterdir())):
        # The code may compute the number in `frame12.png`.
        name = os.fsencode(path.stem.rstrip("0123456789") or path.stem)
        if not path.is_dir():
            if os.fsencode(path.stem) in code or re.search(rb"%b[%%'\"]" % re.escape(name), code):
                yield path
        elif re.search(rb"""['"/\\ ]%b['"/\\]""" % re.escape(os.fsencode(path.name)), code):
            is_excluded = excluded is not None and path.resolve() == excluded.resolve()
            yield from () if is_excluded or _is_skipped_directory(path) else find_files(path)


def _find_inputs(root: Path, output_directory: Path | None) -> list[Path]:
    output = output_directory and output_directory.resolve()
    if output is None or root.resolve() not in output.parents:
        return list(find_files(root))
    return [file for file in find_files(root) if output not in file.resolve().parents]


def list_sources(directory: Path) -> list[Path]:
    """The .m files of `directory` alone, sorted, so that `f.m` follows and overrides `f.M`."""
    return list(filter(is_source, sorted(directory.glob("*.[mM]"))))


def find_external_names(files: list[Path]) -> dict[Path, set[str]]:
    """For each directory whose code changes the load path, the names that it has no file for."""
    external_names = {}
    for directory, group in groupby(files, lambda file: file.parent):
        sources = list(group)
        words = {word.decode() for word in _WORD.findall(b"\n".join(map(_read_code, sources)))}
        if words & {"addpath", "cd", "chdir"}:
            external_names[directory] = words - {file.stem for file in sources}
    return external_names


def _read_code(file: Path) -> bytes:
    """The start of `file`, without its comment lines."""
    try:
        with open(file, "rb") as stream:
            return _COMMENT_LINE.sub(b"", stream.read(MAX_SOURCE_SIZE))
    except OSError:
        return b""  # porting it reports the error
