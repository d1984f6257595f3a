"""`octport migrate`."""

import sys
from pathlib import Path

import click

from octport.check.results import DEFAULT_TIMEOUT
from octport.cli.port import encoding_option
lazy from octport.check.reports import terminal
lazy from octport.migration.output.merge_base import MigrationError
lazy from octport.migration.project import migrate
lazy from octport.migration.report import show_report
lazy from octport.migration.results import Progress


def _read_input_lines(
    context: click.Context, option: click.Parameter, name: str | None
) -> list[str]:
    if name is None:
        return []
    try:
        with click.open_file(name, encoding="utf-8-sig") as file:
            return [line.removesuffix("\n") for line in file]
    except UnicodeDecodeError:
        raise click.BadParameter(f"{name} is not UTF-8 text") from None


@click.command("migrate")
@click.argument("path", type=click.Path(exists=True, path_type=Path))
@click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="A new directory for the project, or that of an earlier migration.",
)
@click.option(
    "--input",
    "input_lines",
    type=click.Path(exists=True, dir_okay=False, allow_dash=True),
    callback=_read_input_lines,
    help="The answers to each script's input calls, one on each line.",
)
@click.option("--notebook", is_flag=True, help="Write each script as a Jupyter notebook.")
@click.option("--restore", is_flag=True, help="Write again the files that you deleted from DIR.")
@click.option(
    "--timeout",
    type=click.FloatRange(0, min_open=True),
    default=DEFAULT_TIMEOUT,
    show_default=True,
    metavar="S",
    help="The timeout in seconds for each run.",
)
@encoding_option
def command(
    path: Path,
    output: Path,
    input_lines: list[str],
    notebook: bool,
    restore: bool,
    timeout: float,
    encoding: str | None,
) -> None:
    """Turn .m files into a standalone NumPy project, and verify it.

    PATH is a directory, or one file with the files that it calls. The scripts run in a scratch
    copy. Migrating to DIR again keeps your edits.

    The exit status is 0 if every file is verified, 1 if one differs, failed or has a conflict,
    and 3 if one could not be verified.

    \b
    Examples:
      octport migrate my-course -o my-course-py
      octport migrate lab3/quiz.m -o quiz --input answers.txt --notebook
    """
    try:
        with terminal.display_progress() as display:
            logged: set[str] = set()

            def report_progress(progress: Progress) -> None:
                subject = progress.source.as_posix() if progress.source.parts else path.name
                description = f"{progress.stage} {subject}"
                is_logged = progress.stage != "finished" and description not in logged
                logged.add(description)
                line = description * is_logged
                display(progress.finished_count, progress.file_count, description, line)

            report = migrate(
                path,
                output,
                input_lines=input_lines,
                notebook=notebook,
                encoding=encoding,
                timeout=timeout,
                restore=restore,
                report_progress=report_progress,
            )
    except MigrationError as error:
        raise click.UsageError(str(error)) from None
    except OSError as error:
        raise click.ClickException(str(error)) from None
    show_report(report)
    sys.exit(report.exit_status)
