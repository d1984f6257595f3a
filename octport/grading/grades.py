"""The results of grading, which are all that the reports read."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum

from octport.check.interface import EXIT_OK, EXIT_UNCHECKED, EXIT_WRONG
from octport.grading.submissions import Submission


class Status(StrEnum):
    """From best to worst."""

    RIGHT = "right"
    UNCHECKED = "unchecked"
    NOT_ATTEMPTED = "not attempted"
    WRONG = "wrong"
    FAILED = "failed"


@dataclass
class Grade:
    submission: Submission
    status: Status
    reason: str = ""  # one line, for the table
    evidence: dict[str, str] = field(default_factory=dict)  # the failing input and both results
    cause: str = ""
    is_cause_specific: bool = False  # False if calling it by another convention could explain it
    wrong_outputs: set[str] = field(default_factory=set)
    passed_count: int = 0  # of cases
    traceback: str = ""  # of an internal error


def report_internal_error(submission: Submission, traceback: str) -> Grade:
    """A fault of octport's or of the system's, such as a full disk, leaves it unchecked."""
    reason = f"internal error: {traceback.strip().splitlines()[-1]}"
    return Grade(submission, Status.UNCHECKED, reason, traceback=traceback)


def get_worst_status(grades: Iterable[Grade]) -> Status:
    """Grading nothing is not a pass."""
    statuses = (grade.status for grade in grades)
    return max(statuses, key=list(Status).index, default=Status.UNCHECKED)


def get_exit_status(grades_by_student: Iterable[list[Grade]]) -> int:
    statuses = {get_worst_status(grades) for grades in grades_by_student}
    if statuses - {Status.RIGHT, Status.UNCHECKED}:
        return EXIT_WRONG
    return EXIT_OK if statuses == {Status.RIGHT} else EXIT_UNCHECKED
