"""A project prints the same whichever of its files are exact."""

import runpy
import sys

import pytest

from octport.backends.numpy.context import Style
from octport.frontend.program import load_program
from octport.migration.exact_files import find_coupled_files
from octport.migration.recording import record_in_process
from octport.migration.verification.builds import Builder, Fallback

SOURCES = {
    "main": """\
X = [1 2; 3 4; 5 7];
[w, history] = descend(@(w) cost(w, X), [1; -1], 3);
fprintf('%.4f\\n', w' * w, history * [1; 2; 3]);
model = describe(X, 'fit');
model = extend(model, {[1 2 3], 'ab'});
fprintf('%s %.1f %.1f\\n', model.name, model.means * model.totals(1:2), model.totals(3));
fprintf('%.1f\\n', sum(ramp(4) * ramp(4)'), feval('twice', 2), twice([1 2]) * [1; 1]);
v = [1; 2; 3];
u = twice(v);
u(1) = 0;
fprintf('%.1f\\n', v' * u, fact(4), total(1, 2, 3));
counts = containers.Map();
counts('a') = 1;
tally(counts, 'a');
[low, high] = bounds_of([4 9 2]);
fprintf('%.1f\\n', counts('a'), low, high, bounds_of([5 6]), bounds_of([5 6], 2));
""",
    "cost": "function [J, grad] = cost(w, X)\nr = X * w;\nJ = r' * r;\ngrad = 2 * X' * r;\n",
    "descend": """\
function [w, history] = descend(f, w, steps)
history = zeros(1, steps);
for k = 1:steps
  [history(k), grad] = f(w);
  w = w - 0.001 * grad;
end
""",
    "describe": """\
function model = describe(X, name)
model.name = name;
model.means = mean(X);
model.totals = sum(X, 2);
""",
    "extend": """\
function model = extend(model, extra)
model.totals = model.totals + extra{1}';
model.name = [model.name extra{2}];
""",
    "ramp": "function r = ramp(n)\nr = twice(1:n);\n",
    "twice": "function y = twice(x)\ny = 2 * x;\n",
    "fact": "function y = fact(n)\ny = 1;\nif n > 1\n  y = n * fact(n - 1);\nend\n",
    "tally": "function tally(counts, key)\ncounts(key) = counts(key) + 1;\n",
    "bounds_of": """\
function [low, high] = bounds_of(v, margin)
if nargin < 2, margin = 0; end
low = min(v) - margin;
if nargout > 1, high = max(v) + margin; end
""",
    "total": "function s = total(a, varargin)\ns = a + varargin{1} * varargin{2};\n",
}
FUNCTIONS = [*SOURCES][1:]


def load_sources(directory, sources):
    for stem, text in sources.items():
        (directory / f"{stem}.m").write_text(text)
    return load_program(directory, is_speculative=True)


@pytest.fixture(scope="module")
def builder(tmp_path_factory):
    directory = tmp_path_factory.mktemp("sources")
    program = load_sources(directory, SOURCES)
    return Builder(program, record_in_process(program, ["main"]), directory, ())


def run_project(builder, exact, directory, capsys):
    fallbacks = dict.fromkeys(exact, Fallback("a reason\nof two lines", 2))
    build = builder.build(dict.fromkeys(SOURCES, Style.IDIOMATIC), fallbacks)
    assert not build.refusals
    directory.mkdir()
    build.write_files(directory)
    for stem in SOURCES:
        assert ("octport" in (directory / f"{stem}.py").read_text()) == (stem in exact)
    capsys.readouterr()
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(directory)
        try:
            runpy.run_path(str(directory / "main.py"))
        finally:
            for stem in SOURCES:
                sys.modules.pop(stem, None)
    return capsys.readouterr().out


@pytest.mark.parametrize(
    "exact",
    [[], ["main"], FUNCTIONS, ["main", "cost", "twice"], ["descend", "ramp", "extend"], [*SOURCES]],
    ids="+".join,
)
def test_values_cross_in_both_directions(builder, exact, tmp_path, capsys):
    printed = run_project(builder, exact, tmp_path / "project", capsys)
    assert (
        printed.split()
        == "1.9553 21.2948 fitab 51.0 15.0 120.0 4.0 6.0 26.0 24.0 7.0 2.0 2.0 9.0 5.0 3.0".split()
    )


def test_files_that_share_variables_are_exact_together(tmp_path):
    sources = {
        "main": "global rate\nrate = 2;\nsettings\ndisp(scale(width) + twice(1))\n",
        "settings": "width = 3;\n",
        "scale": "function y = scale(x)\nglobal rate\ny = rate * x;\n",
        "twice": SOURCES["twice"],
    }
    program = load_sources(tmp_path, sources)
    assert find_coupled_files(program, ["twice"]) == {}
    assert find_coupled_files(program, ["main"]) == {
        "scale": "it shares the global variable rate with main.m",
        "settings": "it shares a workspace with main.m",
    }
