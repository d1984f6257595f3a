"""The real inputs of a check: given by the user, recorded from scripts, or guessed."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import batched

import numpy as np

from octport.bridge import Call
from octport.check.forms import as_numbers
from octport.check.functions.captured_data import LARGE_CAPTURE_SIZE
from octport.check.functions.cases import Case, as_integer_scalar
from octport.check.functions.guess import generate_guesses
from octport.check.functions.octave_side import MAX_COST_LIMIT, MIN_COST_LIMIT, OctaveRunner
from octport.check.functions.variations import VariationGenerator
from octport.runtime.values import Struct, Value

# A tuple of arguments, a call that a script made, or the arguments as Octave expressions.
type Input = Sequence[Value] | Call | str
MAX_GUESS_COUNT = 4
_MIN_ITERATION_COUNT, _SHORT_ITERATION_COUNT = 2, 10
_ITERATION_COUNT_NAME = re.compile("iter|epoch", re.IGNORECASE)
_LARGE_DATA_SIZE, _HUGE_DATA_SIZE = 100_000, 1_000_000
_GUESS_BATCH_SIZE = 12
_MAX_EXPENSIVE_CALL_COUNT = 2


class NoAcceptedInput(Exception):
    """Octave accepts no input; the message says why."""


def run_given_inputs(
    octave: OctaveRunner, inputs: Sequence[Input], unshared_limits: Collection[float]
) -> list[Case]:
    """The cases that Octave accepts, and those that the function rejects with its own `error`.

    `unshared_limits` are the constants that only one side has.
    """
    signature = octave.signature
    requested_cases = [_build_case(octave, given) for given in inputs]
    # Every output is compared, though a script may use only the first.
    reads_nargout = (
        signature.declared_nargout < 0 or {"nargout", "isargout"} & signature.called_names
    )
    cases = [
        replace(case, nargout=case.nargout if reads_nargout else None) for case in requested_cases
    ]
    cases = [_reduce_data(octave, _shorten_call(octave, case, unshared_limits)) for case in cases]
    requested_nargouts = dict(zip(cases, map(octave.get_nargout, requested_cases), strict=True))
    octave.run_cases(cases[:1])
    if octave.remaining_seconds:
        if all(case.is_recorded for case in cases):
            cases = _sample_calls(octave, cases)
        octave.run_cases(cases)
        for case in cases:
            if case in octave.rejections and requested_nargouts[case] < octave.get_nargout(case):
                del octave.rejections[case]
                octave.set_output_counts[case] = requested_nargouts[case]
        octave.run_cases(cases)
        octave.profile_cases(list(octave.rejections), MAX_COST_LIMIT)
    if cases := [case for case in cases if case in octave.outcomes or octave.expects_error(case)]:
        return cases
    raise NoAcceptedInput(f"Octave stops: {describe_first_error(octave)}")


def _shorten_call(octave: OctaveRunner, case: Case, unshared_limits: Collection[float]) -> Case:
    """An expensive call of a script with few iterations, unless a limit may end one side early."""
    if not (case.is_recorded and octave.signature.has_loop):
        return case
    counts: list[int] = []
    has_large_capture = case.captured_size > LARGE_CAPTURE_SIZE  # the small variations run longer
    short_count = _MIN_ITERATION_COUNT if has_large_capture else _SHORT_ITERATION_COUNT

    def shorten_value(name: str, value: Value) -> Value:
        if isinstance(value, Struct):
            return Struct(**{key: shorten_value(key, item) for key, item in vars(value).items()})
        count = as_integer_scalar(value) or 0
        if count > short_count and _ITERATION_COUNT_NAME.search(name):
            counts.append(count)
            return float(short_count)
        return value

    names = map(octave.signature.get_parameter_name, range(len(case.args)))
    shortened = replace(case, args=tuple(map(shorten_value, names, case.args, strict=True)))
    if not counts or any(short_count < limit <= max(counts) for limit in unshared_limits):
        return case
    octave.profile_cases([shortened], MAX_COST_LIMIT)
    profile = octave.get_profile(shortened)
    estimated_cost = octave.get_cost(shortened) * max(counts) / short_count
    is_affordable = estimated_cost <= MAX_COST_LIMIT and not has_large_capture
    if is_affordable or (profile.has_raised and not profile.exceeds_limit):
        return case
    shortened.origin += f", cut to {short_count} iterations"
    octave.shortened_count += 1
    return shortened


def _reduce_data(octave: OctaveRunner, case: Case) -> Case:
    """A script's call on a sample of its data, if that is huge, or large for a long search."""
    signature = octave.signature
    if not case.is_recorded or case.size <= _LARGE_DATA_SIZE:
        return case
    if case.size <= _HUGE_DATA_SIZE:
        if not signature.has_unbounded_loop:
            return case
        octave.profile_cases([case], MIN_COST_LIMIT)
        if not octave.profiles.pop(case).exceeds_limit:
            return case
    generator = VariationGenerator(signature, case)
    args = generator.resize_arguments(generator.plan_other_sizes(first=3))
    reduced = replace(case, args=tuple(args), origin=f"{case.origin}, cut to less data")
    if not octave.run_cases([reduced]):
        del octave.rejections[reduced]
        return case
    octave.shortened_count += 1
    return reduced


def _sample_calls(octave: OctaveRunner, cases: list[Case]) -> list[Case]:
    """A script's calls are much alike, and its own check covers the expensive ones."""
    if not octave.signature.has_loop:
        return cases
    octave.profile_cases(cases[:1], MAX_COST_LIMIT)
    octave.profile_cases(cases[1:], MIN_COST_LIMIT)
    expensive = [case for case in cases if octave.get_profile(case).exceeds_limit]
    return [case for case in cases if case not in expensive[_MAX_EXPENSIVE_CALL_COUNT:]]


def run_guessed_inputs(octave: OctaveRunner) -> list[Case]:
    """The likeliest few of the guesses that Octave accepts."""
    guesses = list(generate_guesses(octave.signature))
    accepted: list[Case] = []
    budget = 3.0 * MAX_COST_LIMIT
    for batch in batched(guesses, _GUESS_BATCH_SIZE, strict=False):
        if len(accepted) < MAX_GUESS_COUNT and budget > 0:
            accepted += octave.run_cases(octave.select_affordable(batch, MIN_COST_LIMIT, budget))
            budget -= sum(map(octave.get_cost, batch))
    if not accepted:
        expensive = [case for case in guesses if octave.get_profile(case).exceeds_limit][:1]
        for case in expensive:
            del octave.profiles[case]
        accepted = octave.run_cases(expensive)
    if not accepted:
        hint = "no script was seen to call it, and Octave accepts no guessed input: use --args"
        error = describe_first_error(octave)
        has_parameters = bool(octave.signature.parameters)
        raise NoAcceptedInput(f"{hint} ({error})" if has_parameters else f"Octave stops: {error}")
    accepted.sort(key=lambda case: _rank_guess(octave, case))
    octave.rejections.clear()
    return accepted[:MAX_GUESS_COUNT]


def _rank_guess(octave: OctaveRunner, case: Case) -> tuple[int, bool]:
    """A guess that sets every output to finite numbers is the best evidence."""
    outputs = octave.outcomes[case].outputs
    arrays = [array for output in outputs if (array := as_numbers(output)) is not None]
    is_degenerate = not all(array.size and np.isfinite(array).all() for array in arrays)
    return -octave.get_nargout(case), is_degenerate


def describe_first_error(octave: OctaveRunner) -> str:
    errors = (str(outcome.error) for outcome in octave.rejections.values())
    return " ".join(next(errors, "the time limit was reached").split())


def _build_case(octave: OctaveRunner, given: Input) -> Case:
    if isinstance(given, Call):
        return Case(
            tuple(given.args), "a call that a script makes", nargout=given.nargout, is_recorded=True
        )
    if not isinstance(given, str):
        return Case(tuple(given))
    # As a call's arguments, since in a cell literal a space would split `ones (2)`.
    code = f"feval(@(varargin) varargin, {given})" if given.strip() else "{}"
    (outcome,) = octave.run_batch([Call("eval", (code,), 1)], is_real=True)
    if outcome.error:
        message = " ".join(str(outcome.error).split())
        raise NoAcceptedInput(f"Octave cannot evaluate --args: {message}")
    return Case(tuple(outcome.outputs[0].flat), "--args")
