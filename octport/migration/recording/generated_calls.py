"""Exercising the functions that no script calls, with the inputs that `check` guesses."""

import copy
from collections.abc import Iterator, Sequence
from contextlib import chdir
from functools import partial
from itertools import takewhile
from time import process_time

import numpy as np

from octport.bridge import FunctionHandle
from octport.check.functions.guess import generate_guesses
from octport.check.functions.signature import Signature, read_signature
from octport.execution import load_function
from octport.ir import nodes as ir
from octport.migration.recording.outcomes import run_limited
from octport.migration.recording.recorder import SEED, Recorder
from octport.migration.recording.results import Status
from octport.runtime import calls, figures
from octport.runtime.values import Value
from octport.syntax import nodes as syntax
lazy from octport.builtins.random_numbers import seed_all

type Arguments = tuple[Value, ...]

_MAX_TRIAL_SECONDS, _MAX_SEARCH_SECONDS = 2.0, 4.0
_MAX_ACCEPTED_COUNT = 4  # of the guesses that give NaN, Inf or nothing, before one is taken
_MAX_BORROWED_SIZE = 10_000


def call_function(
    recorder: Recorder, function: ir.Function, arguments: Arguments, nargout: int | None
) -> Value:
    seed_all(SEED)
    figures.configure(enabled=False)
    try:
        with chdir(recorder.directory):
            port = load_function(recorder.get_path(function.module.stem), recorder)
            return port(*map(_convert_argument, arguments), nargout=nargout)
    finally:
        figures.reset()


def _convert_argument(value: Value) -> Value:
    if isinstance(value, FunctionHandle):
        return calls.to_function(value.text, "migrate")
    return copy.copy(value)


def exercise_function(
    recorder: Recorder,
    trials: Recorder,
    function: ir.Function,
    timeout: float,
    input_lines: Sequence[str],
) -> str:
    """Record one call of `function`; returns the reason if there is none.

    Guesses run under `trials` first, so that those which fail leave no observations.
    """
    signature = read_signature(recorder.get_path(function.module.stem))
    limit = min(timeout, _MAX_TRIAL_SECONDS) if function.parameters else timeout
    accepted: list[tuple[tuple[int, bool], Arguments]] = []
    first_error, start = "", process_time()
    for arguments in _generate_arguments(recorder, signature):
        outcome, result = run_limited(
            partial(call_function, trials, function, arguments, None), limit, input_lines
        )
        if outcome.status == Status.FINISHED:
            accepted.append((_rank_result(result), arguments))
            if accepted[-1][0] >= (len(signature.named_outputs), True):
                break
        else:
            first_error = first_error or outcome.message
        is_exhausted = process_time() - start > _MAX_SEARCH_SECONDS
        if (
            is_exhausted
            or outcome.status == Status.WAITS_FOR_INPUT
            or accepted[_MAX_ACCEPTED_COUNT - 1 :]
        ):
            break
    if accepted:
        (nargout, _), arguments = max(accepted, key=lambda candidate: candidate[0])
        call = partial(call_function, recorder, function, arguments, nargout)
        outcome, _ = run_limited(call, timeout, input_lines)
        if outcome.status == Status.FINISHED:
            return ""
        first_error = outcome.message
    problem = "it accepts no generated input" if function.parameters else "it fails"
    return f"no script's call of it returned, and {problem} ({first_error})"


def _rank_result(result: Value) -> tuple[int, bool]:
    """How many leading outputs are set, and whether their numbers are finite."""
    outputs = result if isinstance(result, tuple) else (result,)
    outputs = tuple(takewhile(lambda output: output is not None, outputs))
    arrays = [np.asarray(output) for output in outputs if not callable(output)]
    numbers = [array for array in arrays if array.dtype.kind in "fc"]
    return len(outputs), all(array.size and np.isfinite(array).all() for array in numbers)


def _generate_arguments(recorder: Recorder, signature: Signature) -> Iterator[Arguments]:
    names = signature.named_parameters
    # Another function's parameters of the same names most likely mean the same.
    for other, probe in list(recorder.policy.calls.items()) if names[1:] else ():
        for sample in probe.samples[:1]:
            values = dict(zip(other.parameters, sample.arguments, strict=False))
            is_small = sum(map(np.size, values.values())) <= _MAX_BORROWED_SIZE
            if values.keys() >= set(names) and is_small and not sample.has_handles:
                yield tuple(values[name] for name in names)
    guesses = [case.args for case in generate_guesses(signature)]
    if _takes_scalars(signature):  # it would accept most arrays by accident
        guesses.sort(key=lambda arguments: sum(np.size(value) > 1 for value in arguments))
    yield from guesses


def _takes_scalars(signature: Signature) -> bool:
    names = signature.named_parameters
    is_elementwise = any(
        isinstance(node, syntax.Binary) and node.op.startswith(".")
        for node in syntax.walk(signature.function)
    )
    has_arrays = any(name in signature.array_names or name[0].isupper() for name in names)
    return not (is_elementwise or has_arrays)
