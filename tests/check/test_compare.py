import math
from collections import namedtuple

import numpy as np
import pytest

import octport as oc
from octport.check.compare import compare, perturb_inputs
from octport.check.diagnose import diagnose_sample_size
from octport.check.results import Result, Verdict, get_exit_status
from octport.runtime.values import INT64, Struct, cell_array, to_array

A = np.array([[1.5, -2.25, 7.1], [0.3, 11.0, -4.7]])
COLUMN = np.array([[3.1], [-1.7], [8.9], [0.4]])
SQUARE = np.arange(9.0).reshape(3, 3) ** 1.5
RECORDS = np.array([[(1.0, "a"), (2.0, "b")]], [("n", object), ("s", object)])
CHARS = np.array([list(b"ab "), list(b"cde")], np.uint8).view("S1")


@pytest.mark.parametrize(
    ("python", "octave"),
    [
        (3, np.float64(3)),
        (np.array([[2.5]]), 2.5),
        (COLUMN.ravel(), COLUMN),
        (COLUMN.ravel().tolist(), COLUMN.T),
        (np.asfortranarray(A), A),
        (A.shape, np.array([[2.0, 3.0]])),
        (A[:, :, None], A),
        (np.arange(3), np.array([[0.0, 1, 2]])),
        ([], np.zeros((0, 1))),
        ([math.nan, math.inf], np.array([[-np.nan, np.inf]])),
        (1 + 2j, np.complex128(1 + 2j)),
        (math.factorial(22), float(math.factorial(22))),
        ("横坐标", "横坐标"),
        (["ab", "cde"], CHARS),
        (["a", 1], cell_array(["a", 1.0])),
        ([["a", 1], ["b", 2]], cell_array(["a", "b", 1.0, 2.0], (2, 2))),
        ({"b": "x", "a": 1}, Struct(a=1.0, b="x")),
        (namedtuple("Fit", "a")(1), Struct(a=1.0)),
        (to_array(Struct(a=1.0)), Struct(a=1.0)),
        ([{"n": 1, "s": "a"}, {"n": 2, "s": "b"}], RECORDS),
        ((1, [2, 3]), (1.0, np.array([[2.0, 3.0]]))),
    ],
)
def test_identical(python, octave):
    assert oc.assert_same(python, octave) == "identical"


@pytest.mark.parametrize(
    ("python", "octave"),
    [
        (A * (1 + 5e-10), A),
        (-0.0, 0.0),
        ([1, 0], np.array([[True, False]])),
        ([1.0, 1e-17], np.array([[1.0, 0.0]])),
        (np.float32(0.1) * np.float32(3), np.float32(0.3) + np.float32(1e-7)),
    ],
)
def test_close(python, octave):
    assert oc.assert_same(python, octave) == "close"


@pytest.mark.parametrize(
    ("python", "octave"),
    [
        (A * (1 + 2e-9), A),
        ([1e20, 1.0], np.array([[1e20, 2.0]])),
        ([1e20, 1.0], np.array([[1e20, 0.0]])),
        ([0.5, 1e-30], np.array([[0.5, 2e-30]])),
        (math.nan, 1.0),
        (1e308, math.inf),
        (math.inf, -math.inf),
        (1.0, 1 + 1j),
        (COLUMN.T, COLUMN),
        (A.ravel(), A),
        (1.0, np.ones((2, 1))),
        (np.zeros((0, 3)), np.zeros((3, 0))),
        (np.float32(0.5), 0.5),
        (2**62 + 1, np.array([[2**62]], INT64)),
        (97, "a"),
        ("1", 1.0),
        ("a ", "a"),
        (None, 1.0),
        (len, 1.0),
        ([1, 2], cell_array([1.0, "2"])),
        ({"a": 1}, Struct(a=1.0, b=2.0)),
        ({"a": 1, "b": 2}, Struct(a=1.0)),
        ([{"n": 1, "s": "a"}, {"n": 3, "s": "b"}], RECORDS),
        (1.0, (1.0, 2.0)),
    ],
)
def test_differs(python, octave):
    with pytest.raises(AssertionError, match="differs"):
        oc.assert_same(python, octave)


def test_a_map_is_compared_by_its_keys():
    table = oc.Map(cell_array(["a b", "c"]), cell_array([1.0, 2.0]))
    assert oc.assert_same({"c": 2, "a b": 1}, table) == "identical"
    assert compare({"c": 2, "a b": 5}, table, "m").findings[0].subject == "m('a b')"


def test_handles_alone_are_never_a_pass():
    with pytest.raises(AssertionError, match="handles cannot be compared"):
        oc.assert_same(math.sin, math.cos)


def test_a_difference_has_its_count_and_both_subscripts():
    wrong = A.copy()
    wrong[0, 1] *= 1.01
    wrong[1, 0] *= 1.3
    octave = Struct(w=cell_array([1.0, A]))
    (finding,) = compare({"w": [1, wrong]}, octave, "model").findings
    assert finding.describe() == (
        "model.w{2}: 2 of 6 entries differ\n"
        "  worst entry: Octave (2, 1) = 0.3, Python [1, 0] = 0.39"
    )


@pytest.mark.parametrize(
    ("python", "octave", "cause"),
    [
        (A.T, A, "transposed"),
        (SQUARE.T, SQUARE, "transposed"),
        (2 * A, A, "2 times"),
        (np.pi / 2, np.pi, "1/2 times"),
        (-A, A, "opposite sign"),
        (COLUMN.std(), COLUMN.std(ddof=1), "n against n-1, with n = 4"),
        (COLUMN.var(ddof=1), COLUMN.var(), "4/3 times"),
        ([2, 0, 1], np.array([[3.0, 1, 2]]), "0-based index"),
        (A.ravel()[1:], A.reshape(1, -1)[:, :-1], "0-based index"),
        (A.ravel(), A.reshape(-1, 1, order="F"), "row-major"),
        (A.reshape(3, 2), A.reshape(3, 2, order="F"), "another order"),
        (COLUMN - COLUMN.ravel(), COLUMN, "accidental broadcast"),
        (A.astype(np.float32), A, "single precision"),
        (A.astype(np.float32).astype(float), A, "single precision"),
        (A.sum(), A.sum(0, keepdims=True), "missing axis"),
        (np.round([0.5, 1.5, 2.5]), np.array([[1.0, 2, 3]]), "rounded to even"),
    ],
)
def test_the_likely_cause(python, octave, cause):
    assert cause in compare(python, octave).findings[0].cause


def test_no_cause_is_made_up():
    assert compare(1.2345678, 3.1415926).findings[0].cause == ""
    noisy = compare([1.5, 2e-17, 7.0], np.array([[1.5, 1e-17, 7.0]]))
    assert noisy.findings[0].cause == "perhaps rounding noise around zero"


@pytest.mark.parametrize(("rows", "cause"), [(201, "with n = 201"), (50, "201/200 times")])
def test_n_against_n_minus_1_needs_data_of_that_size(rows, cause):
    findings = compare(2.01, 2.0).findings
    diagnose_sample_size(findings, [np.ones((rows, 2))])
    assert cause in findings[0].cause


def test_rounding_noise_is_measured_only_when_needed():
    assert oc.assert_same(1.0, 1.0 + 1e-12, nudged=lambda: 1 / 0) == "close"
    runs = [np.array([[5.0, each]]) for each in (2e-16, -4e-16, 0)]
    assert oc.assert_same([5, 9e-16], np.array([[5, 1e-16]]), nudged=runs) == "close"
    assert compare([5, 1e-10], np.array([[5, 1e-16]]), perturbed=runs).verdict == "differs"


def test_chaos_is_sensitive_and_excuses_no_other_entry():
    octave, runs = np.array([[8.9, 1.0]]), [np.array([[x, 1.0]]) for x in (12.7, 17.8, 9.6)]
    comparison = compare([14.2, 1.0], octave, perturbed=runs)
    assert comparison.verdict == "sensitive"
    assert "moves by 8.9" in comparison.findings[0].message
    assert compare([14.2, 1.001], octave, perturbed=runs).verdict == "differs"


def test_a_tie_is_not_chaos():
    assert compare(2.0, 3.0, perturbed=[2.0, 3.0, 2.0]).verdict == "differs"
    assert compare(2.0, 3.0, perturbed=[2.0, 3.0, 2.0], jumps=True).verdict == "sensitive"


def test_a_nudge_moves_by_one_ulp_and_spares_counts():
    random = np.random.default_rng(0)
    moved, count, fields = perturb_inputs((A, 3.0, Struct(a=0.1)), random)
    assert (np.abs(moved - A) == np.abs(np.spacing(A))).all()
    assert count == 3 and fields.a != 0.1
    assert (perturb_inputs(A, random, exact=False) == A).tolist() == [[1, 1, 0], [0, 1, 0]]


@pytest.mark.parametrize(
    ("verdicts", "status"),
    [
        ("identical close sensitive", 0),
        ("close unchecked", 3),
        ("unchecked differs", 1),
        ("failed", 1),
        ("", 3),
    ],
)
def test_exit_status(tmp_path, verdicts, status):
    assert (
        get_exit_status(Result(tmp_path, None, Verdict(each)) for each in verdicts.split())
        == status
    )
