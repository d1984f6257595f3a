"""`octport grade` on students' directories, through real Octave, the translator and Python."""

import csv
import shutil
from pathlib import Path

import pytest

from octport.course import octave_folder
from octport.grading.grades import Status
from octport.grading.runner import find_students, grade_students
from octport.grading.submissions import find_submissions

COST = "function J = computeCost(X, y, theta)\nJ = sum((X * theta - y) .^ 2) / ({})\nend\n"
TEMPLATE_SECTION = (
    "% ====== YOUR CODE HERE ======\n% Instructions\n{}\n% ==========================\n"
)
DESCENT = """function [theta, J_history] = {name}(X, y, theta, alpha, num_iters)
for step = 1:num_iters
  {update}
  J_history(step) = computeCost(X, y, theta);
end
end
"""
OCTAVE_SUBMISSIONS = {
    "warmUpExercise.m": "function A = warmUpExercise()\nA = eye(5;\nend\n",
    "computeCost.m": COST.format("numel(y)"),
    "gradientDescent.m": DESCENT.format(
        name="gradientDescent",
        update="theta -= alpha * X' * (X * theta - y) / numel(y); plot(theta);",
    ),
    "gradientDescentMulti.m": DESCENT.format(
        name="gradientDescentMulti",
        update="for j = 1:numel(theta), theta(j) -= alpha * mean((X * theta - y) .* X(:, j)); end",
    ),
    "featureNormalize.m": "function [X, mu, sigma] = featureNormalize(X)\n"
    "mu = mean(X); sigma = std(X); X = (X - repmat(mu, 47, 1)) ./ sigma;\nend\n",
    "normalEqn.m": "function theta = normalEqn(X, y)\n"
    f"theta = zeros(columns(X), 1);\n{TEMPLATE_SECTION.format('')}end\n",
    "computeCostMulti.m": "function J = computeCostMulti(X, y, theta)\n"
    f"J = 0;\n{TEMPLATE_SECTION.format('j = 1;')}end\n",
}
PYTHON_SUBMISSIONS = """import numpy as np
import a_library_that_is_absent

data = np.loadtxt("absent.txt")


def sigmoid(z):
    return 1 / (1 + np.exp(-z))


def cost_function(theta, X, y):  # theta 1-D, as from SciPy, and y a column
    h = sigmoid(X @ theta[:, None])
    return -np.mean(y * np.log(h) + (1 - y) * np.log(1 - h)), X.T @ (h - y) / len(y)


def costFunctionReg(theta, X, y, rate):
    J, grad = cost_function(theta, X, y)
    return J + rate * theta @ theta / (2 * len(y)), grad.ravel() + rate * theta / len(y)


def predict(theta, X):
    pass
"""


def grade_directory(directory, timeout=60):
    """The grades by function name."""
    (grades,) = grade_students({"": directory}, timeout).values()
    return {grade.submission.function_name: grade for grade in grades}


def test_the_same_verdicts_with_and_without_octave(tmp_path, write_files, engine):
    grades = grade_directory(write_files(OCTAVE_SUBMISSIONS, tmp_path / "第 1 周"))
    assert {name: grade.status for name, grade in grades.items()} == {
        "warmUpExercise": Status.FAILED,
        "computeCost": Status.WRONG,
        "gradientDescent": Status.RIGHT,
        "featureNormalize": Status.FAILED,
        "computeCostMulti": Status.WRONG,
        "gradientDescentMulti": Status.WRONG,
        "normalEqn": Status.NOT_ATTEMPTED,
    }
    assert grades["computeCost"].cause == "1/m in place of 1/(2m)"
    assert "J_history comes from computeCost" in grades["gradientDescent"].reason
    assert "non-simultaneous" in grades["gradientDescentMulti"].cause
    assert "hard-coded size" in grades["featureNormalize"].cause
    assert "featureNormalize.m:2" in grades["featureNormalize"].evidence["error"]


def test_the_references_are_right_with_and_without_octave(tmp_path, run_grade, engine):
    for exercise in ("ex4", "ex7"):
        shutil.copytree(octave_folder(exercise), tmp_path / exercise)
    before = sorted(tmp_path.rglob("*"))
    result = run_grade(tmp_path)
    assert (result.exit_code, result.stdout.splitlines()[-1]) == (0, "9 right"), result.output
    assert sorted(tmp_path.rglob("*")) == before


def test_python_submissions_in_one_script(write_files, run_grade):
    result = run_grade(write_files({"week3.py": PYTHON_SUBMISSIONS}))
    assert result.exit_code == 1
    assert result.stdout.splitlines()[-1] == "2 right, 1 not attempted, 1 wrong"
    for text in ("input: costFunctionReg(np.array(", "your J:", "right J:", "regularised bias"):
        assert text in result.stdout


def test_a_failure_in_a_callee_names_the_callee(write_files):
    source = (
        "def linearRegCostFunction(X, y, theta, rate):\n    return 1 / 0\n"
        "def validationCurve(X, y, Xval, yval):\n    return linearRegCostFunction(X, y, 0, 0)\n"
    )
    curve = grade_directory(write_files({"ex5.py": source}))["validationCurve"]
    assert curve.status is Status.FAILED
    assert "calls linearRegCostFunction" in curve.cause


def test_submissions_are_found_in_any_layout_and_handouts_are_not(write_files):
    files = {
        "a/predict.m": b"% \xc4\xe3\xba\xc3\r\nfunction p = predict(theta, X)\r\n",
        "b/c/predict.m": "\ufefffunction p = predict(Theta1, ...\n Theta2, X)\n",
        "b/c/oneVsAll.m": "",
        "b/c/sigmoid.m": "",
        "d/nnCostFunction.m": "",
        "d/predict.m": "function p = predict(Theta1, Theta2, X)\n",
        "e/line.py": "def compute_cost(X, y, theta): ...\ndef predict(X, theta): ...\n",
        "e/broken.py": "def pca(X):\n    return (\n",
        "f/activations.py": "sigmoid = lambda z: z\n",
        "g/script.py": "def computeCost(theta): ...\ncostFunction = lambda theta: 0\n",
        "env/lib/site-packages/other.py": "def pca(X): ...\n",
        "__MACOSX/a/._predict.m": "",
    }
    submissions = find_submissions(write_files(files))
    assert [(item.spec.label, item.file.parent.name) for item in submissions] == [
        ("ex1/computeCost", "e"),
        ("ex2/sigmoid", "f"),
        ("ex2/predict", "a"),
        ("ex3/oneVsAll", "c"),
        ("ex3/predict", "c"),
        ("ex4/nnCostFunction", "d"),
        ("ex7/pca", "e"),
    ]


def test_a_class_goes_into_one_sheet_whatever_one_student_does(tmp_path, write_files, run_grade):
    right_source = "def computeCost(X, y, theta):\n    return ((X @ theta - y) ** 2).mean() / 2\n"
    files = {
        "=SUM(1,2)/cost.py": right_source,
        "@quits/cost.py": "import os\ndef computeCost(X, y, theta):\n    os._exit(3)\n",
        "loops/computeCost.m": "function J = computeCost(X, y, theta)\nwhile true, end\nend\n",
        "nothing/notes.txt": "",
        "李雷/computeCost.m": COST.format("2 * numel(y)"),
    }
    sheet = tmp_path / "grades.csv"
    result = run_grade(
        "--students", write_files(files, tmp_path / "class"), "--csv", sheet, "--timeout", 5
    )
    assert result.exit_code == 1
    with open(sheet, encoding="utf-8-sig", newline="") as file:
        rows = [
            (row["student"], row["right"], row["ex1/computeCost"]) for row in csv.DictReader(file)
        ]
    assert rows == [
        ("'=SUM(1,2)", "1", "right"),
        ("'@quits", "0", "failed"),
        ("loops", "0", "failed"),
        ("nothing", "0", "missing"),
        ("李雷", "1", "right"),
    ]


def test_students_whose_directories_share_a_name_stay_apart(tmp_path):
    assert len(find_students([tmp_path / "ann/ex1", tmp_path / "bo/ex1"])) == 2


def test_finding_nothing_is_not_a_pass(tmp_path, run_grade):
    result = run_grade(tmp_path)
    assert (result.exit_code, result.stdout.strip()) == (3, "no answers found")


@pytest.mark.parametrize(
    "directory",
    sorted(Path(__file__).with_name("regressions").glob("[a-z]*")),
    ids=lambda directory: directory.name,
)
def test_regression_gets_the_status_in_its_name(directory):
    (grade,) = grade_directory(directory).values()
    assert grade.status == directory.name.partition("_")[0], grade.reason


def test_python_submissions_import_their_repositorys_packages(write_files):
    sigmoid = "import numpy as np\ndef logistic(z):\n    return 1 / (1 + np.exp(-z))\n"
    files = {
        "ml/__init__.py": "",
        "ml/activations.py": sigmoid,
        "ml/week3/__init__.py": "",
        "ml/week3/relative.py": "from ..activations import logistic\n"
        "def predict(theta, X):\n    return logistic(X @ theta) >= 0.5\n",
        "week5/script.py": "import os\nimport ml.activations as module\nos.chdir('C:/absent')\n"
        "from an_absent_library import *\n"
        "def sigmoidGradient(z):\n    return module.logistic(z) * module.logistic(-z)\n",
    }
    grades = grade_directory(write_files(files))
    assert {name: grade.status for name, grade in grades.items()} == {
        "predict": Status.RIGHT,
        "sigmoidGradient": Status.RIGHT,
    }


def test_a_package_reads_the_grading_vocabulary_in_place_of_its_own(write_files):
    source = """import pathlib
from .solvers import stem_email
def processEmail(text):
    words = pathlib.Path(__file__).with_name("vocab.txt").read_text().split()[1::2]
    return [words.index(stem) + 1 for stem in stem_email(text) if stem in words]
"""
    solvers = Path(__file__).with_name("variants") / "helpers/solvers.py"
    files = {"__init__.py": "", "solvers.py": solvers.read_text(), "spam.py": source}
    directory = write_files({f"week7/{name}": text for name, text in files.items()})
    write_files({"week7/vocab.txt": "1 own"})
    assert grade_directory(directory)["processEmail"].status is Status.RIGHT
    assert (directory / "week7/vocab.txt").read_text() == "1 own"


def test_submissions_change_nothing_outside_the_scratch_copy(tmp_path, write_files, engine):
    student, outside = tmp_path / "student", tmp_path / "outside.txt"
    outside.write_text("unchanged")
    files = {
        "sigmoid.m": f"function g = sigmoid(z)\ndlmwrite(['{outside.parent}' '/outside.txt'], z);\n"
        "g = 1 ./ (1 + exp(-z));\nend\n",
        "predict.m": f"function p = predict(theta, X)\ncd('{student}');\n"
        "dlmwrite('log.txt', theta);\np = X * theta >= 0;\nend\n",
        "week1.py": "import os\nimport numpy as np\n"
        f"def normalEqn(X, y):\n    os.remove({str(outside)!r})\n"
        f"def warmUpExercise():\n    os.chdir({str(student)!r})\n"
        "    np.savetxt('log.txt', np.eye(5))\n    return np.eye(5)\n",
        "costFunction.m": "function [J, grad] = costFunction(theta, X, y)\nerror('own');\nend\n",
        "log.txt": "unchanged",
    }
    grades = grade_directory(write_files(files, student))
    assert outside.read_text() == "unchanged"
    assert {file.name: file.read_text() for file in student.iterdir()} == files
    assert {name: grade.status for name, grade in grades.items()} == {
        "warmUpExercise": Status.RIGHT,
        "normalEqn": Status.UNCHECKED,
        "sigmoid": Status.UNCHECKED,
        "costFunction": Status.FAILED,
        "predict": Status.RIGHT,
    }
    assert "sigmoid.m:2" in grades["sigmoid"].reason
    assert "week1.py:4" in grades["normalEqn"].reason


def test_a_wrong_callee_does_not_excuse_a_capped_descent(write_files):
    update = "theta -= (step <= 100) * alpha * X' * (X * theta - y) / numel(y);"
    files = {
        "computeCost.m": COST.format("numel(y)").replace(")\nend", ");\nend"),
        "gradientDescent.m": DESCENT.format(name="gradientDescent", update=update),
    }
    assert grade_directory(write_files(files))["gradientDescent"].status is Status.WRONG


def test_an_internal_error_keeps_its_traceback(write_files, run_grade, monkeypatch):
    def raise_internal_error(spec, case_index, result):
        if spec.name == "warmUpExercise":
            raise KeyError("planted")

    monkeypatch.setattr("octport.grading.evaluation.evaluate_case", raise_internal_error)
    source = "def warmUpExercise():\n    return 1\ndef normalEqn(X, y):\n    return 1\n"
    result = run_grade(write_files({"week1.py": source}))
    assert (result.exit_code, result.stdout.splitlines()[-1]) == (3, "1 right, 1 unchecked")
    assert "internal error: KeyError: 'planted'" in result.stdout
    assert "in raise_internal_error" in result.stderr
