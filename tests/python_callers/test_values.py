"""The classes of arguments, callbacks and solvers in calls from Python to a port."""

import importlib
import subprocess
import sys
from functools import partial

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import minimize

import octport as oc
from octport.runtime.boundary import python_calls

X, y, w = np.array([[1.0, 1], [1, 2], [1, 4]]), np.array([1.0, 2, 2]), np.zeros(2)
LOSS = "function [J, g] = sqLoss(w, X, y)\nr = X * w - y;\nJ = sum(r .^ 2) / 2;\ng = X' * r;"
LOSS_DEMOS = [
    "[J, g] = sqLoss([0; 0], [1 1; 1 2; 1 4], [1; 2; 2]);",
    "load missing.mat\nfminunc(@(t) sqLoss(t, X, y), [0; 0]);",
    "",
]
INTEGER_DTYPES = [f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)]


@pytest.mark.parametrize("demo", LOSS_DEMOS)
def test_python_callers(port, demo):
    loss = port(sqLoss=LOSS, demo=demo)
    data = [(X.astype(dtype), y.astype(dtype)) for dtype in [*INTEGER_DTYPES, "float32", "float64"]]
    data += [
        (pd.DataFrame(X).astype(dtype), pd.Series(y).astype(dtype))
        for dtype in ["float64", "int32", "Int64", "UInt8", "Float64", "object", "category"]
    ]
    data.append((pd.DataFrame({"bias": [True] * 3, "size": [1, 2, 4]}), pd.Index(y)))
    for features, labels in data:
        cost, gradient = loss(w, features, labels)
        assert (cost, gradient.tolist()) == (4.5, [-5, -13])
        assert loss(w + 0.25, features, labels)[0] == 1.1875
    assert loss(w[:, None], X, y[:, None])[1].shape == (2, 1)
    assert loss(w[:, None], pd.DataFrame(X), pd.DataFrame(y))[1].shape == (2, 1)
    expected = np.linalg.lstsq(X, y)[0]
    assert_allclose(minimize(loss, w, args=(X, y), jac=True).x, expected, atol=1e-4)
    assert_allclose(minimize(partial(loss, nargout=1), w, args=(X, y)).x, expected, atol=1e-4)


def test_minimize_in_one_variable(port):
    cost = port(f="function J = f(x)\nJ = (x - 3) ^ 2;", demo="f(1);")
    assert_allclose(minimize(cost, 0).x, [3], atol=1e-5)


@pytest.mark.parametrize("dtype", INTEGER_DTYPES)
def test_2d_integer_arrays_and_numpy_scalars_are_numbers(port, dtype):
    scale = port(f="function r = f(A, k)\nr = A * k / 8;", demo="f(magic(3), 0.5);")
    assert scale(np.full((2, 2), 100, dtype), np.dtype(dtype).type(3)).tolist() == [[37.5] * 2] * 2


def test_integer_class_is_kept_where_the_octave_code_uses_it(port):
    brighten = port(f="function r = f(x)\nr = x + 100;", demo="f(uint8([1 200]));")
    pixels = np.array([1, 200], "uint8")
    assert brighten(pixels).tolist() == [101, 255]
    assert brighten(pixels[None, :]).tolist() == [[101, 255]]


def test_integer_class_is_dropped_where_the_octave_code_converts_it(port):
    halve = port(f="function r = f(x)\nr = x / 2;", demo="load a.mat\nf(x); double(imread('b'));")
    assert halve(np.array([1, 3], "uint8")).tolist() == [0.5, 1.5]


def test_integer_class_is_kept_for_a_class_test(port):
    assert port(f="function r = f(x)\nr = class(x);")(np.ones(2, "int16")) == "int16"


def test_integer_class_from_a_port_is_not_converted(port):
    function = port(f="function r = f(x)\nr = g(int32(x));", g="function r = g(z)\nr = z / 2;")
    assert function(np.array([1.0, 3])).tolist() == [1, 2]


def test_missing_values_become_nan(port):
    double = port(f="function r = f(x)\nr = 2 * x;")
    columns = [pd.Series([1, None], dtype=dtype) for dtype in ("Int64", "Float64", "object")]
    columns += [pd.Series([True, pd.NA], dtype="boolean"), np.ma.array([1, 5], mask=[0, 1])]
    for column in columns:
        assert_allclose(double(column), [2, np.nan])


@pytest.mark.parametrize(
    ("argument", "message"),
    [
        (pd.Series(["1", "2"]), "f: x must hold only numbers, but holds '1'"),
        (pd.DataFrame({"size": [1], "city": ["Oslo"]}), "f: x must hold only numbers.*'Oslo'"),
        (pd.Series(pd.to_datetime(["2020-01-01"])), "f: x has dtype datetime64"),
    ],
)
def test_non_numeric_column_is_an_error(port, argument, message):
    with pytest.raises(oc.AssumptionError, match=message):
        port(f="function r = f(x)\nr = 2 * x;")(argument)


def test_string_series_is_a_cell_array(port):
    count = port(f="function r = f(words)\nr = cellfun(@numel, words);")
    assert count(pd.Series(["a", "abc"])).tolist() == [1, 3]


def test_dict_may_hold_series(port):
    total = port(f="function r = f(s)\nr = sum(s.x) / 2;")
    assert total({"x": pd.Series([1, 2], dtype="int32")}) == 1.5


def test_arguments_are_neither_modified_nor_aliased(port):
    function = port(f="function [a, b] = f(a, b)\na(1) = 9;", demo="f([1; 2], [3; 4]);")
    for first in (y.copy(), pd.Series(y), pd.DataFrame(y)):
        second = y.copy()
        modified, unmodified = function(first, second)
        unmodified[0] = 7
        assert modified.tolist() == [9, 2, 2]
        assert np.ravel(first).tolist() == second.tolist() == [1, 2, 2]


@pytest.mark.parametrize("start", ["[1 2]", "[1; 2]"])
def test_python_callback_takes_and_returns_1d_vectors(port, start):
    descend = port(
        f="function x = f(gradient, x, n)\nfor k = 1:n\nx = x - 0.5 * gradient(x);\nend",
        demo=f"f(@(x) x, {start}, 3);",
    )

    def compute_gradient(point):
        point -= y
        return point

    assert_allclose(descend(compute_gradient, np.zeros(3), 60), y)
    assert_allclose(descend(lambda point: list(point - y), np.zeros(3), 60), y)
    assert_allclose(descend(oc.sin, np.ones(3), 60), np.zeros(3), atol=1e-12)


def test_callback_may_call_a_port_and_return_several_outputs(port):
    step = port(f="function [w, J] = f(cost, w)\n[J, g] = cost(w);\nw = w - g / 10;", sqLoss=LOSS)
    loss = importlib.import_module("sqLoss")
    result, cost = step(lambda point: loss.sqLoss(point, X, y), w)
    assert (result.tolist(), cost) == ([0.5, 1.3], 4.5)


def test_returned_handle_takes_1d_arguments(port):
    make_model = port(f="function h = f(t)\nh = @(x) t(1) + t(2) * x;", demo="f([1; 2]);")
    assert make_model(np.array([1.0, 2]))(y).tolist() == [3, 5, 5]


def test_integer_endpoints(port):
    halve = port(
        halve="function c = halve(f, a, b, n)\nfor k = 1:n\nc = (a + b) / 2;\n"
        "if f(a) * f(c) <= 0, b = c; else, a = c; end\nend",
        demo="r = halve(@(x) x^2 - 2, 1, 2, 30)",
    )
    assert abs(halve(lambda x: x * x - 2, 0.5, 1.5, 30) - 2**0.5) < 1e-8


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("r = sum(a:b);", 8),
        ("r = 0; for t = a:b, r = r + t; end", 8),
        ("r = numel(zeros(1, a * b));", 2),
        ("r = sum(repmat(a, 1, b));", 2),
        ("g = @(x) 2 * x; r = g(a) + b;", 5),
        ("a = ceil(a); r = numel(zeros(a, b));", 4),
        ("m = containers.Map([0.5 1], [7 8]); r = m(a) + b;", 11),
    ],
)
@pytest.mark.parametrize("demo", ["f(1, 2);", ""])
def test_fraction_is_accepted_where_the_body_needs_no_integer(port, body, expected, demo):
    assert port(f=f"function r = f(a, b)\n{body}\n", demo=demo)(0.5, 4) == expected


def test_logical_mask_argument(port):
    pick = port(pick="function r=pick(v,i), r=v(i); end", main="pick([3 1 4], [1 2]);")
    assert pick(np.array([[5.0, 6, 7]]), np.array([[True, True, True]])).tolist() == [[5, 6, 7]]


@pytest.mark.parametrize(
    "body",
    [
        "r = v(i);",
        "r = v(i(:));",
        "k = i; r = v(k);",
        "r = g(v, i);",
        "r = v(i) * sum(i) / nnz(i);",
        "r = v(:); r = r(i, :);",
    ],
)
@pytest.mark.parametrize("demo", ["f([3 1 4], [1 2]);", ""])
def test_mask_stays_a_mask(port, body, demo):
    pick = port(f=f"function r = f(v, i)\n{body}\n", g="function r = g(a, b)\nr = a(b);", demo=demo)
    values = np.array([5.0, 6, 7])
    for mask in (values > 0, values > 5, pd.Series(values != 6, dtype="boolean")):
        assert pick(values, mask).tolist() == values[np.asarray(mask, bool)].tolist()


def test_mask_result_is_a_1d_mask(port):
    assert y[port(f="function r = f(x)\nr = x > 1;")(y)].tolist() == [2, 2]


def test_pandas_is_not_imported(port, tmp_path):
    port(sqLoss=LOSS)
    code = (
        "import sys, numpy as np; from sqLoss import sqLoss;"
        "sqLoss(np.zeros(2), np.eye(2), np.ones(2)); assert 'pandas' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True)


def test_orientation_is_cached_for_each_combination_of_shapes(port, monkeypatch):
    product = port(f="function r = f(A, x)\nif rows(A) == 2, r = x * A; else, r = A * x; end")
    inferences = []
    orient_arguments = python_calls._orient_arguments
    monkeypatch.setattr(
        python_calls,
        "_orient_arguments",
        lambda *args: inferences.append(args) or orient_arguments(*args),
    )
    for scale in (1.0, 2.0, 3.0):
        vector = scale * np.array([1, 2])
        assert product(X, vector).tolist() == (X @ vector).tolist()
        assert product(X.T, vector).tolist() == (vector @ X.T).tolist()
    assert len(inferences) == 2
