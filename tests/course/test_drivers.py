"""The drivers, as `octport example` writes them and as `python -m` runs them."""

import os
import re
from pathlib import Path

import pytest
from click.testing import CliRunner

import octport as oc
from octport.bridge import Call
from octport.check.scripts import check_script
from octport.cli import main
from octport.course import DRIVERS, ex6, octave_folder
from octport.course.drivers import command
from octport.course.examples import write_example
from octport.runtime import figures


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    yield
    figures.reset()


def run_drivers(exercise, *arguments):
    return CliRunner(catch_exceptions=False).invoke(
        command(exercise), [*map(str, arguments), "--no-figures"]
    )


@pytest.mark.parametrize(
    ("exercise", "driver"), [(name, driver) for name in DRIVERS for driver in DRIVERS[name]]
)
def test_a_driver_passes_check(tmp_path, exercise, driver):
    write_example(exercise, tmp_path)
    result = check_script(tmp_path / f"{driver}.m", tmp_path / f"{driver}.py", 120)
    assert result.verdict.passes, result.describe()


def test_an_example_runs_its_own_copies_of_the_ports(tmp_path):
    assert CliRunner().invoke(main, ["example", "ex1"]).exit_code == 0
    port = tmp_path / "ex1" / "computeCost.py"
    port.write_text(port.read_text().replace("return errors", "return 0 * errors"))
    result = CliRunner().invoke(main, ["run", "ex1/ex1.py", "--no-figures"])
    assert "Cost at theta = [0; 0]: 0.000000" in result.stdout


@pytest.mark.parametrize("target", ["mine", "mine/ex1.m"])
def test_an_example_never_goes_over_existing_files(tmp_path, target):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/ex1.m").write_text("my work")
    result = CliRunner().invoke(main, ["example", "ex1", target])
    assert (result.exit_code, "already exists" in result.stderr) == (1, True)
    assert [path.read_text() for path in (tmp_path / "mine").iterdir()] == ["my work"]


def test_samples_never_fill_in_for_the_users_data(tmp_path):
    Path("ex1data1.txt").write_text("1,2\n")
    result = CliRunner().invoke(main, ["example", "ex1", "--data", "."])
    assert "not copied: ex1data2.txt" in result.stderr
    assert [path.read_text() for path in (tmp_path / "ex1").glob("*.txt")] == ["1,2\n"]
    assert CliRunner().invoke(main, ["example", "ex2", "--data", "."]).exit_code == 1
    assert not Path("ex2").exists()


def test_figures_are_saved_where_the_user_is():
    assert CliRunner().invoke(command("ex4"), []).exit_code == 0
    assert sorted(path.name for path in Path("figures").iterdir()) == ["ex4-1.png", "ex4-2.png"]
    assert not (octave_folder("ex4") / "figures").exists()


@pytest.mark.parametrize(
    ("table", "printed"),
    [
        ("area,price\r\n1000,2003\r\n2000,4003\r\n4000,8003\r\n", "equation: 3.000000, 2.000000"),
        ("1 0 5 3\n2 1 5 8\n3 0 5 7\n4 2 5 15\n", "3.00 by descent, 3.00 by the normal equation"),
    ],
)
def test_a_driver_takes_the_users_table(table, printed):
    Path("我的 data.txt").write_bytes(table.encode())
    result = run_drivers("ex1", "我的 data.txt")
    assert printed in result.stdout, result.output


@pytest.mark.parametrize(
    ("exercise", "table", "message"),
    [
        ("ex1", "1,2\n3,4\n5\n", "line 3"),
        ("ex1", "1\n2\n", "features and then a target"),
        ("ex1", "1,2\nNaN,4\n", "example 2 has a missing"),
        ("ex2", "1,2,1\n3,4,2\n", "a label, 0 or 1"),
    ],
)
def test_a_bad_table_is_named(exercise, table, message):
    Path("mine.txt").write_text(table)
    result = run_drivers(exercise, "mine.txt")
    assert result.exit_code == 1
    assert "mine.txt" in result.stderr and message in result.stderr


COURSE_DATA = Path(os.environ.get("OCTPORT_COURSE_DATA", "")).resolve()
needs_course_data = pytest.mark.skipif(
    not os.environ.get("OCTPORT_COURSE_DATA"), reason="OCTPORT_COURSE_DATA is not set"
)
PUBLISHED = {
    # The first entry of the normal equation is 89597.9095428, which the course's own formula,
    # having lost a few digits, prints as ...542.
    "ex1": [
        "32.072734",
        "54.242455",
        "-3.630291, 1.166362",
        "89597.909543",
        "139.210674",
        "-8738.019112",
    ],
    "ex2": [
        "0.693147",
        "-0.100000, -12.009217, -11.262842",
        "0.203498",
        "89.000000%",
        "3.164509",
        "lambda 1: 83.050847%",
    ],
    "ex5": ["303.993192", "-15.303016, 598.250744", "3    4.901351    3.822907"],
    "ex7": ["1, 3, 2", "2.428301, 3.157924", "-0.707107, -0.707107", "1.481274"],
    "ex8": ["8.990853e-05, F1 0.875000", "117 outliers", "22.224604", "31.344056"],
}
DRAWING = "figure plot hold legend xlabel ylabel zlabel title surf contour image imagesc axis"


@needs_course_data
@pytest.mark.parametrize("exercise", PUBLISHED)
def test_the_courses_values_in_both_languages(tmp_path, exercise):
    write_example(exercise, tmp_path, COURSE_DATA)
    with oc.Octave(tmp_path) as octave:
        # Figures are compared on the samples.
        octave.override({name: f"function {name}(varargin)\nend\n" for name in DRAWING.split()})
        calls = [Call("evalin", ("base", driver), 0) for driver in DRIVERS[exercise]]
        in_octave = "".join(outcome.printed for outcome in octave.batch(calls))
    assert [value for value in PUBLISHED[exercise] if value not in in_octave] == []
    assert re.sub(r"== \w+ ==\n", "", run_drivers(exercise, COURSE_DATA).stdout) == in_octave


@needs_course_data
def test_the_courses_values_for_exercise_6(tmp_path):
    write_example("ex6", tmp_path, COURSE_DATA)
    email = Path("emailSample1.txt").read_text()
    with oc.Octave(tmp_path) as octave:
        for side in (octave, ex6):
            assert f"{side.gaussianKernel([1, 2, 1], [0, 4, -1], 2):f}" == "0.324652"
            features = side.emailFeatures(side.processEmail(email))
            assert (features.sum(), features.size) == (45, 1899)
