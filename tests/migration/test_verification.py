"""A whole migration with a faulty back end, and `check` on the project that it writes."""

import json

import pytest

from octport.backends.numpy.context import Style
from octport.backends.numpy.project import StandaloneProject
from octport.check.pairs import find_pairs
from octport.check.results import Verdict
from octport.check.runner import check_pairs
from octport.migration.project import migrate

SOURCES = {
    "lab.m": """\
global rate
rate = 0.25;
start = clock; timer = tic;
v = scaleBy([4 9 2.5]);
fprintf('last: '); last = v(end)
squares = quad(@(x) x .^ 2, 0, 1) + integral(@(x) x .^ 2, 0, 2) + quad(@cos, 0, 1);
points(2).x = polyval(polyfit(0:3, [1 2 0 5], 3), 0:3);
slots{2} = fft([1 2 3 4]);
seconds = [etime(clock, start), toc(timer), toc(timer)];
printf('%.3f\\n', addOffset(input('offset? ')) * 1.125);
""",
    "scaleBy.m": "function y = scaleBy(x)\n  global rate\n  y = rate * x;\nend\n",
    "addOffset.m": "function y = addOffset(x)\n  y = x + 7.5;\nend\n",
    "uncalled.m": "function y = uncalled(x, step)\n  y = sum(x(:)) / step > 1.25;\nend\n",
    "broken.m": "a = [1 2 3];\nb = a(7);\n",
    "notes.m": "% Nothing runs here.\n",
}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """The back end gets `addOffset` wrong in every style, and `uncalled` in the first."""
    source_directory, output_directory = map(tmp_path_factory.mktemp, ("source", "output"))
    for name, text in SOURCES.items():
        (source_directory / name).write_text(text)
    initialize, emit_module = StandaloneProject.__init__, StandaloneProject.emit_module

    def keep_styles(self, program, observations, styles, exact):
        initialize(self, program, observations, styles, exact)
        self.is_first_style = styles["uncalled"] is Style.IDIOMATIC

    def emit_faulty_module(self, stem):
        module = emit_module(self, stem)
        text = module.text.replace("7.5", "7.51")
        return module._replace(text=text.replace("> 1.25", "> 2") if self.is_first_style else text)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(StandaloneProject, "__init__", keep_styles)
        patch.setattr(StandaloneProject, "emit_module", emit_faulty_module)
        report = migrate(source_directory, output_directory, input_lines=["2"], notebook=True)
    return source_directory, output_directory, {file.source.name: file for file in report.files}


def test_only_faulty_and_unrunnable_files_are_exact(project):
    _, output_directory, files = project
    reasons = {name: file.reason for name, file in files.items()}
    assert {name for name, file in files.items() if file.level == "exact"} == {
        "addOffset.m",
        "broken.m",
    }, reasons
    assert {name for name, file in files.items() if not file.verdict.passes} == {"broken.m"}
    assert files["addOffset.m"].line == 2
    assert "broken.m:2" in reasons["broken.m"]
    assert "> 1.25" in (output_directory / "uncalled.py").read_text()


def test_check_before_and_after_an_edit(project):
    source_directory, output_directory, _ = project
    pairs = find_pairs(source_directory, str(output_directory))
    pairs = [pair for pair in pairs if pair.name in ("lab.m", "addOffset.m")]
    results = check_pairs(pairs, jobs=1)
    assert all(result.verdict.passes for result in results), [*map(repr, results)]
    notebook = output_directory / "lab.ipynb"
    assert json.loads(text := notebook.read_text())["cells"]
    notebook.write_text(text.replace("1.125", "1.126"))
    (result,) = check_pairs(pairs[1:], jobs=1)
    assert result.verdict is Verdict.DIFFERS
    assert result.findings[0].subject == "printed text"
