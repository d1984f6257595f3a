"""The grade sheet: a CSV file with a row for each student. It replaces only another grade sheet."""

import csv
import io
import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from octport.grading.exercises import SPECS
from octport.grading.grades import Grade, Status, get_worst_status
from octport.runtime.disk import create_backup, replace_file

_MISSING = "missing"
_LEADING_COLUMNS = ["student", "right", "out of"]
_ENCODING = "utf-8-sig"  # without the byte-order mark, Excel misreads names that are not ASCII

type _Row = list[str | int]


class SheetError(Exception):
    """The sheet cannot be written without losing data. The message names the file and the cause."""


def validate_sheet_path(path: Path) -> None:
    """Raise `SheetError` unless `path` is writable, and absent, empty or an unedited sheet."""
    directory = path.resolve().parent
    if not directory.is_dir():
        raise SheetError(f"the directory {directory} does not exist")
    if not os.access(directory, os.W_OK | os.X_OK):
        raise SheetError(f"the directory {directory} is not writable")
    _read_rows(path)


def write_sheet(path: Path, grades_by_student: Mapping[str, Sequence[Grade]]) -> Path | None:
    """Write the sheet atomically. Return the backup of the previous one, if that needed one."""
    previous_rows, rows = _read_rows(path), _build_rows(grades_by_student)
    backup = None
    if previous_rows:
        # A spreadsheet saves with other quoting, and may have changed a verdict with its count.
        is_resaved = path.read_bytes() != _serialize_rows(previous_rows)
        loses_students = not {row[0] for row in previous_rows} <= {row[0] for row in rows}
        loses_columns = not set(previous_rows[0]) <= set(rows[0])
        if is_resaved or loses_students or loses_columns:
            backup = create_backup(path, "grade")
    replace_file(str(path), [_serialize_rows(rows)], "grade")
    return backup


def _build_rows(grades_by_student: Mapping[str, Sequence[Grade]]) -> list[_Row]:
    """A column for each function of the exercises that anyone submitted.

    Of two submissions of one function, the worse counts.
    """
    exercises = {
        grade.submission.spec.exercise for grades in grades_by_student.values() for grade in grades
    }
    specs = [spec for spec in SPECS if spec.exercise in exercises]
    rows: list[_Row] = [[*_LEADING_COLUMNS, *(spec.label for spec in specs)]]
    for name, grades in grades_by_student.items():
        groups = ([grade for grade in grades if grade.submission.spec is spec] for spec in specs)
        verdicts = [get_worst_status(group) if group else _MISSING for group in groups]
        rows.append(_build_row(_escape_formula(name), verdicts))
    return rows


def _build_row(student: str, verdicts: Sequence[str]) -> _Row:
    return [student, verdicts.count(Status.RIGHT), len(verdicts), *verdicts]


def _escape_formula(name: str) -> str:
    """A spreadsheet evaluates a cell that starts with = + - or @, but not after an apostrophe."""
    return name if name[:1].isalnum() else f"'{name}"


def _serialize_rows(rows: Sequence[_Row]) -> bytes:
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(rows)
    return text.getvalue().encode(_ENCODING, "replace")


def _read_rows(path: Path) -> list[_Row]:
    """The rows of the sheet at `path`, if there is one. Anything else raises `SheetError`."""

    def refuse(cause: str) -> SheetError:
        return SheetError(f"{path} is not replaced, because {cause}. Choose another file name")

    if not path.exists():
        return []
    if not path.is_file():
        raise refuse("it is not a regular file")
    try:
        with open(path, encoding=_ENCODING, newline="") as file:
            records = list(csv.reader(file))
    except UnicodeError, csv.Error:
        raise refuse("it is not a UTF-8 CSV file") from None
    if not records:
        return []
    header = records[0]
    leading_count = len(_LEADING_COLUMNS)
    if header[:leading_count] != _LEADING_COLUMNS:
        raise refuse(f"its first columns are not a grade sheet's: {', '.join(_LEADING_COLUMNS)}")
    labels = {spec.label for spec in SPECS}
    for column in header[leading_count:]:
        if column not in labels:
            raise refuse(f"its column {column!r} would be lost")
    rows: list[_Row] = [list(header)]
    for row_number, record in enumerate(records[1:], start=2):
        if not record:
            continue
        verdicts = record[leading_count:]
        row = _build_row(record[0], verdicts)
        is_consistent = len(record) == len(header) and record == list(map(str, row))
        if not is_consistent or not set(verdicts) <= {*Status, _MISSING}:
            raise refuse(f"the edits in its row {row_number} would be lost")
        rows.append(row)
    return rows
