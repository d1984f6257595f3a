"""Functions that do more than return values."""

import pytest

from octport.check.functions import FunctionChecker

HEADER = "import numpy as np\nimport octport as oc\n"
# For each: the arguments of its calls, the function, a right port, and a change that spoils it.
FUNCTIONS = {
    "weights": (
        "2, 3",
        "function W = weights(a, b)\nW = rand(b, a + 1) * 0.24 - 0.12;\nend",
        "def weights(a, b):\n    return oc.rand(b, a + 1) * 0.24 - 0.12",
        ("0.12", "0.1"),
    ),
    "fit": (
        "[1.5; 2; 4]",
        "function t = fit(y)\nt = fminunc(@(t) sum((t - y) .^ 2), 0);\nend",
        "def fit(y):\n    return oc.fminunc(lambda t: np.sum((t - y) ** 2), 0)",
        ("** 2", "** 4"),
    ),
    "draw": (
        "[1.5; 2; 4]",
        "function draw(x)\nplot(x, x .^ 2);\nend",
        "def draw(x):\n    oc.plot(x, x**2)",
        ("x**2", "x**3"),
    ),
    "total": (
        "1.5 | 2.5",
        "function n = total(x)\npersistent t = 0;\nt += x;\nn = t;\nend",
        "seen = []\ndef total(x):\n    seen.append(x)\n    return sum(seen)",
        ("sum(seen)", "x"),
    ),
    "keep": (
        "-1.5 | 1.5",
        "function keep(x)\nf = fopen('x.txt', 'w');\nfprintf(f, '%g', abs(x));\nfclose(f);\nend",
        "def keep(x):\n    with open('x.txt', 'w') as f:\n        f.write(f'{abs(x):g}')",
        ("abs(x)", "x"),
    ),
    "adder": (
        "2",
        "function f = adder(a)\nf = @(x) x + a;\nend",
        "def adder(a):\n    return lambda x: a + x",
        ("a + x", "a * x"),
    ),
    "slope": (
        "@(t) adder(1)(t) ^ 2, 0.5",
        "function d = slope(f, t)\nd = f(t + 1) - f(t);\nend",
        "def slope(f, t):\n    return f(t + 1) - f(t)",
        ("t + 1", "t - 1"),
    ),
}


@pytest.fixture(scope="module")
def checker(tmp_path_factory):
    folder = tmp_path_factory.mktemp("effects")
    for name, (_, source, _, _) in FUNCTIONS.items():
        (folder / f"{name}.m").write_text(source + "\n")
    with FunctionChecker(folder) as checker:
        yield checker
    assert {path.suffix for path in folder.iterdir()} == {".m"}


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_right_port_passes_and_a_wrong_one_differs(checker, tmp_path, name):
    args, _, code, mistake = FUNCTIONS[name]
    (tmp_path / "right.py").write_text(HEADER + code)
    (tmp_path / "wrong.py").write_text(HEADER + code.replace(*mistake))
    right = checker.check(f"{name}.m", tmp_path / "right.py", args.split("|"), vary=False)
    assert right.verdict.passes, right.describe()
    wrong = checker.check(f"{name}.m", tmp_path / "wrong.py", args.split("|"), vary=False)
    assert wrong.verdict == "differs", wrong.describe()
    assert "calls_to_check" not in wrong.describe()
