"""The project that is written for a given result of the pipeline."""

import json
import subprocess
import sys
import tomllib
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from click.testing import CliRunner
from ruff import find_ruff_bin

import octport as oc
from octport.check.results import Verdict
from octport.cli import main
from octport.migration import pipeline
from octport.migration.results import (
    Level,
    MigratedFile,
    MigrationResult,
    RecordedCall,
    RecordedRun,
)

SCALE = "def scale(x, options):\n    return {} * x, options.name\n"
LAB = """\
import numpy as np
from scale import scale

# %% Results
noise = np.random.default_rng().random()
ramp = np.arange(100.0) * {0}
print(f"value {{float(input()) * {0}:.2f}}")
print(noise)
with open("out.txt", "w") as file:
    file.write(scale.__name__)
"""


def create_files(directory, factor):
    options = SimpleNamespace(name="it's")
    calls = [
        RecordedCall((x, options), (factor * x, "it's"), "", "the call at lab.m:1")
        for x in (np.array([1.5, np.nan]), np.arange(50.0), np.uint8(3))
    ]
    variables = {"noise": 0.5, "ramp": np.arange(100.0) * factor}
    run = RecordedRun(f"value {3 * factor}.00\n0.5\n", variables, False, ("3",))
    for stem, template, details in (
        ("scale", SCALE, {"function_name": "scale", "calls": calls}),
        ("lab", LAB, {"run": run}),
    ):
        source, text = Path(directory, f"{stem}.m"), template.format(factor)
        path = source.with_suffix(".py")
        yield MigratedFile(source, path, text, stem == "lab", Level.PURE, Verdict.CLOSE, **details)


@pytest.fixture
def source(tmp_path, monkeypatch):
    """Two directories whose modules have the same names."""
    root = tmp_path / "course"
    files = [*create_files("ex1", 2), *create_files("ex2", 5)]
    others = "ex1/data.txt ex1/token.mat ex1/submit.m ex1/submit.m~ ex1/lib/a.txt ex2/old.py"
    for name in [*(file.source for file in files), *others.split()]:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text("1\n")
    (root / "Readme.md").write_text("# My course\n")
    result = MigrationResult(root, "Octave 7.3.0", files, manifest_text="{}\n")
    monkeypatch.setattr(pipeline, "migrate_sources", lambda *arguments: result)
    return root


def run_pytest(directory):
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:octport", "--tb=no"]
    return subprocess.run(command, cwd=directory, capture_output=True, text=True).stdout


def test_the_project_is_complete_and_its_tests_catch_a_break(source):
    output = source / "My Project"
    report = oc.migrate(source, output)
    assert (report.exit_status, report.test_count) == (0, 8)
    assert {path.as_posix() for path in report.updates if path.parts[0] != "tests"} == {
        *(f"{directory}/{stem}.py" for directory in ("ex1", "ex2") for stem in ("lab", "scale")),
        *"ex1/data.txt README.md pyproject.toml .gitignore octport-manifest.json".split(),
    }
    metadata = tomllib.loads((output / "pyproject.toml").read_text())["project"]
    assert metadata["name"] == "my-project"
    assert [name.partition(">")[0] for name in metadata["dependencies"]] == ["numpy"]
    assert (output / "README.md").read_text().startswith("# My course\n\n## Running")
    for command in (["check"], ["format", "--check"]):
        subprocess.run([find_ruff_bin(), *command, "tests"], cwd=output, check=True)
    assert "8 passed" in run_pytest(output)
    assert not (output / "ex1/out.txt").exists()

    (output / "ex2/scale.py").write_text(SCALE.format(5.001))
    (output / "ex1/lab.py").write_text(LAB.format(3))
    assert "4 failed, 4 passed" in run_pytest(output)
    report = oc.migrate(source, output)
    unchecked = {str(file.source): file.reason for file in report.files if not file.verdict.passes}
    assert unchecked.keys() == {"ex1/lab.m", "ex2/lab.m", "ex2/scale.m"}
    assert unchecked["ex2/lab.m"].startswith("ex2/scale.py is not as generated")
    assert (report.exit_status, report.data_file_count) == (3, 1)


def test_a_script_becomes_a_notebook_that_is_tested(source, tmp_path):
    output = tmp_path / "out"
    result = CliRunner().invoke(main, ["migrate", str(source), "-o", str(output), "--notebook"])
    assert result.exit_code == 0
    assert "4 of 4 verified against Octave 7.3.0: 4 close" in result.stdout
    assert not (output / "ex1/lab.py").exists()
    cells = json.loads((output / "ex1/lab.ipynb").read_text())["cells"]
    assert [cell["cell_type"] for cell in cells] == ["code", "markdown", "code"]
    assert 'run_script("lab.ipynb", "3\\n")' in (output / "tests/test_ex1.py").read_text()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("course -o course", "holds the sources"),
        ("course/ex1/lab.m -o .", "holds the sources"),
        ("course/ex1 -o course/ex2", "holds lab.m, and is not a migrated project"),
        ("course -o course/Readme.md/out", "Readme.md is not a writable directory"),
        ("course/ex1/lib -o out", "has no .m file to migrate"),
        ("course/ex1/submit.m -o out", "belongs to the course's uploader"),
        ("course/ex1 -o other", "was migrated from lab/"),
        ("course -o lost", ".octport-base.json is missing"),
        ("course -o out --input utf16.txt", "utf16.txt is not UTF-8"),
        ("course", "Missing option '-o'"),
    ],
)
def test_bad_usage_changes_nothing(source, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    base = {"version": 1, "source_name": "lab/", "sources": ["f.m"], "files": {}}
    for name, record in (("other/.octport-base.json", base), ("lost/octport-manifest.json", {})):
        Path(name).parent.mkdir()
        Path(name).write_text(json.dumps(record))
    Path("utf16.txt").write_text("1", "utf-16")
    paths = set(tmp_path.rglob("*"))
    result = CliRunner().invoke(main, ["migrate", *arguments.split()])
    assert result.exit_code == 2
    assert message in " ".join(result.stderr.split())
    assert set(tmp_path.rglob("*")) == paths
