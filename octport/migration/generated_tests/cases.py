"""The tests that a file's recordings suggest, before any of them has been run."""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from octport.migration.generated_tests.literals import (
    UnwritableValue,
    format_argument,
    format_assertion,
)
from octport.migration.results import MigratedFile, RecordedCall, RecordedRun

_MAX_CALL_COUNT = 3
_MAX_RECORDED_BYTES = 100_000  # for one call
_MAX_LINE_COUNT = 200
_MAX_LINE_LENGTH = 200
_CLOCK_MODULES = {"time", "datetime", "octport"}
# What a test's body reads, so that a parameter of the same name must not be assigned there.
_RESERVED_NAMES = re.compile(
    r"np|complex|SimpleNamespace|outputs?|result|assert_\w+|capture_output|load_recording"
    r"|summarize_plots"
)


@dataclass
class Case:
    """One test function."""

    name: str
    source: Path
    statements: list[str] = field(default_factory=list)  # that run the code
    assertions: list[str] = field(default_factory=list)
    printed_lines: list[str] = field(default_factory=list)  # expected in `output`
    compares_plots: bool = False
    recordings: dict[str, np.ndarray] = field(default_factory=dict)
    is_script: bool = False
    needs_octport: bool = False


def propose_cases(file: MigratedFile, path: Path, packages: set[str]) -> list[Case]:
    """`path` is the module or notebook. `packages` are what it imports, also indirectly."""
    cases = [_propose_script_case(file, file.run, path, packages)] if file.run else []
    for call in file.calls:
        with suppress(UnwritableValue):
            case = _propose_call_case(file, call)
            results = case.assertions, case.printed_lines
            if all(results != (other.assertions, other.printed_lines) for other in cases):
                cases.append(case)
    for case in cases:
        case.needs_octport = "octport" in packages
    return cases[:_MAX_CALL_COUNT]


def _propose_script_case(
    file: MigratedFile, run: RecordedRun, path: Path, packages: set[str]
) -> Case:
    answers = "".join(f"{line}\n" for line in run.input_lines)
    arguments = ", ".join(map(repr, filter(None, [path.name, answers])))
    case = Case(path.stem, file.source, is_script=True, compares_plots=run.is_reproducible)
    case.statements = [f"output, variables = run_script({arguments})"]
    # A time or a date may equal the oracle's by chance, and would differ in a later run.
    if run.is_reproducible or not packages & _CLOCK_MODULES:
        case.printed_lines = _list_printed_lines(run.printed)
    if run.is_reproducible or not packages & _CLOCK_MODULES - {"time"}:
        for name, value in run.variables.items():
            with suppress(UnwritableValue):
                case.assertions.append(format_assertion(f"variables[{name!r}]", value))
    return case


def _propose_call_case(file: MigratedFile, call: RecordedCall) -> Case:
    name = file.function_name
    variation = call.origin.partition(", ")[2].replace(" ", "_")  # such as "with other sizes"
    statements = [f"from {file.path.stem} import {name}\n"]
    case = Case(f"{name}_{variation}" if variation else name, file.source, statements)
    arguments = []
    parameters = _iterate_parameter_names(file)
    for value, parameter in zip(call.arguments, parameters, strict=False):
        expression = format_argument(value, f"{name}-{parameter}", case.recordings)
        if parameter == name or _RESERVED_NAMES.fullmatch(parameter):
            parameter += "_argument"
        case.statements.append(f"{parameter} = {expression}")
        arguments.append(parameter)
    if sum(array.nbytes for array in case.recordings.values()) > _MAX_RECORDED_BYTES:
        raise UnwritableValue
    output_count = max((len(signature.results) for signature in file.signatures), default=1)
    returns_tuple = max(output_count, len(call.outputs)) > 1
    target = "outputs" if returns_tuple else "result"
    statement = f"{target} = " * bool(call.outputs) + f"{name}({', '.join(arguments)})"
    case.printed_lines = _list_printed_lines(call.printed)
    if case.printed_lines:
        statement = f"with capture_output() as output:\n    {statement}"
    case.statements.append(statement)
    for index, value in enumerate(call.outputs):
        with suppress(UnwritableValue):
            case.assertions.append(format_assertion(target + f"[{index}]" * returns_tuple, value))
    case.compares_plots = not call.outputs
    return case


def _iterate_parameter_names(file: MigratedFile) -> Iterator[str]:
    for statement in ast.parse(file.text or "").body:
        if isinstance(statement, ast.FunctionDef) and statement.name == file.function_name:
            yield from (parameter.arg for parameter in statement.args.args)
    yield from (f"extra_{number}" for number in range(1, 1000))


def _list_printed_lines(printed: str) -> list[str]:
    """The distinct lines at both ends. Those with numbers say the most, if there are any."""
    lines = [" ".join(line.split()) for line in printed.splitlines()]
    lines = [line for line in dict.fromkeys(lines) if 0 < len(line) <= _MAX_LINE_LENGTH]
    return select_ends([line for line in lines if re.search(r"\d", line)] or lines, _MAX_LINE_COUNT)


def select_ends[Item](items: list[Item], count: int) -> list[Item]:
    """The first and the last of `items`, `count` in all."""
    return items if len(items) <= count else items[: count // 2] + items[count // 2 - count :]
