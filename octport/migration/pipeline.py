"""From `.m` files to verified Python text. Nothing here writes to the output directory."""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory

from octport import __version__
from octport.bridge import find_octave
from octport.bridge.locate import get_version, require_command
from octport.check.manifest import format_manifest
from octport.check.oracle import Oracle
from octport.check.runner import get_job_count, in_parallel
from octport.check.scripts.cache import get_baseline_recording
from octport.frontend.program import allow_deep_recursion, load_program
from octport.migration.results import MigrationOptions, MigrationResult, Progress, ProgressCallback
from octport.migration.verification.directory import (
    DirectoryJob,
    DirectoryResult,
    migrate_directory,
)
from octport.syntax import coursework


def migrate_sources(
    path: Path, options: MigrationOptions, report_progress: ProgressCallback
) -> MigrationResult:
    """Migrate a tree, each directory as a program of its own, or one script with what it calls.

    `report_progress` may be called from several threads.
    """
    path = Path(os.path.abspath(path))
    root = path if path.is_dir() else path.parent
    uses_octave = bool(find_octave()) if options.uses_octave is None else options.uses_octave
    name = f"Octave {get_version(require_command())}" if uses_octave else f"octport {__version__}"
    oracle = Oracle(uses_octave, options.input_lines)
    sources = coursework.find_sources(path, options.excluded_directory)
    external_names = coursework.find_external_names(sources)
    finished: list[Path] = []
    jobs: list[DirectoryJob] = []
    results: dict[Path, DirectoryResult] = {}

    def report_stage(stage: str, source: Path) -> None:
        finished.extend([source] * (stage == "finished"))
        file_count = sum(len(job.program.modules) + len(job.program.files.failures) for job in jobs)
        report_progress(Progress(stage, source, len(finished), file_count))

    def run_job(job: DirectoryJob) -> None:
        job.stage_directory.mkdir(parents=True, exist_ok=True)
        results[job.directory] = migrate_directory(job)

    with TemporaryDirectory() as temporary_directory, allow_deep_recursion():
        # The stage mirrors the sources' names, so a sandbox lays all of it over their tree.
        stage_root = Path(temporary_directory, root.name)
        for directory, group in groupby(sources, lambda source: source.parent):
            stems = [source.stem for source in group]
            program = load_program(directory, stems, options.encoding, is_speculative=True)
            relative = directory.relative_to(root)
            callers = [names for user, names in external_names.items() if user != directory]
            external = set(stems) if relative.name == "private" else set().union(*callers)
            stage = stage_root / relative
            jobs.append(
                DirectoryJob(program, relative, stage, external, options, oracle, report_stage)
            )
        for batch in _order_jobs(jobs, {user.relative_to(root) for user in external_names}):
            tasks: list[Callable[[], None]] = []
            for job in batch:
                tasks.append(partial(run_job, job))
                tasks.extend(_prefetch_runs(job))
            in_parallel(lambda task: task(), tasks, get_job_count())
    result = MigrationResult(root, name)
    for job in jobs:
        result.files += results[job.directory].files
        result.support_modules |= results[job.directory].support_modules
    entries = (entry for job in jobs for entry in results[job.directory].entries)
    result.manifest_text = format_manifest(entries, name)
    return result


def _order_jobs(jobs: list[DirectoryJob], path_users: set[Path]) -> Iterator[list[DirectoryJob]]:
    """A directory whose code calls into others comes after them, and on its own."""
    private_users = {job.directory.parent for job in jobs if job.directory.name == "private"}
    late_jobs = [job for job in jobs if job.directory in path_users | private_users]
    yield [job for job in jobs if job not in late_jobs]
    for job in sorted(late_jobs, key=lambda job: not job.external_stems):
        yield [job]


def _prefetch_runs(job: DirectoryJob) -> Iterator[Callable[[], None]]:
    """Tasks that run the scripts in the oracle while the directory's functions are verified."""

    def run_script(script: Path) -> None:
        with suppress(Exception):  # the script's own check reports it
            get_baseline_recording(script, job.options.timeout, oracle=job.oracle)

    for module in job.program.modules:
        if module.script:
            yield partial(run_script, Path(module.path).resolve())
