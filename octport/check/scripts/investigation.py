"""Deciding whether the differences in a port's run are rounding errors, and where they start.

1. The port runs again with each step started from Octave's state. If it then reproduces Octave's
   results, it is the same computation.
2. Otherwise it also runs in lockstep with Octave's calls. What still differs is compared with the
   spread of Octave's results for perturbed inputs. Beyond the spread it differs, and within a
   narrow spread it passes.
3. A wide spread shows nothing about the port. Octave's perturbed runs then replay the steps too.
   If that narrows the spread enough to exclude the port, it differs; otherwise it is unchecked.
"""

from collections.abc import Iterable

from octport.check.results import Finding, Verdict, format_count
from octport.check.rounding import (
    CHAOS,
    compute_absolute_errors,
    compute_max_magnitude,
    compute_relative_error,
    iterate_leaves,
)
from octport.check.scripts import call_mismatches, figures
from octport.check.scripts.differences import Differences, remove_step_noise
from octport.check.scripts.port_execution import PortRun
from octport.check.scripts.recording import Recording, RecordingOptions
from octport.check.scripts.runner import ScriptRunner
from octport.check.scripts.spread import UnpredictableFinding
from octport.check.scripts.step_replay import ReplaySummary, StepLog
from octport.check.scripts.text import NUMBER, is_within_last_digit, mask_numbers, parse_number
from octport.check.tolerances import NOISE_CEILING

_MAX_EVIDENCE = 5
_MAX_PERTURBED_RUNS = 6
_MAX_CONTROL_STEPS = 200_000  # Octave takes about 0.1 ms to replay a step
_QUICK_SECONDS = 5  # a script this quick is run more often, for better evidence
_SLOW_SECONDS = 15


class _PerturbedRuns:
    """Octave's runs on perturbed inputs, made as they are needed."""

    def __init__(self, runner: ScriptRunner, replayed_steps: StepLog | None = None) -> None:
        self._runner, self._replayed_steps = runner, replayed_steps
        self._attempt_count = 0
        self.runs: list[Recording] = []

    def compare(self, actual: PortRun) -> Differences:
        """Compare with more runs while they may help. A pair of runs moves every number."""
        differences = self._runner.compare(actual, self.runs)
        while differences.mismatches and self._can_help():
            self._attempt_count += 1
            options = RecordingOptions(self._attempt_count, replayed_steps=self._replayed_steps)
            run = self._runner.record(options)
            if not run.error and run.has_same_draws(self._runner.expected):
                self.runs.append(run)
                differences = self._runner.compare(actual, self.runs)
        return differences

    def _can_help(self) -> bool:
        expected = self._runner.expected
        if self._attempt_count < 2 or self._attempt_count % 2:
            return True
        is_affordable = expected.cpu_seconds < _QUICK_SECONDS
        return (is_affordable and self._attempt_count < _MAX_PERTURBED_RUNS) and any(
            run.printed != expected.printed
            or any(
                compute_relative_error(run.variables.get(name), value, 0.0)
                for name, value in expected.variables.items()
            )
            for run in self.runs
        )


class Investigation:
    def __init__(self, runner: ScriptRunner) -> None:
        self._runner, self._expected = runner, runner.expected
        self._policy = runner.analysis.policy
        self._perturbed = _PerturbedRuns(runner)

    def explain_differences(self, free: PortRun, free_differences: Differences) -> Differences:
        """`free` is the port's run without replay, and `free_differences` has mismatches."""
        actual, differences, steps = self._replay_steps(free)
        if differences.mismatches:
            differences = self._compare_calls(actual, differences, steps)
        if not differences.mismatches:
            differences = self._resolve_unpredictable(actual, differences, steps)
        differences.is_exact = False
        step_count = actual.steps.step_count
        if differences.verdict.passes and step_count and not _is_rounding_noise(free, actual):
            first = free_differences.mismatches[0]
            first.verdict, first.diagnosis = Verdict.SENSITIVE, None
            first.message += (
                "; the computation amplifies rounding errors, and the port gives Octave's results "
                f"when each step starts from Octave's state ({format_count(step_count, 'step')} "
                "rounded differently)"
            )
            differences.findings.insert(0, first)
        return differences

    def _replay_steps(self, free: PortRun) -> tuple[PortRun, Differences, StepLog | None]:
        """The run to investigate further, its differences, and the steps that it replayed."""
        if steps := self._runner.record_steps():
            # With no calls to replay, this run also serves to trace the assignments.
            replayed = self._runner.run_port(None if self._expected.calls else {}, steps)
            differences = self._runner.compare(replayed)
            # Past the end of an incomplete log, values would match only by chance.
            if not replayed.error and (steps.is_complete or not differences.mismatches):
                return replayed, differences, steps
        return free, self._runner.compare(free), None

    def _compare_calls(
        self, actual: PortRun, differences: Differences, steps: StepLog | None
    ) -> Differences:
        calls = self._expected.calls
        lockstep = self._runner.run_port(calls, steps) if calls or not steps else actual
        call_findings = [] if lockstep.error else self._evaluate_mismatched_calls(lockstep)
        wrong_calls = Differences(call_findings).mismatches
        # A hand-written function need not return what Octave's does, nor accept it in return.
        if lockstep.error or (wrong_calls and self._policy.allows_other_call_structure):
            differences = self._perturbed.compare(actual)
            if lockstep.error or not (differences.mismatches or _has_unpredictable(differences)):
                return differences
        remaining = self._runner.compare(lockstep)
        if remaining.mismatches and not wrong_calls:
            remaining = self._perturbed.compare(lockstep)
            if self._has_amplifying_function():
                # The whole script's spread then says nothing about the script's own statements.
                for finding in _filter_evidence(remaining.findings, lockstep):
                    finding.verdict = Verdict.DIFFERS
        if wrong_calls or remaining.mismatches:
            origin = wrong_calls[:1] or call_mismatches.find_first_wrong_assignment(
                lockstep, self._expected, self._runner.analysis, self._perturbed.runs
            )
            consequences = remaining.mismatches or differences.mismatches
            differences.findings = _remove_duplicates([*origin, *wrong_calls, *consequences])
            return differences
        evidence = _filter_evidence([*call_findings, *remaining.findings], lockstep)
        if evidence and lockstep.replayed_call_count:
            return _report_call_evidence(differences, remaining, evidence, lockstep)
        if lockstep.replayed_call_count:
            remove_step_noise(actual, self._expected)
        return self._perturbed.compare(actual)

    def _evaluate_mismatched_calls(self, lockstep: PortRun) -> list[Finding]:
        calls = self._expected.calls
        mismatches = call_mismatches.select_representatives(lockstep.mismatches, calls)
        if not mismatches:
            return []
        labels = tuple(calls[mismatch.key].label for mismatch in mismatches)
        # One repetition is often enough evidence, which is worth trying if they are slow.
        for count in (1, 2) if self._expected.cpu_seconds > _SLOW_SECONDS else (2,):
            options = RecordingOptions(repeated_calls=labels, min_repetitions=count)
            perturbed = self._runner.record(options, timeout_factor=3).calls
            call_mismatches.discard_side_effects(perturbed, calls)
            findings = [
                finding
                for mismatch in mismatches
                for finding in call_mismatches.evaluate_mismatch(
                    mismatch, self._expected, perturbed
                )
            ]
            if all(finding.verdict.passes for finding in findings):
                break
        return findings

    def _has_amplifying_function(self) -> bool:
        originals = {call.label: call for call in self._expected.calls.values() if not call.parent}
        return any(
            compute_relative_error(call.outputs, original.outputs)
            > CHAOS
            > compute_relative_error(call.args, original.args)
            for run in self._perturbed.runs
            for call in run.calls.values()
            if not call.parent and (original := originals.get(call.label))
        )

    def _resolve_unpredictable(
        self, actual: PortRun, differences: Differences, steps: StepLog | None
    ) -> Differences:
        if not _has_unpredictable(differences):
            return differences
        if not (reason := self._find_replay_limit(actual.steps, steps)):
            control_runs = _PerturbedRuns(self._runner, steps)
            control = control_runs.compare(actual)
            if control.mismatches and control_runs.runs:
                control.findings = control.mismatches
                control.findings[0].message += f"\n{_describe_divergence(actual.steps)}"
                return control
            reason = "a single step amplifies the rounding errors"
        for finding in differences.findings:
            if isinstance(finding, UnpredictableFinding):
                finding.verdict = Verdict.UNCHECKED
                finding.message += f", so a right port cannot be told from a wrong one: {reason}"
        return differences

    def _find_replay_limit(self, summary: ReplaySummary, steps: StepLog | None) -> str:
        """Why a right port might not have followed Octave's steps; "" if it would have."""
        if steps is None:
            return "the steps could not all be replayed"
        if steps.step_count > _MAX_CONTROL_STEPS:
            return "there are too many steps to replay"
        if summary.has_drifted:
            return "the port keeps state that cannot be set to Octave's"
        if self._policy.allows_python_libraries and self._runner.analysis.uses_library_algorithm:
            return "the steps inside the library function that the port calls cannot be compared"
        return ""


def _report_call_evidence(
    differences: Differences, remaining: Differences, evidence: list[Finding], lockstep: PortRun
) -> Differences:
    """Every call agrees within its spread, so `differences` are consequences of `evidence`."""
    subjects = [finding.subject for finding in differences.mismatches]
    remaining.add_note("different as a consequence", subjects)
    evidence.sort(key=lambda finding: not isinstance(finding, UnpredictableFinding))
    others = [finding for finding in remaining.findings if finding not in evidence]
    remaining.findings = _remove_duplicates([*evidence[:_MAX_EVIDENCE], *others])
    remaining.compared["function call"] = lockstep.replayed_call_count
    remaining.notes.append(
        f"{format_count(lockstep.replayed_call_count, 'call')} of the script's functions were also "
        "checked one by one on Octave's own inputs, and the rest of the script on Octave's results"
    )
    return remaining


def _describe_divergence(summary: ReplaySummary) -> str:
    prefix = "rounding does not explain this: with each step started from Octave's state, "
    if divergence := summary.divergence:
        return prefix + (
            f"execution {divergence.execution} of {divergence.file_name}:{divergence.line} sets "
            f"{divergence.name} to {divergence.value!r}, which Octave never computes"
        )
    return prefix + "the port ends elsewhere, so it skips steps or changes the result afterwards"


def _is_rounding_noise(free: PortRun, replayed: PortRun) -> bool:
    """Whether step replay changed the port's variables, figures and text by no more than noise."""
    free_leaves, replayed_leaves = (
        dict(iterate_leaves((run.variables, figures.get_final_frames(run.snapshots))))
        for run in (free, replayed)
    )
    for path, leaf in replayed_leaves.items():
        errors = compute_absolute_errors(free_leaves.get(path), leaf)
        tolerance = NOISE_CEILING * max(compute_max_magnitude(leaf), 1)
        if errors is not None and (errors > tolerance).any():
            return False
    tokens = zip(NUMBER.findall(free.printed), NUMBER.findall(replayed.printed), strict=False)
    return mask_numbers(free.printed) == mask_numbers(replayed.printed) and all(
        is_within_last_digit(first, second)
        or abs(parse_number(first) - parse_number(second)) <= NOISE_CEILING
        for first, second in tokens
    )


def _has_unpredictable(differences: Differences) -> bool:
    return any(isinstance(finding, UnpredictableFinding) for finding in differences.findings)


def _filter_evidence(findings: list[Finding], run: PortRun) -> list[Finding]:
    """The findings of measured sensitivity. That a solver stopped elsewhere is not one."""
    return [
        finding
        for finding in findings
        if finding.verdict is Verdict.SENSITIVE and finding not in run.findings
    ]


def _remove_duplicates(findings: Iterable[Finding]) -> list[Finding]:
    unique: dict[tuple[str, str], Finding] = {}
    for finding in findings:
        unique.setdefault((finding.subject, finding.message), finding)
    return list(unique.values())
