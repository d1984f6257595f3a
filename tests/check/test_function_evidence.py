"""A function passes only on evidence: its branches were reached, and its steps agree."""

import itertools
import json
import runpy

import numpy as np
import pytest
from click.testing import CliRunner

from octport.bridge import Call, FunctionHandle
from octport.check.functions import FunctionChecker, octave_side, selection
from octport.check.functions import inputs as inputs_module
from octport.check.functions.captured_data import generate_small_captures
from octport.check.functions.cases import Case
from octport.check.functions.signature import read_signature
from octport.check.pairs import find_pairs
from octport.check.reports import terminal
from octport.check.reports.as_json import to_json
from octport.check.reports.page import to_html
from octport.check.runner import check_pairs
from octport.cli import main
from tests.check.function_pairs import PAIRS

DEAD_BRANCH = "function y = deadBranch(x)\ny = x;\nif x ^ 2 < -1\n  y = 0;\n  y = 1;\nend\nend\n"
LONG_LOOP = "function y = longLoop(iters)\ny = 0;\nfor k = 1:iters\n  y += 1;\nend\ny *= 2;\nend\n"
SEARCH = """function c = search(X)
c = 0;
do
  step = (mean(X(:)) - c) / 20;
  c += step;
until step < 1e-7
end
"""
SEARCH_PORT = """def search(X):
    c, step = 0, 1
    while step >= 1e-7:
        step = (X.mean() - c) / 20
        c += step
    return c
"""
FAULTS = [(name, fault) for name, pair in PAIRS.items() for fault in pair.faults]


@pytest.fixture(scope="module")
def checker(tmp_path_factory):
    source_directory = tmp_path_factory.mktemp("evidence")
    for name, pair in PAIRS.items():
        (source_directory / f"{name}.m").write_text(pair.source + "\n")
    (source_directory / "deadBranch.m").write_text(DEAD_BRANCH)
    (source_directory / "longLoop.m").write_text(LONG_LOOP)
    (source_directory / "search.m").write_text(SEARCH)
    with FunctionChecker(source_directory) as checker:
        checker.save_outcomes()
        yield checker


@pytest.fixture
def check_port(checker, tmp_path):
    """The port runs in this process, and has a file for its constants and strings."""

    def check_source(name, source, inputs=None, **options):
        file = tmp_path / f"{name}.py"
        file.write_text(f"import math\nimport numpy as np\n{source}\n")
        inputs = PAIRS[name].inputs if inputs is None else inputs
        return checker.check(f"{name}.m", runpy.run_path(file)[name], inputs, **options)

    return check_source


@pytest.mark.parametrize("name", PAIRS)
def test_a_correct_port_passes_with_every_line_reached(check_port, name):
    result = check_port(name, PAIRS[name].port)
    assert result.verdict in PAIRS[name].verdicts, result.describe()
    assert result.unreached_lines == []


@pytest.mark.parametrize(("name", "fault"), FAULTS)
def test_a_fault_is_found(check_port, name, fault):
    result = check_port(name, PAIRS[name].port.replace(*PAIRS[name].faults[fault]))
    assert result.verdict == ("failed" if fault == "wider guard" else "differs"), result.describe()


def test_a_late_fault_names_its_step(check_port):
    result = check_port("orbit", PAIRS["orbit"].port.replace("300", "120"))
    assert "x (orbit.m:4): the port has Octave's values for 120 steps" in result.describe()


def test_chaos_without_comparable_steps_is_unchecked(check_port):
    scaled_state = """def orbit():
    u = 0.75
    for k in range(300):
        u = 3.9 * u * (1 - u / 3)
    return u / 3"""
    assert check_port("orbit", scaled_state).verdict == "unchecked"


def test_a_dropped_guard_differs_on_the_reported_input(check_port):
    result = check_port("guarded", "def guarded(x):\n    return 2 * x", ["-1"], vary=False)
    assert result.verdict == "differs"
    assert (result.findings[0].line, "'negative'" in result.findings[0].message) == (2, True)
    assert check_port("guarded", PAIRS["guarded"].port, ["-1"]).verdict == "unchecked"


def test_a_generated_port_without_its_decorator_keeps_the_strict_policy(checker, tmp_path):
    port = tmp_path / "doubled.py"
    port.write_text(f"# Ported from doubled.m by octport.\n{PAIRS['doubled'].port}\n")
    result = checker.check("doubled.m", port, ["[1; 2]"], vary=False)
    assert (result.verdict, result.findings[0].subject) == ("differs", "printed text")


def test_every_report_names_the_unreached_lines(check_port, capsys):
    result = check_port("deadBranch", "def deadBranch(x):\n    return x", ["2.5"])
    note = "no input reached lines 4-5 of deadBranch.m"
    terminal.show_results([result])
    assert note in capsys.readouterr().out
    assert note in result.describe()
    page = to_html([result]).decode()
    assert note in page and page.count("<li class=unreached>") == 2
    assert json.loads(to_json([result]))["results"][0]["unreached_lines"] == [4, 5]


def test_lines_after_the_cut_off_of_a_real_call_count_as_reached(check_port, monkeypatch):
    monkeypatch.setattr(selection, "MAX_COST_LIMIT", 1)
    port = "def longLoop(n):\n    return 2 * n"
    result = check_port("longLoop", port, ["1000"], vary=False)
    assert (result.verdict.passes, result.unreached_lines) == (True, [])


def test_a_disputed_tie_that_no_input_meets_is_named(check_port):
    port = "def deadBranch(x):\n    return 1 if x * x <= -1 else x"
    assert "decide a tie on line 3" in check_port("deadBranch", port, ["2.5"]).describe()


@pytest.mark.parametrize(("count", "passes"), [("num_iters", True), ("min(num_iters, 70)", False)])
def test_a_long_call_is_shortened_unless_the_limits_differ(check_port, monkeypatch, count, passes):
    monkeypatch.setattr(inputs_module, "MAX_COST_LIMIT", 500)
    port = f"def longLoop(num_iters):\n    return 2 * {count}"
    result = check_port("longLoop", port, [Call("longLoop", (1000.0,), 1)], vary=False)
    assert result.verdict.passes is passes
    assert ("only a few iterations" in result.describe()) is passes


def test_the_cases_do_not_depend_on_the_clock(checker, monkeypatch):
    def record_cases():
        arguments = []

        def classify_bmi(weight, height):
            arguments.append((weight, height))
            return 3 - int(weight / height**2 < 30) - int(weight / height**2 < 25)

        assert checker.check("bmiClass.m", classify_bmi, ["70, 1.75"], timeout=1e9).verdict.passes
        return arguments

    expected = record_cases()
    slow_clock = itertools.count(step=100.0)
    monkeypatch.setattr(octave_side, "monotonic", lambda: next(slow_clock))
    assert record_cases() == expected


def test_running_out_of_time_is_unchecked_not_a_pass(check_port, monkeypatch):
    slow_clock = itertools.count(step=100.0)
    monkeypatch.setattr(octave_side, "monotonic", lambda: next(slow_clock))
    result = check_port("isLeap", PAIRS["isLeap"].port, timeout=1000)
    assert result.verdict == "unchecked" and "--timeout" in result.reason


def test_generated_ports_of_a_one_element_tail_and_an_unset_output_pass(tmp_path):
    sources = {
        "demo": "p = penalty([1; 2; 3; 4; 5]);\nv = 3;\nforgets(v)\n",
        "penalty": "function p = penalty(w)\np = 1 + w(2:end)' * w(2:end);\n",
        "forgets": "function out = forgets(x)\n  disp(x);\nend\n",
    }
    for name, source in sources.items():
        (tmp_path / f"{name}.m").write_text(source)
    assert CliRunner().invoke(main, ["port", str(tmp_path)]).exit_code == 0
    results = check_pairs(find_pairs(tmp_path))
    assert [result.verdict.passes for result in results] == [True] * 3, results


@pytest.mark.parametrize(("body", "passes"), [("input()", True), ("pass", False)])
def test_a_function_that_only_waits_for_input_passes_if_its_port_does(tmp_path, body, passes):
    (tmp_path / "waitForEnter.m").write_text("function waitForEnter()\ninput('');\nend\n")
    (tmp_path / "waitForEnter.py").write_text(f"def waitForEnter():\n    {body}\n")
    (result,) = check_pairs(find_pairs(tmp_path))
    assert result.verdict.passes is passes, result.describe()


def test_a_search_on_large_data_is_checked_on_a_sample(checker, tmp_path):
    (tmp_path / "search.py").write_text(SEARCH_PORT)
    port = runpy.run_path(tmp_path / "search.py")["search"]
    call = Call("search", (np.random.default_rng(0).random((1000, 200)),), 1)
    result = checker.check("search.m", port, [call], vary=False)
    assert result.verdict.passes, result.describe()
    assert "on part of the data" in result.describe()
    result = checker.check("search.m", lambda X: port(X[1:]), [call], vary=False)
    assert result.verdict == "differs"


def test_captured_data_is_resized_with_the_arguments(checker):
    handle = FunctionHandle("@(w) sumsq(X * w - y)", X=np.ones((1000, 200)), y=np.ones((1000, 1)))
    signature = read_signature(checker.folder / "longLoop.m")
    case = next(generate_small_captures(signature, Case((handle, np.zeros((200, 1))))))
    X, y = case.args[0].captured.values()
    assert X.shape == (len(y), len(case.args[1]))
    assert X.size < 200
