"""Grading students. Each directory of submissions has its own sandbox and processes."""

import os
import traceback
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from octport.check.interface import Convention, in_parallel
from octport.grading.call_graph import CallGraph
from octport.grading.evaluation import evaluate_submission
from octport.grading.execution import SubmissionRunner, open_runner
from octport.grading.grades import Grade, Status, report_internal_error
from octport.grading.spec import ExerciseSpec, to_octave_arguments
from octport.grading.submissions import Submission, find_submissions
from octport.runtime.values import Value
from octport.syntax.coursework import is_coursework


def find_students(paths: Sequence[Path], use_subdirectories: bool = False) -> dict[str, Path]:
    """Each student's root, by its name; by its path if two names are equal."""
    if use_subdirectories:
        entries = (entry for path in paths if path.is_dir() for entry in sorted(path.iterdir()))
        paths = [entry for entry in entries if entry.is_dir() and is_coursework(entry)]
    roots = {Path(os.path.abspath(path)).name: path for path in paths}
    return roots if len(roots) == len(paths) else {str(path): path for path in paths}


def grade_students(
    roots: Mapping[str, Path],
    timeout: float,
    job_count: int | None = None,
    report_progress: Callable[[int], None] = lambda submission_count: None,
) -> dict[str, list[Grade]]:
    """Each student's grades. `report_progress` is called with the total after each submission."""
    submissions_by_student = {name: find_submissions(root) for name, root in roots.items()}
    submissions = dict.fromkeys(item for items in submissions_by_student.values() for item in items)
    groups = defaultdict(list)
    for submission in submissions:
        # By language, so that a port on disk is never loaded as the translation of an `.m` file.
        groups[submission.file.parent, submission.is_octave].append(submission)
    grades: dict[Submission, Grade] = {}

    def grade_group(group: list[Submission]) -> None:
        try:
            with open_runner(group[0].file.parent, timeout) as runner:
                for submission in group:
                    grades[submission] = grade_submission(submission, runner)
                    report_progress(len(submissions))
        except Exception:  # the other directories are still graded
            for submission in group:
                if submission not in grades:
                    grades[submission] = report_internal_error(submission, traceback.format_exc())

    # The longest sources tend to take longest, so they start first.
    tasks = sorted(groups.values(), key=lambda group: -sum(len(item.source) for item in group))
    in_parallel(grade_group, tasks, job_count or os.cpu_count() or 1)
    grades_by_student = {}
    for name, root in roots.items():
        student_grades = [grades[submission] for submission in submissions_by_student[name]]
        call_graph = CallGraph(root if root.is_dir() else root.parent)
        grades_by_student[name] = attribute_faults(student_grades, call_graph)
    return grades_by_student


def grade_submission(submission: Submission, runner: SubmissionRunner) -> Grade:
    """A Python submission is right if it passes every case under one calling convention."""
    spec, grades = submission.spec, []
    try:
        for convention in [None] if submission.is_octave else list_conventions(spec):
            grade, is_fatal = _grade_convention(submission, runner, convention)
            if grade.status in (Status.RIGHT, Status.NOT_ATTEMPTED) or grade.traceback:
                return grade
            grades.append(grade)
            if is_fatal:
                break
    except Exception:  # the other submissions of the directory are still graded
        return report_internal_error(submission, traceback.format_exc())
    # The intended convention is the one under which the submission does best.
    return max(
        grades,
        key=lambda grade: (
            grade.passed_count,
            grade.status is not Status.FAILED,
            grade.is_cause_specific,
        ),
    )


def _grade_convention(
    submission: Submission, runner: SubmissionRunner, convention: Convention | None
) -> tuple[Grade, bool]:
    """The grade under `convention`, and whether the last call hung or crashed."""
    spec = submission.spec
    inputs = [to_octave_arguments(case.values()) for case in spec.cases]
    inputs = [convention.convert(args) for args in inputs] if convention else inputs
    ordinary_count = len(spec.generators)
    results = runner.call_submission(submission, inputs[:ordinary_count])
    grade = evaluate_submission(submission, inputs, results)
    # Edge cases are large, and under the wrong convention a vector broadcasts to a square matrix.
    is_undecided = grade.status in (Status.RIGHT, Status.UNCHECKED) or _may_be_callees_fault(grade)
    if spec.edge_generators and is_undecided and not results[-1].is_fatal:
        results += runner.call_submission(submission, inputs[ordinary_count:])
        grade = evaluate_submission(submission, inputs, results)
    return grade, results[-1].is_fatal


def _may_be_callees_fault(grade: Grade) -> bool:
    """Whether the only wrong outputs are those that the template computes."""
    provided_outputs = set(grade.submission.spec.provided_outputs)
    return bool(grade.wrong_outputs) and grade.wrong_outputs <= provided_outputs


def list_conventions(spec: ExerciseSpec) -> list[Convention]:
    """Vectors all 1-D, all columns, or the parameters in one form and the data in the other."""

    def find_indices(predicate: Callable[[Value], bool]) -> frozenset[int]:
        columns = zip(*(case.values() for case in spec.cases), strict=True)
        return frozenset(index for index, args in enumerate(columns) if all(map(predicate, args)))

    arrays = find_indices(lambda arg: np.ndim(arg) > 0)
    vectors = find_indices(lambda arg: np.ndim(arg) == 1)
    integers = find_indices(lambda arg: np.asarray(arg).dtype.kind == "i")
    # SciPy's optimisers pass the parameters as a 1-D array, whatever the form of the data.
    weights = {
        index
        for index, name in enumerate(spec.parameter_names)
        if name.endswith(("theta", "params"))
    }
    return [
        Convention(flat=indices, arrays=arrays, ints=integers)
        for indices in dict.fromkeys([vectors, frozenset(), vectors & weights, vectors - weights])
    ]


def attribute_faults(grades: list[Grade], call_graph: CallGraph) -> list[Grade]:
    """Name the callees that are not right in the grade of each function that depends on them."""
    faulty = [grade.submission for grade in grades if grade.status is not Status.RIGHT]
    return [
        _attribute_fault(grade, faulty, call_graph)
        if grade.status in (Status.WRONG, Status.FAILED) and len(faulty) > 1
        else grade
        for grade in grades
    ]


def _attribute_fault(grade: Grade, faulty: list[Submission], call_graph: CallGraph) -> Grade:
    submission = grade.submission
    callees = call_graph.find_callees(submission.file, submission.function_name)
    names = " and ".join(
        callee.function_name
        for callee in faulty
        if (callee.file.resolve(), callee.function_name) in callees
    )
    if not names:
        return grade
    if _may_be_callees_fault(grade):
        outputs = " and ".join(sorted(grade.wrong_outputs))
        reason = f"but {outputs} comes from {names}, which is not right"
        return Grade(submission, Status.RIGHT, reason)
    hint = f"it calls {names}, which must be corrected first"
    return replace(grade, cause=f"{hint}; or else {grade.cause}" if grade.cause else hint)
