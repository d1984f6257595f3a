"""What a migration did, and its summary for the terminal."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from octport.check.reports.console import Screen
from octport.check.reports.terminal import VERDICT_STYLES, create_table, print_table
from octport.check.results import EXIT_WRONG, Verdict, format_count, get_verdict_status
from octport.migration.output.update import Action, FileUpdate
from octport.migration.results import Level


@dataclass(frozen=True)
class FileReport:
    source: Path  # relative to the migrated directory
    path: Path  # relative to the output directory
    is_script: bool
    level: Level | None  # None if the source does not parse
    verdict: Verdict  # of the file on disk
    reason: str = ""
    line: int | None = None  # of `source`, for `reason`
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class MigrationReport:
    output_directory: Path
    oracle: str
    files: list[FileReport]
    updates: dict[Path, FileUpdate]  # of every file in the project, by relative path
    data_file_count: int
    test_count: int

    @property
    def conflicts(self) -> list[Path]:
        return [path for path, update in self.updates.items() if update.action is Action.CONFLICT]

    @property
    def exit_status(self) -> int:
        verdicts = [file.verdict for file in self.files]
        return EXIT_WRONG if self.conflicts else get_verdict_status(verdicts)


def show_report(report: MigrationReport) -> None:
    console = Screen()
    text = console.text
    table = create_table("File", "Level", "Verdict", "Details")
    notes: dict[str, list[str]] = {}
    for file in report.files:
        name, reason = file.source.as_posix(), file.reason.partition("\n")[0]
        details = f"line {file.line}: {reason}" if file.line else reason
        verdict = text(file.verdict, VERDICT_STYLES[file.verdict])
        table.add_row(text(name), text(file.level or "none"), verdict, text(details))
        renaming = [f"written as {file.path.name}"] * (file.path.stem != file.source.stem)
        for note in [*renaming, *file.notes]:
            notes.setdefault(note, []).append(name)
    print_table(console, table)
    for note, names in notes.items():
        console.print(text(f"note on {', '.join(names)}: {note}", "dim"), soft_wrap=True)
    for path, (action, detail, _) in report.updates.items():
        if action not in (Action.UNCHANGED, Action.WRITTEN):
            line = f"{action} {path.as_posix()}" + f": {detail}" * bool(detail)
            console.print(text(line, "bold red" * (action is Action.CONFLICT)), soft_wrap=True)
    for line in _format_totals(report):
        console.print(text(line, "bold"), soft_wrap=True)


def _format_totals(report: MigrationReport) -> list[str]:
    levels = Counter(file.level for file in report.files if file.level)
    verdicts = Counter(file.verdict for file in report.files)
    passed_count = sum(count for verdict, count in verdicts.items() if verdict.passes)
    level_counts = ", ".join(f"{levels[level]} {level}" for level in Level if levels[level])
    verdict_counts = ", ".join(f"{verdicts[name]} {name}" for name in Verdict if verdicts[name])
    lines = [
        f"{passed_count} of {len(report.files)} verified against {report.oracle}: {verdict_counts}",
        f"{report.output_directory} has {format_count(levels.total(), 'module')}"
        + f" ({level_counts})" * bool(levels)
        + f", {format_count(report.data_file_count, 'data file')}"
        + f" and {format_count(report.test_count, 'test')}",
    ]
    if report.conflicts:
        lines.append(f"{format_count(len(report.conflicts), 'file')} with conflicts to resolve")
    return lines
