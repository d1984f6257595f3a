"""Finding the graded functions in a file or a tree of any layout. Nothing here runs them."""

import ast
import math
import re
import warnings
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from octport.diagnostics import SourceError
from octport.grading.exercises import SPECS
from octport.grading.spec import ExerciseSpec
from octport.syntax.coursework import find_files
from octport.syntax.source import read_source

# Headers are matched as text so that a file with a syntax error fails, and is not "missing".
_OCTAVE_HEADER = re.compile(r"^[ \t]*function\b[^(%#]*\(([^)]*)\)", re.MULTILINE)
_PYTHON_HEADER = re.compile(r"^def (\w+)\(([^)]*)\)", re.MULTILINE)
_DEPENDENCY_DIRECTORIES = {"site-packages", "node_modules"}


@dataclass(frozen=True)
class Submission:
    """A student's implementation of one graded function."""

    spec: ExerciseSpec
    file: Path
    function_name: str  # as in `file`
    source: str
    accepts_arguments: bool = True  # False for a Python function of another arity

    @property
    def is_octave(self) -> bool:
        return self.file.suffix != ".py"


class _Function(NamedTuple):
    required_count: int  # of its parameters
    max_count: float
    source: str
    is_lambda: bool = False


def find_submissions(path: Path) -> list[Submission]:
    """The submissions at or under `path`, in the order of the course."""
    if path.is_file():
        submissions = list(_read_submissions(path))
    else:
        files = (
            file
            for file in find_files(path)
            if _DEPENDENCY_DIRECTORIES.isdisjoint(file.relative_to(path).parts)
        )
        submissions = [submission for file in files for submission in _read_submissions(file)]
        submissions = _remove_handouts(_remove_homonyms(submissions))
    return sorted(submissions, key=lambda submission: SPECS.index(submission.spec))


def read_text(file: Path) -> str:
    """The source of `file`, or "" if it is unreadable; calling its function reports why."""
    try:
        return read_source(file)
    except OSError, SourceError:
        return ""


def parse_python(text: str) -> ast.Module | None:
    """None for a syntax error. The student's syntax warnings are not shown."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text)
    except SyntaxError, ValueError, RecursionError, MemoryError:
        return None


def _read_submissions(file: Path) -> Iterator[Submission]:
    if not file.is_file():
        return
    if file.suffix == ".py":
        functions = _find_python_functions(read_text(file))
    elif file.suffix.lower() == ".m" and _find_specs(file.stem):
        text = read_text(file)
        header = _OCTAVE_HEADER.search(text)
        functions = {file.stem: _parse_header(header[1] if header else "", text)}
    else:
        return
    for name, function in functions.items():
        # Exercises 2 and 3 both have a `predict`, with two and three parameters.
        arities = {len(spec.parameter_names): spec for spec in _find_specs(name)}
        if arities:
            arity = min(arities, key=lambda arity: abs(arity - function.required_count))
            accepts_arguments = file.suffix != ".py" or (
                function.required_count <= arity <= function.max_count
            )
            if accepts_arguments or not function.is_lambda:
                yield Submission(arities[arity], file, name, function.source, accepts_arguments)


def _parse_header(parameters: str, source: str) -> _Function:
    parameter_count = parameters.count(",") + 1 if parameters.strip() else 0
    return _Function(parameter_count, parameter_count, source)


def _find_specs(function_name: str) -> list[ExerciseSpec]:
    """The specs of this name, in camelCase or snake_case. Private functions have none."""
    key = function_name.replace("_", "").lower()
    return [spec for spec in SPECS if spec.name.lower() == key and function_name[0] != "_"]


def _find_python_functions(text: str) -> dict[str, _Function]:
    """The top-level functions, by name."""
    if (tree := parse_python(text)) is None:
        headers = _PYTHON_HEADER.findall(text)
        return {name: _parse_header(parameters, text) for name, parameters in headers}
    lines, functions = text.split("\n"), {}
    for node in tree.body:
        match node:
            case (
                ast.FunctionDef(name=name, args=args)
                | ast.Assign(targets=[ast.Name(id=name)], value=ast.Lambda(args=args))
            ):
                parameter_count = len(args.posonlyargs) + len(args.args)
                functions[name] = _Function(
                    parameter_count - len(args.defaults),
                    math.inf if args.vararg else parameter_count,
                    "\n".join(lines[node.lineno - 1 : node.end_lineno]),
                    isinstance(node, ast.Assign),
                )
    return functions


def _remove_homonyms(submissions: list[Submission]) -> list[Submission]:
    """Scripts reuse names, as in a `costFunction(theta)` that wraps `nnCostFunction`.

    A function of the wrong arity is graded only if the student has no other of its name.
    """
    specs = {submission.spec for submission in submissions if submission.accepts_arguments}
    return [item for item in submissions if item.accepts_arguments or item.spec not in specs]


def _remove_handouts(submissions: list[Submission]) -> list[Submission]:
    """Later exercises include a finished sigmoid, predict and featureNormalize."""
    exercises_by_path = defaultdict(set)
    for submission in submissions:
        if not submission.spec.is_shared:
            exercises_by_path[submission.file].add(submission.spec.exercise)
            exercises_by_path[submission.file.parent].add(submission.spec.exercise)

    def is_handout(submission: Submission) -> bool:
        exercises = exercises_by_path[submission.file] or exercises_by_path[submission.file.parent]
        return bool(exercises) and submission.spec.exercise not in exercises

    return [submission for submission in submissions if not is_handout(submission)]
