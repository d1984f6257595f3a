"""Which of a user's files a scratch copy holds."""

import os
import re
import shutil
from collections.abc import Iterator
from pathlib import Path

from octport.syntax.coursework import is_coursework, list_sources

# Far above any coursework. A file may also sit in Downloads or at the top of a home directory.
MAX_COPY_BYTES = 2**30
MAX_COPY_FILES = 10_000
_EXCLUDED = {"__pycache__", "node_modules", "octave-workspace"}
_SESSION_DIRECTORY = re.compile(r"octport-[a-z0-9_]{8}")  # as `tempfile.mkdtemp` names it
_PARENT_REFERENCE = re.compile(rb"""['"\s]((?:\.\.[/\\]+)*\.\.)(?:['"]|[/\\]+(\w[\w.-]*))""")
_IMPORT_PATH_LINE = re.compile(rb"sys\.path.*")  # `RepositoryFinder` serves these without a copy


def find_copy_root(source_directory: Path) -> Path:
    """The highest ancestor in which the directory's code names an existing path by `../`."""
    parents, level_count = source_directory.parents, 0
    for source in [*list_sources(source_directory), *source_directory.glob("*.py")]:
        code = _IMPORT_PATH_LINE.sub(b"", source.read_bytes()) if source.is_file() else b""
        for dots, name in _PARENT_REFERENCE.findall(code):
            count = min(dots.count(b".."), len(parents))
            if count > level_count and (parents[count - 1] / name.decode()).exists():
                level_count = count
    return parents[level_count - 1] if level_count else source_directory


def copy_tree(source_directory: Path, target_directory: Path, is_overlay: bool = False) -> None:
    """Copy as writable files. An overlay replaces `.py` files only, so the data stays the same."""
    target_directory.mkdir(parents=True, exist_ok=True)
    for path in list_copied_paths(source_directory):
        target = target_directory / path.relative_to(source_directory)
        if path.is_dir():
            target.mkdir(exist_ok=True)
        elif not is_overlay or path.suffix == ".py" or not target.exists():
            shutil.copyfile(path, target)
            # Where the file system is case-sensitive, Octave finds no function in `F.M`.
            if path.suffix == ".M" and not is_overlay and not path.with_suffix(".m").exists():
                target.with_suffix(".m").hardlink_to(target)


def list_copied_paths(directory: Path) -> list[Path]:
    """The whole tree if it is within the limits; otherwise the smallest files at its top."""
    paths, byte_count = [], 0
    for path in _walk_tree(directory):
        paths.append(path)
        byte_count += path.stat().st_size
        if byte_count > MAX_COPY_BYTES or len(paths) > MAX_COPY_FILES:
            break
    else:
        return paths
    paths, byte_count = [], 0
    files = (path for path in directory.iterdir() if _is_copied(path) and path.is_file())
    for file in sorted(files, key=lambda path: path.stat().st_size):
        byte_count += file.stat().st_size
        if byte_count <= MAX_COPY_BYTES:
            paths.append(file)
    return paths


def _walk_tree(directory: Path) -> Iterator[Path]:
    """Directories and files, parents first. Links are followed, so that the copy holds none."""
    visited = {directory.resolve()}
    for parent, directory_names, file_names in directory.walk(follow_symlinks=True):
        children = [parent / name for name in directory_names]
        children = [path for path in children if _is_copied(path) and path.resolve() not in visited]
        visited.update(path.resolve() for path in children)
        directory_names[:] = [path.name for path in children]
        yield from children
        files = (parent / name for name in file_names)
        yield from (path for path in files if _is_copied(path) and path.is_file())


def _is_copied(path: Path) -> bool:
    """Coursework that is not generated, a virtual environment or another run's directory."""
    if path.name in _EXCLUDED or not is_coursework(path) or not os.access(path, os.R_OK):
        return False
    is_session = _SESSION_DIRECTORY.fullmatch(path.name) and path.stat().st_mode & 0o077 == 0
    return not is_session and not os.path.exists(path / "pyvenv.cfg")
