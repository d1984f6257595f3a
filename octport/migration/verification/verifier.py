"""Checking the files of a build against the oracle. No text is checked twice."""

import ast
import traceback
import warnings
from collections.abc import Callable, Hashable
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from octport.bridge import Call, FunctionHandle, OctaveNotFound
from octport.check.forms import map_leaves
from octport.check.functions import FunctionChecker
from octport.check.oracle import Oracle
from octport.check.results import Result, Verdict
from octport.check.scripts import check_script
from octport.check.scripts.cache import get_baseline_recording
from octport.frontend.program import Program
from octport.migration.recording import RecordedHandle, Recording
from octport.migration.recording.call_probes import GENERATED_ORIGIN
from octport.migration.results import RecordedCall, RecordedRun
from octport.migration.verification.builds import Build
from octport.migration.verification.expected_results import record_run, select_calls
from octport.runtime.errors import AssumptionError
from octport.runtime.values import Value

_TIMEOUT_FRACTION = 0.9  # a check that took this much of its timeout is not repeated


class Verification(NamedTuple):
    result: Result
    # No other text could pass: the oracle cannot run the file, or its time ran out.
    is_conclusive: bool = False
    calls: tuple[RecordedCall, ...] = ()
    run: RecordedRun | None = None


class Verifier:
    def __init__(
        self,
        program: Program,
        recording: Recording,
        stage_directory: Path,
        oracle: Oracle,
        timeout: float,
        report_file: Callable[[str], None],
    ) -> None:
        """Each build is written to `stage_directory` in turn."""
        assert program.files.directory
        self._program, self._recording = program, recording
        self._stage_directory, self._oracle, self._timeout = stage_directory, oracle, timeout
        self._function_checker = FunctionChecker(program.files.directory, oracle)
        self._function_checker.explains_failures = False
        self._report_file = report_file
        self._latest_function = ""
        self._verifications: dict[Hashable, Verification] = {}
        self._conclusive: dict[str, Verification] = {}

    def close(self) -> None:
        self._function_checker.close()

    def verify_file(self, build: Build, stem: str) -> Verification:
        if stem in self._conclusive:
            return self._conclusive[stem]
        texts = (build.files[other].module.text for other in build.find_closure(stem))
        key = stem, tuple(map(_remove_comments, texts)), repr(build.files[stem].entry)
        if key not in self._verifications:
            self._verifications[key] = self._run_check(build, stem)
            if self._verifications[key].is_conclusive:
                self._conclusive[stem] = self._verifications[key]
        return self._verifications[key]

    def _run_check(self, build: Build, stem: str) -> Verification:
        self._report_file(stem)
        build.write_files(self._stage_directory)
        source = self._program.files.paths[stem]
        port = self._stage_directory / build.files[stem].entry.path
        try:
            if build.files[stem].module.is_script:
                return self._verify_script(build, source, port)
            return self._verify_function(build, source, port)
        except OctaveNotFound:
            raise
        except Exception as error:  # as in `check`, the other files may still be verified
            self._function_checker.close()
            reason = f"the check itself failed: {type(error).__name__}: {error}"
            trace = traceback.format_exc()
            return Verification(Result(source, port, Verdict.UNCHECKED, reason, traceback=trace))

    def _verify_script(self, build: Build, source: Path, port: Path) -> Verification:
        result = check_script(
            source, port, self._timeout, None, self._oracle, explains_errors=False
        )
        expected = get_baseline_recording(source.resolve(), self._timeout, oracle=self._oracle)
        if not result.verdict.passes:
            return Verification(result, bool(expected.error or expected.violations))
        run = record_run(build.files[source.stem], expected, result.verdict)
        return Verification(result, run=run)

    def _verify_function(self, build: Build, source: Path, port: Path) -> Verification:
        checker, stem = self._function_checker, source.stem
        if stem != self._latest_function:
            self._latest_function = stem
            checker.save_outcomes()
        samples = self._recording.samples.get(self._program.get_module(stem).main, [])
        calls = [
            Call(stem, tuple(map(_convert_handles, sample.arguments)), sample.nargout)
            for sample in samples
        ]
        result = checker.check(source, port, calls, timeout=self._timeout)
        if (test := checker.latest_test) is None:
            return Verification(result)
        if result.verdict.passes:
            return Verification(result, calls=select_calls(test))
        is_guessed = all(sample.origin == GENERATED_ORIGIN for sample in samples)
        if is_guessed and result.reason.startswith(AssumptionError.__name__):
            result.verdict = Verdict.UNCHECKED  # a port need not take what no script passes
        has_real_outcome = any(case.is_real for case in test.octave.outcomes)
        is_late = test.octave.remaining_seconds < (1 - _TIMEOUT_FRACTION) * self._timeout
        is_unchecked = result.verdict is Verdict.UNCHECKED
        if is_late:  # a port that ran out of time fails, though Octave may have used most of it
            return Verification(result, result.verdict is not Verdict.DIFFERS)
        return Verification(result, is_unchecked and not has_real_outcome)


@lru_cache(maxsize=256)
def _remove_comments(text: str) -> str:
    """An exact port states its reason in a comment, which no check depends on."""
    with warnings.catch_warnings(action="ignore"):
        return ast.dump(ast.parse(text))


def _convert_handles(value: Value) -> Value:
    def convert_leaf(leaf: Value) -> Value:
        if not isinstance(leaf, RecordedHandle):
            return leaf
        captured = {name: _convert_handles(item) for name, item in leaf.captured.items()}
        return FunctionHandle(leaf.text, **captured)

    return map_leaves(value, convert_leaf)
