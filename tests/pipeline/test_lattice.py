"""Each operation on types covers what the same operation on values gives."""

from contextlib import suppress

import numpy as np
from hypothesis import given, seed, settings
from hypothesis import strategies as st

import octport as oc
from octport.analysis.live_types import get_exact_type
from octport.backends.python.type_assertions import includes
from octport.types import value_type as t
from octport.types.assignment import Step, infer_store
from octport.types.indexing import infer_index
from octport.types.lattice import join, meet, widen

QUICK = settings(max_examples=300, database=None, deadline=None)
NUMBERS = st.sampled_from([0.0, 1.0, 2.0, -1.5, np.inf, np.nan])
SHAPES = st.sampled_from([(0, 0), (1, 0), (0, 1), (1, 1), (1, 3), (3, 1), (2, 2), (2, 1, 2)])


def make_arrays(elements, dtype=float):
    def fill(shape):
        size = int(np.prod(shape))
        items = st.lists(elements, min_size=size, max_size=size)
        return items.map(lambda values: np.array(values, dtype).reshape(shape))

    return SHAPES.flatmap(fill)


ARRAYS = st.one_of(
    make_arrays(NUMBERS),
    make_arrays(st.booleans(), bool),
    make_arrays(st.sampled_from([0, 7]), np.uint8),
    st.sampled_from(["", "a", "text", 2j]),
)
VALUES = st.one_of(
    ARRAYS,
    st.lists(ARRAYS, max_size=2).map(oc.cells),
    st.dictionaries(st.sampled_from("ab"), ARRAYS).map(lambda fields: oc.Struct(**fields)),
)
SUBSCRIPTS = st.lists(
    st.one_of(
        st.just(":"),
        make_arrays(st.sampled_from([1.0, 2.0, 4.0])),
        make_arrays(st.booleans(), bool),
    ),
    min_size=1,
    max_size=2,
)
STEPS = st.one_of(SUBSCRIPTS.map(tuple), SUBSCRIPTS, st.sampled_from("ab"))


def get_wider_type(value, other):
    return join(get_exact_type(value), get_exact_type(other))


def to_step(step):
    if isinstance(step, str):
        return Step(".", name=step)
    return Step("()" if isinstance(step, tuple) else "{}", list(map(get_exact_type, step)))


@seed(0)
@QUICK
@given(VALUES, VALUES, VALUES)
def test_join_widen_and_meet_include_their_values(first, second, third):
    exact = get_exact_type(first)
    assert includes(join(get_exact_type(second), exact), exact)
    assert includes(widen(get_exact_type(second), exact), exact)
    assert includes(meet(get_wider_type(first, second), get_wider_type(first, third)), exact)


def test_widening_a_counter_terminates_without_infinity():
    counter = t.make_constant(0)
    history = [counter := widen(counter, t.make_constant(step)) for step in range(1, 9)]
    assert history[-1] == history[2]
    assert counter.low == 0 and counter.high < np.inf


@seed(0)
@QUICK
@given(VALUES, VALUES, SUBSCRIPTS, st.booleans())
def test_indexing_stays_within_its_type(value, other, subscripts, is_exact):
    with suppress(oc.OctaveError):
        actual = get_exact_type(oc.index(value, *subscripts))
        array = get_wider_type(value, value if is_exact else other)
        assert includes(infer_index(array, list(map(get_exact_type, subscripts))), actual)


@seed(0)
@QUICK
@given(
    st.none() | VALUES,
    VALUES,
    st.lists(STEPS, min_size=1, max_size=2),
    st.none() | VALUES,
    st.booleans(),
)
def test_assignment_and_deletion_stay_within_their_type(target, other, steps, value, is_exact):
    old = get_wider_type(target, target if is_exact else other)
    with suppress(oc.OctaveError), np.errstate(all="ignore"):
        if value is not None:
            result = oc.assign(oc.copy(target), *steps, value)
        elif isinstance(steps[-1], tuple):
            result = oc.delete_at(oc.copy(target), *steps)
        else:
            return
        stored = None if value is None else get_exact_type(value)
        assert includes(infer_store(old, list(map(to_step, steps)), stored), get_exact_type(result))
