"""The likely causes of a difference. Code tests `Cause`; only reports use the text."""

from enum import Enum
from typing import NamedTuple


class Cause(Enum):
    """Each value is a template for `Diagnosis.describe`."""

    TRANSPOSED = "transposed"
    WRONG_AXIS = "transposed, or worked along the other axis"
    MISSING_RESHAPE = "the right values in another shape: a reshape is missing"
    ROW_MAJOR = 'row-major order: Octave reshapes and flattens by column, so use order="F"'
    PERMUTED = "the right values in another order"
    BROADCAST = "accidental broadcast: {detail}"
    MISSING_AXIS = "a missing axis: NumPy reduces the whole array where Octave works down columns"
    RANGE_END = "off by one: Octave's ranges include their end, and Python's do not"
    SHIFTED = "0-based index: the values are shifted by one position"
    ZERO_BASED = "0-based index: {actual} gives 1 less than {expected}"
    OFF_BY_ONE = "off by one: {actual} gives 1 more than {expected}"
    ROUNDED_TO_EVEN = "halves rounded to even: Octave rounds them away from zero"
    NOISE_AROUND_ZERO = "perhaps rounding noise around zero"
    SINGLE_PRECISION = "single precision: {actual} works in float32 where Octave uses double"
    SINGLE_PRECISION_STEP = "perhaps single precision: {actual} computes a step in float32"
    CONJUGATE = "complex conjugate: Octave's ' conjugates, and NumPy's .T does not"
    CONSTANT_OFFSET = "off by a constant: every wrong value is {expected} plus {detail}"
    CONSTANT_FACTOR = "off by a constant factor: {actual} gives {detail} times {expected}"
    ZERO = "{actual} gives 0: an entry is never filled in, or is cut to an integer"
    OPPOSITE_SIGN = "the opposite sign"
    DEGREES_OF_FREEDOM = (
        "n against n-1, with n = {detail}: Octave's std and var divide by n-1, and NumPy's by n "
        "unless ddof=1"
    )
    MUTATED_ARGUMENT = "a write into an argument: copy it first, or write x = x - d for x -= d"
    MISSING_GUARD = "a missing check: {actual} must raise an exception where Octave calls error"
    REMOVED_VARIABLE = "it was removed; if on purpose, list it under `absent` in the manifest"
    RENAMED_VARIABLE = (
        "it was renamed or removed; without its first line the port is checked as hand-written"
    )


class Diagnosis(NamedTuple):
    cause: Cause
    detail: str = ""  # such as the factor of `CONSTANT_FACTOR`
    alternative: Diagnosis | None = None

    def describe(self, actual: str = "the port", expected: str = "Octave's value") -> str:
        """`actual` names the code under test, and `expected` the value that it should give."""
        text = self.cause.value.format(actual=actual, expected=expected, detail=self.detail)
        if self.alternative:
            text += f"; or {self.alternative.describe(actual, expected)}"
        return text
