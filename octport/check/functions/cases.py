"""An input to a function, and how much it says about what the function is for."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from octport.bridge import FunctionHandle
from octport.runtime.values import Array, Value


class InputCategory(IntEnum):
    """How far an input is from the real calls. `exclusions` says what each category excuses."""

    REAL = 0  # a script makes this call, or the user gave it
    SIMILAR = 1  # other values of the same kind, or other sizes with the same relations
    SPECIAL_VALUES = 2  # negative, zero, ties, halves, or values at a branch's boundary
    RESHAPED = 3  # a square matrix made rectangular, or a small size that the code supports
    UNUSUAL_SHAPE = 4  # what Octave often accepts by accident: one row, no rows, a row for a column


@dataclass(eq=False)
class Case:
    args: tuple[Value, ...]
    origin: str = "a given input"
    category: InputCategory = InputCategory.REAL
    nargout: int | None = None  # None requests every declared output
    base: Case | None = None  # the real call that this is a variation of
    is_recorded: bool = False  # one of a script's calls, which the script's own check covers too
    uses_port_constant: bool = False  # made from a threshold that only the port has

    @property
    def is_real(self) -> bool:
        return self.category is InputCategory.REAL

    @property
    def size(self) -> int:
        return sum(arg.size if isinstance(arg, np.ndarray) else 1 for arg in self.args)

    @property
    def captured_size(self) -> int:
        """The number of entries in the variables that the function handles in `args` capture."""
        handles = [arg for arg in self.args if isinstance(arg, FunctionHandle)]
        captures = [Case(tuple(handle.captured.values())) for handle in handles]
        return sum(capture.size + capture.captured_size for capture in captures)

    @property
    def has_empty_argument(self) -> bool:
        return any(isinstance(arg, np.ndarray) and not arg.size for arg in self.args)

    @property
    def has_non_finite_argument(self) -> bool:
        arrays = [array for arg in self.args if (array := as_matrix(arg)) is not None]
        return not all(np.isfinite(array).all() for array in arrays)

    def derive(self, args: Sequence[Value], description: str, category: InputCategory) -> Case:
        """A variation of the real call behind this case."""
        base = self.base or self
        return Case(tuple(args), f"{base.origin}, with {description}", category, base.nargout, base)

    def replace_argument(self, position: int, value: Value) -> tuple[Value, ...]:
        return (*self.args[:position], value, *self.args[position + 1 :])


def as_matrix(value: Value) -> Array | None:
    """A number or an array of numbers, with two dimensions or more; None for any other value."""
    if isinstance(value, np.ndarray | np.generic):
        return np.atleast_2d(value) if value.dtype.kind in "biufc" else None
    if isinstance(value, int | float | complex):
        return np.array(float(value) if type(value) is int else value, ndmin=2)
    return None


def is_integer_valued(value: Value) -> bool:
    if (array := as_matrix(value)) is None:
        return False
    if array.dtype.kind in "biu":
        return True
    return array.dtype.kind == "f" and bool((np.isfinite(array) & (array == array.round())).all())


def is_vector(array: Array) -> bool:
    return array.ndim == 2 and array.size != 1 and 1 in array.shape


def as_integer_scalar(value: Value) -> int | None:
    """The value of a double that may be a count."""
    array = as_matrix(value)
    if array is None or array.size != 1 or array.dtype != np.float64:
        return None
    number = array.item()
    return int(number) if number % 1 == 0 and abs(number) < 2**53 else None
