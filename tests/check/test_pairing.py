"""Finding a port under another name or in another directory, and importing what it needs."""

import ast
from pathlib import Path

import pytest

from octport.check.pairs import find_pairs
from octport.check.runner import check_pairs
from octport.porting import writer
from octport.sandbox import Sandbox
from octport.sandbox.slicing import slice_module


def write_tree(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text + "\n", encoding="utf-8")
    return root


def define_doubling(name):
    return f"function y = {name}(x)\ny = 2 * x;"


def map_ports(root, port=None):
    pairs = find_pairs(root, port)
    return {
        pair.name: pair.port.relative_to(root).as_posix() if pair.port else pair.unpaired_reason
        for pair in pairs
    }


def test_a_function_is_paired_with_its_nearest_definition(tmp_path):
    sources = ["ml-ex2/predict", "ml-ex3/predict", "ml-ex4/predict", "ml-ex2/mapFeature"]
    sources += ["ml-ex2/twice", "ml-ex2/plotData", "ml-ex2/helper", "ml-ex2/costFunction"]
    write_tree(tmp_path, {f"{name}.m": define_doubling(Path(name).name) for name in sources})
    files = {
        "python/ex2.py": "def predict(x): ...\ndef twice(x): ...\ndef cost_function(x): ...",
        "python/ex_3/main.py": "def predict(x): ...",
        "python/ex2_reg.py": "from ex2 import predict\ndef twice(x): ...\nprint 'Python 2'",
        "python/ex2/cost_function.py": "def cost_function(x): ...",
        "shared/features.py": "map_feature = lambda x: x",
        "env/pyvenv.cfg": "",
        "env/library.py": "def plot_data(x): ...",
        "other.py": "# Ported from other.m by octport (0123456789ab).\ndef helper(x): ...",
    }
    assert map_ports(write_tree(tmp_path, files)) == {
        "ml-ex2/costFunction.m": "python/ex2/cost_function.py",
        "ml-ex2/helper.m": "there is no port",
        "ml-ex2/mapFeature.m": "shared/features.py",
        "ml-ex2/plotData.m": "there is no port",
        "ml-ex2/predict.m": "python/ex2.py",
        "ml-ex2/twice.m": "2 files define twice (python/ex2.py, python/ex2_reg.py); "
        "choose one with `octport check twice.m FILE.py`",
        "ml-ex3/predict.m": "python/ex_3/main.py",
        "ml-ex4/predict.m": "there is no port",
    }


def test_names_with_one_module_name_get_their_own_ports(tmp_path):
    write_tree(tmp_path, {"lab 1.m": "x = 1", "lab-1.m": "x = 2", "lab_1_.py": "x = 1"})
    assert set(map_ports(tmp_path).values()) == {"there is no port"}
    (tmp_path / "lab_1_.py").unlink()
    writer.port_path(tmp_path / "lab-1.m", writer.Options())
    assert map_ports(tmp_path) == {"lab 1.m": "there is no port", "lab-1.m": "lab_1_.py"}
    assert not writer.port_path(tmp_path, writer.Options()).failed
    assert map_ports(tmp_path) == {"lab 1.m": "lab_1__.py", "lab-1.m": "lab_1_.py"}


SLICES = {
    "unrelated": ("import absent\nK = 2\ndef f(): return K\nprint(f(), K)\ninput()", [2, 3]),
    "rebound": ("K = 2\ndef f(): return K\nK = 3\nJ = 4", [1, 2, 3]),
    "aliased": ("T = [1]\ndef f(): return T\nU = T\nU.append(2)\nprint(1)", [1, 2, 3, 4]),
    "global": ("def g():\n global K; K = 1\ndef f(): return K\ng()\nprint(1)", [1, 3, 4]),
    "attribute": ("import c\nc.K = 2\ndef f(): return c.K\nc.show()", [1, 2, 3]),
    "configured": ("import c, plt\ndef f(): return c.K, plt\nc.set(2)\nplt.title('a')", [1, 2, 3]),
    "guarded": ("try: T = [1]\nfinally: pass\ndef f(): return T\nU = T\nU += [2]", [1, 3, 4, 5]),
    "path": ("import sys\nsys.path.append('..')\nfrom a import *\ndef f(): ...", [1, 2, 3, 4]),
    "main": ("T = []\ndef f(): return T\nif __name__ == '__main__': g(T)\ndef g(x): ...", [1, 2]),
    "registered": ("T = []\ndef f(): return T\n@T.append\ndef g(): ...\nprint(1)", [1, 2, 4]),
    "dynamic": ("K = 1\ndef f(): return globals()['K']", [1, 2]),
}


@pytest.mark.parametrize("source, expected_lines", SLICES.values(), ids=SLICES)
def test_a_slice_keeps_what_can_affect_the_function(source, expected_lines):
    assert [node.lineno for node in slice_module(ast.parse(source), "f").body] == expected_lines


def test_a_repository_of_hand_written_ports_is_checked(tmp_path):
    names = ["fromScript", "fromPackage", "fromParent", "fromRelative", "isWrong"]
    files = {f"octave/{name}.m": define_doubling(name) for name in names} | {
        "octave/addNoise.m": "function y = addNoise(x)\ny = 2 * x + rand();",
        "helpers/maths.py": "def double(x):\n    return 2 * x",
        "python/common/factor.py": "FACTOR = 2",
        "python/week1/main.py": "import not_installed\nimport numpy as np\n"
        "from helpers.maths import double\n"
        "def from_script(x):\n    return double(x)\n"
        "def is_wrong(x):\n    return double(x) + 1\n"
        "def add_noise(x):\n    return double(x) + np.random.rand()\n"
        "print(from_script(float(input())))",
        "python/week1/other.py": "import sys\nsys.path.append('../common')\n"
        "from factor import FACTOR\ndef from_parent(x):\n    return FACTOR * x",
        "python/week2/answers.py": "from ..common.factor import FACTOR\n"
        "def from_relative(x):\n    return FACTOR * x",
        "python/course/__init__.py": "",
        "python/course/core.py": "from helpers import maths\n"
        "def fromPackage(x):\n    return maths.double(x)",
    }
    write_tree(tmp_path, files)
    results = check_pairs(find_pairs(tmp_path), args=["3"])
    assert {result.source.stem: result.verdict for result in results} == {
        name: "differs" if name == "isWrong" else "identical" for name in [*names, "addNoise"]
    }
    assert not list(tmp_path.rglob("__pycache__"))


def test_a_worker_imports_a_package_that_the_copy_holds_in_part(tmp_path):
    write_tree(tmp_path, {"values.py": "K = 7", "week3/answers.py": "from ..values import K"})
    code = "__import__('octport.sandbox').sandbox.import_file(file).K"
    with Sandbox(tmp_path / "week3") as sandbox, sandbox.open_worker() as worker:
        names = {"file": sandbox.working_directory / "answers.py"}
        assert worker.run(eval, code, names, timeout=60).value == 7


def test_upper_case_suffixes_and_sourced_parents_are_checked(tmp_path):
    files = {
        "setup.m": "a = 3;",
        "lab/LAB.M": "source('../setup.m');\nb = TWICE(a)",
        "lab/TWICE.M": define_doubling("TWICE"),
    }
    script = write_tree(tmp_path / "tree", files) / "lab/LAB.M"
    writer.port_path(script, writer.Options())
    assert [result.verdict for result in check_pairs(find_pairs(script.parent))] == [
        "identical"
    ] * 2

    writer.port_path(tmp_path / "tree", writer.Options(output=tmp_path / "ports"))
    (tmp_path / "ports/setup.py").write_text("a = 4.0")
    (result,) = check_pairs(find_pairs(script, str(tmp_path / "ports/lab")))
    assert result.verdict == "differs"
    assert all(finding.file.is_file() for finding in result.findings if finding.file)
