"""Each fast path gives the bits of a plain loop, or of the general path."""

import math

import numpy as np
import pytest

import octport as oc
from octport.runtime import complex_numbers, filtering

SPECIAL_VALUES = [0.0, -0.0, 1, -1, 3, 5e-324, 1e-310, 1e-160, 1e160, 1.7e308, np.inf, np.nan]


def assert_same_bits(actual, expected):
    actual, expected = (np.ravel(side).view(float) for side in (actual, expected))
    assert [number.hex() for number in actual] == [number.hex() for number in expected]


def add_in_order(terms):
    total = 0.0
    for term in terms:
        total += term
    return total


@pytest.mark.parametrize("shape", [(1, 24), (25, 1), (5, 5), (3, 300), (300, 3), (300, 5)])
@pytest.mark.parametrize("order", "CF")
def test_sums_are_taken_in_order(shape, order):
    matrix = np.asarray(np.random.default_rng(1).normal(size=shape), order=order)
    for values in (matrix, -0.0 * abs(matrix)):
        assert_same_bits(oc.sum(values, 1), [add_in_order(column) for column in values.T])
        assert_same_bits(oc.sum(values, 2), [add_in_order(row) for row in values])
        assert_same_bits(oc.sum(values.reshape(-1, 1)), add_in_order(values.flat))


@pytest.mark.parametrize("length", [1, 64, 65, 200, 5000])
def test_norm_keeps_a_running_scale(length):
    values = np.random.default_rng(length).normal(size=length)
    rising = np.sort(abs(values)) * (np.arange(length) >= length // 4)
    for vector in (values, rising, np.round(values), np.cumsum(values), 0 * values):
        scale, total = 0.0, 1.0
        for size in abs(vector[vector != 0]):
            ratio = min(size, scale) / max(size, scale)
            total = total * (ratio * ratio) + 1 if size > scale else total + ratio * ratio
            scale = max(size, scale)
        column = vector[:, None].copy()
        assert_same_bits(oc.norm(column), scale * math.sqrt(total))
        assert_same_bits(column, vector)


@pytest.mark.parametrize("length", [1, 3, 41, 9000])
def test_complex_division_equals_the_scaled_method(length):
    generator = np.random.default_rng(length)
    for special_count in [0, 1, 2, 4] * (1 + 400 // length):
        parts = generator.normal(size=4 * length)
        parts[generator.choice(4 * length, special_count)] = generator.choice(
            SPECIAL_VALUES, special_count
        )
        x, y = parts.view(complex).reshape(2, -1, 1)
        for dividend in (x, x.real, x[:1], y):
            expected = complex_numbers._divide_with_scaling(dividend, y)
            assert_same_bits(complex_numbers.divide(dividend, y), expected)


@pytest.mark.parametrize(("b_count", "a_count"), [(1, 3), (2, 2), (3, 2), (2, 4), (5, 5)])
def test_filter_is_the_same_in_python_and_in_scipy(b_count, a_count, monkeypatch):
    generator = np.random.default_rng(b_count)
    b, x = generator.normal(size=(1, b_count)), generator.normal(size=(17000, 1))
    a = np.hstack([[[3.0]], generator.uniform(-0.5, 0.5, (1, a_count - 1))])
    state = generator.normal(size=(max(b_count, a_count) - 1, 1))
    results = []
    for uses_loop in (True, False):
        monkeypatch.setattr(filtering, "_is_loop_faster", lambda _, answer=uses_loop: answer)
        results.append(np.vstack([oc.filter(b, a, x), *oc.filter(b, a, x, state, nargout=2)]))
    assert_same_bits(*results)


@pytest.mark.parametrize("separator", [",", ", ", " ", "\t"])
def test_textscan_of_a_numeric_table_equals_the_field_scanner(separator):
    generator = np.random.default_rng(2)
    formats = ["%.4f", "%g", "%.17g", "%+d", "%.3E"]
    numbers = generator.normal(size=600) * 10.0 ** generator.integers(-8, 8, 600)
    fields = [generator.choice(formats) % number for number in numbers]
    fields[5:9] = ["NaN", "-Inf", ".5", "-0"]
    text = "\r\n".join(separator.join(row) for row in np.reshape(fields, (-1, 3)))
    options = ("%f%f%f", "delimiter", separator[0], "collectoutput", 1)
    actual = oc.textscan(text, *options)[0, 0]
    assert actual.shape == (200, 3)
    assert_same_bits(actual, oc.textscan(text, *options, "emptyvalue", 0)[0, 0])
