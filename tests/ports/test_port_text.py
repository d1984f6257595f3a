"""What ports look like."""

import ast
import textwrap

import numpy as np
import pytest

import octport as oc
from octport.backends.python.modules import create_port_policy, emit_module
from octport.execution import load_function, run_script
from octport.porting import writer

COST = """function J = computeCost(X, y, theta)
% The mean squared error, halved.
J = sum((X * theta - y) .^ 2) / (2 * length(y));
end
"""
DESCENT = """function [theta, J_history] = gradientDescent(X, y, theta, alpha, num_iters)
% Take num_iters steps downhill.
m = length(y); % training examples
J_history = zeros(num_iters, 1);

for step = 1:num_iters
    theta = theta - alpha / m * (X' * (X * theta - y));
    J_history(step) = computeCost(X, y, theta);
end
"""
DRIVER = """data = load('houses.txt');
X = [ones(rows(data), 1), data(:, 1)]; y = data(:, 2);
theta = gradientDescent(X, y, zeros(2, 1), 0.01, 100)
"""


@pytest.fixture
def exercise(tmp_path):
    files = {"computeCost.m": COST, "gradientDescent.m": DESCENT, "driver.m": DRIVER}
    for name, text in {**files, "houses.txt": "1,2\n2,4.5\n3,5.5\n"}.items():
        (tmp_path / name).write_text(text)
    return tmp_path


def ported(folder, source, name="sample"):
    (folder / f"{name}.m").write_text(source, "utf-8")
    return emit_module(create_port_policy(folder), name).text


def test_a_function_becomes_plain_numpy(exercise):
    assert emit_module(create_port_policy(exercise), "gradientDescent").text == textwrap.dedent('''\
        import numpy as np
        import octport as oc

        from computeCost import computeCost


        @oc.function
        def gradientDescent(X: oc.Matrix, y: oc.Column, theta: oc.Column, \
alpha: float, num_iters: int):
            """Take num_iters steps downhill."""
            m = len(y)  # training examples
            J_history = np.zeros((num_iters, 1))

            for step in range(num_iters):
                theta = theta - alpha / m * (X.T @ (X @ theta - y))
                J_history[step, 0] = computeCost(X, y, theta)
            return theta, J_history
        ''')


def test_a_port_takes_what_python_callers_have_and_refuses_the_rest(exercise):
    writer.port_path(exercise, writer.Options())
    descend = load_function(exercise / "gradientDescent.py")
    X, y = np.array([[1, 1], [1, 2]]), np.array([[2], [4]])
    theta, history = descend(X, y, [0, 0], 0.1, num_iters=1.0)
    assert theta == pytest.approx(np.array([[0.3], [0.5]]))
    assert history.shape == (1, 1)
    with pytest.raises(oc.AssumptionError, match="y must be a real column vector, not a 1x2"):
        descend(X, y.T, [0, 0], 0.1, 1)
    with pytest.raises(oc.AssumptionError, match="num_iters must be a whole number"):
        descend(X, y, [0, 0], 0.1, 1.5)
    with pytest.raises(oc.AssumptionError, match="X must be a real matrix, not a 2x2 complex"):
        descend(X * 1j, y, [0, 0], 0.1, 1)


def test_a_data_file_that_changed_kind_is_refused_not_misread(tmp_path):
    from scipy.io import savemat

    savemat(tmp_path / "d.mat", {"y": np.ones((3, 1))})
    (tmp_path / "s.m").write_text("load d.mat\ndisp(y' * y)\n")
    writer.port_path(tmp_path, writer.Options())
    savemat(tmp_path / "d.mat", {"y": np.ones((3, 2))})
    with pytest.raises(oc.AssumptionError, match="y in d.mat must be a real column vector"):
        run_script(tmp_path / "s.py")


def test_a_failed_assumption_is_not_swallowed_by_catch(tmp_path):
    (tmp_path / "half.m").write_text("function y = half(x)\ny = x / 2;\n")
    (tmp_path / "safe.m").write_text("function y = safe(x)\ntry, y = half(x); catch, y = 0; end\n")
    (tmp_path / "s.m").write_text("safe(1)\n")
    writer.port_path(tmp_path, writer.Options())
    port = tmp_path / "safe.py"
    port.write_text(port.read_text().replace("x: float", "x"))
    with pytest.raises(oc.AssumptionError):
        load_function(port)(np.ones((2, 2)))


def test_comments_blank_lines_and_spellings_survive(tmp_path):
    source = """%% Section one
    x = 1e3; % trailing

    %{
    in a block
    %}
    if x > 0.50 % on the test
      # hash
    else % on else
      y = [1, ... continued
           2];
    end % on end
    """
    assert ported(tmp_path, textwrap.dedent(source)).split("oc.script()\n\n")[1].split("\n") == [
        "# %% Section one",
        "x = 1e3  # trailing",
        "",
        "#    in a block",
        "if x > 0.50:  # on the test",
        "    # hash",
        "    pass",
        "else:  # on else",
        "    y = np.array([[1, 2]], dtype=float)  # continued",
        "# on end",
        "",
    ]


HOSTILE = [
    '"""',
    "'''",
    "\\",
    "\\N{x}",
    "{0}",
    '"); import os #',
    "\x0c",
    "\u2028",
    "coding: rot13",
]


@pytest.mark.parametrize("text", HOSTILE)
def test_text_stays_text(tmp_path, text):
    literal = text.replace("'", "''")
    source = (
        f"function r = sample()\n% help {text}\nr = '{literal}'; % note {text}\n% {text}\nend\n"
    )
    tree = ast.parse(ported(tmp_path, source))
    assert [type(node) for node in tree.body] == [ast.Import, ast.FunctionDef]
    assert [type(node) for node in tree.body[1].body] == [ast.Expr, ast.Assign, ast.Return]
    assert load_function(tmp_path / "sample.m")() == text


def test_long_lines_are_wrapped(tmp_path):
    terms = " + ".join(f"first_value * {k}" for k in range(2, 30))
    text = ported(tmp_path, f"first_value = 0.5;\ntotal = 1; total *= {terms};\ndisp({terms});\n")
    assert max(map(len, text.split("\n"))) <= 100


def test_a_function_loaded_from_its_source_assumes_nothing(tmp_path):
    (tmp_path / "outer.m").write_text(
        "function [r, t] = outer(a)\nr = a / 2; t = inner(@(x) x + a);"
    )
    (tmp_path / "inner.m").write_text("function t = inner(f)\nt = func2str(f);")
    assert load_function(tmp_path / "outer.m")(np.int32(5)) == (3, "@(x) x + a")


ELIMINATION = """function A = eliminate(A, n)
for k = 1:n
  [~, p] = max(abs(A(k:n, k)));
  row = A(k, :); A(k, :) = A(p + k - 1, :); A(p + k - 1, :) = row;
  for i = k + 1:n
    A(i, k:end) = A(i, k:end) - A(i, k) / A(k, k) * A(k, k:end);
  end
end
"""


def test_a_function_that_nothing_calls_is_read_by_its_uses(tmp_path):
    text = ported(tmp_path, ELIMINATION, "eliminate")
    assert "def eliminate(A: oc.Matrix, n: int):" in text
    assert "oc.index" not in text and "oc.assign" not in text
    writer.port_path(tmp_path, writer.Options())
    assert load_function(tmp_path / "eliminate.py")([[1, 2], [2, 2]], 2).tolist() == [
        [2, 2],
        [0, 1],
    ]


@pytest.mark.parametrize(
    "body, signature",
    [
        ("y = a(b) + 1;", "a, b"),
        ("y = a(1) + numel(a) + b;", "a: oc.Matrix, b: oc.Matrix"),
        ("y = a - '0' + b{1};", "a, b"),
        ("y = a .* exp(2i * b);", "a: oc.ComplexMatrix, b: oc.ComplexMatrix"),
        ("y = 0:a:b;", "a: float, b: float"),
    ],
)
def test_text_handles_and_complex_numbers_are_not_guessed_away(tmp_path, body, signature):
    assert f"def sample({signature}):" in ported(tmp_path, f"function y = sample(a, b)\n{body}\n")


def test_a_function_that_another_folder_calls_takes_anything(tmp_path, capsys):
    for name, text in {
        "tools/twice.m": "function y = twice(x)\ny = 2 * x;\n",
        "lab/main.m": "addpath('../tools');\nprintf('%d\\n', imag(twice(3i)));\n",
    }.items():
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_text(text)
    writer.port_path(tmp_path, writer.Options())
    run_script(tmp_path / "lab" / "main.py")
    assert capsys.readouterr().out == "6\n"
