"""`check` and `grade` leave the user's files as they were."""

import pytest

from octport.check.pairs import find_pairs
from octport.check.runner import check_pairs
from octport.porting import writer
from tests import oracle
from tests.check.test_pairing import write_tree
from tests.sandbox.test_confinement import read_tree


def test_check_redirects_a_write_or_reports_its_line(tmp_path):
    lab, outside = tmp_path / "lab", tmp_path / "results.txt"
    increment = "n = dlmread('count.txt') + 1;\ndlmwrite('count.txt', n);"
    files = {
        "count.txt": "1",
        "redirected.m": f"cd('{lab}');\n{increment}",
        "wrong_file.m": f"cd('{lab}');\n{increment}",
        "computed.m": f"x = 1;\nsave(fullfile('{tmp_path}', 'results.txt'), 'x');",
        "logValue.m": f"function y = logValue(x)\ny = x;\ncsvwrite('{outside}', x);",
        "settings.m": "PS1('>> ');\nrestoredefaultpath;\nx = rand();\ncsvwrite('x.txt', x);",
        "in_port.m": "x = 1;",
        "uploads.m": "x = 1;\nsubmit",
        "submit.m": "disp('a mock of the uploader')",
    }
    write_tree(lab, files)
    outside.write_text("the user's own")
    writer.port_path(lab, writer.Options())
    wrong_port = (lab / "wrong_file.py").read_text() + "oc.dlmwrite('count.txt', 7)"
    write_tree(lab, {"wrong_file.py": wrong_port, "in_port.py": f"open({str(outside)!r}, 'w')"})
    before = read_tree(tmp_path)
    results = {result.source.stem: result for result in check_pairs(find_pairs(lab))}
    assert read_tree(tmp_path) == before
    assert results.pop("redirected").verdict == "identical"
    assert results.pop("settings").verdict == "identical"
    assert results.pop("wrong_file").verdict == "differs"
    assert {result.verdict for result in results.values()} == {"unchecked"}
    assert results["computed"].reason.startswith(f"computed.m:2: save would change {outside}")
    assert results["logValue"].reason.startswith("logValue.m:3: csvwrite would change")
    assert results["in_port"].reason.startswith("in_port.py:1: open would change")
    assert "'submit' undefined" in results["uploads"].reason


@pytest.mark.parametrize("has_octave", [True, False])
def test_grade_reports_the_line_of_a_write_outside(tmp_path, monkeypatch, has_octave):
    outside = tmp_path / "results.txt"
    outside.write_text("the user's own")
    files = {
        "normalEqn.m": f"function t = normalEqn(X, y)\nt = X \\ y;\ncsvwrite('{outside}', t);",
        "warmUpExercise.m": f"function A = warmUpExercise()\nA = eye(5);\ncd('{tmp_path}/lab');\n"
        "csvwrite('A.txt', A);",
        "answers.py": f"import os\ndef compute_cost(X, y, theta):\n    os.remove({str(outside)!r})",
    }
    write_tree(tmp_path / "lab", files)
    if not has_octave:
        monkeypatch.setenv("OCTAVE_EXECUTABLE", "no-such-octave")
    before = read_tree(tmp_path)
    process = oracle.octport("grade", tmp_path / "lab")
    assert read_tree(tmp_path) == before
    assert process.returncode == 3
    assert b"normalEqn.m:3: " in process.stdout and b"answers.py:3: " in process.stdout
    assert b"1 right" in process.stdout
