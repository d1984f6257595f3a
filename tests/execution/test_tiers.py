"""Each tier gives Octave's output, and a program moves between them unnoticed."""

import shutil

import numpy as np
import pytest
from hypothesis import given, note

from octport.execution import describe_error, run_script
from tests import oracle
from tests.forked import run_octport
from tests.ports import differential, programs
from tests.test_cases import CASES

MODES = ["generic", "specialized", "always"]
HOT = "total = 0;\nfor k = 1:70000\n  total = total + mod(k, 7);\nend\ndisp(total)\n"
FAILING = """1;
function y = pick(v, k)
  for j = 1:k
    y = v(j);
  end
end
f = @(k) pick([1 2 3], k);
for k = 1:5
  x = f(k);
end
"""


def run_source(directory, source):
    (directory / "main.m").write_text(source)
    return run_script(directory / "main.m", seed=1)


def test_switching_case_prints_what_octave_prints_in_each_tier(tmp_path, monkeypatch):
    script = shutil.copytree(CASES / "tiers", tmp_path / "work") / "switching.m"
    expected = oracle.lines(oracle.in_octave(script).stdout)
    for mode in MODES:
        monkeypatch.setenv("OCTPORT_COMPILE", mode)
        assert oracle.lines(run_octport("run", script).stdout) == expected, mode


@differential.configure_examples(12)
@given(setup=programs.setups, candidates=programs.statement_lists)
def test_specialized_random_loops_agree_with_octave(
    evaluate_in_octave, tmp_path_factory, monkeypatch, setup, candidates
):
    """Each statement is in a loop of its own, and so is specialised on live types."""
    loops = [f"for w = 1:2, k = w; {statement} end; k = 1;" for statement in candidates]
    reports = " ".join(f"report('{name}', {name});" for name in programs.ARRAYS)
    lines = ["1;", programs.FUNCTIONS, setup]
    for loop, status in differential.classify_statements(evaluate_in_octave, setup, loops):
        if status == differential.VALID:
            lines += [loop, reports]
    script = tmp_path_factory.mktemp("loops") / "main.m"
    script.write_text(source := "\n".join(lines) + "\n")
    note(source)
    expected = evaluate_in_octave(f"run_program('{script}');")
    monkeypatch.setenv("OCTPORT_COMPILE", "specialized")
    differential.assert_same_output(expected, differential.capture_output(script))


@pytest.mark.parametrize("mode", MODES)
def test_traceback_names_source_lines(mode, tmp_path, monkeypatch):
    monkeypatch.setenv("OCTPORT_COMPILE", mode)
    with pytest.raises(Exception, match="out of bound") as raised:
        run_source(tmp_path, FAILING)
    assert describe_error(raised.value).splitlines()[1:] == [
        "  in pick",
        "    main.m:4  y = v(j);",
        "  in <lambda>",
        "    main.m:7  f = @(k) pick([1 2 3], k);",
        "  in main.m",
        "    main.m:9  x = f(k);",
    ]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (HOT.replace("70000", "500"), []),
        (HOT, ["2: loop specialised"]),
        (HOT.replace("mod(k, 7)", "exist('k')").replace("70000", "9000"), []),
        (
            "1;\nfunction r = f(n), r = n; if n, r = f(n - 1) + f(n - 1); end, end\nf(10);",
            ["2: function specialised"],
        ),
        ("f = @(x) x + 1;\ny = arrayfun(f, 9001:29000);", ["1: closure specialised"]),
        ("x = ones(200);\nfor k = 1:300\n  x = x + 1;\nend", ["2: loop specialised"]),
    ],
    ids=["cold", "loop", "by name", "recursion", "closure", "large arrays"],
)
def test_only_hot_code_is_specialized(source, expected, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("OCTPORT_COMPILE", "never")
    monkeypatch.setenv("OCTPORT_EXPLAIN", "1")
    run_source(tmp_path, source)
    explained = {line.split("main.m:")[1] for line in capsys.readouterr().err.splitlines()}
    assert sorted(explained) == expected


@pytest.mark.parametrize("after_edit", ["", "feval(fliplr('elacs'), 1);"])
def test_source_edited_during_the_run_is_not_specialized(after_edit, tmp_path, monkeypatch, capsys):
    """The first run caches tier 0, so the second has not parsed the file when it edits it.

    A call by a computed name makes it parse the edited file before the loop gets hot.
    """
    (tmp_path / "count.txt").write_text("1")
    (tmp_path / "scale.m").write_text("function y = scale(x)\ny = 2 * x;\n")
    (tmp_path / "edited.txt").write_text("total = 0;\n\n\n")
    edit = f"copyfile('edited.txt', 'main.m'); {after_edit}"
    source = f"n = load('count.txt'); if n > 1, {edit} end\n" + HOT.replace("70000", "n")
    monkeypatch.setenv("OCTPORT_COMPILE", "never")
    monkeypatch.setenv("OCTPORT_EXPLAIN", "1")
    run_source(tmp_path, source)
    (tmp_path / "count.txt").write_text("70000")
    assert run_script(tmp_path / "main.m")["total"] == 210000
    assert "because of an edit during the run" in capsys.readouterr().err


@pytest.mark.parametrize("shape", ["500, 500", "700, 300"])
@pytest.mark.parametrize("is_shared", [False, True])
def test_columns_are_made_contiguous_unless_shared(shape, is_shared, tmp_path, monkeypatch):
    monkeypatch.setenv("OCTPORT_COMPILE", "always")
    monkeypatch.setattr("octport.backends.llvm.interface.is_available", lambda: False)
    source = (
        f"K = ones({shape}); K(2, :) = 1:columns(K); before = K + 0;\n" + "L = K;\n" * is_shared
    )
    variables = run_source(tmp_path, source + "for i = 1:9, total = sum(K(:, i)); end\n")
    assert np.array_equal(variables["K"], variables["before"])
    assert variables["K"].flags.f_contiguous != is_shared
