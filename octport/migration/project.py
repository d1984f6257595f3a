"""`octport migrate`: from a directory of `.m` files to a standalone project on disk."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from octport.check.manifest import MANIFEST_NAME
from octport.check.results import DEFAULT_TIMEOUT, Verdict
from octport.migration import pipeline
from octport.migration.contents import GITIGNORE, README, Project, assemble_project
from octport.migration.generated_tests.validation import TIMEOUT_ERROR
from octport.migration.output.merge_base import BASE_NAME, MergeBase, MigrationError, read_base
from octport.migration.output.update import FileUpdate, UpdateRequest, update_directory
from octport.migration.report import FileReport, MigrationReport
from octport.migration.results import MigratedFile, MigrationOptions, Progress, ProgressCallback
from octport.runtime.errors import OctaveError
from octport.syntax import coursework

# What a new repository holds.
_BOILERPLATE = re.compile(r"\..*|(readme|licen[cs]e|copying)(\.\w+)?", re.IGNORECASE)


def migrate(
    path: str | os.PathLike[str],
    output_directory: str | os.PathLike[str],
    *,
    input_lines: Sequence[str] = (),
    notebook: bool = False,
    encoding: str | None = None,
    timeout: float = DEFAULT_TIMEOUT,
    restore: bool = False,
    report_progress: ProgressCallback = lambda progress: None,
) -> MigrationReport:
    """Migrate a directory, or one file with what it calls, as `octport migrate` does.

    Raises `MigrationError`, before anything is run, if either path cannot be used, and `OSError`
    if a file cannot be copied or written.
    """
    path, output_directory = Path(path), Path(output_directory)
    _validate_paths(path, output_directory)
    options = MigrationOptions(timeout, tuple(input_lines), encoding, output_directory.resolve())
    result = pipeline.migrate_sources(path, options, report_progress)
    report_progress(Progress("writing", Path(), len(result.files), len(result.files)))
    source_root = result.source_root
    data_files = coursework.find_data_files(
        source_root if path.is_dir() else source_root / path.name,
        [source_root / file.source for file in result.files],
        output_directory,
    )
    project = assemble_project(
        result, output_directory.resolve().name, data_files, notebook, timeout
    )
    unparsed = [file for file in result.files if file.text is None]
    request = UpdateRequest(
        project.contents,
        _get_source_name(path),
        [file.source.as_posix() for file in result.files],
        retained={path for file in unparsed for path in (file.path, project.paths[file.source])},
        advisory={README, GITIGNORE},
        overwritten={Path(MANIFEST_NAME)},
        restores_deleted=restore,
    )
    try:
        updates = update_directory(
            output_directory, read_base(output_directory) or MergeBase(), request
        )
    except OctaveError as error:
        raise OSError(str(error).removeprefix("migrate: ")) from None
    return MigrationReport(
        output_directory,
        result.oracle,
        [_report_file(file, project, updates) for file in result.files],
        updates,
        len(project.data_files),
        project.suite.test_count,
    )


def _get_source_name(path: Path) -> str:
    return f"{path.resolve().name}/" if path.is_dir() else path.name


def _validate_paths(path: Path, output_directory: Path) -> None:
    if not path.exists():
        raise MigrationError(f"{path} does not exist")
    source_root = path if path.is_dir() else path.parent
    if source_root.resolve().is_relative_to(output_directory.resolve()):
        raise MigrationError(
            f"the output directory {output_directory} holds the sources; name a new directory"
        )
    ancestors = (output_directory, *output_directory.absolute().parents)
    existing = next(filter(os.path.lexists, ancestors))
    if not (existing.is_dir() and os.access(existing, os.W_OK)):
        raise MigrationError(f"{existing} is not a writable directory")
    if base := read_base(output_directory):
        if base.sources and not _is_same_source(path, base):
            raise MigrationError(
                f"{output_directory} was migrated from {base.source_name}, whose modules would be "
                f"removed; name a new directory for {path}"
            )
    elif output_directory.is_dir():
        names = sorted(file.name for file in output_directory.iterdir())
        if MANIFEST_NAME in names:
            raise MigrationError(
                f"{output_directory / BASE_NAME} is missing, so your edits cannot be merged. "
                "Restore it, or migrate to a new directory."
            )
        if others := [name for name in names if not _BOILERPLATE.fullmatch(name)]:
            raise MigrationError(
                f"{output_directory} holds {others[0]}, and is not a migrated project; "
                "name a new or empty directory"
            )
    if not coursework.find_sources(path, output_directory):
        raise MigrationError(coursework.explain_no_sources(path, "migrate"))


def _is_same_source(path: Path, base: MergeBase) -> bool:
    """A directory may have been renamed, or may hold the script that was migrated alone."""
    if _get_source_name(path) == base.source_name:
        return True
    present_count = sum((path / source).is_file() for source in base.sources)
    return 2 * present_count > len(base.sources)


def _report_file(
    file: MigratedFile, project: Project, updates: dict[Path, FileUpdate]
) -> FileReport:
    """The verdict of the generated text holds for the file on disk only if nothing was edited."""
    path = project.paths[file.source]
    level = None if file.text is None else file.level
    report = FileReport(
        file.source, path, file.is_script, level, file.verdict, file.reason, file.line, file.notes
    )
    if "\ufffd" in (file.text or ""):
        note = "some of its text was lost; give --encoding gbk, cp1251, latin-1 or the like"
        report = replace(report, notes=[*report.notes, note])
    if not file.verdict.passes:
        return report
    if error := project.suite.errors.get(file.source):
        if file.run and file.run.is_reproducible and error != TIMEOUT_ERROR:
            return replace(report, verdict=Verdict.FAILED, reason=f"on its own: {error}", line=None)
        report = replace(report, notes=[*report.notes, f"a test of it is left out: {error}"])
    inputs = project.dependencies.find_closure(file.path) - {file.path}
    if file.is_script:
        inputs |= {other for other in project.data_files if other.is_relative_to(path.parent)}
    for other in [path, *sorted(inputs)]:
        if not updates[other].is_equivalent:
            subject = "it" if other == path else other.as_posix()
            reason = f"{subject} is not as generated; run octport check"
            return replace(report, verdict=Verdict.UNCHECKED, reason=reason, line=None)
    return report
