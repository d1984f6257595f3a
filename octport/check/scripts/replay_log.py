"""Giving a port the random draws, clock readings and input that Octave had."""

import io
import math
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, redirect_stdout
from functools import partial, update_wrapper
from pathlib import Path
from typing import Any

import numpy as np

import octport
from octport.check.compare import compare
from octport.check.results import Finding
from octport.check.scripts import stubs
from octport.runtime import builtin_index, output
from octport.runtime.values import Array, Value, from_array

_STREAM_NAMES = (*stubs.DRAWS, "randi")
Function = Callable[..., Any]


class _CapturedOutput(io.StringIO):
    errors = "surrogateescape"  # type: ignore[assignment]


@contextmanager
def capture_stdout() -> Iterator[io.StringIO]:
    with redirect_stdout(_CapturedOutput()) as stream:
        yield stream


def wrap_function(original: Function, replacement: Function) -> Function:
    """`replacement` with the metadata of `original`, including whether it takes `nargout`."""

    def wrapper(*args: Value, **kwargs: Value) -> Value:
        return replacement(*args, **kwargs)

    wrapper.__kwdefaults__ = getattr(original, "__kwdefaults__", None)
    return update_wrapper(wrapper, original)


def replace_builtin(name: str, replacement: Function) -> None:
    """Make `oc.name`, and calls by name, go to `replacement(original, *args, **kwargs)`."""
    if (original := builtin_index.get_implementation(name)) is None:
        return
    # The loop compiler would take a plain function for the builtin, and bypass the log.
    stub = update_wrapper(partial(replacement, original), original)
    vars(stub)["__kwdefaults__"] = getattr(original, "__kwdefaults__", None)
    lookup = builtin_index.get_implementation
    builtin_index.get_implementation = lambda key: stub if key == name else lookup(key)  # type: ignore[assignment]
    setattr(octport, builtin_index.get_python_name(name), stub)


class ReplayLog:
    """Octave's logs and the port's position in each. Past the end, the real function runs."""

    def __init__(self, logs: dict[str, list[Value]], port_directory: Path) -> None:
        self.logs, self.port_directory = logs, port_directory
        self.positions: dict[str, int] = {}
        self.findings: list[Finding] = []
        self.is_suspended = False
        self._call_indices: dict[str, list[int]] = defaultdict(list)
        for index, name in enumerate(logs.get("order", ())):
            self._call_indices[name].append(index)
        # Draws form one stream, so that a loop of single draws matches one draw of many.
        self._streams = {name: self._read_stream(name) for name in _STREAM_NAMES if name in logs}

    def _read_stream(self, name: str) -> tuple[Array, Array]:
        """The draws, and the offset at which each call's draws end."""
        if name != "randi":
            numbers, lengths = self.logs[name]
            return np.ravel(numbers), np.cumsum(np.ravel(lengths)).astype(int)
        rows = [
            [(number, *_get_bounds(args.flat[0])) for number in np.ravel(numbers, "F")]
            for args, numbers in (entry.flat for entry in self.logs[name])
        ]
        table = np.array([row for call in rows for row in call], float).reshape(-1, 3)
        return table, np.cumsum([len(call) for call in rows])

    def has_entry(self, name: str) -> bool:
        return not self.is_suspended and self.positions.get(name, 0) < len(self.logs.get(name, ()))

    def find_next_name(self, names: Iterable[str]) -> str | None:
        """Of these clocks or solvers, the one whose next entry Octave logged first."""

        def get_call_index(name: str) -> float:
            indices = self._call_indices[name]
            position = self.positions.get(name, 0)
            return indices[position] if position < len(indices) else math.inf

        return min(filter(self.has_entry, names), key=get_call_index, default=None)

    def read_entry(self, name: str) -> Value | None:
        if not self.has_entry(name):
            return None
        self.positions[name] = self.positions.get(name, 0) + 1
        return self.logs[name][self.positions[name] - 1]

    def read_draws(self, name: str, shape: tuple[int, ...], bounds: Any = None) -> Array | None:
        start, count = self.positions.get(name, 0), math.prod(shape)
        if self.is_suspended or name not in self._streams:
            return None
        numbers = self._streams[name][0][start : start + count]
        if len(numbers) < count:
            return None
        self.positions[name] = start + count
        if bounds is not None:
            if (numbers[:, 1:] != bounds).any():
                return None
            numbers = numbers[:, 0]
        return numbers.reshape(shape, order="F").copy(order="F")

    def read_permutation(self, length: int, count: int) -> Array | None:
        if (entry := self.read_entry("randperm")) is None:
            return None
        args, permutation = entry.flat
        is_same_call = args.flat[0] == length and np.size(permutation) >= count
        return np.ravel(permutation)[:count].copy() if is_same_call else None

    def seek(self, log_lengths: dict[str, int]) -> None:
        """Move to where Octave was when its logs had these lengths."""
        self.positions = {
            name: int(self._streams[name][1][length - 1]) if name in self._streams else length
            for name, length in log_lengths.items()
        }

    def has_unused_draws(self) -> bool:
        lengths = {name: len(numbers) for name, (numbers, _) in self._streams.items()}
        lengths["randperm"] = len(self.logs.get("randperm", ()))
        return any(self.positions.get(name, 0) < length for name, length in lengths.items())

    @contextmanager
    def suspend(self) -> Iterator[None]:
        was_suspended, self.is_suspended = self.is_suspended, True
        try:
            yield
        finally:
            self.is_suspended = was_suspended


def _get_bounds(randi_argument: Value) -> tuple[float, float]:
    bounds = np.ravel(randi_argument)
    return (1, bounds[0]) if bounds.size == 1 else (bounds[0], bounds[1])


def replay_builtins(log: ReplayLog) -> None:
    """Replace the runtime's random numbers, clocks and input for the rest of this process."""
    for name in _STREAM_NAMES:
        replace_builtin(name, partial(_replay_draws, log, name))
    replace_builtin("randperm", partial(_replay_permutation, log))
    replace_builtin("rng", partial(_compare_seed, log))
    for name in log.logs.keys() & set(stubs.CLOCKS):
        replace_builtin(name, partial(_replay_clock, log, name))
    sys.stdin = _ReplayedInput(log)


def _replay_draws(log: ReplayLog, name: str, original: Function, *args: Value) -> Value:
    if args and isinstance(args[0], str):
        return _compare_seed(log, original, *args) if len(args) > 1 else original(*args)
    # The real call validates the arguments, and advances the generator as Octave's did.
    result = original(*args)
    draws = log.read_draws(
        name, np.shape(result), _get_bounds(args[0]) if name == "randi" else None
    )
    return result if draws is None else from_array(draws.astype(result.dtype))


def _replay_permutation(log: ReplayLog, original: Function, *args: Value) -> Value:
    result = original(*args)
    permutation = log.read_permutation(np.ravel(args[0])[0], np.size(result))
    return result if permutation is None else from_array(permutation.reshape(1, -1))


def _compare_seed(log: ReplayLog, original: Function, *args: Value, **kwargs: Value) -> Value:
    """With Octave's draws replayed, a wrong seed would otherwise have no effect."""
    if args and (entry := log.read_entry("seed")) is not None:
        for actual, expected in zip(args[::-1], entry.ravel()[::-1], strict=False):
            if isinstance(expected, float):
                log.findings += compare(actual, expected, "the random seed").findings
    return original(*args, **kwargs)


def _replay_clock(
    log: ReplayLog, name: str, original: Function, *args: Value, **kwargs: Value
) -> Value:
    if (entry := log.read_entry(name)) is None:
        return original(*args, **kwargs)
    values = tuple(entry.flat)
    if name == "tic":
        result = original(*args, **kwargs)
        return values[0] if values and result is not None else result
    if name == "toc" and not kwargs.get("nargout"):
        return output.write(f"Elapsed time is {values[0]:g} seconds.\n")
    return values if len(values) > 1 else values[0]


class _ReplayedInput(io.TextIOBase):
    """Standard input. A hand-written port may also wait for Enter where Octave has `pause`."""

    def __init__(self, log: ReplayLog) -> None:
        self._log = log

    def readline(self, size: int = -1) -> str:  # type: ignore[override]
        return f"{self._log.read_entry('input') or ''}\n"

    def read(self, size: int | None = -1) -> str:
        return "\n"
