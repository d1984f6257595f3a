import contextlib
import io

import pytest

from octport.frontend.program import load_program
from octport.ir import nodes as ir
from octport.ir.printer import Printer
from octport.migration.recording import Recorder
from octport.runtime.errors import OctaveError
from octport.transforms.eval_expansion import expand_constant_strings, expand_recorded_strings

MINIMIZE = """function y = minimize(f, x, P1, P2)
call = ['feval(f, x'];  % compose the call
for k = 1:(nargin - 2)
  % one more argument
  call = [call, ',P', int2str(k)];
end
call = [call, ')'];
k = 0;
while k < 2
  [y, slope] = eval(call);
  x = x - slope;
  k = k + exist('OCTAVE_VERSION') / 5;
end
"""
APPLY = "function y = apply(f, x)\ny = feval(f, x);\n"
TWICE = "function y = twice(x)\ny = 2 * x;\n"


def load(directory, script, **functions):
    for stem, text in {"main": script, **functions}.items():
        (directory / f"{stem}.m").write_text(text)
    return load_program(directory, is_speculative=True)


def run(program):
    recorder = Recorder(program)
    with contextlib.redirect_stdout(output := io.StringIO()):
        recorder.run_script("main")
    return output.getvalue(), recorder.collect_observations()


def format_ir(program, stem="main"):
    return Printer().format_function(program.get_module(stem).main)


def expand(directory, script, **functions):
    """The expanded program, which must print what the original does."""
    program = load(directory, script, **functions)
    expected, _ = run(program)
    expand_constant_strings(program)
    actual, observations = run(program)
    assert actual == expected
    if expand_recorded_strings(program, observations):
        assert run(program)[0] == expected
    return program


def test_string_that_depends_on_nargin(tmp_path):
    program = expand(tmp_path, "minimize(@(x) deal(x^2, x / 2), 8)", minimize=MINIMIZE)
    text = format_ir(program, "minimize")
    assert program.get_module("minimize").main.parameters == ["f", "x"]
    assert "eval(call" not in text and "call =" not in text and "nargin" not in text
    body = program.get_module("minimize").main.body
    comments = [(node.text, node.is_trailing) for node in body if isinstance(node, ir.Comment)]
    assert comments == [(" compose the call", False), (" one more argument", False)]


@pytest.mark.parametrize(
    "script",
    [
        "minimize(@(x, a) deal(a * x^2, x / 2), 8, 3)",
        "m = @minimize; m(@(x, a) deal(a * x^2, x / 2), 8, 3)",
    ],
)
def test_string_that_differs_between_calls_stays(tmp_path, script):
    program = expand(tmp_path, script, minimize=MINIMIZE)
    assert "eval(call" in format_ir(program, "minimize")
    assert len(program.get_module("minimize").main.parameters) == 4


@pytest.mark.parametrize(
    ("script", "absent"),
    [
        ("x = 2; eval('y = x + 1'); disp(y)", "eval"),
        ("x = 2; f = 'x + 1'; y = 3 * eval(f)", "f ="),
        ("eval('error(''no'')', 'disp(2)');", "eval"),
        ("a = 'b = ''c = 4'';'; eval(a); eval(b); disp(c)", "eval"),
        ("x = 2; y = eval(sprintf('x + %.1f', 1.5))", "eval("),
        ("feval('twice', 2)", "feval"),
        ("disp(apply('twice', 2))", "'twice'"),
        ("f = 'cos'; fprintf('%.4f', fzero(f, 1))", "'cos'"),
        ("cellfun('isempty', {1, []})", "'isempty'"),
        ("f = inline('y^2 - x'); disp(f(1, 3))", "inline"),
        ("f = inline('x + 1')  % shown\ndisp(f(1))", "inline('"),
        ("f = inline('x + 1'); disp([char(65 + (f(1) > 0)), class(2)])", "inline"),
        ("f = vectorize(inline('x^2 / y')); disp(f([1 2], 2))", "inline"),
        ("s = 'x'' * x'; f = inline(vectorize(s)); disp(f([1 2]))", "inline"),
        ("s = 't + 1'; f = inline(s, 't'); disp(f(1))", "s ="),
        ("f = str2func('@(x) x + 1'); g = str2func('twice'); disp(f(g(1)))", "str2func"),
    ],
)
def test_expanded(tmp_path, script, absent):
    assert absent not in format_ir(expand(tmp_path, script, apply=APPLY, twice=TWICE))


@pytest.mark.parametrize(
    ("script", "present"),
    [
        ("for k = 1:2, eval(sprintf('x%d = 1', k)); end", "eval"),
        ("f = 'x + 1'; x = 2; y = eval(f); disp(f)", "f ="),
        ("f = 'twice'; disp(f); disp(apply(f, 2))", "'twice'"),
        ("twice = 5; feval('twice', 2)", "feval"),
        ("f = inline('x + 1'); disp(formula(f))", "inline"),
        ("f = inline('x + 1'); disp(f)", "inline('"),
        ("f = inline('x + 1')\nf", "inline('"),
        ("format compact; f = inline('x + 1')\nformat", "inline('"),
        ("f = inline('x + 1'); disp(apply(@class, f))", "inline('"),
        ("f = inline('x + 1'); g = @(h) class(h); disp(g(f))", "inline('"),
        ("cellfun('isclass', {1}, 'double')", "'isclass'"),
    ],
)
def test_kept(tmp_path, script, present):
    assert present in format_ir(expand(tmp_path, script, apply=APPLY, twice=TWICE))


def test_inline_is_kept_only_for_an_inspector_that_it_can_reach(tmp_path):
    script, describe = "f = inline('x + 1'); disp(f(1));", "function describe(f)\ndisp(class(f))\n"
    assert "inline" not in format_ir(expand(tmp_path, script, describe=describe))
    assert "inline" in format_ir(expand(tmp_path, script + "describe(f)"))


def test_recorded_string_is_checked(tmp_path):
    (tmp_path / "n.txt").write_text("1")
    program = expand(tmp_path, "n = load('n.txt'); y = eval(sprintf('%d + 1', n))")
    assert "eval(" not in format_ir(program)
    (tmp_path / "n.txt").write_text("2")
    with pytest.raises(OctaveError, match="differs from the one that was migrated"):
        run(program)
