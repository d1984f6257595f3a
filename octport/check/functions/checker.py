"""Checking a function against its port."""

import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from octport.check.functions import effects
from octport.check.functions.cases import Case
from octport.check.functions.differential_test import DifferentialTest
from octport.check.functions.exclusions import CaseResult
from octport.check.functions.inputs import (
    Input,
    NoAcceptedInput,
    run_given_inputs,
    run_guessed_inputs,
)
from octport.check.functions.octave_side import OctaveRunner, TimeLimitReached
from octport.check.functions.port_side import ErrorKind, check_port_loads
from octport.check.functions.selection import (
    extend_truncated_profiles,
    limit_variations,
    profile_real_cases,
    select_variations,
)
from octport.check.functions.sessions import Sessions
from octport.check.functions.signature import read_signature
from octport.check.functions.verdict import (
    add_unreached_lines,
    build_failing_result,
    decide_verdict,
)
from octport.check.oracle import OCTAVE, Oracle
from octport.check.pairs import find_pairs
from octport.check.results import DEFAULT_TIMEOUT, Result, Verdict, format_count
from octport.check.violations import report_violation

FilePath = str | os.PathLike[str]


def check_function(
    source: FilePath,
    port: FilePath | Callable[..., Any] | None = None,
    inputs: Sequence[Input] = (),
    *,
    vary: bool = True,
    timeout: float = DEFAULT_TIMEOUT,
) -> Result:
    """The verdict on the function in the `.m` file `source` and its port.

    `port` is a `.py` file, a directory, a module's name, or a function, which then runs in this
    process. Each of `inputs` is a tuple of arguments, or Octave expressions in one string; with
    none, inputs are guessed. `vary` adds variations of them.
    """
    with FunctionChecker(Path(source).parent) as checker:
        return checker.check(source, port, inputs, vary=vary, timeout=timeout)


class FunctionChecker:
    """`check_function` for any number of functions in one directory, on one Octave."""

    def __init__(self, folder: FilePath, oracle: Oracle = OCTAVE) -> None:
        self.folder = Path(folder).resolve()
        self._sessions = Sessions(self.folder, oracle)
        self.explains_failures = True
        self.latest_test: DifferentialTest | None = None  # holds the oracle's outcomes

    def __enter__(self) -> FunctionChecker:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._sessions.close()

    def save_outcomes(self) -> None:
        """Run the oracle once for each call until this is called again. No `.m` file may change."""
        self._sessions.saved_outcomes = {}

    def check(
        self,
        source: FilePath,
        port: FilePath | Callable[..., Any] | None = None,
        inputs: Sequence[Input] = (),
        *,
        vary: bool = True,
        timeout: float = DEFAULT_TIMEOUT,
    ) -> Result:
        self.latest_test = None
        result = self._check_in_sandbox(source, port, inputs, vary, timeout)
        if violations := self._sessions.pop_violations():
            return report_violation(result.source, result.port, violations[0], "function")
        return result

    def _check_in_sandbox(
        self,
        source: FilePath,
        port: FilePath | Callable[..., Any] | None,
        inputs: Sequence[Input],
        vary: bool,
        timeout: float,
    ) -> Result:
        signature = read_signature(self.folder / Path(source).name)
        source, file = signature.path, None
        if effects.has_effects(signature):
            inputs = inputs[: effects.get_max_case_count(signature)] if vary else inputs
            if callable(port) and not (port := _find_module_file(port)):
                reason = "it plots, draws, solves or writes files, so its port must be in a file"
                return Result(source, None, Verdict.UNCHECKED, reason, "function")
        if callable(port):
            target: Any = port
        elif file := (pair := find_pairs(source, os.fspath(port) if port else None)[0]).port:
            target = self._sessions.start_worker(file, signature.name)
        else:
            return Result(source, None, Verdict.UNCHECKED, pair.unpaired_reason, "function")
        self._sessions.start_octave()
        test = DifferentialTest(OctaveRunner(self._sessions, signature, timeout), target, file)
        self.latest_test, test.explains_failures = test, self.explains_failures
        try:
            return _check_inputs(test, inputs, vary)
        except NoAcceptedInput as error:
            reason = str(error)
        except TimeLimitReached:
            reason = f"the cases did not all finish within {timeout:.3g} s; raise --timeout"
        return Result(source, file, Verdict.UNCHECKED, reason, "function")


def _find_module_file(function: Callable[..., Any]) -> str | None:
    module = sys.modules.get(function.__module__)
    is_importable = getattr(module, getattr(function, "__name__", ""), None) is function
    return getattr(module, "__file__", None) if is_importable else None


def _check_inputs(test: DifferentialTest, inputs: Sequence[Input], vary: bool) -> Result:
    octave = test.octave
    if inputs:
        real_cases = run_given_inputs(octave, inputs, test.limit_differences.thresholds)
    else:
        real_cases = run_guessed_inputs(octave)
    timeout = octave.get_call_timeout(is_real=True)
    if (loading := octave.sessions.run_port(check_port_loads, test.port, timeout=timeout)).error:
        finding = test.describe_error(loading)
        reason = f"the port does not load: {finding.message}"
        return Result(
            test.signature.path, test.port_file, Verdict.FAILED, reason, "function", [finding]
        )
    if inputs or not test.signature.parameters:
        return _check_cases(test, real_cases, vary)
    result = _check_guesses(test, real_cases, vary)
    result.notes.append(
        "no script was seen to call this function, so its inputs are guessed; see --args"
    )
    return result


def _check_cases(test: DifferentialTest, real_cases: list[Case], vary: bool) -> Result:
    octave, has_effects = test.octave, effects.has_effects(test.signature)
    profile_real_cases(octave, real_cases)
    variations = select_variations(test, real_cases) if vary else []
    conventions = test.list_conventions(real_cases)
    variations = [case for case in variations if any(item.accepts(case) for item in conventions)]
    if has_effects:
        max_count = effects.get_max_case_count(test.signature)
        variations = limit_variations(octave, real_cases, variations, max_count)
    octave.run_cases(variations)
    cases = [case for case in variations if case in octave.outcomes or octave.expects_error(case)]
    cases = [*real_cases, *cases]
    extend_truncated_profiles(octave, cases)
    result = effects.decide_by_script(test, cases) if has_effects else decide_verdict(test, cases)
    if not (result.verdict.passes or result.verdict is Verdict.UNCHECKED or result.unreached_lines):
        add_unreached_lines(test, result, cases)
    return result


def _check_guesses(test: DifferentialTest, guesses: list[Case], vary: bool) -> Result:
    """Octave accepts much by accident, so the first guess that the port accepts is the base."""
    for index, guess in enumerate(guesses):
        for convention in test.list_conventions([guess]):
            actual = test.run_port(guess, convention)
            if actual.error_kind is ErrorKind.TIMEOUT:
                timed_out = CaseResult(guess, actual, Verdict.FAILED, [test.describe_error(actual)])
                return build_failing_result(test, [timed_out], convention)
            if not actual.error:
                result = _check_cases(test, [guess], vary)
                if index:
                    count = format_count(index, "guessed input")
                    result.notes.append(f"left out: the port refuses {count}")
                return result
    refusal = test.run_port(guesses[0], test.list_conventions(guesses[:1])[0])
    if refusal.error_kind is not ErrorKind.ASSUMPTION:
        return decide_verdict(test, guesses[:1])
    reason = f"the port takes no guessed input ({refusal.error})"
    return Result(test.signature.path, test.port_file, Verdict.UNCHECKED, reason, "function")
