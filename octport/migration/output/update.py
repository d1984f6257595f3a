"""Deciding what happens to each file of an output directory, given the user's edits."""

import ast
import warnings
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from octport.migration.output import merging
from octport.migration.output.merge_base import (
    BaseEntry,
    Content,
    MergeBase,
    commit_changes,
    create_entry,
)
from octport.migration.output.merging import UnmergeableFile

_CODE_SUFFIXES = (".py", ".ipynb")
_MIN_RENAME_SIMILARITY = 0.6
_ALTERNATIVE_SUFFIX = ".migrated"


class Action(StrEnum):
    UNCHANGED = "unchanged"
    WRITTEN = "written"
    REMOVED = "removed"  # it is not generated any more, and had no edits
    KEPT = "kept"  # the user's version, edited or deleted, stands
    MERGED = "merged"
    CONFLICT = "conflict"


class FileUpdate(NamedTuple):
    action: Action
    detail: str = ""
    # Whether it behaves as the generated file does, so that the verdict of that one holds.
    is_equivalent: bool = True


class UpdateRequest(NamedTuple):
    contents: Mapping[Path, Content]
    source_name: str
    sources: list[str]
    retained: Collection[Path] = ()  # not generated this time, and to be left alone
    advisory: Collection[Path] = ()  # on a conflict the user's version stands, without markers
    overwritten: Collection[Path] = ()  # octport's own, which are never merged
    restores_deleted: bool = False


def update_directory(
    directory: Path, previous: MergeBase, request: UpdateRequest
) -> dict[Path, FileUpdate]:
    planner = _Planner(directory, previous, request)
    planner.plan_updates()
    base = MergeBase(request.source_name, request.sources, planner.entries)
    commit_changes(directory, planner.writes, planner.deletions, previous, base, planner.owners)
    return dict(sorted(planner.updates.items()))


class _Planner:
    def __init__(self, directory: Path, previous: MergeBase, request: UpdateRequest) -> None:
        self._directory, self._request, self._previous = directory, request, previous.entries
        self.entries: dict[Path, BaseEntry] = {}
        self.updates: dict[Path, FileUpdate] = {}
        self.writes: dict[Path, Content] = {}
        self.owners: dict[Path, Path] = {}
        self.deletions: list[Path] = []

    def plan_updates(self) -> None:
        for path, content in self._request.contents.items():
            self.entries[path] = create_entry(content)
            self.updates[path] = self._plan_generated(path, content)
        for path, base in self._previous.items():
            if path in self._request.retained:
                self.entries.setdefault(path, base)
            elif path not in self._request.contents and (self._directory / path).is_file():
                self.updates[path] = self._plan_obsolete(path, base)

    def _plan_generated(self, path: Path, content: Content) -> FileUpdate:
        base, entry, target = self._previous.get(path), self.entries[path], self._directory / path
        obstacles = [self._directory / parent for parent in path.parents]
        if target.is_dir() or any(map(Path.is_file, obstacles)):
            return self._defer_update(path, "a file and a directory have this name; move yours")
        if _get_alternative_path(target).exists():
            name = _get_alternative_path(path).name
            return self._defer_update(path, f"unresolved: keep the version you want, delete {name}")
        if not target.exists():
            if (
                base
                and not self._request.restores_deleted
                and path not in self._request.overwritten
            ):
                return self._plan_deleted(path, base)
            self.writes[path] = content
            return FileUpdate(Action.WRITTEN)
        digest = create_entry(target).digest
        if digest == entry.digest:
            return FileUpdate(Action.UNCHANGED)
        is_unedited = base is not None and digest == base.digest
        if path in self._request.overwritten or (is_unedited and not target.is_symlink()):
            self.writes[path] = content
            return FileUpdate(Action.WRITTEN)
        if entry.text is not None and not target.is_symlink():
            with suppress(UnmergeableFile):
                return self._plan_merge(path, path, base)
        if (base and base.digest == entry.digest) or path in self._request.advisory:
            return FileUpdate(Action.KEPT, "has your edits", False)
        alternative = _get_alternative_path(path)
        self.writes[alternative], self.owners[alternative] = content, path
        detail = f"yours is kept, and the new version is {alternative.name}; delete that when done"
        return FileUpdate(Action.CONFLICT, detail, False)

    def _defer_update(self, path: Path, detail: str) -> FileUpdate:
        """Leave the file and its base as they are, so that a later run merges this change."""
        del self.entries[path]
        if path in self._previous:
            self.entries[path] = self._previous[path]
        return FileUpdate(Action.CONFLICT, detail, False)

    def _plan_merge(self, path: Path, edited_path: Path, base: BaseEntry | None) -> FileUpdate:
        """Merge the file generated for `path` with the user's at `edited_path`."""
        data = (self._directory / edited_path).read_bytes()
        edited = merging.normalize_content(path, data)
        if merging.has_conflict_markers(edited):
            return self._defer_update(path, "has unresolved conflicts, so it was not updated")
        generated = _normalize_entry(path, self.entries[path])
        base_text = _normalize_entry(path, base)
        merged = merging.merge_texts(base_text, edited, generated)
        has_conflicts = merging.has_conflict_markers(merged)
        if has_conflicts and path in self._request.advisory:
            return FileUpdate(Action.KEPT, "has your edits, which conflict with its update", False)
        is_equivalent = _is_equivalent(path, merged, generated)
        if merged == edited:
            if merged == generated:
                return FileUpdate(Action.UNCHANGED)
            return FileUpdate(Action.KEPT, "has your edits", is_equivalent)
        self.writes[edited_path] = merging.encode_like(path, merged, data)
        self.owners[edited_path] = path
        if has_conflicts:
            return FileUpdate(Action.CONFLICT, "both versions are in it, after <<<<<<<", False)
        if edited == base_text:
            return FileUpdate(Action.WRITTEN)
        return FileUpdate(Action.MERGED, "has your edits and the update", is_equivalent)

    def _plan_deleted(self, path: Path, base: BaseEntry) -> FileUpdate:
        siblings = (
            path.with_name(file.name) for file in (self._directory / path.parent).glob("[!.]*")
        )
        untracked = set(siblings) - {*self._previous, *self._request.contents, *self.writes}
        candidates = {other: self._read_text(other) for other in _filter_like(path, untracked)}
        if renamed := _find_most_similar(_normalize_entry(path, base), candidates):
            action, detail, _ = self._plan_merge(path, renamed, base)
            action = Action.KEPT if action is Action.UNCHANGED else action
            detail = "; ".join(filter(None, [f"you renamed it {renamed.name}", detail]))
            return FileUpdate(action, detail, False)
        return FileUpdate(Action.KEPT, "you deleted it; --restore writes it again", False)

    def _plan_obsolete(self, path: Path, base: BaseEntry) -> FileUpdate:
        target, edited = self._directory / path, self._read_text(path)
        base_text = _normalize_entry(path, base)
        is_reencoded = path.suffix != ".ipynb" and base.text is not None and edited == base_text
        if create_entry(target).digest == base.digest or is_reencoded:
            self.deletions.append(path)
            return FileUpdate(Action.REMOVED)
        added = {
            other: _normalize_entry(other, self.entries[other])
            for other in _filter_like(path, self._request.contents.keys() - self._previous.keys())
            if self.updates[other].action is Action.WRITTEN and other not in self.owners
        }
        is_mergeable = edited and not merging.has_conflict_markers(edited)
        if is_mergeable and (successor := _find_most_similar(base_text, added)):
            return self._plan_move(path, successor, base)
        detail = "has your edits, so it stays, but it is not generated any more"
        return FileUpdate(Action.CONFLICT, detail, False)

    def _plan_move(self, path: Path, successor: Path, base: BaseEntry) -> FileUpdate:
        """The source was renamed, so the edits follow it."""
        action, detail, is_equivalent = self._plan_merge(successor, path, base)
        self.writes[successor] = self.writes.pop(path, self._directory / path)
        self.owners.pop(path, None)
        self.owners[successor] = successor
        self.deletions.append(path)
        action = action if action is Action.CONFLICT else Action.MERGED
        detail = "; ".join(filter(None, [f"was {path.as_posix()}", detail]))
        self.updates[successor] = FileUpdate(action, detail, is_equivalent)
        return FileUpdate(Action.REMOVED, f"its edits moved to {successor.as_posix()}")

    def _read_text(self, path: Path) -> str:
        """Empty if the file cannot be merged."""
        target = self._directory / path
        with suppress(UnmergeableFile, IsADirectoryError):
            if not target.is_symlink():
                return merging.normalize_content(path, target.read_bytes())
        return ""


def _get_alternative_path(path: Path) -> Path:
    return path.with_name(path.name + _ALTERNATIVE_SUFFIX)


def _normalize_entry(path: Path, entry: BaseEntry | None) -> str:
    return merging.normalize_content(path, entry.text.encode()) if entry and entry.text else ""


def _filter_like(path: Path, others: Iterable[Path]) -> list[Path]:
    """Those that `path` could have been renamed to. Only code is followed."""
    return sorted(other for other in others if other.suffix == path.suffix in _CODE_SUFFIXES)


def _find_most_similar(text: str, candidates: Mapping[Path, str]) -> Path | None:
    scores = {path: merging.measure_similarity(text, other) for path, other in candidates.items()}
    best = max(scores, key=scores.__getitem__, default=None)
    return best if best and text and scores[best] >= _MIN_RENAME_SIMILARITY else None


def _is_equivalent(path: Path, first: str, second: str) -> bool:
    """Whether two normalized texts differ at most in comments and layout."""
    if first == second or path.suffix not in _CODE_SUFFIXES:
        return first == second
    with suppress(SyntaxError, ValueError), warnings.catch_warnings(action="ignore"):
        trees = (ast.parse(merging.extract_code(path, text)) for text in (first, second))
        return ast.compare(*trees)
    return False
