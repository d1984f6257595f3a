"""Subtly wrong and unusually right submissions for every exercise, in both languages.

`variants/exN.toml` holds function bodies, as `[function.language]` tables whose keys are
`right.name` and `wrong.name`. The labels are model-labelled.
"""

import shutil
import textwrap
import tomllib
from pathlib import Path

import pytest

from octport.bridge import require_octave
from octport.grading.execution import open_runner
from octport.grading.exercises import SPECS
from octport.grading.runner import grade_submission
from octport.grading.submissions import Submission

VARIANT_DIRECTORY = Path(__file__).with_name("variants")


def load_variants():
    """(spec, language, expected status, function name, body) for each variant."""
    return [
        (spec, language, status, f"{spec.exercise}_{spec.name}_{status}_{name}"[:63], body)
        for spec in SPECS
        for tables in [tomllib.loads((VARIANT_DIRECTORY / f"{spec.exercise}.toml").read_text())]
        for language, bodies_by_status in tables[spec.name].items()
        for status, bodies in bodies_by_status.items()
        for name, body in bodies.items()
    ]


def get_file_name(language, function_name):
    return f"{function_name}.{'m' if language == 'octave' else 'py'}"


def generate_source(spec, language, function_name, body):
    parameters = ", ".join(spec.parameter_names)
    if language == "octave":
        signature = f"{function_name}({parameters.replace('lambda_', 'lambda')})"
        return f"function [{', '.join(spec.output_names)}] = {signature}\n{body}\nend\n"
    imports = "import numpy as np\nfrom solvers import *\n"
    return f"{imports}def {function_name}({parameters}):\n{textwrap.indent(body, '    ')}\n"


VARIANTS = load_variants()


@pytest.fixture(scope="module")
def runner(tmp_path_factory):
    require_octave()
    directory = tmp_path_factory.mktemp("variants")
    shutil.copytree(VARIANT_DIRECTORY / "helpers", directory, dirs_exist_ok=True)
    for spec, language, _, function_name, body in VARIANTS:
        source = generate_source(spec, language, function_name, body)
        (directory / get_file_name(language, function_name)).write_text(source)
    with open_runner(directory, timeout=120) as runner:
        yield runner


@pytest.mark.parametrize(
    ("spec", "language", "status", "function_name"),
    [pytest.param(*variant[:4], id=f"{variant[1]}-{variant[3]}") for variant in VARIANTS],
)
def test_variant_gets_its_status(runner, spec, language, status, function_name):
    submission = Submission(spec, Path(get_file_name(language, function_name)), function_name, "")
    grade = grade_submission(submission, runner)
    assert grade.status == status, f"{grade.reason}; {grade.cause}{grade.traceback}"
