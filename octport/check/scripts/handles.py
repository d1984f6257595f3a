"""Function handles among a script's final variables, compared by their values at sample points."""

import inspect
import itertools
import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from octport.bridge import Call, FunctionHandle, OctaveTimeout
from octport.check.exact_session import Session
from octport.check.forms import as_numbers
from octport.check.rounding import LeafPath, compute_relative_error, iterate_leaves
from octport.runtime import calls
from octport.runtime.values import Value

_POINTS = (0.7, 2.3, -1.6, 0.2, 3.0, 12.5)
_VECTOR_POINT_COUNT = 3
_MAX_HANDLES = 20
_MAX_VECTOR_LENGTHS = 5
_TIMEOUT = 10  # seconds for each call: a handle need not terminate on made-up arguments


class HandleSample(NamedTuple):
    lengths: tuple[int, ...]  # of each argument; 1 is a scalar
    point_index: int
    value: Value

    @property
    def key(self) -> tuple[tuple[int, ...], int]:
        return self.lengths, self.point_index


class SampledHandle(NamedTuple):
    parameters: list[str]
    samples: list[HandleSample]


# By variable name, followed by the path to the handle within a cell array or struct.
SampledHandles = dict[LeafPath, SampledHandle]


def create_arguments(lengths: tuple[int, ...], point_index: int, scale: float = 1.0) -> list[Value]:
    """Scalars and column vectors whose entries are all different."""
    starts = _POINTS[point_index] + 0.6 * np.arange(len(lengths))
    return [
        scale * (start + np.sin(np.arange(length))[:, None] / 2 if length > 1 else start)
        for start, length in zip(starts, lengths, strict=True)
    ]


def sample_octave_handles(
    octave: Session, variables: dict[str, Value], perturbation: int
) -> SampledHandles:
    handles = [
        (path, leaf)
        for name, value in variables.items()
        if name != "ans"
        for path, leaf in iterate_leaves(value, (name,))
        if isinstance(leaf, FunctionHandle)
    ]
    arrays = [value for value in variables.values() if isinstance(value, np.ndarray)]
    lengths = [array.size for array in arrays if array.size in array.shape and array.size > 1]
    lengths = sorted({2, 3, *lengths})[:_MAX_VECTOR_LENGTHS]
    scale = 1 + (-1) ** perturbation * perturbation * np.finfo(float).eps
    sampled = {}
    try:
        for path, handle in handles[:_MAX_HANDLES]:
            parameters = _parse_parameters(handle.text or "")
            samples = _sample_handle(octave, handle, len(parameters), lengths, scale)
            sampled[path] = SampledHandle(parameters, samples)
    except OctaveTimeout:
        pass  # the session has been restarted, so the remaining handles are gone
    return sampled


def _parse_parameters(text: str) -> list[str]:
    parameters = re.match(r"@\s*\(([^)]*)\)", text)
    return re.findall(r"[\w~]+", parameters[1]) if parameters else ["x"]


def _sample_handle(
    octave: Session, handle: FunctionHandle, arity: int, vector_lengths: list[int], scale: float
) -> list[HandleSample]:
    def evaluate(lengths: tuple[int, ...], point_indices: range) -> Iterator[HandleSample]:
        points = [create_arguments(lengths, index, scale) for index in point_indices]
        outcomes = octave.batch([Call("feval", (handle, *point), 1) for point in points], _TIMEOUT)
        for index, outcome in zip(point_indices, outcomes, strict=True):
            if isinstance(outcome.error, OctaveTimeout):
                raise outcome.error
            if not outcome.error and _is_real_and_finite(outcome.outputs[0]):
                yield HandleSample(lengths, index, outcome.outputs[0])
            elif max(lengths, default=1) > 1 and outcome.error:
                return

    samples = list(evaluate((1,) * arity, range(len(_POINTS))))
    if not samples or np.size(samples[0].value) > 1:  # perhaps a function of a vector
        for length, is_vector in itertools.product(vector_lengths, _list_vector_positions(arity)):
            lengths = tuple(length if flag else 1 for flag in is_vector)
            samples += evaluate(lengths, range(_VECTOR_POINT_COUNT))
    for first in samples[:1]:
        repeated = evaluate(first.lengths, range(first.point_index, first.point_index + 1))
        if any(compute_relative_error(sample.value, first.value) for sample in repeated):
            return []  # it draws random numbers or keeps state
    return samples


def _list_vector_positions(arity: int) -> list[tuple[bool, ...]]:
    """Each argument alone, and then all of them."""
    alone = [tuple(index == position for index in range(arity)) for position in range(arity)]
    return list(dict.fromkeys([*alone, (True,) * arity])) if arity else []


def _is_real_and_finite(value: Value) -> bool:
    """Other results mean that the point is outside the handle's domain."""
    array = as_numbers(value)
    return array is not None and array.dtype.kind != "c" and bool(np.isfinite(array).all())


def sample_port_handle(
    function: Callable[..., Any], expected: SampledHandle, allows_other_convention: bool
) -> list[HandleSample]:
    """The port's values for the first argument lengths that both sides accept."""
    order = _match_parameters(function, expected.parameters) if allows_other_convention else None
    for lengths, group in itertools.groupby(expected.samples, lambda sample: sample.lengths):
        samples = []
        for sample in group:
            arguments = create_arguments(lengths, sample.point_index)
            if allows_other_convention:
                arguments = [value.ravel() if value.ndim else value for value in arguments]
            try:
                with np.errstate(all="ignore"):
                    value = calls.call(function, *(order(arguments) if order else arguments))
            except Exception:
                continue  # a port need not accept arguments that its script never passes
            if not allows_other_convention or np.size(value) == np.size(sample.value):
                samples.append(sample._replace(value=value))
        if samples:
            return samples
    return []


def _match_parameters(
    function: Callable[..., Any], parameters: list[str]
) -> Callable[[list[Value]], list[Value]] | None:
    """SciPy's solvers take `f(t, y)` where `lsode` takes `f(y, t)`."""
    names = list(inspect.signature(function).parameters) if inspect.isfunction(function) else []
    if sorted(names) != sorted(parameters):
        return None
    return lambda arguments: [arguments[parameters.index(name)] for name in names]
