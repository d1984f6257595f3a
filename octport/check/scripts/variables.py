"""The final variables of a port, against Octave's."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from octport.bridge import FunctionHandle
from octport.check.causes import Cause, Diagnosis
from octport.check.compare import Comparison
from octport.check.diagnose import diagnose_sample_size
from octport.check.forms import as_numbers, is_null_matrix
from octport.check.results import Finding, Verdict
from octport.check.rounding import (
    CHAOS,
    LeafPath,
    compute_absolute_errors,
    compute_relative_error,
    iterate_leaves,
)
from octport.check.scripts.handles import create_arguments
from octport.check.scripts.port_execution import PortRun
from octport.check.scripts.recording import Recording
from octport.check.scripts.source_analysis import SourceAnalysis
from octport.check.scripts.spread import compare_with_runs
from octport.check.scripts.values import substitute_graphics_handles
from octport.check.tolerances import TOLERANCE
from octport.runtime.values import Value

_MAX_VERIFIED_SIZE = 1000


def is_zero_based(name: str, actual: Value, expected: Value, analysis: SourceAnalysis) -> bool:
    """Whether the variable `name` holds Octave's indices minus one, and may do so."""
    array = as_numbers(actual)
    if array is None or array.dtype.kind not in "iu" or not array.size:
        return False
    errors = compute_absolute_errors(array.astype(float) + 1, expected)
    return errors is not None and not errors.any() and analysis.may_be_zero_based(name)


def _to_one_based(value: Value) -> Value:
    return value if (array := as_numbers(value)) is None else array + 1


def _format_argument(value: Value) -> str:
    entries = "; ".join(f"{entry:g}" for entry in value.flat[:4]) + "; ..." * (value.size > 4)
    return f"[{entries}]" if value.ndim else entries


class VariableComparison:
    def __init__(
        self,
        actual: PortRun,
        expected: Recording,
        analysis: SourceAnalysis,
        runs: Sequence[Recording],
    ) -> None:
        self._actual, self._expected, self._analysis, self._runs = actual, expected, analysis, runs
        self._lines = {assignment.name: assignment.line for assignment in expected.assignments}
        self._missing: list[str] = []
        self._unmatched = dict(actual.other_variables)
        self.findings: list[Finding] = []
        self.is_exact = True
        self.count = 0
        self.verified_values: list[float] = []
        self.notes: dict[str, list[str]] = defaultdict(list)  # the variables that each applies to

    def compare(self, has_other_output: bool) -> None:
        """`has_other_output`: whether printed numbers, figures or files are compared too."""
        names = self._expected.variables.keys() - {"ans"}
        for name in sorted(names, key=lambda name: (self._lines.get(name, 0), name)):
            self._compare_variable(name)
        for path in self._expected.handles:
            if path[0] in self._actual.variables and path[0] not in self._missing:
                self._compare_handle(path)
        if self._missing:
            self._compare_renamed_results(has_other_output)
            self.notes["not compared, as the port has no such variables"] = self._missing
        diagnose_sample_size(self.findings, self._expected.variables.values())

    def _compare_variable(self, name: str) -> None:
        actual, expected = self._actual.variables.get(name), self._expected.variables[name]
        policy, roles = self._analysis.policy, self._analysis.roles
        # After a loop that never ran, Octave's variable is empty and Python's is unchanged.
        is_empty = isinstance(expected, np.ndarray) and not expected.size
        is_other_object = callable(actual) != callable(expected)  # such as `def cost` for a number
        if name in roles.loop_variables and (policy.allows_other_variables or is_empty):
            self.notes["loop variables, not compared"].append(name)
        elif policy.allows_python_libraries and name in roles.solver_metadata:
            self.notes["solver options and statistics, not compared"].append(name)
        elif policy.allows_python_libraries and self._expected.is_timer_id(expected):
            self.notes["results of tic, not compared"].append(name)
        elif policy.entry and (
            name in policy.entry.absent
            or (actual is None and (name in roles.loop_variables or is_null_matrix(expected)))
        ):
            self.notes["absent from the migrated code, not compared"].append(name)
        elif policy.entry and actual is None and (other := self._pop_equal_variable(name)):
            self.notes["compared under another name"].append(f"{name} as {other}")
        elif policy.allows_other_variables and (actual is None or is_other_object):
            self._missing.append(name)
        elif actual is None:
            finding = Finding(name, "only Octave has it", line=self._lines.get(name))
            finding.diagnosis = Diagnosis(
                Cause.REMOVED_VARIABLE if policy.entry else Cause.RENAMED_VARIABLE
            )
            self.findings.append(finding)
        elif policy.entry and name in policy.entry.zero_based:
            self._compare_value(name, _to_one_based(actual), f"{name} + 1")
        elif is_zero_based(name, actual, expected, self._analysis):
            self.notes["taken to be 0-based, as each is Octave's less one"].append(name)
        elif not (callable(actual) and callable(expected)):
            self._compare_value(name, actual, name)

    def _pop_equal_variable(self, name: str) -> str | None:
        """The name of a variable that only the port has, with the value of Octave's `name`."""
        for other, value in self._unmatched.items():
            if self._compute_error(name, value) <= TOLERANCE:
                del self._unmatched[other]
                self.count += 1
                return other
        return None

    def _compare_value(self, name: str, actual: Value, subject: str) -> None:
        expected = self._expected.variables[name]
        perturbed = [run.variables[name] for run in self._runs if name in run.variables]
        actual = substitute_graphics_handles(actual, expected)
        comparison = compare_with_runs(actual, expected, subject, perturbed)
        self._add_comparison(name, comparison)
        self.count += 1
        array = as_numbers(expected)
        if not comparison.findings and array is not None and array.size <= _MAX_VERIFIED_SIZE:
            self.verified_values += array.real.ravel().tolist()

    def _add_comparison(self, name: str, comparison: Comparison) -> None:
        for finding in comparison.findings:
            finding.line = self._lines.get(name)
        self.findings += comparison.findings
        self.is_exact &= comparison.exact

    def _compare_handle(self, path: LeafPath) -> None:
        name, *keys = path
        subject = name + "".join(
            f".{key}" if isinstance(key, str) else f"{{{key + 1}}}" for key in keys
        )
        samples = self._actual.handles.get(path)
        if not samples or self._has_stale_capture(path):
            self.notes["function handles, compared only by what they lead to"].append(subject)
            return
        expected, *perturbed = (
            {sample.key: sample.value for sample in run.handles[path].samples}
            for run in (self._expected, *self._runs)
            if path in run.handles
        )
        self.count += not keys
        for sample in samples:
            arguments = ", ".join(map(_format_argument, create_arguments(*sample.key)))
            values = [run[sample.key] for run in perturbed if sample.key in run]
            call = f"{subject}({arguments})"
            comparison = compare_with_runs(sample.value, expected[sample.key], call, values)
            self._add_comparison(name, comparison)
            if comparison.findings:
                break

    def _has_stale_capture(self, path: LeafPath) -> bool:
        """A Python closure sees later assignments, which matters only if the script calls it."""
        variables = self._expected.variables
        pending = [dict(iterate_leaves(variables[path[0]], path[:1]))[path]]
        while pending:
            for name, value in pending.pop().captured.items():
                if isinstance(value, FunctionHandle):
                    pending.append(value)
                    if value.text != getattr(variables.get(name), "text", value.text):
                        return True
                elif name in variables and compute_relative_error(variables[name], value):
                    return True
        return False

    def _compare_renamed_results(self, has_other_output: bool) -> None:
        """A result that the port lacks by name needs a counterpart under another name."""
        candidates = self._unmatched
        for group in self._analysis.roles.results:
            names = sorted(group.names & self._expected.variables.keys())
            if not names or not set(names) <= set(self._missing):
                continue
            unread = self._analysis.unread_python_variables
            matches = [
                (error, name, other)
                for name in names
                for other, value in candidates.items()
                if (error := self._compute_error(name, value)) < CHAOS
                or (other in unread and error < np.inf)
            ]
            if matches:
                _, name, other = min(matches)
                self._missing.remove(name)
                self.notes["compared under another name"].append(f"{name} as {other}")
                value = candidates.pop(other)
                if not is_zero_based(name, value, self._expected.variables[name], self._analysis):
                    self._compare_value(name, value, f"{name} (the port's {other})")
            elif group.follows_output or not has_other_output:
                message = "this result has no counterpart in the port: give it the same name there"
                finding = Finding(
                    names[0], message, Verdict.UNCHECKED, line=self._lines.get(names[0])
                )
                self.findings.append(finding)

    def _compute_error(self, name: str, value: Value) -> float:
        """Infinite if `value` has another kind or shape than Octave's variable `name`."""
        expected = self._expected.variables[name]
        if callable(expected):
            return np.inf
        if isinstance(expected, str) and isinstance(value, str):
            return float(value != expected)
        is_index = is_zero_based(name, value, expected, self._analysis)
        return 0.0 if is_index else compute_relative_error(value, expected)
