"""What the scripts in cases/numerics cannot show: errors, warnings, memory and fast paths."""

import subprocess
import sys

import numpy as np
import pytest

import octport as oc
from octport.builtins.random_numbers import seed_all
from octport.runtime import values

SCALARS = [0.0, -0.0, 0.5, -0.5, 2.5, -2.5, 3, -7, 1e17, 800.0, np.inf, -np.inf, np.nan]
SQUARE = np.array([[4.0, 1.0], [1.0, 3.0]])


@pytest.fixture(autouse=True)
def as_ports_run():
    with np.errstate(all="ignore"):
        yield


def assert_same_scalar(fast, general):
    assert type(fast) in (np.float64, np.complex128)
    np.testing.assert_allclose(fast, general, rtol=1e-15)
    assert fast != 0 or np.signbit(fast) == np.signbit(general)


@pytest.mark.parametrize(
    "name",
    [
        "abs",
        "sign",
        "sqrt",
        "exp",
        "log",
        "log2",
        "log1p",
        "floor",
        "ceil",
        "fix",
        "round",
        "sin",
        "acos",
        "atanh",
        "gamma",
    ],
)
def test_a_scalar_gives_what_a_matrix_of_it_gives(name):
    function = getattr(oc, name)
    for x in SCALARS:
        assert_same_scalar(function(x), function(np.full((1, 2), float(x)))[0, 0])


@pytest.mark.parametrize("name", ["mod", "rem", "atan2"])
def test_two_scalars_give_what_matrices_of_them_give(name):
    function = getattr(oc, name)
    for x in SCALARS:
        for y in SCALARS:
            row = np.full((1, 2), float(x))
            general = function(row, np.full((1, 2), float(y)))[0, 0]
            assert_same_scalar(function(x, y), general)
            assert_same_scalar(function(row, y)[0, 0], general)


def test_short_sums_round_as_octaves_do():
    assert oc.sum(np.full((1, 10), 0.1)) == 0.9999999999999999


@pytest.mark.parametrize(
    "name",
    [
        "abs",
        "real",
        "conj",
        "floor",
        "sum",
        "cumsum",
        "max",
        "mean",
        "median",
        "center",
        "sort",
        "sortrows",
        "unique",
        "diff",
        "gradient",
        "inv",
        "pinv",
        "chol",
        "hess",
        "rref",
        "expm",
        "sqrtm",
        "lu",
        "svd",
        "fft",
        "fftshift",
        "unwrap",
    ],
)
@pytest.mark.parametrize("order", "CF")
def test_a_result_is_fresh_and_the_argument_is_left_alone(name, order):
    argument = SQUARE.copy(order)
    result = getattr(oc, name)(argument)
    assert np.array_equal(argument, SQUARE)
    assert result.flags.writeable and not np.shares_memory(result, argument)
    assert result.ndim == 2 and result.dtype == np.float64


def test_python_callers_may_pass_lists_and_integer_arrays():
    assert oc.mean([1, 2, 6]) == 3
    assert oc.cumsum(np.arange(3)).tolist() == [[0], [1], [3]]
    assert oc.max(np.array([[1, 9, 4]]), nargout=2) == (9, 2)
    assert oc.sort(["b", "a"]).ravel().tolist() == ["a", "b"]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: oc.inv(np.ones((2, 3))), "inverse: A must be a square matrix"),
        (lambda: oc.chol(-SQUARE), "chol: input matrix must be positive definite"),
        (lambda: oc.dot([1, 2], [1, 2, 3]), "dot: sizes of X and Y must match"),
        (
            lambda: oc.max([1, 2], [1, 2, 3]),
            "max: nonconformant arguments (op1 is 2x1, op2 is 3x1)",
        ),
        (lambda: oc.fzero(oc.exp, 1), "fzero: not a valid initial bracketing"),
    ],
)
def test_errors_have_octaves_message(call, message):
    with pytest.raises(oc.OctaveError) as raised:
        call()
    assert raised.value.message == message


@pytest.mark.parametrize(
    "call",
    [
        lambda: oc.norm(SQUARE, 3),
        lambda: oc.norm(SQUARE[:1], -2),
        lambda: (seed_all(1), oc.randn(2, "single")),
        lambda: oc.sind(np.int8(30)),
        lambda: oc.eig(SQUARE, "nobalance"),
        lambda: oc.interp2(SQUARE, 1.5, 1.5, "cubic"),
        lambda: oc.fzero(oc.cos, 1, oc.optimset("Display", "iter")),
        lambda: oc.ode45(lambda t, y: y, [0, 1], 1, oc.odeset("Mass", 2), nargout=2),
        lambda: oc.integral(oc.sin, 0, 1, "Trace", True),
    ],
)
def test_what_would_differ_from_octave_is_refused(call):
    with pytest.raises(oc.NotSupported):
        call()


def test_a_singular_inverse_warns_unless_the_condition_is_asked_for(capsys):
    singular = np.array([[1.0, 2.0], [2.0, 4.0]])
    assert oc.inv(singular, nargout=2)[1] == 0
    assert capsys.readouterr().err == ""
    assert np.isposinf(oc.inv(singular)).all()
    assert capsys.readouterr().err == "warning: matrix singular to machine precision\n"
    oc.inv(oc.hilb(13))
    assert "singular to machine precision, rcond = " in capsys.readouterr().err


def test_the_root_of_a_diagonal_matrix_is_stored_as_one():
    assert values.form_of(oc.sqrt(oc.eig(SQUARE, "matrix"))) == "diagonal"
    assert values.form_of(oc.sqrt(SQUARE)) is None


def test_normal_numbers_do_not_depend_on_how_many_are_drawn_at_once():
    seed_all(7)
    one_by_one = [oc.randn() for _ in range(20_000)]
    seed_all(7)
    in_batches = [oc.randn(size, 1) for size in [2, 30, 68] * 100 + [10_000]]
    assert np.vstack(in_batches).ravel().tolist() == one_by_one


def test_randn_repeats_after_an_old_style_seed():
    draws = []
    for seed in (1, 2, 1):
        oc.randn("seed", seed)
        draws.append(oc.randn())
    assert draws[0] == draws[2] != draws[1]


def test_everyday_functions_do_not_import_scipy():
    program = (
        "import sys, octport as oc; A = oc.rand(3)\n"
        "for name in 'sum max mean std exp norm rank sort unique fft'.split():\n"
        "    getattr(oc, name)(A)\n"
        "oc.optimset('GradObj', 'on'); sys.exit('scipy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
