"""The orientation of 1-D arguments, and the rank of results, in calls from Python to a port."""

import importlib
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

import octport as oc

u, v, w = np.array([1.0, 2, 4]), np.array([3.0, 5, 6]), np.array([0.5, -1.0])
A = np.array([[1.0, 2], [3, 5], [4, 1]])
S = np.array([[1.0, 2, 0], [3, 5, 1], [4, 1, 7]])
PREDICT = "function p = f(theta, X)\np = double(X * theta >= 0);"


def assert_result(actual, expected):
    assert np.shape(actual) == np.shape(expected)
    assert_allclose(actual, expected)


# The parameters and body of a function that no script calls, its arguments and its result.
UNSEEN_CASES = [
    ("X, t", "r = X * t;", (A, w), A @ w),
    ("x, X", "r = x * X;", (u, A), u @ A),
    ("x, X", "r = x * X;", (u, S), u @ S),
    ("x, y", "r = x' * y;", (u, v), u @ v),
    ("x, y", "r = x .* y + 1;", (u, v), u * v + 1),
    ("x", "r = sum(x .* (1:length(x)));", (u,), 17),
    ("x, n", "r = sum(x .* (1:n));", (u, 3), 17),
    ("x", "r = sum(x .* [1 2 3]);", (u,), 17),
    ("x", "r = sum(x .* [1; 2; 3]);", (u,), 17),
    ("x", "r = x - linspace(0, 1, numel(x));", (u,), [1, 1.5, 3]),
    ("x", "r = [0, x];", (u,), [0, 1, 2, 4]),
    ("x", "r = [0; x];", (u,), [0, 1, 2, 4]),
    ("x", "r = [x(2:end), x(1)];", (u,), [2, 4, 1]),
    ("x", "r = [ones(length(x), 1), x];", (u,), np.c_[np.ones(3), u]),
    ("x", "r = fliplr(x);", (u,), u[::-1]),
    ("x", "r = flipud(x);", (u,), u[::-1]),
    ("x", "r = sum(x, 2);", (u,), 7),
    ("x", "r = sum(x) / size(x, 2);", (u,), 7 / 3),
    ("x", "r = sum(x) / size(x, 1);", (u,), 7 / 3),
    ("x", "[m, n] = size(x); r = 0; for k = 1:n, r = r + x(k); end", (u,), 7),
    ("x", "r = 0; for k = 1:length(x), r = r + x(1, k); end", (u,), 7),
    ("x", "r = 0; for e = x, r = r + e * e; end", (u,), 21),
    ("x", "if size(x, 1) ~= 1, error('row expected'); end; r = 2 * x;", (u,), 2 * u),
    ("x", "if ~iscolumn(x), error('column expected'); end; r = 2 * x;", (u,), 2 * u),
    ("X, mu", "r = X - mu;", (A, w), A - w),
    ("X, c", "r = X - c;", (A, u), A - u[:, None]),
    ("t, X, y", "r = sum((t' * X' - y) .^ 2);", (w, A, v), ((A @ w - v) ** 2).sum()),
    ("t, X", "r = X * t;", (w, A[0]), A[0] @ w),
    ("y, K", "r = double(y == 1:K);", (u, 4), u[:, None] == np.arange(1, 5)),
    ("x, p", "r = x .^ (0:p);", (u, 1), np.vander(u, 2, increasing=True)),
    ("x, y", "r = x - y';", (u, w), u[:, None] - w),
    ("x", "r = x - x';", (u,), u[:, None] - u),
    ("x", "r = isequal(x, [1 2 4]);", (u,), True),
    ("x", "r = rows(num2str(x));", (u,), 1),
    ("x", "r = sum(x .* hanning(numel(x))');", (u,), 2),
    ("x", "r = diag(x);", (u,), np.diag(u)),
    ("x", "g = @(z) z .* (1:3); r = sum(g(x));", (u,), 17),
    ("x, s", "r = sum(x .* s.w);", (u, {"w": v[None, :]}), u @ v),
    ("X", "for k = 1:size(X, 2), X(:, k) = X(:, k) - mean(X(:, k)); end; r = X;", (u,), u - 7 / 3),
    ("A, y", "[Q, R] = qr(A); r = Q * (Q' * y');", (A, u), u),
    ("c, y", "r = c{1} * y';", (oc.cells([A]), w), A @ w),
    ("x, c", "r = sum(x .* c{1});", (u, oc.cells([v[:, None]])), u @ v),
    (
        "X, y, t",
        "r = X' * (X * t - y); r(2:end) = r(2:end) + t(2:end);",
        (u, np.ones((1, 1)), v),
        36 * u + [0, 5, 6],
    ),
    # Results with an axis of length 1 only because of the data.
    ("t, X, y", "r = sum((X * t - y) .^ 2);", (w, A[:1], np.ones((1, 1))), 6.25),
    ("t, X", "r = X * t;", (w, A[:1]), [-1.5]),
    ("x", "r = [ones(length(x), 1), x, x .^ 2];", (u[2:],), [[1, 4, 16]]),
    ("x, p", "r = zeros(numel(x), p); for k = 1:p, r(:, k) = x .^ k; end", (u, 1), u[:, None]),
    ("X, m", "r = X - m;", (A[:1], w), A[:1] - w),
    ("x", "r = 2 * x;", (u[:1],), [2]),
    ("x", "r = x' * x;", (u[2:],), 16),
    ("x", "r = x(x > 3);", (u,), [4]),
    ("x", "r = x(x > 9);", (u,), []),
    ("x", "r = []; for k = 1:numel(x), if x(k) > 3, r(end + 1) = k; end, end", (u,), [3]),
    ("x", "r = []; for k = 1:numel(x), if x(k) > 9, r = [r, k]; end, end", (u,), []),
    ("x", "r = 2 * x;", (u[:0],), []),
]


@pytest.mark.parametrize(("parameters", "body", "arguments", "expected"), UNSEEN_CASES)
def test_body_determines_orientation_and_rank(port, parameters, body, arguments, expected):
    function = port(f=f"function r = f({parameters})\n{body}\n")
    assert_result(function(*arguments), expected)


@pytest.mark.parametrize(
    ("parameters", "body", "arguments"),
    [
        ("x, y", "r = x * y';", (u, v)),
        ("x, y", "r = x - y';", (u, v)),
        ("x, y", "r = [x, y];", (u, v)),
        ("X, x", "r = X - x;", (S, u)),
        ("y, K", "r = y == 1:K;", (u, 3)),
        ("x, c", "r = sum(x .* c{1});", (u, oc.cells([v[None, :]]))),
        ("x, c", "r = x + c{1};", (u, oc.cells([v[None, :]]))),
    ],
)
def test_ambiguous_orientation_is_an_error(port, parameters, body, arguments):
    function = port(f=f"function r = f({parameters})\n{body}\n")
    with pytest.raises(oc.AssumptionError, match=r"f: .* 1-D argument [xy].* row or a column"):
        function(*arguments)


@pytest.mark.parametrize(
    ("body", "demo", "arguments", "expected"),
    [
        ("r = a - b;", "f(magic(3), [1 2 3]);", (S, u), S - u),
        ("r = a - b;", "f(magic(3), [1; 2; 3]);", (S, u), S - u[:, None]),
        ("r = a * b';", "f([1 2], [3 4]);", (u, v), u @ v),
        ("r = a * b';", "f([1; 2], [3; 4]);", (u, v), np.outer(u, v)),
        ("r = [a, b];", "f([1 2], [3 4]);", (u, v), np.r_[u, v]),
        ("r = [a, b];", "f([1; 2], [3; 4]);", (u, v), np.c_[u, v]),
        ("r = [a, b];", "f([1; 2], [3; 4]);", (u[:1], v[:1]), [[1, 3]]),
        ("r = exp(a) + b;", "f(magic(3), 1);", (u, 1), np.exp(u) + 1),
    ],
)
def test_observed_call_determines_orientation(port, body, demo, arguments, expected):
    function = port(f=f"function r = f(a, b)\n{body}\n", demo=demo)
    assert_result(function(*arguments), expected)


def test_orientation_is_inferred_through_calls(port):
    function = port(f="function r = f(x)\nr = sum(g(x));", g="function r = g(z)\nr = z .* (1:3);")
    assert function(u) == 17


def test_orientation_follows_a_global_variable(port, monkeypatch):
    monkeypatch.setattr(oc.globals, "weights", v[None, :], raising=False)
    assert port(f="function r = f(x)\nglobal weights\nr = sum(x .* weights);")(u) == u @ v


def test_error_names_the_orientation_that_was_chosen(port):
    function = port(f="function r = f(x, c)\nr = [c{1}, x];")
    with pytest.raises(oc.OctaveError, match="the 1-D argument x was passed as a column"):
        function(u, oc.cells([w[None, :]]))


def test_returned_handle_does_not_broadcast_silently(port):
    make_filter = port(f="function h = f(w)\nw = w(:)';\nh = @(x) w .* x;")
    with pytest.raises(oc.AssumptionError, match="row or a column"):
        make_filter(u)(v)


def test_1d_array_that_a_port_passes_on_is_a_column(port):
    function = port(f="function r = f(s)\nr = g(s.x)';", g="function r = g(z)\nr = 2 * z(:);")
    assert_result(function({"x": u}), 2 * u[None, :])


def test_accuracy_of_predictions_is_not_broadcast(port):
    predict = port(f=PREDICT, demo="f([1; 2], [1 2; 3 4; 5 6]);")
    assert (predict(w, A) == np.array([0, 0, 1])).mean() == 1
    assert predict(X=A, theta=w).shape == (3,)


def test_unknown_keyword_is_a_type_error(port):
    with pytest.raises(TypeError, match="unexpected keyword argument 'weights'"):
        port(f=PREDICT)(X=A, weights=w)


def test_lists_and_2d_arguments_keep_octave_shapes(port):
    predict = port(f=PREDICT, demo="f([1; 2], [1 2; 3 4; 5 6]);")
    assert predict([0.5, -1], A).shape == predict(w[:, None], A).shape == (3, 1)


def test_each_output_has_its_own_rank(port):
    function = port(
        f="function [J, g, H, name] = f(t, X)\nr = X * t; J = r' * r; g = r' * X; H = X' * X;\n"
        "name = 'loss';"
    )
    cost, gradient, hessian, name = function(w, A)
    assert (np.shape(cost), gradient.shape, hessian.shape, name) == ((), (2,), (2, 2), "loss")
    assert [np.shape(output) for output in function(w, A, nargout=2)] == [(), (2,)]
    assert function(w, A, nargout=1) == cost


def test_varargin_and_optional_parameters(port):
    function = port(f="function r = f(k, varargin)\nr = k * varargin{end};")
    assert_result(function(2, 0, u), 2 * u)


def test_calls_between_ports_keep_octave_shapes(port):
    function = port(f="function r = f(x)\nr = size(g(x(:)'));", g="function r = g(z)\nr = 2 * z;")
    assert_result(function(u), [1, 3])


def test_1d_call_after_a_ported_script_has_run(port):
    predict = port(f=PREDICT, demo="f([1; 2], [1 2; 3 4; 5 6]);")
    with np.errstate():
        importlib.import_module("demo")
    assert predict(w, A).shape == (3,)
    assert predict(w[:, None], A.astype("int32")).shape == (3, 1)


def test_released_port_takes_1d_arguments(tmp_path, monkeypatch):
    released = Path(__file__).parents[1] / "released" / "0.1.0" / "ex1"
    for name in ("gradientDescent", "computeCost"):
        shutil.copy(released / f"{name}.py.frozen", tmp_path / f"{name}.py")
        monkeypatch.setitem(sys.modules, name, None)  # so that the import is undone afterwards
        del sys.modules[name]
    monkeypatch.syspath_prepend(tmp_path)
    descend = importlib.import_module("gradientDescent").gradientDescent
    theta, history = descend(A, v, np.zeros(2), 0.01, 1)
    assert_result(theta, 0.01 / 3 * A.T @ v)
    assert history.shape == (1,)
