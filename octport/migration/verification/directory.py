"""Migrating one directory: record it, find a build that passes, and describe its files."""

from collections.abc import Callable, Collection
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from octport.analysis.call_graph import CallGraph
from octport.check.manifest import ManifestEntry
from octport.check.oracle import Oracle
from octport.check.results import Verdict
from octport.check.scripts.octave_source import find_possible_callees
from octport.diagnostics import SourceError
from octport.frontend.program import Program
from octport.ir import nodes as ir
from octport.ir.queries import get_index
from octport.migration.recording import Recording, Status, record_program
from octport.migration.results import Level, MigratedFile, MigrationOptions
from octport.migration.verification.builds import Build, Builder, Fallback
from octport.migration.verification.ladder import Ladder, describe_failure
from octport.migration.verification.verifier import Verification, Verifier
from octport.runtime.spelling import module_name, variable_name


class DirectoryJob(NamedTuple):
    program: Program
    directory: Path  # relative to the root of the sources, and to that of the project
    stage_directory: Path  # where its Python files are written to be checked
    external_stems: Collection[str]  # that the files of other directories may call
    options: MigrationOptions
    oracle: Oracle
    report_progress: Callable[[str, Path], None]  # the stage, and a relative path


class DirectoryResult(NamedTuple):
    files: list[MigratedFile]
    support_modules: dict[Path, str]
    entries: list[ManifestEntry]


def migrate_directory(job: DirectoryJob) -> DirectoryResult:
    program, options = job.program, job.options

    def report_file(stage: str, stem: str) -> None:
        job.report_progress(stage, job.directory / program.files.paths[stem].name)

    recording = record_program(
        program,
        timeout=options.timeout,
        input_lines=options.input_lines,
        report_progress=lambda stem: report_file("recording", stem),
    )
    builder = Builder(program, recording.observations, job.directory, options.input_lines)
    trees = program.files.trees
    callees = {module.stem: find_possible_callees(trees[module]) for module in program.modules}
    verifier = Verifier(
        program,
        recording,
        job.stage_directory,
        job.oracle,
        options.timeout,
        partial(report_file, "verifying"),
    )
    with closing(verifier):
        ladder = Ladder(builder, verifier, callees)
        _classify_files(job, recording, ladder)
        build, verifications = ladder.find_build()
    build.write_files(job.stage_directory)
    files = [
        _describe_file(job, build, stem, verifications[stem], ladder.exact.get(stem))
        for stem in build.files
    ]
    failures = {stem: _describe_error(error) for stem, error in program.files.failures.items()}
    files += [_describe_missing_file(job, *item) for item in (failures | build.refusals).items()]
    for file in files:
        job.report_progress("finished", file.source)
    return DirectoryResult(
        sorted(files, key=lambda file: file.source),
        {job.directory / name: text for name, text in build.support_modules.items()},
        [
            replace(file.entry, path=(job.directory / file.entry.path).as_posix())
            for _, file in sorted(build.files.items())
        ],
    )


def _classify_files(job: DirectoryJob, recording: Recording, ladder: Ladder) -> None:
    """Tell `ladder` which files are exact from the start, and which cannot run on their own."""
    graph = CallGraph(job.program.functions)
    for module in job.program.modules:
        stem, main = module.stem, module.main
        outcome = recording.outcomes.get(stem)
        if stem in job.external_stems:
            ladder.exact[stem] = Fallback("another directory calls it", main.line or None)
        elif outcome and outcome.status is not Status.FINISHED:
            location = f" ({outcome.file_name}:{outcome.line})" * (
                outcome.file_name not in ("", Path(module.path).name)
            )
            failure = Fallback(
                f"it {outcome.status}: {outcome.message}{location}", outcome.script_line or None
            )
            (ladder.dependent if main.exports_variables else ladder.exact)[stem] = failure
        elif main in recording.unexercised:
            ladder.exact[stem] = Fallback(recording.unexercised[main], main.line)
        elif not main.is_script and _reaches_global_variable(graph, main):
            reason = "it uses global variables, and no verified script calls it"
            ladder.dependent[stem] = Fallback(reason, main.line)


def _reaches_global_variable(graph: CallGraph, function: ir.Function) -> bool:
    reached = {function} | graph.find_reachable(get_index(function).nodes)
    return any("global" in other.storage_classes.values() for other in reached)


def _describe_file(
    job: DirectoryJob,
    build: Build,
    stem: str,
    verification: Verification,
    fallback: Fallback | None,
) -> MigratedFile:
    (module, level, entry), result = build.files[stem], verification.result
    name = job.program.get_module(stem).main.name
    # Why the text does not pass matters more than why it is exact.
    reason, line = fallback or Fallback(result.reason)
    if not result.verdict.passes and result.reason != reason:
        failure = describe_failure(result)
        reason, line = (
            failure.reason,
            failure.line or (line if verification.is_conclusive else None),
        )
    return MigratedFile(
        job.directory / module.source.name,
        job.directory / entry.path,
        module.text,
        module.is_script,
        level,
        result.verdict,
        reason,
        line,
        [note for note in result.notes if note.startswith("not checked")],
        module.packages,
        "" if module.is_script else module.python_names.get(name, variable_name(name)),
        list(entry.signatures),
        list(verification.calls),
        verification.run,
    )


def _describe_error(error: SourceError) -> Fallback:
    return Fallback(error.diagnostics[0].message, error.diagnostics[0].line)


def _describe_missing_file(job: DirectoryJob, stem: str, failure: Fallback) -> MigratedFile:
    source = job.directory / job.program.files.paths[stem].name
    path = job.directory / f"{module_name(stem)}.py"
    return MigratedFile(source, path, None, False, Level.EXACT, Verdict.FAILED, *failure)
