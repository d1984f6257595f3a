"""The values that a kernel takes from the running program, and the signatures that it expects."""

from collections.abc import Hashable
from typing import Any, NamedTuple

import numpy as np

from octport.backends.llvm.abi import BOOL, CHAR, FLINTMAX, FLOAT, MANY, OBJECT, UNDEFINED, Layout
from octport.backends.llvm.interface import HandleResolver, LoopValues, Variables
from octport.runtime import workspace
from octport.runtime.values import EMPTY_ROW, DoubleQuoted, Struct, Value, form_of

# A tag for a scalar, a `Layout` for an array, STRUCT, or HANDLE with the key of its target.
# UNDEFINED and OBJECT are the tags of no value, and of one that a kernel cannot read.
type Signature = Hashable

STRUCT, HANDLE = "struct", "handle"
VARIABLES, GLOBALS = -1, -2  # the parents of the inputs that are part of no other

_SCALARS = {float: FLOAT, int: FLOAT, np.float64: FLOAT, bool: BOOL, np.bool_: BOOL}
_ELEMENTS = {np.dtype(float): FLOAT, np.dtype(bool): BOOL, np.dtype(object): OBJECT}


class Input(NamedTuple):
    """A variable, or a field or captured variable of the input with the index `parent`."""

    parent: int
    key: Any
    signature: Signature
    record: int | None  # its offset in the state, if it is a scalar or an array


class KernelPlan(NamedTuple):
    module: str  # LLVM IR
    inputs: list[Input]
    outputs: dict[str, int]  # the offset of each variable's record in the state
    state_size: int
    buffer_count: int
    values_type: str  # the name of the type of `LoopValues`

    def accepts(self, reader: InputReader, remaining: LoopValues) -> bool:
        """Whether the values that the new `reader` reads have compatible signatures."""
        if type(remaining) is range and max(abs(remaining.start), abs(remaining.stop)) > FLINTMAX:
            return False
        return type(remaining).__name__ == self.values_type and all(
            _is_compatible(reader.read_next(parent, key), signature)
            for parent, key, signature, _ in self.inputs
        )


class InputReader:
    """The values of a kernel's inputs, in order."""

    def __init__(self, variables: Variables, resolve_handle: HandleResolver) -> None:
        self.variables, self.resolve_handle = variables, resolve_handle
        self.values: list[Value] = []

    def read_next(self, parent: int, key: Any) -> Signature:
        if parent < 0:
            value = (self.variables if parent == VARIABLES else vars(workspace.GLOBALS)).get(key)
        elif type(holder := self.values[parent]) is Struct:
            value = vars(holder).get(key)
        else:
            value = self.resolve_handle(holder).captured[key]  # type: ignore[union-attr]
        self.values.append(value)
        return self.get_signature(value)

    def describe_variables(self) -> str:
        """The signatures of all the variables, for the key of a cache."""
        return repr({name: self.get_signature(value) for name, value in self.variables.items()})

    def get_signature(self, value: Value) -> Signature:
        if (python_type := type(value)) in _SCALARS:
            return _SCALARS[python_type]
        if python_type is np.ndarray:
            return _get_array_signature(value)
        if value is None or python_type is Struct:
            return UNDEFINED if value is None else STRUCT
        if isinstance(value, str):
            if not value.isascii() or (python_type is DoubleQuoted and "\\" in value):
                return OBJECT
            rows = int(bool(value) or value is EMPTY_ROW)
            return CHAR if len(value) == 1 else Layout(CHAR, rows, min(len(value), MANY), True)
        target = callable(value) and self.resolve_handle(value)
        return (HANDLE, target.key) if target else OBJECT


def _get_array_signature(array: Value) -> Signature:
    element = _ELEMENTS.get(array.dtype)
    # A diagonal or permutation matrix has arithmetic of its own.
    if not element or array.ndim != 2 or not array.flags.behaved or type(form_of(array)) is str:
        return OBJECT
    if array.size == 1 and element != OBJECT:
        return element
    (rows, columns), (row_stride, column_stride) = array.shape, array.strides
    is_row_major = rows == 1 or (columns > 1 and abs(column_stride) < abs(row_stride))
    return Layout(element, min(rows, MANY), min(columns, MANY), is_row_major)


def _is_compatible(actual: Signature, expected: Signature) -> bool:
    """Whether code for `expected` is right for `actual`. An empty array fits a longer one."""
    if type(actual) is not Layout or type(expected) is not Layout or 0 not in actual[1:3]:
        return actual == expected
    lengths = zip(actual[1:3], expected[1:3], strict=True)
    return actual.element == expected.element and all(
        length == other or (length, other) == (0, MANY) for length, other in lengths
    )
