"""The examples in the README and the docs run, and what they show is what the product gives."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

import octport as oc
from octport.backends.numpy.project import StandaloneProject
from octport.cli import COMMANDS, main
from octport.frontend.program import load_program
from octport.migration.formatting import format_modules
from octport.migration.recording import record_in_process
from octport.porting.writer import Options, port_path
from tests import oracle

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EX1 = ROOT / "octave_scripts" / "ex1"


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def commands(page):
    lines = (line for block in blocks(page, "sh") for line in block.splitlines())
    found = (shlex.split(line, comments=True) for line in lines)
    return [words for words in found if re.match("(python -m )?octport", " ".join(words))]


@pytest.fixture
def desk(tmp_path):
    """The files that the pages speak of."""
    for name in ("ex1", "octave_scripts/ex1", "path/to/course-data"):
        shutil.copytree(EX1, tmp_path / name)
    # The pages also check and grade the whole exercise, as `my-ex1`.
    (tmp_path / "my-course/ex1").mkdir(parents=True)
    shutil.copy(EX1 / "computeCost.m", tmp_path / "my-course/ex1")
    (tmp_path / "my-course/ex1/ex1.m").write_text("J = computeCost([1 2; 1 3], [4; 5], [0; 1])\n")
    shutil.copytree(EX1.with_name("ex2"), tmp_path / "path/to/course-data", dirs_exist_ok=True)
    for student in ("ann", "bo", "chen", "submissions/ann"):
        (tmp_path / student).mkdir(parents=True)
        shutil.copy(EX1 / "computeCost.m", tmp_path / student)
    shutil.copy(EX1 / "ex1data2.txt", tmp_path / "houses.csv")
    shutil.copy(EX1.with_name("ex2") / "sigmoid.m", tmp_path)
    shutil.copy(ROOT / "octport/course/ex1/computeCost.py", tmp_path / "cost.py")
    assert not port_path(tmp_path / "sigmoid.m", Options()).failed
    return tmp_path


@pytest.mark.parametrize("page", [*filter(commands, PAGES)], ids=lambda page: page.name)
def test_commands_succeed(page, desk):
    arguments = [words[1:4] for words in commands(page)]
    uses_example = any(word.startswith("my-ex1") for words in commands(page) for word in words)
    if uses_example and ["example", "ex1", "my-ex1"] not in arguments:
        oracle.octport("example", "ex1", "my-ex1", folder=desk)
    for words in commands(page):
        start = [sys.executable, "-m", "octport"] if words[0] == "octport" else [sys.executable]
        done = subprocess.run(
            [*start, *words[1:]], cwd=desk, stdin=subprocess.DEVNULL, capture_output=True
        )
        assert done.returncode == 0, (words, done.stdout.decode(), done.stderr.decode())


def runnable(page):
    return [block for block in blocks(page, "python") if "@oc.function" not in block]


@pytest.mark.parametrize("page", [*filter(runnable, PAGES)], ids=lambda page: page.name)
def test_python_examples_run(page, desk):
    assert not port_path(desk / "ex1/gradientDescent.m", Options(desk)).failed
    for number, block in enumerate(runnable(page)):
        (desk / f"test_{number}.py").write_text(block, "utf-8")
        runner = ["-m", "pytest", "-q"] if "def test_" in block else []
        done = subprocess.run(
            [sys.executable, *runner, f"test_{number}.py"], cwd=desk, capture_output=True
        )
        assert done.returncode == 0, (block, done.stdout.decode(), done.stderr.decode())


def test_the_readme_shows_a_real_migration(tmp_path):
    (source,), (shown,) = blocks(PAGES[0], "matlab"), blocks(PAGES[0], "python")
    (tmp_path / "fitLine.m").write_text(source)
    call = "[w, losses] = fitLine([1 2; 2 1; 3 5; 4 4], [3; 2; 8; 7], 0.01{});\n"
    (tmp_path / "main.m").write_text(call.format("") + call.format(", 20"))
    program = load_program(tmp_path, is_speculative=True)
    project = StandaloneProject(program, record_in_process(program, ["main"]), {}, ())
    assert format_modules({"f.py": project.emit_module("fitLine").text}) == {"f.py": shown}


def test_the_phrase_book_is_right():
    rows = re.findall(
        r"^\| `(.+?)` \| `(.+?)` \|", (ROOT / "docs/octave-to-numpy.md").read_text("utf-8"), re.M
    )
    assert len(rows) > 30
    values = {"A": np.array([[1.0, 2, 3], [4, 5, 6]]), "v": np.array([[7.0], [8], [9]])}
    with oc.Octave() as octave:
        for name, value in values.items():
            octave.push(name, value)
        for theirs, ours in rows:
            oc.assert_same(eval(ours, {"np": np, **values}), octave.eval(theirs, nargout=1))


def test_every_public_name_is_listed():
    listed = set(re.findall(r"`oc\.(\w+)`", (ROOT / "docs/python-api.md").read_text("utf-8")))
    assert set(oc._HOMES) <= listed <= set(dir(oc))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
    assert page == PAGES[0] or f"docs/{page.name}" in PAGES[0].read_text("utf-8")


@pytest.mark.parametrize("command", [[], *([name] for name in COMMANDS)], ids=str)
def test_every_help_has_an_example(command):
    assert re.search(
        r"Examples?:\n +octport ", CliRunner().invoke(main, [*command, "--help"]).stdout
    )
