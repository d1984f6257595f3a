"""Every function runs in real Octave and in Python, and `check` gives the verdict."""

from importlib import import_module

import numpy as np
import pytest

import octport as oc
from octport.check.functions import FunctionChecker
from octport.check.results import Verdict
from octport.course import DRIVERS, ex1, ex6, octave_folder
from octport.course.examples import port_file
from octport.grading.exercises import SPECS
from octport.grading.spec import to_octave_arguments

random = np.random.default_rng(7)


def sample(exercise, name):
    return oc.load(str(octave_folder(exercise) / name))


def with_ones(features):
    return np.column_stack([np.ones(len(features)), features])


def regression_problems():
    one, two = sample("ex1", "ex1data1.txt"), sample("ex1", "ex1data2.txt")
    x = random.normal(size=9)
    return [
        (with_ones(one[:, 0]), one[:, 1]),
        (with_ones(ex1.featureNormalize(two[:, :2])[0]), two[:, 2]),
        *(
            (with_ones(random.normal(size=(m, n))), random.normal(size=m))
            for m, n in [(7, 3), (40, 9)]
        ),
        (np.array([[1, 2.5, -1]]), np.array([3.0])),  # one example
        (x[:, None], 2 * x + 1),  # one feature
        (with_ones(np.column_stack([x, 2 * x])), random.normal(size=9)),  # collinear
    ]


PROBLEMS = regression_problems()
HOUSES = sample("ex1", "ex1data2.txt")
COSTS = [(X, y, random.normal(size=X.shape[1])) for X, y in PROBLEMS]
DESCENTS = [(*cost, 0.01, steps) for cost in COSTS for steps in (0, 1, 3, 200)]
FEATURES = [(X,) for X, _ in PROBLEMS] + [(HOUSES,), (np.full((3, 2), 0.1),)]
POINTS, CLASSES = random.normal(size=(20, 2)), np.arange(20) % 2.0
KERNEL = ex6.kernelMatrix(POINTS, POINTS, 0.7)
SPAM = (octave_folder("ex6") / "emailSample1.txt").read_text()
WORDS = """is caresses ponies feed agreed plastered bled sing conflated troubled sized hopping
falling hissing filing happy sky relational conditional rational possibly technology digitizer
hopefulness sensibility triplicate formative electrical allowance replacement cement adjustment
adoption communion homologous probate rate cease controlling roll syzygy yying ies eed"""

# With these go the inputs on which answers are graded.
INPUTS = {
    "computeCost": COSTS,
    "computeCostMulti": COSTS,
    "gradientDescent": [
        *DESCENTS,
        (with_ones(random.normal(size=(10_001, 1))), random.normal(size=10_001), [0, 0], 0.1, 12),
    ],
    "gradientDescentMulti": DESCENTS,
    "featureNormalize": FEATURES,
    "normalEqn": [
        *PROBLEMS,
        (with_ones(HOUSES[:, :2]), HOUSES[:, 2]),
        (HOUSES[:, :1] ** [0, 1, 2], HOUSES[:, 2]),
    ],
    "costGrid": [(*PROBLEMS[0], [-1, 0, 2], [0.5, 1])],
    "sigmoid": [([-800, -40, 0, 40, 800],)],
    "sigmoidGradient": [([-800, -40, 0, 40, 800],)],
    "logisticLoss": [([-800, -1, 0, 40, 800], [1, 0, 1, 1, 0])],
    "mapFeature": [tuple(POINTS.T), (0.5, -2)],
    "computeNumericalGradient": ["@(t) sum(t .^ 3), [1; -2; 0.5]"],
    "momentumDescent": ["@(t) deal(t' * t, 2 * t), [1; -2; 0.5], 0.1, 4"],
    "trainLinearReg": [(X, y, lambda_) for X, y in PROBLEMS for lambda_ in (0, 0.5)],
    "kernelMatrix": [(POINTS, POINTS[:3], 0.7)],
    "svmClassify": [
        (K, CLASSES, C, K[:15]) for K in (KERNEL, POINTS @ POINTS.T) for C in (0.01, 30)
    ],
    "porterStemmer": [(word,) for word in WORDS.split()],
    "processEmail": [(SPAM,), ("",), ("nothing known",), ("clïck 点击 here\tnow [free]",)],
    "computeCentroids": [(POINTS[:3], [1, 3, 3], 3)],
    "runkMeans": [(POINTS, [[0, 0], [1, 1], [99, 99]], steps) for steps in (0, 1, 6)],
    "multivariateGaussian": [
        (POINTS, [0.1, 0], spread) for spread in ([2, 0.5], [[2, 0.3], [0.3, 1]])
    ],
    "selectThreshold": [([0, 0, 0], [0.1, 0.2, 0.3])],
    "normalizeRatings": [([[5, 0, 2], [0, 0, 0]], [[1, 0, 1], [0, 0, 0]])],
    "descendUntilConverged": [(*cost, 0.01) for cost in COSTS[2:]] + [(*COSTS[0], 0.01, 0.1)],
    "stochasticDescent": [(*cost, 0.002, passes) for cost in COSTS for passes in (0, 2)],
    "rangeNormalize": FEATURES,
    "traceIdentities": [tuple(random.normal(size=(3, 4, 4)))],
    "unmixSignals": [(random.random((50, 2)) ** [1, 5] @ [[1, 0.5], [0.3, 1]],)],
}
# The drivers' checks compare what these draw.
DRAWING = {"plotData", "plotDecisionBoundary", "plotBoundary", "displayData"}


def own_functions():
    for exercise in DRIVERS:
        for name in getattr(import_module(f"octport.course.{exercise}"), "__all__", ()):
            if port_file(exercise, name).parent.name == exercise and name not in DRAWING:
                yield exercise, name


@pytest.fixture(scope="module")
def check():
    checkers = {}

    def check(exercise, name, port, inputs):
        if exercise not in checkers:
            checkers[exercise] = FunctionChecker(octave_folder(exercise))
        inputs = [args if isinstance(args, str) else to_octave_arguments(args) for args in inputs]
        return checkers[exercise].check(f"{name}.m", port, inputs, vary=False)

    yield check
    for checker in checkers.values():
        checker.close()


@pytest.mark.parametrize(("exercise", "name"), list(own_functions()))
def test_both_languages_agree(check, monkeypatch, exercise, name):
    monkeypatch.chdir(octave_folder(exercise))
    specs = [spec for spec in SPECS if spec.label == f"{exercise}/{name}"]
    cases = [case for spec in specs for case in spec.cases[: len(spec.generators)]]
    inputs = INPUTS.get(name, []) + [tuple(case.values()) for case in cases]
    result = check(
        exercise, name, getattr(import_module(f"octport.course.{exercise}"), name), inputs
    )
    assert result.verdict.passes, result.describe()
    assert result.compared["call"] == len(inputs), result.describe()


@pytest.mark.parametrize(
    ("name", "right", "slip"),
    [
        ("featureNormalize", "ddof=1 if len(X) > 1 else 0", "ddof=0"),
        ("computeCost", "(2 * len(y))", "len(y)"),
        ("computeCost", "X @ theta - y", "(X @ theta - y).astype(np.float32).astype(float)"),
        ("gradientDescent", "= errors @ errors / (2 * m)", "= errors @ errors / m"),
        (
            "gradientDescent",
            "theta = theta - alpha / m * (X.T @ errors)",
            "for j in range(len(theta)): theta = theta - "
            "alpha / m * (X[:, j] @ (X @ theta - y)) * np.eye(len(theta))[j]",
        ),
        ("normalEqn", "    gram =", "    X, y = np.float32(X), np.float32(y)\n    gram ="),
    ],
    ids=["n for n-1", "1/m", "float32 inside", "1/m in the history", "not simultaneous", "float32"],
)
def test_a_slip_in_a_port_is_caught(check, name, right, slip):
    source = port_file("ex1", name).read_text()
    assert right in source
    namespace = {"__name__": "slipped", "np": np}
    exec(source.replace(right, slip), namespace)
    assert check("ex1", name, namespace[name], INPUTS[name][:8]).verdict is Verdict.DIFFERS


def test_both_languages_refuse_the_same_inputs():
    X, y = PROBLEMS[0]
    with oc.Octave(octave_folder("ex1")) as octave:
        for side in (octave, ex1):
            with pytest.raises((ValueError, oc.OctaveError), match="alpha = 0.03 is too large"):
                side.gradientDescent(X, y, [0, 0], 0.03, 1500)
            with pytest.raises((ValueError, oc.OctaveError), match=r"50.{1,2}2.*49"):
                side.computeCost(X, y[1:], [0, 0])
            # At the optimum the cost only jitters by rounding, which is not divergence.
            assert side.gradientDescent(X, X @ [0.1, 0.7], [0.1, 0.7], 0.01, 99)[1].max() < 1e-25


def test_a_borrowed_m_file_is_an_exact_copy():
    for exercise in DRIVERS:
        for path in octave_folder(exercise).glob("*.m"):
            home = port_file(exercise, path.stem).parent.name
            assert path.read_bytes() == (octave_folder(home) / path.name).read_bytes(), path
