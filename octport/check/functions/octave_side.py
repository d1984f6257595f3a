"""Running cases in Octave.

Work is bounded by counting executed statements, never by the clock, so that the set of cases does
not depend on the machine's load.
"""

import hashlib
import math
import pickle
import re
from collections.abc import Sequence
from time import monotonic

from octport.bridge import Call, OctaveTimeout, Outcome
from octport.check.functions.cases import Case
from octport.check.functions.coverage import CoverageInstrumenter, Profile
from octport.check.functions.handles import sample_returned_handles
from octport.check.functions.sessions import Sessions
from octport.check.functions.signature import Signature
from octport.check.scripts.handles import SampledHandles

# A unit of cost is one statement on small arrays: 10 to 20 microseconds of Octave.
MIN_COST_LIMIT, MAX_COST_LIMIT = 15_000, 300_000  # for one call
_ENTRIES_PER_UNIT = 5000
_STATEMENTS_PER_HANDLE_CALL = 20
_CALL_COST = 100
_MIN_STATEMENT_LIMIT = 500
_MAX_BATCH_SIZE = 64
_UNSET_OUTPUT = re.compile(r"element number (\d+) undefined in return list|'(\w+)' undefined")


class TimeLimitReached(Exception):
    """The check's timeout expired before every case had run."""


class OctaveRunner:
    def __init__(self, sessions: Sessions, signature: Signature, timeout: float) -> None:
        self.sessions, self.signature, self.timeout = sessions, signature, timeout
        self.outcomes: dict[Case, Outcome] = {}  # of the cases that Octave accepts
        self.rejections: dict[Case, Outcome] = {}
        self.profiles: dict[Case, Profile] = {}
        self.sampled_handles: dict[Case, SampledHandles] = {}
        self.set_output_counts: dict[Case, int] = {}  # where Octave leaves an output unset
        self.coverage = CoverageInstrumenter(signature)
        self.coverage.install(sessions.octave)
        self.over_budget_count = 0  # of the cases that were dropped for their cost
        self.shortened_count = 0  # of the recorded calls that got fewer iterations
        self._sampled_origins: set[str] = set()
        self._real_call_seconds = 0.0
        self._deadline = monotonic() + timeout

    @property
    def remaining_seconds(self) -> float:
        return max(self._deadline - monotonic(), 0)

    def get_call_timeout(self, is_real: bool = False) -> float:
        """For either side. A variation's is far above its expected time: it only detects a hang."""
        if not (remaining_seconds := self.remaining_seconds):
            raise TimeLimitReached
        hang_seconds = max(10, min(30, self.timeout / 4), 100 * self._real_call_seconds)
        return remaining_seconds if is_real else min(remaining_seconds, hang_seconds)

    def get_nargout(self, case: Case) -> int:
        requested_nargout = len(self.signature.outputs) if case.nargout is None else case.nargout
        return self.set_output_counts.get(case, requested_nargout)

    def get_profile(self, case: Case) -> Profile:
        return self.profiles.get(case) or Profile()

    def get_cost(self, case: Case) -> float:
        return (self.get_profile(case).statement_count + _CALL_COST) * _get_statement_cost(case)

    def expects_error(self, case: Case) -> bool:
        """Whether the function rejects `case` through its own `error` or `assert`."""
        return case in self.rejections and self.get_profile(case).guard_location is not None

    def run_batch(self, calls: Sequence[Call], is_real: bool = False) -> list[Outcome]:
        return self.sessions.octave.batch(calls, self.get_call_timeout(is_real)) if calls else []

    def _run_independent_calls(self, calls: Sequence[Call], is_real: bool) -> list[Outcome]:
        """`run_batch` for calls whose outcomes an earlier check of this function may have saved."""
        if (saved := self.sessions.saved_outcomes) is None:
            return self.run_batch(calls, is_real)
        digests = list(map(compute_digest, calls))
        pending = {key: call for key, call in zip(digests, calls, strict=True) if key not in saved}
        saved.update(zip(pending, self.run_batch(list(pending.values()), is_real), strict=True))
        return [saved[key] for key in digests]

    def profile_cases(self, cases: Sequence[Case], cost_limit: float) -> None:
        """Run the instrumented function, which stops at `cost_limit`."""
        if self.coverage.is_straight_line:
            return
        limits = {
            case: max(int(cost_limit / _get_statement_cost(case)), _MIN_STATEMENT_LIMIT)
            for case in cases
            if case not in self.profiles
        }
        calls = [
            self.coverage.build_call(case.args, self.get_nargout(case), limit)
            for case, limit in limits.items()
        ]
        outcomes = self._run_independent_calls(calls, all(case.is_real for case in limits))
        for (case, limit), outcome in zip(limits.items(), outcomes, strict=True):
            self.profiles[case] = self.coverage.decode_profile(outcome, limit)

    def select_affordable(
        self, cases: Sequence[Case], cost_limit: float, budget: float
    ) -> list[Case]:
        """The cases that finish within `cost_limit`, until their total cost reaches `budget`."""
        selected, start = [], 0
        while start < len(cases) and budget > 0:
            batch = cases[start : start + min(math.ceil(budget / cost_limit), _MAX_BATCH_SIZE)]
            self.profile_cases(batch, cost_limit)
            selected += [case for case in batch if not self.get_profile(case).exceeds_limit]
            budget -= sum(map(self.get_cost, batch))
            start += len(batch)
        return selected

    def run_cases(self, cases: Sequence[Case]) -> list[Case]:
        """Run the unchanged function, and return the cases that it accepts."""
        pending = [case for case in cases if not (case in self.outcomes or case in self.rejections)]
        is_real, started = all(case.is_real for case in pending), monotonic()
        calls = [Call(self.signature.name, case.args, self.get_nargout(case)) for case in pending]
        retries = []
        for case, outcome in zip(pending, self._run_independent_calls(calls, is_real), strict=True):
            if not outcome.error:
                # Even with nargout = 0, Octave returns the first output if it is set.
                outcome = outcome._replace(outputs=outcome.outputs[: self.get_nargout(case)])
                self.outcomes[case] = outcome
                self._sample_handles(case)
            elif (set_count := self._count_set_outputs(outcome)) < self.get_nargout(case):
                self.set_output_counts[case] = set_count
                retries.append(case)
            else:
                self.rejections[case] = outcome
                if isinstance(outcome.error, OctaveTimeout) and not is_real:
                    self.get_call_timeout()  # raises if it was the check's own timeout
                    self.over_budget_count += 1
        if is_real and pending:
            seconds = (monotonic() - started) / len(pending)
            self._real_call_seconds = max(self._real_call_seconds, seconds)
        if retries:
            self.run_cases(retries)
        return [case for case in cases if case in self.outcomes]

    def _sample_handles(self, case: Case) -> None:
        """One variation of each kind is enough, since a handle takes several exchanges."""
        if case.is_real or case.origin not in self._sampled_origins:
            self._sampled_origins.add(case.origin)
            outputs = self.outcomes[case].outputs
            self.sampled_handles[case] = sample_returned_handles(
                self.sessions.octave, outputs, case.args
            )

    def _count_set_outputs(self, outcome: Outcome) -> int:
        """How many outputs precede the one that the error reports as unset, if it reports one."""
        outputs = self.signature.outputs
        match = _UNSET_OUTPUT.search(str(outcome.error))
        if match and match[1]:
            return int(match[1]) - 1
        return outputs.index(match[2]) if match and match[2] in outputs else 2**31


def compute_digest(value: object) -> bytes:
    return hashlib.sha1(pickle.dumps(value, pickle.HIGHEST_PROTOCOL)).digest()


def _get_statement_cost(case: Case) -> float:
    return 1 + (case.size + case.captured_size / _STATEMENTS_PER_HANDLE_CALL) / _ENTRIES_PER_UNIT
