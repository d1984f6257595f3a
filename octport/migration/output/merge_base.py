"""The record of what the last migration generated, and writing files in step with it."""

import hashlib
import json
import os
import shutil
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from octport.runtime import disk

BASE_NAME = ".octport-base.json"
_FORMAT_VERSION = 1
_STAGED_SUFFIX = ".octport-new"

# Text is merged. Bytes, and a file to copy, are replaced whole.
type Content = str | bytes | Path


class MigrationError(Exception):
    """The source or the output directory cannot be used. Nothing has been changed."""


class BaseEntry(NamedTuple):
    digest: str
    text: str | None = None


@dataclass
class MergeBase:
    source_name: str = ""  # of the directory or the script that was migrated
    sources: list[str] = field(default_factory=list)  # relative to that directory
    entries: dict[Path, BaseEntry] = field(default_factory=dict)


def create_entry(content: Content) -> BaseEntry:
    if isinstance(content, Path):
        with content.open("rb") as file:
            return BaseEntry(hashlib.file_digest(file, "sha256").hexdigest())
    if isinstance(content, bytes):
        return BaseEntry(hashlib.sha256(content).hexdigest())
    return create_entry(content.encode())._replace(text=content)


def write_content(path: Path, content: Content) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(content, Path):
        shutil.copyfile(content, path)
    else:
        path.write_bytes(content.encode() if isinstance(content, str) else content)


def read_base(directory: Path) -> MergeBase | None:
    """None if `migrate` has not written to `directory`."""
    path = directory / BASE_NAME
    try:
        record = json.loads(path.read_bytes())
        if record["version"] != _FORMAT_VERSION:
            raise ValueError(f"its version is {record['version']}, not {_FORMAT_VERSION}")
        entries = record["files"]
        # After an interruption, a file that is still staged has its previous base.
        for name, previous in record.get("pending", {}).items():
            if _get_staged_path(directory / name).exists():
                entries[name] = previous
        return MergeBase(
            record["source_name"],
            record["sources"],
            {_parse_path(name): BaseEntry(*entry) for name, entry in entries.items() if entry},
        )
    except FileNotFoundError, NotADirectoryError:
        return None
    except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
        raise MigrationError(
            f"{path} cannot be read ({error}), so your edits cannot be merged. "
            "Restore it, or migrate to a new directory."
        ) from None


def _parse_path(name: str) -> Path:
    if PureWindowsPath(name).root or Path(name).drive or ".." in Path(name).parts:
        raise ValueError(f"{name} is outside the directory")
    return Path(name)


def commit_changes(
    directory: Path,
    writes: Mapping[Path, Content],
    deletions: list[Path],
    previous: MergeBase,
    base: MergeBase,
    owners: Mapping[Path, Path],
) -> None:
    """Change the files, so that at any interruption the record is right for each of them.

    `owners` gives, for a written path, the entry whose base changes with it, if not its own.
    """
    directory.mkdir(parents=True, exist_ok=True)
    _write_base(directory, previous, {})
    for path in base.entries:  # left by an interruption
        if (leftover := _get_staged_path(directory / path)).is_file():
            leftover.unlink()
    owners = {path: owners.get(path, path) for path in writes}
    staged = {path: _get_staged_path(directory / owner) for path, owner in owners.items()}
    for path, content in writes.items():
        write_content(staged[path], content)
        if (directory / path).exists():
            shutil.copymode(directory / path, staged[path])
    pending = {owner: previous.entries.get(owner) for owner in owners.values()}
    undeleted = {path: previous.entries[path] for path in deletions}
    _write_base(
        directory, MergeBase(base.source_name, base.sources, base.entries | undeleted), pending
    )
    for path in writes:
        os.replace(staged[path], directory / path)
    for path in deletions:
        (directory / path).unlink()
        for parent in path.parents[:-1]:
            if not any((directory / parent).iterdir()):
                (directory / parent).rmdir()
    _write_base(directory, base, {})


def _get_staged_path(path: Path) -> Path:
    return path.with_name(f".{path.name}{_STAGED_SUFFIX}")


def _write_base(directory: Path, base: MergeBase, pending: Mapping[Path, BaseEntry | None]) -> None:
    record = {
        "version": _FORMAT_VERSION,
        "source_name": base.source_name,
        "sources": base.sources,
        "files": {path.as_posix(): entry for path, entry in sorted(base.entries.items())},
        "pending": {path.as_posix(): entry for path, entry in pending.items()},
    }
    text = json.dumps(record, indent=1) + "\n"
    disk.replace_file(str(directory / BASE_NAME), [text.encode()], "migrate")
