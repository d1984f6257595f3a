"""Function handles that are passed to a port, or that a function returns."""

import re
from collections.abc import Mapping, Sequence
from types import SimpleNamespace
from typing import Any

import numpy as np

from octport.bridge import FunctionHandle
from octport.check.exact_session import Session
from octport.check.forms import as_fields
from octport.check.functions.conventions import AS_IN_OCTAVE, Convention
from octport.check.functions.tracing import set_trace
from octport.check.representations import from_standalone
from octport.check.rounding import LeafPath, iterate_leaves
from octport.check.scripts.handles import (
    HandleSample,
    SampledHandles,
    sample_octave_handles,
    sample_port_handle,
)
from octport.check.translation import translate_handle
from octport.diagnostics import SourceError
from octport.runtime import calls
from octport.runtime.errors import NotSupported, OctaveError
from octport.runtime.values import Struct, Value


class UntranslatableHandle(BaseException):
    """No fault of the port's. Not an `Exception`, so that the port's `except` does not catch it."""


class StandaloneHandle(FunctionHandle):
    """An argument of migrated code, which passes it 1-D vectors and expects all its outputs."""

    def __init__(
        self, handle: FunctionHandle, convention: Convention, output_count: int, takes_rows: bool
    ) -> None:
        super().__init__(handle.text or "", **handle.captured)
        self._arguments = handle, convention, output_count, takes_rows
        # Migrated code reads these where the source has `func2str`.
        text = self.text or ""
        self.__name__ = text if text.startswith("@(") else text.removeprefix("@")
        self.__code__ = SimpleNamespace(co_names=tuple(re.findall(r"\w+", text)))
        self._bound: FunctionHandle | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return StandaloneHandle, self._arguments

    def __call__(self, *args: Value, nargout: int = 1) -> Value:
        handle, convention, output_count, takes_rows = self._arguments
        self._bound = self._bound or _bind_handle(handle, convention)
        columns, rows = ([from_standalone(arg, is_row) for arg in args] for is_row in (False, True))
        try:
            return self._bound(*(rows if takes_rows else columns), nargout=output_count)
        except OctaveError:  # a 1-D array does not say which it is
            return self._bound(*(columns if takes_rows else rows), nargout=output_count)


def bind_handles(args: Sequence[Value], convention: Convention) -> list[Value]:
    """Translate the handles among `args`, with the `.m` files of the working directory."""
    return [_bind_handle(arg, convention) if type(arg) is FunctionHandle else arg for arg in args]


def _bind_handle(handle: FunctionHandle, convention: Convention) -> FunctionHandle:
    def call_translation(feval: str, itself: Value, *args: Value, nargout: int = 1) -> Value:
        try:
            with set_trace(None):  # the handle is an argument, not a part of the port
                return convention.convert_result(calls.call(function, *args, nargout=nargout), args)
        except NotSupported as error:
            raise UntranslatableHandle(f"{handle.text}: {error}") from None

    try:
        function = translate_handle(handle)
    except (OctaveError, SourceError) as error:
        raise UntranslatableHandle(f"{handle.text}: {error}") from None
    bound_handle = FunctionHandle(handle.text or "", **handle.captured)
    bound_handle.caller = call_translation
    return bound_handle


def sample_returned_handles(
    octave: Session, outputs: tuple[Value, ...], args: Sequence[Value]
) -> SampledHandles:
    """Paths start with the output's position. Vector samples have the arguments' dimensions."""
    if not any(isinstance(leaf, FunctionHandle) for _, leaf in iterate_leaves(outputs)):
        return {}
    sizes = {size for arg in args if isinstance(arg, np.ndarray) for size in arg.shape}
    variables = {f"size {size}": np.zeros(size) for size in sizes} | {"outputs": outputs}
    return {
        path[1:]: handle for path, handle in sample_octave_handles(octave, variables, 0).items()
    }


def sample_port_handles(
    outputs: tuple[Value, ...], expected: SampledHandles, convention: Convention
) -> dict[LeafPath, list[HandleSample]]:
    takes_1d = convention != AS_IN_OCTAVE and bool(convention.flat or not convention.arrays)
    return {
        path: sample_port_handle(handle, expected_handle, takes_1d)
        for path, expected_handle in expected.items()
        if callable(handle := _get_leaf(outputs, path))
    }


def _get_leaf(value: Value, path: LeafPath) -> Value:
    """The part of a port's result at a path into Octave's, or None."""
    for key in path:
        if isinstance(key, str) or isinstance(value, Mapping | Struct):
            value = (as_fields(value) or {}).get(key)
        else:
            items = value.ravel("F") if isinstance(value, np.ndarray) else value
            is_sequence = isinstance(items, tuple | list | np.ndarray)
            value = items[key] if is_sequence and key < len(items) else None
    return value
