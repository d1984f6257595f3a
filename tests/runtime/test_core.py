"""What scripts cannot show of the core: who shares memory, and what Python callers may pass."""

import itertools
import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import octport as oc


def grid():
    return np.arange(9.0).reshape(3, 3)


def test_python_integers_are_doubles():
    assert type(oc.mpower(10, 30)) is np.float64
    assert oc.times(2**53, 2**53) == 2.0**106
    with np.errstate(all="ignore"):
        assert oc.mrdivide(1, 0) == np.inf
    assert_array_equal(oc.rdivide(np.array([1, 3]), 2), [[0.5], [1.5]], strict=True)


@pytest.mark.parametrize(
    "make",
    [oc.uplus, oc.horzcat, oc.vertcat, lambda x: oc.matrix([x]), lambda x: oc.repmat(x, 1, 1)],
)
def test_results_are_fresh(make):
    x = grid()
    assert not np.shares_memory(make(x), x)


def test_assignment_is_in_place():
    x = grid()
    assert oc.assign(x, (oc.colon(1, 2), 2), oc.zeros(2, 1)) is x
    assert_array_equal(x[:, 1], [0, 0, 7])


@pytest.mark.parametrize("order", "CF")
def test_the_value_may_be_a_view_of_the_target(order):
    for row, column in itertools.product(range(3), repeat=2):
        x = grid().copy(order)
        x = oc.assign(x, (":", column + 1), oc.index(x, row + 1, ":"))
        assert_array_equal(x[:, column], grid()[row])
        x = grid().copy(order)
        x = oc.assign(x, (row + 1, ":"), oc.index(x, ":", column + 1))
        assert_array_equal(x[row], grid()[:, column])


def test_a_container_stored_in_itself_is_its_earlier_value():
    c = oc.cells([1, 2])
    c = oc.assign(c, [1], c)
    assert c[0, 0].tolist() == [[1, 2]]
    s = oc.Struct(a=1)
    s = oc.assign(s, "inner", s)
    assert vars(s.inner) == {"a": 1}


@pytest.mark.parametrize("share", [lambda x: x, lambda x: x.T, lambda x: x[:1]])
@pytest.mark.parametrize("make", [grid, lambda: grid().copy()])
def test_a_nested_write_reaches_no_one_else(make, share):
    s = oc.Struct(data=make())
    other = share(s.data)
    s = oc.assign(s, "data", (1, 1), -1)
    assert (s.data[0, 0], other[0, 0]) == (-1, 0)


def test_a_nested_write_does_not_reach_a_copy_of_the_holder():
    s = oc.Struct(inner=oc.Struct(items=oc.cells([grid()])))
    before = oc.copy(s)
    s = oc.assign(s, "inner", "items", [1], (1, 1), -1)
    assert (s.inner.items[0, 0][0, 0], before.inner.items[0, 0][0, 0]) == (-1, 0)


def test_a_nested_array_that_is_not_shared_is_not_copied():
    s = oc.Struct(data=grid())
    address = s.data.ctypes.data
    assert oc.assign(s, "data", (1, 1), -1).data.ctypes.data == address


@pytest.mark.parametrize("step", [(5, ":"), (oc.matrix([1, 0]),), (oc.matrix([1, 20]),)])
def test_a_failed_assignment_changes_nothing(step):
    x = grid()
    with pytest.raises(oc.OctaveError):
        oc.assign(x, step, oc.matrix([-1, -2]))
    assert_array_equal(x, grid())


@pytest.mark.parametrize(
    ("start", "grow"),
    [
        (oc.zeros(0, 0), lambda x: oc.append_rows(x, oc.ones(1, 3))),
        (oc.zeros(0, 0), lambda x: oc.append_columns(x, 1, 2)),
        (oc.cell(0, 0), lambda x: oc.append_columns(x, "word")),
        (None, lambda x: oc.assign(x, (1 if x is None else oc.numel(x) + 1,), 1)),
        (oc.cell(0, 0), lambda x: oc.assign(x, [x.size + 1], "word")),
        (oc.zeros(0, 3), lambda x: oc.assign(x, (len(x) + 1, ":"), oc.ones(1, 3))),
        (oc.Struct(a=1), lambda x: oc.assign(x, (oc.numel(x) + 1,), "a", 1)),
    ],
)
def test_growth_seldom_moves_the_data(start, grow):
    x, moves = start, 0
    for _ in range(1000):
        old, x = x, grow(x)
        moves += not np.may_share_memory(old, x)
    assert oc.numel(x) >= 1000 and moves < 20


def test_an_older_view_can_be_appended_to_again():
    old = oc.append_rows(oc.matrix([1], [2]), 3)
    first, second = oc.append_rows(old, 4), oc.append_rows(old, 5, 6)
    assert first.ravel().tolist() == [1, 2, 3, 4]
    assert second.ravel().tolist() == [1, 2, 3, 5, 6]


def test_a_large_array_keeps_little_spare_room():
    x = np.ones((2, 100_000))
    tracemalloc.start()
    x = oc.append_rows(x, x[:1])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert x.shape == (3, 100_000) and peak < 1.5 * x.nbytes


def test_idx_counts_from_zero_in_column_order():
    assert oc.idx(np.float64(3)) == 2 and type(oc.idx(np.array([[3.0]]))) is int
    assert oc.idx(oc.matrix([1, 2], [3, 4])).tolist() == [0, 2, 1, 3]


@pytest.mark.parametrize("subscript", [0, -1, 1.5, np.nan, np.array([[1.0, 0.0]])])
def test_idx_refuses_what_octave_refuses(subscript):
    with pytest.raises(oc.OctaveError, match="subscripts must be") as caught:
        oc.idx(subscript)
    assert caught.value.identifier == "Octave:invalid-index"


def test_a_range_that_was_written_to_indexes_by_its_entries():
    places = oc.colon(1, 3)
    places[0, 1] = 1
    assert oc.index(oc.matrix([7, 8, 9]), places).tolist() == [[7, 7, 9]]


def test_steps_are_lazy_and_agree_with_colon():
    assert list(itertools.islice(oc.steps(1, np.inf), 3)) == [1, 2, 3]
    assert list(oc.steps(0, 0.001, 9.7)) == oc.colon(0, 0.001, 9.7)[0].tolist()


def test_sizes_may_hold_a_vector_as_in_octave_7():
    assert oc.zeros(oc.size(oc.ones(4, 1)), 3).shape == (4, 3)


def test_an_impossible_size_is_refused_at_once():
    with pytest.raises(oc.OctaveError, match="out of memory"):
        oc.zeros(1e10, 1e10)


def test_an_inner_product_does_not_depend_on_how_its_vectors_are_stored():
    for table in np.random.default_rng(1).random((20, 40, 40)):
        row, column = table[:1], table[:, :1]
        assert oc.mtimes(row, column) == oc.mtimes(row.copy(), column.copy())
