"""Grades as tables and explanations in the terminal."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import groupby
from pathlib import Path

from rich import box
from rich.table import Table

from octport.check.interface import Screen
from octport.grading.exercises import SPECS
from octport.grading.grades import Grade, Status, get_worst_status

_STYLES = {
    Status.RIGHT: "green",
    Status.UNCHECKED: "yellow",
    Status.NOT_ATTEMPTED: "yellow",
    Status.WRONG: "bold red",
    Status.FAILED: "bold red",
}


def print_grades(grades: Sequence[Grade], root: Path) -> None:
    """One student's explanations, and then the tables, so that those stay in view."""
    screen = Screen()
    directory = root if root.is_dir() else root.parent
    for grade in grades:
        if grade.status in (Status.WRONG, Status.FAILED):
            _print_explanation(screen, grade, directory)
    submitted_specs = {grade.submission.spec for grade in grades}
    for exercise, group in groupby(grades, lambda grade: grade.submission.spec.exercise):
        _print_exercise(screen, exercise, list(group), directory)
        missing_names = [
            spec.name for spec in SPECS if spec.exercise == exercise and spec not in submitted_specs
        ]
        if missing_names and root.is_dir():
            _print_line(screen, f"Not found: {', '.join(missing_names)}", "yellow")
        _print_line(screen)
    _print_line(screen, _format_summary(grades), "bold")


def print_students(grades_by_student: Mapping[str, Sequence[Grade]]) -> None:
    screen, table = Screen(), _create_table("Student", "Answers", "Not right")
    for name, grades in grades_by_student.items():
        labels = [
            grade.submission.spec.label for grade in grades if grade.status is not Status.RIGHT
        ]
        summary = screen.text(_format_summary(grades), _STYLES[get_worst_status(grades)])
        table.add_row(screen.text(name), summary, ", ".join(labels))
    screen.print(table)


def format_internal_errors(grades: Sequence[Grade]) -> list[str]:
    """Each distinct traceback once, with the first file that it occurred for."""
    files: dict[str, Path] = {}
    for grade in grades:
        if grade.traceback:
            files.setdefault(grade.traceback, grade.submission.file)
    return [f"Internal error while grading {file}:\n{text}" for text, file in files.items()]


def _print_explanation(screen: Screen, grade: Grade, directory: Path) -> None:
    heading = f"{grade.submission.spec.label}: {grade.status}, {grade.reason}"
    _print_line(screen, heading, _STYLES[grade.status])
    file = str(grade.submission.file.relative_to(directory))
    for label, text in {"file": file, **grade.evidence, "likely cause": grade.cause}.items():
        if text:
            _print_line(screen, f"  {label}: " + text.replace("\n", "\n" + " " * (len(label) + 4)))
    _print_line(screen)


def _print_exercise(screen: Screen, exercise: str, grades: list[Grade], directory: Path) -> None:
    files = [grade.submission.file.relative_to(directory) for grade in grades]
    parents = {file.parent for file in files}
    common_parent = parents.pop() if len(parents) == 1 else Path()
    heading = f"{exercise}, in {common_parent}" if common_parent.parts else exercise
    _print_line(screen, heading, "bold")
    table = _create_table("Function", "Verdict", "File", "Details")
    for grade, file in zip(grades, files, strict=True):
        table.add_row(
            grade.submission.spec.name,
            screen.text(grade.status, _STYLES[grade.status]),
            screen.text(str(file.relative_to(common_parent))),
            screen.text(grade.cause or grade.reason),
        )
    screen.print(table)


def _print_line(screen: Screen, content: str = "", style: str = "") -> None:
    screen.print(screen.text(content, style), soft_wrap=True)


def _create_table(*headings: str) -> Table:
    table = Table(*headings, box=box.SIMPLE_HEAD, show_edge=False)
    for column in table.columns:
        column.overflow = "fold"
    return table


def _format_summary(grades: Sequence[Grade]) -> str:
    counts = Counter(grade.status for grade in grades)
    parts = [f"{counts[status]} {status}" for status in Status if counts[status]]
    return ", ".join(parts) or "no answers found"
