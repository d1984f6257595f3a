"""`octport grade`."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click
lazy from rich.console import Console
lazy from rich.progress import Progress

lazy from octport.bridge import find_octave
lazy from octport.grading import report, sheet
lazy from octport.grading.grades import get_exit_status
lazy from octport.grading.runner import find_students, grade_students
lazy from octport.runtime.errors import OctaveError


@contextmanager
def _convert_sheet_errors(sheet_path: Path) -> Iterator[None]:
    try:
        yield
    except sheet.SheetError as error:
        raise click.BadParameter(str(error), param_hint="'--csv'") from None
    except OctaveError as error:
        raise click.ClickException(str(error)) from None
    except OSError as error:
        raise click.FileError(str(sheet_path), error.strerror) from None


@click.command("grade")
@click.argument(
    "paths",
    nargs=-1,
    required=True,
    type=click.Path(exists=True, path_type=Path),
    metavar="PATH...",
)
@click.option(
    "--students", "is_class", is_flag=True, help="Each directory in PATH is one student's."
)
@click.option(
    "--csv",
    "sheet_path",
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    help="Also write a sheet with a row for each student. It replaces only an unedited sheet.",
)
@click.option(
    "--timeout",
    type=click.FloatRange(0, min_open=True),
    default=30,
    show_default=True,
    metavar="S",
    help="The time limit in seconds for each call of an answer.",
)
@click.option(
    "--jobs",
    "job_count",
    type=click.IntRange(1),
    metavar="N",
    help="How many directories to grade at once; by default, one for each processor.",
)
def command(
    paths: tuple[Path, ...],
    is_class: bool,
    sheet_path: Path | None,
    timeout: float,
    job_count: int | None,
) -> None:
    """Compare answers to the course's exercises, .m or .py, with the references.

    PATH is a file, an exercise's directory or a whole repository. Several PATHs are several
    students. The answers run in a scratch copy, which contains accidents but not hostile code.

    The exit status is 0 if every answer is right, 1 if one is wrong, failed or not attempted, and
    3 if one could not be checked or none was found.

    \b
    Examples:
      octport grade my-ex1
      octport grade --students submissions --csv grades.csv
    """
    if sheet_path:
        with _convert_sheet_errors(sheet_path):
            sheet.validate_sheet_path(sheet_path)
    roots = find_students(paths, is_class)
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as progress:
        task = progress.add_task("Grading")
        grades_by_student = grade_students(
            roots, timeout, job_count, lambda total: progress.update(task, total=total, advance=1)
        )

    all_grades = [grade for grades in grades_by_student.values() for grade in grades]
    for message in report.format_internal_errors(all_grades):
        click.echo(message, err=True)
    if any(grade.submission.is_octave for grade in all_grades) and not find_octave():
        click.echo("Octave was not found, so the .m answers ran through the translator.", err=True)
    if len(roots) == 1 and not is_class:
        report.print_grades(all_grades, *roots.values())
    else:
        report.print_students(grades_by_student)
    if sheet_path:
        with _convert_sheet_errors(sheet_path):
            if backup := sheet.write_sheet(sheet_path, grades_by_student):
                click.echo(f"Kept the previous sheet as {backup}", err=True)
        click.echo(f"Wrote {sheet_path}", err=True)
    sys.exit(get_exit_status(grades_by_student.values()))
