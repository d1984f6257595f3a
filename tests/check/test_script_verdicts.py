"""Right and wrong ports of small scripts: chaos, variables, handles, figures and solvers."""

import subprocess
import sys

import pytest

from octport.check.pairs import Pair
from octport.check.results import Verdict
from octport.check.runner import Checker
from octport.check.scripts import check_script
from octport.check.scripts.runner import ScriptRunner
from octport.check.scripts.variable_roles import VariableRoles
from octport.syntax.parser import parse

DIFFERS, SENSITIVE, UNCHECKED = Verdict.DIFFERS, Verdict.SENSITIVE, Verdict.UNCHECKED
NUMPY = "import numpy as np\n"
PYPLOT = NUMPY + "import matplotlib.pyplot as plt\n"
GENERATED = "# Ported from main.m by octport.\nimport octport as oc\n\noc.script()\n"


@pytest.fixture
def write_pair(tmp_path):
    def write(script, port):
        if not (tmp_path / "main.m").exists():  # rewriting it would invalidate the cached run
            (tmp_path / "main.m").write_text(script)
        (tmp_path / "main.py").write_text(port)
        return tmp_path / "main.m", tmp_path / "main.py"

    return write


@pytest.fixture
def compare_once(write_pair):
    """The differences in one run of the port, without the runs that investigate them."""

    def compare(script, port):
        runner = ScriptRunner(*write_pair(script, port), 60)
        actual = runner.run_port()
        assert not actual.error
        return runner.compare(actual)

    return compare


def list_subjects(differences):
    return [finding.subject for finding in differences.mismatches]


LOGISTIC_MAP = "x = 0.3; r = 3.9;\nfor k = 1:200\n  x = r*x*(1-x);\nend\nfprintf('%.4f\\n', x);\n"
REORDERED = "x = 0.3\nfor k in range(200):\n    x = 3.9 * (x - x * x)\nprint(f'x: {x:.4f}')\n"


ONE_TOO_FEW = GENERATED + (
    "x, r = 0.3, 3.9\nfor k in range(1, 200):\n    x = r * x * (1 - x)\noc.fprintf('%.4f\\n', x)"
)
LATE_CAP = REORDERED.replace("x)\n", "x)\n    if k > 150:\n        x = min(x, 0.9)\n")


def test_a_chaotic_loop_passes_only_as_the_same_computation(write_pair):
    for port, verdict, message in [
        (REORDERED, SENSITIVE, "when each step starts from Octave's state"),
        ("x = -1.5\nprint(f'{x:.4f}')", DIFFERS, "Octave never computes"),
        (REORDERED.replace("3.9", "3.9000001"), DIFFERS, "execution 1 of main.py:3"),
        (ONE_TOO_FEW, DIFFERS, "skips steps"),
        (LATE_CAP, DIFFERS, "main.py:5 sets x to 0.9"),
    ]:
        result = check_script(*write_pair(LOGISTIC_MAP, port), 60)
        assert result.verdict is verdict, result.describe()
        assert message in result.findings[0].message


def test_an_ill_conditioned_step_is_unchecked(write_pair):
    port = NUMPY + "n = np.arange(13)\nx = np.linalg.inv(1 / (n[:, None] + n + 1)).sum(axis=1)"
    result = check_script(*write_pair("A = hilb(13);\nx = A \\ ones(13, 1);", port), 60)
    assert result.verdict is UNCHECKED and "cannot be told" in result.reason


def test_integer_data_has_rounding_noise_and_counts_do_not(write_pair, compare_once):
    script = (
        "s = [2104 1600 2400 1416 3000 1985 1534]'; X = s .^ (0:4);\n"
        "y = [3999 3299 3690 2320 5399 3299 3149]';\n"
        "theta = inv(X' * X) * X' * y;\ncount = sum(y == 3299);\n"
    )
    port = NUMPY + (
        "u = np.array([2104, 1600, 2400, 1416, 3000, 1985, 1534]) / 2048\n"
        "y = np.array([3999, 3299, 3690, 2320, 5399, 3299, 3149])\n"
        "theta = np.polyfit(u, y, 4)[::-1] / 2048.0 ** np.arange(5)\ncount = 1"
    )
    assert list_subjects(compare_once(script, port)) == ["theta", "count"]
    result = check_script(*write_pair(script, port), 60)
    assert [finding.subject for finding in result.findings] == ["count"]


def test_generated_ports_of_edge_cases_pass(tmp_path):
    (tmp_path / "main.m").write_text(
        "a = 2;\na + 1\nwho\n"
        "total = 0;\nfor a = 1:2\n  for b = a+1:2\n    total = total + b;\n  end\nend\n"
        "scatter(1, 2, 20, 'r', 'filled'); hold on; scatter(2, 3, 5, 'b', 'filled');\n"
        "figure; pie([42, 85, 67, 20, 5]);\n"
        "figure; imshow(uint8(cat(3, magic(3), eye(3), ones(3))));\n"
    )
    subprocess.run([sys.executable, "-m", "octport", "port", tmp_path], check=True)
    result = check_script(tmp_path / "main.m", tmp_path / "main.py", 60)
    assert result.verdict.passes, result.describe()


def test_a_generated_port_differs_in_a_frame_and_in_a_handle(compare_once):
    script = "a = 2; f = @(x) a*x.^2;\nx = 1:5;\nfor k = 1:3\n  plot(x, k*x.^2); drawnow;\nend\n"
    port = GENERATED + (
        "a = 2\nf = lambda x: oc.mtimes(a, oc.power(x, 3))\nx = oc.colon(1, 5)\n"
        "for k in range(1, 4):\n    oc.plot(x, k * x ** 3)\n    oc.drawnow()\noc.plot(x, x)"
    )
    subjects = list_subjects(compare_once(script + "plot(x, x);", port))
    assert subjects == ["f(0.7)", "figure 1 at drawnow (view 1), line 1, ydata"]


def test_an_index_may_be_zero_based_and_a_count_may_not(compare_once):
    script = "v = [2 1 3 3 1 2];\nn = sum(v > 1);\nw = v(n);\n[~, best] = max(v);"
    port = "v = [2, 1, 3, 3, 1, 2]\nn = 3\nw = v[n]\nbest = v.index(3)"
    assert list_subjects(compare_once(script, port)) == ["n"]


def test_indices_are_inferred_from_their_sources_and_uses():
    script = """
        high = find(sum(A) > 2)'; first = min(high); [top, best] = max(v);
        lo = 1; hi = numel(v); mid = floor((lo + hi) / 2); x = v(mid); hi = mid - 1;
        c = 0; c++; w(c) = 1; n = numel(v) - 1; y = v(n); m = 3; head = v(1:m);
    """
    roles = VariableRoles(parse(script, "main.m"), set())
    names = {"high", "first", "top", "best", "lo", "hi", "mid", "x", "c", "n", "m", "v"}
    assert roles.indices & names == {"high", "first", "best", "lo", "hi", "mid"}


def test_a_renamed_result_is_compared_and_a_missing_one_is_unchecked(compare_once):
    script = "A = [4 1; 1 3]; b = [1; 2];\nx = A \\ b;\ndisp('the system has been solved')"
    port = NUMPY + "A = np.array([[4.0, 1], [1, 3]])\nb = np.array([1.0, 2])\nprint('solved')\n"
    assert compare_once(script, port + "solution = np.linalg.solve(A, b)").verdict.passes
    wrong = compare_once(script, port + "solution = 2 * np.linalg.solve(A, b)")
    assert list_subjects(wrong) == ["x (the port's solution)"]
    assert compare_once(script, port).verdict is UNCHECKED


def test_a_printed_word_and_a_coarse_number_are_reported(compare_once):
    script = "x = 17;\nif isprime(x), disp('prime'); else disp('not prime'); end\n"
    port = "x = 17\nprint('prime' if x % 2 == 0 else 'not prime')\nprint(f'{0.49:.0f}')"
    findings = compare_once(script + "fprintf('%.4f\\n', 0.2371);", port).findings
    assert [finding.verdict for finding in findings] == [UNCHECKED, DIFFERS]


def test_handles_are_compared_on_vectors_and_inside_cells(compare_once):
    script = (
        "rate = 1; A = rate * [2 1; 1 3];\ncost = @(w) sum((A*w - 1).^2); fs = {@sin, @(x) 2*x};"
    )
    port = NUMPY + (
        "rate = np.abs\nA = np.array([[2, 1], [1, 3]])\nfs = [np.sin, lambda x: 3 * x]\n"
        "def cost(w):\n    return np.sum((A @ w + 1) ** 2)"
    )
    subjects = list_subjects(compare_once(script, port))
    assert [subject.partition("(")[0] for subject in subjects] == ["cost", "fs{2}"]


def test_labels_legends_scales_and_frames_of_matplotlib(compare_once):
    script = (
        "x = 1:5; h = semilogy(x, x.^2, x, x.^3); legend('square', 'cube'); xlabel x; ylabel y\n"
        "for k = 1:2, set(h(1), 'ydata', k * x); drawnow; end"
    )
    port = PYPLOT + (
        "x = np.arange(1, 6)\nlines = plt.semilogy(x, x**2, x, x**3)\n"
        "plt.legend(['square', 'cube']); plt.xlabel('x'); plt.ylabel('y')\n"
        "for k in (1, 2):\n    lines[0].set_ydata(k * x)\n    plt.pause(0.1)"
    )
    assert compare_once(script, port).verdict.passes
    wrong = port.replace("'square', 'cube'", "'cube', 'square'").replace("semilogy", "plot")
    wrong = wrong.replace("xlabel('x'); plt.ylabel", "ylabel('x'); plt.xlabel")
    parts = [subject.partition(", ")[2] for subject in list_subjects(compare_once(script, wrong))]
    assert parts == ["line 1, legend", "line 2, legend", "xlabel", "ylabel", "yscale"]
    wrong_frame = compare_once(script, port.replace("(1, 2)", "(3, 2)"))
    assert list_subjects(wrong_frame) == ["figure 1 at drawnow (view 1), line 1"]


def test_tick_labels_bar_positions_error_bars_and_pies(compare_once):
    script = (
        "subplot(2, 2, 1); barh([4 5 6]); set(gca, 'yticklabel', {'a', 'b', 'c'});\n"
        "subplot(2, 2, 2); bar([10 20 40], [1 2 3]);\n"
        "subplot(2, 2, 3); errorbar(1:2, [3 4], [0.1 0.2]);\n"
        "subplot(2, 2, 4); pie([1 50 3], [0 1 0], {'p', 'q', 'r'});"
    )
    port = PYPLOT + (
        "first, second, third, fourth = plt.subplots(4)[1]\n"
        "first.barh(['a', 'b', 'c'], [4, 5, 6])\nsecond.bar([10, 20, 40], [1, 2, 3])\n"
        "third.errorbar([1, 2], [3, 4], [0.1, 0.2])\nfourth.pie([1, 50, 3], labels=list('pqr'))"
    )
    assert list_subjects(compare_once(script, port)) == []
    faults = {
        "yticklabel": ("'a', 'b'", "'b', 'a'"),
        "bar 1, xdata": ("40", "30"),
        "errorbar 1, bounds": ("0.2", "0.3"),
        "pie 1": ("50", "51"),
    }
    for part, edit in faults.items():
        subjects = list_subjects(compare_once(script, port.replace(*edit)))
        assert [subject.split(", ", 2)[2] for subject in subjects] == [part]


def test_scipy_may_have_its_own_options_and_a_cost_function_that_prints(compare_once):
    script = (
        "1;\nfunction J = cost(t)\n  J = (t(1) - 1)^2 + (t(2) + 2)^4 + t(1) * t(2)\nend\n"
        "options = optimset('MaxIter', 400);\n[theta, J, info] = fminunc(@cost, [0; 0], options);\n"
        "[t, y] = ode45(@(t, y) -y * t, [0 2], 1);"
    )
    port = (
        "from scipy import integrate, optimize\ndef cost(t):\n"
        "    print(J := (t[0] - 1) ** 2 + (t[1] + 2) ** 4 + t[0] * t[1])\n    return J\n"
        "options = {'maxiter': 400}\n"
        "fit = optimize.minimize(fun=cost, x0=[0, 0], options=options)\n"
        "theta, J, info = fit.x, fit.fun, fit.status\n"
        "solution = integrate.solve_ivp(lambda t, y: -y * t, (0, 2), [1])\n"
        "t, y = solution.t, solution.y.T"
    )
    differences = compare_once(script, port)
    assert differences.verdict.passes and differences.compared["solver call"] == 2
    wrong = compare_once(script, port.replace("(0, 2)", "(0, 3)").replace("** 4", "** 2"))
    assert list_subjects(wrong)[:2] == [
        "output 1 of the function given to fminunc",
        "the time span of ode45",
    ]


def test_an_error_in_a_hook_is_internal_and_keeps_its_traceback(write_pair):
    port = GENERATED + "import octport.runtime.figures.data as data\ndata._axes = None\noc.plot(1)"
    script, port = write_pair("x = 1;", port)
    with Checker([pair := Pair(script, port, "main.m")]) as checker:
        result = checker.check(pair)
    assert result.verdict is UNCHECKED and "the check itself failed" in result.reason
    assert "take_snapshot" in result.traceback and "TypeError" in result.traceback
