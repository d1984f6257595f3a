"""Large matrices are written by array arithmetic, which must agree with printf to the digit."""

import numpy as np
import pytest

from octport.runtime.display import bulk
from octport.runtime.display.numbers import Format

SPECIAL = [0.0, -0.0, np.nan, np.inf, -np.inf, 1e-30, -1e-30]


@pytest.mark.parametrize(
    ("width", "conversion", "lowest", "highest"),
    [
        (7, ".4f", -6, 0),
        (9, ".4f", -2, 2),
        (9, ".6f", -3, 0),
        (11, ".4e", -99, 98),
        (7, ".0e", -9, 9),
    ],
)
def test_fractions(width, conversion, lowest, highest):
    random = np.random.default_rng(1)
    mantissas = np.r_[random.uniform(-9.4, 9.4, 3000), random.integers(1, 940000, 3000) / 1e5]
    numbers = mantissas * 10.0 ** random.integers(lowest + 5 * (lowest < -9), highest + 1, 6000)
    numbers = np.r_[numbers, SPECIAL, 1.0, 0.1, 0.99999999, 0.00005, 0.5, 2.5]
    field = Format(width, conversion)
    written = [bytes(line).decode() for line in bulk.fields(numbers, field)]
    assert written == [field.text(number) for number in numbers.tolist()]


def test_integers():
    numbers = np.r_[np.arange(-999.0, 1000), SPECIAL[:5]]
    field = Format(4, ".4g")
    written = [bytes(line).decode() for line in bulk.fields(numbers, field)]
    assert written == [field.text(number) for number in numbers.tolist()]


def test_a_number_wider_than_its_field_is_declined():
    assert bulk.fields(np.array([1.5, -9.99999]), Format(7, ".4f")) is None
