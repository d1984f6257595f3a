"""The files of the suite: one test module for each directory of the project."""

import io
import re
from collections import Counter
from collections.abc import Mapping
from itertools import groupby
from pathlib import Path
from textwrap import indent
from typing import NamedTuple

import numpy as np

from octport.migration.formatting import format_modules
from octport.migration.generated_tests.cases import Case, select_ends
from octport.migration.generated_tests.validation import validate_cases
from octport.migration.output.merge_base import Content

_MAX_ASSERTION_COUNT = _MAX_LINE_COUNT = 12
_SUPPORT_NAMES = (
    "assert_close, assert_printed, assert_statistics, capture_output, load_recording, run_script, "
    "summarize_plots"
)
_CONFTEST = '''\
import pytest

from .support import enter_directory


@pytest.fixture(autouse=True)
def enter_project_copy(request):
    """Each test runs in a fresh copy of the `DIRECTORY` that its module names."""
    with enter_directory(getattr(request.module, "DIRECTORY", ".")):
        yield
'''
_INIT = """\
import pytest

pytest.register_assert_rewrite(f"{__name__}.support")
"""


class Suite(NamedTuple):
    directory: Path
    contents: dict[Path, Content]  # empty if nothing can be tested
    test_count: int
    errors: dict[Path, str]  # by source: why its test is left out


def generate_suite(
    cases: list[Case], project: Mapping[Path, Content], oracle: str, timeout: float
) -> Suite:
    directory = _choose_directory(project)
    support = {directory / "support.py": Path(__file__).with_name("support.py").read_text("utf-8")}
    outcomes = (
        validate_cases(cases, {**project, **support}, directory.name, timeout) if cases else []
    )
    pairs = zip(cases, outcomes, strict=True)
    errors = {case.source: outcome for case, outcome in pairs if isinstance(outcome, str)}
    cases = [
        case
        for case in outcomes
        if isinstance(case, Case) and (case.assertions or case.printed_lines or case.is_script)
    ]
    if not cases:
        return Suite(directory, {}, 0, errors)
    modules = support | {directory / "conftest.py": _CONFTEST, directory / "__init__.py": _INIT}
    recordings: dict[str, bytes] = {}
    cases.sort(key=lambda case: case.source.parent)
    for source_directory, group in groupby(cases, lambda case: case.source.parent):
        name = re.sub(r"[^a-z0-9]+", "_", source_directory.as_posix().lower()).strip("_")
        path = directory / f"test_{name or 'project'}.py"
        while path in modules:
            path = path.with_stem(f"{path.stem}_")
        modules[path] = _format_module(source_directory, list(group), oracle, recordings)
    contents: dict[Path, Content] = {**format_modules(modules)}
    contents |= {
        directory / "recordings" / f"{name}.npy": data for name, data in recordings.items()
    }
    return Suite(directory, contents, len(cases), errors)


def _choose_directory(project: Mapping[Path, Content]) -> Path:
    used_names = {Path(path.parts[0]).stem.lower() for path in project}
    name = "tests"
    while name in used_names:
        name = f"recorded_{name}"
    return Path(name)


def _format_module(
    directory: Path, cases: list[Case], oracle: str, recordings: dict[str, bytes]
) -> str:
    """Adds to `recordings`. ruff removes the imports that are not used."""
    parts = [
        f'"""The results that {oracle} gave for the .m files."""\n',
        "from types import SimpleNamespace\n\nimport numpy as np\nimport pytest\n",
        f"from .support import {_SUPPORT_NAMES}\n",
        f"DIRECTORY = {directory.as_posix()!r}\n",
    ]
    used_names = Counter[str]()
    for case in cases:
        name = stem = re.sub(r"\W+", "_", case.name, flags=re.ASCII).rstrip("_")
        while used_names[name]:
            used_names[stem] += 1
            name = f"{stem}_{used_names[stem]}"
        used_names[name] += 1
        body = _format_body(case)
        for key, array in case.recordings.items():
            body = body.replace(repr(key), repr(_add_recording(key, array, recordings)))
        parts.append(f"def test_{name}():\n{indent(body, '    ')}\n")
    return "\n".join(parts)


def _format_body(case: Case) -> str:
    assertions = select_ends(case.assertions, _MAX_ASSERTION_COUNT)
    if lines := select_ends(case.printed_lines, _MAX_LINE_COUNT):
        assertions = [f"assert_printed(output, {', '.join(map(repr, lines))})", *assertions]
    skip = ['pytest.importorskip("octport")'] * case.needs_octport
    body = "\n".join([*skip, *case.statements, *assertions])
    if case.is_script:
        reads_variables = any("(variables[" in assertion for assertion in assertions)
        targets = f"{'output' if lines else '_'}, {'variables' if reads_variables else '_'} = "
        return body.replace("output, variables = ", targets.removeprefix("_, _ = "), 1)
    return body if lines else body.replace("capture_output() as output:", "capture_output():")


def _add_recording(name: str, array: np.ndarray, recordings: dict[str, bytes]) -> str:
    """Returns the name under which `array` is stored, once."""
    np.save(stream := io.BytesIO(), array, allow_pickle=False)
    data = stream.getvalue()
    if existing := [other for other, stored in recordings.items() if stored == data]:
        return existing[0]
    used_names = {other.lower() for other in recordings}  # a file system may ignore case
    candidates = (f"{name}-{number}" for number in range(1, len(recordings) + 2))
    unique_name = next(other for other in candidates if other.lower() not in used_names)
    recordings[unique_name] = data
    return unique_name
