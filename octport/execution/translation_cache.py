"""The code of tiers 0 and 1, kept on disk so that a second run imports no compiler."""

import marshal
import os
import sys
import zlib
from collections.abc import Hashable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from octport import disk_cache
from octport.syntax.coursework import has_source_suffix

_PACKAGE_DIRECTORY = os.path.dirname(os.path.dirname(__file__))
_COMPILER_PACKAGES = (
    "syntax types builtins ir frontend analysis transforms runtime execution "
    "backends/common backends/python backends/llvm"
)
_MAX_HASHED_BYTES = 1 << 18


def _get_stamp(path: str | Path) -> tuple[int, ...]:
    """What changes when a file does."""
    with suppress(OSError):
        status = os.stat(path)
        return status.st_size, status.st_mtime_ns, status.st_ctime_ns
    return ()


@cache
def _get_compiler_stamps() -> list[tuple[int, ...]]:
    stamps = []
    for package in _COMPILER_PACKAGES.split():
        for directory, subdirectories, files in os.walk(os.path.join(_PACKAGE_DIRECTORY, package)):
            subdirectories[:] = sorted(set(subdirectories) - {"__pycache__"})
            stamps += [_get_stamp(os.path.join(directory, file)) for file in sorted(files)]
    return stamps


def stamp_sources(directory: Path) -> list[Any]:
    """What changes when a .m file of `directory` does."""
    stamps: list[Any] = []
    for path in sorted(filter(has_source_suffix, directory.iterdir())):
        stamps += [path.name, stamp := _get_stamp(path)]
        if stamp and stamp[0] < _MAX_HASHED_BYTES and path.is_file():
            with suppress(OSError):  # an edit may come within a tick of the file system's clock
                stamps.append(zlib.crc32(path.read_bytes()))
    return stamps


class TranslationCache:
    """Its entries hold until octport or a .m file beside `root` changes."""

    def __init__(self, root: Path, *options: object) -> None:
        inputs = str(root), options, sys.version, _get_compiler_stamps()
        self.path = disk_cache.get_entry_path("ports", *inputs)
        self.source_stamps = stamp_sources(root.parent)
        self.entries: dict[Hashable, Any] = {}
        if content := disk_cache.read_entry(self.path):
            stamps, entries = marshal.loads(content)
            self.entries = entries if stamps == self.source_stamps else {}

    def add(self, key: Hashable, entry: Any) -> None:
        self.entries[key] = entry
        disk_cache.write_entry(self.path, marshal.dumps((self.source_stamps, self.entries)))
