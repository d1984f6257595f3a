"""Whole scripts in real Octave against generated, edited and hand-written ports."""

import os
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from octport.check.results import Verdict
from octport.check.scripts import cache, check_script, plot_stubs, record_calls

ROOT = Path(__file__).parents[2]
SOURCES = {
    "everything/main.m": """\
clear all; close all; clc
tic; draws = rand(2, 3); noise = randn; dice = randi(6, 1, 3); order = randperm(5); toc
when = datestr(now); here = pwd;
n = input('how many? '); name = input('name? ', 's');
rand('state', 42); seeded = rand;
best = fminunc(@(v) (v(1) - 1)^2 + (v(2) - 2)^4, [0; 0])
root = fzero(@(x) x^3 - 2, [0 2]);
[t, y] = ode45(@(t, y) [y(2); -y(1)], [0 2], [1 0]);
file = fopen('out.txt', 'w'); fprintf(file, '%f\\n', 2 * draws); fclose(file);
save kept.mat draws name
h = plot(1:3, 7 * dice, 'r--'); legend('dice'); pause;
bar(order); title('order');
fprintf(2, 'to stderr\\n'); warning('careful');
exit
""",
    "plain/main.m": """\
X = [1 2; 3 5; 4 9] + rand(3, 2);
scale = 2.5;
Z = standardise(X);
scale = 1;
for k = 1:3
  total = k * sum(Z(:, 1) .^ 2);
end
[top, row] = max(X(:, 2));
printf('Expected about 6.00\\ntotal %f\\n', total);
plot(X(:, 1), Z(:, 2), 'o'); xlabel('\\theta_0');
""",
    "plain/standardise.m": """\
function Z = standardise(X)
% Zero mean, unit spread.
Z = (X - mean(X)) ./ std(X);
end
""",
    "chaos/main.m": """\
x = iterate(@(x) step(x, 3.9), 0.3, 150);
printf('%f\\n', x);
shown = 1 + x / 4;
""",
    "chaos/iterate.m": """\
function x = iterate(f, x, count)
persistent runs = 0;  % chaos must be measurable in spite of this
runs += 1;
assert(runs == 1);
for k = 1:count
  x = f(x) * 0.999;
end
""",
    "chaos/step.m": "function y = step(x, r)\ny = r * x * (1 - x);\n",
    "formula/main.m": "f = inline('x^2 - y', 'x', 'y');\ny = twice(f, 3);\n"
    "plot(1:3); annotation('arrow', [0.1 0.2], [0.3 0.5]);\n",
    "formula/twice.m": "function y = twice(f, x)\ny = f(f(x, 1), 2);\n",
    "quiet/main.m": "n = 3;\ndisp('Part 1');\nsquare = n * n;\n",
    "random/main.m": "x = walk(0.3);\n",
    "random/walk.m": "function x = walk(x)\nfor k = 1:200\n"
    "  x = 3.9 * x * (1 - x) + rand / 100;\nend\n",
    "state/main.m": "global way\nway = 1;\nfile = fopen('main.m');\n"
    "for k = 1:3\n  a(k) = total(k / 10);\n  b(k) = turn(k / 10);\n  c(k) = byte(file);\nend\n"
    "fclose(file); clear file\n",
    "state/total.m": "function n = total(x)\npersistent t = 0;\nt += x;\nn = t;\n",
    "state/turn.m": "function n = turn(x)\nglobal way\nway = -way;\nn = way * x;\n",
    "state/byte.m": "function n = byte(file)\nn = fread(file, 1) / 7;\n",
    "rare/main.m": "draw = @rand; t = 0;\nfor k = 1:50\n  if k == 40, t += draw(); end\nend\n"
    "for k = 1:50\n  if k == 40, t += rand; end\nend\nlast = rand;\n",
    "slides/main.m": "plot(1:3);\nfor k = 1:105\n  pause;\nend\nh = plot(k);\n",
    "inline/main.m": "x = zeros(1, 150);\nx(1) = 0.3;\n"
    "for k = 1:149\n  x(k + 1) = 3.9 * x(k) * (1 - x(k));\nend\n",
}
HAND_WRITTEN_PORT = """\
import matplotlib.pyplot as plt
import numpy as np


def main():
    X = np.array([[1, 2], [3, 5], [4, 9]]) + np.random.default_rng().random((3, 2))
    Z = (X - X.mean(axis=0)) / X.std(axis=0, ddof=1)
    for k in range(3):
        total = (k + 1) * Z[:, 0] @ Z[:, 0]
    row = X[:, 1].argmax()
    print(f"The total is {total:.3f}")
    plt.scatter(X[:, 0], Z[:, 1])
    plt.xlabel(r"$\\theta_0$")
    plt.show()


if __name__ == "__main__":
    main()
"""


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    root = tmp_path_factory.mktemp("scripts") / "课 程"
    for name, text in SOURCES.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")
    subprocess.run([sys.executable, "-m", "octport", "port", root], check=True)
    return root


@pytest.fixture
def check_edited(course, tmp_path):
    """Check a copy of a directory's ports, with `(file, old, new)` replaced in it."""

    def check(directory, *edits, timeout=60):
        texts = {port.stem: port.read_text("utf-8") for port in (course / directory).glob("*.py")}
        for stem, old, new in edits:
            assert old in texts[stem], texts[stem]
            texts[stem] = texts[stem].replace(old, new) if old else new
        for stem, text in texts.items():
            (tmp_path / f"{stem}.py").write_text(text, encoding="utf-8")
        return check_script(course / directory / "main.m", tmp_path / "main.py", timeout)

    return check


def test_draws_clocks_answers_and_solvers_are_shared(course):
    directory = course / "everything"
    before = sorted(os.listdir(directory))
    result = check_script(directory / "main.m", directory / "main.py", 60)
    assert result.verdict.passes, result.describe()
    counts = {"variable": 15, "file": 2, "figure": 1, "solver call": 3}
    assert counts.items() <= result.compared.items()
    assert result.figures[0].octave.data["axes"][0]["title"] == "order"
    assert sorted(os.listdir(directory)) == before


def test_seeds_objectives_files_and_replaced_figures_are_compared(check_edited):
    edits = [("42", "43"), ("** 4", "** 2"), ("2 * draws", "3 * draws"), ("7 * dice", "8 * dice")]
    result = check_edited("everything", *(("main", *edit) for edit in edits))
    assert result.verdict is Verdict.DIFFERS
    subjects = " ".join(finding.subject for finding in result.findings)
    for subject in ("seed", "function given to fminunc", "out.txt", "at pause"):
        assert subject in subjects


def test_the_first_wrong_call_is_named_with_its_lines(check_edited):
    result = check_edited("plain", ("standardise", "oc.std(X)", "oc.std(X, 1)"))
    first = result.findings[0]
    assert result.verdict is Verdict.DIFFERS
    assert (first.subject, first.file.name) == ("call 1 of standardise, output Z", "standardise.m")
    assert "main.m:3" in first.message and first.cause and first.entry


def test_a_crash_is_a_failure_that_shows_the_first_wrong_variable(check_edited):
    result = check_edited(
        "plain", ("main", "2.5", "2.6"), ("main", "oc.xlabel", "oc.no_such_function")
    )
    assert result.verdict is Verdict.FAILED
    assert [(finding.subject, finding.line) for finding in result.findings[1:]] == [("scale", 2)]


def test_a_hand_written_port_passes_and_is_told_what_was_left_out(check_edited):
    result = check_edited("plain", ("main", "", HAND_WRITTEN_PORT))
    assert result.verdict is Verdict.CLOSE, result.describe()
    assert (result.compared["variable"], result.compared["printed number"]) == (3, 1)
    notes = "\n".join(result.notes)
    assert "scale, top" in notes and "less one: row" in notes and "wording" in notes


def test_a_hand_written_port_with_the_wrong_series_differs(check_edited):
    result = check_edited("plain", ("main", "", HAND_WRITTEN_PORT.replace("Z[:, 1])", "Z[:, 0])")))
    assert result.verdict is Verdict.DIFFERS
    assert result.findings[0].subject == "figure 1, line 1"


@pytest.mark.parametrize("port", ["import math", "n = 3\nprint('Part 1')"])
def test_comparing_nothing_or_only_the_inputs_is_not_a_pass(check_edited, port):
    assert check_edited("quiet", ("main", "", port)).verdict is Verdict.UNCHECKED


def test_a_wrong_step_of_a_randomized_method_is_located(check_edited):
    reordered = ("walk", "3.9 * x * (1 - x)", "3.9 * (x - x * x)")
    assert check_edited("random", reordered).verdict is Verdict.SENSITIVE
    result = check_edited("random", reordered, ("walk", "/ 100", "/ 101"))
    assert result.verdict is Verdict.DIFFERS
    assert "execution 1 of walk.py:" in result.findings[0].message


@pytest.mark.parametrize("small, verdict", [(1e-6, Verdict.CLOSE), (1e-13, Verdict.DIFFERS)])
def test_rounding_in_a_step_does_not_hide_an_error_in_a_small_entry(tmp_path, small, verdict):
    (tmp_path / "main.m").write_text("z = pair(); printf('%.2f', z(1))")
    (tmp_path / "pair.m").write_text(f"function z = pair()\nz = [0.125, {small}];")
    (tmp_path / "main.py").write_text(
        f"# Ported from main.m\ndef pair():\n    return [0.125 + 1e-16, {small} + 1e-14]\n\n"
        "z = pair()\nprint(f'{z[0]:.2f}', end='')"
    )
    assert check_script(tmp_path / "main.m", tmp_path / "main.py", 60).verdict is verdict


def test_state_that_changes_between_calls_is_not_sensitivity(check_edited):
    stateless = {"total": "x", "turn": "x", "byte": "14.5"}
    edits = [(name, "", f"def {name}(x):\n    return {to}\n") for name, to in stateless.items()]
    result = check_edited("state", *edits)
    assert result.verdict is Verdict.DIFFERS
    subjects = " ".join(finding.subject for finding in result.findings)
    assert all(f"of {name}," in subjects for name in stateless), result.describe()


def test_a_compiled_loop_cannot_bypass_the_replay_log(check_edited, monkeypatch):
    monkeypatch.setenv("OCTPORT_COMPILE", "always")
    result = check_edited("rare")
    assert result.verdict is Verdict.IDENTICAL, result.describe()


def test_octave_stops_drawing_in_a_long_slide_show(check_edited):
    result = check_edited("slides")
    assert result.verdict.passes and "first 100 were compared" in result.notes[-1]


@pytest.mark.parametrize("line, is_replaceable", [("axis off", 1), ("v = axis", 0), ("get(h)", 0)])
def test_plotting_continues_if_the_script_can_observe_it(tmp_path, line, is_replaceable):
    (tmp_path / "main.m").write_text("pause; show")
    (tmp_path / "show.m").write_text(f"h = plot(1);\n{line}\n")
    plot_stubs.write_noop_functions(tmp_path / "main.m", tmp_path / "noop")
    assert (tmp_path / "noop/plot.m").exists() == is_replaceable


REORDERED = ("step", "r * x * (1 - x)", "r * (x - x * x)")


def test_inline_functions_and_annotations_pass(check_edited):
    assert check_edited("formula").verdict is Verdict.IDENTICAL
    assert (
        check_edited("formula", ("twice", ", 2)", ", 3)")).findings[0].subject.startswith("call 1")
    )


def test_chaos_is_sensitive_with_evidence(check_edited):
    result = check_edited("chaos", REORDERED)
    assert result.verdict is Verdict.SENSITIVE, result.describe()
    assert "when each step starts from Octave's state" in result.findings[0].message


@pytest.mark.parametrize(
    "edit, subject",
    [
        (("step", "(x - x * x)", "(x - x * x) * 1.00001"), "call 1 of step, output y"),
        (("iterate", "0.999", "0.9991"), "argument x of step, at step 2 of iterate"),
        (("main", "/ 4", "/ 4.1"), "shown"),
    ],
)
def test_a_bug_inside_or_after_chaos_differs(check_edited, edit, subject):
    result = check_edited("chaos", REORDERED, edit)
    assert (result.verdict, result.findings[0].subject) == (Verdict.DIFFERS, subject)


@pytest.mark.parametrize("rate, verdict", [(3.9, Verdict.SENSITIVE), (3.90001, Verdict.DIFFERS)])
def test_chaos_in_the_script_itself(check_edited, rate, verdict):
    port = f"x = [0.3]\nfor k in range(149):\n    x.append({rate} * (x[k] - x[k] ** 2))\n"
    assert check_edited("inline", ("main", "", port)).verdict is verdict


@pytest.mark.parametrize(
    "script, port, verdict, reason",
    [
        ("while true, disp(1); end", "", Verdict.UNCHECKED, "within 2 s"),
        ("x = 1;\ny = x(2);", "", Verdict.UNCHECKED, "main.m:2"),
        ("x = 1;", "while True: pass", Verdict.FAILED, "within 2 s"),
        ("x = 1;", "import os; os._exit(3)", Verdict.FAILED, "crashed"),
    ],
)
def test_a_hang_or_a_crash_gets_a_verdict(tmp_path, monkeypatch, script, port, verdict, reason):
    (tmp_path / "main.m").write_text(script)
    (tmp_path / "main.py").write_text(port)
    (temporary := tmp_path / ".temporary").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(temporary))
    before = set(psutil.Process().children(recursive=True))
    result = check_script(tmp_path / "main.m", tmp_path / "main.py", 2 if "2 s" in reason else 60)
    assert result.verdict is verdict and reason in result.reason
    assert set(psutil.Process().children(recursive=True)) == before
    assert not any(temporary.iterdir())


def test_calls_are_sampled_from_all_through_a_run(course):
    calls = record_calls(course / "chaos", ["step", "iterate", "absent"], 60)
    assert calls["step"][0].args == (0.3, 3.9) and 3 < len(calls["step"]) <= 8
    assert calls["iterate"][0].args[0].text == "@(x) step (x, 3.9)"
    assert calls["absent"] == []


def test_scripts_that_hang_share_one_timeout(tmp_path, monkeypatch):
    for name in "ab":
        (tmp_path / f"{name}.m").write_text("while true, end\nf(1);")
    timeouts, original = [], cache.record_script

    def record_script(script, timeout, *args):
        timeouts.append(timeout)
        return original(script, timeout, *args)

    monkeypatch.setattr(cache, "record_script", record_script)
    assert record_calls(tmp_path, ["f"], 0.6) == {"f": []}
    assert 0 < sum(timeouts) <= 0.6


def test_the_bundled_driver_passes():
    result = check_script(
        ROOT / "octave_scripts/ex1/ex1.m", ROOT / "octport/course/ex1/ex1.py", 120
    )
    assert result.verdict.passes, result.describe()
    assert result.compared["figure"] == 4
