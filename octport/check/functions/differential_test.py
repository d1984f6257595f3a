"""Running one function and its port on a case: the state that one check shares."""

import inspect
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from octport.bridge import Outcome
from octport.check.compare import Comparison, compare
from octport.check.forms import is_null_matrix
from octport.check.functions.cases import Case
from octport.check.functions.conventions import AS_IN_OCTAVE, Convention, list_conventions
from octport.check.functions.limits import LimitDifferences, find_limit_differences
from octport.check.functions.lockstep import LockstepInstrumenter
from octport.check.functions.octave_side import OctaveRunner, TimeLimitReached
from octport.check.functions.port_constants import PortConstants, read_port_constants
from octport.check.functions.port_side import (
    CallResult,
    ErrorKind,
    Port,
    PortCall,
    Target,
    call_port,
    call_port_batch,
)
from octport.check.functions.printed_text import TextComparer
from octport.check.functions.signature_convention import SignatureConvention
from octport.check.policy import select_policy
from octport.check.results import Finding, Verdict
from octport.check.translation import find_source_line


class DifferentialTest:
    def __init__(self, octave: OctaveRunner, port: Port, port_file: Path | None) -> None:
        """`port_file` is the user's file; `port` may refer to its copy in the sandbox."""
        self.octave, self.signature, self.port = octave, octave.signature, port
        self.port_file = port_file
        self.port_source = port_file or _find_source_file(port)
        self.policy = select_policy(port_file or port)  # type: ignore[arg-type]
        self.text_comparer = TextComparer(self.signature, self.port_source, self.policy)
        self.perturbed_cases: dict[tuple[Case, bool], list[Case]] = {}
        self.explains_failures = True  # with a small failing input, which takes further runs
        self.analysis_cost = 0.0  # of the runs that `MismatchAnalysis` has made
        self.known_mismatches: dict[Case, CallResult] = {}
        self._prefetched: dict[tuple[Case, Convention], CallResult] = {}

    @cached_property
    def lockstep_instrumenter(self) -> LockstepInstrumenter:
        instrumenter = LockstepInstrumenter(self.signature)
        instrumenter.install(self.octave.sessions.octave)
        return instrumenter

    @cached_property
    def port_constants(self) -> PortConstants:
        port_name = getattr(self.port, "__name__", self.signature.name)
        return read_port_constants(self.port_source, port_name)

    @cached_property
    def limit_differences(self) -> LimitDifferences:
        return find_limit_differences(self.signature, self.port_constants)

    def list_conventions(self, cases: Sequence[Case]) -> list[Convention]:
        if (entry := self.policy.entry) and entry.signatures:
            return [SignatureConvention(signatures=entry.signatures, layout=entry.containers)]
        if not self.policy.allows_other_calling_convention:
            return [AS_IN_OCTAVE]
        bases = [case for case in cases if case.is_real or not case.base]
        accepted = [case for case in bases if case in self.octave.outcomes]
        return list_conventions(self.signature, accepted or bases)

    def build_port_call(self, case: Case, convention: Convention) -> PortCall:
        nargout, handles = self.octave.get_nargout(case), self.octave.sampled_handles.get(case, {})
        return PortCall(convention, case.args, nargout, self.signature.declared_nargout, handles)

    def prefetch_port_results(self, cases: Sequence[Case], convention: Convention) -> None:
        """Many quick cases in one exchange. `run_port` runs those that this does not finish."""
        calls = [self.build_port_call(case, convention) for case in cases]
        timeout = self.octave.get_call_timeout()
        reply = self.octave.sessions.run_port(call_port_batch, self.port, calls, timeout=timeout)
        keys = [(case, convention) for case in cases]
        self._prefetched = dict(zip(keys, reply.value or [], strict=False))

    def run_port(self, case: Case, convention: Convention) -> CallResult:
        result = self._prefetched.pop((case, convention), None)
        return result or self.run_port_job(call_port, case, convention)

    def run_port_job(
        self, job: Callable[..., CallResult], case: Case, convention: Convention, *args: Any
    ) -> CallResult:
        timeout = self.octave.get_call_timeout(case.is_real)
        call = self.build_port_call(case, convention)
        result = self.octave.sessions.run_port(job, self.port, call, *args, timeout=timeout)
        if result.error_kind is ErrorKind.TIMEOUT and timeout < min(10, self.octave.timeout / 4):
            raise TimeLimitReached  # the port had too little time to be called hung
        return result

    def compare_outcome(self, case: Case, actual: CallResult, expected: Outcome) -> Comparison:
        """Outputs and printed text, with no allowance for measured error."""
        outputs = actual.value
        if self.policy.entry and len(outputs) == len(expected.outputs):
            pairs = zip(outputs, expected.outputs, strict=True)
            outputs = tuple(
                null if item is None and is_null_matrix(null) else item for item, null in pairs
            )
        comparison = compare(outputs, expected.outputs, self.signature.named_outputs)
        comparison.skipped = []  # handles are compared by their samples
        comparison.exact &= actual.printed == expected.printed
        comparison.findings += self.text_comparer.compare(case, actual, expected.printed)
        return comparison

    def describe_error(self, actual: CallResult) -> Finding:
        finding = Finding("the port", actual.error, Verdict.FAILED)
        if actual.error_location:
            file_name, line = actual.error_location
            finding.message += f" ({Path(file_name).name}:{line})"
            if isinstance(self.port, Target) and Path(file_name) == self.port.file:
                finding.port_line = line
            if self.policy.is_generated and (origin := find_source_line(file_name, line)):
                finding.file, finding.line = (
                    self.signature.path.with_name(origin[0].name),
                    origin[1],
                )
        return finding


def _find_source_file(function: Any) -> Path | None:
    try:
        return Path(inspect.getfile(inspect.unwrap(function)))
    except TypeError:  # a builtin
        return None
