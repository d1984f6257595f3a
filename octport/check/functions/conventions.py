"""The forms in which a hand-written port may expect its arguments."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from octport.check.functions.cases import (
    Case,
    as_integer_scalar,
    as_matrix,
    is_integer_valued,
    is_vector,
)
from octport.check.functions.signature import Signature
from octport.runtime.values import Value


@dataclass(frozen=True)
class Convention:
    """Each set holds argument positions. With none, arguments are passed as Octave has them."""

    description: str = ""
    flat: frozenset[int] = frozenset()  # a vector here is 1-D
    arrays: frozenset[int] = frozenset()  # a 1x1 value here is an array, as in other calls
    ints: frozenset[int] = frozenset()  # integer values here have an integer type

    returns_all_outputs = False  # even if it takes `nargout`

    def accepts(self, case: Case) -> bool:
        """Whether the port is written for arguments of these shapes and classes."""
        return True

    def convert(self, args: Sequence[Value]) -> list[Value]:
        return [self._convert_argument(position, arg) for position, arg in enumerate(args)]

    def convert_result(self, value: Value, args: Sequence[Value]) -> Value:
        """A function handle's result: 1-D vectors, for a port that passed it one."""
        if isinstance(value, tuple):
            return tuple(self.convert_result(item, args) for item in value)
        is_1d = self != AS_IN_OCTAVE and any(np.ndim(arg) == 1 for arg in args)
        array = as_matrix(value)
        return array.ravel() if is_1d and array is not None and is_vector(array) else value

    def hides_orientation(self, case: Case) -> bool:
        """Whether the port cannot see that `case` has a row for a column, or the reverse."""
        pairs = zip(case.args, (case.base or case).args, strict=False)
        return any(
            position in self.flat
            and np.size(arg) > 1
            and 1 in (shape := np.shape(arg))
            and shape.index(1) != np.argmin(np.shape(base_arg) or [0])
            for position, (arg, base_arg) in enumerate(pairs)
        )

    def _convert_argument(self, position: int, value: Value) -> Value:
        if self == AS_IN_OCTAVE:
            return value
        if isinstance(value, np.ndarray) and value.dtype.kind == "O":
            return list(value.flat) if position in self.flat and min(value.shape) < 2 else value
        if (array := as_matrix(value)) is None:
            return value
        if array.size == 1 and position not in self.arrays:
            count = as_integer_scalar(array) if position in self.ints else None
            if count is not None:
                return count
            return array if array.dtype.metadata else array[0, 0]  # only an array marks int64
        if position in self.ints and array.dtype == np.float64 and is_integer_valued(array):
            array = array.astype(np.int64)
        is_1d = position in self.flat and (1 in array.shape or array.shape == (0, 0))
        return array.ravel() if is_1d and array.ndim == 2 else array


AS_IN_OCTAVE = Convention()


def list_conventions(signature: Signature, real_cases: Sequence[Case]) -> list[Convention]:
    """Those that differ for `real_cases`, the likeliest first."""
    integers, fractions, vectors, matrices, cells = (set[int]() for _ in range(5))
    for case in real_cases:
        for position, arg in enumerate(case.args):
            if (array := as_matrix(arg)) is None:
                cells.update([position] if isinstance(arg, np.ndarray) else [])
                continue
            if array.size != 1:
                (vectors if is_vector(array) else matrices).add(position)
            (integers if is_integer_valued(array) else fractions).add(position)
    arrays = frozenset(vectors | matrices)
    integers -= fractions
    get_name = signature.get_parameter_name
    counts = {
        position for position in integers - arrays if get_name(position) in signature.count_names
    }
    capitalized = {position for position in vectors if get_name(position)[0].isupper()}
    shape_options = {
        "2-D columns and rows": (set(), arrays),
        "1-D vectors": (vectors - matrices | cells, arrays),
        "1-D vectors, and 2-D arrays for capitalised names": (
            vectors - matrices - capitalized | cells,
            arrays,
        ),
        "1-D vectors and plain scalars": (vectors | cells, frozenset()),
    }
    integer_options = {
        "counts as int": counts,
        "whole scalars as int": integers - arrays,
        "whole scalars and vectors as int": integers - matrices,
    }
    descriptions: dict[Convention, str] = {}
    for integer_text, ints in integer_options.items():
        for shape_text, (flat, array_positions) in shape_options.items():
            parts = [shape_text] * bool(arrays | cells) + [integer_text] * bool(ints)
            convention = Convention("", frozenset(flat), array_positions, frozenset(ints))
            descriptions.setdefault(convention, ", ".join(parts))
    return [replace(convention, description=text) for convention, text in descriptions.items()]
