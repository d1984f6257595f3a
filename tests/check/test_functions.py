"""Wrong ports of functions are caught, explained, and can be replayed."""

import shlex

import numpy as np
import pytest

import octport as oc
from octport.check.functions import FunctionChecker
from octport.check.functions.literals import format_octave_arguments, format_python_arguments
from octport.runtime.values import Struct, cell_array


def cost(X, y, theta):
    return np.sum((X @ theta - y) ** 2) / (2 * len(y))


def one_at_a_time(X, y, theta, alpha, num_iters):
    theta, history = theta.copy(), []
    for _ in range(num_iters):
        for j in range(len(theta)):
            theta[j] -= alpha / len(y) * X[:, j] @ (X @ theta - y)
        history.append(cost(X, y, theta))
    return theta, history


def in_place(X, y, theta, alpha, num_iters):
    history = []
    for _ in range(num_iters):
        theta -= alpha / len(y) * X.T @ (X @ theta - y)
        history.append(cost(X, y, theta))
    return theta, history


def population_deviation(X):
    mu = X.mean(axis=0)
    sigma = X.std(axis=0)
    return (X - mu) / sigma, mu, sigma


def only_twenty_examples(X, y, theta):
    assert len(y) == 20
    return cost(X, y, theta)


def last_of_equals(X, centroids):
    distances = ((X[:, None] - centroids) ** 2).sum(axis=2)
    return len(centroids) - distances[:, ::-1].argmin(axis=1)


def another_way_when_large(X, y, theta):
    return cost(X[1:], y[1:], theta) if len(y) > 5000 else cost(X, y, theta)


WRONG = {
    "large": ("computeCost", another_way_when_large, "a size of 5,0"),
    "1/m": ("computeCost", lambda *args: 2 * cost(*args), "2 times"),
    "float32": ("computeCost", lambda X, y, t: float(cost(X.astype("f"), y, t)), "single"),
    "broadcast": ("computeCost", lambda X, y, t: cost(X, np.c_[y], t.ravel()), "broadcast"),
    "fixed m": ("computeCost", lambda X, y, t: cost(X, y, t) * len(y) / 20, "a variation shows"),
    "two features": ("computeCost", lambda X, y, t: cost(X[:, :2], y, t[:2]), "a variation shows"),
    "narrower": ("computeCost", only_twenty_examples, "AssertionError"),
    "update": ("gradientDescent", one_at_a_time, "theta"),
    "argument": ("gradientDescent", in_place, "changes this argument"),
    "ddof": ("featureNormalize", population_deviation, "n against n-1"),
    "outputs": ("featureNormalize", lambda X: (X - X.mean(0)) / X.std(0, ddof=1), "1 output"),
    "threshold": ("predict", lambda theta, X: X @ theta > 0, "a variation shows"),
    "index": ("predictOneVsAll", lambda T, X: (T[:, 0] + X @ T[:, 1:].T).argmax(1), "0-based"),
    "ties": ("findClosestCentroids", last_of_equals, "a variation shows"),
    "halves": ("roundAll", lambda x: np.round(x), "rounded to even"),
    "negative": ("roundAll", lambda x: np.floor(x + 0.5), "a variation shows"),
    "symmetric": ("solveSystem", lambda A, b: np.linalg.solve(A.T, b), "a variation shows"),
    "handle": ("simpson", lambda f, a, b, n: f((a + b) / 2) * (b - a), "area"),
    "silent": (
        "describe",
        lambda v, s: {"label": s.upper(), "range": [v.min(), v.max()], "count": v.size},
        "printed text",
    ),
}


@pytest.mark.parametrize(("name", "port", "words"), WRONG.values(), ids=WRONG)
def test_a_wrong_port_is_caught_and_explained(check_coursework, name, port, words):
    result = check_coursework(name, port)
    assert result.verdict in ("differs", "failed")
    assert words in result.describe()


def test_chaos_is_sensitive_and_a_bug_inside_it_differs(check_coursework):
    def reordered(x, r, steps):
        for _ in range(steps):
            x = r * (x - x * x)
        return x

    result = check_coursework("logistic", reordered)
    assert result.verdict == "sensitive", result.describe()
    assert "one ulp" in result.findings[0].message
    wrong = check_coursework("logistic", lambda x, r, steps: reordered(x, r, steps + 1))
    assert wrong.verdict == "differs"


def test_the_convention_is_named(check_coursework):
    result = check_coursework("polyFeatures", lambda x, p: np.vander(x, p + 1, True)[:, 1:])
    assert result.convention == "1-D vectors, counts as int"


def test_one_convention_must_hold_throughout(check_coursework):
    def port(X, y, theta):
        return cost(X, y, theta) + ((y.ndim == 1) == (len(y) == 20))

    assert check_coursework("computeCost", port).verdict == "differs"


def test_inputs_are_guessed_when_nothing_calls_the_function(check_coursework):
    assert check_coursework("computeCost", cost, []).verdict.passes
    assert check_coursework("computeCost", lambda *args: -cost(*args), []).verdict == "differs"
    assert check_coursework("simpson", lambda f, a, b, n: f(a), []).verdict == "differs"


@pytest.mark.parametrize(
    ("args", "words"), [("[1 2], 3, [1 2]", "nonconformant"), ("1 +", "--args")]
)
def test_an_input_that_octave_rejects_checks_nothing(check_coursework, args, words):
    result = check_coursework("computeCost", cost, [args])
    assert result.verdict == "unchecked" and words in result.reason


def test_a_generated_ports_assumptions_excuse_only_variations(check_coursework):
    @oc.function
    def roundAll(x: oc.Row):
        return oc.round(x)

    result = check_coursework("roundAll", roundAll)
    assert result.verdict == "identical" and "is not for" in result.notes[0]
    assert check_coursework("roundAll", roundAll, ["[1; 2]"]).verdict == "failed"


def test_a_generated_port_is_held_to_unusual_shapes(check_coursework):
    @oc.function
    def estimateGaussian(X: oc.Matrix):
        return X.mean(axis=0)[:, None], X.var(axis=0)[:, None]

    assert check_coursework("estimateGaussian", estimateGaussian).verdict == "differs"


def test_the_first_variable_to_differ_and_an_input_to_replay(check_coursework, tmp_path):
    port = tmp_path / "cost.py"
    port.write_text(
        "def compute_cost(X, y, theta):\n"
        "    m = len(y)\n"
        "    errors = X @ theta + y\n"
        "    return (errors**2).sum() / (2 * m)\n"
    )
    result = check_coursework("computeCost", port)
    places = [(each.subject, each.line, each.port_line) for each in result.findings]
    assert places == [("errors", 3, 3), ("J", 4, 4)]
    assert len(result.failing_input.octave) < 100
    args = shlex.split(result.failing_input.command)[-1].removeprefix("--args=")
    again = check_coursework("computeCost", port, [args], vary=False)
    assert again.findings == result.findings
    assert [path.name for path in tmp_path.iterdir()] == ["cost.py"]


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("def sigmoid(z):\n    while True: pass", "did not finish"),
        ("import os\ndef sigmoid(z):\n    os._exit(9)", "crashed"),
        ("def sigmoid(z:\n", "SyntaxError"),
        ("x = 1", "defines no function sigmoid"),
        ("def sigmoid(z):\n    return nope", "sigmoid.py:2"),
    ],
)
def test_a_broken_port_has_failed(check_coursework, tmp_path, code, words):
    (tmp_path / "sigmoid.py").write_text(code)
    result = check_coursework("sigmoid", tmp_path, timeout=4 if "while" in code else 60)
    assert result.verdict == "failed" and words in result.reason


def test_a_function_that_never_ends_in_octave_is_unchecked(tmp_path):
    (tmp_path / "spin.m").write_text("function x = spin(x)\nwhile x > 0\nend\nend\n")
    with FunctionChecker(tmp_path) as checker:
        result = checker.check("spin.m", lambda x: x, ["1"], timeout=1)
    assert result.verdict == "unchecked" and "did not finish" in result.reason


def test_literals_give_the_very_same_values_back(tmp_path):
    values = [
        np.array([[0.1, -np.inf], [np.nan, 1e-300]]),
        np.arange(8.0).reshape(2, 2, 2),
        np.zeros((0, 3)),
        np.array([[1 - 2j, 3]]),
        np.array([[True], [False]]),
        np.array([[200, 1]], np.uint8),
        np.float32(0.1),
        'it\'s "quoted"\n\\ 横',
        cell_array([1.0, "a"], (2, 1)),
        Struct(a=cell_array([1.0, 2.0]), b="x"),
    ]
    with oc.Octave(tmp_path) as octave:
        back = octave.eval(
            f"feval(@(varargin) varargin, {format_octave_arguments(values)})", nargout=1
        )
    assert oc.assert_same(values, back) == "identical"
    assert oc.assert_same(list(eval(format_python_arguments(values))), back) == "identical"
