"""The differential tests again, with every loop compiled at its first iteration."""

import shutil
from pathlib import Path

import pytest
from hypothesis import given, note

from tests import oracle
from tests.forked import run_octport
from tests.ports import differential, programs
from tests.test_cases import CASES, SCRIPTS

LOOPING_CASES = [case for case in SCRIPTS if case.stem in ("control", "loops")]
LOOPING_CASES += [case for case in SCRIPTS if case.parent.name == "loops"]


@differential.configure_examples(20)
@given(setup=programs.setups, candidates=programs.statement_lists)
def test_random_loops_agree_with_octave(
    evaluate_in_octave, tmp_path_factory, monkeypatch, kernel_runs, setup, candidates
):
    """Each statement is in a loop of its own, and all arrays are printed after it."""
    monkeypatch.setenv("OCTPORT_COMPILE", "always")
    kernel_runs.clear()
    loops = [f"for w = 1:2, k = w; {statement} end; k = 1;" for statement in candidates]
    reports = " ".join(f"report('{name}', {name});" for name in programs.ARRAYS)
    lines = ["1;", programs.FUNCTIONS, setup]
    for loop, status in differential.classify_statements(evaluate_in_octave, setup, loops):
        lines += [loop, reports] if status == differential.VALID else []
    lines += ["total = 0; for w = 1:2, total += w; end", "report('total', total);"]
    script = tmp_path_factory.mktemp("loops") / "main.m"
    script.write_text(source := "\n".join(lines) + "\n")
    note(source)
    expected = evaluate_in_octave(f"run_program('{script}');")
    differential.assert_same_output(expected, differential.capture_output(script))
    assert kernel_runs


@pytest.mark.parametrize("case", LOOPING_CASES, ids=Path.as_posix)
def test_case_prints_what_octave_prints(case, tmp_path, monkeypatch):
    monkeypatch.setenv("OCTPORT_COMPILE", "always")
    monkeypatch.setenv("OCTPORT_EXPLAIN", "1")
    script = shutil.copytree(CASES / case.parent, tmp_path / "work") / case.name
    actual = run_octport("run", "--no-figures", script)
    assert oracle.lines(actual.stdout) == oracle.lines(oracle.in_octave(script).stdout)
    assert b"loop compiled" in actual.stderr
