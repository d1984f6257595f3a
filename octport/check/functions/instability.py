"""The verdict on a case that fails the plain comparison: noise, amplified noise, or a fault.

That Octave's own answer is chaotic never makes a port pass. It only turns `differs` into
`unchecked`, when `lockstep` can show neither the same computation nor a different one.
"""

from collections.abc import Callable, Iterator
from functools import cache, cached_property

from octport.bridge import Outcome
from octport.check.compare import Comparison, compare
from octport.check.functions.cases import Case, is_integer_valued
from octport.check.functions.conventions import Convention
from octport.check.functions.differential_test import DifferentialTest
from octport.check.functions.lockstep import STEP_TOLERANCES, Divergence, LockstepRun
from octport.check.functions.perturbation import generate_perturbed_batches
from octport.check.functions.port_side import CallResult
from octport.check.functions.port_values import PortValues, record_port_values
from octport.check.results import Finding, Verdict, format_count
from octport.check.rounding import (
    CHAOS,
    ENTRY_FACTOR,
    STEP_NOISE,
    compare_with_spread,
    compute_max_magnitude,
    compute_relative_error,
)
from octport.check.scripts.spread import (
    MAX_PREDICTABLE_SPREAD,
    UnpredictableFinding,
    compare_with_runs,
)
from octport.check.tolerances import TOLERANCE

_MAX_PREDICTABLE_ERROR = 10 * MAX_PREDICTABLE_SPREAD
_MAX_LIKELY_NOISE = 1e-5
_MIN_SCATTER = 1e-12
_MIN_REPORTED_STEP = 10
_JITTERED_RUN_COUNT = 4
_LOCKSTEP_COST_FACTOR = 10
_MAX_LOCKSTEP_COST = 1_000_000
_LONG_SUM_SIZE = 1_000_000  # the order of so many terms changes a sum by over STEP_TOLERANCES[0]


class MismatchAnalysis:
    def __init__(
        self, test: DifferentialTest, case: Case, convention: Convention, actual: CallResult
    ) -> None:
        self.test, self.case, self.convention, self.actual = test, case, convention, actual
        self.octave, self.signature = test.octave, test.signature
        self.expected = self.octave.outcomes[case]
        self._may_instrument = self.octave.get_cost(case) <= _MAX_LOCKSTEP_COST
        self._is_solver = self.signature.has_unbounded_loop and bool(self.expected.outputs)
        self._run_lockstep = cache(self._run_lockstep_once)

    def classify(self, plain: Comparison) -> Comparison:
        """`plain` is the comparison of outputs and text that allows for no measured error."""
        if len(self.actual.value) != len(self.expected.outputs):
            return plain
        if any(finding.is_shape_mismatch for finding in plain.findings):
            # Unless a loop's length can vary, the likely cause is the calling convention.
            self._may_instrument &= self.signature.has_unbounded_loop
        error = self._compute_error()
        # One lockstep run costs less than the perturbed runs, which cannot settle a large error.
        if error > _MAX_LIKELY_NOISE and self._agrees_in_lockstep():
            return self._report_same_computation(plain)
        if error > _MAX_PREDICTABLE_ERROR and (divergence := self._find_faulty_step()):
            return self._report_faulty_step(plain, divergence)
        if error > _MAX_PREDICTABLE_ERROR and self._has_lockstep_convergence_evidence():
            return self._report_convergence(plain)
        values = self._compare_values_with_noise()
        text_findings = self._compare_text(self.expected, self._get_texts)
        is_text_inconclusive = all(
            finding.verdict is Verdict.UNCHECKED for finding in text_findings
        )
        if values.verdict in (Verdict.IDENTICAL, Verdict.CLOSE) and is_text_inconclusive:
            values.exact = False
            values.findings += text_findings
            return values
        if self._agrees_in_lockstep():
            return self._report_same_computation(plain)
        is_explained_by_inputs = all(finding.verdict.passes for finding in text_findings) and (
            values.verdict.passes or self._is_chance_in_variation()
        )
        if error <= _MAX_PREDICTABLE_ERROR and not text_findings:
            runs = (
                self._get_outputs(True) if is_explained_by_inputs else self._get_jittered_outputs()
            )
            if comparison := self._compare_within_narrow_spread(runs):
                return comparison
        if not (is_explained_by_inputs or self._is_within_lockstep_spread(must_scatter=True)):
            return plain
        if divergence := self._find_faulty_step():
            return self._report_faulty_step(plain, divergence)
        if self._is_solver and (error <= _MAX_PREDICTABLE_ERROR or self._converges_in_lockstep()):
            return self._report_convergence(plain)
        # Given the port's values, Octave may be stable although it is not on its own.
        has_diverged = self._port_values and self._run_lockstep(STEP_TOLERANCES[-1]).divergence
        if has_diverged or not self._port_values or self._is_within_lockstep_spread():
            return self._report_no_evidence(plain)
        return plain

    def _compute_error(self) -> float:
        """An entry that is tiny beside the arguments, such as a residual, counts as equal."""
        floor = ENTRY_FACTOR * STEP_NOISE * compute_max_magnitude(self.case.args)
        return compute_relative_error(self.actual.value, self.expected.outputs, floor)

    def _get_perturbed_cases(self, moves_exact_values: bool) -> list[Case]:
        key = (self.case, moves_exact_values)
        if key not in self.test.perturbed_cases:
            accepted: list[Case] = []
            for batch in generate_perturbed_batches(self.signature, self.case, moves_exact_values):
                self.test.analysis_cost += len(batch) * self.octave.get_cost(self.case)
                if accepted := self.octave.run_cases(batch):
                    break
            self.test.perturbed_cases[key] = accepted
        return self.test.perturbed_cases[key]

    def _get_outputs(self, moves_exact_values: bool) -> list[tuple]:
        cases = self._get_perturbed_cases(moves_exact_values)
        return [self.octave.outcomes[case].outputs for case in cases]

    def _compare_text(self, expected: Outcome, get_texts: Callable[[], list[str]]) -> list[Finding]:
        return self.test.text_comparer.compare(self.case, self.actual, expected.printed, get_texts)

    def _get_texts(self) -> list[str]:
        # A loop that runs until it converges depends on rounding even when its inputs are exact.
        cases = self._get_perturbed_cases(self.signature.has_unbounded_loop)
        return [self.octave.outcomes[case].printed for case in cases]

    def _compare_values_with_noise(self) -> Comparison:
        """`sensitive` here means only that the perturbed runs are as far apart."""
        actual, expected, names = (
            self.actual.value,
            self.expected.outputs,
            self.signature.named_outputs,
        )
        comparison = compare(actual, expected, names, perturbed=lambda: self._get_outputs(True))
        if comparison.verdict not in (Verdict.SENSITIVE, Verdict.DIFFERS):
            return comparison
        # Where the computation amplifies rounding, the sides disagree on the perturbed inputs too.
        # If they agree there, the perturbation has only left a tie that the port gets wrong.
        if comparison.verdict is Verdict.SENSITIVE and self._disagrees_mostly():
            return comparison
        if compare_with_spread(actual, expected, names, self._get_outputs(True)).verdict.passes:
            with_jumps = compare_with_spread(actual, expected, names, self._get_outputs(False))
            if with_jumps.verdict.passes and self._disagrees_sometimes(False):
                return with_jumps
        return compare(actual, expected, names)

    def _generate_agreements(self, moves_exact_values: bool) -> Iterator[bool]:
        """For each perturbed input that the port accepts, whether the plain comparison passes."""
        for case in self._get_perturbed_cases(moves_exact_values):
            if not (result := self.test.run_port(case, self.convention)).error:
                yield compare(result.value, self.octave.outcomes[case].outputs).verdict.passes

    def _disagrees_sometimes(self, moves_exact_values: bool) -> bool:
        agreements = self._generate_agreements(moves_exact_values)
        return not (next(agreements, False) and all(agreements))

    def _disagrees_mostly(self) -> bool:
        agreements = list(self._generate_agreements(True))
        return not agreements or 2 * sum(agreements) < len(agreements)

    def _is_chance_in_variation(self) -> bool:
        """Among dozens of unstable variations, one takes a branch that no perturbed run took."""
        if self.case.is_real:
            return False
        expected, is_search = self.expected.outputs, self.signature.has_unbounded_loop
        runs = self._get_outputs(is_search)
        spreads = [
            max(
                (compute_relative_error(run[index], output) for run in runs if len(run) > index),
                default=0,
            )
            for index, output in enumerate(expected)
        ]
        # A count or an index that jumps when exact inputs are perturbed has only left a tie.
        if (
            max(spreads, default=0) <= TOLERANCE
            or is_search
            and all(map(is_integer_valued, expected))
        ):
            return False
        errors = [
            compute_relative_error(*pair, 0.0)
            for pair in zip(self.actual.value, expected, strict=True)
        ]
        is_near = all(
            error <= ENTRY_FACTOR * spread for error, spread in zip(errors, spreads, strict=True)
        )
        return is_near and self._disagrees_sometimes(is_search)

    @cached_property
    def _port_values(self) -> PortValues | None:
        if not (self.signature.has_loop and self._may_instrument):
            return None
        return self.test.run_port_job(record_port_values, self.case, self.convention).value

    def _run_instrumented(
        self, case: Case, port_values: PortValues, tolerance: float, seed: int
    ) -> LockstepRun:
        instrumenter, nargout = self.test.lockstep_instrumenter, len(self.actual.value)
        calls = instrumenter.build_calls(case.args, nargout, port_values, tolerance, seed)
        self.test.analysis_cost += _LOCKSTEP_COST_FACTOR * self.octave.get_cost(self.case)
        run = instrumenter.decode_run(self.octave.run_batch(calls, self.case.is_real), port_values)
        run.outcome = run.outcome._replace(outputs=run.outcome.outputs[:nargout])
        return run

    def _run_lockstep_once(self, tolerance: float, seed: int = 0) -> LockstepRun:
        # Perturbed inputs stand for the rounding errors within one statement.
        cases = (self._get_perturbed_cases(False) if seed else []) or [self.case]
        return self._run_instrumented(
            cases[seed % len(cases)], self._port_values or PortValues(), tolerance, seed
        )

    def _get_jittered_outputs(self) -> list[tuple]:
        """Cancellation, as in `log(1 - h)`, magnifies a rounding that no input's ulp changes."""
        seeds = range(1, _JITTERED_RUN_COUNT + 1) if self._may_instrument else ()
        outcomes = [
            self._run_instrumented(self.case, PortValues(), 0, seed).outcome for seed in seeds
        ]
        return [outcome.outputs for outcome in outcomes if not outcome.error]

    def _compare_within_narrow_spread(self, runs: list[tuple]) -> Comparison | None:
        """The passing comparison, if `runs` are as far apart as the port and agree to 4 digits."""
        names = self.signature.named_outputs
        comparison = compare_with_runs(self.actual.value, self.expected.outputs, names, runs)
        is_wide = any(isinstance(finding, UnpredictableFinding) for finding in comparison.findings)
        comparison.exact = False
        is_residual = not self._compute_error()
        return comparison if comparison.verdict.passes and (is_residual or not is_wide) else None

    def _generate_lockstep_runs(self) -> Iterator[LockstepRun]:
        """One for each tolerance, until a run reaches the port's result by way of a tie.

        A wider tolerance has the same tie, so it would repeat that run.
        """
        tolerances = STEP_TOLERANCES
        if self.case.size + self.case.captured_size > _LONG_SUM_SIZE:
            tolerances = tolerances[::-1]
        for tolerance in tolerances if self._port_values else ():
            yield (run := self._run_lockstep(tolerance))
            if self._is_solver and self._has_converged_after_tie(run):
                return

    def _has_converged(self, run: LockstepRun) -> bool:
        return compute_relative_error(self.actual.value, run.outcome.outputs) <= CHAOS

    def _has_converged_after_tie(self, run: LockstepRun) -> bool:
        return bool(run.divergence and run.divergence.follows_tie) and self._has_converged(run)

    def _agrees_in_lockstep(self) -> bool:
        for run in self._generate_lockstep_runs():
            if (
                not run.outcome.error
                and self.test.compare_outcome(self.case, self.actual, run.outcome).verdict.passes
            ):
                return True
            if run.divergence and run.divergence.is_fault:
                break
        return False

    def _converges_in_lockstep(self) -> bool:
        """At its optimum a search compares equal values, so rounding decides its last steps."""
        return any(map(self._has_converged, self._generate_lockstep_runs()))

    def _has_lockstep_convergence_evidence(self) -> bool:
        """Whether a solver's large error needs no perturbed runs to explain it.

        The lockstep run is one: it differs from the plain run only by rounding, and ends with the
        port's result.
        """
        runs = self._generate_lockstep_runs() if self._is_solver else ()
        if not (run := next(filter(self._has_converged_after_tie, runs), None)):
            return False
        findings = self._compare_text(self.expected, lambda: [run.outcome.printed])
        return all(finding.verdict.passes for finding in findings)

    def _find_faulty_step(self) -> Divergence | None:
        divergences = (run.divergence for run in self._generate_lockstep_runs())
        return next((item for item in divergences if item and item.is_fault), None)

    def _is_within_lockstep_spread(self, must_scatter: bool = False) -> bool:
        """Whether a rounding error in each assignment moves Octave as far away as the port is.

        Chaos scatters: each run has a result of its own. A tie flips between a few.
        """
        tolerance = STEP_TOLERANCES[-1]
        if not self._may_instrument or (expected := self._run_lockstep(tolerance).outcome).error:
            return not must_scatter
        runs: list[Outcome] = []
        for seed in range(1, _JITTERED_RUN_COUNT + 1):
            run = self._run_lockstep(tolerance, seed).outcome
            is_repeat = any(
                run.printed == other.printed
                and compute_relative_error(run.outputs, other.outputs) <= _MIN_SCATTER
                for other in [expected, *runs]
            )
            if run.error or (is_repeat and must_scatter):
                return not must_scatter
            runs.append(run)
        outputs, names = [run.outputs for run in runs], self.signature.named_outputs
        values = compare_with_spread(self.actual.value, expected.outputs, names, outputs)
        findings = self._compare_text(expected, lambda: [run.printed for run in runs])
        return values.verdict.passes and all(finding.verdict.passes for finding in findings)

    def _report_faulty_step(self, plain: Comparison, divergence: Divergence) -> Comparison:
        if divergence.match_count >= _MIN_REPORTED_STEP:
            assignment = divergence.assignment
            message = (
                f"the port has Octave's values for {format_count(divergence.match_count, 'step')} "
                "and not for the next, which both sides start from the same state"
            )
            file = self.signature.path.with_stem(assignment.file_stem)
            plain.findings.append(
                Finding(assignment.variable, message, file=file, line=assignment.line)
            )
        return plain

    def _report_same_computation(self, plain: Comparison) -> Comparison:
        evidence = "errors of one ulp grow, and each step agrees when started from the same state"
        return self._report(plain, Verdict.SENSITIVE, evidence)

    def _report_convergence(self, plain: Comparison) -> Comparison:
        evidence = "from the same state the search converges alike; rounding decides its end"
        return self._report(plain, Verdict.SENSITIVE, evidence)

    def _report_no_evidence(self, plain: Comparison) -> Comparison:
        evidence = (
            "Octave's own answer moves as far under a rounding error of one ulp, and the port's "
            "steps could not be compared one by one"
        )
        return self._report(plain, Verdict.UNCHECKED, evidence)

    def _report(self, plain: Comparison, verdict: Verdict, evidence: str) -> Comparison:
        for finding in plain.findings:
            finding.verdict, finding.diagnosis = verdict, None
            finding.message += f"; {evidence}"
        return plain
