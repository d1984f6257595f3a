"""The text that the standalone back end writes for the usual array idioms, and its values."""

import ast
import importlib

import numpy as np
import pytest

from octport.execution import run_script
from tests.standalone.migrated_program import SCRIPT_STEM, migrate_text
from tests.standalone.random_programs import assert_same_matrix, to_matrix

SETUP = """
A = [4 1 2; 1 5 3; 2 3 9]; X = [1 2; 3 4; 5 7]; v = [1; 2; 3]; r = [4 5 6]; y = [1; 0; 1];
img = uint8([10 200; 255 0]); h = 0.1; k = 2; word = 'quit';
[m, n] = size(X);
"""
FUNCTIONS = {
    "two": "function [a, b] = two(x)\na = x * 2;\nb = 1;\n",
    "eliminate": "function A = eliminate(A)\nfor k = 1:2\nrow = A(k, :);\n"
    "A(k + 1, :) = A(k + 1, :) - row;\nend\n",
    "clear_first": "function x = clear_first(x)\nx = x(:);\nx(1) = 0;\n",
}
EXPRESSIONS = {
    "A(2, :)": "A[1]",
    "A(:, 2:end)": "A[:, 1:]",
    "A(:, :)": "A",
    "A(end)": "A[-1, -1]",
    "A(1:2:end, k)": "A[::2, k - 1]",
    "A([1 3], [1 2])": "A[np.ix_([0, 2], [0, 1])]",
    "v(end:-1:1)": "v[::-1]",
    "v(1:end - 1) + v(2:end)": "v[:-1] + v[1:]",
    "v(floor(m / 2) + 1:end)": "v[m // 2:]",
    "v([1:k - 1, k + 1:m])": "v[np.r_[:k - 1, k:m]]",
    "X(y == 1, 1)": "X[y == 1, 0]",
    "v(diff(v) > 0)": "v[np.flatnonzero(np.diff(v) > 0)]",
    "two(v)(end)": "two(v)[0][-1]",
    "[0; v(2:end)]": "np.concatenate([[0], v[1:]])",
    "[ones(m, 1) X]": "np.column_stack([np.ones(m), X])",
    "[A; r]": "np.vstack([A, r])",
    "[A X]": "np.hstack([A, X])",
    "[A X; A X]": "np.block([[A, X], [A, X]])",
    "[A(:); X(:)]": "np.concatenate([A.ravel(order='F'), X.ravel(order='F')])",
    "[0 0 0 0]": "np.zeros(4)",
    "[2 -1]": "np.array([2.0, -1.0])",
    "v' * v": "v @ v",
    "v * r": "np.outer(v, r)",
    "A * v + r'": "A @ v + r",
    "A ./ v": "A / v[:, None]",
    "A - r": "A - r",
    "(X' * X) \\ (X' * y)": "np.linalg.solve(X.T @ X, X.T @ y)",
    "(1:3) == y": "np.arange(1, 4) == y[:, None]",
    "1 + 2": "1 + 2",
    "~~k": "bool(k)",
    "img / 2": "(img / 2 + 0.5).astype(np.uint8)",
    "img + 100": "np.clip(img.astype(float) + 100, 0, 255).astype(np.uint8)",
    "zeros(size(v))": "np.zeros(len(v))",
    "zeros(size(A))": "np.zeros(A.shape)",
    "max(size(v))": "len(v)",
    "prod(size(X))": "X.size",
    "size(A)(1)": "A.shape[0]",
    "0:0.1:1": "np.linspace(0, 1, 11)",
    "0:h:1": "np.arange(0, 1 + h / 2, h)",
    "0:h:1 - h": "np.arange(0, 1 - h / 2, h)",
    "0.5:-h:0.1": "np.arange(0.5, 0.1 - h / 2, -h)",
    "-1:h * 5:0": "np.arange(-1, h * 5 / 2, h * 5)",
    "0:0.1:pi": "np.arange(0, np.pi, 0.1)",
}
# `Z` and `W` stand for variables of one case.
STATEMENTS = {
    "Z = two(v);": "Z, _ = two(v)",
    "Z = A; [~, Z(1, 2)] = two(v);": "Z = A.copy(); _, Z[0, 1] = two(v)",
    "Z = A + 1; W = Z(1, :); Z(1, :) = 0;": "Z = A + 1; W = Z[0].copy(); Z[0] = 0",
    "Z = A(:); Z(1) = 0;": "Z = A.flatten(order='F'); Z[0] = 0",
    "Z = A * 2; Z([1 2], :) = Z([2 1], :);": "Z = A * 2; Z[[0, 1]] = Z[[1, 0]]",
    "Z = A * 2; Z(Z > 4) = Z(Z > 4) / 2;": "Z = A * 2; Z[Z > 4] /= 2",
    "Z = A * 2; Z(:) = 0;": "Z = A * 2; Z[:] = 0",
    "Z = A * 2; Z(:, 1) = [];": "Z = A * 2; Z = np.delete(Z, 0, axis=1)",
    "Z = A * 2; Z(end + 1, :) = r;": "Z = A * 2; Z = np.vstack([Z, r])",
    "Z = A * 2; Z += 1;": "Z = A * 2; Z += 1",
    "Z = A * 2; W = Z; Z += 1;": "Z = A * 2; W = Z; Z = Z + 1",
    "Z = 0; for W = 1:size(v), Z += v(W); end": "Z = 0\nfor W in range(len(v)): Z += v[W]",
    "Z = 0; for W = 1:0.3 / h, Z += 1; end": "Z = 0\nfor _ in range(int(0.3 / h + 1e-9)): Z += 1",
    "Z = 0; if size(A) == size(X), Z = 1; end": "Z = 0\nif A.shape == X.shape: Z = 1",
    "Z = 0; if word == 'q', Z = 1; end": "Z = 0\nif set(word) == {'q'}: Z = 1",
    "W = 2:m; Z = A(W, W - 1);": "Z = A[1:m, :m - 1]",
    "W = {1, 2, 3}; W(1:2) = {4, 5}; Z = W{2};": "W = [1, 2, 3]; W[:2] = [4, 5]; Z = W[1]",
    "W = {1, 2}; [W{1:2}] = deal(4, 5); Z = W{2};": "W = [1, 2]; W[:2] = [4, 5]; Z = W[1]",
    "Z = eliminate(A);": "Z = eliminate(A)",
    "Z = clear_first(v);": "Z = clear_first(v)",
}
CASES = {f"Z = {source};": f"Z = {text}" for source, text in EXPRESSIONS.items()} | STATEMENTS
SEPARATOR = "# next case"


def name_variables(text, index):
    return text.replace("Z", f"z{index}").replace("W", f"w{index}")


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    cases = (
        f"{SEPARATOR}\n{name_variables(source, index)}\n" for index, source in enumerate(CASES)
    )
    return migrate_text(tmp_path_factory.mktemp("idioms"), SETUP + "".join(cases), **FUNCTIONS)


def test_text(program):
    def normalize(text):
        return ast.unparse(ast.parse(text))

    actual = map(normalize, program.text.split(SEPARATOR)[1:])
    expected = (normalize(name_variables(text, index)) for index, text in enumerate(CASES.values()))
    assert dict(zip(CASES, actual, strict=True)) == dict(zip(CASES, expected, strict=True))


def test_values_equal_those_of_the_exact_tier(program):
    expected, (_, actual) = run_script(program.directory / f"{SCRIPT_STEM}.m"), program.run()
    held = program.modules[SCRIPT_STEM].variables
    for name in ["A", "v", *(f"z{index}" for index in range(len(CASES)))]:
        assert_same_matrix(name, to_matrix(actual[name], held[name]), expected[name])


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("c = {struct('a', x).a}; c{1}(1) = 9; y = x;", [3, 1]),
        ("A = [x; x]; for k = 1:2, A = [x; x] * k; A = [A; x]; end; y = sum(A);", [15, 5]),
        ("y = 7; y(max(x) + 1) = 2;", [7, 0, 0, 2]),
        ("y = sum([1; 2] * find(x), 1);", [3, 6]),
        ("y = sum([1; 2] + find(x), 1);", [5, 7]),
        ("y = []; for k = 1:2, y = [y, find(x)]; end", [1, 2, 1, 2]),
        ("A = [x; x]; for c = A, c(1) = 9; end; y = A(1, :);", [3, 1]),
    ],
)
def test_function_is_right_for_other_data_than_the_recorded(migrate, body, expected):
    migrated = migrate("y = work([1 0]);", work=f"function y = work(x)\n{body}\n")
    with migrated.import_modules():
        assert importlib.import_module("work").work(np.array([3.0, 1.0])).tolist() == expected


def test_view_that_is_dead_at_each_store_is_not_copied(program):
    assert "row = A[k]\n" in program.modules["eliminate"].text
